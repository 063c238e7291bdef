// Package valist fits the va_lists of a module that is written for no CPU in particular.
//
// A va_list is a pointer on some CPUs, and is passed by its value. On the others it is a
// structure, and is passed by its address. Such a module has picked one of the two, and a size.
package valist

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// listAt has the position of the list among the arguments of the C library's functions.
var listAt = map[string]int{
	"vprintf": 1, "vfprintf": 2, "vdprintf": 2, "vsprintf": 2, "vasprintf": 2, "vsnprintf": 3,
	"vscanf": 1, "vfscanf": 2, "vsscanf": 2, "vwprintf": 1, "vfwprintf": 2, "vswprintf": 3,
}

type fitter struct {
	m *ir.Module
	f *ir.Func
	// size is that of the CPU's list.
	size int64
	// lists has the slots that va_start or va_copy fills, and the sizes that they were given.
	lists map[int]int64
}

// Fit makes f suit the target's va_list.
func Fit(m *ir.Module, f *ir.Func) error {
	c := fitter{m: m, f: f, size: int64(m.VAListSize)}
	if !m.Portable || !slices.ContainsFunc(f.Insts, c.usesList) {
		return nil
	}
	c.lists = map[int]int64{}
	for _, in := range f.Insts {
		if in.Op != ir.VAStart && in.Op != ir.VACopy {
			continue
		}
		if slot, offset, ok := c.slotOf(in.A); ok && offset == 0 {
			c.lists[slot] = f.Slots[slot].Size
		} else if ok && offset+c.size > f.Slots[slot].Size {
			return refusal(in, "there is no room for it in its structure")
		}
	}
	for slot := range c.lists {
		s := &f.Slots[slot]
		s.Size, s.Align = max(s.Size, c.size), max(s.Align, int64(f.Pointer.Bytes()))
	}
	for b := range f.Blocks {
		var insts []ir.Value
		for _, v := range f.Blocks[b].Insts {
			var err error
			if insts, err = c.fit(insts, v); err != nil {
				return err
			}
		}
		f.Blocks[b].Insts = insts
	}
	return nil
}

func (c *fitter) usesList(in ir.Inst) bool {
	if in.Op == ir.Call {
		_, takesOne := c.listArgument(&in)
		return takesOne
	}
	return in.Op == ir.VAStart || in.Op == ir.VACopy || in.Op == ir.VAArg
}

func refusal(in ir.Inst, cause string) error {
	return &ir.Unsupported{Pos: in.Pos, Message: "this va_list is not the target's, and " + cause +
		": give it an alloca of its own, and use only va_start, va_copy and va_arg on that"}
}

func (c *fitter) slotOf(address ir.Value) (slot int, offset int64, ok bool) {
	in := &c.f.Insts[address]
	for ; in.Op == ir.Add && c.f.Insts[in.B].Op == ir.Const; in = &c.f.Insts[in.A] {
		offset += c.f.Insts[in.B].Int()
	}
	if in.Op != ir.Addr || in.Target().Kind() != isa.SlotTarget {
		return 0, 0, false
	}
	return in.Target().Index(), offset + in.Int(), true
}

// declaredSize is zero unless the address lies in a list.
func (c *fitter) declaredSize(address ir.Value) (size, offset int64) {
	if slot, offset, ok := c.slotOf(address); ok {
		return c.lists[slot], offset
	}
	return 0, 0
}

func (c *fitter) isPointer(size int64) bool { return size == int64(c.f.Pointer.Bytes()) }

// fit appends v, and what must come ahead of it.
func (c *fitter) fit(insts []ir.Value, v ir.Value) ([]ir.Value, error) {
	switch in := c.f.Insts[v]; in.Op {
	case ir.Load:
		size, offset := c.declaredSize(in.A)
		switch {
		case size == 0, size == c.size:
		case c.isPointer(size) && offset == 0 && in.Type == c.f.Pointer: // what stands for a structure is its address
			c.f.Insts[v] = ir.Inst{Op: ir.Add, Type: in.Type, A: in.A, B: c.f.Const(in.Type, 0), Pos: in.Pos}
		default:
			return nil, refusal(in, "its parts are read")
		}
	case ir.VAArg:
		if slot, offset, ok := c.slotOf(in.A); ok && offset+c.size > c.f.Slots[slot].Size {
			return nil, refusal(in, "it is copied as a pointer")
		}
	case ir.Call:
		if at, ok := c.listArgument(&in); ok && c.isPointer(c.size) && c.isAddress(c.f.Args(&in)[at]) {
			list := c.f.New(ir.Inst{
				Op: ir.Load, Type: c.f.Pointer, Aux: ir.Log2(c.f.Pointer.Bytes()), A: c.f.Args(&in)[at], Pos: in.Pos,
			})
			c.f.Args(&in)[at], insts = list, append(insts, list)
		}
	}
	return append(insts, v), nil
}

// listArgument returns the position of the list among the operands of a call of the library.
func (c *fitter) listArgument(call *ir.Inst) (at int, ok bool) {
	at, ok = listAt[c.m.Imported(c.f, call)]
	return 1 + at, ok && 1+at < len(c.f.Args(call))
}

// isAddress tells the address of a list from its value. For one that comes from elsewhere, the module's triple does.
func (c *fitter) isAddress(list ir.Value) bool {
	if size, _ := c.declaredSize(list); size != 0 {
		return true
	}
	if in := &c.f.Insts[list]; in.Op == ir.Load {
		if size, _ := c.declaredSize(in.A); size != 0 {
			return false
		}
	}
	return c.m.ListsByAddress
}
