package script

// What a word is depends on where it stands: "a-b" is one file name but three
// parts of an expression. So the parser asks for the kind of word that it expects.

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	symbolPunctuation  = "_.$"
	namePunctuation    = symbolPunctuation + `/\~-+@`
	patternPunctuation = namePunctuation + "*?[]!^:"
	globPunctuation    = symbolPunctuation + `\~-+@*?[]!^:` // of symbols: with no slash, a comment may follow
)

type scanner struct {
	file, text      string
	at              int
	line, lineStart int
}

func newScanner(file, text string) scanner {
	return scanner{file: file, text: PlainText(text), line: 1}
}

// PlainText drops a byte-order mark, and gives lines that end in CR alone an LF, at which a comment ends.
func PlainText(text string) string {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return strings.TrimPrefix(text, "\ufeff")
}

// fail ends the parse; guard turns it into an error.
func (s *scanner) fail(format string, args ...any) {
	panic(&Error{s.here(), fmt.Sprintf(format, args...)})
}

func guard(parse func()) (err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *Error:
			err = fault
		default:
			panic(fault)
		}
	}()
	parse()
	return nil
}

func (s *scanner) here() Pos { return Pos{s.file, s.line, s.at - s.lineStart + 1} }

// pos returns the position of the next word.
func (s *scanner) pos() Pos {
	s.rest()
	return s.here()
}

func (s *scanner) advance(n int) {
	for end := s.at + n; s.at < end; s.at++ {
		if s.text[s.at] == '\n' {
			s.line, s.lineStart = s.line+1, s.at+1
		}
	}
}

// rest skips spaces and comments, and returns what follows.
func (s *scanner) rest() string {
	for {
		rest := s.text[s.at:]
		switch {
		case rest == "":
			return rest
		case rest[0] == ' ' || '\t' <= rest[0] && rest[0] <= '\r':
			s.advance(1)
		case rest[0] >= utf8.RuneSelf:
			r, size, isSpace, isLetter := classify(rest)
			if isLetter {
				return rest
			}
			if !isSpace {
				s.fail("the character %#U has no meaning here; if it is part of a name, put that in plain quotes", r)
			}
			s.advance(size)
		case rest[0] == '#':
			line, _, _ := strings.Cut(rest, "\n")
			s.advance(len(line))
		case strings.HasPrefix(rest, "/*"):
			end := strings.Index(rest[2:], "*/")
			if end < 0 {
				s.fail("this comment has no end")
			}
			s.advance(end + 4)
		default:
			return rest
		}
	}
}

// classify looks at a first character that is not ASCII. Those that cannot be
// seen, as pasted from a web page, are spaces. What is not UTF-8 is taken for Latin-1.
func classify(text string) (r rune, size int, isSpace, isLetter bool) {
	r, size = utf8.DecodeRuneInString(text)
	if size == 1 {
		r = rune(text[0])
	}
	isSpace = unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Variation_Selector,
		unicode.Other_Default_Ignorable_Code_Point)
	return r, size, isSpace, !isSpace && unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number)
}

func (s *scanner) atEnd() bool { return s.rest() == "" }

func (s *scanner) sees(mark string) bool { return strings.HasPrefix(s.rest(), mark) }

func (s *scanner) accept(mark string) bool {
	found := s.sees(mark)
	if found {
		s.at += len(mark)
	}
	return found
}

func (s *scanner) expect(mark string) {
	if !s.accept(mark) {
		s.unexpected(fmt.Sprintf("%q", mark))
	}
}

func (s *scanner) unexpected(wanted string) {
	rest := s.rest()
	if rest == "" {
		s.fail("expected %s, but the script ends", wanted)
	}
	s.fail("expected %s, found %.40q", wanted, rest[:max(len(s.peek(symbolPunctuation)), 1)])
}

// peek returns the word that follows: letters, digits and the given punctuation.
func (s *scanner) peek(punctuation string) string {
	rest := s.rest()
	for i, size := 0, 0; i < len(rest); i += size {
		c := rest[i]
		inWord := 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.IndexByte(punctuation, c) >= 0
		if size = 1; c >= utf8.RuneSelf {
			_, size, _, inWord = classify(rest[i:])
		}
		if !inWord || strings.HasPrefix(rest[i:], "/*") && !strings.Contains(punctuation, "*") {
			return rest[:i]
		}
	}
	return rest
}

// keyword takes the next word if it is the given one.
func (s *scanner) keyword(word string) bool {
	return s.peek(symbolPunctuation) == word && s.accept(word)
}

// word takes a word, which may be quoted.
func (s *scanner) word(punctuation, what string) string {
	if s.sees(`"`) {
		text, _, closed := strings.Cut(s.rest()[1:], `"`)
		if !closed {
			s.fail("this string has no end")
		}
		s.advance(len(text) + 2)
		return text
	}
	word := s.peek(punctuation)
	if word == "" {
		s.unexpected(what)
	}
	s.at += len(word)
	return word
}

func (s *scanner) symbol() string   { return s.word(symbolPunctuation, "a symbol") }
func (s *scanner) name() string     { return s.word(namePunctuation, "a name") }
func (s *scanner) pattern() string  { return s.word(patternPunctuation, "a name or pattern") }
func (s *scanner) fileName() string { return s.word(patternPunctuation+"=", "a file name") }

// enclosed parses "(" and ")" around something.
func enclosed[T any](s *scanner, parse func() T) T {
	s.expect("(")
	result := parse()
	s.expect(")")
	return result
}

// list parses "(" words ")", with or without commas.
func (s *scanner) list(word func() string) (words []string) {
	for s.expect("("); !s.accept(")"); s.accept(",") {
		words = append(words, word())
	}
	return words
}
