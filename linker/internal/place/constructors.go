package place

// Constructors come in two conventions. Start-up code runs .init_array forwards
// and .ctors backwards, and their priorities count in opposite directions.

import (
	"cmp"
	"debug/elf"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/bind"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

type convention struct {
	array, list, start, what string
	kind                     elf.SectionType
}

var conventions = []convention{
	{".init_array", ".ctors", "__init_array_start", "constructors", elf.SHT_INIT_ARRAY},
	{".fini_array", ".dtors", "__fini_array_start", "destructors", elf.SHT_FINI_ARRAY},
}

const lastPriority = 65535

// priority is the number in a section's name, as .init_array counts it.
func priority(name string) int {
	n, err := strconv.Atoi(name[strings.LastIndexByte(name, '.')+1:])
	switch {
	case err != nil:
		return lastPriority + 1
	case elffile.InFamily(name, ".ctors", ".dtors"):
		return lastPriority - n
	}
	return n
}

// adoptConstructors gives those that start-up code would not find to the rule that it relies on.
func (pl *Plan) adoptConstructors() error {
	if pl.Relocatable {
		return nil
	}
	pl.adopters = map[*Item]bool{}
	for _, c := range conventions {
		sections := obj.Gather(pl.Job, pl.Objects, 1<<8, c.sectionsOf)
		if len(sections) == 0 {
			continue
		}
		st := pl.studyStartUp(c)
		for _, s := range sections {
			if err := pl.placeConstructors(s, st); err != nil {
				return err
			}
		}
	}
	return nil
}

// startUp is what the symbols show of the code that runs one convention's sections.
type startUp struct {
	convention
	runsArray bool
	// isRuntime says that the embedded runtime does, and runsList that the program names the list's bounds too.
	isRuntime, runsList bool
	// marksArray says that the array's bounds are the linker's, and so are found wherever it goes.
	marksArray bool
}

func (pl *Plan) studyStartUp(c convention) startUp {
	st := startUp{convention: c, runsArray: pl.IsDynamic, marksArray: true}
	start := pl.Lookup(pl.SymbolPrefix() + c.start)
	if start == nil || !start.Has(obj.Mentioned) {
		return st
	}
	st.runsArray, st.marksArray = true, pl.Variables[start] == nil
	st.isRuntime = slices.ContainsFunc(pl.Objects, func(o *obj.Object) bool {
		return o.Supplied && slices.Contains(o.Symbols, start)
	})
	st.runsList = st.isRuntime && slices.ContainsFunc(pl.Symbols.All, c.isBoundOfList)
	return st
}

// isBoundOfList knows the names that are in use, such as __CTOR_LIST__, ___ctors and __dtors_end.
func (c convention) isBoundOfList(sym *obj.Symbol) bool {
	name, stem := strings.Trim(sym.Name, "_"), strings.Trim(c.list, ".s")
	if !sym.Has(obj.Required) || len(name) < len(stem) || !strings.EqualFold(name[:len(stem)], stem) {
		return false
	}
	return slices.Contains([]string{"s", "s_start", "s_end", "_list", "_end"}, strings.ToLower(name[len(stem):]))
}

func (pl *Plan) placeConstructors(s *obj.Section, st startUp) error {
	p, isList := pl.PatternOf(s), elffile.InFamily(s.Name, st.list)
	switch {
	case st.runsArray && isList && p == nil && len(s.Relocs) == 0: // crtbegin's and crtend's marks of its ends
	case p == nil && !pl.adopt(s, st):
		if st.isRuntime {
			return obj.Errorf(nil, "the %s in %s would not run: add a rule for %s to the script, behind any %s",
				st.what, s, st.array, st.start)
		}
		pl.Warnf("the %s in %s would not run: the script has no rule for %s or %s; add one, "+
			"and have the start-up code call them", st.what, s, st.array, st.list)
	case p != nil && p.Output != nil && p.Output.Name != st.array:
		if isList && st.isRuntime && !st.runsList && len(s.Relocs) > 0 {
			pl.adopt(s, st)
		}
	}
	p = pl.PatternOf(s)
	asList := elffile.InFamily(s.ScriptName(), st.list) && (p == nil || p.Output == nil || p.Output.Name != st.array)
	if asList != isList {
		pl.reverse(s)
	}
	return nil
}

func (c convention) names(s *obj.Section) bool {
	return elffile.InFamily(s.Name, c.array, c.list)
}

func (c convention) sectionsOf(found []*obj.Section, objects []*obj.Object) []*obj.Section {
	for _, o := range objects {
		for s := range o.Notable {
			if s.Live && s.Size > 0 && c.names(s) {
				found = append(found, s)
			}
		}
	}
	return found
}

// adopt finds another name for a section, and reports whether start-up code will find it so.
func (pl *Plan) adopt(s *obj.Section, st startUp) bool {
	lists, arrays := []string{st.list}, []string{st.array}
	if n := priority(s.Name); n <= lastPriority {
		lists = []string{fmt.Sprintf("%s.%05d", st.list, lastPriority-n), st.list}
		arrays = []string{fmt.Sprintf("%s.%05d", st.array, n), st.array}
	}
	if st.runsArray {
		lists = nil
	}
	take := func(name string, rule int32) {
		pl.State(s).Rule, s.PlaceAs = rule, name
		if elffile.InFamily(name, st.array) {
			s.Type = st.kind
		}
	}
	for _, name := range slices.Concat(lists, arrays) {
		if rule := pl.matcher.find(s, name); rule != 0 && pl.patterns[rule-1].Output != nil {
			take(name, rule)
			pl.adopters[pl.PatternOf(s).item] = elffile.InFamily(name, st.list)
			return true
		}
	}
	if !st.runsArray || !st.marksArray || pl.matcher.find(s, arrays[0]) != 0 {
		return false
	}
	take(arrays[0], 0) // an orphan
	return true
}

// sortAdopted honours priorities in the rules that have adopted sections, and so may not sort.
func (pl *Plan) sortAdopted() {
	for it, isList := range pl.adopters {
		var places []int
		var sections []*obj.Section
		for i, s := range it.Sections {
			names := func(c convention) bool { return c.names(s) }
			if len(s.Relocs) > 0 && slices.ContainsFunc(conventions, names) { // The marks of a list's ends stay.
				places, sections = append(places, i), append(sections, s)
			}
		}
		slices.SortStableFunc(sections, func(a, b *obj.Section) int {
			if isList {
				a, b = b, a
			}
			return cmp.Compare(priority(a.Name), priority(b.Name))
		})
		for n, i := range places {
			it.Sections[i] = sections[n]
		}
	}
}

// checkArrays refuses a script that parts an array whose bounds the linker gives.
// Start-up code would miss a part, or call what lies between.
func (pl *Plan) checkArrays(placed []*obj.Section) error {
	for _, mark := range pl.Landmarks {
		if mark.Kind != bind.Array || mark.End || !pl.HasOwnScript {
			continue
		}
		name := obj.ArrayName(mark.Array)
		own := pl.Named[name]
		var last, previous *obj.Section
		for _, s := range placed {
			if s.Size == 0 {
				continue
			}
			if s.Type == mark.Array {
				isParted := last != nil && (last != previous || last.Output != s.Output)
				if own == nil && isParted || own != nil && s.Output != own.ID {
					return obj.Errorf(nil, "the script puts %s apart from the rest of %s, so %s cannot mark them; "+
						"gather them with %[2]s : { KEEP(*(SORT(%[2]s.*) %[2]s)) }", s, name, mark.Symbol)
				}
				last = s
			}
			previous = s
		}
	}
	return nil
}

// reverse turns round a section of pointers.
func (pl *Plan) reverse(s *obj.Section) {
	word := int(pl.WordSize())
	if len(s.Data)%word != 0 || slices.ContainsFunc(s.Relocs, func(r obj.Reloc) bool {
		return int(r.Offset)%word != 0 || int(r.Offset) == len(s.Data)
	}) {
		return
	}
	words := slices.Collect(slices.Chunk(s.Data, word))
	slices.Reverse(words)
	s.Data = slices.Concat(words...)
	for i := range s.Relocs {
		s.Relocs[i].Offset = uint32(len(s.Data)-word) - s.Relocs[i].Offset
	}
}
