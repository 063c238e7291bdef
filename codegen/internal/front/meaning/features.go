package meaning

// This file classes target features.

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/target"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// features has each family's rows, by names such as "+neon" and "-neon". A feature that is switched off
// is harmless unless it has a row.
var features = map[CPUs]func() table{
	AArch64: sync.OnceValue(aarch64Features),
	PowerPC: sync.OnceValue(powerpcFeatures),
	M68k:    sync.OnceValue(m68kFeatures),
	MIPS:    sync.OnceValue(mipsFeatures),
	X86:     sync.OnceValue(x86Features),
}

func aarch64Features() table {
	t := newTable("",
		enabled(aarch64Extensions),
		honoured("-fp-armv8", Row{Body: ir.NoFloatRegs | ir.NoVectors | ir.NoImplicitFloat}),
		honoured("-neon", Row{Body: ir.NoVectors}),
		honoured("+strict-align", Row{Body: ir.StrictAlign}),
		honoured("+fix-cortex-a53-835769", Row{Body: ir.PadMultiplyAdd}),
		honoured("+tpidr-el1", Row{Body: ir.ThreadPointerEL1}),
		honoured("+tpidr-el2", Row{Body: ir.ThreadPointerEL2}),
		honoured("+tpidr-el3", Row{Body: ir.ThreadPointerEL3}),
		honoured("+tpidrro-el0", Row{Body: ir.ThreadPointerReadOnly}),
		// Jump tables are the only data among the instructions.
		honoured("+execute-only", Row{Body: ir.NoJumpTables}),
		refused("+harden-sls-blr +harden-sls-retbr", "with -mharden-sls=none"),
		refused("+tagged-globals", "without -fsanitize=hwaddress"),
		// These carry arguments, or return addresses.
		refused(numbered("+reserve-x", 1, 7)+"+reserve-x30 +reserve-lr-for-ra", ""),
		refused(numbered("+call-saved-x", 8, 15)+"+call-saved-x18", "without -fcall-saved"),
	)
	t.reserve("aarch64")
	return t
}

func powerpcFeatures() table {
	t := newTable("",
		enabled(powerpcExtensions),
		honoured("-hard-float", Row{Body: ir.SoftFloat}),
		honoured("+altivec", Row{Body: ir.VectorArguments}),
		honoured("+longcall", Row{Body: ir.LongCalls}),
		refused("+spe +efpu2", "with -mno-spe"),
		refused("+rop-protect", "without -mrop-protect"),
		// Book E's msync is sync under another name, and LLVM 14 says 64bit of any CPU that has such a mode.
		harmless("+msync +64bit"),
		refused("+aix", ""),
	)
	t.reserve("powerpc")
	return t
}

func m68kFeatures() table {
	t := newTable("",
		enabled(m68kExtensions),
		// These carry results, or the frame.
		refused("+reserve-a0 +reserve-a1 +reserve-a6 +reserve-d0 +reserve-d1", ""),
	)
	t.reserve("m68k")
	return t
}

func mipsFeatures() table {
	t := newTable("",
		enabled(mipsExtensions),
		honoured("+soft-float", Row{Body: ir.SoftFloat}),
		honoured("+long-calls", Row{Body: ir.LongCalls}),
		honoured("+single-float +fp64", Row{Body: ir.UnpairedFloatRegs}),
		refused("+nan2008", "with -mnan=legacy"),
		refused("+mips16 +micromips", "with -mno-mips16 and -mno-micromips"),
		refused("+mips32r6 +mips64r6 +i6400 +i6500", "for a CPU before release 6, which drops much of MIPS I"),
		refused("+use-indirect-jump-hazard", "without -mindirect-jump"),
		refused("+ptr64", "with -mabi=32"),
	)
	t.reserve("mips")
	return t
}

func x86Features() table {
	return newTable("",
		enabled(x86Extensions),
		honoured("+popcnt", Row{Body: ir.HasPOPCNT}),
		honoured("+lzcnt", Row{Body: ir.HasLZCNT}),
		honoured("+bmi", Row{Body: ir.HasBMI}),
		honoured("+sse3", Row{Body: ir.HasSSE3}),
		honoured("+ssse3", Row{Body: ir.HasSSSE3}),
		honoured("+sse4.1", Row{Body: ir.HasSSE41}),
		honoured("+sse4.2", Row{Body: ir.HasSSE42}),
		honoured("+avx", Row{Body: ir.HasAVX}),
		honoured("-sse -sse2 -x87 +soft-float", Row{Body: ir.NoFloatRegs | ir.NoVectors | ir.NoImplicitFloat}),
		refused("+retpoline +retpoline-external-thunk +retpoline-indirect-branches +retpoline-indirect-calls",
			"without -mretpoline"),
		refused("+lvi-cfi +lvi-load-hardening +seses", "without -mlvi-cfi, -mlvi-hardening and -mseses"),
		refused("+harden-sls-ijmp +harden-sls-ret", "with -mharden-sls=none"),
		refused("+tagged-globals", "without -fsanitize=hwaddress"),
		refused("+16bit-mode +32bit-mode", ""),
	)
}

// enabled makes it harmless to switch on each of the named features.
func enabled(names string) group { return harmless("+" + strings.Join(strings.Fields(names), " +")) }

func numbered(stem string, first, last int) (names string) {
	for n := first; n <= last; n++ {
		names += fmt.Sprint(stem, n, " ")
	}
	return names
}

// reserve adds the features that set some of a target's registers aside.
func (t table) reserve(cpu string) {
	model, _ := models.Lookup(cpu) // The tests would show a wrong name.
	for _, register := range target.Reservable(cpu) {
		named := func(r isa.RegInfo) bool { return strings.TrimLeft(r.Name, "%$") == register }
		name := "+reserve-" + register
		t[name] = &Row{Name: name, Class: Honoured, Reserves: isa.Reg(slices.IndexFunc(model.CPU.Regs, named))}
	}
}

// Features returns the rows that are not harmless, for a list such as "+neon,-sve" that was written for cpu.
// The last word on a feature stands. A family that LLVM lacks has no features.
func Features(cpu CPUs, list string) (rows []*Row) {
	if features[cpu] == nil {
		return nil
	}
	t, entries := features[cpu](), strings.Split(list, ",")
	last := make(map[string]int, len(entries))
	for i, entry := range entries {
		last[strings.TrimLeft(entry, "+-")] = i
	}
	for i, entry := range entries {
		switch row := t[entry]; {
		case entry == "" || last[strings.TrimLeft(entry, "+-")] != i:
		case row == nil && entry[0] != '-':
			rows = append(rows, Unknown(entry))
		case row != nil && row.Class != Harmless:
			rows = append(rows, row)
		}
	}
	return rows
}
