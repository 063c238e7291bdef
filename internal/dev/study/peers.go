package main

// The nearest thing to each model in llc and in gcc.

import (
	"errors"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/grid"
)

// A peer has the options that give a model, or none if the compiler lacks it.
type peer struct{ llc, gcc string }

const static, pic = "-relocation-model=static", "-relocation-model=pic"

// A group is a CPU with or without PIC, and the peers of its models.
type group struct {
	cpu   *judge.CPU
	pic   bool
	peers map[string]peer
}

func (g group) String() string {
	if g.pic {
		return g.cpu.Name + ", PIC"
	}
	return g.cpu.Name
}

// hasShortCalls reports whether the order of these programs' functions matters.
func (g group) hasShortCalls() bool {
	return g.cpu == judge.M68k || g.cpu == judge.H8300H || g.cpu == judge.MIPS && g.pic
}

var groups = []group{
	{judge.X86, false, nil},
	{judge.X86, true, map[string]peer{
		"small": {pic, "-fPIE"},
		"large": {pic + " -code-model=large", "-fPIE -mcmodel=large"},
	}},
	{judge.AArch64, false, map[string]peer{
		"small": {static, "-fno-pic"},
		"large": {static + " -code-model=large", "-fno-pic -mcmodel=large"},
	}},
	{judge.AArch64, true, map[string]peer{"small": {pic, "-fPIE"}}},
	{judge.PowerPC, false, map[string]peer{
		"medium": {static, "-fno-pic"},
		"large":  {"", "-fno-pic -mlongcall"},
	}},
	{judge.PowerPC, true, map[string]peer{
		"small":  {"", "-fpie"},
		"medium": {pic, "-fPIE"},
		"large":  {"", "-fPIE -mlongcall"},
	}},
	{judge.M68k, false, map[string]peer{"large": {"", "-fno-pic"}}},
	{judge.M68k, true, map[string]peer{"small": {"", "-mpcrel"}}},
	{judge.MIPS, false, map[string]peer{
		"medium": {"-mattr=+noabicalls", "-G8"},
		"large":  {"-mattr=+noabicalls,+long-calls", "-G0 -mlong-calls"},
	}},
	{judge.MIPS, true, nil},
	{judge.H8300H, false, map[string]peer{"large": {"", "-std=gnu99 -fomit-frame-pointer"}}},
}

func withGCC(p corpus.Program, cpu *judge.CPU, flags []string) (string, error) {
	return p.GCCObject(corpus.Options{CPU: cpu, Flags: flags})
}

func withLLC(p corpus.Program, cpu *judge.CPU, flags []string) (string, error) {
	ir, err := p.IR(corpus.Options{CPU: cpu})
	if err != nil {
		return "", err
	}
	return corpus.Cached("llc/"+cpu.Name+"/"+p.Name+".o", append([]string{ir}, flags...), func(object string) error {
		return judge.Do(cpu.LLC(append(flags, "-O2", "-o", object, ir)...))
	})
}

// sizeOf words the outcome of a compilation.
func sizeOf(object string, err error) (string, error) {
	if _, refused := errors.AsType[*judge.ExitError](err); refused {
		return fails, nil
	}
	if err != nil {
		return "", err
	}
	size, err := judge.TextSize(object)
	return grid.Number(size), err
}
