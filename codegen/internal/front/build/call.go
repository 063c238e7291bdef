package build

// This file builds calls, and the signatures that describe them.

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/front/meaning"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// Arg is an argument of a call.
type Arg struct {
	Value
	Attrs ParamAttrs
}

// Call describes a call.
type Call struct {
	// One of Global, Asm and Address says what is called.
	Global  *Global
	Asm     *Asm
	Address Value
	// Type is that of the function, or only that of its result.
	Type *Type
	Args []Arg
	// Metadata has the strings that follow them, if the callee [Global.TakesMetadata].
	Metadata []string
	Result   ParamAttrs
	Attrs    FuncAttrs
	// Flags may have Tail, MustTail and Contract.
	Flags ir.Flags
}

// TailFlags returns the flags that the word before "call" stands for.
func TailFlags(word string) ir.Flags {
	switch word {
	case "tail":
		return ir.Tail
	case "notail":
		return ir.NoTail
	case "musttail":
		return ir.Tail | ir.MustTail
	}
	return 0
}

// RefuseBundle refuses an operand bundle.
func RefuseBundle(tag string) { Fail("the operand bundle %q is not supported", tag) }

func (c *Call) resultType() *Type {
	if c.Type.Kind == Func {
		return c.Type.Elem
	}
	return c.Type
}

// fits reports whether the arguments are those that the function type t takes.
func (c *Call) fits(t *Type) bool {
	n := len(t.Fields)
	return (len(c.Args) == n || len(c.Args) > n && t.Variadic) &&
		slices.EqualFunc(c.Args[:n], t.Fields, func(arg Arg, param *Type) bool { return arg.Type == param })
}

func (c *Call) failArguments(t *Type) {
	callee, params := "the function", t.Fields
	if c.Global != nil {
		callee = "@" + c.Global.Name
	}
	for i, param := range params[:min(len(params), len(c.Args))] {
		RequireType(c.Args[i].Value, param, fmt.Sprintf("argument %d of %s", i+1, callee))
	}
	Fail("%s has the type %v, so it cannot take %d arguments", callee, t, len(c.Args))
}

// Call builds the call c, which it may change.
func (b *Builder) Call(c *Call) Value {
	if c.Type.Kind == Func && len(c.Metadata) == 0 && !c.fits(c.Type) {
		c.failArguments(c.Type)
	}
	if b.f.Attrs&ir.PreservesMost != 0 && c.Flags&ir.MustTail != 0 {
		Fail("a musttail call is not supported in a function with preserve_most")
	}
	if b.f.Attrs&ir.NoTailCalls != 0 && c.Flags&ir.MustTail == 0 {
		c.Flags &^= ir.Tail
	}
	b.f.Attrs |= c.Attrs.body & ir.NoMerge
	switch g := c.Global; {
	case c.Asm != nil:
		return b.inlineAsm(c)
	case g == nil:
	case g.intrinsic != nil:
		return b.callIntrinsic(c)
	default:
		c.Address = b.Address(g)
		if g.Form != Function {
			break
		}
		if g.isCopied() {
			c.Address.id = b.f.Addr(g.body, 0)
		}
		agrees := c.inherit(g)
		b.f.Attrs |= g.Attrs.body & ir.NoMerge
		if g.Defined && b.m.isOddMain(g) && g.Type.Elem.Kind != Void {
			Fail("@main cannot be called: its %v result becomes a 32-bit exit status", g.Type.Elem)
		}
		if g.cTypes != "" && b.libcFits(c) {
			return b.callLibc(c)
		}
		if !agrees && b.m.portable {
			c.checkAgainst(g)
		}
	}
	return b.call(c)
}

// inherit takes over what the declaration of the callee says. C may call a
// function with other types than it has, and then the call's own word stands.
func (c *Call) inherit(g *Global) (agrees bool) {
	c.Attrs.call |= g.Attrs.call
	c.Attrs.tailCC = g.Attrs.tailCC || c.Attrs.tailCC && !g.Defined && g.Name != "main"
	c.Attrs.win64 = c.Attrs.win64 || g.Attrs.win64
	g.Attrs.checkConvention()
	if c.resultType() != g.Type.Elem || !c.fits(g.Type) {
		return false
	}
	if c.Type.Kind != Func && len(g.Params) > 0 {
		c.Type = g.Type
	}
	c.Result.merge(&g.Result)
	c.Attrs.sizeFactors |= g.Attrs.sizeFactors
	for i := range g.Params {
		c.Args[i].Attrs.merge(&g.Params[i])
	}
	return true
}

// checkAgainst is for modules that no C compiler wrote, where a call that
// disagrees with its callee is a mistake, unless it only ignores the result.
func (c *Call) checkAgainst(g *Global) {
	if t := c.resultType(); t != g.Type.Elem && (t.Kind != Void || g.Type.Elem.IsAggregate()) {
		Fail("@%s returns %v, not %v", g.Name, g.Type.Elem, t)
	}
	if !c.fits(g.Type) {
		c.failArguments(g.Type)
	}
}

func (b *Builder) call(c *Call) Value {
	RequireType(c.Address, b.m.Ptr, "the callee")
	c.Attrs.checkConvention()
	if c.Attrs.win64 && meaning.Win64.RefusedOn()&b.m.target.CPU != 0 {
		Fail("%s", meaning.Win64.Refusal("calling convention"))
	}
	if c.Flags&ir.MustTail != 0 && (c.Attrs.win64 || b.f.Signature.Win64) {
		Fail("a musttail call is not supported with win64cc")
	}
	if c.Attrs.untracked && c.Global == nil && b.f.Attrs&ir.LandingPads != 0 {
		Fail("a call through a pointer with the attribute nocf_check is not supported under -fcf-protection=branch")
	}
	b.signature, b.values = b.signature[:0], append(b.values[:0], c.Address.id)
	for i := range c.Args {
		arg, flags := &c.Args[i], ir.PartFlags(0)
		if c.Type.Variadic && i >= len(c.Type.Fields) {
			flags = ir.Unnamed
		}
		if c.Attrs.sizeFactors>>i&1 != 0 && arg.Type.Kind == Int {
			flags |= ir.SizesResult
		}
		b.addParts(arg.Type, &arg.Attrs, flags)
		b.values = b.appendParts(b.values, arg.Value)
	}
	signature := c.Attrs.signature(b.f.Parts(b.signature...), c.Type.Variadic)
	signature.Results = b.resultParts(c.resultType(), &c.Result)
	b.f.Signatures = append(b.f.Signatures, signature)
	in := ir.Inst{Op: ir.Call, Flags: c.Flags&(ir.Tail|ir.MustTail|ir.NoTail) | c.Attrs.call, C: ir.Value(len(b.f.Signatures) - 1)}
	if c.resultType().Kind == Pointer {
		in.Flags |= c.Result.alias
	}
	return b.results(b.emit(b.f.WithArgs(in, b.values...)), c.resultType())
}

// results returns the value of type t that the instruction v gives.
func (b *Builder) results(v ir.Value, t *Type) Value {
	if t.Kind == Void {
		return b.void()
	}
	n := ir.Value(0)
	return b.mapLeaves(t, func(leaf *Type, _ uint64) ir.Value {
		n++
		return b.emit(ir.Inst{Op: ir.Result, Type: leaf.ssa, A: v, B: n - 1})
	})
}

// callExtern calls a function of the runtime.
func (b *Builder) callExtern(name string, result *Type, args ...Value) Value {
	c := Call{Address: Value{b.m.Ptr, b.f.Extern(name)}, Type: result}
	for _, arg := range args {
		c.Args = append(c.Args, Arg{Value: arg})
	}
	return b.call(&c)
}

func (b *Builder) resultParts(t *Type, attrs *ParamAttrs) []ir.Part {
	b.signature = b.signature[:0]
	if t.Kind != Void {
		b.addParts(t, attrs, 0)
	}
	return b.f.Parts(b.signature...)
}

// addParts adds a parameter or result to b.signature.
func (b *Builder) addParts(t *Type, attrs *ParamAttrs, flags ir.PartFlags) {
	if attrs.refused != "" {
		Fail("the parameter attribute %s is not supported", attrs.refused)
	}
	flags |= attrs.flags
	first := len(b.signature)
	if t.ssa != 0 {
		b.addPart(t, flags)
	} else {
		t.requireValues()
		b.grow(t.parts)
		if t.Kind == Array {
			flags |= ir.InArray
		}
		t.leaves(0, func(leaf *Type, _ uint64) { b.addPart(leaf, flags) })
	}
	switch {
	case flags&ir.ByVal != 0:
		if t.Kind != Pointer || attrs.Pointee == nil || !attrs.Pointee.sized || attrs.Pointee.size > math.MaxInt32 {
			Fail("byval needs a pointer, and the type of an object of under 2 GiB")
		}
		b.m.describeObject(&b.signature[first], attrs)
	case flags&ir.StructRet != 0 && t.Kind == Pointer:
		b.m.describeObject(&b.signature[first], attrs)
	case t.Kind == Array && t.parts > 0:
		part := &b.signature[first]
		part.Flags |= ir.ArrayStart
		part.Size, part.Align = uint32(t.size), cmp.Or(attrs.StackAlign, t.align.abi)
	}
}

func (b *Builder) addPart(t *Type, flags ir.PartFlags) {
	if t.Kind == Pointer {
		flags |= ir.IsPointer
	}
	b.signature = append(b.signature, ir.Part{Type: t.ssa, Source: t.ssa, Flags: flags, Pieces: 1})
}
