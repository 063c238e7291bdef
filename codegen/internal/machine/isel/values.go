package isel

// This file is how a CPU's selector reads values and names registers.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// Inst returns the instruction that gives v.
func (s *Selector) Inst(v ir.Value) *ir.Inst { return &s.F.Insts[v] }

// Type returns the type of v.
func (s *Selector) Type(v ir.Value) ir.Type { return s.F.Insts[v].Type }

// Uses counts the operands that name v.
func (s *Selector) Uses(v ir.Value) int { return int(s.values[v].uses) }

// Local reports whether the instruction v lies in the current block.
func (s *Selector) Local(v ir.Value) bool {
	return s.values[v].block == s.current && !s.F.Insts[v].Op.IsConstant()
}

// Folds returns the instruction v if its operation is op and it can become part
// of the one being selected for free: it is read once, in its own block, and
// if it is a load, nothing with a side effect lies between.
func (s *Selector) Folds(v ir.Value, op ir.Op) *ir.Inst {
	in, state := &s.F.Insts[v], &s.values[v]
	if in.Op != op || state.uses != 1 || state.block != s.current {
		return nil
	}
	if op == ir.Load && (in.HasSideEffect() || state.epoch != s.values[s.root].epoch) {
		return nil
	}
	return in
}

// Invariant reports whether v is computed outside the current block's loop.
func (s *Selector) Invariant(v ir.Value) bool {
	return s.Graph.Nodes[s.values[v].block].Depth < s.Graph.Nodes[s.current].Depth
}

// Asked reports whether code behind the instruction being selected reads v from a register.
func (s *Selector) Asked(v ir.Value) bool { return s.values[v].reg != 0 }

// Dies reports whether the instruction being selected is likely the last to
// read v, so that its register may take the result. Ask before Reg.
func (s *Selector) Dies(v ir.Value) bool {
	return s.F.Insts[v].Op.IsConstant() || !s.Asked(v) && !s.Invariant(v)
}

// Earlier returns the instructions of the current block ahead of the one being selected.
func (s *Selector) Earlier() []ir.Value {
	insts := s.F.Blocks[s.current].Insts
	return insts[:len(insts)-len(s.rest)-1]
}

// OnlyAddresses reports whether v is read only as the address of loads and stores.
func (s *Selector) OnlyAddresses(v ir.Value) bool {
	return s.values[v].uses == s.values[v].addressUses
}

// IsAddress reports whether some load or store has v as its address.
func (s *Selector) IsAddress(v ir.Value) bool { return s.values[v].addressUses > 0 }

// IsSum reports whether in adds its operands.
func IsSum(in *ir.Inst) bool { return in.Op == ir.Add || in.Op == ir.Or && in.Flags&ir.Disjoint != 0 }

// BaseOffset takes constant offsets off the address v. It stops at a sum that
// feeds a phi, whose operand would otherwise stay live beside it.
func (s *Selector) BaseOffset(v ir.Value) (base ir.Value, offset int64) {
	const maxDepth = 4
	for range maxDepth {
		in := s.Inst(v)
		if !IsSum(in) || s.values[v].feedsPhi && s.Inst(in.A).Op == ir.Phi {
			break
		}
		step, ok := s.F.IntValue(in.B)
		if !ok {
			break
		}
		v, offset = in.A, offset+step
	}
	return v, ir.SignExtend(offset, s.F.Pointer.Bits())
}

// Temp returns a new virtual register for a value of type t.
func (s *Selector) Temp(t ir.Type) isa.Reg { return s.Out.NewReg(s.target.Class(t)) }

// TempIn is Temp, for one of the registers in set.
func (s *Selector) TempIn(t ir.Type, set isa.RegSet) isa.Reg {
	r := s.Temp(t)
	s.Out.VReg(r).Allowed &= set
	return r
}

// Def returns the register that the instruction v must write.
func (s *Selector) Def(v ir.Value) isa.Reg {
	state := &s.values[v]
	if state.reg == 0 {
		state.reg = s.Temp(s.F.Insts[v].Type)
	}
	return state.reg
}

// Reg returns a register that holds v, and that must not be written.
func (s *Selector) Reg(v ir.Value) isa.Reg {
	switch in := &s.F.Insts[v]; {
	case !in.Op.IsConstant():
		return s.Def(v)
	case in.Op == ir.Undef && in.Type.IsInt():
		// An operation that takes several instructions must see one value in all of them.
		return s.Int(in.Type, 0)
	case in.Op == ir.Undef:
		r := s.Temp(in.Type)
		s.MoveTo(r, v)
		return r
	default:
		return s.Constant(in)
	}
}

// RegIn is Reg, for an operand that must be one of the registers in set.
func (s *Selector) RegIn(v ir.Value, set isa.RegSet) isa.Reg {
	r := s.Reg(v)
	if s.narrow(r, set) {
		return r
	}
	moved := s.TempIn(s.Type(v), set)
	s.Copy(moved, r, s.Type(v))
	return moved
}

// DefIn is Def, for a result that must be one of the registers in set.
func (s *Selector) DefIn(v ir.Value, set isa.RegSet) isa.Reg {
	r := s.Def(v)
	if s.narrow(r, set) {
		return r
	}
	written := s.TempIn(s.Type(v), set)
	s.after = append(s.after, mach.Copy(r, written, s.target.Class(s.Type(v))))
	return written
}

func (s *Selector) narrow(r isa.Reg, set isa.RegSet) bool {
	vreg := s.Out.VReg(r)
	if vreg.Allowed&set == 0 {
		return false
	}
	vreg.Allowed &= set
	return true
}

// Constant returns a register that holds c, which need not be in the function.
func (s *Selector) Constant(c *ir.Inst) isa.Reg {
	in, cost := s.target.Materialize(c)
	return s.Remade(c.Type, in, cost)
}

// Int returns a register that holds the integer x.
func (s *Selector) Int(t ir.Type, x int64) isa.Reg {
	x = ir.SignExtend(x, t.Bits())
	return s.Constant(&ir.Inst{Op: ir.Const, Type: t, B: ir.Value(x), C: ir.Value(x >> 32)})
}

// Remade emits in with a new register as its R[0], and returns that. It must
// read no virtual register, and give the same value wherever it stands: it may
// be shared, hoisted, or repeated in place of a spill.
func (s *Selector) Remade(t ir.Type, in isa.Inst, cost uint8) isa.Reg {
	in.R[0] = s.Temp(t)
	s.Out.VReg(in.R[0]).Remake = cost
	s.Emit(in)
	return in.R[0]
}

// Copy emits dst = src.
func (s *Selector) Copy(dst, src isa.Reg, t ir.Type) { s.Emit(mach.Copy(dst, src, s.target.Class(t))) }

// MoveTo puts v into dst, which may be a physical register.
func (s *Selector) MoveTo(dst isa.Reg, v ir.Value) {
	in := &s.F.Insts[v]
	switch {
	case !in.Op.IsConstant():
		s.Copy(dst, s.Def(v), in.Type)
	case in.Op == ir.Undef && in.Type == ir.I1:
		// Even an undefined truth value is 0 or 1.
		made, _ := s.target.Materialize(&ir.Inst{Op: ir.Const, Type: ir.I1})
		made.R[0] = dst
		s.Emit(made)
	case in.Op == ir.Undef:
		s.Emit(isa.Inst{Op: mach.Undefined, R: [4]isa.Reg{dst}})
	default:
		made, cost := s.target.Materialize(in)
		if cost > 1 && !dst.IsVirtual() {
			s.Copy(dst, s.Remade(in.Type, made, cost), in.Type)
			return
		}
		made.R[0] = dst
		s.Emit(made)
	}
}

// Alias says that the register r already holds v, the value being selected.
func (s *Selector) Alias(v ir.Value, r isa.Reg) {
	own := s.Def(v)
	if r.IsVirtual() {
		class, fits := s.Out.Machine.Holder(s.Out.VReg(r).Class, s.Out.VReg(own).Class)
		if fits && s.narrow(r, s.Out.VReg(own).Allowed) {
			s.Out.VReg(r).Class = class
			s.rename(own, r)
			return
		}
	}
	s.Copy(own, r, s.Type(v))
}

// Result returns result n of the instruction being selected, or zero if nothing reads it.
func (s *Selector) Result(n int) ir.Value {
	for _, v := range s.rest {
		in := &s.F.Insts[v]
		if in.Op != ir.Result {
			break
		}
		if int(in.B) == n && s.values[v].reg != 0 {
			return v
		}
	}
	return 0
}

// ResultReg returns the register that must receive result n, of type t.
func (s *Selector) ResultReg(n int, t ir.Type) isa.Reg {
	if v := s.Result(n); v != 0 {
		return s.Def(v)
	}
	return s.Temp(t)
}
