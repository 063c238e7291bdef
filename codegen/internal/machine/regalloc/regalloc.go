// Package regalloc gives registers to the virtual registers of a mach.Func.
//
// It finds where each is live, joins those that a copy relates and whose values
// never differ while both are live, and then hands out registers, longest
// interval first. An interval that finds none free takes one from cheaper
// intervals, or else is spilled. One that rarely meets a call may instead be
// saved around those that it does.
//
// A spilled value lives in its stack slot, which every write keeps current, or
// is made again where that is possible. Its uses are gathered into pieces:
// stretches of code with one way in, which load the value once and then compete
// for a register like any other interval. A piece that loses is cut smaller,
// down to one instruction. As the slot is always right, no edge needs repair.
//
// Instruction i reads at position 2i and writes at position 2i+1.
package regalloc

import (
	"errors"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/isa"
)

// ErrNoRegisters means that one instruction needs more registers than exist.
var ErrNoRegisters = errors.New("an instruction needs more registers than the CPU has")

// Allocator is a workspace that is reused between functions.
type Allocator struct {
	// Check makes Run prove its result symbolically.
	Check bool

	f         *mach.Func
	m         *mach.Machine
	available isa.RegSet

	code   []place
	blocks []span
	// intervals is indexed by a virtual register less isa.FirstVirtual.
	intervals []interval
	refs      []ref
	segments  []segment
	copies    []uint64
	// shifted counts the segments that joins have moved in long lists.
	shifted int
	// mentions has the virtual operands of all instructions, in order.
	mentions []mention

	liveness
	busy   occupancy
	queue  queue
	opened isa.RegSet
	stamp  int32
	// own is the footprint of the interval being placed, and spaced that with a margin.
	own, spaced footprint
	// conflicts holds the intervals that overlap the one being placed.
	conflicts []int32

	slots []sharedSlot
	edits []edit
	// assigned is indexed by any register, and out receives a block's new code.
	assigned []isa.Reg
	out      []isa.Inst
	// remakes holds the instructions that make spilled values again.
	remakes []isa.Inst
	proof   *proof
	tracer  tracer
}

// place is one instruction in the numbering.
type place struct {
	inst  *isa.Inst
	roles [4]isa.Role
	block int32
}

// span is one block in the numbering.
type span struct {
	// first and end bound its instructions.
	first, end int32
	// firstPred and lastPred bound its predecessors.
	firstPred, lastPred int32
	// loopEnd is, for a loop's header, the last block of the loop.
	loopEnd int32
	// weight is the cost of an instruction here.
	weight float32
}

// ref says that an instruction reads or writes a register.
type ref struct {
	inst int32
	role isa.Role
}

// mention is a ref, with its interval.
type mention struct {
	ref
	interval int32
}

// segment is a stretch of positions, without its end, where a register is live.
type segment struct {
	start, end int32
	// value names what the register holds. Segments may share a register
	// though they overlap if their values are equal and not zero.
	value int32
}

// interval is a virtual register, a set of joined ones, or a piece of those.
type interval struct {
	segments []segment
	refs     []ref
	allowed  isa.RegSet
	// leader is the interval that this one has joined, or itself; next links
	// the members of a set.
	leader, next, last int32
	// origin is, for a piece, the interval that was spilled.
	origin int32
	// owner is, once spilled, the first interval that had its slot.
	owner int32
	// value is that of the last write; once spilled to be made again, the index in remakes.
	value int32
	seen  int32
	// cost is that of touching memory at each reference.
	cost, weight float32
	hintWeight   float32
	// uses counts the references, and writes is the part of cost that is for writing.
	uses   int32
	writes float32
	// saving is the cost of saving it around calls, and saves says that it is willing to.
	saving float32
	saves  bool
	// crowdedOut intervals have no segments, and are spilled at once.
	crowdedOut bool
	// hint is a register, physical or virtual, that a copy ties to this one.
	hint  isa.Reg
	reg   isa.Reg
	slot  isa.Target
	class mach.Class
	level level
	// remake is VReg.Remake, unless the interval has been joined with another.
	remake uint8
	// reloadAt is the instruction ahead of which a piece loads its value, or -1.
	reloadAt int32
}

func virtual(index int32) isa.Reg { return isa.FirstVirtual + isa.Reg(index) }
func index(r isa.Reg) int32       { return int32(r - isa.FirstVirtual) }

// Run replaces f's virtual registers, adding spill code and removing the copies
// that become idle. It sets f.Written and marks the slots that are used.
func (a *Allocator) Run(f *mach.Func) error {
	if err := a.plan(f); err != nil {
		return err
	}
	a.rewrite()
	if a.Check {
		return a.proof.check()
	}
	return nil
}

// plan decides where every value goes.
func (a *Allocator) plan(f *mach.Func) error {
	a.f, a.m, a.proof = f, f.Machine, nil
	a.available = isa.Regs(a.m.Order...) &^ f.Reserved
	a.slots = a.slots[:0]
	a.number()
	if a.Check {
		a.proof = newProof(a)
	}
	if a.tracer.Trail = f.Trail; f.Trail != nil {
		a.startTrace()
	}
	a.findFixed()
	a.thinCrowd()
	a.findLive()
	a.coalesce()
	return a.assign()
}

// carve returns an empty slice with room for n elements, from the end of pool.
func carve[T any](pool *[]T, n int) []T {
	if len(*pool)+n > cap(*pool) {
		*pool = make([]T, 0, 2*cap(*pool)+n)
	}
	start := len(*pool)
	*pool = (*pool)[:start+n]
	return (*pool)[start:start:len(*pool)]
}
