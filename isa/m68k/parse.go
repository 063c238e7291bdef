package m68k

// This file assembles an instruction: it tries the encodings of a mnemonic in turn.

import (
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/isa"
)

func init() {
	syntax.Register(CPU, func(host syntax.Host) syntax.Parser { return &parser{host: host, mnemonics: mnemonics()} })
}

type parser struct {
	syntax.Plain
	host                     syntax.Host
	mnemonics                map[string][]spelling
	bareRegisters, bitwiseOr bool
	// pcRelative forbids the address that a far branch or operand becomes.
	pcRelative bool
	// wordIndexes says that an index of no given width is a word.
	wordIndexes bool
	operands    [2]written
	code        []byte
	forms       []syntax.Form
}

// Conventions implements [syntax.Parser].
func (p *parser) Conventions() syntax.Conventions {
	c := syntax.Conventions{
		Comment: "|", LineComment: "*", Starts: "%#", WordSize: 2,
		Suffixes: true, FillsWithZeros: true, OptionalDot: true, BareRegisters: p.bareRegisters,
	}
	if p.bitwiseOr {
		c.Comment = ""
	}
	return c
}

func isPlainCPU(name string) bool {
	return slices.Contains([]string{"68000", "68008", "68ec000", "68hc000", "68hc001"}, strings.TrimPrefix(name, "m"))
}

// Option implements [syntax.Parser].
func (p *parser) Option(flag string) bool {
	switch name, value, _ := strings.Cut(flag, "="); name {
	case "--register-prefix-optional":
		p.bareRegisters = true
	case "--bitwise-or":
		p.bitwiseOr = true
	case "--pcrel":
		p.pcRelative = true
	case "--base-size-default-16":
		p.wordIndexes = true
	case "-march", "-mcpu":
		return isPlainCPU(value)
	case "-mno-68881", "-mno-68851", "-mno-float", "--disp-size-default-16":
	default:
		return isPlainCPU(strings.TrimPrefix(flag, "-"))
	}
	return true
}

// Directive implements [syntax.Parser].
func (p *parser) Directive(name string, s *syntax.Scanner) bool {
	if name != ".cpu" && name != ".arch" && name != ".chip" {
		return false
	}
	if cpu, _, _ := strings.Cut(s.Rest(), ","); !isPlainCPU(syntax.Lower(cpu)) {
		syntax.Lack("the assembler knows only the 68000, and not the %s", cpu)
	}
	return true
}

// Finish implements [syntax.Parser].
func (p *parser) Finish() syntax.Header { return syntax.Header{Flags: Plain68000} }

// Instruction implements [syntax.Parser].
func (p *parser) Instruction(name string, s *syntax.Scanner) bool {
	spellings, known := p.mnemonics[name]
	if !known {
		return false
	}
	o := &p.operands
	if *o = ([2]written{}); !s.Done() {
		if p.operand(s, &o[0]); s.Take(',') {
			p.operand(s, &o[1])
		}
	}
	s.End()
	o[0].settle()
	o[1].settle()
	if len(spellings) == 0 {
		p.farReference(name)
	} else if !p.assemble(spellings) {
		syntax.Fail("the 68000 has no %s with these operands", name)
	}
	return true
}

func (p *parser) assemble(spellings []spelling) bool {
	for i := range spellings {
		sp := &spellings[i]
		if sp.args[0] == branch8 || sp.args[0] == branch16 || sp.op == DBCC {
			return p.branch(sp)
		}
		if o := p.operands; sp.accepts(&o[0], 0) && sp.accepts(&o[1], 1) {
			p.emit(sp, &o)
			return true
		}
	}
	return false
}

// accepts reports whether an encoding takes an operand, which it may bring into its own form.
func (sp *spelling) accepts(o *written, i int) bool {
	a, size := sp.args[i], sp.size.of(sp.cond)
	switch {
	case a == list && o.Mode == Direct && o.Reg <= SP:
		o.Mode, o.Value, o.Reg = List, int32(o.Reg.Set()), 0
	case a == list && o.Mode == Immediate && !o.isSymbolic():
		// A mask stands as it is written, also where a list is reversed.
		o.Mode, o.width = List, 'm'
		return o.Value == int32(uint16(o.Value))
	}
	if sp.op == LINK && o.Mode == Immediate && !o.isSymbolic() && o.Value != int32(int16(o.Value)) {
		return false
	}
	if o.Mode == Immediate && i == 0 && sp.isBitOperation() {
		size = B
	}
	kind, trial := o.kind(), o.Operand
	if !a.takes(kind) || size == B && kind == an {
		return false
	}
	if o.isSymbolic() {
		trial.Target, trial.Value = 0, 1
	}
	inOpcode := a.place >= quick
	if inOpcode && o.isSymbolic() &&
		(o.suffix != "" || !sp.explicit && (sp.op == MOVE || sp.op == ADD || sp.op == SUB)) {
		return false
	}
	if o.Mode == Immediate && !inOpcode && size < L && trial.Value < 0 && trial.Value > -1<<(8<<size) {
		// The complement of a mask has ones above its width.
		return true
	}
	return trial.fits(a.place, size)
}

func (sp *spelling) isBitOperation() bool {
	return sp.op == BTST || sp.op == BCHG || sp.op == BCLR || sp.op == BSET
}

func (p *parser) emit(sp *spelling, o *[2]written) {
	if o[0].width == 'm' && o[1].Mode == PreDec {
		o[0].Value = int32(bits.Reverse16(uint16(o[0].Value)))
	}
	if first := o[0]; first.isSymbolic() && (sp.args[0].place == quick || sp.args[0].place == lowNibble) {
		p.later(*sp, *o)
		return
	}
	for i := range o {
		if o[i].Mode == AbsL && o[i].isSymbolic() && o[i].width == 0 && p.openAddress(sp, o, i) {
			return
		}
	}
	code, fields := sp.encode(p.code[:0], sp.cond, o[0].Operand, o[1].Operand)
	for i := range o {
		p.fix(sp, &o[i], i, fields[i])
	}
	p.code = code
	p.host.Emit(code)
}

// later puts off an instruction whose opcode holds a number that is not yet known.
func (p *parser) later(sp spelling, o [2]written) {
	count := o[0].value
	o[0].Target, o[0].Value = 0, 1
	code, fields := sp.encode(nil, sp.cond, o[0].Operand, o[1].Operand)
	p.fix(&sp, &o[1], 1, fields[1])
	p.host.Later(len(code), func() []byte {
		n := p.host.Known(count)
		if o[0].Value = int32(n); n != int64(int32(n)) || !o[0].fits(sp.args[0].place, W) {
			syntax.Fail("%s cannot take the number %d", sp.name, n)
		}
		code, _ := sp.encode(nil, sp.cond, o[0].Operand, o[1].Operand)
		return code
	})
}

var modifiers = sync.OnceValue(func() *syntax.Modifiers { return syntax.NewModifiers(Relocs) })

// fix describes the field of an operand whose extension words start at an offset.
func (p *parser) fix(sp *spelling, o *written, i, at int) {
	relative := o.Mode >= PC && o.Mode <= PCIndexL
	if !o.isSymbolic() {
		if relative {
			p.host.Counts(int64(at) + int64(o.Value))
		}
		return
	}
	size, f := 2, syntax.Field{At: uint8(at), Signed: o.Mode != Immediate && o.Mode != AbsW}
	switch immediate := sp.size.of(sp.cond); {
	case sp.args[i].place == lowByte:
		size, f.At, f.Signed = 1, 1, true
	case o.Mode.isIndexed(), o.Mode == Immediate && (immediate == B || sp.isBitOperation()):
		size, f.At = 1, f.At+1
	case o.Mode == AbsL, o.Mode == Immediate && immediate == L:
		size, f.Signed = 4, false
	}
	switch {
	case o.suffix != "":
		f.Reloc = modifiers().Whole(o.suffix, size)
	case relative && o.value.Minus == 0:
		f.Reloc = map[int]isa.Reloc{1: RelPC8, 2: RelPC16}[size]
	default:
		f.Reloc = [...]isa.Reloc{1: Rel8, 2: Rel16, 4: Rel32}[size]
	}
	if size == 1 && relative && Relocs[f.Reloc].From == isa.FromPlace {
		f.Bias = 1
	}
	p.host.Fix(f, o.value)
}

var uses = map[isa.Op]syntax.Use{JSR: syntax.Call, JMP: syntax.Jump, LEA: syntax.Address}

// openAddress assembles an instruction with an address of no given width, if that has a choice.
// One in the same section becomes a distance, as in GNU as.
func (p *parser) openAddress(sp *spelling, o *[2]written, i int) bool {
	place, other := &o[i], &o[1-i]
	if place.suffix != "" || place.value.Minus != 0 {
		return false
	}
	long, fields := sp.encode(nil, sp.cond, o[0].Operand, o[1].Operand)
	if ref := New(sp.op, sp.cond, o[0].Operand, o[1].Operand); other.Target == 0 && other.Mode < PC &&
		!p.pcRelative && p.offer(sp, ref, place.value, long) {
		return true
	}
	if !sp.args[i].takes(1 << PC) {
		return false
	}
	near := *o
	near[i].Mode = PC
	short, _ := sp.encode(nil, sp.cond, near[0].Operand, near[1].Operand)
	at := fields[i]
	end := at + 4
	if fields[1-i] < at {
		p.fix(sp, other, 1-i, fields[1-i])
	}
	p.forms = append(p.forms[:0], syntax.NewForm(short[:at+2], syntax.Field{At: uint8(at), Reloc: RelPC16}))
	if !p.pcRelative {
		p.forms = append(p.forms, syntax.NewForm(long[:end], syntax.Field{At: uint8(at), Reloc: Rel32}))
	}
	p.host.Choose(place.value, p.forms)
	if fields[1-i] >= end {
		p.fix(sp, other, 1-i, fields[1-i]-end)
	}
	if end < len(long) {
		p.host.Emit(long[end:])
	}
	return true
}

// offer lets the linker shorten a reference, if the table's own choice for it is the same code.
func (p *parser) offer(sp *spelling, ref isa.Inst, target syntax.Value, code []byte) bool {
	use, known := uses[sp.op]
	if own, _, _ := encode(nil, &ref); !slices.Equal(own, code) {
		return false
	} else if !known {
		use = syntax.Access
	} else if ref = (isa.Inst{R: [4]isa.Reg{ref.R[2]}}); use != syntax.Address {
		ref.R[0] = 0
	}
	return p.host.Offer(use, ref, target, len(code))
}

func (p *parser) branch(sp *spelling) bool {
	const skipsJump = 6
	counter, to := Operand{}, &p.operands[0]
	if sp.op == DBCC {
		counter, to = to.Operand, &p.operands[1]
	}
	if sp.op == DBCC && counter.kind() != dn || sp.op != DBCC && p.operands[1].Mode != None {
		return false
	}
	jump := map[bool]isa.Op{true: JSR, false: JMP}[sp.op == BSR]
	if sp.grows && sp.op != BCC && (!to.isSymbolic() || to.Mode != AbsL) {
		if to.Mode == AbsW {
			to.Mode, to.width = AbsL, 'l'
		}
		return p.assemble(p.mnemonics[CPU.Ops[jump].Name])
	} else if to.Mode != AbsL || to.width != 0 || !to.isSymbolic() {
		return false
	}
	open := Operand{Mode: Branch16, Target: isa.SymbolTarget.At(0)}
	build := func(dst []byte, op isa.Op, cond uint8, operands ...Operand) []byte {
		in := New(op, cond, slices.DeleteFunc(operands, func(o Operand) bool { return o.Mode == None })...)
		dst, _, _ = encode(dst, &in)
		return dst
	}
	word := syntax.NewForm(build(p.code[:0], sp.op, sp.cond, counter, open), syntax.Field{At: 2, Reloc: RelPC16})
	open.Mode = Branch8
	short := syntax.NewForm(build(p.code[:0], sp.op, sp.cond, open),
		syntax.Field{At: 1, Reloc: RelPC8, Bias: -1, NotZero: true})
	var hop []byte
	switch sp.op {
	case BCC:
		hop = build(nil, BCC, sp.cond^1, Operand{Mode: Branch8, Value: skipsJump})
	case DBCC:
		hop = build(build(nil, DBCC, sp.cond, counter, Operand{Mode: Branch16, Value: 4}), BRA, 0,
			Operand{Mode: Branch8, Value: skipsJump})
	}
	open.Mode = AbsL
	long := syntax.NewForm(build(hop, jump, 0, open), syntax.Field{At: uint8(len(hop) + 2), Reloc: Rel32})
	switch {
	case sp.args[0] == branch8:
		p.forms = append(p.forms[:0], short)
	case sp.grows:
		p.forms = append(p.forms[:0], short, word, long)
	case sp.op == DBCC && to.isSymbolic():
		p.forms = append(p.forms[:0], word, long)
	default:
		p.forms = append(p.forms[:0], word)
	}
	if (p.pcRelative || to.suffix != "") && len(p.forms) > 1 {
		p.forms = p.forms[:len(p.forms)-1]
	}
	last := &p.forms[len(p.forms)-1]
	if to.suffix != "" {
		last.Reloc = modifiers().Whole(to.suffix, int(Relocs[last.Reloc].Field.Size))
	}
	if sp.grows && sp.op != BCC && to.suffix == "" && p.host.Offer(uses[jump], isa.Inst{}, to.value, int(long.Size)) {
		return true
	}
	if len(p.forms) > 1 && to.suffix == "" {
		p.host.Choose(to.value, p.forms)
		return true
	}
	p.host.Fix(last.Field, to.value)
	p.host.Emit(last.Code[:last.Size])
	return true
}

// farReferences reach any distance from code that may be loaded anywhere.
var farReferences = map[string]syntax.Use{
	"callf": syntax.Call, "jumpf": syntax.Jump, "leaf": syntax.Address, "peaf": syntax.Access,
}

func (p *parser) farReference(name string) {
	use, to, into := farReferences[name], &p.operands[0], &p.operands[1]
	if to.Mode != AbsL || !to.isSymbolic() || to.suffix != "" || (use == syntax.Address) != (into.Mode != None) ||
		use == syntax.Address && into.kind() != an {
		syntax.Fail("%s takes a symbol%s", name,
			map[bool]string{true: " and an address register"}[use == syntax.Address])
	}
	ref := isa.Inst{R: [4]isa.Reg{into.Reg}}
	if use == syntax.Access {
		ref = New(PEA, 0, to.Operand)
	}
	p.host.Far(use, ref, to.value)
}
