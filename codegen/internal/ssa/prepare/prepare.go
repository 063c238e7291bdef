// Package prepare makes the last changes to a function's SSA form, those that
// every CPU's calling convention and selector would otherwise make for itself.
package prepare

import (
	"fmt"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// Needs says what a CPU wants done.
type Needs struct {
	// StackAlign is the greatest alignment that the CPU gives a stack slot.
	StackAlign int64
	// MaxFrame is the most bytes that a function's stack slots may take.
	MaxFrame int64
	// ByValAsPointer passes a ByVal object as the address of a copy.
	ByValAsPointer bool
	// ExtendTo is the type that SignExt and ZeroExt widen a part to.
	ExtendTo ir.Type
	// FitsResults reports whether parts can be returned in registers. If not,
	// they are written through a first parameter that is marked StructRet.
	FitsResults func(parts []ir.Part) bool
	// Selects reports whether the selector takes a Select. If not, it becomes a branch.
	Selects func(f *ir.Func, in *ir.Inst) bool
	// JoinedStoreAlign, if not zero, lets one store take the place of two of constants. It is the
	// alignment that is enough for the widest.
	JoinedStoreAlign int64
	// JoinsBytes says that the CPU is little-endian, accesses any address, and takes ByteSwap.
	JoinsBytes bool
	// Guard is the place, if any, for which the selector takes a StackGuard. If
	// that is the thread, Linux keeps the guard there.
	Guard ir.GuardPlace
	// ProbesFrame says that the prologue honours ProbeStack. If not, large slots come from Alloca.
	ProbesFrame bool
}

var anySelect = ir.Inst{Op: ir.Select, Type: ir.I32}

// HasSelects reports whether the CPU chooses between two integers without a branch.
func (n *Needs) HasSelects(f *ir.Func) bool { return n.Selects(f, &anySelect) }

// Preparer is a workspace that is reused between functions.
type Preparer struct {
	f     *ir.Func
	needs *Needs

	module           *ir.Module
	convention       *Convention
	unnamedByAddress bool
	// out is the new list of instructions of the block being rewritten.
	out     []ir.Value
	args    []ir.Value
	parts   []ir.Part
	lastOf  []ir.BlockID
	waiting []ir.Value
	sunk    []ir.Value
	uses    []int32
	stores  []constantStore
	// starts has the addresses of the slots that have moved.
	starts []ir.Value
	// selectors numbers the types that the function catches.
	selectors map[isa.Target]uint32
}

// New returns a Preparer for the functions of a module.
func New(m *ir.Module, c *Convention) Preparer {
	return Preparer{module: m, convention: c, unnamedByAddress: c.ClangTakesAddress && !m.GCCVariadics}
}

// Early runs ahead of the legaliser, which expands the copies that it adds.
func (p *Preparer) Early(f *ir.Func, g *ir.Graph, needs *Needs) {
	p.f, p.needs = f, needs
	if needs.ByValAsPointer || p.unnamedByAddress {
		p.copyByVal(g)
	}
	p.realignByVal(g)
}

// Late runs on legal code, and leaves g describing it.
func (p *Preparer) Late(f *ir.Func, g *ir.Graph, needs *Needs, optimize bool) error {
	p.f, p.needs, p.starts = f, needs, p.starts[:0]
	if optimize {
		p.sinkSteps(g)
	}
	if optimize && f.Attrs&ir.StrictAlign == 0 && needs.JoinsBytes {
		p.joinBytes(g)
	}
	if optimize && needs.JoinedStoreAlign != 0 && (f.Attrs&ir.StrictAlign == 0 || !needs.JoinsBytes) {
		p.joinStores(g)
	}
	changed := p.duplicateReturns(g, optimize && f.Attrs&ir.OptimizeSize == 0)
	if changed {
		g.Analyze(f)
	}
	if err := p.harden(g); err != nil {
		return err
	}
	if err := p.adaptCalls(g); err != nil {
		return err
	}
	if err := p.checkFrame(); err != nil {
		return err
	}
	p.alignSlots(g)
	if !optimize {
		p.keepAddresses(g)
	}
	if p.branchSelects(g, optimize) {
		g.Analyze(f)
	}
	if optimize && !needs.HasSelects(f) && p.splitConditions(g) {
		g.Analyze(f)
	}
	if len(f.Exceptions.Landings) > 0 && p.sealInvokes(g) {
		g.Analyze(f)
	}
	return nil
}

func (p *Preparer) checkFrame() error {
	var total int64
	for _, slot := range p.f.Slots {
		if total += min(slot.Size, p.needs.MaxFrame) + slot.Align; total > p.needs.MaxFrame {
			return &ir.Unsupported{Pos: p.f.Pos, Message: fmt.Sprintf(
				"the stack frame is larger than the limit of %d bytes", p.needs.MaxFrame)}
		}
	}
	return nil
}

// emit adds a new instruction to the block being rewritten.
func (p *Preparer) emit(in ir.Inst) ir.Value {
	v := p.f.New(in)
	p.out = append(p.out, v)
	return v
}

// finish gives block b the instructions in p.out.
func (p *Preparer) finish(b ir.BlockID) {
	block := &p.f.Blocks[b]
	block.Insts, p.out = append(block.Insts[:0], p.out...), p.out[:0]
}

// finishAfterParams puts the instructions in p.out at the start of the function.
func (p *Preparer) finishAfterParams() {
	entry := &p.f.Blocks[0]
	entry.Insts, p.out = slices.Insert(entry.Insts, p.afterParams(), p.out...), p.out[:0]
}

func (p *Preparer) eachOperand(g *ir.Graph, visit func(user ir.Value, operand *ir.Value)) {
	for _, b := range g.Order {
		for _, v := range p.f.Blocks[b].Insts {
			p.f.Operands(&p.f.Insts[v], func(operand *ir.Value) { visit(v, operand) })
		}
	}
}

// replaceOperands is eachOperand for a change that debug information must follow.
func (p *Preparer) replaceOperands(g *ir.Graph, replace func(operand *ir.Value)) {
	p.eachOperand(g, func(_ ir.Value, operand *ir.Value) { replace(operand) })
	p.f.Debug.Replace(replace)
}

// afterParams returns the number of Params that open the entry block.
func (p *Preparer) afterParams() int {
	n := 0
	for p.f.Insts[p.f.Blocks[0].Insts[n]].Op == ir.Param {
		n++
	}
	return n
}
