package opt_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/front/reader"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/irtest"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/legalize"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/opt"
)

// subject is a function of one pointer, %p, on its way through the passes.
type subject struct {
	irtest.CPU
	loader    ir.Loader
	f         ir.Func
	g         ir.Graph
	optimizer opt.Optimizer
	legalizer legalize.Legalizer
}

func load(t *testing.T, cpu irtest.CPU, body string) *subject {
	t.Helper()
	layout := fmt.Sprintf("%s-p:%d:%[2]d", map[bool]string{false: "e", true: "E"}[cpu.Module.BigEndian], cpu.Module.Pointer.Bits())
	text := fmt.Sprintf("target datalayout = %q\ndeclare void @use(ptr)\ndefine void @f(ptr %%p) {\nentry:\n%s\n}\n", layout, body)
	module, err := reader.Read("test.ll", []byte(text), build.Config{})
	require.NoError(t, err)
	s := &subject{CPU: cpu, loader: module.Source.NewLoader()}
	require.NoError(t, s.loader.Load(0, &s.f, &s.g))
	return s
}

func (s *subject) simplify() {
	s.optimizer.Begin(&s.f, &s.g, &s.Caps)
	s.optimizer.Simplify()
	s.optimizer.StepPointers()
}

func (s *subject) legalize() error { return s.legalizer.Run(&s.Module, &s.f, &s.g, &s.Caps) }

func (s *subject) finish() {
	s.optimizer.Begin(&s.f, &s.g, &s.Caps)
	s.optimizer.Renumber()
	s.optimizer.HoistInvariants()
	s.optimizer.Sink()
}

// outline lists the operations of each block.
func (s *subject) outline() string {
	var blocks []string
	for _, b := range s.g.Order {
		var ops []string
		for _, v := range s.f.Blocks[b].Insts {
			ops = append(ops, s.f.Insts[v].Op.String())
		}
		blocks = append(blocks, strings.Join(ops, " "))
	}
	return strings.Join(blocks, " | ")
}

const countingLoop = `%i = alloca i32
	%n = load i32, ptr %p
	store i32 0, ptr %i
	br label %loop
loop:
	%old = load i32, ptr %i
	%square = mul i32 %n, %n
	%new = add i32 %old, %square
	store i32 %new, ptr %i
	store volatile i32 %new, ptr %p
	%again = icmp slt i32 %new, 100
	br i1 %again, label %loop, label %done
done:
	ret void`

func TestWhatIsLeft(t *testing.T) {
	for name, c := range map[string]struct{ body, want string }{
		"a variable and an invariant": {countingLoop, "param load mul jump | phi add store icmp branch | return"},
		"a slot whose address escapes": {`%x = alloca i32
			store i32 1, ptr %x
			call void @use(ptr %x)
			%v = load i32, ptr %x
			store i32 %v, ptr %p
			ret void`, "param store call load store return"},
		"a volatile slot": {`%x = alloca i32
			store volatile i32 1, ptr %x
			%v = load volatile i32, ptr %x
			%w = load volatile i32, ptr %x
			ret void`, "param store load load return"},
		"a repeated load and sum": {`%a = load i32, ptr %p
			%b = load i32, ptr %p
			%c = add i32 %a, 1
			%d = add i32 1, %b
			%e = mul i32 %c, %d
			store i32 %e, ptr %p
			ret void`, "param load add mul store return"},
		"a constant branch": {`br i1 true, label %yes, label %no
			yes: br label %join
			no: call void @use(ptr %p)
			br label %join
			join: %v = phi i32 [1, %yes], [2, %no]
			store i32 %v, ptr %p
			ret void`, "param store return"},
		"a conjunction through a phi": {`%a = load i32, ptr %p
			%first = icmp sgt i32 %a, 0
			br i1 %first, label %right, label %join
			right: %second = icmp slt i32 %a, 9
			br label %join
			join: %both = phi i1 [false, %entry], [%second, %right]
			br i1 %both, label %yes, label %done
			yes: store i32 0, ptr %p
			br label %done
			done: ret void`, "param load icmp branch | icmp branch | store jump | return"},
		"a division that must not be hoisted": {`%n = load i32, ptr %p
			br label %loop
			loop: call void @use(ptr %p)
			%q = udiv i32 7, %n
			store i32 %q, ptr %p
			br label %loop`, "param load jump | call udiv store jump"},
	} {
		s := load(t, irtest.CPUs()[0], c.body)
		s.simplify()
		require.NoError(t, s.legalize())
		s.finish()
		assert.NoError(t, ir.Verify(&s.f, &s.g), name)
		assert.Equal(t, c.want, s.outline(), name)
	}
}

func TestPassesDoNotAllocate(t *testing.T) {
	s := load(t, irtest.CPUs()[0], strings.Replace(countingLoop, "done:", `done:
		%wide = sext i32 %new to i128
		%q = sdiv i32 %new, 7
		store i128 %wide, ptr %p
		switch i32 %q, label %end [i32 1, label %loop i32 3, label %loop i32 5, label %loop]
	end:`, 1))
	reload := func() { _ = s.loader.Load(0, &s.f, &s.g) }
	assert.Equal(t, testing.AllocsPerRun(5, reload), testing.AllocsPerRun(5, func() {
		reload()
		s.simplify()
		_ = s.legalize()
		s.finish()
	}))
}

func TestRandomFunctionsKeepTheirMeaning(t *testing.T) {
	for seed := range 600 {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		cpus := irtest.CPUs()
		body := randomFunction(random)
		s := load(t, cpus[seed%len(cpus)], body)
		memory := irtest.RandomBits(random, 8*memorySize).FillBytes(make([]byte, memorySize))
		machine := irtest.Machine{BigEndian: s.Module.BigEndian, Random: random}
		want, err := machine.Run(&s.f, memory)
		require.NoError(t, err)
		for i, stage := range []func(){s.simplify, func() { require.NoError(t, s.legalize()) }, s.finish} {
			stage()
			require.NoError(t, ir.Verify(&s.f, &s.g), "seed %d, stage %d", seed, i)
			got, err := machine.Run(&s.f, memory)
			require.NoError(t, err)
			require.Equal(t, want, got, "seed %d, stage %d:\n%s\n%s", seed, i, body, &s.f)
		}
		require.NoError(t, irtest.CheckLegal(&s.f, &s.g, &s.Caps), "seed %d", seed)
	}
}
