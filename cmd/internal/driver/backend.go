package driver

// The options that clang hands to its back end outside the IR. Asked for IR, it would take them and do nothing.

import (
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/target"
)

// A backEndOption classes options that start alike. Those that cmodel honours are in package genflags.
type backEndOption struct {
	// prefixes have spaces between them.
	prefixes string
	// cure is empty for an option that is harmless.
	cure string
	// undoneBy, if it comes later, cancels the option.
	undoneBy string
}

const dropIt = "leave it out"

// backEndOptions is searched in order.
var backEndOptions = []backEndOption{
	// These ask for what cmodel does anyway.
	{prefixes: `-fno-emulated-tls -fuse-init-array -fdwarf-exceptions -fno-stack-size-section
		-fbasic-block-sections=none -fno-basic-block-address-map -fno-jmc -mabi=32 -mabi=o32 -mldc1-sdc1`},
	// These tune speed, size or the form of the object, and no program can tell.
	{prefixes: `-faddrsig -fno-addrsig -falign-loops -fbinutils-version -fsplit-machine-functions -fforce-dwarf-frame
		-fpartition-static-data-sections -fno-unique-section-names -funique-section-names -fseparate-named-sections
		-funique-basic-block-section-names -fveclib -fverbose-asm -fno-preserve-as-comments -mtls-dialect -mtls-size
		-mthread-model -mrelax-all -moutline -mno-outline -mglobal-merge -mno-global-merge -mcompact-branches
		-mrelax-pic-calls -mno-relax-pic-calls -mregnames`},

	{"-femulated-tls", "thread-local data follows the ELF ABI; " + dropIt, "-fno-emulated-tls"},
	{"-fno-use-init-array", "constructors go in .init_array; " + dropIt, "-fuse-init-array"},
	{"-fsjlj-exceptions -fseh-exceptions -fwasm-exceptions", dropIt, "-fdwarf-exceptions"},
	{"-fstack-size-section", dropIt, "-fno-stack-size-section"},
	{"-fstack-usage -stack-usage-file", "-Wframe-larger-than= reports large frames", ""},
	{"-fbasic-block-sections", dropIt, "-fbasic-block-sections=none"},
	{"-fbasic-block-address-map", dropIt, "-fno-basic-block-address-map"},
	{"-fexperimental-call-graph-section", dropIt, "-fno-experimental-call-graph-section"},
	{"-fjmc", dropIt, "-fno-jmc"},
	{"-mfix4300", "the VR4300's fault in multiplication is not worked round", ""},
	{"-mabi=n32 -mabi=n64 -mabi=64 -mabi=o64 -mabi=eabi", "MIPS code follows the o32 ABI", "-mabi=32"},
	{"-mabi=darwinpcs -mabi=pauthtest -mabi=elfv -mabi=ilp32", "code follows the usual ABI of Linux", ""},
}

// optimiserOptions are the starts of those after -mllvm that act on the IR, before cmodel gets it.
const optimiserOptions = `inline unroll runtime-unroll pragma-unroll vectoriz force-vector force-target slp- loop- licm
	gvn polly simplifycfg instcombine jump-threading hot-cold-split import- attributor asan hwasan msan tsan
	sanitizer- pgo- profile- sample-profile vp- print- debug-pass opt-bisect stats time-passes pass-remarks
	opaque-pointers enable-loop enable-gvn enable-newgvn enable-matrix enable-partial-inlining enable-unroll
	enable-dfa-jump-thread disable-loop disable-licm disable-vector`

func hasPrefixIn(arg, prefixes string) bool {
	starts := func(prefix string) bool { return strings.HasPrefix(arg, prefix) }
	return slices.ContainsFunc(strings.Fields(prefixes), starts)
}

// classify returns the row of an option, or nil.
func classify(arg string) *backEndOption {
	for i := range backEndOptions {
		if hasPrefixIn(arg, backEndOptions[i].prefixes) {
			return &backEndOptions[i]
		}
	}
	return nil
}

// checkBackEndOptions refuses those among the front end's flags whose meaning would be lost.
func (j *job) checkBackEndOptions(s source) error {
	if !target.Suits(j.triple) {
		return cli.Usagef("unsupported target %q: cmodel writes only ELF, for Linux and bare machines", j.triple)
	}
	flags := slices.DeleteFunc(slices.Clone(j.frontEnd), func(arg string) bool { return arg == "-Xclang" })
	for i, arg := range flags {
		value, forLLVM := strings.CutPrefix(arg, "-mllvm=")
		if forLLVM || i > 0 && flags[i-1] == "-mllvm" {
			if !hasPrefixIn(strings.TrimLeft(value, "-"), optimiserOptions) {
				return cli.Usagef("-mllvm %s is not supported: cmodel stands in for LLVM's code generator", value)
			}
			continue
		}
		o := classify(arg)
		if o != nil && o.cure != "" && (o.undoneBy == "" || !slices.Contains(flags[i:], o.undoneBy)) {
			return cli.Usagef("%s is not supported: %s", arg, o.cure)
		}
	}
	if j.has("-Wa,--execstack") && !strings.HasPrefix(s.kind(), "assembler") {
		return cli.Usagef("-Wa,--execstack is supported only for assembler files: link with -z execstack")
	}
	if j.has("-mno-ldc1-sdc1") && slices.ContainsFunc(append([]string{j.code.CPU}, j.frontEnd...), namesMIPS32) {
		return cli.Usagef("-mno-ldc1-sdc1 is not supported for MIPS32: compile for MIPS I")
	}
	return nil
}

func namesMIPS32(arg string) bool { return strings.Contains(arg, "mips32") }

// withoutSVE keeps the front end to vectors of a fixed length, whatever the CPU has.
func (j *job) withoutSVE(flags []string) []string {
	for i, flag := range flags {
		if j.target.Name == "aarch64" && hasPrefixIn(flag, "-march= -mcpu=") {
			// Only -mcpu takes extensions after native.
			flags[i] = strings.Replace(flag, "-march=native", "-mcpu=native", 1) + "+nosve"
		}
	}
	return flags
}
