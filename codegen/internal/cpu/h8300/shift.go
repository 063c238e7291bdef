package h8300

// An instruction shifts by one bit, or on the H8S by two. Longer shifts move
// bytes and words, rotate the other way round, or loop.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
)

var shiftOps = [...]isa.Op{ir.Shl: h8.SHLL, ir.LShr: h8.SHLR, ir.AShr: h8.SHAR}

func (b *Backend) shift(v ir.Value, in *ir.Inst) {
	if count := b.Inst(in.B); count.Op == ir.Const {
		b.shiftByConstant(b.Def(v), in.A, in.Op, int(count.Uint()%uint64(in.Type.Bits())))
		return
	}
	size, count := sizeOf(in.Type), b.copyOf(b.low(in.B, h8.B))
	if in.Op == ir.LShr {
		size = min(size, sizeFor(b.possibleBits(in.A)))
	}
	b.loop(shiftOps[in.Op], size, b.startFrom(v, in.A), count, 0)
}

func (b *Backend) loop(op isa.Op, size uint8, r, count isa.Reg, step int) {
	in := pseudo(shiftLoop, size, r, int64(step))
	in.R[1], in.Imm2 = count, int32(op)
	b.Emit(in)
}

// sizeFor returns the least size that holds the given bits.
func sizeFor(bits uint32) uint8 {
	switch {
	case bits <= 0xff:
		return h8.B
	case bits <= 0xffff:
		return h8.W
	}
	return h8.L
}

func (b *Backend) bitsPerStep() int {
	if b.isH8S {
		return 2
	}
	return 1
}

func (b *Backend) stepsFor(count int) int { return (count + b.bitsPerStep() - 1) / b.bitsPerStep() }

// repeat shifts or rotates an operand by count bits.
func (b *Backend) repeat(op isa.Op, size uint8, operand h8.Operand, count int) {
	const loopSteps = 4
	step := b.bitsPerStep()
	if b.Out.ForSize && count/step > loopSteps && operand.Mode == h8.Direct {
		counter := b.Temp(ir.I8)
		b.Emit(pseudo(mach.Constant, h8.B, counter, int64(count/step)))
		b.loop(op, size, operand.Reg, counter, step)
		count %= step
	}
	for ; count > 0; count -= step {
		b.emit(op, size, h8.By(min(step, count)), operand)
	}
}

// shiftByConstant sets r to x, shifted.
func (b *Backend) shiftByConstant(r isa.Reg, x ir.Value, op ir.Op, count int) {
	size, possible := sizeOf(b.Type(x)), b.possibleBits(x)
	width := widthOf(size)
	if op == ir.AShr && possible>>(width-1) == 0 {
		op = ir.LShr
	}
	switch {
	case op == ir.Shl && size == h8.L && count >= 16:
		x = b.low(x, h8.W)
	case op == ir.Shl:
		size = min(size, sizeFor(possible<<count|possible))
	case op == ir.LShr:
		size = min(size, sizeFor(possible))
	}
	b.MoveTo(r, x)
	switch {
	case count >= widthOf(size):
		b.emit(h8.CLEAR, h8.L, h8.Reg(r))
	case op == ir.Shl:
		b.shiftLeft(r, size, count, possible)
	default:
		b.shiftRight(r, shiftOps[op], size, count)
	}
}

func (b *Backend) shiftLeft(r isa.Reg, size uint8, count int, possible uint32) {
	width, low, high := widthOf(size), h8.Reg(r), h8.High(r)
	switch half := width / 2; {
	case size > h8.B && count >= half:
		b.shiftLeft(r, size-1, count-half, possible)
		b.emit(h8.MERGE, size-1, low, high)
		b.emit(h8.SUB, size-1, low, low)
	case size == h8.B && b.stepsFor(width-count)+1 < b.stepsFor(count):
		b.repeat(h8.ROTR, size, low, width-count)
		b.emit(h8.AND, size, h8.Imm(int64(uint8(0xff<<count))), low)
	case size > h8.B && possible>>half == 0 && b.stepsFor(half-count)+2 < b.stepsFor(count) && b.isQuick(half-count):
		b.shiftLeft(r, size, half, possible)
		b.repeat(h8.SHLR, size, low, half-count)
	case size == h8.L && count >= 8 && !b.isH8S && !b.Out.ForSize:
		upper := b.Temp(ir.I16)
		b.emit(h8.MOV, h8.W, high, h8.Reg(upper))
		b.emit(h8.MERGE, h8.B, h8.Reg(upper), h8.High(upper))
		b.emit(h8.MERGE, h8.B, high, h8.Reg(upper))
		b.shiftLeft(r, h8.W, 8, possible)
		b.emit(h8.MERGE, h8.W, h8.Reg(upper), high)
		b.repeat(h8.SHLL, size, low, count-8)
	default:
		b.repeat(h8.SHLL, size, low, count)
	}
}

// isQuick reports whether a short shift with some moves beats a loop.
func (b *Backend) isQuick(count int) bool { return !b.Out.ForSize || b.stepsFor(count) <= 2 }

func (b *Backend) shiftRight(r isa.Reg, op isa.Op, size uint8, count int) {
	width, low, high, extend := widthOf(size), h8.Reg(r), h8.High(r), h8.EXTU
	if op == h8.SHAR {
		extend = h8.EXTS
	}
	switch {
	case op == h8.SHAR && count == width-1:
		b.emit(h8.SHLL, size, h8.By(1), low)
		b.glue()
		b.emit(h8.SUBX, h8.B, low, low)
		b.widen(extend, r, h8.B, size)
	case op == h8.SHLR && count == width-1 && size > h8.B:
		b.emit(h8.ROTL, size, h8.By(1), low)
		b.emit(h8.AND, h8.B, h8.Imm(1), low)
		b.widen(extend, r, h8.B, size)
	case size > h8.B && count >= width/2:
		b.emit(h8.MERGE, size-1, high, low)
		b.shiftRight(r, op, size-1, count-width/2)
		b.emit(extend, size, low)
	case size == h8.B && op == h8.SHLR && b.stepsFor(width-count)+1 < b.stepsFor(count):
		b.repeat(h8.ROTL, size, low, width-count)
		b.emit(h8.AND, size, h8.Imm(0xff>>count), low)
	case size == h8.L && count >= 8 && !b.isH8S && !b.Out.ForSize:
		upper := b.Temp(ir.I16)
		b.emit(h8.MOV, h8.W, high, h8.Reg(upper))
		b.emit(h8.MERGE, h8.B, high, low)
		b.emit(h8.MERGE, h8.B, h8.Reg(upper), high)
		b.shiftRight(upper, op, h8.W, 8)
		b.emit(h8.MERGE, h8.W, h8.Reg(upper), high)
		b.repeat(op, size, low, count-8)
	default:
		b.repeat(op, size, low, count)
	}
}

// truncate takes a byte or a word from the middle of a register without shifting the rest.
func (b *Backend) truncate(v ir.Value, in *ir.Inst) {
	if part := b.lane(v); part.Mode == h8.Upper {
		b.emit(h8.MOV, sizeOf(in.Type), part, h8.Reg(b.Def(v)))
	} else {
		b.Alias(v, part.Reg)
	}
}

// lane returns the part of a register that holds the Trunc v.
func (b *Backend) lane(v ir.Value) h8.Operand {
	in := b.Inst(v)
	if shift := b.Inst(in.A); (shift.Op == ir.LShr || shift.Op == ir.AShr) && b.Folds(in.A, shift.Op) != nil {
		if count, ok := b.F.IntValue(shift.B); ok && count == int64(in.Type.Bits()) {
			return h8.High(b.Reg(shift.A))
		}
	}
	return h8.Reg(b.Reg(in.A))
}

func (b *Backend) swapHalves(r isa.Reg, half uint8) {
	saved := b.Temp(ir.I16)
	b.emit(h8.MOV, half, h8.High(r), h8.Reg(saved))
	b.emit(h8.MERGE, half, h8.Reg(r), h8.High(r))
	b.emit(h8.MERGE, half, h8.Reg(saved), h8.Reg(r))
}

func (b *Backend) swapBytes(v ir.Value, in *ir.Inst) {
	r := b.startFrom(v, in.A)
	if b.swapHalves(r, h8.B); in.Type == ir.I32 {
		b.swapHalves(r, h8.W)
		b.swapHalves(r, h8.B)
	}
}

// funnel selects a rotation, or a shift of two long words, by a constant.
func (b *Backend) funnel(v ir.Value, in *ir.Inst) {
	size, width := sizeOf(in.Type), in.Type.Bits()
	left := int(b.Inst(in.C).Uint() % uint64(width))
	if in.Op == ir.FunnelRight {
		left = width - left
	}
	if in.A == in.B {
		b.rotate(b.startFrom(v, in.A), size, left)
		return
	}
	const shortest = 3
	// The bits that leave the other operand pass through the carry.
	carried := func(kept, other ir.Value, out, in isa.Op, count int) {
		source, r := b.copyOf(other), b.startFrom(v, kept)
		for range count {
			b.emit(out, size, h8.By(1), h8.Reg(source))
			b.glue()
			b.emit(in, size, h8.By(1), h8.Reg(r))
		}
	}
	switch {
	case left <= shortest:
		carried(in.A, in.B, h8.SHLL, h8.ROTXL, left)
	case width-left <= shortest:
		carried(in.B, in.A, h8.SHLR, h8.ROTXR, width-left)
	default:
		low := b.Temp(in.Type)
		b.shiftByConstant(low, in.B, ir.LShr, width-left)
		b.shiftByConstant(b.Def(v), in.A, ir.Shl, left)
		b.emit(h8.ADD, size, h8.Reg(low), h8.Reg(b.Def(v)))
	}
}

func (b *Backend) rotate(r isa.Reg, size uint8, left int) {
	const swapSteps = 3
	width := widthOf(size)
	if left > width/2 {
		left -= width
	}
	if far := max(left, -left); size > h8.B && b.stepsFor(width/2-far)+swapSteps < b.stepsFor(far) {
		b.swapHalves(r, size-1)
		left -= left / far * width / 2
	}
	b.repeat(h8.ROTL, size, h8.Reg(r), max(left, 0))
	b.repeat(h8.ROTR, size, h8.Reg(r), max(-left, 0))
}
