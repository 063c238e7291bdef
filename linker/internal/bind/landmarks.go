package bind

// The symbols that the linker defines when nothing else does.

import (
	"debug/elf"
	"iter"
	"slices"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// Landmark is a symbol that stands for a place in the layout.
type Landmark struct {
	Symbol *obj.Symbol
	Kind   LandmarkKind
	// End says that the end of the place is meant.
	End bool
	// Section is the name for an OutputSection, and Array the type for an Array.
	Section string
	Array   elf.SectionType
}

// LandmarkKind is a kind of place.
type LandmarkKind uint8

// The kinds of place.
const (
	OfCPU      LandmarkKind = iota
	FileHeader              // nowhere, if it is not loaded
	ImageStart
	EndOfCode
	EndOfData
	EndOfImage
	StartOfZeros
	GOTPointer
	ThreadBlock
	DynamicSection
	PackedPointers
	IndirectRelocs
	Array
	OutputSection
)

// offer defines those of the names that something refers to, and that no object or script defines.
func (bd *Bindings) offer(mark Landmark, visibility elf.SymVis, names ...string) {
	for _, name := range names {
		sym := bd.Lookup(name)
		if sym == nil || sym.Kind == obj.Defined {
			continue
		}
		if sym.Has(obj.Mentioned|obj.SoughtByLibs) || visibility != elf.STV_HIDDEN && lackedByLibs(sym) {
			takeOver(sym)
			sym.Restrict(visibility)
			if sym.Section = &bd.Headers; mark.Kind == ThreadBlock {
				sym.Type = elf.STT_TLS
			}
			mark.Symbol = sym
			bd.Landmarks = append(bd.Landmarks, mark)
		}
	}
}

func (bd *Bindings) defineLandmarks(ofCPU []string) {
	hidden := func(kind LandmarkKind, names ...string) {
		bd.offer(Landmark{Kind: kind}, elf.STV_HIDDEN, names...)
	}
	visible := func(kind LandmarkKind, names ...string) {
		bd.offer(Landmark{Kind: kind}, elf.STV_DEFAULT, names...)
	}
	bounds := func(mark Landmark, stem string) {
		bd.offer(mark, elf.STV_HIDDEN, stem+"_start")
		mark.End = true
		bd.offer(mark, elf.STV_HIDDEN, stem+"_end")
	}
	hidden(OfCPU, ofCPU...)
	hidden(FileHeader, obj.HeadersSymbol)
	hidden(ImageStart, "__dso_handle")
	visible(ImageStart, "__executable_start")
	visible(EndOfCode, "etext", "_etext", "__etext")
	visible(EndOfData, "edata", "_edata")
	visible(EndOfImage, "end", "_end", "__end__", "_bss_end__", "__bss_end__")
	visible(StartOfZeros, "__bss_start", "__bss_start__")
	hidden(GOTPointer, obj.GOTSymbol)
	hidden(ThreadBlock, obj.ModuleBaseSymbol)
	if bd.IsDynamic {
		hidden(DynamicSection, "_DYNAMIC")
	}
	bounds(Landmark{Kind: PackedPointers}, "__relr")
	if bd.IsDynamic || bd.CPU.PLT != nil {
		bounds(Landmark{Kind: IndirectRelocs}, "__"+bd.RelocPrefix()[1:]+"_iplt")
	}
	for _, kind := range []elf.SectionType{elf.SHT_PREINIT_ARRAY, elf.SHT_INIT_ARRAY, elf.SHT_FINI_ARRAY} {
		bounds(Landmark{Kind: Array, Array: kind}, bd.SymbolPrefix()+"__"+obj.ArrayName(kind)[1:])
	}
	bd.defineSectionBounds()
}

// defineSectionBounds offers __start_NAME and __stop_NAME for sections named as C identifiers.
func (bd *Bindings) defineSectionBounds() {
	seen := map[string]bool{}
	offer := func(name string) {
		if !obj.IsIdentifier(name) || seen[name] {
			return
		}
		seen[name] = true
		for sym, isEnd := range bd.BoundsOf(name) {
			if sym.Kind != obj.Defined {
				sym.Restrict(elf.STV_PROTECTED)
				bd.offer(Landmark{Kind: OutputSection, Section: name, End: isEnd}, elf.STV_PROTECTED, sym.Name)
			}
		}
	}
	for _, s := range bd.Scripts {
		s.Walk(func(statement script.Statement) {
			if section, ok := statement.(*script.Section); ok {
				offer(section.Name)
			}
		})
	}
	for _, o := range bd.Objects {
		for s := range o.Notable {
			if s.Live && s.Name != obj.CommonName {
				offer(s.Name)
			}
		}
	}
}

// BoundsOf yields the symbols that stand for a section's start or end, and whether they are the latter.
func (bd *Bindings) BoundsOf(section string) iter.Seq2[*obj.Symbol, bool] {
	return func(yield func(*obj.Symbol, bool) bool) {
		for _, prefix := range slices.Compact([]string{"", bd.SymbolPrefix()}) {
			for i, bound := range [...]string{"__start_", "__stop_"} {
				if sym := bd.Lookup(prefix + bound + section); sym != nil && !yield(sym, i == 1) {
					return
				}
			}
		}
	}
}

// lackedByLibs reports whether a library refers to the symbol, if only weakly, and none defines it.
func lackedByLibs(s *obj.Symbol) bool { return s.Has(obj.SeenInLibs) && !s.Has(obj.DefinedInLibs) }
