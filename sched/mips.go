package sched

import (
	"github.com/cmodelgen/cmodel/internal/unit"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/mips"
	"github.com/cmodelgen/cmodel/models"
)

// exposedPipeline returns the pipeline of a processor, or nil if it hides its timing.
func exposedPipeline(cpu *isa.CPU, processor string) *exposed {
	if cpu != mips.CPU && cpu != mips.CPUEL {
		return nil
	}
	p := &exposed{
		cpu: cpu, nop: isa.Inst{Op: mips.NOP}, link: mips.RA, stack: mips.SP, scratch: mips.AT,
		// A write to a floating-point register may be to one half of it.
		kept:        isa.Regs(mips.SP, mips.GP, mips.K0, mips.K1) | isa.RegRange(mips.F0, mips.F30),
		merges:      func(op isa.Op) bool { return op == mips.LWL || op == mips.LWR },
		disjoint:    mipsDisjoint,
		destination: mipsDestination,
		lacks:       func(op isa.Op) bool { return op >= mips.FirstMIPS32 && processor != models.MIPS32 },
	}
	if p.hazards, p.interlocked = r3000Hazards, processor == models.MIPS32; p.interlocked {
		p.hazards = r3000Hazards[:unit.Load+1]
	}
	return p
}

var r3000Hazards = []hazard{
	unit.Load:     {gap: 1, result: true},
	unit.FromHiLo: {gap: 2, writes: mips.HiLo},
	unit.Compare:  {gap: 1, reads: mips.Condition},
	unit.Control:  {gap: 1, reads: mips.Condition | mips.Rounding},
}

// mipsSpan returns the offsets that an access may touch.
func mipsSpan(in *isa.Inst) (start, end int64) {
	switch in.Op {
	case mips.LB, mips.LBU, mips.SB:
		return in.Imm, in.Imm + 1
	case mips.LH, mips.LHU, mips.SH:
		return in.Imm, in.Imm + 2
	case mips.LW, mips.SW, mips.LWC1, mips.SWC1:
		return in.Imm, in.Imm + 4
	}
	return in.Imm - 3, in.Imm + 8
}

func mipsDisjoint(a, b *isa.Inst) bool {
	onStack := func(in *isa.Inst) bool { return in.Target == 0 && in.R[1] == mips.SP }
	switch {
	case (a.Flags^b.Flags)&isa.Spill != 0 && (!onStack(a) || !onStack(b)):
		return true
	case a.Target != 0 || b.Target != 0:
		return onStack(a) || onStack(b)
	}
	aStart, aEnd := mipsSpan(a)
	bStart, bEnd := mipsSpan(b)
	return a.R[1] == b.R[1] && (aEnd <= bStart || bEnd <= aStart)
}

func mipsDestination(in *isa.Inst, address uint64) (uint64, bool) {
	const regionMask = 1<<28 - 1
	slot := address + 4
	if in.Op == mips.J || in.Op == mips.JAL {
		return slot&^regionMask | uint64(in.Imm), true
	}
	return slot + uint64(in.Imm), in.Op != mips.JR && in.Op != mips.JALR
}
