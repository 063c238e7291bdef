// The CPUs, and the ways in which programs are built for each.

package conformance

import (
	"slices"
	"strings"
	"testing"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/dev/toolchain"
)

// A target is a CPU under test.
type target struct {
	cpu      *judge.CPU
	variants []variant
	// calls says which types can pass between cmodel's code and gcc's.
	calls convention
	// start calls main and exits, for links by GNU ld where there is no glibc.
	start string
	// inspect, if not nil, looks in a linked program for faults that the emulator forgives.
	inspect func(program string) error
}

// A variant is one way to build programs.
type variant struct {
	name  string
	level string // Of the IR; -O2 if empty.
	flags string // For cmodelgen.
	// naive IR is what clang's optimiser would start from.
	naive   bool
	asFlags string // For GNU as, beside the CPU's own.
	// linker's zero value is cmodelgen --exe.
	linker    toolchain.Linker
	linkFlags string
	shared    bool
	// tight says that a program may rightly be too big for the model.
	tight bool
}

const gnu, cmodelld = toolchain.GNU, toolchain.Cmodelld

var targets = []target{
	{
		cpu:   judge.AArch64,
		calls: convention{double: true, longDouble: true, int128: true},
		variants: []variant{
			{name: "small", flags: "-mcmodel=small", linker: cmodelld},
			{name: "medium", flags: "-mcmodel=medium -mlarge-data-threshold=16", linker: cmodelld},
			{name: "large", flags: "-mcmodel=large", linker: cmodelld},
			{name: "O0", level: "-O0", linker: cmodelld},
			{name: "naive", naive: true, linker: cmodelld},
			{name: "unoptimised", level: "-O0", flags: "-O0", linker: cmodelld},
			{name: "medium-got", flags: "-mcmodel=medium -mlarge-data-threshold=16 -mlarge-data=got", linker: gnu},
			{name: "large-nopic", flags: "-mcmodel=large -fno-pic -Os", linker: cmodelld, linkFlags: "-no-pie"},
			{name: "large-gnu", flags: "-mcmodel=large", linker: gnu},
			{name: "exe", flags: "-fPIE"},
		},
	},
	{
		cpu:   judge.PowerPC,
		calls: convention{double: true, longDouble: true, ownVAArg: true},
		variants: []variant{
			{name: "small", flags: "-mcmodel=small -fPIE", linker: cmodelld},
			{name: "medium", flags: "-mcmodel=medium -fPIE", linker: cmodelld},
			{name: "large", flags: "-mcmodel=large -fPIE", linker: cmodelld},
			{name: "O0", level: "-O0", flags: "-fPIE", linker: cmodelld},
			{name: "naive", naive: true, flags: "-fPIE", linker: cmodelld},
			{name: "medium-nopic", flags: "-mcmodel=medium -fno-pic -G8 -Os", linker: cmodelld, linkFlags: "-no-pie"},
			{name: "small-nopic", flags: "-mcmodel=small -fno-pic", tight: true},
			{name: "large-gnu", flags: "-mcmodel=large -fPIE", linker: gnu},
			{name: "exe-pic", flags: "-fPIE"},
			{name: "exe", flags: "-fno-pic"},
		},
	},
	{
		cpu:   judge.M68k,
		calls: convention{double: true, ownLayouts: true, ownVAArg: true},
		start: ".globl _start\n_start: jsr main\nmove.l %d0,%d1\nmoveq #1,%d0\ntrap #0",
		variants: []variant{
			{name: "large-pic", flags: "-mcmodel=large -fPIC"},
			{name: "large-pic-norelax", flags: "-mcmodel=large -fPIC -mno-relax"},
			{name: "large", flags: "-mcmodel=large -Os"},
			{name: "O0", level: "-O0"},
			{name: "naive", naive: true},
			{name: "medium", flags: "-mcmodel=medium", tight: true},
			{name: "small-pic", flags: "-mcmodel=small -fPIC", tight: true},
		},
	},
	{
		cpu:   judge.X86,
		calls: convention{double: true, longDouble: true, int128: true, paddedLongDouble: true, countsPadding: true},
		variants: []variant{
			{name: "small", flags: "-mcmodel=small -fPIE", linker: cmodelld},
			{name: "medium", flags: "-mcmodel=medium -mlarge-data-threshold=16 -fPIE", linker: cmodelld},
			{name: "large", flags: "-mcmodel=large -fPIE", linker: cmodelld},
			{name: "O0", level: "-O0", flags: "-fPIE", linker: cmodelld},
			{name: "naive", naive: true, flags: "-fPIE", linker: cmodelld},
			{name: "unoptimised", level: "-O0", flags: "-O0 -fPIE", linker: cmodelld},
			{name: "small-nopic", flags: "-mcmodel=small -fno-pic -mcpu=x86-64-v2", linker: gnu, linkFlags: "-no-pie"},
			{name: "kernel", flags: "-mcmodel=kernel -fno-pic", linker: cmodelld, linkFlags: "-no-pie"},
			{name: "large-nopic", flags: "-mcmodel=large -fno-pic -Os", linker: cmodelld, linkFlags: "-no-pie"},
			{name: "large-gnu", flags: "-mcmodel=large -mcpu=x86-64-v3 -fPIE", linker: gnu},
			{name: "exe", flags: "-fPIE"},
			{name: "large-lld", flags: "-mcmodel=large -fPIE", linker: toolchain.LLD},
		},
	},
	mips(judge.MIPS, "-mhard-float"),
	mips(judge.MIPSEL, "-msoft-float"),
	h8(judge.H8300H),
	h8(judge.H8300S),
}

// mips names the float ABI, for IR that does not.
func mips(cpu *judge.CPU, float string) target {
	tg := target{
		cpu:     cpu,
		inspect: checkHazards,
		calls:   convention{double: true, longDouble: true},
		start:   mipsStart,
		variants: []variant{
			{name: "large", flags: "-mcmodel=large -G auto"},
			{name: "large-norelax", flags: "-mcmodel=large -G0 -mno-relax"},
			{name: "large-pic", flags: "-mcmodel=large -fPIC"},
			{name: "O0", level: "-O0"},
			{name: "naive", naive: true},
			{name: "medium", flags: "-mcmodel=medium -G8 -Os"},
			{name: "mips32", flags: "-mcpu=mips32", asFlags: "-march=mips32"},
			{name: "small", flags: "-mcmodel=small", tight: true},
		},
	}
	for i := range tg.variants {
		tg.variants[i].flags += " " + float
	}
	return tg
}

func h8(cpu *judge.CPU) target {
	return target{
		cpu:   cpu,
		calls: convention{noVectors: true, ownLayouts: true, ownVAArg: true},
		start: ".global _start\n_start: mov.l #0x200000,er7\njsr @_main\nmov.b r0l,r0h\nmov.b #0,r0l\n" +
			"mov.w #0xdead,r1\nmov.w #0xbeef,r2\nsleep",
		variants: []variant{
			{name: "large", flags: "-mcmodel=large -G auto"},
			{name: "large-norelax", flags: "-mcmodel=large -G0 -mno-relax"},
			{name: "O0", level: "-O0"},
			{name: "naive", naive: true},
			{name: "medium", flags: "-mcmodel=medium -G8 -Os"},
			{name: "small", flags: "-mcmodel=small", tight: true},
		},
	}
}

// A setting is a target in one variant.
type setting struct {
	target
	variant
	index int // Of the variant, so that each takes another sample.
}

func (s setting) options() corpus.Options {
	o := corpus.Options{CPU: s.cpu, Level: s.level}
	if s.shared {
		o.Flags = []string{"-fPIC"}
	}
	if s.naive {
		o.Flags = append(o.Flags, corpus.NoPasses...)
	}
	return o
}

func (s setting) recipe() toolchain.Recipe {
	return toolchain.Recipe{
		CPU:    s.cpu,
		Flags:  slices.Concat(strings.Fields(s.flags), extraFlags),
		Linker: s.linker, LinkFlags: strings.Fields(s.linkFlags), Shared: s.shared,
	}
}

func (s setting) hasGlibc() bool { return s.cpu.Glibc && s.linker != toolchain.Exe }

func usualVariants(tg target) []variant { return tg.variants }

// eachSetting runs a subtest CPU/VARIANT for each of each target's variants.
func eachSetting(t *testing.T, variants func(target) []variant, test func(*testing.T, setting)) {
	for _, tg := range targets {
		chosen := variants(tg)
		if len(chosen) == 0 {
			continue
		}
		t.Run(tg.cpu.Name, func(t *testing.T) {
			for i, v := range chosen {
				t.Run(v.name, func(t *testing.T) { test(t, setting{target: tg, variant: v, index: i}) })
			}
		})
	}
}
