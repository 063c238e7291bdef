package layout

// Carrying out the statements of a script, inside sections and between them.

import (
	"encoding/binary"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// fillSection lays out the contents of a section that has its address, and leaves dot at their end.
func (l *Addresses) fillSection(o *place.Output, subAlign uint64) {
	o.Anchor.Addr, o.Patches = o.Addr, o.Patches[:0]
	l.dot, l.fill, l.current = o.Addr, l.fillPattern(o.Spec.Fill), o
	for _, it := range o.Items {
		l.layOutItem(it, subAlign)
	}
	l.set(&o.Size, l.dot-o.Addr)
	l.current = nil
}

func (l *Addresses) layOutItem(it *place.Item, subAlign uint64) {
	l.layOutSections(it, subAlign)
	switch s := it.Statement.(type) {
	case *script.Data:
		l.putData(s)
	case *script.Fill:
		l.fill = l.fillPattern(s.Value)
	default:
		l.run(s)
	}
}

func (l *Addresses) putData(d *script.Data) {
	o, n := l.current, d.Value.Value
	if d.Value.Op != script.Number { // a literal keeps its upper half, even where addresses have none
		n = l.addressAt(l.dot, d.Value)
	}
	w := l.At(make([]byte, 8))
	w.Quad(n)
	if l.BigEndian {
		w.Bytes = w.Bytes[8-d.Size:]
	}
	o.Patches = append(o.Patches, place.Patch{Offset: l.dot - o.Addr, Size: d.Size, Pattern: w.Bytes[:d.Size]})
	l.dot += d.Size
}

func (l *Addresses) skipTo(addr uint64) {
	if o := l.current; l.fill != nil && addr > l.dot {
		o.Patches = append(o.Patches, place.Patch{Offset: l.dot - o.Addr, Size: addr - l.dot, Pattern: l.fill})
	}
	l.dot = addr
}

func (l *Addresses) fillPattern(e *script.Expr) []byte {
	switch {
	case e == nil:
		return nil
	case e.Digits != nil:
		return e.Digits
	}
	return binary.BigEndian.AppendUint32(nil, uint32(l.fixedValue(e)))
}

// run carries out an assignment or assertion.
func (l *Addresses) run(statement script.Statement) {
	here := scope{l, l.current, l.dot}
	switch s := statement.(type) {
	case *script.Assertion:
		here.eval(s.Expr)
	case *script.Assignment:
		if s.Symbol == "." {
			l.moveDot(s, here.assigned(s.Value).address())
		} else if v := l.Applies[s]; v != nil {
			l.readsCursor = false
			if l.assign(v, s, here.assigned(s.Value)); !l.readsCursor {
				l.formulas = append(l.formulas, formula{s, l.current})
			}
		}
	default:
		return
	}
	if l.current == nil {
		l.unassigned.Next = l.nextStart
	}
}

func (l *Addresses) moveDot(a *script.Assignment, to uint64) {
	o := l.current
	l.dotMoved = o == nil
	switch {
	case o == nil && l.nextStart != l.dot:
		l.dot, l.nextStart = to, l.addressAt(l.nextStart, a.Value)
	case o == nil:
		l.dot, l.nextStart = to, to
	case to < l.dot:
		l.complain(a.Pos, "the location counter cannot move back from %#x to %#x: section %s is %s too large here",
			l.dot, to, o.Name, obj.Plural(int(l.dot-to), "byte"))
	case to > l.dot && !o.Idle:
		l.skipTo(to)
		if !o.Padded && !o.Allocated() {
			l.allocate(o)
		}
	}
}

// allocate makes a section take memory because the script has left a gap in it.
func (l *Addresses) allocate(o *place.Output) {
	o.Padded, l.changed, l.lookedAhead = true, true, true
	l.Inherit(o)
	if _, isGiven := l.GivenStart(o); o.Region == nil && o.Spec.Addr == nil && !isGiven {
		o.Region = l.RegionFor(o)
	}
}
