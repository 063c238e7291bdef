package script

import (
	"bytes"
	"iter"
	"path"
	"path/filepath"
	"strings"
)

// Index finds, among many globs, the few that may match a name. It knows each by its fixed
// prefix, or where too many share that, by some other text that every match must hold.
type Index struct {
	prefixes, inNames, inFiles trie
	isCrowded                  bool
}

type trie struct {
	numbers  []int32 // of the globs whose text ends here
	next     []byte
	children []*trie
}

func (t *trie) node(text string) *trie {
	for _, c := range []byte(text) {
		i := bytes.IndexByte(t.next, c)
		if i < 0 {
			i, t.next, t.children = len(t.next), append(t.next, c), append(t.children, new(trie))
		}
		t = t.children[i]
	}
	return t
}

// Add enters a glob under a number, with any that the name of a file must match too.
func (x *Index) Add(number int, g Glob, files ...Glob) {
	const few = 8
	best := x.prefixes.node(g.Prefix())
	try := func(t *trie, g Glob) {
		for text := range g.texts {
			if other := t.node(text); len(other.numbers) < len(best.numbers) {
				best = other
			}
		}
	}
	if len(best.numbers) >= few {
		x.isCrowded = true
		try(&x.inNames, g)
		for _, file := range files {
			try(&x.inFiles, file)
		}
	}
	best.numbers = append(best.numbers, int32(number))
}

// texts yields the parts between the wildcards.
func (g Glob) texts(yield func(string) bool) {
	for rest, end := g.Text, g.fixed; ; {
		if end > 0 && !yield(rest[:end]) || end == len(rest) {
			return
		}
		if _, behind, closed := strings.Cut(rest[end:], "]"); rest[end] == '[' && closed {
			rest = behind
		} else {
			rest = rest[end+1:]
		}
		end = NewGlob(rest).fixed
	}
}

// Candidates yields the numbers of the globs that may match a name in a file, which goes
// by the names of files. Each list keeps the order of Add.
func (x *Index) Candidates(name string, files [2]string) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		if x.prefixes.atStart(name, yield) && x.isCrowded && x.inNames.anywhere(name, yield) &&
			x.inFiles.anywhere(files[0], yield) {
			x.inFiles.anywhere(files[1], yield)
		}
	}
}

func (t *trie) atStart(name string, yield func([]int32) bool) bool {
	for at := 0; t.numbers == nil || yield(t.numbers); at++ {
		i := 0
		for at < len(name) && i < len(t.next) && t.next[i] != name[at] {
			i++
		}
		if at == len(name) || i == len(t.next) {
			return true
		}
		t = t.children[i]
	}
	return false
}

func (t *trie) anywhere(name string, yield func([]int32) bool) bool {
	for at := 0; at < len(name) && t.next != nil; at++ {
		if !t.atStart(name[at:], yield) {
			return false
		}
	}
	return true
}

// FileNames is the set of the names by which a rule without wildcards may mean some files.
type FileNames map[string]bool

// Add enters a file.
func (set FileNames) Add(name string) {
	if name != "" {
		set[name], set[path.Base(filepath.ToSlash(name))] = true, true
	}
}
