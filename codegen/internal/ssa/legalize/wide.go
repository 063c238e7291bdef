package legalize

// This file computes integers of several words.

import "github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"

func (l *Legalizer) lowerWide(in ir.Inst) ir.Value {
	t, a := in.Type, l.split(in.A)
	switch in.Op {
	case ir.Add, ir.Sub:
		return l.bundle(t, l.addWords(in.Op, a, l.split(in.B))...)
	case ir.And, ir.Or, ir.Xor:
		b := l.split(in.B)
		return l.build(t, func(i int) ir.Value { return l.binary(in.Op, a[i], b[i]) })
	case ir.Shl, ir.LShr, ir.AShr:
		return l.shiftWide(in)
	case ir.ICmp:
		return l.compareWords(ir.Cond(in.Aux), a, l.split(in.B))
	case ir.ByteSwap, ir.BitReverse:
		return l.build(t, func(i int) ir.Value { return l.unary(in.Op, a[len(a)-1-i]) })
	case ir.PopCount, ir.LeadingZeros, ir.TrailingZeros:
		return l.convert(ir.ZExt, l.countInWords(in.Op, a), t)
	}
	return l.refuse(in.Op, t)
}

// addWords adds or subtracts.
func (l *Legalizer) addWords(op ir.Op, a, b []ir.Value) []ir.Value {
	word, out := l.caps.Word, l.temp(len(a))
	if len(a) == 2 && !l.isZero(b[0]) && (op == ir.Sub || !l.isZero(a[0])) {
		pair := l.f.WithArgs(ir.Inst{Op: pick(op == ir.Add, ir.AddPair, ir.SubPair)}, a[0], a[1], b[0], b[1])
		if l.native(&pair) {
			v := l.put(pair)
			return append(out[:0], l.result(v, 0, word), l.result(v, 1, word))
		}
	}
	// step also adds to carry what it takes from, or gives to, the next word.
	var carry ir.Value
	step := func(x, y ir.Value, isLast bool) ir.Value {
		v := l.binary(op, x, y)
		if !isLast && !l.isZero(y) && (op == ir.Sub || !l.isZero(x)) {
			wrapped := l.compare(ir.ULT, pick(op == ir.Add, v, x), pick(op == ir.Add, x, y))
			carry = l.binary(ir.Or, carry, l.convert(ir.ZExt, wrapped, word))
		}
		return v
	}
	zero := l.f.Const(word, 0)
	carry = zero
	for i := range out {
		incoming, isLast := carry, i == len(out)-1
		carry = zero
		out[i] = step(step(a[i], b[i], isLast), incoming, isLast)
	}
	return out
}

func (l *Legalizer) compareWords(cond ir.Cond, a, b []ir.Value) ir.Value {
	if cond.IsEquality() {
		differ := l.like(a[0], 0)
		for i := range a {
			differ = l.binary(ir.Or, differ, l.binary(ir.Xor, a[i], b[i]))
		}
		return l.is(differ, cond, 0)
	}
	// Low words cannot tip the balance against a bound that ends in the least,
	// or the greatest, that they can be.
	below := cond.Unsigned() == ir.ULT || cond.Unsigned() == ir.ULE
	extreme := l.like(a[0], pick(cond.Unsigned() == ir.ULT || cond.Unsigned() == ir.UGE, 0, -1))
	for len(a) > 1 && b[0] == extreme {
		a, b = a[1:], b[1:]
	}
	var holds ir.Value
	for i := range a {
		signed := cond.IsSigned() && i == len(a)-1
		if i == 0 {
			holds = l.compare(pick(signed, cond, cond.Unsigned()), a[i], b[i])
			continue
		}
		holds = l.binary(ir.And, l.compare(ir.EQ, a[i], b[i]), holds)
		if signed || !below || !l.isZero(b[i]) {
			strictly := pick(signed, pick(below, ir.SLT, ir.SGT), pick(below, ir.ULT, ir.UGT))
			holds = l.binary(ir.Or, l.compare(strictly, a[i], b[i]), holds)
		}
	}
	return holds
}

func (l *Legalizer) countInWords(op ir.Op, words []ir.Value) ir.Value {
	var total ir.Value
	for i := range words {
		word := words[pick(op == ir.TrailingZeros, len(words)-1-i, i)]
		switch count := l.unary(op, word); {
		case i == 0:
			total = count
		case op == ir.PopCount:
			total = l.binary(ir.Add, total, count)
		default:
			total = l.choose(l.is(word, ir.NE, 0), count, l.with(ir.Add, total, l.caps.Word.Bits()))
		}
	}
	return total
}

// wordAtBit returns the word that begins at the given bit of words, outside
// which all is fill.
func (l *Legalizer) wordAtBit(words []ir.Value, bit int, fill ir.Value) ir.Value {
	size := l.typeOf(fill).Bits()
	index, shift := bit>>ir.Log2(size), bit&(size-1)
	low, high := wordAt(words, index, fill), wordAt(words, index+1, fill)
	switch {
	case shift == 0 || low == fill && high == fill && (index < -1 || index >= len(words)):
		return low
	case l.isZero(high):
		return l.with(ir.LShr, low, shift)
	case l.isZero(low):
		return l.with(ir.Shl, high, size-shift)
	case l.isSignOf(high, low):
		return l.with(ir.AShr, low, shift)
	}
	return l.ternary(ir.FunnelRight, high, low, l.like(low, shift))
}

// isSignOf reports whether high is known to repeat the sign of low.
func (l *Legalizer) isSignOf(high, low ir.Value) bool {
	in, top := l.f.Insts[high], l.typeOf(low).Bits()-1
	if l.isZero(high) {
		return l.f.PossibleBits(low)>>top == 0
	}
	if x, ok := l.f.IntValue(low); ok {
		return high == l.like(low, int(x>>63))
	}
	return in.Op == ir.AShr && in.A == low && in.B == l.like(low, top)
}

func (l *Legalizer) shiftWide(in ir.Inst) ir.Value {
	t, words, left := in.Type, l.split(in.A), in.Op == ir.Shl
	count, size := l.split(in.B)[0], l.caps.Word.Bits()
	if !l.isConst(count) && l.caps.WideShiftCalls && len(words) == 2 {
		name := [...]string{"__ashl", "__lshr", "__ashr"}[in.Op-ir.Shl]
		return l.call(name+mode(t)+"3", t, in.A, l.resize(ir.ZExt, count, ir.I32))
	}
	fill := l.like(count, 0)
	if in.Op == ir.AShr {
		fill = l.signs(words[len(words)-1])
	}
	if x, ok := l.lowConstant(count); ok {
		by := int(min(x, uint64(t.Bits())))
		return l.build(t, func(i int) ir.Value { return l.wordAtBit(words, i*size+pick(left, -by, by), fill) })
	}
	// Shift by the bits within a word, then by each power of two words.
	within, last := l.with(ir.And, count, size-1), len(words)-1
	shifted := l.collect(len(words), func(i int) ir.Value {
		switch {
		case i == pick(left, 0, last):
			return l.binary(in.Op, words[i], within)
		case left:
			return l.ternary(ir.FunnelLeft, words[i], words[i-1], count)
		}
		return l.ternary(ir.FunnelRight, words[i+1], words[i], count)
	})
	for step := 1; step < len(words); step *= 2 {
		moves, before := l.is(l.with(ir.And, count, step*size), ir.NE, 0), shifted
		shifted = l.collect(len(words), func(i int) ir.Value {
			return l.choose(moves, wordAt(before, i+pick(left, -step, step), fill), before[i])
		})
	}
	return l.bundle(t, shifted...)
}
