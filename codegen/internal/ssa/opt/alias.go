package opt

// This file says which accesses cannot touch the same memory. It knows the
// object that each address comes from, and which objects' addresses escape.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// objectKind says what is known of the object behind an address.
type objectKind uint8

const (
	anyObject objectKind = iota
	// callerObject existed before the function was entered.
	callerObject
	// The others differ from each other. An ownObject is new, or reached only through its pointer.
	symbolObject
	slotObject
	ownObject
)

// location is the bytes that an access touches.
type location struct {
	// The address is root, or else target, plus offset.
	root   ir.Value
	target isa.Target
	offset int64
	// size is zero if it is not known.
	size int64
	// object tells apart those of one kind.
	object uint32
	kind   objectKind
	// tracked says that every address of the object is known to be one.
	tracked bool
}

// isPrivate reports whether no call and no other thread can reach l.
func (l *location) isPrivate() bool { return l.tracked && l.kind != symbolObject }

func (l *location) sameBase(other *location) bool {
	return l.root == other.root && l.target == other.target
}

func (l *location) equals(other *location) bool {
	return l.sameBase(other) && l.offset == other.offset && l.size == other.size
}

func (l *location) covers(other *location) bool {
	return l.sameBase(other) && other.size > 0 && other.size <= l.size &&
		uint64(other.offset-l.offset) <= uint64(l.size-other.size)
}

func (l *location) mayOverlap(other *location) bool {
	switch a, b := l.kind, other.kind; {
	case l.sameBase(other) && l.size > 0 && other.size > 0:
		return uint64(other.offset-l.offset) < uint64(l.size) || uint64(l.offset-other.offset) < uint64(other.size)
	case a >= symbolObject && b >= symbolObject:
		return a == b && l.object == other.object
	case a == callerObject && b > symbolObject, b == callerObject && a > symbolObject:
		return false
	}
	return !l.tracked && !other.tracked
}

// A Use is a set of things that a function does with a symbol.
type Use uint8

// The uses.
const (
	Called Use = 1 << iota
	Read
	Written
	// Escapes is any other use of the address.
	Escapes
)

// provenance follows addresses back to their objects.
type provenance struct {
	// origins has, for each value, the one that it is an offset from.
	origins []ir.Value
	// These say whose address escapes. A symbol's does if it has the current stamp.
	values, slots []bool
	symbols       []uint32
	stamp         uint32
	// resumes says that the function calls something like setjmp.
	resumes bool
}

// isOffset reports whether in gives an address within the object of its operand A.
func (o *Optimizer) isOffset(in *ir.Inst) bool {
	return in.Op == ir.Add && (in.Flags&ir.InObject != 0 || o.inst(in.B).Op == ir.Const)
}

func (o *Optimizer) originOf(v ir.Value) ir.Value {
	for {
		if origins := o.addresses.origins; int(v) < len(origins) && origins[v] != 0 {
			return origins[v]
		}
		if !o.isOffset(o.inst(v)) {
			return v
		}
		v = o.inst(v).A
	}
}

// eachAddressUse visits the origin of each operand that may be an address. The function has no aliases.
func (o *Optimizer) eachAddressUse(visit func(origin ir.Value, use Use)) {
	f, p := o.f, &o.addresses
	p.origins, p.resumes = workspace.Zeroed(p.origins, len(f.Insts)), false
	note := func(in *ir.Inst, operand ir.Value, n int) {
		if f.Insts[operand].Type == f.Pointer {
			visit(o.originOf(operand), o.useOf(in, n))
		}
	}
	for _, b := range o.g.Order {
		for _, v := range f.Blocks[b].Insts {
			if in := o.inst(v); o.isOffset(in) {
				p.origins[v] = o.originOf(in.A)
			} else if in.Flags&ir.ReturnsTwice != 0 {
				p.resumes = true
			}
		}
	}
	for _, b := range o.g.Order {
		for _, v := range f.Blocks[b].Insts {
			in := o.inst(v)
			if in.HasList() {
				n := 0
				f.Operands(in, func(operand *ir.Value) {
					note(in, *operand, n)
					n++
				})
				continue
			}
			x, y, z := in.Direct()
			note(in, x, 0)
			note(in, y, 1)
			note(in, z, 2)
		}
	}
}

// useOf returns what in does with the address in its operand n.
func (o *Optimizer) useOf(in *ir.Inst, n int) Use {
	if in.Flags&(ir.Volatile|ir.Atomic) != 0 {
		return Escapes
	}
	switch op := in.Op; {
	case n == 0 && o.isOffset(in), op == ir.ICmp && o.isInt(in.B, 0):
		return 0
	case n == 0 && op == ir.Load, n == 1 && (op == ir.MemCopy || op == ir.MemMove):
		return Read
	case n == 0 && (op == ir.Store || isBlockWrite(op)):
		return Written
	case n == 0 && op == ir.Call:
		return Called
	}
	return Escapes
}

func isBlockWrite(op ir.Op) bool { return op == ir.MemCopy || op == ir.MemMove || op == ir.MemSet }

// EachSymbolUse visits each mention of one of the module's symbols.
func (o *Optimizer) EachSymbolUse(visit func(symbol isa.Target, use Use)) {
	o.eachAddressUse(func(origin ir.Value, use Use) {
		switch in := o.inst(origin); {
		case in.Op == ir.ThreadAddr:
			visit(in.Target(), Escapes)
		case in.Op == ir.Addr && in.Target().Kind() == isa.SymbolTarget:
			visit(in.Target(), use)
		}
	})
}

// findEscapes must run before locate.
func (o *Optimizer) findEscapes() {
	p := &o.addresses
	p.values, p.slots = workspace.Zeroed(p.values, len(o.f.Insts)), workspace.Zeroed(p.slots, len(o.f.Slots))
	if len(p.symbols) < len(o.Globals.Symbols) {
		p.symbols = make([]uint32, len(o.Globals.Symbols))
	}
	p.stamp++
	o.eachAddressUse(func(origin ir.Value, use Use) {
		switch in := o.inst(origin); {
		case use&(Escapes|Called) == 0:
		case in.Op != ir.Addr:
			p.values[origin] = true
		case in.Target().Kind() == isa.SlotTarget:
			p.slots[in.Target().Index()] = true
		case in.Target().Kind() == isa.SymbolTarget:
			p.symbols[in.Target().Index()] = p.stamp
		}
	})
}

// locate describes size bytes at an address.
func (o *Optimizer) locate(address ir.Value, size int64) location {
	l := location{root: address, size: size}
	if x, c, ok := o.withConstant(address, ir.Add); ok {
		l.root, l.offset = x, c
	}
	if in := o.inst(l.root); in.Op == ir.Addr {
		l.root, l.target, l.offset = 0, in.Target(), l.offset+in.Int()
	}
	l.offset = ir.SignExtend(l.offset, o.f.Pointer.Bits())

	origin, p := o.originOf(address), &o.addresses
	in := o.inst(origin)
	switch index := in.Target().Index(); {
	case in.Op == ir.Addr && in.Target().Kind() == isa.SlotTarget:
		l.kind, l.object, l.tracked = slotObject, uint32(index), index >= len(p.slots) || !p.slots[index]
	case in.Op == ir.Addr && in.Target().Kind() == isa.SymbolTarget && o.Globals.Symbols[index].Alias == 0:
		l.kind, l.object = symbolObject, uint32(index)
		l.tracked = o.Globals.Uses[index]&Escapes == 0 && p.symbols[index] != p.stamp
	case in.Op == ir.Param && in.Flags&ir.NoAlias != 0, in.Op == ir.Result && o.inst(in.A).Flags&ir.NoAlias != 0:
		// C lets longjmp spoil only the function's own variables.
		l.kind, l.object, l.tracked = ownObject, uint32(origin), !p.values[origin] && !p.resumes
	case in.Op == ir.Param:
		l.kind = callerObject
	}
	return l
}

// accessed returns the type and the place of a load or a store.
func (o *Optimizer) accessed(in *ir.Inst) (ir.Type, location) {
	t := in.Type
	if in.Op == ir.Store {
		t = o.inst(in.B).Type
	}
	return t, o.locate(in.A, int64(t.Bytes()))
}

// blockAt returns the place of one operand of a MemCopy, MemMove or MemSet.
func (o *Optimizer) blockAt(address ir.Value, in *ir.Inst) location {
	size, ok := o.f.IntValue(in.C)
	if !ok || size < 0 {
		size = 0
	}
	return o.locate(address, size)
}

// An effect is what an instruction may do to memory.
type effect uint8

const (
	noEffect effect = iota
	loads
	stores
	writesBlock
	// readsShared and writesShared concern all that is not private.
	readsShared
	writesShared
)

func effectOf(in *ir.Inst) effect {
	switch {
	case in.Flags&(ir.Volatile|ir.Atomic) != 0:
		return writesShared
	case in.Op == ir.Load:
		return loads
	case in.Op == ir.Store:
		return stores
	case isBlockWrite(in.Op):
		return writesBlock
	case in.Op == ir.Call && in.Flags&ir.ReadsOnly != 0, in.Op == ir.Trap, in.Op == ir.Prefetch:
		return readsShared
	case in.HasSideEffect() && !in.Op.IsTerminator():
		return writesShared
	}
	return noEffect
}

// ReadsOnly reports whether the function changes no memory that outlives it.
func (o *Optimizer) ReadsOnly() bool {
	o.findEscapes()
	for _, b := range o.g.Order {
		for _, v := range o.f.Blocks[b].Insts {
			switch in := o.inst(v); effectOf(in) {
			case stores, writesBlock:
				if o.locate(in.A, 0).kind != slotObject {
					return false
				}
			case writesShared:
				if !o.callsItself(in) {
					return false
				}
			}
		}
	}
	return true
}

// isSafeToLoad reports whether the access in, of l, cannot fault where the source would not have made it.
func (o *Optimizer) isSafeToLoad(in *ir.Inst, l *location) bool {
	var object ir.Slot
	switch l.target.Kind() {
	case isa.SlotTarget:
		object = o.f.Slots[l.target.Index()]
	case isa.SymbolTarget:
		if symbol := &o.Globals.Symbols[l.target.Index()]; symbol.Defined && symbol.Binding != isa.Weak {
			object = ir.Slot{Size: int64(symbol.Size), Align: int64(symbol.Align)}
		}
	}
	return l.offset >= 0 && l.offset <= object.Size-l.size && (l.offset|object.Align)%int64(in.Align()) == 0
}
