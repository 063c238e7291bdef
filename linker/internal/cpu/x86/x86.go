// Package x86 is the linker's knowledge of x86-64.
//
// A displacement has 32 bits, and C libraries are compiled for no more. So their
// code, the GOT and small data must share a window of 2 GiB. What is large goes
// behind it, and calls leave the window through thunks. Thread-local variables
// lie below the thread pointer, %fs.
package x86

import (
	"debug/elf"
	"encoding/binary"

	"github.com/cmodelgen/cmodel/isa"
	x64 "github.com/cmodelgen/cmodel/isa/x86"
	"github.com/cmodelgen/cmodel/linker/internal/cpu"
	"github.com/cmodelgen/cmodel/linker/internal/image"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/reach"
	"github.com/cmodelgen/cmodel/linker/internal/relax"
	"github.com/cmodelgen/cmodel/linker/internal/tables"
)

var identity = obj.Identify("x86_64")

// Target describes the CPU for one link.
func Target() *cpu.Target {
	var plt linkageTable
	return &cpu.Target{
		CPU: obj.CPU{
			Identity:    identity,
			Emulations:  []string{"elf_x86_64"},
			BFDNames:    []string{"elf64-x86-64"},
			ImageBase:   0x400000,
			PageSize:    0x1000,
			Interpreter: "/lib64/ld-linux-x86-64.so.2",

			SeparateCode: true,

			PLT: &obj.PLT{
				CodeName: ".plt", SlotsName: ".got.plt", HasGOTPointer: true,
				Reserved: resolverSlot + 1, Reach: 1<<31 - entrySize,
			},
			TLS: obj.TLS{Below: true},
			Loader: obj.LoaderRelocs{
				Relative:   isa.Reloc(elf.R_X86_64_RELATIVE),
				GlobalData: isa.Reloc(elf.R_X86_64_GLOB_DAT),
				JumpSlot:   isa.Reloc(elf.R_X86_64_JMP_SLOT),
				Copy:       isa.Reloc(elf.R_X86_64_COPY),
				Indirect:   isa.Reloc(elf.R_X86_64_IRELATIVE),
				Module:     isa.Reloc(elf.R_X86_64_DTPMOD64),
				DTPOffset:  x64.RelDTPOff64,
				TPOffset:   x64.RelTPOff64,
				Descriptor: isa.Reloc(elf.R_X86_64_TLSDESC),
			},
		},
		Tables: tables.Hooks{
			Properties: properties, ForceProperties: forceProperties, AddSections: plt.addSections,
			RewriteRelocs: rewriteRelocs, MayBypassSlot: mayBypass, PLTSize: plt.size, PLTEntry: plt.entry,
		},
		Reach: reach.Hooks{
			Thunks:  &reach.Thunks{Align: thunkAlign, Size: thunkSize, Write: writeThunk},
			Detours: &detours,
		},
		Relax: relax.Hooks{SeparateBiases: separateBiases},
		Image: image.Hooks{WritePLT: plt.write, PatchCode: bypassSlots, Advice: advice},
	}
}

// The bytes by which the linker knows and rewrites instructions.
const (
	nop       = 0x90
	callRel   = 0xe8
	jumpRel   = 0xe9
	indirect  = 0xff // a call or jump, by its ModRM byte
	load      = 0x8b
	add       = 0x03
	lea       = 0x8d
	moveImm   = 0xc7
	addImm    = 0x81
	address32 = 0x67

	rexW, rexR, rexB = 0x48, 0x04, 0x01

	// A ModRM byte has a register or more of the opcode in bits 3 to 5.
	regShift, regMask        = 3, 7 << 3
	ripRelative, direct      = 0x05, 0xc0
	callThrough, jumpThrough = 2<<regShift | ripRelative, 4<<regShift | ripRelative
	pushMemory               = 6<<regShift | ripRelative

	// fieldSize is that of a displacement, which counts from its own end if it ends its instruction.
	fieldSize = 4
)

func rewriteRelocs(tb *tables.Tables, s *obj.Section) error {
	inCode := s.Executable()
	for i := range s.Relocs {
		r := &s.Relocs[i]
		if r.Type == x64.RelPC32 && inCode && isPlainBranch(tb, s, r) {
			r.Type = x64.RelPLT32
		}
		if r.Type == x64.RelPC32 && inCode && tb.LosesNull(s.Target(r)) {
			keepNull(s, r)
		}
		info := &x64.Relocs[r.Type]
		separateBias(s, r, info)
		if inCode && !tb.Shared && (info.To >= isa.ToTPOffset || r.Type == x64.RelTLSDescCall) {
			if err := relaxTLS(s, i); err != nil {
				return err
			}
		}
	}
	return nil
}

// separateBias takes out of an addend what does not belong to the target. An offset
// from a slot is no part of what the slot holds. The displacements of
// shortened code were seen when its site table was read.
func separateBias(s *obj.Section, r *obj.Reloc, info *isa.RelocInfo) {
	switch {
	case info.To.IsSlot() && r.Addend == int64(int32(r.Addend)):
		r.Addend, r.Bias = 0, r.Bias+int32(r.Addend)
	case !s.Relaxed:
		separateDisplacement(s, r)
	}
}

func separateBiases(s *obj.Section, relocs []obj.Reloc) {
	for i := range relocs {
		separateDisplacement(s, &relocs[i])
	}
}

// separateDisplacement has one name its target, where the assembler has named the
// four bytes before that. Those may go when the target's section shrinks.
func separateDisplacement(s *obj.Section, r *obj.Reloc) {
	if r.Bias == 0 && s.Executable() &&
		(r.Type == x64.RelPLT32 || r.Type == x64.RelPC32 && isDisplacement(s.Data, r) && !isInMerged(s.Target(r))) {
		r.Addend, r.Bias = r.Addend+fieldSize, -fieldSize
	}
}

// isDisplacement tells the field of an instruction from a word of a table among the code.
func isDisplacement(code []byte, r *obj.Reloc) bool {
	op := before(code, r, 1)
	return op != nil && (op[0]&^regMask == ripRelative || op[0] == callRel || isJump(code, r))
}

func isJump(code []byte, r *obj.Reloc) bool {
	const conditional = 0x80
	op, long := before(code, r, 1), before(code, r, 2)
	return op != nil && op[0] == jumpRel || long != nil && long[0] == escape && long[1]&0xf0 == conditional
}

// keepNull has LEA give an address that does not move: as an immediate, or else from the GOT,
// since there is no telling whether a narrower form has a prefix to change.
func keepNull(s *obj.Section, r *obj.Reloc) {
	switch op := before(s.Data, r, 2); {
	case op == nil || op[0] != lea || op[1]&^regMask != ripRelative:
	case wideOperation(s.Data, r) != nil:
		makeImmediate(s, r, moveImm)
		r.Type = x64.RelAbs32S
	case r.Addend+int64(r.Bias) == -fieldSize:
		before(s.Edit(), r, 2)[0], r.Type = load, x64.RelGOTPCRel
	}
}

// isInMerged reports whether an addend picks a piece of a section, and so must stay inside it.
func isInMerged(sym *obj.Symbol) bool {
	return sym.Type == elf.STT_SECTION && sym.Section != nil && sym.Section.Flags&elf.SHF_MERGE != 0
}

// before returns the bytes of an instruction that precede its field, or nil if there are too few.
func before(code []byte, r *obj.Reloc, count uint32) []byte {
	if r.Offset < count {
		return nil
	}
	return code[r.Offset-count : r.Offset]
}

// emit appends an instruction of 64 bits, with operands that are known to suit it.
func emit(dst []byte, op isa.Op, operands ...x64.Operand) []byte {
	in := x64.New(op, x64.Quad, operands...)
	dst, _, _ = x64.CPU.Encode(dst, &in)
	return dst
}

// aim sets the displacement that ends at an offset of code, whose address is start.
func aim(code []byte, start, end, target uint64) (reaches bool) {
	distance := int64(target - start - end)
	binary.LittleEndian.PutUint32(code[end-fieldSize:], uint32(distance))
	return x64.Relocs[x64.RelPC32].Field.Fits(distance)
}

// advice covers what no code model cures.
func advice(_ *image.Image, s *obj.Section, r *obj.Reloc) string {
	if to := x64.Relocs[r.Type].To; s.Executable() && (to == isa.ToTPOffset || to == isa.ToDTPOffset) {
		return "thread-local data must stay below 2 GiB; to fix it, keep a pointer there and allocate what is large"
	}
	return ""
}
