// Package genflags is what the command lines of cmodelgen, cmodelsize and cmodel-cc
// share: the options of code generation, the input files, and those of --run.
package genflags

import (
	"fmt"
	"os"
	"strings"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/models"
)

// Defaults returns the options before any flag. CMODEL_CHECK=1 in the
// environment makes the compiler verify its own work.
func Defaults() codegen.Options { return codegen.Options{Check: os.Getenv("CMODEL_CHECK") == "1"} }

// Options returns the rows that fill target and o.
func Options(target *string, o *codegen.Options) []cli.Option {
	sizes := map[string]models.Size{"small": models.Small, "medium": models.Medium, "large": models.Large, "kernel": models.Kernel}
	levels := map[string]codegen.Level{
		"": codegen.O1, "0": codegen.O0, "1": codegen.O1, "2": codegen.O2, "3": codegen.O2,
		"g": codegen.O1, "s": codegen.Os, "z": codegen.Os, "fast": codegen.O2,
	}
	return []cli.Option{
		{Names: "--target -target -mtriple", Arg: "T", Set: cli.String(target),
			Help: strings.Join(codegen.Targets(), ", ") + " or a triple (default: the module's, or the host's)"},
		{Names: "-mcpu", Arg: "C", Help: "the member of the CPU family", Set: cli.String(&o.CPU)},
		{Names: "-mcmodel -code-model", Arg: "M", Help: "the code model: small, medium or large; on x86-64 also kernel", Set: cli.Choice(&o.Model, sizes)},
		{Names: "-mlarge-data-threshold", Arg: "N", Help: "medium model: objects over N bytes are large", Set: func(value string) error {
			o.LargeDataThreshold = new(uint64)
			return cli.Number(o.LargeDataThreshold, 0)(value)
		}},
		{Names: "-mlarge-data", Arg: "HOW", Help: "64-bit CPUs: reach large data by pcrel (default) or got",
			Set: cli.Choice(&o.LargeDataGOT, map[string]bool{"pcrel": false, "got": true})},
		{Names: "-fPIC -fpic", Help: "position-independent code (default: as the module says)", Set: cli.Store(&o.Position, codegen.PIC)},
		{Names: "-fPIE -fpie", Help: "the same, for an executable only", Set: cli.Store(&o.Position, codegen.PIE)},
		{Names: "-fno-pic -fno-PIC -fno-pie -fno-PIE", Help: "code for a fixed address", Set: cli.Store(&o.Position, codegen.NoPIC)},
		{Names: "-fno-plt", Help: "PowerPC: inline PLT sequences in any model", Set: cli.Store(&o.NoPLT, true)},
		{Names: "-fplt", Set: cli.Store(&o.NoPLT, false)},
		{Names: "-G", Arg: "N", Help: "objects of up to N bytes are small data; auto lets the linker choose", Set: smallData(&o.SmallData)},
		{Names: "-mno-extern-sdata", Help: "do not guess that data defined elsewhere is small", Set: cli.Store(&o.NoExternSmallData, true)},
		{Names: "-mextern-sdata", Set: cli.Store(&o.NoExternSmallData, false)},
		{Names: "-mno-local-sdata", Help: "keep static objects out of small data", Set: cli.Store(&o.NoLocalSmallData, true)},
		{Names: "-mlocal-sdata", Set: cli.Store(&o.NoLocalSmallData, false)},
		{Names: "-membedded-data", Help: "keep constants out of small data, so that they can stay in ROM", Set: cli.Store(&o.EmbeddedData, true)},
		{Names: "-mno-embedded-data", Set: cli.Store(&o.EmbeddedData, false)},
		{Names: "-mno-gpopt", Help: "place small data as usual, but never reach it through $gp", Set: cli.Store(&o.NoSmallDataAccess, true)},
		{Names: "-mgpopt", Set: cli.Store(&o.NoSmallDataAccess, false)},
		{Names: "-msoft-float", Help: "MIPS, PowerPC: compute floating point in software", Set: cli.Store(&o.Float, codegen.SoftFloat)},
		{Names: "-mhard-float", Help: "MIPS, PowerPC: use the floating-point unit", Set: cli.Store(&o.Float, codegen.HardFloat)},
		{Names: "-mno-check-zero-division", Help: "MIPS: do not trap on a division by zero",
			Set: cli.Store(&o.NoCheckZeroDivision, true)},
		{Names: "-mcheck-zero-division", Set: cli.Store(&o.NoCheckZeroDivision, false)},
		{Names: "-O", Arg: "LEVEL", Style: cli.Prefix, Help: "optimise at level 0, 1, 2 (default) or s", Set: cli.Choice(&o.Level, levels)},
		{Names: "-mrelax", Help: "mark references for the linker to shorten (default)", Set: cli.Store(&o.NoRelax, false)},
		{Names: "-mno-relax", Help: "do not", Set: cli.Store(&o.NoRelax, true)},
		{Names: "-g0", Help: "leave out the module's debug information", Set: cli.Store(&o.NoDebugInfo, true)},
		{Names: "-g", Set: cli.Store(&o.NoDebugInfo, false)},
		{Names: "-fno-inline", Help: "inline only what is marked alwaysinline", Set: cli.Store(&o.NoInline, true)},
		{Names: "-fno-schedule-insns", Help: "keep instructions in order", Set: cli.Store(&o.NoSchedule, true)},
		{Names: "-fschedule-insns", Set: cli.Store(&o.NoSchedule, false)},
		{Names: "-ffunction-sections", Help: "give each function its own section", Set: cli.Store(&o.FunctionSections, true)},
		{Names: "-fno-function-sections", Set: cli.Store(&o.FunctionSections, false)},
		{Names: "-fdata-sections", Help: "give each object its own section", Set: cli.Store(&o.DataSections, true)},
		{Names: "-fno-data-sections", Set: cli.Store(&o.DataSections, false)},
		{Names: "-fno-zero-initialized-in-bss", Help: "put variables that start as zeros in .data", Set: cli.Store(&o.StoreZeros, true)},
		{Names: "-fzero-initialized-in-bss", Set: cli.Store(&o.StoreZeros, false)},
		{Names: "-j", Arg: "N", Help: "use N workers (default: one for each core)", Set: cli.Number(&o.Workers, 1)},
	}
}

func smallData(p **int64) cli.Setter {
	return func(value string) error {
		*p = new(int64(models.AutoSmallData))
		if value != "auto" && cli.Number(*p, 0)(value) != nil {
			return fmt.Errorf("%q is neither a size in bytes nor auto", value)
		}
		return nil
	}
}
