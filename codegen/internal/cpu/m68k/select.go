package m68k

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	mc "github.com/cmodelgen/cmodel/isa/m68k"
)

// Select emits the code for in, which gives v.
func (b *Backend) Select(v ir.Value, in *ir.Inst) {
	switch in.Op {
	case ir.Load:
		b.load(v, in)
	case ir.Store:
		b.store(in)
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor:
		b.binary(v, in)
	case ir.Shl, ir.LShr, ir.AShr:
		b.shift(v, in)
	case ir.FunnelLeft, ir.FunnelRight:
		b.rotate(v, in)
	case ir.ByteSwap:
		b.swapBytes(v, in)
	case ir.Mul, ir.SMulWide, ir.UMulWide:
		b.multiply(v, in)
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem:
		b.divide(v, in)
	case ir.Trunc, ir.AnyExt:
		b.resize(v, in)
	case ir.ZExt:
		b.zeroExtend(b.DefIn(v, dataRegs), in.A, b.Type(in.A))
	case ir.SExt:
		b.signExtend(b.DefIn(v, dataRegs), in.A, in.Type)
	case ir.AddPair, ir.SubPair:
		b.pair(in)
	case ir.ICmp, ir.SAddOverflow, ir.UAddOverflow, ir.SSubOverflow, ir.USubOverflow:
		b.setIf(v, in)
	case ir.Branch:
		b.branch(in.A)
	case ir.Call:
		b.call(in)
	case ir.Return:
		b.leave(in)
	case ir.Alloca, ir.StackSave, ir.StackRestore, ir.FrameAddress, ir.ReturnAddress:
		b.stack(v, in)
	default:
		b.selectRare(in)
	}
}

func (b *Backend) selectRare(in *ir.Inst) {
	const breakpoint = 15
	switch {
	case in.Op == ir.TableJump:
		b.Emit(isa.Inst{Op: isa.Dispatch, R: [4]isa.Reg{b.Reg(in.C), b.Temp(ir.I32)}, Target: b.Table(in)})
	case in.Op == ir.IndirectJump:
		b.emit(mc.JMP, 0, mc.At(b.RegIn(in.A, addressRegs), 0))
	case in.Op == ir.VAStart:
		b.startArguments(in.A)
	case in.Op == ir.InlineAsm:
		b.Emit(isa.Inst{Op: settleStack})
		b.InlineAsm(in, asmSyntax)
	case in.Op == ir.Trap && in.Aux == 0:
		b.emit(mc.ILLEGAL, 0)
	case in.Op == ir.Trap:
		b.emit(mc.TRAP, 0, mc.Imm(breakpoint))
	case in.Op == ir.ThreadAddr, in.Op == ir.ThreadPointer:
		b.Fail("thread-local data is not supported on the 68000, which has no thread register")
	default:
		b.Refuse(in)
	}
}

func (b *Backend) emit(op isa.Op, size uint8, operands ...mc.Operand) {
	b.Emit(mc.New(op, size, operands...))
}

// glue keeps spill code away from the flags that the last instruction has set.
func (b *Backend) glue() { b.Last().Flags |= isa.Glued }

// Materialize returns the instruction that makes a constant.
func (b *Backend) Materialize(c *ir.Inst) (isa.Inst, uint8) {
	x := int32(c.Int())
	switch {
	case c.Op == ir.Addr && c.Target().Kind() == isa.SlotTarget:
		return isa.Inst{Op: mach.Address, Target: c.Target(), Imm: int64(x)}, 1
	case c.Op == ir.Addr:
		return isa.Inst{Op: mach.Address, Target: c.Target(), Imm: int64(x)}, 2
	case c.Type == ir.I1:
		return constant(0, x&1, mc.L), 1
	case fitsByte(x):
		return constant(0, x, mc.L), 1
	}
	return constant(0, x, sizeOf(c.Type)), 2
}

// constant sets r, of which only the given size counts.
func constant(r isa.Reg, x int32, size uint8) isa.Inst {
	return isa.Inst{Op: mach.Constant, Cond: size, R: [4]isa.Reg{r}, Imm: int64(x)}
}

// number returns v if it is a constant integer.
func (b *Backend) number(v ir.Value) (x int32, ok bool) {
	in := b.Inst(v)
	if in.Type == ir.I1 {
		return int32(in.Int() & 1), in.Op == ir.Const
	}
	return int32(in.Int()), in.Op == ir.Const
}

func (b *Backend) isNumber(v ir.Value, want int32) bool {
	x, ok := b.number(v)
	return ok && x == want
}

// source returns v as an operand that is only read: a number, memory, or a register in set.
func (b *Backend) source(v ir.Value, set isa.RegSet) mc.Operand {
	if load := b.Folds(v, ir.Load); load != nil {
		return b.memory(load.A, 0)
	}
	return b.plainSource(v, set)
}

// plainSource is source without memory. In a loop, a long is read faster from a register.
func (b *Backend) plainSource(v ir.Value, set isa.RegSet) mc.Operand {
	if x, ok := b.number(v); ok && (fitsByte(x) || b.Type(v) != ir.I32 || !b.isHot()) {
		return mc.Imm(x)
	}
	if place, ok := b.field(v); ok && set == anyRegs {
		r := mc.Reg(b.TempIn(ir.I32, addressRegs))
		b.emit(mc.LEA, 0, place, r)
		return r
	}
	return mc.Reg(b.RegIn(v, set))
}

// regsFor returns the registers that op can read or write at a size.
func regsFor(op isa.Op, size uint8) isa.RegSet {
	if size != mc.B && (op == mc.MOVE || op == mc.MERGE || op == mc.ADD || op == mc.SUB || op == mc.CMP) {
		return anyRegs
	}
	return dataRegs
}

// start puts v into r, which an instruction is about to change.
func (b *Backend) start(r isa.Reg, v ir.Value) mc.Operand {
	if load := b.Folds(v, ir.Load); load != nil {
		b.emit(mc.MOVE, sizeOf(load.Type), b.memory(load.A, 0), mc.Reg(r))
	} else {
		b.MoveTo(r, v)
	}
	return mc.Reg(r)
}

// dataTemp returns a new data register.
func (b *Backend) dataTemp() isa.Reg { return b.TempIn(ir.I32, dataRegs) }
