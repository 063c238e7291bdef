// Package build turns the parts of an LLVM module into the compiler's SSA form.
//
// The readers of text, bitcode and llir only take their input apart. All that
// gives it meaning is here, once: types and their layout, symbols and
// initialisers, the lowering of instructions and intrinsics, and the checks.
package build

import (
	"github.com/cmodelgen/cmodel/codegen/internal/front/meaning"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// Config says how to read a module.
type Config struct {
	// Choose is called once, with the module's own triple and data layout,
	// either of which may be empty. If it is nil, the module's own layout is used.
	Choose func(triple, layout string) (Target, error)
}

// Target is what a module is read for.
type Target struct {
	Layout string
	CPU    meaning.CPUs
	// Foreign says that the module's target features are those of another family.
	Foreign    bool
	Trampoline ir.Trampoline
	// Jumps is nil if the CPU lacks __builtin_setjmp.
	Jumps func(shadowStack bool) ir.Jumps
	// NoUnwinder says that the CPU has no unwind tables, so that nothing can throw.
	NoUnwinder bool
	// Builtins are the intrinsics of its own.
	Builtins []ir.BuiltinInfo
}

// Target settles the target. Its error is that of cfg.Choose.
func (cfg *Config) Target(triple, layout string) (Target, error) {
	if cfg.Choose == nil {
		return Target{Layout: layout}, nil
	}
	return cfg.Choose(triple, layout)
}
