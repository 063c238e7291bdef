package prepare

// This file passes values as the platform does, where clang's IR says otherwise.

import (
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/object/calltab"
	"github.com/cmodelgen/cmodel/isa"
)

// A Convention says where a CPU's calls depart from the IR's word.
type Convention struct {
	// Pass is asked about each ByVal or StructRet object, and each vector that
	// C could declare.
	Pass func(part ir.Part, isResult bool) Passing
	// PacksPairs returns two integers that fit a word as one: they are complex.
	PacksPairs bool
	// ClangTakesAddress says that clang's own va_arg expects the address of a
	// structure, where gcc passes its value.
	ClangTakesAddress bool
	// VAListSize is in bytes. A list that is larger than a pointer is a structure, and is passed by its address.
	VAListSize int
	// Unlike lists the traits in which some gcc differs, for the linker to check.
	Unlike calltab.Traits
	// FlexibleInRegisters is the size up to which gcc keeps in registers a structure
	// with a flexible array, which clang always puts in memory.
	FlexibleInRegisters uint32
	// Tail is for the convention tailcc.
	Tail TailRegisters
}

// Passing is a way to pass a value.
type Passing uint8

const (
	// AsWritten leaves an object in memory, and a vector to the legaliser.
	AsWritten Passing = iota
	// AsInteger passes the bytes as an integer of their size would be.
	AsInteger
	// ByAddress passes the address of a copy of a vector. For a result, that is
	// left to [Needs.FitsResults].
	ByAddress
)

const (
	objectFlags = ir.ByVal | ir.StructRet
	// copyAlign is the logarithm of the alignment of a vector that is passed ByAddress.
	copyAlign = 4
)

func isPowerOfTwo(n int) bool { return bits.OnesCount(uint(n)) == 1 }

func isCVector(t ir.Type) bool {
	return t.IsVector() && t.Elem().Bits() >= 8 && isPowerOfTwo(t.Bits()) && t.Bits() <= ir.MaxIntBits/4
}

func (c *Convention) passing(part *ir.Part, isResult bool) Passing {
	if c.Pass == nil || part.Flags&objectFlags == 0 && (!isCVector(part.Type) || part.Flags&ir.InArray != 0) {
		return AsWritten
	}
	return c.Pass(*part, isResult || part.Flags&ir.StructRet != 0)
}

// resultObject returns the index of the StructRet parameter whose object is
// returned in registers, or -1.
func (c *Convention) resultObject(s *ir.Signature) int {
	i := slices.IndexFunc(s.Params[:min(len(s.Params), 2)], func(part ir.Part) bool { return part.Flags&ir.StructRet != 0 })
	if i < 0 || len(s.Results) > 0 || c.passing(&s.Params[i], true) == AsWritten {
		return -1
	}
	return i
}

// paramPassing leaves a StructRet to resultObject.
func (c *Convention) paramPassing(part *ir.Part) Passing {
	if part.Flags&ir.StructRet != 0 {
		return AsWritten
	}
	return c.passing(part, false)
}

// packedResult returns the integer that stands for a vector or a pair, or Void.
func (c *Convention) packedResult(results []ir.Part) ir.Type {
	switch {
	case len(results) == 1 && c.passing(&results[0], true) == AsInteger:
		return ir.Int(results[0].Type.Bits())
	case len(results) == 2 && c.PacksPairs && results[0] == results[1] && (results[0].Type == ir.I8 || results[0].Type == ir.I16):
		return ir.Int(2 * results[0].Type.Bits())
	}
	return ir.Void
}

func (c *Convention) changes(s *ir.Signature) bool {
	for i := range s.Params {
		if c.paramPassing(&s.Params[i]) != AsWritten {
			return true
		}
	}
	return c.resultObject(s) >= 0 || c.packedResult(s.Results) != ir.Void
}

// FollowConvention runs on a function as it was read, so that the optimiser can
// keep in registers the objects that arrive there.
func (p *Preparer) FollowConvention(f *ir.Func, g *ir.Graph) {
	p.f = f
	c := p.convention
	changed := false
	for i := range f.Signatures {
		changed = changed || c.changes(&f.Signatures[i])
	}
	if !changed && !c.changes(&f.Signature) {
		return
	}
	own := f.Signature
	object, addsSlots := p.convertEntry(g)
	for _, b := range g.Order {
		insts := f.Blocks[b].Insts
		var forwarded []ir.Value
		for i := 0; i < len(insts); i++ {
			v := insts[i]
			if in := &f.Insts[v]; in.Op == ir.Call && addsSlots && in.Flags&ir.MustTail == 0 {
				in.Flags &^= ir.Tail
			}
			switch in := f.Insts[v]; {
			case in.Op == ir.Call && c.changes(&f.Signatures[in.C]):
				var taken int
				forwarded, taken = p.convertCall(v, insts[i+1:])
				i += taken
				continue
			case in.Op == ir.Return && forwarded != nil:
				f.Insts[v] = f.WithArgs(in, forwarded...)
			case in.Op == ir.Return && object != 0:
				f.Insts[v] = f.WithArgs(in, p.loadWords(object, own.Params[c.resultObject(&own)], in.Pos)...)
			case in.Op == ir.Return && c.packedResult(own.Results) != ir.Void:
				f.Insts[v] = f.WithArgs(in, p.pack(f.Args(&in), c.packedResult(own.Results)))
			}
			p.out = append(p.out, v)
		}
		p.finish(b)
	}
}

func plainPart(t ir.Type, flags ir.PartFlags) ir.Part {
	return ir.Part{Type: t, Source: t, Flags: flags, Pieces: 1}
}

// words returns the parts that carry an object. The first knows the size of all.
func (p *Preparer) words(object ir.Part) []ir.Part {
	size := int(object.Size)
	each := min(size, p.f.Pointer.Bytes())
	parts := slices.Repeat([]ir.Part{plainPart(ir.Int(8*each), object.Flags&(ir.Unnamed|ir.OfComplex))}, size/each)
	parts[0].Size = object.Size
	return parts
}

// eachWord visits the address and the alignment of each word of an object.
func (p *Preparer) eachWord(address ir.Value, object ir.Part, visit func(i int, t ir.Type, at ir.Value, align uint8)) {
	for i, word := range p.words(object) {
		size := word.Type.Bytes()
		at := ir.Expression{F: p.f, Emit: p.emit}.With(ir.Add, address, int64(i*size))
		visit(i, word.Type, at, uint8(bits.TrailingZeros32(max(object.Align, 1)|uint32(size))))
	}
}

func (p *Preparer) loadWords(address ir.Value, object ir.Part, pos ir.Pos) (values []ir.Value) {
	p.eachWord(address, object, func(_ int, t ir.Type, at ir.Value, align uint8) {
		values = append(values, p.emit(ir.Inst{Op: ir.Load, Type: t, Aux: align, A: at, Pos: pos}))
	})
	return values
}

func (p *Preparer) storeWords(address ir.Value, object ir.Part, values []ir.Value, pos ir.Pos) {
	p.eachWord(address, object, func(i int, _ ir.Type, at ir.Value, align uint8) {
		p.emit(ir.Inst{Op: ir.Store, Aux: align, A: at, B: values[i], Pos: pos})
	})
}

// halfShift returns how far up its integer the i'th of a pair of t lies.
func (p *Preparer) halfShift(t ir.Type, i int) int64 {
	if p.module.BigEndian {
		i = 1 - i
	}
	return int64(i * t.Bits())
}

// pack makes an integer of a vector or a pair.
func (p *Preparer) pack(values []ir.Value, t ir.Type) ir.Value {
	if len(values) == 1 {
		return p.emit(ir.Inst{Op: ir.Bitcast, Type: t, A: values[0]})
	}
	var halves [2]ir.Value
	for i, v := range values {
		wide := p.emit(ir.Inst{Op: ir.ZExt, Type: t, A: v})
		halves[i] = ir.Expression{F: p.f, Emit: p.emit}.With(ir.Shl, wide, p.halfShift(p.f.Insts[v].Type, i))
	}
	return p.emit(ir.Inst{Op: ir.Or, Type: t, A: halves[0], B: halves[1]})
}

// unpack turns the Result v into what takes it from the packed integer.
func (p *Preparer) unpack(v, packed ir.Value) {
	old := p.f.Insts[v]
	in := ir.Inst{Op: ir.Bitcast, Type: old.Type, A: packed, Pos: old.Pos}
	if !old.Type.IsVector() {
		in.Op, in.A = ir.Trunc, ir.Expression{F: p.f, Emit: p.emit}.With(ir.LShr, packed, p.halfShift(old.Type, int(old.B)))
	}
	p.f.Insts[v], p.out = in, append(p.out, v)
}

// convertSignature returns s as the platform has it. With keepsAddress, an object
// that is returned in registers has its address passed as well.
func (p *Preparer) convertSignature(s ir.Signature, keepsAddress bool) ir.Signature {
	c := p.convention
	object := c.resultObject(&s)
	p.parts = p.parts[:0]
	for i, part := range s.Params {
		switch how := c.paramPassing(&part); {
		case i == object && !keepsAddress:
		case how == AsWritten:
			p.parts = append(p.parts, part)
		case how == ByAddress:
			p.parts = append(p.parts, plainPart(p.f.Pointer, part.Flags|ir.IsPointer))
		case part.Type.IsVector():
			p.parts = append(p.parts, plainPart(ir.Int(part.Type.Bits()), part.Flags))
		default:
			p.parts = append(p.parts, p.words(part)...)
		}
	}
	if object >= 0 {
		s.Results = p.f.Parts(p.words(s.Params[object])...)
	} else if t := c.packedResult(s.Results); t != ir.Void {
		s.Results = p.f.Parts(plainPart(t, 0))
	}
	s.Params = p.f.Parts(p.parts...)
	return s
}

// mayBeClass reports whether a result could be an object of C++ that points at
// itself, which the IR does not show. Such a function builds its result at the
// caller's address, and leaves a copy in the registers for callers that expect one.
func (p *Preparer) mayBeClass(object ir.Part, function isa.Target) bool {
	if object.Flags&(ir.OfComplex|ir.OfNumber) != 0 {
		return false
	}
	return function.Kind() != isa.SymbolTarget || ir.IsMangled(p.module.Symbols[function.Index()].Name)
}

// convertEntry returns the address of the object that the function returns in
// registers, if any, and whether something that was the caller's is now in the frame.
func (p *Preparer) convertEntry(g *ir.Graph) (object ir.Value, addsSlots bool) {
	f, c, given := p.f, p.convention, p.f.Signature
	result := c.resultObject(&given)
	keepsAddress := result >= 0 && p.mayBeClass(given.Params[result], f.Symbol)
	f.Signature = p.convertSignature(given, keepsAddress)
	var params []ir.Value
	for i, part := range f.Signature.Params {
		params = append(params, f.New(ir.Inst{Op: ir.Param, Type: part.Type, A: ir.Value(i)}))
	}
	values, next := make([]ir.Value, len(given.Params)), params
	for i, part := range given.Params {
		taken := 1
		switch how := c.paramPassing(&part); {
		case i == result && !keepsAddress:
			values[i], taken, addsSlots = f.NewSlot(int64(part.Size), int64(max(part.Align, 1))), 0, true
		case how == AsWritten:
			values[i] = next[0]
		case how == ByAddress:
			values[i] = p.emit(ir.Inst{Op: ir.Load, Type: part.Type, Aux: copyAlign, A: next[0]})
		case part.Type.IsVector():
			values[i] = p.emit(ir.Inst{Op: ir.Bitcast, Type: part.Type, A: next[0]})
		default:
			values[i], taken, addsSlots = f.NewSlot(int64(part.Size), int64(max(part.Align, 1))), len(p.words(part)), true
			p.storeWords(values[i], part, next, f.Pos)
		}
		next = next[taken:]
	}
	p.replaceOperands(g, func(operand *ir.Value) {
		if in := &f.Insts[*operand]; in.Op == ir.Param {
			*operand = values[in.A]
		}
	})
	entry := &f.Blocks[0]
	entry.Insts, p.out = slices.Concat(params, p.out, entry.Insts[p.afterParams():]), p.out[:0]
	if result >= 0 {
		object = values[result]
	}
	return object, addsSlots
}

// convertCall emits the call v, and returns how many of the instructions that
// follow it it has dealt with. A musttail call leaves its results to the Return.
func (p *Preparer) convertCall(v ir.Value, rest []ir.Value) (forwarded []ir.Value, taken int) {
	f, c, call := p.f, p.convention, p.f.Insts[v]
	given, args := f.Signatures[call.C], f.Args(&call)[1:]
	result := c.resultObject(&given)
	keepsAddress := result >= 0 && p.mayBeClass(given.Params[result], p.callee(&call))
	if result >= 0 && f.Insts[args[result]].Op == ir.Undef { // LLVM has seen that the callee writes nothing
		object := given.Params[result]
		args[result], call.Flags = f.NewSlot(int64(object.Size), int64(max(object.Align, 1))), call.Flags&^ir.Tail
	}
	p.args = append(p.args[:0], f.Args(&call)[0])
	for i, part := range given.Params {
		switch how := c.paramPassing(&part); {
		case i == result && !keepsAddress:
		case how == AsWritten:
			p.args = append(p.args, args[i])
		case how == ByAddress:
			slot := f.NewSlot(int64(part.Type.Bytes()), 1<<copyAlign)
			p.emit(ir.Inst{Op: ir.Store, Aux: copyAlign, A: slot, B: args[i], Pos: call.Pos})
			p.args, call.Flags = append(p.args, slot), call.Flags&^ir.Tail
		case part.Type.IsVector():
			p.args = append(p.args, p.pack(args[i:i+1], ir.Int(part.Type.Bits())))
		default:
			p.args = append(p.args, p.loadWords(args[i], part, call.Pos)...)
		}
	}
	signature := p.convertSignature(given, keepsAddress)
	call.C = p.addSignature(signature)
	f.Insts[v], p.out = f.WithArgs(call, p.args...), append(p.out, v)
	if result < 0 && c.packedResult(given.Results) == ir.Void {
		return nil, 0
	}
	var results []ir.Value
	for i, part := range signature.Results {
		results = append(results, p.emit(ir.Inst{Op: ir.Result, Type: part.Type, A: v, B: ir.Value(i), Pos: call.Pos}))
	}
	for ; f.Insts[rest[taken]].Op == ir.Result; taken++ {
		if call.Flags&ir.MustTail == 0 {
			p.unpack(rest[taken], results[0])
		}
	}
	if call.Flags&ir.MustTail != 0 {
		return results, taken
	}
	if result >= 0 {
		p.storeWords(args[result], given.Params[result], results, call.Pos)
	}
	return nil, taken
}

// callee returns what a call names, or zero if it goes through a pointer.
func (p *Preparer) callee(call *ir.Inst) isa.Target {
	if in := &p.f.Insts[p.f.Args(call)[0]]; in.Op == ir.Addr {
		return in.Target()
	}
	return 0
}
