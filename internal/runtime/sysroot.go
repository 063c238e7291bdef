package runtime

// Finding a machine's own libraries.

import (
	"cmp"
	"debug/elf"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/target"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

const libc = "libc.so.6"

// System is the libraries that a machine, or a copy of its files, has for one CPU.
type System struct {
	root string
	port *glibcPort
	// dirs are the folders to search, and home the one with libc.
	dirs []string
	home string
}

// FindSystem looks for glibc under sysroot, which is empty for this machine.
func FindSystem(target *models.Target, sysroot string) (*System, error) {
	platform := Platforms()[target.Name]
	if platform == nil || platform.glibc == nil {
		return nil, fmt.Errorf("the system's C library needs dynamic linking, which %s lacks: use the embedded one",
			target.Name)
	}
	s, triple := &System{root: sysroot, port: platform.glibc}, platform.glibc.triple
	for _, dir := range []string{
		"usr/local/lib/" + triple, "lib/" + triple, "usr/lib/" + triple, "usr/" + triple + "/lib",
		"usr/local/lib64", "lib64", "usr/lib64", "usr/local/lib", "lib", "usr/lib",
	} {
		dir = filepath.Join(cmp.Or(sysroot, "/"), dir)
		if s.dirs = append(s.dirs, dir); s.home == "" && isFor(target, filepath.Join(dir, libc)) {
			s.home = dir
		}
	}
	if s.home == "" {
		return nil, fmt.Errorf("there is no %s for %s under %s: name a sysroot with glibc, or use the embedded one",
			libc, target.Name, cmp.Or(sysroot, "/"))
	}
	return s, nil
}

// Prefix returns the folder under which an emulator finds the loader and the libraries.
func (s *System) Prefix() string {
	if cross, ok := strings.CutSuffix(s.home, "/usr/"+s.port.triple+"/lib"); ok {
		return cross + "/usr/" + s.port.triple
	}
	return cmp.Or(s.root, "/")
}

func isFor(target *models.Target, path string) bool {
	f, err := elf.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	return suits(target, f)
}

func suits(t *models.Target, f *elf.File) bool {
	return f.Machine == target.Of(t).Machine && (f.Data == elf.ELFDATA2MSB) == t.CPU.BigEndian &&
		(f.Class == elf.ELFCLASS64) == (t.CPU.PointerSize == 8)
}

// TargetOf returns the CPU of the first of the inputs that is an object, or else this machine's.
func TargetOf(inputs []linker.Input) *models.Target {
	if s := surveyOf(inputs); s.first != nil {
		for _, name := range slices.Sorted(maps.Keys(Platforms())) {
			if target, _ := models.Lookup(name); suits(target, s.first) {
				return target
			}
		}
	}
	host, _ := models.Host()
	return host
}

// implied lists what is linked if it is used: parts of glibc, before and since it took most of them into libc,
// and the unwinder. The embedded atomics cannot stand for libatomic, since they know of no threads.
var implied = []string{"m", "pthread", "dl", "rt", "util", "atomic", "gcc_s"}

// Arguments returns the linker's arguments with those that bring in glibc.
func (s *System) Arguments(given []string) (args []string, err error) {
	var asked ldflags.Config
	if err := ldflags.Command(&asked).Parse(given); err != nil {
		return nil, err
	}
	dirs := slices.Concat(asked.SearchDirs, s.dirs)
	if s.root != "" {
		args = append(args, "--sysroot="+s.root)
	}
	for i := 0; i < len(given); i++ {
		name, isLibrary := strings.CutPrefix(given[i], "-l")
		if isLibrary && name == "" && i+1 < len(given) {
			i++
			name = given[i]
		}
		switch {
		case !isLibrary:
			args = append(args, given[i])
		case name == "c" || name == "gcc" || slices.Contains(implied, name):
		case !hasLinkName(dirs, name) && newest(dirs, name) != "":
			// Only a development package has the file without a version.
			args = append(args, newest(dirs, name))
		default:
			args = append(args, "-l", name)
		}
	}
	for _, dir := range s.dirs {
		args = append(args, "-L", dir)
	}
	args = append(args, "-Bdynamic", "--eh-frame-hdr", filepath.Join(s.home, libc), "--as-needed")
	return append(args, s.companions()...), nil
}

// companions returns the paths of the implied libraries that exist, and of the loader.
func (s *System) companions() (paths []string) {
	for _, name := range implied {
		paths = append(paths, newest([]string{s.home}, name))
	}
	if loader := filepath.Join(s.home, s.port.loader); exists(loader) {
		paths = append(paths, loader)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func hasLinkName(dirs []string, name string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		stem := filepath.Join(dir, "lib"+name)
		return exists(stem+".so") || exists(stem+".a")
	})
}

// newest returns libNAME.so.N with the highest N in the first folder that has any, or "".
func newest(dirs []string, name string) (path string) {
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		highest := -1
		for _, entry := range entries {
			suffix, ok := strings.CutPrefix(entry.Name(), "lib"+name+".so.")
			if version, err := strconv.Atoi(suffix); ok && err == nil && version > highest {
				path, highest = filepath.Join(dir, entry.Name()), version
			}
		}
		if path != "" {
			break
		}
	}
	return path
}

// Exports returns the names that glibc and its companions define.
func (s *System) Exports() map[string]bool {
	names := map[string]bool{}
	for _, path := range append(s.companions(), filepath.Join(s.home, libc)) {
		f, err := elf.Open(path)
		if err != nil {
			continue
		}
		symbols, _ := f.DynamicSymbols()
		f.Close()
		for _, symbol := range symbols {
			names[symbol.Name] = names[symbol.Name] || symbol.Section != elf.SHN_UNDEF
		}
	}
	return names
}
