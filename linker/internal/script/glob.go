package script

import (
	"path"
	"path/filepath"
	"strings"
)

// Glob is a name that may have the wildcards *, ? and [...]. A star matches slashes too.
type Glob struct {
	Text  string
	fixed int // the length of the part before the first wildcard
}

const wildcards = "*?["

// NewGlob compiles a pattern.
func NewGlob(text string) Glob {
	if i := strings.IndexAny(text, wildcards); i >= 0 {
		return Glob{text, i}
	}
	return Literal(text)
}

// NewSymbolGlob is [NewGlob] for the names of symbols, where a backslash makes the next character plain.
func NewSymbolGlob(text string) Glob {
	if !strings.Contains(text, `\`) {
		return NewGlob(text)
	}
	var name, pattern []byte
	isWild := false
	for i := 0; i < len(text); i++ {
		escaped := text[i] == '\\' && i+1 < len(text)
		if escaped {
			i++
		}
		c := text[i]
		name = append(name, c)
		if isWildcard := strings.IndexByte(wildcards, c) >= 0; isWildcard && escaped {
			pattern = append(pattern, '[', c, ']')
		} else {
			pattern, isWild = append(pattern, c), isWild || isWildcard
		}
	}
	if !isWild {
		return Literal(string(name))
	}
	return NewGlob(string(pattern))
}

// Literal returns the Glob that matches text alone.
func Literal(text string) Glob { return Glob{text, len(text)} }

// Prefix is what every match starts with.
func (g Glob) Prefix() string { return g.Text[:g.fixed] }

// IsLiteral reports whether g has no wildcards.
func (g Glob) IsLiteral() bool { return g.fixed == len(g.Text) }

// IsAny reports whether g is a lone star.
func (g Glob) IsAny() bool { return g.Text == "*" && g.fixed == 0 }

// Match reports whether name matches.
func (g Glob) Match(name string) bool {
	rest, ok := strings.CutPrefix(name, g.Prefix())
	return ok && match(g.Text[g.fixed:], rest)
}

// match backs up to the last star only, which keeps it from taking exponential time.
func match(pattern, name string) bool {
	afterStar, starEnd := "", -1
	for at := 0; ; {
		if pattern == "*" {
			return true
		}
		if strings.HasPrefix(pattern, "*") {
			pattern, afterStar, starEnd = pattern[1:], pattern[1:], at
			continue
		}
		if at == len(name) {
			return pattern == ""
		}
		if rest, ok := matchByte(pattern, name[at]); ok {
			pattern, at = rest, at+1
			continue
		}
		if starEnd < 0 {
			return false
		}
		starEnd++
		pattern, at = afterStar, starEnd
	}
}

func matchByte(pattern string, c byte) (rest string, ok bool) {
	if pattern == "" {
		return "", false
	}
	if pattern[0] == '[' {
		if set, rest, closed := strings.Cut(pattern[1:], "]"); closed {
			return rest, inSet(set, c)
		}
	}
	return pattern[1:], pattern[0] == '?' || pattern[0] == c
}

func inSet(set string, c byte) bool {
	negated := set != "" && (set[0] == '!' || set[0] == '^')
	if negated {
		set = set[1:]
	}
	for i := 0; i < len(set); i++ {
		low, high := set[i], set[i]
		if i+2 < len(set) && set[i+1] == '-' {
			high, i = set[i+2], i+2
		}
		if low <= c && c <= high {
			return !negated
		}
	}
	return negated
}

// FilePattern selects objects: "file", "archive:member", "archive:" or ":file".
type FilePattern struct {
	Archive, File Glob
	split         bool
}

func newFilePattern(text string) FilePattern {
	archive, file, split := strings.Cut(text, ":")
	if !split {
		return FilePattern{File: NewGlob(text)}
	}
	if file == "" {
		file = "*"
	}
	return FilePattern{NewGlob(archive), NewGlob(file), true}
}

// IsAny reports whether the pattern selects every object.
func (p FilePattern) IsAny() bool { return !p.split && p.File.IsAny() }

// Name returns the one file that the pattern names, or "" if it has wildcards or names members.
func (p FilePattern) Name() string {
	if p.split || !p.File.IsLiteral() {
		return ""
	}
	return p.File.Text
}

// Match reports whether the pattern selects a file, which is a member of
// archive unless that is empty.
func (p FilePattern) Match(archive, file string) bool {
	if p.split {
		return p.Archive.matchPath(archive) && p.File.matchPath(file)
	}
	return p.File.matchPath(file) || p.File.IsLiteral() && p.File.matchPath(archive)
}

// Excludes is Match for EXCLUDE_FILE, where wildcards may stand for an archive even without a colon.
func (p FilePattern) Excludes(archive, file string) bool {
	return p.Match(archive, file) || !p.split && archive != "" && p.File.matchPath(archive)
}

// matchPath lets a plain name stand for a file that a search found in some folder.
func (g Glob) matchPath(name string) bool {
	return g.Match(name) || g.IsLiteral() && name != "" && g.Text == path.Base(filepath.ToSlash(name))
}
