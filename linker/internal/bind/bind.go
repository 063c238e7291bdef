// Package bind defines the symbols that scripts and the linker supply. It then decides
// which symbols other modules see, under which version, and which they may replace.
package bind

import (
	"cmp"
	"debug/elf"
	"errors"
	"path/filepath"
	"slices"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/resolve"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// Bindings is a program whose symbols are all defined and bound.
type Bindings struct {
	*resolve.Program
	Options ldflags.Binding
	// Variables are the symbols that scripts assign to. Applies has all
	// assignments to them but needless PROVIDEs.
	Variables  map[*obj.Symbol]*Variable
	Applies    map[*script.Assignment]*Variable
	Landmarks  []Landmark
	Versions   []*script.Version // the named ones that the output defines
	BaseSymbol *obj.Symbol       // the CPU's, if it has one
	secondBase *obj.Symbol       // likewise, if anything names it
	// BaseFollows says that the start-up code finds BaseSymbol wherever the program has moved to.
	BaseFollows bool
	// Headers anchors symbols to where the file header is, or would be, in memory.
	Headers obj.Section

	scriptUses []*obj.Symbol
	retained   map[string]bool // nil if all are
}

// Symbols takes the names of the landmarks that the CPU offers.
func Symbols(program *resolve.Program, options ldflags.Binding, ofCPU []string) (*Bindings, error) {
	bd := &Bindings{Program: program, Options: options}
	bd.defineVariables()
	bd.defineLandmarks(ofCPU)
	bd.BaseFollows = bd.entryFindsBase()
	if name := bd.CPU.SecondBaseSymbol; name != "" {
		bd.secondBase = bd.Lookup(name)
	}
	return bd, errors.Join(bd.readRetained(), cmp.Or(bd.bindSymbols(), bd.checkRivals()))
}

// Partial is [Symbols] for a partial link, which defines only those of scripts.
func Partial(program *resolve.Program, options ldflags.Binding) (*Bindings, error) {
	bd := &Bindings{Program: program, Options: options}
	bd.defineVariables()
	return bd, bd.readRetained()
}

func (bd *Bindings) bindSymbols() error {
	if !bd.IsDynamic {
		return nil
	}
	if err := bd.assignVersions(); err != nil {
		return err
	}
	c := &bd.Options
	lists, err := bd.readLists(c.DynamicLists)
	if err != nil {
		return err
	}
	if lists = append(lists, bd.builtInLists()...); c.DefaultVersion {
		bd.giveDefaultVersion()
	}
	exports, err := bd.readLists(c.ExportLists)
	if err != nil {
		return err
	}
	var listed patternSet
	for _, list := range slices.Concat(lists, exports) {
		listed.add(list.Global, elffile.VersionGlobal)
	}
	for _, text := range c.ExportSymbols {
		listed.add([]script.SymbolPattern{{Glob: script.NewSymbolGlob(text)}}, elffile.VersionGlobal)
	}
	hasLists := len(lists)+len(exports)+len(c.ExportSymbols) > 0
	obj.All(bd.Job, bd.Symbols.All, func(sym *obj.Symbol) {
		if sym.Kind != obj.Defined {
			sought := sym.LoaderMayFind() && !(c.WeakIsNull && sym.Bind == elf.STB_WEAK)
			sym.Preemptible = sym.Kind == obj.Shared || sought && (bd.Shared || bd.Interpreter != "")
			return
		}
		if sym.Object != nil && bd.isExcluded(sym.Object) {
			sym.Flags |= obj.Localized
		}
		if sym.Hidden() {
			return
		}
		isListed := c.ListData && sym.Type == elf.STT_OBJECT
		if hasLists && !isListed {
			_, isListed = listed.match(sym.LoaderName())
		}
		if bd.Shared || c.ExportDynamic || isListed || sym.Has(obj.SeenInLibs) {
			sym.Flags |= obj.Exported
		}
		symbolic := lists != nil || c.Symbolic == ldflags.BindAll ||
			c.Symbolic == ldflags.BindFunctions && sym.IsFunction()
		sym.Preemptible = bd.Shared && sym.Visibility == elf.STV_DEFAULT && (isListed || !symbolic)
	})
	return bd.CheckLibraryUses()
}

func (bd *Bindings) isExcluded(o *obj.Object) bool {
	return o.Archive != "" && slices.ContainsFunc(bd.Options.ExcludeLibs, func(name string) bool {
		base := filepath.Base(o.Archive)
		return name == "ALL" || name == base || name+".a" == base
	})
}

func (bd *Bindings) InitName() string { return cmp.Or(bd.Options.Init, "_init") }

func (bd *Bindings) FiniName() string { return cmp.Or(bd.Options.Fini, "_fini") }

// Roots returns those whose sections --gc-sections must keep.
func (bd *Bindings) Roots() []*obj.Symbol {
	c := &bd.Options
	roots := slices.Clone(bd.scriptUses)
	names := slices.Concat(bd.Program.Options.Undefined, bd.Program.Options.Required,
		[]string{bd.InitName(), bd.FiniName()})
	for _, s := range bd.Scripts {
		names = append(names, s.Externs...)
	}
	for _, name := range names {
		if sym := bd.Lookup(name); sym != nil {
			roots = append(roots, sym)
		}
	}
	for _, sym := range bd.Symbols.All {
		if sym == bd.Entry || sym.Has(obj.Exported) || c.KeepExported && !sym.Hidden() {
			roots = append(roots, sym)
		}
	}
	return roots
}

// LoadsBase reports whether anything takes the address of the CPU's base symbol.
// It must be asked before relaxation.
func (bd *Bindings) LoadsBase() bool { return bd.loads(bd.BaseSymbol) }

// LoadsSecondBase is [Bindings.LoadsBase] for the second area.
func (bd *Bindings) LoadsSecondBase() bool { return bd.loads(bd.secondBase) }

func (bd *Bindings) loads(base *obj.Symbol) bool {
	for _, o := range bd.Objects {
		if base == nil || !slices.Contains(o.Symbols, base) {
			continue
		}
		for _, s := range o.Sections {
			if s.Live && slices.ContainsFunc(s.Relocs, func(r obj.Reloc) bool {
				return s.Target(&r) == base && bd.Rows[r.Type].From != isa.FromBase
			}) {
				return true
			}
		}
	}
	return false
}

// entryFindsBase reports whether the code at the entry point measures its distance to the
// base symbol. A loader may run other code first, so that counts only where there is none.
func (bd *Bindings) entryFindsBase() bool {
	entry := bd.Entry
	if bd.BaseSymbol == nil || bd.IsDynamic || entry == nil || entry.Section == nil || entry.Section.Object == nil {
		return false
	}
	s := entry.Section
	return slices.ContainsFunc(s.Relocs, func(r obj.Reloc) bool {
		at := uint64(r.Offset)
		inside := at >= entry.Value && (entry.Size == 0 || at < entry.Value+entry.Size)
		return inside && s.Target(&r) == bd.BaseSymbol && bd.Rows[r.Type].From == isa.FromPlace
	})
}

// Base returns the value of the CPU's base symbol, or zero if it has none.
func (bd *Bindings) Base() uint64 {
	if bd.BaseSymbol == nil {
		return 0
	}
	return bd.BaseSymbol.Address(0)
}

// SecondBase returns the value of the second base symbol, or zero if nothing names that.
func (bd *Bindings) SecondBase() uint64 {
	if bd.secondBase == nil {
		return 0
	}
	return bd.secondBase.Address(0)
}
