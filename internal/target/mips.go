package target

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/mipsabi"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/mips"
	"github.com/cmodelgen/cmodel/models"
)

var mipsSpec = Spec{
	Machine:         elf.EM_MIPS,
	ImplicitAddends: true,
	CodeAlign:       4,
	SectionAlign:    16,
	SectionPadding:  16,
	SmallDataFlag:   mipsabi.FlagSectionSmall,
	Nop:             isa.Inst{Op: mips.NOP},
	Absolute:        [9]isa.Reloc{2: mips.RelAbs16, 4: mips.RelAbs32},
	Relative:        [9]isa.Reloc{4: mips.RelPrel32},
	Comment:         "#",
	Misreads:        mipsMisreads,
	// Empty data ends a run of instructions, so the text has the same size wherever it stands.
	AsmStart: "\t.ascii\t\"\"\n\t.set\tpush\n\t.set\treorder\n\t.set\tmacro\n\t.set\tat\n",
	AsmEnd:   "\t.ascii\t\"\"\n\t.set\tpop\n",
	Unwind:   &Unwind{CodeFactor: 1, DataFactor: -4, ReturnColumn: 31, StackPointer: 29, Absolute: true},
	header:   mipsHeader,
}

func mipsMisreads(name string) bool {
	mayBeRegister := strings.HasPrefix(name, "$") && len(name) <= len("$zero")
	return mayBeRegister || strings.Contains(name, ";")
}

func mipsHeader(m *models.Model) Header {
	flags, abi := mipsabi.FlagNoReorder|mipsabi.FlagO32, mipsabi.ABIFlags{Level: 1, GeneralSize: 1, FloatSize: 1, FloatABI: mipsabi.HardFloat}
	architecture, float := "mips1", "hardfloat"
	if m.Options.CPU == models.MIPS32 {
		architecture, flags, abi.Level, abi.Revision = models.MIPS32, flags|mipsabi.FlagMIPS32, 32, 1
	}
	if m.Options.SoftFloat {
		float, abi.FloatSize, abi.FloatABI = "softfloat", 0, mipsabi.SoftFloat
	}
	directives := fmt.Sprintf("\t.module\tarch=%s\n\t.module\tfp=32\n\t.module\tnooddspreg\n\t.module\t%s\n"+
		"\t.set\tnoreorder\n\t.set\tnomacro\n\t.set\tnoat\n", architecture, float)
	// A module of data alone does not say how floats are passed, and suits either way.
	if !m.Options.SoftFloat && !slices.ContainsFunc(m.Symbols, func(s isa.Symbol) bool { return s.Defined && s.Kind == isa.Code }) {
		directives, abi.FloatSize, abi.FloatABI = directives+"\t.gnu_attribute\t4, 0\n", 0, mipsabi.AnyFloat
	}
	var order binary.ByteOrder = binary.LittleEndian
	if m.Target.CPU.BigEndian {
		order = binary.BigEndian
	}
	sections := abi.Sections(order, make([]byte, mipsabi.NoteSize))
	return Header{Flags: flags, Directives: directives, Sections: sections}
}
