package build

// This file handles aggregates, which are lists of scalars, and vectors.

import "github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"

// partsOf returns the SSA values that hold v.
func (b *Builder) partsOf(v Value) []ir.Value {
	if !v.Type.IsAggregate() {
		return []ir.Value{v.id}
	}
	return b.parts[v.id:][:v.Type.parts]
}

func (b *Builder) appendParts(list []ir.Value, v Value) []ir.Value {
	if v.Type.ssa != 0 {
		return append(list, v.id)
	}
	v.Type.requireValues()
	return append(list, b.partsOf(v)...)
}

func (b *Builder) fromParts(t *Type, parts []ir.Value) Value {
	if t.ssa != 0 {
		return Value{t, parts[0]}
	}
	b.grow(t.parts)
	start := len(b.parts)
	b.parts = append(b.parts, parts...)
	return Value{t, ir.Value(start)}
}

// mapLeaves returns the value of type t whose parts come from part.
func (b *Builder) mapLeaves(t *Type, part func(leaf *Type, offset uint64) ir.Value) Value {
	if t.ssa != 0 {
		return Value{t, part(t, 0)}
	}
	t.requireValues()
	b.grow(t.parts)
	start := len(b.parts)
	t.leaves(0, func(leaf *Type, offset uint64) { b.parts = append(b.parts, part(leaf, offset)) })
	return Value{t, ir.Value(start)}
}

// locate returns the member of t at path, with its first part and its offset.
func locate(t *Type, path []uint64) (member *Type, part int, offset uint64) {
	if len(path) == 0 {
		Fail("an index is missing")
	}
	for _, i := range path {
		if !t.IsAggregate() {
			Fail("%v is not an array or a struct", t)
		}
		member, at := t.Member(i)
		if t.Kind == Struct {
			part += t.firstParts[i]
		} else {
			part += int(i) * member.parts
		}
		t, offset = member, offset+at
	}
	return t, part, offset
}

// ExtractValue returns the member of x at path.
func (b *Builder) ExtractValue(x Value, path []uint64) Value {
	t, part, offset := locate(x.Type, path)
	switch {
	case x.Type.isBulky() && x.id == 0:
		return b.Zero(t)
	case x.Type.isBulky():
		return b.Load(t, Value{b.m.Ptr, b.displace(x.id, offset)}, Access{Align: alignAt(x.Type.align.abi, offset)})
	case t.IsAggregate():
		return Value{t, x.id + ir.Value(part)}
	}
	return Value{t, b.parts[int(x.id)+part]}
}

// InsertValue returns x with member at path.
func (b *Builder) InsertValue(x, member Value, path []uint64) Value {
	t, part, _ := locate(x.Type, path)
	RequireType(member, t, "the inserted value")
	x.Type.requireValues()
	result := b.fromParts(x.Type, b.partsOf(x))
	copy(b.partsOf(result)[part:], b.partsOf(member))
	return result
}

func requireVector(v Value) {
	if v.Type.Kind != Vector {
		Fail("the operand has the type %v, and must be a vector", v.Type)
	}
}

func (b *Builder) laneIndex(index Value) ir.Value {
	if index.Type.Kind != Int {
		Fail("the index has the type %v, and must be an integer", index.Type)
	}
	return b.resize(ir.ZExt, b.f.Pointer, index.id)
}

// ExtractElement returns a lane of x.
func (b *Builder) ExtractElement(x, index Value) Value {
	requireVector(x)
	i := b.laneIndex(index)
	if n, ok := b.f.IntValue(i); ok && uint64(n) >= x.Type.Len {
		return b.Undef(x.Type.Elem)
	}
	return Value{x.Type.Elem, b.emit(ir.Inst{Op: ir.ExtractLane, Type: x.Type.Elem.ssa, A: x.id, B: i})}
}

// InsertElement returns x with element in one lane.
func (b *Builder) InsertElement(x, element, index Value) Value {
	requireVector(x)
	RequireType(element, x.Type.Elem, "the inserted element")
	i := b.laneIndex(index)
	if n, ok := b.f.IntValue(i); ok && uint64(n) >= x.Type.Len {
		return b.Undef(x.Type)
	}
	return Value{x.Type, b.emit(ir.Inst{Op: ir.InsertLane, Type: x.Type.ssa, A: x.id, B: element.id, C: i})}
}

// ShuffleVector returns the lanes of x and y that the constant mask picks.
func (b *Builder) ShuffleVector(x, y, mask Value) Value {
	requireVector(x)
	RequireType(y, x.Type, "the second operand")
	picks := b.f.Insts[mask.id]
	if mask.Type.Kind != Vector || mask.Type.Elem != b.m.I32 || picks.Op != ir.BuildVector && picks.Op != ir.Undef {
		Fail("the mask must be a constant vector of i32")
	}
	t := b.m.Vector(mask.Type.Len, x.Type.Elem)
	if picks.Op == ir.Undef {
		return b.Undef(t)
	}
	for _, pick := range b.f.Args(&picks) {
		if in := &b.f.Insts[pick]; in.Op != ir.Undef && (in.Op != ir.Const || in.Uint() >= 2*x.Type.Len) {
			Fail("the mask must hold numbers below %d", 2*x.Type.Len)
		}
	}
	block := &b.f.Blocks[b.block]
	if b.Pos == picks.Pos && len(block.Insts) > 0 && block.Insts[len(block.Insts)-1] == mask.id && b.fn != nil {
		// The mask was made for this instruction alone.
		block.Insts = block.Insts[:len(block.Insts)-1]
	}
	b.values = append(append(b.values[:0], x.id, y.id), b.f.Args(&picks)...)
	return Value{t, b.emit(b.f.WithArgs(ir.Inst{Op: ir.Shuffle, Type: t.ssa}, b.values...))}
}

// lane returns lane i of v, or a scalar itself.
func (b *Builder) lane(v ir.Value, i int) ir.Value {
	if !b.typeOf(v).IsVector() {
		return v
	}
	return b.emit(ir.Inst{Op: ir.ExtractLane, Type: b.typeOf(v).Elem(), A: v, B: b.offset(int64(i))})
}

// mapLanes returns the scalar or vector of type t whose lanes come from lane.
func (b *Builder) mapLanes(t *Type, lane func(i int) ir.Value) Value {
	if t.Kind != Vector {
		return Value{t, lane(0)}
	}
	lanes := make([]ir.Value, t.Len)
	for i := range lanes {
		lanes[i] = lane(i)
	}
	return Value{t, b.vector(lanes)}
}
