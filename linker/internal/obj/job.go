// Package obj holds what all phases of a link speak of: objects, sections,
// symbols and relocations, and the workers and errors of the job.
//
// Whatever runs in parallel leaves its results with one object or section, and they
// are gathered in the order of the inputs, so the output does not depend on the workers.
package obj

import (
	"bytes"
	"cmp"
	"context"
	"runtime"
	"sync"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
)

// Job is what every phase of one link may use.
type Job struct {
	ldflags.General
	CPUOptions ldflags.CPUOptions

	// These are set when an option or the first object has chosen the CPU.
	CPU *CPU
	elffile.Format
	Rows []RelocRow // by type

	Report   bytes.Buffer
	Warnings []string
	Slabs    Slabs

	ctx     context.Context
	workers int
	backlog backlog
	mu      sync.Mutex // guards Warnings
}

// NewJob starts a link.
func NewJob(ctx context.Context, general ldflags.General, cpu ldflags.CPUOptions) *Job {
	j := &Job{General: general, CPUOptions: cpu, ctx: ctx}
	j.workers = min(cmp.Or(j.Workers, runtime.GOMAXPROCS(0)), runtime.NumCPU())
	j.backlog.finished.L = &j.backlog.mu
	return j
}

// SetCPU chooses the CPU.
func (j *Job) SetCPU(cpu *CPU) {
	j.CPU, j.Format, j.Rows = cpu, cpu.Format, makeRows(cpu.Relocs, cpu.Format)
}

// AlignUp rounds up to a multiple of a power of two.
func AlignUp[T int64 | uint64](n, align T) T { return (n + align - 1) &^ (align - 1) }
