package linker

import (
	"github.com/cmodelgen/cmodel/linker/internal/aarch64"
	"github.com/cmodelgen/cmodel/linker/internal/h8300"
	"github.com/cmodelgen/cmodel/linker/internal/ld"
	"github.com/cmodelgen/cmodel/linker/internal/m68k"
	"github.com/cmodelgen/cmodel/linker/internal/mips"
	"github.com/cmodelgen/cmodel/linker/internal/powerpc"
)

// targets returns the CPUs, made afresh for one link.
func targets() []*ld.Target {
	return append([]*ld.Target{
		aarch64.Target(),
		powerpc.Target(),
		m68k.Target(),
		mips.BigEndian(), mips.LittleEndian(),
	}, h8300.Targets()...)
}
