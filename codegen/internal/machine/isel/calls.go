package isel

// This file holds what all calling conventions do alike. A CPU decides where
// each part goes, and moves those that go on the stack.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// Place is where one ir.Part is passed: in Reg, or if that is zero, Offset
// bytes from the first stack argument.
type Place struct {
	Reg    isa.Reg
	Offset int64
}

// Elsewhere is the place of a part that the CPU has moved by itself.
var Elsewhere = Place{Offset: -1}

// Param returns part i of the function's parameters, or zero if nothing reads it.
func (s *Selector) Param(i int) ir.Value {
	if v := s.params[i]; s.values[v].reg != 0 {
		return v
	}
	return 0
}

// ResultAddress returns the StructRet parameter of a function that has no other result, or zero.
// Most conventions have the function hand it back.
func (s *Selector) ResultAddress() ir.Value {
	signature := &s.F.Signature
	for i := 0; i < len(signature.Params) && len(signature.Results) == 0; i++ {
		if signature.Params[i].Flags&ir.StructRet != 0 {
			return s.params[i]
		}
	}
	return 0
}

// Receive takes in the parameters. For one on the stack, load returns the one
// instruction that reads slot into R[0], which is left zero.
func (s *Selector) Receive(places []Place, load func(t ir.Type, slot isa.Target) isa.Inst) {
	s.received = append(s.received, places...)
	for i, place := range places {
		if v := s.Param(i); v != 0 && place.Reg != 0 {
			s.Copy(s.Def(v), place.Reg, s.Type(v))
		}
	}
	for i, place := range places {
		v := s.Param(i)
		if v == 0 || place.Reg != 0 || place == Elsewhere {
			continue
		}
		part, r := &s.F.Signature.Params[i], s.Def(v)
		slot := s.Incoming(place.Offset, int64(part.Type.Bytes()))
		in := isa.Inst{Op: mach.Address, Target: slot}
		if part.Flags&ir.ByVal == 0 {
			in = load(part.Type, slot)
			s.Out.VReg(r).Home = slot
		}
		if !s.Out.ReusesIncoming {
			s.Out.VReg(r).Remake = 1
		}
		in.R[0] = r
		s.Emit(in)
	}
}

// Incoming returns a slot for the stack arguments at offset.
func (s *Selector) Incoming(offset, size int64) isa.Target {
	return s.Out.NewSlot(mach.Slot{Size: size, Align: 1, Offset: offset, Incoming: true})
}

// Pass moves those of the values that go in registers, and returns the registers.
func (s *Selector) Pass(values []ir.Value, places []Place) (regs isa.RegSet) {
	// Constants come last, when they no longer stand in the way of a copy.
	for _, constants := range [...]bool{false, true} {
		for i, v := range values {
			if r := places[i].Reg; r != 0 && s.Inst(v).Op.IsConstant() == constants {
				s.MoveTo(r, v)
				regs |= r.Set()
			}
		}
	}
	return regs
}

// Callee returns a mach.Call of v. An indirect one goes through one of the
// registers in via. Ask for it before the arguments are passed.
func (s *Selector) Callee(v ir.Value, via isa.RegSet) isa.Inst {
	if in := s.Inst(v); in.Op == ir.Addr && in.Int() == 0 && in.Target().Kind() != isa.SlotTarget && !s.PassesChain() {
		return isa.Inst{Op: mach.Call, Target: in.Target()}
	}
	return s.CalleeInRegister(v, via)
}

// CalleeInRegister is Callee for a call that must be indirect.
func (s *Selector) CalleeInRegister(v ir.Value, via isa.RegSet) isa.Inst {
	r := s.TempIn(s.F.Pointer, via)
	s.MoveTo(r, v)
	return isa.Inst{Op: mach.Call, R: [4]isa.Reg{r}}
}

// PassesChain reports whether the call being selected has a static chain. Such a call is
// indirect, since the long forms of a direct one may change the chain's register.
func (s *Selector) PassesChain() bool {
	in := s.Inst(s.root)
	return in.Op == ir.Call && slices.ContainsFunc(s.F.Signatures[in.C].Params, ir.Part.IsChain)
}

// Call emits call, which reads the registers in uses and stack bytes of
// arguments, and takes its results from their places.
func (s *Selector) Call(call isa.Inst, uses isa.RegSet, stack int64, results []Place) {
	s.Out.HasCalls = true
	s.Out.Outgoing = max(s.Out.Outgoing, stack)
	// A callee may read and write the variables that live in reserved registers.
	effects := isa.Effects{Uses: uses | s.F.Reserved, Defs: s.Out.Machine.CallerSaved | s.F.Reserved}
	s.markThrow(&effects)
	call.Effects = s.Out.AddEffects(effects)
	if in := s.Inst(s.root); in.Op == ir.Call && in.Flags&ir.ReturnsTwice != 0 {
		s.Out.Reentries = append(s.Out.Reentries, call.Effects)
	}
	s.Emit(call)
	for n, place := range results {
		if v := s.Result(n); v != 0 {
			s.Copy(s.Def(v), place.Reg, s.Type(v))
		}
	}
}

// CallOrJump emits the call being selected, as a mach.TailCall if jump is set.
func (s *Selector) CallOrJump(call isa.Inst, jump bool, uses isa.RegSet, stack int64, results []Place) {
	switch {
	case jump:
		call.Op = mach.TailCall
		s.Leave(call, uses)
	case s.InTailPosition():
		s.Call(call, uses, stack, nil)
		s.ReturnAfterCall(results)
	default:
		s.Call(call, uses, stack, results)
	}
}

// Leave emits a mach.Return or mach.TailCall that reads the registers in uses.
func (s *Selector) Leave(in isa.Inst, uses isa.RegSet) {
	in.Effects = s.Out.AddEffects(isa.Effects{Uses: uses})
	s.Emit(in)
}

// InTailPosition reports whether the call being selected stands for its block's
// Return too. The CPU must then make it a mach.TailCall, or else follow it
// with ReturnAfterCall.
func (s *Selector) InTailPosition() bool { return s.root == s.tail }

// ReturnAfterCall selects the Return that a call in tail position could not
// replace. The CPU emits the call with no results: they are in place already.
func (s *Selector) ReturnAfterCall(results []Place) {
	if s.Inst(s.root).Flags&ir.MustTail != 0 {
		s.Fail("this musttail call cannot be a tail call on %s: its arguments need the stack", s.Out.Machine.CPU.Name)
	}
	ret := s.rest[len(s.rest)-1]
	for n, v := range s.F.Args(s.Inst(ret)) {
		s.Copy(s.Def(v), results[n].Reg, s.Type(v))
	}
	s.root, s.rest = ret, nil
	s.target.Select(ret, s.Inst(ret))
}

// tailCallIn returns the index of the call whose results the block returns
// unchanged, or -1.
func (s *Selector) tailCallIn(insts []ir.Value) int {
	i := s.F.TailCall(insts[:len(insts)-1], s.F.Args(s.Inst(insts[len(insts)-1])))
	if i < 0 || s.Inst(insts[i]).Flags&ir.MustTail == 0 && (!s.Optimize || s.Out.ReturnsTwice || s.exposesFrame || s.F.Attrs&ir.Interrupt != 0) {
		return -1
	}
	s.tail = insts[i]
	return i
}

// CallsFar reports whether the source asks that a call of callee reach any address.
func (s *Selector) CallsFar(callee isa.Target) bool {
	return s.F.Attrs&ir.LongCalls != 0 || s.Module.Callees[callee].Far
}
