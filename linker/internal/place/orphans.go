package place

// Sections that no rule names go after the output section that is most like them.

import (
	"debug/elf"
	"maps"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// class orders the kinds of section as a usual layout has them.
type class int

const (
	noteClass class = iota
	codeClass
	constantClass
	threadDataClass
	threadZeroClass
	dataClass
	zeroClass
	largeClass
	unloadedClass
	classCount
)

func classify(name string, t traits) class {
	switch zeroed := t.kind == elf.SHT_NOBITS; {
	case t.flags&elf.SHF_ALLOC == 0:
		return unloadedClass
	case elffile.IsLargeSection(name):
		return largeClass
	case t.kind == elf.SHT_NOTE:
		return noteClass
	case t.flags&elf.SHF_TLS != 0 && zeroed:
		return threadZeroClass
	case t.flags&elf.SHF_TLS != 0:
		return threadDataClass
	case zeroed:
		return zeroClass
	case t.flags&elf.SHF_WRITE != 0:
		return dataClass
	case t.flags&elf.SHF_EXECINSTR != 0:
		return codeClass
	}
	return constantClass
}

// orphanName is the output section for an orphan.
func orphanName(s *obj.Section) string {
	name := s.ScriptName()
	for _, stem := range []string{".init_array", ".fini_array", ".tdata", ".tbss", ".lbss", ".ldata", ".lrodata",
		".ltext"} {
		if elffile.InFamily(name, stem) {
			return stem
		}
	}
	switch name {
	case obj.CommonName, ".scommon":
		return ".bss"
	case obj.LargeCommonName:
		return ".lbss"
	case ".tcommon":
		return ".tbss"
	}
	return name
}

// placeOrphans finds a place for the first output section of each class, and lets the others follow it.
func (pl *Plan) placeOrphans(orphans []*obj.Section) error {
	// The linker's own tables may stay empty, and must not decide where the objects' sections go.
	mayStayEmpty := func(s *obj.Section) bool { return s.Object == nil && s.Size == 0 }
	tables := slices.DeleteFunc(slices.Clone(orphans), func(s *obj.Section) bool { return !mayStayEmpty(s) })
	orphans = append(slices.DeleteFunc(orphans, mayStayEmpty), tables...)
	pl.addPlacedSections()
	var fresh [classCount][]*Output
	joined := map[*Output]*Item{}
	for _, s := range orphans {
		name := orphanName(s)
		if s.Object != nil && s.Size > 0 && pl.HasOwnScript {
			switch pl.Options.Orphans {
			case "error":
				return obj.Errorf(s.Object, "no rule of the script names its section %s", s.Name)
			case "warn":
				pl.Warnf("%s: no rule of the script names its section %s, so it goes to %s", s.Object, s.Name, name)
			}
		}
		o, isKnown := pl.Named[name]
		if !isKnown {
			o = pl.newOutput(&script.Section{Name: strings.Clone(name)})
		}
		if joined[o] == nil {
			joined[o] = new(Item)
			o.Items = append(o.Items, joined[o])
		}
		if o.admit(joined[o], s); isKnown {
			continue
		}
		if o.IsOrphan = true; s.Name == obj.CommonName && name == ".bss" { // with no .bss to join, they go last
			pl.Steps = append(pl.Steps, step{Output: o})
			continue
		}
		c := classify(name, o.allInputs())
		if c != unloadedClass && pl.liesApart(name, s) || pl.crowded && c == zeroClass && s.Size >= crowded/4 {
			c = largeClass
		}
		fresh[c] = append(fresh[c], o)
		if len(fresh[c]) == 1 && c < largeClass {
			pl.insertOrphan(o, c)
		}
	}
	for c, outputs := range fresh {
		if outputs == nil {
			continue
		}
		if class(c) >= largeClass { // these follow all the others
			pl.insertOrphan(outputs[0], class(c))
		}
		pl.insertBehind(outputs[0], outputs[1:])
	}
	return nil
}

// addPlacedSections puts those that only an option names behind a user's script, where they move none of its own.
func (pl *Plan) addPlacedSections() {
	for _, name := range slices.Sorted(maps.Keys(pl.Memory.SectionStarts)) {
		if pl.HasOwnScript && pl.Named[name] == nil && !pl.readSegments[name] {
			pl.Steps = append(pl.Steps, step{Output: pl.newOutput(&script.Section{Name: name})})
		}
	}
}

// liesApart reports whether an orphan would put what follows it out of short reach.
func (pl *Plan) liesApart(name string, s *obj.Section) bool {
	start, placed := pl.Memory.SectionStarts[name]
	isFar := pl.Is64 && !pl.HasOwnScript &&
		(placed && start-pl.ImageBase() >= ShortReach || s.Executable() && s.Size >= crowded/4)
	return isFar || s.Flags&pl.CPU.LargeFlag != 0
}
