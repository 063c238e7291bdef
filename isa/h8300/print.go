package h8300

import (
	"fmt"
	"strconv"

	"github.com/cmodelgen/cmodel/isa"
)

var conditionNames = [...]string{
	"ra", "rn", "hi", "ls", "cc", "cs", "ne", "eq", "vc", "vs", "pl", "mi", "ge", "lt", "gt", "le",
}

// printInst spells out every width, since GNU as guesses badly and never widens.
func printInst(dst []byte, given *isa.Inst, target []byte) []byte {
	in := canonical(given)
	if in.Op >= opCount {
		return fmt.Appendf(dst, "opcode %d", in.Op)
	}
	dst = append(dst, ops[in.Op].Name...)
	switch {
	case in.Op == BCC:
		dst = append(dst, conditionNames[in.Cond&LE]...)
	case hasSuffix(in.Op):
		dst = append(dst, '.', "bwl"[min(in.Cond, L)])
	}
	if ModeOf(&in, 0) == None {
		return dst
	}
	dst = append(dst, '\t')
	first := in.R[0] - ER0
	switch last := first + isa.Reg(in.Imm2) - 1; {
	case in.Op == STM:
		return fmt.Appendf(dst, "er%d-er%d,@-er7", first, last)
	case in.Op == LDM:
		return fmt.Appendf(dst, "@er7+,er%d-er%d", first, last)
	case ModeOf(&in, 1) != None && !impliesCount(&in):
		dst = append(printOperand(dst, &in, 1, target), ',')
	}
	return printOperand(dst, &in, 0, target)
}

func hasSuffix(op isa.Op) bool {
	switch op {
	case ADDX, SUBX, ADDS, SUBS, DAA, DAS:
		return false
	}
	return op <= ROTXR || op >= STM && op <= STC || op == EEPMOV
}

func impliesCount(in *isa.Inst) bool {
	return in.Imm2 == 1 && (isShift(in.Op) || (in.Op == INC || in.Op == DEC) && in.Cond == B)
}

// RegisterName returns the name of r, or of its upper or lower part of a size.
func RegisterName(r isa.Reg, size uint8, upper bool) string {
	return string(appendRegister(nil, r, size, upper))
}

func appendRegister(dst []byte, r isa.Reg, size uint8, upper bool) []byte {
	if size == L || size == W && upper {
		dst = append(dst, 'e')
	}
	if size != W || !upper {
		dst = append(dst, 'r')
	}
	dst = strconv.AppendInt(dst, int64(r)-int64(ER0), 10)
	switch {
	case size != B:
		return dst
	case upper:
		return append(dst, 'h')
	}
	return append(dst, 'l')
}

// punctuation has, for each mode, what stands before and behind its value, and behind its base register.
var punctuation = [...]struct{ before, behind, last string }{
	Immediate: {"#", "", ""}, CCR: {"ccr", "", ""}, EXR: {"exr", "", ""},
	Rel8: {"", ":8", ""}, Rel16: {"", ":16", ""}, Vector: {"@@", ":8", ""},
	Indirect: {"@", "", ""}, PostInc: {"@", "", "+"}, PreDec: {"@-", "", ""},
	Disp16: {"@(", ":16,", ")"}, Disp32: {"@(", ":32,", ")"},
	Abs8: {"@", ":8", ""}, Abs16: {"@", ":16", ""}, Abs24: {"@", ":24", ""}, Abs32: {"@", ":32", ""},
}

func printOperand(dst []byte, in *isa.Inst, i int, target []byte) []byte {
	mode := min(ModeOf(in, i), Abs32)
	switch {
	case mode.IsRegister():
		return appendRegister(dst, in.R[i], SizeOf(in, i), mode == Upper)
	case mode == Count:
		return strconv.AppendInt(append(dst, '#'), int64(in.Imm2), 10)
	}
	dst = append(dst, punctuation[mode].before...)
	switch {
	case !mode.hasValue():
	case in.Target != 0:
		dst = append(dst, target...)
	case mode == Rel8 || mode == Rel16:
		dst = fmt.Appendf(dst, ".%+d", in.Imm+int64(Size(in)))
	case mode == Vector || mode >= Abs8:
		dst = strconv.AppendUint(append(dst, "0x"...), uint64(uint32(in.Imm)), 16)
	default:
		dst = strconv.AppendInt(dst, in.Imm, 10)
	}
	dst = append(dst, punctuation[mode].behind...)
	if mode >= Indirect && mode <= Disp32 {
		dst = appendRegister(dst, in.R[i], L, false)
	}
	return append(dst, punctuation[mode].last...)
}
