package resolve

// Taking members from archives, in the order in which GNU ld takes them.

import (
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/linker/internal/archive"
	"github.com/cmodelgen/cmodel/linker/internal/load"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// lazyFile is linked only as far as it is needed: an archive, or else a shared library under --as-needed.
type lazyFile struct {
	archive  *load.Archive
	library  *obj.Library
	position int // of the library
}

func (pr *Program) take(m *load.Member, why *obj.Symbol) error {
	if m.Err != nil || m.Taken {
		return m.Err
	}
	if m.Path != "" {
		pr.Files = append(pr.Files, m.Path)
	}
	if pr.lookingBack && pr.Missing == nil && isSought(why) && why.Has(obj.Mentioned) && pr.MayStayUndefined(why) {
		pr.Warnf("%s is linked for %s, which GNU ld would leave undefined; name the archive after %s",
			m.Object, why, why.Object)
	}
	m.Taken, m.Object.WantedFor = true, why
	return pr.addObject(m.Object)
}

func (pr *Program) takeAll(ar *load.Archive) error {
	members, err := pr.loader.FetchAll(ar)
	for _, m := range members {
		if m.Taken { // it needs sections and symbols of its own
			m = &load.Member{Offset: m.Offset}
			m.Err = pr.loader.ParseMember(ar, m)
		}
		if err := pr.take(m, nil); err != nil {
			return err
		}
	}
	return err
}

// search takes members from the archives until none has more to give.
func (pr *Program) search(files []lazyFile) error {
	for before := -1; before != len(pr.Objects)+pr.librariesTaken; {
		before = len(pr.Objects) + pr.librariesTaken
		for _, file := range files {
			if err := pr.exhaust(file); err != nil {
				return err
			}
		}
	}
	return nil
}

// lookBack searches all archives and libraries again, which GNU ld never does. It
// leaves alone the symbols that the link can do without.
func (pr *Program) lookBack() error {
	if !pr.lookingBack {
		pr.lookingBack = true
		for _, sym := range pr.Symbols.All {
			harmless := !sym.Has(obj.Required) && (sym.Has(obj.DefinedInLibs) || !pr.checksLibraries())
			if isSought(sym) && (sym.Has(obj.Offered) || harmless) {
				sym.Flags |= obj.Forgone
			}
		}
	}
	return pr.search(pr.lazy)
}

func (pr *Program) exhaust(file lazyFile) error {
	if file.library != nil {
		return pr.takeIfNeeded(file)
	}
	ar := file.archive
	if err := pr.readIndex(ar); err != nil {
		return err
	}
	const patientPasses = 8
	for pass, before := 0, -1; before != len(pr.Objects); pass++ {
		if pass == patientPasses {
			if err := pr.followChains(ar); err != nil {
				return err
			}
		}
		before = len(pr.Objects)
		for i, sym := range ar.Symbols {
			if isSought(sym) {
				pr.loader.FetchAhead(ar, ar.Index[i].Member)
			}
		}
		for i, sym := range ar.Symbols {
			if !pr.mayWant(sym) {
				continue
			}
			if err := pr.takeFor(ar, i); err != nil {
				return err
			}
		}
	}
	return nil
}

func (pr *Program) mayWant(sym *obj.Symbol) bool {
	return isSought(sym) || sym.Kind == obj.Common && !pr.lookingBack
}

// takeFor takes the member of an entry of the index, unless that would only repeat a common.
func (pr *Program) takeFor(ar *load.Archive, entry int) error {
	sym, m := ar.Symbols[entry], pr.loader.Fetch(ar, ar.Index[entry].Member)
	if sym.Kind == obj.Common && (m.Err != nil || m.Taken || !initializes(m.Object, sym)) {
		return nil
	}
	return pr.take(m, sym)
}

// followChains takes the members that further passes over the index would, in the same order, but
// looks only at entries that something has named. Members that each need an earlier one would take a pass each.
func (pr *Program) followChains(ar *load.Archive) error {
	count, entries := len(ar.Symbols), map[*obj.Symbol][]int{}
	var due []int // in order: a pass times count, plus an entry
	for i, sym := range ar.Symbols {
		if entries[sym] = append(entries[sym], i); pr.mayWant(sym) {
			due = append(due, i)
		}
	}
	for len(due) > 0 {
		now, before := due[0], len(pr.Objects)
		if due = due[1:]; !pr.mayWant(ar.Symbols[now%count]) {
			continue
		}
		if err := pr.takeFor(ar, now%count); err != nil {
			return err
		}
		for _, o := range pr.Objects[before:] {
			for _, sym := range o.Symbols[len(o.Locals()):] {
				for _, i := range entries[sym] {
					next := now + 1 + (i-(now+1)%count+count)%count
					if at, known := slices.BinarySearch(due, next); !known && pr.mayWant(sym) {
						due = slices.Insert(due, at, next)
					}
				}
			}
		}
	}
	return nil
}

// readIndex interns the index, and makes one for an archive that has none.
func (pr *Program) readIndex(ar *load.Archive) error {
	if ar.Symbols != nil {
		return nil
	}
	if ar.Index == nil {
		members, err := pr.loader.FetchAll(ar)
		if err != nil {
			return err
		}
		for _, m := range members {
			if m.Err != nil {
				return m.Err
			}
			for i, name := range m.Object.Globals {
				if m.Object.Global(i).Section != elf.SHN_UNDEF {
					ar.Index, ar.Names = append(ar.Index, archive.Entry{Member: m.Offset}), append(ar.Names, name)
				}
			}
		}
	}
	ar.Symbols = pr.Symbols.InternAll(ar.Names)
	return nil
}

// initializes reports whether o gives a common its values, as Fortran's BLOCK DATA does.
func initializes(o *obj.Object, sym *obj.Symbol) bool {
	i := slices.IndexFunc(o.Globals, func(h obj.Hashed) bool { return h.Name == sym.Name })
	if i < 0 {
		return false
	}
	e := o.Global(i)
	return o.SectionOf(o.Table.FirstGlobal+i, &e) != nil && elf.ST_BIND(e.Info) == elf.STB_GLOBAL &&
		elf.ST_TYPE(e.Info) != elf.STT_FUNC
}
