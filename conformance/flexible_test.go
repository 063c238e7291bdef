// x86-64's small records with a flexible array, which gcc passes in registers and clang in memory.

package conformance

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

func TestFlexibleArraysGoInRegisters(t *testing.T) {
	passBothWays(t, []smallRecord{
		{"struct { int n; char d[]; }", "{7}", "n"},
		{"struct { float f; int d[]; }", "{7}", "f"},
		{"struct { double x; float y, d[]; }", "{1, 7}", "y"},
		{"struct { char c; long double d[]; }", "{7}", "c"},
		{"struct { char c; void (*d[])(void); }", "{7}", "c"},
		{"struct { short n; char d[][3] __attribute__((aligned(8))); }", "{7}", "n"},
		{"struct __attribute__((packed)) { char c; int d[]; }", "{7}", "c"},
		{"struct { float f; int : 3; char d[]; }", "{7}", "f"},
		{"struct { long n; struct { float f; char d[]; } in; }", "{1, {7}}", "in.f"},
		{"union { double x; struct { int n; char d[]; } in; }", "{7}", "x"},
		{"struct { long a, b, n; char d[]; }", "{1, 2, 7}", "n"},
	})
}

const flexibleText = "typedef struct text text; struct text { int n; char letters[]; };\n"

// The linker would see a direct call. Each of these shows the record in one way alone.
func TestFlexibleArraysThatNoPrototypeShows(t *testing.T) {
	const fetch = flexibleText + `int fetch(int n, ...) {
		__builtin_va_list rest; __builtin_va_start(rest, n); return n + __builtin_va_arg(rest, text).n; }`
	const call = flexibleText + `int fetch(int, ...); int (*volatile through)(int, ...) = fetch; text *volatile p;
		int main(void) { static int words[2] = {40}; p = (text *)words; return through(2, *p); }`
	b := newWorkbench(t, judge.X86)
	b.quietlyExits(42, "--runtime", b.gcc3("gnucall", call), b.cc("fetch", fetch, "-O2"))
	b.quietlyExits(42, "--runtime", b.cc("call", call, "-O2"), b.gcc3("gnufetch", fetch))
}

func TestFlexibleArraysKeepTheirUses(t *testing.T) {
	const last = "int last(int, int, int, int, int, int, text t)"
	const source = flexibleText + last + `;
		int length(text);
		extern const text greeting;
		const text *first = &greeting;
		const struct text greeting = {5, "hello"};
		text empty = {.letters = ""};
		union { text t; char room[32]; } u;
		struct other { char letters[2]; } other;
		#define CHECK(c) if (!(c)) return __LINE__
		int main(void) {
			static text local = {3, {'a', 'b', 'c'}};
			volatile int i = 2;
			CHECK(length(greeting) == 5 && length(local) == 3 && last(1, 2, 3, 4, 5, 6, *first) == 5);
			CHECK(first->letters[i + 2] == 'o' && local.letters[i] == 'c' && !empty.letters[0]);
			CHECK(_Generic(&greeting, const text *: 1, default: 0) && __builtin_offsetof(text, letters[3]) == 7);
			CHECK(__builtin_object_size(u.t.letters, 1) >= 28 && __builtin_object_size(local.letters, 1) >= 3);
			CHECK(__builtin_object_size(first->letters, 1) >= 6 && __builtin_object_size(other.letters, 1) == 2);
			u.t.letters[i] = 42;
			return u.room[6];
		}`
	b := newWorkbench(t, judge.X86)
	gnu := b.gcc3("gnu", flexibleText+`int length(text t) { return t.n; }
		int last(int a, int b, int c, int d, int e, int f, text t) { return t.n; }`)
	for _, flags := range []string{"-O0", "-O2 -fsanitize=bounds -fsanitize-trap=bounds -fstrict-flex-arrays=3"} {
		b.quietlyExits(42, "--runtime", b.cc("uses", source, flags), gnu)
	}
}

func TestFlexibleArraysThatCannotBeMended(t *testing.T) {
	const two = flexibleText + `text a = {0, ""}, b = {1, "b"};`
	b := newWorkbench(t, judge.X86)
	b.cc("unpassed", two+"int f(text *t) { return t->n; }", "")
	source := b.write("two.c", two+"int f(text t) { return t.n; }")
	err := judge.Do(tools(t).CC(b.cpu, []string{"-w", "-c", source, "-o", b.path("refused.o")}))
	assert.ErrorContains(t, err, "two.c: cannot pass struct text as gcc does")
}

func TestFlexibleArraysInClangsOwnIRStopTheLink(t *testing.T) {
	const caller = flexibleText + "int length(text); text t = {42}; int main(void) { return length(t); }"
	b := newWorkbench(t, judge.X86)
	object := b.path("caller.o")
	judge.Check(t, judge.Do(tools(t).CC(b.cpu, []string{"--runtime", "-c", b.ir(caller), "-o", object})))
	gnu := b.gcc3("gnu", flexibleText+"int length(text t) { return t.n; }")
	b.fails([]string{"--runtime", object, gnu}, "length", "flexible array")

	const callee = flexibleText + "int length(text t) { return t.n; }"
	b.fails([]string{"--runtime", object, b.cc("mended", callee, "")}, "length", "rebuild "+object)
	plain := b.ours("plain", callee, "")
	b.fails([]string{"--runtime", b.cc("mendedcaller", caller, ""), plain}, "length", "rebuild "+plain)
	b.quietlyExits(42, "--runtime", object, plain)
}
