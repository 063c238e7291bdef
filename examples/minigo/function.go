package main

// Control flow, memory and calls.

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	ll "github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
	"golang.org/x/tools/go/ssa"
)

// A body is a function being translated. Instructions go into the embedded block.
type body struct {
	*translator
	*ir.Block
	frame  *ir.Block
	values map[ssa.Value]value.Value
	// A check splits a block, so one of go/ssa has a first and a last of llir.
	first, last map[*ssa.BasicBlock]*ir.Block
}

func (t *translator) define(f *ssa.Function) {
	if t.at = f.Pos(); f.Blocks == nil {
		t.refuse("a function without a body")
	}
	out := t.function(f)
	b := &body{translator: t, frame: out.NewBlock(""), values: map[ssa.Value]value.Value{},
		first: map[*ssa.BasicBlock]*ir.Block{}, last: map[*ssa.BasicBlock]*ir.Block{}}
	for i, p := range f.Params {
		b.values[p] = out.Params[i]
	}
	for _, block := range f.Blocks {
		b.first[block] = out.NewBlock("")
	}
	b.frame.NewBr(b.first[f.Blocks[0]])
	var phis []*ssa.Phi
	for _, block := range f.DomPreorder() {
		b.Block = b.first[block]
		for i, in := range block.Instrs {
			if n := slices.IndexFunc(block.Instrs[i:], hasPosition); n >= 0 {
				t.at = block.Instrs[i+n].Pos()
			}
			if phi, ok := in.(*ssa.Phi); ok {
				phis = append(phis, phi)
			}
			if v, ok := in.(ssa.Value); ok {
				b.values[v] = b.expression(v)
			} else {
				b.statement(in)
			}
		}
		b.last[block] = b.Block
	}
	for _, phi := range phis {
		joined := b.values[phi].(*ir.InstPhi)
		for i, from := range phi.Block().Preds {
			joined.Incs = append(joined.Incs, ir.NewIncoming(b.value(phi.Edges[i]), b.last[from]))
		}
	}
}

func hasPosition(in ssa.Instruction) bool { return in.Pos().IsValid() }

func (b *body) value(v ssa.Value) value.Value {
	switch v := v.(type) {
	case *ssa.Const:
		return b.constant(v)
	case *ssa.Global:
		return b.global(v)
	case *ssa.Function, *ssa.FreeVar:
		b.refuse("a function value")
	}
	return b.values[v]
}

func (b *body) statement(in ssa.Instruction) {
	switch next := in.Block().Succs; in := in.(type) {
	case *ssa.Jump:
		b.NewBr(b.first[next[0]])
	case *ssa.If:
		b.NewCondBr(b.value(in.Cond), b.first[next[0]], b.first[next[1]])
	case *ssa.Return:
		b.leave(in)
	case *ssa.Store:
		b.store(b.stored(in.Val.Type()), b.pointer(in.Addr), b.value(in.Val))
	case *ssa.RunDefers: // there are none
	default:
		b.refuse("%q", in)
	}
}

func (b *body) leave(in *ssa.Return) {
	typ := b.stored(result(in.Parent().Signature))
	if !isAggregate(typ) {
		b.NewRet(b.value(in.Results[0]))
		return
	}
	for i, v := range in.Results {
		var place value.Value = b.Parent.Params[len(b.Parent.Params)-1]
		if len(in.Results) > 1 {
			place = b.field(typ, place, i)
		}
		b.store(b.stored(v.Type()), place, b.value(v))
	}
	b.NewRet(nil)
}

func (b *body) expression(v ssa.Value) value.Value {
	switch typ := b.stored(v.Type()); v := v.(type) {
	case *ssa.Alloc:
		return b.allocate(v)
	case *ssa.BinOp:
		return b.binary(v)
	case *ssa.UnOp:
		if v.Op == token.MUL {
			return b.load(typ, b.pointer(v.X))
		}
		return b.unary(v)
	case *ssa.Convert:
		return b.convert(v.X, v.Type())
	case *ssa.ChangeType:
		return b.value(v.X)
	case *ssa.FieldAddr:
		return b.field(b.stored(pointee(v.X)), b.pointer(v.X), v.Field)
	case *ssa.Field:
		return b.load(typ, b.field(b.stored(v.X.Type()), b.value(v.X), v.Field))
	case *ssa.Extract:
		return b.load(typ, b.field(b.stored(v.Tuple.Type()), b.value(v.Tuple), v.Index))
	case *ssa.IndexAddr:
		return b.element(pointee(v.X), b.pointer(v.X), v.Index)
	case *ssa.Index:
		return b.load(typ, b.element(v.X.Type(), b.value(v.X), v.Index))
	case *ssa.Phi:
		phi := &ir.InstPhi{Typ: typ}
		b.Insts = append(b.Insts, phi)
		return phi
	case *ssa.Call:
		return b.call(typ, &v.Call)
	}
	b.refuse("%q", v)
	return nil
}

// helper calls a function of support.ll or of the C library.
func (b *body) helper(name string, returned ll.Type, args ...value.Value) value.Value {
	if b.helpers[name] == nil {
		var params []*ir.Param
		for _, arg := range args {
			params = append(params, ir.NewParam("", arg.Type()))
		}
		b.helpers[name] = b.module.NewFunc(name, returned, params...)
	}
	return b.NewCall(b.helpers[name], args...)
}

// require makes the program panic unless a condition holds.
func (b *body) require(condition value.Value, otherwise string) {
	good, bad := b.Parent.NewBlock(""), b.Parent.NewBlock("")
	b.NewCondBr(condition, good, bad)
	b.Block = bad
	b.helper("go.panic", ll.Void, b.text(otherwise))
	b.NewUnreachable()
	b.Block = good
}

func (b *body) pointer(v ssa.Value) value.Value {
	switch v.(type) {
	case *ssa.Alloc, *ssa.Global, *ssa.FieldAddr, *ssa.IndexAddr:
	default:
		b.require(b.NewICmp(enum.IPredNE, b.value(v), constant.NewNull(ll.I8Ptr)), "invalid memory address or nil pointer dereference")
	}
	return b.value(v)
}

func (b *body) temporary(typ ll.Type) value.Value {
	return b.frame.NewBitCast(b.frame.NewAlloca(typ), ll.I8Ptr)
}

func (b *body) allocate(v *ssa.Alloc) value.Value {
	typ := b.stored(pointee(v))
	if v.Heap {
		return b.helper("calloc", ll.I8Ptr, sizeOf(typ), constant.NewInt(ll.I64, 1))
	}
	place := b.temporary(typ)
	if isAggregate(typ) {
		b.helper("llvm.memset.p0i8.i64", ll.Void, place, constant.NewInt(ll.I8, 0), sizeOf(typ), constant.False)
	} else {
		b.store(typ, place, constant.NewZeroInitializer(typ))
	}
	return place
}

func (b *body) load(typ ll.Type, from value.Value) value.Value {
	if !isAggregate(typ) {
		return b.NewLoad(typ, b.NewBitCast(from, ll.NewPointer(typ)))
	}
	copied := b.temporary(typ)
	b.store(typ, copied, from)
	return copied
}

func (b *body) store(typ ll.Type, to, v value.Value) {
	if isAggregate(typ) {
		b.helper("llvm.memcpy.p0i8.p0i8.i64", ll.Void, to, v, sizeOf(typ), constant.False)
	} else {
		b.NewStore(v, b.NewBitCast(to, ll.NewPointer(typ)))
	}
}

func (b *body) part(typ ll.Type, whole, index value.Value) value.Value {
	return b.NewBitCast(b.NewGetElementPtr(typ, b.NewBitCast(whole, ll.NewPointer(typ)), constant.NewInt(ll.I32, 0), index), ll.I8Ptr)
}

func (b *body) field(typ ll.Type, whole value.Value, i int) value.Value {
	return b.part(typ, whole, constant.NewInt(ll.I32, int64(i)))
}

func (b *body) element(typ types.Type, whole value.Value, index ssa.Value) value.Value {
	array, ok := b.stored(typ).(*ll.ArrayType)
	if !ok {
		b.refuse("indexing a %v", typ)
	}
	i := b.convert(index, types.Typ[types.Int64])
	b.require(b.NewICmp(enum.IPredULT, i, constant.NewInt(ll.I64, int64(array.Len))), "index out of range")
	return b.part(array, whole, i)
}

func (b *body) call(returned ll.Type, call *ssa.CallCommon) value.Value {
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return b.builtin(builtin.Name(), call.Args)
	}
	callee, ok := call.Value.(*ssa.Function)
	if !ok {
		b.refuse("a call through a value")
	}
	var args []value.Value
	for _, arg := range call.Args {
		args = append(args, b.value(arg))
	}
	if !isAggregate(returned) || callee.Signature.Results().Len() == 0 {
		return b.NewCall(b.function(callee), args...)
	}
	place := b.temporary(returned)
	b.NewCall(b.function(callee), append(args, place)...)
	return place
}

func (b *body) builtin(name string, args []ssa.Value) value.Value {
	switch name {
	case "print", "println":
		for i, arg := range args {
			if i > 0 && name == "println" {
				b.helper("go.printString", ll.Void, b.text(" "))
			}
			b.print(arg)
		}
		if name == "println" {
			b.helper("go.printString", ll.Void, b.text("\n"))
		}
	case "ssa:deferstack":
	default:
		b.refuse("this use of %s", name)
	}
	return constant.NewNull(ll.I8Ptr)
}

func (b *body) print(v ssa.Value) {
	switch typ := v.Type(); {
	case is(typ, types.IsString):
		// A string that was never assigned is null.
		isNull := b.NewICmp(enum.IPredEQ, b.value(v), constant.NewNull(ll.I8Ptr))
		b.helper("go.printString", ll.Void, b.NewSelect(isNull, b.text(""), b.value(v)))
	case is(typ, types.IsBoolean):
		b.helper("go.printString", ll.Void, b.NewSelect(b.value(v), b.text("true"), b.text("false")))
	case is(typ, types.IsInteger):
		b.helper("go.printInteger", ll.Void, b.convert(v, types.Typ[types.Int64]), constant.NewBool(!is(typ, types.IsUnsigned)))
	case is(typ, types.IsFloat):
		b.helper("go.printFloat", ll.Void, b.convert(v, types.Typ[types.Float64]), constant.NewBool(b.stored(typ) == ll.Float))
	default:
		b.refuse("printing a %v", typ)
	}
}
