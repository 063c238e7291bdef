package elffile

import (
	"debug/elf"
	"strings"
)

// ThreadLocalHelper finds a thread-local symbol of a shared library. Linkers rewrite calls of it.
const ThreadLocalHelper = "__tls_get_addr"

// CandidateMark follows the usual name of a section that the linker may move into a window.
const CandidateMark = ".auto"

// CandidateFamily reports whether a section holds one object that -G auto has
// left for the linker to place, and returns its name less that of the object.
func CandidateFamily(section string) (family string, ok bool) {
	usual, _, found := strings.Cut(section, CandidateMark+".")
	if !found || usual != ".data" && usual != ".bss" && usual != ".rodata" && usual != ".data.rel.ro" {
		return "", false
	}
	return section[:len(usual)+len(CandidateMark)+1], true
}

// The flags of sections that are loaded.
const (
	ReadOnly = elf.SHF_ALLOC
	Writable = elf.SHF_ALLOC | elf.SHF_WRITE
	Runnable = elf.SHF_ALLOC | elf.SHF_EXECINSTR
)

// usualSections are the names that imply a type and flags, also with a dot and more behind them.
var usualSections = []struct {
	names string
	kind  elf.SectionType
	flags elf.SectionFlag
}{
	{".text .init .fini .plt .ltext .gnu.linkonce.t", elf.SHT_PROGBITS, Runnable},
	{".bss .sbss .lbss .tinybss .noinit .persistent.bss .gnu.linkonce.b .gnu.linkonce.n", elf.SHT_NOBITS, Writable},
	{".data .data1 .sdata .ldata .got .persistent .gnu.linkonce.d .gnu.linkonce.p", elf.SHT_PROGBITS, Writable},
	{".rodata .rodata1 .lrodata .sdata2 .sbss2 .gnu.linkonce.r", elf.SHT_PROGBITS, ReadOnly},
	{".tdata", elf.SHT_PROGBITS, Writable | elf.SHF_TLS},
	{".tbss", elf.SHT_NOBITS, Writable | elf.SHF_TLS},
	{".preinit_array", elf.SHT_PREINIT_ARRAY, Writable},
	{".init_array", elf.SHT_INIT_ARRAY, Writable},
	{".fini_array", elf.SHT_FINI_ARRAY, Writable},
	{".note.GNU-stack", elf.SHT_PROGBITS, 0},
	{".note", elf.SHT_NOTE, 0},
}

// UsualSection returns what a name implies to an assembler, and whether that is anything.
func UsualSection(name string) (kind elf.SectionType, flags elf.SectionFlag, known bool) {
	for _, family := range usualSections {
		for start := range strings.SplitSeq(family.names, " ") {
			if InFamily(name, start) {
				return family.kind, family.flags, true
			}
		}
	}
	return elf.SHT_PROGBITS, 0, false
}

// InFamily reports whether a section is named by one of families, or by that, a dot and more.
func InFamily(section string, families ...string) bool {
	for _, family := range families {
		if rest, ok := strings.CutPrefix(section, family); ok && (rest == "" || rest[0] == '.') {
			return true
		}
	}
	return false
}

// IsLargeSection reports whether a section's name says that it may lie at any distance.
func IsLargeSection(name string) bool { return InFamily(name, ".lbss", ".ldata", ".lrodata", ".ltext") }
