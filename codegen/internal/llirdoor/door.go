// Package llirdoor reads a module built with github.com/llir/llvm.
package llirdoor

import (
	"errors"

	llir "github.com/llir/llvm/ir"

	"github.com/cmodelgen/cmodel/codegen/internal/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ir"
)

// Read reads m, which it never changes.
func Read(m *llir.Module, cfg build.Config) (*ir.Module, error) {
	return nil, errors.ErrUnsupported
}
