package reach

// Thunks carry calls that do not reach. They gather in islands between input
// sections, and every call within reach of one shares it.

import (
	"cmp"
	"debug/elf"
	"math"
	"slices"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// Thunks describes the code that carries a call beyond its reach.
type Thunks struct {
	Align uint64
	// Stub reports that a call needs a thunk however near its target is, such as
	// one that loads a PLT slot, and the base from which that thunk may address.
	Stub func(rt *Routes, s *obj.Section, r *obj.Reloc) (base obj.Place, needed bool)
	// Size is asked after each layout. A thunk keeps the largest size that it had.
	Size func(rt *Routes, t *Thunk) uint64
	// Write fills out, which has that size.
	Write func(rt *Routes, t *Thunk, out []byte)
}

// Thunk leads to Symbol plus Addend.
type Thunk struct {
	ThunkKey
	island       *island
	offset, size uint64
}

// ThunkKey is what calls must agree on to share a thunk.
type ThunkKey struct {
	Symbol *obj.Symbol // nil for spare room
	Addend int64
	// IsStub and Base are what [Thunks.Stub] gave.
	IsStub bool
	Base   obj.Place
}

// Address returns where the thunk is.
func (t *Thunk) Address() uint64 { return t.island.Addr + t.offset }

// Bytes returns the thunk's part of the output, in which bytesOf finds a section.
func (t *Thunk) Bytes(bytesOf func(*obj.Section) []byte) []byte {
	return bytesOf(&t.island.Section)[t.offset:][:t.size]
}

// island is a section of thunks.
type island struct {
	obj.Section
	thunks []*Thunk
}

// serves reports whether the island is in memory whenever a section is. One that
// is copied there, perhaps as an overlay, is sure to be so only for its own output.
func (rt *Routes) serves(isle *island, s *obj.Section) bool {
	o := rt.OutputOf(&isle.Section)
	return o == rt.OutputOf(s) || o.LoadAddr == o.Addr
}

// islandKey is a side of a section.
type islandKey struct {
	host   obj.SectionID
	behind bool
}

// call is the relocation at an offset of a section.
type call struct {
	section obj.SectionID
	offset  uint32
}

// branchReach is the least distance that every call reaches.
func (rt *Routes) branchReach() uint64 {
	reach := int64(math.MaxInt64)
	for i := range rt.Rows {
		if row := &rt.Rows[i]; row.RelocInfo != nil && row.To == isa.ToCallee {
			reach = min(reach, row.Hi)
		}
	}
	return uint64(reach)
}

// addThunks reports whether the current layout needed more.
func (rt *Routes) addThunks() (grew bool) {
	if rt.Hooks.Thunks == nil {
		return false
	}
	if rt.code == nil {
		rt.code = rt.LiveSections((*obj.Section).Executable)
	}
	low, high := uint64(math.MaxUint64), uint64(0)
	for _, o := range rt.Outputs {
		if o.Flags&elf.SHF_EXECINSTR != 0 && o.Size > 0 {
			low, high = min(low, o.Addr), max(high, o.Addr+o.Size)
		}
	}
	compact := high-low <= rt.branchReach()
	for _, w := range rt.findWants(compact) {
		for _, r := range w.stranded {
			grew = rt.carry(w.section, r) || grew
		}
		if w.room > 0 {
			grew = rt.makeRoom(w.section, rt.PatchRooms, w.room) || grew
		}
	}
	for _, isle := range rt.Islands {
		grew = rt.sizeIsland(isle) || grew
	}
	return grew
}

// want is what a section lacks in the current layout.
type want struct {
	section  *obj.Section
	stranded []*obj.Reloc
	room     uint64
}

// findWants is told whether all code is within reach of a call.
func (rt *Routes) findWants(compact bool) []want {
	const mostBatches = 256
	return obj.Gather(rt.Job, rt.code, len(rt.code)/mostBatches+1, func(wants []want, code []*obj.Section) []want {
		for _, s := range code {
			w := want{section: s}
			if !compact || rt.OddCalls[s.ID] {
				w.stranded = rt.strandedCalls(s)
			}
			if rt.Hooks.PatchSize != nil {
				w.room = rt.Hooks.PatchSize(rt, s)
			}
			if w.stranded != nil || w.room > 0 {
				wants = append(wants, w)
			}
		}
		return wants
	})
}

func (rt *Routes) thunkKey(s *obj.Section, r *obj.Reloc) ThunkKey {
	key := ThunkKey{Symbol: s.Target(r), Addend: r.Addend}
	if stub := rt.Hooks.Thunks.Stub; stub != nil {
		key.Base, key.IsStub = stub(rt, s, r)
	}
	return key
}

func (rt *Routes) strandedCalls(s *obj.Section) (calls []*obj.Reloc) {
	for i := range s.Relocs {
		r := &s.Relocs[i]
		row, sym := &rt.Rows[r.Type], s.Target(r)
		if row.To != isa.ToCallee || r.Custom || sym.Kind == obj.Undefined && !sym.Preemptible {
			continue
		}
		if value := rt.Value(s, r); value < row.Lo || value > row.Hi ||
			r.Route == obj.Direct && rt.thunkKey(s, r).IsStub {
			calls = append(calls, r)
		}
	}
	return calls
}

// carry gives a call a thunk, and reports whether that is a new one. If no place
// is in reach the call stays as it is, and is reported when it is written.
func (rt *Routes) carry(s *obj.Section, r *obj.Reloc) (isNew bool) {
	row, key := &rt.Rows[r.Type], rt.thunkKey(s, r)
	reaches := func(addr uint64, margin int64) bool {
		value := rt.ValueFor(s, r, addr+uint64(int64(r.Bias)))
		return row.Lo+margin <= value && value <= row.Hi-margin
	}
	known := rt.shared[key]
	i := slices.IndexFunc(known, func(t *Thunk) bool { return rt.serves(t.island, s) && reaches(t.Address(), 0) })
	if isNew = i < 0; isNew {
		isle := rt.islandFor(s, reaches, row.Hi)
		if isle == nil || slices.ContainsFunc(known, func(t *Thunk) bool { return t.island == isle }) {
			return false
		}
		i, known = len(known), append(known, rt.newThunk(isle, key))
		rt.shared[key] = known
	}
	rt.carriers[call{s.ID, r.Offset}], r.Route = known[i], obj.ByThunk
	return isNew
}

func (rt *Routes) newThunk(isle *island, key ThunkKey) *Thunk {
	t := &Thunk{ThunkKey: key, island: isle, offset: isle.Size}
	if isle.thunks = append(isle.thunks, t); key.Symbol != nil {
		t.size = obj.AlignUp(rt.Hooks.Thunks.Size(rt, t), isle.Align)
	}
	isle.Size += t.size
	return t
}

// islandFor prefers an island that exists, and then the end of the output
// section, where it moves no other code. A margin leaves room for growth.
func (rt *Routes) islandFor(s *obj.Section, reaches func(addr uint64, margin int64) bool, reach int64) *island {
	margin := reach / 16
	for _, isle := range rt.Islands {
		if rt.serves(isle, s) && reaches(isle.Addr+isle.Size, margin) {
			return isle
		}
	}
	var last, lastPiece *obj.Section
	for _, it := range rt.OutputOf(s).Items {
		for _, other := range it.Sections {
			if other.Executable() && other.Object != nil {
				last = other
			}
			if other.Name == s.Name {
				lastPiece = other
			}
		}
	}
	// The pieces of .init and .fini run into each other.
	runsOn := s.Name == ".init" || s.Name == ".fini"
	switch {
	case reaches(last.Addr+last.Size, margin):
		return rt.newIsland(last, true)
	case runsOn:
		return rt.newIsland(lastPiece, true)
	case reaches(s.Addr+s.Size, margin):
		return rt.newIsland(s, true)
	case reaches(s.Addr, 0):
		return rt.newIsland(s, false)
	case reaches(s.Addr+s.Size, 0):
		return rt.newIsland(s, true)
	}
	return nil
}

func (rt *Routes) newIsland(host *obj.Section, behind bool) *island {
	key, spec, addr := islandKey{host.ID, behind}, rt.Hooks.Thunks, host.Addr
	if isle := rt.beside[key]; isle != nil {
		return isle
	}
	if behind {
		addr += host.Size
	}
	isle := &island{Section: obj.Section{
		Name: ".text.thunks", Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC | elf.SHF_EXECINSTR, Live: true,
		Align: spec.Align, Addr: obj.AlignUp(addr, spec.Align),
	}}
	isle.Fill = func(out []byte) {
		for _, t := range isle.thunks {
			if t.Symbol != nil {
				spec.Write(rt, t, out[t.offset:][:t.size])
			}
		}
	}
	rt.beside[key], rt.Islands = isle, append(rt.Islands, isle)
	rt.InsertBeside(host, &isle.Section, behind)
	return isle
}

func (rt *Routes) sizeIsland(isle *island) (grew bool) {
	var offset uint64
	for _, t := range isle.thunks {
		if t.offset = offset; t.Symbol != nil {
			t.size = max(t.size, obj.AlignUp(rt.Hooks.Thunks.Size(rt, t), isle.Align))
		}
		offset += t.size
	}
	grew, isle.Size = offset != isle.Size, offset
	return grew
}

// makeRoom keeps spare bytes in reach of the whole of a section.
func (rt *Routes) makeRoom(s *obj.Section, rooms map[obj.SectionID]*Thunk, size uint64) (grew bool) {
	room := rooms[s.ID]
	if room == nil {
		reach := int64(rt.branchReach())
		isle := rt.islandFor(s, func(addr uint64, margin int64) bool {
			return int64(addr-s.Addr) <= reach-margin && int64(s.Addr+s.Size-addr) <= reach-margin
		}, reach)
		if isle == nil {
			return false
		}
		room = rt.newThunk(isle, ThunkKey{})
		rooms[s.ID] = room
	}
	grew, room.size = size > room.size, max(room.size, obj.AlignUp(size, room.island.Align))
	return grew
}

// AllThunks yields all that calls go through.
func (rt *Routes) AllThunks(yield func(*Thunk) bool) {
	for _, isle := range rt.Islands {
		for _, t := range isle.thunks {
			if t.Symbol != nil && !yield(t) {
				return
			}
		}
	}
}

// ThunkSymbols name the thunks for debuggers and profilers.
func (rt *Routes) ThunkSymbols() (symbols []*obj.Symbol) {
	for _, isle := range rt.Islands {
		for _, t := range isle.thunks {
			name := "__patches"
			if t.Symbol != nil {
				name = "__thunk_to_" + cmp.Or(t.Symbol.Name, "label")
			}
			symbols = append(symbols, &obj.Symbol{Name: name, Section: &isle.Section, Value: t.offset, Size: t.size,
				Kind: obj.Defined, Type: elf.STT_FUNC})
		}
	}
	return slices.Concat(symbols, rt.Stubs, rt.Marks)
}
