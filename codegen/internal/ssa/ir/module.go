package ir

// This file describes what lies outside the bodies of functions.

import (
	"iter"

	"github.com/cmodelgen/cmodel/codegen/internal/debug/di"
	"github.com/cmodelgen/cmodel/isa"
)

// Module is a translation unit whose function bodies have not been built yet.
// It is never changed once read, so any number of compilations may share it.
type Module struct {
	// Name is the source file's name, as the module records it.
	Name   string
	Triple string
	// BigEndian and Pointer come from the data layout in force.
	BigEndian bool
	Pointer   Type

	// CodeModel is "small", "medium", "large" or another of LLVM's names, or
	// empty. PICLevel and PIELevel are zero when the module does not say.
	CodeModel          string
	PICLevel, PIELevel int
	// LargeDataThreshold is nil when the module does not say.
	LargeDataThreshold *uint64
	// Attrs are those that any defined function has.
	Attrs Attrs
	// Protection is what the module says that it is fit for.
	Protection isa.Protection
	Guard      Guard

	// Symbols are indexed by isa.SymbolTarget. Preemptible is set on each that
	// is neither local, hidden, protected nor dso_local. Intrinsics and llvm.*
	// variables are not among them.
	Symbols []isa.Symbol
	// ByName finds a symbol.
	ByName map[string]isa.Target
	// Linkages has an entry for each symbol that has any.
	Linkages map[isa.Target]Linkage
	// Optimized says that LLVM's optimiser has left its mark on the module.
	Optimized bool
	// NeedsInlining says that checks of bounds would be lost unless alwaysinline is followed.
	NeedsInlining bool
	// Funcs are the functions that have a body, in the order of the source.
	Funcs []FuncDecl
	// Callees has the functions that ask something of their calls.
	Callees map[isa.Target]Callee
	// Constructors and Destructors run around main.
	Constructors, Destructors []Structor
	// Asm is the module-level inline assembly.
	Asm    string
	AsmPos Pos
	// FromClang says that clang made the module, so that its flags can mend it.
	FromClang bool
	// Portable says that the module was written for no CPU in particular.
	Portable bool
	// UsesVAStart says that the module depends on the layout of a va_list.
	UsesVAStart bool
	// VAListSize is the size in bytes of the target's va_list.
	VAListSize int
	// ListsByAddress says that the CPU of the module's triple passes the address of a va_list, not its value.
	ListsByAddress bool
	// GCCVariadics says that the module's va_arg takes a structure by value, and
	// TakesUnnamedStruct that it does so somewhere.
	GCCVariadics, TakesUnnamedStruct bool
	// Prototypes visits the functions that are not local. It reuses its memory.
	Prototypes iter.Seq[*Prototype]
	// Warnings are for the user.
	Warnings []string

	// Debug, if the module has debug information, reads it once.
	Debug func() (*di.Module, error)

	Source Source
}

// Advice returns the end of a message that says how to compile with clang, if that made the module.
func (m *Module) Advice(how string) string {
	if how == "" || !m.FromClang {
		return ""
	}
	return ": compile " + how
}

// Linkage is what the optimiser may assume of a symbol, beyond its binding.
type Linkage uint8

// The parts of a linkage.
const (
	OneDefinition Linkage = 1 << iota // all its definitions behave alike
	Discardable                       // a module that needs it has its own definition
	Used                              // something that the module does not show refers to it
	SetOutside                        // its initial value may be another than the one given
)

// Callee is what a function's declaration asks of its calls.
type Callee struct {
	// Far calls reach any address.
	Far     bool
	Verdict Verdict
	// Reason is the source's own explanation of the verdict.
	Reason string
}

// Verdict says what follows from a call that the optimiser leaves.
type Verdict uint8

// The verdicts.
const (
	Allowed     Verdict = iota
	Discouraged         // a warning
	Forbidden           // an error
)

// FuncDecl is a function that has a body.
type FuncDecl struct {
	Symbol isa.Target
	// Weight grows with the size of the body, for sharing out work.
	Weight int
	// CPU is the function's "target-cpu", if it has one.
	CPU string
}

// Structor is an entry of llvm.global_ctors or llvm.global_dtors.
type Structor struct {
	Priority int
	Func     isa.Target
	// Group is the COMDAT group that the entry goes with, if any.
	Group string
}

// Source is where a module came from: IR text, bitcode or an llir module.
type Source interface {
	// NewLoader returns a Loader for one goroutine.
	NewLoader() Loader
	// Errorf returns an *Error at pos in Module.Funcs[fn], or outside any
	// function if fn is -1.
	Errorf(fn int, pos Pos, format string, args ...any) error
}

// Loader builds function bodies.
type Loader interface {
	// Load resets f, and builds in it the body of Module.Funcs[fn], which it
	// has checked. It leaves g analysed.
	Load(fn int, f *Func, g *Graph) error
}

// Unsupported is what a pass returns for code that it cannot compile.
type Unsupported struct {
	Pos     Pos
	Message string
}

func (u *Unsupported) Error() string { return u.Message }

// Imported returns the name of the function that a call in f names, if the module only declares it, and else "".
func (m *Module) Imported(f *Func, call *Inst) string {
	callee := &f.Insts[f.Args(call)[0]]
	if callee.Op != Addr || callee.Target().Kind() != isa.SymbolTarget {
		return ""
	}
	if sym := &m.Symbols[callee.Target().Index()]; !sym.Defined {
		return sym.Name
	}
	return ""
}
