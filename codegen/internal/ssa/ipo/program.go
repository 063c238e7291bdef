// Package ipo optimises across the functions of a module that no optimiser has
// seen: it inlines, learns which variables never change, and drops what is unused.
//
// All bodies are read first, and then optimised with callees ahead of their
// callers. A function sees only those ahead of it in that order, and waits for
// them, so the result is the same however many run at once.
package ipo

import (
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/opt"
	"github.com/cmodelgen/cmodel/isa"
)

// Program holds the bodies of a module's functions, which go by their index in ir.Module.Funcs.
type Program struct {
	opt.Globals
	module *ir.Module
	funcs  []function
	// These are indexed by symbol. Bodies has one more than a function's index.
	bodies, calls []int32
	pinned        []bool
}

type function struct {
	body     *ir.Func
	mentions []mention
	// rank is the place in the order, from 1. Done is closed once the function has had its turn.
	rank int
	done chan struct{}
	// copied sums the sizes of the bodies that have been inlined into it, and into those.
	copied int
	summary
}

// mention is one use of a symbol.
type mention struct {
	symbol isa.Target
	use    opt.Use
}

// New starts on a module. The placed symbols say which can be preempted.
func New(m *ir.Module, placed []isa.Symbol) *Program {
	n := len(m.Symbols)
	p := &Program{
		Globals: opt.Globals{Symbols: m.Symbols, Uses: make([]opt.Use, n), Final: make([]bool, n), BigEndian: m.BigEndian},
		module:  m, funcs: make([]function, len(m.Funcs)), bodies: make([]int32, n), calls: make([]int32, n), pinned: make([]bool, n),
	}
	for i, decl := range m.Funcs {
		p.bodies[decl.Symbol.Index()], p.funcs[i].done = int32(i+1), make(chan struct{})
	}
	for i := range m.Symbols {
		s, linkage := &m.Symbols[i], m.Linkages[isa.SymbolTarget.At(i)]
		replaceable := s.Binding == isa.Weak || s.Binding == isa.Common || placed[i].Preemptible
		p.Final[i] = s.Defined && linkage&ir.SetOutside == 0 && (!replaceable || linkage&ir.OneDefinition != 0)
		// A linker script may gather what names its section.
		p.pinned[i] = s.Retained || s.Section != "" || s.Partner != 0 || linkage&(ir.Used|ir.SetOutside) != 0 ||
			s.Binding < isa.Local && linkage&ir.Discardable == 0
		if p.pinned[i] || s.Binding < isa.Local {
			p.Uses[i] = opt.Escapes
		}
	}
	for _, s := range slices.Concat(m.Constructors, m.Destructors) {
		p.pin(s.Func)
		p.pin(m.ByName[s.Group])
	}
	p.pinNamed(m.Asm)
	return p
}

func (p *Program) pin(symbol isa.Target) {
	if symbol != 0 {
		p.pinned[symbol.Index()], p.Uses[symbol.Index()] = true, opt.Escapes
	}
}

// pinNamed keeps what assembler text may refer to.
func (p *Program) pinNamed(text string) {
	isBreak := func(c rune) bool { return c < 0x80 && strings.ContainsRune(" \t\r\n,;:()[]{}+-*/#@%=\"", c) }
	for word := range strings.FieldsFuncSeq(text, isBreak) {
		// An immediate starts with a dollar on some CPUs, and a name with an underscore.
		word = strings.TrimLeft(word, "$")
		p.pin(p.module.ByName[word])
		p.pin(p.module.ByName[strings.TrimPrefix(word, "_")])
	}
}

// Keep takes a copy of the function that o is working on.
func (p *Program) Keep(index int, o *opt.Optimizer, body *ir.Func) {
	fn := &p.funcs[index]
	fn.body, fn.mentions = body, slices.Grow(fn.mentions[:0], len(body.Insts)/4)
	o.EachSymbolUse(func(symbol isa.Target, use opt.Use) { fn.mentions = append(fn.mentions, mention{symbol, use}) })
	if body.Personality != 0 {
		fn.mentions = append(fn.mentions, mention{body.Personality, opt.Escapes})
	}
	if fn.rank != 0 {
		fn.summary = summarize(body)
		// Another copy of the function may have stores that this one has lost.
		fn.readsOnly = p.Symbols[body.Symbol.Index()].Binding != isa.Weak && o.ReadsOnly()
	}
}

// Take returns a function's body, which the program forgets.
func (p *Program) Take(index int) *ir.Func {
	body := p.funcs[index].body
	p.funcs[index].body = nil
	return body
}

// Release ends a function's turn, whether or not it has been optimised.
func (p *Program) Release(index int) { close(p.funcs[index].done) }

// Order is called once all bodies are kept. It returns those of the given
// functions that can run, callees first.
func (p *Program) Order(funcs []int) (order []int) {
	for _, index := range funcs {
		for _, asm := range p.funcs[index].body.Asms {
			p.pinNamed(asm.Text)
		}
	}
	for i, live := range p.findLive() {
		if !live {
			continue
		}
		p.eachMention(i, func(m mention) {
			p.Uses[m.symbol.Index()] |= m.use
			if m.use == opt.Called {
				p.calls[m.symbol.Index()]++
			}
		})
		if body := int(p.bodies[i]) - 1; body >= 0 {
			order = p.visit(body, order)
		}
	}
	return order
}

// visit appends the functions that root leads to, in postorder.
func (p *Program) visit(root int, order []int) []int {
	const open = -1
	type frame struct{ index, next int }
	var stack []frame
	enter := func(index int) {
		if index >= 0 && p.funcs[index].rank == 0 && p.funcs[index].body != nil {
			p.funcs[index].rank, stack = open, append(stack, frame{index, 0})
		}
	}
	for enter(root); len(stack) > 0; {
		top := &stack[len(stack)-1]
		fn := &p.funcs[top.index]
		if top.next < len(fn.mentions) {
			top.next++
			enter(int(p.bodies[fn.mentions[top.next-1].symbol.Index()]) - 1)
			continue
		}
		order, stack = append(order, top.index), stack[:len(stack)-1]
		fn.rank = len(order)
	}
	return order
}

// eachMention visits what the definition of a symbol refers to.
func (p *Program) eachMention(symbol int, visit func(mention)) {
	escapes := func(t isa.Target) {
		if t != 0 {
			visit(mention{t, opt.Escapes})
		}
	}
	s := &p.Symbols[symbol]
	escapes(s.Alias)
	escapes(s.Partner)
	for _, ref := range s.Refs {
		escapes(ref.Target)
		escapes(ref.Minus)
	}
	if body := p.bodies[symbol] - 1; body >= 0 {
		for _, m := range p.funcs[body].mentions {
			visit(m)
		}
	}
}

// findLive marks the symbols that the object must define or name.
func (p *Program) findLive() []bool {
	// The members of a group live together, and so do a function and its labels.
	next, last := make([]int, len(p.Symbols)), map[string]int{}
	join := func(i, member int) { next[i], next[member] = next[member], next[i] }
	for i := range p.Symbols {
		next[i] = i
		if s := &p.Symbols[i]; s.Group != "" && s.Kind != isa.CodeLabel {
			if member, ok := last[s.Group]; ok {
				join(i, member)
			}
			last[s.Group] = i
		}
	}
	for i := range p.funcs {
		for b := 0; p.funcs[i].body != nil && b < len(p.funcs[i].body.Blocks); b++ {
			if body := p.funcs[i].body; body.Blocks[b].Symbol != 0 {
				join(body.Blocks[b].Symbol.Index(), body.Symbol.Index())
			}
		}
	}
	live := make([]bool, len(p.Symbols))
	var work []int
	need := func(i int) {
		for ; !live[i]; i = next[i] {
			live[i], work = true, append(work, i)
		}
	}
	for i, pinned := range p.pinned {
		if pinned {
			need(i)
		}
	}
	for len(work) > 0 {
		i := work[len(work)-1]
		work = work[:len(work)-1]
		p.eachMention(i, func(m mention) { need(m.symbol.Index()) })
	}
	return live
}

// Result is called once all functions have had their turn. It returns the
// module without what is unused, and those of the given functions that remain.
func (p *Program) Result(funcs []int) (*ir.Module, []int) {
	live, m := p.findLive(), *p.module
	m.Symbols = slices.Clone(m.Symbols)
	for i := range m.Symbols {
		switch s := &m.Symbols[i]; {
		case !s.Defined:
		case !live[i]:
			*s = isa.Symbol{Name: s.Name, Kind: s.Kind}
		case s.Kind == isa.Data && s.Alias == 0 && p.Uses[i]&(opt.Written|opt.Escapes) == 0 && len(s.Runs)+len(s.Refs) > 0:
			s.ReadOnly = true
		}
	}
	return &m, slices.DeleteFunc(slices.Clone(funcs), func(index int) bool { return !live[m.Funcs[index].Symbol.Index()] })
}
