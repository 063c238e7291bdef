package x86

// The parser: its options and directives, and the reading of a statement.

import (
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/isa"
)

func init() {
	syntax.Register(CPU, func(host syntax.Host) syntax.Parser {
		return &parser{host: host, mnemonics: mnemonics(), registers: registerNames()}
	})
}

type parser struct {
	syntax.Plain
	host      syntax.Host
	mnemonics map[string][]spelling
	registers map[string]register

	// plainGOT keeps a linker from rewriting accesses to the GOT.
	plainGOT bool
	// These describe the instruction being read.
	prefixes
	store    [4]written
	operands []written
	code     []byte
	forms    [2]syntax.Form
}

// Conventions implements [syntax.Parser].
func (p *parser) Conventions() syntax.Conventions {
	return syntax.Conventions{
		Comment: "#", LineComment: "/", Starts: "%-(*", WordSize: 2, Suffixes: true, BindsGlobals: true,
	}
}

// Option implements [syntax.Parser].
func (p *parser) Option(flag string) bool {
	switch name, value, _ := strings.Cut(flag, "="); name {
	case "-march", "-mtune":
		return !slices.ContainsFunc(strings.Split(value, "+"), hasOtherCode)
	case "-mrelax-relocations":
		p.plainGOT = value == "no"
		return value == "no" || value == "yes"
	}
	return flag == "--64" || flag == "-mx86-used-note=no"
}

var narrowCPUs = strings.Fields(`i8086 i186 i286 i386 i486 i586 i686 pentium pentiumpro pentiumii pentiumiii pentium4
	prescott yonah core k6 k6_2 athlon iamcu generic32`)

// hasOtherCode reports whether a CPU or a feature makes GNU as choose other instructions, padding or branches.
func hasOtherCode(name string) bool {
	return name == "nonop" || name == "nojumps" || slices.Contains(narrowCPUs, name)
}

// Directive implements [syntax.Parser].
func (p *parser) Directive(name string, s *syntax.Scanner) bool {
	switch name {
	case ".arch":
		for more := true; more; more = s.Take(',') {
			if word := s.Word(); hasOtherCode(strings.TrimPrefix(word, ".")) {
				syntax.Lack("the assembler cannot make code for .arch %s", word)
			}
		}
	case ".att_syntax":
		if word := s.Word(); word != "" && word != "prefix" {
			syntax.Lack("registers need their %% in AT&T syntax")
		}
	case ".code64":
	default:
		return false
	}
	return true
}

// Relocation implements [syntax.Parser].
func (p *parser) Relocation(r isa.Reloc, to syntax.Reached) isa.Reloc {
	const gotDistance = 26
	switch {
	case r == RelPLT32 && to.Direct:
		return RelPC32
	case !to.IsGOT:
		return r
	case r == RelPC32:
		return gotDistance
	case r == RelPC64:
		return RelGOTPC64
	case Relocs[r].To == isa.ToSymbol:
		syntax.Lack("_GLOBAL_OFFSET_TABLE_ needs a place to count from, such as (%%rip)")
	}
	return r
}

// Instruction implements [syntax.Parser].
func (p *parser) Instruction(name string, s *syntax.Scanner) bool {
	p.prefixes = prefixes{}
	spellings, known := p.mnemonics[name]
	for !known {
		switch {
		case !p.takePrefix(name, s):
			if p.prefixes != (prefixes{}) {
				syntax.Lack("the instruction %q is unknown for x86_64", name)
			}
			return false
		case s.Done():
			p.host.Emit(p.appendPrefixes(p.code[:0], nil))
			return true
		}
		name = syntax.Lower(s.Word())
		spellings, known = p.mnemonics[name]
	}
	p.operands = p.store[:0]
	for more := !s.Done(); more; more = s.Take(',') {
		if len(p.operands) == len(p.store) {
			s.Fail("there are too many operands")
		}
		p.operands = p.operands[:len(p.operands)+1]
		p.operand(s, &p.operands[len(p.operands)-1])
	}
	s.End()
	if !p.special(name, spellings) && !p.assemble(spellings) {
		syntax.Lack("%s has no form with these operands", name)
	}
	return true
}
