package h8300

import (
	"fmt"

	"github.com/cmodelgen/cmodel/isa"
)

const (
	topBit = 8
	// shortRegisters is the number of general registers, and of bits in a byte.
	shortRegisters = 8
)

// canonical returns in as the CPU knows it.
func canonical(in *isa.Inst) isa.Inst {
	out := *in
	switch in.Op {
	case MERGE:
		out.Op = MOV
	case TEST:
		out.Op, out.Mode[1], out.R[1] = MOV, in.Mode[0], in.R[0]
	case CLEAR:
		out.Op, out.Mode[1], out.R[1] = SUB, in.Mode[0], in.R[0]
	}
	return out
}

func (f family) find(in *isa.Inst) *encoding {
	modes := [2]Mode{ModeOf(in, 0), ModeOf(in, 1)}
	for i, mode := range modes {
		if mode == Upper {
			modes[i] = Direct
		}
	}
	greater := max(modes[0], modes[1])
	if in.Op >= opCount || greater >= modeCount {
		return nil
	}
	for _, e := range encodings().byOp[in.Op][greater] {
		if e.modes == modes && (e.size == in.Cond || in.Op == BCC) && (e.count == in.Imm2 || IsBitOp(in.Op)) &&
			e.since <= f {
			return e
		}
	}
	return nil
}

// Size returns the bytes that in takes, or zero if no CPU of the family has it.
func Size(in *isa.Inst) int {
	real := canonical(in)
	if e := seriesS.find(&real); e != nil {
		return len(e.pattern) / 2
	}
	return 0
}

func (f family) encode(dst []byte, given *isa.Inst) (out []byte, field int, err error) {
	in := canonical(given)
	e := f.find(&in)
	if e == nil {
		return dst, 0, f.refusal(given)
	}
	digits := e.digits
	value, ok := fieldValue(&in, 4*digits)
	out = append(dst, e.fixed...)
	for _, i := range e.open {
		if letter := e.pattern[i]; letter != 'x' {
			nibble, fits := f.operandNibble(&in, letter)
			setNibble(out[len(dst):], i, nibble)
			ok = ok && fits
			continue
		}
		if digits == e.digits {
			field = int(i / 2)
		}
		digits--
		setNibble(out[len(dst):], i, byte(value>>(4*digits)&0xf))
	}
	if !ok {
		return dst, 0, f.refusal(given)
	}
	return out, field, nil
}

var familyNames = [...]string{"H8/300", "H8/300H", "H8S"}

func (f family) refusal(in *isa.Inst) error {
	return fmt.Errorf("the %s has no instruction %q", familyNames[f], printInst(nil, in, []byte("target")))
}

// fieldValue returns what goes in a field of so many bits, and whether it fits.
func fieldValue(in *isa.Inst, bits int) (int64, bool) {
	if bits == 0 || in.Target != 0 {
		return 0, true
	}
	x, half := in.Imm, int64(1)<<(bits-1)
	switch ModeOf(in, Addressed(in)) {
	case Rel8, Rel16:
		return x, -half <= x && x < half && x%2 == 0
	case Abs16, Disp16:
		return x, -half <= x && x < half
	case Abs8:
		return x, -2*half <= x && x < 0
	case Vector, Abs24:
		return x, 0 <= x && x < 2*half
	}
	return x, -half <= x && x < 2*half
}

func (f family) operandNibble(in *isa.Inst, letter byte) (nibble byte, ok bool) {
	switch letter {
	case 'c':
		return in.Cond, in.Cond <= LE
	case 'b', 'n':
		nibble, ok = byte(in.Imm2), uint32(in.Imm2) < shortRegisters
	case 'd', 'q':
		nibble, ok = f.registerNibble(in, 0)
	default:
		nibble, ok = f.registerNibble(in, 1)
	}
	if setsTopBit(letter) {
		nibble |= topBit
	}
	return nibble, ok
}

func setsTopBit(letter byte) bool { return letter == 'n' || letter == 'p' || letter == 'q' }

func (f family) registerNibble(in *isa.Inst, i int) (nibble byte, ok bool) {
	number, mode, size := in.R[i]-ER0, ModeOf(in, i), SizeOf(in, i)
	ok = number < shortRegisters
	switch {
	case in.Op == STM || in.Op == LDM:
		count := isa.Reg(in.Imm2)
		ok = ok && number%(count+count%2) == 0 && number+count < shortRegisters
		if in.Op == LDM {
			number += count - 1
		}
	case mode == Direct && size == B, mode == Upper && size == W:
		number |= topBit
		ok = ok && (size == B || f > plain)
	case mode == Upper && size == L:
		ok = false
	}
	return byte(number), ok
}
