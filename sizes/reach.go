package sizes

// How far a form reaches.

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/cmodelgen/cmodel/internal/grid"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// reach is the narrowest field of a form: what it holds, measured from where, between what bounds.
type reach struct {
	to       isa.RelocTarget
	from     isa.RelocOrigin
	min, max int64
	anywhere bool
}

// example returns a ladder's typical reference, with a target.
func example(l *models.Ladder) isa.Inst {
	ref, target := l.Example, isa.SymbolTarget.At(0)
	if l.Aim != nil {
		return l.Aim(ref, target)
	}
	ref.Target = target
	return ref
}

func reachOf(t *models.Target, insts []isa.Inst, cost models.Cost) reach {
	r := reach{min: cost.Min, max: cost.Max}
	narrowest := uint64(math.MaxUint64)
	for i := range insts {
		if insts[i].Target == 0 {
			continue
		}
		info := &t.CPU.Relocs[t.CPU.RelocOf(&insts[i])]
		if lo, hi := info.Field.Range(); info.To != isa.ToNothing && (r.to == isa.ToNothing || uint64(hi-lo) < narrowest) {
			r.to, r.from, narrowest = info.To, info.From, uint64(hi-lo)
		}
	}
	r.anywhere = bits.Len64(uint64(r.max-r.min)) >= int(t.AddressBits)
	if accepts := cost.Form.Accepts; r.anywhere && accepts != nil && accepts(-1) {
		// The field takes any address, and the form only some: those at the top are what counts.
		r.min, r.max, r.anywhere = -1, -1, false
		for r.min > cost.Min/2 && accepts(2*r.min) {
			r.min *= 2
		}
	}
	if r.to == isa.ToCallee {
		r.to = isa.ToSymbol
	}
	return r
}

// half returns the distance that a reach covers either way, give or take an instruction.
func (r reach) half() uint64 { return 1 << max(bits.Len64(uint64(r.max-r.min))-1, 0) }

func (r reach) String() string {
	if r.to == isa.ToNothing {
		return "-"
	}
	size, whole := grid.Bytes(r.half()), grid.Bytes(2*r.half())
	switch {
	case r.to == isa.ToVector:
		return "anywhere, by a vector"
	case r.to == isa.ToTPOffset || r.to == isa.ToDTPOffset:
		return either(r.anywhere, "any", whole+" of") + " TLS"
	case r.to != isa.ToSymbol:
		return "anywhere, by a slot" + either(r.anywhere, "", ", within "+size)
	case r.anywhere:
		return "anywhere"
	case r.from == isa.FromRegion:
		return "the same " + whole
	case r.from == isa.FromBase, r.from == isa.FromSecondBase:
		return "base ±" + size
	case r.from == isa.FromGOT || r.from == isa.FromGOTPage:
		return "GOT ±" + size
	case r.from != isa.FromZero:
		return "here ±" + size
	case r.min >= 0:
		return "the lowest " + whole
	case r.max < 0:
		return "the highest " + whole
	case r.max > -r.min:
		return fmt.Sprintf("the lowest %s, the highest %s", grid.Bytes(uint64(r.max+1)), grid.Bytes(uint64(-r.min)))
	}
	return size + " at each end"
}
