package ir

// This file makes constants, and keeps equal ones the same Value.

import (
	"slices"

	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// Const returns the constant of the scalar type t with the value x, which for
// a float is its bits. Equal constants of up to 64 bits are the same Value.
func (f *Func) Const(t Type, x int64) Value {
	if bits := t.Bits(); bits <= 64 {
		return f.intern(Const, t, 0, SignExtend(x, bits))
	}
	words := slices.Repeat([]uint64{uint64(x >> 63)}, (t.Bits()+63)/64)
	words[0] = uint64(x)
	return f.WideConst(t, words)
}

// WideConst returns the constant of a scalar type of over 64 bits, given its
// words from the least significant up. Bits beyond the width mean nothing. Word
// 0 of a DoubleDouble is its larger double.
func (f *Func) WideConst(t Type, words []uint64) Value {
	return f.New(store(&f.words, Inst{Op: WideConst, Type: t}, words))
}

// Words returns the value of a WideConst.
func (f *Func) Words(in *Inst) []uint64 { return f.words[in.A : in.A+in.B] }

// HasWideConsts reports whether any WideConst has been made.
func (f *Func) HasWideConsts() bool { return len(f.words) > 0 }

// Undef returns an arbitrary value of type t. For an i1 it is false, since a
// register of garbage would be neither 0 nor 1.
func (f *Func) Undef(t Type) Value {
	if t == I1 {
		return f.Const(t, 0)
	}
	return f.intern(Undef, t, 0, 0)
}

// Addr returns the address of target, plus offset.
func (f *Func) Addr(target isa.Target, offset int64) Value {
	return f.intern(Addr, f.Pointer, Value(target), SignExtend(offset, f.Pointer.Bits()))
}

// NewSlot adds an object to the stack frame and returns its address.
func (f *Func) NewSlot(size, align int64) Value {
	f.Slots = append(f.Slots, Slot{Size: size, Align: align})
	return f.Addr(isa.SlotTarget.At(len(f.Slots)-1), 0)
}

// Extern returns the address of the function called name, whether or not the
// module mentions it.
func (f *Func) Extern(name string) Value {
	i := slices.Index(f.Externs, name)
	if i < 0 {
		i = len(f.Externs)
		f.Externs = append(f.Externs, name)
	}
	return f.Addr(isa.ExternTarget.At(i), 0)
}

// IntValue returns the value of v, sign-extended, if it is a Const.
func (f *Func) IntValue(v Value) (x int64, ok bool) {
	in := &f.Insts[v]
	return in.Int(), in.Op == Const
}

// constantTable is an open-addressed set of constants. A Go map here is the
// largest single cost of building a function.
type constantTable struct {
	buckets []Value
	count   int
}

const minConstantBuckets = 128

func (t *constantTable) reset() {
	t.buckets, t.count = workspace.Zeroed(t.buckets, minConstantBuckets), 0
}

func (f *Func) intern(op Op, t Type, a Value, x int64) Value {
	bucket := f.findConstant(op, t, a, x)
	if *bucket != 0 {
		return *bucket
	}
	v := f.New(Inst{Op: op, Type: t, A: a, B: Value(x), C: Value(x >> 32)})
	*bucket = v
	if f.constants.count++; 2*f.constants.count > len(f.constants.buckets) {
		f.indexConstants(4 * len(f.constants.buckets))
	}
	return v
}

func (f *Func) findConstant(op Op, t Type, a Value, x int64) *Value {
	buckets, insts := f.constants.buckets, f.Insts
	for i := Hash(op, t, a, x); ; i++ {
		bucket := &buckets[i&uint32(len(buckets)-1)]
		if in := &insts[*bucket]; *bucket == 0 || in.Int() == x && in.A == a && in.Type == t && in.Op == op {
			return bucket
		}
	}
}

// indexConstants builds the table afresh, with a number of buckets that is a power of two.
func (f *Func) indexConstants(buckets int) {
	f.constants.buckets = workspace.Zeroed(f.constants.buckets, buckets)
	for v := range f.Insts {
		if in := &f.Insts[v]; in.Op.IsConstant() && in.Op != WideConst {
			*f.findConstant(in.Op, in.Type, in.A, in.Int()) = Value(v)
		}
	}
}

// Hash mixes an instruction's operation, its type, its field A and its [Inst.Int].
func Hash(op Op, t Type, a Value, x int64) uint32 {
	const golden = 0x9e3779b97f4a7c15
	h := (uint64(op)<<56 ^ uint64(t)<<32 ^ uint64(a)) * golden
	h = (h ^ h>>32 ^ uint64(x)) * golden
	return uint32(h >> 32)
}
