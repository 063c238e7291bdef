package ir

import (
	"fmt"
	"strings"
)

// String lists f for people to read. Constants stand where they are used.
func (f *Func) String() string {
	var out strings.Builder
	for b := range f.Blocks {
		block := &f.Blocks[b]
		if len(block.Insts) == 0 {
			continue
		}
		fmt.Fprintf(&out, "b%d:\n", b)
		for _, v := range block.Insts {
			out.WriteString("\t" + f.Format(v))
			if f.Insts[v].Op.IsTerminator() {
				for _, succ := range block.Succs {
					fmt.Fprintf(&out, " b%d", succ)
				}
			}
			out.WriteByte('\n')
		}
	}
	return out.String()
}

// Format spells the instruction v.
func (f *Func) Format(v Value) string {
	in := &f.Insts[v]
	var out strings.Builder
	if in.Type != Void {
		fmt.Fprintf(&out, "v%d: %v = ", v, in.Type)
	}
	out.WriteString(in.Op.String() + in.detail())
	if in.Op == Phi {
		for _, edge := range f.Edges(in) {
			fmt.Fprintf(&out, " [b%d %s]", edge.From, f.name(edge.Value))
		}
		return out.String()
	}
	f.Operands(in, func(operand *Value) { out.WriteString(" " + f.name(*operand)) })
	if in.Op == Switch || in.Op == TableJump {
		for _, c := range f.Cases(in) {
			fmt.Fprintf(&out, " [%s b%d]", f.name(c.Value), c.To)
		}
	}
	return out.String()
}

// detail spells the fields of in that are not values.
func (in *Inst) detail() string {
	var text string
	switch in.Op {
	case ICmp:
		text = fmt.Sprint(".", Cond(in.Aux))
	case Reduce:
		text = fmt.Sprint(".", Op(in.Aux))
	case Load, Store, MemCopy, MemMove, MemSet, Alloca:
		text = fmt.Sprint(".align", in.Align())
	case FCmp, AtomicRMW:
		text = fmt.Sprint(".", in.Aux)
	case Param, ThreadAddr, FrameAddress, ReturnAddress:
		text = fmt.Sprint(".", in.A)
	case Result:
		text = fmt.Sprint(".", in.B)
	}
	names := [...]string{"volatile", "atomic", "acquire", "release", "sequential", "nsw", "nuw", "exact",
		"disjoint", "zeroundef", "contract", "tail", "musttail", "noreturn", "twice", "cold"}
	switch in.Op {
	case Add:
		names[Log2(uint32(InObject))] = "inobject"
	case MemCopy, MemSet:
		names[Log2(uint32(MustInline))] = "inline"
	case Call, Param:
		names[Log2(uint32(Guarded))], names[Log2(uint32(NoThrow))] = "guarded", "nothrow"
		copy(names[Log2(uint32(ReadsOnly)):], []string{"readsonly", "noalias", "notail", "noinline", "inline"})
	}
	for bit, name := range names {
		if in.Flags>>bit&1 != 0 {
			text += "." + name
		}
	}
	return text
}

func (f *Func) name(v Value) string {
	switch in := &f.Insts[v]; in.Op {
	case Nop:
		return "_"
	case Const:
		return fmt.Sprintf("%d:%v", in.Int(), in.Type)
	case WideConst:
		return fmt.Sprintf("%#x:%v", f.Words(in), in.Type)
	case Undef:
		return fmt.Sprint("undef:", in.Type)
	case Addr:
		return fmt.Sprintf("@%#x%+d", uint32(in.Target()), in.Int())
	}
	return fmt.Sprint("v", v)
}
