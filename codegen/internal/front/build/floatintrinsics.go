package build

// This file lowers the floating-point intrinsics that are not one operation.

import (
	"math/big"

	"github.com/cmodelgen/cmodel/codegen/internal/front/meaning"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// mathName returns the name of the variant of a math function for the type t.
func (b *Builder) mathName(stem string, t ir.Type) string {
	if stem == "__powi" {
		return stem + map[int]string{32: "sf2", 64: "df2", 80: "xf2", 128: "tf2"}[t.Bits()]
	}
	return stem + t.MathSuffix(b.m.target.CPU&^meaning.AArch64 == 0)
}

// mathArgument returns lane i of x as a type that C's math functions take.
func (b *Builder) mathArgument(x Value, i int) Value {
	lane := Value{x.Type.scalar(), b.lane(x.id, i)}
	switch {
	case lane.Type.ssa == ir.F16:
		return b.Convert(FPExt, lane, b.m.Float)
	case lane.Type.Kind == Int && lane.Type.ssa > ir.I32:
		Fail("an exponent may have at most 32 bits, as C's int has, and this is an %v", lane.Type)
	case lane.Type.Kind == Int:
		return b.fitInt(lane, b.m.I32, 'i')
	}
	return lane
}

// mathResult undoes mathArgument.
func (b *Builder) mathResult(x Value, t *Type) ir.Value {
	if t.Kind == Int || x.Type == t {
		return b.fitInt(x, t, 'i').id
	}
	return b.Convert(FPTrunc, x, t).id
}

func (b *Builder) callMath(stem string, args []Arg) Value {
	t := args[0].Type
	return b.mapLanes(t, func(i int) ir.Value {
		lanes := make([]Value, len(args))
		for n, arg := range args {
			lanes[n] = b.mathArgument(arg.Value, i)
		}
		return b.mathResult(b.callExtern(b.mathName(stem, lanes[0].Type.ssa), lanes[0].Type, lanes...), t.scalar())
	})
}

func libm(shape, stem string) *intrinsic {
	return &intrinsic{shape, func(b *Builder, c *Call) Value { return b.callMath(stem, c.Args) }}
}

func sinCos(b *Builder, c *Call) Value {
	return b.pair(c, b.callMath("sin", c.Args), b.callMath("cos", c.Args))
}

// twoResults is a function that gives its second result through a pointer.
func twoResults(stem string) *intrinsic {
	return &intrinsic{"*F", func(b *Builder, c *Call) Value {
		t := c.Args[0].Type
		other, _ := c.Type.Member(1)
		if stem == "frexp" && (other.scalar().Kind != Int || other.ssa.Lanes() != t.ssa.Lanes()) || stem == "modf" && other != t {
			failShape(c)
		}
		var seconds []ir.Value
		first := b.mapLanes(t, func(i int) ir.Value {
			x := b.mathArgument(c.Args[0].Value, i)
			held := x.Type
			if other != t {
				held = b.m.I32
			}
			place := Value{b.m.Ptr, b.f.NewSlot(int64(held.size), int64(held.align.preferred))}
			result := b.callExtern(b.mathName(stem, x.Type.ssa), x.Type, x, place)
			seconds = append(seconds, b.mathResult(b.Load(held, place, Access{}), other.scalar()))
			return b.mathResult(result, t.scalar())
		})
		return b.pair(c, first, b.mapLanes(other, func(i int) ir.Value { return seconds[i] }))
	}}
}

func toInteger(round ir.Op) *intrinsic {
	return &intrinsic{"nF", func(b *Builder, c *Call) Value {
		x := c.Args[0]
		return Value{c.Type, b.op(ir.FPToSI, c.Type.ssa, b.op(round, x.Type.ssa, x.id, 0), 0)}
	}}
}

// orderedNumber is a minimum or maximum that ignores any NaN and puts -0 below +0.
func orderedNumber(op ir.Op) *intrinsic {
	return &intrinsic{"FFF", func(b *Builder, c *Call) Value {
		x, y := c.Args[0].Value, c.Args[1].Value
		x = b.Select(b.FCmp("uno", x, x), y, x)
		y = b.Select(b.FCmp("uno", y, y), x, y)
		return Value{c.Type, b.op(op, c.Type.ssa, x.id, y.id)}
	}}
}

func canonicalize(b *Builder, c *Call) Value {
	t := c.Type.ssa
	return Value{c.Type, b.op(ir.FMul, t, c.Args[0].id, b.spread(t, b.fromDouble(t.Elem(), 1)))}
}

func toHalf(b *Builder, c *Call) Value {
	return b.Convert(Bitcast, b.Convert(FPTrunc, c.Args[0].Value, b.m.Word("half")), c.Type)
}

func fromHalf(b *Builder, c *Call) Value {
	return b.Convert(FPExt, b.Convert(Bitcast, c.Args[0].Value, b.m.Word("half")), c.Type)
}

// isFloatClass tests the bits of a float. Read as an unsigned number they pass
// through the classes in order, so each run of classes is one range.
func isFloatClass(b *Builder, c *Call) Value {
	x, mask := c.Args[0].id, b.immediate(&c.Args[1])
	if t := b.typeOf(x); t.Elem() == ir.DoubleDouble {
		x = b.op(ir.FPTrunc, ir.Vector(ir.F64, t.Lanes()), x, 0)
	}
	format := b.typeOf(x).Elem()
	t := ir.Vector(ir.Int(format.Bits()), b.typeOf(x).Lanes())
	constant := func(n *big.Int) ir.Value { return b.spread(t, b.bigConst(t.Elem(), n)) }
	power := func(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }
	sum := func(x, y *big.Int) *big.Int { return new(big.Int).Add(x, y) }

	sign, inf := power(format.Bits()-1), infinity(format)
	// Where zero, subnormal, normal, infinite, signalling and quiet begin, and their bits in the mask.
	starts := [...]*big.Int{
		new(big.Int), power(0), power(fractionBits(format)),
		inf, sum(inf, power(0)), sum(inf, power(fractionBits(format)-1)), sign,
	}
	for i, start := range starts[:len(starts)-1] {
		starts[i] = withLeadingDigit(format, start)
	}
	positive, negative := [...]int{6, 7, 8, 9, 0, 1}, [...]int{5, 4, 3, 2, 0, 1}

	bits, result := b.op(ir.Bitcast, t, x, 0), b.constant(c.Type.ssa, 0)
	test := func(value ir.Value, base *big.Int, wanted func(class int) bool) {
		for first := 0; first < len(positive); first++ {
			end := first
			for end < len(positive) && wanted(end) {
				end++
			}
			if end > first {
				distance := b.op(ir.Sub, t, value, constant(sum(base, starts[first])))
				inside := b.compare(ir.ULT, distance, constant(new(big.Int).Sub(starts[end], starts[first])))
				result, first = b.op(ir.Or, c.Type.ssa, result, inside), end
			}
		}
	}
	has := func(bit int) bool { return mask>>bit&1 != 0 }
	magnitude := b.op(ir.And, t, bits, constant(sum(sign, big.NewInt(-1))))
	test(magnitude, starts[0], func(i int) bool { return has(positive[i]) && has(negative[i]) })
	test(bits, starts[0], func(i int) bool { return has(positive[i]) && !has(negative[i]) })
	test(bits, sign, func(i int) bool { return !has(positive[i]) && has(negative[i]) })
	return Value{c.Type, result}
}
