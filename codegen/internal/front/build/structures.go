package build

// This file lowers the loads and stores of arm_neon.h that move several vectors at once.

import "slices"

// structureLayout says how several vectors lie in memory.
type structureLayout uint8

const (
	interleaved structureLayout = iota
	consecutive
	oneLane  // only one lane of each is there
	repeated // each is one element, for all its lanes
)

var structureLayouts = [...]struct {
	name string
	kind structureLayout
}{{"N", interleaved}, {"1xN", consecutive}, {"Nlane", oneLane}, {"Nr", repeated}}

// structureArgs checks the arguments of a load or a store: vectors of type t, a lane if it is
// needed, and an address. It returns that of each thing in memory.
func (b *Builder) structureArgs(
	c *Call, t *Type, vectors int, layout structureLayout,
) (lane Value, at func(i int) Value) {
	rest := c.Args[min(vectors, len(c.Args)):]
	if layout == oneLane && len(rest) > 0 && rest[0].Type.Kind == Int {
		lane, rest = rest[0].Value, rest[1:]
	}
	if t.Kind != Vector || len(rest) != 1 || rest[0].Type != b.m.Ptr || layout == oneLane && lane.Type == nil ||
		slices.ContainsFunc(c.Args[:vectors], func(arg Arg) bool { return arg.Type != t }) {
		failShape(c)
	}
	step := t.size
	if layout >= oneLane {
		step = t.Elem.size
	}
	return lane, func(i int) Value { return Value{b.m.Ptr, b.displace(rest[0].id, uint64(i)*step)} }
}

// regroup returns as many vectors as it is given. All are counted as one, and source says where each lane comes from.
func (b *Builder) regroup(vectors []Value, source func(lane int) int) []Value {
	t := vectors[0].Type
	n, result := int(t.Len), make([]Value, len(vectors))
	for k := range result {
		so := vectors[0].id
		for from := 1; from < len(vectors); from++ {
			so = b.pick(so, vectors[from].id, n, func(i int) int {
				switch wanted := source(k*n + i); {
				case wanted/n == from:
					return n + wanted%n
				case from == 1:
					return wanted % n
				}
				return i
			})
		}
		result[k] = Value{t, so}
	}
	return result
}

// deinterleave takes four vectors apart in two rounds of pairs, for which the CPU has instructions.
func (b *Builder) deinterleave(v []Value) []Value {
	count, n := len(v), int(v[0].Type.Len)
	if count != 4 {
		return b.regroup(v, func(lane int) int { return lane%n*count + lane/n })
	}
	first, second := b.deinterleave(v[:2]), b.deinterleave(v[2:])
	even, odd := b.deinterleave([]Value{first[0], second[0]}), b.deinterleave([]Value{first[1], second[1]})
	return []Value{even[0], odd[0], even[1], odd[1]}
}

func (b *Builder) interleave(v []Value) []Value {
	count, n := len(v), int(v[0].Type.Len)
	if count != 4 {
		return b.regroup(v, func(lane int) int { return lane%count*n + lane/count })
	}
	even, odd := b.interleave([]Value{v[0], v[2]}), b.interleave([]Value{v[1], v[3]})
	return append(b.interleave([]Value{even[0], odd[0]}), b.interleave([]Value{even[1], odd[1]})...)
}

var unaligned = Access{Align: 1}

func (b *Builder) loadStructures(c *Call, count int, layout structureLayout) Value {
	if c.Type.Kind != Struct || len(c.Type.Fields) != count {
		failShape(c)
	}
	t, given := c.Type.Fields[0], 0
	if layout == oneLane {
		given = count
	}
	lane, at := b.structureArgs(c, t, given, layout)
	vectors := make([]Value, count)
	for i := range vectors {
		switch layout {
		case oneLane:
			vectors[i] = b.InsertElement(c.Args[i].Value, b.Load(t.Elem, at(i), unaligned), lane)
		case repeated:
			vectors[i] = Value{t, b.spread(t.ssa, b.Load(t.Elem, at(i), unaligned).id)}
		default:
			vectors[i] = b.Load(t, at(i), unaligned)
		}
	}
	if layout == interleaved {
		vectors = b.deinterleave(vectors)
	}
	return b.Compose(c.Type, vectors)
}

func (b *Builder) storeStructures(c *Call, count int, layout structureLayout) Value {
	if len(c.Args) == 0 || c.Type.Kind != Void || layout == repeated {
		failShape(c)
	}
	lane, at := b.structureArgs(c, c.Args[0].Type, count, layout)
	vectors := make([]Value, count)
	for i := range vectors {
		if vectors[i] = c.Args[i].Value; layout == oneLane {
			vectors[i] = b.ExtractElement(vectors[i], lane)
		}
	}
	if layout == interleaved {
		vectors = b.interleave(vectors)
	}
	for i, v := range vectors {
		b.Store(v, at(i), unaligned)
	}
	return b.void()
}
