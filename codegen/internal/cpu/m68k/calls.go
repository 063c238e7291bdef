package m68k

// This file follows gcc's calling convention. Arguments are pushed, last first,
// in slots of four bytes, and the caller takes them off. Results come in d0 and
// d1. The address of a result in memory is passed in a1, and a static chain in a0.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	mc "github.com/cmodelgen/cmodel/isa/m68k"
	"github.com/cmodelgen/cmodel/models"
)

const resultAddress, staticChain = mc.A1, mc.A0

var resultPlaces = []isel.Place{{Reg: mc.D0}, {Reg: mc.D1}}

func isByValue(part ir.Part) bool { return part.Flags&ir.ByVal != 0 }

func stackBytes(part ir.Part) int64 {
	if isByValue(part) {
		return ir.AlignUp(int64(part.Size), slotBytes)
	}
	return slotBytes
}

// padding returns the bytes ahead of a structure, which if small lies at the end of its slot.
func padding(part ir.Part) int64 {
	if isByValue(part) && part.Size > 0 && part.Size < slotBytes {
		return int64(slotBytes - part.Size)
	}
	return 0
}

// place fills b.places with where parts are passed, and returns the bytes of stack that they take.
func (b *Backend) place(parts []ir.Part) (stack int64) {
	b.places = b.places[:0]
	for _, part := range parts {
		if part.Flags&ir.StructRet != 0 {
			b.places = append(b.places, isel.Place{Reg: resultAddress})
			continue
		}
		if part.IsChain() {
			b.places = append(b.places, isel.Place{Reg: staticChain})
			continue
		}
		b.places = append(b.places, isel.Place{Offset: stack + padding(part)})
		stack += stackBytes(part)
	}
	return stack
}

// Enter takes in the parameters.
func (b *Backend) Enter() {
	b.frame.incoming = b.place(b.F.Signature.Params)
	b.reserveRegisters()
	b.Receive(b.places, func(t ir.Type, slot isa.Target) isa.Inst {
		return isa.Inst{Op: argument, Cond: sizeOf(t), Target: slot, Imm: int64(lowPart(sizeOf(t)))}
	})
}

func (b *Backend) startArguments(list ir.Value) {
	first := b.Incoming(b.place(b.F.Signature.Params), 0)
	b.Emit(move(mc.Reg(b.Remade(ir.I32, isa.Inst{Op: mach.Address, Target: first}, 1)), b.memory(list, 0)))
}

func (b *Backend) call(in *ir.Inst) {
	signature, args := &b.F.Signatures[in.C], b.F.Args(in)
	room := b.place(b.F.Signature.Params)
	stack := b.place(signature.Params)
	if b.InTailPosition() && stack <= room && !b.PassesChain() && b.mayJump(in) {
		b.tailCall(signature, args)
		return
	}
	for i, part := range slices.Backward(signature.Params) {
		if isByValue(part) {
			b.pushObject(args[1+i], part)
		} else if b.places[i].Reg == 0 {
			b.push(args[1+i])
		}
	}
	call, results := b.Callee(args[0], addressRegs), resultPlaces[:len(signature.Results)]
	if uses := b.Pass(args[1:], b.places); b.InTailPosition() {
		b.finishCall(call, uses, stack, nil)
		b.ReturnAfterCall(results)
	} else {
		b.finishCall(call, uses, stack, results)
	}
}

func (b *Backend) finishCall(call isa.Inst, uses isa.RegSet, stack int64, results []isel.Place) {
	b.Call(call, uses, stack, results)
	b.Emit(isa.Inst{Op: dropArguments, Imm: stack})
}

func (b *Backend) push(v ir.Value) {
	switch in := b.Inst(v); {
	case in.Op == ir.Undef:
		b.Emit(addTo(mc.SP, -slotBytes))
	case in.Op == ir.Const:
		b.Emit(move(mc.Imm(int32(in.Int())), pushed))
	case in.Op == ir.Addr && b.canPush(named(in.Target(), int32(in.Int()))):
		b.emit(mc.PEA, 0, named(in.Target(), int32(in.Int())))
	case in.Type == ir.I32:
		b.Emit(move(b.source(v, anyRegs), pushed))
	default:
		b.Emit(move(mc.Reg(b.Reg(v)), pushed))
	}
}

func (b *Backend) canPush(address mc.Operand) bool {
	return address.Mode != mc.AbsL || b.Fits(models.Access, mc.New(mc.PEA, 0, address))
}

// pushObject pushes a copy of a structure.
func (b *Backend) pushObject(address ir.Value, part ir.Part) {
	const mostMoves = 8
	size, room, unit := int32(part.Size), int32(stackBytes(part)), mc.L
	for int32(part.Align)%min(bytesOf(unit), stackAlign) != 0 || part.Align == 0 && unit != mc.B || size%bytesOf(unit) != 0 {
		unit--
	}
	if size/bytesOf(unit) > mostMoves {
		b.pushLargeObject(address, size, room)
		return
	}
	from := b.RegIn(address, addressRegs)
	if unit != mc.L {
		b.Emit(addTo(mc.SP, -room))
	}
	for at := size - bytesOf(unit); at >= 0; at -= bytesOf(unit) {
		to := pushed
		if unit != mc.L {
			to = mc.At(mc.SP, int32(padding(part))+at)
		}
		b.emit(mc.MOVE, unit, mc.At(from, at), to)
	}
}

func (b *Backend) pushLargeObject(address ir.Value, size, room int32) {
	const argumentBytes = 3 * slotBytes
	b.Emit(addTo(mc.SP, -room))
	b.Emit(move(mc.Imm(size), pushed))
	b.Emit(move(mc.Reg(b.Reg(address)), pushed))
	b.emit(mc.PEA, 0, mc.At(mc.SP, argumentBytes-slotBytes))
	b.Call(isa.Inst{Op: mach.Call, Target: b.Out.Extern("memcpy")}, 0, argumentBytes, nil)
	b.Emit(addTo(mc.SP, argumentBytes))
}

// mayJump reports whether a call whose arguments fit in the function's own may be a jump.
func (b *Backend) mayJump(in *ir.Inst) bool {
	args := b.F.Args(in)
	for i, part := range b.F.Signatures[in.C].Params {
		if isByValue(part) && !b.isInPlace(args[1+i], part, b.places[i]) {
			return false
		}
	}
	// Only a function of ours is sure to return a pointer in both registers.
	callee := b.Inst(args[0])
	ours := callee.Op == ir.Addr && callee.Target().Kind() == isa.SymbolTarget && b.isFinal(callee.Target())
	return in.Flags&ir.MustTail != 0 || ours || !returnsPointer(b.F.Signature.Results)
}

func (b *Backend) isFinal(function isa.Target) bool {
	symbol := &b.Model.Symbols[function.Index()]
	return symbol.Defined && symbol.Binding != isa.Weak
}

// isInPlace reports whether v is a parameter that already lies where an argument belongs.
func (b *Backend) isInPlace(v ir.Value, as ir.Part, place isel.Place) bool {
	in, parts := b.Inst(v), b.F.Signature.Params
	if in.Op != ir.Param || parts[in.A].Flags&(ir.StructRet|ir.Nest) != 0 {
		return false
	}
	offset := padding(parts[in.A])
	for _, part := range parts[:in.A] {
		if part.Flags&(ir.StructRet|ir.Nest) == 0 {
			offset += stackBytes(part)
		}
	}
	return offset == place.Offset && isByValue(parts[in.A]) == isByValue(as)
}

// tailCall reads all arguments before it overwrites a parameter.
func (b *Backend) tailCall(signature *ir.Signature, args []ir.Value) {
	call := b.Callee(args[0], mc.A0.Set())
	b.code = b.code[:0]
	for i, v := range args[1:] {
		if b.places[i].Reg != 0 || b.isInPlace(v, signature.Params[i], b.places[i]) {
			continue
		}
		x, isConstant := b.number(v)
		from := mc.Imm(x)
		if !isConstant {
			from = b.start(b.Temp(ir.I32), v)
		}
		b.code = append(b.code, move(from, inSlot(b.Incoming(b.places[i].Offset, stackBytes(signature.Params[i])), 0)))
	}
	uses := b.Pass(args[1:], b.places)
	for _, store := range b.code {
		b.Emit(store)
	}
	call.Op = mach.TailCall
	b.Leave(call, uses)
}

func returnsPointer(results []ir.Part) bool {
	return len(results) == 1 && results[0].Flags&ir.IsPointer != 0
}

func (b *Backend) leave(in *ir.Inst) {
	values := b.F.Args(in)
	inBoth := returnsPointer(b.F.Signature.Results)
	if address := b.ResultAddress(); address != 0 {
		values, inBoth = []ir.Value{address}, true
	}
	uses := b.Pass(values, resultPlaces)
	if inBoth {
		b.Copy(mc.A0, mc.D0, ir.I32)
		uses |= mc.A0.Set()
	}
	b.Leave(isa.Inst{Op: mach.Return}, uses)
}
