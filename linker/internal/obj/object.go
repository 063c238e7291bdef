package obj

import (
	"debug/elf"
	"iter"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/models"
)

// Object is a relocatable object, or the stand-in for a shared library.
type Object struct {
	Name     string // "archive(member)" for a member
	File     *elffile.File
	Sections []*Section // all that have contents, live or not, and then commons
	Symbols  []*Symbol  // by their index in the file

	Archive, Member string // as a script's patterns see them
	Order           int
	ByIndex         []*Section
	Table           elffile.Symbols
	Globals         []Hashed // until they are resolved
	HasVersions     bool     // some name may have one
	Groups          []Group
	Library         *Library
	WantsExecStack  bool
	HasStackNote    bool
	PropertyNotes   []*Section
	Warnings        []*Section
	Supplied        bool // for the symbols that the inputs lack
	Recorded        *models.Options
	HasSites        bool
	HasLinkOrder    bool
	WantedFor       *Symbol // why a member was taken

	// notable has some of the first sections, which are those that came through Add.
	notable []*Section
	added   int
}

// GroupHeaders yields the header of every section group, COMDAT or not.
func (o *Object) GroupHeaders(yield func(*elffile.Section) bool) {
	for i := range o.File.Headers {
		if h := &o.File.Headers[i]; h.Type == elf.SHT_GROUP && !yield(h) {
			return
		}
	}
}

// Members returns the sections of a group. One that has no contents is nil.
func (o *Object) Members(group *elffile.Section) iter.Seq[*Section] {
	const wordSize = 4
	return func(yield func(*Section) bool) {
		for word := range slices.Chunk(o.File.Contents(group)[wordSize:], wordSize) {
			if !yield(o.Section(o.File.Uint32(word))) {
				return
			}
		}
	}
}

// Group is a COMDAT group.
type Group struct {
	Signature Hashed
	Members   []byte
}

func (o *Object) String() string {
	if o == nil {
		return "the linker"
	}
	return o.Name
}

// Find returns the first section of a name, or nil. It is not for those of single functions and variables.
func (o *Object) Find(name string) *Section {
	for s := range o.Notable {
		if s.Name == name {
			return s
		}
	}
	return nil
}

// Add appends a section of the file.
func (o *Object) Add(s *Section) {
	if o.Sections, o.added = append(o.Sections, s), o.added+1; !isPiece(s.Name) {
		o.notable = append(o.notable, s)
	}
}

// isPiece reports whether a name is that of the section of one function or variable, as nearly all are.
func isPiece(name string) bool {
	return strings.HasPrefix(name, ".text.") || strings.HasPrefix(name, ".rodata.") ||
		strings.HasPrefix(name, ".data.") || strings.HasPrefix(name, ".bss.")
}

// Notable yields the sections whose names may have a meaning.
func (o *Object) Notable(yield func(*Section) bool) {
	for _, list := range [...][]*Section{o.notable, o.Sections[o.added:]} {
		for _, s := range list {
			if !yield(s) {
				return
			}
		}
	}
}

func (o *Object) Section(index uint32) *Section {
	if uint64(index) < uint64(len(o.ByIndex)) {
		return o.ByIndex[index]
	}
	return nil
}

func (o *Object) SectionOf(i int, e *elffile.Symbol) *Section {
	switch {
	case e.Section == elf.SHN_XINDEX:
		return o.Section(o.Table.WideIndex(i))
	case e.Section >= elf.SHN_LORESERVE:
		return nil
	}
	return o.Section(uint32(e.Section))
}

// Locals returns the symbols that no other object shares.
func (o *Object) Locals() []*Symbol { return o.Symbols[:min(o.Table.FirstGlobal, len(o.Symbols))] }

func (o *Object) Global(i int) elffile.Symbol { return o.Table.At(o.Table.FirstGlobal + i) }

// Options returns the options that an object records, if cmodel compiled it.
func (o *Object) Options() (options models.Options, recorded bool) {
	if o.Recorded == nil {
		return options, false
	}
	return *o.Recorded, true
}

// SymbolStarts returns, for each section, the present offsets of its functions and variables in order.
func (o *Object) SymbolStarts() map[*Section][]uint64 {
	starts := map[*Section][]uint64{}
	for _, sym := range o.Symbols {
		if s := sym.Section; s != nil && s.Object == o && sym.hasOwnName() {
			starts[s] = append(starts[s], s.Address(sym.Value)-s.Addr)
		}
	}
	for _, offsets := range starts {
		slices.Sort(offsets)
	}
	return starts
}

// MaxSectionSize keeps sums of sizes from wrapping round.
const MaxSectionSize = 1 << 44

const VisibilityMask = 3
