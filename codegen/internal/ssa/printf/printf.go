// Package printf fits the arguments of printf to a constant format.
//
// A module that is written for no CPU in particular prints an i64 with %d or
// %ld, and an i8 with %c, because its author's machine passes each in a register
// of 64 bits. Elsewhere that would shift all the arguments that follow.
package printf

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// formatAt has the position of each function's format among its arguments.
var formatAt = map[string]int{"printf": 0, "fprintf": 1, "dprintf": 1, "sprintf": 1, "asprintf": 1, "snprintf": 2}

// formatOf returns the position of the format, if in passes anything behind one.
func formatOf(m *ir.Module, f *ir.Func, in *ir.Inst) (at int, ok bool) {
	if in.Op != ir.Call {
		return 0, false
	}
	at, ok = formatAt[m.Imported(f, in)]
	return at, ok && len(f.Args(in)[1:]) > at+1
}

// HidesFormat reports whether f passes a format that only optimising could show to be constant.
func HidesFormat(m *ir.Module, f *ir.Func) bool {
	if !m.Portable {
		return false
	}
	for i := range f.Insts {
		if at, ok := formatOf(m, f, &f.Insts[i]); ok && f.Insts[f.Args(&f.Insts[i])[1+at]].Op != ir.Addr {
			return true
		}
	}
	return false
}

// Fit converts the arguments of the calls in f.
func Fit(m *ir.Module, f *ir.Func) {
	if !m.Portable {
		return
	}
	for b := range f.Blocks {
		c := fitter{m: m, f: f}
		insts, copied := f.Blocks[b].Insts, 0
		for i, v := range insts {
			if at, ok := formatOf(m, f, &f.Insts[v]); ok {
				c.insts, copied = append(c.insts, insts[copied:i]...), i
				c.fit(v, at)
			}
		}
		if c.insts != nil {
			f.Blocks[b].Insts = append(c.insts, insts[copied:]...)
		}
	}
}

// fitter rewrites one block.
type fitter struct {
	m     *ir.Module
	f     *ir.Func
	insts []ir.Value
	pos   ir.Pos
}

func (c *fitter) emit(in ir.Inst) ir.Value {
	in.Pos = c.pos
	v := c.f.New(in)
	c.insts = append(c.insts, v)
	return v
}

func (c *fitter) fit(v ir.Value, at int) {
	call := c.f.Insts[v]
	operands := slices.Clone(c.f.Args(&call))
	formats := c.texts(operands[1+at], maxChoices)
	if formats == nil {
		return
	}
	wanted := conversions(formats[0], c.f.Pointer)
	for _, other := range formats[1:] {
		if !slices.EqualFunc(wanted, conversions(other, c.f.Pointer), conversion.takesSame) {
			return
		}
	}
	signature := c.f.Signatures[call.C]
	signature.Params, signature.Variadic = c.f.Parts(signature.Params...), true
	args, parts := operands[at+2:], signature.Params[at+1:]
	format := formats[0]
	c.pos = call.Pos
	for i := range args {
		parts[i].Flags |= ir.Unnamed
	}
	for _, want := range slices.Backward(wanted) {
		i := want.arg
		if i >= len(args) {
			continue
		}
		// A long has 64 bits where the module was written. Keep them all.
		if want.isLong && want.t < ir.I64 && parts[i].Type == ir.I64 && len(formats) == 1 {
			format = slices.Concat(format[:want.letterAt-1], []byte("ll"), format[want.letterAt:])
			continue
		}
		args[i] = c.convert(args[i], &parts[i], want)
	}
	if len(format) != len(formats[0]) && call.Flags&ir.MustTail == 0 {
		operands[1+at] = c.inFrame(format)
		call.Flags &^= ir.Tail
	}
	c.f.Signatures = append(c.f.Signatures, signature)
	call.C = ir.Value(len(c.f.Signatures) - 1)
	c.f.Insts[v] = c.f.WithArgs(call, operands...)
}

func (c *fitter) convert(v ir.Value, part *ir.Part, want conversion) ir.Value {
	var op ir.Op
	switch have := part.Type; {
	case part.Flags&ir.ByVal != 0 || have == want.t:
		return v
	case want.t == ir.F64 && (have == ir.F32 || have == ir.F16):
		op = ir.FPExt
	case !have.IsInt() || !want.t.IsInt():
		return v
	case have.Bits() > want.t.Bits():
		op = ir.Trunc
	case have != ir.I1 && part.Flags&ir.ZeroExt == 0 && (want.signed || part.Flags&ir.SignExt != 0):
		op = ir.SExt
	default:
		op = ir.ZExt
	}
	*part = ir.Part{Type: want.t, Source: want.t, Flags: ir.Unnamed, Pieces: 1}
	in := ir.Inst{Op: op, Type: want.t, A: v}
	if folded := c.f.Evaluate(&in); folded != 0 {
		return folded
	}
	return c.emit(in)
}

// maxChoices bounds the depth of selections between formats.
const maxChoices = 3

// texts returns the strings that v may point to, or nil if one is not constant.
func (c *fitter) texts(v ir.Value, depth int) (all [][]byte) {
	var choices []ir.Value
	switch in := &c.f.Insts[v]; {
	case in.Op == ir.Addr:
		if text, ok := c.text(in.Target(), in.Int()); ok {
			return [][]byte{text}
		}
	case depth == 0:
	case in.Op == ir.Select:
		choices = []ir.Value{in.B, in.C}
	case in.Op == ir.Phi:
		for _, edge := range c.f.Edges(in) {
			choices = append(choices, edge.Value)
		}
	}
	for _, choice := range choices {
		some := c.texts(choice, depth-1)
		if some == nil {
			return nil
		}
		all = append(all, some...)
	}
	return all
}

func (c *fitter) text(target isa.Target, offset int64) (text []byte, ok bool) {
	if target.Kind() != isa.SymbolTarget {
		return nil, false
	}
	sym := &c.m.Symbols[target.Index()]
	next := uint64(offset)
	for _, run := range sym.Runs {
		if run.Offset <= next && next-run.Offset < uint64(len(run.Bytes)) {
			part, _, ended := bytes.Cut(run.Bytes[next-run.Offset:], []byte{0})
			text, next = append(text, part...), next+uint64(len(part))
			if ended {
				break
			}
		}
	}
	return text, sym.Defined && sym.ReadOnly
}

// inFrame builds a string on the stack, since a function cannot add to the module's data.
func (c *fitter) inFrame(text []byte) ir.Value {
	const word, log2Word = 4, 2
	text = append(text, make([]byte, word-len(text)%word)...)
	var order binary.ByteOrder = binary.LittleEndian
	if c.m.BigEndian {
		order = binary.BigEndian
	}
	slot := c.f.NewSlot(int64(len(text)), word)
	for i := 0; i < len(text); i += word {
		at := c.f.Addr(c.f.Insts[slot].Target(), int64(i))
		c.emit(ir.Inst{Op: ir.Store, Aux: log2Word, A: at, B: c.f.Const(ir.I32, int64(int32(order.Uint32(text[i:]))))})
	}
	return slot
}
