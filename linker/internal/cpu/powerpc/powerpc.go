// Package powerpc is the linker's knowledge of 32-bit PowerPC: the System V ABI
// with the secure PLT.
//
// An address is built from two halves, @ha and @l. r13 points into 64 KiB of small data, and
// r2 at the thread's variables. Position-independent code keeps in r30 the address of the
// GOT, or of its object's own .got2, and so each object needs its own stubs for the PLT.
// A call reaches 32 MiB.
package powerpc

import (
	"debug/elf"

	"github.com/cmodelgen/cmodel/isa"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
	"github.com/cmodelgen/cmodel/linker/internal/cpu"
	"github.com/cmodelgen/cmodel/linker/internal/image"
	"github.com/cmodelgen/cmodel/linker/internal/layout"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/partial"
	"github.com/cmodelgen/cmodel/linker/internal/reach"
	"github.com/cmodelgen/cmodel/linker/internal/relax"
	"github.com/cmodelgen/cmodel/linker/internal/resolve"
	"github.com/cmodelgen/cmodel/linker/internal/tables"
)

// link is the state of one link.
type link struct {
	habits map[*obj.Object]*habits
	// entries has, for each PLT slot, the offset of its entry in .glink.
	entries []uint64
	smallData
}

// Target describes the CPU for one link.
func Target() *cpu.Target {
	const relIndirect = 248
	p := new(link)
	return &cpu.Target{
		CPU: obj.CPU{
			Identity:    obj.Identify("powerpc"),
			Emulations:  []string{"elf32ppclinux", "elf32ppc"},
			BFDNames:    []string{"elf32-powerpc"},
			ImageBase:   0x10000000,
			PageSize:    0x10000,
			Interpreter: "/lib/ld.so.1",

			RelroData:  ".got2 : { *(.got2) }",
			SmallData:  smallDataScript,
			BaseSymbol: baseSymbol,

			SecondBaseSymbol: constantsSymbol,
			PassesOtherwise:  passesOtherwise,

			GOT: obj.GOT{Reserved: 3, Reach: shortReach},
			PLT: &obj.PLT{
				CodeName: ".glink", SlotsName: ".plt", OnlyLazy: true, NeedsStubs: true,
			},
			TLS: obj.TLS{TPBias: threadBias, DTPBias: moduleBias},
			Loader: obj.LoaderRelocs{
				Relative:   reloc(elf.R_PPC_RELATIVE),
				GlobalData: reloc(elf.R_PPC_GLOB_DAT),
				JumpSlot:   reloc(elf.R_PPC_JMP_SLOT),
				Copy:       reloc(elf.R_PPC_COPY),
				Indirect:   relIndirect,
				Module:     reloc(elf.R_PPC_DTPMOD32),
				DTPOffset:  reloc(elf.R_PPC_DTPREL32),
				TPOffset:   reloc(elf.R_PPC_TPREL32),
			},
		},
		Resolve: resolve.Hooks{MergeABIs: checkFloats, StudyCode: p.studyHabits},
		Tables: tables.Hooks{
			AddSections: p.copySmallData, RewriteRelocs: p.rewriteRelocs, PLTSize: p.arrangeGlink, PLTEntry: p.entryOffset,
			// This tag tells the loader that the PLT is the secure one.
			DynamicTags: func(tb *tables.Tables, add func(elf.DynTag, uint64)) { add(elf.DT_PPC_GOT, tb.GOTPointer()) },
		},
		Layout: layout.Hooks{Landmarks: layout.Landmarks{baseSymbol: p.base, constantsSymbol: p.constantsBase}},
		Reach: reach.Hooks{
			CustomValue: p.value,
			Thunks:      &reach.Thunks{Align: instSize, Stub: p.stubBase, Size: thunkSize, Write: writeThunk},
		},
		Partial: partial.Hooks{AddSections: addAttributes, Adjust: p.adjustPointer},
		Relax:   relax.Hooks{Windows: p.windows},
		Image:   image.Hooks{WritePLT: p.writeGlink, PatchCode: finishSmallData},
	}
}

func reloc(r elf.R_PPC) isa.Reloc { return isa.Reloc(r) }

func (p *link) rewriteRelocs(tb *tables.Tables, s *obj.Section) error {
	h := p.habits[s.Object]
	if h.mayDropTLSCalls() && !tb.Shared {
		if err := dropTLSCalls(s); err != nil {
			return err
		}
	}
	for i := range s.Relocs {
		var err error
		switch r := &s.Relocs[i]; {
		case ppc.Relocs[r.Type].To == isa.ToCallee:
			err = rewriteCall(tb, s, r, h)
		case r.Type == ppc.RelAnyArea:
			err = noteArea(tb, s, r)
		case r.Type == ppc.RelSmallData:
			p.notePair(s, r)
		case r.Type == ppc.RelSmallConstant:
			err = checkArea(tb, s, r, constants)
		case isInline(r):
			err = rewriteInline(tb, s, r, h)
		case s == h.got2 && s.Target(r).Section != nil && s.Target(r).Section.Discarded:
			r.Type = ppc.RelNone // Only the code that went with it read this word.
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// value computes the relocations that rewriteRelocs leaves Custom.
func (p *link) value(rt *reach.Routes, s *obj.Section, r *obj.Reloc) int64 {
	switch {
	case r.Type == ppc.RelLocalBranch24:
		return int64(int32(s.Target(r).Address(r.Addend) - s.Addr - uint64(r.Offset)))
	case r.Type == ppc.RelAnyArea:
		return areaOffset(rt, s, r)
	case rt.PIC():
		return int64(int32(rt.Destination(s, r) - p.habits[s.Object].pointer(rt.Tables, r).Address()))
	}
	return int64(rt.Destination(s, r))
}
