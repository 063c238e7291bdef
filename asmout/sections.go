package asmout

// The sections of a file: their types and flags, and the directive that names one.

import (
	"debug/elf"
	"fmt"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
)

// section is a section of the file, apart from its contents.
type section struct {
	sectionKey
	kind      elf.SectionType
	flags     elf.SectionFlag
	entrySize uint64
	// index counts the sections in the order of their making.
	index int
	// size is how far the functions have filled it.
	size uint64
	// codeLeft and relocsLeft measure the fragments that it has yet to get.
	codeLeft, relocsLeft int
	// rigid says that data holds a distance inside it, so that it may not shrink.
	rigid bool
	// zerosSoFar says that only its symbols, and not its name, make it take no room in the file.
	zerosSoFar bool
}

type sectionKey struct {
	name, group string
	// unique tells apart sections of one name.
	unique uniqueID
	// partner is the symbol with whose section this one lives and dies, if any.
	partner isa.Target
}

type uniqueID uint32

const (
	// awayFromAsm keeps code that may shrink away from inline assembly. Within one
	// section GNU as would resolve the references between them, and leave no trace.
	awayFromAsm uniqueID = iota + 1
	// firstAlone and those above it hold one function each, under [Module.SplitText].
	firstAlone
)

// sectionSet holds the sections of one file.
type sectionSet struct {
	byKey map[sectionKey]*section
}

// get returns a section, which from now on has at least the given flags.
func (set *sectionSet) get(key sectionKey, flags elf.SectionFlag) *section {
	s := set.byKey[key]
	if s == nil {
		s = &section{sectionKey: key, index: len(set.byKey)}
		s.kind, s.flags, _ = elffile.UsualSection(key.name)
		if key.group != "" {
			s.flags |= elf.SHF_GROUP
		}
		set.byKey[key] = s
	}
	s.flags |= flags
	return s
}

func hasUsualName(name string) bool {
	_, _, known := elffile.UsualSection(name)
	return known
}

// of returns the section of a defined symbol.
func (set *sectionSet) of(sym *isa.Symbol, positionIndependent bool, unique uniqueID) *section {
	flags := elffile.Writable
	switch {
	case sym.Kind == isa.Code:
		flags = elffile.Runnable
	case sym.Kind == isa.ThreadData:
		flags |= elf.SHF_TLS
	case sym.ReadOnly && !(positionIndependent && holdsPointers(sym)):
		flags = elffile.ReadOnly
	}
	if sym.Retained {
		flags |= elffile.FlagRetain
	}
	if sym.Partner != 0 {
		flags |= elf.SHF_LINK_ORDER
	}
	key := sectionKey{sym.Section, sym.Group, unique, sym.Partner}
	isNew := set.byKey[key] == nil
	s := set.get(key, flags)
	// GNU as would give such a name its usual type.
	if isNew && sym.ZeroFilled && !hasUsualName(key.name) {
		s.kind, s.zerosSoFar = elf.SHT_NOBITS, true
	} else if s.zerosSoFar && !sym.ZeroFilled {
		s.kind, s.zerosSoFar = elf.SHT_PROGBITS, false
	}
	if size, ok := strings.CutPrefix(s.name, ".rodata.cst"); ok && s.entrySize == 0 && size == strconv.FormatUint(sym.Size, 10) {
		s.flags, s.entrySize = s.flags|elf.SHF_MERGE, sym.Size
	} else if s.name == ".rodata.str1.1" {
		s.flags, s.entrySize = s.flags|elf.SHF_MERGE|elf.SHF_STRINGS, 1
	}
	return s
}

func holdsPointers(sym *isa.Symbol) bool {
	for _, ref := range sym.Refs {
		if ref.Minus == 0 {
			return true
		}
	}
	return false
}

var flagLetters = []struct {
	flag   elf.SectionFlag
	letter byte
}{
	{elf.SHF_ALLOC, 'a'}, {elf.SHF_WRITE, 'w'}, {elf.SHF_EXECINSTR, 'x'}, {elf.SHF_MERGE, 'M'}, {elf.SHF_STRINGS, 'S'},
	{elf.SHF_TLS, 'T'}, {elffile.FlagExclude, 'e'}, {elffile.FlagRetain, 'R'}, {elf.SHF_GROUP, 'G'},
	{elf.SHF_LINK_ORDER, 'o'},
}

// appendDirective appends the line that makes s the current section, given the names of the symbols.
func (s *section) appendDirective(dst []byte, names []string) []byte {
	dst = append(append(append(dst, "\t.section\t"...), quotedSection(s.name)...), `,"`...)
	for _, f := range flagLetters {
		if s.flags&f.flag != 0 {
			dst = append(dst, f.letter)
		}
	}
	dst = append(append(dst, `",@`...), strings.ToLower(strings.TrimPrefix(s.kind.String(), "SHT_"))...)
	if s.flags&elf.SHF_MERGE != 0 {
		dst = fmt.Appendf(dst, ",%d", s.entrySize)
	}
	if s.partner != 0 {
		dst = append(append(dst, ','), names[s.partner.Index()]...)
	}
	if s.group != "" {
		dst = fmt.Appendf(dst, ",%s,comdat", quotedSection(s.group))
	}
	if s.unique != 0 {
		dst = fmt.Appendf(dst, ",unique,%d", s.unique)
	}
	return append(dst, '\n')
}
