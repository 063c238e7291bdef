package track

// This file gives each instruction its point, and makes the rows of the line table.

import (
	"cmp"
	"math"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/debug/di"
	"github.com/cmodelgen/cmodel/codegen/internal/debug/dwarf"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

type liner struct {
	seen []int32
	// started is indexed by statement.
	started []bool
	// earliest has, for each step of a block, the first statement that is yet to store.
	earliest []uint32
	files    []*di.Node
	rows     []dwarf.Row
}

func (t *Tracker) findLines() {
	t.started = workspace.Zeroed(t.started, len(t.trail.Marks))
	nowhere := t.d.NewPoint(ir.Point{Scope: ir.FunctionScope})
	for i, b := range t.blocks {
		steps := t.steps[b.first:b.end]
		lead := t.d.Entry
		if first := slices.IndexFunc(steps, t.isAnchored); i > 0 && first >= 0 {
			lead = t.trail.Marks[steps[first].mark].Point
		} else if i > 0 && !t.continuesPrologue(i) {
			lead = nowhere
		}
		for k := range steps {
			if t.isAnchored(steps[k]) {
				lead = t.trail.Marks[steps[k].mark].Point
			}
			steps[k].point = lead
		}
		t.findStarts(steps)
	}
	t.makeRows()
}

// isAnchored is false in a delay slot, which runs as one with its branch.
func (t *Tracker) isAnchored(s step) bool { return t.trail.Marks[s.mark].Point != 0 && !s.inSlot }

// continuesPrologue reports whether a block is one that the prologue itself has made.
func (t *Tracker) continuesPrologue(b int) bool {
	first := t.blocks[b].first
	return first > 0 && t.steps[first-1].point == t.d.Entry && t.steps[first-1].mark == 0 && t.steps[first].mark == 0
}

// findStarts picks for each statement the first of its instructions at which memory is
// as the source has it there. The scheduler may have left none, and then it is the first of all.
func (t *Tracker) findStarts(steps []step) {
	t.earliest = workspace.Zeroed(t.earliest, len(steps))
	earliest := uint32(math.MaxUint32)
	for k := range slices.Backward(steps) {
		if first, _ := t.storingStatements(&steps[k]); first != 0 {
			earliest = min(earliest, first)
		}
		t.earliest[k] = earliest
		if s := &steps[k]; s.inSite && !s.completes && s.traits&(isa.Stores|isa.Calls|isa.Branches) == 0 {
			s.fleeting = steps[k+1].fleeting || t.statementOf(s) != t.statementOf(&steps[k+1])
		}
	}
	for _, unsettled := range [...]bool{false, true} {
		var latest uint32
		for k := range steps {
			s := &steps[k]
			statement := t.statementOf(s)
			inOrder := latest < statement && statement <= t.earliest[k]
			if statement != 0 && !s.inSlot && !s.fleeting && !t.started[statement] && (unsettled || inOrder) {
				s.starts, s.unsettled, t.started[statement] = true, unsettled, true
			}
			_, last := t.storingStatements(s)
			latest = max(latest, last)
		}
	}
}

func (t *Tracker) statementOf(s *step) uint32 { return t.trail.Marks[s.mark].Statement }

// storingStatements returns those that s works for, if s may change memory that the source can see.
func (t *Tracker) storingStatements(s *step) (first, last uint32) {
	mark := &t.trail.Marks[s.mark]
	if s.traits&(isa.Stores|isa.Calls) == 0 {
		return 0, 0
	}
	if _, spills := t.trail.Facts[mark.Facts].To.Slot(); spills {
		return 0, 0
	}
	last = max(mark.Statement, mark.Other)
	return min(cmp.Or(mark.Statement, last), cmp.Or(mark.Other, last)), last
}

func (t *Tracker) makeRows() {
	t.files = workspace.Zeroed(t.files, len(t.d.Scopes))
	for id := 1; id < len(t.files); id++ {
		scope := &t.d.Scopes[id]
		if t.files[id] = scope.Node.Link(di.File); t.files[id] == nil {
			t.files[id] = t.files[scope.Parent]
		}
	}
	row := func(pos ir.Pos) dwarf.Row {
		p := t.d.Point(pos)
		return dwarf.Row{File: t.files[p.Scope], Line: p.Line, Column: p.Column}
	}
	last, inPrologue := row(t.d.Entry), true
	t.rows = append(t.rows[:0], last)
	t.rows[0].IsStatement = true
	for i := range int32(len(t.steps) - 1) {
		s := &t.steps[i]
		if !s.starts && i > 0 && s.point == t.steps[i-1].point {
			continue
		}
		if now := row(s.point); now != last || s.starts {
			last = now
			now.At, now.IsStatement, now.EndsPrologue = t.position(i), s.starts, s.starts && inPrologue
			t.rows, inPrologue = append(t.rows, now), inPrologue && !s.starts
		}
	}
	t.out.Rows = slices.Clone(t.rows)
}
