package assembler

// Sections, and the directives that choose them.

import (
	"debug/elf"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/syntax"
)

type sectionKey struct {
	name, group string
	unique      int64
	// partner is the symbol with whose section this one lives and dies.
	partner symbolID
	// retained sections stand apart from their namesakes, which may be collected.
	retained bool
}

type section struct {
	sectionKey
	elffile.Contents
	comdat bool
	// absolute says that it only counts offsets, for .struct.
	absolute bool
	// parts are the subsections, in order.
	parts []*part
	// frags are those of all parts, once they are closed.
	frags []int32
	// end, if the section is padded, is where that starts.
	end symbolID
	// settled says that the fragments have their addresses.
	settled        bool
	relocs         []relocation
	rows           []lineRow
	number, symbol uint32
	needsSymbol    bool
	shrinking
}

// part is a subsection.
type part struct {
	number int64
	data   []byte
	frags  []int32
	holds  content
	pool   []literal
}

// content is what a part has last been given.
type content uint8

const (
	nothing content = iota
	someData
	someCode
)

// cursor is where statements go.
type cursor struct {
	section *section
	part    *part
}

type sectionState struct {
	cursor
	previous cursor
	stack    [][2]cursor
	sections []*section
	byKey    map[sectionKey]*section
	frags    []frag
	forms    []syntax.Form
	// freshLabels stand at the end of the part.
	freshLabels []symbolID
	forDots     symbolID // stands among them for the dots of earlier statements
	// codeStarts are the instructions that follow data.
	codeStarts []placed
	// settling says that the layout is under way.
	settling bool
	stored   int64
}

const usualSectionCount = 3

func (a *assembler) openSections() {
	a.byKey = map[sectionKey]*section{}
	for _, name := range [usualSectionCount]string{".text", ".data", ".bss"} {
		a.sectionNamed(name).Align = max(uint64(a.spec.SectionAlign), 1)
	}
	a.cursor = a.cursorAt(a.sections[0], 0)
}

func (a *assembler) sectionNamed(name string) *section {
	return a.sectionFor(sectionKey{name: name}, elffile.Section{})
}

// sectionFor returns a section, which a new one makes with the given header.
func (a *assembler) sectionFor(key sectionKey, header elffile.Section) *section {
	if s := a.byKey[key]; s != nil {
		return s
	}
	const ordinary = elffile.Writable | elffile.Runnable | elf.SHF_TLS
	kind, flags, _ := elffile.UsualSection(key.name)
	isArray := kind == elf.SHT_INIT_ARRAY || kind == elf.SHT_FINI_ARRAY || kind == elf.SHT_PREINIT_ARRAY
	if header.Type == elf.SHT_NULL || isArray {
		header.Type = kind
	}
	if header.Flags&ordinary&^flags == 0 {
		header.Flags |= flags
	}
	if elffile.IsLargeSection(key.name) {
		header.Flags |= a.spec.LargeFlag
	}
	if strings.HasPrefix(key.name, ".sdata") || strings.HasPrefix(key.name, ".sbss") {
		header.Flags |= a.spec.SmallDataFlag
	}
	if strings.HasPrefix(key.name, ".gnu.lto_") {
		header.Flags |= elffile.FlagExclude
	}
	if isArray {
		header.EntrySize = a.format.WordSize()
	}
	header.Align = 1
	a.count(sectionWeight)
	s := &section{sectionKey: key, Contents: elffile.Contents{Section: header}}
	a.byKey[key], a.sections = s, append(a.sections, s)
	return s
}

func (a *assembler) cursorAt(s *section, number int64) cursor {
	i, found := slices.BinarySearchFunc(s.parts, number, func(p *part, n int64) int { return int(p.number - n) })
	if !found {
		p := &part{number: number}
		s.parts = slices.Insert(s.parts, i, p)
		a.addFrag(cursor{s, p}, int32(len(a.frags)), 0)
	}
	return cursor{s, s.parts[i]}
}

func (a *assembler) enter(to cursor) {
	a.parser.Settle()
	a.previous, a.cursor, a.freshLabels = a.cursor, to, a.freshLabels[:0]
}

// within does work in another section.
func (a *assembler) within(s *section, subsection int64, work func()) {
	here, fresh := a.cursor, a.freshLabels
	a.cursor, a.freshLabels = a.cursorAt(s, subsection), nil
	work()
	a.cursor, a.freshLabels = here, fresh
}

func sectionDirectives() map[string]handler {
	usual := func(name string) handler {
		return func(a *assembler, s *scanner) { a.enter(a.cursorAt(a.sectionNamed(name), a.subsection(s))) }
	}
	return map[string]handler{
		".text":          usual(".text"),
		".data":          usual(".data"),
		".bss":           usual(".bss"),
		".section .sect": (*assembler).sectionDirective,
		".subsection":    func(a *assembler, s *scanner) { a.enter(a.cursorAt(a.section, a.subsection(s))) },
		".pushsection": func(a *assembler, s *scanner) {
			a.stack = append(a.stack, [2]cursor{a.cursor, a.previous})
			a.sectionDirective(s)
		},
		".popsection": func(a *assembler, _ *scanner) {
			if len(a.stack) == 0 {
				a.Warn("this .popsection has no .pushsection")
				return
			}
			top := a.stack[len(a.stack)-1]
			a.enter(top[0])
			a.previous, a.stack = top[1], a.stack[:len(a.stack)-1]
		},
		".previous": func(a *assembler, _ *scanner) {
			if a.previous.section == nil {
				a.Warn("no section comes before this .previous")
				return
			}
			a.enter(a.previous)
		},
		".struct .offset": func(a *assembler, s *scanner) {
			start := a.Constant(s)
			a.enter(a.cursorAt(&section{absolute: true}, 0))
			a.frag().runOffset = start
		},
	}
}

func (a *assembler) subsection(s *scanner) int64 {
	const most = 1 << 16
	if s.Done() {
		return 0
	}
	return syntax.InRange(a.Constant(s), -most, most, "a subsection's number")
}

// sectionName reads a name in quotes, or all up to a comma or a blank.
func sectionName(s *scanner) string {
	if s.Peek() == '"' {
		return s.Name()
	}
	start := s.At
	for c := s.Ahead(0); c > ' ' && c != ','; c = s.Ahead(0) {
		s.At++
	}
	if s.At == start {
		s.Expected("a name")
	}
	return s.Text[start:s.At]
}

var sectionFlags = map[rune]elf.SectionFlag{
	'a': elf.SHF_ALLOC, 'w': elf.SHF_WRITE, 'x': elf.SHF_EXECINSTR, 'M': elf.SHF_MERGE, 'S': elf.SHF_STRINGS,
	'G': elf.SHF_GROUP, 'T': elf.SHF_TLS, 'o': elf.SHF_LINK_ORDER, 'e': elffile.FlagExclude, 'R': elffile.FlagRetain,
}

var sectionTypes = map[string]elf.SectionType{
	"progbits": elf.SHT_PROGBITS, "nobits": elf.SHT_NOBITS, "note": elf.SHT_NOTE, "init_array": elf.SHT_INIT_ARRAY,
	"fini_array": elf.SHT_FINI_ARRAY, "preinit_array": elf.SHT_PREINIT_ARRAY, "unwind": elf.SHT_LOPROC + 1,
}

func (a *assembler) sectionDirective(s *scanner) {
	key, subsection := sectionKey{name: sectionName(s)}, int64(0)
	var header elffile.Section
	comdat, described := false, s.Take(',')
	if described && syntax.IsDigit(s.Peek()) {
		subsection = a.subsection(s)
		described = s.Take(',')
	}
	if described {
		comdat = a.describeSection(s, &key, &header)
	}
	key.retained = header.Flags&elffile.FlagRetain != 0
	section := a.sectionFor(key, header)
	section.comdat = section.comdat || comdat
	if header.Flags&^section.Flags&(elffile.Writable|elffile.Runnable|elf.SHF_TLS) != 0 {
		a.Warn("the section %s keeps the flags that it was first given", key.name)
	}
	a.enter(a.cursorAt(section, subsection))
}

// describeSection reads what follows a section's name.
func (a *assembler) describeSection(s *scanner, key *sectionKey, header *elffile.Section) (comdat bool) {
	letters := s.Quoted()
	header.Flags = a.flagsOf(letters)
	if ahead := *s; ahead.Take(',') && strings.IndexByte(`@%"`, ahead.Peek()) >= 0 {
		*s = ahead
		word := typeWord(s)
		if header.Type = sectionTypes[word]; word != "" && syntax.IsDigit(word[0]) {
			header.Type = elf.SectionType(a.Constant(&scanner{Text: word}))
		} else if header.Type == elf.SHT_NULL {
			syntax.Lack("a section cannot have the type %q", word)
		}
	}
	if header.Flags&elf.SHF_MERGE != 0 {
		s.Expect(',')
		header.EntrySize = uint64(syntax.InRange(a.Constant(s), 0, 1<<31, "the size of an entry"))
	}
	if header.Flags&elf.SHF_LINK_ORDER != 0 && s.Take(',') {
		if syntax.IsDigit(s.Peek()) {
			syntax.InRange(a.Constant(s), 0, 0, "the number of a linked section")
		} else {
			key.partner = a.lookUp(s.Name())
		}
	}
	if header.Flags&elf.SHF_GROUP != 0 {
		s.Expect(',')
		key.group, comdat = sectionName(s), takeOption(s, "comdat") || strings.HasPrefix(key.name, ".gnu.linkonce")
	} else if strings.Contains(letters, "?") && a.section.group != "" {
		key.group, comdat, header.Flags = a.section.group, a.section.comdat, header.Flags|elf.SHF_GROUP
	}
	if takeOption(s, "unique") {
		s.Expect(',')
		key.unique = 1 + syntax.InRange(a.Constant(s), 0, 1<<32-2, "a unique number")
	}
	return comdat
}

func (a *assembler) flagsOf(letters string) (flags elf.SectionFlag) {
	for s := (&scanner{Text: letters}); !s.Done(); {
		c := s.Peek()
		if syntax.IsDigit(c) {
			flags |= elf.SectionFlag(a.number(s).N)
			continue
		}
		flag := sectionFlags[rune(c)]
		if c == 'l' {
			flag = a.spec.LargeFlag
		}
		if flag == 0 && c != '?' {
			syntax.Lack("a section cannot have the flag %q", c)
		}
		flags |= flag
		s.At++
	}
	return flags
}

// takeOption reads a comma and a word, if they stand next.
func takeOption(s *scanner, word string) bool {
	ahead := *s
	if !ahead.Take(',') || ahead.Word() != word {
		return false
	}
	*s = ahead
	return true
}

// closeSections pads the ends of sections, as GNU as does for some CPUs.
func (a *assembler) closeSections() {
	for _, s := range a.sections {
		align := s.Align
		if s.Flags&elf.SHF_EXECINSTR == 0 {
			align = min(align, a.spec.SectionPadding)
		}
		if a.spec.SectionPadding != 0 && !a.unpadded && len(s.parts) > 0 {
			a.within(s, s.parts[len(s.parts)-1].number, func() {
				s.end = a.labelAt(a.here())
				a.align(padding{log2: alignmentLog2(int64(align))})
			})
		}
	}
}

func (a *assembler) unpaddedSize(s *section) int64 {
	if s.end == 0 {
		return int64(s.Size)
	}
	return a.address(a.symbols[s.end].spot)
}
