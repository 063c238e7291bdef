package aarch64

import (
	"math"
	"strconv"

	"github.com/cmodelgen/cmodel/isa"
)

var (
	condNames = [16]string{
		"eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "al",
	}
	shiftNames     = [4]string{"lsl", "lsr", "asr", "ror"}
	extensionNames = [8]string{"uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw", "sxtx"}
	barrierNames   = [16]string{BarrierLoads: "ishld", BarrierStores: "ishst", BarrierAll: "ish"}
	arrangements   = [16]string{V8B: ".8b", V4H: ".4h", V2S: ".2s", V16B: ".16b", V8H: ".8h", V4S: ".4s", V2D: ".2d"}
)

const scalarLetters = "bhsdq"

// printInst prints an instruction that the encoder accepts.
func printInst(dst []byte, in *isa.Inst, target []byte) []byte {
	r := &table[in.Op]
	name, shown, hidden := spell(in)
	dst = append(append(dst, name...), sizeSuffix(&shown, r.size)...)
	separator, next := "\t", 0
	for i, arg := range r.args {
		reg := isa.Reg(0)
		if operands[arg].bank != noBank {
			reg = shown.R[next]
			next++
		}
		switch {
		case arg == 0 || hidden>>i&1 != 0:
		case arg == condSuffix:
			dst = append(dst, condNames[shown.Cond&15]...)
		case (arg == shiftArith || arg == shiftLogic) && shown.Imm == 0 && shown.Mode[1] == LSL:
		default:
			dst = printOperand(append(dst, separator...), &shown, arg, reg, target)
			separator = ", "
		}
	}
	return dst
}

// sizeSuffix returns the letter that a narrow access adds to its mnemonic.
func sizeSuffix(in *isa.Inst, s sizing) string {
	switch {
	case s < sizeAccess || s > sizeAtomic || isVector(in.R[0]):
		return ""
	case in.Mode[0] < W:
		return scalarLetters[in.Mode[0]:][:1]
	case s == sizeSigned64:
		return "w"
	}
	return ""
}

func (w width) of(in *isa.Inst) uint8 {
	switch {
	case w == ownSize:
		return in.Mode[0]
	case w == sourceSize:
		return in.Mode[1]
	case w == laneSize:
		return in.Mode[0] & element
	case w == always2D:
		return V2D
	case w == alwaysX, w == byBitNumber && in.Imm2 >= 32,
		w == byExtension && in.Mode[0] == X && in.Mode[1]&UXTX == UXTX:
		return X
	}
	return W
}

func printReg(dst []byte, r isa.Reg, size uint8) []byte {
	switch {
	case isVector(r) && size&vector != 0:
		return append(printNumbered(dst, 'v', r-V0), arrangements[size]...)
	case isVector(r):
		return printNumbered(dst, scalarLetters[size], r-V0)
	case r == SP && size == X:
		return append(dst, "sp"...)
	case r == SP:
		return append(dst, "wsp"...)
	}
	letter := byte('w')
	if size == X {
		letter = 'x'
	}
	if r == ZR {
		return append(dst, letter, 'z', 'r')
	}
	return printNumbered(dst, letter, r-X0)
}

func printNumbered(dst []byte, letter byte, n isa.Reg) []byte {
	return strconv.AppendUint(append(dst, letter), uint64(n), 10)
}

func printImm(dst []byte, v int64) []byte { return strconv.AppendInt(append(dst, '#'), v, 10) }

func printHex(dst []byte, v uint64) []byte { return strconv.AppendUint(append(dst, "#0x"...), v, 16) }

// printModifier prints a shift or extension, with its amount unless that is zero.
func printModifier(dst []byte, name string, amount int64) []byte {
	dst = append(dst, name...)
	if amount == 0 {
		return dst
	}
	return printImm(append(dst, ' '), amount)
}

func printLane(dst []byte, r isa.Reg, size uint8, lane int64) []byte {
	dst = append(printNumbered(dst, 'v', r-V0), '.', scalarLetters[size&element], '[')
	return append(strconv.AppendInt(dst, lane, 10), ']')
}

func printOperand(dst []byte, in *isa.Inst, arg operand, reg isa.Reg, target []byte) []byte {
	if arg <= vnTwice {
		return printReg(dst, reg, operands[arg].width.of(in))
	}
	switch arg {
	case laneOut, laneIn:
		return printLane(dst, reg, in.Mode[0], in.Imm)
	case vnTable:
		return append(printReg(append(dst, '{'), reg, V16B), '}')
	case lane2In:
		return printLane(dst, reg, in.Mode[0], int64(in.Imm2))
	case baseOnly:
		return append(printReg(append(dst, '['), reg, X), ']')
	case address, pairAddress:
		return printAddress(printReg(append(dst, '['), reg, X), in, target)
	case shiftArith, shiftLogic:
		return printImm(append(append(dst, shiftNames[in.Mode[1]&3]...), ' '), in.Imm)
	case extension:
		return printModifier(dst, extensionNames[in.Mode[1]&7], in.Imm)
	case cond:
		return append(dst, condNames[in.Cond&15]...)
	case label:
		return printLabel(dst, in, target)
	case threadPointer:
		return append(dst, "tpidr_el0"...)
	case systemRegister:
		return printSystemRegister(dst, in.Imm)
	}
	if in.Target != 0 && arg != bitNumber {
		return append(append(dst, '#'), target...)
	}
	return printConstant(dst, in, arg)
}

func printConstant(dst []byte, in *isa.Inst, arg operand) []byte {
	switch {
	case arg == imms, arg == nzcv, arg == bitNumber:
		return printImm(dst, int64(in.Imm2))
	case arg == logicImm && in.Mode[0] == W:
		return printHex(dst, uint64(uint32(in.Imm)))
	case arg == logicImm, arg == maskImm:
		return printHex(dst, uint64(in.Imm))
	case arg == wideImm && in.Imm2 != 0:
		return printModifier(printImm(dst, in.Imm), ", lsl", int64(in.Imm2))
	case arg == floatImm:
		return strconv.AppendFloat(append(dst, '#'), math.Float64frombits(uint64(in.Imm)), 'f', 7, 64)
	case arg == floatZero:
		return append(dst, "#0.0"...)
	case arg == barrier && barrierNames[in.Imm&15] != "":
		return append(dst, barrierNames[in.Imm&15]...)
	}
	return printImm(dst, in.Imm)
}

func printLabel(dst []byte, in *isa.Inst, target []byte) []byte {
	if in.Target != 0 {
		return append(dst, target...)
	}
	dst = append(dst, '.')
	if in.Imm > 0 {
		dst = append(dst, '+')
	} else if in.Imm == 0 {
		return dst
	}
	return strconv.AppendInt(dst, in.Imm, 10)
}

// printAddress prints what follows the base.
func printAddress(dst []byte, in *isa.Inst, target []byte) []byte {
	switch mode := in.Mode[1]; {
	case in.Target != 0:
		dst = append(append(dst, ", "...), target...)
	case mode == PreIndex:
		return append(printImm(append(dst, ", "...), in.Imm), "]!"...)
	case mode == PostIndex:
		return printImm(append(dst, "], "...), in.Imm)
	case mode == IndexUXTW:
		dst = printModifier(printReg(append(dst, ", "...), in.R[2], W), ", uxtw", in.Imm)
	case mode == IndexSXTW:
		dst = printModifier(printReg(append(dst, ", "...), in.R[2], W), ", sxtw", in.Imm)
	case mode == Index:
		dst = printReg(append(dst, ", "...), in.R[2], X)
		if in.Imm != 0 {
			dst = printModifier(dst, ", lsl", in.Imm)
		}
	case in.Imm != 0:
		dst = printImm(append(dst, ", "...), in.Imm)
	}
	return append(dst, ']')
}
