package assembler

import (
	"bytes"
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// isFor reports whether a file of testdata/texts has the CPU in its name, or is for all.
func isFor(cpu *judge.CPU, file string) bool {
	family, _, _ := strings.Cut(filepath.Base(file), "-")
	return family == "all" || strings.HasPrefix(cpu.Name, family)
}

// A file's first line may give options.
func TestTextsGiveTheObjectOfGNUAs(t *testing.T) {
	files, err := filepath.Glob("testdata/texts/*.s")
	require.NoError(t, err)
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		for _, file := range files {
			if !isFor(cpu, file) {
				continue
			}
			if strings.HasPrefix(cpu.Name, "h8") && strings.HasSuffix(file, "all-data.s") {
				// GNU as for the H8 cannot calculate with the distance to a later label.
				continue
			}
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			flags := []string{"-Itestdata/texts"}
			if first, _, _ := strings.Cut(string(text), "\n"); strings.HasPrefix(first, "# -") {
				flags = append(flags, strings.Fields(first[1:])...)
			}
			assert.Empty(t, differenceFromGNU(t, cpu, string(text), flags...), file)

			opts := optionsFor(t, cpu, flags...)
			want, _ := assemble(t, string(text), opts)
			for _, variant := range []string{
				"\ufeff" + string(text), strings.ReplaceAll(string(text), "\n", "\r\n"),
				strings.TrimSpace(string(text)),
				strings.ReplaceAll(string(text), "\t", "    "), strings.ReplaceAll(string(text), "\n", " \t\n"),
			} {
				got, err := assemble(t, variant, opts)
				assert.NoError(t, err, file)
				assert.True(t, bytes.Equal(want, got), file)
			}
		}
	})
}

// Loads into a coprocessor are left out, since GNU as forgets their delay.
func TestRandomMIPSCodeIsReorderedAsGNUAsDoes(t *testing.T) {
	statements := strings.Split(
		`lw $R,4($R);sw $R,ext;addu $R,$R,$R;li $R,0x12345;mult $R,$R;mflo $R;mfhi $R;mtlo $R;div $R,$R,$R;`+
			`beq $R,$R,1f;bgez $R,1b;blt $R,$R,1f;jal ext;j ext;jr $R;jalr $R;1:;syscall;lwl $R,0($R);lwr $R,3($R);`+
			`mfc0 $R,$12;mtc0 $R,$12;mfc2 $R,$9;ctc2 $R,$5;swc2 $1,0($R);cop2 0x180001;rfe;nop;.word 1;`+
			`.set noreorder;.set reorder;.set reorder;here = .;`+
			`mtc1 $R,$f2;mfc1 $R,$f2;add.s $f2,$f2,$f4;add.d $f4,$f4,$f6;c.lt.s $f2,$f4;`+
			`bc1t 1f;cfc1 $R,$31;ctc1 $R,$31`,
		";")
	random := rand.New(rand.NewPCG(3, 4))
	for _, level := range []string{"mips1", "mips2", "mips32"} {
		text := ".set " + level + "\n1:\n"
		var runs []string
		for i := range 1500 {
			run := ""
			for range 4 {
				statement := statements[random.IntN(len(statements))]
				for strings.Contains(statement, "$R") {
					statement = strings.Replace(statement, "$R", fmt.Sprint("$", 2+random.IntN(3)), 1)
				}
				if statement != "rfe" || level == "mips1" {
					run += statement + "; "
				}
			}
			runs, text = append(runs, run), text+fmt.Sprintf("at%d: 1: %s.ascii \"\"; 1:\n", i, run)
		}
		text += "at1500:"
		opts := optionsFor(t, judge.MIPS)
		theirs, messages := gnu(t, judge.MIPS, text)
		require.NotNil(t, theirs, messages)
		ours, err := assemble(t, text, opts)
		require.NoError(t, err)
		wrong := differingStatements(t, runs, theirs, ours, opts)
		assert.Zero(t, len(wrong), "%s:\n%s", level, few(wrong, "\n"))
	}
}

func TestALoadIntoACoprocessorHasItsDelay(t *testing.T) {
	opts := optionsFor(t, judge.MIPS)
	got, err := assemble(t, "lwc1 $f2,0($2); add.s $f2,$f2,$f2", opts)
	require.NoError(t, err)
	want := judge.MIPS.Assemble(t, "lwc1 $f2,0($2); nop; add.s $f2,$f2,$f2")
	assert.Equal(t, want, viewOf(t, got, opts.Target.CPU).contents[".text"])
}

func TestTwoSlashesStartAComment(t *testing.T) {
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		opts := optionsFor(t, cpu)
		got, err := assemble(t, "// it's one\n.data // ; .byte 9\n.byte 8/2 // 2\n.ascii \"//\"", opts)
		require.NoError(t, err)
		assert.Equal(t, "\x04//", string(viewOf(t, got, opts.Target.CPU).contents[".data"][:3]))
	})
}

func TestANoBreakSpaceIsABlankOutsideStrings(t *testing.T) {
	const plain = "~call~é°~# a~comment\n.long~1,~x\n.ascii \"\u00a0\""
	want, err := assemble(t, strings.ReplaceAll(plain, "~", " "), optionsFor(t, judge.X86))
	require.NoError(t, err)
	got, err := assemble(t, strings.ReplaceAll(plain, "~", noBreakSpace), optionsFor(t, judge.X86))
	require.NoError(t, err)
	assert.Equal(t, want, got)
	assert.Contains(t, string(got), noBreakSpace)
}

func TestFaultsHaveTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"nop\n  movl $1, %eax, %ebx": "text.s:2:3: error: movl has no form",
		"f: vaddps %ymm0, %ymm1":     `text.s:1:4: error: the instruction "vaddps" is unknown for x86_64`,
		".quad 1 +":                  "text.s:1:10: error: expected a number or a symbol",
		".macro m x\n\n .byte \\x\n.endm\n m (1": "text.s:3:10: error: expected ')' at the end of the statement\n" +
			" .byte (1\ntext.s:5:2: note: in this use of m",
		"# 40 \"real.S\"\nnop\n.bite 1": `real.S:41:1: error: the directive ".bite" is unknown ` +
			`for x86_64 (did you mean .byte?)`,
		"a:\na:":       "text.s:2:1: error: a is already defined, at text.s:1:1",
		"jmp 1f":       "text.s:1:1: error: no label 1 comes after this",
		"nop\n.if 1\n": "text.s:2:1: error: this condition has no .endif",
		".rept 2\nnop": "text.s:1:1: error: this .rept has no .endr",
		"jrcxz 1f\n.space 128\n1:": "text.s:1:1: error: " +
			"the distance must lie between -128 and 127, and is 128",
		"a = b\nb = a\n.long a":                          "is defined by itself",
		".long x * 2":                                    "no relocation can express this, but x is not defined",
		".bss\n.byte 1":                                  "the section .bss can hold only zeros",
		".long 0\n.org 2":                                "text.s:2:1: error: cannot move back",
		".include \"absent.s\"":                          "cannot find absent.s",
		"\xff\xfen\x00":                                  "UTF-16",
		".cfi_startproc":                                 "text.s:1:1: error: this .cfi_startproc has no .cfi_endproc",
		".macro m\nm\n.endm\nm":                          PastLimit + "macros, repetitions and includes are nested",
		".rept 1<<40\nnop\n.endr":                        PastLimit + "macros, repetitions and includes make more",
		".macro m x\nm \\x\\x\\x\\x\n.endm\nm abc":       PastLimit + "macros, repetitions and includes make more",
		".include \"testdata/itself.inc\"":               PastLimit + "macros, repetitions and includes are nested",
		".space 1<<40":                                   PastLimit + "the object would be larger",
		".fill 1<<31,1,1":                                PastLimit + "the sections hold more",
		"a: .space b-a+1\nb:":                            PastLimit + "the size of this does not settle",
		".long " + strings.Repeat("(", 2*maxDepth) + "1": PastLimit + "the expression is nested",
	} {
		object, err := assemble(t, text, optionsFor(t, judge.X86))
		assert.ErrorContains(t, err, want, text[:min(len(text), 50)])
		assert.Empty(t, object)
	}
}

func lineRows(t *testing.T, object []byte) (rows []string) {
	f, err := elf.NewFile(bytes.NewReader(object))
	require.NoError(t, err)
	data, err := f.DWARF()
	require.NoError(t, err)
	unit, err := data.Reader().Next()
	require.NoError(t, err)
	table, err := data.LineReader(unit)
	require.NoError(t, err)
	for row := (dwarf.LineEntry{}); table.Next(&row) == nil; {
		rows = append(rows, fmt.Sprint(row.Address, " ", filepath.Base(row.File.Name), ":", row.Line,
			row.Column, row.IsStmt, row.Discriminator, row.EndSequence))
	}
	return rows
}

func TestLineTables(t *testing.T) {
	source := sample(t, 1, "src", "lua", "lstring.c")[0]
	for _, version := range []string{"-gdwarf-4", "-gdwarf-5"} {
		text := judge.Run(t, append(judge.X86.GCC[:1:1], "-O2", version, "-S", "-o", "-", source)...)
		want, _ := gnu(t, judge.X86, text)
		got, err := assemble(t, text, optionsFor(t, judge.X86))
		require.NoError(t, err)
		assert.Equal(t, lineRows(t, want), lineRows(t, got), version)
	}
	got, err := assemble(t, ".macro two\nnop\nnop\n.endm\nret\n\ntwo\n", optionsFor(t, judge.X86, "-g"))
	require.NoError(t, err)
	assert.Equal(t, []string{"0 text.s:5 0 true 0 false", "1 text.s:7 0 true 0 false", "3 text.s:7 0 true 0 true"},
		lineRows(t, got))
}

func FuzzAssemble(f *testing.F) {
	files, _ := filepath.Glob("testdata/texts/*.s")
	for _, file := range files {
		text, _ := os.ReadFile(file)
		for i, cpu := range judge.CPUs {
			if isFor(cpu, file) {
				f.Add(uint8(i), string(text))
			}
		}
	}
	f.Fuzz(func(t *testing.T, cpu uint8, text string) {
		opts := optionsFor(t, judge.CPUs[int(cpu)%len(judge.CPUs)])
		opts.ReadFile = nil
		err := Assemble(t.Context(), io.Discard, "text.s", text, opts)
		require.NotContains(t, fmt.Sprint(err), "internal error")
	})
}
