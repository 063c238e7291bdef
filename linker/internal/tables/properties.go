package tables

// GNU property notes say what all the code of a file can bear, such as checks of
// indirect branches. The output's note claims only what its objects agree on.

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// PropertyRange says how the properties of the types First to Last combine. Each is 32 flags.
type PropertyRange struct {
	First, Last uint32
	Merge       PropertyMerge
}

// PropertyMerge is a way to combine the objects' values.
type PropertyMerge uint8

// The ways to merge. An object that lacks a property counts as zero.
const (
	MergeAnd   PropertyMerge = iota
	MergeOr                  // any object sets a flag
	MergeOrAnd               // the same, but only if every object has the property
	mergeMax                 // of a word, rather than flags
	mergeAny                 // it has no value
)

const stackSizeProperty, noCopyProperty = 1, 2

var genericProperties = []PropertyRange{
	{stackSizeProperty, stackSizeProperty, mergeMax},
	{noCopyProperty, noCopyProperty, mergeAny},
	{0xb0000000, 0xb0007fff, MergeAnd},
	{0xb0008000, 0xb000ffff, MergeOr},
}

type property struct {
	kind  uint32
	value uint64
}

func (tb *Tables) propertyMerge(kind uint32) (merge PropertyMerge, known bool) {
	for _, ranges := range [...][]PropertyRange{genericProperties, tb.hooks.Properties} {
		for _, r := range ranges {
			if r.First <= kind && kind <= r.Last {
				return r.Merge, true
			}
		}
	}
	return 0, false
}

func (tb *Tables) propertySize(merge PropertyMerge) uint64 {
	switch merge {
	case mergeMax:
		return tb.WordSize()
	case mergeAny:
		return 0
	}
	return 4
}

const propertyNote, propertyHeaderSize = 5, 8

// readProperties gathers those of all of an object's notes.
func (tb *Tables) readProperties(o *obj.Object) error {
	for _, s := range o.PropertyNotes {
		for data := s.Data; len(data) > 0; {
			if len(data) < noteHeaderSize {
				return obj.Errorf(o, "the file is damaged: a note in %s is cut short", s.Name)
			}
			ownerEnd := noteHeaderSize + uint64(tb.Uint32(data))
			start := obj.AlignUp(ownerEnd, tb.WordSize())
			end := start + uint64(tb.Uint32(data[4:]))
			if end > uint64(len(data)) {
				return obj.Errorf(o, "the file is damaged: a note in %s is cut short", s.Name)
			}
			if tb.Uint32(data[8:]) == propertyNote && string(data[noteHeaderSize:ownerEnd]) == noteOwner {
				if err := tb.readPropertyList(o, data[start:end]); err != nil {
					return err
				}
			}
			data = tb.afterPadding(data, end)
		}
	}
	return nil
}

func (tb *Tables) afterPadding(data []byte, end uint64) []byte {
	return data[min(obj.AlignUp(end, tb.WordSize()), uint64(len(data))):]
}

func (tb *Tables) readPropertyList(o *obj.Object, list []byte) error {
	for len(list) >= propertyHeaderSize {
		p, size := property{kind: tb.Uint32(list)}, uint64(tb.Uint32(list[4:]))
		contents := list[propertyHeaderSize:]
		merge, known := tb.propertyMerge(p.kind)
		switch {
		case size > uint64(len(contents)), known && size != tb.propertySize(merge):
			return obj.Errorf(o, "the file is damaged: its property %#x has the wrong size", p.kind)
		case !known:
			tb.Warnf("%s: its property %#x is not supported for %s, so the output lacks it", o, p.kind, tb.CPU.Name)
		case merge == mergeMax:
			p.value = tb.Word(contents)
		case merge != mergeAny:
			p.value = uint64(tb.Uint32(contents))
		}
		if earlier := tb.property(o, p.kind); earlier != nil {
			earlier.value = merge.join(earlier.value, p.value)
		} else if known {
			tb.objectProperties[o.Order-1] = append(tb.objectProperties[o.Order-1], p)
		}
		list = tb.afterPadding(contents, size)
	}
	return nil
}

func (m PropertyMerge) join(a, b uint64) uint64 {
	if m == mergeMax {
		return max(a, b)
	}
	return a | b
}

func (tb *Tables) property(o *obj.Object, kind uint32) *property {
	list := tb.objectProperties[o.Order-1]
	if i := slices.IndexFunc(list, func(p property) bool { return p.kind == kind }); i >= 0 {
		return &list[i]
	}
	return nil
}

// lacks leaves out raw data and --just-symbols, which bring no code.
func (tb *Tables) lacks(o *obj.Object, kind, flags uint32) bool {
	p := tb.property(o, kind)
	return o.File.Data != nil && (p == nil || uint32(p.value)&flags != flags)
}

func (tb *Tables) mergeProperties() error {
	tb.properties, tb.objectProperties = map[uint32]uint64{}, make([][]property, len(tb.Objects))
	for _, o := range tb.Objects {
		if err := tb.readProperties(o); err != nil {
			return err
		}
		for _, p := range tb.objectProperties[o.Order-1] {
			merge, _ := tb.propertyMerge(p.kind)
			if sofar, seen := tb.properties[p.kind]; seen && merge == MergeAnd {
				tb.properties[p.kind] = sofar & p.value
			} else {
				tb.properties[p.kind] = merge.join(sofar, p.value)
			}
		}
	}
	maps.DeleteFunc(tb.properties, func(kind uint32, value uint64) bool {
		merge, _ := tb.propertyMerge(kind)
		if value == 0 && (merge == MergeAnd || merge == MergeOr) {
			return true
		}
		needsAll := merge == MergeAnd || merge == MergeOrAnd
		return needsAll && slices.ContainsFunc(tb.Objects, func(o *obj.Object) bool { return tb.lacks(o, kind, 0) })
	})
	tb.writeProperties()
	return nil
}

func (tb *Tables) writeProperties() {
	if len(tb.properties) == 0 || tb.IsImage() {
		return
	}
	w := elffile.Writer{Format: tb.Format}
	for _, kind := range slices.Sorted(maps.Keys(tb.properties)) {
		merge, _ := tb.propertyMerge(kind)
		w.Long(kind, uint32(tb.propertySize(merge)))
		if merge == mergeMax {
			w.Words(tb.properties[kind])
		} else if merge != mergeAny {
			w.Long(uint32(tb.properties[kind]))
		}
		w.Bytes = append(w.Bytes, make([]byte, -len(w.Bytes)&int(tb.WordSize()-1))...)
	}
	if tb.PropertyNote == nil {
		tb.PropertyNote = tb.addNoteSection(obj.PropertyNoteName, tb.WordSize())
	}
	tb.PropertyNote.SetData(tb.note(noteOwner, propertyNote, w.Bytes))
}

// Property returns the output's flags of one type.
func (tb *Tables) Property(kind uint32) uint32 { return uint32(tb.properties[kind]) }

// ForceProperty sets flags whatever the objects say.
func (tb *Tables) ForceProperty(kind, flags uint32) {
	tb.properties[kind] |= uint64(flags)
	tb.writeProperties()
}

// ReportLacking names each object that lacks some of the flags, followed by why that matters.
func (tb *Tables) ReportLacking(kind, flags uint32, severity ldflags.Severity, why string) error {
	if cmp.Or(severity, ldflags.Silent) == ldflags.Silent {
		return nil
	}
	var errs []error
	for _, o := range tb.Objects {
		if tb.lacks(o, kind, flags) {
			errs = append(errs, tb.Diagnose(severity, obj.Errorf(o, "%s", why)))
		}
	}
	return errors.Join(errs...)
}
