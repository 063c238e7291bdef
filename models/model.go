package models

// This file chooses the form of each reference, and expands it.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/isa"
)

// Model is a code model, applied to the symbols of one module. It is safe for
// concurrent use, and must not be changed.
type Model struct {
	Target  *Target
	Options Options
	// Symbols are indexed by [isa.SymbolTarget]. Each that is defined has its
	// section, but for aliases, commons and labels. Preemptible is left set only
	// where the options allow it. The model may add some behind those that it was given.
	Symbols []isa.Symbol

	aliases []isa.Target // indexed as the symbols are
	bases   []sharedBase // likewise
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// New places the symbols of a module, which it copies.
func New(t *Target, o Options, symbols []isa.Symbol) (*Model, error) {
	o.Size, o.CPU = cmp.Or(o.Size, t.defaultSize), cmp.Or(o.CPU, t.cpus[0])
	switch {
	case o.Size > Kernel || o.Position > PIC:
		return nil, fmt.Errorf("model %d or position %d does not exist", o.Size, o.Position)
	case o.Size == Kernel && !t.hasKernel:
		return nil, fmt.Errorf("%s has no kernel model: its models are small, medium and large", t.Name)
	case o.Size == Kernel && o.Position != Fixed:
		return nil, errors.New("the kernel model has no position-independent code: compile with -fno-pic")
	case t.fixedOnly && o.Position != Fixed:
		return nil, fmt.Errorf("%s has no position-independent code: compile with -fno-pic", t.Name)
	case !slices.Contains(t.cpus, o.CPU):
		return nil, fmt.Errorf("unknown CPU %q for %s: the CPUs are %s", o.CPU, t.Name, strings.Join(t.cpus, ", "))
	}
	// Only the linker can tell whether code that moves has a base register.
	if o.Position != Fixed && (o.SmallData != AutoSmallData || !t.windowMoves) {
		o.SmallData = 0
	}
	m := &Model{Target: t.Spelled(o), Options: o, Symbols: slices.Clone(symbols)}
	for i := range m.Symbols {
		m.place(&m.Symbols[i])
	}
	m.joinDistances(symbols)
	m.findBases()
	m.addAliases()
	return m, nil
}

// Kind is what a reference does with its target. An [isa.Inst] gives the rest:
// Target, the offset in Imm, and registers.
type Kind uint8

const (
	// Address is R[0] = Target + Imm. The target may be thread-local.
	Address Kind = iota
	// Access is one of the CPU's instructions with a memory operand at
	// Target + Imm. The model supplies the addressing mode and its registers.
	Access
	// Call calls Target. Its Effects pass to the instruction that does.
	Call
	// TailCall jumps to Target, once the frame is down.
	TailCall
	// Base sets up the register that forms with NeedsBase read, once in a
	// function. The linker deletes it if none is left.
	Base
)

func (k Kind) String() string {
	return [...]string{"address", "access", "call", "tail call", "base"}[min(k, Base)]
}

// Cost describes what [Model.Expand] would make of a reference in f. Its
// registers should be real ones of the right kind, since they are encoded; which
// ones makes no difference.
//
// It returns false if no form takes the reference as it stands. Then take the
// Address with no offset, which always works, and go on from that register.
func (m *Model) Cost(f *isa.Func, kind Kind, ref isa.Inst) (Cost, bool) {
	site, ok := m.chooseKeeping(f, kind, ref, 0)
	if !ok {
		return Cost{}, false
	}
	s := scratches.Get().(*scratch)
	cost, err := m.Target.measure(s, m.Target.Form(&site), site.Reference)
	scratches.Put(s)
	cost.Clobbers &^= isa.Regs(ref.R[:]...)
	return cost, err == nil
}

// Expand appends the instructions for a reference to dst, and adds their site
// to f. They may be moved apart as far as their registers allow.
func (m *Model) Expand(dst []isa.Inst, f *isa.Func, kind Kind, ref isa.Inst) ([]isa.Inst, error) {
	return m.ExpandKeeping(dst, f, kind, ref, 0)
}

// ExpandKeeping is [Model.Expand] for code in which some of [Target.Scratch] may
// be live. A form that needs them then saves them, which costs nothing once the
// linker has shortened it. A call may change them all the same.
func (m *Model) ExpandKeeping(dst []isa.Inst, f *isa.Func, kind Kind, ref isa.Inst, live isa.RegSet) ([]isa.Inst, error) {
	site, ok := m.chooseKeeping(f, kind, ref, live)
	if !ok {
		return dst, fmt.Errorf("the %s model has no form for the %s of %q at offset %d",
			m.Options.Size, kind, m.symbol(f, ref.Target).Name, ref.Imm)
	}
	start := len(dst)
	dst = m.Target.Form(&site).build(dst, site.Reference)
	for i := start; i < len(dst); i++ {
		in := &dst[i]
		if i+1 < len(dst) && dst[i+1].Member == in.Member {
			in.Flags |= isa.Glued
		}
		in.Member = isa.MemberOf(len(f.Sites), in.Member.Part())
	}
	if len(dst) > start {
		last := &dst[len(dst)-1]
		last.Flags |= ref.Flags
		last.Effects = ref.Effects
	}
	f.Sites = append(f.Sites, site)
	return dst, nil
}

// Form returns the form of a site.
func (t *Target) Form(site *isa.Site) *Form { return &t.Ladders[site.Ladder].Forms[site.Rung] }

// Branch returns the ladder and the rung of a branch to a label, if it has other
// forms. An assembler climbs from there until the branch reaches.
func (m *Model) Branch(in *isa.Inst) (site isa.Site, ok bool) { return m.Target.branch(m, *in) }

func (m *Model) chooseKeeping(f *isa.Func, kind Kind, ref isa.Inst, live isa.RegSet) (isa.Site, bool) {
	site, ok := m.choose(f, kind, ref)
	if kind == Access {
		live |= isa.Regs(ref.R[:]...)
	}
	if ok && live&m.Target.Scratch != 0 {
		return m.Target.keeping(site)
	}
	return site, ok
}

func (m *Model) choose(f *isa.Func, kind Kind, ref isa.Inst) (isa.Site, bool) {
	ref.Flags, ref.Effects, ref.Member = 0, 0, 0
	if t := ref.Target; t.Kind() == isa.SymbolTarget && t.Index() < len(m.Symbols) {
		sym := &m.Symbols[t.Index()]
		site, ok := m.Target.choose(m, kind, sym, ref)
		if (kind == Call || kind == TailCall) && m.isNeighbour(f, sym) {
			site.Ladder, site.Rung = m.Target.directCalls, 0
		}
		if ok {
			m.useAlias(&site)
		}
		return site, ok
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.symbol = m.symbol(f, ref.Target)
	return m.Target.choose(m, kind, &s.symbol, ref)
}

// symbol describes any target as a symbol.
func (m *Model) symbol(f *isa.Func, t isa.Target) isa.Symbol {
	switch i := t.Index(); {
	case t.Kind() == isa.SymbolTarget && i < len(m.Symbols):
		return m.Symbols[i]
	case t.Kind() == isa.ExternTarget && i < len(f.Externs):
		return isa.Symbol{Name: f.Externs[i], Kind: isa.Code, Preemptible: m.Options.Position != Fixed}
	case t.Kind() == isa.ConstantTarget && i < len(f.Constants):
		return m.Constant(f.Constants[i])
	case t.Kind() == isa.TableTarget:
		return m.Table()
	}
	return isa.Symbol{Kind: isa.CodeLabel, Binding: isa.Private, Defined: true}
}

// LastingParts returns the set of a site's parts that it has in every form
// that the linker may choose.
func (m *Model) LastingParts(site *isa.Site) uint8 {
	lasting := ^uint8(0)
	if m.Options.NoRelax || site.Rung == 0 {
		return lasting
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	for i := range site.Rung {
		var parts uint8
		s.insts = m.Target.Ladders[site.Ladder].Forms[i].build(s.insts[:0], site.Reference)
		for k := range s.insts {
			parts |= 1 << s.insts[k].Member.Part()
		}
		lasting &= parts
	}
	return lasting
}
