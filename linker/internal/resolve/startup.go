package resolve

// The tables that tell start-up code which memory to copy, relocate and clear.
// Each is made only if an object refers to it. They hold words that no
// relocation touches, so that they can be read before any data is in place.

import (
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

const (
	// imageTable holds its own address and the bounds of the RELR table. If
	// [Program.MayLackLoader], there follow the address of the probe, or zero, and
	// the probe's value; then the size, address and source of each range to
	// copy; then zero.
	imageTable = "__cmodel_image"
	// zeroTable holds the size of each range to clear and its distance from the
	// table; then zero.
	zeroTable = "__cmodel_zeros"
	// threadTable holds the distance from itself to the initial thread-local
	// data, the size of that, and the size and alignment of the whole block.
	threadTable = "__cmodel_thread"
)

// startupTables are nil if nothing refers to them. The layout fills them.
type startupTables struct {
	Image, Zeros, Thread *obj.Section
	Copies               bool // Image lists the ranges to copy
	// Probe is a word of initial data that is never copied. If it has its value
	// all the same, a loader has put the ELF file's data where it runs, and
	// nothing is at the load addresses.
	Probe *obj.Section
}

// makeStartupTables puts the tables in an object of their own. That is the last
// one, and so leaves alone what must come first in a section.
func (pr *Program) makeStartupTables() {
	prefix := pr.SymbolPrefix()
	wanted := func(name string) bool {
		sym := pr.Lookup(prefix + name)
		return sym != nil && sym.Kind == obj.Undefined
	}
	if !slices.ContainsFunc([]string{imageTable, zeroTable, threadTable}, wanted) {
		return
	}
	o := &obj.Object{Name: "runtime(tables.o)", Member: "runtime(tables.o)", File: new(elffile.File),
		Order: len(pr.Objects) + 1}
	pr.Objects = append(pr.Objects, o)
	add := func(name string, flags elf.SectionFlag) *obj.Section {
		s := &obj.Section{
			Object: o, Name: name, Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC | elffile.FlagRetain | flags,
			Live: true, Size: pr.WordSize(), Align: pr.WordSize(), Index: uint32(len(o.Sections)),
		}
		o.Sections = append(o.Sections, s)
		return s
	}
	lacksLoader := pr.MayLackLoader()
	table := func(symbol string) *obj.Section {
		name := ".rodata"
		if lacksLoader {
			name = ".text" // a script may have constants copied too
		}
		s := add(name, 0)
		pr.defineIn(o, obj.Symbol{Name: prefix + symbol, Section: s, Bind: elf.STB_GLOBAL, Type: elf.STT_OBJECT})
		pr.Lookup(prefix + symbol).Restrict(elf.STV_HIDDEN)
		return s
	}
	if wanted(imageTable) {
		pr.Intern(obj.RelrSymbol).Flags |= obj.Mentioned
		pr.Startup.Image = table(imageTable)
		pr.Startup.Copies = lacksLoader
		if !pr.IsImage() && pr.statesLoadAddress() {
			pr.Startup.Probe = add(".data", elf.SHF_WRITE)
		}
	}
	if wanted(zeroTable) {
		pr.Startup.Zeros = table(zeroTable)
	}
	if wanted(threadTable) {
		pr.Startup.Thread = table(threadTable)
	}
}
