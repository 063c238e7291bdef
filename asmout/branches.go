package asmout

// This file fills the distances inside a function. Every branch and jump table
// starts in its shortest form and only grows, so the rounds end.

import (
	"errors"
	"fmt"
	"math"

	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// After this many rounds a distance must fit twice over, so that a chain of
// branches that push each other out of reach does not take a round for each.
const exactRounds = 8

type inlineTable struct {
	label  isa.Target
	labels []isa.Target
	choice int32
	form   uint8
}

// nextChoice starts a branch or a dispatch, and returns how far it has climbed.
func (e *Encoder) nextChoice() uint8 {
	if e.choices == len(e.rungs) {
		e.rungs = append(e.rungs, 0)
	}
	e.choices++
	e.choice = int32(e.choices)
	return e.rungs[e.choices-1]
}

// branch emits a branch to a label, if it has a choice of forms.
func (e *Encoder) branch(in *isa.Inst) bool {
	defer func() { e.choice = 0 }()
	if e.branchesDone++; e.branchesDone > len(e.shortest) {
		e.shortest = append(e.shortest, false)
	} else if e.shortest[e.branchesDone-1] && e.rungs[e.choices] == 0 {
		e.nextChoice()
		e.emit(in)
		return true
	}
	s, ok := e.w.model.Branch(in)
	if !ok {
		return false
	}
	climbed := e.nextChoice()
	forms := e.w.target.Ladders[s.Ladder].Forms
	if climbed == 0 && s.Rung == 0 && forms[0].Accepts == nil {
		e.shortest[e.branchesDone-1] = true
		e.emit(in)
		return true
	}
	for ; int(s.Rung) < len(forms); s.Rung++ {
		if !e.isSure(&forms[s.Rung]) {
			continue
		}
		if e.built = private.Of(e.w.target).Build(&forms[s.Rung], e.built[:0], s.Reference); len(e.built) == 0 {
			continue
		}
		if climbed == 0 {
			e.emitBranch(in, &s)
			return true
		}
		climbed--
	}
	e.fail(errors.New("the function is too large for its branches"))
	return true
}

// isSure reports whether an assembler can tell that a form will reach a label.
func (e *Encoder) isSure(form *models.Form) bool {
	lo, hi := form.Range()
	anywhere := lo == math.MinInt64 && hi == math.MaxInt64
	return form.Via == models.Relative || form.Via == models.Absolute && anywhere && e.w.model.Options.Position == models.Fixed
}

// emitBranch emits e.built. Of a delayed branch, the parts after the first
// follow the instruction in its slot.
func (e *Encoder) emitBranch(in *isa.Inst, s *isa.Site) {
	index := e.addSite(s, true)
	delayed := e.cpu.Behavior(in).Traits&isa.Delayed != 0
	if delayed {
		e.sites[index].recorded = false
	}
	for i := range e.built {
		built := &e.built[i]
		part := built.Member.Part()
		if built.Member = isa.MemberOf(index, part); delayed && part > 0 {
			e.waiting, e.waitingChoice = append(e.waiting, *built), e.choice
		} else {
			e.emit(built)
		}
	}
}

func (e *Encoder) emitWaiting() {
	e.choice = e.waitingChoice
	for i := range e.waiting {
		e.emit(&e.waiting[i])
	}
	e.choice, e.waiting = 0, e.waiting[:0]
}

func (e *Encoder) dispatch(in *isa.Inst) {
	defer func() { e.choice = 0 }()
	form, forms := e.nextChoice(), private.Of(e.w.target).Tables
	switch {
	case in.Target.Kind() != isa.TableTarget || in.Target.Index() >= len(e.f.Tables):
		e.fail(errors.New("a dispatch names no jump table"))
		return
	case int(form) >= len(forms):
		e.fail(errors.New("the function is too large for its jump tables"))
		return
	}
	table := inlineTable{label: isa.LabelTarget.At(len(e.labels)), labels: e.f.Tables[in.Target.Index()].Labels, choice: e.choice, form: form}
	e.labels = append(e.labels, label{})
	dispatch := *in
	dispatch.Target, dispatch.Imm = table.label, 0
	e.built = forms[form].Build(e.built[:0], dispatch)
	for i := range e.built {
		e.emit(&e.built[i])
	}

	e.place(table.label, 0)
	start, align := e.here(), int(e.w.dialect.CodeAlign)
	size := len(table.labels) * int(forms[form].Entry.Size)
	e.code = append(e.code, make([]byte, (size+align-1)/align*align)...)
	e.marks = append(e.marks, mark{at: start}, mark{at: e.here()})
	if e.w.format == Text {
		e.lines = append(e.lines, line{kind: tableLine, fixup: int32(len(e.tables))})
	}
	e.tables = append(e.tables, table)
}

// resolve fills the fields that lead to labels, and reports whether any must grow.
func (e *Encoder) resolve(round int) (again bool) {
	margin := int64(1)
	if round >= exactRounds {
		margin = 2
	}
	grown := int32(0)
	for i := range e.fixups {
		f := &e.fixups[i]
		if f.anchored {
			f.bias += sitetab.AnchorBias(f.at, e.sites[f.member.Site()].anchor)
		}
		if f.target.Kind() != isa.LabelTarget || e.fill(f, margin) {
			continue
		}
		if f.choice == 0 {
			e.fail(fmt.Errorf("the function is too large for %s", e.cpu.Relocs[f.kind].Name))
		} else if f.choice != grown {
			e.rungs[f.choice-1]++
			grown, again = f.choice, true
		}
	}
	for i := range e.tables {
		if table := &e.tables[i]; !e.fillTable(table) {
			e.rungs[table.choice-1]++
			again = true
		}
	}
	if len(e.code) > math.MaxInt32 {
		e.fail(errors.New("the function is larger than 2 GiB"))
	}
	return again && e.err == nil
}

// fill turns a label into its position, and if the field is a distance stores it.
func (e *Encoder) fill(f *fixup, margin int64) (fits bool) {
	to := e.labelAt(f.target)
	f.offset += int64(to.at)
	info := &e.cpu.Relocs[f.kind]
	if info.From != isa.FromPlace {
		return true
	}
	value := info.Value(uint64(f.offset+int64(f.bias)), uint64(f.at))
	// The linker never lengthens a form, so it must also reach if the padding in between grows.
	longest := value + int64(to.slack) - int64(f.slack)
	if f.member != 0 && !e.formOf(f.member).Fits(&info.Field, value) || !info.Field.Fits(value) || !info.Field.Fits(longest) {
		return false
	}
	info.Field.Put(e.code[f.at:], e.w.elf.Order(), value)
	f.resolved = true
	return f.choice == 0 || margin == 1 || info.Field.Fits(value*margin)
}

func (e *Encoder) fillTable(table *inlineTable) (fits bool) {
	entry := &private.Of(e.w.target).Tables[table.form].Entry
	start := e.labels[table.label.Index()]
	for i, l := range table.labels {
		to := e.labelAt(l)
		distance := int64(to.at) - int64(start.at)
		if !entry.Fits(distance) || !entry.Fits(distance+int64(to.slack)-int64(start.slack)) {
			return false
		}
		entry.Put(e.code[int(start.at)+i*int(entry.Size):], e.w.elf.Order(), distance)
	}
	return true
}

func (e *Encoder) addPointerTable(fragment *Fragment, index int) {
	if fragment.tables == nil {
		fragment.tables = make([][]tableEntry, len(e.f.Tables))
	}
	labels := e.f.Tables[index].Labels
	entries := make([]tableEntry, len(labels))
	for i, l := range labels {
		entries[i] = tableEntry{l, e.labelAt(l).at}
	}
	fragment.tables[index] = entries
}
