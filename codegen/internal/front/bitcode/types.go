package bitcode

// This file reads the table of types.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
)

// The records of types.
const (
	typeCount         = 1
	typeInteger       = 7
	typePointer       = 8
	typeArray         = 11
	typeVector        = 12
	typeLiteralStruct = 18
	typeStructName    = 19
	typeNamedStruct   = 20
	typeFunction      = 21
	typeOpaquePointer = 25
	typeTarget        = 26
)

// typeWords has the types that are one word, by their records.
var typeWords = map[uint64]string{
	2: "void", 3: "float", 4: "double", 5: "label", 6: "opaque", 10: "half", 13: "x86_fp80", 14: "fp128",
	15: "ppc_fp128", 16: "metadata", 17: "x86_mmx", 22: "token", 23: "bfloat", 24: "x86_amx",
}

type typeEntry struct {
	// t is nil for a type that is not supported. The fault is reported where it is used.
	t     *build.Type
	fault *build.Fault
	entity
	inProgress bool
}

func (d *decoder) readTypes(o *outline) {
	d.each(o, typeBlock, func() {
		if d.code != typeCount && d.code != typeStructName {
			d.types = append(d.types, typeEntry{entity: entity{d.code, d.start, slices.Clone(d.operands())}})
			d.checkCount(&d.stream, uint64(len(d.types)))
			d.spend(constantCost * len(d.ops))
		}
	})
	// Constants are of this type until their block says otherwise.
	d.types = append(d.types, typeEntry{entity: entity{code: typeInteger, ops: []uint64{32}}})
	for i := range d.types {
		d.resolve(&d.types[i])
	}
}

// resolve works out a type. With typed pointers, one may hold a struct that comes later.
func (d *decoder) resolve(e *typeEntry) {
	if e.t != nil || e.fault != nil {
		return
	}
	if e.inProgress {
		damagedAt(e.at, "this type holds itself")
	}
	build.CheckNesting(d.depth + 1)
	d.depth++
	e.inProgress = true
	e.fault = build.Catch(func() { e.t = d.makeType(&e.entity) })
	d.depth--
}

func (d *decoder) makeType(e *entity) *build.Type {
	op := func(i int) uint64 {
		if i >= len(e.ops) {
			damagedAt(e.at, lacksOperand)
		}
		return e.ops[i]
	}
	member := func(i int) *build.Type {
		if id := op(i); id < uint64(len(d.types)) {
			d.resolve(&d.types[id])
		}
		d.start = e.at
		return d.typeAt(op(i))
	}
	members := func(first int) (list []*build.Type) {
		for i := first; i < len(e.ops); i++ {
			list = append(list, member(i))
		}
		return list
	}
	switch e.code {
	case typeInteger:
		return d.m.Int(op(0))
	case typePointer:
		build.CheckAddressSpace(op(1))
		return d.m.Ptr
	case typeOpaquePointer:
		build.CheckAddressSpace(op(0))
		return d.m.Ptr
	case typeArray:
		return d.m.Array(op(0), member(1))
	case typeVector:
		if len(e.ops) > 2 && op(2) != 0 {
			build.RefuseScalable()
		}
		return d.m.Vector(op(0), member(1))
	case typeLiteralStruct, typeNamedStruct:
		return d.m.Struct(members(1), op(0) != 0)
	case typeFunction:
		return d.m.Func(member(1), members(2), op(0) != 0)
	case typeTarget:
		build.Fail("target extension types are not supported: add +nosve to -march or -mcpu")
	}
	if typeWords[e.code] == "" {
		d.failUnknown("the kind of type", e.code)
	}
	return d.m.Word(typeWords[e.code])
}

func (d *decoder) typeAt(id uint64) *build.Type {
	if id >= uint64(len(d.types)) || d.types[id].t == nil {
		d.failType(id)
	}
	return d.types[id].t
}

func (d *decoder) failType(id uint64) {
	if id >= uint64(len(d.types)) {
		d.damaged("a type is not defined")
	}
	build.Fail("%s", d.types[id].fault.Message)
}

// typ takes a type.
func (d *decoder) typ() *build.Type { return d.typeAt(d.take()) }

// functionType takes the type of a function.
func (d *decoder) functionType() *build.Type {
	t := d.typ()
	if t.Kind != build.Func {
		d.damaged("a function has the type of something else")
	}
	return t
}
