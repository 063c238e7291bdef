// A large link: a C++ program with the host's static libraries of LLVM.

package corpus

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

const llvmConfig = "llvm-config-22"

// LLVMCompilerInputs returns what g++ needs to link a compiler with all of LLVM's targets.
func LLVMCompilerInputs() ([]string, error) {
	flags, err := judge.Cmd([]string{llvmConfig, "--cppflags"}).Output()
	if err != nil {
		return nil, err
	}
	text := workloadText("compiler.cpp", 0)
	object, err := Cached("link/compiler.o", []string{text, flags}, func(path string) error {
		compile := judge.Cmd([]string{"g++", "-O1", "-c", "-xc++", "-", "-o", path}, strings.Fields(flags))
		compile.Stdin = text
		return judge.Do(compile)
	})
	if err != nil {
		return nil, err
	}
	libraries, err := judge.Cmd([]string{llvmConfig, "--link-static", "--ldflags", "--libs", "--system-libs"},
		[]string{"all-targets", "passes", "irreader"}).Output()
	return slices.Insert(strings.Fields(libraries), 0, object), err
}

// RunLLVMCompiler returns the assembly that a link of [LLVMCompilerInputs] writes for several CPUs. It is
// an error if the program does not optimise, or does not catch the exception of an unknown triple.
func RunLLVMCompiler(program string) (string, error) {
	triples := []string{"x86_64-linux-gnu", "aarch64-linux-gnu", "riscv64-linux-gnu", "powerpc-linux-gnu"}
	run := judge.Cmd([]string{program, "abacus"}, triples)
	run.Stdin = `define internal i32 @square(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}
define i32 @answer() {
  %y = call i32 @square(i32 111)
  ret i32 %y
}`
	output, err := run.Output()
	isRight := strings.HasPrefix(output, "no target for abacus\n") && strings.Count(output, "\nanswer:") == len(triples) &&
		strings.Contains(output, "$12321, %eax")
	if err == nil && !isRight {
		err = fmt.Errorf("%s printed the wrong text:\n%s", program, output)
	}
	return output, err
}
