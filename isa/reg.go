package isa

import "math/bits"

// Reg is a register; zero is none. A CPU numbers first the registers that a
// [RegSet] can hold, from 1 to 64, and then any special ones.
type Reg uint32

// FirstVirtual is the first number that no CPU uses. A compiler may use the
// numbers from here up for values that have no register yet.
const FirstVirtual Reg = 128

// IsVirtual reports whether r still awaits allocation.
func (r Reg) IsVirtual() bool { return r >= FirstVirtual }

// Set returns the set that holds r alone, or the empty set if none can hold r.
func (r Reg) Set() RegSet { return 1 << (r - 1) }

// RegSet is a set of the registers numbered 1 to 64.
type RegSet uint64

// Regs returns the set of the given registers.
func Regs(regs ...Reg) RegSet {
	var s RegSet
	for _, r := range regs {
		s |= r.Set()
	}
	return s
}

// RegRange returns the set of the registers from first to last inclusive.
func RegRange(first, last Reg) RegSet { return last.Set() - first.Set() + last.Set() }

// Has reports whether r is in s.
func (s RegSet) Has(r Reg) bool { return s&r.Set() != 0 }

// Len returns the number of registers in s.
func (s RegSet) Len() int { return bits.OnesCount64(uint64(s)) }

// First returns the lowest register in s, or zero if s is empty.
func (s RegSet) First() Reg {
	if s == 0 {
		return 0
	}
	return Reg(bits.TrailingZeros64(uint64(s)) + 1)
}

// All yields the registers in s, lowest first.
func (s RegSet) All(yield func(Reg) bool) {
	for ; s != 0 && yield(s.First()); s &= s - 1 {
	}
}
