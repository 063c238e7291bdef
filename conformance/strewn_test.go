// The large model always links: a program whose sections a script strews over
// the address space, at the edges of every reach, passes --verify and runs.

package conformance

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// A space is what a CPU's emulator lets a program use, and the ways to build one.
type space struct {
	start, size uint64
	threads     bool
	ways        []way
}

// A way is how a strewn program is compiled and linked.
type way struct {
	position, flags string
	// output is gcc's flag for a link with glibc, or empty for one with the runtime.
	output string
}

var (
	fixedWays   = []way{{position: "-fno-pic", flags: "-G0 -Os"}, {position: "-fno-pic", flags: "-G auto"}}
	runtimeWays = append([]way{{position: "-fPIE"}, {position: "-fPIE", flags: "-G auto"}}, fixedWays...)
	glibcWays   = slices.Concat(runtimeWays, []way{
		{position: "-fPIC", output: "-shared"},
		{position: "-fPIE", output: "-pie"},
		{position: "-fno-pic", output: "-no-pie"},
		{position: "-fPIC", output: "-static"},
	})
	staticPIE = way{position: "-fPIE", output: "-static-pie"}

	spaces = map[*judge.CPU]space{
		judge.AArch64: {0x400000, 14 << 30, true, append(slices.Clone(glibcWays), staticPIE)},
		judge.X86:     {0x400000, 14 << 30, true, append(slices.Clone(glibcWays), staticPIE)},
		judge.PowerPC: {0x400000, 0x60000000, true, glibcWays},
		judge.M68k:    {0x2000, 0x60000000, false, runtimeWays},
		judge.MIPS:    {0x400000, 0x60000000, false, runtimeWays},
		judge.MIPSEL:  {0x400000, 0x60000000, false, runtimeWays},
		judge.H8300H:  {0x100, 0xe00000, false, fixedWays},
		judge.H8300S:  {0x100, 0xe00000, false, fixedWays},
	}
)

func TestStrewn(t *testing.T) {
	for _, tg := range targets {
		t.Run(tg.cpu.Name, func(t *testing.T) {
			sp := spaces[tg.cpu]
			require.NotEmpty(t, sp.ways, "the CPU has no row in spaces")
			var programs []strewnProgram
			for _, w := range sp.ways {
				programs = append(programs, newStrewnProgram(newWorkbench(t, tg.cpu), sp, w))
			}
			seeds := 3 * len(programs)
			if full {
				seeds = 1000
			}
			var jobs []job
			for seed := 1; seed <= number(t, "CMODEL_SEEDS", seeds); seed++ {
				ordered := seed/len(programs)%2 == 1
				run := func(dir string) (outcome, error) { return programs[seed%len(programs)].try(dir, seed, ordered) }
				jobs = append(jobs, job{strconv.Itoa(seed), run})
			}
			sweep(t, choose(t, jobs, len(jobs), 0))
		})
	}
}

// A strewnProgram is compiled once, and linked in many layouts.
type strewnProgram struct {
	workbench
	way
	strewer
	// linker is a command, which passes on options that follow the prefix.
	linker  []string
	prefix  string
	objects []string
}

func newStrewnProgram(b workbench, sp space, w way) strewnProgram {
	const parts = 3
	p := strewnProgram{workbench: b, way: w, linker: tools(b.T).Ld("--runtime").Args}
	source := func(name string, flags ...string) corpus.Program {
		text, err := os.ReadFile(filepath.Join("testdata", "strewn", name+".c"))
		require.NoError(b, err)
		program, err := corpus.FromText("strewn-"+name, string(text), flags...)
		judge.Check(b, err)
		return program
	}
	var defines []string
	if b.cpu.Glibc { // For the others, clang's IR is the same either way.
		defines = append(defines, w.position)
	}
	if sp.threads {
		defines = append(defines, "-DTHREADS")
	}
	if w.output != "" {
		defines = append(defines, "-DGLIBC", "-funwind-tables")
	}
	for part := range parts {
		numbers := []string{fmt.Sprint("-DPART=", part), fmt.Sprint("-DNEXT=", (part+1)%parts)}
		ir, err := source("part", numbers...).IR(corpus.Options{CPU: b.cpu, Flags: defines})
		judge.Check(b, err)
		flags := "-c -mcmodel=large -ffunction-sections -fdata-sections " + w.position + " " + w.flags
		p.objects = append(p.objects, b.gen(ir, fmt.Sprintf("part%d.o", part), flags))
	}
	p.strewer = newStrewer(b, sp, p.objects)
	p.staticLibc = strings.HasPrefix(w.output, "-static")
	if w.position != "-fno-pic" && w.output != "-static" {
		p.strewer.start = 0
	}
	switch {
	case w.output != "":
		trace, err := source("trace", "-fPIC", "-fexceptions").GCCObject(corpus.Options{CPU: b.cpu})
		judge.Check(b, err)
		p.linker, p.prefix, p.objects = append(b.underGCC().command, w.output), "-Wl,", append(p.objects, trace)
	case w.position != "-fno-pic":
		p.linker = append(p.linker, "-pie")
	}
	return p
}

func (p *strewnProgram) try(dir string, seed int, ordered bool) (outcome, error) {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	script, program := filepath.Join(dir, "strewn.ld"), filepath.Join(dir, programName)
	text := p.script(random, ordered)
	if err := os.WriteFile(script, []byte(text), 0o644); err != nil {
		return outcome{}, err
	}
	options := []string{"-T", script, p.prefix + "--verify", "-o", program}
	if random.IntN(5) == 0 {
		options = append(options, p.prefix+"--no-relax")
	}
	if ordered {
		options = append(options, p.prefix+"--order-for-reach")
	}
	plan := []judge.Command{judge.Cmd(p.linker, options, p.objects)}
	if p.output == "-shared" {
		library := program
		program += "-main"
		plan = append(plan, judge.Cmd(p.cpu.GCC, []string{"-o", program, library}))
	}
	failure := func(v verdict, reason, detail string) (outcome, error) {
		reason = strings.Join(strings.Fields(fmt.Sprintln(reason, p.position, p.flags, p.output)), " ")
		return outcome{v, reason, fmt.Sprintf("%v\n%s\n%s", plan[0], detail, text)}, nil
	}
	for _, link := range plan {
		result, err := link.Run()
		if err != nil {
			return outcome{}, err
		}
		if result.Status != 0 {
			return failure(broken, "no link with", result.Stderr)
		}
	}
	if p.inspect != nil {
		if err := p.inspect(program); err != nil {
			return failure(wrong, "fails inspection with", err.Error())
		}
	}
	emulator, err := p.cpu.Emulate(runLimit, program)
	if err != nil {
		return outcome{}, err
	}
	result, err := emulator.Run()
	if err == nil && (result.Status != 0 || result.Stdout != "reached\n") {
		return failure(wrong, "misbehaves with", result.Ending+": "+result.Stdout+result.Stderr)
	}
	return outcome{verdict: passed}, err
}
