package build

// This file turns globals into symbols.

import (
	"cmp"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/front/meaning"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// Form tells the kinds of global apart.
type Form uint8

// The forms.
const (
	Variable Form = iota
	Function
	Alias
	IFunc
)

// Global is a variable, function, alias or ifunc. A reader fills it in and
// passes it to [Module.Declare].
type Global struct {
	// Name is empty for a global that has only a number.
	Name string
	Pos  ir.Pos
	Form Form
	// Type is that of the contents, or of the function.
	Type *Type
	// Defined says that there is a body or an initialiser.
	Defined     bool
	Constant    bool
	ThreadLocal bool
	// StaticTLS says that the thread-local model is initial exec or local exec.
	StaticTLS bool
	Align     uint32
	Section   string
	// Group is the name of the COMDAT.
	Group string
	// Collector is the name after gc.
	Collector string

	Attrs  FuncAttrs
	Result ParamAttrs
	Params []ParamAttrs

	binding    isa.Binding
	visibility isa.Visibility
	// external says that the linkage rules an initialiser out.
	external bool
	// borrowed says that the definition is a copy of one elsewhere.
	borrowed    bool
	local       bool
	unnamedAddr bool
	unnamedHere bool // local_unnamed_addr
	linkage     ir.Linkage
	// optimized says that g has a mark that only LLVM's optimiser makes.
	optimized bool

	// target is zero for the globals that are only notes to the compiler.
	target isa.Target
	// body is the symbol of a function's code, which is target unless it is copied.
	body      isa.Target
	intrinsic *intrinsic
	entry     *ir.Entry
	// cTypes is the entry in libcTypes, if calls must be fitted to it.
	cTypes string
	// annotation is the attribute that the text of such a note names.
	annotation string
}

// Qualify notes a linkage, visibility or the like, and reports whether word is one.
func (g *Global) Qualify(word string) bool {
	switch word {
	case "private":
		g.binding = isa.Private
	case "internal":
		g.binding = isa.Local
	case "weak":
		g.binding = isa.Weak
	case "weak_odr":
		g.binding, g.linkage = isa.Weak, ir.OneDefinition
	case "linkonce":
		g.binding, g.linkage = isa.Weak, ir.Discardable
	case "linkonce_odr":
		g.binding, g.linkage = isa.Weak, ir.Discardable|ir.OneDefinition
	case "externally_initialized":
		g.linkage |= ir.SetOutside
	case "local_unnamed_addr":
		g.optimized, g.unnamedHere = true, true
	case "extern_weak":
		g.binding, g.external = isa.Weak, true
	case "external":
		g.external = true
	case "common":
		g.binding = isa.Common
	case "available_externally":
		g.borrowed = true
	case "hidden":
		g.visibility = isa.Hidden
	case "protected":
		g.visibility = isa.Protected
	case "dso_local":
		g.local = true
	case "unnamed_addr":
		g.unnamedAddr = true
	case "thread_local":
		g.ThreadLocal = true
	case "appending", "default", "dso_preemptable", "dllimport", "dllexport":
	default:
		return false
	}
	return true
}

// IsExternal reports whether the linkage says that a variable has no initialiser.
func (g *Global) IsExternal() bool { return g.external }

// Symbol returns that of a global that has been declared, or zero if it is only a note to the compiler.
func (g *Global) Symbol() isa.Target { return g.target }

// HasBody reports whether g is a function that this module must compile.
func (g *Global) HasBody() bool {
	return g.Form == Function && g.Defined && (!g.borrowed || g.isCopied())
}

// isCopied reports whether calls of g go to a local copy of a body that is defined elsewhere. A C library's
// headers put their checks in such bodies, which the real definitions lack.
func (g *Global) isCopied() bool { return g.borrowed && g.Attrs.call&ir.MustInline != 0 }

// IsIgnored reports whether calls of g, and their arguments, mean nothing here.
func (g *Global) IsIgnored() bool {
	return g.intrinsic != nil && g.intrinsic != unsupported && g.intrinsic.lower == nil
}

// ComdatGroup returns the group for the members of a COMDAT with the given selection kind.
func ComdatGroup(name, kind string) string {
	switch kind {
	case "any":
		return strings.Clone(name)
	case "nodeduplicate", "noduplicates":
		return ""
	}
	Fail("ELF has no COMDAT of the kind %s", kind)
	return ""
}

// Intrinsic returns the intrinsic called name, which needs no declaration, or nil.
func Intrinsic(name string) *Global {
	if !strings.HasPrefix(name, "llvm.") {
		return nil
	}
	return &Global{Name: name, Form: Function, intrinsic: findIntrinsic(name)}
}

// Declare gives g its symbol.
func (m *Module) Declare(g *Global) {
	switch reserved := strings.HasPrefix(g.Name, "llvm."); {
	case reserved && g.Form == Function:
		if g.Defined {
			Fail("@%s cannot have a body: names that start with llvm. are intrinsics", g.Name)
		}
		g.intrinsic = cmp.Or(findBuiltin(m.notes.target.Builtins, g.Name), findIntrinsic(g.Name))
		m.asksSizes = m.asksSizes || strings.HasPrefix(g.Name, "llvm.objectsize")
		m.out.UsesVAStart = m.out.UsesVAStart || strings.HasPrefix(g.Name, "llvm.va_start")
		return
	case g.Form == Variable && (g.Section == "llvm.metadata" || isList(g.Name)):
		m.out.TakesUnnamedStruct = m.out.TakesUnnamedStruct || strings.Contains(g.Name, takesStructMark)
		return
	}
	m.addGlobal(g)
	if g.linkage != 0 {
		m.out.Linkages[g.target] = g.linkage
	}
	m.out.Optimized = m.out.Optimized || g.optimized
	m.notePrototype(g)
	if g.Form == Function {
		// Start-up code calls main as C does.
		g.Attrs.tailCC = g.Attrs.tailCC && g.Name != "main"
		if !g.Defined && returnsTwice(g.Name) {
			g.Attrs.call |= ir.ReturnsTwice
		}
		m.collects = m.collects || g.HasBody() && g.Collector == shadowStack
		m.noteCallee(g)
		m.nameBody(g)
	} else {
		g.Attrs.check(m)
	}
}

func (m *Module) nameBody(g *Global) {
	g.body = g.target
	m.forcesInlining = m.forcesInlining || g.Defined && g.Attrs.call&ir.MustInline != 0
	if g.Defined && g.isCopied() {
		name := m.unique(m.symbol(g.target).Name + ".inline")
		g.body = m.addSymbol(isa.Symbol{Name: name, Kind: isa.Code, Binding: isa.Local, Defined: true})
		m.out.NeedsInlining = true
	}
}

func (m *Module) addGlobal(g *Global) {
	s := m.describe(g)
	if m.portable && g.Form == Function && !g.Defined {
		g.cTypes = libcTypes[s.Name]
	}
	g.target = m.out.ByName[s.Name]
	if g.target == 0 {
		g.target = m.addSymbol(s)
		return
	}
	// Builders of modules repeat names, and expect what LLVM's API does.
	switch earlier := m.symbol(g.target); {
	case s.IsLocal():
		s.Name = m.unique(s.Name)
		g.target = m.addSymbol(s)
	case earlier.IsLocal():
		earlier.Name = m.unique(s.Name)
		m.out.ByName[earlier.Name] = g.target
		g.target = m.addSymbol(s)
	case earlier.Kind != s.Kind && g.Form != Alias && earlier.Defined == s.Defined, earlier.Defined && s.Defined:
		Fail("@%s is defined twice", g.Name)
	case s.Defined:
		*earlier = s
	}
}

func (m *Module) describe(g *Global) isa.Symbol {
	if g.HasBody() {
		g.Section = cmp.Or(g.Section, g.Attrs.text(meaning.TextSection))
	}
	s := isa.Symbol{
		// The prefix asks that the name be left as it is.
		Name:    strings.Clone(strings.TrimPrefix(g.Name, "\x01")),
		Binding: g.binding, Visibility: g.visibility, Defined: g.Defined && !g.borrowed,
		Align: uint64(g.Align), Section: strings.Clone(g.Section),
	}
	if s.Name == "" {
		s.Name, s.Binding = m.unique("unnamed"), isa.Private
	}
	switch {
	case strings.Contains(s.Name, "\x00") || strings.Contains(s.Section, "\x00") || strings.Contains(g.Group, "\x00"):
		Fail("a name cannot hold a zero byte")
	case s.Defined:
		s.Group = g.Group
	case s.IsLocal() || s.Binding == isa.Common:
		Fail("@%s has no definition, so its linkage must be external or extern_weak", g.Name)
	}
	s.Preemptible = !s.IsLocal() && s.Visibility == isa.Visible && !g.local
	switch {
	case g.Form == IFunc:
		s.Kind = isa.IndirectCode
	case g.Type.Kind == Func && g.Form != Variable:
		s.Mergeable = g.unnamedAddr || g.unnamedHere
		if s.Kind = isa.Code; s.Align > maxCodeAlign {
			Fail("a function may be aligned to at most %d bytes", maxCodeAlign)
		}
	default:
		m.describeData(g, &s)
	}
	if s.Binding == isa.Common && g.Form != Variable {
		Fail("only a variable can be common")
	}
	return s
}

func (m *Module) describeData(g *Global, s *isa.Symbol) {
	if g.ThreadLocal {
		s.Kind, s.StaticTLS = isa.ThreadData, g.StaticTLS
	}
	s.Size, s.ReadOnly, s.Mergeable = g.Type.size, g.Constant, g.Constant && g.unnamedAddr
	if !s.Defined || g.Form != Variable {
		s.Align = uint64(cmp.Or(g.Align, g.Type.align.abi, 1))
		return
	}
	m.requireFits(g.Type.size)
	g.Type.requireSize()
	s.Align = uint64(cmp.Or(g.Align, impliedAlignment(g.Type)))
}

// impliedAlignment is what LLVM gives a variable that states none. Its
// optimiser counts on it when it marks accesses as aligned.
func impliedAlignment(t *Type) uint32 {
	const large = 16
	if t.size > large {
		return max(t.align.preferred, large)
	}
	return t.align.preferred
}

func (m *Module) requireFits(size uint64) {
	if size > ir.Mask(m.layout.pointerBits) {
		Fail("an object of %d bytes does not fit a %d-bit address space", size, m.layout.pointerBits)
	}
}
