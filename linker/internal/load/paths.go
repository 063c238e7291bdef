package load

// Where the libraries that libraries need may be.

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// Rooted expands a leading "=" or "$SYSROOT".
func Rooted(sysroot, path string) string {
	for _, prefix := range []string{"=", "$SYSROOT"} {
		if rest, ok := strings.CutPrefix(path, prefix); ok {
			return sysroot + rest
		}
	}
	return path
}

// DependencyPaths are GNU ld's, in its order, and then those of -L.
func (ld *Loader) DependencyPaths(
	c *ldflags.Resolving, by *obj.Library, runPath string, searchDirs []string,
) []func() []string {
	origin := filepath.Dir(by.Object.Name)
	libDir := "lib"
	if ld.Is64 {
		libDir = "lib64"
	}
	tokens := strings.NewReplacer("$ORIGIN", origin, "${ORIGIN}", origin, "$LIB", libDir, "${LIB}", libDir)
	split := func(root string, lists ...string) (dirs []string) {
		for _, list := range lists {
			for _, dir := range filepath.SplitList(list) {
				if filepath.IsAbs(dir) {
					dir = root + dir
				}
				dirs = append(dirs, tokens.Replace(Rooted(c.Sysroot, dir)))
			}
		}
		return dirs
	}
	return []func() []string{
		func() []string {
			return slices.Concat(split("", c.LinkPaths...), split(c.Sysroot, runPath),
				split("", os.Getenv("LD_LIBRARY_PATH")), split(c.Sysroot, by.RunPath))
		},
		func() []string {
			return split(c.Sysroot, configuredDirs(c.Sysroot, "/etc/ld.so.conf", map[string]bool{})...)
		},
		func() []string {
			triple := ld.CPU.Name + "-linux-gnu"
			usual := split(c.Sysroot, "/lib/"+triple, "/usr/lib/"+triple, "/"+libDir, "/usr/"+libDir,
				"/lib", "/usr/lib", "/usr/"+triple+"/lib")
			return slices.Concat(usual, split("", searchDirs...), []string{origin})
		},
	}
}

// configuredDirs reads the loader's list of folders, which need not exist.
func configuredDirs(sysroot, path string, seen map[string]bool) (dirs []string) {
	if seen[path] {
		return nil
	}
	seen[path] = true
	text, _ := os.ReadFile(sysroot + path)
	for line := range strings.Lines(string(text)) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		if len(words) == 0 || words[0] != "include" {
			dirs = append(dirs, words...)
			continue
		}
		for _, pattern := range words[1:] {
			if !filepath.IsAbs(pattern) {
				pattern = filepath.Join(filepath.Dir(path), pattern)
			}
			files, _ := filepath.Glob(sysroot + pattern)
			for _, file := range files {
				inside := strings.TrimPrefix(file, filepath.Clean(sysroot+"/"))
				dirs = append(dirs, configuredDirs(sysroot, filepath.Join("/", inside), seen)...)
			}
		}
	}
	return dirs
}

// LibraryNames returns those of the files that -lNAME may mean, best first.
func LibraryNames(name string, static bool) []string {
	if exact, ok := strings.CutPrefix(name, ":"); ok {
		return []string{exact}
	}
	if static {
		return []string{"lib" + name + ".a"}
	}
	return []string{"lib" + name + ".so", "lib" + name + ".a"}
}

// IsFile reports whether there is one at a path.
func (ld *Loader) IsFile(path string) bool {
	present, known := ld.present[path]
	if !known {
		info, err := os.Stat(path)
		present = err == nil && !info.IsDir()
		ld.present[path] = present
	}
	return present
}

// Search yields the path and the name of each file in the folders that has one of the names.
func (ld *Loader) Search(sysroot string, dirs, names []string) iter.Seq2[string, string] {
	return func(yield func(path, name string) bool) {
		for _, dir := range dirs {
			for _, name := range names {
				if path := filepath.Join(Rooted(sysroot, dir), name); ld.IsFile(path) && !yield(path, name) {
					return
				}
			}
		}
	}
}

// SearchAhead lets another worker load the first of those.
func (ld *Loader) SearchAhead(sysroot string, dirs, names []string) {
	for path := range ld.Search(sysroot, dirs, names) {
		ld.LoadAhead(ld.SourceAt(path))
		return
	}
}

// SourceAt returns the file at a path, which may not be loaded yet.
func (ld *Loader) SourceAt(path string) *Source {
	if ld.sources[path] == nil {
		ld.sources[path] = &Source{Name: path, OnDisk: true}
	}
	return ld.sources[path]
}
