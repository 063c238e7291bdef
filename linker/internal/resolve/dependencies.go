package resolve

// The libraries that libraries need. The loader will bring them in, so they may
// use the program's definitions and satisfy each other, though not the program.

import (
	"debug/elf"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// checksLibraries reports whether a library's undefined symbol is an error.
func (pr *Program) checksLibraries() bool {
	policy := pr.Options.UnresolvedShared
	return policy == ldflags.Forbid || policy == ldflags.Default && !pr.Shared
}

func (pr *Program) openDependencies() error {
	if pr.Shared && !pr.checksLibraries() {
		return nil
	}
	for ; pr.librariesOpened < len(pr.Libraries); pr.librariesOpened++ {
		by := pr.Libraries[pr.librariesOpened]
		for _, name := range by.Needed {
			if err := pr.openDependency(name, by); err != nil {
				return err
			}
		}
	}
	return nil
}

func (pr *Program) openDependency(name string, by *obj.Library) error {
	isOpen := slices.ContainsFunc(pr.Libraries, func(lib *obj.Library) bool { return goesBy(lib, name) })
	if isOpen || name == pr.Soname {
		return nil
	}
	lib := pr.findDependency(strings.Clone(name), by) // Files outlasts the library that names it
	if lib == nil {
		misses := func(lib *obj.Library) bool { return slices.Contains(lib.Missing, name) }
		warned := slices.ContainsFunc(pr.Libraries, misses)
		if by.Missing = append(by.Missing, name); !warned && pr.checksLibraries() {
			pr.Warnf("%s needs %s, which was not found; name its folder with -rpath-link", by.Object, name)
		}
		return nil
	}
	if slices.Contains(pr.Libraries, lib) {
		return nil
	}
	if lib.Soname == "" {
		lib.Soname = name
	}
	pr.Libraries, pr.Files = append(pr.Libraries, lib), append(pr.Files, lib.Object.Name)
	return pr.addLibrarySymbols(lib)
}

func goesBy(lib *obj.Library, name string) bool {
	return lib.Soname == name || lib.Object.Name == name || filepath.Base(lib.Object.Name) == name
}

// findDependency prefers a library of the command line that --as-needed passed over.
func (pr *Program) findDependency(name string, by *obj.Library) *obj.Library {
	for _, file := range pr.lazy {
		if file.library != nil && goesBy(file.library, name) {
			return file.library
		}
	}
	if strings.Contains(name, "/") {
		return pr.libraryAt(name)
	}
	for _, dirs := range pr.loader.DependencyPaths(&pr.Options, by, pr.RunPath(), pr.searchDirs) {
		for _, dir := range dirs() {
			if lib := pr.libraryAt(filepath.Join(dir, name)); lib != nil {
				return lib
			}
		}
	}
	return nil
}

// libraryAt returns nil unless the file is a shared library for the link's CPU.
func (pr *Program) libraryAt(path string) *obj.Library {
	if !pr.loader.IsFile(path) {
		return nil
	}
	src := pr.sourceAt(path)
	if pr.loader.Load(src); src.Err != nil || src.Object == nil || !pr.suits(src) {
		return nil
	}
	return src.Object.Library
}

// RunPath is where the loader will look for libraries, with no folder twice.
func (pr *Program) RunPath() string {
	if len(pr.Options.RunPaths) == 0 {
		return os.Getenv("LD_RUN_PATH")
	}
	var dirs []string
	for dir := range strings.SplitSeq(strings.Join(pr.Options.RunPaths, ":"), ":") {
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(dirs, ":")
}

// unmetByLibraries lists what libraries require and the loader would not find.
func (pr *Program) unmetByLibraries() (unmet []UndefinedUse) {
	if !pr.checksLibraries() {
		return nil
	}
	for _, lib := range pr.Libraries {
		by := lib.Object.Name
		if lib.Missing != nil {
			by += ", which needs the missing " + strings.Join(lib.Missing, " and ")
		}
		for _, i := range lib.Requires {
			sym, version := pr.Symbols.Find(lib.Object.Globals[i]), lib.VersionName(lib.VersionOf(i))
			switch {
			case sym.Kind == obj.Defined && !sym.Hidden():
			case version != "":
				if !pr.hasVersion(sym, version) {
					unmet = append(unmet, UndefinedUse{Symbol: pr.Intern(sym.Name + "@" + version), by: by})
				}
			case sym.Kind == obj.Undefined && !sym.Has(obj.DefinedInLibs) &&
				!(sym.Has(obj.Required) && pr.MayStayUndefined(sym)):
				unmet = append(unmet, UndefinedUse{Symbol: sym, by: by})
			}
		}
	}
	return unmet
}

func (pr *Program) hasVersion(sym *obj.Symbol, version string) bool {
	if sym.Kind == obj.Shared && sym.Object.Library.VersionName(sym.Version) == version {
		return true
	}
	if own := pr.Lookup(sym.Name + "@" + version); own != nil && own.Kind == obj.Defined {
		return true
	}
	return pr.librariesDefine(sym.Name, version)
}

func (pr *Program) librariesDefine(name, version string) bool {
	return slices.ContainsFunc(pr.Libraries, func(lib *obj.Library) bool {
		_, found := lib.Find(name, version)
		return found
	})
}

// CheckLibraryUses refuses a definition that a library requires, but cannot see or use.
func (pr *Program) CheckLibraryUses() error {
	var errs []error
	for _, lib := range pr.Libraries {
		for _, i := range lib.Requires {
			sym := pr.Symbols.Find(lib.Object.Globals[i])
			switch {
			case sym.Kind != obj.Defined, len(errs) == obj.MaxErrors:
			case !sym.Hidden():
				if err := lib.CheckThreadLocal(i, sym); err != nil {
					errs = append(errs, err)
				}
			case !pr.Shared && !sym.Has(obj.DefinedInLibs) && lib.VersionOf(i) <= elffile.VersionGlobal:
				how := "its definition is hidden; give it default visibility"
				if sym.Has(obj.Aliased) {
					how = "only an old version of it is defined"
				} else if sym.Visibility == elf.STV_DEFAULT {
					how = "a version script or --exclude-libs keeps it local"
				}
				e := obj.Errorf(sym.Object, "%s needs %s, but %s", lib.Object, sym, how)
				errs = append(errs, e.OfKind(obj.Unresolved).About(sym))
			}
		}
	}
	return errors.Join(errs...)
}

// indirectDefiner returns a library that defines sym, but that the command line does not name.
func (pr *Program) indirectDefiner(sym *obj.Symbol) *obj.Library {
	for _, lib := range pr.Libraries {
		for i, name := range lib.Object.Globals {
			if !lib.IsListed && name.Name == sym.Name && lib.Offers(i) {
				return lib
			}
		}
	}
	return nil
}
