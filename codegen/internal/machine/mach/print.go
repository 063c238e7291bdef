package mach

import (
	"fmt"
	"strings"

	"github.com/cmodelgen/cmodel/isa"
)

var (
	commonNames = [isa.FirstOp]string{isa.Copy: "copy", isa.Asm: "asm", isa.Dispatch: "dispatch"}
	pseudoNames = [FirstPseudo - Undefined]string{
		"undefined", "constant", "address", "jump", "call", "tailcall", "return", "above", "relink", "openasm",
	}
	targetNames = [...]string{"", "symbol", "extern", "L", "constant", "table", "slot"}
)

// String lists f's instructions field by field, for those who work on the compiler.
func (f *Func) String() string {
	var b strings.Builder
	for _, block := range f.Blocks {
		fmt.Fprintf(&b, "L%d:\n", block.Label.Index())
		for _, in := range block.Insts {
			fmt.Fprintf(&b, "\t%s", f.Machine.opName(in.Op))
			for _, r := range in.R {
				if r.IsVirtual() {
					fmt.Fprintf(&b, " %%%d", r)
				} else if r != 0 {
					fmt.Fprintf(&b, " %s", f.Machine.CPU.Regs[r].Name)
				}
			}
			if in.Target != 0 {
				fmt.Fprintf(&b, " %s%d", targetNames[in.Target.Kind()], in.Target.Index())
			}
			fmt.Fprintf(&b, "\t#%d,%d mode %v cond %d flags %b\n", in.Imm, in.Imm2, in.Mode, in.Cond, in.Flags)
		}
	}
	return b.String()
}

func (m *Machine) opName(op isa.Op) string {
	switch {
	case op.IsUnwind():
		return "unwind"
	case op < isa.FirstOp:
		return commonNames[op]
	case op < Undefined:
		return m.CPU.Ops[op].Name
	case op < FirstPseudo:
		return pseudoNames[op-Undefined]
	}
	return fmt.Sprint("pseudo", op-FirstPseudo)
}
