// Package m68k is the linker's knowledge of the 68000.
//
// A reference is an absolute address of 16 or 32 bits, or a distance of 8 or 16; the
// short address is extended by its sign. Programs are static, with no thunks and no
// thread-local data. Short references to the GOT reach 32 KiB on each side of its pointer.
package m68k

import (
	"strings"
	"sync"

	mc "github.com/cmodelgen/cmodel/isa/m68k"
	"github.com/cmodelgen/cmodel/linker/internal/cpu"
	"github.com/cmodelgen/cmodel/linker/internal/image"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/relax"
	"github.com/cmodelgen/cmodel/linker/internal/resolve"
	"github.com/cmodelgen/cmodel/linker/internal/tables"
)

// Target describes the CPU for one link.
func Target() *cpu.Target {
	return &cpu.Target{
		CPU: obj.CPU{
			Identity:   obj.Identify("m68k"),
			Emulations: []string{"m68kelf", "m68klinux"},
			BFDNames:   []string{"elf32-m68k"},
			ImageBase:  0x80000000,
			PageSize:   0x2000,

			PassesOtherwise: passesOtherwise,

			GOT:    obj.GOT{Reserved: 1, Reach: 1 << 15},
			Loader: obj.LoaderRelocs{Relative: mc.RelRelative},
		},
		Resolve: resolve.Hooks{MergeABIs: checkCPUs},
		Tables:  tables.Hooks{RewriteRelocs: separateBiases},
		Relax:   relax.Hooks{Examine: examine, SharesStubs: true},
		Image:   image.Hooks{PatchCode: checkFields},
	}
}

// checkCPUs warns of code that was assembled for a later CPU, among code that was not.
func checkCPUs(pr *resolve.Program) error {
	const mostNamed = 8
	var later []string
	entered := sync.OnceValue(func() map[*obj.Section]bool { return enteredSections(pr) })
	for _, o := range pr.Objects {
		switch {
		case o.File == nil:
		case o.File.Flags == mc.Plain68000:
			pr.Flags = mc.Plain68000
		case hasCode(o, entered):
			later = append(later, o.Name)
		}
	}
	if len(later) == 0 || pr.Flags == 0 {
		return nil
	}
	if len(later) > mostNamed {
		later = append(later[:mostNamed], "and more")
	}
	if !pr.CPUOptions.AllowMismatch {
		pr.Warnf("%s: built for the 68020 or another later CPU, so it may not run on a 68000; build it with -m68000",
			strings.Join(later, ", "))
	}
	pr.Flags = 0
	return nil
}
