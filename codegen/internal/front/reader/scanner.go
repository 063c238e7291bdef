package reader

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// scanner is a cursor that always rests on the first byte of a token. Tokens
// are never made: the parser looks at that byte, and asks for what it expects.
type scanner struct {
	src string
	at  int
}

const (
	spaces  = " \t\r\n"
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

type byteSet [256]bool

func setOf(members string) (set byteSet) {
	for i := range len(members) {
		set[members[i]] = true
	}
	return set
}

var (
	inWord   = setOf(letters + digits + "-$._")
	inNumber = setOf(letters + digits + "-+.")
	isSpace  = setOf(spaces)
	// isGap are the bytes with which no token starts.
	isGap = setOf(spaces + ";")
	// notable are the bytes that matter when text is skipped.
	notable = setOf(`"(){}[]<>;@`)
)

func isDigit(c byte) bool { return c-'0' < 10 }

func isLower(c byte) bool { return c-'a' < 26 }

func lineEnd(text string, from int) int {
	if n := strings.IndexByte(text[from:], '\n'); n >= 0 {
		return from + n
	}
	return len(text)
}

func (s *scanner) pos() ir.Pos { return posOf(s.at) }

// byteAt returns zero past the end.
func (s *scanner) byteAt(i int) byte {
	if uint(i) < uint(len(s.src)) {
		return s.src[i]
	}
	return 0
}

func (s *scanner) peek() byte { return s.byteAt(s.at) }

// seek moves to the first token at or after i.
func (s *scanner) seek(i int) {
	if src := s.src; uint(i) < uint(len(src)) && uint(i+1) < uint(len(src)) {
		// Mostly there is one space or none, and which it is cannot be predicted.
		i += int(oneIfSpace[src[i]])
		if !isGap[src[i]] {
			s.at = i
			return
		}
	}
	s.crossGap(i)
}

var oneIfSpace = [256]uint8{' ': 1, '\n': 1}

func (s *scanner) crossGap(i int) {
	src := s.src
	const indent = "  "
	if len(src)-i > len(indent) && src[i:i+len(indent)] == indent && !isGap[src[i+len(indent)]] {
		s.at = i + len(indent)
		return
	}
	for uint(i) < uint(len(src)) {
		switch c := src[i]; {
		case c == ' ' && i+8 <= len(src):
			const blank = ' ' * eachByte
			for i+16 <= len(src) && eightAt(src, i) == blank {
				i += 8
			}
			i += bits.TrailingZeros64(eightAt(src, i)^blank) / 8
		case isSpace[c]:
			i++
		case c == ';':
			i = lineEnd(src, i)
		default:
			s.at = i
			return
		}
	}
	s.at = i
}

// eachByte times a byte gives eight of it.
const eachByte = 0x0101010101010101

// eightAt returns eight bytes of text, the first lowest.
func eightAt(text string, i int) uint64 {
	return binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(text), len(text))[i:])
}

// wordEnd returns the end of the word at i. It takes small letters eight at a time.
func (s *scanner) wordEnd(i int) int {
	const high = 0x80 * eachByte
	for src := s.src; i+8 <= len(src); i += 8 {
		x := eightAt(src, i)
		low := x &^ high
		if others := high &^ ((low + (0x80-'a')*eachByte) &^ (low + (0x7f-'z')*eachByte) &^ x); others != 0 {
			i += bits.TrailingZeros64(others) / 8
			break
		}
	}
	return s.span(i, &inWord)
}

// has reports whether text comes next.
func (s *scanner) has(text string) bool {
	return len(s.src)-s.at >= len(text) && s.src[s.at:][:len(text)] == text
}

// span returns the end of the bytes from i on that are in set.
func (s *scanner) span(i int, set *byteSet) int {
	src := s.src
	for uint(i) < uint(len(src)) && set[src[i]] {
		i++
	}
	return i
}

func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.seek(s.at + 1)
	return true
}

func (s *scanner) expect(c byte) {
	if s.peek() != c {
		s.expected(strconv.QuoteRune(rune(c)))
	}
	s.seek(s.at + 1)
}

func (s *scanner) peekWord() string { return s.src[s.at:s.wordEnd(s.at)] }

// skip steps over text, which must be what comes next.
func (s *scanner) skip(text string) { s.seek(s.at + len(text)) }

func (s *scanner) word() string {
	word := s.peekWord()
	s.skip(word)
	return word
}

func (s *scanner) isWord(word string) bool {
	return s.peek() == word[0] && strings.HasPrefix(s.src[s.at:], word) && !inWord[s.byteAt(s.at+len(word))]
}

func (s *scanner) acceptWord(word string) bool {
	return s.peek() == word[0] && s.acceptWholeWord(word)
}

func (s *scanner) acceptWholeWord(word string) bool {
	if !s.isWord(word) {
		return false
	}
	s.skip(word)
	return true
}

func (s *scanner) expectWord(word string) {
	if !s.acceptWord(word) {
		s.expected(strconv.Quote(word))
	}
}

// token returns the text at the cursor, for a message.
func (s *scanner) token() string {
	_, n := utf8.DecodeRuneInString(s.src[s.at:])
	end := s.at + n
	switch c := s.peek(); {
	case (c == '%' || c == '@') && s.byteAt(end) == '"':
		end += strings.IndexByte(s.src[end+1:], '"') + 2
	case inWord[c] || strings.IndexByte("%@!#", c) >= 0:
		end = s.span(end, &inWord)
	}
	const enough = 80
	return strings.Map(printable, s.src[s.at:min(end, s.at+enough)])
}

func (s *scanner) fail(format string, args ...any) { build.FailAt(s.pos(), format, args...) }

func (s *scanner) expected(what string) {
	if s.at >= len(s.src) {
		s.fail("expected %s, but the file ends: is it cut short?", what)
	}
	if r, _ := utf8.DecodeRuneInString(s.src[s.at:]); !unicode.IsPrint(r) && !strings.ContainsRune("\t\r\n", r) {
		s.fail("expected %s, found the unseen character %U: delete it, or type a plain space", what, r)
	}
	s.fail("expected %s, found '%s'", what, s.token())
}

// digitsAt reads the decimal number at i. It gives end == i if there is none,
// or if it may be too large for an int64.
func (s *scanner) digitsAt(i int) (n uint64, end int) {
	src := s.src
	for end = i; uint(end) < uint(len(src)) && isDigit(src[end]); end++ {
		n = 10*n + uint64(src[end]-'0')
	}
	if end-i > 18 {
		return 0, i
	}
	return n, end
}

func (s *scanner) uint() uint64 {
	n, end := s.digitsAt(s.at)
	if end == s.at {
		end = s.span(s.at, &inWord)
		var err error
		if n, err = strconv.ParseUint(s.src[s.at:end], 10, 64); err != nil {
			s.expected(fmt.Sprint("a number from 0 to ", uint64(math.MaxUint64)))
		}
	}
	s.seek(end)
	return n
}

// stringEnd returns the end of the string that opens at i.
func (s *scanner) stringEnd(i int) int {
	n := strings.IndexByte(s.src[i+1:], '"')
	if n < 0 {
		build.FailAt(posOf(i), "the string has no end: is the file cut short?")
	}
	return i + n + 2
}

// rawString returns the inside of a string, with its escapes.
func (s *scanner) rawString() string {
	if s.peek() != '"' {
		s.expected("a string")
	}
	start, end := s.at, s.stringEnd(s.at)
	s.seek(end)
	return s.src[start+1 : end-1]
}

func (s *scanner) string() string {
	raw := s.rawString()
	if !strings.ContainsAny(raw, "\\\r") {
		return raw
	}
	return string(unescape(nil, raw))
}

func hexDigit(c byte) (value byte, ok bool) {
	if isDigit(c) {
		return c - '0', true
	}
	c |= 'a' - 'A'
	return c - 'a' + 10, c-'a' < 6
}

func unescape(out []byte, raw string) []byte {
	for i := 0; i < len(raw); i++ {
		c := raw[i]
		switch {
		case c == '\r' && strings.HasPrefix(raw[i+1:], "\n"):
			continue
		case c != '\\':
		case strings.HasPrefix(raw[i+1:], `\`):
			i++
		case i+2 < len(raw):
			high, ok := hexDigit(raw[i+1])
			if low, both := hexDigit(raw[i+2]); ok && both {
				c, i = high<<4|low, i+2
			}
		}
		out = append(out, c)
	}
	return out
}

// name is what follows %, @ or $. A number in quotes is another name than the
// number, so it keeps a quote in front; so does a name that starts with one.
type name string

func (n name) isNumber() bool { return n != "" && strings.Trim(string(n), digits) == "" }

// text returns the name as a symbol has it; empty for a number.
func (n name) text() string {
	if n.isNumber() {
		return ""
	}
	return strings.TrimPrefix(string(n), `"`)
}

// bareName reads a name that has no sigil.
func (s *scanner) bareName() name {
	if s.peek() == '"' {
		n := name(s.string())
		if n.isNumber() || strings.HasPrefix(string(n), `"`) {
			return `"` + n
		}
		return n
	}
	word := s.word()
	if word == "" {
		s.expected("a name")
	}
	return name(word)
}

func (s *scanner) name(sigil byte) name {
	if s.peek() != sigil {
		s.expected("a name that starts with " + string(sigil))
	}
	s.at++
	return s.bareName()
}

// nextNotable returns the first bracket or @ from i on that is in no string or comment.
func (s *scanner) nextNotable(i int) int {
	for src := s.src; uint(i) < uint(len(src)); {
		switch c := src[i]; {
		case !notable[c]:
			i++
		case c == '"':
			i = s.stringEnd(i)
		case c == ';':
			i = lineEnd(src, i)
		default:
			return i
		}
	}
	return len(s.src)
}

// skipTo moves to the next c, which is a bracket or @.
func (s *scanner) skipTo(c byte) {
	for s.at = s.nextNotable(s.at); s.peek() != c; s.at = s.nextNotable(s.at + 1) {
		if s.at == len(s.src) {
			s.expected(strconv.QuoteRune(rune(c)))
		}
	}
}

// groupEnd returns the end of the group in brackets that opens at the cursor.
func (s *scanner) groupEnd() int {
	depth := 0
	for i := s.at; i < len(s.src); i = s.nextNotable(i + 1) {
		switch s.src[i] {
		case '(', '[', '{', '<':
			depth++
		case ')', ']', '}', '>':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	s.fail("this %q is never closed: is the file cut short?", s.peek())
	return 0
}

// skipParentheses steps over a group in parentheses, if one comes next.
func (s *scanner) skipParentheses() {
	if s.peek() == '(' {
		s.seek(s.groupEnd())
	}
}

// more steps through a list: it reports whether item i comes before the closing bracket.
func (s *scanner) more(i int, closing byte) bool {
	if s.accept(closing) {
		return false
	}
	if i > 0 && !s.accept(',') {
		s.expected(fmt.Sprintf("',' or %q", closing))
	}
	return true
}
