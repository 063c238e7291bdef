package opt

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
)

// sweep removes aliases and the code whose value nothing needs, and notes the
// block and the number of uses of the rest. Going backwards meets readers
// first, so only what a phi brings round a loop needs the work list.
func (o *Optimizer) sweep() {
	f := o.f
	o.values = workspace.Zeroed(o.values, len(f.Insts))
	insts, values, work := f.Insts, o.values, o.work[:0]
	use := func(v *ir.Value) {
		*v = f.Resolve(*v)
		state := &values[*v]
		if state.uses++; state.mark == passed {
			state.mark, work = live, append(work, *v)
		}
	}
	o.thinned = o.thinned[:0]
	for i := len(o.g.Order) - 1; i >= 0; i-- {
		b := o.g.Order[i]
		list, whole := f.Blocks[b].Insts, true
		for j := len(list) - 1; j >= 0; j-- {
			v := list[j]
			in, state := &insts[v], &values[v]
			state.block, state.mark = b, live
			if state.uses == 0 && !in.HasSideEffect() && in.Op != ir.Param {
				state.mark, whole = passed, false
				continue
			}
			x, y, z := in.Direct()
			if in.HasList() || insts[x].Op == ir.Alias || insts[y].Op == ir.Alias || insts[z].Op == ir.Alias {
				f.Operands(in, use)
				continue
			}
			values[x].uses++
			values[y].uses++
			values[z].uses++
		}
		if !whole {
			o.thinned = append(o.thinned, b)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		f.Operands(&insts[v], use)
	}
	o.work, values[0].uses = work, 0
	for _, b := range o.thinned {
		o.dropPassed(b)
	}
}

// The marks that sweep leaves.
const passed, live = 1, 2

// dropPassed removes from b what has that mark, but for the results of what stays.
func (o *Optimizer) dropPassed(b ir.BlockID) {
	block, values := &o.f.Blocks[b], o.values
	kept := block.Insts[:0]
	for _, v := range block.Insts {
		if values[v].mark != passed || o.inst(v).Op == ir.Result && values[o.inst(v).A].mark == live {
			kept = append(kept, v)
		}
	}
	block.Insts = kept
}
