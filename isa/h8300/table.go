package h8300

// This file lists the encodings. A pattern has a character for each four bits:
//
//	0-9 A-F  themselves
//	d s      the register of the destination or the source
//	q p      the same with the top bit set
//	b n      a bit number, and the same with the top bit set
//	c        the condition
//	x        the address, displacement or immediate

import (
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/isa"
)

// encoding is one way to write an opcode.
type encoding struct {
	op      isa.Op
	size    uint8
	modes   [2]Mode // Direct stands for Upper too
	count   int32   // the only Count allowed, if the pattern has no place for it
	since   family
	pattern string
	// fixed is the pattern with zeros for its letters. open has their places, and
	// digits counts those that are x.
	fixed, open []byte
	digits      int
}

// table finds encodings by opcode and the greater of their modes, and by first byte.
type table struct {
	byOp   [opCount][modeCount][]*encoding
	byByte [256][]*encoding
}

var encodings = sync.OnceValue(func() *table {
	t := new(table)
	t.moves()
	t.arithmetic()
	t.shifts()
	t.bits()
	t.control()
	return t
})

func (t *table) add(since family, op isa.Op, size uint8, source, destination Mode, pattern string) {
	t.counted(since, op, size, 0, source, destination, pattern)
}

func (t *table) counted(since family, op isa.Op, size uint8, count int32, source, destination Mode, pattern string) {
	pattern = strings.ReplaceAll(pattern, " ", "")
	e := &encoding{
		op, size, [2]Mode{destination, source}, count, since, pattern, make([]byte, len(pattern)/2),
		nil, strings.Count(pattern, "x"),
	}
	for i := range byte(len(pattern)) {
		if nibble, fixed := hexDigit(pattern[i]); fixed {
			setNibble(e.fixed, i, nibble)
		} else {
			e.open = append(e.open, i)
		}
	}
	if size == L && op != ADDS && op != SUBS || destination == Disp32 || source == Disp32 || destination == Abs32 ||
		source == Abs32 {
		e.since = max(since, seriesH)
	}
	list := &t.byOp[op][max(destination, source)]
	*list = append(*list, e)
	high, _ := hexDigit(e.pattern[0])
	only, fixed := hexDigit(e.pattern[1])
	for low := range byte(16) {
		if !fixed || low == only {
			t.byByte[high<<4|low] = append(t.byByte[high<<4|low], e)
		}
	}
}

func setNibble(code []byte, i, nibble byte) { code[i/2] |= nibble << (4 - i%2*4) }

func hexDigit(c byte) (value byte, ok bool) {
	if c >= 'A' {
		return c - 'A' + 10, c <= 'F'
	}
	return c - '0', true
}

// transfers adds the loads and stores of a register of the kind data. The
// templates have R for the place of a general one.
func (t *table) transfers(since family, load, store isa.Op, size uint8, data Mode, prefix string) {
	opcodes := map[bool]string{true: "8ACE", false: "9BDF"}[size == B]
	for _, form := range [...]struct {
		from, to    Mode
		load, store string
	}{
		{Indirect, Indirect, "6I sR", "6I qR"},
		{PostInc, PreDec, "6K sR", "6K qR"},
		{Disp16, Disp16, "6L sR xxxx", "6L qR xxxx"},
		{Disp32, Disp32, "78 s0 6J 2R xxxxxxxx", "78 d0 6J AR xxxxxxxx"},
		{Abs16, Abs16, "6J 0R xxxx", "6J 8R xxxx"},
		{Abs32, Abs32, "6J 2R xxxxxxxx", "6J AR xxxxxxxx"},
	} {
		spell := func(template string, register rune) string {
			return prefix + strings.Map(func(c rune) rune {
				switch {
				case c >= 'I' && c <= 'L':
					return rune(opcodes[c-'I'])
				case c == 'R' && data == Direct:
					return register
				case c == 'R':
					return '0'
				}
				return c
			}, template)
		}
		t.add(since, load, size, form.from, data, spell(form.load, 'd'))
		if form.to == Disp32 && size == L {
			// GNU as sets a bit here that the manuals leave clear. The CPU takes both.
			t.add(since, store, size, data, form.to, spell("78 q0 6J AR xxxxxxxx", 's'))
		}
		t.add(since, store, size, data, form.to, spell(form.store, 's'))
	}
}

func (t *table) moves() {
	t.binary(MOV, "0C sd", "0D sd", "0F pd", "Fd xx", '0')
	t.add(plain, MOV, B, Abs8, Direct, "2d xx")
	t.add(plain, MOV, B, Direct, Abs8, "3s xx")
	t.transfers(plain, MOV, MOV, B, Direct, "")
	t.transfers(plain, MOV, MOV, W, Direct, "")
	t.transfers(seriesH, MOV, MOV, L, Direct, "0100")
	for more, prefix := range []string{"0110", "0120", "0130"} {
		t.counted(seriesS, STM, L, int32(more+2), Count, Direct, prefix+"6D Fd")
		t.counted(seriesS, LDM, L, int32(more+2), Count, Direct, prefix+"6D 7d")
	}
	for _, c := range [...]struct {
		since                  family
		register               Mode
		number, prefix, escape string
	}{{plain, CCR, "0", "0140", ""}, {seriesS, EXR, "1", "0141", "0141"}} {
		t.transfers(max(c.since, seriesH), LDC, STC, W, c.register, c.prefix)
		t.add(c.since, LDC, B, Direct, c.register, "03"+c.number+"s")
		t.add(c.since, STC, B, c.register, Direct, "02"+c.number+"d")
		for i, op := range []isa.Op{ORC, XORC, ANDC, LDC} {
			t.add(c.since, op, B, Immediate, c.register, c.escape+"0"+"4567"[i:i+1]+"xx")
		}
	}
	t.add(plain, EEPMOV, B, None, None, "7B5C 598F")
	t.add(seriesH, EEPMOV, W, None, None, "7BD4 598F")
	t.add(seriesS, TAS, B, None, Indirect, "01E0 7B dC")
}

// binary adds an operation on two registers of each size, or an immediate.
func (t *table) binary(op isa.Op, onBytes, onWords, onLongs, byteImmediate string, selector rune) {
	since := map[bool]family{true: seriesH}
	t.add(plain, op, B, Direct, Direct, onBytes)
	t.add(since[IsLogic(op)], op, W, Direct, Direct, onWords)
	t.add(seriesH, op, L, Direct, Direct, onLongs)
	if byteImmediate != "" {
		t.add(plain, op, B, Immediate, Direct, byteImmediate)
	}
	t.add(since[op != MOV], op, W, Immediate, Direct, "79"+string(selector)+"d xxxx")
	t.add(seriesH, op, L, Immediate, Direct, "7A"+string(selector)+"d xxxxxxxx")
}

func (t *table) arithmetic() {
	t.binary(ADD, "08 sd", "09 sd", "0A pd", "8d xx", '1')
	t.binary(CMP, "1C sd", "1D sd", "1F pd", "Ad xx", '2')
	t.binary(SUB, "18 sd", "19 sd", "1A pd", "", '3')
	t.binary(OR, "14 sd", "64 sd", "01F0 64 sd", "Cd xx", '4')
	t.binary(XOR, "15 sd", "65 sd", "01F0 65 sd", "Dd xx", '5')
	t.binary(AND, "16 sd", "66 sd", "01F0 66 sd", "Ed xx", '6')
	t.add(plain, ADDX, B, Direct, Direct, "0E sd")
	t.add(plain, ADDX, B, Immediate, Direct, "9d xx")
	t.add(plain, SUBX, B, Direct, Direct, "1E sd")
	t.add(plain, SUBX, B, Immediate, Direct, "Bd xx")
	for i, up := range []string{"0", "1"} {
		pointer, step := ADDS+isa.Op(i), INC+isa.Op(i)
		t.counted(plain, pointer, L, 1, Count, Direct, up+"B 0d")
		t.counted(plain, pointer, L, 2, Count, Direct, up+"B 8d")
		t.counted(seriesH, pointer, L, 4, Count, Direct, up+"B 9d")
		t.counted(plain, step, B, 1, Count, Direct, up+"A 0d")
		t.counted(seriesH, step, W, 1, Count, Direct, up+"B 5d")
		t.counted(seriesH, step, W, 2, Count, Direct, up+"B Dd")
		t.counted(seriesH, step, L, 1, Count, Direct, up+"B 7d")
		t.counted(seriesH, step, L, 2, Count, Direct, up+"B Fd")
		t.add(plain, DAA+isa.Op(i), B, None, Direct, up+"F 0d")
	}
	for size, since := range []family{B: plain, W: seriesH} {
		multiply, divide := []string{"50 sd", "52 sd"}[size], []string{"51 sd", "53 sd"}[size]
		t.add(since, MULXU, uint8(size), Direct, Direct, multiply)
		t.add(since, DIVXU, uint8(size), Direct, Direct, divide)
		t.add(seriesH, MULXS, uint8(size), Direct, Direct, "01C0"+multiply)
		t.add(seriesH, DIVXS, uint8(size), Direct, Direct, "01D0"+divide)
	}
	t.unary(NOT, "17", "013", 0)
	t.unary(NEG, "17", "89B", 0)
	t.unary(EXTU, "17", "-57", 0)
	t.unary(EXTS, "17", "-DF", 0)
}

// unary adds an operation on one register, with a selector for each size.
func (t *table) unary(op isa.Op, first, selectors string, count int32) {
	for size, selector := range selectors {
		since, source := family(min(size, 1)), Count
		if count == 2 {
			since = seriesS
		} else if count == 0 {
			source = None
		}
		if selector != '-' {
			t.counted(since, op, uint8(size), count, source, Direct, first+string(selector)+"d")
		}
	}
}

func (t *table) shifts() {
	for i, pair := range [...][2]isa.Op{{SHLL, SHAL}, {SHLR, SHAR}, {ROTXL, ROTL}, {ROTXR, ROTR}} {
		first := "1" + "0123"[i:i+1]
		t.unary(pair[0], first, "013", 1)
		t.unary(pair[0], first, "457", 2)
		t.unary(pair[1], first, "89B", 1)
		t.unary(pair[1], first, "CDF", 2)
	}
}

func (t *table) bits() {
	for i, code := range [...]string{
		"70b", "71b", "72b", "73b", "74b", "74n", "75b", "75n", "76b", "76n", "77b", "77n", "67b", "67n",
	} {
		op := BSET + isa.Op(i)
		t.bit(op, Count, code)
		if op <= BTST {
			t.bit(op, Direct, "6"+code[1:2]+"s")
		}
	}
}

func (t *table) bit(op isa.Op, number Mode, code string) {
	prefixes := [...]string{"7C d0", "7E xx", "6A10 xxxx", "6A30 xxxxxxxx"}
	if ops[op].Roles[0]&isa.Def != 0 {
		prefixes = [...]string{"7D d0", "7F xx", "6A18 xxxx", "6A38 xxxxxxxx"}
	}
	t.add(plain, op, B, number, Direct, code+"d")
	t.add(plain, op, B, number, Indirect, prefixes[0]+code+"0")
	t.add(plain, op, B, number, Abs8, prefixes[1]+code+"0")
	t.add(seriesS, op, B, number, Abs16, prefixes[2]+code+"0")
	t.add(seriesS, op, B, number, Abs32, prefixes[3]+code+"0")
}

func (t *table) control() {
	t.add(plain, BCC, B, None, Rel8, "4c xx")
	t.add(seriesH, BCC, B, None, Rel16, "58 c0 xxxx")
	t.add(plain, BSR, B, None, Rel8, "55 xx")
	t.add(seriesH, BSR, B, None, Rel16, "5C00 xxxx")
	t.add(plain, JMP, B, None, Indirect, "59 d0")
	t.add(plain, JMP, B, None, Abs24, "5A xxxxxx")
	t.add(plain, JMP, B, None, Vector, "5B xx")
	t.add(plain, JSR, B, None, Indirect, "5D d0")
	t.add(plain, JSR, B, None, Abs24, "5E xxxxxx")
	t.add(plain, JSR, B, None, Vector, "5F xx")
	t.add(plain, RTS, B, None, None, "5470")
	t.add(plain, RTE, B, None, None, "5670")
	for n := range int32(4) {
		t.counted(seriesH, TRAPA, B, n, None, Count, "57"+"0123"[n:n+1]+"0")
	}
	t.add(plain, SLEEP, B, None, None, "0180")
	t.add(plain, NOP, B, None, None, "0000")
}
