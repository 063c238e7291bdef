package build

import (
	"fmt"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// Module collects everything outside function bodies. A reader declares all
// globals, then gives them their contents, and then calls Finish.
type Module struct {
	Types
	notes
	out *ir.Module
	// portable says that the module was written for no CPU in particular.
	portable bool
	aliases  []*Global
	// functions are those that other modules can see.
	functions []*Global
	// mangles says that some name is of C++.
	mangles bool
	// These say that the module uses llvm.objectsize, and defines something as alwaysinline.
	asksSizes, forcesInlining bool
	// collects says that some function is on the shadow stack.
	collects bool
	// suffixes has the last number that made each name unique.
	suffixes map[string]int
	data     Data
}

// Header is what a module says about itself.
type Header struct {
	Name, Triple string
	// OwnLayout is the module's data layout. Target has the one to use.
	OwnLayout string
	Target    Target
}

// spareSymbols is room for those that the source does not name, such as labels and the stack guard.
const spareSymbols = 128

// NewModule starts a module that will have about the given number of globals.
func NewModule(h Header, source ir.Source, globals int) *Module {
	m := &Module{portable: h.OwnLayout == "", suffixes: map[string]int{}}
	m.notes = notes{target: h.Target, features: map[string]*FuncAttrs{}}
	m.Types.init(parseLayout(h.Target.Layout))
	m.out = &ir.Module{
		Name: h.Name, Triple: h.Triple, BigEndian: m.layout.bigEndian, Pointer: m.Ptr.ssa, Source: source,
		Symbols: make([]isa.Symbol, 0, globals+spareSymbols), ByName: make(map[string]isa.Target, globals),
		Callees: map[isa.Target]ir.Callee{}, Linkages: map[isa.Target]ir.Linkage{}, Portable: m.portable,
	}
	m.out.Prototypes, m.out.GCCVariadics = m.prototypes, strings.Contains(h.Triple, gccVariadicsVendor)
	m.data.Builder = m.NewBuilder(nil)
	return m
}

// SetAsm sets the module-level assembly.
func (m *Module) SetAsm(lines []string, pos ir.Pos) {
	if text := strings.Join(lines, "\n"); strings.TrimSpace(text) != "" {
		m.out.Asm, m.out.AsmPos = text+"\n", pos
	}
}

// NewLabel makes the symbol for a block of fn whose address is taken.
func (m *Module) NewLabel(fn *Global) isa.Target {
	if !fn.HasBody() {
		Fail("blockaddress needs a function with a body, and @%s has none", fn.Name)
	}
	return m.addSymbol(isa.Symbol{
		Name: m.unique("blockaddress"), Kind: isa.CodeLabel, Binding: isa.Private, Defined: true, Group: m.symbol(fn.target).Group,
	})
}

func (m *Module) symbol(t isa.Target) *isa.Symbol { return &m.out.Symbols[t.Index()] }

func (m *Module) addSymbol(s isa.Symbol) isa.Target {
	t := isa.SymbolTarget.At(len(m.out.Symbols))
	m.out.Symbols = append(m.out.Symbols, s)
	m.out.ByName[s.Name] = t
	return t
}

// unique returns stem with a number that no symbol has yet.
func (m *Module) unique(stem string) string {
	for {
		m.suffixes[stem]++
		if name := fmt.Sprint(stem, ".", m.suffixes[stem]); m.out.ByName[name] == 0 {
			return name
		}
	}
}

// SetAliasee says what the alias or ifunc g stands for. The value comes from [Module.Constants].
func (m *Module) SetAliasee(g *Global, v Value) {
	s := static{}
	if v.Type.Kind == Pointer {
		s = m.data.evaluate(v.id)
	}
	if s.plus == 0 || s.minus != 0 || !m.symbol(s.plus).Defined {
		Fail("@%s must stand for something that this module defines", g.Name)
	}
	symbol := m.symbol(g.target)
	symbol.Alias, symbol.AliasOffset = s.plus, s.number
	m.aliases = append(m.aliases, g)
}

// vectorPrefix starts the aliases that clang gives a handler for the 68000, after the number in its attribute.
// Nothing keeps two files from using one number.
const vectorPrefix = "__isr_"

// resolveAlias points g past other aliases.
func (m *Module) resolveAlias(g *Global) {
	s := m.symbol(g.target)
	for steps := 0; ; steps++ {
		base := m.symbol(s.Alias)
		if base.Alias == 0 || base.Kind == isa.IndirectCode {
			if s.Kind != isa.IndirectCode {
				s.Kind, s.ReadOnly, s.Group = base.Kind, base.ReadOnly, base.Group
			}
			if strings.HasPrefix(g.Name, vectorPrefix) && s.Binding == isa.Global {
				s.Binding = isa.Weak
			}
			if s.Kind == isa.IndirectCode && base.Kind == isa.IndirectCode {
				s.Alias = base.Alias
			}
			return
		}
		if steps == MaxNesting {
			FailAt(g.Pos, "the alias @%s leads back to itself, or through over %d others", g.Name, MaxNesting)
		}
		s.Alias, s.AliasOffset = base.Alias, s.AliasOffset+base.AliasOffset
	}
}

// Finish returns the module, which from now on does not change.
func (m *Module) Finish() *ir.Module {
	for _, g := range m.aliases {
		m.resolveAlias(g)
	}
	m.applyAnnotations()
	if m.collects {
		m.defineRootChain()
	}
	m.declareGuard()
	m.out.NeedsInlining = m.out.NeedsInlining || m.asksSizes && m.forcesInlining
	m.data = Data{}
	return m.out
}
