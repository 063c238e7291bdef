// Counting the instructions that a workload executes.

package corpus

import (
	_ "embed"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// FixedLuaSeed keeps the clock and addresses out of Lua's hashes, which would move its count by half a percent.
const FixedLuaSeed = "-Dluai_makeseed(L)=0"

//go:embed plugin/count.c
var countingPlugin string

// simulated finds the count in what GDB's simulator says of a run.
var simulated = regexp.MustCompile(`\n*#instructions executed +(\d+)`)

// Count runs a build of the workload in the emulator, and returns its instructions and what it prints.
func (w Workload) Count(cpu *judge.CPU, program string) (instructions uint64, output string, err error) {
	if !strings.HasPrefix(cpu.Emulator[0], "qemu-") {
		return simulate(cpu, program)
	}
	plugin, err := Cached("count.so", []string{countingPlugin}, func(path string) error {
		compile := judge.Cmd([]string{"gcc", "-O2", "-shared", "-fPIC", "-x", "c", "-", "-o", path})
		compile.Stdin = countingPlugin
		return judge.Do(compile)
	})
	if err != nil {
		return 0, "", err
	}
	qemu, err := judge.Find(cpu.Emulator[0])
	if err != nil {
		return 0, "", err
	}
	// The C library's start-up code reads the environment.
	command := judge.Cmd([]string{"env", "-i", qemu, "-plugin", plugin}, cpu.Emulator[1:], []string{program}, w.Args)
	command.Stdin = w.Stdin
	result, err := command.Run()
	if err != nil {
		return 0, "", err
	}
	if result.Status != 0 {
		return 0, "", &judge.ExitError{Command: command, Result: result}
	}
	instructions, err = strconv.ParseUint(result.Stderr[strings.LastIndexByte(result.Stderr, '\n')+1:], 10, 64)
	return instructions, result.Stdout, err
}

func simulate(cpu *judge.CPU, program string) (instructions uint64, output string, err error) {
	printed, err := judge.Cmd(cpu.Emulator, []string{"-v", program}).Output()
	if err != nil {
		return 0, "", err
	}
	at := simulated.FindStringSubmatchIndex(printed)
	if at == nil {
		return 0, "", fmt.Errorf("%s gives no count of instructions", cpu.Emulator[0])
	}
	// Its first line names the program.
	_, output, _ = strings.Cut(printed[:at[0]], "\n")
	instructions, err = strconv.ParseUint(printed[at[2]:at[3]], 10, 64)
	return instructions, output, err
}
