package place

// Constructors come in two conventions. Start-up code runs .init_array forwards
// and .ctors backwards, and their priorities count in opposite directions.

import (
	"debug/elf"
	"fmt"
	"slices"
	"strconv"
	"strings"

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
	case obj.IsNamed(name, ".ctors"), obj.IsNamed(name, ".dtors"):
		return lastPriority - n
	}
	return n
}

// adoptConstructors gives those that no rule names to the rule that start-up code relies on.
func (pl *Plan) adoptConstructors() {
	if pl.Relocatable {
		return
	}
	for _, c := range conventions {
		start := pl.Lookup(c.start)
		runsArray := pl.IsDynamic || start != nil && start.Has(obj.Mentioned)
		sections := obj.Gather(pl.Job, pl.Objects, 1<<8, c.sectionsOf)
		for _, s := range sections {
			if pl.State(s).Rule == 0 {
				pl.adoptConstructor(s, c, runsArray)
			}
			p := pl.PatternOf(s)
			if p == nil || p.Output == nil {
				continue
			}
			asList := obj.IsNamed(s.ScriptName(), c.list) && p.Output.Name != c.array
			if asList != obj.IsNamed(s.Name, c.list) {
				pl.reverse(s)
			}
		}
	}
}

func (c convention) sectionsOf(found []*obj.Section, objects []*obj.Object) []*obj.Section {
	for _, o := range objects {
		for s := range o.Notable {
			if s.Live && s.Size > 0 && (obj.IsNamed(s.Name, c.array) || obj.IsNamed(s.Name, c.list)) {
				found = append(found, s)
			}
		}
	}
	return found
}

func (pl *Plan) adoptConstructor(s *obj.Section, c convention, runsArray bool) {
	names := []string{c.list, c.array}
	if n := priority(s.Name); n <= lastPriority {
		names = []string{fmt.Sprintf("%s.%05d", c.list, lastPriority-n), c.list, fmt.Sprintf("%s.%05d", c.array, n),
			c.array}
	}
	if runsArray {
		names = names[len(names)/2:]
	}
	for _, name := range names {
		if rule := pl.matcher.find(s, name); rule != 0 && pl.patterns[rule-1].Output != nil {
			pl.State(s).Rule, s.PlaceAs = rule, name
			return
		}
	}
	start := pl.Lookup(c.start)
	isLinkers := slices.ContainsFunc(pl.Landmarks, func(mark bind.Landmark) bool { return mark.Symbol == start })
	if runsArray && (start == nil || isLinkers || !start.Has(obj.Scripted)) && obj.IsNamed(s.Name, c.array) {
		return // it becomes an orphan, and the linker marks its bounds
	}
	pl.Warnf("the %s in %s would not run: the script has no rule for %s or %s; add one, "+
		"and have the start-up code call them", c.what, s, c.array, c.list)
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
