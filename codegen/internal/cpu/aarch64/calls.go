package aarch64

// This file follows the procedure call standard.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

const (
	argumentRegs  = 8
	resultAddress = a64.X8
	staticChain   = a64.X18
)

// tailCallRegs survive an epilogue, and carry no argument.
var tailCallRegs = isa.RegRange(a64.X9, a64.X15)

// argumentArea counts the registers and stack bytes that arguments take.
type argumentArea struct {
	general, float int
	stack          int64
}

// place appends where each of parts is passed.
func (area *argumentArea) place(places []isel.Place, parts []ir.Part) []isel.Place {
	for len(parts) > 0 {
		n := groupLength(parts)
		switch flags := parts[0].Flags; {
		case flags&ir.StructRet != 0:
			places = append(places, isel.Place{Reg: resultAddress})
		case flags&ir.Nest != 0:
			places = append(places, isel.Place{Reg: staticChain})
		default:
			places = area.placeGroup(places, parts[:n])
		}
		parts = parts[n:]
	}
	return places
}

// groupLength counts the parts that go into registers together or not at all:
// an array of one kind of scalar, or the halves of a 128-bit integer.
func groupLength(parts []ir.Part) int {
	first := &parts[0]
	if first.Flags&ir.InArray == 0 {
		if first.Pieces == 2 && first.Source.IsInt() {
			return 2
		}
		return 1
	}
	n := 1
	for n < len(parts) && parts[n].Flags&(ir.InArray|ir.ArrayStart) == ir.InArray && parts[n].Type == first.Type {
		n++
	}
	return n
}

func (area *argumentArea) placeGroup(places []isel.Place, group []ir.Part) []isel.Place {
	t := group[0].Type
	align := int64(max(t.Bytes(), 8))
	if group[0].Source == ir.I128 && group[0].Pieces != 0 || group[0].Flags&ir.ArrayStart != 0 && group[0].Align >= 16 {
		align = 16
	}
	next, first := &area.float, a64.V0
	if t.IsInt() {
		next, first = &area.general, a64.X0
		*next = int(ir.AlignUp(int64(*next), align/8))
	}
	if *next+len(group) <= argumentRegs {
		for range group {
			places = append(places, isel.Place{Reg: first + isa.Reg(*next)})
			*next++
		}
		return places
	}
	*next, area.stack = argumentRegs, ir.AlignUp(area.stack, align)
	for range group {
		places = append(places, isel.Place{Offset: area.stack})
		area.stack += int64(t.Bytes())
	}
	area.stack = ir.AlignUp(area.stack, 8)
	return places
}

func fitsResults(parts []ir.Part) bool {
	var area argumentArea
	var places [2 * argumentRegs]isel.Place
	if len(parts) <= 2 || len(parts) > len(places) {
		return len(parts) <= 2
	}
	area.place(places[:0], parts)
	return area.stack == 0
}

// Enter takes in the parameters.
func (b *Backend) Enter() {
	b.places = new(argumentArea).place(b.places[:0], b.F.Signature.Params)
	b.saveUnnamed()
	b.ReserveFramePointer(a64.FP)
	b.Receive(b.places, func(t ir.Type, slot isa.Target) isa.Inst { return slotAccess(a64.LDR, accessSize(t), 0, slot, 0) })
}

func (b *Backend) call(in *ir.Inst) {
	signature, args := &b.F.Signatures[in.C], b.F.Args(in)
	var area argumentArea
	b.places = area.place(b.places[:0], signature.Params)
	b.results = new(argumentArea).place(b.results[:0], signature.Results)
	tail := b.InTailPosition() && (area.stack == 0 || in.Flags&ir.MustTail != 0)
	via := generalRegs
	if tail {
		via = tailCallRegs
		if via&^b.F.Reserved == 0 {
			via = isa.RegRange(a64.X0, resultAddress) | staticChain.Set()
		}
	}
	call := b.Callee(args[0], via)
	for i, place := range b.places {
		if place.Reg != 0 {
			continue
		}
		t := b.Type(args[1+i])
		store := immediate(a64.STR, accessSize(t), b.regOrZero(args[1+i]), a64.SP, place.Offset)
		if tail {
			store.Target, store.Imm, b.Out.ReusesIncoming = b.Incoming(place.Offset, int64(t.Bytes())), 0, true
		}
		b.Emit(store)
	}
	uses := b.Pass(args[1:], b.places)
	b.CallOrJump(call, tail, uses, area.stack, b.results)
}

func (b *Backend) leave(in *ir.Inst) {
	b.results = new(argumentArea).place(b.results[:0], b.F.Signature.Results)
	b.Leave(isa.Inst{Op: mach.Return}, b.Pass(b.F.Args(in), b.results))
}
