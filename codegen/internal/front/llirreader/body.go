package llirreader

// This file steps through a function's blocks, and finds its values.

import (
	"fmt"
	"reflect"
	"strings"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/cmodelgen/cmodel/codegen/internal/debug/di"
	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/front/meaning"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

const noTerminator = "the block has no terminator: end it with NewRet, NewBr or the like"

// Load implements [ir.Loader].
func (w *walker) Load(fn int, f *ir.Func, g *ir.Graph) error {
	if fault := w.catch(func() { w.body(w.bodies[fn], f, g) }); fault != nil {
		return w.loadPrinted(fn, f, g, fault)
	}
	return nil
}

func (w *walker) body(fn *llir.Func, f *ir.Func, g *ir.Graph) {
	b := w.b
	w.fn, w.locals, w.depth, w.pos = fn, map[value.Value]build.Local{}, 0, 0
	params := b.Begin(w.globals[fn], f)
	if b.Describing() {
		w.locations = map[*metadata.DILocation]*di.Location{}
	}
	for i, param := range fn.Params {
		b.Define(w.local(param), params[i], b.Pos)
	}
	if fn.Personality != nil {
		b.SetPersonality(w.constant(fn.Personality))
	}
	for _, block := range fn.Blocks {
		b.Block(w.local(block), w.pos+1)
		if symbol := w.labels[block]; symbol != 0 {
			b.TakeAddress(w.local(block), symbol)
		}
		for _, inst := range block.Insts {
			w.advance()
			require(inst, "the instruction")
			w.attached(inst, meaning.NoField)
			if v := w.instruction(inst); v.Type.Kind != build.Void {
				b.Define(w.local(inst.(value.Value)), v, w.pos)
			}
			w.locate(inst)
		}
		if w.advance(); isNil(block.Term) {
			build.Fail(noTerminator)
		}
		w.terminator(block.Term)
		w.weigh(block.Term)
		w.locate(block.Term)
	}
	b.Finish(g)
}

func (w *walker) advance() {
	w.pos++
	w.b.Pos = w.pos
}

// known returns the local that v has been given, or zero.
func (w *walker) known(v value.Value) (l build.Local) {
	// An author's own struct may not do as a key.
	if reflect.ValueOf(v).Kind() == reflect.Pointer {
		l = w.locals[v]
	}
	if l == 0 {
		requireNative(w, v, "an operand")
	}
	return l
}

// local knows values by identity, so their names may be anything, or repeat.
func (w *walker) local(v value.Value) build.Local {
	l := w.known(v)
	if l == 0 {
		switch v.(type) {
		case *llir.Param, *llir.Block, llir.Instruction, llir.Terminator:
		default:
			build.Fail("a %T cannot stand here", v)
		}
		l = w.b.NewLocal(w.pos)
		w.locals[v] = l
	}
	return l
}

func (w *walker) value(v value.Value) build.Value {
	switch v := v.(type) {
	case constant.Constant:
		return w.constant(v)
	case *llir.Arg:
		require(v, "an argument")
		return w.value(v.Value)
	}
	return w.b.Use(w.local(v), w.typeOf(v), w.pos)
}

// valueAs reads an operand that llir prints without its type, and that therefore has the type t.
func (w *walker) valueAs(t *build.Type, v value.Value) build.Value {
	if c, ok := v.(constant.Constant); ok {
		return w.constantAs(t, c)
	}
	return w.value(v)
}

// operands reads two that share the type of the first.
func (w *walker) operands(x, y value.Value) (first, second build.Value) {
	first = w.value(x)
	return first, w.valueAs(first.Type, y)
}

// typeOf asks llir only about a value that has not been built yet.
func (w *walker) typeOf(v value.Value) *build.Type {
	if l := w.known(v); l != 0 && w.b.TypeOf(l) != nil {
		return w.b.TypeOf(l)
	}
	if _, isBlock := v.(*llir.Block); isBlock {
		build.Fail("a block is not a value")
	}
	if call, ok := v.(*llir.InstCall); ok && call.Typ != nil && call.Typ.Equal(types.Void) {
		build.Fail("an operand is a call that returns void")
	}
	return w.typ(llirType(v))
}

// llirType returns the type that llir gives v, and refuses v if llir panics.
func llirType(v value.Value) types.Type {
	defer func() {
		if r := recover(); r != nil {
			build.Fail("an operand has no type: %v", r)
		}
	}()
	return v.Type()
}

func (w *walker) terminator(term llir.Terminator) {
	switch b := w.b; in := term.(type) {
	case *llir.TermRet:
		if in.X == nil {
			b.Return(build.Value{Type: w.m.Void})
		} else {
			b.Return(w.value(in.X))
		}
	case *llir.TermBr:
		b.Jump(w.local(in.Target))
	case *llir.TermCondBr:
		b.Branch(w.value(in.Cond), w.local(in.TargetTrue), w.local(in.TargetFalse))
	case *llir.TermSwitch:
		x, otherwise, cases := w.value(in.X), w.local(in.TargetDefault), make([]build.Case, len(in.Cases))
		for i, arm := range in.Cases {
			require(arm, "a case")
			cases[i] = build.Case{Value: w.value(arm.X), To: w.local(arm.Target)}
		}
		b.Switch(x, otherwise, cases)
	case *llir.TermIndirectBr:
		address, targets := w.value(in.Addr), make([]build.Local, len(in.ValidTargets))
		for i, target := range in.ValidTargets {
			targets[i] = w.local(target)
		}
		b.IndirectJump(address, targets)
	case *llir.TermInvoke:
		w.invoke(in)
	case *llir.TermResume:
		b.Resume(w.value(in.X))
	case *llir.TermUnreachable:
		b.Unreachable()
	default:
		refuse(term)
	}
}

// refuse finds LLVM's name for an instruction in that of llir's type.
func refuse(inst instruction) build.Value {
	name := strings.ToLower(strings.NewReplacer("*ir.Inst", "", "*ir.Term", "").Replace(fmt.Sprintf("%T", inst)))
	build.RefuseInstruction(name)
	build.Fail("the instruction %T is not supported", inst)
	return build.Value{}
}
