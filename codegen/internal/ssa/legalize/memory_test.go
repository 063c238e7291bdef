package legalize_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

func TestUnalignedAccesses(t *testing.T) {
	onEachCPU(t, func(b *bench) {
		for _, t := range allTypes {
			b.start()
			for align := range uint8(4) {
				from, to := b.room(t.Bytes()+8), b.room(t.Bytes()+8)
				v := b.add(ir.Inst{Op: ir.Load, Aux: align, Type: t, A: b.at(from + 1<<align)})
				b.add(ir.Inst{Op: ir.Store, Aux: align, A: b.at(to + 1<<align), B: v})
				b.answer(v)
			}
			b.check(2, t)
		}
	})
}

func TestBlockMoves(t *testing.T) {
	onEachCPU(t, func(b *bench) {
		for size := range 140 {
			b.start()
			align, length := uint8(b.random.IntN(4)), b.f.Const(ir.I64, int64(size))
			at := func() ir.Value { return b.at(b.room(size+8) + 1<<align) }
			b.add(ir.Inst{Op: ir.MemCopy, Aux: align, A: at(), B: at(), C: length})
			for _, fill := range []ir.Value{b.operand(ir.I8, nil), b.f.Const(ir.I8, 0), b.f.Const(ir.I8, -3)} {
				b.add(ir.Inst{Op: ir.MemSet, Aux: align, A: at(), B: fill, C: length})
			}
			both := b.room(size + 16)
			b.add(ir.Inst{Op: ir.MemMove, Aux: align, A: b.at(both + 1<<align), B: b.at(both), C: length})
			b.check(2, size)
		}
	})
}

func TestBlockMovesThatMustNotCall(t *testing.T) {
	onEachCPU(t, func(b *bench) {
		for _, size := range []int{0, 1, 7, 33, 256, 263} {
			for align := range uint8(4) {
				b.start()
				at := func() ir.Value { return b.at(b.room(size+8) + 1<<align) }
				unknown := b.operand(ir.I64, func() *big.Int { return big.NewInt(int64(size)) })
				for _, length := range []ir.Value{b.f.Const(ir.I64, int64(size)), unknown} {
					b.add(ir.Inst{Op: ir.MemCopy, Aux: align, Flags: ir.MustInline, A: at(), B: at(), C: length})
					b.add(ir.Inst{Op: ir.MemSet, Aux: align, Flags: ir.MustInline, A: at(), B: b.operand(ir.I8, nil), C: length})
				}
				b.check(2, size)
				assert.Empty(b, b.f.Externs, size)
			}
		}
	})
}

func TestAtomics(t *testing.T) {
	const flags = ir.Atomic | ir.Acquire | ir.Release | ir.Sequential
	onEachCPU(t, func(b *bench) {
		for _, t := range []ir.Type{ir.I8, ir.I16, ir.I32, ir.I64, ir.I128, ir.F32, ir.F64} {
			b.start()
			at := func() ir.Value { return b.at(b.room(64) + t.Bytes()*b.random.IntN(4)) }
			first, last := ir.RMWXchg, ir.RMWUMin
			if t.IsFloat() {
				first, last = ir.RMWFAdd, ir.RMWFSub
			}
			for op := first; op <= last; op++ {
				b.answer(b.add(ir.Inst{Op: ir.AtomicRMW, Aux: uint8(op), Flags: flags, Type: t, A: at(), B: b.operand(t, nil)}))
			}
			align, address := map[int]uint8{8: 0, 16: 1, 32: 2, 64: 3, 128: 4}[t.Bits()], at()
			b.add(ir.Inst{Op: ir.Store, Aux: align, Flags: flags, A: address, B: b.operand(t, b.below(2))})
			if t.IsInt() {
				b.answer(b.add(ir.Inst{Op: ir.CmpXchg, Flags: flags, Type: t, A: address, B: b.operand(t, b.below(2)), C: b.operand(t, nil)}))
			}
			b.answer(b.add(ir.Inst{Op: ir.Load, Aux: align, Flags: flags, Type: t, A: address}))
			b.check(8, t)
		}
	})
}
