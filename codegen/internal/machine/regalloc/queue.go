package regalloc

import (
	"slices"

	"github.com/cmodelgen/cmodel/internal/radix"
)

// queue hands out intervals by falling priority. Nearly all are known at the
// start and are sorted once; those that come later go into a heap.
type queue struct {
	sorted, heap []uint64
	sorter       radix.Sorter
}

func key(priority uint32, interval int32) uint64 {
	return uint64(priority)<<32 | uint64(^uint32(interval))
}

// start takes the keys in the order of their intervals.
func (q *queue) start() {
	slices.Reverse(q.sorted)
	q.sorter.Sort(q.sorted)
	q.heap = q.heap[:0]
}

func (q *queue) push(key uint64) {
	i := len(q.heap)
	q.heap = append(q.heap, key)
	for ; i > 0 && q.heap[(i-1)/2] < key; i = (i - 1) / 2 {
		q.heap[i] = q.heap[(i-1)/2]
	}
	q.heap[i] = key
}

func (q *queue) pop() (interval int32, ok bool) {
	n := len(q.sorted)
	if n > 0 && (len(q.heap) == 0 || q.sorted[n-1] > q.heap[0]) {
		top := q.sorted[n-1]
		q.sorted = q.sorted[:n-1]
		return int32(^uint32(top)), true
	}
	if len(q.heap) == 0 {
		return 0, false
	}
	top, n := q.heap[0], len(q.heap)-1
	moved, i := q.heap[n], 0
	for child := 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && q.heap[child+1] > q.heap[child] {
			child++
		}
		if q.heap[child] <= moved {
			break
		}
		q.heap[i] = q.heap[child]
	}
	q.heap[i] = moved
	q.heap = q.heap[:n]
	return int32(^uint32(top)), true
}
