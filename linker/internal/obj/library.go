package obj

import (
	"debug/elf"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
)

// Library is a shared library.
type Library struct {
	*elffile.Library
	Object *Object
	// IsListed says that the output names it. Otherwise only another library does.
	IsListed bool
	Position int   // among the libraries of the command line
	Requires []int // the globals that it refers to, and not weakly
	// Missing are those that it depends on and that were not found.
	Missing   []string
	byVersion map[versionedName]int // see Find
}

type versionedName struct {
	name, version string
	defined       bool
}

func (lib *Library) VersionOf(i int) uint16 { return lib.Version(lib.Object.Table.FirstGlobal + i) }

// Offers reports whether global i is a definition that a plain name means.
func (lib *Library) Offers(i int) bool {
	version := lib.VersionOf(i)
	return version&elffile.VersionHidden == 0 && version != elffile.VersionLocal &&
		lib.Object.Global(i).Section != elf.SHN_UNDEF
}

// Find returns the global that defines a name in a version.
func (lib *Library) Find(name, version string) (i int, found bool) {
	return lib.lookUp(versionedName{name, version, true})
}

// Uses reports whether the library refers to a name in a version.
func (lib *Library) Uses(name, version string) bool {
	_, found := lib.lookUp(versionedName{name, version, false})
	return found
}

func (lib *Library) lookUp(key versionedName) (i int, found bool) {
	if lib.byVersion == nil {
		lib.byVersion = map[versionedName]int{}
		for i, global := range lib.Object.Globals {
			if version := lib.VersionName(lib.VersionOf(i)); version != "" {
				lib.byVersion[versionedName{global.Name, version, lib.Object.Global(i).Section != elf.SHN_UNDEF}] = i
			}
		}
	}
	i, found = lib.byVersion[key]
	return i, found
}

// CheckThreadLocal holds global i against an object's definition, which will stand for it.
func (lib *Library) CheckThreadLocal(i int, def *Symbol) error {
	inLibrary := elf.ST_TYPE(lib.Object.Global(i).Info) == elf.STT_TLS
	if def.Object == nil || def.Hidden() || inLibrary == (def.Type == elf.STT_TLS) {
		return nil
	}
	return Errorf(def.Object, "%s is thread-local in only one of this file and %s", def, lib.Object).About(def)
}

// CommonClaim is what a library's definition does to a common of the same name.
type CommonClaim uint8

// The claims.
const (
	YieldsToCommon    CommonClaim = iota // it is weak, or a function
	SharesCommon                         // it is zeroed, so it may have been a common itself
	InitializesCommon                    // as Fortran's BLOCK DATA does
)

// ClaimOf returns that of global i.
func (lib *Library) ClaimOf(i int) CommonClaim {
	e, headers := lib.Object.Global(i), lib.Object.File.Headers
	switch kind := elf.ST_TYPE(e.Info); {
	case elf.ST_BIND(e.Info) == elf.STB_WEAK, kind == elf.STT_FUNC, kind == elf.STT_GNU_IFUNC:
		return YieldsToCommon
	case int(e.Section) < len(headers) && headers[e.Section].Type == elf.SHT_NOBITS && e.Size > 0:
		return SharesCommon
	}
	return InitializesCommon
}
