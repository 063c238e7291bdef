package bitcode

// This file gives symbols to the blocks whose addresses are taken.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// label is a block whose address is taken.
type label struct {
	fn    *build.Global
	block uint64
}

func (d *decoder) blockAddress(ops *list) label {
	l := label{d.global(ops.skip(1).next()), ops.next()}
	if l.fn == nil {
		build.Fail("the bitcode is damaged: blockaddress names no function")
	}
	return l
}

func (d *decoder) labelSymbol(l label) isa.Target {
	if d.labels[l] != 0 {
		return d.labels[l]
	}
	if !d.labelling {
		build.Fail("the bitcode is damaged: blockaddress is out of place")
	}
	if d.labels == nil {
		d.labels, d.addressed = map[label]isa.Target{}, map[*build.Global][]label{}
	}
	d.labels[l] = d.m.NewLabel(l.fn)
	d.addressed[l.fn] = append(d.addressed[l.fn], l)
	return d.labels[l]
}

// findLabels gives a symbol to each block whose address no initialiser has taken. That may
// happen in any body, and the symbols must be settled before one is loaded.
func (d *decoder) findLabels() {
	d.b = d.m.NewBuilder(d.spell)
	for i := range d.bodies {
		// A fault shows again when the body is loaded.
		build.Catch(func() {
			if d.takesAddresses(&d.bodies[i]) {
				// This numbers the symbols in the order of their uses.
				build.Catch(func() { d.instructions(i, new(ir.Func)) })
				d.labelAll(&d.ownConstants)
			}
		})
	}
	d.labelAll(&d.constants)
}

// takesAddresses looks at the constants of fn, which follow its first record.
func (d *decoder) takesAddresses(fn *body) bool {
	s := d.open(&d.stream, fn.block)
	s.next() // The count of blocks.
	if !s.next() || s.code != innerBlock || s.inner.id != constantsBlock {
		return false
	}
	for d.open(s, s.inner); s.next(); {
		if s.code == constantBlockAddress {
			return true
		}
	}
	return false
}

func (d *decoder) labelAll(t *constantTable) {
	for i := range t.entries {
		if c := &t.entries[i]; c.code == constantBlockAddress {
			ops := t.operands(c)
			d.labelSymbol(d.blockAddress(&ops))
		}
	}
}
