package relax_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

func wide(op isa.Op, imm int64, regs ...isa.Reg) isa.Inst {
	in := isa.Inst{Op: op, Mode: [2]uint8{a64.X}, Imm: imm}
	copy(in.R[:], regs)
	return in
}

func (f *function) systemCall(number int64) {
	f.emit(wide(a64.MOVZ, number, a64.X8), isa.Inst{Op: a64.SVC})
}

const write, exit = 64, 93

func run(t *testing.T, result *linked) judge.Result {
	path := filepath.Join(t.TempDir(), "program")
	require.NoError(t, os.WriteFile(path, result.Output, 0o755))
	return judge.AArch64.Run(t, path)
}

func assembled(t *testing.T, text string) []byte {
	object, err := os.ReadFile(judge.AArch64.Object(t, text))
	require.NoError(t, err)
	return object
}

func TestEachRungEndsWhereItsReachDoes(t *testing.T) {
	const start = 1 << 36
	for _, c := range []struct {
		ladder          string
		last, step      int64
		inside, outside string
	}{
		{"address", 1<<20 - 1, 1, "adr", "adrp"},
		{"address", -1 << 20, -1, "adr", "adrp"},
		{"address", 1<<32 - 1, 1, "adrp", "far"},
		{"address", -1 << 32, -1, "adrp", "far"},
		{"address by GOT", 1<<32 - 1, 1, "adrp", "got"},
		{"load or store", 1<<32 - 4, 4, "adrp", "far"},
		{"load or store", 8, 1, "adrp", "far"},
		{"call", 1<<27 - 4, 4, "direct", "adrp"},
		{"call", -1 << 27, -4, "direct", "adrp"},
		{"call", 1<<32 - 4, 4, "adrp", "far"},
		{"conditional branch", 1<<20 - 4, 4, "direct", "skip"},
	} {
		m := newModule(t, "aarch64")
		m.function(isa.Symbol{Name: "_start"}).refer(c.ladder, m.add(isa.Symbol{Name: "v"}), nil)
		for distance, want := range map[int64]string{c.last: c.inside, c.last + c.step: c.outside} {
			args := []string{fmt.Sprintf("-Ttext=%#x", start), fmt.Sprintf("--defsym=v=%#x", start+distance)}
			assert.Equal(t, want, linkedAs(mustLink(t, "", args, m.write(asmout.Object)).Sites[0]), "%s at %d", c.ladder, distance)
		}
	}
}

func TestAScaledOffsetNeedsAnAlignedAddend(t *testing.T) {
	for addend, want := range map[int64]string{4: "adrp", 5: "far", 6: "far"} {
		m := newModule(t, "aarch64")
		number := slices.IndexFunc(m.target.Ladders, func(l *models.Ladder) bool { return l != nil && l.Name == "load or store" })
		ladder := m.target.Ladders[number]
		ref := ladder.Example
		ref.Target, ref.Imm = m.add(isa.Symbol{Name: "v", Defined: true, Size: 16, Align: 16}), addend
		m.function(isa.Symbol{Name: "_start"}).site(number, len(ladder.Forms)-1, ref, nil)
		assert.Equal(t, want, linkedAs(mustLink(t, "", nil, m.write(asmout.Object)).Sites[0]), addend)
	}
}

func TestThreadLocalOffsetIsShortUpTo16MiB(t *testing.T) {
	const controlBlock = 16
	for ahead, want := range map[uint64]string{1<<24 - 1: "local-exec", 1 << 24: "far local-exec"} {
		m := newModule(t, "aarch64")
		m.add(isa.Symbol{Name: "ahead", Kind: isa.ThreadData, Defined: true, Size: ahead - controlBlock})
		v := m.add(isa.Symbol{Name: "v", Kind: isa.ThreadData, Binding: isa.Local, Defined: true, Size: 1})
		m.function(isa.Symbol{Name: "_start"}).refer("thread-local address in the program", v, nil)
		for _, object := range [][]byte{m.write(asmout.Object), assembled(t, string(m.write(asmout.Text)))} {
			assert.Equal(t, want, linkedAs(mustLink(t, "", nil, object).Sites[0]))
		}
	}
}

func TestFarAddressesAreRightAtEveryCarry(t *testing.T) {
	const start, siteSize, anchor = 0x400000, 19 * 4, 12 * 4
	m := newModule(t, "aarch64")
	f := m.function(isa.Symbol{Name: "_start"})
	var want []byte
	args := []string{fmt.Sprintf("-Ttext=%#x", start)}
	for _, carry := range []int64{0, 1 << 16, 1 << 32, 1 << 48, -1 << 16, -1 << 32, -1 << 48, -1 << 63} {
		for off := int64(-56); off <= 56; off += 4 {
			name, at := fmt.Sprint("v", len(want)), start+len(want)/8*siteSize+anchor
			address := uint64(int64(at) + carry + off)
			f.refer("address", m.add(isa.Symbol{Name: name}), func(int) int { return 2 })
			push := wide(a64.STR, -8, a64.X0, a64.X1)
			push.Mode[1] = a64.PreIndex
			f.emit(push)
			args, want = append(args, fmt.Sprintf("--defsym=%s=%#x", name, address)), append(binary.LittleEndian.AppendUint64(nil, address), want...)
		}
	}
	f.emit(wide(a64.MOVZ, 1, a64.X0), wide(a64.MOVZ, int64(len(want)), a64.X2))
	f.systemCall(write)
	f.systemCall(exit)
	entry := m.function(isa.Symbol{Name: "entry"})
	entry.emit(wide(a64.ADDI, 0, a64.X1, a64.SP), wide(a64.SUBI, 4096, a64.SP, a64.SP), isa.Inst{Op: a64.JUMP, Target: f.Symbol})
	args = append(args, "--entry=entry")

	cpu := judge.AArch64
	for _, object := range [][]byte{m.write(asmout.Object), assembled(t, string(m.write(asmout.Text)))} {
		path := judge.WriteFile(t, "far.o", string(object))
		assert.Equal(t, string(want), run(t, mustLink(t, "", args, object)).Stdout, "relaxed")
		assert.Equal(t, string(want), run(t, mustLink(t, "", append(args, "--no-relax"), object)).Stdout, "unrelaxed")
		assert.Equal(t, string(want), cpu.Run(t, cpu.Link(t, append(args, path)...)).Stdout, "GNU ld")
		judge.Run(t, append([]string{judge.LLD, "--image-base=0x300000", "-o", path + ".lld", path}, args...)...)
		assert.Equal(t, string(want), cpu.Run(t, path+".lld").Stdout, "lld")
	}
}

// sample has every kind of entry. It calls a function that jumps through a table, and exits with 42.
func sample(t *testing.T, extra ...isa.Inst) *module {
	m := newModule(t, "aarch64")
	m.options.Position = models.PIE
	value := m.add(isa.Symbol{Name: "value", Binding: isa.Local, Defined: true, Size: 4, Align: 4, Runs: []isa.Run{{Bytes: []byte{42}}}})
	start := m.function(isa.Symbol{Name: "_start"})
	near := m.function(isa.Symbol{Name: "near", Binding: isa.Local, Align: 32})
	pick := m.function(isa.Symbol{Name: "pick", Binding: isa.Local})

	start.Asm = []string{"add x5, x5, #1", "nop; .p2align 4"}
	start.emit(extra...)
	start.refer("call", near.Symbol, func(int) int { return 1 })
	start.systemCall(exit)

	near.refer("address by GOT", m.add(isa.Symbol{Name: "absent", Binding: isa.Weak}), nil)
	near.emit(isa.Inst{Op: a64.JUMP, Target: pick.Symbol})

	pick.Unwind, pick.Tables = true, []isa.Table{{Labels: []isa.Target{label(2), label(1)}}}
	dispatch := wide(isa.Dispatch, 0, a64.X0)
	dispatch.Target = isa.TableTarget.At(0)
	pick.emit(dispatch)
	pick.block()
	pick.refer("address", value, nil)
	pick.emit(wide(isa.DefineCFA, 16, a64.SP))
	pick.block()
	pick.emit(isa.Inst{Op: a64.JUMP, Target: label(3)})
	for range 20 {
		pick.refer("address", value, nil)
	}
	pick.block()
	pick.emit(wide(isa.DefineCFA, 0, a64.SP))
	pick.refer("load or store", value, nil)
	pick.emit(isa.Inst{Op: a64.RET})
	return m
}

func TestDistancesAndUnwindRowsFollowTheCode(t *testing.T) {
	m := sample(t)
	direct := mustLink(t, "", []string{"--print-relax"}, m.write(asmout.Object))
	assert.Equal(t, 42, run(t, direct).Status)
	assert.Regexp(t, `address +far +adr +21 +420\n`, direct.Report)
	assert.Equal(t, contents(t, direct), contents(t, mustLink(t, "", nil, assembled(t, string(m.write(asmout.Text))))))

	rows := judge.Run(t, judge.AArch64.Prefix+"readelf", "--debug-dump=frames", judge.WriteFile(t, "program", string(direct.Output)))
	var advances []string
	for _, match := range regexp.MustCompile(`advance_loc\d?: (\d+)`).FindAllStringSubmatch(rows, -1) {
		advances = append(advances, match[1])
	}
	assert.Equal(t, []string{"24", "84"}, advances)
}

// Every later release must link this object, which the first one wrote of sample.
func TestFormatVersion1(t *testing.T) {
	object, err := os.ReadFile("../../../testdata/released/v1/aarch64-sites.o")
	require.NoError(t, err)
	result := mustLink(t, "", nil, object)
	assert.Len(t, result.Sites, 24)
	assert.Equal(t, "adr", linkedAs(result.Sites[2]))
	assert.Equal(t, 42, run(t, result).Status)
}

func TestOnlyAssemblyOfUnknownSizeKeepsItsFunctionLong(t *testing.T) {
	all := len(mustLink(t, "", nil, sample(t).write(asmout.Object)).Sites)
	measured := sample(t, isa.Inst{Op: isa.Asm})
	for _, object := range [][]byte{measured.write(asmout.Object), assembled(t, string(measured.write(asmout.Text)))} {
		result := mustLink(t, "", nil, object)
		assert.Len(t, result.Sites, all)
		assert.Equal(t, 42, run(t, result).Status)
	}
	result := mustLink(t, "", nil, sample(t, isa.Inst{Op: isa.Asm, Imm: 1}).write(asmout.Assembled))
	assert.Len(t, result.Sites, 23)
	assert.Equal(t, "adr", linkedAs(result.Sites[1]))
	assert.Equal(t, 42, run(t, result).Status)
}

func TestPartialLinkWithForeignCode(t *testing.T) {
	cpu := judge.AArch64
	foreign := cpu.Object(t, ".p2align 8\n.globl foreign\nforeign: b 1f\n1: ret")
	joined, err := os.ReadFile(cpu.Link(t, "-r", judge.WriteFile(t, "ours.o", string(sample(t).write(asmout.Object))), foreign))
	require.NoError(t, err)
	result := mustLink(t, "", nil, joined)
	assert.Equal(t, 42, run(t, result).Status)
	symbols, err := open(t, result.Output).Symbols()
	require.NoError(t, err)
	addresses := map[string]uint64{}
	for _, sym := range symbols {
		addresses[sym.Name] = sym.Value
	}
	assert.Zero(t, addresses["foreign"]%256)
	assert.Less(t, addresses["foreign"]-addresses["_start"], uint64(768), "it has not moved")
}

func TestPositionIndependentSitesKeepTheirPromise(t *testing.T) {
	for position, want := range map[models.Position]string{models.Fixed: "adr", models.PIE: "got"} {
		m := newModule(t, "aarch64")
		m.options.Position = position
		m.function(isa.Symbol{Name: "_start"}).refer("address by GOT", m.add(isa.Symbol{Name: "port"}), nil)
		assert.Equal(t, want, linkedAs(mustLink(t, "", []string{"--defsym=port=0x400100"}, m.write(asmout.Object)).Sites[0]))
	}
	m := newModule(t, "aarch64")
	f := m.function(isa.Symbol{Name: "exported"})
	f.refer("call by GOT", f.Symbol, nil)
	for flag, byPLT := range map[string]bool{"-Bno-symbolic": true, "-Bsymbolic": false} {
		result := mustLink(t, "", []string{"-shared", "--verify", flag}, m.write(asmout.Object))
		assert.Equal(t, "direct", linkedAs(result.Sites[0]))
		assert.Equal(t, byPLT, open(t, result.Output).Section(".plt") != nil, flag)
	}
}

func TestEditedTextIsRefused(t *testing.T) {
	text := string(sample(t).write(asmout.Text))
	for _, edit := range [][2]string{
		{"\tret\n", "\tnop\n\tret\n"},
		{"movz\tx0", "movz\tx3"},
		{":prel_g3:value", ":prel_g3:near"},
		{":prel_g0_nc:value-4", ":prel_g0_nc:value+4"},
		{"b\tpick", "b\tnear"},
		{"b\t.L3_3", "b\t.L3_1"},
	} {
		require.Contains(t, text, edit[0])
		object := assembled(t, strings.Replace(text, edit[0], edit[1], 1))
		_, err := link(t, "", nil, object)
		assert.ErrorContains(t, err, "no longer matches its code", edit[1])
		_, err = linker.Link(t.Context(), []linker.Input{{Data: object}}, linker.Options{NoRelax: true})
		assert.NoError(t, err)
	}
}

func TestDamagedTablesNeverCrashTheLink(t *testing.T) {
	object := sample(t).write(asmout.Object)
	table := open(t, object).Section(".cmodel.sites")
	object[table.Offset]++
	_, err := link(t, "", nil, object)
	assert.ErrorContains(t, err, "version 3, from a newer cmodel")
	object[table.Offset]--

	for at := table.Offset; at < table.Offset+table.Size; at++ {
		for _, flip := range []byte{1, 4, 0x40, 0xff} {
			object[at] ^= flip
			if _, err := link(t, "", nil, object); err != nil {
				require.NotContains(t, err.Error(), "internal error", "byte %d ^ %#x", at-table.Offset, flip)
			}
			object[at] ^= flip
		}
	}
}

func TestOverflowNamesTheNextRung(t *testing.T) {
	for size, want := range map[models.Size]string{models.Small: "-mcmodel=medium or -mcmodel=large", models.Medium: "-mcmodel=large"} {
		m := newModule(t, "aarch64")
		m.options.Size = size
		f, v := m.function(isa.Symbol{Name: "_start"}), m.add(isa.Symbol{Name: "v", Size: 4})
		insts, err := m.model().Expand(nil, &f.Func, models.Address, isa.Inst{R: [4]isa.Reg{a64.X0}, Target: v})
		require.NoError(t, err)
		f.emit(insts...)
		_, err = link(t, "", []string{"--defsym=v=0x200000000"}, m.write(asmout.Object))
		assert.ErrorContains(t, err, "for the far form, compile a.o with cmodelgen "+want)
	}
}

// chain has addresses that each just reach across the next two. With topple
// the last falls short, and so pushes all others out of reach, one by one.
func chain(t testing.TB, length int, topple bool) []byte {
	const reach = 1<<20 - 4
	m := newModule(t, "aarch64")
	for i := range length + 2 {
		m.function(isa.Symbol{Name: fmt.Sprint("f", i)})
	}
	for i, f := range m.funcs {
		ref := wide(a64.ADR, reach-8, a64.X0)
		if ref.Target = isa.SymbolTarget.At(i + 2); i >= length {
			f.nops(1)
			continue
		}
		if topple && i == length-1 {
			ref.Imm += 4
		}
		f.site(1, 2, ref, nil)
	}
	return m.write(asmout.Object)
}

func TestChainStaysShortOnlyIfAllOfItCan(t *testing.T) {
	for topple, want := range map[bool]string{false: "adr", true: "adrp"} {
		for _, site := range mustLink(t, "", []string{"-e", "f0"}, chain(t, 5000, topple)).Sites {
			require.Equal(t, want, linkedAs(site), site.Function)
		}
	}
}

func BenchmarkChain(b *testing.B) {
	for _, length := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			inputs := []linker.Input{{Name: "chain.o", Data: chain(b, length, true)}}
			for b.Loop() {
				_, err := linker.Link(b.Context(), inputs, linker.Options{Args: []string{"-e", "f0"}})
				require.NoError(b, err)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*length), "ns/site")
		})
	}
}
