package obj

import (
	"debug/elf"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// Symbol is a local symbol of one object, or a global one that all share.
type Symbol struct {
	// What relocations read comes first, to share a cache line.
	Section *Section // nil if it is absolute or not defined here
	Final   uint64   // its address, once it has the flag Settled
	Kind    SymbolKind
	// Preemptible says that the loader decides which definition is meant.
	Preemptible bool
	Other       uint8 // the CPU's own bits of st_other
	Flags       symbolFlags
	// Value is an offset in the input section, or an absolute value.
	Value             uint64
	Type              elf.SymType
	GOTSlot, PLTIndex int32 // one more than the index of its address slot, and of its entry

	Name        string
	Object      *Object // what defines it, or else first refers to it; nil for the linker
	Size        uint64
	Bind        elf.SymBind
	Visibility  elf.SymVis
	Version     uint16 // in the output, or for a Shared symbol in its library
	LoaderIndex uint32 // in .dynsym
}

// SymbolKind says where a symbol is defined.
type SymbolKind uint8

// The kinds of symbol.
const (
	Undefined SymbolKind = iota
	Defined
	Shared // in a shared library
	Common // until resolving gives it a section; Value is its alignment
)

type symbolFlags uint32

const (
	Mentioned      symbolFlags = 1 << iota // by an object, a script or an option
	Required                               // by an object or option, and not weakly
	SoughtByLibs                           // a shared library requires it
	SeenInLibs                             // a shared library defines it or refers to it
	DefinedInLibs                          // in any version
	Forgone                                // the link can do without it, so archives are not searched again for it
	DefaultVersion                         // its name had "@@VERSION"
	VersionUse                             // it is a reference to "name@VERSION"
	Aliased                                // references go to another spelling of it
	Scripted                               // a script assigns to it
	Offered                                // a script has a PROVIDE for it
	Promised                               // a PROVIDE was reached while it was wanted, so no archive supplies it
	Wrapped                                // references go elsewhere
	Traced
	GroupTaken // the signature of a COMDAT group that is in the link
	Asked      // of whoever supplies what the inputs lack
	Exported
	Localized // by a version script or --exclude-libs
	ViaPLT    // its address is that of its PLT entry
	InDynsym
	SmallCommon
	LargeCommon
	Folded         // it has moved to code that is identical to its own
	ProtectedInLib // its library binds to its own definition
	// These spare a relocation against a global symbol a look at its section.
	Ordinary // it is in a live section, and not thread-local or indirect
	InCode
	Settled
)

func (s *Symbol) Has(flags symbolFlags) bool { return s.Flags&flags != 0 }

// IsUndefined reports whether nothing defines the symbol, not even a library.
func (s *Symbol) IsUndefined() bool { return s.Kind == Undefined }

// IsUndefinedWeak reports whether the symbol is null, unless the loader finds it.
func (s *Symbol) IsUndefinedWeak() bool { return s.Kind == Undefined && s.Bind == elf.STB_WEAK }

// IsAbsolute reports whether the symbol is defined as a plain number.
func (s *Symbol) IsAbsolute() bool { return s.Kind == Defined && s.Section == nil }

// IsIndirect reports whether the symbol is an IFUNC defined here, which only a PLT entry leads to.
func (s *Symbol) IsIndirect() bool { return s.Type == elf.STT_GNU_IFUNC && s.Kind == Defined }

// IsPlain reports whether calls and pointers lead to the symbol's own address.
func (s *Symbol) IsPlain() bool {
	return !s.Preemptible && !s.Has(ViaPLT) && s.Type != elf.STT_GNU_IFUNC
}

// Moves reports whether the symbol's address changes with the load address of a
// position-independent output. Absolute and undefined symbols stay put.
func (s *Symbol) Moves() bool { return s.Section != nil || s.Kind == Shared }

// Address returns the address of the definition plus an addend, in the current layout.
func (s *Symbol) Address(addend int64) uint64 {
	switch {
	case s.Has(Settled):
		return s.Final + uint64(addend)
	case s.Section == nil && s.Kind == Defined:
		return s.Value + uint64(addend)
	case s.Section == nil:
		return uint64(addend)
	case s.Type == elf.STT_SECTION, s.Section.AddendsMove:
		return s.Section.Address(s.Value + uint64(addend))
	}
	return s.Section.Address(s.Value) + uint64(addend)
}

// OutputSize is Size less the bytes that were deleted.
func (s *Symbol) OutputSize() uint64 {
	if s.Section != nil && s.Section.Relaxed {
		return s.Section.Moved.(CodeMap).Length(s.Value, s.Size)
	}
	return s.Size
}

func (s *Symbol) Hidden() bool {
	return s.Visibility == elf.STV_HIDDEN || s.Visibility == elf.STV_INTERNAL || s.Has(Localized)
}

func (s *Symbol) IsFunction() bool { return s.Type == elf.STT_FUNC || s.Type == elf.STT_GNU_IFUNC }

// hasOwnName tells functions and variables from sections, labels and mapping symbols.
func (s *Symbol) hasOwnName() bool {
	return s.Name != "" && s.Type != elf.STT_SECTION && s.Name[0] != '$' && !strings.HasPrefix(s.Name, ".L")
}

// String is the name for messages.
func (s *Symbol) String() string {
	switch {
	case s.Type == elf.STT_SECTION && s.Section != nil:
		return s.Section.Name
	case s.Name == "":
		return "an absolute address"
	}
	return Demangled(s.Name)
}

func Demangled(name string) string {
	const longest = 12 // as a power of two
	if !HasAnyPrefix(name, "_Z", "_R") || len(name) > 1<<longest {
		return name
	}
	return demangle.Filter(name, demangle.MaxLength(longest))
}

// Restrict keeps the stricter of two visibilities.
func (s *Symbol) Restrict(v elf.SymVis) {
	if v != elf.STV_DEFAULT && (s.Visibility == elf.STV_DEFAULT || v < s.Visibility) {
		s.Visibility = v
	}
}

func (s *Symbol) IsThreadLocal() bool {
	return s.Type == elf.STT_TLS || s.Section != nil && s.Section.Flags&elf.SHF_TLS != 0
}

// HasPLT reports whether the symbol has a PLT entry so far.
func (s *Symbol) HasPLT() bool { return s.PLTIndex != 0 }

// IsKnownByPLT reports whether the symbol's address is that of its PLT entry.
func (s *Symbol) IsKnownByPLT() bool { return s.Has(ViaPLT) }

// LoaderName leaves out the version, which has tables of its own.
func (s *Symbol) LoaderName() string {
	name, _, _ := strings.Cut(s.Name, "@")
	return name
}

// LoaderMayFind reports whether an undefined symbol can be left to the loader. It can be asked
// for a version only together with the library that has it.
func (s *Symbol) LoaderMayFind() bool {
	return s.Visibility == elf.STV_DEFAULT && !s.Has(VersionUse)
}
