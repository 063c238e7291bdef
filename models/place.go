package models

// This file holds the placement policy that all CPUs share.

import (
	"bytes"
	"slices"

	"github.com/cmodelgen/cmodel/isa"
)

// constantSections are where a linker keeps one copy of equal constants, by size.
var constantSections = [...]string{4: ".rodata.cst4", 8: ".rodata.cst8", 16: ".rodata.cst16", 32: ".rodata.cst32"}

func (m *Model) place(sym *isa.Symbol) {
	sym.Align = max(sym.Align, 1)
	if sym.IsLocal() || sym.Visibility != isa.Visible || sym.Defined && m.Options.Position != PIC {
		sym.Preemptible = false
	}
	if !sym.Defined || sym.Section != "" || sym.Alias != 0 || sym.Binding == isa.Common && sym.Kind == isa.Data {
		return
	}
	alone := m.Options.DataSections
	switch sym.Kind {
	case isa.Code:
		sym.Section, alone = ".text", m.Options.FunctionSections
	case isa.ThreadData:
		sym.Section = ".tdata"
		if isZero(sym) && !m.Options.StoreZeros {
			sym.Section = ".tbss"
		}
	case isa.Data:
		if m.placeData(sym) || sym.Partner != 0 {
			alone = true
		} else if sym.Section == ".rodata" && sym.Group == "" && !sym.Retained && merge(sym) {
			return
		}
	default:
		return
	}
	if alone || sym.Group != "" || sym.Retained {
		sym.Section += "." + sym.Name
	}
}

func (m *Model) placeData(sym *isa.Symbol) (alone bool) {
	name := ".data"
	switch {
	case sym.ReadOnly && m.Options.Position != Fixed && slices.ContainsFunc(sym.Refs, isPointer):
		name = ".data.rel.ro"
	case sym.ReadOnly:
		name = ".rodata"
	case isZero(sym) && !m.Options.StoreZeros:
		name = ".bss"
	}
	if m.Target.section != nil {
		name, alone = m.Target.section(m, sym, name)
	}
	sym.Section = name
	return alone
}

// merge moves a string or a constant to where equal ones are joined, if it may.
func merge(sym *isa.Symbol) bool {
	if !sym.Mergeable || len(sym.Refs) > 0 || !sym.IsLocal() {
		return false
	}
	if sym.Align == 1 && isString(sym) {
		sym.Section = ".rodata.str1.1"
		return true
	}
	return mergeConstant(sym)
}

func mergeConstant(sym *isa.Symbol) bool {
	if sym.Size >= uint64(len(constantSections)) || constantSections[sym.Size] == "" || sym.Align > sym.Size {
		return false
	}
	sym.Section, sym.Align = constantSections[sym.Size], sym.Size
	return true
}

// isString reports whether the symbol's only zero byte is its last.
func isString(sym *isa.Symbol) bool {
	if len(sym.Runs) != 1 || sym.Runs[0].Offset != 0 {
		return sym.Size == 1 && len(sym.Runs) == 0
	}
	text, _, _ := bytes.Cut(sym.Runs[0].Bytes, []byte{0})
	return uint64(len(text))+1 == sym.Size
}

// Constant returns the placed symbol that stands for a function's constant.
func (m *Model) Constant(c isa.Constant) isa.Symbol {
	sym := isa.Symbol{
		Binding: isa.Private, Defined: true, ReadOnly: true, Section: ".rodata",
		Size: uint64(len(c.Bytes)), Align: uint64(max(c.Align, 1)),
	}
	mergeConstant(&sym)
	return sym
}

// Table returns the placed symbol that stands for a jump table of pointers,
// which is what a table becomes when anything but an [isa.Dispatch] names it.
func (m *Model) Table() isa.Symbol {
	sym := isa.Symbol{Binding: isa.Private, Defined: true, ReadOnly: true, Section: ".rodata", Align: uint64(m.Target.CPU.PointerSize)}
	if m.Options.Position != Fixed {
		sym.Section = ".data.rel.ro"
	}
	return sym
}

// mayBeNull reports whether a link may leave the symbol undefined.
func mayBeNull(sym *isa.Symbol) bool { return !sym.Defined && sym.Binding == isa.Weak }

// mayBeForeign reports whether the symbol may lie in another module, even if
// the source says that a copy or a stub can stand in for it.
func mayBeForeign(sym *isa.Symbol) bool {
	return sym.Preemptible || !sym.Defined && sym.Visibility == isa.Visible
}

// isWithin reports whether an offset stays inside the symbol or just behind
// it, and so within the reach that the model promises.
func isWithin(sym *isa.Symbol, offset int64) bool { return offset >= 0 && uint64(offset) <= sym.Size }

func isPointer(ref isa.Ref) bool { return ref.Minus == 0 }

func isZero(sym *isa.Symbol) bool {
	return len(sym.Refs) == 0 && !slices.ContainsFunc(sym.Runs, func(run isa.Run) bool {
		return len(bytes.TrimLeft(run.Bytes, "\x00")) > 0
	})
}

// threadLocalLadder picks among three ladders in a row: local exec, initial
// exec, and the one for a shared library.
func threadLocalLadder(m *Model, sym *isa.Symbol, localExec uint8) uint8 {
	switch {
	case m.Options.Position == PIC && !sym.StaticTLS:
		return localExec + 2
	case m.Options.Position == PIC || mayBeForeign(sym):
		return localExec + 1
	}
	return localExec
}
