// Package ldflags reads GNU ld's command line. The cmodelld command and the
// linker package share it, so that each option is described once.
package ldflags

import "debug/elf"

// Config is a parsed command line, with a part for each phase of the link. Its zero value links a static executable.
type Config struct {
	General
	Resolving
	Memory
	Binding
	Placing
	Tables
	Layout
	Writing
	CPUOptions

	Runtime        RuntimePart
	OrderForReach  Policy
	PrintRelax     bool
	ShowVersion    bool
	DependencyFile string
	FatalWarnings  bool
	NoWarnings     bool
	// Warnings are about the command line itself.
	Warnings []string
}

// RuntimePart says how much of the embedded runtime a link may use. Each holds the one before.
type RuntimePart uint8

// The parts.
const (
	NoRuntime RuntimePart = iota
	// NamedParts are those that stand for the libraries which the link names. They come with any other part.
	NamedParts
	Helpers
	CLibrary
	StartUp
)

// A RuntimeLibrary is a library that the runtime stands for.
type RuntimeLibrary struct {
	Part RuntimePart
	// IsCXX says that a program with glibc needs the real one.
	IsCXX bool
}

// RuntimeLibraries has them by the names that follow -l.
var RuntimeLibraries = map[string]RuntimeLibrary{
	"gcc": {Part: Helpers}, "atomic": {Part: Helpers}, "c": {Part: CLibrary}, "m": {Part: CLibrary},
	"stdc++": {CLibrary, true}, "supc++": {CLibrary, true},
}

// General holds the options that concern all phases.
type General struct {
	Output        string
	Shared, PIE   bool
	Relocatable   bool // -r
	Soname        string
	DynamicFlags  uint32 // DT_FLAGS
	DynamicFlags1 uint32 // DT_FLAGS_1
	Relax         Policy // Allow also shrinks objects that have no site table
	Verify        bool
	BuildID       string
	StripAll      bool
	StripDebug    bool
	Workers       int
}

// PIC reports whether the output may be loaded at any address.
func (c *General) PIC() bool { return c.Shared || c.PIE }

// Resolving holds the options that name the inputs, and say how their symbols meet.
type Resolving struct {
	Inputs           []Input
	SearchDirs       []string
	OnlyGivenDirs    bool // -nostdlib
	Sysroot          string
	Emulation        string
	ByteOrder        string // "big" or "little" if -EB or -EL was given
	Format           string // as --oformat spells it
	Entry            string
	Undefined        []string // -u
	Required         []string // --require-defined
	Wrap             []string
	TraceSymbols     []string
	PluginOptions    []string // for compiling bitcode
	Unresolved       Policy   // symbols that objects leave undefined
	UnresolvedShared Policy   // symbols that shared libraries leave undefined
	WarnUnresolved   bool
	MultipleDefs     bool
	WarnCommon       bool
	DefineCommons    bool // also under -r
	DissolveGroups   bool // also under -r
	Interpreter      string
	NoInterpreter    bool
	RunPaths         []string
	LinkPaths        []string // -rpath-link
	SortCommon       string   // "ascending", "descending" or empty
	SmallData        *uint64  // -G
	PrintScript      bool
	Trace            bool
}

// Memory holds the options that say where the program lies, and in what pages.
type Memory struct {
	SectionStarts  map[string]uint64
	ImageBase      *uint64
	MaxPageSize    uint64
	CommonPageSize uint64
	Unpaged        bool // -n or -N
	SeparateCode   Policy
}

// Binding holds the options that say which symbols other modules see.
type Binding struct {
	VersionScripts     []string
	DynamicLists       []string
	ExportSymbols      []string
	ExportLists        []string
	NoUndefinedVersion bool
	ExcludeLibs        []string
	ExportDynamic      bool
	Symbolic           Symbolic
	Init, Fini         string
	WeakIsNull         bool // the loader seeks no undefined weak symbol
	KeepExported       bool
	DefaultVersion     bool // --default-symver
	RetainFile         string

	ListData, ListNew, ListTypeInfo bool // the dynamic lists that are built in
}

// Placing holds the options that choose and order the sections.
type Placing struct {
	WritableText bool   // -N
	SortSections string // "name", "alignment" or empty
	Orphans      string // "place", "warn", "error", "discard" or empty
	GCSections   bool
	Optimize     int
	PrintGC      bool

	Fold          Folding
	KeepUnique    []string
	PrintFolded   bool
	OrderingFile  string
	QuietOrdering bool
}

// Folding says which identical code becomes one.
type Folding uint8

// The values of --icf.
const (
	FoldNone Folding = iota
	FoldSafe         // but not if the program may compare the addresses
	FoldAll
)

// Tables holds the options that shape the linker's own sections.
type Tables struct {
	OldRPath        bool // DT_RPATH in place of DT_RUNPATH
	HashStyle       HashStyle
	TextRelocs      bool
	NoCopyRelocs    bool
	PackRelative    bool
	WarnTextRelocs  bool
	EhFrameHdr      bool
	PackageMetadata string

	Filters, Auxiliaries    []string
	Audits, DependentAudits []string
}

// Layout holds the options that shape the segments, and say what is checked.
type Layout struct {
	WarnExecStack        Check
	WarnExecStackObjects bool // but not of -z execstack
	WarnRWX              Check
	WarnSectionAlign     bool
	NoRelro              bool
	ExecStack            Policy
	StackSize            uint64
	NoStackSegment       bool
	NoCheckOverlap       bool
}

// Writing holds the options that shape the file and the link map.
type Writing struct {
	CompressDebug  elf.CompressionType // zero for none
	EmitRelocs     bool
	DiscardAll     bool
	DiscardNone    bool
	MapFile        string
	PrintMap       bool
	CrossReference bool
	PrintMemory    bool
}

// CPUOptions holds the options that belong to one CPU or a few.
type CPUOptions struct {
	ForceBTI, PACPLT           bool
	BTIReport                  Severity // of objects that are not marked for BTI
	ForceIBT, ForceShadowStack bool
	WarnIBT                    bool     // force it, and name the objects that are not marked for it
	TrackedPLT                 bool     // fit for IBT, whatever the objects say
	CETReport                  Severity // of objects that are not marked for IBT and the shadow stack
	ISALevel                   uint8    // of x86-64, from 1, which the loader then demands
	AllowMismatch              bool     // of objects' CPUs and conventions
	FixPageErratum             bool     // Cortex-A53 843419
	FixMultiplyErratum         bool     // Cortex-A53 835769
}

// Policy is a switch that tells "not given" from either choice.
type Policy uint8

// The settings of a Policy.
const (
	Default Policy = iota
	Allow
	Forbid
)

// Severity says what becomes of a finding. Its zero value is "not given".
type Severity uint8

// The severities.
const (
	Silent Severity = iota + 1
	Warning
	Fatal
)

// Check is a pair of options such as --warn-execstack and --error-execstack.
type Check struct {
	Warn  Policy
	Fatal bool // if there is a warning at all
}

// Severity takes whether the check warns when no option names it.
func (c Check) Severity(byDefault bool) Severity {
	switch {
	case c.Warn == Forbid, c.Warn == Default && !byDefault:
		return Silent
	case c.Fatal:
		return Fatal
	}
	return Warning
}

// Symbolic says which of a shared object's own definitions its references bind to.
type Symbolic uint8

// The forms of -Bsymbolic.
const (
	BindNone Symbolic = iota
	BindFunctions
	BindAll
)

// HashStyle chooses the dynamic symbol hash tables.
type HashStyle uint8

// The values of --hash-style.
const (
	HashBoth HashStyle = iota
	HashGNU
	HashSysV
)

// Input is an argument whose place on the command line matters.
type Input struct {
	Kind InputKind
	Name string
	Data []byte // the contents of a File that is held in memory
	Mode
}

// InputKind says what an Input's Name is.
type InputKind uint8

// The kinds of input.
const (
	File          InputKind = iota
	Library                 // -l
	Script                  // -T
	DefaultScript           // -dT, which any -T overrides
	Defsym                  // --defsym
	JustSymbols
	StartGroup
	EndGroup
)

// Mode is the state that --push-state saves.
type Mode struct {
	AsNeeded, WholeArchive, Static bool
	Raw                            bool // -b binary
	CopyNeeded                     bool
}
