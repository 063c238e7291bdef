package assembler

// The directives that add data and padding.

import (
	"encoding/binary"
	"errors"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/leb128"
	"github.com/cmodelgen/cmodel/internal/syntax"
)

func dataDirectives() map[string]handler {
	return map[string]handler{
		".byte .dc.b":                           integers(1),
		".2byte .short .hword .value .dc .dc.w": integers(2),
		".4byte .long .int .dc.l":               integers(4),
		".8byte .quad .xword .dword":            integers(8),
		".word": func(a *assembler, s *scanner) {
			a.integers(s, a.conventions.WordSize)
		},
		".dc.a": func(a *assembler, s *scanner) { a.integers(s, a.cpu.PointerSize) },
		".octa": list((*assembler).octa),
		".uleb128": list(func(a *assembler, s *scanner) {
			a.variable(a.Expr(s), unsignedTail)
		}),
		".sleb128":             list((*assembler).signedVariable),
		".float .single .dc.s": list(func(a *assembler, s *scanner) { a.float(s, 4) }),
		".double .dc.d":        list(func(a *assembler, s *scanner) { a.float(s, 8) }),

		".ascii":                  texts(1, false),
		".asciz .string .string8": texts(1, true),
		".string16":               texts(2, true),
		".string32":               texts(4, true),
		".string64":               texts(8, true),
		".incbin":                 (*assembler).includeBinary,

		".space .skip .zero .ds.b .dcb.b": space(1),
		".ds .ds.w .dcb .dcb.w":           space(2),
		".ds.l .ds.s .dcb.l":              space(4),
		".ds.d":                           space(8),
		".fill":                           (*assembler).fillDirective,
		".org": func(a *assembler, s *scanner) {
			to := a.Expr(s)
			a.moveTo(to, uint64(a.optional(s, 0)))
		},
		".nops": func(a *assembler, s *scanner) {
			a.Emit(nil)
			a.endFrag(nopsTail, a.Expr(s), padding{})
		},
		".nop": (*assembler).nopDirective,

		".align":    func(a *assembler, s *scanner) { alignment(a.conventions.AlignsByLog2, 1)(a, s) },
		".balign":   alignment(false, 1),
		".balignw":  alignment(false, 2),
		".balignl":  alignment(false, 4),
		".p2align":  alignment(true, 1),
		".p2alignw": alignment(true, 2),
		".p2alignl": alignment(true, 4),
		".even":     func(a *assembler, _ *scanner) { a.align(padding{log2: 1, unit: 1}) },

		".ltorg .pool": func(a *assembler, _ *scanner) { a.emitPool() },
		".reloc":       (*assembler).relocDirective,
	}
}

// list reads data, with commas between.
func list(item handler) handler {
	return func(a *assembler, s *scanner) {
		a.startData()
		for more := !s.Done(); more; more = s.Take(',') {
			item(a, s)
		}
	}
}

// optional reads a comma and a number, either of which may be missing.
func (a *assembler) optional(s *scanner, usual int64) int64 {
	if !s.Take(',') || s.Done() || s.Peek() == ',' {
		return usual
	}
	return a.Constant(s)
}

func integers(size int) handler { return func(a *assembler, s *scanner) { a.integers(s, size) } }

func (a *assembler) integers(s *scanner, size int) {
	a.startData()
	for more := !s.Done(); more; more = s.Take(',') {
		if size == 1 && s.Peek() == '"' && a.byName[(&scanner{Text: s.Text, At: s.At}).Quoted()] == 0 {
			a.part.data = append(a.part.data, s.Quoted()...)
			continue
		}
		v, suffix := a.Suffixed(s)
		if a.integer(v, size); suffix != "" {
			a.modify(v, suffix, size)
		}
	}
}

func (a *assembler) integer(v value, size int) {
	n := v.N
	if !v.IsConstant() {
		a.addFixup(a.here(), fixup{value: v, size: uint8(size)})
		n = 0
	} else if !fitsBytes(n, size) {
		a.Warn("%d does not fit in %d bits, and is cut", n, 8*size)
	}
	start := len(a.part.data)
	a.part.data = append(a.part.data, make([]byte, size)...)
	a.putInteger(a.part.data[start:], n)
}

// modify gives the integer just added the relocation of a modifier.
func (a *assembler) modify(v value, modifier string, size int) {
	at := a.here()
	at.offset -= int64(size)
	if !v.IsConstant() {
		a.fixups = a.fixups[:len(a.fixups)-1]
	}
	if a.modifiers == nil {
		a.modifiers = syntax.NewModifiers(a.cpu.Relocs)
	}
	reloc := a.modifiers.Whole(modifier, size)
	a.addFixup(at, fixup{value: v, Field: syntax.Field{Reloc: reloc}})
}

func fitsBytes(n int64, size int) bool { return size >= 8 || n>>(8*size) == 0 || -n>>(8*size) == 0 }

func (a *assembler) octa(s *scanner) {
	const size = 16
	n := wideNumber(s)
	if n == nil {
		if n = big.NewInt(a.Constant(s)); n.Sign() < 0 {
			syntax.Lack("expressions have 64 bits, so the upper half of this one is in doubt: write it as a number")
		}
	}
	if n.BitLen() > 8*size {
		syntax.Fail("the number does not fit in %d bits", 8*size)
	}
	bytes := n.Mod(n, new(big.Int).Lsh(big.NewInt(1), 8*size)).FillBytes(make([]byte, size))
	if !a.format.BigEndian {
		slices.Reverse(bytes)
	}
	a.part.data = append(a.part.data, bytes...)
}

func (a *assembler) signedVariable(s *scanner) {
	ahead := *s
	v, t := a.Expr(s), signedTail
	// A number of 2^63 or more is not negative, and its ten bytes are those of an unsigned one.
	if v.IsConstant() && v.N < 0 && syntax.IsDigit(ahead.Peek()) && wideNumber(&ahead) != nil {
		t = unsignedTail
	}
	a.variable(v, t)
}

func (a *assembler) variable(v value, t tail) {
	if v.IsConstant() {
		a.part.data = appendVariable(a.part.data, v.N, t)
	} else {
		a.endFrag(t, v, padding{})
	}
}

func appendVariable(dst []byte, n int64, t tail) []byte {
	if t == signedTail {
		return leb128.AppendSigned(dst, n)
	}
	return binary.AppendUvarint(dst, uint64(n))
}

func (a *assembler) float(s *scanner, size int) {
	start := s.At
	text, _, _ := strings.Cut(s.Text[start:], ",")
	s.At += len(text)
	bits, err := syntax.FloatBits(text, size)
	if errors.Is(err, strconv.ErrRange) {
		s.FailAt(start, "%s is too large for %d bits", strings.TrimSpace(text), 8*size)
	} else if err != nil {
		s.At = start
		s.Expected("a floating-point number")
	}
	a.part.data = a.appendPattern(a.part.data, int64(size), uint8(size), bits)
}

func texts(unit int, terminated bool) handler {
	return list(func(a *assembler, s *scanner) {
		for more := true; more; more = s.Peek() == '"' {
			text := s.Quoted()
			if unit == 1 {
				a.part.data = append(a.part.data, text...)
			}
			for i := 0; unit > 1 && i < len(text); i++ {
				a.integer(value{N: int64(text[i])}, unit)
			}
		}
		if terminated {
			a.integer(value{}, unit)
		}
	})
}

func (a *assembler) includeBinary(s *scanner) {
	_, data := a.find(s.Quoted())
	skip := syntax.InRange(a.optional(s, 0), 0, int64(len(data)), "the number of bytes to skip")
	left := int64(len(data)) - skip
	count := syntax.InRange(a.optional(s, left), 0, left, "the number of bytes")
	a.startData()
	a.store(count)
	a.part.data = append(a.part.data, data[skip:][:count]...)
}

func space(unit uint8) handler {
	return func(a *assembler, s *scanner) {
		times, pattern := a.Expr(s), value{}
		if s.Take(',') {
			pattern = a.Expr(s)
		}
		if pattern.IsConstant() {
			a.fillWith(times, unit, uint64(pattern.N))
			return
		}
		a.startData()
		for range a.Known(times) {
			a.charge(0, 1)
			a.integer(pattern, int(unit))
		}
	}
}

func (a *assembler) fillDirective(s *scanner) {
	times := a.Expr(s)
	unit := syntax.InRange(a.optional(s, 1), 0, 8, "the size")
	// The value has 32 bits, which come first in a larger unit.
	pattern := uint64(a.optional(s, 0)) & math.MaxUint32
	if a.format.BigEndian && unit > 4 {
		pattern <<= 8 * (unit - 4)
	}
	if unit > 0 {
		a.fillWith(times, uint8(unit), pattern)
	}
}

func (a *assembler) fillWith(times value, unit uint8, pattern uint64) {
	switch a.startData(); {
	case !times.IsConstant():
		a.endFrag(fillTail, times, padding{unit: unit, pattern: pattern})
	case times.N < 0:
		a.Warn("the count is negative, so nothing is added")
	default:
		a.repeat(times.N, unit, pattern)
	}
}

func (a *assembler) nopDirective(s *scanner) {
	least := int64(0)
	if !s.Done() {
		least = a.Constant(s)
	}
	nop := a.spec.AppendNops(nil, a.cpu, int(a.spec.CodeAlign))
	for size := int64(0); size == 0 || size < least; size += int64(len(nop)) {
		a.charge(0, 1)
		a.Emit(nop)
	}
}

func alignment(byLog2 bool, unit uint8) handler {
	return func(a *assembler, s *scanner) {
		var p padding
		var n int64
		if !s.Done() && s.Peek() != ',' {
			n = a.Constant(s)
		}
		if byLog2 {
			p.log2 = uint8(syntax.InRange(n, 0, 63, "the logarithm of an alignment"))
		} else {
			p.log2 = alignmentLog2(n)
		}
		if s.Take(',') && !s.Done() && s.Peek() != ',' {
			p.unit, p.pattern = unit, uint64(a.Constant(s))
		}
		if p.unit == 1 && a.spec.CodeAlign == 1 && p.pattern == uint64(a.spec.AppendNops(nil, a.cpu, 1)[0]) {
			p.unit = 0 // Longer nops do the same.
		}
		p.most = max(a.optional(s, 0), 0)
		a.parser.Settle()
		a.align(p)
	}
}

// literal is an entry of a pool.
type literal struct {
	value value
	size  int
	label symbolID
}

// Literal implements [syntax.Host].
func (a *assembler) Literal(v value, size int) value {
	const searched = 1024
	pool := a.part.pool
	for _, l := range pool[max(len(pool)-searched, 0):] {
		if l.value == v && l.size == size {
			return value{Plus: l.label}
		}
	}
	l := literal{v, size, a.addSymbol(symbol{})}
	a.part.pool = append(pool, l)
	return value{Plus: l.label}
}

// ReadOnly implements [syntax.Host].
func (a *assembler) ReadOnly(n int64, size int) (place value) {
	const sectionAlign = 16
	a.within(a.sectionNamed(".rodata"), 0, func() {
		a.align(padding{log2: alignmentLog2(int64(size))})
		a.section.Align = max(a.section.Align, sectionAlign)
		place.Plus = a.labelAt(a.here())
		a.integer(value{N: n}, size)
	})
	return place
}

func (a *assembler) emitPool() {
	pool, size := a.part.pool, 0
	slices.SortStableFunc(pool, func(x, y literal) int { return x.size - y.size })
	for _, l := range pool {
		if a.startData(); l.size != size {
			size = l.size
			a.align(padding{log2: alignmentLog2(int64(size)), unit: 1})
		}
		a.bind(l.label)
		a.integer(l.value, size)
		a.freshLabels = a.freshLabels[:0]
	}
	a.part.pool = nil
}

func (a *assembler) emitPools() {
	for _, s := range a.sections {
		for _, p := range s.parts {
			a.within(s, p.number, a.emitPool)
		}
	}
}
