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

// any reports whether the text of some header passes a test.
func (l headerListing) any(j *job, test func(text []byte) bool) bool {
	list, _ := os.ReadFile(l.list()) // there is none for a source that is preprocessed
	graph, _ := os.ReadFile(l.graph())
	names := strings.Split(string(list), "\n")
	for line := range strings.Lines(string(graph)) {
		if _, label, ok := strings.Cut(line, `label="`); ok && !isOfToolchain(label) {
			// A label has lost the system's root.
			label = strings.TrimSuffix(label, "\"];\n")
			for _, root := range j.systemRoots() {
				names = append(names, root+label)
			}
		}
	}
	slices.Sort(names)
	return slices.ContainsFunc(slices.Compact(names), func(name string) bool {
		text, _ := source{name: name}.read()
		return test(text)
	})
}

// isOfToolchain knows most headers of the C and C++ libraries and of clang, which need no mend.
func isOfToolchain(path string) bool {
	return strings.Contains(path, "/bits/") || strings.Contains(path, "/include/c++/") ||
		strings.Contains(path, "/lib/clang/")
}

func (j *job) systemRoots() []string {
	roots := []string{"", "/"}
	for i, flag := range j.frontEnd {
		if i > 0 && (j.frontEnd[i-1] == "--sysroot" || j.frontEnd[i-1] == "-isysroot") {
			roots = append(roots, flag)
		}
	}
	return roots
}
