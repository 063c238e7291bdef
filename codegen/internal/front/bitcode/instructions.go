package bitcode

// This file reads the record of each instruction.

import (
	"cmp"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// The records of a function.
const (
	functionBlocks        = 1
	instBinary            = 2
	instCast              = 3
	instExtractElement    = 6
	instInsertElement     = 7
	instShuffle           = 8
	instOldCompare        = 9
	instReturn            = 10
	instBranch            = 11
	instSwitch            = 12
	instInvoke            = 13
	instUnreachable       = 15
	instPhi               = 16
	instAlloca            = 19
	instLoad              = 20
	instVAArg             = 23
	instExtractValue      = 26
	instInsertValue       = 27
	instCompare           = 28
	instSelect            = 29
	instIndirectJump      = 31
	functionLocationAgain = 33
	instCall              = 34
	functionLocation      = 35
	instFence             = 36
	instResume            = 39
	instAtomicLoad        = 41
	instAddress           = 43
	instStore             = 44
	instAtomicStore       = 45
	instCmpXchg           = 46
	instLandingPad        = 47
	functionBundle        = 55
	instUnary             = 56
	instFreeze            = 58
	instAtomicRMW         = 59
	functionAddressUsers  = 60
	recordValue           = 61
	recordDeclare         = 62
	recordAssign          = 63
	recordSimpleValue     = 64
	recordLabel           = 65
	recordDeclareValue    = 66
)

var refusedInstructions = map[uint64]string{
	48: "cleanupret", 49: "catchret", 50: "catchpad", 51: "cleanuppad", 52: "catchswitch", 57: "callbr",
}

func (d *decoder) instruction() build.Value {
	switch b := d.b; d.code {
	case instLoad, instAtomicLoad:
		address := d.typedValue()
		return b.Load(d.typ(), address, d.access())
	case instStore, instAtomicStore:
		address := d.operand()
		return b.Store(d.typedValue(), d.use(address), d.access())
	case instAddress:
		return d.elementAddress()
	case instBinary:
		x := d.typedValue()
		y := d.value(x.Type)
		return d.binary(d.take(), d.optional(), x, y)
	case instCast:
		x, t := d.typedValue(), d.typ()
		return b.Convert(d.cast(d.take()), x, t)
	case instCompare, instOldCompare:
		x := d.typedValue()
		return d.compare(x, d.value(x.Type), d.take())
	case instBranch:
		then := d.target()
		if !d.more() {
			return b.Jump(then)
		}
		otherwise := d.target()
		return b.Branch(d.value(d.m.I1), then, otherwise)
	case instPhi:
		return d.phi()
	case instCall:
		return d.call()
	case instSelect:
		x, y := d.operand(), d.relative()
		condition, first := d.typedValue(), d.use(x)
		return b.Select(condition, first, d.use(operand{y, first.Type}))
	case instReturn:
		if !d.more() {
			return b.Return(build.Value{Type: d.m.Void})
		}
		return b.Return(d.typedValue())
	case instAlloca:
		return d.alloca()
	case instSwitch:
		return d.switchCases()
	}
	return d.rareInstruction()
}

func (d *decoder) rareInstruction() build.Value {
	switch b := d.b; d.code {
	case instUnreachable:
		return b.Unreachable()
	case instIndirectJump:
		return d.indirectJump()
	case instInvoke:
		return d.invoke()
	case instLandingPad:
		return d.landingPad()
	case instResume:
		return b.Resume(d.typedValue())
	case instUnary:
		x := d.typedValue()
		return d.unary(d.take(), x)
	case instFreeze:
		return b.Freeze(d.typedValue())
	case instExtractValue:
		return b.ExtractValue(d.typedValue(), d.rest())
	case instInsertValue:
		return b.InsertValue(d.typedValue(), d.typedValue(), d.rest())
	case instExtractElement:
		return b.ExtractElement(d.typedValue(), d.typedValue())
	case instInsertElement:
		x := d.typedValue()
		return b.InsertElement(x, d.value(cmp.Or(x.Type.Elem, x.Type)), d.typedValue())
	case instShuffle:
		x := d.typedValue()
		return b.ShuffleVector(x, d.value(x.Type), d.typedValue())
	case instVAArg:
		return b.VAArg(d.value(d.typ()), d.typ())
	case instFence:
		return b.Fence(d.ordering())
	case instAtomicRMW:
		return d.atomicRMW()
	case instCmpXchg:
		return d.cmpXchg()
	}
	build.RefuseInstruction(refusedInstructions[d.code])
	d.failUnknown("the instruction", d.code)
	return build.Value{}
}

// flagBits has the flags that each bit of an operand stands for.
type flagBits []ir.Flags

func flagsNamed(words string) (bits flagBits) {
	for word := range strings.FieldsSeq(words) {
		flags, _ := build.Flag(word)
		bits = append(bits, flags)
	}
	return bits
}

func (bits flagBits) of(operand uint64) (flags ir.Flags) {
	for i := 0; operand != 0 && i < len(bits); i, operand = i+1, operand>>1 {
		if operand&1 != 0 {
			flags |= bits[i]
		}
	}
	return flags
}

var (
	wrapping = flagsNamed("nuw nsw")
	exact    = flagsNamed("exact")
	fastMath = flagsNamed("fast nnan ninf nsz arcp contract afn reassoc")
)

var binaryOperators = [...]struct {
	integer, float ir.Op
	flags          flagBits
}{
	{ir.Add, ir.FAdd, wrapping}, {ir.Sub, ir.FSub, wrapping}, {ir.Mul, ir.FMul, wrapping},
	{ir.UDiv, 0, exact}, {ir.SDiv, ir.FDiv, exact}, {ir.URem, 0, nil}, {ir.SRem, ir.FRem, nil},
	{ir.Shl, 0, wrapping}, {ir.LShr, 0, exact}, {ir.AShr, 0, exact},
	{ir.And, 0, nil}, {ir.Or, 0, flagsNamed("disjoint")}, {ir.Xor, 0, nil},
}

func (d *decoder) binary(operator, flags uint64, x, y build.Value) build.Value {
	if operator >= uint64(len(binaryOperators)) {
		d.failUnknown("the operator", operator)
	}
	row, t := &binaryOperators[operator], x.Type
	if t.Kind == build.Vector {
		t = t.Elem
	}
	if t.Kind == build.Float && row.float != 0 {
		return d.b.Binary(row.float, fastMath.of(flags), x, y)
	}
	return d.b.Binary(row.integer, row.flags.of(flags), x, y)
}

func (d *decoder) unary(operator uint64, x build.Value) build.Value {
	if operator != 0 {
		d.failUnknown("the unary operator", operator)
	}
	return d.b.FNeg(x)
}

const castBits, castAddressSpace = 11, 12

var casts = [...]*build.Cast{
	build.Trunc, build.ZExt, build.SExt, build.FPToUI, build.FPToSI, build.UIToFP, build.SIToFP, build.FPTrunc,
	build.FPExt, build.PtrToInt, build.IntToPtr, castBits: build.Bitcast, castAddressSpace: nil, build.PtrToInt,
}

func (d *decoder) cast(number uint64) *build.Cast {
	if number == castAddressSpace {
		build.RefuseInstruction("addrspacecast")
	}
	if number >= uint64(len(casts)) {
		d.failUnknown("the conversion", number)
	}
	return casts[number]
}

const firstIntPredicate = 32

var predicates = []string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	firstIntPredicate: "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
}

func (d *decoder) compare(x, y build.Value, predicate uint64) build.Value {
	name := d.spelled(predicates, "the predicate", predicate)
	if predicate < firstIntPredicate {
		return d.b.FCmp(name, x, y)
	}
	return d.b.ICmp(name, x, y)
}

func (d *decoder) elementAddress() build.Value {
	d.take() // inbounds and its like
	t, address := d.typ(), d.typedValue()
	for d.more() {
		index := d.typedValue()
		d.values = append(d.values, index)
	}
	v := d.b.ElementAddress(t, address, d.values)
	d.values = d.values[:0]
	return v
}

// access takes what follows the operands of a load or a store.
func (d *decoder) access() build.Access {
	a := build.Access{Align: alignment(d.take(), build.KnownAlignment), Flags: d.volatile()}
	if d.code == instAtomicLoad || d.code == instAtomicStore {
		a.Flags |= d.ordering()
	}
	return a
}

func (d *decoder) volatile() ir.Flags {
	if d.take() != 0 {
		return ir.Volatile
	}
	return 0
}

var orderings = []string{1: "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}

func (d *decoder) ordering() ir.Flags {
	return build.Ordering(d.spelled(orderings, "the ordering", d.take()))
}

var updates = strings.Fields(`xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin
	uinc_wrap udec_wrap usub_cond usub_sat fmaximum fminimum`)

func (d *decoder) atomicRMW() build.Value {
	address, x, name := d.typedValue(), d.typedValue(), d.spelled(updates, "the atomic update", d.take())
	a := build.Access{Flags: d.volatile() | d.ordering()}
	d.take() // a narrower scope only allows weaker code
	a.Align = alignment(d.optional(), build.KnownAlignment)
	return d.b.AtomicRMW(name, address, x, a)
}

func (d *decoder) cmpXchg() build.Value {
	address, expected := d.typedValue(), d.typedValue()
	replacement := d.value(expected.Type)
	a := build.Access{Flags: d.volatile() | d.ordering()}
	d.take() // the scope
	a.Flags |= d.ordering()
	d.optional() // weak
	a.Align = alignment(d.optional(), build.KnownAlignment)
	return d.b.CmpXchg(address, expected, replacement, a)
}

func (d *decoder) alloca() build.Value {
	const lowAlignment, inAlloca, hasValueType, swiftError, highAlignment = 1<<5 - 1, 1 << 5, 1 << 6, 1 << 7, 7 << 8
	t, countType, id, flags := d.typ(), d.typ(), d.take(), d.take()
	switch {
	case flags&inAlloca != 0:
		build.Fail("inalloca is not supported")
	case flags&swiftError != 0:
		build.Fail("swifterror is not supported")
	case flags&hasValueType == 0:
		d.failUnknown("the form of alloca", flags)
	}
	build.CheckAddressSpace(d.optional())
	var count build.Value
	if n, _, ok := d.integer(id); !ok || n != 1 || countType != d.m.I32 {
		count = d.use(operand{id, countType})
	}
	return d.b.Alloca(t, count, alignment(flags&lowAlignment|flags&highAlignment>>3, build.Alignment))
}

func (d *decoder) phi() build.Value {
	t := d.typ()
	d.b.BeginPhi(t)
	// An odd operand at the end has flags.
	for range (len(d.ops) - 1) / 2 {
		id := uint32(d.nextValue - uint64(signed(d.take())))
		d.b.Incoming(d.use(operand{uint64(id), t}), d.target())
	}
	return d.b.EndPhi()
}

func (d *decoder) switchCases() build.Value {
	x, otherwise := d.value(d.typ()), d.target()
	for d.cases = d.cases[:0]; d.more(); {
		d.cases = append(d.cases, build.Case{Value: d.constant(d.take()), To: d.target()})
	}
	return d.b.Switch(x, otherwise, d.cases)
}

func (d *decoder) indirectJump() build.Value {
	address := d.value(d.typ())
	var targets []build.Local
	for d.more() {
		targets = append(targets, d.target())
	}
	return d.b.IndirectJump(address, targets)
}
