package build

// This file lowers __builtin_setjmp and __builtin_longjmp.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

func (b *Builder) jumps(c *Call) ir.Jumps {
	if b.m.target.Jumps == nil {
		Fail("the intrinsic @%s is not supported on this CPU: use setjmp and longjmp", c.Global.Name)
	}
	return b.m.target.Jumps(b.m.out.Protection&isa.ShadowStack != 0)
}

func setJump(b *Builder, c *Call) Value {
	jumps := b.jumps(c)
	c.Asm = &Asm{Text: jumps.Set, Constraints: jumps.SetConstraints}
	result := b.inlineAsm(c)
	b.f.Insts[b.f.Insts[result.id].A].Flags |= ir.ReturnsTwice
	b.setsJump = true
	return result
}

func longJump(b *Builder, c *Call) Value {
	jumps := b.jumps(c)
	c.Asm = &Asm{Text: jumps.Long, Constraints: jumps.LongConstraints}
	return b.inlineAsm(c)
}

// keepInMemory serves code that counts, as gcc lets it, on finding its variables up to date after a __builtin_longjmp.
func (b *Builder) keepInMemory() {
	for i := range b.f.Insts {
		if in := &b.f.Insts[i]; in.Op == ir.Load || in.Op == ir.Store {
			in.Flags |= ir.Volatile
		}
	}
}
