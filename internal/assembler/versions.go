package assembler

// Symbol versions: .symver.

import (
	"debug/elf"
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
)

// version is a .symver.
type version struct {
	symbol       symbolID
	name, option string
	at           position
}

func (a *assembler) versionDirective(s *scanner) {
	v := version{symbol: a.lookUp(s.Name()), at: a.position()}
	s.Expect(',')
	if v.name = s.Name(); s.Peek() == '@' {
		start := s.At
		for s.Take('@') {
		}
		s.Word()
		v.name += s.Text[start:s.At]
	}
	if !strings.Contains(v.name, "@") {
		s.Expected("@ and a version")
	}
	if s.Take(',') {
		if v.option = s.Word(); v.option != "local" && v.option != "hidden" && v.option != "remove" {
			syntax.Fail("what follows the version must be local, hidden or remove")
		}
	}
	a.versions = append(a.versions, v)
}

// applyVersions renames a symbol that is undefined, and gives one that is defined another name.
func (a *assembler) applyVersions() {
	for _, v := range a.versions {
		a.at = v.at
		sym := a.symbols[v.symbol]
		name, renames := v.name, strings.Contains(v.name, "@@@") || v.option == "remove"
		switch {
		case sym.kind == common:
			syntax.Fail("the common symbol %s cannot have a version", sym.name)
		case sym.kind == undefined && strings.Contains(name, "@@") && !strings.Contains(name, "@@@"):
			syntax.Fail("%s is not defined, so it cannot be the default version", sym.name)
		case sym.kind == undefined:
			sym.name = strings.Replace(name, "@@@", "@", 1)
		case renames:
			sym.name = strings.Replace(name, "@@@", "@@", 1)
		case a.byName[name] == 0:
			a.byName[name] = a.addSymbol(symbol{
				name: name, kind: equated, bind: sym.bind, other: sym.other, value: value{Plus: v.symbol},
			})
		}
		switch v.option {
		case "local":
			sym.bind = elf.STB_LOCAL
		case "hidden":
			sym.other = uint8(elf.STV_HIDDEN)
		}
	}
}
