package aarch64

// This file makes vectors, and moves their lanes.

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

// vector is Reg for an operand that is read by lanes: the register may be
// longer or shorter than v, if the lanes that matter lie where they should.
func (b *Backend) vector(v ir.Value) isa.Reg {
	if whole := b.window(v, 0); whole != 0 {
		v = whole
	}
	if in := b.Inst(v); in.Op == ir.BuildVector {
		if r := b.constantVector(in.Type, b.F.Args(in)); r != 0 {
			return r
		}
	}
	return b.Reg(v)
}

// window returns the vector whose lanes from start on are v, or zero.
func (b *Backend) window(v ir.Value, start int) ir.Value {
	in := b.Inst(v)
	if in.Op != ir.Shuffle {
		return 0
	}
	args := b.F.Args(in)
	beyond := args[2:][min(max(b.Type(args[0]).Lanes()-start, 0), len(args)-2):]
	if slices.ContainsFunc(beyond, b.IsDefined) || !b.picks(args[2:], func(i int) int { return start + i }) {
		return 0
	}
	return args[0]
}

// picks reports whether each defined index of a shuffle is the one that want gives.
func (b *Backend) picks(indexes []ir.Value, want func(i int) int) bool {
	for i, index := range indexes {
		if n, ok := b.F.IntValue(index); ok && int(n) != want(i) {
			return false
		}
	}
	return true
}

func (b *Backend) isSplat(v ir.Value, x int64) bool { return b.IsInt(b.Splatted(v), x) }

// constantVector returns zero unless all the lanes are known.
func (b *Backend) constantVector(t ir.Type, lanes []ir.Value) isa.Reg {
	data, known := b.ConstantLanes(t, lanes)
	if !known {
		return 0
	}
	return b.constantBytes(t, data)
}

func (b *Backend) constantBytes(t ir.Type, data []byte) isa.Reg {
	const loadCost = 3
	switch half := data[:8]; {
	case bytes.HasSuffix(data, half) && !slices.ContainsFunc(half, func(x byte) bool { return x != 0 && x != 0xff }):
		return b.Remade(t, immediate(a64.MOVI64, a64.V2D, 0, 0, int64(binary.LittleEndian.Uint64(half))), 1)
	case bytes.Count(data, data[:1]) == len(data):
		return b.Remade(t, immediate(a64.MOVI, a64.V16B, 0, 0, int64(data[0])), 1)
	}
	load := inst(mach.Constant, accessSize(t))
	load.Target = b.Out.AddConstant(data)
	return b.Remade(t, load, loadCost)
}

func (b *Backend) extractLane(dst isa.Reg, t ir.Type, src isa.Reg, lane int64) {
	op := a64.MOVLANE
	if t.IsInt() {
		op = a64.UMOV
	}
	b.Emit(immediate(op, accessSize(t), dst, src, lane))
}

func (b *Backend) insertLane(dst isa.Reg, lane int64, v ir.Value) {
	size := accessSize(b.Type(v))
	switch in := b.Inst(v); {
	case in.Op == ir.ExtractLane:
		code := immediate(a64.INSLANE, size, dst, b.vector(in.A), lane)
		code.Imm2 = int32(b.Inst(in.B).Int())
		b.Emit(code)
	case in.Type.IsInt():
		b.Emit(immediate(a64.INS, size, dst, b.regOrZero(v), lane))
	default:
		b.Emit(immediate(a64.INSLANE, size, dst, b.Reg(v), lane))
	}
}

func (b *Backend) buildVector(v ir.Value, t ir.Type, lanes []ir.Value) {
	if r := b.constantVector(t, lanes); r != 0 {
		b.Alias(v, r)
		return
	}
	dst, first := b.Def(v), lanes[slices.IndexFunc(lanes, b.IsDefined)]
	switch load := b.Folds(first, ir.Load); {
	case load != nil && first == lanes[0]:
		b.access(a64.LDR, load.Type, dst, load.A, 0)
	case len(lanes) == 1 && t.Elem().IsInt():
		b.Emit(converting(a64.FMOVIN, a64.D, a64.X, dst, b.Reg(first)))
	case len(lanes) == 1:
		b.MoveTo(dst, first)
	case t.Elem().IsInt():
		b.Emit(inst(a64.DUP, arrangement(t), dst, b.Reg(first)))
	default:
		b.Emit(inst(a64.DUPLANE, arrangement(t), dst, b.Reg(first)))
	}
	for lane, x := range lanes {
		if x != first && b.IsDefined(x) {
			b.insertLane(dst, int64(lane), x)
		}
	}
}

// interleavings lists the shuffles of two vectors of n lanes that are one instruction.
var interleavings = [...]struct {
	op   isa.Op
	pick func(i, n int) int
}{
	{a64.UZP1, func(i, n int) int { return 2 * i }},
	{a64.UZP2, func(i, n int) int { return 2*i + 1 }},
	{a64.ZIP1, func(i, n int) int { return i/2 + i%2*n }},
	{a64.ZIP2, func(i, n int) int { return n/2 + i/2 + i%2*n }},
	{a64.TRN1, func(i, n int) int { return i&^1 + i%2*n }},
	{a64.TRN2, func(i, n int) int { return i | 1 + i%2*n }},
}

func (b *Backend) shuffle(v ir.Value, in *ir.Inst) {
	args := b.F.Args(in)
	from, indexes, dst := b.Type(args[0]), args[2:], b.Def(v)
	n, size := from.Lanes(), from.Elem().Bytes()
	x := b.vector(args[0])
	y, single := x, !slices.ContainsFunc(indexes, func(index ir.Value) bool { return b.Inst(index).Int() >= int64(n) })
	if !single {
		y = b.vector(args[1])
	}
	if from.Bits() < in.Type.Bits() {
		// Two short vectors side by side are one long one.
		if b.picks(indexes, func(i int) int { return i }) {
			b.Emit(inst(a64.ZIP1, a64.V2D, dst, x, y))
			return
		}
		x = b.intoTemp(in.Type, inst(a64.ZIP1, a64.V2D, 0, x, y))
		from, y, n, single = in.Type, x, 2*n, true
	}
	// A single source stands for the second too.
	wraps := 2 * n
	if single {
		wraps = n
	}
	matches := func(want func(i int) int) bool {
		return b.picks(indexes, func(i int) int { return want(i) % wraps })
	}
	at := slices.IndexFunc(indexes, b.IsDefined)
	first := int(b.Inst(indexes[at]).Int())
	start := (first - at + wraps) % wraps
	switch {
	case first < n && matches(func(int) int { return first }):
		b.Emit(immediate(a64.DUPLANE, arrangement(in.Type), dst, x, int64(first)))
		return
	case start < n && matches(func(i int) int { return start + i }):
		code := inst(a64.EXT, inBytes(from), dst, x, y)
		code.Imm = int64(start * size)
		b.Emit(code)
		return
	case size < 8 && matches(func(i int) int { return i ^ (8/size - 1) }):
		b.Emit(inst(a64.REV64, arrangement(from), dst, x))
		return
	}
	for _, known := range &interleavings {
		if matches(func(i int) int { return known.pick(i, n) }) {
			b.Emit(inst(known.op, arrangement(from), dst, x, y))
			return
		}
	}
	b.gather(dst, in.Type, [2]isa.Reg{x, y}, indexes, n)
}

// gather is any shuffle of two sources of n lanes. It starts from the one with more lanes in place.
func (b *Backend) gather(dst isa.Reg, t ir.Type, sources [2]isa.Reg, indexes []ir.Value, n int) {
	// A look-up also needs its table, which takes two instructions and 16 bytes.
	const maxInserts = 3
	var picked, inPlace [2]int
	for i, index := range indexes {
		if lane, ok := b.F.IntValue(index); ok {
			if picked[int(lane)/n]++; int(lane)%n == i {
				inPlace[int(lane)/n]++
			}
		}
	}
	base := 0
	if inPlace[1] > inPlace[0] || picked[0] == 0 {
		base = 1
	}
	other, moved := 1-base, picked[0]+picked[1]-inPlace[base]
	switch {
	case moved == 1 || moved <= maxInserts && picked[other] > 0:
		b.Copy(dst, sources[base], t)
		for i, index := range indexes {
			if lane, ok := b.F.IntValue(index); ok && int(lane) != base*n+i {
				code := immediate(a64.INSLANE, accessSize(t.Elem()), dst, sources[int(lane)/n], int64(i))
				code.Imm2 = int32(int(lane) % n)
				b.Emit(code)
			}
		}
		return
	case picked[base] == inPlace[base]:
		b.Copy(dst, sources[base], t)
	default:
		b.lookUp(a64.TBL, dst, t, sources[base], indexes, base*n, base*n+n)
	}
	if picked[other] > 0 {
		b.lookUp(a64.TBX, dst, t, sources[other], indexes, other*n, other*n+n)
	}
}

// lookUp takes from table the lanes whose indexes lie from start up to end. TBL clears the others.
func (b *Backend) lookUp(op isa.Op, dst isa.Reg, t ir.Type, table isa.Reg, indexes []ir.Value, start, end int) {
	var room [16]byte
	data, size := room[:0], t.Elem().Bytes()
	for _, index := range indexes {
		lane, ok := b.F.IntValue(index)
		for i := range size {
			if ok && int(lane) >= start && int(lane) < end {
				data = append(data, byte((int(lane)-start)*size+i))
			} else {
				data = append(data, 0xff)
			}
		}
	}
	b.Emit(inst(op, inBytes(t), dst, table, b.constantBytes(t, data)))
}
