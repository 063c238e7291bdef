package place

import (
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// Output is a section of the output.
type Output struct {
	ID                 obj.OutputID
	Name               string
	Spec               *script.Section
	Items              []*Item
	Anchor             obj.Section // for symbols that scripts define
	Region, LoadRegion *Region
	SegmentNames       []string
	Inputs             traits // of the objects' sections, which never change
	Synthetic          []*obj.Section
	IsOrphan           bool

	// Each layout sets the rest.
	Type                        elf.SectionType
	Flags                       elf.SectionFlag
	Addr, LoadAddr, Size, Align uint64
	InputAlign                  uint64
	StatedLoadAddr              uint64 // what LOADADDR gives: the AT of a segment does not change it
	HasInputs                   bool
	Loaded                      bool // it takes room in its load region
	Padded                      bool // an assignment has advanced dot in it, which makes it take memory
	Placed                      bool // in this pass
	Idle                        bool // it is empty, and moves nothing
	Patches                     []Patch
}

// Item is a statement in an output section. Orphans have none.
type Item struct {
	script.Statement
	Sections []*obj.Section
	// Each layout sets where it starts in the output section, and the pattern for the gaps ahead of its sections.
	Offset uint64
	Fill   []byte
}

// Patch is a part of an output section that the script fills.
type Patch struct {
	Offset, Size uint64
	Pattern      []byte
}

// Sections yields the input sections in order.
func (o *Output) Sections(yield func(*obj.Section) bool) {
	for _, it := range o.Items {
		for _, s := range it.Sections {
			if !yield(s) {
				return
			}
		}
	}
}

// Start is the place where the section begins.
func (o *Output) Start() obj.Place { return obj.Place{Section: &o.Anchor} }

// End is the place where it ends in the current layout.
func (o *Output) End() obj.Place { return obj.Place{Section: &o.Anchor, Offset: o.Size} }

func (o *Output) Allocated() bool { return o.Flags&elf.SHF_ALLOC != 0 }

func (o *Output) Writable() bool { return o.Flags&elf.SHF_WRITE != 0 }

func (o *Output) Zeroed() bool { return o.Type == elf.SHT_NOBITS }

func (o *Output) ThreadLocal() bool {
	return o.Flags&elf.SHF_TLS != 0
}

// TakesMemory leaves out .tbss, which is only a size for each thread's copy.
func (o *Output) TakesMemory() bool {
	return o.Allocated() && o.Size > 0 && !(o.Zeroed() && o.ThreadLocal())
}

// Occupied yields the output sections that take memory.
func (pl *Plan) Occupied(yield func(*Output) bool) {
	for _, o := range pl.Outputs {
		if o.TakesMemory() && !yield(o) {
			return
		}
	}
}

func (pl *Plan) newOutput(spec *script.Section) *Output {
	o := &Output{ID: obj.OutputID(len(pl.outputs)), Name: spec.Name, Spec: spec}
	pl.outputs = append(pl.outputs, o)
	o.Anchor = obj.Section{Name: spec.Name, Output: o.ID, Live: true, Flags: elf.SHF_ALLOC}
	if pl.Named[o.Name] == nil {
		pl.Named[o.Name] = o
	}
	return o
}

// ArrayBounds finds the constructors or destructors, also inside another section.
func (pl *Plan) ArrayBounds(kind elf.SectionType) (start, end obj.Place) {
	if o := pl.Named[obj.ArrayName(kind)]; o != nil {
		return o.Start(), o.End()
	}
	start, end = obj.Place{Section: &pl.Headers}, obj.Place{Section: &pl.Headers}
	for _, o := range pl.Outputs {
		for s := range o.Sections {
			if s.Type != kind {
				continue
			}
			if end = (obj.Place{Section: s, Offset: s.Size}); start.Section == &pl.Headers {
				start = obj.Place{Section: s}
			}
		}
	}
	return start, end
}

// OutputOf returns the output section that holds s, or nil.
func (pl *Plan) OutputOf(s *obj.Section) *Output { return pl.outputs[s.Output] }

// InsertBeside puts a section that the linker makes right behind a placed one, or else right before it.
func (pl *Plan) InsertBeside(host, s *obj.Section, behind bool) {
	o := pl.OutputOf(host)
	pl.Number(s)
	s.Output, o.Synthetic = o.ID, append(o.Synthetic, s)
	for _, it := range o.Items {
		if at := slices.Index(it.Sections, host); at >= 0 {
			if behind {
				at++
			}
			it.Sections = slices.Insert(it.Sections, at, s)
		}
	}
}

// OutputCount is one more than the last ID of an output section.
func (pl *Plan) OutputCount() int { return len(pl.outputs) }
