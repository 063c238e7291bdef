package isa

// This file describes relocations as data. One row says what value a
// relocation computes, where the bits go and which values fit, so the object
// writer, the code models and the linker all agree on reach.

import (
	"encoding/binary"
	"math"
)

// Reloc is a relocation type: its number in the CPU's ELF supplement.
// Zero is "none" on every CPU.
type Reloc uint16

// RelocTable holds a CPU's relocations, indexed by their number.
type RelocTable []RelocInfo

// Lookup returns the row for r, or nil if the table has none.
func (t RelocTable) Lookup(r Reloc) *RelocInfo {
	if int(r) >= len(t) || t[r].Name == "" {
		return nil
	}
	return &t[r]
}

// RelocInfo describes one relocation type. Its value is To minus From plus
// Bias, which is then checked and stored as Field says.
type RelocInfo struct {
	Name   string // as the ELF supplement spells it, such as "R_AARCH64_CALL26"
	Syntax string // the GNU as operand, with %s for symbol and addend; empty if bare
	To     RelocTarget
	From   RelocOrigin
	Bias   int8
	Lead   int8 // what an assembler adds to the addend, where the CPU does not measure from the field
	// FromEnd says that the CPU measures from the end of the instruction, wherever the field lies in it.
	FromEnd bool
	Field   RelocField
}

// LeadAt returns all that an assembler adds to the addend of a field which starts
// so many bytes before the end of its instruction.
func (r *RelocInfo) LeadAt(beforeEnd int) int32 {
	if r.FromEnd {
		return int32(-beforeEnd)
	}
	return int32(r.Lead)
}

// RelocTarget says which address or offset a relocation starts from.
// The addend is added to it.
type RelocTarget uint8

// The targets of relocations.
const (
	ToNothing   RelocTarget = iota // a marker or a loader's relocation: nothing is written
	ToSymbol                       // the symbol's address
	ToCallee                       // the symbol, or a PLT entry or thunk that leads to it
	ToGOTSlot                      // a GOT slot that holds the symbol's address
	ToPLTSlot                      // the slot from which a PLT call loads the address
	ToVector                       // an entry of the CPU's own table of calls
	ToSize                         // the symbol's size
	ToGOT                          // the GOT pointer, whatever the symbol
	ToTPOffset                     // the symbol's offset from the thread pointer
	ToDTPOffset                    // the symbol's offset in its module's thread-local block
	ToTPSlot                       // a GOT slot that holds the offset from the thread pointer
	ToTLSIndex                     // two GOT slots: module and offset (general dynamic)
	ToTLSModule                    // two GOT slots: this module and zero (local dynamic)
	ToTLSDesc                      // two GOT slots that form a TLS descriptor
)

// IsSlot reports whether t is an entry that the linker makes for the symbol.
func (t RelocTarget) IsSlot() bool { return t == ToGOTSlot || t == ToPLTSlot || t >= ToTPSlot }

// RelocOrigin says what a relocation subtracts from its target.
type RelocOrigin uint8

// The origins of relocations.
const (
	FromZero       RelocOrigin = iota // absolute
	FromPlace                         // the address of the field
	FromPage                          // the field's 4 KiB page, after the target is rounded down to its own
	FromRegion                        // the start of the aligned region, as large as the field's reach, that holds the next word
	FromGOT                           // the GOT pointer
	FromGOTPage                       // the 4 KiB page of the GOT pointer
	FromBase                          // the small-data base register
	FromSecondBase                    // the base register of a second area, for constants
)

// RelocCheck says which values a field accepts.
type RelocCheck uint8

// The range checks of fields.
const (
	CheckNone     RelocCheck = iota // one piece of a wider value: upper bits are dropped
	CheckSigned                     // two's complement
	CheckUnsigned                   // zero-extended
	CheckEither                     // signed or unsigned; also a field whose sign is kept in the opcode, if Insert is set
)

// RelocField places bits Shift to Shift+Bits-1 of a value at bit Pos of a
// word of Size bytes, which starts at the relocation's offset.
type RelocField struct {
	Size, Pos, Bits, Shift uint8
	Check                  RelocCheck
	Exact                  bool // the bits below Shift must be zero
	Round                  bool // add half a unit first, because the low part is signed (@ha, %hi)

	// Insert replaces the plain placement for a field that is split or changes
	// the opcode. It receives the value already shifted, with its sign.
	Insert func(word uint64, value int64) uint64
}

// UnsignedField returns the field that fills so many bytes with an unsigned number.
func UnsignedField(size int) RelocField {
	return RelocField{Size: uint8(size), Bits: uint8(8 * size), Check: CheckUnsigned}
}

// Range returns the least and the greatest value that the field accepts.
func (f *RelocField) Range() (lo, hi int64) {
	width := uint(f.Bits) + uint(f.Shift)
	if f.Check == CheckNone || width >= 64 {
		return math.MinInt64, math.MaxInt64
	}
	switch {
	case f.Check == CheckSigned:
		lo, hi = -1<<(width-1), 1<<(width-1)-1
	case f.Check == CheckUnsigned:
		lo, hi = 0, 1<<width-1
	case f.Insert != nil:
		lo, hi = -1<<width, 1<<width-1
	default:
		lo, hi = -1<<(width-1), 1<<width-1
	}
	return lo - f.rounding(), (hi - f.rounding()) &^ (f.Align() - 1)
}

// Align returns the number of which every accepted value is a multiple.
func (f *RelocField) Align() int64 {
	if f.Exact {
		return 1 << f.Shift
	}
	return 1
}

// Fits reports whether value is in range and aligned.
func (f *RelocField) Fits(value int64) bool {
	lo, hi := f.Range()
	return lo <= value && value <= hi && value&(f.Align()-1) == 0
}

func (f *RelocField) rounding() int64 {
	if f.Round {
		return 1 << (f.Shift - 1)
	}
	return 0
}

// Put stores value in the field at the start of b, leaving the other bits of
// the word alone. It does not check the value: see Fits.
func (f *RelocField) Put(b []byte, order binary.ByteOrder, value int64) {
	value = (value + f.rounding()) >> f.Shift
	big := order == binary.BigEndian
	word := loadWord(b[:f.Size], big)
	if f.Insert != nil {
		word = f.Insert(word, value)
	} else {
		mask := (uint64(1)<<f.Bits - 1) << f.Pos
		word = word&^mask | uint64(value)<<f.Pos&mask
	}
	storeWord(b[:f.Size], big, word)
}

// Get returns the value that a plain field at the start of b holds, shifted
// back and sign-extended unless the field is unsigned. That is the addend of
// a REL relocation.
func (f *RelocField) Get(b []byte, order binary.ByteOrder) int64 {
	unused := 64 - f.Bits
	top := loadWord(b[:f.Size], order == binary.BigEndian) >> f.Pos << unused
	if f.Check == CheckUnsigned {
		return int64(top>>unused) << f.Shift
	}
	return int64(top) >> unused << f.Shift
}

// Value computes the relocation for the origins that need no linker table:
// target is the address with the addend, place the address of the field.
// For the other origins the caller has already subtracted from target.
func (r *RelocInfo) Value(target, place uint64) int64 {
	const pageMask = 1<<12 - 1
	switch r.From {
	case FromPlace:
		target -= place
	case FromPage:
		target = target&^pageMask - place&^pageMask
	case FromRegion:
		region := uint64(1) << (r.Field.Bits + r.Field.Shift)
		target -= (place + uint64(r.Field.Size)) &^ (region - 1)
	}
	return int64(target) + int64(r.Bias)
}

func loadWord(b []byte, big bool) (word uint64) {
	switch {
	case len(b) == 4 && big:
		return uint64(binary.BigEndian.Uint32(b))
	case len(b) == 4:
		return uint64(binary.LittleEndian.Uint32(b))
	case len(b) == 8 && !big:
		return binary.LittleEndian.Uint64(b)
	}
	for i, c := range b {
		if big {
			word = word<<8 | uint64(c)
		} else {
			word |= uint64(c) << (8 * i)
		}
	}
	return word
}

func storeWord(b []byte, big bool, word uint64) {
	switch {
	case len(b) == 4 && big:
		binary.BigEndian.PutUint32(b, uint32(word))
	case len(b) == 4:
		binary.LittleEndian.PutUint32(b, uint32(word))
	case len(b) == 8 && !big:
		binary.LittleEndian.PutUint64(b, word)
	default:
		for i := range b {
			if big {
				i = len(b) - 1 - i
			}
			b[i] = byte(word)
			word >>= 8
		}
	}
}
