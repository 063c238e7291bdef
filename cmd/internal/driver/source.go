package driver

// Source files and their languages.

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// A source is a file to compile.
type source struct {
	name     string
	language string // as -x gave it, if it did
	place    int    // in job.linking
	// text, if not nil, is preprocessed, and stands for the file.
	text []byte
}

var languages = map[string]string{
	".c": "c", ".i": "cpp-output", ".h": "c-header", ".cc": "c++", ".cpp": "c++", ".cxx": "c++", ".C": "c++",
	".hh": "c++-header", ".hpp": "c++-header", ".hxx": "c++-header", ".H": "c++-header",
	".cp": "c++", ".c++": "c++", ".CPP": "c++", ".ii": "c++-cpp-output", ".ll": "ir", ".bc": "ir",
	".s": "assembler", ".S": "assembler-with-cpp", ".sx": "assembler-with-cpp",
	".f": "f95", ".for": "f95", ".f77": "f95", ".f90": "f95", ".f95": "f95", ".f03": "f95", ".f08": "f95",
	".F": "f95", ".FOR": "f95", ".F77": "f95", ".F90": "f95", ".F95": "f95", ".F03": "f95", ".F08": "f95",
}

// asCXX has the languages that cmodel-c++ reads in the place of those of C.
var asCXX = map[string]string{"c": "c++", "cpp-output": "c++-cpp-output", "c-header": "c++-header"}

// preprocessed gives the language of a source once it has been through the preprocessor.
var preprocessed = map[string]string{
	"c": "cpp-output", "cpp-output": "cpp-output", "c++": "c++-cpp-output", "c++-cpp-output": "c++-cpp-output",
}

func (s source) kind() string { return cmp.Or(s.language, languages[filepath.Ext(s.name)]) }

func (s source) isFortran() bool { return strings.HasPrefix(s.kind(), "f95") }

func (s source) isHeader() bool { return strings.HasSuffix(s.kind(), "-header") }

func (s source) isCXX() bool { return strings.HasPrefix(s.kind(), "c++") }

func (s source) withText(text []byte) source {
	s.language, s.text = preprocessed[s.kind()], text
	return s
}

// isInMemory reports whether the front end is to get the source on its standard input.
func (s source) isInMemory() bool { return s.name == "-" || s.text != nil }

func (s source) canBeReadTwice() bool {
	info, err := os.Stat(s.name)
	return s.isInMemory() || err != nil || info.Mode().IsRegular()
}

// standardInput is kept, since the front end may read it twice.
var standardInput = sync.OnceValues(func() ([]byte, error) { return io.ReadAll(os.Stdin) })

// read returns nothing for a pipe, which would have to be waited for.
func (s source) read() ([]byte, error) {
	switch {
	case s.text != nil, !s.canBeReadTwice():
		return s.text, nil
	case s.name == "-":
		return standardInput()
	}
	return os.ReadFile(s.name)
}

func (s source) args() []string {
	switch {
	case s.text != nil:
		// Debug information and profiles go by the name.
		return []string{"-Xclang", "-main-file-name", "-Xclang", s.name, "-x", s.kind(), "-"}
	case s.language == "" && (s.isFortran() || s.name == "-"):
		return []string{s.name}
	}
	return []string{"-x", s.kind(), s.name}
}
