package m68k

// Not every gcc for the 68000 returns its results as that for Linux does under -m68000.

import (
	"bytes"
	"debug/elf"

	"github.com/cmodelgen/cmodel/internal/object/calltab"
	mc "github.com/cmodelgen/cmodel/isa/m68k"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// passesOtherwise goes by signs, since no object states its convention. gcc for Linux
// always says whether it needs an executable stack, and gcc for a bare machine never does.
func passesOtherwise(o *obj.Object) (traits calltab.Traits) {
	var fromGCC, forLinux bool
	for i := range o.File.Headers {
		switch h := &o.File.Headers[i]; {
		case h.Flags&elf.SHF_EXECINSTR != 0 && o.File.Flags != mc.Plain68000 && usesFPU(o.File.Contents(h)):
			traits |= calltab.FloatResult
		case o.File.SectionName(h) == ".comment":
			fromGCC = bytes.Contains(o.File.Contents(h), []byte("GCC: "))
		case o.File.SectionName(h) == obj.StackNoteName:
			forLinux = true
		}
	}
	if fromGCC && !forLinux {
		traits |= calltab.AddressedResult
	}
	return traits
}

// usesFPU looks for the word that starts the 68881's moves and arithmetic.
func usesFPU(code []byte) bool {
	const high, lowBelow = 0xf2, 0x40
	for i := 0; i+1 < len(code); i += 2 {
		if code[i] == high && code[i+1] < lowBelow {
			return true
		}
	}
	return false
}
