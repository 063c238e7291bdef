// What cmodel-cc mends in clang's types, and the links that would mix two conventions.

package conformance

import (
	"debug/elf"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// cc makes NAME.o with cmodel-cc, which must have nothing to say.
func (b workbench) cc(name, source, flags string) string {
	b.Helper()
	object := b.path(name + ".o")
	result, err := tools(b.T).CC(b.cpu, strings.Fields("--runtime -c "+flags),
		[]string{b.write(name+".c", source), "-o", object}).Run()
	judge.Check(b, err)
	require.Empty(b, result.Stderr)
	return object
}

func (b workbench) read(path string) string {
	text, err := os.ReadFile(path)
	require.NoError(b, err)
	return string(text)
}

// gcc3 is workbench.gcc without the flags that the H8's lacks.
func (b workbench) gcc3(name, source string) string {
	object := b.path(name + ".o")
	judge.Check(b, b.cpu.CompileWithGCC(b.write(name+".c", source), object, "-O1", "-std=gnu99", "-w"))
	return object
}

func onCPUs(t *testing.T, test func(b workbench), cpus ...*judge.CPU) {
	for _, cpu := range cpus {
		t.Run(cpu.Name, func(t *testing.T) { test(newWorkbench(t, cpu)) })
	}
}

// shown returns the bytes of an object's variables, whose sizes another may have to tell.
func (b workbench) shown(object string, sizes map[string]uint64) map[string][]byte {
	file, err := elf.Open(object)
	require.NoError(b, err)
	defer file.Close()
	symbols, err := file.Symbols()
	require.NoError(b, err)
	variables := map[string][]byte{}
	for _, s := range symbols {
		if strings.Contains(s.Name, "show_") && elf.ST_TYPE(s.Info) != elf.STT_SECTION {
			data, err := file.Sections[s.Section].Data()
			require.NoError(b, err)
			sizes[s.Name] = max(sizes[s.Name], s.Size)
			variables[s.Name] = data[s.Value:min(s.Value+sizes[s.Name], uint64(len(data)))]
		}
	}
	return variables
}

func TestRecordsLieAsForGCC(t *testing.T) {
	onCPUs(t, func(b workbench) {
		source, sizes := b.read("testdata/calls/layouts.c"), map[string]uint64{}
		ours := b.shown(b.cc("ours", source, "-Wall -Wno-unused -Wno-missing-braces"), sizes)
		theirs := b.shown(b.gcc3("theirs", source), sizes)
		require.Greater(b, len(theirs), 40)
		for name, want := range theirs {
			assert.Equal(b, want, ours[name], name)
		}
	}, judge.M68k, judge.H8300H)
}

func TestTheBiggestAlignmentIsGCCs(t *testing.T) {
	const types = `struct bare { char c __attribute__((aligned)); };
		struct named { char c __attribute__((aligned(__BIGGEST_ALIGNMENT__))); };
		#define SIZES (sizeof(struct bare) << 8 | sizeof(struct named))
	`
	for _, cpu := range []*judge.CPU{judge.M68k, judge.MIPS, judge.PowerPC} {
		b := newWorkbench(t, cpu)
		ours := b.cc("ours", types+"int theirs(void); int main(void) { return theirs() != SIZES; }", "")
		b.exits(0, "--runtime", ours, b.gcc("theirs", types+"int theirs(void) { return SIZES; }", ""))
	}
}

func TestClassesKeepTheirAlignment(t *testing.T) {
	const source = `
		struct alignas(16) Line { char a; Line() : a{1} {} int get() const { return a; } };
		template <class T> class Box { public: using type = T; static int n; char a; T b; bool operator<(Box) const; };
		namespace n { struct Own { Own(int); virtual ~Own(); char a = 1; alignas(Line) char b{2}, c; }; }
		struct Holder { friend int f(Holder) { return 0; } char a; ::n::Own b; Box<Line> c; };
		static_assert(sizeof(Box<Line>) == 32 && alignof(Box<long long>) <= 4 && sizeof(Box<char>) == 2, "");
		template <class T> struct Alias { typedef T item; T &operator[](int) { return a; } item a; };
		static_assert(sizeof(Alias<short>) == 2, "");
		struct None {}; struct Derived : None, public Line { char b; }; struct Last { char a; Derived b; };
		static_assert(sizeof(Last) == 32, "");
		static_assert(sizeof(n::Own) == 48 && sizeof(Holder) == 96, "");`
	onCPUs(t, func(b workbench) {
		b.cc("classes", source, "-Wall -xc++")
		refused := b.write("refused.cpp",
			source+"struct Byte { char c; }; struct Late : Byte, Line {}; Alias<Line> alias;")
		err := judge.Do(tools(b.T).CC(b.cpu, []string{"-c", refused, "-o", b.path("refused.o")}))
		assert.ErrorContains(b, err, "align a base class only")
		assert.ErrorContains(b, err, "cannot align a template")
	}, judge.M68k, judge.H8300H)
}

func TestSmallResultsOfThe68000(t *testing.T) {
	var types, callee, checks string
	for i, c := range []struct{ kind, members, first string }{
		{"struct", "char a, b;", "a"},
		{"struct", "char a[3], b;", "b"},
		{"struct", "int a : 24; char b;", "b"},
		{"struct", "char a __attribute__((aligned(4)));", "a"},
		{"struct", "int a, b[];", "a"},
		{"struct", "int a, b[0];", "a"},
		{"union", "int a; short b[2];", "a"},
		{"union", "int a; char b[3];", "a"},
		{"union", "int a; struct { char r, g, b; };", "a"},
		{"struct", "union { int a; struct { char b[1][3], c; } d[1]; } e; int f;", "f"},
	} {
		types += fmt.Sprintf("typedef %s { %s } t%d; t%[3]d f%[3]d(void);\n", c.kind, c.members, i)
		callee += fmt.Sprintf("t%d f%[1]d(void) { t%[1]d r; r.%s = 77; return r; }\n", i, c.first)
		checks += fmt.Sprintf("if (f%d().%s != 77) return %[1]d;\n", i, c.first)
	}
	b, caller := newWorkbench(t, judge.M68k), types+"int main(void) {\n"+checks+"return 42; }"
	b.quietlyExits(42, "--runtime", b.cc("caller", caller, "-O2"), b.gcc3("callee", types+callee))
	b.quietlyExits(42, "--runtime", b.gcc3("caller", caller), b.cc("callee", types+callee, "-O2"))
}

// LLVM gives no address to a callee that it has seen to write no result.
func TestSmallResultsThatAreNeverWritten(t *testing.T) {
	const source = `struct s { int a; }; volatile int n;
		__attribute__((noinline)) struct s f(void) { struct s unset; n = 42; return unset; }
		int main(void) { f(); return n; }`
	b := newWorkbench(t, judge.M68k)
	for _, language := range []string{"-xc", "-xc++"} {
		b.quietlyExits(42, "--runtime", b.cc("main", source, "-O2 -w "+language))
	}
}

func TestVAArgNeedsNoCache(t *testing.T) {
	b := newWorkbench(t, judge.PowerPC)
	cc := tools(t).CC(b.cpu, []string{"-E", b.write("a.c", "__builtin_va_arg(list, long double)\n")})
	cc.Env = append(cc.Env, "XDG_CACHE_HOME="+b.write("no-folder", ""))
	text, err := cc.Output()
	require.NoError(t, err)
	assert.Contains(t, text, "reg_save_area")
}

// A small class that points at itself must be built where it stays.
func TestSmallClassesStayInPlace(t *testing.T) {
	const class = `struct Self { Self *self; Self() : self(this) {} Self(const Self &) : self(this) {} };
		Self make();`
	const caller = `Self (*volatile maker)() = make;
		int main() { Self direct = make(), indirect = maker();
			return 2 * (direct.self == &direct) + (indirect.self == &indirect); }`
	b := newWorkbench(t, judge.M68k)
	const flags = "-xc++ -O2 -fno-exceptions"
	b.quietlyExits(3, "--runtime", b.cc("caller", class+caller, flags),
		b.cc("callee", class+"Self make() { return {}; }", flags))
}

func TestUnlikeTypesStopTheLink(t *testing.T) {
	for _, c := range []struct {
		cpu                  *judge.CPU
		name, caller, callee string
	}{
		{judge.H8300H, "_half", "double half(double); int main(void) { half(1); }",
			"double half(double x) { return x; }"},
		{judge.H8300H, "_get", "struct s { double d[2]; } get(void); int main(void) { get(); }",
			"struct s { double d[2]; } kept; struct s get(void) { return kept; }"},
		{judge.H8300H, "_hook", "void hook(double); void *volatile p = hook; int main(void) { return 0; }",
			"void hook(double x) {}"},
		{judge.M68k, "half", "typedef long double real; real half(real); int main(void) { half(1); }",
			"long double half(long double x) { return x; }"},
	} {
		t.Run(c.cpu.Name+c.name, func(t *testing.T) {
			b := newWorkbench(t, c.cpu)
			caller, callee := b.cc("caller", c.caller, ""), b.cc("callee", c.callee, "")
			b.quietlyExits(0, "--runtime", caller, callee)
			b.fails([]string{"--runtime", caller, b.gcc3("gnu", c.callee)}, c.name, "double", "gnu.o with cmodel")
			b.fails([]string{"--runtime", b.gcc3("gnu", c.caller), callee}, c.name, "double", "gnu.o with cmodel")
		})
	}
	b := newWorkbench(t, judge.H8300H)
	gnu := b.gcc3("gnu", "int note(int n, ...) { return n; } float floor(float x) { return x; }")
	b.quietlyExits(7, "--runtime", b.cc("whole", "int note(int, ...); int main(void) { return note(7, 1); }", ""), gnu)
	b.fails([]string{"--runtime", b.cc("unnamed", "int note(int, ...); int main(void) { return note(7, 1.); }", ""),
		gnu}, "_note")
	prints := func(format string) string {
		return b.gcc3("prints",
			`int printf(const char *, ...); int main(void) { printf("`+format+`", 1.5); return 0; }`)
	}
	b.quietlyExits(0, "--runtime", prints("100%%free, %x"))
	b.fails([]string{"--runtime", prints("%8.2f")}, "_printf", "double")
	const rounds = "volatile double x; int main(void) { return __builtin_floor(x); }"
	b.fails([]string{"--runtime", b.cc("builtin", rounds, "-O2"), gnu}, "_floor")
}

func TestOtherConventionsOfGCCStopTheLink(t *testing.T) {
	const half = "%[1]s half(%[1]s x) { return x / 2; }"
	const halves = "%[1]s half(%[1]s); int main(void) { return half(84); }"
	m68k, ppc := newWorkbench(t, judge.M68k), newWorkbench(t, judge.PowerPC)
	for _, c := range []struct {
		workbench
		kind, flag, cure string
	}{{m68k, "double", "-m68881", "-msoft-float"}, {ppc, "long double", "-mlong-double-64", "-mlong-double-128"}} {
		caller := c.cc("caller", fmt.Sprintf(halves, c.kind), "")
		source := c.write("other.c", fmt.Sprintf(half, c.kind))
		judge.Run(t, c.cpu.Prefix+"gcc", "-fno-pic", c.flag, "-c", source, "-o", c.path("other.o"))
		c.fails([]string{"--runtime", caller, c.path("other.o")}, "half", c.cure)
		c.quietlyExits(42, "--runtime", caller, c.gcc("gnu", fmt.Sprintf(half, c.kind), ""))
	}

	const record = "struct s { int a[3]; } get(void);"
	caller := m68k.cc("caller", record+"int main(void) { return get().a[2]; }", "")
	callee := m68k.gcc("gnu", record+"struct s get(void) { return (struct s){{0, 0, 42}}; }", "")
	m68k.quietlyExits(42, "--runtime", caller, callee)
	judge.Run(t, judge.M68k.Prefix+"objcopy", "-R", ".note.GNU-stack", callee)
	m68k.fails([]string{"--runtime", caller, callee}, "get", "in a0 for a bare machine's gcc")
}

const firstConvention = "../testdata/released/v1/calls/"

func TestObjectsOfTheFirstConvention(t *testing.T) {
	onCPUs(t, func(b workbench) {
		old := func(name string) string { return firstConvention + b.cpu.Name + "-" + name + ".o" }
		rebuilt := func(name string) string {
			return b.cc(name, b.read(firstConvention+name+".c"),
				"-I"+firstConvention)
		}
		caller, callee := rebuilt("caller"), rebuilt("callee")
		b.quietlyExits(42, "--runtime", old("caller"), old("callee"))
		b.quietlyExits(42, "--runtime", caller, callee)
		b.fails([]string{"--runtime", old("caller"), callee}, "rebuild "+old("caller"))
		b.fails([]string{"--runtime", caller, old("callee")}, "rebuild "+old("callee"))
		if b.cpu == judge.H8300H {
			return
		}
		b.quietlyExits(42, "--runtime", old("library"))
		b.quietlyExits(42, "--runtime", rebuilt("library"))
		helper := b.gcc3("gnu", "_Complex float __divsc3(float a, float b, float c, float d) { return a; }")
		b.fails([]string{"--runtime", old("library"), helper}, "__divsc3", "rebuild "+old("library"))
	}, judge.PowerPC, judge.M68k, judge.H8300H)
}

// clang's own va_arg takes a structure by its address, which gcc's does not.
func TestUnnamedStructuresOfPlainClang(t *testing.T) {
	onCPUs(t, func(b workbench) {
		const pair = "struct pair { int a, b; }; int second(int, ...);\n"
		const caller = pair + "int main(void) { struct pair p = {1, 42}; return second(0, p); }"
		const callee = pair + `int second(int n, ...) {
			__builtin_va_list rest; __builtin_va_start(rest, n); return __builtin_va_arg(rest, struct pair).b; }`
		plainCaller, plainCallee := b.ours("plaincaller", caller, ""), b.ours("plaincallee", callee, "")
		b.quietlyExits(42, "--runtime", plainCaller, plainCallee)
		b.fails([]string{"--runtime", plainCaller, b.gcc3("gnu", callee)}, "second", "plaincaller.o with cmodel-cc")
		b.fails([]string{"--runtime", plainCaller, b.cc("callee", callee, "")}, "plaincaller.o with cmodel-cc")
		b.fails([]string{"--runtime", b.cc("caller", caller, ""), plainCallee}, "plaincallee.o with cmodel-cc")
	}, judge.M68k, judge.H8300H)
}
