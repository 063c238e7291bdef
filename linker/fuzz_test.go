package linker_test

// Damaged input must give an error or an output, and never a panic or a hang.

import (
	"bytes"
	"debug/elf"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/linker/internal/archive"
)

const fuzzSource = `
extern int outside(void) __attribute__((weak)), elsewhere __attribute__((weak));
int tentative, seeded = 1, *pointer = &seeded;
#ifdef __aarch64__
__thread int own = 2;
static void *pick(void) { return outside; }
int chosen(void) __attribute__((ifunc("pick")));
#else
int own, chosen(void) __attribute__((weak));
#endif
__asm__(".pushsection .data.once,\"awG\",%progbits,once,comdat\n.weak once\nonce: .long 1\n.popsection");
__attribute__((constructor(200))) static void early(void) { own++; }
const char *_start(int i) { return outside() + chosen() + own + tentative + elsewhere ? "yes" : "no"; }
`

const fuzzScript = `ENTRY(_start)
MEMORY { rom (rx) : ORIGIN = 0x1000, LENGTH = 64K  ram (w!x) : o = 0x80000, l = 1M }
PHDRS { code PT_LOAD FILEHDR PHDRS; data PT_LOAD FLAGS(6); tls PT_TLS; }
SECTIONS {
  .text : ALIGN(16) SUBALIGN(4) { KEEP(*(SORT(.text*))) FILL(0xa1) . = ALIGN(8); LONG(SIZEOF(.data) / 2) *(.rodata*) } > rom :code = 0
  .tdata : { *(.tdata) } > ram AT> rom :data :tls
  .data : { first = .; *(EXCLUDE_FILE(*x.o) .data* .init_array*) PROVIDE(elsewhere = . + 4); } > ram :data
  .bss (NOLOAD) : AT(LOADADDR(.data) + 0x100) { *(.bss COMMON) . += DEFINED(n) ? n : 8; } > ram
  /DISCARD/ : { *(.comment) }
  ASSERT(first >= ORIGIN(ram), "low")
}
VERSION { V1 { global: _start; extern "C++" { a*; }; local: *; }; }
`

var fuzzModes = [][]string{
	{"--eh-frame-hdr", "--fix-cortex-a53-843419"},
	{"-shared", "--gc-sections", "-O1", "-M", "--cref"},
	{"-pie", "-z", "pack-relative-relocs", "-z", "notext"},
	{"--oformat=srec"},
	{"-r", "--whole-archive"},
	{"--icf=all", "--emit-relocs"},
}

// fuzzSeeds are objects, an archive and a shared library.
func fuzzSeeds(t testing.TB) (seeds [][]byte) {
	dir, source := t.TempDir(), judge.WriteFile(t, "seed.c", fuzzSource)
	for _, cpu := range []*judge.CPU{judge.AArch64, judge.M68k} {
		object := filepath.Join(dir, cpu.Name+".o")
		judge.Run(t, slices.Concat(cpu.GCC, []string{"-O2", "-g1", "-fPIC", "-fcommon", "-fasynchronous-unwind-tables", "-c", "-o", object, source})...)
		seeds = append(seeds, read(t, object))
	}
	members := filepath.Join(dir, "seed.a")
	judge.Run(t, judge.AArch64.Prefix+"ar", "rcs", members, filepath.Join(dir, "aarch64.o"))
	versions := judge.WriteFile(t, "versions", "V1 { *; };")
	library, _ := link(t, linker.Options{Args: []string{"-shared", "-n", "--version-script", versions}}, linker.Input{Data: seeds[0]})
	return append(seeds, read(t, members), library.Output)
}

// namesFiles keeps the fuzzer to its own input.
var namesFiles = regexp.MustCompile(`INPUT|GROUP|INCLUDE|STARTUP|!<thin>`)

type fuzzer struct{ user, object linker.Input }

func newFuzzer(t testing.TB, seeds [][]byte) fuzzer {
	user := assembled(t, judge.AArch64, "user.o", ".globl user\nuser: bl _start\nadrp x0, :got:seeded\n.data\n.quad pointer\n")
	return fuzzer{user, linker.Input{Name: "seed.o", Data: seeds[0]}}
}

func survive(t testing.TB, args []string, inputs ...linker.Input) (linked bool) {
	_, err := linker.Link(t.Context(), inputs, linker.Options{Args: args, Workers: 1})
	if err != nil {
		require.NotContains(t, err.Error(), "internal error")
		require.NotContains(t, err.Error(), "changed while it was being read")
	}
	return err == nil
}

func (z fuzzer) input(t *testing.T, data []byte, mode uint8) (linked bool) {
	if namesFiles.Match(data) {
		return false
	}
	inputs := []linker.Input{z.user, {Name: "fuzzed", Data: data}}
	if header, err := elffile.ReadHeader(data); err == nil && header.Machine != elf.EM_AARCH64 {
		inputs = inputs[1:]
	}
	return survive(t, fuzzModes[int(mode)%len(fuzzModes)], inputs...)
}

func (z fuzzer) script(t *testing.T, path string, text []byte, mode uint8) (linked bool) {
	if namesFiles.Match(text) {
		return false
	}
	require.NoError(t, os.WriteFile(path, text, 0o666))
	return survive(t, append([]string{"-T", path}, fuzzModes[int(mode)%len(fuzzModes)]...), z.object)
}

func FuzzObject(f *testing.F) {
	seeds := fuzzSeeds(f)
	for i, seed := range slices.Concat(seeds, compiledSeeds(f)) {
		if !archive.Is(seed) {
			f.Add(seed, uint8(i))
		}
	}
	z := newFuzzer(f, seeds)
	f.Fuzz(func(t *testing.T, data []byte, mode uint8) { z.input(t, data, mode) })
}

// FuzzArchive has members that are as small as can be, so that most changes hit the archive's own parts.
func FuzzArchive(f *testing.F) {
	dir := f.TempDir()
	member, long := filepath.Join(dir, "a.o"), filepath.Join(dir, "a name that needs the table.o")
	texts := map[string]string{member: ".globl _start\n_start: b seeded", long: ".globl seeded, pointer\npointer: seeded: ret"}
	for path, text := range texts {
		require.NoError(f, os.Rename(judge.AArch64.Object(f, text+"\n"), path))
	}
	for i, flags := range [][]string{{"rcs"}, {"rcS"}, {"rcs", "--format=bsd"}} {
		path := filepath.Join(dir, fmt.Sprint(i, ".a"))
		judge.Run(f, slices.Concat([]string{"llvm-ar-22"}, flags, []string{path, member, long})...)
		f.Add(read(f, path), uint8(i))
	}
	z := newFuzzer(f, fuzzSeeds(f))
	f.Fuzz(func(t *testing.T, data []byte, mode uint8) { z.input(t, data, mode) })
}

func FuzzScript(f *testing.F) {
	f.Add([]byte(fuzzScript), uint8(0))
	z, path := newFuzzer(f, fuzzSeeds(f)), filepath.Join(f.TempDir(), "fuzzed.ld")
	f.Fuzz(func(t *testing.T, text []byte, mode uint8) { z.script(t, path, text, mode) })
}

// TestDamage makes small changes, most of which get past the readers.
// CMODEL_DAMAGE sets their number.
func TestDamage(t *testing.T) {
	count := 2000
	if n, err := strconv.Atoi(os.Getenv("CMODEL_DAMAGE")); err == nil {
		count = n
	}
	seeds := fuzzSeeds(t)
	z, path := newFuzzer(t, seeds), filepath.Join(t.TempDir(), "damaged.ld")
	words := regexp.MustCompile(`[\w.*]+|\s+|.`).FindAll([]byte(fuzzScript), -1)
	linked := make([]int, len(seeds)+1)
	for i := range count {
		r, kind := rand.New(rand.NewPCG(1, uint64(i))), i%len(linked)
		var ok bool
		if mode := uint8(r.Uint32()); kind < len(seeds) {
			ok = z.input(t, damage(r, seeds[kind]), mode)
		} else {
			ok = z.script(t, path, scramble(r, words), mode)
		}
		if ok {
			linked[kind]++
		}
	}
	require.NotContains(t, linked, 0, "some kind of input never links, so its later passes go untried")
}

func damage(r *rand.Rand, seed []byte) []byte {
	data := slices.Clone(seed)
	for range 1 + r.IntN(4) {
		at := r.IntN(len(data))
		for tries := 0; data[at] == 0 && tries < 3; tries++ { // most fields are mostly zeros
			at = r.IntN(len(data))
		}
		switch r.IntN(4) {
		case 0:
			data[at] ^= 1 << r.IntN(8)
		case 1:
			data[at] = byte(r.IntN(32))
		case 2:
			data[at] = byte(r.Uint32())
		default:
			copy(data[at&^3:], bytes.Repeat([]byte{byte(-r.IntN(2))}, 4<<r.IntN(2)))
		}
	}
	return data
}

func scramble(r *rand.Rand, words [][]byte) []byte {
	extremes := []string{"0", "1", "3", "-1", "0xffffffff", "0x7fffffffffffffff", "0x8000000000000000", "0xfffffffffffffff0", ".", "*", ""}
	words = slices.Clone(words)
	for range 1 + r.IntN(3) {
		at := r.IntN(len(words))
		for tries := 0; tries < 30 && (len(words[at]) == 0 || words[at][0] > '9' || words[at][0] < '*'); tries++ {
			at = r.IntN(len(words))
		}
		if words[at] = words[r.IntN(len(words))]; r.IntN(3) > 0 {
			words[at] = []byte(extremes[r.IntN(len(extremes))])
		}
	}
	return bytes.Join(words, nil)
}
