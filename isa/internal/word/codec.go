package word

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/isa"
)

// Encode serves as isa.CPU.Encode.
func (s *Set) Encode(dst []byte, in *isa.Inst) ([]byte, int, error) {
	if int(in.Op) >= len(s.Rows) || s.Rows[in.Op].Name == "" {
		return dst, 0, fmt.Errorf("opcode %d is no %s instruction", in.Op, s.Name)
	}
	word, field, ok := s.pack(in)
	if !ok {
		return dst, 0, fmt.Errorf("%s cannot take registers %v, modes %v and immediates %d and %d",
			strings.ReplaceAll(s.Rows[in.Op].Name, "?", ""), in.R, in.Mode, in.Imm, in.Imm2)
	}
	dst = append(dst, 0, 0, 0, 0)
	s.Order.PutUint32(dst[len(dst)-Size:], word)
	return dst, field, nil
}

func (s *Set) pack(in *isa.Inst) (word uint32, field int, ok bool) {
	r := &s.Rows[in.Op]
	word, next := r.Bits, 0
	for _, arg := range r.Args {
		var bits uint32
		switch {
		case arg.Role != 0:
			bits, ok = arg.packReg(in.R[next])
			next++
		case arg.TakesTarget && in.Target != 0:
			field, ok = int(arg.FieldAt), true
		default:
			bits, ok = arg.packValue(arg.Slot.get(in))
		}
		if !ok {
			return 0, 0, false
		}
		word |= bits
	}
	return word, field, true
}

func (o *Operand) packReg(r isa.Reg) (uint32, bool) {
	n := uint32(r - o.First)
	switch {
	case r == 0:
		return 0, o.ZeroIsNone
	case n>>o.Bits != 0, n == 0 && (o.ZeroIsNone || o.Never0):
		return 0, false
	case o.Again != 0:
		return n<<o.Pos | n<<o.Again, true
	}
	return n << o.Pos, true
}

func (o *Operand) packValue(value int64) (uint32, bool) {
	if o.Codec != nil {
		return o.Codec.Pack(value)
	}
	bits := uint32(value>>o.Shift) << o.Pos & o.mask()
	return bits, o.unpackValue(bits) == value
}

func (o *Operand) unpackValue(word uint32) int64 {
	if o.Codec != nil {
		return o.Codec.Unpack(word)
	}
	top := word << (32 - o.Pos - o.Bits)
	if o.Signed {
		return int64(int32(top)>>(32-o.Bits)) << o.Shift
	}
	return int64(top>>(32-o.Bits)) << o.Shift
}

// Decode serves as isa.CPU.Decode. It believes a row only if the encoder gives
// the word back, so it needs to know no reserved values.
func (s *Set) Decode(code []byte) (isa.Inst, int) {
	if len(code) < Size {
		return isa.Inst{}, 0
	}
	s.indexed.Do(s.index)
	word := s.Order.Uint32(code)
	for _, c := range s.byOpcode[word>>26] {
		if (word^s.Rows[c.op].Bits)&c.fixed != 0 {
			continue
		}
		in := s.unpack(c.op, word)
		if again, _, ok := s.pack(&in); ok && again == word {
			return in, Size
		}
	}
	return isa.Inst{}, 0
}

func (s *Set) unpack(op isa.Op, word uint32) isa.Inst {
	in, next := isa.Inst{Op: op}, 0
	for _, arg := range s.Rows[op].Args {
		value := arg.unpackValue(word)
		if arg.Role == 0 {
			arg.Slot.set(&in, value)
			continue
		}
		if value != 0 || !arg.ZeroIsNone {
			in.R[next] = arg.First + isa.Reg(value)
		}
		next++
	}
	return in
}

// Print serves as isa.CPU.Print.
func (s *Set) Print(dst []byte, in *isa.Inst, target []byte) []byte {
	return s.PrintAs(dst, &s.Rows[in.Op], in, target)
}

// PrintAs prints in with the name and operands of r, which may be an alias.
func (s *Set) PrintAs(dst []byte, r *Row, in *isa.Inst, target []byte) []byte {
	dst = r.appendName(dst, in)
	separator, next := "\t", 0
	for _, arg := range r.Args {
		switch {
		case arg.InName != nil:
			continue
		case arg.InParens:
			dst = append(s.appendReg(append(dst, '('), arg, in.R[next]), ')')
			next++
		case arg.Role != 0:
			dst = s.appendReg(append(dst, separator...), arg, in.R[next])
			next++
		case arg.TakesTarget && in.Target != 0:
			dst = append(append(dst, separator...), target...)
		default:
			dst = arg.appendValue(append(dst, separator...), arg.Slot.get(in))
		}
		separator = s.Separator
	}
	return dst
}

func (r *Row) appendName(dst []byte, in *isa.Inst) []byte {
	before, after, _ := strings.Cut(r.Name, "?")
	dst = append(dst, before...)
	for _, arg := range r.Args {
		if arg.InName != nil {
			dst = append(dst, arg.InName[int(arg.Slot.get(in))%len(arg.InName)]...)
		}
	}
	return append(dst, after...)
}

func (s *Set) appendReg(dst []byte, o *Operand, r isa.Reg) []byte {
	switch {
	case r == 0:
		return append(dst, '0')
	case int(r) < len(s.Regs):
		return append(dst, s.Regs[r].Name...)
	}
	return strconv.AppendInt(dst, int64(r-o.First), 10)
}

func (o *Operand) appendValue(dst []byte, value int64) []byte {
	if o.Codec != nil && o.Codec.Print != nil {
		return o.Codec.Print(dst, value)
	}
	if o.Distance {
		dst, value = append(dst, '.'), value+int64(o.Bias)
		if value >= 0 {
			dst = append(dst, '+')
		}
	}
	return strconv.AppendInt(dst, value, 10)
}
