package assembler

// Other names for registers.

import (
	"github.com/cmodelgen/cmodel/internal/syntax"
)

// Alias implements [syntax.Host].
func (a *assembler) Alias(name string) string {
	if register := a.aliases[name]; register != "" {
		return register
	}
	return name
}

// SetAlias implements [syntax.Host].
func (a *assembler) SetAlias(name, register string) {
	if a.aliases == nil {
		a.aliases = map[string]string{}
	}
	a.aliases[name] = register
}

// registerAlias reads "name .req register".
func (a *assembler) registerAlias(name string, s *scanner) bool {
	ahead := *s
	if name == "" || syntax.Lower(ahead.Word()) != ".req" {
		return false
	}
	*s = ahead
	register := a.Alias(ahead.Rest())
	if _, ok := a.parser.Register(register); !ok {
		s.Expected("a register")
	}
	a.SetAlias(name, register)
	*s = ahead
	return true
}

func (a *assembler) namesRegister(text string) bool {
	if text == "" || text[0] != '%' && text[0] != '$' && !a.conventions.BareRegisters {
		return false
	}
	_, ok := a.parser.Register(text)
	return ok
}
