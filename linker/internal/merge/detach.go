package merge

// Merged constants can leave their section one by one, for a place nearer to their users.

import (
	"debug/elf"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// Constant is the one copy of a merged string or constant.
type Constant struct {
	kept *keptPiece
	home *merged
}

// ConstantAt returns the one that holds an offset of an input section, if that is merged.
func ConstantAt(s *obj.Section, offset uint64) (Constant, bool) {
	m, ok := s.Moved.(*merged)
	if !ok {
		return Constant{}, false
	}
	k := &m.kept[m.pieces[m.pieceAt(offset)].kept]
	if k.tailOf != 0 {
		k = &m.kept[k.tailOf-1]
	}
	home, ok := k.section.Moved.(*merged)
	return Constant{k, home}, ok
}

// AsSection returns a section with the constant alone, at its address. It is in no output yet.
func (c Constant) AsSection() *obj.Section {
	k, s := c.kept, c.home.section
	return &obj.Section{
		Name: s.Name, Object: s.Object, Type: s.Type, Flags: elf.SHF_ALLOC, Live: true, Data: k.data,
		Addr: s.Addr + uint64(k.offset), Size: uint64(len(k.data)), Align: uint64(k.align),
	}
}

// Rehouse moves constants into the sections of [Constant.AsSection], or back where that is nil.
func Rehouse(moves map[Constant]*obj.Section) {
	homes, pools := map[*merged]bool{}, map[*pool]bool{}
	for c, s := range moves {
		if c.kept.section, c.kept.offset = s, 0; s == nil {
			c.kept.section = c.home.section
		}
		homes[c.home], pools[c.home.pool] = true, true
	}
	for m := range homes {
		m.compact()
	}
	for p := range pools {
		p.placeTails()
	}
}
