package opt

// This file gives one name to each value that is computed twice.

import (
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
)

// memory is what is known of memory at one place. The epoch changes whenever
// it may have been written; store is the last write, if that is known.
type memory struct {
	epoch int32
	store ir.Value
}

// maxTable keeps the table, and what it names, in the cache. Only generated code has more values.
const maxTable = 1 << 16

// number folds each instruction, and replaces it with an equal one that dominates it.
func (o *Optimizer) number() {
	f := o.f
	o.values = workspace.Zeroed(o.values, len(f.Insts))
	o.table = workspace.Zeroed(o.table, min(1<<bits.Len(uint(len(f.Insts))), maxTable))
	var now memory
	for i, b := range o.g.Order {
		if preds := f.Blocks[b].Preds; len(preds) != 1 || preds[0] != o.g.Order[i-1] {
			now = memory{epoch: now.epoch + 1}
		}
		for _, v := range f.Blocks[b].Insts {
			in := &f.Insts[v]
			f.ResolveOperands(in)
			o.values[v].block = b
			var same ir.Value
			switch {
			case in.Op == ir.Phi:
				same = o.soleInput(v, b)
			case in.Op.IsTerminator():
				o.foldTerminator(b, in)
			case in.HasSideEffect():
				now = memory{now.epoch + 1, v}
			case in.Op == ir.Load:
				same = o.numberLoad(v, now)
			case in.Op.IsPure():
				if same = o.fold(v); same == 0 {
					same = o.earlier(v)
				}
			}
			if same != 0 {
				o.replace(v, same)
			}
		}
	}
}

// foldJunctions turns the selects that LLVM writes for && and || into And and Or, which the legaliser looks for.
func (o *Optimizer) foldJunctions() {
	for _, b := range o.g.Order {
		for _, v := range o.f.Blocks[b].Insts {
			if in := o.inst(v); in.Op == ir.Select && in.Type == ir.I1 {
				o.f.ResolveOperands(in)
				if same := o.fold(v); same != 0 {
					o.replace(v, same)
				}
			}
		}
	}
}

func (o *Optimizer) numberLoad(v ir.Value, now memory) ir.Value {
	load, store := o.inst(v), o.inst(now.store)
	if store.Op == ir.Store && store.A == load.A && store.Flags&(ir.Volatile|ir.Atomic) == 0 && o.inst(store.B).Type == load.Type {
		return store.B
	}
	o.values[v].mark = now.epoch
	return o.earlier(v)
}

// earlier returns an equal of v that dominates it, or else zero. The table
// keeps only the latest instruction of each hash, which loses little.
func (o *Optimizer) earlier(v ir.Value) ir.Value {
	in, state := o.inst(v), &o.values[v]
	first, rest, hasList := in.A, in.Int(), in.Op == ir.BuildVector || in.Op == ir.Shuffle
	if in.Type == ir.Void {
		return 0
	} else if hasList {
		args := o.f.Args(in)
		first, rest = args[0], int64(args[len(args)/2])|int64(args[len(args)-1])<<32
	}
	bucket := &o.table[(ir.Hash(in.Op, in.Type, first, rest)+uint32(in.Aux))&uint32(len(o.table)-1)]
	old, other := *bucket, o.inst(*bucket)
	if other.Op == in.Op && other.Aux == in.Aux && other.Type == in.Type &&
		(other.A == in.A && other.B == in.B && other.C == in.C || hasList && slices.Equal(o.f.Args(other), o.f.Args(in))) &&
		o.values[old].mark == state.mark && o.serves(o.values[old].block, state.block, in) {
		other.Flags &= in.Flags
		return old
	}
	*bucket = v
	return 0
}

// serves reports whether in, computed in the block from, should stand for itself in to.
func (o *Optimizer) serves(from, to ir.BlockID, in *ir.Inst) bool {
	if from == to {
		return true
	}
	// These cost less to repeat, inside their readers, than to keep in a register.
	switch in.Op {
	case ir.ICmp, ir.FCmp, ir.Trunc, ir.AnyExt:
		return false
	}
	return o.g.Dominates(from, to)
}

// soleInput returns the one value that the phi v in block b can have, or zero.
func (o *Optimizer) soleInput(v ir.Value, b ir.BlockID) ir.Value {
	var sole ir.Value
	sawUndef := false
	for _, edge := range o.f.Edges(o.inst(v)) {
		switch input := edge.Value; {
		case input == v || input == sole || !o.g.Reachable(edge.From):
		case o.inst(input).Op == ir.Undef:
			sawUndef = true
		case sole != 0:
			return 0
		default:
			sole = input
		}
	}
	switch {
	case sole == 0:
		return 0
	case !sawUndef || o.inst(sole).Op.IsConstant():
		return sole
	}
	// A value that has not been reached yet has a block of zero too.
	if home := o.values[sole].block; home != 0 && home != b && o.g.Dominates(home, b) {
		return sole
	}
	return 0
}
