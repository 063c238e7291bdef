package build

// This file lowers the intrinsics for integers, memory and the stack.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/front/meaning"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

var firstArgument = &intrinsic{lower: func(_ *Builder, c *Call) Value {
	if len(c.Args) == 0 || c.Args[0].Type != c.Type {
		failShape(c)
	}
	return c.Args[0].Value
}}

func always(b *Builder, c *Call) Value { return b.Int(c.Type, 1) }

func isConstant(b *Builder, c *Call) Value {
	if arg := c.Args[0]; arg.Type.ssa != 0 && b.f.Insts[arg.id].Op == ir.Const {
		return b.Int(c.Type, 1)
	}
	return b.Int(c.Type, 0)
}

func objectSize(b *Builder, c *Call) Value {
	query := ir.LeastSize*uint8(b.immediate(&c.Args[1])&1) | ir.DynamicSize*uint8(b.immediate(&c.Args[3])&1)
	b.f.Attrs |= ir.AsksSizes
	size := b.emit(ir.Inst{Op: ir.ObjectSize, Aux: query, Type: b.f.Pointer, A: c.Args[0].id})
	return Value{c.Type, b.resize(ir.SExt, c.Type.ssa, size)}
}

func byteSwap(b *Builder, c *Call) Value {
	if c.Type.ssa.Elem().Bits()%16 != 0 {
		failShape(c)
	}
	return Value{c.Type, b.op(ir.ByteSwap, c.Type.ssa, c.Args[0].id, 0)}
}

func countZeros(op ir.Op) *intrinsic {
	return &intrinsic{"IIk", func(b *Builder, c *Call) Value {
		in := ir.Inst{Op: op, Type: c.Type.ssa, A: c.Args[0].id}
		if b.immediate(&c.Args[1]) != 0 {
			in.Flags = ir.ZeroUndefined
		}
		return Value{c.Type, b.emit(in)}
	}}
}

// pair returns the struct of x and y, which must be the result type of c.
func (b *Builder) pair(c *Call, x, y Value) Value {
	if c.Type.Kind != Struct || c.Type.Len != 2 {
		failShape(c)
	}
	return b.Compose(c.Type, []Value{x, y})
}

func withOverflow(op, test ir.Op) *intrinsic {
	return &intrinsic{"*II", func(b *Builder, c *Call) Value {
		x, y := c.Args[0].Value, c.Args[1].Value
		flag := b.m.shapedLike(x.Type, b.m.I1)
		return b.pair(c, b.Binary(op, 0, x, y), Value{flag, b.emit(ir.Inst{Op: test, Type: flag.ssa, A: x.id, B: y.id})})
	}}
}

func threeWay(greater ir.Cond) *intrinsic {
	return &intrinsic{"nII", func(b *Builder, c *Call) Value {
		t, x, y := c.Type.ssa, c.Args[0].id, c.Args[1].id
		above := b.resize(ir.ZExt, t, b.compare(greater, x, y))
		below := b.resize(ir.ZExt, t, b.compare(greater.Swapped(), x, y))
		return Value{c.Type, b.op(ir.Sub, t, above, below)}
	}}
}

func blockMove(shape string, op ir.Op, flags ir.Flags) *intrinsic {
	return &intrinsic{shape, func(b *Builder, c *Call) Value {
		to, from := &c.Args[0], &c.Args[1]
		length := b.resize(ir.ZExt, b.f.Pointer, c.Args[2].id)
		in := ir.Inst{Op: op, Aux: ir.Log2(max(to.Attrs.Align, 1)), Flags: flags, A: to.id, B: from.id, C: length}
		if op == ir.MemSet {
			in.B = b.resize(ir.ZExt, ir.I8, from.id)
		} else {
			in.Aux = min(in.Aux, ir.Log2(max(from.Attrs.Align, 1)))
		}
		if b.immediate(&c.Args[3]) != 0 {
			in.Flags |= ir.Volatile
		}
		b.emit(in)
		return b.void()
	}}
}

func pointerMask(b *Builder, c *Call) Value {
	return Value{c.Type, b.op(ir.And, b.f.Pointer, c.Args[0].id, b.resize(ir.SExt, b.f.Pointer, c.Args[1].id))}
}

// loadRelative reads a table whose entries are distances from its start.
func loadRelative(b *Builder, c *Call) Value {
	table := c.Args[0].Value
	entry := b.Load(b.m.I32, b.ElementAddress(b.m.I8, table, []Value{c.Args[1].Value}), Access{})
	return b.ElementAddress(b.m.I8, table, []Value{entry})
}

func prefetch(b *Builder, c *Call) Value {
	b.emit(ir.Inst{Op: ir.Prefetch, Aux: uint8(b.immediate(&c.Args[1]) & 1), A: c.Args[0].id})
	return b.void()
}

func clearCache(b *Builder, c *Call) Value {
	return b.callExtern("__clear_cache", b.m.Void, c.Args[0].Value, c.Args[1].Value)
}

func callerFrame(op ir.Op) *intrinsic {
	const maxLevels = 1 << 10
	return &intrinsic{"pk", func(b *Builder, c *Call) Value {
		levels := b.immediate(&c.Args[0])
		if levels > maxLevels {
			Fail("@%s may go at most %d frames up", c.Global.Name, maxLevels)
		}
		return Value{c.Type, b.emit(ir.Inst{Op: op, Type: b.f.Pointer, A: ir.Value(levels)})}
	}}
}

// saveRegisters serves collectors, which look for the callers' values on the stack.
func saveRegisters(b *Builder, _ *Call) Value {
	b.f.Attrs |= ir.SavesAll | ir.NoTailCalls
	return b.void()
}

func cycleCounter(b *Builder, c *Call) Value {
	if own := findBuiltin(b.m.target.Builtins, "llvm.x86.rdtsc"); own != nil {
		return own.lower(b, c)
	}
	return assembled("s", meaning.AArch64, "mrs $0, cntvct_el0", "=r").lower(b, c)
}

// assembled is an intrinsic of one CPU that is too rare to be selected.
func assembled(shape string, cpu meaning.CPUs, text, constraints string) *intrinsic {
	return &intrinsic{shape, func(b *Builder, c *Call) Value {
		if b.m.target.CPU != cpu {
			Fail("the intrinsic @%s is not supported on this CPU", c.Global.Name)
		}
		c.Asm = &Asm{Text: text, Constraints: constraints}
		return b.inlineAsm(c)
	}}
}

func vaStart(b *Builder, c *Call) Value {
	if !b.fn.Type.Variadic {
		Fail("va_start needs a function with a variable number of arguments")
	}
	b.emit(ir.Inst{Op: ir.VAStart, A: c.Args[0].id})
	return b.void()
}

func vaCopy(b *Builder, c *Call) Value {
	b.refuseWin64List("va_copy")
	b.emit(ir.Inst{Op: ir.VACopy, A: c.Args[0].id, B: c.Args[1].id})
	return b.void()
}

// refuseWin64List is for the operations that take only a list of System V. Front ends need neither for Microsoft's.
func (b *Builder) refuseWin64List(operation string) {
	if b.f.Signature.Win64 && b.f.Signature.Variadic {
		Fail("%s is not supported in a variadic win64cc function, whose list is a plain pointer", operation)
	}
}

func trap(shape string, resumes uint8) *intrinsic {
	return &intrinsic{shape, func(b *Builder, c *Call) Value {
		if name := c.Attrs.text(meaning.TrapFunction); name != "" {
			var kind []Value
			for _, arg := range c.Args {
				kind = append(kind, b.Convert(ZExt, arg.Value, b.m.I32))
			}
			return b.callExtern(name, b.m.Void, kind...)
		}
		b.emit(ir.Inst{Op: ir.Trap, Aux: resumes})
		return b.void()
	}}
}
