package syntax

// The reading of one statement, and the faults that end it.

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Fault is what a parser panics with.
type Fault struct {
	// At is an offset in the statement, or -1 for all of it.
	At      int
	Kind    FaultKind
	Message string
}

// FaultKind says who is to blame.
type FaultKind uint8

const (
	// Wrong input has no meaning.
	Wrong FaultKind = iota
	// Lacking input may mean something to GNU as.
	Lacking
	// TooMuch input is past a limit.
	TooMuch
)

// Fail refuses the statement.
func Fail(format string, args ...any) { panic(Fault{-1, Wrong, fmt.Sprintf(format, args...)}) }

// Lack refuses a statement that GNU as may take.
func Lack(format string, args ...any) { panic(Fault{-1, Lacking, fmt.Sprintf(format, args...)}) }

// Scanner reads one statement, which has no comments. Most methods first pass over blanks.
type Scanner struct {
	Text string
	At   int
}

// Fail refuses the statement for what stands next.
func (s *Scanner) Fail(format string, args ...any) {
	s.Peek()
	panic(Fault{s.At, Wrong, fmt.Sprintf(format, args...)})
}

// FailAt refuses the statement for what stands at an offset.
func (s *Scanner) FailAt(at int, format string, args ...any) {
	s.At = at
	s.Fail(format, args...)
}

// LackAt is [Lack] for what stands at an offset.
func (s *Scanner) LackAt(at int, format string, args ...any) {
	s.At = at
	s.Peek()
	panic(Fault{s.At, Lacking, fmt.Sprintf(format, args...)})
}

// Expected refuses the statement because something else stands next.
func (s *Scanner) Expected(what string) {
	if s.Done() {
		s.Fail("expected %s at the end of the statement", what)
	}
	found := *s
	if found.Word() == "" {
		_, size := utf8.DecodeRuneInString(s.Text[s.At:])
		found.At += size
	}
	s.Fail("expected %s, found %q", what, s.Text[s.At:found.At])
}

// IsBlank reports whether c only separates words.
func IsBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\f' }

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// InName reports whether c can be part of a name.
func InName(c byte) bool { return nameBytes[c] }

var nameBytes = func() (in [256]bool) {
	for c := range 256 {
		in[c] = c|0x20 >= 'a' && c|0x20 <= 'z' || IsDigit(byte(c)) || c == '_' || c == '.' || c == '$' || c >= 0x80
	}
	return in
}()

// Peek returns the next character, or zero at the end.
func (s *Scanner) Peek() byte {
	for ; s.At < len(s.Text); s.At++ {
		if c := s.Text[s.At]; c > ' ' || !IsBlank(c) {
			return c
		}
	}
	return 0
}

// Ahead returns the character so far behind the next, blank or not, or zero.
func (s *Scanner) Ahead(n int) byte {
	if s.At+n < len(s.Text) {
		return s.Text[s.At+n]
	}
	return 0
}

// Done reports whether nothing is left.
func (s *Scanner) Done() bool { return s.Peek() == 0 && s.At == len(s.Text) }

// End refuses whatever is left.
func (s *Scanner) End() {
	if !s.Done() {
		s.Expected("the end of the statement")
	}
}

// Take reads c if it stands next.
func (s *Scanner) Take(c byte) bool {
	if s.Peek() != c {
		return false
	}
	s.At++
	return true
}

// Expect reads c, which must stand next.
func (s *Scanner) Expect(c byte) {
	if !s.Take(c) {
		s.Expected(fmt.Sprintf("%q", c))
	}
}

// Word reads the characters of a name or a number.
func (s *Scanner) Word() string {
	s.Peek()
	start, end := s.At, s.At
	for end < len(s.Text) && nameBytes[s.Text[end]] {
		end++
	}
	s.At = end
	return s.Text[start:end]
}

// TakeWord reads a word if it stands next.
func (s *Scanner) TakeWord(word string) bool {
	ahead := *s
	if ahead.Word() != word {
		return false
	}
	*s = ahead
	return true
}

// Letters reads letters, digits and underscores.
func (s *Scanner) Letters() string {
	s.Peek()
	start := s.At
	for s.At < len(s.Text) && nameBytes[s.Text[s.At]] && s.Text[s.At] != '.' {
		s.At++
	}
	return s.Text[start:s.At]
}

// Name reads the name of a symbol, which may be in quotes.
func (s *Scanner) Name() string {
	c := s.Peek()
	if c == '"' {
		name := s.Quoted()
		if name == "" || strings.IndexByte(name, 0) >= 0 {
			s.Fail("a name cannot be empty, or hold a zero byte")
		}
		return name
	}
	if !nameBytes[c] || IsDigit(c) {
		s.Expected("a name")
	}
	return s.Word()
}

// Rest reads all that is left.
func (s *Scanner) Rest() string {
	s.Peek()
	rest := strings.TrimRight(s.Text[s.At:], " \t\r\f")
	s.At = len(s.Text)
	return rest
}

// Quoted reads a string.
func (s *Scanner) Quoted() string {
	s.Expect('"')
	start := s.At
	var text []byte
	for s.At < len(s.Text) {
		switch c := s.Text[s.At]; {
		case c == '"' && text == nil:
			s.At++
			return s.Text[start : s.At-1]
		case c == '"':
			s.At++
			return string(text)
		case c == '\\' && text == nil:
			text = append(make([]byte, 0, min(len(s.Text)-start, 256)), s.Text[start:s.At]...)
		case text != nil:
			text = append(text, s.Character())
		default:
			s.At++
		}
	}
	s.FailAt(start-1, "the string has no closing quote")
	return ""
}

// Character reads one character of a string, or an escape.
func (s *Scanner) Character() byte {
	c := s.Ahead(0)
	s.At = min(s.At+1, len(s.Text))
	if c != '\\' || s.At == len(s.Text) {
		return c
	}
	c = s.Text[s.At]
	var n byte
	switch {
	case IsDigit(c):
		for end := s.At + 3; s.At < end && IsDigit(s.Ahead(0)); s.At++ {
			n = n<<3 + s.Text[s.At] - '0'
		}
		return n
	case c|0x20 == 'x':
		for s.At++; DigitValue(s.Ahead(0)) < 16; s.At++ {
			n = n<<4 + DigitValue(s.Text[s.At])
		}
		return n
	}
	s.At++
	if i := strings.IndexByte("bfnrtv", c); i >= 0 {
		return "\b\f\n\r\t\v"[i]
	}
	return c
}

// DigitValue returns the value of a digit in a base up to 36, or else 36.
func DigitValue(c byte) byte {
	switch {
	case IsDigit(c):
		return c - '0'
	case c|0x20 >= 'a' && c|0x20 <= 'z':
		return c | 0x20 - 'a' + 10
	}
	return 36
}

// Numbered returns n for a name that is prefix and then a decimal n below limit.
func Numbered(name, prefix string, limit int) (n int, ok bool) {
	digits, ok := strings.CutPrefix(name, prefix)
	if !ok || digits == "" || len(digits) > 1 && digits[0] == '0' {
		return 0, false
	}
	for _, c := range []byte(digits) {
		if n = 10*n + int(c-'0'); !IsDigit(c) || n >= limit {
			return 0, false
		}
	}
	return n, true
}

// Lower is strings.ToLower, quicker for a short word that needs no change.
func Lower(word string) string {
	for _, c := range []byte(word) {
		if c-'A' <= 'Z'-'A' {
			return strings.ToLower(word)
		}
	}
	return word
}

// Wrap32 reads a number that fits 32 bits, signed or not, as a signed one.
func Wrap32(n int64) int64 {
	if n == int64(uint32(n)) {
		return int64(int32(n))
	}
	return n
}

// InRange refuses a number outside lo to hi.
func InRange(n, lo, hi int64, what string) int64 {
	if n < lo || n > hi {
		Fail("%s must lie between %d and %d, and is %d", what, lo, hi, n)
	}
	return n
}

// FloatBits returns the bits of a floating-point number of 4 or 8 bytes, which may start with 0f or the like.
func FloatBits(text string, size int) (uint64, error) {
	text = strings.Join(strings.Fields(text), "")
	if len(text) > 2 && text[0] == '0' && strings.IndexByte("fdrse", text[1]|0x20) >= 0 {
		text = text[2:]
	}
	sign := uint64(0)
	if strings.HasPrefix(text, "-") {
		sign = 1 << (8*size - 1)
	}
	if word := Lower(strings.TrimLeft(text, "+-")); word == "nan" || word == "qnan" {
		return sign | (1<<(8*size-1) - 1), nil
	}
	x, err := strconv.ParseFloat(text, 8*size)
	if size == 4 {
		return uint64(math.Float32bits(float32(x))), err
	}
	return math.Float64bits(x), err
}
