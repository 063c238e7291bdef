package bitcode

// This file steps through a function's block, and numbers its values.

import (
	"fmt"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// body is a function whose block has not been read.
type body struct {
	global *build.Global
	block
	// personality is the number of that constant plus one, if there is one.
	personality uint64
}

// function is what a decoder knows of the body in hand.
type function struct {
	// The values of a body are its parameters, its constants, and the results of its instructions.
	firstParam, firstConstant, nextValue uint64
	ownConstants                         constantTable
	// locals has an entry for each value from firstParam on; zero for a constant.
	locals []build.Local
	blocks []build.Local
	// begun counts the blocks, and count the instructions.
	begun, count int
	// Metadata may say something about these. Places has all instructions, if the body is being described.
	terminators, places []numberedPlace
	// bundle is the tag of the first operand bundle of the call to come, if it has one.
	bundle string

	// metadataAt is the body's own block of metadata, until that has been read into ownMetadata.
	metadataAt    block
	ownMetadata   *metadataTable
	spareMetadata metadataTable
}

type numberedPlace struct {
	instruction int
	build.Place
}

// Load implements [ir.Loader].
func (d *decoder) Load(fn int, f *ir.Func, g *ir.Graph) error {
	fault := build.Catch(func() {
		d.instructions(fn, f)
		for _, l := range d.addressed[d.bodies[fn].global] {
			d.b.TakeAddress(d.blockAt(l.block), d.labels[l])
		}
		d.b.Finish(g)
	})
	if fault != nil {
		return d.report(fn, fault)
	}
	return nil
}

func (d *decoder) instructions(fn int, f *ir.Func) {
	if d.beginBody(&d.bodies[fn], f); d.b.Describing() {
		d.beginDebug(&d.described[fn])
	}
	for d.next() {
		switch d.code {
		case innerBlock:
			d.innerBlock()
		case functionAddressUsers:
		case functionLocation, functionLocationAgain, recordValue, recordDeclare, recordAssign, recordSimpleValue,
			recordLabel, recordDeclareValue:
			if d.b.Describing() {
				d.describe()
			}
		case functionBundle:
			d.noteBundle()
		default:
			d.statement()
		}
	}
	if d.locate(); d.begun < len(d.blocks) {
		d.damaged("a function has fewer blocks than it declares")
	}
}

func (d *decoder) beginBody(fn *body, f *ir.Func) {
	b := d.b
	d.budget = functionAllowance + allowancePerByte*int64(fn.block.end-fn.block.start)/8
	d.depth, d.values, d.bundle, d.begun, d.count = 0, d.values[:0], "", 0, 0
	d.locals, d.blocks, d.terminators, d.places = d.locals[:0], d.blocks[:0], d.terminators[:0], d.places[:0]
	d.ownConstants.entries, d.ownConstants.pool = d.ownConstants.entries[:0], d.ownConstants.pool[:0]
	d.spareMetadata, d.located = metadataTable{entries: d.spareMetadata.entries[:0]}, false
	d.useMetadata(&d.spareMetadata)

	for _, param := range b.Begin(fn.global, f) {
		l := b.NewLocal(b.Pos)
		b.Define(l, param, b.Pos)
		d.locals = append(d.locals, l)
	}
	const usualBits = 64 // of an instruction
	b.Expect(int(fn.block.end-fn.block.start) / usualBits)
	d.firstParam = uint64(len(d.globals) + len(d.constants.entries))
	d.firstConstant = d.firstParam + uint64(len(d.locals))
	d.nextValue = d.firstConstant
	if fn.personality != 0 {
		b.SetPersonality(d.constant(fn.personality - 1))
	}
	if !d.open(&d.stream, fn.block).next() || d.code != functionBlocks {
		d.damaged("a function does not declare its blocks")
	}
	d.operands()
	blocks := d.take()
	d.requireRoom(blocks)
	for range blocks {
		d.blocks = append(d.blocks, b.NewLocal(b.Pos))
	}
}

// requireRoom makes sure that the rest of the body can hold n instructions.
func (d *decoder) requireRoom(n uint64) {
	if d.require(n, d.width); n > ir.MaxValues {
		build.Fail("a function may have at most %d scalar values", ir.MaxValues)
	}
}

func (d *decoder) innerBlock() {
	switch d.inner.id {
	case constantsBlock:
		if d.count > 0 {
			d.damaged("constants follow an instruction")
		}
		d.readConstants(&d.ownConstants, d.open(&d.within, d.inner))
		d.nextValue = d.firstConstant + uint64(len(d.ownConstants.entries))
		d.locals = append(d.locals, make([]build.Local, int(d.nextValue-d.firstParam)-len(d.locals))...)
	case metadataBlock:
		if !d.b.Describing() {
			d.metadataAt = d.inner
		}
	case attachmentBlock:
		d.readAttachments(d.open(&d.within, d.inner))
	}
}

func (d *decoder) statement() {
	b := d.b
	d.locate()
	b.Pos = posOf(d.start)
	if !b.InBlock() {
		b.Block(d.blockAt(uint64(d.begun)), b.Pos)
		d.begun++
	}
	if d.operands(); b.Describing() {
		d.ahead = b.Place()
		d.places = append(d.places, numberedPlace{d.count, d.ahead})
	}
	if v := d.instruction(); v.Type.Kind != build.Void {
		b.Define(d.local(d.nextValue), v, b.Pos)
		d.nextValue++
	} else if !b.InBlock() {
		d.terminators = append(d.terminators, numberedPlace{d.count, b.Place()})
	}
	d.count++
}

func (d *decoder) blockAt(n uint64) build.Local {
	if n >= uint64(len(d.blocks)) {
		d.damaged("a function has more blocks than it declares")
	}
	return d.blocks[n]
}

// target takes a block.
func (d *decoder) target() build.Local { return d.blockAt(d.take()) }

// local returns zero for a global or a constant.
func (d *decoder) local(id uint64) build.Local {
	if id < d.firstParam {
		return 0
	}
	i := id - d.firstParam
	if id > d.nextValue {
		d.requireRoom(id - d.nextValue)
	}
	for uint64(len(d.locals)) <= i {
		d.locals = append(d.locals, d.b.NewLocal(d.b.Pos))
	}
	return d.locals[i]
}

// operand is a value that has not been built yet. Its type is nil if the record leaves that out.
type operand struct {
	id uint64
	t  *build.Type
}

// relative takes the number of a value, which counts back from the instruction's own.
func (d *decoder) relative() uint64 { return uint64(uint32(d.nextValue - d.take())) }

// operand takes a value, which has its type behind it if it is defined later.
func (d *decoder) operand() operand {
	o := operand{id: d.relative()}
	if o.id >= d.nextValue {
		o.t = d.typ()
	}
	return o
}

func (d *decoder) use(o operand) build.Value {
	var l build.Local
	if i := o.id - d.firstParam; i < uint64(len(d.locals)) {
		l = d.locals[i]
	} else {
		l = d.local(o.id)
	}
	if l == 0 {
		v := d.constant(o.id)
		if o.t != nil {
			build.RequireType(v, o.t, "a constant")
		}
		return v
	}
	if o.t == nil {
		o.t = d.b.TypeOf(l)
	}
	return d.b.Use(l, o.t, d.b.Pos)
}

// typedValue takes and builds an operand.
func (d *decoder) typedValue() build.Value { return d.use(d.operand()) }

// value takes and builds an operand of type t.
func (d *decoder) value(t *build.Type) build.Value { return d.use(operand{d.relative(), t}) }

// spell names l for a message.
func (d *decoder) spell(l build.Local) string {
	if i := slices.Index(d.blocks, l); i >= 0 {
		return fmt.Sprint("block ", i)
	}
	return fmt.Sprint("value ", d.firstParam+uint64(slices.Index(d.locals, l)))
}
