package sched

import (
	"github.com/cmodelgen/cmodel/isa"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
)

// powerPC750 stands for classic PowerPC.
var powerPC750 = func() timing {
	const (
		integer0 = 1 << iota
		integer1
		memory
		float
		branch
		system
	)
	return timing{
		width: 2,
		units: []unit{
			ppc.UnitInteger:     {1, 1, integer0 | integer1},
			ppc.UnitMultiply:    {4, 2, integer1},
			ppc.UnitDivide:      {19, 19, integer1},
			ppc.UnitCompare:     {2, 1, integer0 | integer1},
			ppc.UnitLoad:        {2, 1, memory},
			ppc.UnitStore:       {1, 1, memory},
			ppc.UnitFloat:       {3, 1, float},
			ppc.UnitFloatDivide: {31, 31, float},
			ppc.UnitBranch:      {1, 1, branch},
			ppc.UnitSpecial:     {2, 1, system},
		},
		stack:  ppc.SP.Set(),
		frame:  isa.Regs(ppc.SP, ppc.R31),
		access: ppcAccess,
	}
}()

var ppcAccessSizes = [...]int64{
	ppc.LBZ: 1, ppc.LHZ: 2, ppc.LHA: 2, ppc.LWZ: 4, ppc.LFS: 4, ppc.LFD: 8,
	ppc.STB: 1, ppc.STH: 2, ppc.STW: 4, ppc.STFS: 4, ppc.STFD: 8,
}

func ppcAccess(in *isa.Inst) (base isa.Reg, size int64) {
	if in.Target != 0 || in.Op < ppc.LBZ || in.Op > ppc.STFD {
		return 0, 0
	}
	return in.R[1], ppcAccessSizes[in.Op]
}
