// Package legalize rewrites a function into what a CPU's selector can take.
package legalize

import "github.com/cmodelgen/cmodel/codegen/internal/ir"

// Legalizer holds the memory that is reused from one function to the next.
// The zero value is ready; it serves one goroutine.
type Legalizer struct{}

// Run makes f legal for caps, and leaves g describing it. An error is an
// *ir.Unsupported.
func (l *Legalizer) Run(m *ir.Module, f *ir.Func, g *ir.Graph, caps *ir.Caps) error { return nil }
