package build

// This file starts a body, and keeps the values that a reader names.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
)

// Value is an LLVM value. An instruction that gives none gives the type void.
type Value struct {
	Type *Type
	// id is the SSA value. For an aggregate it is the start of its scalars in
	// Builder.parts; for a bulky one, the address of a copy, or zero if it is all zeros.
	id ir.Value
}

// Local is a reader's handle on a named value or a block, which it may use before
// the definition. Zero is none.
type Local uint32

type local struct {
	value Value
	block ir.BlockID
	// pos is that of the first mention.
	pos                     ir.Pos
	defined, isBlock, isPad bool
	// rare and usual say that an edge of that weight leads to the block.
	rare, usual bool
}

// use is a mention of a local whose definition is not known to dominate it.
type use struct {
	local Local
	// from is the block that the value comes from, if a phi uses it.
	from  Local
	block ir.BlockID
	pos   ir.Pos
	early bool
}

// Builder builds function bodies, one after another, and checks them. It
// serves one goroutine, and keeps its memory between functions.
type Builder struct {
	// Pos is given to the instructions that are built next.
	Pos ir.Pos

	m *Module
	// spell names a local for a message.
	spell func(Local) string
	fn    *Global
	f     *ir.Func
	block ir.BlockID
	// open says that block lacks its terminator.
	open bool

	locals []local
	uses   []use
	params []Value
	parts  []ir.Value
	// standIns are the values of locals that were used before their definition.
	standIns []ir.Value
	// earlyOperands says that something other than a phi holds a stand-in.
	earlyOperands bool
	setsJump      bool

	phis    phiState
	control controlState
	// lateAllocas counts the allocas of fixed size outside the entry block.
	lateAllocas int
	operands    int
	roots       []gcRoot

	values    []ir.Value
	signature []ir.Part
	debug     describer
}

// NewBuilder returns a Builder whose messages name locals by calling spell.
func (m *Module) NewBuilder(spell func(Local) string) *Builder {
	return &Builder{m: m, spell: spell}
}

func (b *Builder) start(f *ir.Func) {
	f.Reset(b.m.Ptr.ssa)
	b.fn, b.f, b.block, b.open, b.earlyOperands, b.lateAllocas, b.operands = nil, f, 0, true, false, 0, 0
	b.locals = append(b.locals[:0], local{})
	b.uses, b.params, b.parts, b.standIns = b.uses[:0], b.params[:0], b.parts[:0], b.standIns[:0]
	b.roots = b.roots[:0]
	b.setsJump = false
	b.phis.reset()
	b.control.reset()
}

// Begin starts the body of fn in f, and returns the parameters. The first call
// of [Builder.Block] names the entry block.
func (b *Builder) Begin(fn *Global, f *ir.Func) []Value {
	debug := f.Debug
	b.start(f)
	b.fn, b.Pos = fn, fn.Pos
	b.beginDebug(debug)
	f.Symbol, f.Pos, f.CallFlags = fn.body, fn.Pos, fn.Attrs.call
	b.m.describeBody(fn, f)
	if fn.Collector != "" && fn.Collector != shadowStack {
		Fail("gc %q is not supported: the only strategy is %q", fn.Collector, shadowStack)
	}
	b.signature = b.signature[:0]
	for i, t := range fn.Type.Fields {
		first := len(b.signature)
		b.addParts(t, &fn.Params[i], 0)
		b.values = b.values[:0]
		for n, part := range b.signature[first:] {
			param := ir.Inst{Op: ir.Param, Flags: fn.Params[i].alias, Type: part.Type, A: ir.Value(first + n)}
			if part.Flags&ir.ByVal != 0 {
				param.Flags = ir.NoAlias
			}
			b.values = append(b.values, b.emit(param))
		}
		b.params = append(b.params, b.fromParts(t, b.values))
	}
	f.Signature = fn.Attrs.signature(f.Parts(b.signature...), fn.Type.Variadic)
	if b.m.isOddMain(fn) {
		f.Signature.Results = b.resultParts(b.m.I32, &ParamAttrs{})
	} else {
		f.Signature.Results = b.resultParts(fn.Type.Elem, &fn.Result)
	}
	return b.params
}

// Expect makes room for about n instructions, once the body has begun.
func (b *Builder) Expect(n int) {
	n = min(n, ir.MaxValues/4)
	b.f.Expect(n)
	b.locals, b.uses = workspace.Reserved(b.locals, n), workspace.Reserved(b.uses, n)
	b.phis.phis, b.phis.inputs = workspace.Reserved(b.phis.phis, n/8), workspace.Reserved(b.phis.inputs, n/4)
}

func (b *Builder) emit(in ir.Inst) ir.Value {
	f := b.f
	v := f.New(in)
	f.Insts[v].Pos = b.Pos
	list := &f.Blocks[b.block].Insts
	if b.phis.building {
		list = &b.phis.deferred
	}
	*list = append(*list, v)
	return v
}

func (b *Builder) typeOf(v ir.Value) ir.Type { return b.f.Insts[v].Type }

func (b *Builder) void() Value { return Value{Type: b.m.Void} }

// NewLocal returns a local that is first mentioned at pos.
func (b *Builder) NewLocal(pos ir.Pos) Local {
	b.locals = append(b.locals, local{pos: pos})
	return Local(len(b.locals) - 1)
}

// TypeOf returns the type of l, or nil if it has not been defined.
func (b *Builder) TypeOf(l Local) *Type {
	if !b.locals[l].defined {
		return nil
	}
	return b.locals[l].value.Type
}

// Define gives l, which is named at pos, the value v.
func (b *Builder) Define(l Local, v Value, pos ir.Pos) {
	slot := &b.locals[l]
	switch {
	case slot.defined:
		FailAt(pos, "%s is defined twice", b.spell(l))
	case v.Type.Kind == Void:
		FailAt(pos, "%s names an instruction that gives no value", b.spell(l))
	case slot.value.Type != nil:
		b.redeem(l, v)
	}
	slot.value, slot.block, slot.defined = v, b.block, true
}

// redeem makes the stand-ins of l aliases of v.
func (b *Builder) redeem(l Local, v Value) {
	slot := &b.locals[l]
	if slot.value.Type != v.Type {
		b.failType(l, slot.pos, v.Type, slot.value.Type)
	}
	parts := b.partsOf(v)
	for i, standIn := range b.partsOf(slot.value) {
		part := b.f.Resolve(parts[i])
		if part == standIn {
			// Only unreachable code may define a value as itself.
			part = b.f.Undef(b.typeOf(part))
		}
		b.f.Insts[standIn].Op, b.f.Insts[standIn].A = ir.Alias, part
	}
}

func (b *Builder) failType(l Local, pos ir.Pos, has, wanted *Type) {
	FailAt(pos, "%s has the type %v, not %v", b.spell(l), has, wanted)
}

// Use returns the value of l, which is mentioned at pos as having the type t.
func (b *Builder) Use(l Local, t *Type, pos ir.Pos) Value {
	slot := &b.locals[l]
	if slot.value.Type != t {
		b.standIn(l, t, pos)
	}
	if !slot.defined || slot.block != 0 && (slot.block != b.block || b.phis.building) {
		b.uses = append(b.uses, use{local: l, block: b.block, pos: pos, early: !slot.defined})
		b.earlyOperands = b.earlyOperands || !slot.defined && !b.phis.building
	}
	return slot.value
}

func (b *Builder) standIn(l Local, t *Type, pos ir.Pos) {
	slot := &b.locals[l]
	if slot.isBlock {
		FailAt(pos, "%s is a block, not a value", b.spell(l))
	}
	if slot.value.Type != nil {
		b.failType(l, pos, slot.value.Type, t)
	}
	slot.value = b.mapLeaves(t, func(leaf *Type, _ uint64) ir.Value {
		v := b.f.New(ir.Inst{Type: leaf.ssa})
		b.standIns = append(b.standIns, v)
		return v
	})
}

// RequireType refuses v unless it has the type t. What says what v is.
func RequireType(v Value, t *Type, what string) {
	if v.Type != t {
		Fail("%s has the type %v, not %v", what, v.Type, t)
	}
}

// grow accounts for n operands that take memory beyond their instruction.
func (b *Builder) grow(n int) {
	if b.operands += n; len(b.f.Insts)+b.operands > ir.MaxValues {
		Fail("a function may have at most %d scalar values", ir.MaxValues)
	}
}
