package linker

import (
	"github.com/cmodelgen/cmodel/linker/internal/aarch64"
	"github.com/cmodelgen/cmodel/linker/internal/h8300"
	"github.com/cmodelgen/cmodel/linker/internal/ld"
	"github.com/cmodelgen/cmodel/linker/internal/m68k"
	"github.com/cmodelgen/cmodel/linker/internal/mips"
)

// targets returns the CPUs, made afresh for one link.
func targets() []*ld.Target {
	return []*ld.Target{
		aarch64.Target(),
		m68k.Target(),
		mips.BigEndian(), mips.LittleEndian(),
		h8300.Plain(), h8300.AdvancedH(), h8300.AdvancedS(), h8300.NormalH(), h8300.NormalS(),
	}
}
