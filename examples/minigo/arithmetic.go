package main

// Operators and conversions. Go defines several results that LLVM leaves open.

import (
	"go/token"
	"go/types"

	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	ll "github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
	"golang.org/x/tools/go/ssa"
)

var comparisons = map[token.Token]struct {
	signed, unsigned enum.IPred
	float            enum.FPred
}{
	token.EQL: {enum.IPredEQ, enum.IPredEQ, enum.FPredOEQ},
	token.NEQ: {enum.IPredNE, enum.IPredNE, enum.FPredUNE},
	token.LSS: {enum.IPredSLT, enum.IPredULT, enum.FPredOLT},
	token.LEQ: {enum.IPredSLE, enum.IPredULE, enum.FPredOLE},
	token.GTR: {enum.IPredSGT, enum.IPredUGT, enum.FPredOGT},
	token.GEQ: {enum.IPredSGE, enum.IPredUGE, enum.FPredOGE},
}

// like returns n in the type of the integer v.
func like(v value.Value, n int64) value.Value { return constant.NewInt(v.Type().(*ll.IntType), n) }

func (b *body) unary(v *ssa.UnOp) value.Value {
	switch x := b.value(v.X); {
	case v.Op == token.NOT:
		return b.NewXor(x, constant.True)
	case v.Op == token.XOR:
		return b.NewXor(x, like(x, -1))
	case is(v.Type(), types.IsFloat):
		return b.NewFNeg(x)
	default:
		return b.NewSub(like(x, 0), x)
	}
}

func (b *body) binary(v *ssa.BinOp) value.Value {
	x, y, typ := b.value(v.X), b.value(v.Y), v.X.Type()
	signed := !is(typ, types.IsUnsigned)
	switch predicates, compares := comparisons[v.Op]; {
	case is(typ, types.IsString) || isAggregate(b.stored(typ)):
		b.refuse("%v on a %v", v.Op, typ)
	case compares && is(typ, types.IsFloat):
		return b.NewFCmp(predicates.float, x, y)
	case compares && signed:
		return b.NewICmp(predicates.signed, x, y)
	case compares:
		return b.NewICmp(predicates.unsigned, x, y)
	case is(typ, types.IsFloat):
		return b.floating(v.Op, x, y)
	}
	switch v.Op {
	case token.ADD:
		return b.NewAdd(x, y)
	case token.SUB:
		return b.NewSub(x, y)
	case token.MUL:
		return b.NewMul(x, y)
	case token.AND:
		return b.NewAnd(x, y)
	case token.OR:
		return b.NewOr(x, y)
	case token.XOR:
		return b.NewXor(x, y)
	case token.AND_NOT:
		return b.NewAnd(x, b.NewXor(y, like(y, -1)))
	case token.SHL, token.SHR:
		return b.shift(v, signed)
	}
	return b.divide(v.Op, x, y, signed)
}

func (b *body) floating(op token.Token, x, y value.Value) value.Value {
	switch op {
	case token.ADD:
		return b.NewFAdd(x, y)
	case token.SUB:
		return b.NewFSub(x, y)
	case token.MUL:
		return b.NewFMul(x, y)
	}
	return b.NewFDiv(x, y)
}

// shift moves all bits out if the count is the width or more.
func (b *body) shift(v *ssa.BinOp, signed bool) value.Value {
	x, count := b.value(v.X), b.convert(v.Y, types.Typ[types.Int64])
	if !is(v.Y.Type(), types.IsUnsigned) {
		b.require(b.NewICmp(enum.IPredSGE, count, like(count, 0)), "negative shift amount")
	}
	width := int64(x.Type().(*ll.IntType).BitSize)
	within := b.NewICmp(enum.IPredULT, count, like(count, width))
	count = b.NewSelect(within, b.convert(v.Y, v.X.Type()), like(x, width-1))
	switch {
	case v.Op == token.SHL:
		return b.NewSelect(within, b.NewShl(x, count), like(x, 0))
	case signed:
		return b.NewAShr(x, count)
	}
	return b.NewSelect(within, b.NewLShr(x, count), like(x, 0))
}

// divide never divides by -1, which could overflow.
func (b *body) divide(op token.Token, x, y value.Value, signed bool) value.Value {
	b.require(b.NewICmp(enum.IPredNE, y, like(y, 0)), "integer divide by zero")
	switch {
	case !signed && op == token.QUO:
		return b.NewUDiv(x, y)
	case !signed:
		return b.NewURem(x, y)
	}
	negates := b.NewICmp(enum.IPredEQ, y, like(y, -1))
	if y = b.NewSelect(negates, like(y, 1), y); op == token.REM {
		return b.NewSRem(x, y)
	}
	return b.NewSelect(negates, b.NewSub(like(x, 0), x), b.NewSDiv(x, y))
}

func (b *body) convert(v ssa.Value, to types.Type) value.Value {
	x, from, typ := b.value(v), v.Type(), b.stored(to)
	switch {
	case !is(from, types.IsNumeric) || !is(to, types.IsNumeric):
		b.refuse("converting a %v to a %v", from, to)
	case x.Type().Equal(typ):
		return x
	case is(from, types.IsFloat) && typ == ll.Float:
		return b.NewFPTrunc(x, typ)
	case is(from, types.IsFloat) && typ == ll.Double:
		return b.NewFPExt(x, typ)
	case is(from, types.IsFloat) && is(to, types.IsUnsigned):
		return b.NewFPToUI(x, typ)
	case is(from, types.IsFloat):
		return b.NewFPToSI(x, typ)
	case is(to, types.IsFloat) && is(from, types.IsUnsigned):
		return b.NewUIToFP(x, typ)
	case is(to, types.IsFloat):
		return b.NewSIToFP(x, typ)
	case typ.(*ll.IntType).BitSize < x.Type().(*ll.IntType).BitSize:
		return b.NewTrunc(x, typ)
	case is(from, types.IsUnsigned):
		return b.NewZExt(x, typ)
	}
	return b.NewSExt(x, typ)
}
