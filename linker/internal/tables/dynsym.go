package tables

// The dynamic symbol table, with its hash tables and versions.

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/bind"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// needByName has the loader know a symbol, which may be nil.
func (tb *Tables) needByName(sym *obj.Symbol) {
	if sym != nil && !sym.Has(obj.InDynsym|obj.Exported) {
		sym.Flags |= obj.InDynsym
		tb.dynsymFits = false
	}
}

type hashedSymbol struct {
	*obj.Symbol
	hash uint32
}

func (tb *Tables) arrangeDynsym() {
	const symbolsPerBucket = 4
	var findable []hashedSymbol
	tb.DynSymbols = tb.DynSymbols[:0]
	isListed := func(sym *obj.Symbol) bool { return sym.Has(obj.InDynsym | obj.Exported) }
	for _, sym := range obj.Filter(tb.Job, tb.Symbols.All, isListed) {
		if sym.Kind == obj.Defined || sym.Section != nil || sym.Has(obj.ViaPLT) {
			findable = append(findable, hashedSymbol{sym, gnuHash(sym.LoaderName())})
		} else {
			tb.DynSymbols = append(tb.DynSymbols, sym)
		}
	}
	buckets := uint32(len(findable)/symbolsPerBucket + 1)
	slices.SortStableFunc(findable, func(a, b hashedSymbol) int { return cmp.Compare(a.hash%buckets, b.hash%buckets) })
	for _, h := range findable {
		tb.DynSymbols = append(tb.DynSymbols, h.Symbol)
	}
	tb.Dynstr.SetData([]byte{0})
	tb.otherNames, tb.NameOffsets = map[string]uint32{}, make([]uint32, len(tb.DynSymbols))
	for i, sym := range tb.DynSymbols {
		sym.LoaderIndex, tb.NameOffsets[i] = uint32(i+1), tb.addName(sym.LoaderName())
	}
	tb.Dynsym.Size = uint64(len(tb.DynSymbols)+1) * tb.SymbolSize()
	if tb.Options.HashStyle != ldflags.HashSysV {
		tb.gnuHash.SetData(tb.makeGNUHash(findable, buckets))
	}
	if tb.Options.HashStyle != ldflags.HashGNU {
		tb.sysvHash.SetData(tb.makeSysVHash())
	}
	tb.makeVersionTables()
}

func gnuHash(name string) uint32 {
	h := uint32(5381)
	for i := range len(name) {
		h = h*33 + uint32(name[i])
	}
	return h
}

func sysvHash(name string) (h uint32) {
	for i := range len(name) {
		h = h<<4 + uint32(name[i])
		h ^= h >> 24 & 0xf0
	}
	return h & (1<<28 - 1)
}

// makeGNUHash takes the symbols that end the table, sorted by bucket.
func (tb *Tables) makeGNUHash(symbols []hashedSymbol, buckets uint32) []byte {
	const bloomShift, bitsPerSymbol = 26, 12
	bits, words := uint32(8*tb.WordSize()), uint32(1)
	for int(words*bits) < bitsPerSymbol*len(symbols) {
		words *= 2
	}
	bloom, starts, chain := make([]uint64, words), make([]uint32, buckets), make([]uint32, len(symbols))
	for i, s := range slices.Backward(symbols) {
		bloom[s.hash/bits%words] |= 1<<(s.hash%bits) | 1<<(s.hash>>bloomShift%bits)
		if chain[i] = s.hash &^ 1; starts[s.hash%buckets] == 0 {
			chain[i] |= 1 // the last of its bucket
		}
		starts[s.hash%buckets] = s.LoaderIndex
	}
	w := elffile.Writer{Format: tb.Format}
	w.Long(buckets, uint32(len(tb.DynSymbols)-len(symbols)+1), words, bloomShift)
	w.Words(bloom...)
	w.Long(starts...)
	w.Long(chain...)
	return w.Bytes
}

func (tb *Tables) makeSysVHash() []byte {
	count := uint32(len(tb.DynSymbols) + 1)
	starts, chain := make([]uint32, count), make([]uint32, count)
	for _, sym := range tb.DynSymbols {
		start := &starts[sysvHash(sym.LoaderName())%count]
		chain[sym.LoaderIndex], *start = *start, sym.LoaderIndex
	}
	w := elffile.Writer{Format: tb.Format}
	w.Long(count, count)
	w.Long(starts...)
	w.Long(chain...)
	return w.Bytes
}

// neededVersion is a version of a library, and its number in the output.
type neededVersion struct {
	name   string
	number uint16
}

func (tb *Tables) makeVersionTables() {
	next := uint16(bind.FirstVersion + len(tb.Versions))
	needed := map[*obj.Library][]neededVersion{}
	require := func(lib *obj.Library, name string) uint16 {
		if i := slices.IndexFunc(needed[lib], func(v neededVersion) bool { return v.name == name }); i >= 0 {
			return needed[lib][i].number
		}
		needed[lib], next = append(needed[lib], neededVersion{name, next}), next+1
		return next - 1
	}
	w := elffile.Writer{Format: tb.Format}
	w.Half(elffile.VersionLocal)
	for _, sym := range tb.DynSymbols {
		number := sym.Version
		if sym.Kind == obj.Shared {
			lib := sym.Object.Library
			if number = elffile.VersionGlobal; lib.VersionName(sym.Version) != "" {
				number = require(lib, lib.VersionName(sym.Version))
			}
		}
		w.Half(number)
	}
	for _, lib := range tb.Libraries {
		// This keeps a glibc that would ignore the packed table from running the program.
		if len(tb.pointers) > 0 && strings.HasPrefix(lib.Soname, "libc.so.") && needed[lib] != nil {
			require(lib, "GLIBC_ABI_DT_RELR")
		}
	}
	if next > bind.FirstVersion {
		tb.versym.SetData(w.Bytes)
		tb.verdef.SetData(tb.makeVerdef())
		tb.verneed.SetData(tb.makeVerneed(needed))
	}
}

// link is the distance to the next record of a chain, or zero for the last.
func link(size int, isLast bool) uint32 {
	if isLast {
		return 0
	}
	return uint32(size)
}

const versionFormat = 1

func (tb *Tables) makeVerdef() []byte {
	if tb.Versions == nil {
		return nil
	}
	const baseFlag = 1
	w := elffile.Writer{Format: tb.Format}
	define := func(number int, flags uint16, names ...string) {
		for _, half := range []uint16{versionFormat, flags, uint16(number), uint16(len(names))} {
			w.Half(half)
		}
		w.Long(sysvHash(names[0]), elffile.VerdefSize,
			link(elffile.VerdefSize+len(names)*elffile.VerdauxSize, number > len(tb.Versions)))
		for i, name := range names {
			w.Long(tb.sharedName(name), link(elffile.VerdauxSize, i == len(names)-1))
		}
	}
	define(elffile.VersionGlobal, baseFlag, cmp.Or(tb.Soname, filepath.Base(tb.General.Output)))
	for i, v := range tb.Versions {
		define(bind.FirstVersion+i, 0, append([]string{v.Name}, v.Parents...)...)
	}
	return w.Bytes
}

func (tb *Tables) makeVerneed(needed map[*obj.Library][]neededVersion) []byte {
	w := elffile.Writer{Format: tb.Format}
	tb.VerneedCount = 0
	for _, lib := range tb.Libraries {
		versions := needed[lib]
		if versions == nil {
			continue
		}
		tb.VerneedCount++
		w.Half(versionFormat)
		w.Half(uint16(len(versions)))
		w.Long(tb.sharedName(lib.Soname), elffile.VerneedSize,
			link(elffile.VerneedSize+len(versions)*elffile.VernauxSize, tb.VerneedCount == len(needed)))
		for i, v := range versions {
			w.Long(sysvHash(v.name))
			w.Half(0)
			w.Half(v.number)
			w.Long(tb.sharedName(v.name), link(elffile.VernauxSize, i == len(versions)-1))
		}
	}
	return w.Bytes
}
