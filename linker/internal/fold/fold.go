// Package fold keeps one copy of identical code (--icf). It sees the code as it was
// compiled, so the copy that is kept is relaxed like any other.
//
// Sections start in classes by their bytes and by what they refer to outside the candidates.
// Classes are then split by the classes that their members refer to, until none splits.
// So functions that call each other in a ring are folded too.
package fold

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
)

type candidate struct {
	*obj.Section
	// refersTo has a candidate for each relocation that leads to one.
	refersTo []*candidate
	// users are the references to it, and changed those of its own whose targets have a new class.
	users   []reference
	changed []int
	// place is its index among the members of its class, and leader is the first of those in the link.
	class  *class
	place  int
	leader *candidate
}

type folder struct {
	*place.Plan
	byID    []*candidate
	numbers map[*obj.Symbol]int // of targets that equal only themselves
	tables  map[*obj.Section]*exceptionTables
	scratch []byte
}

// Code acts on --icf.
func Code(plan *place.Plan) error {
	if plan.Options.Fold == ldflags.FoldNone {
		return nil
	}
	f := &folder{Plan: plan, byID: make([]*candidate, plan.SectionCount), numbers: map[*obj.Symbol]int{}}
	significant, err := significantSections(plan)
	if err != nil {
		return err
	}
	var all []*candidate
	for _, s := range f.LiveSections(func(s *obj.Section) bool { return f.mayFold(s) && !significant[s.ID] }) {
		f.byID[s.ID] = &candidate{Section: s}
		all = append(all, f.byID[s.ID])
	}
	f.findExceptionTables()
	f.keepLeaders(classify(all, f.appendContents))
	f.dropExceptionTables()
	return nil
}

// mayFold leaves out code that is found by where it lies, or that other sections describe.
func (f *folder) mayFold(s *obj.Section) bool {
	const flags = elf.SHF_ALLOC | elf.SHF_EXECINSTR | elf.SHF_WRITE | elf.SHF_LINK_ORDER
	if s.Flags&flags != elf.SHF_ALLOC|elf.SHF_EXECINSTR || len(s.Data) == 0 || s.Dependents != nil {
		return false
	}
	isText := elffile.InFamily(s.Name, ".text", ".ltext")
	return isText && !f.IsKept(s)
}

func appendNumbers(key []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		key = binary.AppendVarint(key, n)
	}
	return key
}

// The kinds of target.
const (
	bySymbol = iota
	byPlace
	byClass
	byContents
	byTable
)

func (f *folder) appendContents(key []byte, c *candidate) []byte {
	flags := c.Flags &^ elf.SHF_GROUP
	key = appendNumbers(key, int64(f.State(c.Section).Rule), int64(flags), int64(len(c.Data)), int64(len(c.Relocs)))
	key = append(key, c.Data...)
	for i := range c.Relocs {
		r := &c.Relocs[i]
		key = f.appendTarget(appendNumbers(key, int64(r.Offset), int64(r.Type), int64(r.Bias)), c, r)
		// The addend of a call through the PLT may be an offset in a table of the caller's own object.
		if to := f.Rows[r.Type].To; r.Addend > 0 && (to == isa.ToPLTSlot || to == isa.ToCallee && c.Target(r).Preemptible) {
			key = appendNumbers(key, int64(c.Object.Order))
		}
	}
	return f.appendUnwinding(key, c)
}

func (f *folder) appendTarget(key []byte, c *candidate, r *obj.Reloc) []byte {
	sym := c.Target(r)
	s, at, addend := sym.Section, sym.Value, r.Addend
	if sym.Type == elf.STT_SECTION {
		at, addend = at+uint64(addend), 0
	}
	if s == nil || s.Object == nil || sym.Preemptible || sym.IsIndirect() || f.Rows[r.Type].To == isa.ToSize {
		if f.numbers[sym] == 0 {
			f.numbers[sym] = len(f.numbers) + 1
		}
		return appendNumbers(key, bySymbol, int64(f.numbers[sym]), r.Addend)
	}
	if target := f.byID[s.ID]; target != nil {
		c.refersTo = append(c.refersTo, target)
		return appendNumbers(key, byClass, int64(at), addend)
	}
	if start, end, ok := constantAt(s, at); ok {
		key = appendNumbers(key, byContents, int64(f.State(s).Rule), int64(s.Align), int64(at-start), addend,
			int64(end-start))
		return append(key, s.Data[start:end]...)
	}
	return appendNumbers(key, byPlace, int64(s.ID), int64(at), addend)
}

// constantAt finds the string or constant around an offset, if equal ones may be merged.
func constantAt(s *obj.Section, at uint64) (start, end uint64, ok bool) {
	size, unit := uint64(len(s.Data)), uint64(s.EntrySize)
	if s.Flags&(elf.SHF_MERGE|elf.SHF_WRITE) != elf.SHF_MERGE || s.RelocsIn != 0 || unit == 0 || at >= size {
		return 0, 0, false
	}
	if s.Flags&elf.SHF_STRINGS == 0 {
		start = at - at%unit
		return start, start + unit, start+unit <= size
	}
	rest := bytes.IndexByte(s.Data[at:], 0)
	return uint64(bytes.LastIndexByte(s.Data[:at], 0) + 1), at + uint64(rest+1), unit == 1 && rest >= 0
}

// keepLeaders drops the other members of each class, and moves their symbols.
func (f *folder) keepLeaders(all []*candidate) {
	for _, c := range all {
		if c.leader == c {
			continue
		}
		c.Live, c.leader.Align = false, max(c.leader.Align, c.Align)
		if f.Options.PrintFolded {
			fmt.Fprintf(&f.Report, "removing identical section %s, in favour of %s\n", c.Section, c.leader.Section)
		}
	}
	move := func(sym *obj.Symbol) {
		if s := sym.Section; s != nil && f.byID[s.ID] != nil && !s.Live {
			sym.Section, sym.Flags = f.byID[s.ID].leader.Section, sym.Flags|obj.Folded
		}
	}
	obj.All(f.Job, f.Objects, func(o *obj.Object) {
		for _, sym := range o.Locals() {
			move(sym)
		}
	})
	obj.All(f.Job, f.Symbols.All, move)
	for _, v := range f.Variables {
		if v.Original != nil {
			move(v.Original)
		}
	}
}
