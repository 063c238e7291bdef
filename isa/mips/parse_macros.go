package mips

// Macros are the mnemonics that stand for several instructions, or that choose one by their operands.
// This file has their table, and the steps that they share.

import (
	"sync"

	"github.com/cmodelgen/cmodel/internal/syntax"
)

// macro reports whether it has taken the operands. If not, it has added nothing.
type macro func(p *parser, name string, o []written) bool

var macroTable struct {
	once   sync.Once
	byName map[string]macro
}

func macros() map[string]macro {
	macroTable.once.Do(func() {
		macroTable.byName = syntax.ByName(map[string]macro{
			"li":        (*parser).loadNumber,
			"la":        (*parser).loadAddress,
			"li.s li.d": (*parser).loadFraction,

			"lb lbu lh lhu lw ll lwl lwr":               (*parser).access,
			"sb sh sw sc swl swr cache pref":            (*parser).access,
			"lwc0 lwc1 lwc2 lwc3 ldc1 ldc2 l.s":         (*parser).access,
			"swc0 swc1 swc2 swc3 sdc1 sdc2 s.s":         (*parser).access,
			"l.d s.d ld sd":                             (*parser).accessPair,
			"ulw usw ulh ulhu ush":                      (*parser).accessUnaligned,
			"add addu sub subu and or xor nor slt sltu": (*parser).withNumber,
			"seq sne":                                     (*parser).setIfEqual,
			"sge sgeu sgt sgtu sle sleu":                  (*parser).setByOrder,
			"beq bne beql bnel":                           (*parser).branchOnNumber,
			"blt ble bgt bge bltu bleu bgtu bgeu":         (*parser).branchByOrder,
			"bltl blel bgtl bgel bltul bleul bgtul bgeul": (*parser).branchByOrder,
			"mul mulo mulou":                              (*parser).multiply,
			"div divu rem remu":                           (*parser).divide,
			"rol ror":                                     (*parser).rotate,
			"abs":                                         (*parser).absolute,
			"trunc.w.s trunc.w.d":                         (*parser).truncate,
		})
	})
	return macroTable.byName
}

var zeroRegister = general(0)

func general(n uint8) written  { return written{kind: isGeneral, n: n, byNumber: true} }
func number(n int64) written   { return written{value: syntax.Value{N: n}} }
func distance(n int64) written { return written{kind: isDistance, value: syntax.Value{N: n}} }
func asBase(o written) written { return written{kind: isBase, n: o.n} }

func part(modifier string, v syntax.Value) written { return written{modifier: modifier, value: v} }

// has reports whether operands have a shape: r for a general register, f for one of floating
// point, n for a number that is known, x for either r or n, and v for any value.
func has(o []written, shape string) bool {
	if len(o) != len(shape) {
		return false
	}
	for i, letter := range shape {
		n := syntax.Wrap32(o[i].value.N)
		isKnown := o[i].kind == isNumber && o[i].modifier == "" && o[i].value.IsConstant() && n == int64(int32(n))
		switch kind := o[i].kind; {
		case kind == isGeneral && (letter == 'r' || letter == 'x'):
		case isKnown && (letter == 'n' || letter == 'x'):
		case kind == isFloat && letter == 'f', kind == isNumber && letter == 'v':
		default:
			return false
		}
	}
	return true
}

func (o *written) number() int64 { return syntax.Wrap32(o.value.N) }

// do adds one instruction of a macro.
func (p *parser) do(name string, o ...written) bool {
	if !p.native(p.forms[name], o, true) {
		p.refuse(name, p.forms[name])
	}
	return true
}

// scratch returns the register that macros may use.
func (p *parser) scratch() written {
	if p.at == 0 {
		syntax.Fail("this needs $at, which .set noat has taken away")
	}
	return general(p.at)
}

// unordered adds instructions that fill their own slots.
func (p *parser) unordered(add func()) bool {
	reorders := !p.noReorder
	p.setReorder(false)
	add()
	p.setReorder(reorders)
	p.everUnordered = true
	return true
}

func (p *parser) load(to written, n int64) written {
	switch n = syntax.Wrap32(n); {
	case IsSigned16(n):
		p.do("addiu", to, zeroRegister, number(n))
	case IsUnsigned16(n):
		p.do("ori", to, zeroRegister, number(n))
	default:
		if p.do("lui", to, number(n>>16&0xffff)); n&0xffff != 0 {
			p.do("ori", to, to, number(n&0xffff))
		}
	}
	return to
}

// inRegister returns a register, or loads a number into the scratch one.
func (p *parser) inRegister(o written) written {
	if o.kind == isGeneral {
		return o
	}
	return p.load(p.scratch(), o.value.N)
}

func (p *parser) loadNumber(_ string, o []written) bool {
	if has(o, "rn") {
		p.load(o[0], o[1].value.N)
	}
	return has(o, "rn")
}
