package legalize

// This file takes arguments and results apart, into what is passed.

import (
	"math"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// inMemoryOrder returns which of the n pieces of a t comes i'th in memory.
func (l *Legalizer) inMemoryOrder(t ir.Type, i, n int) int {
	return pick(l.bigEndian && t.IsInt(), n-1-i, i)
}

func (l *Legalizer) passesAsIs(parts []ir.Part) bool {
	for i := range parts {
		if part := &parts[i]; part.Type == ir.I1 || part.Pieces != 1 || !l.isLegal(part.Type) {
			return false
		}
	}
	return true
}

// passedAs returns the type and number of the values that pass a t.
func (l *Legalizer) passedAs(t ir.Type) (ir.Type, int) {
	switch {
	case t == ir.I1:
		return ir.I8, 1
	case l.isLegal(t):
		return t, 1
	case l.isMask(t):
		return ir.I8, t.Lanes()
	}
	piece, n := l.layout(t)
	passed, each := l.passedAs(piece)
	return passed, n * each
}

func (l *Legalizer) legalParts(parts []ir.Part) []ir.Part {
	if l.passesAsIs(parts) {
		return parts
	}
	l.parts = l.parts[:0]
	for _, part := range parts {
		t, n := l.passedAs(part.Type)
		if n > math.MaxUint16 {
			l.fail(t, "%v is too large to pass", part.Type)
		}
		part.Type, part.Source, part.Pieces = t, part.Type, uint16(n)
		for range n {
			l.parts = append(l.parts, part)
			part.Pieces, part.Flags = 0, part.Flags&^ir.ArrayStart
		}
	}
	return l.f.Parts(l.parts...)
}

func (l *Legalizer) legalSignature(s ir.Signature) ir.Signature {
	s.Params, s.Results = l.legalParts(s.Params), l.legalParts(s.Results)
	return s
}

// flatten appends to out the values that pass v.
func (l *Legalizer) flatten(out []ir.Value, v ir.Value, flags ir.PartFlags) []ir.Value {
	t := l.typeOf(v)
	switch {
	case t == ir.I1 || l.isOdd(t):
		op := pick(t == ir.I1 || flags&ir.ZeroExt != 0, ir.ZExt, ir.AnyExt)
		return l.flatten(out, l.convert(pick(flags&ir.SignExt != 0, ir.SExt, op), v, l.container(t)), flags)
	case l.isLegal(t):
		return append(out, v)
	}
	pieces := l.split(v)
	if l.isMask(t) {
		pieces = l.lanes(v)
	}
	for i := range pieces {
		out = l.flatten(out, pieces[l.inMemoryOrder(t, i, len(pieces))], flags)
	}
	return out
}

// unflatten returns the value of type t that the first of passed carry.
func (l *Legalizer) unflatten(t ir.Type, passed []ir.Value) ir.Value {
	switch {
	case t == ir.I1:
		return l.convert(ir.Trunc, passed[0], t)
	case l.isLegal(t):
		return passed[0]
	case l.isMask(t):
		return l.vectorOf(t, func(i int) ir.Value { return l.unflatten(ir.I1, passed[i:]) })
	}
	piece, n := l.layout(t)
	_, each := l.passedAs(piece)
	return l.build(t, func(i int) ir.Value { return l.unflatten(piece, passed[l.inMemoryOrder(t, i, n)*each:]) })
}

// receive replaces each of the Params or Results in values, whose numbers index
// parts, with what the values in passed carry.
func (l *Legalizer) receive(values []ir.Value, parts []ir.Part, passed []ir.Value) {
	starts := l.temp(len(parts))
	next := 0
	for i, part := range parts {
		_, n := l.passedAs(part.Type)
		starts[i], next = ir.Value(next), next+n
	}
	for _, v := range values {
		in := l.f.Insts[v]
		l.replace(v, l.unflatten(in.Type, passed[starts[pick(in.Op == ir.Param, in.A, in.B)]:]))
	}
}

// leading returns those of insts that come before any operation other than op.
func (l *Legalizer) leading(op ir.Op, insts []ir.Value) []ir.Value {
	n := 0
	for n < len(insts) && l.f.Insts[insts[n]].Op == op {
		n++
	}
	return insts[:n]
}

// enter rewrites the function's signature and parameters, and returns the rest
// of the entry block.
func (l *Legalizer) enter(insts []ir.Value) []ir.Value {
	f := l.f
	params, given := l.leading(ir.Param, insts), f.Signature.Params
	l.pos, l.arena = f.Pos, l.arena[:0]
	f.Signature = l.legalSignature(f.Signature)
	if l.passesAsIs(given) {
		l.keep(params...)
	} else {
		l.receive(params, given, l.collect(len(f.Signature.Params), func(i int) ir.Value {
			return l.put(ir.Inst{Op: ir.Param, Type: f.Signature.Params[i].Type, A: ir.Value(i)})
		}))
	}
	return insts[len(params):]
}

func (l *Legalizer) rewriteReturn(v ir.Value, own *ir.Signature) {
	if l.passesAsIs(own.Results) {
		l.keep(v)
		return
	}
	passed := l.temp(len(l.f.Signature.Results))[:0]
	for i, result := range l.f.Args(&l.f.Insts[v]) {
		passed = l.flatten(passed, result, own.Results[i].Flags)
	}
	l.put(l.f.WithArgs(ir.Inst{Op: ir.Return}, passed...))
}

// rewriteCall rewrites the call that opens insts, and returns how many of the
// instructions after it it has dealt with.
func (l *Legalizer) rewriteCall(insts []ir.Value, own *ir.Signature) int {
	f := l.f
	in, results := f.Insts[insts[0]], l.leading(ir.Result, insts[1:])
	sig := f.Signatures[in.C]
	if l.passesAsIs(sig.Params) && l.passesAsIs(sig.Results) {
		l.keep(insts[:1+len(results)]...)
		return len(results)
	}
	// Nothing may come between a tail call and its return.
	next := f.Insts[insts[1+len(results)]]
	forwards := next.Op == ir.Return && len(own.Results) > 0 && sameParts(sig.Results, own.Results) &&
		forwardsAll(f, results, f.Args(&next))
	args := f.Args(&in)
	passed := l.emitCall(in, sig, args[0], args[1:])
	if forwards {
		l.put(f.WithArgs(ir.Inst{Op: ir.Return}, passed...))
		return len(results) + 1
	}
	l.receive(results, sig.Results, passed)
	return len(results)
}

func sameParts(a, b []ir.Part) bool {
	return slices.EqualFunc(a, b, func(x, y ir.Part) bool { return x.Type == y.Type && x.Flags == y.Flags })
}

func forwardsAll(f *ir.Func, results, returned []ir.Value) bool {
	return slices.EqualFunc(results, returned, func(result, v ir.Value) bool { return f.Resolve(v) == result })
}

// emitCall emits in with the given operands, and returns its results as they are passed.
func (l *Legalizer) emitCall(in ir.Inst, given ir.Signature, callee ir.Value, args []ir.Value) []ir.Value {
	f, sig := l.f, l.legalSignature(given)
	passed := append(l.temp(1 + len(sig.Params))[:0], callee)
	for i, arg := range args {
		passed = l.flatten(passed, arg, given.Params[i].Flags)
	}
	in.C, f.Signatures = ir.Value(len(f.Signatures)), append(f.Signatures, sig)
	call := l.put(f.WithArgs(in, passed...))
	return l.collect(len(sig.Results), func(i int) ir.Value { return l.result(call, i, sig.Results[i].Type) })
}

func (l *Legalizer) result(of ir.Value, n int, t ir.Type) ir.Value {
	return l.put(ir.Inst{Op: ir.Result, Type: t, A: of, B: ir.Value(n)})
}

// call calls a routine of the runtime that is given no address in the frame.
func (l *Legalizer) call(name string, result ir.Type, args ...ir.Value) ir.Value {
	return l.callWith(ir.Tail, name, result, args...)
}

func (l *Legalizer) callWith(flags ir.Flags, name string, result ir.Type, args ...ir.Value) ir.Value {
	part := func(t ir.Type) ir.Part { return ir.Part{Type: t, Source: t, Pieces: 1} }
	l.parts = l.parts[:0]
	for _, arg := range args {
		l.parts = append(l.parts, part(l.typeOf(arg)))
	}
	sig := ir.Signature{Params: l.f.Parts(l.parts...)}
	if result != ir.Void {
		sig.Results = l.f.Parts(part(result))
	}
	passed := l.emitCall(ir.Inst{Op: ir.Call, Flags: flags | ir.NoThrow}, sig, l.f.Extern(name), args)
	if result == ir.Void {
		return 0
	}
	return l.unflatten(result, passed)
}

// mode returns the letters by which libgcc's routines name t.
func mode(t ir.Type) string {
	if t == ir.F80 {
		return "xf"
	}
	return pick(t.IsInt(), [...]string{"hi", "si", "di", "ti"}, [...]string{"hf", "sf", "df", "tf"})[ir.Log2(t.Bits())-4]
}

func (l *Legalizer) lowerVAArg(in ir.Inst) ir.Value {
	pointer, t := l.f.Pointer, in.Type
	slot := pointer.Bytes()
	if l.caps.NextArgument != nil {
		address := l.caps.NextArgument(l.f, l.emit, in.A, t)
		return l.load(t, place{address: address, align: min(slot, ceilPowerOfTwo(t.Bytes()))})
	}
	list := place{address: in.A, align: slot}
	next := l.load(pointer, list)
	if align := min(ceilPowerOfTwo(t.Bytes()), l.caps.VAAlign); align > slot {
		next = l.with(ir.And, l.with(ir.Add, next, align-1), -align)
	}
	size := (t.Bytes() + slot - 1) / slot * slot
	l.store(list, l.with(ir.Add, next, size))
	return l.load(t, place{address: next, align: slot}.plus(pick(l.bigEndian && t.IsInt(), size-t.Bytes(), 0)))
}

func (l *Legalizer) lowerVACopy(in ir.Inst) {
	size := l.f.Const(l.f.Pointer, int64(l.listSize))
	l.emit(ir.Inst{Op: ir.MemCopy, Aux: ir.Log2(l.f.Pointer.Bytes()), A: in.A, B: in.B, C: size})
}
