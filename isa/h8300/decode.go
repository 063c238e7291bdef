package h8300

import "github.com/cmodelgen/cmodel/isa"

func (f family) decode(code []byte) (isa.Inst, int) {
	if len(code) == 0 {
		return isa.Inst{}, 0
	}
	for _, e := range encodings().byByte[code[0]] {
		if e.since <= f && e.mayMatch(code) {
			if in, ok := f.read(e, code); ok {
				return in, len(e.pattern) / 2
			}
		}
	}
	return isa.Inst{}, 0
}

func nibbleAt(code []byte, i int) byte { return code[i/2] >> (4 - i%2*4) & 0xf }

// mayMatch compares the fixed bits.
func (e *encoding) mayMatch(code []byte) bool {
	if len(e.pattern) > 2*len(code) {
		return false
	}
	for i := range len(e.pattern) {
		if want, fixed := hexDigit(e.pattern[i]); fixed && want != nibbleAt(code, i) {
			return false
		}
	}
	return true
}

func (f family) read(e *encoding, code []byte) (isa.Inst, bool) {
	in := isa.Inst{Op: e.op, Cond: e.size, Mode: [2]uint8{uint8(e.modes[0]), uint8(e.modes[1])}, Imm2: e.count}
	bits := 0
	for i := range len(e.pattern) {
		letter, nibble := e.pattern[i], nibbleAt(code, i)
		switch letter {
		case 'x':
			in.Imm, bits = in.Imm<<4|int64(nibble), bits+4
			continue
		case 'c':
			in.Cond = nibble
		case 'b', 'n':
			in.Imm2 = int32(nibble &^ topBit)
		case 'd', 'q':
			readRegister(&in, 0, nibble)
		case 's', 'p':
			readRegister(&in, 1, nibble)
		default:
			continue
		}
		if again, ok := f.operandNibble(&in, letter); !ok || again != nibble {
			return in, false
		}
	}
	switch mode := ModeOf(&in, Addressed(&in)); {
	case mode == Abs8:
		in.Imm -= 1 << bits
	case bits > 0 && mode != Vector && mode != Abs24:
		in.Imm = in.Imm << (64 - bits) >> (64 - bits)
	}
	return in, true
}

func readRegister(in *isa.Inst, i int, nibble byte) {
	in.R[i] = ER0 + isa.Reg(nibble&^topBit)
	if in.Op == LDM {
		in.R[i] -= isa.Reg(in.Imm2 - 1)
	}
	top, size := nibble&topBit != 0, SizeOf(in, i)
	if ModeOf(in, i) == Direct && (size == B && !top || size == W && top) {
		in.Mode[i] = uint8(Upper)
	}
}
