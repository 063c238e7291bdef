package resolve

// Names that .symver has given a version: "name@VERSION", and "name@@VERSION" for
// the one that a plain name means. Several spellings may thus be one symbol.

import (
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// VersionedSymbol is a definition with a version. The symbol of a default one has the plain name.
type VersionedSymbol struct {
	Symbol    *obj.Symbol
	Object    *obj.Object
	Version   string
	IsDefault bool
	// Rival is another definition of the plain name. The default one then has the name "name@VERSION".
	Rival *obj.Symbol
}

// concerns reports whether a library refers to this very version, or defines it as an old one.
func (v VersionedSymbol) concerns(lib *obj.Library) bool {
	i, defines := lib.Find(v.Symbol.LoaderName(), v.Version)
	return defines && !lib.Offers(i) || lib.Uses(v.Symbol.LoaderName(), v.Version)
}

// useVersion notes the first reference to "name@VERSION".
func (pr *Program) useVersion(sym *obj.Symbol) {
	sym.Flags |= obj.VersionUse
	pr.versionUses = append(pr.versionUses, sym)
	for _, lib := range pr.Libraries {
		supplyVersion(lib, sym)
	}
}

// defineDefault acts on "name@@VERSION", which defines "name@VERSION" too. It returns the symbol that stands for it.
func (pr *Program) defineDefault(sym, def *obj.Symbol, version string) *obj.Symbol {
	long := pr.Intern(sym.Name + "@" + version)
	areStrong := sym.Kind == obj.Defined && sym.Bind != elf.STB_WEAK && def.Bind != elf.STB_WEAK
	if areStrong && !isAt(sym, def) && !sym.Has(obj.DefaultVersion) && !pr.Options.MultipleDefs {
		long.Flags |= obj.Mentioned | obj.DefaultVersion
		pr.Versioned = append(pr.Versioned, VersionedSymbol{long, def.Object, version, true, sym})
		pr.define(long, def)
		return long
	}
	if pr.define(sym, def); sym.Object != def.Object || !isAt(sym, def) {
		return sym
	}
	sym.Flags |= obj.DefaultVersion
	pr.Versioned = append(pr.Versioned, VersionedSymbol{sym, def.Object, version, true, nil})
	pr.define(long, def)
	return sym
}

func isAt(s *obj.Symbol, other *obj.Symbol) bool {
	return s.Section == other.Section && s.Value == other.Value
}

// joinVersions makes one symbol of the spellings that mean the same.
func (pr *Program) joinVersions() {
	aliases := map[*obj.Symbol]*obj.Symbol{}
	join := func(alias, sym *obj.Symbol) {
		aliases[alias] = sym
		sym.Flags |= alias.Flags & obj.Required
		alias.Flags = alias.Flags&^obj.Mentioned | obj.Aliased | obj.Localized
	}
	for i := range pr.Versioned {
		v := &pr.Versioned[i]
		if !v.IsDefault || v.Rival != nil {
			continue
		}
		long := pr.Intern(v.Symbol.Name + "@" + v.Version)
		if v.Symbol.Object == v.Object && !isAt(long, v.Symbol) { // a strong one has replaced it under that name
			take(v.Symbol, long)
		}
		if v.Symbol.Kind == obj.Defined { // what replaces a weak one takes over its version
			v.Object = v.Symbol.Object
		}
		join(long, v.Symbol)
	}
	for _, v := range pr.Versioned {
		plain := pr.Lookup(v.Symbol.LoaderName())
		if plain != nil && plain.Has(obj.SeenInLibs|obj.DefinedInLibs) && slices.ContainsFunc(pr.Libraries, v.concerns) {
			v.Symbol.Flags |= obj.SeenInLibs
		}
		if v.IsDefault || plain == nil || v.Symbol.Has(obj.Aliased) || pr.Relocatable {
			continue
		}
		// After ".symver f, f@OLD" the plain name is only a label for the old version.
		if plain.Kind == obj.Defined && plain.Object == v.Object && isAt(plain, v.Symbol) &&
			plain.Bind == v.Symbol.Bind &&
			plain.Visibility == v.Symbol.Visibility && !plain.Has(obj.DefaultVersion|obj.Aliased|obj.Scripted) {
			join(plain, v.Symbol)
			if pr.librariesDefine(plain.Name, v.Version) {
				v.Symbol.Flags |= obj.SeenInLibs
			}
		}
	}
	for _, sym := range pr.versionUses {
		plain := pr.Lookup(sym.LoaderName())
		if sym.Kind == obj.Shared && plain != nil && plain.Kind == obj.Shared &&
			plain.Object == sym.Object && plain.Value == sym.Value {
			join(sym, plain)
			plain.Flags |= obj.Mentioned
		}
	}
	if len(aliases) == 0 {
		return
	}
	obj.All(pr.Job, pr.Objects, func(o *obj.Object) {
		for i := o.Table.FirstGlobal; i < len(o.Symbols); i++ {
			if sym := o.Symbols[i]; sym.Has(obj.Aliased) {
				o.Symbols[i] = aliases[sym]
			}
		}
	})
}
