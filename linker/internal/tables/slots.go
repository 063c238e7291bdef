package tables

// The global offset table, the procedure linkage table, and copies of libraries' data.

import (
	"cmp"
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

type slotTable struct {
	tablesFit  bool
	Slots      []Slot
	otherSlots map[slotKey]int32 // those that Symbol.GOTSlot cannot name
	gotPointer uint64            // its offset in the GOT
	PLTSymbols []*obj.Symbol
	HasFarPLT  bool
	copied     []*obj.Symbol
}

type slotKey struct {
	Symbol *obj.Symbol
	Addend int64
	Kind   isa.RelocTarget
}

type Slot struct {
	slotKey
	Offset uint64
	short  bool // some reference to it has little reach
}

func keyFor(kind isa.RelocTarget, sym *obj.Symbol, addend int64) slotKey {
	if kind == isa.ToTLSModule {
		return slotKey{Kind: kind}
	}
	return slotKey{sym, addend, kind}
}

func (k slotKey) isPlain() bool { return k.Kind == isa.ToGOTSlot && k.Addend == 0 }

func (k slotKey) Words() uint64 {
	if k.Kind == isa.ToGOTSlot || k.Kind == isa.ToTPSlot {
		return 1
	}
	return 2
}

func (tb *Tables) findSlot(k slotKey) *Slot {
	var number int32
	if k.isPlain() {
		number = k.Symbol.GOTSlot
	} else {
		number = tb.otherSlots[k]
	}
	if number == 0 {
		return nil
	}
	return &tb.Slots[number-1]
}

func (tb *Tables) addSlot(k slotKey, short bool) {
	if s := tb.findSlot(k); s != nil {
		s.short = s.short || short
		return
	}
	if tb.Slots = append(tb.Slots, Slot{slotKey: k, short: short}); k.isPlain() {
		k.Symbol.GOTSlot = int32(len(tb.Slots))
		return
	}
	if tb.otherSlots == nil {
		tb.otherSlots = map[slotKey]int32{}
	}
	tb.otherSlots[k] = int32(len(tb.Slots))
}

// GOTPointer returns the address of _GLOBAL_OFFSET_TABLE_.
func (tb *Tables) GOTPointer() uint64 {
	at := tb.GOTPlace()
	return at.Section.Addr + at.Offset
}

// GOTPlace returns where that is in the tables.
func (tb *Tables) GOTPlace() obj.Place {
	if tb.PLTSlots != nil && tb.PLTSlots.Size > 0 && tb.CPU.PLT.HasGOTPointer {
		return obj.Place{Section: tb.PLTSlots}
	}
	return obj.Place{Section: tb.GOT, Offset: tb.gotPointer}
}

// arrangeGOT gives the nearest slots to short references.
func (tb *Tables) arrangeGOT() {
	word, spec := tb.WordSize(), tb.CPU.GOT
	if pointer := tb.Lookup(obj.GOTSymbol); len(tb.Slots) == 0 && !(tb.IsDynamic && tb.CPU.PLT != nil) &&
		(pointer == nil || !pointer.Has(obj.Mentioned)) {
		return
	}
	above, below := uint64(spec.Reserved)*word, uint64(0)
	for _, short := range []bool{true, false} {
		for i := range tb.Slots {
			switch s, size := &tb.Slots[i], tb.Slots[i].Words()*word; {
			case s.short != short:
			case short && spec.Reach != 0 && above+size > spec.Reach:
				below += size
				s.Offset = -below
			default:
				s.Offset = above
				above += size
			}
		}
	}
	for i := range tb.Slots {
		tb.Slots[i].Offset += below
	}
	tb.gotPointer, tb.GOT.Size = below, below+above
}

// slotFixes returns what the loader must do to each of a slot's words.
func (tb *Tables) slotFixes(s *Slot) (fixes [2]isa.Reloc) {
	loader := &tb.CPU.Loader
	switch byName := s.IsByName(); {
	case s.Kind == isa.ToGOTSlot && byName:
		fixes[0] = loader.GlobalData
	case s.Kind == isa.ToGOTSlot:
		if tb.PIC() && s.Symbol.Moves() {
			fixes[0] = loader.Relative
		}
	case s.Kind == isa.ToTLSDesc:
		fixes[0] = loader.Descriptor
	case s.Kind == isa.ToTPSlot:
		if byName || tb.Shared {
			fixes[0] = loader.TPOffset
		}
	case byName:
		fixes = [2]isa.Reloc{loader.Module, loader.DTPOffset}
	case tb.Shared:
		fixes[0] = loader.Module
	}
	return fixes
}

// IsByName reports whether the loader looks the slot's symbol up.
func (k slotKey) IsByName() bool { return k.Symbol != nil && k.Symbol.Preemptible }

func (tb *Tables) addPLT(sym *obj.Symbol) {
	if sym.PLTIndex == 0 {
		tb.PLTSymbols = append(tb.PLTSymbols, sym)
		sym.PLTIndex = int32(len(tb.PLTSymbols))
	}
}

// arrangePLT puts indirect functions last, since their resolvers may call the others.
func (tb *Tables) arrangePLT() {
	if len(tb.PLTSymbols) == 0 {
		return
	}
	rank := func(sym *obj.Symbol) int {
		if sym.Preemptible {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(tb.PLTSymbols, func(a, b *obj.Symbol) int { return cmp.Compare(rank(a), rank(b)) })
	for i, sym := range tb.PLTSymbols {
		sym.PLTIndex = int32(i + 1)
	}
	spec, count := tb.CPU.PLT, len(tb.PLTSymbols)
	tb.PLT.Size, tb.PLTSlots.Size = tb.hooks.PLTSize(tb), uint64(spec.Reserved+count)*tb.WordSize()
}

// pltIndex guesses the next entry for a symbol that has none yet.
func (tb *Tables) pltIndex(sym *obj.Symbol) int {
	if sym.PLTIndex == 0 {
		return len(tb.PLTSymbols)
	}
	return int(sym.PLTIndex - 1)
}

// PLTEntry returns the address of a symbol's PLT entry.
func (tb *Tables) PLTEntry(sym *obj.Symbol) uint64 {
	return obj.AlignUp(tb.PLT.Addr, tb.PLT.Align) + tb.hooks.PLTEntry(tb, tb.pltIndex(sym))
}

// PLTSlot returns the address of the slot that the entry jumps through.
func (tb *Tables) PLTSlot(sym *obj.Symbol) uint64 {
	return obj.AlignUp(tb.PLTSlots.Addr, tb.WordSize()) + tb.PLTSlotOffset(sym)
}

func (tb *Tables) PLTSlotOffset(sym *obj.Symbol) uint64 {
	return uint64(tb.CPU.PLT.Reserved+tb.pltIndex(sym)) * tb.WordSize()
}

func (tb *Tables) mayCopy(sym *obj.Symbol) bool {
	return sym.Kind == obj.Shared && !sym.IsFunction() && !tb.Options.NoCopyRelocs && !sym.Has(obj.ProtectedInLib) &&
		sym.Size > 0 && sym.Size <= obj.MaxSectionSize
}

// CopyTo gives a library's variable a place in the executable, for code that
// addresses it directly: in the usual section, if that is nil. Its other names
// move with it. Any other symbol is left alone.
func (tb *Tables) CopyTo(section *obj.Section, sym *obj.Symbol) {
	if sym.Section != nil || !tb.mayCopy(sym) {
		return
	}
	o := sym.Object
	def := o.Global(int(sym.Value))
	into, align := tb.copies, tb.WordSize()
	if int(def.Section) < len(o.File.Headers) {
		h := &o.File.Headers[def.Section]
		if align = max(h.Align, 1); h.Flags&elf.SHF_WRITE == 0 || o.File.SectionName(h) == ".data.rel.ro" {
			into = tb.readOnlyCopies
		}
	}
	if def.Value != 0 {
		align = min(align, def.Value&-def.Value)
	}
	into = cmp.Or(section, into)
	// The loader copies as many bytes as the name in its relocation has.
	offset, widest := obj.AlignUp(into.Size, align), sym
	for _, alias := range tb.namesOf(sym) {
		if alias.Size > widest.Size && tb.mayCopy(alias) {
			widest = alias
		}
		alias.Section, alias.Value = into, offset
		tb.needByName(alias)
	}
	into.Size, into.Align = offset+widest.Size, max(into.Align, align)
	tb.copied = append(tb.copied, widest)
}

// namesOf returns a library's variable and its aliases. A label with no size at its address
// may mark the end of what lies ahead, so that counts only if one of the two is weak, as with GNU ld.
func (tb *Tables) namesOf(sym *obj.Symbol) []*obj.Symbol {
	o, names := sym.Object, []*obj.Symbol{sym}
	def := o.Global(int(sym.Value))
	for i, name := range o.Globals {
		e := o.Global(i)
		isLabel := e.Size == 0 && elf.ST_BIND(e.Info) != elf.STB_WEAK && elf.ST_BIND(def.Info) != elf.STB_WEAK
		if e.Value != def.Value || e.Section != def.Section || isLabel {
			continue
		}
		if alias := tb.Symbols.Find(name); alias != nil && alias != sym && alias.Kind == obj.Shared &&
			alias.Object == o && alias.Section == nil && alias.Value == uint64(i) {
			names = append(names, alias)
		}
	}
	return names
}

// LengthenPLT reports whether the PLT has come to lie too far from its slots.
func (tb *Tables) LengthenPLT() bool {
	if tb.HasFarPLT || len(tb.PLTSymbols) == 0 || tb.CPU.PLT.Reach == 0 {
		return false
	}
	code, slots := tb.PLT, tb.PLTSlots
	if max(code.Addr+code.Size, slots.Addr+slots.Size)-min(code.Addr, slots.Addr) <= tb.CPU.PLT.Reach {
		return false
	}
	tb.HasFarPLT, tb.tablesFit = true, false
	return true
}

// AddressOf returns the address by which the program knows a symbol: that of its
// definition, or of the PLT entry that stands for it.
func (tb *Tables) AddressOf(sym *obj.Symbol, addend int64) uint64 {
	if sym.Has(obj.ViaPLT) {
		return tb.PLTEntry(sym) + uint64(addend)
	}
	return sym.Address(addend)
}

// Callee returns where a call to a symbol goes, thunks aside.
func (tb *Tables) Callee(sym *obj.Symbol, addend int64) uint64 {
	if (sym.Preemptible || sym.IsIndirect()) && tb.PLT != nil {
		return tb.PLTEntry(sym) + uint64(addend)
	}
	return sym.Address(addend)
}

// CallsByPLT reports whether calls to a symbol go to a PLT entry that any caller can branch to.
func (tb *Tables) CallsByPLT(sym *obj.Symbol) bool {
	return (sym.Preemptible || sym.IsIndirect()) && tb.PLT != nil && !tb.CPU.PLT.NeedsStubs
}

// SlotAddress returns that of the GOT slot of a kind for a target. It guesses the
// end of the table for one that is not made yet.
func (tb *Tables) SlotAddress(kind isa.RelocTarget, sym *obj.Symbol, addend int64) uint64 {
	if s := tb.findSlot(keyFor(kind, sym, addend)); s != nil {
		return tb.GOT.Addr + s.Offset
	}
	return obj.AlignUp(tb.GOT.Addr+tb.GOT.Size, tb.WordSize())
}
