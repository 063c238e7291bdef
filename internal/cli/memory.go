// Garbage collection for a process that ends in under a second.

package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// uncollectedHeap is how much a command may allocate before the first collection.
const uncollectedHeap = 64 << 20

// DeferCollection lets the heap grow to a modest size before the collector
// first runs; from then on it runs as usual. Most runs end sooner. GOGC or
// GOMEMLIMIT in the environment turns this off.
func DeferCollection() { DeferCollectionUntil(uncollectedHeap) }

// DeferCollectionUntil is DeferCollection for a heap of the given size.
func DeferCollectionUntil(heap int) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const firstGoalAt100Percent = 4 << 20
	usual := debug.SetGCPercent(heap / firstGoalAt100Percent * 100)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
