package x86

// This file is x86-64's dialect of inline assembly.

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/x86"
)

var asmSyntax = &isel.AsmSyntax{
	Registers:    asmRegisters,
	Named:        func(name string) isa.Reg { return registersByName()[name] },
	Immediate:    asmImmediate,
	Print:        printOperand,
	Bases:        generalRegs,
	Scratch:      farScratch,
	FramePointer: x86.RBP,
	Condition:    readCondition,
	Implied:      impliedClobbers,
	Set:          "movl $$%d, ${%d:k}",
	Jump:         "jmp %s",
	Comment:      "#",
	Nop:          isa.Inst{Op: x86.NOP},
}

// impliedClobbers is for simple compilers, which list none for a system call.
func impliedClobbers(text string) isa.RegSet {
	if strings.TrimSpace(text) == "syscall" {
		return isa.Regs(x86.RAX, x86.RCX, x86.R11)
	}
	return 0
}

// inlineAsm surrounds a statement with what fills and empties the x87's stack.
// The statement pops the inputs that it clobbers or ties to outputs, and pushes its outputs.
func (b *Backend) inlineAsm(in *ir.Inst) {
	asm := &b.F.Asms[in.C]
	inputs, outputs := stackedOperands(asm, b.F.Args(in))
	left := len(inputs)
	for depth := range len(inputs) {
		place := len(inputs) - 1 - depth
		v, given := inputs[place]
		if !given || !isStackable(b.Type(v)) {
			b.Fail(unstackable)
			return
		}
		b.pushFloat(v, depth)
		_, replaced := outputs[place]
		if replaced || slices.ContainsFunc(asm.Clobbers, func(name string) bool { return stackPlace(name) == place }) {
			left--
		}
	}
	b.InlineAsm(in, asmSyntax)
	for place := range len(outputs) {
		result, given := outputs[place]
		if !given || b.Result(result) != 0 && !isStackable(b.Type(b.Result(result))) {
			b.Fail(unstackable)
			return
		}
		b.popFloat(b.Result(result))
	}
	for range left {
		b.popFloat(0)
	}
}

const unstackable = "inline assembly: the x87's operands must be floating-point numbers at the top of its stack"

func isStackable(t ir.Type) bool { return t == ir.F32 || t == ir.F64 || t == ir.F80 }

// stackedOperands returns the inputs, and the indices of the results, by their places on the x87's stack.
func stackedOperands(asm *ir.Asm, args []ir.Value) (inputs map[int]ir.Value, outputs map[int]int) {
	inputs, outputs = map[int]ir.Value{}, map[int]int{}
	results := 0
	for _, operand := range asm.Operands {
		constraint := operand.Constraint
		if operand.TiedTo >= 0 {
			constraint = asm.Operands[operand.TiedTo].Constraint
		}
		place := stackPlace(strings.Trim(constraint, "{}"))
		if operand.Output && !operand.Indirect {
			if place >= 0 {
				outputs[place] = results
			}
			results++
			continue
		}
		if place >= 0 {
			inputs[place] = args[0]
		}
		args = args[1:]
	}
	return inputs, outputs
}

// stackPlace is negative for a name that is none of the x87's registers.
func stackPlace(name string) int { return int(registersByName()[name]) - int(x86.ST0) }

// flagOutputs are the conditions that an output may name, as they are or behind an "n".
var flagOutputs = strings.Fields("a ae b be c e g ge l le o p s z")

func readCondition(name string, r isa.Reg) string {
	if !slices.Contains(flagOutputs, strings.TrimPrefix(name, "n")) {
		return ""
	}
	return fmt.Sprintf("\n\tset%s %s\n\tmovzbl %[2]s, %s", name, x86.RegName(r, x86.Byte), x86.RegName(r, x86.Long))
}

// lettered are the registers that have a second byte, such as %ah.
var lettered = isa.RegRange(x86.RAX, x86.RBX)

var generalLetters = map[byte]isa.RegSet{
	'r': generalRegs, 'q': generalRegs, 'l': generalRegs, 'R': generalRegs & isa.RegRange(x86.RAX, x86.RDI),
	'Q': lettered, 'a': x86.RAX.Set(), 'b': x86.RBX.Set(), 'c': x86.RCX.Set(), 'd': x86.RDX.Set(),
	'S': x86.RSI.Set(), 'D': x86.RDI.Set(),
}

func asmRegisters(letter byte, t ir.Type) isa.RegSet {
	switch {
	case t == ir.F80:
		return 0
	case letter == 'x', letter == 'v':
		return x86.VectorRegs
	case t.Bits() > 64:
		return 0
	}
	return generalLetters[letter]
}

var registersByName = sync.OnceValue(func() map[string]isa.Reg {
	names := map[string]isa.Reg{"st": x86.ST0}
	for r := range (x86.GeneralRegs | x86.VectorRegs).All {
		for size := range x86.Quad + 1 {
			names[x86.RegName(r, size)[1:]] = r
		}
	}
	for n := range isa.Reg(16) {
		names[fmt.Sprint("ymm", n)], names[fmt.Sprint("zmm", n)] = x86.XMM0+n, x86.XMM0+n
	}
	for r := x86.ST0; r <= x86.ST7; r++ {
		names[x86.RegName(r, 0)[1:]] = r
	}
	for r := range lettered.All {
		names[x86.RegName(highByte(r), 0)[1:]] = r
	}
	return names
})

func highByte(r isa.Reg) isa.Reg { return x86.AH + r - x86.RAX }

var unsignedLimits = map[byte]uint64{'I': 31, 'J': 63, 'M': 3, 'N': 255, 'O': 127, 'Z': math.MaxUint32}

func asmImmediate(letter byte, x int64) bool {
	switch letter {
	case 'K':
		return x == int64(int8(x))
	case 'L':
		return x == math.MaxUint8 || x == math.MaxUint16 || x == math.MaxUint32
	case 'e':
		return isInt32(x)
	}
	limit, known := unsignedLimits[letter]
	return known && uint64(x) <= limit
}

func printOperand(operand isel.AsmOperand, modifier byte) (string, bool) {
	// The position of each of the first four is a size.
	const views = "bwkq"
	view := strings.IndexByte(views, modifier)
	plain := modifier == 0 || view >= 0
	switch r := operand.Reg; {
	case r == 0 && (modifier == 'P' || modifier == 'p' || modifier == 'a'):
		return operand.Bare(), true
	case r == 0:
		return "$" + operand.Bare(), plain
	case operand.Memory:
		high := modifier == 'H'
		return pick(high, "8(", "(") + x86.RegName(r, x86.Quad) + ")", plain || high || modifier == 'P'
	case x86.VectorRegs.Has(r), r >= x86.ST0:
		return x86.RegName(r, 0), modifier == 0 || modifier == 'x'
	case modifier == 'h':
		return x86.RegName(highByte(r), 0), lettered.Has(r)
	case modifier == 'V':
		return x86.RegName(r, x86.Quad)[1:], true
	case modifier == 'A':
		return "*" + x86.RegName(r, x86.Quad), true
	case view >= 0:
		return x86.RegName(r, x86.Size(view)), true
	}
	return x86.RegName(operand.Reg, exactSize(operand.Type)&x86.Quad), modifier == 0 || modifier == 'P'
}
