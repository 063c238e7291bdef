package x86

// Thunks keep every register. The ABI would let them take r11, but gcc holds
// values there across calls to functions that it knows to leave it alone.

import (
	"debug/elf"
	"encoding/binary"

	x64 "github.com/cmodelgen/cmodel/isa/x86"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/reach"
	"github.com/cmodelgen/cmodel/linker/internal/tables"
)

const (
	thunkAlign = 8
	// noTrack lets a jump land on code that does not start with ENDBR64.
	noTrack = 0x3e
)

func thunkSize(rt *reach.Routes, t *reach.Thunk) uint64 { return uint64(len(thunkCode(rt.Tables, t))) }

func writeThunk(rt *reach.Routes, t *reach.Thunk, out []byte) { copy(out, thunkCode(rt.Tables, t)) }

func thunkCode(tb *tables.Tables, t *reach.Thunk) []byte {
	target := tb.Callee(t.Symbol, t.Addend)
	if tb.PIC() {
		return appendThunk(nil, t.Address(), target, false)
	}
	return binary.LittleEndian.AppendUint64(emit([]byte{noTrack}, x64.JMP, x64.At(x64.RIP, 0)), target)
}

// appendThunk appends a position-independent jump to target, or through it, for
// a buffer at addr. At a function's entry the flags and the red zone are free.
func appendThunk(dst []byte, addr, target uint64, through bool) []byte {
	r11, saved, sum := x64.Reg(x64.R11), x64.At(x64.RSP, -slotSize), x64.At(x64.RSP, -2*slotSize)
	dst = emit(dst, x64.MOV, r11, saved)
	dst = emit(dst, x64.LEA, x64.At(x64.RIP, 0), r11)
	distance := int64(target-addr) - int64(len(dst))
	dst = emit(dst, x64.MOV, r11, sum)
	dst = emit(dst, x64.MOVABS, x64.Imm(distance), r11)
	dst = emit(dst, x64.ADD, sum, r11)
	if through {
		dst = emit(dst, x64.MOV, x64.At(x64.R11, 0), r11)
	}
	dst = emit(dst, x64.MOV, r11, sum)
	dst = emit(dst, x64.MOV, saved, r11)
	return emit(append(dst, noTrack), x64.JMP, sum)
}

// isPlainBranch reports whether a PC32 is a branch to local code that a thunk may
// carry. GNU as gives that type to calls of static functions. A jump may lead to
// the cold part of its own function, which only a thunk that changes nothing suits.
func isPlainBranch(tb *tables.Tables, s *obj.Section, r *obj.Reloc) bool {
	op := before(s.Data, r, 1)
	if op == nil || op[0]&^regMask == ripRelative {
		return false
	}
	if sym := s.Target(r); sym.Bind != elf.STB_LOCAL || sym.Section == nil || !sym.Section.Executable() {
		return false
	}
	return op[0] == callRel || isJump(s.Data, r) && !tb.PIC()
}
