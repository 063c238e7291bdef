package reach

// The values of relocations.

import (
	"math"
	"strings"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/models"
)

// Destination returns what a relocation refers to, before its origin is subtracted.
func (rt *Routes) Destination(s *obj.Section, r *obj.Reloc) uint64 {
	sym, bias := s.Target(r), uint64(int64(r.Bias))
	switch to := rt.Rows[r.Type].To; to {
	case isa.ToNothing, isa.ToSymbol:
		return rt.AddressOf(sym, r.Addend) + bias
	case isa.ToCallee:
		if r.Route == obj.ByThunk {
			return rt.carriers[call{s.ID, r.Offset}].Address() + bias
		}
		return rt.Callee(sym, r.Addend) + bias
	case isa.ToPLTSlot:
		if sym.Preemptible || sym.IsIndirect() {
			return rt.PLTSlot(sym) + bias
		}
		return rt.SlotAddress(isa.ToGOTSlot, sym, 0) + bias
	case isa.ToSize:
		return sym.OutputSize() + uint64(r.Addend) + bias
	case isa.ToGOT:
		return rt.GOTPointer() + uint64(r.Addend) + bias
	case isa.ToTPOffset:
		return rt.PointerOffset(sym, r.Addend) + bias
	case isa.ToDTPOffset:
		return rt.ThreadOffset(sym, r.Addend) - rt.CPU.TLS.DTPBias + bias
	default:
		if r.Route == obj.PastSlot {
			return sym.Address(r.Addend) + bias
		}
		return rt.SlotAddress(to, sym, r.Addend) + bias
	}
}

// Value returns what a relocation would put in its field in the current layout.
// It need not be one of the section's own; a slot that is not made yet is taken
// to be the next one.
func (rt *Routes) Value(s *obj.Section, r *obj.Reloc) int64 {
	if r.Custom || rt.Rows[r.Type].To == isa.ToVector {
		return rt.Hooks.CustomValue(rt, s, r)
	}
	return rt.ValueFor(s, r, rt.Destination(s, r))
}

// ValueFor returns what a relocation would put in its field for a destination.
func (rt *Routes) ValueFor(s *obj.Section, r *obj.Reloc, destination uint64) int64 {
	return rt.ValueAt(&rt.Rows[r.Type], destination, s.Addr+uint64(r.Offset))
}

// ValueAt returns the value of a field at the address place.
func (rt *Routes) ValueAt(row *obj.RelocRow, destination, place uint64) int64 {
	const pageMask = 1<<12 - 1
	switch row.From {
	case isa.FromGOT:
		destination -= rt.GOTPointer()
	case isa.FromGOTPage:
		destination -= rt.GOTPointer() &^ pageMask
	case isa.FromBase:
		destination -= rt.Base()
	case isa.FromSecondBase:
		destination -= rt.SecondBase()
	}
	value := row.Value(destination, place)
	switch {
	case rt.Is64:
		return value
	case row.Field.Check == isa.CheckUnsigned:
		return int64(uint32(value))
	}
	return int64(int32(value))
}

// Reaches reports whether the [Routes.Value] of a relocation fits its field.
func (rt *Routes) Reaches(s *obj.Section, r *obj.Reloc) bool {
	return rt.Rows[r.Type].Fits(rt.Value(s, r))
}

// Slack returns how much farther the target of a relocation could move, within
// its field and the bounds of a form. It need not be one of the section's own.
func (rt *Routes) Slack(
	s *obj.Section, r *obj.Reloc, form *models.Form, addressBits uint8,
) (slack uint64, bounded bool) {
	row, unused := &rt.Rows[r.Type], 64-addressBits
	lo, hi := form.Range()
	lo, hi = max(lo, row.Lo), min(hi, row.Hi)
	anywhere := uint64(hi|row.Mask)-uint64(lo) >= math.MaxUint64>>unused
	carried := row.To == isa.ToCallee && rt.Hooks.Thunks != nil
	settled := s.Target(r).IsUndefined() || row.From == isa.FromBase && s.Target(r) == rt.BaseSymbol
	if row.To == isa.ToNothing || row.To == isa.ToVector || row.ThreadLocal || anywhere || carried || settled {
		return 0, false
	}
	// As a program grows, a distance grows either way, and an address or an offset upwards.
	switch value := rt.Value(s, r) << unused >> unused; {
	case value >= 0 || row.From == isa.FromBase || row.From == isa.FromSecondBase:
		return uint64(max(hi-value, 0)), true
	case row.From == isa.FromZero:
		return uint64(^value), true
	default:
		return uint64(max(value-lo, 0)), true
	}
}

// TargetName names what a relocation leads to.
func (rt *Routes) TargetName(s *obj.Section, r *obj.Reloc) string {
	name := obj.TargetName(s.Target(r), r.Addend)
	if obj.UsesSlot(rt.Rows[r.Type].To) {
		return "the slot of " + name
	}
	return strings.Clone(name)
}
