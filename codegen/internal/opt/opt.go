// Package opt improves a function before and after it is legalised.
package opt

import "github.com/cmodelgen/cmodel/codegen/internal/ir"

// Optimizer holds the memory that the passes reuse from one function to the
// next. The zero value is ready; it serves one goroutine.
type Optimizer struct{}

// Simplify improves f as it was read, and leaves g describing it.
func (o *Optimizer) Simplify(m *ir.Module, f *ir.Func, g *ir.Graph, caps *ir.Caps) {}

// Finish improves the legal function f, which stays legal, and leaves g describing it.
func (o *Optimizer) Finish(m *ir.Module, f *ir.Func, g *ir.Graph, caps *ir.Caps) {}
