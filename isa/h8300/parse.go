package h8300

// This file assembles an instruction.

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/isa"
)

func init() {
	for cpu, f := range map[*isa.CPU]family{H8300: plain, H8300H: seriesH, H8S: seriesS} {
		syntax.Register(cpu, func(host syntax.Host) syntax.Parser {
			return &parser{host: host, mnemonics: mnemonics(), state: state{family: f}, first: state{family: f}}
		})
	}
}

type parser struct {
	syntax.Plain
	host      syntax.Host
	mnemonics map[string]spelling
	state
	first    state
	operands []written
	code     []byte
}

type state struct {
	family
	// normal says that addresses have 16 bits, and longBranches that a branch has so many unless told.
	normal, longBranches bool
}

const noSize = L + 1

type spelling struct {
	op isa.Op
	// size is the condition of a branch.
	size uint8
	// rare is the name of an instruction that has no opcode.
	rare string
}

var mnemonics = sync.OnceValue(func() map[string]spelling {
	names := map[string]spelling{}
	add := func(name string, sp spelling, letters string) {
		sp.size = noSize
		names[name] = sp
		for _, letter := range letters {
			sp.size = uint8(strings.IndexRune("bwl", letter))
			names[name+"."+string(letter)] = sp
		}
	}
	for op := isa.FirstOp; op < opCount; op++ {
		letters := ""
		for _, list := range encodings().byOp[op] {
			for _, e := range list {
				letters += "bwl"[e.size:][:1]
			}
		}
		if op >= BCC && op <= TRAPA || op == SLEEP || op == NOP {
			letters = ""
		}
		if op != BCC && op != MERGE && op != TEST && op != CLEAR {
			add(ops[op].Name, spelling{op: op}, letters)
		}
	}
	for cond, name := range conditionNames {
		names["b"+name] = spelling{op: BCC, size: uint8(cond)}
	}
	names["bt"], names["bf"], names["bhs"], names["blo"] = names["bra"], names["brn"], names["bcc"], names["bcs"]
	for name, letters := range map[string]string{
		"push": "wl", "pop": "wl", "movfpe": "b", "movtpe": "b", "mac": "", "clrmac": "", "ldmac": "", "stmac": "",
	} {
		add(name, spelling{rare: name}, letters)
	}
	return names
})

// Mnemonics implements [syntax.Parser].
func (p *parser) Mnemonics() iter.Seq[string] { return maps.Keys(p.mnemonics) }

// Conventions implements [syntax.Parser].
func (p *parser) Conventions() syntax.Conventions {
	return syntax.Conventions{Comment: ";", Starts: "#@", WordSize: 2, AlignsByLog2: true, KeepsRelocations: true}
}

// Option implements [syntax.Parser].
func (p *parser) Option(flag string) bool {
	machine, ok := strings.CutPrefix(flag, "--mach=")
	return ok && p.Directive("."+machine, nil)
}

// Directive implements [syntax.Parser].
func (p *parser) Directive(name string, _ *syntax.Scanner) bool {
	switch name {
	case ".h8300":
		p.family, p.normal = plain, false
	case ".h8300h", ".h8300hn":
		p.family, p.normal = seriesH, name == ".h8300hn"
	case ".h8300s", ".h8300sn":
		p.family, p.normal = seriesS, name == ".h8300sn"
	case ".sbranch", ".lbranch":
		p.longBranches = name == ".lbranch"
	default:
		return false
	}
	return true
}

// HasState implements [syntax.Parser].
func (p *parser) HasState() bool { return p.state != p.first }

// Finish implements [syntax.Parser].
func (p *parser) Finish() syntax.Header {
	machine := 0x80 + uint32(p.family)
	if p.normal {
		machine += 2
	}
	return syntax.Header{Flags: machine << 16}
}

// Instruction implements [syntax.Parser].
func (p *parser) Instruction(name string, s *syntax.Scanner) bool {
	sp, known := p.mnemonics[name]
	if !known {
		return false
	}
	p.operands = p.operands[:0]
	for more := !s.Done(); more; more = s.Take(',') {
		p.operands = append(p.operands, p.operand(s))
	}
	if s.End(); len(p.operands) > 2 || !p.assemble(sp, p.operands) {
		syntax.Fail("the %s has no %s with these operands", familyNames[p.family], name)
	}
	return true
}

func (p *parser) assemble(sp spelling, o []written) bool {
	if sp.rare != "" {
		return p.rare(sp, o)
	}
	switch once := (written{Operand: Operand{Mode: Immediate}, value: syntax.Value{N: 1}}); {
	case sp.op == STM || sp.op == LDM:
		return p.several(sp, o)
	case len(o) == 1 && (isShift(sp.op) || (sp.op == INC || sp.op == DEC) && o[0].size == B):
		o = []written{once, o[0]}
	case len(o) == 2 && o[0].value == once.value &&
		(isShift(sp.op) || (sp.op == INC || sp.op == DEC) && o[1].size == B):
		return false
	}
	size, ok := p.sizeOf(sp, o)
	if !ok || slices.ContainsFunc(o, func(o written) bool { return o.count != 0 }) {
		return false
	}
	counts := len(o) > 0 && o[0].Mode == Immediate &&
		(IsBitOp(sp.op) || isShift(sp.op) || sp.op >= ADDS && sp.op <= DEC || sp.op == TRAPA)
	if counts && !o[0].value.IsConstant() {
		return p.later(sp.op, size, slices.Clone(o))
	} else if counts {
		o[0].Mode = Count
	}
	in, symbolic, ok := p.build(sp.op, size, o)
	if !ok {
		return false
	}
	return p.emit(&in, symbolic)
}

// later puts off an instruction whose opcode holds a number that is not yet known.
func (p *parser) later(op isa.Op, size uint8, o []written) bool {
	count, f := o[0].value, p.family
	o[0].Mode, o[0].value = Count, syntax.Value{N: 1}
	in, symbolic, ok := p.build(op, size, o)
	code, field, err := f.encode(nil, &in)
	if !ok || err != nil {
		return false
	}
	if symbolic != nil {
		p.host.Fix(syntax.Field{At: uint8(field), Reloc: in.Reloc}, symbolic.value)
	}
	p.host.Later(len(code), func() []byte {
		in.Imm2 = int32(syntax.InRange(p.host.Known(count), 0, 7, "the number"))
		code, _, err := f.encode(nil, &in)
		if err != nil {
			syntax.Fail("%v", err)
		}
		return code
	})
	return true
}

// sizeOf returns the size that the mnemonic and the registers agree on.
func (p *parser) sizeOf(sp spelling, o []written) (size uint8, ok bool) {
	if size = sp.size; sp.op == BCC {
		return size, true
	}
	for i := range o {
		own := o[i].size
		switch {
		case !o[i].Mode.IsRegister():
			continue
		case (sp.op == ADDS || sp.op == SUBS) && own == W && o[i].Mode == Direct && (p.family == plain || p.normal):
			own = L
		case widens(sp.op) && i == 1:
			own--
		}
		if size != noSize && size != own || own > L {
			return 0, false
		}
		size = own
	}
	if size != noSize {
		return size, true
	}
	inMemory := slices.ContainsFunc(o, func(o written) bool { return o.Mode.IsMemory() })
	if (sp.op == LDC || sp.op == STC) && inMemory {
		return W, true
	}
	return B, true
}

// build gives each address its width, and returns the instruction with its operand that names a symbol.
func (p *parser) build(op isa.Op, size uint8, o []written) (in isa.Inst, symbolic *written, ok bool) {
	var store [2]Operand
	operands := store[:len(o)]
	for i := range o {
		if operands[i], ok = p.settle(op, size, &o[i]); !ok {
			return in, nil, false
		} else if operands[i].Target != 0 {
			symbolic = &o[i]
		}
	}
	return New(op, size, operands...), symbolic, true
}

func (p *parser) emit(in *isa.Inst, symbolic *written) bool {
	code, field, err := p.family.encode(p.code[:0], in)
	if p.code = code; err != nil {
		return false
	}
	if symbolic != nil {
		use, known := map[isa.Op]syntax.Use{JSR: syntax.Call, JMP: syntax.Jump}[in.Op]
		ref := isa.Inst{}
		if !known {
			use, ref = syntax.Access, *in
		}
		mode := ModeOf(in, Addressed(in))
		if symbolic.width == 0 && (mode == Abs24 || mode == Abs32 || mode == Disp32) &&
			p.host.Offer(use, ref, symbolic.value, len(code)) {
			return true
		}
		p.host.Fix(syntax.Field{At: uint8(field), Reloc: in.Reloc}, symbolic.value)
	}
	p.host.Emit(code)
	return true
}

// several reads stm.l er0-er2,@-sp and its opposite.
func (p *parser) several(sp spelling, o []written) bool {
	if len(o) != 2 {
		return false
	}
	list, stack, mode := o[0], o[1], PreDec
	if sp.op == LDM {
		list, stack, mode = stack, list, PostInc
	}
	in := New(sp.op, L, By(list.count), Reg(list.Reg))
	return stack.Mode == mode && stack.Reg == SP && p.emit(&in, nil)
}

// rare assembles the instructions that have no opcode.
func (p *parser) rare(sp spelling, o []written) bool {
	isLong := func(o *written) bool { return o.Mode == Direct && o.size == L && o.count == 0 }
	var code []byte
	switch name := sp.rare; {
	case name == "push" && len(o) == 1:
		return o[0].size > B && p.assemble(spelling{op: MOV, size: sp.size},
			[]written{o[0], {Operand: Operand{Mode: PreDec, Reg: SP}}})
	case name == "pop" && len(o) == 1:
		return o[0].size > B && p.assemble(spelling{op: MOV, size: sp.size},
			[]written{{Operand: Operand{Mode: PostInc, Reg: SP}}, o[0]})
	case (name == "movfpe" || name == "movtpe") && len(o) == 2:
		return p.peripheral(o, map[string]int{"movtpe": 1}[name])
	case p.family < seriesS:
	case name == "clrmac" && len(o) == 0:
		code = []byte{0x01, 0xa0}
	case len(o) != 2:
	case name == "mac" && o[0].Mode == PostInc && o[1].Mode == PostInc:
		code = []byte{0x01, 0x60, 0x6d, byte(o[0].Reg-ER0)<<4 | byte(o[1].Reg-ER0)}
	case name == "ldmac" && isLong(&o[0]) && o[1].Mode == accumulator:
		code = []byte{0x03, 0x20 + byte(o[1].Value)<<4 | byte(o[0].Reg-ER0)}
	case name == "stmac" && isLong(&o[1]) && o[0].Mode == accumulator:
		code = []byte{0x02, 0x20 + byte(o[0].Value)<<4 | byte(o[1].Reg-ER0)}
	}
	if code != nil {
		p.host.Emit(code)
	}
	return code != nil
}

// peripheral is a move of a byte at a short address, in step with the E clock.
func (p *parser) peripheral(o []written, address int) bool {
	const inStep = 0x40
	if o[address].Mode != Abs32 || o[address].width != 16 && !(o[address].width == 0 &&
		o[address].value.IsConstant()) || o[1-address].size != B || !o[1-address].Mode.IsRegister() {
		return false
	}
	o[address].width = 16
	in, symbolic, ok := p.build(MOV, B, o)
	code, field, err := p.family.encode(nil, &in)
	if !ok || err != nil {
		return false
	}
	if code[1] |= inStep; symbolic != nil {
		p.host.Fix(syntax.Field{At: uint8(field), Reloc: RelWord}, symbolic.value)
	}
	p.host.Emit(code)
	return true
}
