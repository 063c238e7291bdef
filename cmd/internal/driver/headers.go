package driver

// Which files clang has read for a source. To search those costs far less than to preprocess it again.

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A headerListing is the folder in which clang lists them. It leaves -MD and its like to the user, and takes two
// files: the list lacks system headers, and the graph those of -include.
type headerListing string

func (l headerListing) list() string  { return filepath.Join(string(l), "headers") }
func (l headerListing) graph() string { return filepath.Join(string(l), "headers.dot") }

func (l headerListing) flags() []string {
	return []string{
		"-Xclang", "-header-include-file", "-Xclang", l.list(), "-Xclang", "-dependency-dot", "-Xclang", l.graph(),
	}
}

// any reports whether the text of some header may pass a test. One that cannot be read may, such as one
// whose name clang has escaped, and so may those that were precompiled, which it does not list.
func (l headerListing) any(j *job, test func(text []byte) bool) bool {
	if j.usesPrecompiled() {
		return true
	}
	mayPass := func(name string, roots ...string) bool {
		isFound := false
		for _, root := range roots {
			text, err := source{name: root + name}.read()
			if test(text) {
				return true
			}
			isFound = isFound || err == nil
		}
		return !isFound
	}
	list, _ := os.ReadFile(l.list()) // there is none for a source that is preprocessed
	isRead := map[string]bool{}
	for line := range strings.Lines(string(list)) {
		name := strings.TrimSuffix(line, "\n")
		if !isRead[name] && mayPass(name, "") {
			return true
		}
		isRead[name] = true
	}
	graph, _ := os.ReadFile(l.graph())
	roots := append([]string{"", "/"}, j.valuesOf("--sysroot", "-isysroot")...) // a label has lost its root
	for line := range strings.Lines(string(graph)) {
		_, label, ok := strings.Cut(strings.TrimSuffix(line, "\"];\n"), `label="`)
		if ok && !isRead[label] && !isOfToolchain(label) && mayPass(label, roots...) {
			return true
		}
	}
	return false
}

var toolchainFolders = []string{
	"usr/include/bits/", "-linux-gnu/bits/", "-linux-gnu/include/bits/", "-linux-gnu/c++/", "-linux-gnu/include/c++/",
	"../include/c++/", "usr/include/c++/", "/lib/clang/",
}

// isOfToolchain knows most headers of the C and C++ libraries and of clang, which need no mend.
func isOfToolchain(path string) bool {
	return slices.ContainsFunc(toolchainFolders, func(folder string) bool { return strings.Contains(path, folder) })
}

// usesPrecompiled also knows the file that clang finds by itself, beside a header of -include.
func (j *job) usesPrecompiled() bool {
	for i := 1; i < len(j.frontEnd); i++ {
		switch j.frontEnd[i-1] {
		case "-include-pch":
			return true
		case "-include", "--include":
			for _, extension := range []string{".gch", ".pch"} {
				if _, err := os.Stat(j.frontEnd[i] + extension); err == nil {
					return true
				}
			}
		}
	}
	return false
}
