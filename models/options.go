package models

import (
	"fmt"
	"slices"
)

// Size names a code model. The zero Size stands for the target's default.
type Size uint8

const (
	// Small assumes that everything is within short reach.
	Small Size = iota + 1
	// Medium assumes so of code and small data.
	Medium
	// Large assumes nothing.
	Large
	// Kernel is Small for code at the top of the address space. Only x86-64 has it.
	Kernel
)

var sizeNames = []string{"default", Small: "small", Medium: "medium", Large: "large", Kernel: "kernel"}

func (s Size) String() string { return sizeNames[min(s, Kernel)] }

// ParseSize returns the model that -mcmodel calls name.
func ParseSize(name string) (Size, error) {
	if i := slices.Index(sizeNames, name); i > 0 {
		return Size(i), nil
	}
	return 0, fmt.Errorf("unknown code model %q: the models are small, medium and large, and kernel on x86-64", name)
}

// Position says where code may be loaded.
type Position uint8

const (
	// Fixed code runs where it was linked.
	Fixed Position = iota
	// PIE code runs anywhere, as part of an executable.
	PIE
	// PIC code runs anywhere, and may be part of a shared library.
	PIC
)

// AutoSmallData, as [Options.SmallData], lets the linker choose.
const AutoSmallData = -1

// Options choose a model. Start from [Target.Defaults].
type Options struct {
	Size     Size
	Position Position
	// CPU is one of [Target.CPUs]; empty means the first.
	CPU       string
	SoftFloat bool
	ABI
	// LargeDataThreshold is the size above which an object is large.
	LargeDataThreshold uint64
	// LargeDataGOT reaches large objects through the GOT.
	LargeDataGOT bool
	// SmallData is the size up to which an object is small data: -G.
	SmallData int64
	SmallDataLimits
	// NoPLT calls other modules without a stub.
	NoPLT bool
	// NoCheckZeroDivision leaves out the trap that MIPS code has for a division by zero.
	NoCheckZeroDivision bool
	// NoRelax keeps the linker from shortening references.
	NoRelax bool
	// NearInSection lets the large model call directly within a section. See [Model.SectionLimit].
	NearInSection bool
	// StoreZeros puts variables that start as zeros among those that do not.
	StoreZeros bool
	// FunctionSections and DataSections give each symbol a section of its own.
	FunctionSections, DataSections bool
}

// ABI has the ways in which an embedded system may depart from the CPU's usual conventions.
type ABI struct {
	// EABI, on PowerPC, counts on a stack that is aligned to 8 bytes, not 16.
	EABI bool
	// LeadingUnderscore, on the 68000, puts one before every name.
	LeadingUnderscore bool
}

// Spelled returns the target with the [Target.SymbolPrefix] that o asks for.
func (t *Target) Spelled(o Options) *Target {
	if !o.LeadingUnderscore {
		return t
	}
	spelled := *t
	spelled.SymbolPrefix = "_"
	return &spelled
}

// SmallDataLimits keep some objects from being small data, whatever their size.
type SmallDataLimits struct {
	// NoExternSmallData excludes those that another object may define.
	NoExternSmallData bool
	// NoLocalSmallData excludes those that only this object sees.
	NoLocalSmallData bool
	// EmbeddedData excludes constants, which can then stay in ROM.
	EmbeddedData bool
	// NoSmallDataAccess places small data as usual, but never uses the base register.
	NoSmallDataAccess bool
}

// Defaults returns the usual options of a model.
func (t *Target) Defaults(size Size) Options {
	if size == 0 {
		size = t.defaultSize
	}
	o := Options{Size: size, CPU: t.cpus[0], LargeDataThreshold: usualThreshold}
	if t.defaults != nil {
		t.defaults(&o)
	}
	return o
}
