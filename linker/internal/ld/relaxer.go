package ld

import "github.com/cmodelgen/cmodel/isa"

// Relaxer shortens code. It turns sections into other ordinary sections, with
// ordinary relocations: slots, thunks, range checks and messages stay here.
//
// The link calls Start once, and then repeats
//
//	Layout and Step, until Step finds nothing to do
//	Commit, and Frame for the unwind records of the sections that it returns
//	make the slots and thunks that their relocations need
//
// until a Step after that finds nothing to do.
type Relaxer interface {
	// Start is called when symbols are resolved and dead sections are dropped,
	// before any section is placed. It returns the sections that it takes
	// charge of, having set Size and Moved in each for the shortest forms.
	// Their relocations are not looked at before Commit. With --no-relax it is
	// called all the same.
	Start(l *Link) ([]*Section, error)
	// Step lengthens what does not reach in the current layout, which
	// [Link.Reaches] tells, updates Size and Moved, and reports whether
	// anything changed. It may call [Link.Layout] itself.
	Step() (changed bool)
	// Commit replaces Data and Relocs by those of the forms chosen (Relocs by a new
	// slice, which the link may change), and returns
	// the sections concerned: all of them the first time, then those that changed.
	Commit() ([]*Section, error)
	// Frame returns an unwind record, whole with its length word, re-encoded
	// for code that started at the given offset of a section with Moved set.
	// Both records are as in the input. Relocated fields must keep their offsets.
	Frame(cie, fde []byte, code *Section, start uint64) ([]byte, error)
	// Advice says which longer form would cure a relocation that does not
	// reach, or returns "".
	Advice(s *Section, r *Reloc) string
	// Finish sees the written output, in which [Link.Bytes] finds a section.
	// It verifies it and prints to [Link.Report], if the options ask for that.
	Finish() error
}

// CodeMap is what a Relaxer leaves in [Section.Moved].
type CodeMap interface {
	OffsetMap
	// Length returns the new length of a stretch of the input, without any
	// padding that now follows it.
	Length(start, length uint64) uint64
}

// Discovery is what [Target.Discover] finds.
type Discovery struct {
	Sites []FoundSite
	// Aligned lists offsets that must stay multiples of the section's alignment.
	Aligned []uint32
}

// FoundSite is a reference in a form of one part, which replaces the relocations inside it.
type FoundSite struct {
	Offset, Size uint32
	Ladder, Rung uint8
	// Widens says that it was written in the first form, and may grow up to Rung.
	Widens bool
	// Reference is what the forms are made from. Its target is Symbol plus Addend,
	// as a relocation has them.
	Reference isa.Inst
	Symbol    uint32
	Addend    int64
}

// Instruction is what [Target.Examine] finds. Offsets count from its start.
type Instruction struct {
	Size uint32
	// Reloc, if not zero, is the type of a PC-relative field at the offset Field.
	// It leads to the offset To, to which a relocation would add Bias.
	Reloc    isa.Reloc
	Field    uint32
	To, Bias int32
}
