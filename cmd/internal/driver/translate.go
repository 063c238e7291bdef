package driver

// The front end as cmodelsize uses it.

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// IsSource reports whether a file is C or C++ by its name, and which.
func IsSource(file string) (mode Mode, ok bool) {
	switch languages[filepath.Ext(file)] {
	case "c", "cpp-output":
		return C, true
	case "c++", "c++-cpp-output":
		return CXX, true
	}
	return C, false
}

// Translate returns the IR that cmodel-cc would compile for a source, given these options.
func Translate(file string, options []string) ([]byte, error) {
	mode, _ := IsSource(file)
	j := newJob(mode)
	j.messages = os.Stderr
	if err := errors.Join(j.Parse(append(slices.Clip(options), "-emit-llvm")), j.file(file)); err != nil {
		return nil, err
	}
	if err := j.chooseMachine(); err != nil {
		return nil, err
	}
	s := j.sources[0]
	if err := errors.Join(j.checkBackEndOptions(s), j.chooseHardening(s)); err != nil {
		return nil, err
	}
	return j.translateToIR(s, stem(filepath.Base(file))+".o")
}
