package legalize_test

import (
	"bytes"
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/irtest"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/legalize"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/opt"
)

// bench builds functions that read operands from memory and write answers to it.
type bench struct {
	*testing.T
	irtest.CPU
	machine   irtest.Machine
	random    *rand.Rand
	legalizer legalize.Legalizer
	optimizer opt.Optimizer

	f      ir.Func
	g      ir.Graph
	block  ir.BlockID
	memory ir.Value
	size   int
	inputs []input
	floats []input
}

type input struct {
	t      ir.Type
	offset int
	choose func() *big.Int
}

func onEachCPU(t *testing.T, test func(b *bench)) {
	for _, cpu := range irtest.CPUs() {
		t.Run(cpu.Name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(1, 2))
			test(&bench{T: t, CPU: cpu, random: random, machine: irtest.Machine{BigEndian: cpu.Module.BigEndian, Random: random}})
		})
	}
}

func (b *bench) start() {
	b.f.Reset(b.Module.Pointer)
	b.f.Signature.Params = []ir.Part{{Type: b.f.Pointer, Source: b.f.Pointer, Pieces: 1}}
	b.block, b.size, b.inputs, b.floats = 0, 0, nil, nil
	b.memory = b.add(ir.Inst{Op: ir.Param, Type: b.f.Pointer})
}

func (b *bench) add(in ir.Inst) ir.Value { return b.f.Append(b.block, in) }

func (b *bench) end(in ir.Inst, succs ...ir.BlockID) {
	b.add(in)
	b.f.Blocks[b.block].Succs = append(b.f.Blocks[b.block].Succs, succs...)
}

// room returns the offset of size more bytes, aligned to 16.
func (b *bench) room(size int) int {
	offset := b.size
	b.size += (size + 15) &^ 15
	return offset
}

func (b *bench) at(offset int) ir.Value {
	return b.add(ir.Inst{Op: ir.Add, Type: b.f.Pointer, A: b.memory, B: b.f.Const(b.f.Pointer, int64(offset))})
}

// operand loads a value whose lanes come from choose, or are any if that is nil.
func (b *bench) operand(t ir.Type, choose func() *big.Int) ir.Value {
	if choose == nil {
		choose = func() *big.Int { return b.interesting(t.Elem()) }
	}
	offset := b.room(t.Bytes())
	b.inputs = append(b.inputs, input{t, offset, choose})
	if !t.IsInt() || t.Bits()%8 == 0 {
		return b.add(ir.Inst{Op: ir.Load, Aux: 4, Type: t, A: b.at(offset)})
	}
	// Going through a wider type leaves garbage above the value.
	wider := ir.Int(8 * t.Bytes())
	b.inputs[len(b.inputs)-1] = input{wider, offset, func() *big.Int {
		x := irtest.RandomBits(b.random, wider.Bits()-t.Bits())
		return x.Or(x.Lsh(x, uint(t.Bits())), choose())
	}}
	return b.add(ir.Inst{Op: ir.Trunc, Type: t, A: b.add(ir.Inst{Op: ir.Load, Aux: 4, Type: wider, A: b.at(offset)})})
}

func (b *bench) constant(t ir.Type, choose func() *big.Int) ir.Value {
	if choose == nil {
		choose = func() *big.Int { return b.interesting(t.Elem()) }
	}
	if t.IsVector() {
		lanes := make([]ir.Value, t.Lanes())
		same := b.random.IntN(2) == 0
		for i := range lanes {
			if lanes[i] = lanes[0]; i == 0 || !same {
				lanes[i] = b.constant(t.Elem(), choose)
			}
		}
		return b.add(b.f.WithArgs(ir.Inst{Op: ir.BuildVector, Type: t}, lanes...))
	}
	words := make([]uint64, (t.Bits()+63)/64)
	for i, x := 0, choose(); i < len(words); i, x = i+1, new(big.Int).Rsh(x, 64) {
		words[i] = new(big.Int).And(x, new(big.Int).SetUint64(1<<64-1)).Uint64()
	}
	if len(words) == 1 {
		return b.f.Const(t, int64(words[0]))
	}
	return b.f.WideConst(t, words)
}

func (b *bench) answer(v ir.Value) {
	t := b.f.Insts[v].Type
	offset := b.room(t.Bytes())
	if t.Kind() == ir.KindFloat {
		b.floats = append(b.floats, input{t: t, offset: offset})
	}
	b.add(ir.Inst{Op: ir.Store, Aux: 4, A: b.at(offset), B: v})
}

// interesting favours the values at which carries and roundings change.
func (b *bench) interesting(t ir.Type) *big.Int {
	n := t.Bits()
	x := irtest.RandomBits(b.random, 1+b.random.IntN(n))
	switch kind := b.random.IntN(6); {
	case t.IsFloat() && kind < 4:
		f := new(big.Float).SetInt(b.interesting(ir.Int(1 + b.random.IntN(140))))
		x = irtest.BitsOf(f.SetMantExp(f, -b.random.IntN(3)), t)
		return x.SetBit(x, n-1, b.random.UintN(2))
	case t.IsFloat() && kind == 4:
		return irtest.BitsOf([]*big.Float{nil, new(big.Float).SetInf(true), new(big.Float).SetInf(false)}[b.random.IntN(3)], t)
	case t.IsFloat() || kind == 0:
		return irtest.RandomBits(b.random, n)
	case kind == 1:
		x.Lsh(big.NewInt(1), uint(b.random.IntN(n)))
	case kind == 2:
		x.Lsh(big.NewInt(1), uint(min(n-1, 8<<b.random.IntN(6)-b.random.IntN(2))))
		x.Add(x, big.NewInt(b.random.Int64N(3)-1))
	case kind == 3:
		x.SetInt64(b.random.Int64N(12))
	}
	if b.random.IntN(3) == 0 {
		x.Neg(x)
	}
	return x.Mod(x, new(big.Int).Lsh(big.NewInt(1), uint(n)))
}

func (b *bench) below(n int) func() *big.Int {
	return func() *big.Int { return big.NewInt(int64(b.random.IntN(n))) }
}

// check ends the function, and runs it before and after each stage on the same memory.
func (b *bench) check(trials int, name ...any) {
	b.Helper()
	b.end(b.f.WithArgs(ir.Inst{Op: ir.Return}))
	b.g.Analyze(&b.f)
	require.NoError(b, ir.Verify(&b.f, &b.g))
	given := fmt.Sprintln(name...) + b.f.String()
	var before, after [][]byte
	b.machine.AccessAlign = 1
	for range trials {
		memory := irtest.RandomBits(b.random, 8*b.size).FillBytes(make([]byte, b.size))
		for _, in := range b.inputs {
			lanes := make(irtest.Datum, max(in.t.Lanes(), 1))
			for i := range lanes {
				lanes[i] = in.choose()
			}
			b.machine.Encode(memory[in.offset:], lanes, in.t)
		}
		before, after = append(before, memory), append(after, b.run(memory, given))
	}
	b.optimizer.Begin(&b.f, &b.g, &b.Caps)
	if b.random.IntN(2) == 0 {
		b.optimizer.Simplify()
		b.optimizer.StepPointers()
		require.NoError(b, ir.Verify(&b.f, &b.g), given)
	}
	require.NoError(b, b.legalizer.Run(&b.Module, &b.f, &b.g, &b.Caps), given)
	b.machine.AccessAlign = b.Caps.AccessAlign
	for stage := range 2 {
		if stage == 1 {
			b.optimizer.Renumber()
			b.optimizer.HoistInvariants()
			b.optimizer.Sink()
		}
		for _, err := range []error{ir.Verify(&b.f, &b.g), irtest.CheckLegal(&b.f, &b.g, &b.Caps)} {
			if err != nil {
				b.Fatalf("%v\n%s\nbecame\n%s", err, given, &b.f)
			}
		}
		for i := stage; i < trials; i += 1 + stage {
			if got := b.run(before[i], given); !bytes.Equal(got, after[i]) {
				b.Fatalf("stage %d\nfrom %x\nwant %x\ngot  %x\n%s\nbecame\n%s", stage, before[i], after[i], got, given, &b.f)
			}
		}
	}
}

// run returns the memory that the function leaves, with all NaNs made alike.
func (b *bench) run(memory []byte, given string) []byte {
	b.Helper()
	memory, err := b.machine.Run(&b.f, memory)
	if err != nil {
		b.Fatalf("%v\n%s\nbecame\n%s", err, given, &b.f)
	}
	for _, out := range b.floats {
		lanes := b.machine.Decode(memory[out.offset:], out.t)
		for i, lane := range lanes {
			lanes[i] = irtest.BitsOf(irtest.FloatOf(lane, out.t.Elem()), out.t.Elem())
		}
		b.machine.Encode(memory[out.offset:], lanes, out.t)
	}
	return memory
}
