// Package unit names the classes of instructions that take the same time, as
// [isa.Behavior.Unit] has them. Package sched gives each processor's figures.
package unit

// A CPU uses those that it needs.
const (
	Integer uint8 = iota
	Load          // and, on MIPS, moves between the processor and a coprocessor
	Store
	Multiply
	Divide
	Branch
	Float
	FloatDivide
	Compare
	// Control moves to and from special registers, and does logic on them.
	Control
	// FromHiLo fetches the result of a multiplication or a division.
	FromHiLo
)
