package target

import (
	"debug/elf"

	"github.com/cmodelgen/cmodel/isa"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
)

var powerpcSpec = Spec{
	Machine:   elf.EM_PPC,
	CodeAlign: 4,
	Nop:       isa.Inst{Op: ppc.NOP},

	zerosIfUneven: true,

	Absolute: [9]isa.Reloc{2: ppc.RelAbs16, 4: ppc.RelAbs32},
	Relative: [9]isa.Reloc{4: ppc.RelPrel32},
	Comment:  "#",
	Unwind:   &Unwind{CodeFactor: 4, DataFactor: -4, ReturnColumn: 65, StackPointer: 1},

	ThreadOffset: ThreadOffset{Reloc: ppc.RelDTP32, Suffix: "@dtprel", Bias: 0x8000},
}
