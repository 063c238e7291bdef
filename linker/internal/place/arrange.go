package place

// Putting each live section into an output section.

import (
	"debug/elf"
	"errors"
	"slices"

	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/linker/internal/merge"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// Arrange puts each live section in its place, and merges what is equal.
func (pl *Plan) Arrange() error {
	sections := slices.Concat(pl.Synthetic, pl.LiveSections(func(*obj.Section) bool { return true }))
	if !pl.HasOwnScript {
		pl.markHuge(sections)
		pl.moveFarCode(sections)
	}
	var orphans []*obj.Section
	for _, s := range sections {
		if s.Object == nil || s.PlaceAs != "" {
			pl.State(s).Rule = pl.matcher.find(s, s.ScriptName())
		}
		switch p := pl.PatternOf(s); {
		case pl.State(s).doubtful && (p == nil || !p.Rule.Keep):
			s.Discard()
		case p == nil:
			orphans = append(orphans, s)
		case p.Output == nil:
			s.Discard()
		default:
			p.Output.admit(p.item, s)
		}
	}
	if err := pl.placeOrphans(orphans); err != nil {
		return err
	}
	for _, step := range pl.Steps {
		if o := step.Output; o != nil {
			pl.Outputs = append(pl.Outputs, o)
			for _, it := range o.Items {
				pl.sortItem(it)
			}
		}
	}
	pl.sortAdopted()
	if err := pl.orderBySymbols(); err != nil {
		return err
	}
	if slices.ContainsFunc(pl.Objects, func(o *obj.Object) bool { return o.HasLinkOrder }) {
		pl.followLinkOrder()
	}
	placed := pl.placed()
	// ROM is dear, so a script gets the slower search too.
	merge.Constants(pl.Job, placed, func(s *obj.Section) bool {
		return pl.Options.Optimize > 0 || pl.HasOwnScript && s.Allocated()
	})
	pl.mergeFrames(placed)
	return errors.Join(pl.checkArrays(placed), pl.assignRegions(), pl.assignSegments())
}

// placed returns the sections of all outputs in order.
func (pl *Plan) placed() []*obj.Section {
	sections := make([]*obj.Section, 0, len(pl.sections))
	for _, o := range pl.Outputs {
		for _, it := range o.Items {
			sections = append(sections, it.Sections...)
		}
	}
	return sections
}

// LetCollect has --gc-sections drop a section that the linker made, unless a script keeps it.
func (pl *Plan) LetCollect(s *obj.Section) { pl.State(s).doubtful = pl.Options.GCSections }

// followLinkOrder puts sections that describe others in the order of those, behind any that describe none.
func (pl *Plan) followLinkOrder() {
	ordered := map[*Item][]*obj.Section{}
	holders := map[*obj.Section]*Item{}
	for _, o := range pl.Outputs {
		for _, it := range o.Items {
			for _, s := range it.Sections {
				if s.Flags&elf.SHF_LINK_ORDER != 0 {
					holders[s] = it
				}
			}
		}
	}
	for _, o := range pl.Outputs {
		for s := range o.Sections {
			for d := s.Dependents; d != nil; d = d.NextInLine {
				if it := holders[d]; it != nil {
					ordered[it] = append(ordered[it], d)
					delete(holders, d)
				}
			}
		}
	}
	for it, sections := range ordered {
		isOrdered := func(s *obj.Section) bool { return s.Flags&elf.SHF_LINK_ORDER != 0 && holders[s] == nil }
		it.Sections = append(slices.DeleteFunc(it.Sections, isOrdered), sections...)
	}
}

func (o *Output) admit(it *Item, s *obj.Section) {
	it.Sections, s.Output = workspace.Push(it.Sections, s), o.ID
	if s.Object == nil {
		o.Synthetic = append(o.Synthetic, s)
	} else {
		o.Inputs.add(s)
	}
}

const (
	// When data adds up to crowded, each section of hugeSize goes behind the small ones.
	crowded  = 1 << 30
	hugeSize = 1 << 16
)

// markHuge treats big sections of plain data as large ones. The code that uses
// them may have short references, so they come first there, smallest first.
func (pl *Plan) markHuge(sections []*obj.Section) {
	var total uint64
	for _, s := range sections {
		if s.Allocated() && !s.Executable() {
			total += s.Size
		}
	}
	if pl.crowded = pl.Is64 && total >= crowded; !pl.crowded {
		return
	}
	for _, s := range sections {
		p := pl.PatternOf(s)
		if s.Size < hugeSize || p == nil || p.Output == nil || s.Flags&elf.SHF_MERGE != 0 || p.Output.Spec.File != "" {
			continue
		}
		// Only what is truly in the way may go behind .lbss, as .data and .rodata would.
		if name := p.Output.Name; name == ".bss" || (name == ".data" || name == ".rodata") && s.Size >= crowded/4 {
			s.PlaceAs = ".l" + name[1:] + script.HugeSuffix
		}
	}
}

// assignSegments gives a section that names no segment those of the one before
// it, or else of the first that names any.
func (pl *Plan) assignSegments() error {
	var last []string
	for _, o := range slices.Backward(pl.Outputs) {
		for _, name := range o.Spec.Segments {
			if name != "NONE" &&
				!slices.ContainsFunc(pl.PHDRS, func(p *script.Segment) bool { return p.Name == name }) {
				return obj.ScriptErrorf(o.Spec.Pos, "section %s goes to segment %s, which PHDRS does not have",
					o.Name, name)
			}
			last = o.Spec.Segments
		}
	}
	for _, o := range pl.Outputs {
		if o.Spec.Segments != nil {
			last = o.Spec.Segments
		}
		if o.Spec.Segments != nil || o.Spec.Kind != script.NoLoad {
			o.SegmentNames = last
		}
	}
	return nil
}

// ShortReach is well within that of any field of 32 bits.
const ShortReach = 1 << 30
