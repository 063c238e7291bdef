package x86

// This file follows the System V calling convention. A front end has already
// taken small structs apart, and marked the others ByVal or StructRet.

import (
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/x86"
)

const (
	floatArguments = 8
	staticChain    = x86.R10
	wordBytes      = 8
)

var (
	generalArguments = [...]isa.Reg{x86.RDI, x86.RSI, x86.RDX, x86.RCX, x86.R8, x86.R9}
	generalResults   = [...]isa.Reg{x86.RAX, x86.RDX, x86.RCX}
)

// argumentArea counts the registers and stack bytes that arguments take.
type argumentArea struct {
	general, float int
	stack, align   int64
}

// place appends where each of parts is passed.
func (area *argumentArea) place(places []isel.Place, parts []ir.Part) []isel.Place {
	for i := 0; i < len(parts); i++ {
		var place isel.Place
		switch part := &parts[i]; {
		case part.IsChain():
			place.Reg = staticChain
		case part.Flags&ir.ByVal != 0:
			place = area.push(int64(part.Size), int64(part.Align))
		case part.Source == ir.I128 && part.Pieces == 2 && area.general+2 > len(generalArguments):
			// Its halves stay together, and leave the last register for a later argument.
			places, place = append(places, area.push(wordBytes, 2*wordBytes)), area.push(wordBytes, 0)
			i++
		case part.Type.IsInt() && area.general < len(generalArguments):
			place.Reg = generalArguments[area.general]
			area.general++
		case !part.Type.IsInt() && part.Type != ir.F80 && area.float < floatArguments:
			place.Reg = x86.XMM0 + isa.Reg(area.float)
			area.float++
		default:
			size := ir.AlignUp(int64(part.Type.Bytes()), wordBytes)
			place = area.push(size, size)
		}
		places = append(places, place)
	}
	return places
}

// placeArguments returns the places of a signature's parameters, in the room of b.places.
func (b *Backend) placeArguments(area *argumentArea, signature *ir.Signature) []isel.Place {
	if signature.Win64 {
		return b.placeForWin64(area, signature.Params)
	}
	return area.place(b.places[:0], signature.Params)
}

func (area *argumentArea) push(size, align int64) isel.Place {
	offset := ir.AlignUp(area.stack, max(align, wordBytes))
	area.stack, area.align = offset+ir.AlignUp(size, wordBytes), max(area.align, align)
	return isel.Place{Offset: offset}
}

// placeResults appends the register of each of parts, if they all have one. Long
// doubles are popped one after the other, so that each is in ST0.
func placeResults(places []isel.Place, parts []ir.Part) (_ []isel.Place, fit bool) {
	const vectorResults, extendedResults = 4, 2
	var ints, vectors, extendeds int
	for _, part := range parts {
		switch t := part.Type; {
		case t.IsInt() && ints < len(generalResults):
			places = append(places, isel.Place{Reg: generalResults[ints]})
			ints++
		case t == ir.F80 && extendeds < extendedResults:
			places = append(places, isel.Place{Reg: x86.ST0})
			extendeds++
		case !t.IsInt() && t != ir.F80 && vectors < vectorResults:
			places = append(places, isel.Place{Reg: x86.XMM0 + isa.Reg(vectors)})
			vectors++
		default:
			return places, false
		}
	}
	return places, true
}

func fitsResults(parts []ir.Part) bool {
	var room [16]isel.Place
	_, fit := placeResults(room[:0], parts)
	return fit
}

// refuseWideVectors fails where code that is not this module's would use AVX's registers.
func (b *Backend) refuseWideVectors(function isa.Target, signature *ir.Signature) {
	if !b.has(ir.HasAVX) ||
		function.Kind() == isa.SymbolTarget && b.Module.Symbols[function.Index()].Binding >= isa.Local {
		return
	}
	for _, part := range slices.Concat(signature.Params, signature.Results) {
		if part.Source.IsVector() && part.Source.Bits() > 128 && part.Source.Elem() != ir.I1 {
			b.Fail("passing %v in an AVX register is not supported, unlike its address%s",
				part.Source, b.Module.Advice("with -mno-avx"))
		}
	}
}

// Enter takes in the parameters.
func (b *Backend) Enter() {
	b.refuseWideVectors(b.F.Symbol, &b.F.Signature)
	var named argumentArea
	b.places = b.placeArguments(&named, &b.F.Signature)
	b.saveUnnamed(&named)
	b.Receive(b.places, func(t ir.Type, slot isa.Target) isa.Inst { return loadOf(t, inSlot(slot, 0), 0) })
	b.ReserveFramePointer(x86.RBP)
}

func (b *Backend) call(in *ir.Inst) {
	signature, args := &b.F.Signatures[in.C], b.F.Args(in)
	var area argumentArea
	b.places = b.placeArguments(&area, signature)
	b.results, _ = placeResults(b.results[:0], signature.Results)
	b.alignStack(area.align)
	// A result on the x87's stack must be popped, unless it is passed on.
	pops := slices.Contains(b.results, isel.Place{Reg: x86.ST0}) &&
		!(b.InTailPosition() && len(signature.Results) == len(b.F.Signature.Results))
	jump := b.InTailPosition() && !pops && b.canJump(in, &area)

	call := b.callee(args[0], jump)
	b.refuseWideVectors(pick(call.Op == mach.Call, call.Target, 0), signature)
	b.passOnStack(args[1:], signature.Params, jump)
	uses := b.passInRegisters(args[1:], signature, &area)
	if !pops {
		b.CallOrJump(call, jump, uses, area.stack, b.results)
		return
	}
	b.Call(call, uses, area.stack, nil)
	b.takeResults()
	if b.InTailPosition() {
		b.ReturnAfterCall(nil)
	}
}

// canJump reports whether a call in tail position can leave the frame first.
func (b *Backend) canJump(in *ir.Inst, area *argumentArea) bool {
	signature := &b.F.Signatures[in.C]
	if in.Flags&ir.MustTail != 0 {
		return !slices.ContainsFunc(signature.Params, func(p ir.Part) bool { return p.Flags&ir.ByVal != 0 })
	}
	// With all of these taken, no register might be left for the callee's address.
	return area.stack == 0 && (!signature.Variadic || area.general < len(generalArguments))
}

func (b *Backend) callee(v ir.Value, jump bool) isa.Inst {
	// The far forms of an operand in memory change the static chain's register.
	if load := b.Folds(v, ir.Load); load != nil && !jump && !b.PassesChain() {
		return x86.New(x86.CALL, 0, b.memory(load.A))
	}
	return b.Callee(v, pick(jump, callerSaved, generalRegs))
}

func (b *Backend) passOnStack(args []ir.Value, params []ir.Part, jump bool) {
	if jump {
		b.overwriteIncoming(args)
		return
	}
	for i, place := range b.places {
		to := x86.At(x86.RSP, place.Offset)
		switch {
		case place.Reg != 0:
		case params[i].Flags&ir.ByVal != 0:
			b.copyObject(to, args[i], int64(params[i].Size))
		default:
			b.storeTo(to, args[i])
		}
	}
}

// overwriteIncoming passes the stack arguments of a tail call. Each is taken
// first, since it may be computed from what another replaces.
func (b *Backend) overwriteIncoming(args []ir.Value) {
	var stores []isa.Inst
	for i, place := range b.places {
		if t := b.Type(args[i]); place.Reg == 0 {
			op, size := moveOf(t)
			to := inSlot(b.Incoming(place.Offset, int64(t.Bytes())), 0)
			stores = append(stores, x86.New(op, size, x86.Reg(b.copyOf(args[i])), to))
			b.Out.ReusesIncoming = true
		}
	}
	for _, store := range stores {
		b.Emit(store)
	}
}

// copyObject copies size bytes from the address v.
func (b *Backend) copyObject(to x86.Operand, v ir.Value, size int64) {
	const maxUnrolled = 256
	if size > maxUnrolled {
		b.MoveTo(x86.RSI, v)
		b.op(x86.LEA, x86.Quad, to, x86.Reg(x86.RDI))
		b.Emit(isa.Inst{Op: mach.Constant, R: [4]isa.Reg{x86.RCX}, Imm: size})
		b.Emit(x86.Prefixed(x86.Rep, x86.New(x86.MOVS, x86.Byte)))
		b.implicitly(isa.Regs(x86.RSI, x86.RDI, x86.RCX), isa.Regs(x86.RSI, x86.RDI, x86.RCX))
		return
	}
	for done := int64(0); done < size; {
		n := min(int64(1)<<(bits.Len64(uint64(size-done))-1), pick[int64](b.has(ir.NoImplicitFloat), wordBytes, 16))
		t := pick(n > wordBytes, anyVector, ir.Int(int(8*n)))
		r := b.Temp(t)
		op, width := moveOf(t)
		b.Emit(loadOf(t, b.memoryAt(v, done), r))
		b.op(op, width, x86.Reg(r), x86.At(to.Reg, to.Value+done))
		done += n
	}
}

func (b *Backend) passInRegisters(args []ir.Value, signature *ir.Signature, area *argumentArea) isa.RegSet {
	// The static chain comes last, since making an address may change its register.
	var chain isa.Reg
	if i := slices.Index(b.places, isel.Place{Reg: staticChain}); i >= 0 {
		chain, b.places[i] = b.copyOf(args[i]), isel.Elsewhere
	}
	uses := b.Pass(args, b.places)
	if chain != 0 {
		b.Copy(staticChain, chain, ir.I64)
		uses |= staticChain.Set()
	}
	switch {
	case signature.Variadic && signature.Win64:
		uses |= b.repeatFloats(args)
	case signature.Variadic:
		b.Emit(isa.Inst{Op: mach.Constant, R: [4]isa.Reg{x86.RAX}, Imm: int64(area.float)})
		uses |= x86.RAX.Set()
	}
	return uses
}

// takeResults is for a call that leaves some on the x87's stack.
func (b *Backend) takeResults() {
	for n, place := range b.results {
		if v := b.Result(n); v != 0 {
			b.Copy(b.Def(v), place.Reg, b.Type(v))
		} else if place.Reg == x86.ST0 {
			b.popFloat(0)
		}
	}
}

func (b *Backend) leave(in *ir.Inst) {
	values := b.F.Args(in)
	b.results, _ = placeResults(b.results[:0], b.F.Signature.Results)
	pushed := 0
	for i, v := range slices.Backward(values) {
		if b.results[i].Reg == x86.ST0 {
			b.pushExtended(v, pushed)
			b.results[i] = isel.Elsewhere
			pushed++
		}
	}
	uses := b.Pass(values, b.results)
	if address := b.ResultAddress(); address != 0 {
		b.MoveTo(x86.RAX, address)
		uses |= x86.RAX.Set()
	}
	b.Leave(isa.Inst{Op: mach.Return}, uses)
}
