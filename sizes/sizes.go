// Package sizes shows what each code model costs a program, and which to pick.
//
// [Sweep] compiles and links a program under every combination of some
// settings. Its [Report] has the figures of those links, and writes itself as a
// table, CSV, JSON or a page with charts. [Explain] prints the forms that a
// reference can take on a CPU.
package sizes

import (
	"context"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

// Program is what cmodel.Link would link, for one target.
type Program struct {
	// Modules must not be empty.
	Modules []*codegen.Module
	// ModulesAt, if it has a level, replaces Modules there: a front end's IR depends on the level too.
	// If it is not nil, each row's flags suit cmodel-cc too.
	ModulesAt map[codegen.Level][]*codegen.Module
	// Others are objects and archives, which are linked as they are.
	Others []linker.Input
	// LinkArgs are as cmodelld takes them, such as "-T", "rom.ld".
	LinkArgs []string
	// Libc and Sysroot are as in [cmodel.Options].
	Libc    cmodel.Libc
	Sysroot string
	// Run, if set, runs each build. Calls may overlap.
	Run func(context.Context, Executable) (Execution, error)
}

// Executable is a build of a program.
type Executable struct {
	Program []byte
	// Imports are as in [Row].
	Imports []string
}

// Execution is a run of a program.
type Execution struct {
	// Instructions is zero if it has not run.
	Instructions uint64 `json:"instructions,omitempty"`
	Status       int    `json:"exit_status,omitempty"`
}

// Options list the settings to combine. An empty list leaves a setting as Code
// has it, except that the zero Options try all three models, with and without
// relaxation.
type Options struct {
	Models     []models.Size
	PIC, Relax []bool
	// Thresholds, SmallData, LargeDataGOT and Levels are values for the fields
	// of [codegen.Options] with like names.
	Thresholds   []uint64
	SmallData    []int64
	LargeDataGOT []bool
	Levels       []codegen.Level
	// Code is what all combinations share. Its Workers bound the whole sweep.
	Code codegen.Options

	// Search is how many of the sizes that the program's objects have are tried
	// as the medium model's threshold, and as -G, where these are not listed. If
	// one does not link, or costs much room, the search goes on to find the largest that does not.
	Search int
	// Alternatives has each advised row linked in other ways too.
	Alternatives bool
	// Progress, if set, is called after each link, by one goroutine at a time.
	// A search makes the total grow.
	Progress func(done, total int)
}

// Report is the outcome of a [Sweep].
type Report struct {
	// Rows has, for each program in turn, the combinations and then its search.
	Rows []Row
}

// Row is one compilation and link. Sizes are in bytes.
type Row struct {
	Setting
	// Searched names the option whose search added the row, if one did.
	Searched string `json:"searched,omitempty"`
	// Best marks the advice for a target and PIC setting. That is the least Total that links, unless
	// another row has clearly more Room for up to 32 bytes or 0.1% more. Among equals it is the largest model.
	Best         bool          `json:"best"`
	Alternatives []Alternative `json:"alternatives,omitempty"`

	// OK says that the program linked. If not, Error has the cause, and the sizes
	// are those of the compiled modules alone.
	OK       bool     `json:"ok"`
	Error    string   `json:"error,omitempty"`
	Warnings []string `json:"warnings,omitempty"`

	// Text is the size of the .text sections. ROData, Data and BSS are those of
	// the other sections that are read-only, writable and zeroed. Constants that the
	// linker has moved among the code count as ROData. Total is what a ROM or a file must hold: all but BSS.
	Text   uint64 `json:"text"`
	ROData uint64 `json:"rodata"`
	Data   uint64 `json:"data"`
	BSS    uint64 `json:"bss"`
	Total  uint64 `json:"total"`
	// These are shares of Text. The rest is thunks and padding.
	ProgramText uint64 `json:"program_text"`
	RuntimeText uint64 `json:"runtime_text"`
	ImportText  uint64 `json:"import_text"`
	// ModuleText has each module's share of ProgramText, if the program links.
	ModuleText []uint64 `json:"module_text,omitempty"`

	GOT    uint64 `json:"got"`
	PLT    uint64 `json:"plt"`
	Thunks uint64 `json:"thunks"`
	// DynamicRelocs counts the pointers that are fixed when the program starts.
	DynamicRelocs int      `json:"dynamic_relocs"`
	Windows       []Window `json:"windows,omitempty"`
	// Room is nil if every reference reaches anywhere.
	Room *Room `json:"room,omitempty"`
	// Imports are the symbols that nothing defined. Each became an empty function
	// or a zeroed variable.
	Imports []string `json:"imports,omitempty"`

	// Execution is what [Program.Run] found, and NotRun says why it found nothing.
	Execution
	NotRun string `json:"not_run,omitempty"`

	// References counts those in the modules' code, and ReferenceBytes is their
	// size. EstimatedCycles is the time to run each of them once.
	References      int `json:"references"`
	ReferenceBytes  int `json:"reference_bytes"`
	EstimatedCycles int `json:"estimated_cycles"`
	// Rungs says what became of them, and of the branches that got shorter.
	Rungs []Rung `json:"rungs,omitempty"`
	// Functions and Symbols are those that pay most, first.
	Functions []Payer `json:"functions,omitempty"`
	Symbols   []Payer `json:"symbols,omitempty"`

	program *Program
	// fault is Error. If the modules compiled, dataSizes has zero and the sizes of their objects.
	fault     error
	dataSizes []uint64
	// sections and base draw the address space.
	sections []linker.Section
	base     uint64
}

// Setting is one combination, with its values spelled as on a command line.
type Setting struct {
	Target    string `json:"target"`
	Model     string `json:"model"`
	PIC       bool   `json:"pic"`
	Relax     bool   `json:"relax"`
	Threshold uint64 `json:"large_data_threshold"`
	LargeData string `json:"large_data"`
	SmallData string `json:"small_data"`
	Level     string `json:"level"`
	// Flags make cmodelgen take the settings that were swept.
	Flags string `json:"flags"`
	// Code makes package cmodel build this very program.
	Code codegen.Options `json:"-"`
}

// Window is a range of addresses that short references reach.
type Window struct {
	Name string `json:"name"`
	Size uint64 `json:"size"`
	Used uint64 `json:"used"`
}

// Room is how much farther the target of the tightest reference could move
// before the form that was compiled would fail to reach it.
type Room struct {
	Bytes  uint64 `json:"bytes"`
	Symbol string `json:"symbol"`
}

// Rung counts the references of one kind that were compiled in one form and
// linked in the same or another. See [models.Ladder].
type Rung struct {
	Kind     string `json:"kind"`
	Compiled string `json:"compiled"`
	Linked   string `json:"linked"`
	Sites    int    `json:"sites"`
	Bytes    int    `json:"bytes"`
	Saved    int    `json:"saved"`
}

// Payer is a function that holds references, or a symbol that they lead to.
type Payer struct {
	Name       string `json:"name"`
	References int    `json:"references"`
	Bytes      int    `json:"bytes"`
	// Excess is how much of Bytes the shortest forms would not take.
	Excess int `json:"excess"`
}
