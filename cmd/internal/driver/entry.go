package driver

// To gcc, main may take any parameters, and has its plain name in freestanding C++ too.
// clang knows only a standard main, or under -ffreestanding none.

import (
	"regexp"
	"slices"
	"strings"
)

var (
	mainWithOneParameter = regexp.MustCompile(`\w\s+main\s*\(\s*(\w+)[\w\s]*[\s*]\w+\s*\)`)
	standardMain         = regexp.MustCompile(`\bint\s+main\s*\(\s*(?:(?:void\s*)?\)|int\b[\w\s]*,[\w\s]*\bchar\b)`)
	mangledMain          = regexp.MustCompile(`(@|linkageName: ")_Z4main\w+`)
)

// hasOwnKindOfMain reports whether main takes something other than argc, as an SDK's start-up code may have it.
func hasOwnKindOfMain(text []byte) bool {
	match := mainWithOneParameter.FindSubmatch(text)
	return match != nil && string(match[1]) != "int"
}

// suitMain returns the job for a preprocessed source, and whether clang will mangle the name of its main.
func (j *job) suitMain(text []byte, language string) (_ *job, isMangled bool) {
	suited, isCXX := *j, strings.HasPrefix(language, "c++")
	switch {
	case j.namedTriple != "" && hasOwnKindOfMain(text):
		suited.frontEnd = append([]string{"-ffreestanding"}, j.frontEnd...)
	case !isCXX || !j.has("-ffreestanding"):
		return j, false
	case standardMain.Match(text):
		// Only a hosted main returns 0 from its end. The rest of what -ffreestanding means is kept.
		suited.frontEnd = slices.Concat([]string{"-fno-builtin"}, redefine("__STDC_HOSTED__", "0"), j.frontEnd,
			[]string{"-fhosted"})
		return &suited, false
	}
	return &suited, isCXX
}

// unmangleMain gives main the name by which start-up code calls it.
func unmangleMain(ir []byte) []byte { return mangledMain.ReplaceAll(ir, []byte("${1}main")) }
