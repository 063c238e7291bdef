package script

// The commands outside SECTIONS.

import (
	"debug/elf"
	"fmt"
	"slices"
	"strings"
)

// Includer finds the script that INCLUDE names, given the SEARCH_DIRs so far.
type Includer func(name string, searchDirs []string) (path, text string, err error)

type parser struct {
	scanner
	*Script
	include                        Includer
	nesting, inclusion, inclusions int
}

// Parse parses a linker script. Its error is an *Error.
func Parse(file, text string, include Includer) (*Script, error) {
	p := &parser{scanner: newScanner(file, text), Script: new(Script), include: include}
	return p.Script, guard(func() { p.items("", p.command) })
}

// ParseDefsym parses the argument of --defsym.
func ParseDefsym(text string) (*Script, error) {
	p := &parser{scanner: newScanner("--defsym "+text, text), Script: new(Script)}
	return p.Script, guard(func() {
		a := p.assignment()
		if a == nil {
			p.unexpected("SYMBOL=EXPRESSION")
		}
		if !p.atEnd() {
			p.unexpected("the end")
		}
		p.Body = []Statement{a}
	})
}

// items parses items up to the closing mark, or to the end if that is empty.
// INCLUDE may stand for any number of them.
func (p *parser) items(closing string, item func()) {
	for {
		switch {
		case closing == "" && p.atEnd(), closing != "" && p.accept(closing):
			return
		case p.atEnd():
			p.expect(closing)
		case p.accept(";"), p.accept(","):
		case p.keyword("INCLUDE"):
			p.included(item)
		default:
			item()
		}
	}
}

func (p *parser) block(item func()) {
	p.expect("{")
	p.items("}", item)
}

func (p *parser) included(item func()) {
	at, name := p.pos(), p.fileName()
	if p.inclusions++; p.inclusion == MaxInclusion || p.inclusions > MaxInclusions {
		p.fail("INCLUDE goes past the limit of %d levels or %d files; does %s include itself?", MaxInclusion,
			MaxInclusions, name)
	}
	path, text, err := p.include(name, p.SearchDirs)
	if err != nil {
		panic(&Error{at, err.Error()})
	}
	outer := p.scanner
	p.scanner = newScanner(path, text)
	p.inclusion++
	p.items("", item)
	p.inclusion--
	p.scanner = outer
}

func (p *parser) command() {
	if s := p.simpleStatement(); s != nil {
		p.Body = append(p.Body, s)
		return
	}
	at := p.pos()
	switch word := p.word(symbolPunctuation, "a command"); word {
	case "ENTRY":
		p.Entry = enclosed(&p.scanner, p.name)
	case "EXTERN":
		p.Externs = append(p.Externs, p.list(p.name)...)
	case "STARTUP":
		p.Startup = enclosed(&p.scanner, p.fileName)
	case "OUTPUT":
		p.Output = enclosed(&p.scanner, p.fileName)
	case "SEARCH_DIR":
		p.SearchDirs = append(p.SearchDirs, enclosed(&p.scanner, p.fileName))
	case "OUTPUT_FORMAT":
		p.Formats = p.list(p.name)
	case "OUTPUT_ARCH": // the objects decide
		enclosed(&p.scanner, p.pattern)
	case "TARGET":
		if enclosed(&p.scanner, p.pattern) == "binary" {
			panic(&Error{at, "TARGET(binary) is not supported; name raw data behind -b binary, or give --oformat=binary"})
		}
	case "FORCE_COMMON_ALLOCATION":
		p.DefinesCommons = true
	case "FORCE_GROUP_ALLOCATION":
		p.DissolvesGroups = true
	case "INPUT", "GROUP":
		p.Inputs = append(p.Inputs, Group{p.files(false), word == "GROUP"})
	case "MEMORY":
		p.block(p.region)
	case "REGION_ALIAS":
		names := p.list(p.name)
		if len(names) != 2 {
			panic(&Error{at, "REGION_ALIAS takes an alias and a region"})
		}
		p.Aliases = append(p.Aliases, Alias{at, names[0], names[1]})
	case "PHDRS":
		p.block(p.segment)
	case "SECTIONS":
		p.HasSections = true
		p.block(p.sectionsItem)
	case "INSERT":
		p.insert(at)
	case "VERSION":
		p.block(p.version)
	case "NOCROSSREFS", "NOCROSSREFS_TO":
		p.Barriers = append(p.Barriers, Barrier{at, p.list(p.name), word == "NOCROSSREFS_TO"})
	case "LD_FEATURE":
		for _, feature := range p.list(p.name) {
			if !strings.EqualFold(strings.TrimSpace(feature), "SANE_EXPR") {
				panic(&Error{at, "the only feature is SANE_EXPR, not " + quote(feature)})
			}
			p.SaneExpressions = true
		}
	case "INHIBIT_COMMON_ALLOCATION":
		panic(&Error{at, word + " is not supported"})
	default:
		panic(&Error{at, "expected a command or an assignment, found " + quote(word)})
	}
}

func quote(word string) string {
	return `"` + strings.ToValidUTF8(word[:min(len(word), 40)], "?") + `"`
}

func (p *parser) files(asNeeded bool) (files []File) {
	defer p.nest()()
	for p.expect("("); !p.accept(")"); p.accept(",") {
		if p.keyword("AS_NEEDED") {
			files = append(files, p.files(true)...)
		} else {
			files = append(files, File{p.fileName(), asNeeded})
		}
	}
	return files
}

func (p *parser) insert(at Pos) {
	after := p.keyword("AFTER")
	if !after && !p.keyword("BEFORE") {
		p.unexpected("AFTER or BEFORE")
	}
	p.Inserts = append(p.Inserts, Insert{at, p.Body, p.name(), after})
	p.Body, p.HasSections = nil, false
}

func (p *parser) region() {
	r := &Region{Pos: p.pos(), Name: p.name()}
	if p.sees("(") {
		r.Attributes = strings.Join(p.list(func() string { return p.word("!", "attributes") }), "")
		if strings.Trim(strings.ToLower(r.Attributes), "rwxail!") != "" {
			panic(&Error{r.Pos, "a region's attributes are r, w, x, a, i, l and !, not " + quote(r.Attributes)})
		}
	}
	p.expect(":")
	r.Origin = p.property("ORIGIN", "org", "o")
	p.accept(",")
	r.Length = p.property("LENGTH", "len", "l")
	p.Regions = append(p.Regions, r)
}

func (p *parser) property(spellings ...string) *Expr {
	if !slices.ContainsFunc(spellings, p.keyword) {
		p.unexpected(spellings[0])
	}
	p.expect("=")
	return p.expr()
}

var segmentTypes = []elf.ProgType{
	elf.PT_NULL, elf.PT_LOAD, elf.PT_DYNAMIC, elf.PT_INTERP, elf.PT_NOTE, elf.PT_SHLIB, elf.PT_PHDR, elf.PT_TLS,
	elf.PT_GNU_EH_FRAME, elf.PT_GNU_STACK, elf.PT_GNU_RELRO, elf.PT_GNU_PROPERTY,
}

// nameOrNumber parses one of ELF's constants.
func nameOrNumber[T interface {
	elf.ProgType | elf.SectionType
	fmt.Stringer
}](p *parser, known []T, what string) T {
	if i := slices.IndexFunc(known, func(t T) bool { return p.keyword(t.String()) }); i >= 0 {
		return known[i]
	}
	e := p.unary()
	if e.Op != Number {
		panic(&Error{e.Pos, "expected " + what})
	}
	return T(e.Value)
}

func (p *parser) segment() {
	s := &Segment{Pos: p.pos(), Name: p.name()}
	s.Type = nameOrNumber(p, segmentTypes, "a segment type such as PT_LOAD")
	for !p.accept(";") {
		switch {
		case p.keyword("FILEHDR"), p.keyword("PHDRS"):
			s.Headers = true
		case p.keyword("AT"):
			s.At = p.unary()
		case p.keyword("FLAGS"):
			s.Flags = p.unary()
		default:
			p.unexpected(`FILEHDR, PHDRS, AT, FLAGS or ";"`)
		}
	}
	p.Segments = append(p.Segments, s)
}

// simpleStatement parses what may stand anywhere, or returns nil.
func (p *parser) simpleStatement() Statement {
	switch word := p.peek(symbolPunctuation); word {
	case "ASSERT":
		return &Assertion{p.unary()}
	case "PROVIDE", "PROVIDE_HIDDEN", "HIDDEN":
		p.accept(word)
		a := enclosed(&p.scanner, func() *Assignment {
			a := p.assignment()
			if a == nil || a.Symbol == "." {
				p.unexpected("an assignment to a symbol")
			}
			return a
		})
		a.Provide, a.Hidden = word != "HIDDEN", word != "PROVIDE"
		return a
	}
	if a := p.assignment(); a != nil {
		if !p.sees(";") && !p.sees(",") {
			p.unexpected(`";"`)
		}
		return a
	}
	return nil
}

// assignment parses an assignment, or returns nil and takes nothing.
func (p *parser) assignment() *Assignment {
	if !p.sees(`"`) && p.peek(symbolPunctuation) == "" {
		return nil
	}
	start := p.scanner
	a := &Assignment{Pos: p.pos(), Symbol: p.symbol()}
	for _, op := range []string{"", "+", "-", "*", "/", "&", "|", "^", "<<", ">>"} {
		if p.accept(op + "=") {
			if a.Value = p.expr(); op != "" {
				a.Value = p.node(a.Pos, op, &Expr{Pos: a.Pos, Op: Symbol, Name: a.Symbol}, a.Value)
			}
			return a
		}
	}
	p.scanner = start
	return nil
}
