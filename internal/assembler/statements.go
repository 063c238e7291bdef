package assembler

// This file cuts text into statements, and drops its comments.

import (
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
)

type class uint8

const (
	endsStatement class = 1 << iota
	startsComment
	startsLineComment
	needsLook
	blank
)

// noBreakSpace comes with text that was copied from a page, and would else be part of a name.
const noBreakSpace = "\u00a0"

func (a *assembler) classifyCharacters() {
	mark := func(characters string, c class) {
		for _, b := range []byte(characters) {
			a.classes[b] |= c
		}
	}
	mark(" \t\r\f", blank)
	mark("\n;", endsStatement)
	mark(`"'/`+noBreakSpace[:1], needsLook)
	mark("#"+a.conventions.LineComment, startsLineComment)
	for _, b := range []byte(a.conventions.Comment) {
		a.classes[b] = startsComment | startsLineComment
	}
}

// next gives s the next statement of the innermost frame.
func (a *assembler) next(s *scanner) bool {
	f := &a.frames[len(a.frames)-1]
	text, i := f.text, f.at
	for i < len(text) {
		switch c := a.classes[text[i]]; {
		case c&(blank|endsStatement) != 0:
			i++
		case text[i] == '/' && strings.HasPrefix(text[i:], "/*"):
			i = a.commentEnd(f, i)
		case c&startsLineComment != 0 || text[i] == '/' && strings.HasPrefix(text[i:], "//"):
			end := lineEnd(text, i)
			if text[i] == '#' && (i == 0 || text[i-1] == '\n') {
				a.sources[f.source].mark(text[i+1:end], end+1)
			}
			i = end
		default:
			a.at, a.wordAt = position{f.source, int32(i)}, 0
			s.Text, s.At = a.cut(f, i), 0
			return true
		}
	}
	f.at = i
	return false
}

// cut returns the statement that starts at an offset, with blanks for the comments inside it.
func (a *assembler) cut(f *frame, start int) string {
	text, i := f.text, start
	var copied []byte
scan:
	for i = a.plainEnd(text, i); i < len(text); i = a.plainEnd(text, i) {
		switch c := text[i]; {
		case c == '"':
			i = stringEnd(text, i)
		case c == '\'':
			i = characterEnd(text, i)
		case c == noBreakSpace[0] && !strings.HasPrefix(text[i:], noBreakSpace):
			i++
		case c == noBreakSpace[0], strings.HasPrefix(text[i:], "/*"):
			end := i + len(noBreakSpace)
			if c == '/' {
				end = a.commentEnd(f, i)
			}
			copied = append(append(copied, text[start+len(copied):i]...), strings.Repeat(" ", end-i)...)
			i = end
		case c == '/' && !strings.HasPrefix(text[i:], "//"):
			i++
		default:
			break scan
		}
	}
	if f.at = i; i < len(text) && a.classes[text[i]]&endsStatement == 0 {
		f.at = lineEnd(text, i)
	}
	if copied != nil {
		return string(append(copied, text[start+len(copied):i]...))
	}
	return text[start:i]
}

// plainEnd passes over the characters that can neither end a statement nor hide its end.
func (a *assembler) plainEnd(text string, start int) int {
	classes := &a.classes
	for i, c := range []byte(text[start:]) {
		if classes[c]&(endsStatement|startsComment|needsLook) != 0 {
			return start + i
		}
	}
	return len(text)
}

func (a *assembler) skipLine() {
	f := &a.frames[len(a.frames)-1]
	f.at = lineEnd(f.text, f.at)
}

func lineEnd(text string, i int) int {
	if n := strings.IndexByte(text[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(text)
}

func (a *assembler) commentEnd(f *frame, i int) int {
	n := strings.Index(f.text[i+2:], "*/")
	if n < 0 {
		a.at, a.wordAt = position{f.source, int32(i)}, 0
		syntax.Fail("this comment has no end")
	}
	return i + n + len("/**/")
}

func stringEnd(text string, i int) int {
	for i++; i < len(text) && text[i] != '\n'; i++ {
		if text[i] == '"' {
			return i + 1
		} else if text[i] == '\\' {
			i++
		}
	}
	return min(i, len(text))
}

// characterEnd passes over 'c, whose closing quote is optional.
func characterEnd(text string, i int) int {
	i++
	if i < len(text) && text[i] == '\\' {
		i++
	}
	if i < len(text) && text[i] != '\n' {
		i++
	}
	if i < len(text) && text[i] == '\'' {
		i++
	}
	return i
}
