package ir

// This file describes inline assembly.

import "strconv"

// Asm is an inline assembly statement.
type Asm struct {
	// Text is LLVM's template, with $0 and ${0:w} for the operands.
	Text string
	// Operands are in the template's numbering. Direct outputs are the
	// instruction's Results, in order; all others take its Args, in order.
	Operands []AsmOperand
	// Clobbers are register names, "memory" and "cc".
	Clobbers []string
	// Labels counts those of an asm goto. The last operand then gets the number of the one
	// that the text has jumped to, or zero.
	Labels int
	// Variable says that its one operand is a register that keeps a value of the program's throughout.
	Variable bool
	// UsesStack says that the text may push and call, so the stack must be as at a call.
	UsesStack bool
}

// AsmLabel returns the template for a label of an asm goto. They count from 1.
func AsmLabel(n int) string { return ".Lgoto${:uid}_" + strconv.Itoa(n) }

// AsmOperand is one operand of an inline assembly statement.
type AsmOperand struct {
	// Constraint has the letters, or a register's name in braces.
	Constraint string
	Type       Type
	Output     bool
	// Indirect operands are passed as an address.
	Indirect     bool
	EarlyClobber bool
	// TiedTo is the output whose register an input shares, or -1.
	TiedTo int
}
