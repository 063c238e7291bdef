package place

// What the plan knows of a section that bears on folding it with another.

import (
	"iter"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// IsKept reports whether a script's KEEP names a section.
func (pl *Plan) IsKept(s *obj.Section) bool { return pl.State(s).keep }

// Excerpt is a part of a section. The offsets of its relocations count from the section's start.
type Excerpt struct {
	Start  uint32
	Data   []byte
	Relocs []obj.Reloc
}

// Unwinding is the records of the function at an offset. FDE starts behind the field that says where that is.
type Unwinding struct {
	Offset   uint64
	CIE, FDE Excerpt
}

// Unwindings yields those of a code section.
func (pl *Plan) Unwindings(s *obj.Section) iter.Seq[Unwinding] {
	return func(yield func(Unwinding) bool) {
		for r := range pl.fdesOf(s) {
			skip := frameCodeField + uint32(pl.Rows[r.relocs[0].Type].Field.Size)
			cie, fde := Excerpt{r.cie.start, r.cie.input, r.cie.relocs}, Excerpt{r.start + skip, r.input[skip:], r.relocs[1:]}
			if !yield(Unwinding{r.codeStart, cie, fde}) {
				return
			}
		}
	}
}
