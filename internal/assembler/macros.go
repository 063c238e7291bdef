package assembler

// Macros and repetition. A body is kept as it was written, so its lines keep their numbers.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
)

type macro struct {
	name       string
	parameters []parameter
	body       string
	origin     position
	// uses counts its expansions, for \+.
	uses int
}

type parameter struct {
	name, usual    string
	required, rest bool
}

type macroState struct {
	macros map[string]*macro
	// uses counts the macros that have been expanded, for \@.
	uses int
	// alternate is the state of .altmacro, and locals counts the names that its LOCAL has made.
	alternate bool
	locals    int
}

// firstWord returns a statement's first word behind its labels, in lower case, and where that starts.
func (a *assembler) firstWord(s *scanner) (word string, at int) {
	for {
		s.Peek()
		at = s.At
		word = s.Word()
		// A label may still hold the arguments of a macro.
		ahead := *s
		for c := ahead.Ahead(0); c == '\\' || c == '@' || c == '(' || c == ')' || syntax.InName(c); c = ahead.Ahead(0) {
			ahead.At++
		}
		if ahead.At == at || !ahead.Take(':') {
			if word = syntax.Lower(word); a.conventions.OptionalDot && directives()["."+word] != nil {
				word = "." + word
			}
			return word, at
		}
		*s = ahead
	}
}

// body reads up to the directive that closes the current one, and returns that stretch of the frame.
func (a *assembler) body(closer string, openers ...string) frame {
	at, wordAt := a.at, a.wordAt
	f := &a.frames[len(a.frames)-1]
	start := f.at
	var s scanner
	for depth := 1; a.next(&s); {
		switch word, offset := a.firstWord(&s); {
		case slices.Contains(openers, word):
			depth++
		case word != closer:
		case depth > 1:
			depth--
		default:
			end := int(a.at.offset) + offset
			a.at, a.wordAt = at, wordAt
			return frame{source: f.source, text: f.text[:end], start: start}
		}
	}
	a.at, a.wordAt = at, wordAt
	syntax.Fail("this %s has no %s", openers[0], closer)
	return frame{}
}

func (a *assembler) repeatedBody(directive string) frame {
	return a.body(".endr", directive, ".rept", ".rep", ".irp", ".irpc", ".irep", ".irepc")
}

func (m *macro) setBody(f frame) {
	m.body, m.origin = f.text[f.start:], position{f.source, int32(f.start)}
}

func (a *assembler) defineMacro(s *scanner) {
	m := &macro{name: syntax.Lower(s.Name())}
	for s.Take(','); !s.Done(); s.Take(',') {
		p := parameter{name: s.Name()}
		if m.parameter(p.name) >= 0 {
			syntax.Fail("the macro has two parameters called %s", p.name)
		}
		if s.Take(':') {
			qualifier := s.Word()
			if p.required, p.rest = qualifier == "req", qualifier == "vararg"; !p.required && !p.rest {
				syntax.Fail("a parameter can be :req or :vararg, but not :%s", qualifier)
			}
		}
		if s.Take('=') {
			p.usual = a.argument(s)
		}
		m.parameters = append(m.parameters, p)
	}
	if a.macros[m.name] != nil {
		syntax.Fail("the macro %s is already defined", m.name)
	}
	m.setBody(a.body(".endm", ".macro"))
	if a.macros == nil {
		a.macros = map[string]*macro{}
	}
	a.macros[m.name] = m
}

func (m *macro) parameter(name string) int {
	return slices.IndexFunc(m.parameters, func(p parameter) bool { return p.name == name })
}

// argument reads up to a comma, or a blank between two words.
func (a *assembler) argument(s *scanner) string {
	switch c := s.Peek(); {
	case c == '"':
		return a.quotedArgument(s)
	case a.alternate && c == '%':
		s.At++
		return strconv.FormatInt(a.Constant(s), 10)
	case a.alternate && c == '<':
		return bracketedArgument(s)
	}
	var text []byte
	for depth := 0; s.At < len(s.Text) && s.Text[s.At] != ','; {
		c, end := s.Text[s.At], s.At+1
		switch {
		case c == '"':
			end = stringEnd(s.Text, s.At)
		case c == '\'':
			end = characterEnd(s.Text, s.At)
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case syntax.IsBlank(c) && !a.separates(text[len(text)-1], s):
			continue
		case syntax.IsBlank(c) && depth <= 0:
			return string(text)
		case syntax.IsBlank(c):
			text = append(text, ' ')
			continue
		}
		text, s.At = append(text, s.Text[s.At:end]...), end
	}
	return string(text)
}

// separates passes over blanks, and reports whether they stand between two words, and not beside an operator.
func (a *assembler) separates(last byte, s *scanner) bool {
	next := s.Peek()
	starts := syntax.InName(next) || next == '"' || next == '\'' || next == '\\' ||
		(strings.IndexByte(a.conventions.Starts, next) >= 0 || a.alternate && (next == '%' || next == '<')) &&
			!syntax.IsBlank(s.Ahead(1))
	return starts && (syntax.InName(last) || last == '"' || last == '\'' || last == ')' && next != '(' || last == ']')
}

// quotedArgument leaves the escapes for whatever reads the argument.
func (a *assembler) quotedArgument(s *scanner) string {
	start := s.At
	for s.Ahead(0) == '"' {
		s.Quoted()
	}
	if a.alternate {
		return s.Text[start:s.At]
	}
	return strings.ReplaceAll(s.Text[start+1:s.At-1], `""`, `"`)
}

func bracketedArgument(s *scanner) string {
	var text []byte
	depth := 0
	for s.At++; s.At < len(s.Text); s.At++ {
		switch c := s.Text[s.At]; {
		case c == '>' && depth == 0:
			s.At++
			return string(text)
		case c == '!' && s.At+1 < len(s.Text):
			s.At++
		case c == '<':
			depth++
		case c == '>':
			depth--
		}
		text = append(text, s.Text[s.At])
	}
	s.Expected(`">"`)
	return ""
}

func (a *assembler) arguments(m *macro, s *scanner) []string {
	given := make([]string, len(m.parameters))
	for next := 0; !s.Done(); s.Take(',') {
		i, ahead := next, *s
		if name := ahead.Word(); name != "" && ahead.Take('=') && ahead.Ahead(0) != '=' &&
			(i >= len(given) || !m.parameters[i].rest) {
			if i = m.parameter(name); i < 0 {
				s.Fail("the macro %s has no parameter %s", m.name, name)
			}
			*s = ahead
		} else if next++; i >= len(given) {
			s.Fail("the macro %s takes only %d arguments", m.name, len(given))
		}
		if m.parameters[i].rest {
			given[i] = s.Rest()
		} else {
			given[i] = a.argument(s)
		}
	}
	for i, p := range m.parameters {
		if given[i] == "" && p.required {
			syntax.Fail("the macro %s needs a value for %s", m.name, p.name)
		} else if given[i] == "" {
			given[i] = p.usual
		}
	}
	return given
}

func (a *assembler) expand(m *macro, s *scanner) {
	text := a.substitute(m, a.arguments(m, s))
	a.uses++
	m.uses++
	id := a.addSource(source{text: text, origin: m.origin, caller: a.position(), macro: m.name})
	a.push(frame{source: id, text: text, isMacro: true})
}

// sourceCharge is what an expansion costs beside its text.
const sourceCharge = 64

// substitute returns the body of a macro with its arguments in it.
func (a *assembler) substitute(m *macro, given []string) string {
	a.charge(len(m.body)+sourceCharge, 1)
	if a.alternate {
		m, given = a.withLocals(m, given)
	} else if !strings.ContainsAny(m.body, `\&`) {
		return m.body
	}
	var out strings.Builder
	out.Grow(len(m.body))
	for s := (scanner{Text: m.body}); s.At < len(s.Text); {
		start, c := s.At, s.Text[s.At]
		s.At++
		switch rest := s.Text[s.At:]; {
		case c == '\\' && strings.HasPrefix(rest, "@"):
			s.At++
			out.WriteString(strconv.Itoa(a.uses))
			continue
		case c == '\\' && strings.HasPrefix(rest, "+"):
			s.At++
			out.WriteString(strconv.Itoa(m.uses))
			continue
		case c == '\\' && strings.HasPrefix(rest, "()"):
			s.At += 2
			continue
		case (c == '\\' || c == '&') && syntax.InName(s.Ahead(0)):
		case a.alternate && syntax.InName(c):
			s.At--
		default:
			out.WriteByte(c)
			continue
		}
		i := m.parameter(s.Word())
		if i < 0 {
			out.WriteString(s.Text[start:s.At])
			continue
		}
		a.charge(len(given[i]), 1)
		if out.WriteString(given[i]); (a.alternate || c == '&') && s.Ahead(0) == '&' {
			s.At++
		}
	}
	return out.String()
}

// withLocals makes a parameter of each name that a LOCAL line lists.
func (a *assembler) withLocals(m *macro, given []string) (*macro, []string) {
	extended := *m
	var body strings.Builder
	for line := range strings.Lines(m.body) {
		s := scanner{Text: strings.TrimSuffix(line, "\n")}
		if !strings.EqualFold(s.Word(), "local") || !syntax.InName(s.Peek()) {
			body.WriteString(line)
			continue
		}
		for name := s.Word(); name != ""; name = s.Word() {
			a.locals++
			extended.parameters = append(slices.Clip(extended.parameters), parameter{name: name})
			given = append(slices.Clip(given), ".LL"+strconv.Itoa(a.locals))
			s.Take(',')
		}
		body.WriteByte('\n')
	}
	extended.body = body.String()
	return &extended, given
}

func (a *assembler) exitMacro(*scanner) {
	for i, f := range slices.Backward(a.frames) {
		if f.isMacro {
			a.frames, a.conditions = a.frames[:i], a.conditions[:min(f.conditions, len(a.conditions))]
			return
		}
	}
	syntax.Fail(".exitm stands outside any macro")
}

func (a *assembler) purgeMacros(s *scanner) {
	for more := true; more; more = s.Take(',') {
		delete(a.macros, syntax.Lower(s.Name()))
	}
}

func (a *assembler) repeatBody(s *scanner) {
	count := a.Constant(s)
	if s.End(); count < 0 {
		syntax.Fail("cannot repeat %d times", count)
	}
	f := a.repeatedBody(".rept")
	if count == 0 {
		return
	}
	a.charge(len(f.text)-f.start, count)
	if !strings.Contains(f.text[f.start:], `\+`) {
		f.repeats = count - 1
		a.push(f)
		return
	}
	m := new(macro)
	m.setBody(f)
	a.charge(sourceCharge, count)
	a.pushRounds(m, ".rept", int(count), func(i int) string {
		return strings.ReplaceAll(m.body, `\+`, strconv.Itoa(i))
	})
}

// pushRounds goes on with a text for each round of a loop whose body is that of m.
func (a *assembler) pushRounds(m *macro, directive string, count int, text func(round int) string) {
	rounds := make([]int32, count)
	for m.uses = 0; m.uses < count; m.uses++ {
		rounds[m.uses] = a.addSource(source{
			text: text(m.uses), origin: m.origin, caller: a.position(), macro: directive,
		})
	}
	a.push(frame{source: rounds[0], text: a.sources[rounds[0]].text, rounds: rounds[1:]})
}

// repeatFor reads .irp, or with characters .irpc.
func repeatFor(directive string, characters bool) handler {
	return func(a *assembler, s *scanner) {
		m := &macro{parameters: []parameter{{name: s.Name()}}}
		var items []string
		for s.Take(','); !s.Done(); s.Take(',') {
			switch {
			case !characters:
				items = append(items, a.argument(s))
			case s.Peek() == '"':
				items = append(items, strings.Split(a.quotedArgument(s), "")...)
			default: // A comma is a character like any other.
				items = append(items, strings.Split(strings.Join(strings.Fields(s.Rest()), ""), "")...)
			}
		}
		if items == nil {
			items = []string{""}
		}
		m.setBody(a.repeatedBody(directive))
		a.pushRounds(m, directive, len(items), func(i int) string { return a.substitute(m, items[i:i+1]) })
	}
}
