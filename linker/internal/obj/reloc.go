package obj

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
)

// Reloc is a relocation. It refers to Symbol plus Addend, or to the slot, PLT
// entry or thunk for that, and then adds Bias.
type Reloc struct {
	// Addend goes through [Section.Moved] if the symbol is a section's.
	Addend int64
	Offset uint32 // in Data as it is now
	Symbol uint32 // an index into [Object.Symbols]
	Bias   int32
	Type   isa.Reloc
	// Custom has the CPU's own code compute the value.
	Custom bool

	Route route
}

// route says what stands between a relocation and its target.
type route uint8

const (
	Direct route = iota
	ByLoader
	ByThunk
	PastSlot
)

// BypassesSlot reports whether the field of a reference to a GOT slot leads to the
// symbol itself, so that its instruction must change.
func (r *Reloc) BypassesSlot() bool { return r.Route == PastSlot }

// ByOffset compares two relocations.
func ByOffset(a, b Reloc) int { return cmp.Compare(a.Offset, b.Offset) }

// SortedRelocs returns them as they are if they are in order of offset, and otherwise a sorted copy.
func SortedRelocs(relocs []Reloc) []Reloc {
	for i := 1; i < len(relocs); i++ {
		if relocs[i].Offset < relocs[i-1].Offset {
			return slices.SortedStableFunc(slices.Values(relocs), ByOffset)
		}
	}
	return relocs
}

// RelocRow is a row of the CPU's table, with what follows from it.
type RelocRow struct {
	*isa.RelocInfo
	Lo, Hi, Mask int64
	ThreadLocal  bool
	PageOffset   bool // it takes only bits that no load address changes
	Short        bool // it reaches few slots of the GOT
	IsPlain      bool // it leads to the symbol, or to what stands for that

	order binary.ByteOrder
	// wordMask, if not zero, has the bits of a plain field in a little-endian word of four bytes.
	wordMask uint32
}

func makeRows(table isa.RelocTable, format elffile.Format) []RelocRow {
	const pageBits, fewSlots = 12, 1 << 20
	rows := make([]RelocRow, len(table))
	for i := range rows {
		info := table.Lookup(isa.Reloc(i))
		if info == nil {
			continue
		}
		row, f := &rows[i], &info.Field
		row.RelocInfo, row.Mask, row.ThreadLocal = info, f.Align()-1, info.To >= isa.ToTPOffset
		row.Lo, row.Hi = f.Range()
		row.PageOffset, row.Short = f.Check == isa.CheckNone && f.Shift+f.Bits <= pageBits, row.Hi <= fewSlots
		row.IsPlain = info.To == isa.ToSymbol || info.To == isa.ToCallee
		if row.order = format.Order(); f.Size == 4 && f.Insert == nil && !f.Round && !format.BigEndian {
			row.wordMask = uint32(uint64(1)<<f.Bits-1) << f.Pos
		}
	}
	return rows
}

func (row *RelocRow) Fits(value int64) bool {
	return row.Lo <= value && value <= row.Hi && value&row.Mask == 0
}

// Put is that of the row's field, with a short cut for the most usual kind.
func (row *RelocRow) Put(b []byte, value int64) {
	if row.wordMask == 0 {
		row.Field.Put(b, row.order, value)
		return
	}
	binary.LittleEndian.PutUint32(b, binary.LittleEndian.Uint32(b)&^row.wordMask|row.inWord(value))
}

func (row *RelocRow) inWord(value int64) uint32 {
	return uint32(value>>(row.Field.Shift%64)) << (row.Field.Pos % 32) & row.wordMask
}

// Holds reports whether Put would leave b as it is.
func (row *RelocRow) Holds(b []byte, value int64) bool {
	if row.wordMask != 0 {
		return binary.LittleEndian.Uint32(b)&row.wordMask == row.inWord(value)
	}
	var word [8]byte
	size := copy(word[:], b[:row.Field.Size])
	row.Field.Put(word[:], row.order, value)
	return bytes.Equal(word[:size], b[:size])
}

func UsesSlot(to isa.RelocTarget) bool {
	return to == isa.ToGOTSlot || to == isa.ToPLTSlot || to >= isa.ToTPSlot
}

// AppendRelocs decodes and checks the relocations that the file has for a section.
func (j *Job) AppendRelocs(relocs []Reloc, s *Section) ([]Reloc, error) {
	if s.RelocsIn == 0 {
		return relocs, nil
	}
	o := s.Object
	h := &o.File.Headers[s.RelocsIn]
	table, explicit := o.File.Contents(h), h.Type == elf.SHT_RELA
	step, limit := int(j.RelocSize(explicit)), min(uint64(len(s.Data)), math.MaxUint32)
	first, format := len(relocs), j.Format
	relocs = slices.Grow(relocs, len(table)/step)[:first+len(table)/step]
	for i := range relocs[first:] {
		var e elffile.Reloc
		if step == elffile.WideRelocSize && !format.BigEndian {
			e = elffile.ReadWideReloc((*[elffile.WideRelocSize]byte)(table[i*step:]))
		} else {
			e = format.ReadReloc(table[i*step:], explicit)
		}
		if uint64(e.Type) >= uint64(len(j.Rows)) || j.Rows[e.Type].RelocInfo == nil {
			return nil, s.Errorf(uint32(e.Offset), "%s is not supported for %s", relocName(j.CPU.Machine, e.Type), j.CPU.Name)
		}
		field := &j.Rows[e.Type].Field
		if e.Offset > limit || e.Offset+uint64(field.Size) > limit || uint64(e.Symbol) >= uint64(len(o.Symbols)) {
			return nil, Errorf(o, "the file is damaged: a relocation of %s lies outside it, or beyond the limit of 4 GiB, or names no symbol", s.Name)
		}
		if !explicit && field.Size != 0 {
			e.Addend = field.Get(s.Data[e.Offset:], j.Order())
		}
		r := &relocs[first+i]
		r.Addend, r.Offset, r.Symbol, r.Type = e.Addend, uint32(e.Offset), e.Symbol, isa.Reloc(e.Type)
		r.Bias, r.Custom, r.Route = 0, false, Direct
	}
	if !explicit && j.CPU.CompleteAddends != nil {
		return relocs, j.CPU.CompleteAddends(s, relocs)
	}
	return relocs, nil
}

// relocName names a type that the CPU's table lacks, if Go's does not.
func relocName(machine elf.Machine, kind uint32) string {
	name := map[elf.Machine]fmt.Stringer{
		elf.EM_PPC: elf.R_PPC(kind), elf.EM_MIPS: elf.R_MIPS(kind),
		elf.EM_AARCH64: elf.R_AARCH64(kind), elf.EM_X86_64: elf.R_X86_64(kind),
	}[machine]
	if name == nil || strings.Contains(name.String(), "+") || !strings.HasPrefix(name.String(), "R_") {
		return fmt.Sprint("relocation type ", kind)
	}
	return fmt.Sprintf("relocation %s (type %d)", name, kind)
}

// TargetName finds the variable behind a reference to a section.
func TargetName(sym *Symbol, addend int64) string {
	if s := sym.Section; s != nil && !sym.hasOwnName() {
		if named := s.SymbolAt(sym.Address(addend) - s.Addr); named != nil {
			sym, addend = named, int64(sym.Address(addend)-named.Address(0))
		}
	}
	if addend == 0 {
		return sym.String()
	}
	return fmt.Sprintf("%s%+#x", sym, addend)
}
