package mips

// This file follows the o32 calling convention. Arguments lie as in a struct,
// of which the first 16 bytes travel in registers.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/mips"
)

const (
	inRegisters = 16
	staticChain = mips.T7
)

var (
	wordResults  = [...]isa.Reg{mips.V0, mips.V1, mips.A0, mips.A1}
	floatResults = [...]isa.Reg{mips.F0, mips.F2}
)

// move is a copy that waits until all arguments are computed.
type move struct{ to, from isa.Reg }

// placeArguments sets b.places, and returns the size of the arguments. The place
// of a double in general registers is the first of them.
func (b *Backend) placeArguments(signature *ir.Signature) (size int64) {
	b.places = b.places[:0]
	// Leading floats have registers of their own, unless a va_list may want them.
	nextFloat := mips.F12
	if signature.Variadic {
		nextFloat = 0
	}
	for i := range signature.Params {
		part := &signature.Params[i]
		if part.Flags&ir.Nest != 0 {
			b.places = append(b.places, isel.Place{Reg: staticChain})
			continue
		}
		if part.Pieces != 0 && part.Source.Bits() > 32 {
			size = ir.AlignUp(size, stackAlign)
		}
		place := isel.Place{Offset: size}
		if part.Type.IsInt() || nextFloat > mips.F14 {
			nextFloat = 0
		}
		if nextFloat != 0 {
			place.Reg = nextFloat
			nextFloat++
		} else if size < inRegisters {
			place.Reg = mips.A0 + isa.Reg(size/wordSize)
		}
		b.places = append(b.places, place)
		size += int64(max(part.Type.Bytes(), wordSize))
	}
	return size
}

func placeResults(places []isel.Place, parts []ir.Part) (_ []isel.Place, fit bool) {
	words, floats := wordResults[:], floatResults[:]
	for i := range parts {
		free := &floats
		if parts[i].Type.IsInt() {
			free = &words
		}
		if len(*free) == 0 {
			return places, false
		}
		places, *free = append(places, isel.Place{Reg: (*free)[0]}), (*free)[1:]
	}
	return places, true
}

func fitsResults(parts []ir.Part) bool {
	var places [len(wordResults) + len(floatResults)]isel.Place
	_, fit := placeResults(places[:0], parts)
	return fit
}

// justification returns how far up its word an argument lies: the end of a
// struct keeps the place that it has in memory.
func (b *Backend) justification(part *ir.Part) int64 {
	if b.bigEndian && part.Flags&(ir.InReg|ir.SignExt|ir.ZeroExt) == ir.InReg && part.Source.IsInt() && part.Source.Bytes() < wordSize {
		return int64(8 * (wordSize - part.Source.Bytes()))
	}
	return 0
}

// isDisguised reports whether an argument travels as words that differ from its own register.
func (b *Backend) isDisguised(part *ir.Part, place isel.Place) bool {
	return !part.Type.IsInt() && generalRegs.Has(place.Reg) || b.justification(part) != 0
}

// halfAt returns which half of a value of type t is its word'th in memory.
func (b *Backend) halfAt(t ir.Type, word int) uint8 {
	if t == ir.F64 && b.bigEndian {
		word = 1 - word
	}
	return uint8(word)
}

func wordsOf(t ir.Type) int { return max(t.Bytes()/wordSize, 1) }

// Enter takes in the parameters.
func (b *Backend) Enter() {
	params := b.F.Signature.Params
	named := b.placeArguments(&b.F.Signature)
	for offset := named; b.takesUnnamed && offset < inRegisters; offset += wordSize {
		b.Emit(slotAccess(mips.SW, mips.A0+isa.Reg(offset/wordSize), b.Incoming(offset, wordSize), 0))
	}
	if b.returnAddress != 0 {
		b.Emit(inst(mips.MOVE, b.returnAddress, mips.RA))
	}
	for i := range b.places {
		if part, place := &params[i], &b.places[i]; b.isDisguised(part, *place) {
			b.receiveWords(b.Param(i), part, *place)
			*place = isel.Elsewhere
		}
	}
	b.reserveFramePointer()
	// A narrow integer is loaded as its whole word, which the caller has extended.
	b.Receive(b.places, func(t ir.Type, slot isa.Target) isa.Inst { return slotAccess(loadOf[b.Class(t)], 0, slot, 0) })
}

func (b *Backend) receiveWords(v ir.Value, part *ir.Part, place isel.Place) {
	switch {
	case v == 0:
	case part.Type.IsInt():
		word := place.Reg
		if word == 0 {
			word = b.word()
			b.Emit(slotAccess(mips.LW, word, b.Incoming(place.Offset, wordSize), 0))
		}
		b.Emit(immediate(mips.SRL, b.Def(v), word, b.justification(part)))
	default:
		low := isa.Reg(b.halfAt(part.Type, 0))
		if b.Emit(inst(mips.MTC1, place.Reg+low, b.Def(v))); part.Type == ir.F64 {
			b.Emit(inst(setUpperWord, place.Reg+1-low, b.Def(v)))
		}
	}
}

// passWords passes a disguised argument, or leaves its moves in b.moved.
func (b *Backend) passWords(v ir.Value, part *ir.Part, place isel.Place, tail bool) {
	for i := range wordsOf(part.Type) {
		word := b.wordOf(v, b.halfAt(part.Type, i))
		if shift := b.justification(part); shift != 0 {
			shifted := b.word()
			b.Emit(immediate(mips.SLL, shifted, word, shift))
			word = shifted
		}
		if place.Reg == 0 {
			b.passOnStack(mips.SW, word, place.Offset, tail)
		} else {
			b.moved = append(b.moved, move{place.Reg + isa.Reg(i), word})
		}
	}
}

func (b *Backend) passOnStack(op isa.Op, data isa.Reg, offset int64, tail bool) {
	store := immediate(op, data, mips.SP, offset)
	if tail {
		store, b.Out.ReusesIncoming = slotAccess(op, data, b.Incoming(offset, stackAlign), 0), true
	}
	b.Emit(store)
}

func (b *Backend) call(in *ir.Inst) {
	signature, args := &b.F.Signatures[in.C], b.F.Args(in)
	size := b.placeArguments(signature)
	b.results, _ = placeResults(b.results[:0], signature.Results)
	tail := b.InTailPosition() && (size <= inRegisters || in.Flags&ir.MustTail != 0) && b.passesResultAddressOn(signature, args[1:])
	// Position-independent code from other compilers expects its own address in $t9.
	call := b.Callee(args[0], mips.T9.Set())
	b.moved = b.moved[:0]
	for i := range b.places {
		switch v, part, place := args[1+i], &signature.Params[i], &b.places[i]; {
		case b.isDisguised(part, *place):
			b.passWords(v, part, *place, tail)
			*place = isel.Elsewhere
		case place.Reg == 0 && part.Type == ir.F64:
			b.passOnStack(mips.SDC1, b.Reg(v), place.Offset, tail)
		case place.Reg == 0 && part.Type == ir.F32 && b.Inst(v).Op != ir.Const:
			b.passOnStack(mips.SWC1, b.Reg(v), place.Offset, tail)
		case place.Reg == 0:
			b.passOnStack(mips.SW, b.wordOf(v, 0), place.Offset, tail)
		}
	}
	uses := b.Pass(args[1:], b.places)
	for _, m := range b.moved {
		b.copyWord(m.to, m.from)
		uses |= m.to.Set()
	}
	b.CallOrJump(call, tail, uses, max(size, inRegisters), b.results)
}

func (b *Backend) copyWord(dst, src isa.Reg) {
	if src == mips.Zero {
		b.Emit(inst(mips.MOVE, dst, src))
	} else {
		b.Copy(dst, src, ir.I32)
	}
}

// passesResultAddressOn reports whether a callee hands back what this function must.
func (b *Backend) passesResultAddressOn(callee *ir.Signature, args []ir.Value) bool {
	own := b.ResultAddress()
	i := slices.IndexFunc(callee.Params, func(p ir.Part) bool { return p.Flags&ir.StructRet != 0 })
	return own == 0 || i >= 0 && args[i] == own
}

func (b *Backend) leave(in *ir.Inst) {
	b.results, _ = placeResults(b.results[:0], b.F.Signature.Results)
	uses := b.Pass(b.F.Args(in), b.results)
	if address := b.ResultAddress(); address != 0 {
		b.MoveTo(mips.V0, address)
		uses |= mips.V0.Set()
	}
	b.Leave(isa.Inst{Op: mach.Return}, uses)
}

func (b *Backend) startArguments(list ir.Value) {
	b.takesUnnamed = true
	first := b.Remade(ir.I32, isa.Inst{Op: mach.Address, Target: b.Incoming(b.placeArguments(&b.F.Signature), 0)}, nearCost)
	b.Emit(inst(mips.SW, first, b.Reg(list)))
}
