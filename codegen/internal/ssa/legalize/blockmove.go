package legalize

// This file does memcpy, memmove and memset in line, or calls them.

import "github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"

const (
	// maxMoves bounds Caps.InlineMoves.
	maxMoves = 32
	// maxHeldMoves is the most values that a memmove may hold at once.
	maxHeldMoves = 4
	// movesForSize is as many moves as take the room of a call.
	movesForSize = 3
)

// move is one access of a memcpy, memmove or memset that is done in line.
type move struct {
	t      ir.Type
	offset int
}

func (l *Legalizer) lowerBlockMove(in ir.Inst) {
	in.C = l.resize(ir.ZExt, in.C, l.f.Pointer)
	var room [maxMoves]move
	if moves, ok := l.planMoves(&in, room[:0]); ok {
		l.makeMoves(&in, moves)
		return
	}
	if l.native(&in) {
		l.put(in)
		return
	}
	if in.Flags&ir.MustInline != 0 {
		l.moveInLoop(in)
		return
	}
	if in.Op == ir.MemSet {
		in.B = l.convert(ir.ZExt, in.B, ir.I32)
	}
	l.callWith(0, in.Op.String(), ir.Void, in.A, in.B, in.C)
}

// moveInLoop does a MemCopy or a MemSet by words, or by bytes if its length is not known.
func (l *Legalizer) moveInLoop(in ir.Inst) {
	length, known := l.f.IntValue(in.C)
	if !known {
		some, after := l.newBlock(), l.sequel()
		l.branch(l.is(in.C, ir.NE, 0), some, after)
		l.block = some
		l.moveSteps(in, 1, in.C)
		l.jump(after)
		l.block = after
		return
	}
	step := l.caps.Word.Bytes()
	for uint64(step) > uint64(length) || !l.isAligned(step, in.Align()) {
		step /= 2
	}
	whole := l.with(ir.And, in.C, -step)
	l.moveSteps(in, step, whole)
	l.lowerBlockMove(l.partOfMove(in, whole, step, int(length)&(step-1)))
}

// moveSteps moves the first bytes of in, which are some whole number of steps.
func (l *Legalizer) moveSteps(in ir.Inst, step int, bytes ir.Value) {
	done := [...]ir.Value{l.like(bytes, 0)}
	l.repeat(done[:], func() ir.Value {
		part := l.partOfMove(in, done[0], step, step)
		l.makeMoves(&part, []move{{t: ir.Int(8 * step)}})
		done[0] = l.with(ir.Add, done[0], step)
		return l.compare(ir.NE, done[0], bytes)
	})
}

// partOfMove returns in for length bytes from an offset, which is a multiple of step.
func (l *Legalizer) partOfMove(in ir.Inst, offset ir.Value, step, length int) ir.Inst {
	in.A, in.C, in.Aux = l.binary(ir.Add, in.A, offset), l.like(offset, length), min(in.Aux, ir.Log2(step))
	if in.Op != ir.MemSet {
		in.B = l.binary(ir.Add, in.B, offset)
	}
	return in
}

func (l *Legalizer) makeMoves(in *ir.Inst, moves []move) {
	if in.Op == ir.MemSet {
		l.fill(in, moves)
	} else {
		l.copyMoves(in, moves)
	}
}

// planMoves covers a constant length with few enough accesses, if it can.
func (l *Legalizer) planMoves(in *ir.Inst, moves []move) ([]move, bool) {
	limit, widest := min(l.caps.InlineMoves, maxMoves), l.caps.Word.Bytes()
	if in.Op == ir.MemMove {
		limit = min(limit, maxHeldMoves)
	}
	if l.forSize() {
		limit = min(limit, movesForSize)
	}
	length, ok := l.f.IntValue(in.C)
	// Zeros are stored from an integer register, two at a time, as cheaply.
	if l.caps.Vectors && l.f.Attrs&ir.NoImplicitFloat == 0 && (in.Op != ir.MemSet || !l.isZero(in.B) || length >= 32) {
		widest = longVector / 8
	}
	if !ok || length < 0 || length > int64(limit*widest) {
		return nil, false
	}
	size, p := int(length), placeOf(in)
	for done := 0; done < size; {
		n := min(widest, floorPowerOfTwo(size-done))
		// One access that overlaps the last replaces several short ones.
		if wider := 2 * n; n < size-done && wider <= min(widest, size) && in.Flags&ir.Volatile == 0 &&
			l.isAligned(wider, p.plus(size-wider).alignment()) {
			n, done = wider, size-wider
		}
		for !l.isAligned(n, p.plus(done).alignment()) {
			n /= 2
		}
		if len(moves) == limit {
			return nil, false
		}
		moves = append(moves, move{pick(n > l.caps.Word.Bytes(), ir.Vector(ir.I8, n), ir.Int(8*n)), done})
		done += n
	}
	return moves, true
}

func (l *Legalizer) copyMoves(in *ir.Inst, moves []move) {
	to := place{address: in.A, align: in.Align(), flags: in.Flags & ir.Volatile}
	from := to
	from.address = in.B
	// Neighbouring vector accesses can be paired; other CPUs move memory to memory.
	batch := pick(in.Op == ir.MemMove, maxHeldMoves, pick(l.caps.Vectors, 2, 1))
	for len(moves) > 0 {
		n := min(batch, len(moves))
		held := l.collect(n, func(i int) ir.Value { return l.load(moves[i].t, from.plus(moves[i].offset)) })
		for i, v := range held {
			l.store(to.plus(moves[i].offset), v)
		}
		moves = moves[n:]
	}
}

func (l *Legalizer) fill(in *ir.Inst, moves []move) {
	to := place{address: in.A, align: in.Align(), flags: in.Flags & ir.Volatile}
	var vector, word ir.Value
	for _, m := range moves {
		if m.t.IsVector() {
			if vector == 0 {
				vector = l.splat(m.t, in.B)
			}
			l.store(to.plus(m.offset), vector)
			continue
		}
		if word == 0 || l.typeOf(word) < m.t {
			word = l.convert(ir.ZExt, in.B, m.t)
			for shift := 8; shift < m.t.Bits(); shift *= 2 {
				word = l.merge(word, l.with(ir.Shl, word, shift))
			}
		}
		l.store(to.plus(m.offset), l.convert(ir.Trunc, word, m.t))
	}
}
