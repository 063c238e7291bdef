package resolve

// Saying which symbols are undefined, who wants them, and what may have been meant.

import (
	"debug/elf"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// UndefinedUse is a reference to a symbol that nothing defines.
type UndefinedUse struct {
	Symbol  *obj.Symbol
	Section *obj.Section
	Offset  uint32
	by      string // if there is no section
}

// ReportUndefined adds to the uses that relocations make those of libraries and options.
func (pr *Program) ReportUndefined(uses []UndefinedUse) error {
	if !pr.checked {
		pr.checked, uses = true, append(uses, pr.unmetByLibraries()...)
		for _, name := range pr.Options.Required {
			if sym := pr.Intern(name); sym.Kind == obj.Undefined {
				uses = append(uses, UndefinedUse{Symbol: sym, by: "--require-defined"})
			}
		}
	}
	var symbols []*obj.Symbol
	bySymbol := map[*obj.Symbol][]UndefinedUse{}
	for _, use := range uses {
		if bySymbol[use.Symbol] == nil {
			symbols, pr.Undefined = append(symbols, use.Symbol), append(pr.Undefined, strings.Clone(use.Symbol.Name))
		}
		bySymbol[use.Symbol] = append(bySymbol[use.Symbol], use)
	}
	err := obj.JoinSome(len(symbols), obj.Unresolved, "undefined symbols", func(i int) *obj.Error {
		return pr.describeUndefined(onePerFunction(bySymbol[symbols[i]]))
	})
	if err != nil && pr.Options.WarnUnresolved {
		pr.Warnf("%v", err)
		return nil
	}
	return err
}

// onePerFunction keeps the first use in each function or variable, since one reference may have several relocations.
func onePerFunction(uses []UndefinedUse) []UndefinedUse {
	starts, indexed, seen := map[*obj.Section][]uint64{}, map[*obj.Object]bool{}, map[obj.Place]bool{}
	return slices.DeleteFunc(uses, func(use UndefinedUse) (again bool) {
		s := use.Section
		if s == nil {
			return false
		}
		if !indexed[s.Object] {
			indexed[s.Object] = true
			maps.Copy(starts, s.Object.SymbolStarts())
		}
		before, _ := slices.BinarySearch(starts[s], uint64(use.Offset)+1)
		holder := obj.Place{Section: s, Offset: uint64(before)}
		again, seen[holder] = seen[holder], true
		return again
	})
}

func (pr *Program) describeUndefined(uses []UndefinedUse) *obj.Error {
	const shown = 3
	sym := uses[0].Symbol
	e := obj.Errorf(nil, "undefined symbol: %s", sym).About(sym)
	for _, use := range uses[:min(shown, len(uses))] {
		if use.Section != nil {
			use.by = use.Section.Position(uint64(use.Offset))
		}
		e.Message += "\n  wanted by " + use.by
	}
	if len(uses) > shown {
		e.Message += fmt.Sprintf("\n  and in %s", obj.Plural(len(uses)-shown, "more place"))
	}
	if e.File = uses[0].by; uses[0].Section != nil {
		e.File = uses[0].Section.Object.Name
	}
	e.Message += pr.Suggest(sym)
	return e
}

// Suggest returns a line about what may have been meant by an undefined symbol, or "".
func (pr *Program) Suggest(sym *obj.Symbol) string {
	if sym.Hidden() && sym.Has(obj.SeenInLibs) {
		return "\n  it is declared hidden, so a shared library's definition cannot serve"
	}
	if lib := pr.indirectDefiner(sym); lib != nil {
		return fmt.Sprintf("\n  %s defines it, but only another library needs that; add it to the command line",
			lib.Object)
	}
	for _, o := range pr.Objects {
		for _, local := range o.Symbols {
			if local.Bind == elf.STB_LOCAL && local.Kind == obj.Defined && local.Name == sym.Name &&
				local.Type != elf.STT_FILE {
				return fmt.Sprintf("\n  %s has one, but it is local (static) there", o)
			}
		}
	}
	if name := pr.usualLibraryFor(sym); name != "" {
		return fmt.Sprintf("\n  lib%s defines it; add -l%[1]s", name)
	}
	inArchive := map[*obj.Symbol]string{}
	for _, file := range pr.lazy {
		for i := 0; file.archive != nil && i < len(file.archive.Symbols); i++ {
			inArchive[file.archive.Symbols[i]] = file.archive.Name
		}
	}
	names := make([]string, 0, len(pr.Symbols.All))
	where := func(other *obj.Symbol) string {
		if other.Kind == obj.Undefined {
			return inArchive[other]
		}
		return other.Object.String()
	}
	plain, _, isCxx := strings.Cut(sym.String(), "(")
	mangled := fmt.Sprint("_Z", len(plain), plain)
	for _, other := range pr.Symbols.All {
		if other == sym || where(other) == "" {
			continue
		}
		if isCxx && other.Name == plain {
			return fmt.Sprintf("\n  %s defines %s with C linkage; declare it extern \"C\"", where(other), plain)
		}
		if strings.HasPrefix(other.Name, mangled) {
			return fmt.Sprintf("\n  did you mean %s, which %s defines with C++ linkage?", other, where(other))
		}
		names = append(names, other.Name)
	}
	if near := cli.Nearest(sym.Name, names); near != "" {
		other := pr.Lookup(near)
		return fmt.Sprintf("\n  did you mean %s, which %s defines?", other, where(other))
	}
	return ""
}

// runtimeStandsFor reports whether the link has the runtime, and that serves for -lNAME.
func (pr *Program) runtimeStandsFor(name string) bool {
	library, ok := ldflags.RuntimeLibraries[name]
	return ok && pr.Missing != nil && (!library.IsCXX || pr.Runtime != ldflags.NoRuntime)
}

// leaveToRuntime reports whether it serves for -lNAME, and notes that. Its helpers go beyond another compiler's.
func (pr *Program) leaveToRuntime(name string, found bool) bool {
	serves := pr.runtimeStandsFor(name) && (!found || ldflags.RuntimeLibraries[name].Part == ldflags.Helpers)
	if serves {
		pr.LeftToRuntime = append(pr.LeftToRuntime, name)
	}
	return serves
}

// usualLibraryFor looks in the libraries that people most often forget.
func (pr *Program) usualLibraryFor(sym *obj.Symbol) string {
	for _, name := range []string{"c", "m", "stdc++", "atomic", "gomp", "gcc"} {
		if pr.runtimeStandsFor(name) {
			continue
		}
		src, err := pr.findLibrary(name, true)
		if err == nil && src.Archive != nil &&
			slices.ContainsFunc(src.Archive.Names, func(h obj.Hashed) bool { return h.Name == sym.Name }) {
			return name
		}
	}
	return ""
}

// MayStayUndefined reports whether the options leave a symbol to the loader.
func (pr *Program) MayStayUndefined(sym *obj.Symbol) bool {
	policy := pr.Options.Unresolved
	return sym.LoaderMayFind() && (policy == ldflags.Allow || policy == ldflags.Default && pr.Shared)
}
