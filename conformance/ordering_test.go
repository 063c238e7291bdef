// Ordering for reach: a program that is too large for its short forms shrinks, and still runs.

package conformance

import (
	"debug/elf"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// scattered returns a program whose functions come in families, mixed up, and its exit status. Each function
// calls its elder kin and one that all share, and reads strings; filler is the number of stores that it skips.
func scattered(seed uint64, filler int) (text string, status int) {
	const count, families, sharedCalls = 96, 12, 5
	random := rand.New(rand.NewPCG(seed, 0))
	bodies, values := make([]string, count), make([]int, count)
	text = `@idle = global i32 0
define i32 @shared(i32 %x) noinline {
  %y = add i32 %x, 1
  ret i32 %y
}
define i32 @first(ptr %text) noinline {
  %c = load volatile i8, ptr %text
  %n = zext i8 %c to i32
  ret i32 %n
}
`
	for i := range bodies {
		// One string is the tail of another, so that they may share their bytes.
		word := fmt.Sprintf("%c%c%04d", 'a'+random.IntN(26), 'A'+random.IntN(26), i)
		text += fmt.Sprintf(`@word%[1]d = private unnamed_addr constant [7 x i8] c"%[2]s\00"
@tail%[1]d = private unnamed_addr constant [6 x i8] c"%[3]s\00"
`, i, word, word[1:])
		body := fmt.Sprintf(`define i32 @f%[1]d() noinline {
  %%idle = load volatile i32, ptr @idle
  %%skip = icmp eq i32 %%idle, 0
  br i1 %%skip, label %%work, label %%fill
fill:
  %%at = inttoptr i32 %%idle to ptr
%[2]s  br label %%work
work:
  %%w = call i32 @first(ptr @word%[1]d)
  %%t = call i32 @first(ptr @tail%[1]d)
  %%v0 = add i32 %%w, %%t
`, i, strings.Repeat("  store volatile i32 %idle, ptr %at\n", filler/2+random.IntN(filler)))
		for k := range sharedCalls {
			body += fmt.Sprintf("  %%v%d = call i32 @shared(i32 %%v%d)\n", k+1, k)
		}
		values[i] = int(word[0]) + int(word[1]) + sharedCalls
		if i < families {
			body += "  %e = add i32 0, 0\n"
		} else {
			body += fmt.Sprintf("  %%e = call i32 @f%d()\n", i-families)
			values[i] += values[i-families]
		}
		bodies[i] = body + fmt.Sprintf("  %%r = add i32 %%e, %%v%d\n  ret i32 %%r\n}\n", sharedCalls)
	}
	random.Shuffle(count, func(i, k int) { bodies[i], bodies[k] = bodies[k], bodies[i] })
	text += strings.Join(bodies, "") + "define i32 @main() {\n  %s0 = add i32 0, 0\n"
	for i := range families {
		text += fmt.Sprintf("  %%c%[1]d = call i32 @f%[2]d()\n  %%s%[3]d = add i32 %%s%[1]d, %%c%[1]d\n", i, count-1-i, i+1)
		status += values[count-1-i]
	}
	return text + fmt.Sprintf("  %%s = and i32 %%s%d, 63\n  ret i32 %%s\n}\n", families), status % 64
}

// loadedBytes is the size of the program's sections.
func (b workbench) loadedBytes() (size uint64) {
	file, err := elf.Open(b.program())
	require.NoError(b, err)
	defer file.Close()
	for _, s := range file.Sections {
		if s.Flags&elf.SHF_ALLOC != 0 {
			size += s.Size
		}
	}
	return size
}

func (b workbench) programBytes() []byte {
	data, err := os.ReadFile(b.program())
	require.NoError(b, err)
	return data
}

func (b workbench) scatteredObject(seed uint64, filler int, flags string) (object string, status int) {
	text, status := scattered(seed, filler)
	return b.gen(b.write("scattered.ll", text), "scattered.o", "-c -mcmodel=large -ffunction-sections "+flags), status
}

func TestOrderingShrinksPrograms(t *testing.T) {
	for _, c := range []struct {
		cpu    *judge.CPU
		flags  string
		filler int
		// least is a floor on the bytes saved.
		least uint64
	}{
		{judge.M68k, "-fno-pic", 700, 700}, {judge.M68k, "-fPIE", 700, 2000}, {judge.M68k, "-fno-pic", 2, 20},
		{judge.MIPS, "-fPIE", 1000, 2000}, {judge.H8300H, "", 2, 20},
	} {
		t.Run(c.cpu.Name+c.flags, func(t *testing.T) {
			b := newWorkbench(t, c.cpu)
			object, status := b.scatteredObject(1, c.filler, c.flags)
			b.quietlyExits(status, "--runtime", "-O1", "--no-order-for-reach", object)
			given := b.loadedBytes()
			b.quietlyExits(status, "--runtime", "-O1", "--threads=1", object)
			assert.LessOrEqual(t, b.loadedBytes()+c.least, given)
			alone := b.programBytes()
			b.link("--runtime", "-O1", "--threads=8", "--order-for-reach", object)
			assert.True(t, string(alone) == string(b.programBytes()), "the order depends on the workers")
		})
	}
}

func TestOrderingIsNeverWorse(t *testing.T) {
	for seed := range uint64(number(t, "CMODEL_SEEDS", 8)) {
		random := rand.New(rand.NewPCG(seed, 1))
		b := newWorkbench(t, []*judge.CPU{judge.M68k, judge.H8300S}[seed%2])
		object, status := b.scatteredObject(seed, 1<<random.IntN(9), []string{"-O2", "-Os"}[random.IntN(2)])
		require.Zero(t, b.link("--runtime", "--no-order-for-reach", object).Status)
		given := b.loadedBytes()
		b.quietlyExits(status, "--runtime", object)
		assert.LessOrEqual(t, b.loadedBytes(), given, "seed %d", seed)
	}
}

func TestProgramsAreOrderedWithoutFunctionSections(t *testing.T) {
	b := newWorkbench(t, judge.M68k)
	text, status := scattered(1, 700)
	module := b.write("scattered.ll", text)
	b.gen(module, "program", "--exe --no-order-for-reach")
	given := b.loadedBytes()
	b.gen(module, "program", "--exe -Wl,--verify")
	assert.Less(t, b.loadedBytes()+700, given)
	assert.Equal(t, status, b.cpu.Run(t, b.program()).Status)
}

func TestOrderingLeavesWhatIsPrescribed(t *testing.T) {
	b := newWorkbench(t, judge.M68k)
	object, status := b.scatteredObject(1, 700, "-fno-pic")
	script := func(rules string) string {
		return "-T" + b.write("layout.ld", "SECTIONS { . = 0x10000; .text : { "+rules+
			" } .init : { *(.init) } .rodata : { *(.rodata*) } . = ALIGN(0x2000); .data : { *(.data*) } .bss : { *(.bss*) } }")
	}
	b.quietlyExits(status, script("*(.text .text.*)"), "--runtime", object)
	usual := b.programBytes()
	b.link(script("*(.text .text.*)"), "--runtime", "--no-order-for-reach", object)
	assert.True(t, string(usual) == string(b.programBytes()), "a script turns it off")
	for _, rule := range []string{"KEEP(*(.text .text.*))", "*(SORT(.text*))"} {
		b.link(script(rule), "--runtime", object)
		given := b.programBytes()
		b.quietlyExits(status, script(rule), "--runtime", "--order-for-reach", object)
		assert.True(t, string(given) == string(b.programBytes()), rule)
	}

	// Within its rules a script lets the rest move, but for what comes first.
	rules := script("*(.text.f1?) middle = .; *(.text .text.*)")
	b.link(rules, "--runtime", object)
	given, first := b.loadedBytes(), ""
	for i := 10; i < 20; i++ {
		if name := fmt.Sprint("f", i); b.address(name) == 0x10000 {
			first = name
		}
	}
	b.quietlyExits(status, rules, "--runtime", "--order-for-reach", object)
	assert.Less(t, b.loadedBytes(), given)
	assert.Equal(t, uint64(0x10000), b.address(first))
	for i := range 96 {
		assert.Equal(t, i/10 == 1, b.address(fmt.Sprint("f", i)) < b.address("middle"), i)
	}

	// Listed functions lead, and assembly still runs into its neighbour.
	head := b.as("head", ".text\n.globl head\nhead: nop")
	rest := b.as("rest", ".text\n.globl rest\nrest: rts")
	b.quietlyExits(status, "--runtime", "--symbol-ordering-file="+b.write("list", "f7\nf50\n"), object, head, rest)
	assert.Equal(t, b.address("f7")+b.symbol("f7").Size, b.address("f50"))
	assert.Less(t, b.address("f50"), b.address("shared"))
	assert.Equal(t, b.address("head")+4, b.address("rest"), "GNU as aligns each to four bytes")

	// If the new order fails the link, the given one is used.
	pin := b.write("pin.ld", `ASSERT(first > shared && first < shared + 32 && main > f0 && main > f1 && main > f2, "moved");`)
	b.quietlyExits(status, "--runtime", object, pin)

	b.quietlyExits(status, "--runtime", "-z", "separate-code", object)
	file, err := elf.Open(b.program())
	require.NoError(t, err)
	defer file.Close()
	code, err := file.Section(".text").Data()
	require.NoError(t, err)
	assert.NotContains(t, string(code), "0042\x00", "a string has become executable")
}

func TestOrderingMovesOtherCompilersFunctions(t *testing.T) {
	b := newWorkbench(t, judge.M68k)
	caller := b.ours("caller", "int far(int); int main(void) { return far(far(far(far(0)))) + 1; }", "")
	filler := b.as("filler", ".text\n.space 40000")
	callee := b.gcc("callee", "int far(int n) { return n + 2; }", "")
	b.quietlyExits(9, "--runtime", caller, filler, callee)
	assert.InDelta(t, b.address("main"), b.address("far"), 128)
}

// Disassemblers, maps and kept relocations all meet the strings that have moved.
func TestConstantsAmongCodeAreMarked(t *testing.T) {
	b := newWorkbench(t, judge.M68k)
	object, status := b.scatteredObject(1, 700, "-fno-pic -Os")
	b.quietlyExits(status, "--runtime", "--emit-relocs", "--cref", "-Map", b.path("map"), object)
	listing := judge.Run(t, b.cpu.Prefix+"objdump", "-d", "-m", "m68k:68000", b.program())
	b.says(listing, "<__constants>:")
	assert.NotContains(t, listing, ".short")
}

func TestFarCallsShareStubs(t *testing.T) {
	for _, c := range []struct {
		cpu    *judge.CPU
		flags  string
		filler int
	}{{judge.M68k, "-fno-pic", 1400}, {judge.M68k, "-fPIE", 1400}, {judge.H8300H, "", 8}} {
		t.Run(c.cpu.Name+c.flags, func(t *testing.T) {
			b := newWorkbench(t, c.cpu)
			args := []string{"--runtime", "--order-for-reach"}
			if c.cpu == judge.H8300H { // The default script has vectors, which are cheaper still.
				args = append(args, "-T", b.write("layout.ld", `SECTIONS { . = 0x100; .text : { *(.init) *(.text .text.*) }
					.rodata : { *(.rodata*) } .data : { *(.data*) } .bss : { *(.bss*) } }`))
			}
			quick, status := b.scatteredObject(1, c.filler, c.flags)
			b.quietlyExits(status, append(args, quick)...)
			assert.NotContains(t, string(b.programBytes()), "__stub_to_", "only code for size takes the detour")
			unshared := b.loadedBytes()

			small, _ := b.scatteredObject(1, c.filler, c.flags+" -Os")
			b.quietlyExits(status, append(args, small)...)
			assert.Positive(t, b.symbol("__stub_to_"+map[*judge.CPU]string{judge.H8300H: "_"}[c.cpu]+"shared").Size)
			assert.Less(t, b.loadedBytes()+100, unshared)
		})
	}
}

// Each group of an object has a site table of its own.
func TestManySiteTablesInOneObject(t *testing.T) {
	b := newWorkbench(t, judge.M68k)
	text, status := scattered(1, 2)
	for i := range 24 {
		text = strings.Replace(text, fmt.Sprintf("define i32 @f%d() noinline", i),
			fmt.Sprintf("$f%[1]d = comdat any\ndefine linkonce_odr i32 @f%[1]d() noinline comdat", i), 1)
	}
	b.quietlyExits(status, "--runtime", "--threads=1", b.gen(b.write("groups.ll", text), "groups.o", "-c"))
}
