package build

// This file lowers llvm.init.trampoline.

import "github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"

func initTrampoline(b *Builder, c *Call) Value {
	code, space, function, chain := &b.m.target.Trampoline, c.Args[0].Value, c.Args[1].Value, c.Args[2].Value
	b.f.Attrs |= ir.MakesTrampoline
	if code.Setup != "" {
		return b.callExtern(code.Setup, b.m.Void, space, b.Int(b.m.I32, code.Size), function, chain)
	}
	if code.Cells == nil {
		Fail("this CPU has no trampolines")
	}
	addresses := [...]ir.Value{ir.FunctionAddress: function.id, ir.ChainAddress: chain.id}
	var offset uint64
	for _, cell := range code.Cells {
		t, v := cell.Type, addresses[cell.Holds]
		switch {
		case v == 0:
			v = b.f.Const(t, int64(cell.Bits))
		case cell.Width != 0:
			v = b.op(ir.LShr, t, v, b.offset(int64(cell.Shift)))
			v = b.op(ir.And, t, v, b.offset(int64(ir.Mask(cell.Width))))
			v = b.op(ir.Or, t, v, b.offset(int64(cell.Bits)))
		}
		// Running the code reads it, which no pass can see.
		at, align := b.displace(space.id, offset), ir.Log2(alignAt(code.Align, offset))
		b.emit(ir.Inst{Op: ir.Store, Aux: align, Flags: ir.Volatile, A: at, B: v})
		offset += uint64(t.Bytes())
	}
	if code.Cached {
		return b.callExtern("__clear_cache", b.m.Void, space, Value{b.m.Ptr, b.displace(space.id, offset)})
	}
	return b.void()
}
