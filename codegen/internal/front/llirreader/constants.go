package llirreader

// This file reads constants, for instructions and for initialisers.

import (
	"math"
	"math/big"
	"strconv"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
)

func (w *walker) constant(c constant.Constant) build.Value {
	require(c, "a constant")
	switch b := w.b; c := c.(type) {
	case *constant.Int:
		require(c.X, "the value of an integer")
		return b.BigInt(w.typ(c.Typ), c.X)
	case *constant.Float:
		return w.float(w.typ(c.Typ), c)
	case *constant.Null:
		return b.Null()
	case *constant.Undef:
		return b.Undef(w.typ(c.Typ))
	case *constant.Poison:
		return b.Undef(w.typ(c.Typ))
	case *constant.ZeroInitializer:
		return b.Zero(w.typ(c.Typ))
	case *constant.CharArray:
		return b.String(w.m.Array(uint64(len(c.X)), w.m.I8), c.X)
	case *llir.Global, *llir.Func, *llir.Alias, *llir.IFunc:
		return b.Address(w.global(c))
	case *constant.BlockAddress:
		block, _ := c.Block.(*llir.Block)
		if w.labels[block] == 0 {
			build.Fail("blockaddress needs a function and one of its blocks")
		}
		return b.LabelAddress(w.labels[block])
	}
	requireNative(w, c, "a constant")
	w.descend()
	v := w.composite(c)
	w.depth--
	return v
}

// constantAs reads a constant that llir prints without its type, where the type is t.
func (w *walker) constantAs(t *build.Type, c constant.Constant) build.Value {
	require(c, "a constant")
	switch c := c.(type) {
	case *constant.Int:
		if t.Kind == build.Int && printsDigits(c) {
			return w.b.BigInt(t, c.X)
		}
	case *constant.Float:
		if t.Kind == build.Float {
			return w.float(t, c)
		}
	case *constant.ZeroInitializer:
		return w.b.Zero(t)
	case *constant.Undef, *constant.Poison:
		return w.b.Undef(t)
	}
	return w.constant(c)
}

// printsDigits reports whether c prints as a number, and not as true or false.
func printsDigits(c *constant.Int) bool { return c.X != nil && c.Typ != nil && c.Typ.BitSize != 1 }

func (w *walker) composite(c constant.Constant) build.Value {
	switch c := c.(type) {
	case *constant.Array:
		members := w.constants(c.Elems)
		if c.Typ == nil && len(members) > 0 {
			return w.b.Compose(w.m.Array(uint64(len(members)), members[0].Type), members)
		}
		return w.b.Compose(w.typ(c.Typ), members)
	case *constant.Vector:
		members := w.constants(c.Elems)
		if c.Typ == nil && len(members) > 0 {
			return w.b.Compose(w.m.Vector(uint64(len(members)), members[0].Type), members)
		}
		return w.b.Compose(w.typ(c.Typ), members)
	case *constant.Struct:
		members := w.constants(c.Fields)
		if c.Typ != nil {
			return w.b.Compose(w.typ(c.Typ), members)
		}
		fields := make([]*build.Type, len(members))
		for i, member := range members {
			fields[i] = member.Type
		}
		return w.b.Compose(w.m.Struct(fields, false), members)
	case *constant.Index:
		return w.constant(c.Constant)
	case *constant.DSOLocalEquivalent:
		return w.constant(c.Func)
	case *constant.NoCFI:
		return w.constant(c.Func)
	}
	return w.instruction(asInstruction(c))
}

func (w *walker) constants(list []constant.Constant) []build.Value {
	values := make([]build.Value, len(list))
	for i, c := range list {
		values[i] = w.constant(c)
	}
	return values
}

func (w *walker) float(t *build.Type, c *constant.Float) build.Value {
	own := w.typ(c.Typ)
	if own != t && own != w.m.Float && own != w.m.Double {
		// The others may print in a format of their own.
		t = own
	}
	switch {
	case c.NaN:
		return w.b.NaN(t, c.X != nil && c.X.Signbit())
	case c.X == nil:
		build.Fail("the value of a float is nil")
	case own == w.m.Double:
		x, _ := c.X.Float64()
		return w.b.Float(t, x)
	case own == w.m.Float:
		// llir prints a double without the bits that a float lacks: it does not round.
		const lackingBits = 1<<29 - 1
		x, _ := c.X.Float64()
		return w.b.Float(t, math.Float64frombits(math.Float64bits(x)&^lackingBits))
	case c.Typ.Kind == types.FloatKindHalf:
		const digits = 11
		return w.b.BigFloat(t, new(big.Float).SetMode(big.ToZero).SetPrec(digits).Set(c.X))
	case c.Typ.Kind == types.FloatKindFP128 && c.X.Prec() == parsedQuadPrecision:
		// llir's parser and printer both exchange the halves of an fp128, so
		// the printed digits are right where the parsed number is not.
		hex := c.Ident()[len("0xL"):]
		low, _ := strconv.ParseUint(hex[:16], 16, 64)
		high, _ := strconv.ParseUint(hex[16:], 16, 64)
		return w.b.FloatBits(t, "fp128", [2]uint64{low, high})
	}
	return w.b.BigFloat(t, c.X)
}

// parsedQuadPrecision is that of an fp128 from text; constant.NewFloat gives 53 bits.
const parsedQuadPrecision = 113

// data writes c, as a value of the type t, into an initialiser at offset.
func (w *walker) data(d *build.Data, c constant.Constant, t *build.Type, offset uint64) {
	require(c, "a constant")
	switch c := c.(type) {
	case *constant.ZeroInitializer, *constant.Undef, *constant.Poison:
		return
	case *constant.Int:
		if t.Kind == build.Int && printsDigits(c) && c.X.IsInt64() {
			d.PutInt(offset, t, c.X.Int64())
			return
		}
	case *constant.CharArray:
		w.m.CheckString(t, len(c.X))
		d.PutBytes(offset, c.X)
		return
	case *constant.Array, *constant.Struct:
		if members := operandsOf(c); t.IsAggregate() {
			build.CheckLength(t, uint64(len(members)))
			for i, member := range members {
				memberType, at := t.Member(uint64(i))
				w.data(d, member, memberType, offset+at)
			}
			return
		}
	}
	v := w.constantAs(t, c)
	build.RequireType(v, t, "the initialiser")
	d.Put(offset, v)
}

// operandsOf returns the constants that c is made of.
func operandsOf(c constant.Constant) (operands []constant.Constant) {
	switch c := c.(type) {
	case *constant.Array:
		return c.Elems
	case *constant.Struct:
		return c.Fields
	case *constant.Vector:
		return c.Elems
	case *constant.Index:
		return []constant.Constant{c.Constant}
	case constant.Expression:
		for _, operand := range asInstruction(c).Operands() {
			c, _ := (*operand).(constant.Constant)
			operands = append(operands, c)
		}
	}
	return operands
}
