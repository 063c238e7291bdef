package build

// This file lowers the intrinsics that only one CPU's selector knows.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// findBuiltin returns the intrinsic of the target's own that is called name, or nil.
func findBuiltin(builtins []ir.BuiltinInfo, name string) *intrinsic {
	index := slices.IndexFunc(builtins, func(info ir.BuiltinInfo) bool { return info.Name == name[len("llvm."):] })
	if index < 0 {
		return nil
	}
	info := &builtins[index]
	return &intrinsic{lower: func(b *Builder, c *Call) Value {
		suits := func(arg Arg, t ir.Type) bool {
			if t == ir.Void {
				return arg.Type.Kind == Int && b.f.Insts[arg.id].Op == ir.Const
			}
			return arg.Type.ssa == t
		}
		if c.Type.ssa != info.Result || c.Type.ssa == 0 && c.Type.Kind != Void || !slices.EqualFunc(c.Args, info.Params, suits) {
			failShape(c)
		}
		args := make([]ir.Value, len(c.Args))
		for i := range args {
			args[i] = c.Args[i].id
		}
		return Value{c.Type, b.emit(b.f.WithArgs(ir.Inst{Op: info.Op, Aux: uint8(index), Type: info.Result}, args...))}
	}}
}
