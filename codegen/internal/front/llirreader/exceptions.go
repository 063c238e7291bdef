package llirreader

// This file reads invokes and landing pads.

import (
	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
)

func (w *walker) invoke(in *llir.TermInvoke) {
	c := w.callSite(&llir.InstCall{
		Callee: in.Invokee, Args: in.Args, CallingConv: in.CallingConv, ReturnAttrs: in.ReturnAttrs,
		AddrSpace: in.AddrSpace, FuncAttrs: in.FuncAttrs, OperandBundles: in.OperandBundles,
	})
	if v := w.b.Invoke(c, w.local(in.NormalRetTarget), w.local(in.ExceptionRetTarget)); v.Type.Kind != build.Void {
		w.b.Define(w.local(in), v, w.pos)
	}
}

func (w *walker) landingPad(in *llir.InstLandingPad) build.Value {
	clauses := make([]build.Clause, len(in.Clauses))
	for i, clause := range in.Clauses {
		require(clause, "a clause")
		clauses[i] = build.Clause{Filter: clause.Type == enum.ClauseTypeFilter, Value: w.value(clause.X)}
	}
	return w.b.LandingPad(w.typ(in.ResultType), in.Cleanup, clauses)
}
