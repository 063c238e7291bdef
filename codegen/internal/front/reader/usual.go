package reader

// This file reads the few statements that make up most of any module, if they are spelled exactly as LLVM
// prints them. It matches a whole statement before it builds anything, so the general grammar can take
// over at any point. Text that has not matched becomes empty, and then matches nothing.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

func after(text, prefix string) string {
	if len(text) >= len(prefix) && text[:len(prefix)] == prefix {
		return text[len(prefix):]
	}
	return ""
}

func afterNumber(text string) (n uint64, rest string) {
	const maxDigits = 18
	i := 0
	for ; i < len(text) && isDigit(text[i]); i++ {
		n = 10*n + uint64(text[i]-'0')
	}
	if uint(i-1) >= maxDigits {
		return 0, ""
	}
	return n, text[i:]
}

// afterType matches a pointer or a common integer.
func (p *parser) afterType(text string) (t *build.Type, rest string) {
	switch {
	case len(text) < 3:
	case text[:3] == "ptr":
		return p.m.Ptr, text[3:]
	case text[:3] == "i32":
		return p.m.I32, text[3:]
	case text[:3] == "i64":
		return p.m.I64, text[3:]
	case text[:3] == "i16":
		return p.m.I16, text[3:]
	case text[:2] == "i8":
		return p.m.I8, text[2:]
	case text[:2] == "i1":
		return p.m.I1, text[2:]
	}
	return nil, ""
}

// plainOperand is a numbered local, or else a constant.
type plainOperand struct {
	n uint64
	// pos is zero for a constant.
	pos ir.Pos
}

// afterLocal matches the number that follows a %.
func (p *parser) afterLocal(text string) (local plainOperand, rest string) {
	n, rest := afterNumber(text)
	return plainOperand{n, posOf(len(p.src) - len(text) - 1)}, rest
}

// afterOperand matches a space, and then a value of type t.
func (p *parser) afterOperand(t *build.Type, text string) (x plainOperand, rest string) {
	switch {
	case len(text) < 2 || text[0] != ' ':
		return x, ""
	case text[1] == '%':
		return p.afterLocal(text[2:])
	case t == p.m.Ptr:
		return x, after(text, " null")
	}
	x.n, rest = afterNumber(text[1:])
	return x, rest
}

func (p *parser) operand(t *build.Type, x plainOperand) build.Value {
	switch {
	case x.pos != 0:
		return p.b.Use(p.numberedLocal(x.n, x.pos), t, x.pos)
	case t == p.m.Ptr:
		return p.b.Null()
	}
	return p.b.Int(t, int64(x.n))
}

// endsAt reports whether no operand follows in rest. If so, it moves to the attachments or the next statement.
func (p *parser) endsAt(rest string) bool {
	start, end := p.at, len(p.src)-len(rest)
	if after(rest, ", !") != "" {
		p.at = end
		return true
	}
	if after(rest, "\n") == "" {
		return false
	}
	if p.crossGap(end + 1); p.peek() == ',' {
		p.at = start
	}
	return p.at != start
}

// usualStatement reports whether it has read one, up to its attachments.
func (p *parser) usualStatement() bool {
	switch text := p.src[p.at:]; {
	case text[0] == '%':
		result, rest := p.afterLocal(text[1:])
		if rest = after(rest, " = "); rest == "" {
			return false
		}
		switch rest[0] {
		case 'l':
			return p.usualLoad(result, after(rest, "load "))
		case 'g':
			return p.usualField(result, after(after(rest, "getelementptr "), "inbounds "))
		case 'i':
			return p.usualComparison(result, after(rest, "icmp "))
		}
	case text[0] == 'b':
		return p.usualBranch(after(text, "br "))
	case text[0] == 's':
		return p.usualStore(after(text, "store "))
	}
	return false
}

func (p *parser) define(result plainOperand) build.Local {
	p.locals.next = result.n + 1
	return p.numberedLocal(result.n, result.pos)
}

// afterAddress matches how a load or a store ends.
func (p *parser) afterAddress(text string) (address plainOperand, align uint64, rest string) {
	address, rest = p.afterLocal(after(text, ", ptr %"))
	align, rest = afterNumber(after(rest, ", align "))
	return address, align, rest
}

func (p *parser) usualLoad(result plainOperand, text string) bool {
	t, rest := p.afterType(text)
	address, align, rest := p.afterAddress(rest)
	if !p.endsAt(rest) {
		return false
	}
	l := p.define(result)
	v := p.b.Load(t, p.operand(p.m.Ptr, address), build.Access{Align: build.KnownAlignment(align)})
	p.b.Define(l, v, result.pos)
	return true
}

func (p *parser) usualStore(text string) bool {
	t, rest := p.afterType(text)
	x, rest := p.afterOperand(t, rest)
	address, align, rest := p.afterAddress(rest)
	if !p.endsAt(rest) {
		return false
	}
	p.b.Store(p.operand(t, x), p.operand(p.m.Ptr, address), build.Access{Align: build.KnownAlignment(align)})
	return true
}

// usualField reads a getelementptr with one index.
func (p *parser) usualField(result plainOperand, text string) bool {
	if rest := after(text, "nuw "); rest != "" {
		text = rest
	}
	t, rest := p.afterType(text)
	base, rest := p.afterLocal(after(rest, ", ptr %"))
	indexType, rest := p.afterType(after(rest, ", "))
	index, rest := p.afterOperand(indexType, rest)
	if !p.endsAt(rest) {
		return false
	}
	l, address := p.define(result), p.operand(p.m.Ptr, base)
	p.b.Define(l, p.b.ElementAddress(t, address, []build.Value{p.operand(indexType, index)}), result.pos)
	return true
}

func (p *parser) usualComparison(result plainOperand, text string) bool {
	n := len("eq")
	if len(text) <= n+1 || !isLower(text[0]) || !isLower(text[1]) {
		return false
	}
	if text[n] == 't' || text[n] == 'e' {
		n++
	}
	t, rest := p.afterType(after(text[n:], " "))
	x, rest := p.afterOperand(t, rest)
	y, rest := p.afterOperand(t, after(rest, ","))
	if !p.endsAt(rest) {
		return false
	}
	l := p.define(result)
	p.b.Define(l, p.b.ICmp(text[:n], p.operand(t, x), p.operand(t, y)), result.pos)
	return true
}

func (p *parser) usualBranch(text string) bool {
	if rest := after(text, "label %"); rest != "" {
		to, rest := p.afterLocal(rest)
		if !p.endsAt(rest) {
			return false
		}
		p.b.Jump(p.numberedLocal(to.n, to.pos))
		return true
	}
	condition, rest := p.afterLocal(after(text, "i1 %"))
	yes, rest := p.afterLocal(after(rest, ", label %"))
	no, rest := p.afterLocal(after(rest, ", label %"))
	if !p.endsAt(rest) {
		return false
	}
	p.b.Branch(p.operand(p.m.I1, condition), p.numberedLocal(yes.n, yes.pos), p.numberedLocal(no.n, no.pos))
	return true
}

// usualInputs reads those of a phi, as far as they are usual, and reports whether any may follow.
func (p *parser) usualInputs(t *build.Type) (more bool) {
	for {
		x, rest := p.afterOperand(t, after(p.src[p.at:], "["))
		from, rest := p.afterLocal(after(rest, ", %"))
		if rest = after(rest, " ]"); rest == "" || x.pos == 0 && t != p.m.Ptr && t.Kind != build.Int {
			return p.peek() == '['
		}
		p.b.Incoming(p.operand(t, x), p.numberedLocal(from.n, from.pos))
		if p.at = len(p.src) - len(rest); after(rest, ", [") == "" {
			p.seek(p.at)
			return p.moreOperands()
		}
		p.at += len(", ")
	}
}

// usualLabel reports whether it has read a label that is a number.
func (p *parser) usualLabel() bool {
	n, rest := afterNumber(p.src[p.at:])
	if rest = after(rest, ":"); rest == "" {
		return false
	}
	p.b.Block(p.define(plainOperand{n, p.b.Pos}), p.b.Pos)
	p.crossGap(len(p.src) - len(rest))
	return true
}
