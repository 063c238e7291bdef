package legalize

// This file multiplies extended vectors in the narrowest lanes that hold the product.

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// extended is a vector that a ZExt or an SExt has made.
type extended struct {
	op     ir.Op
	source ir.Value
}

// noteExtension remembers that in gives v, which may have been taken apart since.
func (l *Legalizer) noteExtension(v ir.Value, in *ir.Inst) {
	if l.extensions == nil {
		l.extensions = map[ir.Value]extended{}
	}
	l.extensions[v] = extended{in.Op, in.A}
}

func (l *Legalizer) extensionOf(v ir.Value) (e extended, ok bool) {
	if in := &l.f.Insts[v]; in.Op == ir.ZExt || in.Op == ir.SExt {
		e, ok = extended{in.Op, in.A}, true
	} else {
		e, ok = l.extensions[v]
	}
	return e, ok && l.fitsLane(l.typeOf(e.source).Elem())
}

// laneWidth returns a number of bits from which op extends each lane of v.
func (l *Legalizer) laneWidth(op ir.Op, v ir.Value) (width int) {
	t := l.typeOf(v)
	if e, ok := l.extensionOf(v); ok && (e.op == op || e.op == ir.ZExt) {
		return l.typeOf(e.source).Elem().Bits() + pick(e.op == op, 0, 1)
	}
	for i := range t.Lanes() {
		lane, _ := l.locate(v, i)
		switch {
		case l.typeOf(lane).IsVector():
			return t.Elem().Bits()
		case op == ir.SExt:
			width = max(width, l.f.SignedWidth(lane))
		default:
			width = max(width, bits.Len64(l.f.PossibleBits(lane)))
		}
	}
	return width
}

// narrowFactors returns how to extend a product, and the lanes that its factors fit; Void if that gains nothing.
func (l *Legalizer) narrowFactors(in *ir.Inst) (op ir.Op, narrow ir.Type) {
	t := in.Type
	if !l.inRegisters(t) || t.Lanes() < 2 || !isPowerOfTwo(t.Lanes()) {
		return 0, ir.Void
	}
	for width := 8; 2*width <= t.Elem().Bits(); width *= 2 {
		for _, op := range [...]ir.Op{ir.ZExt, ir.SExt} {
			from, to := ir.Vector(ir.Int(width), t.Lanes()), ir.Vector(ir.Int(2*width), t.Lanes())
			fits := l.laneWidth(op, in.A) <= width && l.laneWidth(op, in.B) <= width
			if fits && l.hasInLanes(wideProducts[op], from, to) {
				return op, from
			}
		}
	}
	return 0, ir.Void
}

var wideProducts = [ir.NumOps]ir.Op{ir.ZExt: ir.UMulWide, ir.SExt: ir.SMulWide}

// multiplyNarrow returns zero unless the factors of in are extended.
func (l *Legalizer) multiplyNarrow(in *ir.Inst) ir.Value {
	op, from := l.narrowFactors(in)
	if from == ir.Void {
		return 0
	}
	narrowed := func(v ir.Value) ir.Value {
		if e, ok := l.extensionOf(v); ok {
			return l.convert(e.op, e.source, from)
		}
		return l.vectorOf(from, func(i int) ir.Value { return l.convert(ir.Trunc, l.lane(v, i), from.Elem()) })
	}
	to := ir.Vector(double(from.Elem()), from.Lanes())
	return l.convert(op, l.emit(ir.Inst{Op: wideProducts[op], Type: to, A: narrowed(in.A), B: narrowed(in.B)}), in.Type)
}
