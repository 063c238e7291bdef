// Package image copies and relocates each section straight into its place in the
// output. It changes no size and no address.
package image

import (
	"errors"
	"slices"
	"strconv"
	"sync"

	"github.com/cmodelgen/cmodel/internal/sparse"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
	"github.com/cmodelgen/cmodel/linker/internal/reach"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// Hooks are a CPU's part in this phase. Each is optional, but for WritePLT if there is a PLT.
type Hooks struct {
	// WritePLT writes the code and the first contents of the slots.
	WritePLT func(im *Image, code, slots []byte) error
	// PatchCode may check the relocated bytes of a code section, and rewrite them in place. It runs in parallel.
	PatchCode func(im *Image, s *obj.Section, out []byte) error
	// Advice says what would cure a relocation that does not reach, or returns "" for the usual advice.
	Advice func(*Image, *obj.Section, *obj.Reloc) string
	// Check sees the finished image.
	Check func(*Image) error
}

// Image is the contents of the output's sections.
type Image struct {
	*reach.Routes
	// Contents returns those of an output section that is not zeroed or empty.
	Contents     func(*place.Output) []byte
	EntryAddress uint64

	hooks Hooks
	// formAdvice says which longer form would cure a relocation, or returns "".
	formAdvice func(*obj.Section, *obj.Reloc) string

	mu        sync.Mutex // guards the rest
	overflows []overflow
	detours   map[obj.SectionID][]reach.Detour
}

// Write fills the zeros that contents gives for each section.
func Write(
	routes *reach.Routes, hooks Hooks, contents func(*place.Output) []byte,
	formAdvice func(*obj.Section, *obj.Reloc) string,
) (*Image, error) {
	im := &Image{Routes: routes, Contents: contents, hooks: hooks, formAdvice: formAdvice,
		detours: map[obj.SectionID][]reach.Detour{}}
	sections := make([]*obj.Section, 0, im.SectionCount)
	for _, o := range im.Outputs {
		if o.Size > 0 && !o.Zeroed() {
			for _, it := range o.Items {
				sections = append(sections, it.Sections...)
			}
			writePatches(im.Contents(o), o.Patches)
		}
	}
	if err := errors.Join(obj.EachOf(im.Job, sections, im.writeSection), im.reportOverflows()); err != nil {
		return nil, err
	}
	im.fillGaps()
	im.writeGOT()
	if err := im.writePLT(); err != nil {
		return nil, err
	}
	if err := im.WriteLoaderRelocs(im.Bytes); err != nil {
		return nil, err
	}
	im.LinkFrames(im.Bytes)
	if hooks.Check != nil {
		if err := hooks.Check(im); err != nil {
			return nil, err
		}
	}
	im.EntryAddress = im.findEntry()
	return im, nil
}

// PatchRoom returns the spare bytes that [reach.Hooks.PatchSize] asked for. A
// section larger than the reach of a branch may have none.
func (im *Image) PatchRoom(s *obj.Section) (addr uint64, out []byte) {
	if room := im.PatchRooms[s.ID]; room != nil {
		return room.Address(), room.Bytes(im.Bytes)
	}
	return 0, nil
}

// DetoursOf returns those that a section has.
func (im *Image) DetoursOf(s *obj.Section) []reach.Detour { return im.detours[s.ID] }

// Bytes returns the part of the image that holds a section, or nil if none does.
func (im *Image) Bytes(s *obj.Section) []byte {
	if s == nil || s.Output == 0 || s.Size == 0 || !s.Live {
		return nil
	}
	if o := im.OutputOf(s); !o.Zeroed() {
		return im.Contents(o)[s.Addr-o.Addr:][:s.Size:s.Size]
	}
	return nil
}

func (im *Image) fillGaps() {
	for _, o := range im.Outputs {
		for _, it := range o.Items {
			if len(it.Gaps) > 0 && !o.Zeroed() {
				out := im.Contents(o)[it.Offset:]
				obj.Chunks(im.Job, it.Gaps, 1<<10, func(gaps []place.Patch) { writePatches(out, gaps) })
			}
		}
	}
}

func writePatches(contents []byte, patches []place.Patch) {
	for _, p := range patches {
		out := contents[p.Offset:][:p.Size]
		for n := copy(out, p.Pattern); n < len(out); {
			n += copy(out[n:], out[:n])
		}
	}
}

func (im *Image) writeSection(s *obj.Section) error {
	out := im.Bytes(s)
	switch {
	case out == nil:
		return nil
	case s.Fill != nil:
		s.Fill(out)
		return nil
	}
	for at, piece := range sparse.Pieces(s.Data[:min(len(s.Data), len(out))]) {
		copy(out[at:], piece)
	}
	if !s.Allocated() && s.Object != nil {
		return im.relocateUnloaded(s, out)
	}
	if im.relocate(s, out); im.hooks.PatchCode != nil && s.Executable() && s.Object != nil {
		return im.hooks.PatchCode(im, s, out)
	}
	return nil
}

func (im *Image) findEntry() uint64 {
	if im.Entry == nil {
		return 0
	}
	if im.Entry.Kind == obj.Defined {
		return im.Entry.Address(0)
	}
	if addr, err := strconv.ParseUint(im.Entry.Name, 0, 64); err == nil {
		return addr
	}
	var addr uint64
	if text := im.Named[".text"]; text != nil {
		addr = text.Addr
	}
	// A ROM starts by its vectors, and its script seldom names an entry point.
	named := im.Program.Options.Entry != "" ||
		slices.ContainsFunc(im.Scripts, func(s *script.Script) bool { return s.Entry != "" })
	if named || !im.HasOwnScript && !im.IsImage() {
		im.Warnf("cannot find the entry symbol %s, so the program starts at %#x%s", im.Entry, addr,
			im.Suggest(im.Entry))
	}
	return addr
}
