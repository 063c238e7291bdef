package assembler

// Whole files: what gcc writes, and the tests of GNU as.

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// sample returns all files in the full form, and else a few of them.
func sample(t *testing.T, few int, pattern ...string) (files []string) {
	path, err := judge.CachePath(pattern...)
	require.NoError(t, err)
	all, _ := filepath.Glob(path)
	if all == nil {
		judge.Check(t, &judge.MissingError{Name: path})
	}
	step := len(all)/few + 1
	if n, err := strconv.Atoi(os.Getenv("CMODEL_SAMPLE")); err == nil {
		step = n
	} else if os.Getenv("CMODEL_FULL") != "" {
		step = 1
	}
	for i := 0; i < len(all); i += step {
		files = append(files, all[i])
	}
	return files
}

// emptyCommon finds what GNU as for MIPS takes for small data even under -G0.
var emptyCommon = regexp.MustCompile(`\.comm\s+[^,]+,0,`)

func TestWhatGCCWritesGivesTheSameObject(t *testing.T) {
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		files := slices.Concat(sample(t, 3, "src", "gcc", "gcc", "testsuite", "gcc.c-torture", "execute", "*.c"),
			sample(t, 1, "src", "lua", "lvm.c"))
		same := 0
		for i, file := range files {
			flags := [][]string{{"-O0"}, {"-O2", "-g", "-fno-tree-vectorize"}}[(i+1)%2]
			if strings.HasPrefix(cpu.Name, "h8") {
				flags = flags[:1]
			}
			if cpu == judge.PowerPC { // GNU as branches over longer padding
				flags = append(flags, "-falign-loops=16")
			}
			text, err := judge.Cmd(cpu.GCC, flags, []string{"-w", "-S", "-o", "-", file}).Output()
			if object, _ := gnu(t, cpu, text); err != nil || object == nil {
				continue
			}
			if strings.HasPrefix(cpu.Name, "mips") && emptyCommon.MatchString(text) || departure(cpu, filepath.Base(file)) != "" {
				continue
			}
			if d := differenceFromGNU(t, cpu, text); assert.Empty(t, d, "%s %v", filepath.Base(file), flags) {
				same++
			}
		}
		assert.NotZero(t, same)
		t.Logf("%d of %d files give the same object", same, len(files))
	})
}

var suiteFolders = map[*judge.CPU]string{
	judge.X86: "i386", judge.AArch64: "aarch64", judge.PowerPC: "ppc", judge.M68k: "m68k", judge.MIPS: "mips",
	judge.H8300S: "h8300",
}

// departure says why a file must not, or need not, give the object of GNU as.
func departure(cpu *judge.CPU, name string) (reason string) {
	switch {
	case strings.HasPrefix(cpu.Name, "h8") && slices.Contains(strings.Fields(h8Differences), name):
		return "for the H8, GNU as drops the second label of a difference that it learns late"
	case name == "mips/fpxx-oddfpreg.s", cpu == judge.MIPS && name == "pr56205.c":
		return "GNU as leaves out the nop that MIPS I needs behind lwc1"
	case cpu == judge.MIPS && name == "elf/dwarf2-5.s":
		return "GNU as puts a microMIPS nop in padding that starts at an odd address, and so never runs"
	case name == "elf/ehopt0.s":
		return "GNU as shortens the instructions of a hand-written .eh_frame, which mean the same as they stand"
	}
	return ""
}

const h8Differences = "all/simple-forward.s all/x930509.s elf/section4.s pr70460.c"

func TestTheFilesOfGNUAsGiveItsBytesOrARefusal(t *testing.T) {
	for cpu, own := range suiteFolders {
		t.Run(cpu.Name, func(t *testing.T) {
			t.Parallel()
			var counts struct{ same, departs, refused, bothRefuse int }
			var refusals []string
			for _, folder := range []string{own, "all", "elf", "macros", "cfi"} {
				for _, file := range sample(t, 12, "src", "gastests", folder, "*.s") {
					if base := filepath.Base(file); folder == "mips" && base == "align.s" || base == "rept.s" {
						// These make objects of many megabytes, which takes GNU as minutes.
						continue
					}
					text, err := os.ReadFile(file)
					require.NoError(t, err)
					include := "-I" + filepath.Dir(file)
					opts := optionsFor(t, cpu, include)
					got, err := assemble(t, string(text), opts)
					require.NotContains(t, fmt.Sprint(err), "internal error", file)
					want, _ := gnu(t, cpu, string(text), include)
					switch name := folder + "/" + filepath.Base(file); {
					case want == nil:
						counts.bothRefuse += int(truth(err != nil))
					case err != nil:
						message, _, _ := strings.Cut(err.Error(), "\n")
						counts.refused, refusals = counts.refused+1, append(refusals, name+" "+message)
					default:
						d := difference(viewOf(t, want, opts.Target.CPU), viewOf(t, got, opts.Target.CPU))
						if reason := departure(cpu, name); reason != "" {
							counts.departs++
							assert.NotEmpty(t, d, "%s no longer differs because %s", name, reason)
						} else if assert.Empty(t, d, name) {
							counts.same++
						}
					}
				}
			}
			assert.NotZero(t, counts.same)
			if t.Logf("%+v", counts); os.Getenv("CMODEL_ONLY") == "lacking" {
				t.Log(strings.Join(refusals, "\n"))
			}
		})
	}
}

func TestRareDirectivesMeanWhatTheyMeanToGNUAs(t *testing.T) {
	for name, text := range map[string]string{
		"ampersand": ".macro m x\n.long &x&0, 7&1\n.endm\nm 4",
		"retained":  ".section .a,\"a\"\n.byte 1\n.section .a,\"aR\"\n.byte 2",
		"implied":   ".section .persistent.bss\n.zero 2\n.section .gnu.linkonce.p.x\n.byte 1",
		"ifunc":     ".type f,@gnu_indirect_function\nf: ret\n.size f,.-f\n.long f-.",
		"eqv":       "x: .long 0\nz == .-x\n.long z, z",
		"size":      ".long x@SIZE-1\nx: .zero 5\n.size x,5",
		"swinging":  ".data\n.byte 1,2,3\n.uleb128 2f-1f\n1: .zero 127\n.balign 2,9\n2: .byte 5\n.balign 4",
		"unwind": ".cfi_sections .eh_frame,.debug_frame\n.cfi_startproc\n" +
			".cfi_sections .debug_frame\nret\n.cfi_endproc",
	} {
		assert.Empty(t, differenceFromGNU(t, judge.X86, text), name)
	}
	for text, cpu := range map[string]*judge.CPU{
		".globl f .text\nf: .gpword f\n.set mips32r2\nli.d $f2,1.5\nli.d $f2,1.1\nli.d $4,1.1": judge.MIPS,
		".cfi_startproc\nnop\n.cfi_return_column 15\nnop\n.cfi_endproc":                        judge.AArch64,
		"br x\nbr.s 1f\njmp.l (%a1)\n1: jsrl x":                                                judge.M68k,
		".long f@fixup\n.byte 1\n.balign 16":                                                   judge.PowerPC,
	} {
		assert.Empty(t, differenceFromGNU(t, cpu, text), text)
	}
	for text, cpu := range map[string]*judge.CPU{
		"movq $x@SIZE,%rax": judge.X86, ".long .text@SIZE": judge.X86, ".abicalls\n.cpload $25": judge.MIPS,
		".arch i386": judge.X86, ".type f,@gnu_indirect_function\nf = 4": judge.X86, ".machine power7": judge.PowerPC,
		"add x0,x1,:dtprel_hi12:x": judge.AArch64,
		".set mips3\nld $2,0($4)":  judge.MIPS, ".set mips3\nand $2,$3,0x80000000": judge.MIPS,
	} {
		_, err := assemble(t, text, optionsFor(t, cpu))
		assert.Error(t, err, text)
	}
}
