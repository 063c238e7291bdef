package layout

// The values of the symbols that scripts and the linker define.

import (
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/bind"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

func (l *Addresses) locate(mark *bind.Landmark) obj.Place {
	headers := obj.Place{Section: &l.Headers}
	bound := func(start, end obj.Place) obj.Place {
		if mark.End {
			return end
		}
		return start
	}
	boundOf := func(s *obj.Section) obj.Place {
		return bound(obj.Place{Section: s}, obj.Place{Section: s, Offset: s.Size})
	}
	switch sym := mark.Symbol; mark.Kind {
	case bind.OfCPU:
		l.moveRuns()
		return l.hooks.Landmarks[sym.Name](l)
	case bind.FileHeader:
		if slices.ContainsFunc(l.Segments, func(s *segment) bool { return s.Headers }) {
			return headers
		}
		if sym.Has(obj.Required) {
			l.complain(script.Pos{},
				"%s needs the file's headers in memory; start the script with . = ADDRESS + SIZEOF_HEADERS", sym)
		}
		return obj.Place{}
	case bind.EndOfCode:
		return l.endOf(func(o *place.Output) bool { return o.Flags&elf.SHF_EXECINSTR != 0 })
	case bind.EndOfData:
		return l.endOf(func(o *place.Output) bool { return !o.Zeroed() })
	case bind.EndOfImage:
		return l.endOf(func(*place.Output) bool { return true })
	case bind.StartOfZeros:
		return l.StartOfZeros()
	case bind.GOTPointer:
		return l.GOTPlace()
	case bind.ThreadBlock:
		if l.TLS != nil {
			return l.TLS.Outputs[0].Start()
		}
	case bind.DynamicSection:
		return obj.Place{Section: l.Dynamic}
	case bind.PackedPointers:
		return boundOf(l.Packed)
	case bind.IndirectRelocs:
		if !l.IsDynamic { // Otherwise they are among the loader's relocations.
			return boundOf(l.PLTRelocs)
		}
	case bind.Array:
		return bound(l.ArrayBounds(mark.Array))
	case bind.OutputSection:
		if o := l.Named[mark.Section]; o != nil {
			return bound(o.Start(), o.End())
		}
		l.fail(obj.Errorf(nil, "undefined symbol: %s: the script puts section %s inside another", sym,
			mark.Section).OfKind(obj.Unresolved).About(sym))
	}
	return headers
}

// endOf finds the end of the highest small section that satisfies wanted.
func (l *Addresses) endOf(wanted func(*place.Output) bool) obj.Place {
	end := obj.Place{Section: &l.Headers}
	for _, o := range l.Outputs {
		if elffile.IsLargeSection(o.Name) && !l.HasOwnScript {
			break
		}
		if o.TakesMemory() && wanted(o) {
			end = o.End()
		}
	}
	return end
}

// StartOfZeros finds where the data begins that start-up code must clear.
func (l *Addresses) StartOfZeros() obj.Place {
	for o := range l.Occupied {
		if l.HasOwnScript && l.clearedRanges(o) != nil {
			return o.Start()
		}
	}
	for _, o := range l.Outputs {
		if o.TakesMemory() && o.Zeroed() && !elffile.IsLargeSection(o.Name) {
			return o.Start()
		}
	}
	return l.endOf(func(*place.Output) bool { return true })
}

// assignment is the latest to a variable.
type assignment struct {
	value value
	pass  int
}

func (l *Addresses) assign(v *bind.Variable, a *script.Assignment, result value) {
	sym, addr, with := v.Symbol, result.address(), result.motion.section()
	if result.in != nil {
		with = &result.in.Anchor
	}
	if sym.Section, sym.Value = with, addr; with != nil {
		// A section further on, or the headers, may yet move in this pass.
		l.lookedAhead = l.lookedAhead || with.Output == 0 || !l.OutputOf(with).Placed && l.OutputOf(with) != l.current
		sym.Value -= with.Addr
	}
	l.changed = l.changed || l.Results[a] != addr
	l.latest[v], l.Results[a] = assignment{result, l.pass}, addr
}

func (l *Addresses) isDefinedHere(name string) bool {
	sym := l.ScriptSymbol(name)
	if v := l.Variables[sym]; v != nil {
		return l.latest[v].pass == l.pass || v.Original != nil
	}
	return sym.Kind != obj.Undefined
}

func (s scope) symbolValue(e *script.Expr) value {
	sym := s.ScriptSymbol(e.Name)
	v := s.Variables[sym]
	latest := s.latest[v]
	s.lookedAhead = s.lookedAhead || latest.pass != s.pass
	switch {
	case v == nil:
	case latest.pass != s.pass && v.Original != nil && !v.Replaced:
		sym = v.Original
	case latest.value.in != nil:
		return latest.value
	default:
		return s.plain(latest.value)
	}
	switch in := sym.Section; {
	case sym.Kind != obj.Defined:
		s.fail(obj.ScriptErrorf(e.Pos, "undefined symbol: %s%s", sym, s.Suggest(sym)).OfKind(obj.Unresolved).About(sym))
	case in == nil:
		return s.plain(number(sym.Value))
	case in == &s.Headers:
		return value{n: sym.Address(0), absolute: true, motion: movingWith(in)}
	case in.Output == 0:
		s.fail(obj.ScriptErrorf(e.Pos, "%s is in %s, which was discarded", sym, in))
	default:
		s.moveRuns()
		return plus(s.OutputOf(in), sym.Address(0)-s.OutputOf(in).Addr)
	}
	return number(0)
}

// settleSymbols runs once the layout is final.
func (l *Addresses) settleSymbols() {
	settle := func(symbols []*obj.Symbol) {
		for _, sym := range symbols {
			if s := sym.Section; s == nil || !s.AddendsMove && (sym.Type != elf.STT_SECTION || s.Moved == nil) {
				sym.Final, sym.Flags = sym.Address(0), sym.Flags|obj.Settled
			}
		}
	}
	obj.Chunks(l.Job, l.Symbols.All, 1<<10, settle)
	obj.All(l.Job, l.Objects, func(o *obj.Object) {
		if o.HasSites { // Its local symbols would go through the map of offsets each time.
			settle(o.Locals())
		}
	})
}

// ThreadOffset is the offset of a thread-local symbol in its module's block.
func (l *Addresses) ThreadOffset(sym *obj.Symbol, addend int64) uint64 {
	if l.TLS == nil || sym.Section == nil {
		return uint64(addend)
	}
	return sym.Address(addend) - l.TLS.Addr
}

// PointerOffset is its offset from the thread pointer.
func (l *Addresses) PointerOffset(sym *obj.Symbol, addend int64) uint64 {
	spec := l.CPU.TLS
	if l.TLS == nil || sym.Section == nil {
		return uint64(addend)
	}
	if spec.Below {
		return sym.Address(addend) - obj.AlignUp(l.TLS.Addr+l.TLS.MemSize, l.TLS.Align)
	}
	return l.ThreadOffset(sym, addend) + obj.AlignUp(spec.ControlBlock, l.TLS.Align) - spec.TPBias
}
