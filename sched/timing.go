package sched

// This file models a processor that issues instructions in order.

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/isa"
)

// timings has the processors of the targets. Any other runs oneByOne.
var timings = map[string]*timing{
	"aarch64": &cortexA55,
	"powerpc": &powerPC750,
	"m68k":    {wordCycles: 4},
	"h8300h":  {wordCycles: 2},
	"h8300s":  {wordCycles: 1},
}

var oneByOne = timing{width: 1, units: []cost{{latency: 1, busy: 1, ports: 1}}}

// timing describes a processor that issues instructions in order.
type timing struct {
	// width is how many it issues in a cycle.
	width int
	// units is indexed by [isa.Behavior.Unit].
	units []cost
	// stack holds the stack pointer, and frame all that may point to a spill slot.
	stack, frame isa.RegSet
	// access returns the base and the size of a load or store at the base plus
	// Imm, or no register for any other. Without it nothing is reordered.
	access func(in *isa.Inst) (base isa.Reg, size int64)
	// wordCycles, for a processor with no pipeline, is the time to move 16 bits on its bus.
	wordCycles int
}

// cost is that of a class of instructions. Each takes one of a set of ports for busy
// cycles, and has its result after latency cycles.
type cost struct{ latency, busy, ports uint8 }

func (t *timing) unit(n *node) cost { return t.units[min(int(n.unit), len(t.units)-1)] }

// scoreboard follows instructions as they issue.
type scoreboard struct {
	*timing
	now    int32
	issued int
	// pending has the registers whose entry in regReady counts.
	pending    isa.RegSet
	regReady   [64]int32
	stateReady [8]int32
	portFree   [8]int32
}

func (b *scoreboard) reset(t *timing) {
	b.timing, b.now, b.issued, b.pending, b.stateReady, b.portFree = t, 0, 0, 0, [8]int32{}, [8]int32{}
}

// next returns the first cycle that has room for an instruction.
func (b *scoreboard) next() int32 {
	if b.issued >= b.width {
		return b.now + 1
	}
	return b.now
}

// start returns the first cycle in which n could issue, and its port.
func (b *scoreboard) start(n *node) (cycle int32, port int) {
	cycle = b.next()
	for regs := uint64(n.uses & b.pending); regs != 0; regs &= regs - 1 {
		cycle = max(cycle, b.regReady[bits.TrailingZeros64(regs)&63])
	}
	for state := uint8(n.reads); state != 0; state &= state - 1 {
		cycle = max(cycle, b.stateReady[bits.TrailingZeros8(state)&7])
	}
	ports := b.unit(n).ports
	port = bits.TrailingZeros8(ports) & 7
	for ports &= ports - 1; ports != 0 && b.portFree[port] > cycle; ports &= ports - 1 {
		if other := bits.TrailingZeros8(ports) & 7; b.portFree[other] < b.portFree[port] {
			port = other
		}
	}
	return max(cycle, b.portFree[port]), port
}

func (b *scoreboard) issue(n *node) {
	cycle, port := b.start(n)
	if cycle > b.now {
		b.now, b.issued = cycle, 0
	}
	u := b.unit(n)
	b.issued++
	b.portFree[port] = cycle + int32(u.busy)
	if n.traits&isa.Calls != 0 {
		b.pending = 0 // Every result is there by the time that the callee returns.
		return
	}
	b.pending |= n.defs
	for regs := uint64(n.defs); regs != 0; regs &= regs - 1 {
		b.regReady[bits.TrailingZeros64(regs)&63] = cycle + int32(u.latency)
	}
	for state := uint8(n.writes); state != 0; state &= state - 1 {
		b.stateReady[bits.TrailingZeros8(state)&7] = cycle + int32(u.latency)
	}
}

// cycles returns how many have passed once the last instruction has issued.
func (b *scoreboard) cycles() int32 { return b.now + int32(min(b.issued, 1)) }
