package llirreader

// This file declares the globals, finds their labels, and fills them.

import (
	"fmt"
	"slices"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

func (w *walker) declare(global constant.Constant) {
	w.pos = globalPos | ir.Pos(len(w.order))
	g := &build.Global{Pos: w.pos, Defined: true}
	w.order, w.globals[global] = append(w.order, g), g
	switch c := global.(type) {
	case *llir.Global:
		g.Name, g.Defined, g.Constant = c.GlobalName, !isNil(c.Init), c.Immutable
		g.Type, g.ThreadLocal = w.typ(c.ContentType), c.TLSModel != enum.TLSModelNone
		g.StaticTLS = c.TLSModel == enum.TLSModelInitialExec || c.TLSModel == enum.TLSModelLocalExec
		qualify(g, c.Linkage, c.Preemption, c.Visibility, c.UnnamedAddr)
		place(g, c.Section, c.Partition, c.Comdat, max(c.Align, w.funcAttrs(&g.Attrs, c.FuncAttrs)), c.AddrSpace)
	case *llir.Alias:
		g.Name, g.Form, g.ThreadLocal = c.GlobalName, build.Alias, c.TLSModel != enum.TLSModelNone
		g.Type = w.pointee(c.Typ)
		qualify(g, c.Linkage, c.Preemption, c.Visibility, c.UnnamedAddr)
	case *llir.IFunc:
		g.Name, g.Form = c.GlobalName, build.IFunc
		g.Type = w.pointee(c.Typ)
		qualify(g, c.Linkage, c.Preemption, c.Visibility, c.UnnamedAddr)
	case *llir.Func:
		w.function(g, c)
	}
	if w.m.Declare(g); g.HasBody() {
		fn, weight := global.(*llir.Func), 0
		for _, block := range fn.Blocks {
			require(block, "a block")
			// Weights are in bytes of text, and that is about what an instruction has.
			weight += 60 * (len(block.Insts) + 1)
		}
		w.bodies = append(w.bodies, fn)
		w.m.AddBody(g, weight)
	}
}

func (w *walker) pointee(t *types.PointerType) *build.Type {
	if t == nil {
		return w.m.I8
	}
	return w.typ(t.ElemType)
}

// qualify passes on llir's enumerations, whose names are LLVM's words or "none".
func qualify(g *build.Global, words ...fmt.Stringer) {
	for _, word := range words {
		g.Qualify(word.String())
	}
}

func place(g *build.Global, section, partition string, comdat *llir.ComdatDef, align llir.Align, space types.AddrSpace) {
	build.CheckAddressSpace(uint64(space))
	if partition != "" {
		build.Fail("partition is not supported")
	}
	if g.Section, g.Align = section, alignment(align); comdat != nil {
		g.Group = build.ComdatGroup(comdat.Name, comdat.Kind.String())
	}
}

func (w *walker) function(g *build.Global, fn *llir.Func) {
	g.Name, g.Form, g.Defined = fn.GlobalName, build.Function, len(fn.Blocks) > 0
	require(fn.Sig, "the signature")
	if g.Collector = fn.GC; fn.Prefix != nil || fn.Prologue != nil {
		build.Fail("prefix and prologue are not supported on a function")
	}
	// llir prints Params, so they count if they were added after Sig was made.
	var params []*build.Type
	for _, param := range fn.Params {
		require(param, "a parameter")
		params, g.Params = append(params, w.typ(param.Typ)), append(g.Params, paramAttrs(w, param.Attrs))
	}
	if len(params) == 0 {
		params = w.typeList(fn.Sig.Params)
		g.Params = make([]build.ParamAttrs, len(params))
	}
	g.Type, g.Result = w.m.Func(w.typ(fn.Sig.RetType), params, fn.Sig.Variadic), paramAttrs(w, fn.ReturnAttrs)
	convention(&g.Attrs, fn.CallingConv)
	qualify(g, fn.Linkage, fn.Preemption, fn.Visibility, fn.UnnamedAddr)
	place(g, fn.Section, fn.Partition, fn.Comdat, max(fn.Align, w.funcAttrs(&g.Attrs, fn.FuncAttrs)), fn.AddrSpace)
}

func (w *walker) fill(global constant.Constant) {
	g := w.globals[global]
	w.b = w.m.Constants()
	switch c := global.(type) {
	case *llir.Global:
		if g.Defined {
			w.m.Initialize(g, func(d *build.Data) { w.data(d, c.Init, g.Type, 0) })
		}
	case *llir.Alias:
		w.m.SetAliasee(g, w.constant(c.Aliasee))
	case *llir.IFunc:
		w.m.SetAliasee(g, w.constant(c.Resolver))
	}
}

// findLabels gives a symbol to each block whose address global takes.
func (w *walker) findLabels(global constant.Constant) {
	switch c := global.(type) {
	case *llir.Global:
		w.findLabelsIn(c.Init)
	case *llir.Func:
		for _, block := range c.Blocks {
			if block == nil {
				continue
			}
			for _, inst := range block.Insts {
				w.findLabelsAmong(inst)
			}
			w.findLabelsAmong(block.Term)
		}
	}
}

func (w *walker) findLabelsAmong(inst value.User) {
	switch inst := inst.(type) {
	case *llir.InstPhi:
		if inst != nil && slices.Contains(inst.Incs, nil) {
			return
		}
	case *llir.TermSwitch:
		// Its cases are numbers, and there may be very many.
		return
	}
	if !isNil(inst) {
		// It may print anything, even labels, so the whole module is read as text.
		requireNative(w, inst, "an instruction")
		for _, operand := range inst.Operands() {
			w.findLabelsIn(*operand)
		}
	}
}

func (w *walker) findLabelsIn(v value.Value) {
	if isNil(v) {
		return
	}
	switch c := v.(type) {
	case *llir.Arg:
		w.findLabelsIn(c.Value)
	case *constant.BlockAddress:
		block, _ := c.Block.(*llir.Block)
		if fn, _ := c.Func.(*llir.Func); block != nil && w.labels[block] == 0 {
			if fn == nil || !slices.Contains(fn.Blocks, block) {
				build.Fail("blockaddress needs a function and one of its blocks")
			}
			w.labels[block] = w.m.NewLabel(w.global(fn))
		}
	case constant.Constant:
		requireNative(w, c, "a constant")
		w.descend()
		for _, operand := range operandsOf(c) {
			w.findLabelsIn(operand)
		}
		w.depth--
	}
}

func (w *walker) global(c constant.Constant) *build.Global {
	g := w.globals[c]
	if fn, ok := c.(*llir.Func); ok && g == nil {
		g = build.Intrinsic(fn.GlobalName)
	}
	if g == nil {
		build.Fail("%s does not belong to this module", c.Ident())
	}
	return g
}
