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
func DeferCollection() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const firstGoalAt100Percent = 4 << 20
	usual := debug.SetGCPercent(100 * uncollectedHeap / firstGoalAt100Percent)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
