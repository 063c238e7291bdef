package assembler

// The stack of texts that are being read: files, macros and repetitions.

import (
	"errors"
	"io/fs"
	"math"
	"path/filepath"
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
)

// These stop runaway macros, repetition and includes.
const (
	maxNesting = 200
	// maxExpansion bounds the text that they bring in, with a charge for each time.
	maxExpansion, expansionCharge = 128 << 20, 16
	// maxRecords bounds the symbols, fields and rows that they make, which take far more memory than their text.
	// Larger records count as several.
	maxRecords                             = 4_000_000
	fragWeight, patchWeight, sectionWeight = 2, 4, 8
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
	records  int
	warnings int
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

// count counts records, unless the file itself spells them out.
func (a *assembler) count(weight int) {
	if len(a.frames) > 1 {
		if a.records += weight; a.records > maxRecords {
			exceed("macros, repetitions and includes make too many symbols, fields, branches and sections")
		}
	}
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
