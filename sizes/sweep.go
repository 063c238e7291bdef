package sizes

// Building every combination, several at once.

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/cmodelgen/cmodel/linker"
)

type sweep struct {
	*Options
	ctx context.Context

	mutex       sync.Mutex
	done, total int
}

// Sweep builds each program under every combination of the options, as
// cmodelgen --exe would. The report does not depend on the number of workers.
//
// A combination that fails is a row with its cause. Sweep itself fails only if
// all do, and none for want of reach or room: the fault is then in the input.
func Sweep(ctx context.Context, programs []Program, opts Options) (*Report, error) {
	if len(programs) == 0 || slices.ContainsFunc(programs, func(p Program) bool { return len(p.Modules) == 0 }) {
		return nil, errors.New("there is no module of IR to compile")
	}
	combinations := opts.combinations()
	s := &sweep{Options: &opts, ctx: ctx, total: len(programs) * len(combinations)}
	report := new(Report)
	for _, p := range programs {
		rows := make([]Row, len(combinations))
		for i, code := range combinations {
			var err error
			if rows[i], err = p.newRow(code); err != nil {
				return nil, err
			}
		}
		s.measure(rows)
		rows = append(rows, s.search(rows)...)
		for _, rivals := range groupBy(pointers(rows), func(r *Row) bool { return r.PIC }) {
			best := advised(rivals)
			if best.Best = best.OK; best.Best && opts.Alternatives {
				s.addAlternatives(best)
			}
		}
		report.Rows = append(report.Rows, rows...)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(report.Rows, func(r Row) bool { return r.OK || isOverflow(r.fault) }) {
		return nil, report.Rows[0].fault
	}
	return report, nil
}

func isOverflow(err error) bool {
	cause, ok := errors.AsType[*linker.Error](err)
	return ok && (cause.Kind == linker.OutOfReach || cause.Kind == linker.NoRoom)
}

// measure fills rows, several at once. Spare workers go to each row's own build.
func (s *sweep) measure(rows []Row) {
	workers := cmp.Or(max(s.Code.Workers, 0), runtime.GOMAXPROCS(0))
	var group errgroup.Group
	group.SetLimit(workers)
	for i := range rows {
		group.Go(func() error {
			rows[i].measure(s.ctx, (workers+len(rows)-1)/len(rows))
			s.mutex.Lock()
			defer s.mutex.Unlock()
			if s.done++; s.Progress != nil {
				s.Progress(s.done, s.total)
			}
			return nil
		})
	}
	group.Wait()
}
