// Package calltab reads and writes the call table, in which an object lists the
// functions that other objects may call by another convention than its own.
// docs/site-table.md describes the format.
package calltab

import (
	"maps"
	"slices"
	"strings"
)

// Section is the name of a call table.
const Section = ".cmodel.calls"

// Traits are what matters of a function that an object defines, or of its calls to one.
type Traits uint16

const (
	// RegisterResult is a structure that is returned in registers.
	RegisterResult Traits = 1 << iota
	// MemoryResult is a structure that is as small, and is returned in memory.
	MemoryResult
	// ClassResult is a RegisterResult of C++, which only its own compiler knows
	// to be free to leave memory.
	ClassResult
	// Complex is a complex number in general registers.
	Complex
	// Vector is a vector that is not passed lane by lane.
	Vector
	// Double is a double of 64 bits where gcc's has 32.
	Double
	// LongDouble is a long double of 64 bits where gcc's has 96.
	LongDouble
	// PassesValue and PassesAddress say how a call gives "..." a structure.
	PassesValue
	PassesAddress
	// TakesValue is a variadic function whose module fetches a structure's value.
	TakesValue
	// TakesAddress is a variadic function that would fetch a structure's address.
	TakesAddress
	// Flexible is a small structure that clang passes in memory for the sake of its flexible array.
	Flexible
	// FloatResult is a floating-point result in general registers, where code for an FPU has it in that.
	FloatResult
	// AddressedResult is a result in memory, for whose address the gccs of a CPU differ in the register.
	AddressedResult
	// DoubleDouble is a long double of two doubles, where some gccs have one.
	DoubleDouble
)

// A Table maps the names of symbols to their traits.
type Table map[string]Traits

// Bytes returns the contents of a section.
func (t Table) Bytes() (data []byte) {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		data = append(data, byte(t[name]>>8), byte(t[name]))
		data = append(append(data, name...), 0)
	}
	return data
}

// Parse undoes [Table.Bytes], also for tables that have been joined.
func Parse(data []byte) Table {
	t := Table{}
	for rest := string(data); len(rest) > 2; {
		name, after, _ := strings.Cut(rest[2:], "\x00")
		t[name] |= Traits(rest[0])<<8 | Traits(rest[1])
		rest = after
	}
	return t
}
