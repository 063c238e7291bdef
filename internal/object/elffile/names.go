package elffile

import "strings"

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
