// Package reach computes the values of relocations in the current layout, and
// adds thunks, detours and wider tables for those that would not reach.
package reach

import (
	"github.com/cmodelgen/cmodel/linker/internal/layout"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// Hooks are a CPU's part in this phase. Each is optional.
type Hooks struct {
	// CustomValue computes a relocation that is marked Custom. See [Routes.Destination].
	CustomValue func(*Routes, *obj.Section, *obj.Reloc) int64
	Thunks      *Thunks
	Detours     *Detours
	// PatchSize is asked after each layout how many spare bytes a code section
	// wants within reach of a branch, for instructions that move out of it.
	PatchSize func(*Routes, *obj.Section) uint64
}

// Routes says how each reference gets to its target.
type Routes struct {
	*layout.Addresses
	Hooks   Hooks
	Islands []*island
	// Stubs name those that far calls share, and Marks the constants that lie among the code.
	Stubs, Marks []*obj.Symbol
	// PatchRooms and DetourRooms are the spare bytes of the sections that have any.
	PatchRooms, DetourRooms map[obj.SectionID]*Thunk

	code       []*obj.Section // the live code, found once
	beside     map[islandKey]*island
	shared     map[ThunkKey][]*Thunk
	carriers   map[call]*Thunk
	wideFrames bool
}

// New returns routes that are all direct.
func New(addresses *layout.Addresses, hooks Hooks) *Routes {
	return &Routes{
		Addresses: addresses, Hooks: hooks, PatchRooms: map[obj.SectionID]*Thunk{}, DetourRooms: map[obj.SectionID]*Thunk{},
		beside: map[islandKey]*island{}, shared: map[ThunkKey][]*Thunk{}, carriers: map[call]*Thunk{},
	}
}
