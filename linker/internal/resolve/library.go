package resolve

// Shared libraries as inputs.

import (
	"cmp"
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

func (pr *Program) addLibrary(o *obj.Object, mode ldflags.Mode) error {
	if err := pr.checkCPU(o); err != nil {
		return err
	}
	switch {
	case pr.Relocatable:
		return obj.Errorf(o, "a shared library cannot be part of an object; leave it for the final link")
	case mode.Static:
		return obj.Errorf(o,
			"a shared library cannot be linked statically; name its archive, or put -Bdynamic before it")
	case pr.CPU.PLT == nil:
		return obj.Errorf(o, "shared libraries are not supported for %s; link statically", pr.CPU.Name)
	}
	lib := o.Library
	lib.Soname = cmp.Or(lib.Soname, o.Member)
	pr.librariesNamed++
	if err := pr.takeOrDefer(lib, mode); err != nil || !mode.CopyNeeded {
		return err
	}
	return pr.copyNeeded(lib, map[*obj.Library]bool{})
}

func (pr *Program) takeOrDefer(lib *obj.Library, mode ldflags.Mode) error {
	if !mode.AsNeeded {
		return pr.dependOn(lib, pr.librariesNamed)
	}
	// It is like an archive with one member: until it is taken, its symbols count for nothing.
	file := lazyFile{library: lib, position: pr.librariesNamed}
	pr.lazy = append(pr.lazy, file)
	return pr.takeIfNeeded(file)
}

func (pr *Program) takeIfNeeded(file lazyFile) error {
	if earlier := pr.libraryNamed(file.library.Soname); earlier != nil && earlier.IsListed ||
		!pr.isNeeded(file.library) {
		return nil
	}
	return pr.dependOn(file.library, file.position)
}

// isNeeded reports whether a library defines what an object lacks, or what
// another library lacks that will not bring it along.
func (pr *Program) isNeeded(lib *obj.Library) bool {
	comesAlong := slices.ContainsFunc(pr.Libraries, func(by *obj.Library) bool {
		return slices.Contains(by.Needed, lib.Soname)
	})
	for i, name := range lib.Object.Globals {
		sym := pr.Symbols.Find(name)
		switch {
		case sym == nil, sym.Visibility != elf.STV_DEFAULT,
			sym.Kind != obj.Undefined && sym.Kind != obj.Common, !lib.Offers(i):
		case sym.Kind == obj.Common:
			if lib.ClaimOf(i) == obj.InitializesCommon {
				return true
			}
		case sym.Has(obj.Required) && sym.Has(obj.Mentioned),
			sym.Has(obj.SoughtByLibs) && !sym.Has(obj.Forgone) && !comesAlong:
			return true
		}
	}
	return slices.ContainsFunc(pr.versionUses, func(sym *obj.Symbol) bool {
		if !isSought(sym) {
			return false
		}
		_, found := lib.Find(splitVersion(sym))
		return found
	})
}

func (pr *Program) dependOn(lib *obj.Library, position int) error {
	if earlier := pr.libraryNamed(lib.Soname); earlier == nil {
		pr.Libraries = append(pr.Libraries, lib)
	} else if lib = earlier; lib.IsListed {
		return nil
	}
	lib.IsListed, lib.Position = true, position
	pr.librariesTaken++
	if pr.Options.Trace {
		fmt.Fprintln(&pr.Report, lib.Object.Name)
	}
	return pr.addLibrarySymbols(lib)
}

func (pr *Program) addLibrarySymbols(lib *obj.Library) error {
	o := lib.Object
	lib.Requires = nil
	for i, name := range o.Globals {
		e, sym := o.Global(i), pr.Symbols.Intern(name)
		defines := e.Section != elf.SHN_UNDEF
		if defines {
			if lib.VersionOf(i) != elffile.VersionLocal {
				sym.Flags |= obj.DefinedInLibs
			}
			if !lib.Offers(i) {
				continue
			}
		}
		if sym.Flags |= obj.SeenInLibs; sym.Has(obj.Traced) {
			pr.trace(o, sym, defines)
		}
		switch {
		case defines:
			if err := pr.offer(lib, sym, i); err != nil {
				return err
			}
		case elf.ST_BIND(e.Info) != elf.STB_WEAK:
			if lib.Requires = append(lib.Requires, i); lib.VersionOf(i) <= elffile.VersionGlobal {
				sym.Flags |= obj.SoughtByLibs
			}
		}
	}
	for _, sym := range pr.versionUses {
		supplyVersion(lib, sym)
	}
	return nil
}

// offer weighs a library's definition against what is known of its name.
func (pr *Program) offer(lib *obj.Library, sym *obj.Symbol, i int) error {
	if sym.Visibility != elf.STV_DEFAULT {
		return nil
	}
	switch sym.Kind {
	case obj.Undefined:
		if lib.IsListed || !sym.Has(obj.Required) {
			supply(lib, sym, i)
		}
		return nil
	case obj.Shared:
		if lib.ClaimOf(i) == obj.SharesCommon && sym.Object.Library.ClaimOf(int(sym.Value)) == obj.SharesCommon {
			sym.Size = max(sym.Size, lib.Object.Global(i).Size)
		}
		return nil
	}
	err := lib.CheckThreadLocal(i, sym)
	if sym.Kind == obj.Common {
		pr.meetCommon(sym, lib, i)
	}
	return err
}

// meetCommon settles between a common and a library's global i.
func (pr *Program) meetCommon(sym *obj.Symbol, lib *obj.Library, i int) {
	e := lib.Object.Global(i)
	switch lib.ClaimOf(i) {
	case obj.SharesCommon:
		align := max(lib.Object.File.Headers[e.Section].Align, 1)
		if e.Value != 0 {
			align = min(align, e.Value&-e.Value)
		}
		sym.Size, sym.Value = max(sym.Size, min(e.Size, obj.MaxSectionSize)), max(sym.Value, align)
	case obj.InitializesCommon:
		pr.checkCommon(sym, sym, &obj.Symbol{Object: lib.Object, Size: e.Size})
		if sym.Flags |= obj.Required; lib.IsListed {
			supply(lib, sym, i)
		} else { // The program must name the library whose values it uses.
			forgetLibrary(sym)
		}
	}
}

func (pr *Program) libraryNamed(soname string) *obj.Library {
	if i := slices.IndexFunc(pr.Libraries, func(lib *obj.Library) bool { return lib.Soname == soname }); i >= 0 {
		return pr.Libraries[i]
	}
	return nil
}

// supply defines sym as the library's global i. Value is that index: the
// address means nothing here.
func supply(lib *obj.Library, sym *obj.Symbol, i int) {
	o := lib.Object
	e := o.Global(i)
	if elf.ST_VISIBILITY(e.Other) == elf.STV_PROTECTED {
		sym.Flags |= obj.ProtectedInLib
	}
	sym.Kind, sym.Object, sym.Value, sym.Size = obj.Shared, o, uint64(i), e.Size
	sym.Type, sym.Other, sym.Version = elf.ST_TYPE(e.Info), e.Other&^obj.VisibilityMask, lib.VersionOf(i)
}

// supplyVersion resolves a reference to "name@VERSION", if it can.
func supplyVersion(lib *obj.Library, sym *obj.Symbol) {
	if sym.Kind != obj.Undefined || sym.Visibility != elf.STV_DEFAULT || !lib.IsListed {
		return
	}
	if i, found := lib.Find(splitVersion(sym)); found {
		supply(lib, sym, i)
	}
}

func splitVersion(s *obj.Symbol) (name, version string) {
	name, version, _ = strings.Cut(s.Name, "@")
	return name, version
}

// settleLibraries runs when all inputs are read.
func (pr *Program) settleLibraries() {
	if len(pr.Libraries) == 0 {
		return
	}
	slices.SortStableFunc(pr.Libraries, func(a, b *obj.Library) int { return cmp.Compare(a.Position, b.Position) })
	for _, sym := range pr.Symbols.All {
		if sym.Kind != obj.Shared || !sym.Has(obj.Mentioned) {
			continue
		}
		if sym.Bind = elf.STB_WEAK; sym.Has(obj.Required) {
			sym.Bind = elf.STB_GLOBAL
		}
		if !sym.Object.Library.IsListed { // versions can be asked only of a library that the output names
			sym.Version = elffile.VersionGlobal
		}
		if sym.Visibility != elf.STV_DEFAULT {
			forgetLibrary(sym)
		}
	}
}

func forgetLibrary(s *obj.Symbol) {
	s.Kind, s.Object, s.Value, s.Size, s.Version = obj.Undefined, nil, 0, 0, elffile.VersionGlobal
	if s.Has(obj.Required) {
		s.Bind = elf.STB_GLOBAL
	}
}
