// Package tables makes the linker's own sections: the GOT, the PLT, the dynamic
// tables and the notes. It scans relocations for what they need. Tables only grow.
package tables

import (
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
	"github.com/cmodelgen/cmodel/linker/internal/resolve"
	"github.com/cmodelgen/cmodel/models"
)

// Hooks are a CPU's part in this phase. Each is optional, but for those of a PLT.
type Hooks struct {
	// Properties are the CPU's own types in .note.gnu.property, and ForceProperties acts on its options for them.
	Properties      []PropertyRange
	ForceProperties func(*Tables) error
	// AddSections makes the CPU's own. Dead sections are gone, and references are as compiled.
	AddSections func(*Tables)
	// RewriteRelocs may change a section's relocations and, through [obj.Section.Edit], its
	// instructions, in ways that do not depend on addresses: TLS relaxation, for one. It runs in
	// parallel, just before they are scanned, and again whenever relaxation replaces them.
	RewriteRelocs func(*Tables, *obj.Section) error
	// MayBypassSlot reports whether the instruction of a reference to a GOT slot can be
	// patched to take the symbol's own address, in the same field.
	MayBypassSlot func(*Tables, *obj.Section, *obj.Reloc) bool
	// PLTSize is that of the code for the PLT's symbols, and PLTEntry the offset of entry i in it.
	PLTSize  func(*Tables) uint64
	PLTEntry func(tb *Tables, i int) uint64
	// DynamicTags adds to the dynamic section. Their number must not depend on addresses.
	DynamicTags func(tb *Tables, add func(tag elf.DynTag, value uint64))
}

// Tables are nil where the kind of output has no use for them. An empty one is not written.
type Tables struct {
	*place.Plan
	Options ldflags.Tables

	GOT, PLT, PLTSlots              *obj.Section
	loaderRelocs, PLTRelocs, Packed *obj.Section
	copies, readOnlyCopies          *obj.Section
	PropertyNote, FrameIndex        *obj.Section
	Interp, BuildIDNote             *obj.Section

	slotTable
	loaderTable
	dynamic
	hooks            Hooks
	properties       map[uint32]uint64    // of the output, by type
	objectProperties [][]property         // in link order
	wideIndex        bool                 // the index of unwind tables has pointers of 64 bits
	large            map[*obj.Object]bool // see LargeObjects
	// OddCalls says, by ID, that some call of a section needs a stub, or leaves the code.
	OddCalls   []bool
	unresolved []resolve.UndefinedUse
}

// AddScanned gives an ID to a section with relocations that is made late.
func (tb *Tables) AddScanned(s *obj.Section) {
	tb.Number(s)
	more := int(s.ID) + 1 - len(tb.listed)
	tb.OddCalls, tb.listed = append(tb.OddCalls, make([]bool, more)...), append(tb.listed, make([]int32, more)...)
}

// New adds the tables to a plan that is not arranged yet. They are empty until relocations are scanned.
func New(plan *place.Plan, options ldflags.Tables, hooks Hooks) (*Tables, error) {
	tb := &Tables{Plan: plan, Options: options, hooks: hooks, OddCalls: make([]bool, plan.SectionCount)}
	tb.listed = make([]int32, plan.SectionCount)
	if len(options.Filters)+len(options.Auxiliaries) > 0 && !tb.Shared {
		return nil, obj.Errorf(nil, "--filter and --auxiliary need -shared")
	}
	tb.makeNotes()
	if tb.tablesFit = tb.Relocatable; !tb.Relocatable {
		tb.makeTables()
		tb.keepGOTConstant()
	}
	if err := tb.mergeProperties(); err != nil {
		return nil, err
	}
	if hooks.ForceProperties != nil {
		if err := hooks.ForceProperties(tb); err != nil {
			return nil, err
		}
	}
	if hooks.AddSections != nil {
		hooks.AddSections(tb)
	}
	return tb, nil
}

func (tb *Tables) addTable(
	name string, kind elf.SectionType, flags elf.SectionFlag, entrySize uint64, write func(out []byte),
) *obj.Section {
	s := tb.AddSection(name, kind, elf.SHF_ALLOC|flags, tb.WordSize(), write)
	s.EntrySize = uint32(entrySize)
	return s
}

func (tb *Tables) makeTables() {
	word := tb.WordSize()
	relocs := func(suffix string) *obj.Section {
		kind := elf.SHT_RELA
		if tb.CPU.ImplicitAddends {
			kind = elf.SHT_REL
		}
		return tb.addTable(tb.RelocPrefix()+suffix, kind, 0, tb.RelocSize(kind == elf.SHT_RELA), nil)
	}
	tb.GOT = tb.addTable(".got", elf.SHT_PROGBITS, elf.SHF_WRITE, word, nil)
	tb.Packed = tb.addTable(".relr.dyn", elffile.SectionRelr, 0, word, tb.writePacked)
	if tb.IsDynamic {
		tb.makeDynamicTables()
		tb.loaderRelocs, tb.PLTRelocs = relocs(".dyn"), relocs(".plt")
		tb.copies = tb.addTable(".dynbss", elf.SHT_NOBITS, elf.SHF_WRITE, 0, nil)
		tb.readOnlyCopies = tb.addTable(".data.rel.ro", elf.SHT_PROGBITS, elf.SHF_WRITE, 0, nil)
	}
	if plt := tb.CPU.PLT; plt != nil {
		const codeAlign = 16
		tb.PLT = tb.AddSection(plt.CodeName, elf.SHT_PROGBITS, elf.SHF_ALLOC|elf.SHF_EXECINSTR, codeAlign, nil)
		tb.PLTSlots = tb.addTable(plt.SlotsName, elf.SHT_PROGBITS, elf.SHF_WRITE, word, nil)
		if !tb.IsDynamic {
			tb.PLTRelocs = relocs(".iplt")
		}
	}
	if tb.Options.EhFrameHdr {
		tb.FrameIndex = tb.AddSection(".eh_frame_hdr", elf.SHT_PROGBITS, elf.SHF_ALLOC, 4, tb.writeFrameIndex)
	}
}

// Resize brings the sizes up to date after a scan.
func (tb *Tables) Resize() {
	if tb.tablesFit {
		return
	}
	tb.tablesFit = true
	tb.sizeFrameIndex()
	tb.arrangeGOT()
	tb.arrangePLT()
	tb.gatherLoaderRelocs()
	if tb.IsDynamic {
		tb.arrangeDynamic()
	}
}

// keepGOTConstant puts the GOT with the constants if the script gives it no
// place and no loader writes to it. Large code reaches other modules through
// it, and start-up code that copies .data from ROM would leave it unfilled.
func (tb *Tables) keepGOTConstant() {
	isOrphan := tb.HasOwnScript && !tb.HasRuleFor(tb.GOT)
	if isOrphan && !tb.IsDynamic && !tb.PIC() && len(tb.LargeObjects()) > 0 {
		tb.GOT.Flags &^= elf.SHF_WRITE
	}
}

// LargeObjects returns the objects to which the promise applies: those compiled
// in the large model and, if there is one, those of other compilers, which
// the user may be unable to compile again.
func (tb *Tables) LargeObjects() map[*obj.Object]bool {
	if tb.large != nil {
		return tb.large
	}
	large := map[*obj.Object]bool{}
	var foreign []*obj.Object
	for _, o := range tb.Objects {
		switch options, recorded := o.Options(); {
		case !recorded:
			foreign = append(foreign, o)
		case options.Size == models.Large:
			large[o] = true
		}
	}
	if len(large) > 0 {
		for _, o := range foreign {
			large[o] = true
		}
	}
	tb.large = large
	return large
}

// IsOptional reports whether a script may discard one of the linker's sections.
func (tb *Tables) IsOptional(s *obj.Section) bool {
	optional := []*obj.Section{tb.BuildIDNote, tb.PropertyNote, tb.FrameIndex, tb.Interp, tb.sysvHash, tb.gnuHash}
	return slices.Contains(optional, s) || s.Type >= elf.SHT_LOPROC
}
