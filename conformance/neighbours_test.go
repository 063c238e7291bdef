// The large model calls directly within a section, and must still always link.

package conformance

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

func eachWithDirectCalls(t *testing.T, test func(b workbench)) {
	for _, cpu := range []*judge.CPU{judge.AArch64, judge.PowerPC, judge.X86} {
		t.Run(cpu.Name, func(t *testing.T) { test(newWorkbench(t, cpu)) })
	}
}

// callsDirectly reports whether an object's main has no call through a register.
func (b workbench) callsDirectly(object string) bool {
	listing := judge.Run(b, b.cpu.Prefix+"objdump", "--disassemble=main", object)
	require.Contains(b, listing, "<main>:")
	return !regexp.MustCompile(`\b(blr\tx|bctrl|call +\*)`).MatchString(listing)
}

func TestOnlyNeighboursAreCalledDirectly(t *testing.T) {
	const body = "i32 @f() noinline %s {\nret i32 1\n}\n"
	const caller = "define i32 @main() {\n%r = call i32 @f()\nret i32 0\n}\n"
	define := func(linkage, rest string) string { return "define " + linkage + " " + fmt.Sprintf(body, rest) }
	const aliased = "define internal i32 @h() noinline %s {\nret i32 1\n}\n@f = hidden alias i32 (), ptr @h\n"
	eachWithDirectCalls(t, func(b workbench) {
		for _, c := range []struct {
			callee, flags string
			direct        bool
		}{
			{define("internal", ""), "-fPIC", true},
			{define("hidden", ""), "-fPIC", true},
			{define("", ""), "-fPIE", true},
			{define("", ""), "-fno-pic", true},
			{fmt.Sprintf(aliased, ""), "-fPIC", true},
			{define("dso_local", ""), "-fPIC", b.cpu != judge.PowerPC},
			{define("", ""), "-fPIC", false},
			{define("weak hidden", ""), "-fPIE", false},
			{define("internal", `section ".text.cold"`), "-fPIE", false},
			{fmt.Sprintf(aliased, `section ".text.cold"`), "-fPIE", false},
			{"$f = comdat any\n" + define("hidden", `section ".text" comdat`), "-fPIE", false},
			{define("internal", ""), "-fPIE -ffunction-sections", false},
			{"declare hidden i32 @f()\n", "-fPIE", false},
			{"module asm \".text\\0A.skip 8\"\n" + define("internal", ""), "-fPIE", false},
		} {
			object := b.gen(b.write("m.ll", c.callee+caller), "m.o", "-c -O0 -mcmodel=large -mno-relax "+c.flags)
			assert.Equal(b, c.direct, b.callsDirectly(object), "%s\n%s", c.flags, c.callee)
		}
	})
}

func TestALinkMayReplaceANeighbour(t *testing.T) {
	const source = `__attribute__((noinline)) int f(void) { volatile int n = 1; return n; }
		int main(void) { return f() + 2; }`
	const replacement = `__attribute__((section(".far"))) int f(void) { return 40; }`
	eachWithDirectCalls(t, func(b workbench) {
		main := b.ours("main", source, "-mcmodel=large -fno-pic")
		require.True(b, b.callsDirectly(main))
		far := fmt.Sprintf("--section-start=.far=%#x", spaces[b.cpu].size)
		b.quietlyExits(42, "--runtime", "-z", "muldefs", far, b.ours("far", replacement, "-mcmodel=large -fno-pic"), main)
	})
}

// PowerPC has the shortest reach, and so the smallest files.
func TestAHugeSectionKeepsItsFarCalls(t *testing.T) {
	const source = `__attribute__((noinline)) int f(void) { volatile int n = 40; return n; }
		void filler(void) { %s }
		int main(void) { return f() + 2; }`
	// A statement of more than this has no known size.
	const piece, limit, reach = 1 << 16, 16 << 20, 32 << 20
	b := newWorkbench(t, judge.PowerPC)
	for _, c := range []struct {
		size, count int
		direct      bool
	}{{piece, limit/piece - 1, true}, {piece, limit / piece, false}, {reach, 1, false}} {
		filler := strings.Repeat(fmt.Sprintf(`__asm__(".fill %d, 4, 1");`, c.size/4), c.count)
		object := b.ours("huge", fmt.Sprintf(source, filler), "-mcmodel=large -fno-pic")
		assert.Equal(t, c.direct, b.callsDirectly(object), c)
		b.quietlyExits(42, "--runtime", object)
	}
}

// Each variable is read and written by name, and checked through a pointer that the linker fills.
func TestVariablesShareABase(t *testing.T) {
	random, b := rand.New(rand.NewPCG(1, 1)), newWorkbench(t, judge.AArch64)
	const count = 150
	var declarations, body strings.Builder
	for i := range count {
		linkage := [...]string{"static", "static", "static", "", "__attribute__((weak))"}[random.IntN(5)]
		kind, length := [...]string{"char", "short", "int", "long"}[random.IntN(4)], 1+random.IntN(1<<random.IntN(10))
		fmt.Fprintf(&declarations, "%s volatile %s v%d[%d] __attribute__((aligned(%d))) = {%d};\n",
			linkage, kind, i, length, 1<<random.IntN(6), i%2)
		fmt.Fprintf(&declarations, "volatile %s *volatile p%d = v%[2]d;\n", kind, i)
		fmt.Fprintf(&body, "if (v%d[0] != %d) return 1; v%[1]d[%[3]d] = 77; if (p%[1]d[%[3]d] != 77) return 2;\n",
			i, i%2, length-1)
	}
	source := declarations.String() + "int main(void) {" + body.String() + "return 42;}"
	farAddresses := func(flags string) int {
		object := b.ours("shared", source, "-mcmodel=large -fno-pic "+flags)
		b.quietlyExits(42, "--runtime", object)
		b.quietlyExits(42, "--runtime", object, "--no-relax", "--gc-sections")
		return strings.Count(judge.Run(t, b.cpu.Prefix+"readelf", "-rW", object), "PREL_G3")
	}
	apart := farAddresses("-fdata-sections")
	assert.Less(t, farAddresses(""), apart-count/5)
	assert.Less(t, farAddresses("-mlarge-data-threshold=0"), apart-count/5)
}
