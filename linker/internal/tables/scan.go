package tables

// Finding what each relocation needs: a slot, a PLT entry, a copy or the loader.

import (
	"debug/elf"
	"fmt"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/resolve"
)

// need is a request of one relocation. Workers collect them, and they are granted in link order.
type need struct {
	slotKey      // of kind isa.ToCallee for a PLT entry, or isa.ToSymbol for an address in the executable
	short   bool // or for a PLT entry, that it stands for the symbol
}

type scanner struct {
	*Tables
	s *obj.Section
	findings
}

type findings struct {
	needs     []need
	undefined []resolve.UndefinedUse
	loader    []loaderReloc
	// fixed are the sections that have or had relocations for the loader, with where theirs end.
	fixed []fixedSection
}

type fixedSection struct {
	section *obj.Section
	end     int
}

// ScanAll scans the sections that are not being shortened.
func (tb *Tables) ScanAll() error {
	tb.classifySymbols()
	return tb.Scan(tb.LiveSections(func(s *obj.Section) bool { return len(s.Relocs) > 0 && !s.Relaxed }))
}

// Scan may be repeated for a section whose relocations have been replaced.
func (tb *Tables) Scan(sections []*obj.Section) error {
	const mostBatches = 512
	batches := slices.Collect(slices.Chunk(sections, len(sections)/mostBatches+1))
	found := make([]findings, len(batches))
	var scanned workspace.Pool[findings]
	err := tb.Each(len(batches), func(i int) error {
		work := scanned.Get()
		sc := scanner{Tables: tb, findings: findings{needs: work.needs[:0], loader: work.loader[:0]}}
		obj.PrefetchSections(batches[i])
		for _, sc.s = range batches[i] {
			before := len(sc.loader)
			if err := sc.run(); err != nil {
				return err
			}
			if len(sc.loader) > before || tb.listed[sc.s.ID] != 0 {
				sc.fixed = append(sc.fixed, fixedSection{sc.s, len(sc.loader)})
			}
		}
		found[i], *work = sc.findings, sc.findings
		found[i].needs, found[i].loader = slices.Clone(sc.needs), slices.Clone(sc.loader)
		scanned.Put(work)
		return nil
	})
	if err != nil {
		return err
	}
	for _, f := range found {
		for _, n := range f.needs {
			tb.grant(n)
		}
		tb.unresolved = append(tb.unresolved, f.undefined...)
		start := 0
		for _, fixed := range f.fixed {
			tb.setLoaderRelocs(fixed.section, f.loader[start:fixed.end])
			start = fixed.end
		}
	}
	tb.tablesFit = tb.tablesFit && len(sections) == 0
	return nil
}

// CheckUndefined reports the uses of undefined symbols that scans have found since it was last called.
func (tb *Tables) CheckUndefined() error {
	uses := tb.unresolved
	tb.unresolved = nil
	return tb.ReportUndefined(uses)
}

func (tb *Tables) grant(n need) {
	switch n.Kind {
	case isa.ToCallee:
		if tb.addPLT(n.Symbol); n.short && !n.Symbol.Has(obj.ViaPLT) {
			n.Symbol.Flags |= obj.ViaPLT
			tb.dynsymFits = false
		}
	case isa.ToSymbol:
		tb.CopyTo(nil, n.Symbol)
	default:
		tb.addSlot(n.slotKey, n.short)
	}
}

func (sc *scanner) run() error {
	s := sc.s
	if !s.Allocated() || s.Output == 0 {
		return nil
	}
	sc.OddCalls[s.ID] = false
	s.PrefetchTargets(s.Relocs)
	if sc.hooks.RewriteRelocs != nil {
		if err := sc.hooks.RewriteRelocs(sc.Tables, s); err != nil {
			return err
		}
	}
	for i := range s.Relocs {
		r := &s.Relocs[i]
		r.Route = obj.Direct
		if err := sc.relocation(r, &sc.Rows[r.Type], s.Target(r)); err != nil {
			return err
		}
	}
	return nil
}

func (sc *scanner) relocation(r *obj.Reloc, row *obj.RelocRow, sym *obj.Symbol) error {
	switch {
	case row.To == isa.ToNothing, row.To == isa.ToGOT:
		return nil
	case sym.Has(obj.Ordinary) && !row.ThreadLocal:
	case sym.Kind == obj.Undefined && sym.Bind != elf.STB_WEAK && !sc.MayStayUndefined(sym):
		sc.undefined = append(sc.undefined, resolve.UndefinedUse{Symbol: sym, Section: sc.s, Offset: r.Offset})
		if !sc.Program.Options.WarnUnresolved {
			return nil
		}
	case sym.Section != nil && !sym.Section.Live:
		if elffile.InFamily(sc.s.Name, ".gcc_except_table") { // of a function that went with its group
			r.Type = 0
			return nil
		}
		return sc.s.Errorf(r.Offset, "it refers to %s, but %s was discarded", sym, sym.Section).About(sym)
	case row.ThreadLocal != sym.IsThreadLocal() && sym.Kind != obj.Undefined && row.To != isa.ToTLSModule &&
		row.To != isa.ToSize:
		return sc.refuse(r, "the symbol is thread-local in one object and not in the other; %s defines it", sym.Object)
	}
	if sym.IsIndirect() && !sym.Preemptible {
		if sc.PLT == nil || sc.SelfRelocating || sc.Missing != nil && !sc.IsDynamic && !sc.appliesIndirect() {
			return sc.refuse(r, "an indirect function needs a C library's start-up code")
		}
		sc.needs = append(sc.needs, need{slotKey{Symbol: sym, Kind: isa.ToCallee}, true})
	}
	switch row.To {
	case isa.ToSymbol:
		return sc.address(r, row, sym)
	case isa.ToCallee:
		if sym.Preemptible && sc.PLT != nil {
			sc.entry(sym)
		} else if sym.IsAbsolute() && sc.PIC() && row.From == isa.FromPlace {
			return sc.refuse(r, "position-independent code cannot branch to a fixed address; call it through a pointer")
		}
		if !sc.staysInCode(r, sym) {
			sc.OddCalls[sc.s.ID] = true
		}
	case isa.ToPLTSlot:
		if sym.Preemptible || sym.IsIndirect() {
			sc.entry(sym)
		} else {
			sc.Slot(keyFor(isa.ToGOTSlot, sym, 0), row)
		}
	case isa.ToTPOffset:
		if sc.Shared || sym.Kind == obj.Shared {
			return sc.refuse(r, "the variable's offset is not known at link time; %s", sc.s.Object.Cure("-fPIC"))
		}
	case isa.ToDTPOffset, isa.ToSize:
	default:
		if row.To == isa.ToTLSDesc && !sc.IsDynamic {
			return sc.refuse(r, "a thread-local descriptor needs a dynamic loader")
		}
		if sc.PIC() && row.From == isa.FromZero && !row.PageOffset && !r.Custom {
			return sc.needsPIC(r)
		}
		if sc.mayBypass(r, sym) {
			r.Route = obj.PastSlot
			return nil
		}
		sc.Slot(keyFor(row.To, sym, r.Addend), row)
	}
	return nil
}

// staysInCode reports whether a call surely needs no thunk while all code is within reach.
func (sc *scanner) staysInCode(r *obj.Reloc, sym *obj.Symbol) bool {
	switch {
	case sym.Preemptible || sym.IsIndirect():
		return r.Addend == 0 && (sc.PLT == nil || !sc.CPU.PLT.NeedsStubs)
	case sym.Has(obj.InCode):
		return r.Addend == 0
	}
	return sym.Section != nil && sym.Section.Executable() && (r.Addend == 0 || sym.Type == elf.STT_SECTION)
}

func (sc *scanner) entry(sym *obj.Symbol) {
	if sym.PLTIndex == 0 {
		sc.needs = append(sc.needs, need{slotKey: slotKey{Symbol: sym, Kind: isa.ToCallee}})
	}
}

func (sc *scanner) Slot(k slotKey, row *obj.RelocRow) {
	n := need{k, row.Short}
	if last := len(sc.needs) - 1; last < 0 || sc.needs[last] != n {
		sc.needs = append(sc.needs, n)
	}
}

// address handles a reference to the symbol itself.
func (sc *scanner) address(r *obj.Reloc, row *obj.RelocRow, sym *obj.Symbol) error {
	loader := &sc.CPU.Loader
	isPointer := row.From == isa.FromZero && uint64(row.Field.Bits) == 8*sc.WordSize() && !r.Custom
	canFix := isPointer && (sc.OutputOf(sc.s).Writable() || sc.Options.TextRelocs || sc.IsImage())
	if sym.Preemptible {
		switch {
		case canFix:
			r.Route = obj.ByLoader
			sc.forLoader(r, sc.CPU.Absolute[sc.WordSize()], sym)
			return nil
		case sc.Shared:
			return sc.needsPIC(r)
		case sym.Kind == obj.Undefined:
		case sym.IsFunction():
			sc.needs = append(sc.needs, need{slotKey{Symbol: sym, Kind: isa.ToCallee}, true})
		case !sc.mayCopy(sym):
			return sc.refuse(r, "it cannot be copied from %s; %s", sym.Object, sc.s.Object.Cure("-fPIC"))
		default:
			sc.needs = append(sc.needs, need{slotKey: slotKey{Symbol: sym, Kind: isa.ToSymbol}})
		}
	}
	switch {
	case !sc.PIC(), r.Custom, sym.Kind == obj.Undefined:
	case row.From != isa.FromZero:
		if sym.IsAbsolute() {
			return sc.refuse(r,
				"position-independent code cannot reach a fixed address from its own; "+
					"load it from a pointer or the GOT")
		}
	case !sym.Moves(), row.PageOffset:
	case canFix && loader.Relative != 0:
		sc.forLoader(r, loader.Relative, nil)
	case canFix:
		return sc.refuse(r, "position-independent output is not supported for %s", sc.CPU.Name)
	case isPointer:
		return sc.refuse(r, "the loader would have to write to a read-only section; %s, or link with -z notext",
			sc.s.Object.Cure("-fPIC"))
	default:
		return sc.needsPIC(r)
	}
	return nil
}

// LosesNull reports whether a distance from the code to sym would make a null pointer move with the program.
func (tb *Tables) LosesNull(sym *obj.Symbol) bool {
	return tb.PIC() && sym.IsUndefinedWeak() && !(tb.Shared && sym.Preemptible)
}

func (sc *scanner) forLoader(r *obj.Reloc, kind isa.Reloc, sym *obj.Symbol) {
	if !sc.OutputOf(sc.s).Zeroed() {
		sc.loader = append(sc.loader, loaderReloc{sc.s, sym, uint64(r.Offset), kind})
	}
}

func (sc *scanner) needsPIC(r *obj.Reloc) error {
	if sc.Shared {
		return sc.refuse(r, "a shared object cannot have it; %s", sc.s.Object.Cure("-fPIC"))
	}
	return sc.refuse(r, "a position-independent executable cannot have it; %s, or link with -no-pie",
		sc.s.Object.Cure("-fPIE"))
}

func (sc *scanner) refuse(r *obj.Reloc, format string, args ...any) error {
	sym := sc.s.Target(r)
	return sc.s.Errorf(r.Offset, "%s against %s: %s", sc.Rows[r.Type].Name, sym,
		fmt.Sprintf(format, args...)).About(sym)
}

// appliesIndirect reports whether a static program's start-up code looks for
// the relocations of indirect functions.
func (tb *Tables) appliesIndirect() bool {
	start := tb.Lookup("__rela_iplt_start")
	return start != nil && start.Has(obj.Mentioned)
}

// classifySymbols runs once it is known which sections live.
func (tb *Tables) classifySymbols() {
	obj.All(tb.Job, tb.Symbols.All, func(sym *obj.Symbol) {
		if s := sym.Section; s != nil && s.Object != nil && s.Live && !sym.IsThreadLocal() && !sym.IsIndirect() {
			if sym.Flags |= obj.Ordinary; s.Executable() {
				sym.Flags |= obj.InCode
			}
		}
	})
}
