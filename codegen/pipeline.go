package codegen

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/codegen/internal/debug/track"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/backend"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/flow"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/regalloc"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/bounds"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ipo"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/legalize"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/opt"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/prepare"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/printf"
	"github.com/cmodelgen/cmodel/internal/object/calltab"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/sched"
)

// pass is one step from a function's source to its fragment.
type pass struct {
	name  string
	run   func(*worker) error
	stage stage
	// leaves is the form that the function has afterwards.
	leaves form
}

type form uint8

const (
	ssaForm form = iota
	machineForm
	encodedForm
)

// stage is a set of the stretches of the pipeline. Between them, the functions
// of a module that no optimiser has seen wait for each other; any other module
// has no thorough stage.
type stage uint8

const (
	reading stage = 1 << iota
	thorough
	generating
)

var pipeline = []pass{
	{"load", (*worker).load, reading, ssaForm},
	{"convention", (*worker).followConvention, reading, ssaForm},
	{"hooks", (*worker).callHooks, reading, ssaForm},
	{"simplify", optional((*opt.Optimizer).Simplify), reading, ssaForm},

	{"inline", (*worker).inline, thorough, ssaForm},
	{"split", optional((*opt.Optimizer).Split), thorough, ssaForm},
	{"combine", optional((*opt.Optimizer).Combine), thorough, ssaForm},
	{"bounds", func(w *worker) error { return w.findBounds(false) }, thorough, ssaForm},
	{"thread", optional((*opt.Optimizer).Thread), thorough, ssaForm},
	{"recursion", optional((*opt.Optimizer).LoopRecursion), thorough, ssaForm},
	{"rotate", optional((*opt.Optimizer).Rotate), thorough, ssaForm},
	{"hoist", optional((*opt.Optimizer).Hoist), thorough, ssaForm},
	{"counters", optional((*opt.Optimizer).ShapeCounters), thorough, ssaForm},
	{"stores", optional((*opt.Optimizer).DropDeadStores), thorough, ssaForm},
	{"selects", optional((*opt.Optimizer).MakeSelects), thorough, ssaForm},
	{"tails", optional((*opt.Optimizer).MarkTailCalls), thorough, ssaForm},

	{"last-bounds", func(w *worker) error { return w.findBounds(true) }, generating, ssaForm},
	{"last-hooks", (*worker).callLastHooks, generating, ssaForm},
	{"printf", (*worker).fitPrintf, generating, ssaForm},
	{"pointers", optional((*opt.Optimizer).StepPointers), generating, ssaForm},
	{"handlers", (*worker).listHandlers, generating, ssaForm},
	{"byval", (*worker).copyByVal, generating, ssaForm},
	{"legalize", (*worker).legalize, generating, ssaForm},
	{"renumber", optional((*opt.Optimizer).Renumber), generating, ssaForm},
	{"invariants", optional((*opt.Optimizer).HoistInvariants), generating, ssaForm},
	{"sink", optional((*opt.Optimizer).Sink), generating, ssaForm},
	{"prepare", (*worker).prepare, generating, ssaForm},
	{"select", (*worker).selectInsts, generating, machineForm},
	{"allocate", (*worker).allocate, generating, machineForm},
	{"improve", (*worker).improve, generating, machineForm},
	{"arrange", (*worker).arrange, generating, machineForm},
	{"frame", (*worker).frame, generating, machineForm},
	{"schedule", (*worker).schedule, generating, machineForm},
	{"track", (*worker).track, generating, encodedForm},
	{"encode", (*worker).encode, generating, encodedForm},
}

// optional makes a pass of one that -O0 leaves out.
func optional(improve func(*opt.Optimizer)) func(*worker) error {
	return func(w *worker) error {
		if w.optimizing {
			improve(&w.optimizer)
		}
		return nil
	}
}

// worker holds the workspaces of one goroutine, and the function that it is compiling.
type worker struct {
	*compilation
	times []time.Duration
	calls calltab.Table

	index int
	// skips says that the compilation has failed already.
	skips bool
	// optimizing is false at -O0, and for a function that asks for the like.
	optimizing bool
	convention prepare.Convention
	f          ir.Func
	graph      ir.Graph
	setup      backend.Setup
	out        mach.Func
	fragment   *asmout.Fragment

	loader    ir.Loader
	optimizer opt.Optimizer
	inliner   ipo.Inliner
	copier    ir.Copier
	legalizer legalize.Legalizer
	preparer  prepare.Preparer
	selector  isel.Selector
	backend   backend.Backend
	allocator regalloc.Allocator
	arranger  flow.Arranger
	scheduler *sched.Scheduler
	encoder   *asmout.Encoder
	points    ir.Debug
	trail     mach.Trail
	tracker   track.Tracker
}

func newWorker(c *compilation) *worker {
	w := &worker{compilation: c, times: make([]time.Duration, len(pipeline)), calls: calltab.Table{}}
	w.loader, w.encoder = c.ir.Source.NewLoader(), c.writer.NewEncoder()
	w.selector = isel.Selector{Module: c.ir, F: &w.f, Graph: &w.graph, Out: &w.out}
	w.backend = cpus[c.target.Name].New(&w.selector, c.model)
	w.convention = cpus[c.target.Name].Convention
	w.preparer = prepare.New(c.ir, &w.convention)
	w.scheduler = sched.New(c.model)
	w.allocator.Check = c.opts.Check
	if c.program != nil {
		w.optimizer.Globals = &c.program.Globals
		w.inliner = ipo.Inliner{Program: c.program}
	}
	return w
}

// run takes the current function through the passes of some stages, and then calls done.
func (w *worker) run(stages stage, done func()) (err error) {
	if w.skips {
		return nil
	}
	defer func() {
		if fault := recover(); fault != nil {
			err = w.located(fmt.Errorf("%v\n%s", fault, debug.Stack()))
		}
	}()
	if w.f.Pos = 0; stages&reading == 0 {
		if err := w.resume(); err != nil {
			return w.located(err)
		}
	}
	var start time.Time
	for i := range pipeline {
		if pipeline[i].stage&stages == 0 {
			continue
		}
		if w.opts.Time {
			start = time.Now()
		}
		err := pipeline[i].run(w)
		if w.opts.Time {
			w.times[i] += time.Since(start)
		}
		if err == nil && (w.opts.Check || w.opts.Trace != nil) {
			err = w.inspect(&pipeline[i])
		}
		if err != nil {
			return w.located(fmt.Errorf("%s: %w", pipeline[i].name, err))
		}
	}
	done()
	return nil
}

func (w *worker) inspect(p *pass) error {
	if trace := w.opts.Trace; trace != nil && p.leaves != encodedForm {
		fmt.Fprintf(trace, "*** %s after %s\n", w.ir.Symbols[w.f.Symbol.Index()].Name, p.name)
		if p.leaves == ssaForm {
			fmt.Fprintln(trace, &w.f)
		} else {
			fmt.Fprintln(trace, &w.out)
		}
	}
	if w.opts.Check && p.leaves == ssaForm {
		return ir.Verify(&w.f, &w.graph)
	}
	return nil
}

// located returns err as an *Error. What is not the input's fault is the compiler's.
func (w *worker) located(err error) error {
	if errors.Is(err, asmout.ErrNeedsText) {
		return err
	} else if refusal, ok := errors.AsType[*ir.Unsupported](err); ok {
		if refusal.Pos.IsPoint() {
			refusal.Pos = 0
		}
		err = w.ir.Source.Errorf(w.index, refusal.Pos, "%s", refusal.Message)
	} else if _, ok := errors.AsType[*ir.Error](err); !ok {
		err = w.ir.Source.Errorf(w.index, w.f.Pos, "internal error: %v", err)
	}
	return exported(err)
}

func (w *worker) load() error {
	if w.f.Debug = nil; w.debug != nil {
		w.f.Debug = &w.points
	}
	if err := w.loader.Load(w.index, &w.f, &w.graph); err != nil {
		return err
	}
	w.f.Attrs |= w.opts.Hardening.attrs()
	if w.opts.Level == Os {
		w.f.Attrs |= ir.OptimizeSize
	}
	return nil
}

func (w *worker) begin() (err error) {
	w.optimizing = w.opts.Level != O0 && w.f.Attrs&ir.OptimizeNone == 0
	w.selector.Optimize = w.optimizing
	w.setup, err = w.backend.Begin()
	w.optimizer.Begin(&w.f, &w.graph, w.setup.Caps)
	return err
}

func (w *worker) isHooked() bool { return w.f.Entry != nil && w.f.Attrs&ir.Naked == 0 }

func (w *worker) callHooks() error {
	if w.isHooked() {
		w.preparer.CallHooks(&w.f, &w.graph, w.f.Entry.Early)
	}
	return nil
}

func (w *worker) callLastHooks() error {
	if w.isHooked() {
		w.preparer.CallHooks(&w.f, &w.graph, w.f.Entry.Late)
	}
	if name := w.setup.CallsFirst; name != "" && !private.Of(w.opts).Hosted {
		w.preparer.CallHooks(&w.f, &w.graph, ir.Hooks{Enter: ir.Hook{Name: name}})
	}
	return nil
}

func (w *worker) inline() error {
	if !w.optimizing && !w.ir.NeedsInlining {
		return nil
	}
	w.inliner.OnlyForced = w.opts.NoInline || !w.optimizing
	w.optimizer.HasSelects = w.setup.Needs.HasSelects(&w.f)
	w.inliner.Run(w.index, &w.optimizer, &w.f, &w.graph)
	return nil
}

// findBounds leaves what it cannot tell to the callers that may inline the function, until it is the last chance.
func (w *worker) findBounds(last bool) error {
	if w.f.Attrs&ir.AsksSizes != 0 && bounds.Resolve(w.ir, &w.f, &w.graph, last) && w.optimizing {
		w.optimizer.Renumber()
	}
	return nil
}

// fitPrintf simplifies even at -O0, if a format is yet to be found.
func (w *worker) fitPrintf() error {
	if !w.optimizing && printf.HidesFormat(w.ir, &w.f) {
		w.optimizer.Simplify()
	}
	printf.Fit(w.ir, &w.f)
	return nil
}

func (w *worker) listHandlers() error {
	w.preparer.ListHandlers(w.ir, &w.f, &w.graph)
	return nil
}

func (w *worker) copyByVal() error {
	w.preparer.Early(&w.f, &w.graph, w.setup.Needs)
	return nil
}

func (w *worker) legalize() error {
	err := w.legalizer.Run(w.ir, &w.f, &w.graph, w.setup.Caps)
	if err == nil && w.convention.Unlike&calltab.Double != 0 { // it may have called the math library
		w.preparer.NoteCalls(w.ir, &w.f, &w.convention, w.calls)
	}
	return err
}

func (w *worker) prepare() error {
	if err := w.checkCalls(); err != nil {
		return err
	}
	return w.preparer.Late(&w.f, &w.graph, w.setup.Needs, w.optimizing)
}

func (w *worker) selectInsts() error {
	w.out.Reset(w.setup.Machine)
	w.out.ForSize = w.f.Attrs&ir.OptimizeSize != 0
	w.out.NoMerge, w.out.Reserved = w.f.Attrs&ir.NoMerge != 0, w.f.Reserved
	if w.f.Debug != nil {
		w.trail.Reset(w.f.Debug)
		w.out.Trail = &w.trail
	}
	return w.selector.Run(w.backend)
}

func (w *worker) allocate() error {
	if err := w.allocator.Run(&w.out); err != nil {
		return err
	}
	w.selector.CloseAsms()
	return nil
}

func (w *worker) improve() error {
	if m := w.out.Machine; w.f.Attrs&ir.SavesAll != 0 {
		w.out.Written |= isa.Regs(m.Order...) & m.Classes[w.backend.Class(w.f.Pointer)].Regs &^ m.CallerSaved
	}
	// What assembly puts in a reserved register is meant to stay there.
	w.out.Written &^= w.f.Reserved
	if improver, ok := w.backend.(backend.Improver); ok {
		improver.Improve()
	}
	return nil
}

func (w *worker) arrange() error {
	w.arranger.Run(&w.out, w.optimizing)
	return nil
}

func (w *worker) frame() error {
	w.out.Entry = w.f.Entry
	err := w.backend.Finish()
	// A label that is never jumped to may still have its address taken.
	for b, block := range w.f.Blocks {
		if block.Symbol != 0 && !w.graph.Reachable(ir.BlockID(b)) {
			w.out.Blocks = append(w.out.Blocks, isa.Block{Label: w.out.NewLabel(), Symbol: block.Symbol})
		}
	}
	return cmp.Or(err, w.checkFrame())
}

func (w *worker) schedule() error {
	if w.optimizing && w.opts.Level != O1 && !w.opts.NoSchedule {
		w.scheduler.Run(&w.out.Func)
	} else {
		w.scheduler.Pad(&w.out.Func)
	}
	if patcher, ok := w.backend.(backend.Patcher); ok {
		patcher.Patch()
	}
	return nil
}

func (w *worker) encode() (err error) {
	w.keepAsmPositions()
	if w.f.Attrs&ir.MakesTrampoline != 0 {
		w.writer.MakeStackExecutable()
	}
	w.fragment, err = w.encoder.Encode(&w.out.Func)
	if w.f.Debug != nil {
		w.described[w.index].Code = private.Of(w.encoder).Code
	}
	return err
}
