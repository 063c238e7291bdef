package runtime

import "github.com/cmodelgen/cmodel/linker"

var m68kPlatform = Platform{
	Name:       "m68k",
	Header:     "m68k.h",
	ClangFlags: []string{"--target=m68k-cmodel-linux-gnu", "-m68000"},
	systems:    m68kSystems,
	entry:      "_start",
	routines:   "m68k.s",
}

// The rest of the Atari ST and the Amiga is in src/computers.c.
var m68kSystems = map[linker.Format]system{
	linker.TOS: {
		services: map[string]string{
			"_read": "__cmodel_tos_read", "_write": "__cmodel_tos_write", "_exit": "__cmodel_tos_exit",
			"_sbrk": heapBelowStack,
		},
		routines: "atari.s",
	},
	linker.Hunk: {
		services: map[string]string{
			"_read": "__cmodel_amiga_read", "_write": "__cmodel_amiga_write", "_exit": "__cmodel_amiga_exit",
			"_sbrk":            "__cmodel_amiga_sbrk",
			"_mask_interrupts": "__cmodel_amiga_disable", "_restore_interrupts": "__cmodel_amiga_enable",
		},
		routines: "amiga.s",
	},
}
