package layout

// A script may define each symbol by a later one, and a pass then settles only the last of them.
// Once passes drag on, such symbols are worked out in the order in which they need each other.
// That only hastens the passes, which still have the last word.

import (
	"github.com/cmodelgen/cmodel/linker/internal/bind"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// patientPasses are enough for a usual script.
const patientPasses = 3

// formula is an assignment that gives the same wherever a pass has got to.
type formula struct {
	*script.Assignment
	section *place.Output
}

// passLimit allows a pass for each statement, as far as that takes a moment.
func (l *Addresses) passLimit() int {
	const least, budget = 30, 1 << 22
	statements := len(l.Steps)
	for _, o := range l.Outputs {
		statements += len(o.Items)
	}
	return least + min(statements, budget/(statements+1))
}

// orderFormulas puts each behind those that it reads.
func (l *Addresses) orderFormulas() (ordered []formula) {
	assignments := map[*bind.Variable]int{}
	for _, v := range l.Applies {
		assignments[v]++
	}
	waiting := map[*bind.Variable]formula{}
	for _, f := range l.formulas {
		waiting[l.Applies[f.Assignment]] = f
	}
	var visit func(v *bind.Variable) (hasOneValue bool)
	visit = func(v *bind.Variable) bool {
		hasOneValue := v == nil || assignments[v] == 1 && v.Original == nil
		if f, isWaiting := waiting[v]; isWaiting && hasOneValue {
			delete(waiting, v)
			isSteady := true
			l.WalkReads(f.Value, func(sym *obj.Symbol) { isSteady = visit(l.Variables[sym]) && isSteady })
			if isSteady {
				ordered = append(ordered, f)
			}
		}
		return hasOneValue
	}
	for _, f := range l.formulas {
		visit(l.Applies[f.Assignment])
	}
	return ordered
}

func (l *Addresses) applyFormulas(formulas []formula) {
	for _, f := range formulas {
		l.assign(l.Applies[f.Assignment], f.Assignment, scope{Addresses: l, section: f.section}.assigned(f.Value))
	}
}
