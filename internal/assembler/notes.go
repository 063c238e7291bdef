package assembler

// The small sections that describe an object.

import (
	"debug/elf"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/syntax"
)

type notes struct {
	fileName   string
	header     syntax.Header
	attributes map[int64]int64
}

func noteDirectives() map[string]handler {
	return map[string]handler{
		".file":  (*assembler).fileDirective,
		".loc":   (*assembler).locDirective,
		".ident": (*assembler).identDirective,
		".gnu_attribute": func(a *assembler, s *scanner) {
			tag := a.Constant(s)
			s.Expect(',')
			if a.attributes == nil {
				a.attributes = map[int64]int64{}
			}
			a.attributes[tag] = a.Constant(s)
		},
	}
}

func (a *assembler) identDirective(s *scanner) {
	comments := a.sectionFor(sectionKey{name: ".comment"},
		elffile.Section{Flags: elf.SHF_MERGE | elf.SHF_STRINGS, EntrySize: 1})
	a.within(comments, 0, func() {
		if len(a.part.data) == 0 {
			a.part.data = append(a.part.data, 0)
		}
		a.part.data = append(append(a.part.data, s.Quoted()...), 0)
	})
}

func (a *assembler) writeNotes() {
	a.header = a.parser.Finish()
	for _, extra := range append(a.header.Sections, a.attributeSection()...) {
		s := a.sectionFor(sectionKey{name: extra.Name},
			elffile.Section{Type: extra.Type, Flags: extra.Flags, EntrySize: extra.EntrySize})
		s.Align = extra.Align
		a.within(s, 0, func() { a.part.data = append(a.part.data, extra.Contents...) })
	}
	if a.stackNote != "" {
		s := a.sectionNamed(".note.GNU-stack")
		if s.Flags = 0; a.stackNote != `""` {
			s.Flags = elf.SHF_EXECINSTR
		}
	}
}

func (a *assembler) attributeSection() []elffile.HeaderSection {
	const vendor, wholeFile = "gnu\x00", 1
	var body []byte
	for _, tag := range slices.Sorted(maps.Keys(a.attributes)) {
		if n := a.attributes[tag]; n != 0 {
			body = binary.AppendUvarint(binary.AppendUvarint(body, uint64(tag)), uint64(n))
		}
	}
	if body == nil {
		return nil
	}
	w, size := elffile.Writer{Format: a.format, Bytes: []byte{'A'}}, uint32(1+4+len(body))
	w.Long(4 + uint32(len(vendor)) + size)
	w.Bytes = append(append(w.Bytes, vendor...), wholeFile)
	w.Long(size)
	return []elffile.HeaderSection{
		{Name: ".gnu.attributes", Type: elf.SHT_GNU_ATTRIBUTES, Align: 1, Contents: append(w.Bytes, body...)},
	}
}
