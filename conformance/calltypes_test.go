// The types of the generated calls.

package conformance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A convention says which of C's types a CPU's gcc has, and has in the same size as cmodel.
// TestUnlikeTypesStopTheLink covers those of another size.
type convention struct {
	double, longDouble, int128 bool
	// paddedLongDouble says that the type has bytes that are no part of its value.
	paddedLongDouble bool
	// noVectors is for a gcc that crashes on them.
	noVectors bool
	// clang's IR follows gcc in layouts, in va_arg, and in counting unnamed bit-fields
	// when it picks registers only by way of cmodel-cc where these say so.
	ownLayouts, ownVAArg, countsPadding bool
}

// A cType is a scalar, or a record of scalars, records and arrays.
type cType struct {
	name string
	// Of a scalar:
	literal func(*rand.Rand) string
	// byValue compares with != rather than byte by byte, so that an optimiser
	// relies on how a narrow integer was extended.
	byValue bool
	// padded is compared so too, since some of its bytes may hold anything.
	padded bool
	// promoted says that the type changes when passed to a variadic function.
	promoted bool
	// bits is the width of an integer.
	bits int
	// Of a record: the scalars that hold its value.
	leaves []leaf
}

type leaf struct {
	path string // Such as ".m1[2]".
	cType
}

// isSimple reports whether every front end's va_arg knows where the type lies.
func (t cType) isSimple() bool {
	return t.byValue || t.name == "double"
}

func integer(name string, bits int) cType {
	literal := func(r *rand.Rand) string { return fmt.Sprintf("(%s)%#xULL", name, r.Uint64()) }
	return cType{name: name, literal: literal, byValue: true, promoted: bits < 32, bits: bits}
}

// floating gives values that the type holds exactly, so that compilers cannot round them differently.
func floating(name string, bits int) cType {
	literal := func(r *rand.Rand) string {
		return fmt.Sprintf("(%s)%dLL / -8", name, r.Int64N(1<<bits)+1)
	}
	return cType{name: name, literal: literal, promoted: name == "float"}
}

func complexOf(half cType) cType {
	literal := func(r *rand.Rand) string { return fmt.Sprintf("%d + %di", r.IntN(127), r.IntN(127)) }
	if half.bits == 0 {
		literal = func(r *rand.Rand) string { return fmt.Sprintf("%d.25 - %d.5i", r.IntN(1<<20), r.IntN(1<<20)+1) }
	}
	return cType{name: "_Complex " + half.name, literal: literal, padded: half.padded}
}

func (g *callGenerator) vectorOf(lane cType, bytes int) cType {
	name := fmt.Sprintf("vector%dx%d", 8*bytes/lane.bits, lane.bits)
	fmt.Fprintf(&g.shared, "typedef %s %s __attribute__((vector_size(%d)));\n", lane.name, name, bytes)
	return cType{name: name, literal: func(r *rand.Rand) string {
		lanes := make([]string, 8*bytes/lane.bits)
		for i := range lanes {
			lanes[i] = lane.literal(r)
		}
		return "{" + strings.Join(lanes, ", ") + "}"
	}}
}

// chooseTypes fills the lists of scalars.
func (g *callGenerator) chooseTypes() {
	g.floats = []cType{floating("float", 23)}
	if g.double {
		g.floats = append(g.floats, floating("double", 52))
	}
	if g.longDouble {
		long := floating("long double", 62)
		long.padded = g.paddedLongDouble
		g.floats = append(g.floats, long)
	}
	signed := []cType{integer("signed char", 8), integer("short", 16), integer("int", 32), integer("long long", 64)}
	g.integers = append(signed[:4:4], integer("unsigned char", 8), integer("unsigned short", 16),
		integer("unsigned", 32))
	address := func(r *rand.Rand) string { return fmt.Sprintf("pool + %d", r.IntN(poolSize)) }
	g.numbers = slices.Concat(g.integers, g.floats, []cType{{name: "pointer", literal: address, byValue: true}})
	if g.int128 {
		g.numbers = append(g.numbers, cType{name: "__int128", literal: func(r *rand.Rand) string {
			return fmt.Sprintf("(__int128)%d << 64 | %dU", r.Int64(), r.Uint64())
		}})
	}
	g.all = slices.Concat(g.numbers, g.numbers)
	for _, half := range slices.Concat(signed, g.floats, g.floats) {
		g.all = append(g.all, complexOf(half))
	}
	for _, lane := range signed[:3] {
		for bytes := max(4, lane.bits/4); bytes <= 16 && !g.noVectors; bytes *= 2 {
			g.all = append(g.all, g.vectorOf(lane, bytes))
		}
	}
}

// newRecord defines a structure or a union. Many are small or of one kind of
// member, since conventions treat those specially.
func (g *callGenerator) newRecord(depth int) cType {
	members := [][]cType{g.all, {g.pick(g.floats)}, g.integers[:1], g.integers[:2]}[g.IntN(4)]
	plain := g.plainClang && g.ownLayouts
	if plain {
		members = g.integers[:1+g.IntN(3)]
	}
	kind, body, bitFields := "struct", "", !plain && g.IntN(3) == 0
	if !plain && g.IntN(6) == 0 {
		kind = "union"
	}
	var t cType
	for i := range 1 + g.IntN(4) {
		declaration, leaves := g.member(fmt.Sprintf("m%d", i), members, depth, bitFields, plain)
		if body += " " + declaration + ";"; kind == "struct" || i == 0 {
			t.leaves = append(t.leaves, leaves...)
		}
	}
	g.recordCount++
	t.name = fmt.Sprintf("%s s%d", kind, g.recordCount)
	fmt.Fprintf(&g.shared, "%s {%s };\n", t.name, body)
	g.records = append(g.records, t.name)
	return t
}

func (g *callGenerator) member(name string, types []cType, depth int, bitFields, plain bool) (string, []leaf) {
	if bitFields && g.IntN(4) > 0 {
		return g.bitField(name)
	}
	t := g.pick(types)
	if depth < 2 && g.IntN(8) == 0 {
		t = g.newRecord(depth + 1)
	}
	declaration, paths := t.name+" "+name, []string{"." + name}
	if g.IntN(4) == 0 {
		paths = paths[:0]
		for i := range 1 + g.IntN(5) {
			paths = append(paths, fmt.Sprintf(".%s[%d]", name, i))
		}
		declaration += fmt.Sprintf("[%d]", len(paths))
	}
	if !plain && g.IntN(12) == 0 {
		declaration += fmt.Sprintf(" __attribute__((aligned(%d)))", 2<<g.IntN(4))
	}
	var leaves []leaf
	for _, path := range paths {
		for _, l := range t.scalars() {
			leaves = append(leaves, leaf{path + l.path, l.cType})
		}
	}
	return declaration, leaves
}

// bitField favours the widths of whole integers, and may put an unnamed one ahead.
func (g *callGenerator) bitField(name string) (string, []leaf) {
	t := g.pick(g.integers)
	width := 1 + g.IntN(t.bits)
	if g.IntN(2) == 0 {
		width = min(8<<g.IntN(4), t.bits)
	}
	declaration := fmt.Sprintf("%s %s : %d", t.name, name, width)
	if g.IntN(5) == 0 {
		unit, padding := g.pick(g.integers).name, g.IntN(2)*g.IntN(8)
		if g.plainClang && g.countsPadding {
			padding = 0
		}
		declaration = fmt.Sprintf("%s : %d; %s", unit, padding, declaration)
	}
	return declaration, []leaf{{"." + name, t}}
}

func (t cType) scalars() []leaf {
	if t.leaves == nil {
		return []leaf{{"", t}}
	}
	return t.leaves
}
