package bind

// Version scripts and the lists of exports.

import (
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/resolve"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

func (bd *Bindings) readVersions(paths []string) (versions []*script.Version, err error) {
	for _, path := range paths {
		path = bd.Locate(path)
		text, err := bd.ReadText(path)
		if err != nil {
			return nil, err
		}
		parsed, err := script.ParseVersions(path, text)
		if err != nil {
			return nil, obj.ScriptError(err)
		}
		versions = append(versions, parsed...)
	}
	return versions, nil
}

// readLists reads dynamic lists, which have the syntax of version scripts.
func (bd *Bindings) readLists(paths []string) ([]*script.Version, error) {
	lists, err := bd.readVersions(paths)
	for _, list := range lists {
		if list.Local != nil {
			return nil, obj.ScriptErrorf(list.Pos, "a dynamic list cannot make symbols local; use --version-script")
		}
	}
	return lists, err
}

// FirstVersion is the number of the first named version.
const FirstVersion = elffile.VersionGlobal + 1

func (bd *Bindings) versionNumber(name string) (number uint16, ok bool) {
	i := slices.IndexFunc(bd.Versions, func(v *script.Version) bool { return v.Name == name })
	return uint16(FirstVersion + i), i >= 0
}

func (bd *Bindings) assignVersions() error {
	nodes, err := bd.readVersions(bd.Options.VersionScripts)
	if err != nil {
		return err
	}
	for _, s := range bd.Scripts {
		nodes = append(nodes, s.Versions...)
	}
	var patterns patternSet
	for _, v := range nodes {
		number := uint16(elffile.VersionGlobal)
		if v.Name != "" {
			if _, known := bd.versionNumber(v.Name); known || len(bd.Versions) == maxVersions {
				return obj.ScriptErrorf(v.Pos, "version %s is defined twice, or is past the limit of %d", v.Name,
					maxVersions)
			}
			for _, parent := range v.Parents {
				if _, known := bd.versionNumber(parent); !known {
					return obj.ScriptErrorf(v.Pos, "version %s follows %s, which is not defined before it", v.Name,
						parent)
				}
			}
			number, bd.Versions = uint16(FirstVersion+len(bd.Versions)), append(bd.Versions, v)
		}
		for _, p := range v.Global {
			if bd.Options.NoUndefinedVersion && p.IsLiteral() && !p.Demangled && !bd.definesAnyVersion(p.Text) {
				return obj.ScriptErrorf(v.Pos,
					"the version script exports %s, which nothing defines; remove it, "+
						"or link with --undefined-version", p.Text)
			}
		}
		patterns.add(v.Global, number)
		patterns.add(v.Local, elffile.VersionLocal)
	}
	if nodes != nil {
		obj.All(bd.Job, bd.Symbols.All, func(sym *obj.Symbol) {
			if sym.Kind != obj.Defined {
				return
			}
			if number, ok := patterns.match(sym.Name); ok {
				if sym.Version = number; number == elffile.VersionLocal {
					sym.Flags |= obj.Localized
				}
			}
		})
	}
	return bd.applyNamedVersions(&patterns)
}

const maxVersions = 10000

func (bd *Bindings) definesAnyVersion(name string) bool {
	sym := bd.Lookup(name)
	return sym != nil && sym.Kind == obj.Defined ||
		slices.ContainsFunc(bd.Versioned, func(v resolve.VersionedSymbol) bool { return v.Symbol.LoaderName() == name })
}

// patternSet maps names to version numbers. An exact name outranks a pattern,
// which outranks a lone star; among patterns a global one wins, and then the last.
type patternSet struct {
	exact     [2]map[string]uint16 // plain, demangled
	wild      []numberedPattern
	indexes   [2]script.Index // of wild
	demangles bool
}

type numberedPattern struct {
	script.SymbolPattern
	number uint16
}

func (p numberedPattern) rank() (rank int) {
	if !p.IsAny() {
		rank += 2
	}
	if p.number != elffile.VersionLocal {
		rank++
	}
	return rank
}

func (s *patternSet) add(patterns []script.SymbolPattern, number uint16) {
	for _, p := range patterns {
		s.demangles = s.demangles || p.Demangled
		if !p.IsLiteral() {
			s.indexes[spelling(p)].Add(len(s.wild), p.Glob)
			s.wild = append(s.wild, numberedPattern{p, number})
			continue
		}
		exact := &s.exact[spelling(p)]
		if *exact == nil {
			*exact = map[string]uint16{}
		}
		if _, taken := (*exact)[p.Text]; !taken {
			(*exact)[p.Text] = number
		}
	}
}

func spelling(p script.SymbolPattern) int {
	if p.Demangled {
		return 1
	}
	return 0
}

func (s *patternSet) match(name string) (number uint16, ok bool) {
	names := [2]string{name, name}
	if s.demangles {
		names[1] = obj.Demangled(name)
	}
	for i, exact := range s.exact {
		if number, ok := exact[names[i]]; ok {
			return number, true
		}
	}
	best := -1
	for k, name := range names {
		for candidates := range s.indexes[k].Candidates(name, [2]string{}) {
			for _, i := range candidates {
				p := &s.wild[i]
				if merit := p.rank()*len(s.wild) + int(i); merit > best && p.Match(name) {
					number, best = p.number, merit
				}
			}
		}
	}
	return number, best >= 0
}

// applyNamedVersions acts on .symver, which outranks the patterns of a script's other versions.
func (bd *Bindings) applyNamedVersions(patterns *patternSet) error {
	own := map[uint16]*[2]patternSet{} // the global and local ones of each version
	for _, v := range bd.Versioned {
		sym := v.Symbol
		if sym.Object != v.Object || sym.Has(obj.Aliased) {
			continue
		}
		number, known := bd.versionNumber(v.Version)
		if known || v.Version == "" {
			sym.Flags &^= obj.Localized
		}
		switch {
		case v.Version == "":
			number = elffile.VersionGlobal
		case known:
			if own[number] == nil {
				own[number] = scopesOf(bd.Versions[number-FirstVersion])
			}
			_, isGlobal := own[number][0].match(sym.LoaderName())
			if _, isLocal := own[number][1].match(sym.LoaderName()); isLocal && !isGlobal && !bd.Options.ExportDynamic {
				sym.Flags |= obj.Localized
			}
		case bd.Shared:
			return obj.Errorf(v.Object,
				"%s has version %s, which no version script defines; give one with --version-script",
				sym, v.Version)
		case sym.Hidden(), !bd.Options.ExportDynamic && !sym.Has(obj.SeenInLibs) && len(bd.Options.DynamicLists) == 0:
			continue
		case len(bd.Versions) == maxVersions:
			return obj.Errorf(v.Object, "version %s is past the limit of %d", v.Version, maxVersions)
		default: // an executable needs no script for its versions
			number = uint16(FirstVersion + len(bd.Versions))
			bd.Versions = append(bd.Versions, &script.Version{Name: v.Version})
		}
		if sym.Version = number; v.IsDefault {
			continue
		}
		sym.Version |= elffile.VersionHidden
		// A script that lists the name under this version means this symbol, and not a plain one too.
		if plain := bd.Lookup(sym.LoaderName()); plain != nil && plain.Kind == obj.Defined && known {
			listed, isListed := patterns.exact[0][plain.Name]
			if isListed && listed == number && !plain.Has(obj.DefaultVersion) {
				plain.Flags |= obj.Localized
			}
		}
	}
	return nil
}

func scopesOf(v *script.Version) *[2]patternSet {
	var scopes [2]patternSet
	scopes[0].add(v.Global, elffile.VersionGlobal)
	scopes[1].add(v.Local, elffile.VersionLocal)
	return &scopes
}

// checkRivals lets "name" stand beside "name@@VERSION" only if a script gives it another version, or hides it.
func (bd *Bindings) checkRivals() error {
	for _, v := range bd.Versioned {
		if v.Rival == nil || v.Rival.Version != elffile.VersionGlobal && v.Rival.Version != v.Symbol.Version {
			continue
		}
		return obj.Errorf(v.Object, "duplicate symbol: %s\n  defined here as the default of version %s\n  defined in %s",
			v.Rival, v.Version, v.Rival.Object).OfKind(obj.Duplicate).About(v.Rival)
	}
	return nil
}

// DefaultNames spells the symbols that an object defined as "name@@VERSION" in that way.
func (bd *Bindings) DefaultNames() map[*obj.Symbol]string {
	names := map[*obj.Symbol]string{}
	for _, v := range bd.Versioned {
		if v.IsDefault && v.Symbol.Object == v.Object {
			names[v.Symbol] = v.Symbol.LoaderName() + "@@" + v.Version
		}
	}
	return names
}
