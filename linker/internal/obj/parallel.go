package obj

import (
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
)

// Each calls do for every index below n, in parallel. It returns the error of
// the lowest index that has one, or that of a link that is cancelled.
//
// Each worker starts on a share of its own, so that they keep to different pages, and then helps the others.
func (j *Job) Each(n int, do func(i int) error) error {
	if err := j.ctx.Err(); err != nil || n == 0 {
		return err
	}
	const batchesPerWorker = 128
	var (
		shares   = make([]share, min(j.workers, n))
		batch    = n/(len(shares)*batchesPerWorker) + 1
		group    sync.WaitGroup
		mu       sync.Mutex
		first    error
		failedAt = n
	)
	for i := range shares {
		shares[i].next.Store(int64(n * i / len(shares)))
		shares[i].end = n * (i + 1) / len(shares)
	}
	work := func(own int) {
		var i int
		err := Protect(func() error {
			for k := range shares {
				s := &shares[(own+k)%len(shares)]
				for end := 0; end < s.end; {
					end = int(s.next.Add(int64(batch)))
					for i = end - batch; i < min(end, s.end); i++ {
						if err := do(i); err != nil {
							return err
						}
					}
				}
			}
			return nil
		})
		mu.Lock()
		defer mu.Unlock()
		if err != nil && i < failedAt {
			first, failedAt = err, i
		}
	}
	for own := 1; own < len(shares); own++ {
		group.Go(func() { work(own) })
	}
	work(0)
	group.Wait()
	return first
}

// share is a range of indexes, on a cache line of its own.
type share struct {
	next atomic.Int64
	end  int
	_    [48]byte
}

// EachOf is Each over a slice.
func EachOf[T any](j *Job, items []T, do func(T) error) error {
	return j.Each(len(items), func(i int) error { return do(items[i]) })
}

// All is Each for work that cannot fail.
func (j *Job) All(n int, do func(i int)) {
	Relay(j.Each(n, func(i int) error { do(i); return nil }))
}

// Relay ends the link, from work that has no way to return a worker's fault or a cancellation.
func Relay(err error) {
	if err != nil {
		panic(relayed{err})
	}
}

// All is All over a slice.
func All[T any](j *Job, items []T, do func(T)) { j.All(len(items), func(i int) { do(items[i]) }) }

// Chunks is All over the pieces of a slice.
func Chunks[T any](j *Job, items []T, size int, do func([]T)) {
	j.All((len(items)+size-1)/size, func(i int) { do(items[i*size : min(len(items), (i+1)*size)]) })
}

// Gather returns, in order, what find appends for each piece of a slice.
func Gather[T, R any](j *Job, items []T, size int, find func(found []R, items []T) []R) []R {
	found := make([][]R, (len(items)+size-1)/size)
	j.All(len(found), func(i int) { found[i] = find(nil, items[i*size:min(len(items), (i+1)*size)]) })
	return slices.Concat(found...)
}

// Filter returns the items that are wanted, in order.
func Filter[T any](j *Job, items []T, wanted func(T) bool) []T {
	return Gather(j, items, 1<<12, func(found, items []T) []T {
		for _, item := range items {
			if wanted(item) {
				found = append(found, item)
			}
		}
		return found
	})
}

// relayed carries a worker's panic to the caller's [Protect].
type relayed struct{ error }

// Protect turns a panic into an error. A mapped input that shrinks during the
// link faults, which is not our doing.
func Protect(do func() error) (err error) {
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
