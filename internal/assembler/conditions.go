package assembler

// Conditional assembly.

import (
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
)

type condition struct {
	at position
	// holds says that this arm is assembled, and spent that no later one can be.
	holds, spent, inElse bool
}

func (a *assembler) skipping() bool {
	return len(a.conditions) > 0 && !a.conditions[len(a.conditions)-1].holds
}

// skippedStatement follows the conditions in text that is left out.
func (a *assembler) skippedStatement(s *scanner) {
	switch word, _ := a.firstWord(s); {
	case strings.HasPrefix(word, ".if") && directives()[word] != nil:
		a.conditions = append(a.conditions, condition{at: a.position(), spent: true})
	case word == ".else", word == ".elsec", word == ".elseif", word == ".endif", word == ".endc":
		a.directive(word, s)
	}
}

func conditional(test func(*assembler, *scanner) bool, wanted bool) handler {
	return func(a *assembler, s *scanner) {
		holds := test(a, s) == wanted
		a.conditions = append(a.conditions, condition{at: a.position(), holds: holds, spent: holds})
	}
}

func comparing(op operator) handler {
	return conditional(func(a *assembler, s *scanner) bool { return calculate(op, a.Constant(s), 0) != 0 }, true)
}

func isBlank(_ *assembler, s *scanner) bool { return s.Rest() == "" }

func namesDefinition(a *assembler, s *scanner) bool { return a.Defines(s.Name()) }

func sameStrings(_ *assembler, s *scanner) bool {
	first := s.Quoted()
	s.Expect(',')
	return first == s.Quoted()
}

func sameTexts(_ *assembler, s *scanner) bool {
	text, comma := s.Rest(), 0
	if strings.HasPrefix(text, "'") {
		comma = strings.IndexByte(text[1:], '\'') + 1
	}
	first, second, found := strings.Cut(text[comma:], ",")
	if !found {
		s.Expected(`","`)
	}
	return squeezed(text[:comma]+first) == squeezed(second)
}

// squeezed keeps only the blanks that stand between two words, or in a string.
func squeezed(text string) string {
	var out []byte
	for s := (scanner{Text: text}); s.At < len(text); {
		start := s.At
		if s.Done() {
			break
		}
		c, end := text[s.At], s.At+1
		if c == '"' {
			end = stringEnd(text, s.At)
		}
		if s.At > start && len(out) > 0 && syntax.InName(out[len(out)-1]) && syntax.InName(c) {
			out = append(out, ' ')
		}
		out, s.At = append(out, text[s.At:end]...), end
	}
	return string(out)
}

func (a *assembler) openCondition(directive string) *condition {
	if len(a.conditions) == 0 {
		syntax.Fail("this %s has no .if", directive)
	}
	c := &a.conditions[len(a.conditions)-1]
	if c.inElse && directive != ".endif" {
		syntax.Fail("this %s follows an .else", directive)
	}
	return c
}

func (a *assembler) elseIf(s *scanner) {
	c := a.openCondition(".elseif")
	c.holds = !c.spent && a.Constant(s) != 0
	if c.spent {
		s.Rest()
	}
	c.spent = c.spent || c.holds
}

func (a *assembler) otherwise(*scanner) {
	c := a.openCondition(".else")
	c.holds, c.spent, c.inElse = !c.spent, true, true
}

func (a *assembler) endIf(*scanner) {
	a.openCondition(".endif")
	a.conditions = a.conditions[:len(a.conditions)-1]
}
