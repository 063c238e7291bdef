package place

// The output sections of a partial link.

import (
	"debug/elf"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// kinship is what the orphans that join one section have in common.
type kinship struct {
	name             string
	flags            elf.SectionFlag
	entrySize, align uint64       // of constants that may be merged
	describes        obj.OutputID // for SHF_LINK_ORDER
}

// ArrangePartial is [Plan.Arrange] for an output that is an object. Sections keep
// their names and contents, and those that the script does not name start at zero.
func (pl *Plan) ArrangePartial() error {
	if pl.Options.Fold != ldflags.FoldNone {
		return cli.Usagef("-r cannot go with --icf; leave folding for the final link")
	}
	var orphans, followers []*obj.Section
	for _, s := range slices.Concat(pl.Synthetic, pl.LiveSections(func(*obj.Section) bool { return true })) {
		if s.Object == nil {
			pl.State(s).Rule = pl.matcher.find(s, s.Name)
		}
		p := pl.PatternOf(s)
		ruled := p != nil && s.Flags&elf.SHF_GROUP == 0 && !strings.HasPrefix(s.Name, obj.OwnPrefix)
		switch {
		case p != nil && p.Output == nil:
			s.Discard()
		case ruled:
			p.Output.admit(p.item, s)
		case s.Flags&elf.SHF_LINK_ORDER != 0:
			followers = append(followers, s)
		default:
			orphans = append(orphans, s)
		}
	}
	pl.gather(append(orphans, followers...))
	for _, step := range pl.Steps {
		o := step.Output
		if o == nil {
			continue
		}
		pl.Outputs = append(pl.Outputs, o)
		for _, it := range o.Items {
			if it.Statement != nil {
				pl.sortItem(it)
			}
		}
		if o.Spec.Addr == nil && o.IsOrphan {
			o.Spec.Addr = &script.Expr{Op: script.Number, IsConstant: true}
		}
	}
	if err := pl.orderBySymbols(); err != nil {
		return err
	}
	pl.mergeFrames(pl.placed())
	return pl.assignRegions()
}

func (pl *Plan) gather(orphans []*obj.Section) {
	scripted := len(pl.outputs)
	homes := map[kinship]*Output{}
	var last *obj.Object
	var relaxes bool
	for _, s := range orphans {
		if s.Object != nil && s.Object != last {
			last, relaxes = s.Object, s.Object.Find(sitetab.OptionsSection) != nil && !pl.HasOwnScript
		}
		key := kinshipOf(s)
		alone := s.Flags&elf.SHF_GROUP != 0 || relaxes && isFreelyPlaced(s)
		o := homes[key]
		if named := pl.Named[key.name]; named != nil && int(named.ID) < scripted {
			o = named
		}
		if o == nil || alone {
			o = pl.newOutput(&script.Section{Name: strings.Clone(key.name)})
			o.IsOrphan, pl.Steps = true, append(pl.Steps, step{Output: o})
		}
		if !alone {
			homes[key] = o
		}
		if len(o.Items) == 0 || o.Items[len(o.Items)-1].Statement != nil {
			o.Items = append(o.Items, new(Item))
		}
		o.admit(o.Items[len(o.Items)-1], s)
	}
}

func kinshipOf(s *obj.Section) kinship {
	const telling = elf.SHF_ALLOC | elf.SHF_MERGE | elf.SHF_STRINGS | elf.SHF_TLS | elf.SHF_LINK_ORDER
	key := kinship{name: s.Name, flags: s.Flags & telling}
	if s.Index == 0 && s.Zeroed() { // a common
		key.name = orphanName(s)
	}
	if s.Flags&elf.SHF_MERGE != 0 {
		key.entrySize, key.align = uint64(s.EntrySize), s.Align
	}
	if described := s.Described(); described != nil {
		key.describes = described.Output
	}
	return key
}

// isFreelyPlaced reports whether a section holds plain code or data. Those of cmodel's objects
// stay apart, so that the final link can drop, move and shrink each as if it had the objects.
func isFreelyPlaced(s *obj.Section) bool {
	return elffile.InFamily(s.Name, plainSections...)
}

var plainSections = strings.Fields(`.text .data .bss .rodata .ltext .ldata .lbss .lrodata .sdata .sbss
	.tdata .tbss .gcc_except_table`)
