package h8300

// A call through a vector in the first 256 bytes takes two bytes at any
// distance. This file gives the free vectors to the most frequent callees.

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
	"github.com/cmodelgen/cmodel/linker/internal/layout"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/tables"
)

const vectorSection = ".callvectors"

type vectors struct {
	section *obj.Section
	callees []callee
}

type callee struct {
	symbol *obj.Symbol
	addend int64
	calls  int
}

func (c *callee) address() int64 { return int64(int32(c.symbol.Address(c.addend))) }

func (m *mode) vectorSize() uint64 {
	if m.isAdvanced() {
		return 4
	}
	return 2
}

func (k *link) addVectors(tb *tables.Tables) {
	k.vectors.section = tb.AddSection(vectorSection, elf.SHT_PROGBITS, elf.SHF_ALLOC, k.vectorSize(), func(out []byte) {
		size := k.vectorSize()
		for i, c := range k.vectors.callees {
			entry := binary.BigEndian.AppendUint32(nil, uint32(c.address()))
			copy(out[uint64(i)*size:], entry[4-size:])
		}
	})
}

// offeredVectors returns the bytes that a script has for them.
func (k *link) offeredVectors(l *layout.Addresses) uint64 {
	v, ok := l.FreeSpaceFor(vectorSection, func(*obj.Section) bool { return false })
	start := obj.AlignUp(v.Start, k.vectorSize())
	if end := min(v.End, pageSize); ok && start < end {
		return end - start
	}
	return 0
}

func (k *link) chooseVectors(l *layout.Addresses, room uint64) {
	if room == 0 || l.Relax == ldflags.Forbid {
		return
	}
	const saved = 2
	callees := slices.DeleteFunc(countCalls(l), func(c callee) bool { return uint64(c.calls*saved) <= k.vectorSize() })
	slices.SortStableFunc(callees, func(a, b callee) int { return cmp.Compare(b.calls, a.calls) })
	k.vectors.callees = callees[:min(uint64(len(callees)), room/k.vectorSize())]
	k.vectors.section.Size = uint64(len(k.vectors.callees)) * k.vectorSize()
}

// countCalls leaves out those that a short branch will reach, and those that will not be relaxed.
func countCalls(l *layout.Addresses) (callees []callee) {
	const shortReach = 128
	index := map[obj.Place]int{}
	for _, s := range loadedSections(l.Program) {
		if _, ours := s.Object.Options(); ours && !s.Object.HasSites || !ours && l.Relax != ldflags.Allow {
			continue
		}
		for i := range s.Relocs {
			r, sym := &s.Relocs[i], s.Target(&s.Relocs[i])
			to := obj.Place{Section: sym.Section, Offset: sym.Value + uint64(r.Addend)}
			if r.Type != h8.Rel24Jump || to.Section == nil ||
				to.Section == s && to.Offset-uint64(r.Offset)+shortReach < 2*shortReach {
				continue
			}
			if _, known := index[to]; !known {
				index[to], callees = len(callees), append(callees, callee{symbol: sym, addend: r.Addend})
			}
			callees[index[to]].calls++
		}
	}
	return callees
}

// vectorTo returns the address of the vector that holds an address, or -1.
func (k *link) vectorTo(address int64) int64 {
	i := slices.IndexFunc(k.vectors.callees, func(c callee) bool { return c.address() == address })
	if i < 0 {
		return -1
	}
	return int64(k.vectors.section.Addr + uint64(i)*k.vectorSize())
}
