package main

// Formats, and what depends on the terminal.

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"github.com/cmodelgen/cmodel/sizes"
)

var formats = map[string]func(*sizes.Report, io.Writer, sizes.Layout) error{
	"table": (*sizes.Report).WriteTable,
	"csv":   func(r *sizes.Report, w io.Writer, _ sizes.Layout) error { return r.WriteCSV(w) },
	"json":  func(r *sizes.Report, w io.Writer, _ sizes.Layout) error { return r.WriteJSON(w) },
	"html":  func(r *sizes.Report, w io.Writer, _ sizes.Layout) error { return r.WriteHTML(w) },
}

const usualSearch = 6

func (j *job) settleDefaults() {
	if extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(j.output), ".")); j.format == "" && formats[extension] != nil {
		j.format = extension
	}
	j.output, j.format = cmp.Or(j.output, "-"), cmp.Or(j.format, "table")
	// Programs that read CSV or JSON expect the rows that they listed, and no others.
	if j.search != nil {
		j.opts.Search = *j.search
	} else if j.format == "table" || j.format == "html" {
		j.opts.Search = usualSearch
	}
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && j.output == "-" {
		const readable = 120
		j.layout.Width = cmp.Or(j.layout.Width, min(width, readable))
	}
}

// showProgress keeps a line up to date on a terminal, and returns what erases it.
func (j *job) showProgress() (end func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return func() {}
	}
	var line string
	j.opts.Progress = func(done, total int) {
		line = fmt.Sprintf("cmodelsize: built %d of %d", done, total)
		fmt.Fprint(os.Stderr, "\r", line)
	}
	return func() { fmt.Fprint(os.Stderr, "\r", strings.Repeat(" ", len(line)), "\r") }
}
