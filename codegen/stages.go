package codegen

// This file shares out the functions among workers.

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ipo"
)

// optimizeModule takes every function through the stages up to thorough, and
// leaves the module without what nothing uses.
func (c *compilation) optimizeModule(ctx context.Context) error {
	c.program = ipo.New(c.ir, c.model.Symbols)
	if err := c.each(ctx, c.largestFirst(), (*worker).read); err != nil {
		return err
	}
	if err := c.each(ctx, c.program.Order(c.funcs), (*worker).optimize); err != nil {
		return err
	}
	smaller := *c.Module
	smaller.ir, smaller.funcs = c.program.Result(c.funcs)
	c.Module = &smaller
	return c.open()
}

// largestFirst leaves no worker alone with a large function at the end, and
// gives each workspace its full size at once.
func (c *compilation) largestFirst() []int {
	order := slices.Clone(c.funcs)
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(c.ir.Funcs[b].Weight-c.ir.Funcs[a].Weight, a-b) })
	return order
}

// each has workers start on the given functions in turn. It returns the error
// of the one that comes first in the source, whichever is met first.
func (c *compilation) each(ctx context.Context, order []int, job func(*worker) error) error {
	workers := min(cmp.Or(max(c.opts.Workers, 0), runtime.GOMAXPROCS(0)), len(order))
	if c.opts.Trace != nil {
		workers = 1
	}
	var (
		next     atomic.Int64
		group    sync.WaitGroup
		mutex    sync.Mutex
		failed   = len(c.ir.Funcs)
		first    error
		finished []*worker
	)
	for i := range workers {
		var idle *worker
		if i < len(c.idle) {
			idle = c.idle[i]
		}
		group.Go(func() {
			w := c.startWorker(idle)
			for turn := int(next.Add(1) - 1); turn < len(order); turn = int(next.Add(1) - 1) {
				mutex.Lock()
				w.index, w.skips = order[turn], order[turn] > failed || ctx.Err() != nil
				mutex.Unlock()
				if err := job(w); err != nil {
					mutex.Lock()
					if w.index < failed {
						failed, first = w.index, err
					}
					mutex.Unlock()
					w = c.startWorker(nil)
				}
			}
			mutex.Lock()
			defer mutex.Unlock()
			finished = append(finished, w)
			for i, spent := range w.times {
				c.times[i] += spent
			}
			for name, traits := range w.calls {
				c.calls[name] |= traits
			}
		})
	}
	c.idle = nil
	group.Wait()
	c.idle = finished
	return cmp.Or(ctx.Err(), first)
}

// startWorker takes over the largest workspaces from a worker of the last stage, unless that is nil.
func (c *compilation) startWorker(idle *worker) *worker {
	w := newWorker(c)
	if idle != nil {
		w.f, w.graph, w.optimizer, w.copier = idle.f, idle.graph, idle.optimizer, idle.copier
		*idle = worker{}
	}
	w.optimizer.Optimized = c.ir.Optimized && c.ir.FromClang
	return w
}

func (w *worker) read() error { return w.run(reading, w.keep) }

func (w *worker) optimize() error {
	defer w.program.Release(w.index)
	return w.run(thorough, w.keep)
}

func (w *worker) generate() error {
	stages := generating
	if w.program == nil {
		stages |= reading
	}
	return w.run(stages, func() {
		if w.fragments[w.index] = w.fragment; w.survey != nil {
			w.survey.Funcs[w.index] = surveyFunc(&w.out.Func)
		}
	})
}

func (w *worker) keep() { w.program.Keep(w.index, &w.optimizer, w.copier.Compact(&w.f, &w.graph)) }

// resume goes on with a body that has been kept.
func (w *worker) resume() (err error) {
	w.f.Restore(w.program.Take(w.index))
	w.graph.Analyze(&w.f)
	if err = w.begin(); err == nil {
		w.optimizer.Resume()
	}
	return err
}
