package main

import (
	"bytes"
	"fmt"
	"strings"
	"text/scanner"
)

// A syntaxError is a fault in the source. It unwinds the parser as a panic.
type syntaxError struct{ error }

// A lexer holds the next token.
type lexer struct {
	scanner scanner.Scanner
	kind    rune
	text    string
	at      scanner.Position
}

func (l *lexer) open(file string, source []byte) {
	l.scanner.Init(bytes.NewReader(source))
	l.scanner.Filename = file
	l.scanner.Error = func(s *scanner.Scanner, message string) { fail(s.Pos(), "%s", message) }
	l.next()
}

// next returns the text of the token, and moves on.
func (l *lexer) next() string {
	text := l.text
	l.kind = l.scanner.Scan()
	l.text, l.at = l.scanner.TokenText(), l.scanner.Position
	if strings.ContainsRune("=!<>", l.kind) && l.scanner.Peek() == '=' {
		l.text += string(l.scanner.Next())
	}
	return text
}

func (l *lexer) accept(text string) bool {
	found := l.text == text
	if found {
		l.next()
	}
	return found
}

func (l *lexer) expect(text string) {
	if !l.accept(text) {
		fail(l.at, "expected %q, found %q", text, l.text)
	}
}

func (l *lexer) name() string {
	if l.kind != scanner.Ident {
		fail(l.at, "expected a name, found %q", l.text)
	}
	return l.next()
}

// list calls item for each item up to a closing parenthesis.
func (l *lexer) list(item func()) {
	for first := true; !l.accept(")"); first = false {
		if !first {
			l.expect(",")
		}
		item()
	}
}

func fail(at scanner.Position, format string, args ...any) {
	panic(syntaxError{fmt.Errorf("%v: error: %s", at, fmt.Sprintf(format, args...))})
}
