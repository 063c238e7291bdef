package assembler

// The options and directives that name a CPU or a way to assemble, and spellings that are easily misread.

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

type trial struct {
	cpu         *judge.CPU
	flags, text string
}

func TestOptionsAndRareSpellingsAgreeWithGNUAs(t *testing.T) {
	const (
		loads = "lw $2,0($3); addu $2,$2,$2; lw $2,0($3); addu $4,$4,$4; jr $31"
		moves = "mtc1 $2,$f0; add.s $f0,$f0,$f0; c.lt.s $f0,$f0; bc1t 1f; 1: mfc0 $2,$12; addu $2,$2,$2"
	)
	for _, c := range []trial{
		{judge.X86, "-mrelax-relocations=no", "mov x@gotpcrel(%rip),%rax; call *x@gotpcrel(%rip)"},
		{judge.X86, "-march=corei7+avx -mtune=k8", ".arch .sse4.2; .arch k8,jumps; ret; .p2align 4"},
		{judge.X86, "", "data16 push %fs; rex64 pop %gs; data16 enter $1,$2"},
		{judge.X86, "", ".sleb128 0x8000000000000000, 0xffffffffffffffff, 0-1, -1"},
		{judge.X86, "", `.irpc c,1,2 3; .ascii "\c"; .endr`},
		{judge.X86, "", `.ifc a + b,a+b; nop; .endif; .ifc a b,ab; ret; .endif; .ifc "a  b","a b"; ret; .endif`},
		{judge.X86, "", ".eqv e,x+1; .eqv f,e; x=1; .byte f; x=2; .byte f; .eqv d,.; .eqv g,d; .long g,g"},
		{judge.X86, "", "1: .eqv e,1b; .long e; 1: .long e; a: x=a; .rept 3; .long x; x=x+2; .endr"},
		{judge.M68k, "--base-size-default-16", "move.l (%a0,%d0),%d0; move.l (%a0,%d0.l),%d0; a: lea a(%pc,%d1),%a0"},
		{judge.M68k, "", "move.l (0.w,%a0),0.w(%a1); lea %a0@(0:w),%a1; move.l #1.l,%d0; add.w #1:w,%d0"},
		{judge.MIPS, "-O0", loads},
		{judge.MIPS, "-O1", loads},
		{judge.MIPS, "-O -O2", loads},
		{judge.MIPS, "--no-pad-sections", "nop"},
		{judge.MIPS, "", ".set arch=r3900;" + loads + "; .set mips0;" + loads},
		{judge.MIPS, "", ".set arch=vr4300;" + moves + "; .set mips3;" + moves},
		{judge.MIPS, "", "ld $2,x+0x7ffc($4); addiu $2,$3,late; late=0x8000"},
		{judge.PowerPC, "-m405", `mfdear 3; .machine push; .machine "440"; mfdear 3; .machine pop; mfdear 3`},
		{judge.PowerPC, "", "beq x; bl x+4; x=8"},
		{judge.H8300H, "", "bra 0x40\nbsr 0x1000"},
	} {
		assert.Empty(t, differenceFromGNU(t, c.cpu, c.text, strings.Fields(c.flags)...), "%s %s", c.flags, c.text)
	}
}

func TestWhatWouldGiveOtherBytesIsRefused(t *testing.T) {
	for want, c := range map[string]trial{
		"no option -mx86-used-note=yes": {judge.X86, "-mx86-used-note=yes", ""},
		"no option -mtune=i686":         {judge.X86, "-mtune=i686", ""},
		"for .arch .nonop":              {judge.X86, "", ".arch .nonop"},
		"for .arch nojumps":             {judge.X86, "", ".arch k8,nojumps"},
		"the upper half":                {judge.X86, "", ".octa 1<<63"},
		"for .machine power4":           {judge.PowerPC, "", ".machine power4"},
		"encode mfdear differently":     {judge.PowerPC, "-many", "mfdear 3"},
		"addiu cannot take this number": {judge.MIPS, "", "addu $2,$3,late; late=0x8000"},
	} {
		_, err := assemble(t, c.text, optionsFor(t, c.cpu, strings.Fields(c.flags)...))
		assert.ErrorContains(t, err, want)
	}
}

func TestPCRelativeCodeHasNoAddressesWhereADistanceWillDo(t *testing.T) {
	got, err := assemble(t, "jsr x; move.l x,%d0", optionsFor(t, judge.M68k, "--pcrel"))
	assert.NoError(t, err)
	want, _ := assemble(t, "jsr x(%pc); move.l x(%pc),%d0", optionsFor(t, judge.M68k))
	assert.Equal(t, want, got)
}
