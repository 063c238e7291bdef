package isel

// This file starts the trail of debug information.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// statement is the line that the code being assembled belongs to.
type statement struct {
	number, line uint32
	scope        ir.ScopeID
}

// markFor returns the mark of an instruction of node b that stands for the source at pos.
func (s *Selector) markFor(b int, pos ir.Pos) uint32 {
	var m mach.Mark
	if pos.IsPoint() {
		m.Point = pos
	}
	if now := &s.statement; m.Point != 0 && s.nodes[b].edgeTo == ir.NoBlock {
		p := s.F.Debug.Point(pos)
		if p.Line != 0 && (p.Line != now.line || p.Scope != now.scope) {
			*now = statement{now.number + 1, p.Line, p.Scope}
		}
		if p.Line != 0 {
			m.Statement = now.number
		}
	}
	return s.Out.Trail.NewMark(m)
}

// listCarried finds the registers of the values that variables hold.
func (s *Selector) listCarried() {
	t := s.Out.Trail
	s.F.SettleOperands(func(v ir.Value) bool {
		return int(v) < len(s.values) && (s.values[v].reg != 0 || s.F.Insts[v].Op == ir.Param)
	})
	s.isNamed = workspace.Zeroed(s.isNamed, len(s.values))
	for _, o := range s.F.Debug.Operands {
		if o.Value == 0 || s.isNamed[o.Value] {
			continue
		}
		s.isNamed[o.Value] = true
		r := s.values[o.Value].reg
		r = s.names[s.names[r]]
		if r.IsVirtual() {
			t.Carried = append(t.Carried, mach.Carried{Reg: r, Value: o.Value})
		}
	}
	for i, place := range s.received {
		if v := s.params[i]; s.isNamed[v] && place != Elsewhere {
			s.describeParam(v, &s.F.Signature.Params[i], place)
		}
	}
}

func (s *Selector) describeParam(v ir.Value, part *ir.Part, place Place) {
	t, byValue := s.Out.Trail, part.Flags&ir.ByVal != 0
	switch word, size := int64(s.F.Pointer.Bytes()), int64(part.Type.Bytes()); {
	case place.Reg != 0 && !byValue && !part.IsChain():
		t.Add(t.At(isa.LabelTarget.At(0)), mach.Fact{To: mach.Holder(place.Reg), Value: v})
	case place.Reg == 0 && !s.Out.ReusesIncoming:
		if s.Module.BigEndian && size < word && place.Offset%word == 0 {
			place.Offset += word - size
		}
		t.Incoming = append(t.Incoming, mach.Incoming{Value: v, Offset: place.Offset, IsAddress: byValue})
	}
}
