package build

// This file lists the intrinsics, and checks calls against the list.

import (
	"cmp"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/front/meaning"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

type intrinsic struct {
	// shape has a letter for the result and then for each argument:
	//
	//	I F V  an integer or vector of them, a float or vector of them, any
	//	       vector: each capital is the same type wherever it stands
	//	e      the element of I, F or V
	//	n      an integer, or a vector of them if I, F or V is one
	//	b      i1, or a vector of them, likewise
	//	s k    a scalar integer, a constant one
	//	p v *  a pointer, void, anything
	shape string
	// lower is nil if a call means nothing here.
	lower func(b *Builder, c *Call) Value
}

var intrinsics = map[string]*intrinsic{
	"dbg": {}, "lifetime": {}, "assume": {}, "donothing": {}, "sideeffect": {}, "fake.use": {}, "pseudoprobe": {},
	"experimental.noalias.scope.decl": {}, "invariant.start": {}, "invariant.end": {}, "var.annotation": {},
	"codeview.annotation": {}, "va_end": {},

	"expect": firstArgument, "annotation": firstArgument, "ptr.annotation": firstArgument, "ssa.copy": firstArgument,
	"launder.invariant.group": firstArgument, "strip.invariant.group": firstArgument,
	"threadlocal.address": firstArgument, "arithmetic.fence": firstArgument,
	"is.constant": {"s*", isConstant}, "objectsize": {"spkkk", objectSize},
	"allow.runtime.check": {"s", always}, "allow.ubsan.check": {"sk", always},

	"smin": plain("III", ir.SMin), "smax": plain("III", ir.SMax), "umin": plain("III", ir.UMin), "umax": plain("III", ir.UMax),
	"sadd.sat": plain("III", ir.SAddSat), "uadd.sat": plain("III", ir.UAddSat),
	"ssub.sat": plain("III", ir.SSubSat), "usub.sat": plain("III", ir.USubSat),
	"sshl.sat": plain("III", ir.SShlSat), "ushl.sat": plain("III", ir.UShlSat),
	"fshl": plain("IIII", ir.FunnelLeft), "fshr": plain("IIII", ir.FunnelRight),
	"abs": plain("IIk", ir.Abs), "ctpop": plain("II", ir.PopCount), "bitreverse": plain("II", ir.BitReverse),
	"bswap": {"II", byteSwap}, "ctlz": countZeros(ir.LeadingZeros), "cttz": countZeros(ir.TrailingZeros),
	"sadd.with.overflow": withOverflow(ir.Add, ir.SAddOverflow), "uadd.with.overflow": withOverflow(ir.Add, ir.UAddOverflow),
	"ssub.with.overflow": withOverflow(ir.Sub, ir.SSubOverflow), "usub.with.overflow": withOverflow(ir.Sub, ir.USubOverflow),
	"smul.with.overflow": withOverflow(ir.Mul, ir.SMulOverflow), "umul.with.overflow": withOverflow(ir.Mul, ir.UMulOverflow),
	"scmp": threeWay(ir.SGT), "ucmp": threeWay(ir.UGT),

	"fabs": plain("FF", ir.FAbs), "sqrt": plain("FF", ir.Sqrt), "copysign": plain("FFF", ir.CopySign),
	"floor": plain("FF", ir.Floor), "ceil": plain("FF", ir.Ceil), "trunc": plain("FF", ir.FTrunc),
	"round": plain("FF", ir.Round), "roundeven": plain("FF", ir.RoundEven),
	"rint": plain("FF", ir.Rint), "nearbyint": plain("FF", ir.NearbyInt),
	"minnum": plain("FFF", ir.FMinNum), "maxnum": plain("FFF", ir.FMaxNum),
	"minimum": plain("FFF", ir.FMinimum), "maximum": plain("FFF", ir.FMaximum),
	"minimumnum": orderedNumber(ir.FMinimum), "maximumnum": orderedNumber(ir.FMaximum),
	"fma": plain("FFFF", ir.FMA), "fmuladd": plain("FFFF", ir.FMulAdd),
	"fptosi.sat": plain("nF", ir.FPToSISat), "fptoui.sat": plain("nF", ir.FPToUISat),
	"canonicalize": {"FF", canonicalize}, "is.fpclass": {"bFk", isFloatClass},
	"get.rounding": roundingMode, "flt.rounds": roundingMode,
	"convert.to.fp16": {"sF", toHalf}, "convert.from.fp16": {"Fs", fromHalf},

	"sin": libm("FF", "sin"), "cos": libm("FF", "cos"), "tan": libm("FF", "tan"),
	"asin": libm("FF", "asin"), "acos": libm("FF", "acos"), "atan": libm("FF", "atan"), "atan2": libm("FFF", "atan2"),
	"sinh": libm("FF", "sinh"), "cosh": libm("FF", "cosh"), "tanh": libm("FF", "tanh"),
	"exp": libm("FF", "exp"), "exp2": libm("FF", "exp2"), "exp10": libm("FF", "exp10"), "pow": libm("FFF", "pow"),
	"log": libm("FF", "log"), "log2": libm("FF", "log2"), "log10": libm("FF", "log10"),
	"ldexp": libm("FFn", "ldexp"), "powi": libm("FFs", "__powi"),
	"lround": toInteger(ir.Round), "llround": toInteger(ir.Round), "lrint": toInteger(ir.Rint), "llrint": toInteger(ir.Rint),
	"frexp": twoResults("frexp"), "modf": twoResults("modf"), "sincos": {"*F", sinCos},

	"memcpy": blockMove("vppsk", ir.MemCopy, 0), "memcpy.inline": blockMove("vppsk", ir.MemCopy, ir.MustInline),
	"memset": blockMove("vpssk", ir.MemSet, 0), "memset.inline": blockMove("vpssk", ir.MemSet, ir.MustInline),
	"memmove":        blockMove("vppsk", ir.MemMove, 0),
	"memcpy.element": unsupported, "memmove.element": unsupported, "memset.element": unsupported,
	"ptrmask": {"pps", pointerMask}, "load.relative": {"pps", loadRelative}, "prefetch": {"vpkkk", prefetch},
	"clear_cache": {"vpp", clearCache}, "thread.pointer": plain("p", ir.ThreadPointer),
	"stacksave": plain("p", ir.StackSave), "stackrestore": plain("vp", ir.StackRestore),
	"frameaddress": callerFrame(ir.FrameAddress), "returnaddress": callerFrame(ir.ReturnAddress),
	"eh.typeid.for":  {"sp", typeID},
	"eh.sjlj.setjmp": {"sp", setJump}, "eh.sjlj.longjmp": {"vp", longJump},
	"eh.unwind.init": {"v", saveRegisters}, "readcyclecounter": {"s", cycleCounter},
	// Code that makes code uses these under -fcf-protection.
	"x86.rdsspq":  assembled("II", meaning.X86, "rdsspq $0", "=r,0"),
	"x86.incsspq": assembled("vs", meaning.X86, "incsspq $0", "r"),
	"va_start":    {"vp", vaStart}, "va_copy": {"vpp", vaCopy},
	"init.trampoline": {"vppp", initTrampoline}, "adjust.trampoline": firstArgument,
	"gcroot": {"vpp", markRoot}, "gcread": {"ppp", gcRead}, "gcwrite": {"vppp", gcWrite},
	"trap": trap("v", 0), "ubsantrap": trap("vk", 0), "debugtrap": trap("v", 1),

	"vector.reduce.add": reduce("eI", ir.Add), "vector.reduce.mul": reduce("eI", ir.Mul),
	"vector.reduce.and": reduce("eI", ir.And), "vector.reduce.or": reduce("eI", ir.Or), "vector.reduce.xor": reduce("eI", ir.Xor),
	"vector.reduce.smin": reduce("eI", ir.SMin), "vector.reduce.smax": reduce("eI", ir.SMax),
	"vector.reduce.umin": reduce("eI", ir.UMin), "vector.reduce.umax": reduce("eI", ir.UMax),
	"vector.reduce.fadd": reduce("eeF", ir.FAdd), "vector.reduce.fmul": reduce("eeF", ir.FMul),
	"vector.reduce.fmin": reduce("eF", ir.FMinNum), "vector.reduce.fmax": reduce("eF", ir.FMaxNum),
	"vector.reduce.fminimum": reduce("eF", ir.FMinimum), "vector.reduce.fmaximum": reduce("eF", ir.FMaximum),
	"vector.reverse": {"VV", reverseLanes}, "experimental.vector.reverse": {"VV", reverseLanes},
	"vector.extract": {"*Vk", extractLanes}, "vector.insert": {"VV*k", insertLanes},
	"vector.partial.reduce.add": {"II*", partialSum}, "experimental.vector.partial.reduce.add": {"II*", partialSum},
	"experimental.cttz.elts": {"sIk", firstActiveLane}, "experimental.vector.extract.last.active": {"eVbe", lastActiveLane},
}

var roundingMode = &intrinsic{"s", func(b *Builder, c *Call) Value {
	return Value{c.Type, b.resize(ir.ZExt, c.Type.ssa, b.emit(ir.Inst{Op: ir.RoundingMode, Type: ir.I32}))}
}}

var unsupported = &intrinsic{}

func findIntrinsic(name string) *intrinsic { return cmp.Or(lookUp(intrinsics, name), unsupported) }

// lookUp drops the suffixes that spell types until the table has the name.
func lookUp[T any](table map[string]T, name string) (found T) {
	const longest = 100
	for name = name[len("llvm."):min(len(name), longest)]; name != ""; name = name[:max(strings.LastIndexByte(name, '.'), 0)] {
		if found, ok := table[name]; ok {
			return found
		}
	}
	return found
}

// CheckCallee refuses an unsupported intrinsic, whose arguments may not even be values. g may be nil.
func CheckCallee(g *Global) {
	if g != nil && g.intrinsic == unsupported {
		Fail("the intrinsic @%s is not supported", g.Name)
	}
}

// Ignored returns the result, of type t, of a call whose callee [Global.IsIgnored].
func (b *Builder) Ignored(t *Type) Value {
	if t.Kind == Func {
		t = t.Elem
	}
	if t.Kind == Void {
		return b.void()
	}
	return b.Undef(t)
}

func (b *Builder) callIntrinsic(c *Call) Value {
	in := c.Global.intrinsic
	if c.Type = c.resultType(); in.shape != "" && !b.hasShape(c, in.shape) {
		failShape(c)
	}
	return in.lower(b, c)
}

func failShape(c *Call) {
	Fail("the arguments or the result do not suit the intrinsic @%s", c.Global.Name)
}

func (b *Builder) hasShape(c *Call, shape string) bool {
	if len(shape) != len(c.Args)+1 || c.Type.unsupported != nil {
		return false
	}
	typeAt := func(i int) *Type {
		if i == 0 {
			return c.Type
		}
		return c.Args[i-1].Type
	}
	main := b.m.Void
	if i := strings.IndexAny(shape, "IFV"); i >= 0 {
		main = typeAt(i)
	}
	for i := range len(shape) {
		t, ok := typeAt(i), true
		alike := t.ssa.Lanes() == main.ssa.Lanes()
		switch shape[i] {
		case 'I':
			ok = t == main && t.scalar().Kind == Int
		case 'F':
			ok = t == main && t.scalar().Kind == Float
		case 'V':
			ok = t == main && t.Kind == Vector
		case 'e':
			ok = main.Kind == Vector && t == main.Elem
		case 'n':
			ok = alike && t.scalar().Kind == Int
		case 'b':
			ok = alike && t.scalar() == b.m.I1
		case 's':
			ok = t.Kind == Int
		case 'k':
			ok = t.Kind == Int && b.f.Insts[c.Args[i-1].id].Op == ir.Const
		case 'p':
			ok = t.Kind == Pointer
		case 'v':
			ok = t.Kind == Void
		}
		if !ok {
			return false
		}
	}
	return true
}

// immediate returns an argument whose letter is k.
func (b *Builder) immediate(arg *Arg) uint64 { return b.f.Insts[arg.id].Uint() }

// plain is an intrinsic that is one operation on its arguments, the constant ones aside.
func plain(shape string, op ir.Op) *intrinsic {
	n := len(strings.TrimRight(shape, "k")) - 1
	return &intrinsic{shape, func(b *Builder, c *Call) Value {
		var operands [3]ir.Value
		for i := range n {
			operands[i] = c.Args[i].id
		}
		return Value{c.Type, b.emit(ir.Inst{Op: op, Type: c.Type.ssa, A: operands[0], B: operands[1], C: operands[2]})}
	}}
}
