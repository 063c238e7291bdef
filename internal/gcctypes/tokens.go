package gcctypes

// Tokens, and the edits to them.

import (
	"iter"
	"strings"
)

// A token is a word, a number, a quoted text, a punctuator or a #pragma pack.
type token struct {
	text  string
	start int
	// partner is the index of the bracket that closes this one.
	partner int
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWord(text string) bool { return text != "" && isWordByte(text[0]) && !isDigit(text[0]) }

// Lex yields the tokens of C or C++, each with its place. A directive is one token.
func Lex(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); {
			t := text[at : at+tokenLength(text[at:])]
			if t[0] > ' ' && !strings.HasPrefix(t, "//") && !strings.HasPrefix(t, "/*") && !yield(at, t) {
				return
			}
			at += len(t)
		}
	}
}

// tokenize returns nothing unless the brackets match.
func tokenize(text string) (tokens []token) {
	var open []int
	for start, word := range Lex(text) {
		t := token{text: word, start: start}
		switch c := t.text[0]; {
		case c == '#' && !packPragma.MatchString(t.text):
			continue
		case c == '(' || c == '[' || c == '{':
			open = append(open, len(tokens))
		case c == ')' || c == ']' || c == '}':
			if len(open) == 0 || len(open) > maxNesting {
				return nil
			}
			tokens[open[len(open)-1]].partner, open = len(tokens), open[:len(open)-1]
		}
		tokens = append(tokens, t)
	}
	if len(open) > 0 {
		return nil
	}
	return tokens
}

// maxNesting is far beyond what clang takes.
const maxNesting = 1 << 14

func tokenLength(text string) int {
	upTo := func(from int, end string) int {
		if i := strings.Index(text[from:], end); i >= 0 {
			return from + i + len(end)
		}
		return len(text)
	}
	n := 1
	switch c := text[0]; {
	case c == '#', strings.HasPrefix(text, "//"):
		return upTo(0, "\n")
	case strings.HasPrefix(text, "/*"):
		return upTo(2, "*/")
	case strings.HasPrefix(text, "::"):
		return 2
	case c == '"' || c == '\'':
		for ; n < len(text) && text[n] != c && text[n] != '\n'; n++ {
			if text[n] == '\\' {
				n++
			}
		}
		return min(n+1, len(text))
	case isWordByte(c):
		for n < len(text) && (isWordByte(text[n]) || isDigit(c) && text[n] == '\'') {
			n++
		}
		if rawPrefixes[text[:n]] && strings.HasPrefix(text[n:], `"`) {
			body := upTo(n, "(")
			return upTo(body, ")"+text[n+1:max(body-1, n+1)]+`"`)
		}
	}
	return n
}

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

var (
	rawPrefixes = set("R LR uR UR u8R")
	typeWords   = set(`void char short int long float double signed unsigned __signed __signed__ _Bool bool _Complex
		__complex __complex__ _Float16 __fp16 __int128 wchar_t char8_t char16_t char32_t __builtin_va_list`)
	qualifiers = set(`const volatile restrict __const __const__ __volatile __volatile__ __restrict __restrict__
		_Atomic`)
	// notStored open what is no member, and storageWords are no part of a type.
	notStored    = set("typedef static friend using template static_assert _Static_assert virtual explicit")
	storageWords = set("typedef static extern mutable inline __inline __inline__ constexpr __extension__")
	// typeOperators make a type of what is in their parentheses.
	typeOperators = set("typeof __typeof __typeof__ typeof_unqual __typeof_unqual__ decltype _Atomic _BitInt")
	alignofWords  = set("__alignof __alignof__ _Alignof alignof")
	recordWords   = set("struct union class")
)

// at returns the text of a token, which is empty outside the unit.
func (u *Unit) at(i int) string {
	if i < 0 || i >= len(u.tokens) {
		return ""
	}
	return u.tokens[i].text
}

// after steps over a token, and over all that it opens.
func (u *Unit) after(i int) int {
	if i >= len(u.tokens) {
		return i + 1
	}
	return max(i, u.tokens[i].partner) + 1
}

// A span is the tokens from one index up to another.
type span struct{ from, to int }

// inside returns what the bracket at i encloses.
func (u *Unit) inside(i int) span { return span{i + 1, u.after(i) - 1} }

// An edit is what becomes of one token.
type edit struct{ before, text, after string }

func (e *edit) String() string { return e.before + e.text + e.after }

func (u *Unit) edit(i int) *edit {
	if u.edits[i] == nil {
		u.edits[i] = &edit{text: u.at(i)}
	}
	return u.edits[i]
}

// render returns tokens as they have been edited, on one line.
func (u *Unit) render(s span) string {
	var out strings.Builder
	for i := s.from; i < min(s.to, len(u.tokens)); i++ {
		t := &u.tokens[i]
		if t.text[0] == '#' {
			continue
		}
		if i > s.from && u.tokens[i-1].start+len(u.at(i-1)) < t.start {
			out.WriteByte(' ')
		}
		switch e := u.edits[i]; {
		case e == nil:
			out.WriteString(t.text)
		case i == s.from: // what was put ahead of it is no part of the span
			out.WriteString(e.text + e.after)
		default:
			out.WriteString(e.String())
		}
	}
	return out.String()
}
