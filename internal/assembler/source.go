package assembler

// This file cuts text into statements, and knows where each came from.

import (
	"errors"
	"io/fs"
	"math"
	"path/filepath"
	"sort"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
)

// These stop runaway macros, repetition and includes.
const (
	maxNesting = 200
	// maxExpansion bounds the text that they bring in, with a charge for each time.
	maxExpansion, expansionCharge = 128 << 20, 16
)

// source is a file, or the text that a macro has made.
type source struct {
	text string
	file string
	// origin is where a macro's text was defined, and caller what brought this text in.
	origin, caller position
	macro          string
	marks          []lineMark
	// counted says that the text has so many newlines ahead of an offset.
	counted struct{ offset, lines int }
}

// lineMark is a preprocessor's note of where the text from an offset on comes from.
type lineMark struct {
	offset, line int
	file         string
}

// position is an offset in a source. The zero position is nowhere.
type position struct{ source, offset int32 }

// frame is a stretch of a source that is being read.
type frame struct {
	source int32
	// text ends where the stretch does.
	text      string
	start, at int
	// It is read again so many times, or is followed by other sources.
	repeats int64
	rounds  []int32
	// conditions is how many were open at its start.
	conditions int
	isMacro    bool
}

type reader struct {
	sources []source
	frames  []frame
	classes [256]class
	// at is where the statement starts, and wordAt how far into it the labels end.
	at       position
	wordAt   int
	reading  bool
	ended    bool
	expanded int64
	warnings int
}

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

func (a *assembler) read(file, text string) {
	a.sources[1] = source{file: file, text: checkedText(text)}
	a.run(1)
}

func checkedText(text string) string {
	switch {
	case strings.HasPrefix(text, "\xff\xfe"), strings.HasPrefix(text, "\xfe\xff"):
		syntax.Fail("the file is in UTF-16: save it as UTF-8")
	case len(text) > math.MaxInt32:
		exceed("the file is larger than 2 GiB")
	case !strings.Contains(text, "\n"):
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return strings.TrimPrefix(text, "\ufeff")
}

// Run implements [syntax.Host].
func (a *assembler) Run(text string) {
	at, wordAt, reading := a.at, a.wordAt, a.reading
	a.run(a.addSource(source{text: text, origin: a.position()}))
	a.at, a.wordAt, a.reading = at, wordAt, reading
}

// run assembles a source, and all that it brings in.
func (a *assembler) run(id int32) {
	const checkEvery = 1 << 14
	outer := len(a.frames)
	a.push(frame{source: id, text: a.sources[id].text})
	s := new(scanner)
	for count := 1; len(a.frames) > outer && !a.ended; count++ {
		switch a.reading = true; {
		case !a.next(s):
			a.endFrame()
		case a.skipping():
			a.skippedStatement(s)
		default:
			a.statement(s)
		}
		if count%checkEvery == 0 && a.ctx.Err() != nil {
			panic(cancelled{})
		}
	}
	a.frames, a.reading = a.frames[:min(outer, len(a.frames))], false
}

func (a *assembler) addSource(s source) int32 {
	a.sources = append(a.sources, s)
	return int32(len(a.sources) - 1)
}

func (a *assembler) push(f frame) {
	if len(a.frames) > maxNesting {
		exceed("macros, repetitions and includes are nested more than %d deep", maxNesting)
	}
	f.at, f.conditions = f.start, len(a.conditions)
	a.frames = append(a.frames, f)
}

// charge counts text that is brought in so many times.
func (a *assembler) charge(size int, times int64) {
	each := int64(size) + expansionCharge
	if times > (maxExpansion-a.expanded)/each {
		exceed("macros, repetitions and includes make more than %d MiB of text", maxExpansion>>20)
	}
	a.expanded += times * each
}

func (a *assembler) endFrame() {
	f := &a.frames[len(a.frames)-1]
	if f.repeats > 0 {
		f.repeats, f.at = f.repeats-1, f.start
		return
	}
	if len(f.rounds) > 0 {
		f.source, f.text, f.at, f.rounds = f.rounds[0], a.sources[f.rounds[0]].text, 0, f.rounds[1:]
		return
	}
	if len(a.conditions) > f.conditions && (f.isMacro || len(a.frames) == 1) {
		a.at, a.wordAt = a.conditions[len(a.conditions)-1].at, 0
		syntax.Fail("this condition has no .endif")
	}
	a.frames = a.frames[:len(a.frames)-1]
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

// mark notes a comment such as `12 "file.S"`.
func (s *source) mark(comment string, offset int) {
	number, rest, _ := strings.Cut(strings.TrimLeft(strings.TrimPrefix(comment, "line"), " "), " ")
	if !strings.HasPrefix(rest, `"`) || len(s.marks) > 0 && s.marks[len(s.marks)-1].offset >= offset {
		return
	}
	line, err := strconv.Atoi(number)
	quoted, _ := strconv.QuotedPrefix(rest)
	if file, quoteErr := strconv.Unquote(quoted); err == nil && quoteErr == nil {
		s.marks = append(s.marks, lineMark{offset, line, file})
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
	if at.offset < 0 {
		return Place{File: s.file}
	}
	offset := min(int(at.offset), len(s.text))
	p := Place{
		File: s.file, Line: 1 + s.linesBefore(offset), Column: offset - strings.LastIndexByte(s.text[:offset], '\n'),
	}
	i := sort.Search(len(s.marks), func(i int) bool { return s.marks[i].offset > offset }) - 1
	switch {
	case i >= 0 && s.marks[i].file != "":
		p.File, p.Line = s.marks[i].file, s.marks[i].line+p.Line-1-s.linesBefore(s.marks[i].offset)
	case s.origin.source != 0 && s.macro == "":
		return a.place(s.origin)
	case s.origin.source != 0:
		origin := a.place(s.origin)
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

// find reads a file from the working folder, those of -I, or the folder of the file that names it.
func (a *assembler) find(name string) (path string, data []byte) {
	if a.opts.ReadFile == nil {
		syntax.Lack("cannot read %s: no files can be read here", name)
	}
	folders := []string{""}
	if !filepath.IsAbs(name) {
		folders = append(append(folders, a.includeFolders...), filepath.Dir(a.place(a.position()).File))
	}
	for _, folder := range folders {
		path = filepath.Join(folder, name)
		data, err := a.opts.ReadFile(path)
		if err == nil {
			return path, data
		} else if !errors.Is(err, fs.ErrNotExist) {
			syntax.Fail("%v", err)
		}
	}
	syntax.Fail("cannot find %s: name its folder with -I", name)
	return "", nil
}

func (a *assembler) include(s *scanner) {
	path, data := a.find(s.Quoted())
	a.charge(len(data), 1)
	text := checkedText(string(data))
	a.push(frame{source: a.addSource(source{file: path, text: text, caller: a.position()}), text: text})
}
