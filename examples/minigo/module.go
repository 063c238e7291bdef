package main

// Types, constants, globals and the list of functions to translate.

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"

	goconstant "go/constant"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	ll "github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
	"golang.org/x/tools/go/ssa"
)

// A refusal unwinds the translator as a panic.
type refusal struct{ error }

type translator struct {
	module  *ir.Module
	files   *token.FileSet
	at      token.Pos
	globals map[ssa.Value]value.Value
	helpers map[string]*ir.Func
	// queue holds the functions that are called, and not yet translated.
	queue []*ssa.Function
}

func translate(pkg *ssa.Package) (_ *ir.Module, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fault.(refusal)
		}
	}()
	t := &translator{module: ir.NewModule(), files: pkg.Prog.Fset, globals: map[ssa.Value]value.Value{}, helpers: map[string]*ir.Func{}}
	body := t.module.NewFunc("main", ll.Void).NewBlock("")
	body.NewCall(t.function(pkg.Func("init")))
	body.NewCall(t.function(pkg.Func("main")))
	body.NewRet(nil)
	for i := 0; i < len(t.queue); i++ {
		t.define(t.queue[i])
	}
	return t.module, nil
}

func (t *translator) refuse(format string, args ...any) {
	panic(refusal{fmt.Errorf("%v: %s is not supported", t.files.Position(t.at), fmt.Sprintf(format, args...))})
}

func is(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

// stored returns the type that a value has in memory. All pointers are i8*,
// which makes recursive types easy.
func (t *translator) stored(typ types.Type) ll.Type {
	if typ.String() == "$ssa.deferStack" { // every function has one
		return ll.I8Ptr
	}
	var fields []ll.Type
	switch typ := types.Default(typ).Underlying().(type) {
	case *types.Pointer:
		return ll.I8Ptr
	case *types.Array:
		return ll.NewArray(uint64(typ.Len()), t.stored(typ.Elem()))
	case *types.Struct:
		for field := range typ.Fields() {
			fields = append(fields, t.stored(field.Type()))
		}
		return ll.NewStruct(fields...)
	case *types.Tuple:
		for field := range typ.Variables() {
			fields = append(fields, t.stored(field.Type()))
		}
		return ll.NewStruct(fields...)
	case *types.Basic:
		switch {
		case is(typ, types.IsBoolean):
			return ll.I1
		case is(typ, types.IsInteger):
			return ll.NewInt(8 * uint64(types.SizesFor("gc", "amd64").Sizeof(typ)))
		case is(typ, types.IsString):
			return ll.I8Ptr
		case typ.Kind() == types.Float32:
			return ll.Float
		case typ.Kind() == types.Float64:
			return ll.Double
		}
	}
	t.refuse("the type %v", typ)
	return nil
}

// isAggregate reports whether a value is handled through a pointer to a copy.
func isAggregate(typ ll.Type) bool { return ll.IsArray(typ) || ll.IsStruct(typ) }

// result returns the type that a function returns: a tuple unless there is just one.
func result(signature *types.Signature) types.Type {
	if signature.Results().Len() == 1 {
		return signature.Results().At(0).Type()
	}
	return signature.Results()
}

// function declares f. An aggregate result goes where a last parameter points.
func (t *translator) function(f *ssa.Function) *ir.Func {
	if t.globals[f] == nil {
		var params []*ir.Param
		for _, p := range f.Params {
			typ := t.stored(p.Type())
			if isAggregate(typ) {
				typ = ll.I8Ptr
			}
			params = append(params, ir.NewParam("", typ))
		}
		returned := t.stored(result(f.Signature))
		if f.Signature.Results().Len() == 0 {
			returned = ll.Void
		} else if isAggregate(returned) {
			returned, params = ll.Void, append(params, ir.NewParam("", ll.I8Ptr))
		}
		declared := t.module.NewFunc(fmt.Sprint(f.Name(), ".", len(t.queue)), returned, params...)
		declared.Linkage = enum.LinkageInternal
		t.globals[f], t.queue = declared, append(t.queue, f)
	}
	return t.globals[f].(*ir.Func)
}

func (t *translator) data(initial constant.Constant) value.Value {
	global := t.module.NewGlobalDef("", initial)
	global.Linkage = enum.LinkagePrivate
	return constant.NewBitCast(global, ll.I8Ptr)
}

func (t *translator) text(s string) value.Value {
	return t.data(constant.NewCharArrayFromString(s + "\x00"))
}

func (t *translator) global(g *ssa.Global) value.Value {
	if t.globals[g] == nil {
		t.globals[g] = t.data(constant.NewZeroInitializer(t.stored(pointee(g))))
	}
	return t.globals[g]
}

func pointee(pointer ssa.Value) types.Type {
	return pointer.Type().Underlying().(*types.Pointer).Elem()
}

func (t *translator) constant(c *ssa.Const) value.Value {
	switch typ := t.stored(c.Type()); {
	case isAggregate(typ):
		return t.data(constant.NewZeroInitializer(typ))
	case c.Value == nil:
		return constant.NewZeroInitializer(typ)
	case is(c.Type(), types.IsBoolean):
		return constant.NewBool(goconstant.BoolVal(c.Value))
	case is(c.Type(), types.IsString):
		if strings.Contains(goconstant.StringVal(c.Value), "\x00") {
			t.refuse("a string with a zero byte")
		}
		return t.text(goconstant.StringVal(c.Value))
	case is(c.Type(), types.IsFloat):
		return constant.NewFloat(typ.(*ll.FloatType), c.Float64())
	case is(c.Type(), types.IsUnsigned):
		return constant.NewInt(typ.(*ll.IntType), int64(c.Uint64()))
	default:
		return constant.NewInt(typ.(*ll.IntType), c.Int64())
	}
}

func sizeOf(typ ll.Type) value.Value {
	second := constant.NewGetElementPtr(typ, constant.NewNull(ll.NewPointer(typ)), constant.NewInt(ll.I32, 1))
	return constant.NewPtrToInt(second, ll.I64)
}
