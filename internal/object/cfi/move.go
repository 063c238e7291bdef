package cfi

import (
	"errors"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/object/leb128"
	"github.com/cmodelgen/cmodel/isa"
)

// ErrUnknown is the error for a record that is damaged, or uses something rare.
var ErrUnknown = errors.New("its unwind record cannot be read")

// recordHeader is the size of a record's length and of the word that follows it.
const recordHeader = 8

// operands spells those of each instruction without one in its first byte: n for
// a number, b for a block with its length, and - for none.
var operands = [MaxShortOperand + 1]string{
	Nop: "-", OffsetExtended: "nn", RestoreExtended: "n", 0x07: "n", 0x08: "n", 0x09: "nn", RememberState: "-",
	RestoreState: "-", DefCFA: "nn", DefCFARegister: "n", DefCFAOffset: "n", 0x0f: "b", 0x10: "nb",
	OffsetExtendedSigned: "nn", 0x12: "nn", 0x13: "n", 0x14: "nn", 0x15: "nn", 0x16: "nb", NegateRAState: "-",
	ArgumentsSize: "n", 0x2f: "nn",
}

// Move returns an FDE for code whose instructions have moved: moved takes an
// offset from the start of the code to its new one. Both records are whole. The
// result is no shorter than the FDE, and its pointers stay where they were.
func Move(format elffile.Format, cie, fde []byte, moved func(offset uint64) uint64) ([]byte, error) {
	c, ok := readCommon(format, cie)
	r := leb128.Reader{Bytes: fde}
	r.Take(recordHeader + 2*c.addressSize)
	if c.augmented {
		r.Take(uint64(r.Unsigned()))
	}
	if !ok || r.Failed {
		return nil, ErrUnknown
	}
	out := append(make([]byte, 0, len(fde)), fde[:len(fde)-len(r.Bytes)]...)
	lengthField := out[recordHeader+c.addressSize:]
	length := isa.UnsignedField(int(c.addressSize))
	length.Put(lengthField, format.Order(), int64(moved(uint64(length.Get(lengthField, format.Order())))))

	var at, newAt uint64
	for len(r.Bytes) > 0 {
		inst := r.Bytes
		if units, advances := readInst(format, &r); advances {
			at += units * c.codeFactor
			step := (moved(at) - newAt) / c.codeFactor
			out, newAt = AppendAdvance(out, format, uint32(step)), newAt+step*c.codeFactor
		} else if Op(inst[0]) != Nop {
			out = append(out, inst[:len(inst)-len(r.Bytes)]...)
		}
	}
	if r.Failed {
		return nil, ErrUnknown
	}
	return finish(format, out, len(fde)), nil
}

// finish pads a record that was made from one of the given size, and sets its length.
func finish(format elffile.Format, record []byte, oldSize int) []byte {
	for len(record) < oldSize || len(record) > oldSize && len(record)%4 != 0 {
		record = append(record, byte(Nop))
	}
	format.Order().PutUint32(record, uint32(len(record)-4))
	return record
}

// readInst passes over an instruction, and returns how far it advances if it does.
func readInst(format elffile.Format, r *leb128.Reader) (units uint64, advances bool) {
	op := Op(r.Byte())
	switch op &^ MaxShortOperand {
	case Advance:
		return uint64(op & MaxShortOperand), true
	case Offset:
		r.Unsigned()
		return 0, false
	case Restore:
		return 0, false
	}
	if op >= Advance1 && op <= Advance4 {
		field := isa.UnsignedField(1 << (op - Advance1))
		if b := r.Take(uint64(field.Size)); b != nil {
			units = uint64(field.Get(b, format.Order()))
		}
		return units, true
	}
	spelling := operands[op]
	if spelling == "" {
		r.Fail()
	}
	for i := range len(spelling) {
		switch spelling[i] {
		case 'b':
			r.Take(uint64(r.Unsigned()))
		case 'n':
			r.Signed()
		}
	}
	return 0, false
}
