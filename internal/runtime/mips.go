package runtime

import (
	"debug/elf"
	"encoding/binary"
	"errors"

	"github.com/cmodelgen/cmodel/internal/object/mipsabi"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

var mipsPlatform, mipselPlatform = mipsNamed("mips"), mipsNamed("mipsel")

func mipsNamed(name string) Platform {
	return Platform{
		Name:       name,
		Header:     "mips.h",
		ClangFlags: []string{"--target=" + name + "-linux-gnu", "-march=mips1", "-mno-abicalls"},
		entry:      "__start",
		routines:   "mips.s",
		suit:       mipsSuit,
		ownCaches:  func(o models.Options) bool { return o.CPU != models.MIPS32 },
		systems:    map[linker.Format]system{linker.PSEXE: playstation},
	}
}

func mipsSuit(o *models.Options, foreign *elf.File) {
	var flags mipsabi.ABIFlags
	if s := foreign.SectionByType(mipsabi.SectionABIFlags); s != nil && binary.Read(s.Open(), foreign.ByteOrder, &flags) == nil {
		o.SoftFloat = o.SoftFloat || flags.FloatABI == mipsabi.SoftFloat
	}
}

var playstation = system{
	services: map[string]string{
		"_write": "__cmodel_playstation_write", "_exit": halt, "_sbrk": heapBelowStack,
		clearCache: "__cmodel_playstation_clear_cache",
	},
	routines:  "playstation.s",
	delaySlot: "nop\n",
	check: func(o models.Options) error {
		if !o.SoftFloat || o.CPU == models.MIPS32 {
			return errors.New("the PlayStation has MIPS I and no floating-point unit: compile with -march=r3000 -msoft-float")
		}
		return nil
	},
}
