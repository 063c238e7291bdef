// Seeded C for the two sides of calls. The callee checks each argument, and the
// caller checks the result and the values that it kept across the call.

package conformance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A convention says which types a call may use beside integers, pointers and float.
type convention struct {
	double, longDouble, int128, structs bool
	// These say what clang's va_arg fetches from the wrong place.
	namedOnly        string
	namedStructsOnly bool
}

// A cType is a scalar, or a struct of scalars and arrays of them.
type cType struct {
	name string
	// Of a scalar:
	literal func(*rand.Rand) string
	// byValue compares with != rather than byte by byte, so that an optimiser
	// relies on how a narrow integer was extended.
	byValue bool
	// promoted says that the type changes when passed to a variadic function.
	promoted bool
	// Of a struct: its scalars.
	leaves []leaf
}

type leaf struct {
	path string // Such as ".m1[2]".
	cType
}

func integer(name string, promoted bool) cType {
	literal := func(r *rand.Rand) string { return fmt.Sprintf("(%s)%#xU", name, r.Uint32()) }
	return cType{name: name, literal: literal, byValue: true, promoted: promoted}
}

// floating gives values that the type holds exactly, so that compilers cannot round them differently.
func floating(name string, bits int) cType {
	literal := func(r *rand.Rand) string {
		return fmt.Sprintf("(%s)%dLL / -8", name, r.Int64N(1<<bits)+1)
	}
	return cType{name: name, literal: literal, promoted: name == "float"}
}

func (c convention) scalars() (all, floats []cType) {
	floats = []cType{floating("float", 23)}
	if c.double {
		floats = append(floats, floating("double", 52))
	}
	if c.longDouble {
		floats = append(floats, floating("long double", 62))
	}
	all = append([]cType{
		integer("signed char", true), integer("unsigned char", true),
		integer("short", true), integer("unsigned short", true),
		integer("int", false), integer("unsigned", false),
		{name: "long long", literal: func(r *rand.Rand) string { return fmt.Sprintf("%dLL", r.Int64()-r.Int64()) }},
		{name: "pointer", literal: func(r *rand.Rand) string { return fmt.Sprintf("pool + %d", r.IntN(poolSize)) }, byValue: true},
	}, floats...)
	if c.int128 {
		all = append(all, cType{name: "__int128", literal: func(r *rand.Rand) string {
			return fmt.Sprintf("(__int128)%d << 64 | %dU", r.Int64(), r.Uint64())
		}})
	}
	return all, floats
}

const (
	callsPerSeed = 30
	maxArguments = 14 // More than any CPU has registers for.
	poolSize     = 64
	keptValues   = 6
)

// callSupport is compiled by gcc. It has all that either side may call.
var callSupport = fmt.Sprintf(`typedef __SIZE_TYPE__ size_t;
char pool[%d];
volatile int kept[] = {11, 22, 33, 44, 55, 66};
int failed;
void *memcpy(void *to, const void *from, size_t n) {
  while (n--) ((volatile char *)to)[n] = ((const char *)from)[n];
  return to;
}
void *memset(void *to, int byte, size_t n) {
  while (n--) ((volatile char *)to)[n] = byte;
  return to;
}
int differ(const void *a, const void *b, size_t n) {
  while (n--) if (((const char *)a)[n] != ((const char *)b)[n]) return 1;
  return 0;
}
`, poolSize)

const callPrelude = `typedef char *pointer;
extern char pool[];
extern volatile int kept[];
extern int failed;
int differ(const void *, const void *, __SIZE_TYPE__);
`

// A callSet is the C of a caller and a callee. main returns 0, or n if the call
// of fn went wrong.
type callSet struct {
	caller, callee string
	prototypes     []string
}

type callGenerator struct {
	*rand.Rand
	convention
	all, floats            []cType
	shared, caller, callee strings.Builder
	structCount            int
}

func generateCalls(c convention, seed uint64) callSet {
	g := &callGenerator{Rand: rand.New(rand.NewPCG(seed, 0)), convention: c}
	g.all, g.floats = c.scalars()
	var set callSet
	main := "int main(void) {\n"
	for n := 1; n <= callsPerSeed; n++ {
		set.prototypes = append(set.prototypes, g.call(n))
		main += fmt.Sprintf("  call%d();\n  if (failed) return %[1]d;\n", n)
	}
	set.caller = callPrelude + g.shared.String() + g.caller.String() + main + "  return 0;\n}\n"
	set.callee = callPrelude + g.shared.String() + g.callee.String()
	return set
}

func (g *callGenerator) pick(types []cType) cType { return types[g.IntN(len(types))] }

func (g *callGenerator) anyType(scalars []cType) cType {
	if g.structs && g.IntN(4) == 0 {
		return g.newStruct()
	}
	return g.pick(scalars)
}

// newStruct defines a struct. One in three has members of a single floating
// type, and one in three of chars, since conventions treat those specially.
func (g *callGenerator) newStruct() cType {
	members := [][]cType{g.all, {g.pick(g.floats)}, g.all[:1]}[g.IntN(3)]
	g.structCount++
	t := cType{name: fmt.Sprintf("struct s%d", g.structCount)}
	fmt.Fprintf(&g.shared, "%s {", t.name)
	for i := range 1 + g.IntN(4) {
		member, name := g.pick(members), fmt.Sprintf("m%d", i)
		if g.IntN(4) > 0 {
			fmt.Fprintf(&g.shared, " %s %s;", member.name, name)
			t.leaves = append(t.leaves, leaf{"." + name, member})
			continue
		}
		length := 1 + g.IntN(5)
		fmt.Fprintf(&g.shared, " %s %s[%d];", member.name, name, length)
		for j := range length {
			t.leaves = append(t.leaves, leaf{fmt.Sprintf(".%s[%d]", name, j), member})
		}
	}
	g.shared.WriteString(" };\n")
	return t
}

// constant defines a random value on both sides, and returns the statements
// that compare a variable with it.
func (g *callGenerator) constant(t cType, name, variable string) string {
	leaves := t.leaves
	if leaves == nil {
		leaves = []leaf{{"", t}}
	}
	var values []string
	var checks strings.Builder
	for _, l := range leaves {
		values = append(values, l.literal(g.Rand))
		format := "  if (differ(&%s, &%s, sizeof %[1]s)) failed = 1;\n"
		if l.byValue {
			format = "  if (%s != %s) failed = 1;\n"
		}
		fmt.Fprintf(&checks, format, variable+l.path, name+l.path)
	}
	fmt.Fprintf(&g.shared, "static const %s %s = {%s};\n", t.name, name, strings.Join(values, ", "))
	return checks.String()
}

// call writes fn and its caller, and returns the prototype.
func (g *callGenerator) call(n int) string {
	scalars := g.all
	if g.IntN(4) == 0 { // Use up the floating-point registers too.
		scalars = slices.Concat(g.all, slices.Repeat(g.floats, len(g.all)))
	}
	unpromoted := slices.DeleteFunc(slices.Clone(scalars), func(t cType) bool { return t.promoted || t.name == g.namedOnly })
	count := g.IntN(maxArguments + 1)
	fixed := count
	if count > 0 && g.IntN(3) == 0 {
		fixed = g.IntN(count)
	}
	variadic := fixed < count
	if variadic {
		fixed++ // There must be a named one.
	}

	var parameters, arguments []string
	var fetches, checks string
	for i := range count {
		choices := scalars
		if variadic && i >= fixed-1 {
			choices = unpromoted
		}
		t, variable, value := g.anyType(choices), fmt.Sprintf("a%d", i), fmt.Sprintf("f%d_a%d", n, i)
		if i >= fixed && t.leaves != nil && g.namedStructsOnly {
			t = g.pick(choices)
		}
		checks += g.constant(t, value, variable)
		arguments = append(arguments, value)
		if i < fixed {
			parameters = append(parameters, t.name+" "+variable)
		} else {
			fetches += fmt.Sprintf("  %s %s = __builtin_va_arg(rest, %[1]s);\n", t.name, variable)
		}
	}
	switch {
	case variadic:
		parameters = append(parameters, "...")
		fetches = fmt.Sprintf("  __builtin_va_list rest;\n  __builtin_va_start(rest, a%d);\n%s  __builtin_va_end(rest);\n", fixed-1, fetches)
	case count == 0:
		parameters = []string{"void"}
	}

	result := g.anyType(scalars)
	resultCheck := g.constant(result, fmt.Sprintf("f%d_result", n), "result")
	prototype := fmt.Sprintf("%s f%d(%s)", result.name, n, strings.Join(parameters, ", "))
	fmt.Fprintf(&g.shared, "%s;\n", prototype)
	fmt.Fprintf(&g.callee, "%s {\n%s%s  return f%d_result;\n}\n", prototype, fetches, checks, n)
	g.writeCaller(n, fmt.Sprintf("  %s result = f%d(%s);\n%s", result.name, n, strings.Join(arguments, ", "), resultCheck))
	return prototype
}

// writeCaller keeps values live across the call, in the registers that the callee must save.
func (g *callGenerator) writeCaller(n int, call string) {
	fmt.Fprintf(&g.caller, "__attribute__((noinline)) void call%d(void) {\n", n)
	for i := range keptValues {
		fmt.Fprintf(&g.caller, "  int k%d = kept[%[1]d];\n", i)
	}
	g.caller.WriteString(call)
	for i := range keptValues {
		fmt.Fprintf(&g.caller, "  if (k%d != kept[%[1]d]) failed = 1;\n", i)
	}
	g.caller.WriteString("}\n")
}
