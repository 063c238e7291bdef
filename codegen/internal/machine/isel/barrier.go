package isel

import (
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// passThrough selects asm("" : "+r"(x)), which only hides x from optimisers, as a copy in any register.
func (s *Selector) passThrough(in *ir.Inst) bool {
	asm := &s.F.Asms[in.C]
	if strings.TrimSpace(asm.Text) != "" || len(asm.Operands) != 2 || asm.Variable || asm.Labels != 0 {
		return false
	}
	output, input := &asm.Operands[0], &asm.Operands[1]
	if output.Constraint != "r" || !output.Output || output.Indirect || input.TiedTo != 0 || input.Indirect {
		return false
	}
	x := s.F.Args(in)[0]
	isReal := func(clobber string) bool {
		return !slices.Contains([]string{"cc", "dirflag", "fpsr", "flags"}, clobber)
	}
	if t := s.Type(x); t != output.Type || t < ir.I8 || t > s.F.Pointer || slices.ContainsFunc(asm.Clobbers, isReal) {
		return false
	}
	if v := s.Result(0); v != 0 {
		s.MoveTo(s.Def(v), x)
	}
	return true
}
