package models_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

var update = flag.Bool("update", false, "rewrite the listings in testdata")

func example(l *models.Ladder) isa.Inst {
	ref := l.Example
	if ref.Target == 0 {
		ref.Target = isa.SymbolTarget.At(0)
	}
	return ref
}

func eachLadder(t *testing.T, test func(t *testing.T, target *models.Target, l *models.Ladder)) {
	for _, target := range models.Targets() {
		for _, l := range target.Ladders {
			if l != nil {
				t.Run(target.Name+"/"+l.Name, func(t *testing.T) { test(t, target, l) })
			}
		}
	}
}

// spell returns the parts, bytes and relocations of a form.
func spell(t *testing.T, target *models.Target, form *models.Form, ref isa.Inst) string {
	var text strings.Builder
	insts, _ := target.Describe(form, ref)
	for _, in := range insts {
		code, _, err := target.CPU.Encode(nil, &in)
		require.NoError(t, err, form.Name)
		if fmt.Fprintf(&text, " %d:%x", in.Member.Part(), code); in.Target != 0 {
			fmt.Fprintf(&text, "/%d%+d", target.CPU.RelocOf(&in), in.Imm)
		}
	}
	return text.String()
}

func TestFormsAreShortestFirst(t *testing.T) {
	eachLadder(t, func(t *testing.T, target *models.Target, l *models.Ladder) {
		shortest := 0
		for i := range l.Forms {
			if insts, cost := target.Describe(&l.Forms[i], example(l)); len(insts) > 0 {
				assert.GreaterOrEqual(t, cost.Bytes, shortest, l.Forms[i].Name)
				shortest = cost.Bytes
			}
		}
		assert.NotZero(t, shortest)
	})
}

// A partUse is what one part of a form does with registers.
type partUse struct {
	// inputs are the registers that it reads before the form has written them.
	inputs, reads, writes isa.RegSet
	// after has a bit for each part that the scheduler keeps ahead of it.
	after uint
}

func usesOf(target *models.Target, form *models.Form, ref isa.Inst) (parts [isa.MaxParts]partUse, exists bool) {
	var written isa.RegSet
	insts, _ := target.Describe(form, ref)
	for _, in := range insts {
		p, behavior := &parts[in.Member.Part()], target.CPU.Behavior(&in)
		var reads, writes isa.RegSet
		for k, role := range behavior.Roles {
			if role&isa.Use != 0 {
				reads |= in.R[k].Set()
			}
			if role&isa.Def != 0 {
				writes |= in.R[k].Set()
			}
		}
		p.inputs, p.reads, p.writes, written = p.inputs|reads&^written, p.reads|reads, p.writes|writes, written|writes
		for k, earlier := range parts[:in.Member.Part()] {
			if earlier.writes&(reads|writes) != 0 || earlier.reads&writes != 0 || behavior.Traits&(isa.Calls|isa.Branches) != 0 && earlier.reads|earlier.writes != 0 {
				p.after |= earlier.after | 1<<k
			}
		}
	}
	return parts, len(insts) > 0
}

// The scheduler knows only the emitted form, and may put anything between its parts.
func TestShorterFormsHoldInAnySchedule(t *testing.T) {
	eachLadder(t, func(t *testing.T, target *models.Target, l *models.Ladder) {
		for k := range l.Forms {
			long, exists := usesOf(target, &l.Forms[k], example(l))
			for i := 0; i < k && exists; i++ {
				short, _ := usesOf(target, &l.Forms[i], example(l))
				for n, p := range short {
					where := fmt.Sprintf("part %d of %s, for %s", n, l.Forms[i].Name, l.Forms[k].Name)
					assert.Zero(t, p.writes&^long[n].writes, "%s: it writes another register", where)
					assert.Zero(t, p.after&^long[n].after, "%s: it needs another order", where)
					if l.Forms[i].Via != models.Window { // Its base never changes.
						assert.Zero(t, p.inputs&^long[n].inputs, "%s: it reads another register", where)
					}
				}
			}
		}
	})
}

// The linker has only the machine code of a reference, and must make the same forms of it.
func TestFormsSurviveTheSiteTable(t *testing.T) {
	eachLadder(t, func(t *testing.T, target *models.Target, l *models.Ladder) {
		ref := example(l)
		code, _, err := target.CPU.Encode(nil, &ref)
		require.NoError(t, err)
		decoded, ok := target.Reference(l, code)
		require.True(t, ok)
		for i := range l.Forms {
			assert.Equal(t, spell(t, target, &l.Forms[i], ref), spell(t, target, &l.Forms[i], decoded))
		}
	})
}

// Objects name forms by number, so a line of these listings may be added but never changed.
func TestFormsKeepTheirNumbers(t *testing.T) {
	for _, target := range models.Targets() {
		var listing strings.Builder
		for number, l := range target.Ladders {
			for rung := 0; l != nil && rung < len(l.Forms); rung++ {
				fmt.Fprintf(&listing, "%d.%d%s\n", number, rung, spell(t, target, &l.Forms[rung], example(l)))
			}
		}
		path := filepath.Join("testdata", target.Name+".forms")
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(listing.String()), 0o644))
		}
		want, err := os.ReadFile(path)
		require.NoError(t, err, "a new CPU needs: go test ./models -update")
		assert.Equal(t, string(want), listing.String(), target.Name)
	}
}
