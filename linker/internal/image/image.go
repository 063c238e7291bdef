// Package image copies and relocates each section straight into its place in the
// output. It changes no size and no address.
package image

import (
	"errors"
	"slices"
	"sync"

	"github.com/cmodelgen/cmodel/internal/sparse"
	"github.com/cmodelgen/cmodel/internal/workspace"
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
	var batches []batch
	for _, o := range im.Outputs {
		if o.Size == 0 || o.Zeroed() {
			continue
		}
		for _, p := range o.Patches {
			fill(im.Contents(o)[p.Offset:][:p.Size], p.Pattern)
		}
		for _, it := range o.Items {
			batches = appendBatches(batches, o, it)
		}
	}
	if err := errors.Join(obj.EachOf(im.Job, batches, im.writeBatch), im.reportOverflows()); err != nil {
		return nil, err
	}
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

// batch is sections that follow each other, behind the address start.
type batch struct {
	sections []*obj.Section
	output   *place.Output
	start    uint64
	fill     []byte
}

func appendBatches(batches []batch, o *place.Output, it *place.Item) []batch {
	const mostBatches = 1024
	start := o.Addr + it.Offset
	for sections := range slices.Chunk(it.Sections, len(it.Sections)/mostBatches+1) {
		last := sections[len(sections)-1]
		batches, start = workspace.Push(batches, batch{sections, o, start, it.Fill}), last.Addr+last.Size
	}
	return batches
}

func (im *Image) writeBatch(b batch) error {
	contents, end := im.Contents(b.output), b.start
	obj.PrefetchSections(b.sections)
	for _, s := range b.sections {
		if b.fill != nil && s.Addr > end {
			fill(contents[end-b.output.Addr:][:s.Addr-end], b.fill)
		}
		if err := im.writeSection(s); err != nil {
			return err
		}
		end = s.Addr + s.Size
	}
	return nil
}

func fill(out, pattern []byte) {
	for n := copy(out, pattern); n < len(out); {
		n += copy(out[n:], out[:n])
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
	if addr, known := im.EntryPoint(); known || im.Entry == nil {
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
