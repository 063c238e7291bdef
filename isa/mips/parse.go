package mips

// This file reads an instruction, and tries the forms of its mnemonic in turn.

import (
	"encoding/binary"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/internal/word"
)

func init() {
	for cpu, order := range map[*isa.CPU]binary.ByteOrder{CPU: binary.BigEndian, CPUEL: binary.LittleEndian} {
		syntax.Register(cpu, func(host syntax.Host) syntax.Parser {
			return &parser{
				host: host, order: order, forms: forms(), macros: macros(), settings: settings{at: 1}, alignsData: true,
			}
		})
	}
}

type parser struct {
	host   syntax.Host
	order  binary.ByteOrder
	forms  formIndex
	macros map[string]macro
	settings
	module
	pipeline
	alignsData bool
	operands   []written
	code       [word.Size]byte
}

type writtenKind uint8

const (
	isNumber writtenKind = iota
	isGeneral
	isFloat
	isCondition
	// isBase is a general register in parentheses.
	isBase
	// isDistance is a branch's offset inside a macro.
	isDistance
)

// written is an operand as the text has it.
type written struct {
	kind writtenKind
	// n is the number of a register, and byNumber says that the text gives it so.
	n        uint8
	byNumber bool
	// exact says that a macro needs the number itself, and not just its 16 bits.
	exact    bool
	value    syntax.Value
	modifier string
}

// Conventions implements [syntax.Parser].
func (p *parser) Conventions() syntax.Conventions {
	return syntax.Conventions{Comment: "#", Starts: "%", WordSize: 4, AlignsByLog2: true, LocalPrefix: "$"}
}

// Mnemonics implements [syntax.Parser].
func (p *parser) Mnemonics() iter.Seq[string] {
	return slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(p.forms)), maps.Keys(p.macros)))
}

// Relocation implements [syntax.Parser].
func (p *parser) Relocation(r isa.Reloc, _ syntax.Reached) isa.Reloc { return r }

var registerNumbers = sync.OnceValue(func() map[string]uint8 {
	numbers := map[string]uint8{
		"$s8": 30, "$AT": 1, "$kt0": 26, "$kt1": 27, "$ta0": 12, "$ta1": 13, "$ta2": 14, "$ta3": 15,
	}
	for r := Zero; r <= RA; r++ {
		numbers[CPU.Regs[r].Name] = uint8(r - Zero)
	}
	return numbers
})

func registerNamed(name string) (written, bool) {
	if n, ok := syntax.Numbered(name, "$", 32); ok {
		return written{kind: isGeneral, n: uint8(n), byNumber: true}, true
	} else if n, ok := syntax.Numbered(name, "$f", 32); ok {
		return written{kind: isFloat, n: uint8(n)}, true
	} else if n, ok := syntax.Numbered(name, "$fcc", 8); ok {
		return written{kind: isCondition, n: uint8(n)}, true
	}
	n, ok := registerNumbers()[name]
	return written{kind: isGeneral, n: n}, ok
}

// Register implements [syntax.Parser].
func (p *parser) Register(name string) (isa.Reg, bool) {
	switch o, ok := registerNamed(name); {
	case o.kind == isGeneral:
		return Zero + isa.Reg(o.n), ok
	case o.kind == isCondition:
		return 0, ok
	case o.n%2 != 0:
		return OddHalf(F0 + isa.Reg(o.n/2)), ok
	default:
		return F0 + isa.Reg(o.n/2), ok
	}
}

func (p *parser) takeRegister(s *syntax.Scanner) (o written, ok bool) {
	if c := s.Peek(); syntax.InName(c) && !syntax.IsDigit(c) {
		ahead := *s
		if o, ok = registerNamed(p.host.Alias(ahead.Word())); ok {
			*s = ahead
		}
	}
	return o, ok
}

// takeBase reads a register in parentheses, if one stands next.
func (p *parser) takeBase(s *syntax.Scanner) (written, bool) {
	ahead := *s
	if !ahead.Take('(') {
		return written{}, false
	}
	o, ok := p.takeRegister(&ahead)
	if ok = ok && o.kind == isGeneral; ok {
		*s, o.kind = ahead, isBase
		s.Expect(')')
	}
	return o, ok
}

// operand reads a register, or a number and perhaps its base.
func (p *parser) operand(s *syntax.Scanner) {
	if o, ok := p.takeRegister(s); ok {
		p.operands = append(p.operands, o)
		return
	}
	var o written
	base, hasBase := p.takeBase(s)
	if !hasBase {
		ahead := *s
		wrapped := ahead.Take('(')
		if ahead.Take('%') {
			o.modifier = "%" + syntax.Lower(ahead.Word()) + "()"
			*s = ahead
		}
		if o.value = p.host.Expr(s); wrapped && o.modifier != "" {
			s.Expect(')')
		}
		base, hasBase = p.takeBase(s)
	}
	if p.operands = append(p.operands, o); hasBase {
		p.operands = append(p.operands, base)
	}
}

// Instruction implements [syntax.Parser].
func (p *parser) Instruction(name string, s *syntax.Scanner) bool {
	forms, expand := p.forms[name], p.macros[name]
	if forms == nil && expand == nil {
		return false
	}
	p.refuseGOT()
	p.operands = p.operands[:0]
	for more := !s.Done(); more; more = s.Take(',') {
		if len(p.operands) == 1 && (name == "li.s" || name == "li.d") {
			p.operands = append(p.operands, fraction(name, s))
		} else {
			p.operand(s)
		}
	}
	s.End()
	p.startStatement()
	o := p.operands
	if p.wide && expand != nil && len(o) == 3 && o[2].kind != isBase && slices.ContainsFunc(o, wraps) {
		syntax.Lack("here %s needs instructions of 64 bits for this number, and the assembler has none", name)
	}
	ok := p.native(forms, o, expand == nil) || expand != nil && expand(p, name, o)
	if !ok && len(o) > 0 && len(o) < 3 && o[0].kind != isNumber && mayShareOperand(name) {
		// The result may stand for the first operand too.
		o = slices.Insert(slices.Clone(o), 0, o[0])
		ok = !strings.HasPrefix(name, "rem") && p.native(forms, o, expand == nil) || expand != nil && expand(p, name, o)
	}
	if !ok && !p.native(forms, p.operands, true) && !p.native(forms, o, true) {
		p.refuse(name, forms)
	}
	p.endStatement()
	return true
}

// wraps reports whether a number is negative only in 32 bits.
func wraps(o written) bool {
	return o.value.IsConstant() && o.modifier == "" && o.number() != o.value.N
}

func fraction(name string, s *syntax.Scanner) written {
	start := s.At
	bits, err := syntax.FloatBits(s.Rest(), map[string]int{"li.s": 4, "li.d": 8}[name])
	if err != nil {
		s.At = start
		s.Expected("a floating-point number")
	}
	return number(int64(bits))
}

var sharingNames = strings.Fields(
	`add addu addi addiu sub subu and andi or ori xor xori nor slt sltu slti sltiu sll srl sra neg negu not abs mul mulo
	mulou div divu rem remu rol ror rotl rotr seq sne sge sgeu sgt sgtu sle sleu movn movz seb seh wsbh add.s add.d
	sub.s sub.d mul.s mul.d div.s div.d abs.s abs.d neg.s neg.d`)

func mayShareOperand(name string) bool { return slices.Contains(sharingNames, name) }

func (p *parser) refuse(name string, forms []form) {
	if len(forms) > 0 && !slices.ContainsFunc(forms, func(f form) bool { return f.since <= p.level }) {
		since := levelNames[slices.MinFunc(forms, func(a, b form) int { return int(a.since) - int(b.since) }).since]
		syntax.Fail("%s has no %s: use .set %s", levelNames[p.level], name, since)
	}
	syntax.Fail("%s has no %s with these operands", levelNames[p.level], name)
}

// native assembles one instruction. Unless it may wait, each number must be known.
func (p *parser) native(forms []form, o []written, mayWait bool) bool {
	for i := range forms {
		if f := &forms[i]; f.since <= p.level && len(f.Args) == len(o) {
			if in, ok := p.match(f, o, false); ok && (mayWait || !in.waits) {
				p.issue(&in, o)
				return true
			}
		}
	}
	return false
}

var modifiers = sync.OnceValue(func() *syntax.Modifiers { return syntax.NewModifiers(Relocs) })

func (p *parser) match(f *form, o []written, resolving bool) (in instruction, ok bool) {
	in = instruction{form: f, word: f.Bits}
	for i, arg := range f.Args {
		var bits uint32
		switch operand := &o[i]; {
		case arg.First == F0:
			bits, ok = uint32(operand.n)<<(arg.Pos-1), operand.kind == isFloat
			in.touch(arg.Role, floatMask(f.Name, operand.n))
		case arg.Role != 0:
			bits, ok = arg.Pack(int64(operand.n))
			ok = ok && (operand.kind == isBase && arg.InParens || operand.kind == isGeneral && !arg.InParens)
			if in.touch(arg.Role, 1<<operand.n&^1); arg == &rtKept && (f.Name == "lwl" || f.Name == "lwr") {
				// The two halves of a word can be loaded back to back.
				in.reads = 0
			}
		case arg == &movedRegister, arg == &loadedRegister:
			bits, ok = uint32(operand.n)<<arg.Pos, operand.kind == isGeneral && operand.byNumber
			if f.Name == "mtc1" || f.Name == "lwc1" {
				in.touch(isa.Def, floatMask(f.Name, operand.n))
			}
		case arg == &codeSet, arg == &codeTested:
			bits, ok = uint32(operand.n)<<arg.Pos, operand.kind == isCondition
		default:
			bits, ok = p.matchNumber(&in, arg, operand, resolving)
		}
		if in.word |= bits; !ok {
			return in, false
		}
	}
	return in, true
}

func (p *parser) matchNumber(in *instruction, arg *word.Operand, o *written, resolving bool) (uint32, bool) {
	n := syntax.Wrap32(o.value.N)
	switch {
	case o.kind == isDistance:
		return arg.Pack(n)
	case o.kind != isNumber, o.modifier != "" && arg != &signed && arg != &unsigned:
		return 0, false
	case arg == &near && o.value.IsConstant():
		return 0, false
	case arg == &near, arg == &inRegion && !o.value.IsConstant():
		in.reloc, in.target = in.Reloc, o.value
		return 0, true
	case arg == &inRegion:
		return arg.Pack(n & (1<<28 - 1))
	case o.modifier != "":
		in.reloc, in.target = modifiers().Need(o.modifier, func(r *isa.RelocInfo) bool {
			return r.Field.Bits == 16
		}), o.value
		return 0, true
	case resolving:
		n = syntax.Wrap32(p.host.Known(o.value))
	case !o.value.IsConstant():
		in.waits = true
		return 0, true
	}
	switch position := int64(in.word >> posShift & 31); {
	case arg == &signed && n>>15 == 1 && len(in.Args) == 3 && !in.Args[2].InParens && !o.exact:
		// GNU as takes the 16 bits as they are.
		n = int64(int16(n))
	case arg == &fieldWidth && in.Name == "ins":
		return uint32(position+n-1) << posD, n > 0 && position+n <= 32
	case arg == &fieldWidth:
		return uint32(n-1) << posD, n > 0 && position+n <= 32
	}
	return arg.Pack(n)
}

func (p *parser) bytes(bits uint32) []byte {
	p.order.PutUint32(p.code[:], bits)
	return p.code[:]
}

// emit adds an instruction where the text now stands.
func (p *parser) emit(in *instruction, o []written) {
	if in.reloc != 0 {
		p.host.Fix(syntax.Field{Reloc: in.reloc, Bias: Relocs[in.reloc].Lead}, in.target)
	}
	if !in.waits {
		p.host.Emit(p.bytes(in.word))
		return
	}
	f, operands := in.form, slices.Clone(o)
	p.host.Later(word.Size, func() []byte {
		resolved, ok := p.match(f, operands, true)
		if !ok {
			syntax.Fail("%s cannot take this number, which is not known in time for a longer form", f.Name)
		}
		return p.bytes(resolved.word)
	})
}
