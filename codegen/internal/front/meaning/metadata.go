package meaning

// This file classes module flags and metadata.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// branchFlag is a flag of AArch64's branch protection. At 2, each function says for itself what it wants.
func branchFlag(name string, body ir.Attrs, marks isa.Protection) group {
	return honoured(name, Row{values: map[string]*Row{
		"0": nothing,
		"1": onlyOn(AArch64, name, Row{Body: body, Marks: marks}),
		"2": onlyOn(AArch64, name, Row{Marks: marks}),
	}})
}

// moduleFlags that are neither harmless nor a Field act on every function, as an attribute does.
var moduleFlags = newTable(`"`,
	honoured("PIC~Level", Row{Field: PICLevel}),
	honoured("PIE~Level", Row{Field: PIELevel}),
	honoured("Code~Model", Row{Field: CodeModel}),
	honoured("Large~Data~Threshold", Row{Field: LargeDataThreshold}),
	honoured("Debug~Info~Version", Row{Field: DebugFormat}),
	honoured("Dwarf~Version", Row{Field: DWARFVersion}),
	honoured("stack-protector-guard", Row{Field: GuardPlace}),
	honoured("stack-protector-guard-reg", Row{Field: GuardRegister}),
	honoured("stack-protector-guard-offset", Row{Field: GuardOffset}),
	honoured("stack-protector-guard-symbol", Row{Field: GuardSymbol}),
	branchFlag("branch-target-enforcement", ir.LandingPads, isa.LandingPads),
	branchFlag("sign-return-address", ir.SignReturn, isa.SignedReturns),
	branchFlag("sign-return-address-all", ir.SignLeaves, 0),
	branchFlag("sign-return-address-with-bkey", ir.SignWithB, 0),
	branchFlag("guarded-control-stack", 0, isa.ShadowStack),
	honoured("cf-protection-branch", Row{Body: ir.LandingPads, Marks: isa.LandingPads, Except: ^X86}),
	honoured("cf-protection-return", Row{Marks: isa.ShadowStack, Except: ^X86}),

	refused(`branch-protection-pauth-lr ptrauth-elf-got ptrauth-sign-personality aarch64-elf-pauthabi-platform
		aarch64-elf-pauthabi-version`, plainBranchProtection),
	refused("function_return_thunk_extern indirect_branch_cs_prefix", "without -mfunction-return and its like"),
	refused("kcfi", "without -fsanitize=kcfi"),
	refused("override-stack-alignment", "without -mstack-alignment"),
	refused("cfguard ehcontguard eh-asynch ms-hotpatch ms-kernel import-call-optimization NumRegisterParameters", ""),

	// Each function and symbol says these again, or its types show them.
	harmless(`uwtable frame-pointer probe-stack stack-probe-size direct-access-external-data SemanticInterposition
		wchar_size min_enum_size target-abi float-abi MaxTLSAlign`),
	// These permit or suggest something.
	harmless("RtLibUseGOT SkipRaxSetup SmallDataLimit CG~Profile ProfileSummary CSProfileSummary"),
	// These are for the optimiser, or record how the module was made.
	harmless(`EnableSplitLTOUnit ThinLTO UnifiedLTO LTOPostLink Virtual~Function~Elim StrictVTablePointers
		StrictVTablePointersRequirement Cross-DSO~CFI CFI~Canonical~Jump~Tables cfi-normalize-integers openmp
		openmp-device SDK~Version nosanitize_address nosanitize_hwaddress nosanitize_memory nosanitize_thread`),
	// These only qualify something that is refused, or debug information.
	harmless(`cf-branch-label-scheme kcfi-offset kcfi-arity exception-model winx64-eh-unwindv2
		DWARF64 CodeView CodeViewGHash debug-info-assignment-tracking`),
)

// ModuleFlag returns the row of a flag. A number is given in decimal, and a node as the empty string.
func ModuleFlag(name, value string) *Row { return moduleFlags.open(name, value) }

var attachments = newTable("",
	honoured("dbg", Row{Field: DebugInfo}),
	honoured("DIAssignID", Row{Field: AssignID}),
	honoured("prof", Row{Field: BranchWeights}),
	honoured("associated", Row{Field: Partner}),
	honoured("func_sanitize", Row{Field: TypeCheck}),

	refused("kcfi_type", "without -fsanitize=kcfi"),
	refused("pcsections", "without -fexperimental-sanitize-metadata"),
	refused("absolute_symbol exclude implicit.ref", ""),

	harmless(`tbaa tbaa.struct fpmath range invariant.load invariant.group alias.scope noalias noalias.addrspace
		nontemporal nonnull noundef nofree captures align dereferenceable dereferenceable_or_null make.implicit
		unpredictable llvm.loop llvm.mem.parallel_loop_access llvm.access.group irr_loop llvm.preserve.access.index
		type vcall_visibility callees callee_type callback callsite memprof alloc_token section_prefix annotation
		nosanitize coro.outside.frame mmra srcloc heapallocsite`),
)

// Attachment returns the row of the metadata that is attached to a global or an instruction as !name.
func Attachment(name string) *Row { return attachments.open(name, "") }

var namedMetadata = newTable("",
	honoured("llvm.module.flags", Row{Field: ModuleFlags}),
	honoured("llvm.dbg.cu", Row{Field: DebugInfo}),

	refused("llvm.dependent-libraries llvm.linker.options", "with -fno-autolink, and name the libraries in the link"),

	harmless(`llvm.ident llvm.commandline llvm.errno.tbaa llvm.gcov llvm.asan.globals llvm.pseudo_probe_desc llvm.stats
		llvm.embedded.objects`),
)

// NamedMetadata returns the row of the list !name, which must not be empty.
func NamedMetadata(name string) *Row { return namedMetadata.open(name, "") }
