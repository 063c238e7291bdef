package llirreader

// This file reads the instructions that do not end a block.

import (
	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

func (w *walker) instruction(inst llir.Instruction) build.Value {
	switch b := w.b; in := inst.(type) {
	case *llir.InstAdd:
		return w.binary(ir.Add, flagsOf(in.OverflowFlags), in.X, in.Y)
	case *llir.InstSub:
		return w.binary(ir.Sub, flagsOf(in.OverflowFlags), in.X, in.Y)
	case *llir.InstMul:
		return w.binary(ir.Mul, flagsOf(in.OverflowFlags), in.X, in.Y)
	case *llir.InstShl:
		return w.binary(ir.Shl, flagsOf(in.OverflowFlags), in.X, in.Y)
	case *llir.InstUDiv:
		return w.binary(ir.UDiv, flagIf(in.Exact, ir.Exact), in.X, in.Y)
	case *llir.InstSDiv:
		return w.binary(ir.SDiv, flagIf(in.Exact, ir.Exact), in.X, in.Y)
	case *llir.InstLShr:
		return w.binary(ir.LShr, flagIf(in.Exact, ir.Exact), in.X, in.Y)
	case *llir.InstAShr:
		return w.binary(ir.AShr, flagIf(in.Exact, ir.Exact), in.X, in.Y)
	case *llir.InstURem:
		return w.binary(ir.URem, 0, in.X, in.Y)
	case *llir.InstSRem:
		return w.binary(ir.SRem, 0, in.X, in.Y)
	case *llir.InstAnd:
		return w.binary(ir.And, 0, in.X, in.Y)
	case *llir.InstOr:
		return w.binary(ir.Or, 0, in.X, in.Y)
	case *llir.InstXor:
		return w.binary(ir.Xor, 0, in.X, in.Y)
	case *llir.InstFAdd:
		return w.binary(ir.FAdd, flagsOf(in.FastMathFlags), in.X, in.Y)
	case *llir.InstFSub:
		return w.binary(ir.FSub, flagsOf(in.FastMathFlags), in.X, in.Y)
	case *llir.InstFMul:
		return w.binary(ir.FMul, flagsOf(in.FastMathFlags), in.X, in.Y)
	case *llir.InstFDiv:
		return w.binary(ir.FDiv, flagsOf(in.FastMathFlags), in.X, in.Y)
	case *llir.InstFRem:
		return w.binary(ir.FRem, flagsOf(in.FastMathFlags), in.X, in.Y)
	case *llir.InstTrunc:
		return w.convert(build.Trunc, in.From, in.To)
	case *llir.InstZExt:
		return w.convert(build.ZExt, in.From, in.To)
	case *llir.InstSExt:
		return w.convert(build.SExt, in.From, in.To)
	case *llir.InstFPTrunc:
		return w.convert(build.FPTrunc, in.From, in.To)
	case *llir.InstFPExt:
		return w.convert(build.FPExt, in.From, in.To)
	case *llir.InstFPToUI:
		return w.convert(build.FPToUI, in.From, in.To)
	case *llir.InstFPToSI:
		return w.convert(build.FPToSI, in.From, in.To)
	case *llir.InstUIToFP:
		return w.convert(build.UIToFP, in.From, in.To)
	case *llir.InstSIToFP:
		return w.convert(build.SIToFP, in.From, in.To)
	case *llir.InstPtrToInt:
		return w.convert(build.PtrToInt, in.From, in.To)
	case *llir.InstIntToPtr:
		return w.convert(build.IntToPtr, in.From, in.To)
	case *llir.InstBitCast:
		return w.convert(build.Bitcast, in.From, in.To)
	case *llir.InstFNeg:
		return b.FNeg(w.value(in.X))
	case *llir.InstICmp:
		x, y := w.operands(in.X, in.Y)
		return b.ICmp(in.Pred.String(), x, y)
	case *llir.InstFCmp:
		x, y := w.operands(in.X, in.Y)
		return b.FCmp(in.Pred.String(), x, y)
	case *llir.InstSelect:
		return b.Select(w.value(in.Cond), w.value(in.ValueTrue), w.value(in.ValueFalse))
	case *llir.InstFreeze:
		return b.Freeze(w.value(in.X))
	case *llir.InstExtractValue:
		return b.ExtractValue(w.value(in.X), in.Indices)
	case *llir.InstInsertValue:
		return b.InsertValue(w.value(in.X), w.value(in.Elem), in.Indices)
	case *llir.InstExtractElement:
		return b.ExtractElement(w.value(in.X), w.value(in.Index))
	case *llir.InstInsertElement:
		return b.InsertElement(w.value(in.X), w.value(in.Elem), w.value(in.Index))
	case *llir.InstShuffleVector:
		return b.ShuffleVector(w.value(in.X), w.value(in.Y), w.value(in.Mask))
	case *llir.InstPhi:
		return w.phi(in)
	case *llir.InstCall:
		return w.call(in)
	case *llir.InstLandingPad:
		return w.landingPad(in)
	}
	return w.memoryInstruction(inst)
}

func (w *walker) binary(op ir.Op, flags ir.Flags, x, y value.Value) build.Value {
	first, second := w.operands(x, y)
	return w.b.Binary(op, flags, first, second)
}

func (w *walker) convert(cast *build.Cast, x value.Value, to types.Type) build.Value {
	v, t := w.value(x), w.typ(to)
	if v.Type == t {
		// Simple compilers convert without looking, and the meaning is plain.
		return v
	}
	return w.b.Convert(cast, v, t)
}

func (w *walker) memoryInstruction(inst llir.Instruction) build.Value {
	switch b := w.b; in := inst.(type) {
	case *llir.InstAlloca:
		return w.alloca(in)
	case *llir.InstLoad:
		return b.Load(w.typ(in.ElemType), w.value(in.Src), access(in.Align, in.Volatile, in.Atomic, in.Ordering))
	case *llir.InstStore:
		return b.Store(w.value(in.Src), w.value(in.Dst), access(in.Align, in.Volatile, in.Atomic, in.Ordering))
	case *llir.InstGetElementPtr:
		base, indices := w.value(in.Src), make([]build.Value, len(in.Indices))
		for i, index := range in.Indices {
			indices[i] = w.value(index)
		}
		return b.ElementAddress(w.typ(in.ElemType), base, indices)
	case *llir.InstFence:
		return b.Fence(access(0, false, true, in.Ordering).Flags)
	case *llir.InstAtomicRMW:
		return b.AtomicRMW(in.Op.String(), w.value(in.Dst), w.value(in.X), access(0, in.Volatile, true, in.Ordering))
	case *llir.InstCmpXchg:
		return b.CmpXchg(w.value(in.Ptr), w.value(in.Cmp), w.value(in.New),
			access(0, in.Volatile, true, in.SuccessOrdering, in.FailureOrdering))
	case *llir.InstVAArg:
		return b.VAArg(w.value(in.ArgList), w.typ(in.ArgType))
	}
	return refuse(inst)
}

func (w *walker) alloca(in *llir.InstAlloca) build.Value {
	build.CheckAddressSpace(uint64(in.AddrSpace))
	if in.InAlloca || in.SwiftError {
		build.Fail("inalloca and swifterror are not supported")
	}
	var count build.Value
	if in.NElems != nil {
		count = w.value(in.NElems)
	}
	return w.b.Alloca(w.typ(in.ElemType), count, alignment(in.Align))
}

func (w *walker) phi(in *llir.InstPhi) build.Value {
	for _, input := range in.Incs {
		require(input, "an input")
	}
	var t *build.Type
	if in.Typ == nil && len(in.Incs) > 0 {
		t = w.typeOf(in.Incs[0].X)
	} else {
		t = w.typ(in.Typ)
	}
	w.b.BeginPhi(t)
	for _, input := range in.Incs {
		w.b.Incoming(w.valueAs(t, input.X), w.local(input.Pred))
	}
	return w.b.EndPhi()
}

func (w *walker) call(in *llir.InstCall) build.Value {
	c := w.callSite(in)
	if c.Global != nil && c.Global.IsIgnored() {
		if kind := c.Global.RecordKind(); kind != build.NoRecord && w.b.Describing() {
			w.record(kind, in.Args)
		}
		return w.b.Ignored(c.Type)
	}
	return w.b.Call(c)
}

func (w *walker) callSite(in *llir.InstCall) *build.Call {
	require(in.Callee, "the callee")
	build.CheckAddressSpace(uint64(in.AddrSpace))
	c := &build.Call{Flags: build.TailFlags(in.Tail.String()) | flagsOf(in.FastMathFlags), Result: paramAttrs(w, in.ReturnAttrs)}
	w.setCallee(c, in.Callee)
	if c.Global != nil && c.Global.IsIgnored() {
		return c
	}
	build.CheckCallee(c.Global)
	for _, v := range in.Args {
		var attrs build.ParamAttrs
		if arg, _ := v.(*llir.Arg); arg != nil {
			v, attrs = arg.Value, paramAttrs(w, arg.Attrs)
		}
		if wrapped, _ := v.(*metadata.Value); wrapped != nil && c.Global.TakesMetadata() {
			text, _ := wrapped.Value.(*metadata.String)
			require(text, "a string of metadata")
			c.Metadata = append(c.Metadata, text.Value)
			continue
		}
		c.Args = append(c.Args, build.Arg{Value: w.value(v), Attrs: attrs})
	}
	convention(&c.Attrs, in.CallingConv)
	w.funcAttrs(&c.Attrs, in.FuncAttrs)
	for _, bundle := range in.OperandBundles {
		require(bundle, "an operand bundle")
		build.RefuseBundle(bundle.Tag)
	}
	return c
}

func (w *walker) setCallee(c *build.Call, callee value.Value) {
	switch callee := callee.(type) {
	case *llir.Func:
		c.Global = w.global(callee)
		if c.Type = c.Global.Type; c.Type == nil {
			c.Type = w.typ(callee.Sig)
		}
		return
	case *llir.InlineAsm:
		if callee.IntelDialect {
			build.Fail("inteldialect is not supported in assembly")
		}
		c.Asm = &build.Asm{Text: callee.Asm, Constraints: callee.Constraint, AlignStack: callee.AlignStack}
	default:
		c.Address = w.value(callee)
	}
	calleeType := llirType(callee)
	requireNative(w, calleeType, "a type")
	pointer, _ := calleeType.(*types.PointerType)
	if pointer != nil {
		c.Type = w.typ(pointer.ElemType)
	}
	if pointer == nil || c.Type.Kind != build.Func {
		build.Fail("the callee is not a pointer to a function")
	}
	if c.Asm != nil {
		// llir prints the call from its arguments, so the parameters are often left out.
		c.Type = c.Type.Elem
	}
}
