// Package refit keeps debug information true to code that has been shortened, or dropped.
package refit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/linker/internal/debuginfo"
	"github.com/cmodelgen/cmodel/linker/internal/layout"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// Debug lays the program out again, since debug information may grow.
func Debug(l *layout.Addresses) error {
	objects := slices.DeleteFunc(slices.Clone(l.Objects), func(o *obj.Object) bool { return !needsRefit(o) })
	if len(objects) == 0 {
		return nil
	}
	problems := make([]error, len(objects))
	err := l.Each(len(objects), func(i int) (err error) {
		problems[i], err = refitDebugOf(l.Job, objects[i])
		return err
	})
	for i, problem := range problems {
		if problem != nil {
			l.Warnf("%s: its debug information does not follow the relaxed code: %v", objects[i], problem)
		}
	}
	if err != nil {
		return err
	}
	l.Update()
	return l.Err
}

// needsRefit leaves the dropped code of other compilers as GNU ld does, at address zero with its old length.
func needsRefit(o *obj.Object) bool {
	changed := slices.ContainsFunc(o.Sections, func(s *obj.Section) bool { return s.Relaxed }) ||
		o.Find(sitetab.OptionsSection) != nil && slices.ContainsFunc(o.Sections, isDropped)
	return changed && slices.ContainsFunc(o.Sections, isRefitted)
}

func isDropped(s *obj.Section) bool { return !s.Live && s.Executable() }

// isRefitted leaves out the sections that say nothing of code.
func isRefitted(s *obj.Section) bool {
	return s.Live && !s.Allocated() && obj.IsDebug(s.Name) && s.Moved == nil && !strings.Contains(s.Name, "_str")
}

func refitDebugOf(j *obj.Job, o *obj.Object) (problem, err error) {
	views := map[*obj.Section]*debuginfo.Section{}
	var sections []*obj.Section
	var list []*debuginfo.Section
	for _, s := range o.Sections {
		if isRefitted(s) {
			views[s] = &debuginfo.Section{Name: s.Name, Data: s.Edit()}
			sections, list = append(sections, s), append(list, views[s])
		}
	}
	relocs := make([][]obj.Reloc, len(sections))
	for i, s := range sections {
		if relocs[i], err = j.AppendRelocs(nil, s); err != nil {
			return nil, err
		}
		list[i].Relocs = make([]debuginfo.Reloc, len(relocs[i]))
		for n := range relocs[i] {
			r := &relocs[i][n]
			sym := s.Target(r)
			target := debuginfo.Target{Offset: sym.Value + uint64(r.Addend), In: views[sym.Section]}
			switch code := sym.Section; {
			case sym.Has(obj.Folded):
				target.Code = debuginfo.Gone{}
			case code == nil || code.Object != o:
			case isDropped(code):
				target.Code = debuginfo.Gone{}
			case code.Relaxed:
				if target.Code, target.Even = code.Moved.(obj.CodeMap), code.AddendsMove; target.Even {
					r.Addend -= int64(target.Offset - debuginfo.LastByte(target.Code, target.Offset))
				}
			}
			list[i].Relocs[n] = debuginfo.Reloc{At: uint64(r.Offset), Target: target}
		}
		slices.SortStableFunc(list[i].Relocs, func(a, b debuginfo.Reloc) int { return cmp.Compare(a.At, b.At) })
	}
	problem = debuginfo.Refit(j.Format, list)
	for i, s := range sections {
		s.Relocs = relocs[i]
		if shifts := list[i].Shifts; shifts != nil {
			s.SetData(list[i].Data)
			s.Moved = shifts
			// Those of a well-formed table are all in what was copied.
			s.Relocs = slices.DeleteFunc(s.Relocs, func(r obj.Reloc) bool {
				return shifts.Map(uint64(r.Offset))+uint64(j.Rows[r.Type].Field.Size) > s.Size
			})
			for n := range s.Relocs {
				s.Relocs[n].Offset = uint32(shifts.Map(uint64(s.Relocs[n].Offset)))
			}
		}
	}
	return problem, nil
}
