// Package reader reads LLVM IR text.
package reader

import (
	"errors"

	"github.com/cmodelgen/cmodel/codegen/internal/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ir"
)

// Read reads the module in text, which must not change while the module is in use.
func Read(fileName string, text []byte, cfg build.Config) (*ir.Module, error) {
	return nil, errors.ErrUnsupported
}
