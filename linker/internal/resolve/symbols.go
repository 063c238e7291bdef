package resolve

// Which definition of a name wins.

import (
	"cmp"
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

type duplicate struct {
	symbol *obj.Symbol
	second obj.Symbol
}

// isSought reports whether an archive that defines the symbol should supply it.
func isSought(s *obj.Symbol) bool {
	return s.Kind == obj.Undefined && s.Has(obj.Required|obj.SoughtByLibs) &&
		!s.Has(obj.Scripted|obj.Promised|obj.Forgone)
}

func (pr *Program) addObject(o *obj.Object) error {
	known := pr.CPU != nil
	if err := pr.checkCPU(o); err != nil {
		return err
	}
	if !known || pr.Entry == nil && len(pr.Objects) == 0 {
		pr.seekEntry()
	}
	if pr.redirects == nil {
		pr.wrapSymbols()
	}
	if !slices.ContainsFunc(pr.Objects, func(earlier *obj.Object) bool { return earlier.File.Data != nil }) {
		pr.Flags = o.File.Flags
	}
	pr.Objects = append(pr.Objects, o)
	o.Order = len(pr.Objects)
	if pr.Options.Trace {
		fmt.Fprintln(&pr.Report, o.Name)
	}
	pr.Symbols.Prefetch(o.Globals)
	pr.chooseGroups(o)
	for i, name := range o.Globals {
		if err := pr.addGlobal(o, i, name); err != nil {
			return err
		}
	}
	o.Globals = nil
	return nil
}

// wrapSymbols acts on --wrap, whose names are those of C.
func (pr *Program) wrapSymbols() {
	pr.redirects = map[*obj.Symbol]*obj.Symbol{}
	wrap := func(prefix, name string) {
		sym, real := pr.Intern(prefix+name), pr.Intern(prefix+"__real_"+name)
		pr.redirects[sym], pr.redirects[real] = pr.Intern(prefix+"__wrap_"+name), sym
		sym.Flags |= obj.Wrapped
		real.Flags |= obj.Wrapped
	}
	prefix := pr.SymbolPrefix()
	for _, name := range pr.Options.Wrap {
		if wrap(prefix, name); !strings.HasPrefix(name, prefix) { // assembly may use the bare name
			wrap("", name)
		}
	}
}

func (pr *Program) chooseGroups(o *obj.Object) {
	var taken []*obj.Symbol // marked afterwards: after ld -r an object may have a signature twice
	for _, g := range o.Groups {
		signature := pr.Symbols.Intern(g.Signature)
		isFirst := !signature.Has(obj.GroupTaken)
		if isFirst {
			taken = append(taken, signature)
		}
		for word := range slices.Chunk(g.Members, 4) {
			s := o.Section(pr.Uint32(word))
			if s != nil && !s.Allocated() {
				pr.pairTwins(twinKey{signature, s.Name, s.Size}, s, isFirst)
			}
			if s != nil && !isFirst {
				s.Discard()
			}
		}
	}
	for _, signature := range taken {
		signature.Flags |= obj.GroupTaken
	}
}

// twinKey is what the copies of a group's section have in common.
type twinKey struct {
	signature *obj.Symbol
	name      string
	size      uint64
}

// pairTwins lets references to dropped debug information find the copy that is
// kept. gcc -g3 shares its tables of macros so.
func (pr *Program) pairTwins(key twinKey, s *obj.Section, kept bool) {
	if kept {
		pr.twins[key] = s
	} else if twin := pr.twins[key]; twin != nil {
		pr.Twins[s] = twin
	}
}

func (pr *Program) addGlobal(o *obj.Object, i int, name obj.Hashed) error {
	e, sym, index := o.Global(i), pr.Symbols.Intern(name), o.Table.FirstGlobal+i
	def := obj.Symbol{
		Object: o, Section: o.SectionOf(index, &e), Value: e.Value, Size: e.Size,
		Kind: obj.Defined, Bind: elf.ST_BIND(e.Info), Type: elf.ST_TYPE(e.Info), Other: e.Other &^ obj.VisibilityMask,
	}
	switch {
	case e.Section == elf.SHN_UNDEF:
		if def.Kind = obj.Undefined; sym.Has(obj.Wrapped) {
			sym = pr.redirects[sym]
		}
	case e.Section == elf.SHN_COMMON, e.Section == pr.CPU.SmallCommonIndex, e.Section == pr.CPU.LargeCommon:
		def.Kind, def.Value = obj.Common, max(e.Value, 1)
		if !elffile.ValidAlign(def.Value) || def.Size > obj.MaxSectionSize {
			return obj.Errorf(o, "the common %s has an impossible size or alignment", sym)
		}
		// A common is large only if no object reaches it as an ordinary one.
		if e.Section != pr.CPU.LargeCommon {
			sym.Flags &^= obj.LargeCommon
		} else if sym.Kind != obj.Common {
			sym.Flags |= obj.LargeCommon
		}
		if e.Section == pr.CPU.SmallCommonIndex {
			sym.Flags |= obj.SmallCommon
		}
	case e.Section == elf.SHN_ABS:
	case def.Section == nil:
		return obj.Errorf(o, "the file is damaged: %s is defined in a section that it does not have", sym)
	case def.Section.Discarded:
		def.Kind = obj.Undefined
	}
	o.Symbols[index] = sym
	isNew := !sym.Has(obj.Mentioned)
	sym.Flags |= obj.Mentioned
	if sym.Restrict(elf.ST_VISIBILITY(e.Other)); sym.Kind == obj.Shared && sym.Visibility != elf.STV_DEFAULT {
		forgetLibrary(sym)
	}
	if sym.Has(obj.Traced) {
		pr.trace(o, sym, def.Kind != obj.Undefined)
	}
	if def.Kind == obj.Undefined {
		if noteReference(sym, &def); isNew && sym.Kind == obj.Undefined && (o.HasVersions || pr.Options.Wrap != nil) &&
			strings.IndexByte(sym.Name, '@') >= 0 {
			pr.useVersion(sym)
		}
		return nil
	}
	if sym.Kind == obj.Shared {
		own := &obj.Symbol{Name: sym.Name, Object: o, Type: def.Type, Visibility: sym.Visibility}
		if err := sym.Object.Library.CheckThreadLocal(int(sym.Value), own); err != nil {
			return err
		}
	}
	if end := int(e.Name) + len(name.Name); o.HasVersions && end < len(o.Table.Names) && o.Table.Names[end] == '@' {
		o.Symbols[index] = pr.defineDefault(sym, &def, o.Table.Names.At(uint32(end+len("@@"))))
		return nil
	}
	pr.define(sym, &def)
	if !o.HasVersions {
		return nil
	}
	if _, version, ok := strings.Cut(name.Name, "@"); ok {
		pr.Versioned = append(pr.Versioned, VersionedSymbol{sym, o, version, false, nil})
	}
	return nil
}

func (pr *Program) trace(o *obj.Object, sym *obj.Symbol, defines bool) {
	what := "reference to"
	if defines {
		what = "definition of"
	}
	fmt.Fprintf(&pr.Report, "%s: %s %s\n", o, what, sym.Name)
}

// noteReference notes a reference. An undefined symbol is weak while all of them are.
func noteReference(s *obj.Symbol, ref *obj.Symbol) {
	strong := ref.Bind != elf.STB_WEAK
	if strong && s.Kind == obj.Shared && !s.Has(obj.Required) && !s.Object.Library.IsListed {
		forgetLibrary(s)
	}
	if s.Kind == obj.Undefined {
		if s.Object == nil || strong && s.Bind == elf.STB_WEAK {
			s.Object, s.Type = ref.Object, ref.Type
		}
		if strong {
			s.Bind = elf.STB_GLOBAL
		}
	}
	if strong {
		s.Flags = s.Flags&^obj.Forgone | obj.Required
	}
}

func (pr *Program) define(sym, def *obj.Symbol) {
	switch {
	case sym.Kind == obj.Shared && def.Kind == obj.Common:
		lib, i, size := sym.Object.Library, int(sym.Value), sym.Size
		if take(sym, def); lib.ClaimOf(i) == obj.SharesCommon {
			sym.Size = max(sym.Size, min(size, obj.MaxSectionSize))
		}
		pr.meetCommon(sym, lib, i)
		return
	case sym.Kind == obj.Undefined, sym.Kind == obj.Shared:
	case sym.Kind == obj.Common && def.Kind == obj.Common:
		if pr.Options.WarnCommon {
			pr.Warnf("%s: the common %s is also in %s", def.Object, sym, sym.Object)
		}
		if def.Value = max(def.Value, sym.Value); def.Size <= sym.Size {
			sym.Value = def.Value
			return
		}
	case def.Bind == elf.STB_WEAK:
		return
	case sym.Bind == elf.STB_WEAK:
	case def.Kind == obj.Common:
		pr.checkCommon(sym, def, sym)
		return
	case sym.Kind == obj.Common:
		pr.checkCommon(sym, sym, def)
	default:
		if !isAt(sym, def) && !pr.Options.MultipleDefs {
			pr.duplicates = append(pr.duplicates, duplicate{sym, *def})
		}
		return
	}
	take(sym, def)
}

func take(s *obj.Symbol, def *obj.Symbol) {
	s.Object, s.Section, s.Value, s.Size = def.Object, def.Section, def.Value, def.Size
	s.Kind, s.Bind, s.Type, s.Other, s.Version = def.Kind, def.Bind, def.Type, def.Other, elffile.VersionGlobal
}

func (pr *Program) checkCommon(sym, tentative, real *obj.Symbol) {
	if real.Size != 0 && real.Size < tentative.Size {
		pr.Warnf("%s: the common %s has %s, but its definition in %s only %d", tentative.Object, sym,
			obj.Plural(int(tentative.Size), "byte"), real.Object, real.Size)
	} else if pr.Options.WarnCommon {
		pr.Warnf("%s: the common %s gives way to the definition in %s", tentative.Object, sym, real.Object)
	}
}

func (pr *Program) reportDuplicates() error {
	where := func(def *obj.Symbol) string {
		if def.Section == nil {
			return def.Object.String()
		}
		return fmt.Sprintf("%s:(%s+%#x)", def.Object, def.Section.Name, def.Value)
	}
	return obj.JoinSome(len(pr.duplicates), obj.Duplicate, "duplicate symbols", func(i int) *obj.Error {
		d := &pr.duplicates[i]
		e := obj.Errorf(nil, "duplicate symbol: %s\n  defined in %s\n  defined in %s", d.symbol, where(d.symbol),
			where(&d.second))
		e.File = d.second.Object.Name
		return e.About(d.symbol)
	})
}

// allocateCommons gives each common a section, so that it can be dropped or moved by itself.
func (pr *Program) allocateCommons() {
	var commons []*obj.Symbol
	for _, sym := range pr.Symbols.All {
		if sym.Kind == obj.Common {
			commons = append(commons, sym)
		}
	}
	if direction := map[string]int{"ascending": 1, "descending": -1}[pr.Options.SortCommon]; direction != 0 {
		slices.SortStableFunc(commons, func(a, b *obj.Symbol) int { return direction * cmp.Compare(a.Value, b.Value) })
	}
	var small uint64
	if pr.Options.SmallData != nil && pr.CPU.BaseSymbol != "" {
		small = *pr.Options.SmallData
	}
	for _, sym := range commons {
		s := &obj.Section{
			Object: sym.Object, Name: obj.CommonName, Type: elf.SHT_NOBITS, Flags: elf.SHF_ALLOC | elf.SHF_WRITE,
			Live: true, Size: sym.Size, Align: sym.Value,
		}
		switch {
		case sym.Type == elf.STT_TLS:
			s.Name, s.Flags = ".tcommon", s.Flags|elf.SHF_TLS
		case sym.Has(obj.LargeCommon):
			s.Name, s.Flags, sym.Type = obj.LargeCommonName, s.Flags|pr.CPU.LargeFlag, elf.STT_OBJECT
		case sym.Has(obj.SmallCommon), small > 0 && sym.Size <= small:
			s.Name, sym.Type = ".scommon", elf.STT_OBJECT
		default:
			sym.Type = elf.STT_OBJECT
		}
		sym.Kind, sym.Section, sym.Value = obj.Defined, s, 0
		sym.Object.Sections = append(sym.Object.Sections, s)
	}
}
