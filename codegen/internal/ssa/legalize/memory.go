package legalize

// This file splits the loads and stores that are too wide, or not aligned.

import "github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"

// place is somewhere in memory: offset bytes past address, which is aligned to align.
type place struct {
	address       ir.Value
	offset, align int
	flags         ir.Flags
}

func placeOf(in *ir.Inst) place { return place{address: in.A, align: in.Align(), flags: in.Flags} }

func (p place) plus(offset int) place {
	p.offset += offset
	return p
}

func (p place) alignment() int {
	both := p.align | p.offset
	return both & -both
}

// newSlot returns room in the frame for a t.
func (l *Legalizer) newSlot(t ir.Type) place {
	align := min(ceilPowerOfTwo(t.Bytes()), l.caps.Word.Bytes()*2)
	return place{address: l.f.NewSlot(int64(t.Bytes()), int64(align)), align: align}
}

func (l *Legalizer) addressOf(p place) ir.Value {
	switch in := l.f.Insts[p.address]; {
	case p.offset == 0:
		return p.address
	case in.Op == ir.Addr:
		return l.f.Addr(in.Target(), in.Int()+int64(p.offset))
	case in.Op == ir.Add && l.isConst(in.B):
		return l.binary(ir.Add, in.A, l.with(ir.Add, in.B, p.offset))
	}
	return l.with(ir.Add, p.address, p.offset)
}

func (l *Legalizer) load(t ir.Type, p place) ir.Value {
	return l.emit(ir.Inst{Op: ir.Load, Aux: ir.Log2(p.alignment()), Flags: p.flags, Type: t, A: l.addressOf(p)})
}

func (l *Legalizer) store(p place, v ir.Value) {
	l.emit(ir.Inst{Op: ir.Store, Aux: ir.Log2(p.alignment()), Flags: p.flags, A: l.addressOf(p), B: v})
}

// isAligned reports whether one access can move size bytes at the given alignment.
func (l *Legalizer) isAligned(size, align int) bool {
	return align >= size || align >= l.caps.AccessAlign && l.f.Attrs&ir.StrictAlign == 0
}

func (l *Legalizer) takesAccess(in *ir.Inst, t ir.Type) bool {
	if in.Flags&ir.Atomic != 0 {
		return t.IsInt() && in.Align() >= t.Bytes() && l.native(in)
	}
	return t != ir.I1 && l.isLegal(t) && l.isAligned(t.Bytes(), in.Align())
}

// isArray reports whether the pieces of t, which is no integer, lie in bytes of their own.
func (l *Legalizer) isArray(t ir.Type) bool {
	piece, n := l.layout(t)
	return !l.isLegal(t) && piece.Bits()%8 == 0 && n*piece.Bits() == t.Bits()
}

func (l *Legalizer) lowerLoad(in ir.Inst) ir.Value {
	t, p := in.Type, placeOf(&in)
	switch {
	case in.Flags&ir.Atomic != 0:
		return l.lowerAtomicLoad(t, p)
	case t.IsInt():
		return l.convert(ir.Trunc, l.loadBytes(t.Bytes(), p), t)
	case l.movesRagged(t, p):
		return l.loadRagged(t, p)
	case l.isArray(t):
		piece, _ := l.layout(t)
		return l.build(t, func(i int) ir.Value { return l.load(piece, p.plus(i*piece.Bytes())) })
	}
	return l.fromBits(l.load(l.bitsType(t), p), t)
}

func (l *Legalizer) lowerStore(in ir.Inst) {
	v, t, p := in.B, l.typeOf(in.B), placeOf(&in)
	switch {
	case in.Flags&ir.Atomic != 0:
		l.lowerAtomicStore(p, v)
	case t.IsInt():
		l.storeBytes(t.Bytes(), p, l.convert(pick(t.Bits()%8 == 0, ir.AnyExt, ir.ZExt), v, l.container(t)))
	case l.movesRagged(t, p):
		l.storeRagged(p, v)
	case l.isArray(t):
		for i, piece := range l.split(v) {
			l.store(p.plus(i*l.typeOf(piece).Bytes()), piece)
		}
	default:
		l.store(p, l.toBits(v))
	}
}

// eachWord visits the words of an integer of size bytes by rising address, with
// the significance, size and offset of each.
func (l *Legalizer) eachWord(size int, visit func(index, size, offset int)) {
	word := l.caps.Word.Bytes()
	n := (size + word - 1) / word
	for i, offset := 0, 0; i < n; i++ {
		index := pick(l.bigEndian, n-1-i, i)
		bytes := min(word, size-index*word)
		visit(index, bytes, offset)
		offset += bytes
	}
}

// eachAccess visits the accesses that move size bytes of one register, with the
// bit at which each begins.
func (l *Legalizer) eachAccess(size int, p place, visit func(t ir.Type, p place, shift int)) {
	for done := 0; done < size; {
		n := floorPowerOfTwo(size - done)
		for !l.isAligned(n, p.plus(done).alignment()) {
			n /= 2
		}
		visit(ir.Int(8*n), p.plus(done), 8*pick(l.bigEndian, size-done-n, done))
		done += n
	}
}

// loadBytes reads an integer of size bytes into its container.
func (l *Legalizer) loadBytes(size int, p place) ir.Value {
	t := l.container(ir.Int(8 * size))
	register := min(t, l.caps.Word)
	words := l.temp(t.Bits() / register.Bits())
	l.eachWord(size, func(index, size, offset int) {
		words[index] = l.f.Const(register, 0)
		l.eachAccess(size, p.plus(offset), func(part ir.Type, p place, shift int) {
			words[index] = l.merge(words[index], l.with(ir.Shl, l.convert(ir.ZExt, l.load(part, p), register), shift))
		})
	})
	return l.join(t, words)
}

// storeBytes writes the lowest size bytes of v, which is its own container.
func (l *Legalizer) storeBytes(size int, p place, v ir.Value) {
	words := l.words(v)
	l.eachWord(size, func(index, size, offset int) {
		l.eachAccess(size, p.plus(offset), func(part ir.Type, p place, shift int) {
			l.store(p, l.convert(ir.Trunc, l.with(ir.LShr, words[index], shift), part))
		})
	})
}

// merge joins two integers that share no bits.
func (l *Legalizer) merge(a, b ir.Value) ir.Value {
	return l.emit(ir.Inst{Op: ir.Or, Flags: ir.Disjoint, Type: l.typeOf(a), A: a, B: b})
}

// join is the reverse of words.
func (l *Legalizer) join(t ir.Type, words []ir.Value) ir.Value {
	if len(words) == 1 {
		return words[0]
	}
	return l.bundle(t, words...)
}
