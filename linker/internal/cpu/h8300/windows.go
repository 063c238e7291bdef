package h8300

// This file tells the chooser of small data where it may put some. Under a
// script that is only what a rule takes to a region, since the rest of the
// windows may be I/O registers, or no memory at all.

import (
	"cmp"
	"slices"

	"github.com/cmodelgen/cmodel/isa"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
	"github.com/cmodelgen/cmodel/linker/internal/layout"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/resolve"
	"github.com/cmodelgen/cmodel/linker/internal/window"
	"github.com/cmodelgen/cmodel/models"
)

var (
	pageRelocs   = []isa.Reloc{h8.RelByte}
	windowRelocs = []isa.Reloc{h8.RelWord, h8.Rel16To8}
)

func (k *link) windows(l *layout.Addresses) []window.Window {
	isAuto := slices.ContainsFunc(l.Objects, func(o *obj.Object) bool {
		options, _ := o.Options()
		return options.SmallData == models.AutoSmallData
	})
	if l.HasOwnScript {
		k.chooseVectors(l, k.offeredVectors(l))
		if !isAuto {
			return nil
		}
		return k.offeredWindows(l)
	}
	// An image, or a program that is put elsewhere, is not for the simulator.
	if !k.isAdvanced() || l.IsImage() || len(l.Memory.SectionStarts) > 0 {
		return nil
	}
	upper := window.Window{Name: "upper window", Size: windowSize - pageSize, Relocs: windowRelocs,
		Data: ".tinydata", Zeros: ".tinybss", Others: []string{".tiny"}}
	lower := window.Window{Name: "lower window", Size: windowSize - imageBase, Relocs: windowRelocs,
		Data: ".lowdata", Zeros: ".lowdata", Constants: ".tinyrodata"}
	spill(l, &upper, &lower)
	if !isAuto {
		return nil
	}
	if !slices.ContainsFunc(loadedSections(l.Program), func(s *obj.Section) bool { return s.Name == ".vectors" }) {
		k.chooseVectors(l, hostCalls-firstVector)
	}
	return []window.Window{upper, lower}
}

func loadedSections(pr *resolve.Program) []*obj.Section {
	return pr.LiveSections((*obj.Section).Allocated)
}

// spill moves to another window the small data for which one has no room.
func spill(l *layout.Addresses, from, to *window.Window) {
	room := from.Size
	for _, s := range loadedSections(l.Program) {
		if size := obj.AlignUp(s.Size, s.Align); from.Holds(s) && size > room {
			s.PlaceAs = to.Data
		} else if from.Holds(s) {
			room -= size
		}
	}
}

// offeredWindows gives each stretch of memory to the first window that lies there.
func (k *link) offeredWindows(l *layout.Addresses) (windows []window.Window) {
	var taken []layout.FreeSpace
	for _, w := range []window.Window{
		{Name: "top page", Relocs: pageRelocs, Data: ".eight", Zeros: ".eight"},
		{Name: "window of .tinydata", Relocs: windowRelocs, Data: ".tinydata", Zeros: ".tinybss"},
		{Name: "window of .tinybss", Relocs: windowRelocs, Zeros: ".tinybss"},
		{Name: "window of .tiny", Relocs: windowRelocs, Data: ".tiny", Zeros: ".tiny"},
		{Name: "window of .tinyrodata", Relocs: windowRelocs, Constants: ".tinyrodata"},
	} {
		v, ok := k.fit(l, &w)
		if ok && !slices.ContainsFunc(taken, func(t layout.FreeSpace) bool {
			return t.Start < v.End && v.Start < t.End
		}) {
			windows, taken = append(windows, w), append(taken, v)
		}
	}
	return windows
}

// fit gives w the size that the script offers for it, and reports whether there is any.
func (k *link) fit(l *layout.Addresses, w *window.Window) (layout.FreeSpace, bool) {
	name := cmp.Or(w.Data, w.Zeros, w.Constants)
	if w.Data != "" && w.Zeros != w.Data && !follows(l, w.Zeros, w.Data) {
		w.Zeros = ""
	}
	v, ok := l.FreeSpaceFor(name, w.Holds)
	if !ok || v.End <= v.Start || w.Data != "" && !v.Filled || w.Constants == "" && !v.Writable {
		return v, false
	}
	start, lowest := k.wrap(int64(v.Start)), int64(-windowSize)
	if name == ".eight" {
		lowest = -pageSize
	}
	switch {
	case start < 0 && start >= lowest:
		w.Size = uint64(-start)
	case start >= 0 && start < windowSize && name != ".eight":
		w.Size = uint64(windowSize - start)
	}
	w.Size = min(w.Size, v.End-v.Start)
	return v, w.Size > 0
}

// follows reports whether sections of two names share their room.
func follows(l *layout.Addresses, second, first string) bool {
	all := func(*obj.Section) bool { return true }
	a, _ := l.FreeSpaceFor(first, all)
	b, ok := l.FreeSpaceFor(second, all)
	return ok && a.Start == b.Start && a.End == b.End
}
