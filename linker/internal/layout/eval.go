package layout

// The expressions of scripts. What one means depends on where it stands:
//
//	assignments and assertions in a section   numbers and absolute symbols are plain, and "." is an offset
//	the same between sections,                numbers and "." are absolute addresses
//	a section's address, BYTE to QUAD
//	everywhere else                           likewise, and "." is zero

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// scope is where an expression stands.
type scope struct {
	*Addresses
	section *place.Output // nil outside one
	counter uint64        // the value of "."
}

// addressAt evaluates an expression as between sections.
func (l *Addresses) addressAt(dot uint64, e *script.Expr) uint64 {
	return scope{Addresses: l, counter: dot}.eval(e).address()
}

// fixedValue evaluates an expression that has no location counter.
func (l *Addresses) fixedValue(e *script.Expr) uint64 { return l.addressAt(0, e) }

// plain gives a literal or an absolute symbol the kind that it has here.
func (s scope) plain(v value) value {
	v.absolute = s.section == nil && !s.SaneExpressions
	return v
}

// local expresses an address as "." is expressed.
func (s scope) local(addr uint64) value {
	if s.section != nil {
		return plus(s.section, addr-s.section.Addr)
	}
	return absolute(addr)
}

// nearDot is local for an address that moves with the location counter.
func (s scope) nearDot(addr uint64) value {
	v := s.local(addr)
	s.readsCursor = true
	switch next := s.sectionAhead(); {
	case s.section != nil:
	case next != nil:
		v.motion = movingWith(&next.Anchor)
	case s.previous != nil:
		v.motion = movingWith(&s.previous.Anchor)
	default:
		v.motion = movingWith(&s.Headers)
	}
	return v
}

// sectionAhead returns the section that the location counter has been moved for. Only in
// an object does that matter, since the final link parts it from the one before.
func (l *Addresses) sectionAhead() *place.Output {
	if !l.Relocatable || !l.dotMoved && l.previous != nil {
		return nil
	}
	for _, o := range l.Outputs {
		if !o.Placed && !o.IsOrphan && !o.Idle && o.Allocated() {
			return o
		}
	}
	return nil
}

// assigned evaluates the right side of an assignment. In a section, a number counts from its start.
func (s scope) assigned(e *script.Expr) value {
	v := s.eval(e)
	switch {
	case !v.isNumber():
		return v
	case s.section != nil:
		return plus(s.section, v.n)
	}
	return v.madeAbsolute()
}

func (s scope) eval(e *script.Expr) value {
	if e.IsConstant {
		return s.plain(number(s.operate(e).n))
	}
	return s.operate(e)
}

func (s scope) operate(e *script.Expr) value {
	switch e.Op {
	case script.Number:
		return number(s.Written(e.Value))
	case script.Symbol:
		if e.Name == "." {
			return s.nearDot(s.counter)
		}
		return s.symbolValue(e)
	case "?":
		if s.eval(e.Args[0]).n != 0 {
			return s.eval(e.Args[1])
		}
		return s.eval(e.Args[2])
	case "DEFINED":
		s.readsCursor = true
		return truth(s.isDefinedHere(e.Name))
	case "ADDR", "LOADADDR", "SIZEOF", "ALIGNOF":
		return s.sectionProperty(e)
	case "ORIGIN", "LENGTH":
		return s.regionProperty(e)
	case "SIZEOF_HEADERS":
		s.lookedAhead = true
		return number(s.HeadersSize)
	case "CONSTANT":
		return s.constant(e)
	}
	if len(e.Args) == 1 {
		return s.unary(e, s.eval(e.Args[0]))
	}
	return s.binary(e, s.eval(e.Args[0]), s.eval(e.Args[1]))
}

func (l *Addresses) sectionProperty(e *script.Expr) value {
	o := l.Named[e.Name]
	if o == nil {
		l.fail(obj.ScriptErrorf(e.Pos, "%s names %s, which is not a section of the output", e.Op, e.Name))
		return number(0)
	}
	l.lookedAhead = l.lookedAhead || !o.Placed
	switch e.Op {
	case "ADDR":
		return plus(o, 0)
	case "LOADADDR":
		return absolute(o.StatedLoadAddr)
	case "SIZEOF":
		return number(o.Size)
	}
	if !o.Exists() {
		return number(0)
	}
	return number(o.Align)
}

func (s scope) regionProperty(e *script.Expr) value {
	r := s.RegionNamed(e.Name)
	s.lookedAhead = true
	switch {
	case r == nil:
		s.fail(obj.ScriptErrorf(e.Pos, "MEMORY has no region %s", e.Name))
		return number(0)
	case e.Op == "ORIGIN":
		return s.local(r.Start)
	}
	return number(r.Capacity)
}

func (l *Addresses) constant(e *script.Expr) value {
	switch {
	case e.Name != "MAXPAGESIZE" && e.Name != "COMMONPAGESIZE":
		l.fail(obj.ScriptErrorf(e.Pos, "the constants are MAXPAGESIZE and COMMONPAGESIZE, not %s", e.Name))
	case !l.Paged() && !l.HasOwnScript:
		return number(1)
	case e.Name == "MAXPAGESIZE":
		return number(l.PageSize())
	}
	return number(l.CommonPageSize())
}

func (s scope) unary(e *script.Expr, v value) value {
	switch e.Op {
	case "-":
		v.n, v.motion.terms = -v.n, -v.motion.terms
	case "~":
		v.n, v.motion = ^v.n, motion{}
	case "!":
		v.n, v.motion = truth(v.n == 0).n, motion{}
	case "ABSOLUTE":
		return absolute(v.address())
	case "ASSERT":
		if v.n == 0 {
			s.complain(e.Pos, "%s", e.Name)
		}
	case "LOG2CEIL":
		return number(uint64(bits.Len64(max(v.n, 1) - 1)))
	case "ALIGN", "BLOCK":
		return s.nearDot(roundUp(s.counter, v.n))
	case "NEXT":
		return s.nearDot(roundUp(s.counter, v.address())).madeAbsolute()
	case "SEGMENT_START":
		return s.nearDot(s.segmentStart(e.Name, v.n))
	}
	return v
}

// segmentStart is the address that an option gives a segment.
func (l *Addresses) segmentStart(name string, otherwise uint64) uint64 {
	if start, ok := l.Memory.SectionStarts["."+name]; ok && place.HasOwnOption(name) {
		return l.Written(start)
	}
	if name == "text-segment" && l.Memory.ImageBase != nil {
		return *l.Memory.ImageBase
	}
	return otherwise
}

func (s scope) binary(e *script.Expr, a, b value) value {
	switch e.Op {
	case "DATA_SEGMENT_ALIGN":
		return s.nearDot(s.startRelro(roundUp(s.counter, a.address()) + s.counter%max(a.address(), 1)))
	case "DATA_SEGMENT_RELRO_END":
		s.readsCursor = true
		if end := s.endRelro(b.address(), a.address()); end != b.address() {
			return s.nearDot(end)
		}
		return b
	}
	a, b, result := commonBase(a, b)
	if holds, ok := compare(e.Op, a.n, b.n); ok {
		return truth(holds)
	}
	var ok bool
	if result.n, ok = calculate(e.Op, a.n, b.n); !ok {
		s.complain(e.Pos, "division by zero")
	}
	// A function keeps its operands' section. An operator keeps it only beside a number.
	isOperator := e.Op != "MAX" && e.Op != "MIN" && e.Op != "ALIGN"
	switch {
	case isOperator && a.sharesBase(b) && a.in != nil:
		return s.plain(number(result.n))
	case isOperator && a.sharesBase(b):
		result = s.plain(result)
	}
	if result.in == nil {
		result.motion = combinedMotion(e.Op, a, b)
	}
	return result
}
