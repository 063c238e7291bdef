package script

// The inside of SECTIONS.

import (
	"debug/elf"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
)

var (
	sectionKinds = map[string]SectionKind{
		"NOLOAD": NoLoad, "READONLY": ReadOnly, "COPY": NoAlloc, "INFO": NoAlloc, "DSECT": NoAlloc, "OVERLAY": NoAlloc,
	}
	dataSizes = map[string]uint64{"BYTE": 1, "SHORT": 2, "LONG": 4, "QUAD": 8, "SQUAD": 8}
	sortKeys  = map[string]SortKey{
		"SORT": ByName, "SORT_BY_NAME": ByName, "SORT_BY_ALIGNMENT": ByAlignment,
		"SORT_BY_INIT_PRIORITY": ByPriority, "SORT_NONE": NeverSorted,
	}
	sectionFlags = map[string]elf.SectionFlag{
		"SHF_WRITE": elf.SHF_WRITE, "SHF_ALLOC": elf.SHF_ALLOC, "SHF_EXECINSTR": elf.SHF_EXECINSTR,
		"SHF_MERGE": elf.SHF_MERGE, "SHF_STRINGS": elf.SHF_STRINGS, "SHF_TLS": elf.SHF_TLS, "SHF_GROUP": elf.SHF_GROUP,
		"SHF_INFO_LINK": elf.SHF_INFO_LINK, "SHF_LINK_ORDER": elf.SHF_LINK_ORDER,
		"SHF_OS_NONCONFORMING": elf.SHF_OS_NONCONFORMING,
		"SHF_MASKOS":           elf.SHF_MASKOS, "SHF_EXCLUDE": elffile.FlagExclude,
	}
)

func (p *parser) sectionsItem() {
	if s := p.simpleStatement(); s != nil {
		p.Body = append(p.Body, s)
		return
	}
	switch {
	case p.keyword("ENTRY"):
		p.Entry = enclosed(&p.scanner, p.name)
	case p.keyword("OVERLAY"):
		p.overlay()
	default:
		p.Body = append(p.Body, p.section())
	}
}

func (p *parser) section() *Section {
	s := &Section{Pos: p.pos(), Name: p.name()}
	if !p.sectionKind(s) && !p.sees(":") {
		s.Addr = p.expr()
		p.sectionKind(s)
	}
	if p.keyword("BLOCK") {
		s.Align = p.unary()
	}
	p.expect(":")
	for !p.sees("{") {
		p.sectionAttribute(s)
	}
	if s.AlignWithInput && s.Align != nil {
		panic(&Error{s.Pos, "section " + s.Name + " has both ALIGN and ALIGN_WITH_INPUT"})
	}
	p.sectionBody(s)
	return s
}

func (p *parser) sectionBody(s *Section) {
	p.block(func() { p.sectionItem(s) })
	for p.sectionTrailer(s) {
	}
}

func (p *parser) sectionKind(s *Section) bool {
	start := p.scanner
	if p.accept("(") {
		word := p.peek(symbolPunctuation)
		kind, isKind := sectionKinds[word]
		switch {
		case p.sectionType(s):
			p.expect(")")
			return true
		case !isKind && word != "", !p.accept(word):
		case kind == ReadOnly && p.accept("("):
			if !p.sectionType(s) {
				p.unexpected("TYPE")
			}
			p.expect(")")
			fallthrough
		case p.sees(")"):
			p.expect(")")
			s.Kind = kind
			return true
		}
	}
	p.scanner = start
	return false
}

var sectionTypes = []elf.SectionType{
	elf.SHT_PROGBITS, elf.SHT_STRTAB, elf.SHT_NOTE, elf.SHT_NOBITS,
	elf.SHT_INIT_ARRAY, elf.SHT_FINI_ARRAY, elf.SHT_PREINIT_ARRAY,
}

func (p *parser) sectionType(s *Section) bool {
	if !p.keyword("TYPE") {
		return false
	}
	p.expect("=")
	s.Type = nameOrNumber(p, sectionTypes, "a section type such as SHT_NOTE")
	return true
}

func (p *parser) sectionAttribute(s *Section) {
	switch {
	case p.keyword("AT"):
		s.At = p.unary()
	case p.keyword("ALIGN"):
		s.Align = p.unary()
	case p.keyword("SUBALIGN"):
		s.SubAlign = p.unary()
	case p.keyword("ALIGN_WITH_INPUT"):
		s.AlignWithInput = true
	case p.keyword("ONLY_IF_RO"):
		s.Constraint = OnlyIfReadOnly
	case p.keyword("ONLY_IF_RW"):
		s.Constraint = OnlyIfWritable
	default:
		p.unexpected(`"{"`)
	}
}

func (p *parser) sectionTrailer(s *Section) bool {
	switch {
	case p.accept(">"):
		s.Region = p.name()
	case p.keyword("AT"):
		p.expect(">")
		s.LoadRegion = p.name()
	case p.accept(":"):
		s.Segments = append(s.Segments, p.name())
	case p.accept("="):
		s.Fill = p.fill()
	default:
		return false
	}
	return true
}

func (p *parser) sectionItem(s *Section) {
	if statement := p.simpleStatement(); statement != nil {
		s.Body = append(s.Body, statement)
		return
	}
	at, word := p.pos(), p.peek(patternPunctuation)
	switch {
	case dataSizes[word] != 0 && p.accept(word):
		s.Body = append(s.Body, &Data{at, dataSizes[word], enclosed(&p.scanner, p.expr)})
	case p.keyword("FILL"):
		s.Body = append(s.Body, &Fill{at, enclosed(&p.scanner, p.fill)})
	case p.keyword("KEEP"):
		rule := enclosed(&p.scanner, p.rule)
		rule.Keep = true
		s.Body = append(s.Body, rule)
	case p.keyword("CREATE_OBJECT_SYMBOLS"):
		s.Body = append(s.Body, &ObjectSymbols{at})
	default:
		// CONSTRUCTORS means nothing for ELF, where they have sections of their own.
		if rule := p.rule(); rule.Files.File.Text != "CONSTRUCTORS" {
			s.Body = append(s.Body, rule)
		}
	}
}

func (p *parser) rule() *Rule {
	r := &Rule{Pos: p.pos()}
	if p.keyword("INPUT_SECTION_FLAGS") {
		p.sectionFlags(r)
	}
	files := func() FilePattern {
		r.Exclude = p.excluded()
		return newFilePattern(p.pattern())
	}
	if key := p.sortKey(); key == ByAlignment || key == ByPriority {
		panic(&Error{r.Pos, "files can be sorted by name only"})
	} else if key != Unsorted {
		r.Files, r.SortFiles = enclosed(&p.scanner, files), key == ByName
	} else {
		r.Files = files()
	}
	if !p.accept("(") {
		r.Sections = []SectionPattern{{Name: NewGlob("*")}}
		return r
	}
	for ; !p.accept(")"); p.accept(",") {
		r.Sections = append(r.Sections, p.sectionPattern())
	}
	return r
}

func (p *parser) sectionFlags(r *Rule) {
	for p.expect("("); !p.accept(")"); p.accept("&") {
		into := &r.With
		if p.accept("!") {
			into = &r.WithoutFlag
		}
		word := p.peek(symbolPunctuation)
		if sectionFlags[word] == 0 {
			p.unexpected("a section flag such as SHF_WRITE")
		}
		p.accept(word)
		*into |= sectionFlags[word]
	}
}

func (p *parser) sectionPattern() (s SectionPattern) {
	s.Exclude = p.excluded()
	open := 0
	for ; open < len(s.Sort); open++ {
		if s.Sort[open] = p.sortKey(); s.Sort[open] == Unsorted {
			break
		}
		p.expect("(")
	}
	s.Exclude = append(s.Exclude, p.excluded()...)
	s.Name = NewGlob(p.pattern())
	for range open {
		p.expect(")")
	}
	return s
}

func (p *parser) sortKey() SortKey {
	word := p.peek(patternPunctuation)
	if sortKeys[word] != Unsorted {
		p.accept(word)
	}
	return sortKeys[word]
}

func (p *parser) excluded() (patterns []FilePattern) {
	if p.keyword("EXCLUDE_FILE") {
		for _, text := range p.list(p.pattern) {
			patterns = append(patterns, newFilePattern(text))
		}
	}
	return patterns
}
