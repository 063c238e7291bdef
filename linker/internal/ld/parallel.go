package ld

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls do for every index below n, in parallel. It returns the error of
// the lowest index that has one.
func (l *Link) Each(n int, do func(i int) error) error {
	workers := l.Config.Workers
	if workers == 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	workers = min(workers, n, runtime.NumCPU())
	const batchesPerWorker = 64
	var (
		batch    = n/(max(workers, 1)*batchesPerWorker) + 1
		next     atomic.Int64
		group    sync.WaitGroup
		mu       sync.Mutex
		first    error
		failedAt = n
	)
	work := func() {
		var i int
		err := protect(func() error {
			for {
				end := int(next.Add(int64(batch)))
				if i = end - batch; i >= n {
					return nil
				}
				for ; i < min(end, n); i++ {
					if err := do(i); err != nil {
						return err
					}
				}
			}
		})
		mu.Lock()
		defer mu.Unlock()
		if err != nil && i < failedAt {
			first, failedAt = err, i
		}
	}
	for range workers - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	return first
}

// each is Each over a slice.
func each[T any](l *Link, items []T, do func(T) error) error {
	return l.Each(len(items), func(i int) error { return do(items[i]) })
}

// indexes is Each for work that cannot fail.
func indexes(l *Link, n int, do func(i int)) {
	if err := l.Each(n, func(i int) error { do(i); return nil }); err != nil {
		panic(relayed{err})
	}
}

// all is indexes over a slice.
func all[T any](l *Link, items []T, do func(T)) { indexes(l, len(items), func(i int) { do(items[i]) }) }

// relayed carries a worker's panic to the caller's protect.
type relayed struct{ error }

// protect turns a panic into an error. A mapped input that shrinks during the
// link faults, which is not our doing.
func protect(do func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case relayed:
			err = fault.error
		case interface{ Addr() uintptr }:
			err = Errorf(nil, "an input file changed while it was being read; link again")
		default:
			err = fmt.Errorf("internal error: %v\n%s", fault, debug.Stack())
		}
	}()
	return do()
}
