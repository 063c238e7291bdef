// Position-independent code uses the small-data register only where the start-up code sets it.

package conformance

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// The pointers show that code and data agree on each address. wide fits in no window.
const usesEveryKindOfData = `
int number = 7, zero, table[4] = {1, 2, 3, 4};
double real = 2.5;
char wide[70000] = {[69999] = 5};
const char *const names[] = {"no", "yes"};
int *volatile pointer = &zero;
volatile int which = 1;
extern int absent __attribute__((weak));
__attribute__((noinline)) static int first(const char *text) { return *text; }
int main(void) {
	zero = number + table[which];
	table[which + 1] = 20;
	real += which;
	return *pointer + table[2] + (int)(2 * real) + wide[69998 + which] + (first(names[which]) == 'y') + (&absent != 0);
}`

// A movingBase has the ways for start-up code to treat a CPU's small-data register.
type movingBase struct {
	cpu *judge.CPU
	// Between entry and exit, which calls main, goes one of the others.
	entry, finds, loads, spoils, exit string
}

var movingBases = []movingBase{
	{
		cpu:    judge.MIPS,
		entry:  ".globl __start\n__start: addiu $sp,$sp,-16\n",
		finds:  ".set noreorder\nbal 1f\nnop\n.word _gp-.\n1: lw $gp,0($ra)\nnop\naddu $gp,$gp,$ra\n.set reorder\n",
		loads:  "la $gp,_gp\n",
		spoils: "li $gp,0\n",
		exit:   "jal main\nmove $4,$2\nli $2,4001\nsyscall",
	},
	{
		cpu:    judge.PowerPC,
		entry:  ".globl _start\n_start: stwu 1,-16(1)\n",
		finds:  "bcl 20,31,1f\n1: mflr 13\naddis 13,13,_SDA_BASE_-1b@ha\naddi 13,13,_SDA_BASE_-1b@l\n",
		loads:  "lis 13,_SDA_BASE_@ha\naddi 13,13,_SDA_BASE_@l\n",
		spoils: "li 13,0\n",
		exit:   "bl main\nli 0,1\nsc",
	},
}

func usesWindow(report judge.Result) bool {
	return regexp.MustCompile(`-G auto +(pc32|\w+ slot) +(gp|small data) `).MatchString(report.Stdout)
}

func TestMovingCodeUsesABaseThatMoves(t *testing.T) {
	for _, m := range movingBases {
		t.Run(m.cpu.Name, func(t *testing.T) {
			b := newWorkbench(t, m.cpu)
			object := b.ours("main", usesEveryKindOfData, "-fPIE -G auto")
			check := func(want bool, args ...string) {
				t.Helper()
				report := b.exits(42, append(args, "--print-relax")...)
				assert.Equal(t, want, usesWindow(report), "%v\n%s", args, report.Stdout)
				assert.Empty(t, report.Stderr)
			}
			start := func(body string) string { return b.as("start", m.entry+body+m.exit) }
			check(true, object, "--runtime", "-pie")
			check(true, b.ours("small", usesEveryKindOfData, "-fPIE -G auto -mcmodel=small"), "--runtime", "-pie")
			check(false, object, "--runtime", "-pie", "--no-relax")
			check(false, b.ours("plain", usesEveryKindOfData, "-fPIE -G0"), "--runtime", "-pie")
			check(true, object, start(m.finds))
			check(false, object, start(m.loads))
			check(false, object, start(m.spoils))
			check(false, object, start(m.spoils), b.as("elsewhere", m.finds))

			judge.Run(t, b.cpu.Prefix+"ld", "-o", b.program(), object, start(m.spoils))
			assert.Equal(t, 42, b.cpu.Run(t, b.program()).Status)
		})
	}
}

func TestScriptsMayDefineAMovingBase(t *testing.T) {
	const script = `SECTIONS { . = SIZEOF_HEADERS; .text : { *(.init .text*) } .rodata : { *(.rodata*) }
		. = ALIGN(0x10000); .data : { *(.data*) } %s .sdata : { *(.sdata*) } .sbss : { *(.sbss*) } .bss : { *(.bss*) } }`
	b := newWorkbench(t, judge.MIPS)
	object := b.ours("main", usesEveryKindOfData, "-fPIE -G auto")
	for definition, moves := range map[string]bool{"_gp = ALIGN(16) + 0x7ff0;": true, "_gp = 0x28000;": false} {
		args := []string{object, "--runtime", "-pie", "-T", b.write("gp.ld", fmt.Sprintf(script, definition))}
		assert.Equal(t, moves, usesWindow(b.exits(42, append(args, "--print-relax")...)), definition)
		b.exits(42, append(args, "--no-relax")...)
	}
}

// A loader may run a program's code ahead of its entry point, and r13 is never a library's.
func TestDynamicCodeLeavesTheBaseAlone(t *testing.T) {
	m := movingBases[1]
	b := newWorkbench(t, m.cpu)
	objects := []string{b.ours("main", usesEveryKindOfData, "-fPIC -G auto"), b.as("start", m.entry+m.finds)}
	for _, output := range []string{"-shared", "-pie"} {
		report := b.link(append(objects, output, "-Bsymbolic", "--print-relax")...)
		require.Zero(t, report.Status, report.Stderr)
		assert.Contains(t, report.Stdout, "-G auto")
		assert.False(t, usesWindow(report), report.Stdout)
	}
}
