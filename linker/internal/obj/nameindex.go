package obj

import (
	"debug/elf"
	"strings"
)

// NameIndex finds the symbol that an assembler has turned into an offset in its section.
type NameIndex struct {
	Object *Object
	names  map[Place]string
}

func (o *Object) IndexNames() NameIndex {
	index := NameIndex{o, map[Place]string{}}
	for _, sym := range o.Symbols {
		if sym.Type == elf.STT_FUNC || sym.Type == elf.STT_OBJECT {
			index.names[Place{Section: sym.Section, Offset: sym.Value}] = sym.Name
		}
	}
	return index
}

// Of names a symbol of the object plus an addend.
func (index NameIndex) Of(symbol uint32, addend int64) string {
	sym := index.Object.Symbols[symbol]
	if sym.Type != elf.STT_SECTION && !strings.HasPrefix(sym.Name, ".L") || sym.Section == nil {
		return sym.Name
	}
	name := index.names[Place{Section: sym.Section, Offset: sym.Value + uint64(addend)}]
	if name == "" || strings.HasPrefix(name, ".L") {
		return sym.Section.Name
	}
	return name
}
