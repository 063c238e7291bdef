package codegen

import (
	"cmp"
	"fmt"
	"io"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/internal/survey"
	"github.com/cmodelgen/cmodel/models"
)

// Options control a compilation. The zero value writes assembler text at -O2,
// and takes all else from the module and its target.
type Options struct {
	Format asmout.Format
	// Assembler says how to read inline assembly.
	Assembler asmout.AssemblerOptions
	Level     Level
	// CPU is one of [models.Target.CPUs].
	CPU      string
	Model    models.Size
	Position Position
	Float    Float
	models.ABI
	// LargeDataThreshold is the size above which an object is large.
	LargeDataThreshold *uint64
	// LargeDataGOT reaches large objects through the GOT.
	LargeDataGOT bool
	// SmallData is the size up to which an object is small data, or
	// [models.AutoSmallData].
	SmallData *int64
	models.SmallDataLimits
	// NoPLT calls other modules without a stub.
	NoPLT bool
	// NoCheckZeroDivision leaves out the trap that MIPS code has for a division by zero.
	NoCheckZeroDivision bool
	// NoRelax keeps the linker from shortening references.
	NoRelax bool
	// NoInline inlines only what is marked alwaysinline.
	NoInline bool
	// NoDebugInfo leaves out the module's debug information.
	NoDebugInfo bool
	// NoSchedule keeps instructions in their order.
	NoSchedule bool
	// StoreZeros puts variables that start as zeros in .data, not in .bss.
	StoreZeros bool
	// FunctionSections and DataSections give each symbol a section of its own.
	FunctionSections, DataSections bool
	Hardening                      Hardening

	// Workers is the most goroutines to use; zero means one for each core. The
	// output does not depend on it.
	Workers int
	// Check makes the compiler verify its own work between passes, slowly.
	Check bool
	// Time fills [Report.Phases].
	Time bool
	// Trace receives each function after each pass, in no fixed format.
	Trace io.Writer

	// allCallsFar is for a second attempt, at a module with a huge section.
	allCallsFar bool

	hiddenOptions //lint:ignore U1000 private.Of reaches it.
}

type hiddenOptions = private.Part[private.Compilation[survey.Compilation]]

func (o *Options) forProgram() bool { return private.Of(o).ForProgram }

// Level says how hard to optimise.
type Level uint8

// The levels. O1 is O2 without scheduling.
const (
	O2 Level = iota
	O0
	O1
	Os
)

// Position says where the code may be loaded.
type Position uint8

// The positions.
const (
	DefaultPosition Position = iota // as the module's PIC and PIE flags say
	NoPIC
	PIE
	PIC
)

// Float says how floating point is computed and passed, on a CPU that has a choice.
type Float uint8

// The float ABIs.
const (
	DefaultFloat Float = iota // as the module says
	HardFloat
	SoftFloat
)

// Resolve returns the code model that opts choose for m, with no default left open.
func (m *Module) Resolve(opts Options) (models.Options, error) {
	if opts.Level > Os || opts.Position > PIC || opts.Float > SoftFloat || opts.Model > models.Kernel || opts.Format > asmout.Assembled {
		return models.Options{}, m.errorf("an option has a value that does not exist")
	}
	size, err := m.modelSize(&opts)
	if err = cmp.Or(err, m.checkHardening(opts.Hardening)); err != nil {
		return models.Options{}, err
	}
	o := m.target.Defaults(size)
	if read := cpus[m.target.Name].ReadOptions; read != nil {
		read(m.ir, &o)
	}
	o.CPU, o.Position = cmp.Or(opts.CPU, o.CPU), m.position(opts.Position)
	if opts.forProgram() && o.Position == models.PIC {
		o.Position = models.PIE
	}
	if opts.Float != DefaultFloat {
		o.SoftFloat = opts.Float == SoftFloat
	}
	if threshold := cmp.Or(opts.LargeDataThreshold, m.ir.LargeDataThreshold); threshold != nil {
		o.LargeDataThreshold = *threshold
	}
	if opts.SmallData != nil {
		o.SmallData = *opts.SmallData
	} else if opts.forProgram() {
		o.SmallData = models.AutoSmallData
	}
	o.LargeDataGOT, o.NoPLT, o.NoRelax = opts.LargeDataGOT, opts.NoPLT, opts.NoRelax
	o.SmallDataLimits, o.StoreZeros = opts.SmallDataLimits, opts.StoreZeros
	o.NoCheckZeroDivision, o.ABI = opts.NoCheckZeroDivision, opts.ABI
	o.FunctionSections, o.DataSections = opts.FunctionSections, opts.DataSections
	return o, nil
}

func (m *Module) modelSize(opts *Options) (models.Size, error) {
	switch name := m.ir.CodeModel; {
	case opts.Model != 0:
		return opts.Model, nil
	case name == "tiny":
		// It promises more than the small model does.
		return models.Small, nil
	case name != "":
		size, err := models.ParseSize(name)
		if err != nil {
			return 0, m.errorf("the module asks for an %v", err)
		}
		return size, nil
	case opts.forProgram():
		return models.Large, nil
	}
	return 0, nil
}

func (m *Module) position(chosen Position) models.Position {
	switch {
	case chosen != DefaultPosition:
		return models.Fixed + models.Position(chosen-NoPIC)
	case m.ir.PIELevel > 0:
		return models.PIE
	case m.ir.PICLevel > 0:
		return models.PIC
	}
	return models.Fixed
}

func (m *Module) errorf(format string, args ...any) error {
	return &Error{File: m.file, Message: fmt.Sprintf(format, args...)}
}
