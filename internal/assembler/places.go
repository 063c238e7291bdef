package assembler

// This file finds the file and the line from which a piece of text came.

import (
	"sort"
	"strconv"
	"strings"
)

// lineMark is a preprocessor's note of where the text from an offset on comes from.
type lineMark struct {
	offset, line int
	// linesBefore counts the newlines ahead of offset.
	linesBefore int
	file        string
}

// mark notes a comment such as `12 "file.S"`.
func (s *source) mark(comment string, offset int) {
	number, rest, _ := strings.Cut(strings.TrimLeft(strings.TrimPrefix(comment, "line"), " "), " ")
	if !strings.HasPrefix(rest, `"`) || len(s.marks) > 0 && s.marks[len(s.marks)-1].offset >= offset {
		return
	}
	line, err := strconv.Atoi(number)
	quoted, _ := strconv.QuotedPrefix(rest)
	if file, quoteErr := strconv.Unquote(quoted); err == nil && quoteErr == nil {
		s.marks = append(s.marks, lineMark{offset, line, s.linesBefore(min(offset, len(s.text))), file})
	}
}

func (s *source) linesBefore(offset int) int {
	c := &s.counted
	if offset < c.offset {
		c.lines -= strings.Count(s.text[offset:c.offset], "\n")
	} else {
		c.lines += strings.Count(s.text[c.offset:offset], "\n")
	}
	c.offset = offset
	return c.lines
}

func (s *source) relation() string {
	if s.macro != "" {
		return "in this use of " + s.macro
	}
	return "included from here"
}

// place returns a position as people count it.
func (a *assembler) place(at position) Place {
	s := &a.sources[at.source]
	if s.isMadeByParser() {
		return a.place(s.origin)
	}
	p := a.line(at)
	if at.offset >= 0 {
		offset := min(int(at.offset), len(s.text))
		p.Column = offset - strings.LastIndexByte(s.text[:offset], '\n')
	}
	return p
}

func (s *source) isMadeByParser() bool { return s.origin.source != 0 && s.macro == "" }

// line is place without the column, which takes long to find in a long line.
func (a *assembler) line(at position) Place {
	s := &a.sources[at.source]
	if at.offset < 0 {
		return Place{File: s.file}
	}
	offset := min(int(at.offset), len(s.text))
	p := Place{File: s.file, Line: 1 + s.linesBefore(offset)}
	i := sort.Search(len(s.marks), func(i int) bool { return s.marks[i].offset > offset }) - 1
	switch {
	case i >= 0 && s.marks[i].file != "":
		p.File, p.Line = s.marks[i].file, s.marks[i].line+p.Line-1-s.marks[i].linesBefore
	case s.isMadeByParser():
		return a.line(s.origin)
	case s.origin.source != 0:
		origin := a.line(s.origin)
		p.File, p.Line = origin.File, origin.Line+p.Line-1
	}
	return p
}

func (a *assembler) lineText(at position) string {
	const longest = 200
	text := a.sources[at.source].text
	if at.offset < 0 || int(at.offset) > len(text) {
		return ""
	}
	start := strings.LastIndexByte(text[:at.offset], '\n') + 1
	line := text[start:min(lineEnd(text, start), start+longest)]
	return strings.ToValidUTF8(strings.TrimRight(line, " \t\r"), "?")
}
