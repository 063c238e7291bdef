package gcctypes

// On x86-64, gcc passes eight bytes that hold an unnamed bit-field in a general register, and clang
// overlooks such a field, as it does an array of length zero. Naming it would shift every initialiser, so the
// members become the first alternative of an anonymous union, whose second has a character wherever there is padding.

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// MayBePassedOtherwise reports whether the layouts that clang has printed have a record that needs the mend.
func MayBePassedOtherwise(dump string) bool {
	return slices.ContainsFunc(readLayouts(dump, func(string) bool { return true }), (*layout).isPassedOtherwise)
}

// Records is a preprocessed source, read for the records that gcc passes otherwise than clang on x86-64.
// It serves for one mend.
type Records struct{ *Unit }

// ReadRecords takes any text.
func ReadRecords(text []byte, o Options) Records {
	o.MaxAlign = math.MaxInt32
	u := Read(text, o)
	clear(u.edits)
	return Records{u}
}

// HasSmallPadded reports whether some record with an unnamed bit-field or an empty array may fit in registers.
func (u Records) HasSmallPadded() bool {
	return slices.ContainsFunc(u.records, func(r *record) bool {
		hasFloat := slices.ContainsFunc(r.members, func(m member) bool { return m.t.floating || !m.t.scalar })
		return u.mayBeSmall(r) && slices.ContainsFunc(r.members, func(m member) bool {
			dcl := m.declarator()
			if !dcl.isBitField() {
				return hasFloat && m.t.dimensions > 0 && u.at(dcl.name+2) == "0"
			}
			width, known := u.literal(dcl.width)
			return dcl.name < 0 && (width > 0 || !known || r.union)
		})
	})
}

func (u Records) mayBeSmall(r *record) bool {
	leastBits := 0
	for _, m := range r.members {
		if dcl := m.declarator(); dcl.isBitField() {
			width, _ := u.literal(dcl.width)
			leastBits += width
		} else if m.t.full && m.t.dimensions == 0 {
			leastBits += 32
		}
	}
	return r.union || leastBits <= 8*registerBytes
}

func (u Records) layouts(dump string) []*layout {
	return readLayouts(dump, func(typedef string) bool {
		return slices.ContainsFunc(u.named[typedef], func(r *record) bool { return r.union })
	})
}

// A PaddingError names a record that clang cannot be made to pass as gcc does.
type PaddingError struct{ Record string }

func (e *PaddingError) Error() string {
	return fmt.Sprintf("cannot pass %s as gcc does, which counts an unnamed bit-field or an array of length zero "+
		"as an integer: give it a name, or leave out the length", e.Record)
}

// A Padding is a source in which clang picks gcc's registers, if clang takes it and [Padding.Check] agrees.
type Padding struct {
	Text string
	// Refusal stands for whatever clang finds wrong with the text.
	Refusal *PaddingError
	records Records
	before  []*layout
}

// Padding returns nil if the layouts that clang has printed for the source need none.
func (u Records) Padding(dump string) (*Padding, error) {
	m := &Padding{records: u, before: u.layouts(dump)}
	var names []string
	mended := map[*record]bool{}
	for _, l := range m.before {
		if !l.isPassedOtherwise() {
			continue
		}
		names = append(names, l.name)
		for _, r := range u.records {
			if mended[r] || !u.describes(l, r) {
				continue
			}
			// A template has one text for all of its instances.
			differs := func(other *layout) bool { return other.padding != l.padding && u.describes(other, r) }
			if slices.ContainsFunc(m.before, differs) || l.hasAmbiguousDesignators() {
				return nil, &PaddingError{l.name}
			}
			u.overlay(r, l)
			mended[r] = true
		}
	}
	if names == nil {
		return nil, nil
	}
	m.Text, m.Refusal = u.Mended(), &PaddingError{strings.Join(names, " or ")}
	return m, nil
}

// Check takes the layouts that clang has printed for the mended text. All must be as they were.
func (m *Padding) Check(dump string) error {
	kept := map[string]bool{}
	for _, l := range m.records.layouts(dump) {
		kept[l.shape()] = true
		if l.isPassedOtherwise() {
			return &PaddingError{l.name}
		}
	}
	if slices.ContainsFunc(m.before, func(l *layout) bool { return !kept[l.shape()] }) {
		return m.Refusal
	}
	return nil
}

// These start the names that the mend adds.
const (
	overlayName   = "__cmodel_padding"
	overlayByte   = overlayName + "_byte"
	overlayAnchor = overlayName + "_anchor"
)

// leadsToOverlay reports whether an unnamed bit-field is one that the mend has added to pass over a byte.
func (l *layout) leadsToOverlay(i int) bool {
	f := l.fields[i]
	for _, next := range l.fields[i:] {
		if next.name != "" || next.depth != f.depth {
			return next.depth == f.depth && strings.HasPrefix(next.name, overlayName+"_")
		}
	}
	return false
}

// shape spells a record's size and the places of its named members.
func (l *layout) shape() string {
	words := []string{l.sizes}
	for _, f := range l.fields {
		if f.name != "" && !strings.HasPrefix(f.name, overlayName) {
			words = append(words, f.place, f.name)
		}
	}
	return strings.Join(words, " ")
}

func (l *layout) members() []field {
	return slices.DeleteFunc(slices.Clone(l.fields), func(f field) bool { return f.depth > 1 || f.isBase() })
}

// hasAmbiguousDesignators reports whether a member shares its name with a part of the first.
// The union takes the braces that were meant for the first, and so would take its designators.
func (l *layout) hasAmbiguousDesignators() bool {
	first := slices.IndexFunc(l.fields, func(f field) bool { return f.depth == 1 && !f.isBase() && f.name != "" })
	if first < 0 {
		return false
	}
	for _, part := range l.fields[first+1:] {
		if part.depth == 1 {
			break
		}
		if part.name != "" && slices.ContainsFunc(l.members(), func(f field) bool { return f.name == part.name }) {
			return true
		}
	}
	return false
}

// describes goes by the record's name, where both sides know one, and by those of its members.
func (u Records) describes(l *layout, r *record) bool {
	if name := plainName(l.name); len(r.members) == 0 || name != "" && r.name != "" && name != r.name {
		return false
	}
	return slices.Equal(l.memberNames(), u.memberNames(r))
}

// memberNames goes into anonymous members.
func (l *layout) memberNames() (names []string) {
	visible := 1
	for _, f := range l.fields {
		if f.depth > visible {
			continue
		}
		if visible = f.depth; f.name == "" {
			visible++
		}
		if !f.isBase() {
			names = append(names, f.name)
		}
	}
	return names
}

func (u Records) memberNames(r *record) (names []string) {
	for _, m := range r.members {
		dcl := m.declarator()
		if names = append(names, u.at(dcl.name)); dcl.name < 0 && !dcl.isBitField() {
			names = append(names, u.memberNames(m.defines)...)
		}
	}
	return names
}

func (u Records) overlay(r *record, l *layout) {
	var overlay strings.Builder
	first, last := r.members[0], r.members[len(r.members)-1]
	start := l.members()[0].offset
	overlay.WriteString(" struct { ")
	for at := start; l.padding>>at != 0; at++ {
		if l.padding>>at&1 == 0 {
			overlay.WriteString("char : 8; ")
		} else {
			fmt.Fprintf(&overlay, "char %s%d; ", overlayByte, at)
		}
	}
	fmt.Fprintf(&overlay, "} %s%d; ", overlayName, first.from)
	for i, a := range moved(l.anchors, -start) {
		fmt.Fprintf(&overlay, "struct __attribute__((__packed__)) { %s __extension__ %s %s%d[0]; } %s%d_%d; ",
			strings.Repeat("char : 8; ", max(a.offset, 0)), integerOfSize(a.align), overlayAnchor, a.align,
			overlayName, first.from, i)
	}
	end := u.edit(last.end - 1)
	if r.union {
		end.after += overlay.String()
		return
	}
	packed := ""
	if r.packed {
		packed = " __attribute__((__packed__))"
	}
	u.edit(first.from).before += " __extension__ union { __extension__ struct { "
	end.after += " }" + packed + ";" + overlay.String() + "}; "
}

func integerOfSize(bytes int) string {
	for name, size := range integerSizes {
		if size == bytes {
			return name
		}
	}
	return "char"
}
