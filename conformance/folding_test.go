// --icf and --emit-relocs, on code that is also relaxed.

package conformance

import (
	"debug/elf"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// twins has pairs of functions. Those that end in 1 and 2 have the same bytes.
const twins = `#define APART __attribute__((noinline))
volatile int x = 1, y = 2;
APART int called1(void) { return x + 1; }
APART int called2(void) { return x + 1; }
APART int compared1(void) { return x + 2; }
APART int compared2(void) { return x + 2; }
APART int reader1(void) { return x + 3; }
APART int reader2(void) { return y + 3; }
APART int caller1(void) { return reader1() ^ x; }
APART int caller2(void) { return reader2() ^ x; }
APART int ring1(int n), ring2(int n);
APART int link1(int n) { return n ? ring1(n - 1) ^ y : x; }
APART int link2(int n) { return n ? ring2(n - 1) ^ y : x; }
APART int ring1(int n) { return link1(n) + y; }
APART int ring2(int n) { return link2(n) + y; }
int (*volatile pointers[])(void) = {compared1, compared2};
int main(void) {
	if (called1() + called2() != 4 || caller1() != 5 || caller2() != 4 || ring1(1) + ring2(x) != 6) return 1;
	return pointers[0] == pointers[1] ? 20 : 10;
}`

// linkAlone links with no C library.
func (b workbench) linkAlone(status int, args ...string) {
	b.Helper()
	b.exits(status, append([]string{"--runtime", "-no-pie"}, args...)...)
}

func TestFolding(t *testing.T) {
	for _, tg := range targets {
		t.Run(tg.cpu.Name, func(t *testing.T) {
			b := newWorkbench(t, tg.cpu)
			prefix := ""
			if tg.cpu == judge.H8300H || tg.cpu == judge.H8300S {
				prefix = "_"
			}
			folded := func() (names []string) {
				for _, name := range []string{"called", "compared", "reader", "caller", "ring"} {
					if b.address(prefix+name+"1") == b.address(prefix+name+"2") {
						names = append(names, name)
					}
				}
				return names
			}
			object := b.ours("twins", twins, tg.variants[0].flags+" -mcmodel=large -ffunction-sections")
			b.linkAlone(20, "--icf=all", object)
			assert.Equal(t, []string{"called", "compared", "ring"}, folded())
			b.linkAlone(10, "--icf=safe", object)
			assert.Equal(t, []string{"called", "ring"}, folded())
			b.linkAlone(10, "--icf=all", "--keep-unique="+prefix+"compared2", object)
			b.linkAlone(10, append(b.joinAtRandom(0, []string{object}), "--icf=safe")...)
			assert.Equal(t, []string{"called", "ring"}, folded())
		})
	}
}

// handlers has pairs of functions with the same code. Some differ in their exception tables.
const handlers = `#define APART extern "C" __attribute__((noinline))
volatile int last;
APART void raise_(int n) { if (n == 1) throw 1; if (n == 2) throw 'c'; }
struct Guard { ~Guard() { last = last + 1; } };
#define CATCH(name, type) APART int name(int n) { try { raise_(n); } catch (type) { return 7; } return 0; }
CATCH(same1, int) CATCH(same2, int)
CATCH(typed1, char) CATCH(typed2, long)
APART int guarded1(int n) { Guard g; raise_(n); return last; }
APART int guarded2(int n) { Guard g; raise_(n); return last; }
static int attempt(int (*volatile f)(int), int n) { try { return f(n); } catch (...) { return 1; } }
int main() {
	if (attempt(same1, 1) != 7 || attempt(same2, 1) != 7 || attempt(same2, 2) != 1) return 1;
	if (attempt(typed1, 2) != 7 || attempt(typed2, 2) != 1) return 2;
	return attempt(guarded1, 1) + attempt(guarded2, 1) + last;
}`

func TestFoldingWithExceptions(t *testing.T) {
	for _, cpu := range []*judge.CPU{judge.X86, judge.AArch64, judge.PowerPC} {
		b := newWorkbench(t, cpu)
		source := b.write("handlers.cpp", handlers)
		compile := func(compiler []string, output string, flags ...string) string {
			judge.Run(t, slices.Concat(compiler, flags, []string{"-O2", "-fPIE", source, "-o", b.path(output)})...)
			return b.path(output)
		}
		clang := append([]string{judge.Clang}, cpu.Clang()...)
		objects := []string{
			b.gen(compile(clang, "ours.ll", "-S", "-emit-llvm"), "ours.o", "-c -fPIE -mcmodel=large -ffunction-sections"),
			compile(clang, "clang.o", "-c", "-ffunction-sections"),
			compile(clang, "one-table.o", "-c", "-ffunction-sections", "-fno-unique-section-names"),
		}
		if cpu != judge.PowerPC { // which has no g++ here
			objects = append(objects, compile([]string{cpu.Prefix + "g++"}, "gcc.o", "-c", "-ffunction-sections", "-fno-ipa-icf"))
		}
		for _, object := range objects {
			what := cpu.Name + " " + filepath.Base(object)
			judge.Run(t, append(b.underGCC().command, object, "-lstdc++", "-Wl,--icf=all,--verify", "-o", b.program())...)
			assert.Equal(t, 4, cpu.Run(t, b.program()).Status, what)
			assert.Equal(t, b.address("same1"), b.address("same2"), what)
			assert.Equal(t, b.address("guarded1"), b.address("guarded2"), what)
			assert.NotEqual(t, b.address("typed1"), b.address("typed2"), what)
		}
	}
}

// Each kept relocation must give the bytes that the relaxed program has.
func TestKeptRelocations(t *testing.T) {
	for _, tg := range targets {
		t.Run(tg.cpu.Name, func(t *testing.T) {
			b := newWorkbench(t, tg.cpu)
			b.linkAlone(10, "--emit-relocs", b.ours("twins", twins, tg.variants[0].flags+" -mcmodel=large"))
			data, err := os.ReadFile(b.program())
			require.NoError(t, err)
			file, err := elffile.Read(data)
			require.NoError(t, err)
			symbols, err := file.Symbols(elf.SHT_SYMTAB)
			require.NoError(t, err)
			target, _ := models.Lookup(tg.cpu.Name)
			checked := 0
			for i := range file.Headers {
				h := &file.Headers[i]
				if h.Type != elf.SHT_RELA && h.Type != elf.SHT_REL {
					continue
				}
				section, explicit := &file.Headers[h.Info], h.Type == elf.SHT_RELA
				for entry := range slices.Chunk(file.Contents(h), int(h.EntrySize)) {
					r := file.ReadReloc(entry, explicit)
					info, sym := target.CPU.Relocs.Lookup(isa.Reloc(r.Type)), symbols.At(int(r.Symbol))
					if info == nil || info.To != isa.ToSymbol && info.To != isa.ToCallee || info.From > isa.FromRegion ||
						!explicit && symbols.Names.At(sym.Name) != "called1" { // other addends are not known
						continue
					}
					field := file.Contents(section)[r.Offset-section.Addr:][:info.Field.Size]
					want := slices.Clone(field)
					if !explicit {
						r.Addend = int64(info.Lead)
					}
					info.Field.Put(want, file.Order(), info.Value(sym.Value+uint64(r.Addend), r.Offset))
					assert.Equal(t, want, field, "%s at %#x", info.Name, r.Offset)
					checked++
				}
			}
			assert.Positive(t, checked)
		})
	}
}
