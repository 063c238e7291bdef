// Programs whose objects are first joined by cmodelld -r, in random groups.

package conformance

import (
	"debug/elf"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// joinAtRandom joins runs of objects, some of them joined before, until two are left.
// Their order stays, since it decides which references are short.
func (b workbench) joinAtRandom(seed uint64, objects []string, flags ...string) []string {
	random := rand.New(rand.NewPCG(seed, 0))
	objects = slices.Clone(objects)
	for step := 0; step == 0 || len(objects) > 2; step++ {
		first := random.IntN(max(len(objects)-1, 1))
		end := min(first+2+random.IntN(4), len(objects))
		joined := b.path(fmt.Sprintf("joined%d-%d.o", seed, step))
		judge.Check(b, judge.Do(tools(b.T).Ld(slices.Concat(flags, []string{"-r", "-o", joined}, objects[first:end])...)))
		objects = slices.Replace(objects, first, end, joined)
	}
	return objects
}

// loadedSize adds up the program's sections that have all of the flags.
func (b workbench) loadedSize(flags elf.SectionFlag) (size uint64) {
	file, err := elf.Open(b.program())
	require.NoError(b, err)
	defer file.Close()
	for _, s := range file.Sections {
		if s.Flags&flags == flags {
			size += s.Size
		}
	}
	return size
}

func TestPartialLinks(t *testing.T) {
	for i, tg := range targets {
		s := setting{target: tg, variant: variant{flags: "-mcmodel=large -g0 -fPIE", linker: cmodelld}}
		lua, sqlite := corpus.LuaScripts, corpus.SQLiteQueries
		if !tg.cpu.Glibc {
			s.variant, lua, sqlite = tg.variants[0], corpus.BareLuaScripts, corpus.BareSQLiteQueries
		}
		for _, c := range []struct {
			name     string
			load     func(rounds int) (corpus.Workload, error)
			inSample bool
		}{
			{"zlib", corpus.ZlibRoundTrip, tg.cpu == judge.M68k || tg.cpu == judge.MIPS},
			{"lua", lua, tg.cpu == judge.X86},
			{"sqlite", sqlite, false},
		} {
			if !named(c.name) && (len(only) > 0 || !full && !c.inSample) {
				continue
			}
			t.Run(tg.cpu.Name+"/"+c.name, func(t *testing.T) {
				w, err := c.load(1)
				judge.Check(t, err)
				if brief, ok := briefInputs[c.name]; ok && isH8(tg.cpu) {
					w.Stdin = brief
				}
				joinAndRun(newWorkbench(t, tg.cpu), s, w, uint64(i))
			})
		}
	}
}

func isH8(cpu *judge.CPU) bool { return cpu == judge.H8300H || cpu == judge.H8300S }

// briefInputs suit the H8's simulator, which would take minutes over the usual ones.
var briefInputs = map[string]string{
	"lua": `local words = {}
for word in ("the quick brown fox"):gmatch("%a+") do words[#words + 1] = word:upper() end
table.sort(words)
print(table.concat(words, ","), ("%.3f"):format(math.sqrt(2)), coroutine.wrap(math.max)(1, 1 << 40), pcall(error, "no"))`,
	"sqlite": `CREATE TABLE t(n INTEGER PRIMARY KEY, name TEXT UNIQUE);
INSERT INTO t VALUES (1, 'b'), (2, 'a'), (4, 'c');
SELECT upper(name), sum(n) OVER (ORDER BY name), n / 8.0 FROM t;
PRAGMA integrity_check;`,
}

// luaArguments serves the H8, whose programs start with none.
const luaArguments = `int __real_main(int, char **);
int __wrap_main(void) { return __real_main(2, (char *[]){"lua", "-", 0}); }`

func joinAndRun(b workbench, s setting, w corpus.Workload, seed uint64) {
	answer, ok, err := w.Answer(b.cpu, runLimit)
	judge.Check(b, err)
	require.True(b, ok, answer)
	modules, err := w.IR(s.options())
	judge.Check(b, err)
	const pieceCount = 16
	pieces, err := corpus.Split(modules[0], pieceCount)
	judge.Check(b, err)
	var objects []string
	for i, module := range append(pieces, modules[1:]...) {
		objects = append(objects, b.gen(module, fmt.Sprint("unit", i, ".o"), "-c "+s.flags))
	}
	bare := []string{"--runtime"}
	if w.Name == "lua" && isH8(b.cpu) {
		bare = append(bare, "--wrap=main", b.ours("arguments", luaArguments, s.flags))
	}
	run := func() {
		result, err := w.Run(b.cpu, b.program(), runLimit)
		judge.Check(b, err)
		require.Zero(b, result.Status, result.Stderr)
		require.Equal(b, answer, result.Stdout)
	}
	link := func(objects []string) (size uint64) {
		if b.cpu.Glibc {
			judge.Run(b, slices.Concat(b.underGCC().command, objects, []string{"-lm", "-Wl,--verify", "-o", b.program()})...)
		} else {
			result := b.link(slices.Concat(bare, objects)...)
			require.Zero(b, result.Status, result.Stderr)
		}
		return b.loadedSize(elf.SHF_ALLOC)
	}
	direct := link(objects)
	joined := link(b.joinAtRandom(seed, objects))
	b.Logf("%d bytes directly, %d joined", direct, joined)
	assert.LessOrEqual(b, joined, direct)
	run()

	// Under a script the code becomes one section, and must still shrink, though its parts cannot move.
	bare = append(bare, "--no-order-for-reach")
	link(objects)
	directCode := b.loadedSize(elf.SHF_EXECINSTR)
	merged := b.joinAtRandom(seed+1, objects, "-T", b.write("join.ld", "SECTIONS { .text : { *(.text .text.*) } }"))
	link(merged)
	assert.LessOrEqual(b, b.loadedSize(elf.SHF_EXECINSTR), directCode+directCode/200)
	run()
	if b.cpu.Glibc {
		judge.Run(b, slices.Concat(b.cpu.GCC, merged, []string{"-lm", "-o", b.program()})...)
		run()
	}
}

// The sections of cmodel and of gcc are joined, with addends beyond the reach of short fields.
func TestPartialLinksOfTwoCompilers(t *testing.T) {
	const unit = `static volatile char pad[0x9004] = {1};
static volatile int own = NUMBER;
int shared;
static const char *volatile text = "shared text" + NUMBER;
static __attribute__((noinline)) int first(void) { return own + pad[0] + pad[0x9003] - 1; }
static int (*volatile pointer)(void) = first;
int unitNUMBER(void) { shared++; return first() + pointer() + (*text == "shared text"[NUMBER]); }`
	const main = `int shared, unit1(void), unit2(void), unit3(void);
int main(void) { int sum = unit1() + unit2() + unit3(); return sum + shared; }`
	const status = 2*(1+2+3) + 3 + 3
	for _, tg := range targets {
		t.Run(tg.cpu.Name, func(t *testing.T) {
			b := newWorkbench(t, tg.cpu)
			source := func(n string) string { return strings.ReplaceAll(unit, "NUMBER", n) }
			flags := tg.variants[0].flags
			debug := "-g"
			if isH8(tg.cpu) {
				debug = "-g0" // that gcc's is for COFF
			}
			gcc := func(name, source string) string {
				judge.Check(t, b.cpu.CompileWithGCC(b.write(name+".c", source), b.path(name+".o"), "-O2", "-fcommon", debug))
				return b.path(name + ".o")
			}
			objects := []string{
				b.ours("one", source("1"), flags), gcc("two", source("2")), b.ours("three", source("3"), flags), gcc("main", main),
			}
			for seed, script := range []string{"", "SECTIONS { .text : { *(.text .text.*) } }"} {
				joined := b.joinAtRandom(uint64(seed), objects, "-T", b.write("join.ld", script))
				byGNU := slices.Concat(b.cpu.GCC, joined)
				if b.cpu.Glibc {
					judge.Run(t, slices.Concat(b.underGCC().command, joined, []string{"-Wl,--verify", "-o", b.program()})...)
					assert.Equal(t, status, b.cpu.Run(t, b.program()).Status)
				} else {
					joined = append([]string{b.start()}, joined...)
					b.exits(status, joined...)
					byGNU = b.cpu.Ld(joined...).Args
				}
				judge.Run(t, append(byGNU, "-o", b.program())...)
				assert.Equal(t, status, b.cpu.Run(t, b.program()).Status)
			}
		})
	}
}
