package bitcode

// This file reads the records of variables, functions, aliases and ifuncs.

import (
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
)

// These spell the numbers of a global's record as [build.Global.Qualify] takes them. A gap is no valid number.
var (
	linkages = []string{
		0: "default", 2: "appending", 3: "internal", 7: "extern_weak", 8: "common", 9: "private",
		12: "available_externally", 16: "weak", 17: "weak_odr", 18: "linkonce", 19: "linkonce_odr",
		// Older numbers, which writers other than LLVM keep to.
		1: "weak", 4: "linkonce", 10: "weak_odr", 11: "linkonce_odr",
	}
	visibilities    = []string{"default", "hidden", "protected"}
	unnamedAddrs    = []string{"default", "unnamed_addr", "local_unnamed_addr"}
	preemptions     = []string{"default", "dso_local"}
	initializations = []string{"default", "externally_initialized"}
	comdatKinds     = []string{1: "any", "exactmatch", "largest", "nodeduplicate", "samesize"}
)

func (d *decoder) spelled(words []string, what string, number uint64) string {
	if number >= uint64(len(words)) || words[number] == "" {
		d.failUnknown(what, number)
	}
	return words[number]
}

func (d *decoder) qualify(g *build.Global, words []string) {
	g.Qualify(d.spelled(words, "the qualifier", d.optional()))
}

func (d *decoder) setAsm(asm string) { d.m.SetAsm([]string{strings.TrimSuffix(asm, "\n")}, 0) }

// revisit makes e the record in hand, and takes its name.
func (d *decoder) revisit(o *outline, e *entity) (name string) {
	d.start, d.code, d.ops, d.taken = e.at, e.code, append(d.ops[:0], e.ops...), 0
	offset, size := d.take(), d.take()
	if n := uint64(len(o.names)); offset > n || size > n-offset {
		d.damaged("a name lies outside the string table")
	}
	d.spend(int(size))
	return o.names[offset:][:size]
}

// declareGlobals returns the order in which IR text has them, and for each its initialiser or aliasee plus one.
func (d *decoder) declareGlobals(o *outline) (order []int, contents []uint64) {
	for i := range o.comdats {
		name := d.revisit(o, &o.comdats[i])
		o.groups = append(o.groups, build.ComdatGroup(name, d.spelled(comdatKinds, "the kind of COMDAT", d.take())))
	}
	order, contents = make([]int, 0, len(o.globals)), make([]uint64, len(o.globals))
	for _, code := range [...]uint64{moduleVariable, moduleAlias, moduleIFunc, moduleFunction} {
		for i := range o.globals {
			if o.globals[i].code == code {
				order = append(order, i)
			}
		}
	}
	for _, i := range order {
		g, e := &d.globals[i], &o.globals[i]
		g.Name = d.revisit(o, e)
		g.Pos = posOf(e.at)
		d.subject = g.Pos
		switch e.code {
		case moduleVariable:
			contents[i] = d.variable(o, g)
		case moduleFunction:
			d.declareFunction(o, g)
			continue
		default:
			contents[i] = d.alias(g) + 1
		}
		d.m.Declare(g)
	}
	if unclaimed := o.blocks[functionBlock]; len(unclaimed) > 0 {
		damagedAt(unclaimed[0].start, "a body has no function")
	}
	return order, contents
}

// listed takes the number of an entry of a list, which counts from one.
func (d *decoder) listed(list []string) string {
	n := d.optional()
	if n == 0 {
		return ""
	}
	if n > uint64(len(list)) {
		d.damaged("a section, a COMDAT or a collector is not defined")
	}
	d.spend(len(list[n-1]))
	return list[n-1]
}

// alignment turns an exponent plus one into bytes, and zero into zero.
func alignment(code uint64, check func(uint64) uint32) uint32 {
	if code == 0 {
		return 0
	}
	return check(1 << min(code-1, 63))
}

func (d *decoder) threadModel(g *build.Global) {
	const initialExec = 3
	model := d.optional()
	g.ThreadLocal, g.StaticTLS = model != 0, model >= initialExec
}

// refuse takes an operand that must be zero.
func (d *decoder) refuse(what string) {
	if d.optional() != 0 {
		build.Fail("%s is not supported", what)
	}
}

func (d *decoder) partition() {
	d.optional() // the offset of its name
	d.refuse("partition")
}

func (d *decoder) variable(o *outline, g *build.Global) (initializer uint64) {
	const isConstant, hasValueType, memoryTagged = 1, 2, 4
	g.Type = d.typ()
	flags := d.take()
	if flags&hasValueType == 0 {
		d.failUnknown("the form of variable", flags)
	}
	build.CheckAddressSpace(flags >> 2)
	initializer = d.take()
	g.Constant, g.Defined = flags&isConstant != 0, initializer != 0
	d.qualify(g, linkages)
	g.Align = alignment(d.take(), build.Alignment)
	g.Section = d.listed(o.sections)
	d.qualify(g, visibilities)
	d.threadModel(g)
	d.qualify(g, unnamedAddrs)
	d.qualify(g, initializations)
	d.optional() // dllimport or dllexport
	g.Group = d.listed(o.groups)
	d.attributeList(d.optional()).apply(&g.Attrs, &g.Result, 0, nil)
	d.qualify(g, preemptions)
	d.partition()
	if d.optional()&memoryTagged != 0 {
		build.Fail("sanitize_memtag is not supported")
	}
	d.refuse("code_model")
	return initializer
}

func (d *decoder) declareFunction(o *outline, g *build.Global) {
	g.Form, g.Type = build.Function, d.functionType()
	setConvention(&g.Attrs, d.take())
	g.Defined = d.take() == 0
	d.qualify(g, linkages)
	d.spend(constantCost * len(g.Type.Fields))
	g.Params = make([]build.ParamAttrs, len(g.Type.Fields))
	param := func(i int) *build.ParamAttrs { return &g.Params[i] }
	d.attributeList(d.take()).apply(&g.Attrs, &g.Result, len(g.Params), param)
	g.Align = alignment(d.take(), build.Alignment)
	g.Section = d.listed(o.sections)
	d.qualify(g, visibilities)
	g.Collector = d.listed(o.collectors)
	d.qualify(g, unnamedAddrs)
	d.refuse("prologue")
	d.optional() // dllimport or dllexport
	g.Group = d.listed(o.groups)
	d.refuse("prefix")
	fn := body{global: g, personality: d.optional()}
	d.qualify(g, preemptions)
	build.CheckAddressSpace(d.optional())
	d.partition()
	if d.m.Declare(g); !g.Defined {
		return
	}
	blocks := &o.blocks[functionBlock]
	if len(*blocks) == 0 {
		d.damaged("a function lacks its body")
	}
	fn.block, *blocks = (*blocks)[0], (*blocks)[1:]
	if g.HasBody() {
		// Weights are in bytes of text, of which there is about one for two bits.
		d.m.AddBody(g, int((fn.end-fn.start)/2))
		d.bodies = append(d.bodies, fn)
	}
}

// alias also reads an ifunc.
func (d *decoder) alias(g *build.Global) (aliasee uint64) {
	g.Form, g.Type, g.Defined = build.IFunc, d.typ(), true
	build.CheckAddressSpace(d.take())
	aliasee = uint64(uint32(d.take()))
	d.qualify(g, linkages)
	d.qualify(g, visibilities)
	if d.code == moduleAlias {
		g.Form = build.Alias
		d.optional() // dllimport or dllexport
		d.threadModel(g)
		d.qualify(g, unnamedAddrs)
	}
	d.qualify(g, preemptions)
	d.partition()
	return aliasee
}

// fill gives g the contents that have that number plus one, if it has any.
func (d *decoder) fill(g *build.Global, contents uint64) {
	if contents == 0 {
		return
	}
	d.b = d.m.Constants()
	if g.Form == build.Variable {
		d.m.Initialize(g, func(out *build.Data) { d.initializer(out, contents-1, g.Type, 0) })
	} else {
		d.m.SetAliasee(g, d.constant(contents-1))
	}
}
