package m68k

// The decoder reads the fields as an encoding says, and believes the result if
// that encoding accepts it. So it needs to know no reserved values.

import (
	"encoding/binary"
	"math/bits"
	"sync"

	"github.com/cmodelgen/cmodel/isa"
)

type candidate struct {
	*encoding
	op    isa.Op
	cond  uint8
	fixed uint16 // the bits that hold no operand
	want  uint16
}

var placeMasks = [...]uint16{
	low: 0x3f, high: 0xfc0, reg0: 7, reg9: 0xe00, displaced: 7, quick: 0xe00, lowByte: 0xff, lowNibble: 0xf,
}

// candidates lists, for each top byte of an opcode word, what it may be.
var candidates = sync.OnceValue(func() *[256][]candidate {
	var index [256][]candidate
	for op := isa.FirstOp; op < opCount; op++ {
		for i := range table[op].encodings {
			e := &table[op].encodings[i]
			fixed := ^(placeMasks[e.args[0].place] | placeMasks[e.args[1].place])
			for cond := range LE + 1 {
				size := e.size.bits(cond)
				if size == noSuchSize || e.size == unsized && cond > 0 || op == BCC && cond <= Never {
					continue
				}
				c := candidate{e, op, cond, fixed, e.bits | size}
				for top := range index {
					if (uint16(top)<<8^c.want)&fixed>>8 == 0 {
						index[top] = append(index[top], c)
					}
				}
			}
		}
	}
	return &index
})

func decode(code []byte) (isa.Inst, int) {
	if len(code) < 2 {
		return isa.Inst{}, 0
	}
	word := binary.BigEndian.Uint16(code)
	for _, c := range candidates()[word>>8] {
		if word&c.fixed != c.want {
			continue
		}
		r := reader{code: code, word: word, at: 2, size: c.size.of(c.cond)}
		var first, second Operand
		if c.args[1] == list {
			second = r.operand(list)
			first = r.operand(c.args[0])
		} else {
			first = r.operand(c.args[0])
			second = r.operand(c.args[1])
		}
		if first.Mode == List && second.Mode == PreDec {
			first.Value = int32(bits.Reverse16(uint16(first.Value)))
		}
		in := New(c.op, c.cond, first, second)
		if !r.bad && c.args[0].takes(first.kind()) && c.args[1].takes(second.kind()) && Accepts(&in) {
			return in, r.at
		}
	}
	return isa.Inst{}, 0
}

type reader struct {
	code []byte
	word uint16
	at   int
	size uint8
	bad  bool
}

func (r *reader) next() int32 {
	if r.at+2 > len(r.code) {
		r.bad = true
		return 0
	}
	r.at += 2
	return int32(int16(binary.BigEndian.Uint16(r.code[r.at-2:])))
}

func (r *reader) long() int32 { return r.next()<<16 | r.next()&0xffff }

func (r *reader) operand(a arg) Operand {
	mode := Mode(bits.TrailingZeros32(uint32(a.kinds)))
	switch a.place {
	case low:
		return r.effectiveAddress(r.word & 0o77)
	case high:
		return r.effectiveAddress(r.word>>9&7 | r.word>>3&0o70)
	case reg0, reg9:
		n := isa.Reg(r.word & 7)
		if a.place == reg9 {
			n = isa.Reg(r.word >> 9 & 7)
		}
		switch a.kinds {
		case dn:
			return Reg(D0 + n)
		case an:
			return Reg(A0 + n)
		}
		return Operand{Mode: mode, Reg: A0 + n}
	case displaced:
		return At(A0+isa.Reg(r.word&7), r.next())
	case quick:
		return Imm(int32(r.word>>9-1)&7 + 1)
	case lowByte:
		return Operand{Mode: mode, Value: int32(int8(r.word))}
	case lowNibble:
		return Imm(int32(r.word & 15))
	}
	switch {
	case a.kinds == 0:
		return Operand{}
	case mode == Immediate:
		return r.immediate()
	case mode == List:
		return Operand{Mode: List, Value: r.next() & 0xffff}
	case mode == Branch16:
		return Operand{Mode: Branch16, Value: r.next()}
	}
	return Operand{Mode: mode}
}

func (r *reader) immediate() Operand {
	if r.size == L {
		return Imm(r.long())
	}
	return Imm(r.next())
}

func (r *reader) effectiveAddress(ea uint16) Operand {
	base := A0 + isa.Reg(ea&7)
	switch ea &^ 7 {
	case 0, 0o10:
		return Reg(D0 + isa.Reg(ea))
	case 0o20:
		return At(base, 0)
	case modeBits[PostInc]:
		return Operand{Mode: PostInc, Reg: base}
	case modeBits[PreDec]:
		return Operand{Mode: PreDec, Reg: base}
	case modeBits[Based]:
		return At(base, r.next())
	case modeBits[IndexW]:
		return r.indexed(IndexW, base)
	}
	switch ea {
	case modeBits[AbsW]:
		return Operand{Mode: AbsW, Value: r.next()}
	case modeBits[AbsL]:
		return Operand{Mode: AbsL, Value: r.long()}
	case modeBits[PC]:
		return Operand{Mode: PC, Value: r.next()}
	case modeBits[PCIndexW]:
		return r.indexed(PCIndexW, 0)
	case modeBits[Immediate]:
		return r.immediate()
	}
	r.bad = true
	return Operand{}
}

func (r *reader) indexed(mode Mode, base isa.Reg) Operand {
	const scaleOrFullFormat = 0x700 // the 68020's
	word := r.next()
	r.bad = r.bad || word&scaleOrFullFormat != 0
	if word&longIndex != 0 {
		mode++
	}
	return Operand{Mode: mode, Reg: base, Index: D0 + isa.Reg(word>>12&15), Value: int32(int8(word))}
}
