package reader

// This file is the general grammar of instructions.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// instruction reads the instruction that starts with word. A switch on strings
// compiles to a search by length and bytes, which beats any map.
func (p *parser) instruction(word string) build.Value {
	b, at := p.b, p.at
	p.skip(word)
	switch word {
	case "load":
		a := p.accessFlags()
		return b.Load(p.typ(), p.nextTypedValue(), p.access(a))
	case "store":
		a := p.accessFlags()
		return b.Store(p.typedValue(), p.nextTypedValue(), p.access(a))
	case "getelementptr":
		p.flags()
		return p.elementAddress()
	case "br":
		if p.peek() == 'l' && p.isWord("label") {
			return b.Jump(p.target())
		}
		return b.Branch(p.typedValue(), p.nextTarget(), p.nextTarget())
	case "icmp":
		p.flags()
		predicate, t := p.word(), p.typ()
		return b.ICmp(predicate, p.value(t), p.nextValue(t))
	case "fcmp":
		p.flags()
		predicate, t := p.word(), p.typ()
		return b.FCmp(predicate, p.value(t), p.nextValue(t))
	case "phi":
		return p.phi()
	case "call":
		return p.call(0)
	case "tail", "musttail", "notail":
		p.expectWord("call")
		return p.call(build.TailFlags(word))
	case "ret":
		t := p.typ()
		if t.Kind == build.Void {
			return b.Return(build.Value{Type: t})
		}
		return b.Return(p.value(t))
	case "switch":
		return p.switchCases()
	case "indirectbr":
		return p.indirectJump()
	case "unreachable":
		return b.Unreachable()
	case "invoke":
		return p.invoke()
	case "callbr":
		return p.callBranch()
	case "landingpad":
		return p.landingPad()
	case "resume":
		return b.Resume(p.typedValue())
	case "alloca":
		return p.alloca()
	case "freeze":
		return b.Freeze(p.typedValue())
	case "va_arg":
		list := p.typedValue()
		p.expect(',')
		return b.VAArg(list, p.typ())
	case "atomicrmw":
		a := p.accessFlags() | ir.Atomic
		return b.AtomicRMW(p.word(), p.typedValue(), p.nextTypedValue(), p.access(a))
	case "cmpxchg":
		p.acceptWord("weak")
		a := p.accessFlags() | ir.Atomic
		return b.CmpXchg(p.typedValue(), p.nextTypedValue(), p.nextTypedValue(), p.access(a))
	case "fence":
		return b.Fence(p.access(ir.Atomic).Flags)
	}
	flags := p.flags()
	if op := binaryOp(word); op != 0 {
		t := p.typ()
		return b.Binary(op, flags, p.value(t), p.nextValue(t))
	}
	if cast := castOf(word); cast != nil {
		return p.conversion(cast)
	}
	v := p.operation(word)
	if v.Type == nil {
		build.RefuseInstruction(word)
		p.at = at
		p.expected("an instruction")
	}
	return v
}

// operation reads the operands of an instruction that reads the same as a
// constant expression. It returns the zero Value if word is not one.
func (p *parser) operation(word string) build.Value {
	switch b := p.b; word {
	case "getelementptr":
		return p.elementAddress()
	case "select":
		return b.Select(p.typedValue(), p.nextTypedValue(), p.nextTypedValue())
	case "fneg":
		return b.FNeg(p.typedValue())
	case "extractvalue":
		return b.ExtractValue(p.typedValue(), p.path())
	case "insertvalue":
		return b.InsertValue(p.typedValue(), p.nextTypedValue(), p.path())
	case "extractelement":
		return b.ExtractElement(p.typedValue(), p.nextTypedValue())
	case "insertelement":
		return b.InsertElement(p.typedValue(), p.nextTypedValue(), p.nextTypedValue())
	case "shufflevector":
		return b.ShuffleVector(p.typedValue(), p.nextTypedValue(), p.nextTypedValue())
	}
	return build.Value{}
}

func binaryOp(word string) ir.Op {
	switch word {
	case "add":
		return ir.Add
	case "sub":
		return ir.Sub
	case "mul":
		return ir.Mul
	case "sdiv":
		return ir.SDiv
	case "udiv":
		return ir.UDiv
	case "srem":
		return ir.SRem
	case "urem":
		return ir.URem
	case "and":
		return ir.And
	case "or":
		return ir.Or
	case "xor":
		return ir.Xor
	case "shl":
		return ir.Shl
	case "lshr":
		return ir.LShr
	case "ashr":
		return ir.AShr
	case "fadd":
		return ir.FAdd
	case "fsub":
		return ir.FSub
	case "fmul":
		return ir.FMul
	case "fdiv":
		return ir.FDiv
	case "frem":
		return ir.FRem
	}
	return 0
}

func castOf(word string) *build.Cast {
	switch word {
	case "trunc":
		return build.Trunc
	case "zext":
		return build.ZExt
	case "sext":
		return build.SExt
	case "fptrunc":
		return build.FPTrunc
	case "fpext":
		return build.FPExt
	case "fptosi":
		return build.FPToSI
	case "fptoui":
		return build.FPToUI
	case "sitofp":
		return build.SIToFP
	case "uitofp":
		return build.UIToFP
	case "ptrtoint", "ptrtoaddr":
		return build.PtrToInt
	case "inttoptr":
		return build.IntToPtr
	case "bitcast":
		return build.Bitcast
	}
	return nil
}

func (p *parser) conversion(cast *build.Cast) build.Value {
	x := p.typedValue()
	p.expectWord("to")
	return p.b.Convert(cast, x, p.typ())
}

// flags reads words such as nsw and inbounds.
func (p *parser) flags() (all ir.Flags) {
	for !isDigit(p.byteAt(p.at+1)) && p.peek() != 'p' {
		word := p.peekWord()
		flags, ok := build.Flag(word)
		if !ok {
			break
		}
		p.skip(word)
		all |= flags
	}
	return all
}

func (p *parser) nextValue(t *build.Type) build.Value {
	p.expect(',')
	return p.value(t)
}

func (p *parser) nextTypedValue() build.Value {
	if at := p.at; p.has(", ") {
		p.at += len(", ")
		if t := p.usualType(); t != nil {
			return p.value(t)
		}
		p.at = at
	}
	p.expect(',')
	return p.value(p.typ())
}

// moreOperands steps over a comma, unless what follows it is metadata.
func (p *parser) moreOperands() bool {
	at := p.at
	if p.peek() != ',' {
		return false
	}
	if p.seek(at + 1); p.peek() != '!' {
		return true
	}
	p.at = at
	return false
}

func (p *parser) path() []uint64 {
	p.numbers = p.numbers[:0]
	for p.moreOperands() {
		p.numbers = append(p.numbers, p.uint())
	}
	return p.numbers
}

func (p *parser) elementAddress() build.Value {
	t, address := p.typ(), p.nextTypedValue()
	base := len(p.values)
	for p.moreOperands() {
		if p.constant {
			p.acceptWord("inrange")
		}
		index := p.typedValue()
		p.values = append(p.values, index)
	}
	v := p.b.ElementAddress(t, address, p.values[base:])
	p.values = p.values[:base]
	return v
}

// accessFlags reads the words before the operands of an access to memory.
func (p *parser) accessFlags() (flags ir.Flags) {
	if p.acceptWord("atomic") {
		flags |= ir.Atomic
	}
	if p.acceptWord("volatile") {
		flags |= ir.Volatile
	}
	return flags
}

// access reads what follows those operands.
func (p *parser) access(flags ir.Flags) build.Access {
	if flags&ir.Atomic != 0 {
		// A narrower scope only allows weaker code.
		if p.acceptWord("syncscope") {
			p.skipParentheses()
		}
		if build.Ordering(p.peekWord()) == 0 {
			p.expected("an ordering such as seq_cst")
		}
		for build.Ordering(p.peekWord()) != 0 {
			flags |= build.Ordering(p.word())
		}
	}
	a := build.Access{Flags: flags}
	if usual := ", align "; p.has(usual) {
		p.skip(usual)
		a.Align = build.KnownAlignment(p.uint())
	} else if p.moreOperands() {
		p.expectWord("align")
		a.Align = build.KnownAlignment(p.uint())
	}
	return a
}

func (p *parser) alloca() build.Value {
	if word := p.peekWord(); word == "inalloca" || word == "swifterror" {
		p.fail("%s is not supported", word)
	}
	var (
		count build.Value
		align uint32
	)
	t := p.typ()
	for p.moreOperands() {
		if p.acceptWord("align") {
			align = build.Alignment(p.uint())
		} else if !p.addressSpace() {
			count = p.typedValue()
		}
	}
	return p.b.Alloca(t, count, align)
}

func (p *parser) phi() build.Value {
	p.flags()
	t := p.typ()
	p.b.BeginPhi(t)
	for more := p.usualInputs(t); more; more = p.moreOperands() {
		p.expect('[')
		x := p.value(t)
		p.expect(',')
		p.b.Incoming(x, p.local())
		p.expect(']')
	}
	return p.b.EndPhi()
}

func (p *parser) target() build.Local {
	if p.has("label %") {
		p.at += len("label ")
	} else {
		p.expectWord("label")
	}
	return p.local()
}

func (p *parser) nextTarget() build.Local {
	p.expect(',')
	return p.target()
}

func (p *parser) switchCases() build.Value {
	x, otherwise := p.typedValue(), p.nextTarget()
	p.expect('[')
	for p.cases = p.cases[:0]; !p.accept(']'); {
		p.cases = append(p.cases, build.Case{Value: p.typedValue(), To: p.nextTarget()})
	}
	return p.b.Switch(x, otherwise, p.cases)
}

func (p *parser) indirectJump() build.Value {
	address := p.typedValue()
	p.expect(',')
	return p.b.IndirectJump(address, p.targets())
}

func (p *parser) targets() (targets []build.Local) {
	p.expect('[')
	for i := 0; p.more(i, ']'); i++ {
		targets = append(targets, p.target())
	}
	return targets
}

func (p *parser) callBranch() build.Value {
	c := p.callSite(0)
	p.expectWord("to")
	normal := p.target()
	return p.b.CallBranch(c, normal, p.targets())
}
