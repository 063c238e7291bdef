package gcctypes

// Places in the source, for messages and for questions to clang.

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// ProbeFlags have clang say nothing but what a probe asks, in the form that is read here.
var ProbeFlags = strings.Fields(`-fsyntax-only -Wno-everything -Wno-fatal-errors -ferror-limit=0 -fmessage-length=0
	-fno-color-diagnostics -fno-caret-diagnostics -fdiagnostics-format=clang -fshow-source-location -fshow-column`)

const probeFile = "cmodel-probe"

// label makes a token's index the line of clang's messages about it.
func (u *Unit) label(i int) { u.edit(i).before += place{file: probeFile, line: i}.marker() }

// A place is a line of a file that the preprocessor has read.
type place struct {
	file     string
	line     int
	isSystem bool
}

func (p place) String() string { return fmt.Sprintf("%s:%d", p.file, p.line) }

func (p place) marker() string { return fmt.Sprintf("\n# %d \"%s\"\n", p.line, p.file) }

var lineMarker = regexp.MustCompile(`^#(?:line)? *(\d+) "((?:[^"\\\n]|\\.)*)"(.*)`)

// placeOf goes by the last line marker ahead of a token.
func (u *Unit) placeOf(i int) place {
	before := u.text[:u.tokens[i].start]
	for at := len(before); at > 0; {
		at = strings.LastIndex(before[:at-1], "\n#") + 1
		if m := lineMarker.FindStringSubmatch(before[at:]); m != nil {
			line, _ := strconv.Atoi(m[1])
			return place{m[2], line + strings.Count(before[at:], "\n") - 1, strings.Contains(m[3], "3")}
		}
	}
	return place{file: u.File, line: 1 + strings.Count(before, "\n")}
}
