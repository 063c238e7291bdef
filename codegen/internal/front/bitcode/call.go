package bitcode

// This file reads calls, invokes, landing pads and inline assembly.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

func (d *decoder) call() build.Value {
	const tail, mustTail, hasType, noTail, hasFastMath = 1, 1 << 14, 1 << 15, 1 << 16, 1 << 17
	attributes, marks := d.take(), d.take()
	var flags ir.Flags
	switch {
	case marks&hasType == 0:
		d.failUnknown("the form of call", marks)
	case marks&mustTail != 0:
		flags = build.TailFlags("musttail")
	case marks&tail != 0:
		flags = build.TailFlags("tail")
	case marks&noTail != 0:
		flags = build.TailFlags("notail")
	}
	if marks&hasFastMath != 0 {
		flags |= fastMath.of(d.take())
	}
	c, t := d.callSite(attributes, marks>>1, flags)
	if c.Global != nil && c.Global.IsIgnored() {
		return d.b.Ignored(t)
	}
	if flags&ir.MustTail != 0 && t.Variadic {
		build.Fail("forwarding variadic arguments is not supported")
	}
	return result(d.b.Call(c), t)
}

func (d *decoder) invoke() build.Value {
	const hasType = 1 << 13
	attributes, marks, normal, unwind := d.take(), d.take(), d.target(), d.target()
	if marks&hasType == 0 {
		d.failUnknown("the form of invoke", marks)
	}
	c, t := d.callSite(attributes, marks, 0)
	return result(d.b.Invoke(c, normal, unwind), t)
}

// result makes sure that a call gives a value just if its type says so, since later ones count on that.
func result(v build.Value, callee *build.Type) build.Value {
	build.RequireType(v, callee.Elem, "the result of the call")
	return v
}

// callSite takes what a call and an invoke have in common, and also returns the callee's type.
func (d *decoder) callSite(attributes, convention uint64, flags ir.Flags) (*build.Call, *build.Type) {
	c, t, bundle := &d.pending, d.functionType(), d.bundle
	*c = build.Call{Flags: flags, Type: t.Elem, Args: c.Args[:0]}
	if d.bundle = ""; t.Variadic {
		c.Type = t
	}
	setConvention(&c.Attrs, convention)
	callee := d.operand()
	if c.Global = d.global(callee.id); c.Global == nil {
		if c.Asm = d.asm(callee.id); c.Asm == nil {
			c.Address = d.use(callee)
		}
	}
	if c.Global == nil || !c.Global.IsIgnored() {
		build.CheckCallee(c.Global)
		d.arguments(c, t)
		if bundle != "" {
			build.RefuseBundle(bundle)
		}
	} else if kind := c.Global.RecordKind(); kind != build.NoRecord && d.b.Describing() {
		// An argument that is metadata counts back as a value does.
		d.debugRecord(kind, nil, d.relative)
	}
	param := func(i int) *build.ParamAttrs { return &c.Args[i].Attrs }
	d.attributeList(attributes).apply(&c.Attrs, &c.Result, len(c.Args), param)
	return c, t
}

func (d *decoder) arguments(c *build.Call, t *build.Type) {
	for _, param := range t.Fields {
		if param.Kind == build.Opaque && c.Global.TakesMetadata() {
			// Metadata has numbers of its own, but is written as a value would be.
			text, _ := d.stringOf(d.relative() + 1)
			c.Metadata = append(c.Metadata, text)
			continue
		}
		c.Args = append(c.Args, build.Arg{Value: d.value(param)})
	}
	if d.more() && !t.Variadic {
		d.damaged("a call has too many arguments")
	}
	for d.more() {
		c.Args = append(c.Args, build.Arg{Value: d.typedValue()})
	}
}

func (d *decoder) noteBundle() {
	d.operands()
	if tag := d.spelled(d.bundleTags, "the operand bundle", d.take()); d.bundle == "" {
		d.bundle = tag
	}
}

// asm returns nil if the value is not assembly.
func (d *decoder) asm(id uint64) *build.Asm {
	const alignsStack, intelDialect, unwinds = 1 << 1, 1 << 2, 1 << 3
	c, table := d.findConstant(id)
	if c == nil || c.code != constantAsm && c.code != constantUntypedAsm {
		return nil
	}
	d.spend(int(c.count))
	ops := table.operands(c)
	if c.code == constantAsm {
		ops.next()
	}
	flags := ops.next()
	switch {
	case flags&intelDialect != 0:
		build.Fail("inteldialect is not supported in assembly")
	case flags&unwinds != 0:
		build.Fail("unwind is not supported in assembly")
	}
	text := func() string { return string(ops.appendBytes(nil, ops.next())) }
	return &build.Asm{Text: text(), Constraints: text(), AlignStack: flags&alignsStack != 0}
}

func (d *decoder) landingPad() build.Value {
	t, cleanup := d.typ(), d.take() != 0
	var clauses []build.Clause
	for range d.take() {
		clauses = append(clauses, build.Clause{Filter: d.take() != 0, Value: d.typedValue()})
	}
	return d.b.LandingPad(t, cleanup, clauses)
}
