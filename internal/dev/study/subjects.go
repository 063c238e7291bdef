package main

// The programs, and building and running each in every model.

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/models"
	"github.com/cmodelgen/cmodel/sizes"
)

// A subject is a workload whose first unit is measured. Any other only drives it.
type subject struct {
	corpus.Workload
	flags []string
	// isCXX says that it needs libstdc++, and so runs only with glibc.
	isCXX   bool
	scratch string
}

func loadSubjects(scratch string) ([]subject, error) {
	zlib, zlibErr := corpus.ZlibRoundTrip(1)
	lua, luaErr := corpus.LuaScripts(1)
	sqlite, sqliteErr := corpus.BareSQLiteQueries(1)
	analyser, analyserErr := corpus.LogAnalysis(scratch)
	return []subject{
		{Workload: zlib, scratch: scratch},
		{Workload: lua, scratch: scratch, flags: []string{corpus.FixedLuaSeed}},
		{Workload: sqlite, scratch: scratch},
		{Workload: analyser, scratch: scratch, isCXX: true},
	}, errors.Join(zlibErr, luaErr, sqliteErr, analyserErr)
}

func (s subject) measure(g group, peers *record) (lines []line, err error) {
	if s.isCXX && g.cpu == judge.H8300H { // It has no exceptions.
		return nil, nil
	}
	program, err := s.program(g.cpu)
	if err != nil {
		return nil, err
	}
	rows, err := sweep(program, sizes.Options{PIC: []bool{g.pic}})
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(rows); i += 2 {
		l := line{group: g, model: rows[i].Model, plain: figureOf(rows[i]), relaxed: figureOf(rows[i+1])}
		if !s.isCXX {
			if l.llc, l.gcc, err = peers.figures(s.Units[0], g, l.model); err != nil {
				return nil, err
			}
		}
		lines = append(lines, l)
	}
	if g.hasShortCalls() {
		program.LinkArgs = append(program.LinkArgs, "--no-order-for-reach")
		rows, err = sweep(program, sizes.Options{PIC: []bool{g.pic}, Models: []models.Size{models.Large}, Relax: []bool{true}})
		if err != nil {
			return nil, err
		}
		lines[len(lines)-1].unordered = figureOf(rows[0])
	}
	return lines, nil
}

func sweep(program sizes.Program, opts sizes.Options) ([]sizes.Row, error) {
	opts.Code.Workers = 1
	report, err := sizes.Sweep(context.Background(), []sizes.Program{program}, opts)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(report.Rows, func(r sizes.Row) bool { return r.NotRun != "" }); i >= 0 {
		return nil, fmt.Errorf("%s: %s", report.Rows[i].Flags, report.Rows[i].NotRun)
	}
	return report.Rows, nil
}

func figureOf(row sizes.Row) figure {
	if !row.OK {
		return figure{}
	}
	return figure{row.ModuleText[0], row.Instructions}
}

func (s subject) program(cpu *judge.CPU) (p sizes.Program, err error) {
	paths, err := s.IR(corpus.Options{CPU: cpu, Flags: s.flags})
	if err != nil {
		return p, err
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return p, err
		}
		module, err := codegen.Parse(path, text, cpu.Name)
		if err != nil {
			return p, err
		}
		p.Modules = append(p.Modules, module)
	}
	if s.isCXX && cpu.Glibc {
		p.Libc, p.LinkArgs = cmodel.SystemLibc, []string{"-lstdc++"}
	}
	if strings.HasPrefix(cpu.Emulator[0], "qemu-") && (cpu.Glibc || !s.isCXX) {
		p.Run = (&runner{subject: s, cpu: cpu}).run
	}
	return p, nil
}

// A runner counts the builds of one sweep, which must all print the same.
type runner struct {
	subject
	cpu *judge.CPU

	mutex   sync.Mutex
	printed string
}

// run does not mind imports: the programs call none for its result.
func (r *runner) run(_ context.Context, build sizes.Executable) (sizes.Execution, error) {
	key := []string{fmt.Sprintf("%x", sha256.Sum256(build.Program)), r.Stdin}
	record, err := corpus.CachedText(filepath.Join("counts", r.cpu.Name, r.Name+".txt"), key, func() (string, error) {
		file, err := os.CreateTemp(r.scratch, "program")
		if err != nil {
			return "", err
		}
		defer os.Remove(file.Name())
		// The emulator only reads it, so another thread's child cannot keep it busy.
		_, err = file.Write(build.Program)
		if err = errors.Join(err, file.Chmod(0o755), file.Close()); err != nil {
			return "", err
		}
		count, output, err := r.Count(r.cpu, file.Name())
		return fmt.Sprint(count, "\n", output), err
	})
	if err != nil {
		return sizes.Execution{}, err
	}
	count, output, _ := strings.Cut(record, "\n")
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if output == "" || r.printed != "" && output != r.printed {
		return sizes.Execution{}, errors.New("it prints nothing, or not what another build does")
	}
	r.printed = output
	instructions, err := strconv.ParseUint(count, 10, 64)
	return sizes.Execution{Instructions: instructions}, err
}
