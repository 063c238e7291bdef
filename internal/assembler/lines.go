package assembler

// The directives .file and .loc.

import (
	"cmp"
	"slices"

	"github.com/cmodelgen/cmodel/internal/syntax"
)

type lineState struct {
	files map[int64]lineFile
	// row is what .loc has last said. rowWaits says that the next instruction gets it.
	row      lineRow
	rowWaits bool
	// sourceFiles numbers the files of the text itself, if that is what the table describes.
	sourceFiles map[string]int64
}

type lineFile struct{ folder, name string }

type rowFlags uint8

const (
	notStatement rowFlags = 1 << iota
	basicBlock
	prologueEnd
	epilogueBegin
	// resetsView makes the row the first at its address.
	resetsView
)

type lineRow struct {
	at                                     spot
	file, line, column, discriminator, isa uint32
	flags                                  rowFlags
	// view, if not zero, is to count the earlier rows at the same address.
	view symbolID
}

func (a *assembler) fileDirective(s *scanner) {
	if s.Peek() == '"' {
		if name := s.Quoted(); a.fileName == "" {
			a.fileName = name
		}
		return
	}
	const most = 1 << 20
	number, file := syntax.InRange(a.Constant(s), 0, most, "a file's number"), lineFile{name: s.Quoted()}
	if s.Peek() == '"' {
		file = lineFile{file.name, s.Quoted()}
	}
	if s.TakeWord("md5") && wideNumber(s) == nil {
		s.Expected("a checksum")
	}
	if a.describesSource {
		// The text has a table of its own.
		a.describesSource, a.files = false, nil
		for _, section := range a.sections {
			section.rows = nil
		}
	}
	if old, known := a.files[number]; known && old.name != file.name && number != 0 {
		syntax.Fail("file %d is already %s", number, old.name)
	}
	a.addFile(number, file)
}

func (a *assembler) addFile(number int64, file lineFile) {
	if a.files == nil {
		a.files = map[int64]lineFile{}
	}
	a.files[number] = file
}

func (a *assembler) locDirective(s *scanner) {
	if a.rowWaits {
		a.addRow()
	}
	number := func() uint32 { return uint32(syntax.InRange(a.Constant(s), 0, 1<<32-1, "a number in .loc")) }
	r := &a.row
	r.file, r.line = number(), number()
	if _, known := a.files[int64(r.file)]; !known {
		syntax.Fail("no .file has the number %d", r.file)
	}
	if syntax.IsDigit(s.Peek()) {
		r.column = number()
	}
	a.rowWaits = true
	hasView := false
	for !s.Done() {
		switch start := s.At; s.Word() {
		case "basic_block":
			r.flags |= basicBlock
		case "prologue_end":
			r.flags |= prologueEnd
		case "epilogue_begin":
			r.flags |= epilogueBegin
		case "is_stmt":
			if r.flags &^= notStatement; number() == 0 {
				r.flags |= notStatement
			}
		case "isa":
			r.isa = number()
		case "discriminator":
			r.discriminator = number()
		case "view":
			hasView = true
			a.view(s)
		default:
			s.At = start
			s.Expected("an option of .loc")
		}
	}
	if hasView {
		a.addRow()
	}
}

func (a *assembler) view(s *scanner) {
	switch c := s.Peek(); {
	case c == '-':
		a.row.flags |= resetsView
		fallthrough
	case syntax.IsDigit(c):
		syntax.InRange(a.Constant(s), 0, 0, "the number of a view")
	default:
		a.row.view = a.undefinedSymbol(s.Name(), true)
	}
}

func (a *assembler) addRow() {
	r := &a.row
	r.at = a.here()
	a.count(1)
	a.section.rows = append(a.section.rows, *r)
	r.flags, r.discriminator, r.view, a.rowWaits = r.flags&notStatement, 0, 0, false
}

func (a *assembler) addInstructionRow() {
	if a.describesSource {
		// A macro counts as the line that uses it.
		at := a.position()
		for a.sources[at.source].macro != "" {
			at = a.sources[at.source].caller
		}
		place := a.line(at)
		if a.sourceFiles == nil {
			a.sourceFiles = map[string]int64{}
		}
		if a.sourceFiles[place.File] == 0 {
			a.sourceFiles[place.File] = int64(len(a.files) + 1)
			a.addFile(a.sourceFiles[place.File], lineFile{name: place.File})
		}
		file, line := uint32(a.sourceFiles[place.File]), uint32(place.Line)
		if rows := a.section.rows; len(rows) > 0 && rows[len(rows)-1].file == file && rows[len(rows)-1].line == line {
			return
		}
		a.row.file, a.row.line = file, line
	}
	a.addRow()
}

// numberViews gives the symbols of views their values, and reports whether any has changed.
func (a *assembler) numberViews(laidOut bool) (changed bool) {
	for _, s := range a.sections {
		if laidOut {
			slices.SortStableFunc(s.rows, func(x, y lineRow) int {
				return cmp.Compare(a.frags[x.at.frag].order, a.frags[y.at.frag].order)
			})
		}
		view := int64(0)
		for i, r := range s.rows {
			if view++; !laidOut || i == 0 || r.flags&resetsView != 0 || a.address(r.at) != a.address(s.rows[i-1].at) {
				view = 0
			}
			if sym := a.symbols[r.view]; r.view != 0 {
				changed = changed || sym.value.N != view
				sym.kind, sym.value = equated, value{N: view}
			}
		}
	}
	a.epoch++
	return changed
}
