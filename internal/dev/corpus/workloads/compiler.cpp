// A compiler made of LLVM's libraries. It optimises a module, and prints its assembly for each triple that it is given.

#include <iostream>
#include <iterator>
#include <stdexcept>
#include <string>

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

static std::string compile(const std::string &text, const char *triple) {
	char *message;
	LLVMTargetRef target;
	if (LLVMGetTargetFromTriple(triple, &target, &message))
		throw std::invalid_argument(triple);
	auto machine = LLVMCreateTargetMachine(target, triple, "", "", LLVMCodeGenLevelDefault, LLVMRelocPIC,
		LLVMCodeModelDefault);

	LLVMModuleRef module;
	auto input = LLVMCreateMemoryBufferWithMemoryRangeCopy(text.data(), text.size(), "input");
	if (LLVMParseIRInContext(LLVMContextCreate(), input, &module, &message))
		throw std::runtime_error(message);
	LLVMSetTarget(module, triple);
	if (auto error = LLVMRunPasses(module, "default<O2>", machine, LLVMCreatePassBuilderOptions()))
		throw std::runtime_error(LLVMGetErrorMessage(error));

	LLVMMemoryBufferRef output;
	if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMAssemblyFile, &message, &output))
		throw std::runtime_error(message);
	return {LLVMGetBufferStart(output), LLVMGetBufferSize(output)};
}

int main(int argc, char **argv) {
	LLVMInitializeAllTargetInfos();
	LLVMInitializeAllTargets();
	LLVMInitializeAllTargetMCs();
	LLVMInitializeAllAsmPrinters();
	LLVMInitializeAllAsmParsers();
	std::string text(std::istreambuf_iterator<char>(std::cin), {});
	for (int i = 1; i < argc; i++) {
		try {
			std::cout << compile(text, argv[i]);
		} catch (const std::invalid_argument &e) {
			std::cout << "no target for " << e.what() << "\n";
		}
	}
}
