// Package opt improves one function at a time.
//
// Most input has been optimised already. It gets only Simplify, and the passes
// for legal code: each is one cheap walk that finds what taking LLVM's
// instructions apart has exposed. The other passes are for code that no optimiser
// has seen, and need Globals. Each leaves the graph describing the function.
package opt

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
)

// Optimizer holds the memory that the passes reuse from one function to the
// next. The zero value is ready; it serves one goroutine.
type Optimizer struct {
	Globals *Globals
	// Optimized says that LLVM has been over the code, and leaves Simplify little that cannot wait for Renumber.
	Optimized bool
	// HasSelects says that the CPU chooses between two values without a branch.
	HasSelects bool

	f    *ir.Func
	g    *ir.Graph
	caps *ir.Caps
	// reshaped says that an edge has changed since g was analysed.
	reshaped bool

	values   []value
	blocks   []block
	table    []ir.Value
	work     []ir.Value
	old      []ir.Value
	edges    []ir.Edge
	thinned  []ir.BlockID
	vars     promoter
	pointers []pointer
	indexed  []indexed
	testers  []ir.BlockID
	motions  []motion

	// current is the block that is being rebuilt, and pos the place that its new instructions take.
	current    ir.BlockID
	pos        ir.Pos
	nesting    int
	addresses  provenance
	contents   contents
	guards     []guard
	aggregates []*aggregate
	loops      []*loopSummary
	copies     []edge
	follower   follower
}

// value is what is known of one ir.Value.
type value struct {
	block ir.BlockID
	// uses is counted by sweep. Mark belongs to whichever pass is running.
	uses, mark int32
}

// block is scratch space for one ir.Block.
type block struct {
	mark int32
	link ir.BlockID
}

// Begin starts on f, which g describes.
func (o *Optimizer) Begin(f *ir.Func, g *ir.Graph, caps *ir.Caps) { o.f, o.g, o.caps = f, g, caps }

// Resume stands in for Simplify on a function that has been through it.
func (o *Optimizer) Resume() { o.sweep() }

// Simplify improves the function as it was read.
func (o *Optimizer) Simplify() {
	if !o.Optimized {
		o.pinResumedSlots()
	}
	if promoted := o.promoteSlots(); o.Optimized && !promoted {
		o.foldJunctions()
		o.tidyBlocks()
		o.sweep()
	} else {
		o.Renumber()
	}
	if o.threadBranches() {
		o.tidyBlocks()
		o.sweep()
	}
}

// Renumber folds instructions, and drops the repeated and the dead. Legal code stays legal.
func (o *Optimizer) Renumber() {
	o.number()
	o.tidyBlocks()
	o.sweep()
}

// Reshaped tidies the function after blocks have been added to it.
func (o *Optimizer) Reshaped() {
	o.reshaped = true
	o.tidyBlocks()
	o.sweep()
	o.Split()
}

// Split takes aggregates apart and promotes them, again as long as that shows more addresses.
func (o *Optimizer) Split() {
	const rounds = 5
	o.Renumber()
	for range rounds {
		split := len(o.f.Slots) > 0 && o.splitAggregates()
		if promoted := o.promoteSlots(); !split && !promoted {
			break
		}
		o.Renumber()
	}
	o.sweep()
}

func (o *Optimizer) inst(v ir.Value) *ir.Inst { return &o.f.Insts[v] }

// info returns what is known of v, which may be new.
func (o *Optimizer) info(v ir.Value) *value {
	for int(v) >= len(o.values) {
		o.values = append(o.values, value{})
	}
	return &o.values[v]
}

func (o *Optimizer) resetBlocks() { o.blocks = workspace.Zeroed(o.blocks, len(o.f.Blocks)) }

// replace makes v stand for with. The next sweep removes it.
func (o *Optimizer) replace(v, with ir.Value) {
	in := o.inst(v)
	*in = ir.Inst{Op: ir.Alias, Type: in.Type, A: with}
}

// reopen empties b to receive code, and returns what it held.
func (o *Optimizer) reopen(b ir.BlockID) []ir.Value {
	block := &o.f.Blocks[b]
	o.old = append(o.old[:0], block.Insts...)
	block.Insts = block.Insts[:0]
	return o.old
}

// place adds v at the end of b.
func (o *Optimizer) place(b ir.BlockID, v ir.Value) ir.Value {
	o.f.Blocks[b].Insts = append(o.f.Blocks[b].Insts, v)
	o.info(v).block = b
	return v
}

// placeBeforeEnd adds v ahead of the terminator of b.
func (o *Optimizer) placeBeforeEnd(b ir.BlockID, v ir.Value) ir.Value {
	o.place(b, v)
	insts := o.f.Blocks[b].Insts
	n := len(insts)
	insts[n-2], insts[n-1] = v, insts[n-2]
	return v
}
