// Going on with a sweep where an earlier run stopped.

package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/ledger"
)

// A record is the ledger of a run, and what it held at the start.
type record struct {
	ledger  ledger.Ledger
	earlier func() (map[ledger.Key]ledger.Entry, error)

	lock sync.Mutex
	// sweeps counts those of each test, which may have programs of one name.
	sweeps map[string]int
}

func newRecord(l ledger.Ledger) *record {
	return &record{ledger: l, earlier: sync.OnceValues(l.Read), sweeps: map[string]int{}}
}

var runRecord = newRecord(ledger.Ledger(os.Getenv(ledger.Variable)))

// resume returns jobs that record their outcome, and are not run again unless that was a failure.
func (r *record) resume(t *testing.T, jobs []job) (resumed []job) {
	if r.ledger == "" || len(only) > 0 {
		return jobs
	}
	earlier, err := r.earlier()
	require.NoError(t, err)
	r.lock.Lock()
	defer r.lock.Unlock()
	group := fmt.Sprint(t.Name(), " ", r.sweeps[t.Name()])
	r.sweeps[t.Name()]++
	for _, j := range jobs {
		key := ledger.Key{Kind: ledger.Program, Group: group, Name: j.name}
		resumed = append(resumed, job{j.name, func(dir string) (outcome, error) {
			if e, ok := earlier[key]; ok && !verdict(e.Verdict).isFailure() {
				return outcome{verdict: verdict(e.Verdict), reason: e.Reason}, nil
			}
			o, err := j.run(dir)
			if err != nil {
				return o, err
			}
			return o, r.ledger.Add(ledger.Entry{Key: key, Verdict: string(o.verdict), Reason: o.reason})
		}})
	}
	return resumed
}

func TestOnlyFailuresAreRunAgain(t *testing.T) {
	if len(only) > 0 {
		t.Skip("CMODEL_ONLY runs its programs in any case")
	}
	l := ledger.Ledger(filepath.Join(t.TempDir(), "ledger"))
	var ran, got []verdict
	var jobs []job
	for _, v := range []verdict{passed, wrong, ineligible} {
		jobs = append(jobs, job{string(v), func(string) (outcome, error) {
			ran = append(ran, v)
			return outcome{verdict: v}, nil
		}})
	}
	for range 2 {
		ran, got = nil, nil
		for _, j := range newRecord(l).resume(t, jobs) {
			o, err := j.run("")
			require.NoError(t, err)
			got = append(got, o.verdict)
		}
	}
	assert.Equal(t, []verdict{wrong}, ran)
	assert.Equal(t, []verdict{passed, wrong, ineligible}, got)
}
