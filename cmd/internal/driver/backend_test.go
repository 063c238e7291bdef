package driver

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// optionFor names the option of clang's that sets each of LLVM's TargetOptions.
var optionFor = map[string]string{
	"BinutilsVersion": "-fbinutils-version=2.40", "NoZerosInBSS": "-fno-zero-initialized-in-bss",
	"UseInitArray": "-fno-use-init-array", "FunctionSections": "-ffunction-sections", "DataSections": "-fdata-sections",
	"UniqueSectionNames": "-fno-unique-section-names", "SeparateNamedSections": "-fseparate-named-sections",
	"UniqueBasicBlockSectionNames": "-funique-basic-block-section-names", "TLSSize": "-mtls-size=32",
	"EmulatedTLS": "-femulated-tls", "EnableTLSDESC": "-mtls-dialect=desc",
	"EmitStackSizeSection":  "-fstack-size-section",
	"EnableMachineOutliner": "-moutline", "EnableMachineFunctionSplitter": "-fsplit-machine-functions",
	"EnableStaticDataPartitioning": "-fpartition-static-data-sections", "EmitAddrsig": "-faddrsig",
	"BBAddrMap": "-fbasic-block-address-map", "BBSections": "-fbasic-block-sections=all",
	"BBSectionsFuncListBuf":  "-fbasic-block-sections=list=x",
	"EmitCallGraphSection":   "-fexperimental-call-graph-section",
	"ForceDwarfFrameSection": "-fforce-dwarf-frame", "JMCInstrument": "-fjmc", "StackUsageOutput": "-fstack-usage",
	"LoopAlignment": "-falign-loops=16", "ThreadModel": "-mthread-model", "VecLib": "-fveclib=none",
	"ExceptionModel": "-fsjlj-exceptions", "MCOptions": "-mabi=n32",
}

var needNoOption = strings.Fields(
	// The IR says these too.
	`NoInfsFPMath NoNaNsFPMath NoTrappingFPMath NoSignedZerosFPMath HonorSignDependentRoundingFPMathOption FloatABIType
	AllowFPOpFusion Hotpatch XRayFunctionIndex MisExpect SwiftAsyncFramePointer ` +
		// Only -mllvm, or LLVM itself, sets these.
		`GuaranteedTailCallOpt StackSymbolOrdering EnableFastISel EnableGlobalISel GlobalISelAbort TrapUnreachable
		NoTrapAfterNoreturn EnableIPRA SupportsDefaultOutlining EnableCFIFixup VerifyArgABICompliance ` +
		// These are for other systems, for debug information, or choose a tool.
		`EnableAIXExtendedAltivecABI IgnoreXCOFFVisibility XCOFFTracebackTable XCOFFReadOnlyPointers
		PPCGenScalarMASSEntries EABIVersion EmitCallSiteInfo SupportsDebugEntryValues EnableDebugEntryValues
		ValueTrackingVariableLocations DebugStrictDwarf DebuggerTuning ObjectFilenameForDebug DisableIntegratedAS`)

func TestEveryOptionOfLLVMsBackEndIsClassed(t *testing.T) {
	folder := strings.TrimSpace(judge.Run(t, "llvm-config-22", "--includedir"))
	text, err := os.ReadFile(filepath.Join(folder, "llvm/Target/TargetOptions.h"))
	if os.IsNotExist(err) {
		err = &judge.MissingError{Name: "llvm-22-dev"}
	}
	judge.Check(t, err)
	_, class, _ := strings.Cut(string(text), "\nclass TargetOptions")
	fields := regexp.MustCompile(`(?m)^  \w[^(\n=]*? (\w+)(?: :| =|;|\{)`).FindAllStringSubmatch(class, -1)
	require.Greater(t, len(fields), 60)
	for _, field := range fields {
		option := optionFor[field[1]]
		honoured := slices.ContainsFunc(newJob(C).Options, func(o cli.Option) bool { return o.Names == option })
		assert.True(t, honoured || classify(option) != nil || slices.Contains(needNoOption, field[1]), field[1])
	}
}

func TestOnlyAttributesAreRespelled(t *testing.T) {
	const handler = `__annotate__("cmodel:interrupt")`
	for source, want := range map[string]string{
		"__attribute__((used, __interrupt__)) f();":  "__attribute__((used, " + handler + ")) f();",
		`auto s = R"(" __attribute__((monitor)) )";`: "",
		"[[gnu::interrupt_handler]] void f();":       "[[_Clang::" + handler + "]] void f();",
		"__attribute((\n# 1 \"(\"\ntiny_data));":     "__attribute((\n# 1 \"(\"\n__section__(\".tiny\")));",

		`char *s = "__attribute__((interrupt))", c = '"';`:                     "",
		"__attribute__((interrupt(2), cleanup(interrupt))) int a[b[monitor]];": "",
		"int attribute(int); int y = attribute((interrupt));":                  "",
	} {
		assert.Equal(t, want, string(respell([]byte(source), h8Attributes)))
	}
}
