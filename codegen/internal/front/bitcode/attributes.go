package bitcode

// This file reads the groups and lists of attributes, and calling conventions.

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/front/meaning"
)

// The forms of an attribute.
const (
	plainAttribute     = 0
	numberAttribute    = 1
	stringAttribute    = 3
	keyValueAttribute  = 4
	untypedAttribute   = 5
	typeAttribute      = 6
	rangeAttribute     = 7
	rangeListAttribute = 8
)

// What a group is for. The parameters follow the result.
const (
	resultSlot   = 0
	functionSlot = math.MaxUint32
)

// maxAttributes bounds a group, which every call that names it takes in.
const maxAttributes = 1 << 12

// attributeGroup has the attributes of a function, of its result or of one parameter.
type attributeGroup struct {
	slot     uint64
	function build.FuncAttrs
	param    build.ParamAttrs
	// fault is reported where the group is used.
	fault *build.Fault
}

// attributeList has the groups of a function or a call that say something, by rising slot.
type attributeList struct {
	function *build.FuncAttrs
	groups   []*attributeGroup
}

func (d *decoder) readAttributes(o *outline) {
	const listRecord, groupRecord = 2, 3
	groups := map[uint64]*attributeGroup{}
	d.each(o, attributeGroupBlock, func() {
		if d.operands(); d.code != groupRecord {
			d.failUnknown("the record of attributes", d.code)
		}
		id, g := d.take(), &attributeGroup{slot: d.take()}
		for n := 0; d.more(); n++ {
			if n == maxAttributes {
				build.Fail("a function or a parameter may have at most %d attributes", maxAttributes)
			}
			d.attribute(g)
		}
		groups[id] = g
	})
	d.attributes = make([]attributeList, 1)
	d.each(o, attributeListBlock, func() {
		if d.code != listRecord {
			d.failUnknown("the record of attributes", d.code)
		}
		var list attributeList
		for _, id := range d.operands() {
			switch g := groups[id]; {
			case g == nil || g.slot == functionSlot && list.function != nil:
				d.damaged("a group of attributes is not defined, or is one too many")
			case g.slot == functionSlot:
				list.function = &g.function
			case g.param != build.ParamAttrs{} || g.fault != nil:
				list.groups = append(list.groups, g)
			}
		}
		slices.SortFunc(list.groups, func(a, b *attributeGroup) int { return cmp.Compare(a.slot, b.slot) })
		for i := 1; i < len(list.groups); i++ {
			if list.groups[i].slot == list.groups[i-1].slot {
				d.damaged("a parameter has two groups of attributes")
			}
		}
		d.attributes = append(d.attributes, list)
		d.checkCount(&d.stream, uint64(len(d.attributes)))
	})
}

func (d *decoder) attribute(g *attributeGroup) {
	form := d.take()
	if form == stringAttribute || form == keyValueAttribute {
		key, value := d.terminatedText(), ""
		if form == keyValueAttribute {
			value = d.terminatedText()
		}
		if g.slot == functionSlot {
			g.function.AddString(key, value)
		}
		return
	}
	keyword := d.take()
	var value uint64
	switch form {
	case plainAttribute, untypedAttribute:
	case numberAttribute, typeAttribute:
		value = d.take()
	case rangeAttribute:
		skipRange(d.take(), d.take)
	case rangeListAttribute:
		for n, width := d.take(), d.take(); n > 0; n-- {
			skipRange(width, d.take)
		}
	default:
		d.failUnknown("the form of attribute", form)
	}
	if g.slot == functionSlot {
		addToFunction(&g.function, keywordRow(keyword, meaning.OnFunction), value)
		return
	}
	row := keywordRow(keyword, meaning.OnParameter)
	g.fault = cmp.Or(g.fault, build.Catch(func() { d.addToParameter(&g.param, row, form, value) }))
}

func keywordRow(number uint64, place meaning.Place) *meaning.Row {
	if row := meaning.NumberedKeyword(number, place); row != nil {
		return row
	}
	if row := meaning.NumberedKeyword(number, meaning.OnFunction|meaning.OnParameter); row != nil {
		return meaning.Unknown(row.Name)
	}
	return meaning.Unknown(fmt.Sprint("with the number ", number))
}

func addToFunction(a *build.FuncAttrs, row *meaning.Row, value uint64) {
	switch a.Add(row); row.Name {
	case "memory":
		// Each kind of memory has a bit for reading and one for writing. The top byte is a version.
		const writes = 0xaa_aaaa_aaaa_aaaa
		if value&writes == 0 {
			a.AddMemory("read")
		}
	case "allocsize":
		a.AddAllocSize(value >> 32)
		if count := uint32(value); count != math.MaxUint32 {
			a.AddAllocSize(uint64(count))
		}
	}
}

func (d *decoder) addToParameter(a *build.ParamAttrs, row *meaning.Row, form, value uint64) {
	switch a.Add(row); row.Name {
	case "align":
		a.Align = build.KnownAlignment(value)
	case "alignstack":
		a.StackAlign = build.Alignment(value)
	case "byval", "sret", "elementtype":
		if form == typeAttribute {
			a.Pointee = d.typeAt(value)
			a.Literal = d.types[value].code == typeLiteralStruct && !a.Pointee.Packed
		}
	}
}

func (d *decoder) terminatedText() string {
	first := d.taken
	for d.take() != 0 {
	}
	return text(d.ops[first : d.taken-1])
}

// skipRange steps over the bounds of a range of integers.
func skipRange(width uint64, take func() uint64) {
	words := uint64(2)
	if width > 64 {
		counts := take()
		words = counts>>32 + counts&math.MaxUint32
	}
	for range words {
		take()
	}
}

func (d *decoder) attributeList(id uint64) *attributeList {
	if id >= uint64(len(d.attributes)) {
		d.damaged("a list of attributes is not defined")
	}
	return &d.attributes[id]
}

// apply gives out the attributes of a function, its result, and those of its n parameters that param returns.
func (l *attributeList) apply(fn *build.FuncAttrs, result *build.ParamAttrs, n int, param func(int) *build.ParamAttrs) {
	if l.function != nil {
		fn.Merge(l.function)
	}
	for _, g := range l.groups {
		switch {
		case g.slot > uint64(n):
			return
		case g.fault != nil:
			build.Fail("%s", g.fault.Message)
		case g.slot == resultSlot:
			*result = g.param
		default:
			*param(int(g.slot - 1)) = g.param
		}
	}
}

// conventions has the names of those that compilers for these CPUs use.
var conventions = map[uint64]string{
	8: "fastcc", 9: "coldcc", 10: "ghccc", 13: "anyregcc", 14: "preserve_mostcc", 15: "preserve_allcc", 16: "swiftcc",
	17: "cxx_fast_tlscc", 18: "tailcc", 19: "cfguard_checkcc", 20: "swifttailcc", 21: "preserve_nonecc",
	64: "x86_stdcallcc", 65: "x86_fastcallcc", 70: "x86_thiscallcc", 77: "intel_ocl_bicc", 78: "x86_64_sysvcc",
	79: "win64cc", 80: "x86_vectorcallcc", 83: "x86_intrcc", 92: "x86_regcallcc", 97: "aarch64_vector_pcs",
	98: "aarch64_sve_vector_pcs", 101: "m68k_intrcc", 106: "m68k_rtdcc",
}

func setConvention(a *build.FuncAttrs, number uint64) {
	const mask = 1<<10 - 1
	if number &= mask; number == 0 {
		return
	}
	name := conventions[number]
	if name == "" {
		name = fmt.Sprint("cc", number)
	}
	a.SetConvention(name)
}
