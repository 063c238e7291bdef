package build

// This file builds operators, comparisons and conversions.

import "github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"

// op emits an operation on one or two values, or folds it if they are numbers.
func (b *Builder) op(op ir.Op, t ir.Type, x, y ir.Value) ir.Value {
	return b.fold(ir.Inst{Op: op, Type: t, A: x, B: y})
}

func (b *Builder) fold(in ir.Inst) ir.Value {
	if b.f.Insts[in.A].Op == ir.Const {
		if v := b.f.Evaluate(&in); v != 0 {
			return v
		}
	}
	return b.emit(in)
}

// resize truncates the integer v, or extends it by extend, to the type t.
func (b *Builder) resize(extend ir.Op, t ir.Type, v ir.Value) ir.Value {
	switch from := b.typeOf(v); {
	case from == t:
		return v
	case from.Bits() > t.Bits():
		return b.op(ir.Trunc, t, v, 0)
	}
	return b.op(extend, t, v, 0)
}

func (b *Builder) compare(c ir.Cond, x, y ir.Value) ir.Value {
	return b.fold(ir.Inst{Op: ir.ICmp, Aux: uint8(c), Type: ir.Vector(ir.I1, b.typeOf(x).Lanes()), A: x, B: y})
}

func (b *Builder) choose(condition, x, y ir.Value) ir.Value {
	return b.emit(ir.Inst{Op: ir.Select, Type: b.typeOf(x), A: condition, B: x, C: y})
}

func requireKind(v Value, kind Kind, op ir.Op) {
	if v.Type.scalar().Kind != kind {
		Fail("%v cannot take the type %v", op, v.Type)
	}
}

// Flag returns the flags that a word before an instruction's operands stands for.
func Flag(word string) (flags ir.Flags, ok bool) {
	switch word {
	case "nsw":
		return ir.NoSignedWrap, true
	case "nuw":
		return ir.NoUnsignedWrap, true
	case "exact":
		return ir.Exact, true
	case "disjoint":
		return ir.Disjoint, true
	case "contract", "fast":
		return ir.Contract, true
	case "inbounds", "nusw", "nneg", "samesign", "nnan", "ninf", "nsz", "arcp", "afn", "reassoc":
		return 0, true
	}
	return 0, false
}

// Binary applies one of LLVM's integer or floating-point operators.
func (b *Builder) Binary(op ir.Op, flags ir.Flags, x, y Value) Value {
	RequireType(y, x.Type, "the second operand")
	if op.Is(ir.FloatArithmetic) {
		requireKind(x, Float, op)
	} else {
		requireKind(x, Int, op)
	}
	return Value{x.Type, b.fold(ir.Inst{Op: op, Flags: flags, Type: x.Type.ssa, A: x.id, B: y.id})}
}

// FNeg returns x with the other sign.
func (b *Builder) FNeg(x Value) Value {
	requireKind(x, Float, ir.FNeg)
	return Value{x.Type, b.op(ir.FNeg, x.Type.ssa, x.id, 0)}
}

// ICmp compares integers or pointers by the predicate that LLVM calls name.
func (b *Builder) ICmp(name string, x, y Value) Value {
	RequireType(y, x.Type, "the second operand")
	if x.Type.scalar().Kind != Pointer {
		requireKind(x, Int, ir.ICmp)
	}
	return Value{b.m.shapedLike(x.Type, b.m.I1), b.compare(intCond(name), x.id, y.id)}
}

func intCond(name string) ir.Cond {
	for c, known := range &intConds {
		if name == known {
			return ir.Cond(c)
		}
	}
	Fail("icmp has no predicate %q", name)
	return 0
}

var intConds = [...]string{
	ir.EQ: "eq", ir.NE: "ne", ir.SLT: "slt", ir.SGE: "sge", ir.SGT: "sgt",
	ir.SLE: "sle", ir.ULT: "ult", ir.UGE: "uge", ir.UGT: "ugt", ir.ULE: "ule",
}

var floatConds = map[string]ir.FloatCond{
	"false": 0, "oeq": ir.Equal, "ogt": ir.Greater, "oge": ir.Greater | ir.Equal,
	"olt": ir.Less, "ole": ir.Less | ir.Equal, "one": ir.Less | ir.Greater, "ord": ir.Ordered,
	"uno": ir.Unordered, "ueq": ir.Unordered | ir.Equal, "ugt": ir.Unordered | ir.Greater, "uge": ir.Less.Not(),
	"ult": ir.Unordered | ir.Less, "ule": ir.Greater.Not(), "une": ir.Equal.Not(), "true": ir.Always,
}

// FCmp compares floats by the predicate that LLVM calls name.
func (b *Builder) FCmp(name string, x, y Value) Value {
	RequireType(y, x.Type, "the second operand")
	requireKind(x, Float, ir.FCmp)
	t := b.m.shapedLike(x.Type, b.m.I1)
	c, ok := floatConds[name]
	switch {
	case !ok:
		Fail("fcmp has no predicate %q", name)
	case c == 0 || c == ir.Always:
		return Value{t, b.constant(t.ssa, int64(c&1))}
	}
	return Value{t, b.emit(ir.Inst{Op: ir.FCmp, Aux: uint8(c), Type: t.ssa, A: x.id, B: y.id})}
}

// Select returns x where condition holds, and y elsewhere.
func (b *Builder) Select(condition, x, y Value) Value {
	RequireType(y, x.Type, "the last operand")
	if condition.Type != b.m.I1 {
		RequireType(condition, b.m.shapedLike(x.Type, b.m.I1), "the condition")
	}
	if x.Type.ssa != 0 {
		return Value{x.Type, b.choose(condition.id, x.id, y.id)}
	}
	i := ir.Value(0)
	return b.mapLeaves(x.Type, func(*Type, uint64) ir.Value {
		i++
		return b.choose(condition.id, b.parts[x.id+i-1], b.parts[y.id+i-1])
	})
}

// Freeze returns x, made the same for all its uses even if it is undefined.
func (b *Builder) Freeze(x Value) Value {
	if x.Type.isBulky() {
		return x
	}
	parts := b.partsOf(x)
	return b.mapLeaves(x.Type, func(leaf *Type, _ uint64) ir.Value {
		v := parts[0]
		parts = parts[1:]
		if b.f.Insts[v].Op == ir.Undef {
			return b.constant(leaf.ssa, 0)
		}
		if b.dropPromises(v, 4); b.m.out.Optimized || leaf.ssa == ir.I1 || b.f.Insts[v].Op.IsConstant() {
			return v
		}
		// Promotion or inlining may yet show it to be undefined. A volatile load has one value even then.
		held := Value{b.m.Ptr, b.f.NewSlot(int64(leaf.size), int64(leaf.align.abi))}
		b.Store(Value{leaf, v}, held, Access{})
		return b.Load(leaf, held, Access{Flags: ir.Volatile}).id
	})
}

// dropPromises clears the flags whose breach would make v poison.
func (b *Builder) dropPromises(v ir.Value, depth int) {
	in := &b.f.Insts[v]
	if in.Op.IsPure() && depth > 0 {
		in.Flags &^= ir.NoSignedWrap | ir.NoUnsignedWrap | ir.Exact | ir.Disjoint | ir.ZeroUndefined
		if in.Op < ir.BuildVector {
			b.f.Operands(in, func(operand *ir.Value) { b.dropPromises(*operand, depth-1) })
		}
	}
}

// Cast is one of LLVM's conversions.
type Cast struct {
	name     string
	op       ir.Op
	from, to Kind
	// growth is the sign that the change in width must have, if it matters.
	growth int
}

// The conversions.
var (
	Trunc    = &Cast{"trunc", ir.Trunc, Int, Int, -1}
	ZExt     = &Cast{"zext", ir.ZExt, Int, Int, 1}
	SExt     = &Cast{"sext", ir.SExt, Int, Int, 1}
	FPTrunc  = &Cast{"fptrunc", ir.FPTrunc, Float, Float, -1}
	FPExt    = &Cast{"fpext", ir.FPExt, Float, Float, 1}
	FPToSI   = &Cast{"fptosi", ir.FPToSI, Float, Int, 0}
	FPToUI   = &Cast{"fptoui", ir.FPToUI, Float, Int, 0}
	SIToFP   = &Cast{"sitofp", ir.SIToFP, Int, Float, 0}
	UIToFP   = &Cast{"uitofp", ir.UIToFP, Int, Float, 0}
	PtrToInt = &Cast{"ptrtoint", ir.Nop, Pointer, Int, 0}
	IntToPtr = &Cast{"inttoptr", ir.Nop, Int, Pointer, 0}
	Bitcast  = &Cast{name: "bitcast", op: ir.Bitcast}
)

// Convert returns x as the type t.
func (b *Builder) Convert(c *Cast, x Value, t *Type) Value {
	t.requireValues()
	from, to := x.Type.ssa, t.ssa
	if x.Type == t && c == Bitcast {
		return x
	}
	ok := x.Type.scalar().Kind == c.from && t.scalar().Kind == c.to && from.Lanes() == to.Lanes() &&
		(c.growth == 0 || c.growth*(to.Bits()-from.Bits()) > 0)
	if c == Bitcast {
		ok = from != 0 && from.Bits() == to.Bits() && (x.Type.scalar().Kind == Pointer) == (t.scalar().Kind == Pointer)
	}
	switch {
	case !ok:
		Fail("%s cannot convert %v to %v", c.name, x.Type, t)
	case c.op == ir.Nop:
		return Value{t, b.resize(ir.ZExt, to, x.id)}
	}
	return Value{t, b.op(c.op, to, x.id, 0)}
}
