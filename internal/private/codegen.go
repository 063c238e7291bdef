package private

// The hidden parts of package codegen's types.

// Compilation is the part of codegen.Options. S is survey.Compilation.
type Compilation[S any] struct {
	// ForProgram says that cmodel's linker will make a static program of the code.
	// The defaults are then those that always link and lose nothing by it: the
	// large model, and small data chosen by the linker. Nothing can be preempted.
	ForProgram bool
	// Hosted says that a C library's start-up code runs before main, and lacks the routine that an
	// embedded ABI has main call.
	Hosted bool
	// SplitText is that of asmout.Module. ForProgram implies it.
	SplitText bool
	// Survey, if not nil, is filled.
	Survey *S
}

// Library is the part of a codegen.Module, which is the M.
type Library[M any] struct {
	// Subset returns a module with just those of the named symbols that this one
	// defines and all that they need, or nil if there are none. The global symbols
	// for which defined is true are left to other objects.
	//
	// Subsets of one module can be linked together: they share its local
	// variables, as hidden symbols whose names end in ".shared".
	Subset func(names []string, defined func(name string) bool) (M, error)
}
