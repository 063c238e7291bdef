package place

// --symbol-ordering-file.

import (
	"cmp"
	"slices"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// orderBySymbols moves the sections of the listed symbols to the front, in the order of the list.
func (pl *Plan) orderBySymbols() error {
	if pl.Options.OrderingFile == "" {
		return nil
	}
	ranks, err := pl.rankSections()
	for s := range ranks {
		pl.State(s).listed = true
	}
	isOther := func(s *obj.Section) bool { return ranks[s] == 0 }
	for _, o := range pl.Outputs {
		var front *Item
		var isFixed bool // as start-up code is
		for _, it := range o.Items {
			// A user's rules keep their sections. Those of the default script only sort code by use.
			rule, _ := it.Statement.(*script.Rule)
			if front == nil || pl.HasOwnScript || o.Name != ".text" || isFixed {
				front, isFixed = it, rule == nil || rule.Keep
			}
			listed := slices.DeleteFunc(slices.Clone(it.Sections), isOther)
			if len(listed) == 0 {
				continue
			}
			it.Sections = slices.DeleteFunc(it.Sections, func(s *obj.Section) bool { return !isOther(s) })
			front.Sections = append(front.Sections, listed...)
			slices.SortStableFunc(front.Sections, func(a, b *obj.Section) int {
				return cmp.Compare(ranks[a], ranks[b])
			})
		}
	}
	return err
}

// IsListed reports whether the file has given a section its place.
func (pl *Plan) IsListed(s *obj.Section) bool { return pl.State(s).listed }

// rankSections gives each listed section a number below zero.
func (pl *Plan) rankSections() (map[*obj.Section]int, error) {
	path := pl.Options.OrderingFile
	names, err := pl.ReadNames(path)
	byName, found, ranks := map[string]int{}, map[string]bool{}, map[*obj.Section]int{}
	for i, name := range slices.Backward(names) {
		byName[name] = i - len(names)
	}
	for _, o := range pl.Objects {
		for _, sym := range o.Symbols {
			rank, listed := byName[sym.Name]
			if !listed || sym.Kind != obj.Defined {
				continue
			}
			found[sym.Name] = true
			if s := sym.Section; s != nil &&
				!obj.HasAnyPrefix(s.Name, ".init", ".fini", ".preinit", ".ctors", ".dtors") {
				ranks[s] = min(ranks[s], rank)
			}
		}
	}
	for _, name := range names {
		if !found[name] && !pl.Options.QuietOrdering {
			pl.Warnf("%s: %s cannot be ordered, since no object defines it", path, name)
		}
	}
	return ranks, err
}
