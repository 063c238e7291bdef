package opt

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// sinkComparisons brings a comparison to the block that tests it, where the
// selector can leave its answer in the flags. It relies on the last sweep.
func (o *Optimizer) sinkComparisons() {
	f := o.f
	o.work, o.testers = o.work[:0], o.testers[:0]
	for _, b := range o.g.Order {
		if !slices.ContainsFunc(f.Blocks[b].Insts, func(v ir.Value) bool { return o.wantsSinking(v, b) }) {
			continue
		}
		o.testers = append(o.testers, b)
		for _, v := range o.reopen(b) {
			if o.wantsSinking(v, b) {
				comparison := o.inst(v).A
				again := o.place(b, f.New(*o.inst(comparison)))
				o.inst(v).A, o.work = again, append(o.work, comparison)
				o.info(again).uses = 1
				o.countOperands(again, 1)
			}
			o.place(b, v)
		}
	}
	o.thinned = o.thinned[:0]
	for _, v := range o.work {
		state := &o.values[v]
		if state.uses--; state.uses == 0 {
			state.mark, o.thinned = passed, append(o.thinned, state.block)
			o.countOperands(v, -1)
		}
	}
	slices.Sort(o.thinned)
	for _, b := range slices.Compact(o.thinned) {
		o.dropPassed(b)
	}
}

func (o *Optimizer) countOperands(comparison ir.Value, change int32) {
	in := o.inst(comparison)
	o.info(in.A).uses += change
	o.info(in.B).uses += change
}

func (o *Optimizer) wantsSinking(v ir.Value, b ir.BlockID) bool {
	in := o.inst(v)
	return (in.Op == ir.Branch || in.Op == ir.Select || in.Op == ir.ZExt) && o.isWorthSinking(in.A, b)
}

// isWorthSinking allows no comparison to keep two registers busy in place of one for long.
func (o *Optimizer) isWorthSinking(v ir.Value, b ir.BlockID) bool {
	in, state := o.inst(v), o.info(v)
	if in.Op != ir.ICmp && in.Op != ir.FCmp || state.block == b {
		return false
	}
	return o.inst(in.B).Op == ir.Const || state.uses == 1 && o.g.Nodes[state.block].Depth >= o.g.Nodes[b].Depth
}
