package ld

// The expressions of scripts.

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// value is a number, an absolute address, or an address in a section. Inside
// an output section the three differ: there a number counts from its start.
type value struct {
	n       uint64
	in      *Section // with which the address moves
	address bool
}

func number(n uint64) value { return value{n: n} }

func truth(b bool) value {
	if b {
		return number(1)
	}
	return number(0)
}

func (o *Output) at(addr uint64) value { return value{addr, &o.anchor, true} }

// inSection makes an address of a number that is assigned inside a section.
func (l *Link) inSection(v value) value {
	if l.current == nil || v.address {
		return v
	}
	return l.current.at(l.current.Addr + v.n)
}

func (l *Link) here() value {
	switch {
	case l.current != nil:
		return l.current.at(l.dot)
	case l.previous != nil:
		return l.previous.at(l.dot)
	}
	return value{l.dot, &l.headers, true}
}

// written returns what a number in a script or an option stands for.
func (l *Link) written(n uint64) uint64 {
	if l.Target.SignedAddresses && n == uint64(int32(n)) {
		return uint64(uint32(n))
	}
	return n
}

func (l *Link) eval(e *script.Expr) value {
	switch e.Op {
	case script.Number:
		return number(l.written(e.Value))
	case script.Symbol:
		if e.Name == "." {
			return l.here()
		}
		return l.symbolValue(e)
	case "?":
		if l.eval(e.Args[0]).n != 0 {
			return l.eval(e.Args[1])
		}
		return l.eval(e.Args[2])
	case "DEFINED":
		return truth(l.isDefinedHere(e.Name))
	case "ADDR", "LOADADDR", "SIZEOF", "ALIGNOF":
		return l.sectionProperty(e)
	case "ORIGIN", "LENGTH":
		return l.regionProperty(e)
	case "SIZEOF_HEADERS":
		l.lookedAhead = true
		return number(l.headersSize)
	case "CONSTANT":
		return l.constant(e)
	}
	if len(e.Args) == 1 {
		return l.unary(e, l.eval(e.Args[0]))
	}
	return l.binary(e, l.eval(e.Args[0]), l.eval(e.Args[1]))
}

func (l *Link) sectionProperty(e *script.Expr) value {
	o := l.named[e.Name]
	if o == nil {
		l.fail(scriptErrorf(e.Pos, "%s names %s, which is not a section of the output", e.Op, e.Name))
		return number(0)
	}
	l.lookedAhead = l.lookedAhead || !o.placed
	switch e.Op {
	case "ADDR":
		return o.at(o.Addr)
	case "LOADADDR":
		return value{n: o.LoadAddr, address: true}
	case "SIZEOF":
		return number(o.Size)
	}
	return number(o.Align)
}

func (l *Link) regionProperty(e *script.Expr) value {
	r := l.regionNamed(e.Name)
	l.lookedAhead = true
	switch {
	case r == nil:
		l.fail(scriptErrorf(e.Pos, "MEMORY has no region %s", e.Name))
		return number(0)
	case e.Op == "ORIGIN":
		return value{n: r.origin, address: true}
	}
	return number(r.length)
}

func (l *Link) constant(e *script.Expr) value {
	switch {
	case e.Name != "MAXPAGESIZE" && e.Name != "COMMONPAGESIZE":
		l.fail(scriptErrorf(e.Pos, "the constants are MAXPAGESIZE and COMMONPAGESIZE, not %s", e.Name))
	case !l.paged() && !l.custom:
		return number(1)
	case e.Name == "MAXPAGESIZE":
		return number(l.pageSize())
	}
	return number(l.commonPageSize())
}

func roundUp(n, unit uint64) uint64 {
	if unit <= 1 {
		return n
	}
	return (n + unit - 1) / unit * unit
}

func (l *Link) unary(e *script.Expr, v value) value {
	switch e.Op {
	case "-":
		return value{n: -v.n, address: v.address}
	case "~":
		return value{n: ^v.n, address: v.address}
	case "!":
		return truth(v.n == 0)
	case "ABSOLUTE":
		return value{n: v.n, address: true}
	case "ASSERT":
		if v.n == 0 {
			l.complain(e.Pos, "%s", e.Name)
		}
	case "LOG2CEIL":
		return number(uint64(bits.Len64(max(v.n, 1) - 1)))
	case "ALIGN", "BLOCK", "NEXT":
		dot := l.here()
		dot.n = roundUp(dot.n, v.n)
		return dot
	case "SEGMENT_START":
		if start, ok := l.Config.SectionStarts["."+e.Name]; ok {
			return number(l.written(start))
		} else if e.Name == "text-segment" && l.Config.ImageBase != nil {
			return number(*l.Config.ImageBase)
		}
	}
	return v
}

func (l *Link) binary(e *script.Expr, a, b value) value {
	switch e.Op {
	case "DATA_SEGMENT_ALIGN":
		dot := l.here()
		if l.paged() && a.n > 0 {
			dot.n = roundUp(dot.n, a.n) + dot.n%a.n
		}
		l.relroStart = dot.n
		return dot
	case "DATA_SEGMENT_RELRO_END":
		if l.wantsRelro() && b.n > l.relroStart {
			l.relroEnd = alignUp(b.n+a.n, l.commonPageSize())
			b.n = l.relroEnd - a.n
		}
		return b
	}
	// Inside a section, an address and a number combine as offset and number.
	result, base := value{address: a.address || b.address}, uint64(0)
	if result.in = a.in; a.in == nil {
		result.in = b.in
	}
	if l.current != nil && result.in != nil && a.address != b.address {
		if base = result.in.Addr; a.address {
			a.n -= base
		} else {
			b.n -= base
		}
	}
	if holds, ok := compare(e.Op, a.n, b.n); ok {
		return truth(holds)
	}
	result.n = l.arithmetic(e, a.n, b.n) + base
	switch {
	case e.Op == "MAX" || e.Op == "MIN":
	case a.address && b.address && (e.Op == "-" || a.in == b.in):
		result = number(result.n)
	case l.current == nil && e.Op != "+" && e.Op != "ALIGN" && e.Op != "&" && (e.Op != "-" || a.in == nil):
		result.in = nil
	}
	return result
}

func compare(op string, a, b uint64) (holds, ok bool) {
	switch op {
	case "==":
		return a == b, true
	case "!=":
		return a != b, true
	case "<":
		return a < b, true
	case "<=":
		return a <= b, true
	case ">":
		return a > b, true
	case ">=":
		return a >= b, true
	case "&&":
		return a != 0 && b != 0, true
	case "||":
		return a != 0 || b != 0, true
	}
	return false, false
}

func (l *Link) arithmetic(e *script.Expr, a, b uint64) uint64 {
	switch e.Op {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "&":
		return a & b
	case "|":
		return a | b
	case "^":
		return a ^ b
	case "<<":
		return a << b
	case ">>":
		return a >> b
	case "MAX":
		return max(a, b)
	case "MIN":
		return min(a, b)
	case "ALIGN":
		return roundUp(a, b)
	}
	switch {
	case b == 0:
		l.complain(e.Pos, "division by zero")
		return 0
	case e.Op == "/":
		return uint64(int64(a) / int64(b))
	}
	return uint64(int64(a) % int64(b))
}
