package obj

// Names that have a meaning.

import (
	"debug/elf"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
)

// The sections that speak to the linker, or that it replaces.
const (
	StackNoteName    = ".note.GNU-stack"
	PropertyNoteName = ".note.gnu.property"
	BuildIDName      = ".note.gnu.build-id"
	WarningPrefix    = ".gnu.warning"
)

func IsDebug(name string) bool { return HasAnyPrefix(name, ".debug", ".zdebug", ".stab", ".line") }

func HasAnyPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) })
}

func IsIdentifier(name string) bool {
	for i := range len(name) {
		if !IsIdentifierByte(name[i]) {
			return false
		}
	}
	return name != ""
}

func IsIdentifierByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// GOTSymbol names the GOT pointer, and ModuleBaseSymbol the start of the thread-local block.
const GOTSymbol, ModuleBaseSymbol = elffile.GOTSymbol, "_TLS_MODULE_BASE_"

const (
	RelrSymbol    = "__relr_start"
	HeadersSymbol = "__ehdr_start"
)

// These are the sections by which scripts know commons.
const CommonName, LargeCommonName = "COMMON", "LARGE_COMMON"

func ArrayName(kind elf.SectionType) string {
	return "." + strings.ToLower(strings.TrimPrefix(kind.String(), "SHT_"))
}
