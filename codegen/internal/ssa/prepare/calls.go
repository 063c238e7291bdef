package prepare

// This file rewrites calls and returns so that every part is a plain value.

import (
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

func (p *Preparer) addSignature(s ir.Signature) ir.Value {
	p.f.Signatures = append(p.f.Signatures, s)
	return ir.Value(len(p.f.Signatures) - 1)
}

func (p *Preparer) isNarrow(part ir.Part) bool {
	return part.Flags&(ir.SignExt|ir.ZeroExt) != 0 && part.Type.IsInt() && part.Type.Bits() < p.needs.ExtendTo.Bits()
}

func (p *Preparer) adaptCalls(g *ir.Graph) error {
	f := p.f
	plain := func(s *ir.Signature) bool {
		return p.needs.FitsResults(s.Results) && !slices.ContainsFunc(s.Params, p.isNarrow)
	}
	results, resultAddress := f.Signature.Results, ir.Value(0)
	if !p.needs.FitsResults(results) {
		resultAddress = p.takeResultAddress()
	}
	adaptsReturns := resultAddress != 0 || slices.ContainsFunc(results, p.isNarrow)
	mayChange := func(v ir.Value) bool {
		in := &f.Insts[v]
		return in.Op == ir.Call && (in.Flags&ir.MustTail != 0 || !plain(&f.Signatures[in.C])) ||
			in.Op == ir.Return && adaptsReturns
	}
	for _, b := range g.Order {
		insts := f.Blocks[b].Insts
		if !slices.ContainsFunc(insts, mayChange) {
			continue
		}
		tail := -1
		if last := &f.Insts[insts[len(insts)-1]]; last.Op == ir.Return {
			tail = f.TailCall(insts[:len(insts)-1], f.Args(last))
		}
		for i := 0; i < len(insts); i++ {
			v := insts[i]
			switch in := &f.Insts[v]; {
			case in.Op == ir.Call && in.Flags&ir.MustTail != 0 && (i != tail || resultAddress != 0):
				return &ir.Unsupported{Pos: in.Pos, Message: "this musttail call cannot be a tail call: " +
					"its result or an argument needs the caller's frame"}
			case in.Op == ir.Call && in.Flags&ir.MustTail != 0 && f.Signature.Variadic:
				return &ir.Unsupported{Pos: in.Pos, Message: "a musttail call that forwards variadic arguments is not supported"}
			case in.Op == ir.Call && !plain(&f.Signatures[in.C]):
				i += p.adaptCall(v, insts[i+1:])
				continue
			case in.Op == ir.Return && adaptsReturns && (tail < 0 || resultAddress != 0):
				p.adaptReturn(v, results, resultAddress)
			}
			p.out = append(p.out, v)
		}
		p.finish(b)
	}
	return nil
}

func (p *Preparer) withResultAddress(s ir.Signature) ir.Signature {
	address := plainPart(p.f.Pointer, ir.StructRet|ir.IsPointer)
	p.parts = append(append(p.parts[:0], address), s.Params...)
	return ir.Signature{Params: p.f.Parts(p.parts...), Variadic: s.Variadic, Win64: s.Win64}
}

func (p *Preparer) takeResultAddress() ir.Value {
	f := p.f
	for _, v := range f.Blocks[0].Insts[:p.afterParams()] {
		f.Insts[v].A++
	}
	address := f.New(ir.Inst{Op: ir.Param, Type: f.Pointer})
	f.Blocks[0].Insts = slices.Insert(f.Blocks[0].Insts, 0, address)
	f.Signature = p.withResultAddress(f.Signature)
	return address
}

// resultLayout returns where each result lies in memory, and their size.
func (p *Preparer) resultLayout(parts []ir.Part) (offsets []int64, size int64) {
	for _, part := range parts {
		offset := ir.AlignUp(size, 1<<p.alignOf(part.Type))
		offsets, size = append(offsets, offset), offset+int64(part.Type.Bytes())
	}
	return offsets, size
}

func (p *Preparer) alignOf(t ir.Type) (log2 uint8) {
	return uint8(bits.TrailingZeros64(uint64(int64(t.Bytes()) | p.needs.StackAlign)))
}

// adaptCall emits the call v, and returns how many of the instructions that
// follow it it has emitted too.
func (p *Preparer) adaptCall(v ir.Value, rest []ir.Value) (taken int) {
	f, call := p.f, p.f.Insts[v]
	signature := f.Signatures[call.C]
	signature.Params = f.Parts(signature.Params...)
	p.args = append(p.args[:0], f.Args(&call)...)
	for i, part := range signature.Params {
		if p.isNarrow(part) {
			p.args[1+i], signature.Params[i].Type = p.extend(p.args[1+i], part), p.needs.ExtendTo
		}
	}
	p.out = append(p.out, v)
	if !p.needs.FitsResults(signature.Results) {
		offsets, size := p.resultLayout(signature.Results)
		object := f.NewSlot(size, p.needs.StackAlign)
		for ; f.Insts[rest[taken]].Op == ir.Result; taken++ {
			result := f.Insts[rest[taken]]
			address := f.Addr(f.Insts[object].Target(), offsets[result.B])
			f.Insts[rest[taken]] = ir.Inst{Op: ir.Load, Type: result.Type, Aux: p.alignOf(result.Type), A: address, Pos: call.Pos}
		}
		p.out = append(p.out, rest[:taken]...)
		p.args, signature = slices.Insert(p.args, 1, object), p.withResultAddress(signature)
		call.Flags &^= ir.Tail
	}
	call.C = p.addSignature(signature)
	f.Insts[v] = f.WithArgs(call, p.args...)
	return taken
}

func (p *Preparer) adaptReturn(v ir.Value, parts []ir.Part, address ir.Value) {
	f := p.f
	values := f.Args(&f.Insts[v])
	if address == 0 {
		for i := range values {
			if p.isNarrow(parts[i]) {
				values[i] = p.extend(values[i], parts[i])
			}
		}
		return
	}
	offsets, _ := p.resultLayout(parts)
	for i, value := range values {
		place := p.emit(ir.Inst{Op: ir.Add, Type: f.Pointer, A: address, B: f.Const(f.Pointer, offsets[i])})
		p.emit(ir.Inst{Op: ir.Store, Aux: p.alignOf(parts[i].Type), A: place, B: value})
	}
	f.Insts[v] = f.WithArgs(f.Insts[v])
}

func (p *Preparer) extend(v ir.Value, part ir.Part) ir.Value {
	in, wide := &p.f.Insts[v], p.needs.ExtendTo
	switch signed := part.Flags&ir.SignExt != 0; {
	case in.Op == ir.Const && signed:
		return p.f.Const(wide, in.Int())
	case in.Op == ir.Const:
		return p.f.Const(wide, int64(in.Uint()))
	case signed:
		return p.emit(ir.Inst{Op: ir.SExt, Type: wide, A: v})
	case in.Op == ir.ZExt:
		v = in.A
	}
	return p.emit(ir.Inst{Op: ir.ZExt, Type: wide, A: v})
}
