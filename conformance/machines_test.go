// Programs on emulated consoles and boards, which have no Linux.

package conformance

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// bootLimit is wall time, on a host that may be busy.
const bootLimit = 2 * time.Minute

const examples = "../examples/consoles/"

var cpuOf = map[*judge.Machine]*judge.CPU{
	judge.MegaDrive: judge.M68k, judge.AtariST: judge.M68k, judge.Amiga: judge.M68k,
	judge.PlayStation: judge.MIPSEL, judge.Malta: judge.MIPS, judge.GameCube: judge.PowerPC, judge.PReP: judge.PowerPC,
}

// buildFor has the machine's own target overrule that of its CPU.
func buildFor(t *testing.T, m *judge.Machine, program string, args ...string) error {
	if m == judge.MegaDrive {
		args = append(args, "-T", examples+"megadrive.ld")
	}
	return judge.Do(tools(t).CC(cpuOf[m], m.Flags, args, []string{"-o", program}))
}

// boot builds a program, and returns what it has printed by the time of its last words.
func boot(t *testing.T, m *judge.Machine, last, args string) string {
	t.Helper()
	if m.Slow && !full {
		t.Skip("slow: set CMODEL_FULL=1")
	}
	program := filepath.Join(t.TempDir(), "program")
	judge.Check(t, buildFor(t, m, program, strings.Fields(args)...))
	printed, err := m.Run(program, last, bootLimit)
	judge.Check(t, err)
	return printed
}

func TestConsoleExamples(t *testing.T) {
	for m, want := range map[*judge.Machine]string{
		judge.MegaDrive:   "60 frames on the Mega Drive\n",
		judge.AtariST:     "Falcon ST STE TT from Atari\n",
		judge.Amiga:       "Hello, Agnus\nHello, Denise and Paula\n2 greetings from the Amiga\n",
		judge.PlayStation: "16 frames on the PlayStation\n",
		judge.GameCube:    "1.414213562 from the GameCube\n",
	} {
		t.Run(m.Name, func(t *testing.T) {
			assert.Contains(t, boot(t, m, want[len(want)-6:], "-Os "+examples+m.Name+".c"), want)
		})
	}
}

func TestConsoleServices(t *testing.T) {
	for _, c := range []struct {
		machine *judge.Machine
		flags   string
	}{
		{judge.AtariST, "-DTOS -DALIGN=8"}, {judge.AtariST, "-DALIGN=4096"}, {judge.AtariST, "-fPIC -DALIGN=256"},
		{judge.Amiga, "-DALIGN=8"}, {judge.PlayStation, ""}, {judge.GameCube, ""},
	} {
		t.Run(c.machine.Name+c.flags, func(t *testing.T) {
			printed := boot(t, c.machine, "served\n", "-O1 -Wno-atomic-alignment testdata/machines/services.c "+c.flags)
			assert.Contains(t, printed, "heap 42 1 1 1: all served\n")
			assert.NotContains(t, printed, "status ")
		})
	}
}

// Only hatari's 68020 and 68030 run stale code. The others show that the flush is one that the CPU has.
func TestChangedCodeIsFetched(t *testing.T) {
	for _, c := range []struct {
		machine               *judge.Machine
		flags, emulator, want string
	}{
		{judge.AtariST, "", "--cpulevel 0", "fresh 3"},
		{judge.AtariST, "-DCACR=1", "--cpulevel 2", "stale 1, fresh 3"},
		{judge.AtariST, "-DCACR=1", "--cpulevel 3", "stale 1, fresh 3"},
		{judge.AtariST, "-DCACR=0x80008000", "--cpulevel 4", "fresh 3"},
		{judge.Amiga, "", "--cpu=68020", "fresh 3"},
		{judge.PlayStation, "-DPLAYSTATION", "", "service 44"},
		{judge.Malta, "-DMALTA", "", "fresh 3"},
	} {
		t.Run(c.machine.Name+c.emulator, func(t *testing.T) {
			if c.machine.Slow && !full {
				t.Skip("slow: set CMODEL_FULL=1")
			}
			program := filepath.Join(t.TempDir(), "program")
			judge.Check(t, buildFor(t, c.machine, program, strings.Fields("-O1 testdata/machines/caches.c "+c.flags)...))
			printed, err := c.machine.With(c.emulator).Run(program, "fetched\n", bootLimit)
			judge.Check(t, err)
			assert.Contains(t, printed, c.want)
		})
	}
}

func TestBareMIPS1AsksHowToFlush(t *testing.T) {
	err := buildFor(t, judge.Malta, filepath.Join(t.TempDir(), "program"), "-march=r3000", "testdata/machines/caches.c")
	assert.ErrorContains(t, err, "define void __clear_cache(")
}

func TestInterruptsChangeNothing(t *testing.T) {
	for _, c := range []struct {
		machine *judge.Machine
		flags   string
	}{
		{judge.MegaDrive, "-DMEGADRIVE"}, {judge.PlayStation, "-DPLAYSTATION"}, {judge.Malta, ""},
		{judge.PReP, ""}, {judge.PReP, "-mcpu=405"},
	} {
		variants := []string{"-O2", "-O2 -DLEAF"}
		if full {
			variants = append(variants, "-O0", "-Os -DLEAF -fno-omit-frame-pointer")
		}
		for _, variant := range variants {
			t.Run(strings.TrimSpace(c.machine.Name+" "+c.flags)+" "+variant, func(t *testing.T) {
				printed := boot(t, c.machine, "interrupts\n", "testdata/machines/interrupts.c "+c.flags+" "+variant)
				assert.Regexp(t, `\b0 wrong after`, printed)
			})
		}
	}
}

// The manual's word on what these emulators can show rests on this test.
func TestEmulatorsAreStrict(t *testing.T) {
	t.Run("load delay", func(t *testing.T) {
		source := judge.WriteFile(t, "main.c", `#include <stdio.h>
int sees_old_value(void);
int main(void) { printf("old %d.\n", sees_old_value()); }`)
		assert.Contains(t, boot(t, judge.PlayStation, "the end\n", source+" testdata/machines/delay.s "+reporter(t)), "old 1.")
	})
	t.Run("odd address", func(t *testing.T) {
		source := judge.WriteFile(t, "main.c", `#include <stdio.h>
#include <stdlib.h>
static void caught(void) { puts("fault."); exit(0); }
unsigned long _mask_interrupts(void);
int main(void) {
	static long words[2];
	_mask_interrupts();
	*(void (*volatile *)(void))12 = caught;
	char *volatile odd = (char *)words + 1;
	*(volatile short *)odd = 1;
	puts("no fault.");
}`)
		assert.Regexp(t, `(?m)^fault\.`, boot(t, judge.AtariST, "fault.\n", source))
	})
}

// reporter returns a source whose _exit prints whether the status is zero.
func reporter(t *testing.T) string {
	return judge.WriteFile(t, "exit.c", `long _write(int, const void *, unsigned);
void _exit(int status) {
	static const char good[] = "ended well; the end\n", bad[] = "ended badly; the end\n";
	status ? _write(1, bad, sizeof bad - 1) : _write(1, good, sizeof good - 1);
	for (;;) {}
}`)
}

// qemu lets a 68000 use an odd address, and has no load delay.
func TestTortureOnMachines(t *testing.T) {
	const sampleSize, fullSample = 3, 100
	for _, m := range []*judge.Machine{judge.AtariST, judge.PlayStation} {
		t.Run(cpuOf[m].Name, func(t *testing.T) {
			exit := reporter(t)
			jobs := tortureJobs(t, setting{}, sampleSize, func(w corpus.Workload, dir string) (outcome, error) {
				program, p := filepath.Join(dir, programName), w.Units[0]
				if _, err := w.IR(corpus.Options{CPU: cpuOf[m]}); err != nil {
					return unlessRejected(err)
				}
				if err := buildFor(t, m, program, slices.Concat(p.Flags, p.BareFlags, []string{"-O2", "-w", p.Path, exit})...); err != nil {
					return outcome{refused, "it does not build", err.Error()}, nil
				}
				printed, err := m.Run(program, "; the end\n", bootLimit)
				if missing, _ := errors.AsType[*judge.MissingError](err); missing != nil {
					return outcome{}, err
				} else if err != nil || !strings.Contains(printed, "ended well;") {
					return excused(t, w, outcome{wrong, "it fails", fmt.Sprint(printed, err)}), nil
				}
				return outcome{verdict: passed}, nil
			})
			// An emulator takes too long to start for all of them.
			step := max(len(jobs)/fullSample, 1)
			var sample []job
			for group := range slices.Chunk(jobs, step) {
				sample = append(sample, group[0])
			}
			sweep(t, sample)
		})
	}
}
