package codegen

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/codegen/internal/debug/di"
	"github.com/cmodelgen/cmodel/codegen/internal/debug/dwarf"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ipo"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/object/calltab"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/internal/survey"
	"github.com/cmodelgen/cmodel/models"
)

// Report describes a finished compilation.
type Report struct {
	// Warnings are in the order of the functions.
	Warnings []Warning
	// Phases is filled if [Options.Time] asks for it.
	Phases []Phase
}

// Phase is the time that all workers together spent on one pass.
type Phase struct {
	Name string
	Time time.Duration
}

// compilation is what the workers share.
type compilation struct {
	*Module
	opts   *Options
	model  *models.Model
	writer *asmout.Writer
	// program is nil unless the module goes through the thorough stage.
	program *ipo.Program
	survey  *survey.Compilation
	// debug is nil unless the module has debug information, and that is wanted.
	debug *di.Module

	// These are indexed like ir.Module.Funcs.
	fragments []*asmout.Fragment
	warnings  [][]Warning
	described []*dwarf.Function
	assembly  assemblyPositions
	// idle are the workers of the stage that has ended.
	idle []*worker
	// These sum up what each worker has.
	times []time.Duration
	calls calltab.Table
	// describing is the time that reading and writing debug information has taken.
	describing time.Duration
}

// Compile writes the module's code to out. It writes nothing unless every
// function compiles.
func (m *Module) Compile(ctx context.Context, out io.Writer, opts Options) (Report, error) {
	c, err := m.generate(ctx, &opts)
	if errors.Is(err, asmout.ErrNeedsText) {
		opts.Format = asmout.Assembled
		c, err = m.generate(ctx, &opts)
	}
	var leftOut []Warning
	if err != nil && ctx.Err() == nil && m.ir.Debug != nil && !opts.NoDebugInfo && !(opts.Check && isInternal(err)) {
		leftOut, opts.NoDebugInfo = append(leftOut, brokenDebugInfo(err)), true
		c, err = m.generate(ctx, &opts)
	}
	if err != nil {
		return Report{}, err
	}
	start := time.Now()
	err = c.writer.Write(out, slices.DeleteFunc(c.fragments, func(f *asmout.Fragment) bool { return f == nil }))
	if errors.Is(err, asmout.ErrSectionTooLarge) {
		opts.allCallsFar = true
		report, err := m.Compile(ctx, out, opts)
		report.Warnings = append(leftOut, report.Warnings...)
		return report, err
	}
	if err != nil {
		if _, inAssembly := errors.AsType[*asmout.AsmError](err); inAssembly && c.debug != nil {
			// Only without debug information does a statement know its place in the IR.
			opts.NoDebugInfo = true
			_, again := m.Compile(ctx, io.Discard, opts)
			return Report{}, cmp.Or(again, c.errorf("%v", err))
		}
		return Report{}, c.locateAssembly(err)
	}
	report := c.report(time.Since(start))
	report.Warnings = append(leftOut, report.Warnings...)
	return report, nil
}

// generate does all but write.
func (m *Module) generate(ctx context.Context, opts *Options) (*compilation, error) {
	c := &compilation{
		Module: m, opts: opts, times: make([]time.Duration, len(pipeline)), calls: calltab.Table{},
		fragments: make([]*asmout.Fragment, len(m.ir.Funcs)), warnings: make([][]Warning, len(m.ir.Funcs)),
	}
	err := c.open()
	if err == nil && m.ir.Debug != nil && !opts.NoDebugInfo {
		err = c.startDebugInfo()
	}
	if err == nil && (opts.Level != O0 || m.ir.NeedsInlining) && !m.ir.Optimized {
		err = c.optimizeModule(ctx)
	}
	if err != nil {
		return nil, err
	}
	if c.survey = private.Of(opts).Survey; c.survey != nil {
		c.survey.Model, c.survey.Funcs = c.model, make([]survey.Func, len(m.ir.Funcs))
	}
	if err := c.each(ctx, c.largestFirst(), (*worker).generate); err != nil {
		return nil, err
	}
	c.idle = nil
	c.recordCalls()
	if c.debug != nil {
		err = c.writeDebugInfo()
	}
	return c, err
}

func (c *compilation) report(writing time.Duration) Report {
	report := Report{Warnings: slices.Concat(c.warnings...)}
	if c.opts.Time {
		for i, spent := range c.times {
			if (pipeline[i].stage != thorough || c.program != nil) && (pipeline[i].name != "track" || c.debug != nil) {
				report.Phases = append(report.Phases, Phase{pipeline[i].name, spent})
			}
		}
		if c.debug != nil {
			report.Phases = append(report.Phases, Phase{"describe", c.describing})
		}
		report.Phases = append(report.Phases, Phase{"write", writing})
	}
	return report
}

func (c *compilation) open() error {
	options, err := c.Resolve(*c.opts)
	if err != nil {
		return err
	}
	options.NearInSection = !c.opts.allCallsFar
	if c.model, err = models.New(c.target, options, c.ir.Symbols); err != nil {
		return c.errorf("%v", err)
	}
	module := asmout.Module{Name: c.ir.Name, Asm: c.ir.Asm, Constructors: structors(c.ir.Constructors), Destructors: structors(c.ir.Destructors)}
	module.Protection = c.ir.Protection | c.opts.Hardening.Protection
	module.Assembler = c.opts.Assembler
	module.SplitText = c.opts.forProgram() || private.Of(c.opts).SplitText
	if c.writer, err = asmout.NewWriter(c.model, c.opts.Format, module); err != nil {
		return c.errorf("%v", err)
	}
	return nil
}

func structors(list []ir.Structor) (converted []asmout.Structor) {
	for _, s := range list {
		converted = append(converted, asmout.Structor(s))
	}
	return converted
}
