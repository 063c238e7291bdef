package isa

// Symbol is a named function or piece of data, defined here or elsewhere.
type Symbol struct {
	// Name is the name in the source, without a prefix that the CPU's
	// convention adds.
	Name       string
	Kind       SymbolKind
	Binding    Binding
	Visibility Visibility
	// Defined is false for a symbol that another object provides.
	Defined bool
	// Preemptible says that the dynamic linker may bind the symbol to a
	// definition in another module.
	Preemptible bool
	// ReadOnly marks data that is never written.
	ReadOnly bool
	// Mergeable marks read-only data whose address has no significance, or code whose address has none in this module.
	Mergeable bool
	// Retained keeps the symbol's section through the linker's garbage collection.
	Retained bool
	// ZeroFilled says that Section need not be stored, if all its symbols say so.
	ZeroFilled bool
	// StaticTLS says that thread-local data lies at a fixed distance from the thread pointer, even in a library.
	StaticTLS bool
	// Partner, if not zero, is a symbol whose section this one's lives and dies with in a link.
	Partner Target
	// Size is in bytes; zero for a declaration means unknown.
	Size  uint64
	Align uint64
	// Section is empty until the source or the code model has chosen one.
	Section string
	// Group is the signature of the COMDAT group that holds the symbol, if any.
	Group string
	// Alias, if not zero, defines the symbol as that symbol plus AliasOffset.
	Alias       Target
	AliasOffset int64
	// Runs and Refs are the initial contents of data, in order of offset.
	// Bytes that neither covers are zero.
	Runs []Run
	Refs []Ref
}

// SymbolKind says what a symbol names.
type SymbolKind uint8

const (
	// Data is a variable or constant.
	Data SymbolKind = iota
	// Code is a function.
	Code
	// ThreadData is a variable with a copy in each thread.
	ThreadData
	// CodeLabel is a block inside a function.
	CodeLabel
	// IndirectCode is a function that the resolver in Alias picks at load time.
	IndirectCode
)

// Binding says which objects see a symbol, and how definitions combine.
type Binding uint8

const (
	// Global symbols are seen by all objects, and defined by one.
	Global Binding = iota
	// Weak symbols give way to another definition, and may stay undefined.
	Weak
	// Common symbols are zero-filled, and merge with others of their name.
	Common
	// Local symbols are seen by their own object alone.
	Local
	// Private symbols are local, and need not appear in the symbol table.
	Private
)

// IsLocal reports whether no other object sees the symbol.
func (s *Symbol) IsLocal() bool { return s.Binding == Local || s.Binding == Private }

// Visibility says whether other modules see a symbol at run time.
type Visibility uint8

const (
	// Visible symbols are exported.
	Visible Visibility = iota
	// Hidden symbols stay inside the linked module.
	Hidden
	// Protected symbols are exported, but cannot be preempted.
	Protected
)

// Run is a stretch of initial bytes.
type Run struct {
	Offset uint64
	Bytes  []byte
}

// Ref is a field of Size bytes that holds Target + Addend, less the address of
// Minus if that is not zero.
type Ref struct {
	Offset        uint64
	Size          uint8
	Target, Minus Target
	Addend        int64
}
