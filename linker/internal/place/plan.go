// Package place decides which sections live, and in which order they go into which
// section of the output. It knows sizes, but no addresses.
//
// [Select] matches the scripts' rules and collects garbage. The linker's own sections are
// then added, and small data is chosen, before [Plan.Arrange] fixes the order.
package place

import (
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/linker/internal/bind"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// Plan is the scripts of a link joined into one, with the sections that each rule takes.
type Plan struct {
	*bind.Bindings
	Options ldflags.Placing
	Steps   []step
	Outputs []*Output // in the order of the steps
	Named   map[string]*Output
	Regions []*Region
	PHDRS   []*script.Segment
	// Synthetic are the sections that the linker makes.
	Synthetic []*obj.Section
	// FrameTables are the sections .eh_frame in order, which hold so many FDEs.
	FrameTables []*obj.Section
	FDECount    uint64

	SaneExpressions bool            // numbers are plain between sections too
	readSegments    map[string]bool // the sections whose option SEGMENT_START reads

	crowded  bool // huge sections are moved out of the way
	patterns []pattern
	// adopters are the rules that take constructors under another name, and whether that is of a list.
	adopters map[*Item]bool
	matcher  *matcher
	outputs  []*Output      // by ID
	sections []sectionState // by ID
	frames   obj.Slab[frameRecord]
}

type sectionState struct {
	Rule     int32 // one more than the index of the pattern that takes it
	keep     bool
	doubtful bool // --gc-sections has found no use for it
	listed   bool // by --symbol-ordering-file
	firstFDE *frameRecord
}

func (pl *Plan) State(s *obj.Section) *sectionState { return &pl.sections[s.ID] }

// Select finds the rule for each section of the objects, and drops those that are not wanted.
func Select(bindings *bind.Bindings, options ldflags.Placing) (*Plan, error) {
	pl := &Plan{Bindings: bindings, Options: options, Named: map[string]*Output{}, outputs: []*Output{nil}}
	if pl.Relocatable && options.GCSections && !bindings.Options.KeepExported && len(pl.Roots()) == 0 {
		return nil, obj.Errorf(nil, "-r with --gc-sections would keep nothing; name what is used with -e or -u")
	}
	const room = 64 // for the linker's own
	pl.sections = obj.Allocate[sectionState](pl.SectionCount + room)[:pl.SectionCount]
	if err := pl.readScripts(); err != nil {
		return nil, err
	}
	if err := pl.matchRules(); err != nil {
		return nil, err
	}
	if err := pl.splitFrames(); err != nil {
		return nil, err
	}
	pl.collectGarbage()
	return pl, nil
}

// AddSection makes a section, which scripts place by its name. The caller sets its Size, and fill may be nil.
func (pl *Plan) AddSection(
	name string, kind elf.SectionType, flags elf.SectionFlag, align uint64, fill func(out []byte),
) *obj.Section {
	s := &obj.Section{Name: name, Type: kind, Flags: flags, Align: align, Live: true, Fill: fill}
	pl.Number(s)
	pl.Synthetic = append(pl.Synthetic, s)
	return s
}

// Number gives an ID to a section that the linker makes.
func (pl *Plan) Number(s *obj.Section) {
	s.ID, pl.sections = obj.SectionID(len(pl.sections)), append(pl.sections, sectionState{})
}

// step is an output section, or else /DISCARD/, an assignment or an assertion.
type step struct {
	script.Statement
	Output *Output
}

func (pl *Plan) readScripts() error {
	// Inserted sections are made first, which gives their rules the first pick.
	var inserts []script.Insert
	var inserted [][]step
	for _, s := range pl.Scripts {
		for _, insert := range s.Inserts {
			inserts, inserted = append(inserts, insert), append(inserted, pl.makeSteps(insert.Body))
		}
	}
	for _, s := range pl.Scripts {
		pl.Steps, pl.PHDRS = append(pl.Steps, pl.makeSteps(s.Body)...), append(pl.PHDRS, s.Segments...)
	}
	for i, insert := range inserts {
		at, err := pl.placeFor(insert)
		if err != nil {
			return err
		}
		pl.Steps = slices.Insert(pl.Steps, at, inserted[i]...)
	}
	pl.readFeatures()
	return pl.makeRegions()
}

// readFeatures notes what any part of a script says about all of them.
func (pl *Plan) readFeatures() {
	pl.readSegments = map[string]bool{}
	for _, s := range pl.Scripts {
		pl.SaneExpressions = pl.SaneExpressions || s.SaneExpressions
		for _, name := range s.SegmentStarts {
			pl.readSegments["."+name] = HasOwnOption(name)
		}
	}
}

func (pl *Plan) makeSteps(body []script.Statement) (steps []step) {
	for _, statement := range body {
		spec, ok := statement.(*script.Section)
		if !ok {
			steps = append(steps, step{Statement: statement})
			continue
		}
		var o *Output
		if spec.Name != script.Discard {
			o = pl.newOutput(spec)
			steps = append(steps, step{Output: o})
		} else {
			steps = append(steps, step{Statement: spec})
		}
		for _, inner := range spec.Body {
			it := &Item{Statement: inner}
			if rule, ok := inner.(*script.Rule); ok {
				for i := range rule.Sections {
					pl.patterns = workspace.Push(pl.patterns, pattern{&rule.Sections[i], rule, o, it})
				}
			}
			if o != nil {
				o.Items = append(o.Items, it)
			}
		}
	}
	return steps
}
