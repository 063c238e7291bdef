// Unnamed bit-fields in x86-64's small records, which gcc counts as integers and clang overlooks.

package conformance

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// A smallRecord has an initialiser that sets last to 7.
type smallRecord struct{ definition, initialiser, last string }

var paddedRecords = []smallRecord{
	{"struct { float f; int : 3; }", "{7}", "f"},
	{"struct { double d; long : 64; }", "{.d = 7}", "d"},
	{"struct { long : 64; double d; }", "{7}", "d"},
	{"struct { long : 64, n : 9; }", "{7}", "n"},
	{"struct { long n; long : 64; }", "{7}", "n"},
	{"struct { float a, b; int : 3; float c; }", "{1, 2, 7}", "c"},
	{"struct { float a; int : 0; float b; }", "{1, 7}", "b"},
	{"struct { float v[3]; unsigned : 32; }", "{{1, 2, 7}}", "v[2]"},
	{"struct __attribute__((packed)) { float f; char : 1; }", "{7}", "f"},
	{"struct { char c[9]; int : 24; float g; }", "{\"\", 7}", "g"},
	{"struct { float e; struct { char c; int : 24; int : 32; } in[1]; float g; }", "{1, {{2}}, 7}", "g"},
	{"struct { float e; struct { int : 8; float h; }; }", "{1, {7}}", "h"},
	{"struct { float f; int none[0]; }", "{7}", "f"},
	{"struct { double d; int none[0]; }", "{7}", "d"},
	{"union { float f; int : 3; }", "{7}", "f"},
	{"union { double d; int : 0; }", "{7}", "d"},
	{"struct { float e; union { char c; long : 40; } u[1]; float g; }", "{1, {{2}}, 7}", "g"},
}

func TestUnnamedBitFieldsPickRegisters(t *testing.T) { passBothWays(t, paddedRecords) }

// passBothWays has each record go to gcc's code and come from it: by name, through va_arg, and as a result.
func passBothWays(t *testing.T, records []smallRecord) {
	var shared, callee, checks string
	for i, r := range records {
		spell := strings.NewReplacer("#", fmt.Sprint(i), "RECORD", r.definition, "VALUE", r.initialiser, "LAST", r.last).Replace
		shared += spell("typedef RECORD t#; t# pass#(t#, long, double, ...);\n")
		callee += spell(`t# pass#(t# a, long n, double x, ...) {
			__builtin_va_list rest; __builtin_va_start(rest, x); t# b = __builtin_va_arg(rest, t#);
			a.LAST += b.LAST + n + x + __builtin_va_arg(rest, int); return a; }`)
		checks += spell("{ t# a = VALUE; if (pass#(a, 10, 20, a, 30).LAST != 74) return #; }\n")
	}
	const linkage = "#ifdef __cplusplus\nextern \"C\" {\n#endif\n%s\n#ifdef __cplusplus\n}\n#endif\n"
	shared = fmt.Sprintf(linkage, shared)
	b, caller := newWorkbench(t, judge.X86), shared+"int main(void) {\n"+checks+"return 42; }"
	gnuCaller, gnuCallee := b.gcc3("gnucaller", caller), b.gcc3("gnucallee", shared+callee)
	for _, flags := range []string{"-O2", "-xc++ -w"} {
		b.quietlyExits(42, "--runtime", b.cc("caller", caller, flags), gnuCallee)
		b.quietlyExits(42, "--runtime", gnuCaller, b.cc("callee", shared+callee, flags))
	}
}

func TestUnnamedBitFieldsThatCannotBeMended(t *testing.T) {
	b := newWorkbench(t, judge.X86)
	for name, source := range map[string]string{
		"braces.c":      "struct s { float v[2]; int : 3; float w; } s = {{1, 2}, 3};",
		"designators.c": "struct s { struct { float x; } p; float x; int : 3; } s = {{.x = 1}};",
		"template.cpp":  "template <class T> struct s { T v; int : 3; }; s<float> a; s<double> b;",
	} {
		err := judge.Do(tools(t).CC(b.cpu, []string{"-w", "-c", b.write(name, source), "-o", b.path("refused.o")}))
		assert.ErrorContains(t, err, name+": cannot pass struct s")
	}
}
