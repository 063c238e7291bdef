// Random programs, which must print gcc's checksum.

package conformance

import (
	"slices"
	"strconv"
	"testing"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

const (
	// A CPU's variants share out its seeds. Seven in eight end, which makes 4,000 and 10,000 programs.
	csmithSeeds, csmithSeedsOf64Bits = 4700, 11600
	csmithSample                     = 2
	// csmithEligible is a floor on the percentage of programs that are eligible.
	csmithEligible = 75
)

// csmithVariants leaves out the naive one, since all take every other program from unoptimised IR.
func csmithVariants(tg target) []variant {
	return slices.DeleteFunc(slices.Clone(tg.variants), func(v variant) bool { return v.naive })
}

func TestCsmith(t *testing.T) {
	eachSetting(t, csmithVariants, func(t *testing.T, s setting) {
		tools := tools(t)
		var jobs []job
		seeds, reference, variants := csmithSeeds, s.cpu, len(csmithVariants(s.target))
		if s.calls.int128 { // The checksum depends only on the sizes of types.
			seeds, reference = csmithSeedsOf64Bits, judge.X86
		}
		for seed := 1; seed <= number(t, "CMODEL_SEEDS", seeds); seed++ {
			if seed%variants != s.index && len(only) == 0 {
				continue
			}
			s := s
			s.naive = s.level == "" && seed/variants%2 == 1
			jobs = append(jobs, job{strconv.Itoa(seed), func(dir string) (outcome, error) {
				w, err := corpus.Csmith(seed)
				if err != nil {
					return outcome{}, err
				}
				answer, ends, err := w.Answer(reference, runLimit)
				if err != nil || !ends {
					return outcome{verdict: ineligible, reason: "gcc's build does not finish"}, err
				}
				tr := trial{Workload: w, answer: &answer}
				o, err := s.try(tools, tr, dir)
				if err != nil || o.verdict != wrong {
					return o, err
				}
				return tr.secondOpinion(o, s.cpu, corpus.Options{CPU: corpus.Reference(s.cpu), Level: s.level}, dir)
			}})
		}
		if !full && len(only) == 0 {
			// The lowest seeds, so that all CPUs and sample sizes share programs.
			jobs = jobs[:min(len(jobs), number(t, "CMODEL_SAMPLE", csmithSample))]
		}
		requireEligible(t, sweep(t, choose(t, jobs, len(jobs), 0)), csmithEligible)
	})
}
