// Running many programs, and reporting what became of them.

package conformance

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// A verdict is what became of one program.
type verdict string

const (
	passed     verdict = "passed"
	refused    verdict = "refused"   // cmodel gave a clear error.
	wrong      verdict = "wrong"     // It was built, and misbehaved.
	broken     verdict = "broken"    // A crash, a failed check or a failed link.
	setAside   verdict = "set aside" // Its C or its IR is at fault.
	ineligible verdict = "ineligible"
)

func (v verdict) isFailure() bool { return v == wrong || v == broken || v == refused }

type outcome struct {
	verdict verdict
	reason  string // One line, alike for programs with one cause.
	detail  string // How to see it again.
}

// A job judges one program, with a folder to itself. An error is the harness's own.
type job struct {
	name string
	run  func(dir string) (outcome, error)
}

// A tally holds the names of programs by verdict and reason.
type tally map[verdict]map[string][]string

func (y tally) add(name string, o outcome) {
	if y[o.verdict] == nil {
		y[o.verdict] = map[string][]string{}
	}
	y[o.verdict][o.reason] = append(y[o.verdict][o.reason], path.Base(name))
}

func (y tally) names(verdicts ...verdict) []string {
	var names []string
	for _, v := range verdicts {
		for _, group := range y[v] {
			names = append(names, group...)
		}
	}
	slices.Sort(names)
	return names
}

func (y tally) count(verdicts ...verdict) int { return len(y.names(verdicts...)) }

func (y tally) eligible() int { return y.count(passed, refused, wrong, broken) }

func (y tally) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d eligible: %d passed, %d refused, %d wrong, %d broken; %d set aside, %d ineligible",
		y.eligible(), y.count(passed), y.count(refused), y.count(wrong), y.count(broken), y.count(setAside), y.count(ineligible))
	for _, v := range []verdict{wrong, broken, refused, setAside, ineligible} {
		groups := y[v]
		commonestFirst := func(a, b string) int { return cmp.Or(len(groups[b])-len(groups[a]), cmp.Compare(a, b)) }
		for _, reason := range slices.SortedFunc(maps.Keys(groups), commonestFirst) {
			names := slices.Sorted(slices.Values(groups[reason]))
			fmt.Fprintf(&text, "\n%s (%d), %s: %s", v, len(names), reason, strings.Join(names, ","))
		}
	}
	return text.String()
}

// faults says why a sweep fails. One that must prove something needs a program that passes.
func (y tally) faults(mustProve bool) (faults []string) {
	if n := y.count(wrong, broken, refused); n > 0 {
		faults = append(faults, fmt.Sprintf("%d programs are wrong, broken or refused; CMODEL_ONLY=failed runs them again", n))
	}
	if mustProve && y.count(passed) == 0 {
		faults = append(faults, "no program passes")
	}
	return faults
}

// maxDetails is how many failures of a sweep are shown in full.
const maxDetails = 10

// sweep runs the jobs, and fails the test if [tally.faults] finds any.
func sweep(t *testing.T, jobs []job) tally {
	t.Helper()
	if len(jobs) == 0 {
		t.Skip("no program is chosen")
	}
	var (
		results = tally{}
		lock    sync.Mutex
		group   errgroup.Group
	)
	group.SetLimit(workers(t))
	for _, j := range runRecord.resume(t, jobs) {
		group.Go(func() error {
			o, err := runInFolder(t, j)
			if err != nil {
				return fmt.Errorf("%s: %w", j.name, err)
			}
			lock.Lock()
			defer lock.Unlock()
			results.add(j.name, o)
			show := o.verdict.isFailure() || named(j.name)
			if show && o.detail != "" && results.count(wrong, broken, refused) <= maxDetails {
				t.Logf("%s: %s, %s\n%s", j.name, o.verdict, o.reason, o.detail)
			}
			return nil
		})
	}
	judge.Check(t, group.Wait())

	t.Log(results)
	for _, fault := range results.faults(len(only) == 0) {
		t.Error(fault)
	}
	if t.Failed() {
		failed = append(failed, results.names(wrong, broken, refused)...)
	}
	return results
}

func runInFolder(t *testing.T, j job) (outcome, error) {
	dir := filepath.Join(cmp.Or(keepDir, scratch), t.Name(), path.Base(j.name))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return outcome{}, err
	}
	if keepDir == "" {
		defer os.RemoveAll(dir)
	}
	return j.run(dir)
}

// requireEligible fails a sweep in which under the given percentage of programs
// was eligible, since a fault could hide there. A small sample may stray to half.
func requireEligible(t *testing.T, results tally, percent int) {
	const smallSample = 50
	total := results.eligible() + results.count(setAside, ineligible)
	if total < smallSample {
		percent = min(percent, 50)
	}
	if len(only) == 0 {
		require.GreaterOrEqual(t, results.eligible()*100, total*percent, "too few programs are eligible")
	}
}

func TestTallyGroupsByReason(t *testing.T) {
	results := tally{}
	results.add("torture/a", outcome{verdict: passed})
	results.add("torture/d", outcome{verdict: refused, reason: "inline assembly"})
	results.add("torture/c", outcome{verdict: refused, reason: "inline assembly"})
	results.add("torture/b", outcome{verdict: ineligible, reason: "needs fopen"})
	assert.Equal(t, "3 eligible: 1 passed, 2 refused, 0 wrong, 0 broken; 0 set aside, 1 ineligible\n"+
		"refused (2), inline assembly: c,d\nineligible (1), needs fopen: b", results.String())
}

func TestSweepsThatProveNothingFail(t *testing.T) {
	faults := func(verdicts ...verdict) int {
		results := tally{}
		for _, v := range verdicts {
			results.add("p", outcome{verdict: v})
		}
		return len(results.faults(true))
	}
	assert.Zero(t, faults(passed, ineligible, setAside))
	assert.Equal(t, 1, faults(ineligible, setAside))
	assert.Equal(t, 1, faults(passed, passed, refused))
}
