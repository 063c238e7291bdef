package prepare

// This file adds the calls of -pg and -finstrument-functions.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// CallHooks makes f call hooks as it starts and returns.
func (p *Preparer) CallHooks(f *ir.Func, g *ir.Graph, hooks ir.Hooks) {
	p.f = f
	p.callHook(hooks.Enter)
	p.finishAfterParams()
	for _, b := range g.Order {
		insts := f.Blocks[b].Insts
		at := len(insts) - 1
		end := &f.Insts[insts[at]]
		if end.Op != ir.Return {
			continue
		}
		if call := f.TailCall(insts[:at], f.Args(end)); call >= 0 && f.Insts[insts[call]].Flags&ir.MustTail != 0 {
			at = call
		}
		p.callHook(hooks.Exit)
		f.Blocks[b].Insts, p.out = slices.Insert(insts, at, p.out...), p.out[:0]
	}
}

func (p *Preparer) callHook(hook ir.Hook) {
	if hook.Name == "" {
		return
	}
	f := p.f
	args := []ir.Value{f.Extern(hook.Name)}
	if hook.TakesFunction {
		args = append(args, f.Addr(f.Symbol, 0))
	}
	if hook.TakesCaller {
		args = append(args, p.emit(ir.Inst{Op: ir.ReturnAddress, Type: f.Pointer, Pos: f.Pos}))
	}
	pointer := plainPart(f.Pointer, ir.IsPointer)
	signature := p.addSignature(ir.Signature{Params: slices.Repeat([]ir.Part{pointer}, len(args)-1)})
	p.emit(f.WithArgs(ir.Inst{Op: ir.Call, Flags: ir.NoTail | ir.NoThrow, C: signature, Pos: f.Pos}, args...))
}
