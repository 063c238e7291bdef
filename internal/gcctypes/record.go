package gcctypes

// Structures and unions, and the mends to their layout.
//
// No limit applies to the alignment of a bit-field without width, or of a whole
// record, and no initialiser counts an unnamed bit-field. So such a bit-field
// moves a member, and an attribute behind the brace aligns the record.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// emptyFieldAlign is the boundary to which gcc takes a bit-field without width, whatever its type.
const emptyFieldAlign = 2

type record struct {
	attributes
	union   bool
	members []member
	// head is the keyword with its attributes, and body the braces with theirs.
	head, body span
	// limit is that of #pragma pack, or zero.
	limit int
	// raisedTo are the alignments of the record that may exceed MaxAlign.
	raisedTo []string
	// spelling names it at the end of the unit, if anything does.
	spelling string
	// name is its tag, or else its first typedef.
	name             string
	full, longDouble bool
}

type member struct {
	*declaration
	index int
	t     cType
}

func (m member) declarator() *declarator { return &m.declarators[m.index] }

func (m member) ownAligns() []alignment { return slices.Concat(m.aligns, m.declarator().aligns) }

func (r *record) packs(m member) bool {
	return r.packed || m.packed || m.declarator().packed || r.limit == 1
}

func (r *record) cType() cType {
	return cType{record: r, raised: len(r.raisedTo) > 0, full: r.full, longDouble: r.longDouble}
}

func (u *Unit) name(r *record, name, spelling string) {
	r.name = cmp.Or(r.name, name)
	if u.named[name] = append(u.named[name], r); u.depth == 0 {
		r.spelling = spelling
	}
}

// record reads and mends the one whose brace follows its bases.
func (u *Unit) record(keyword int, bases span, head attributes) *record {
	r := &record{attributes: head, union: u.at(keyword) == "union", limit: u.packLimit()}
	body := u.inside(bases.to)
	u.records = append(u.records, r)
	u.mendBases(r, bases, body)
	u.readMembers(r, body)
	for _, m := range r.members {
		r.full = r.full || m.t.full && !m.declarator().isBitField() && !r.packs(m) && r.limit == 0
		r.longDouble = r.longDouble || m.t.longDouble
	}
	for _, m := range r.members {
		raised := u.raisedTo(r, m)
		if r.raisedTo = append(r.raisedTo, raised...); len(raised) > 0 && !r.union {
			u.insertBefore(m, "int : 0"+aligned(raised...))
		}
	}
	aligns := u.knownOutside(body, slices.Concat(u.mendBitFields(r), r.raisedTo))
	for _, a := range head.aligns {
		if u.settle(a); a.raises {
			r.raisedTo = append(r.raisedTo, a.value)
		}
	}
	slices.Sort(r.raisedTo)
	r.raisedTo = slices.Compact(r.raisedTo)
	if slices.Sort(aligns); len(aligns) > 0 {
		u.edit(body.to).after = aligned(slices.Compact(aligns)...)
	}
	return r
}

func aligned(values ...string) string {
	return " __attribute__((__aligned__(" + strings.Join(values, "), __aligned__(") + "))) "
}

var accessWords = set("public private protected")

func (u *Unit) readMembers(r *record, body span) {
	for i := body.from; i < body.to; {
		switch text := u.at(i); {
		case text[0] == '#':
			u.pragma(i)
			i++
		case u.CPlusPlus && accessWords[text]:
			i += 2
		case text == "__extension__" && notStored[u.at(i+1)]:
			i++
		case notStored[text] && (u.CPlusPlus || strings.HasSuffix(text, "_assert")):
			end := u.endOfOther(i)
			u.scan(span{i, end})
			i = end
		default:
			d := u.declaration(i)
			for n := range d.declarators {
				dcl := &d.declarators[n]
				anonymous := d.defines != nil && !isWord(u.at(d.tag))
				if !dcl.function && (dcl.name >= 0 || dcl.isBitField() || anonymous) && !u.isStatic(&d) {
					r.members = append(r.members, member{&d, n, u.typeOf(&d, dcl)})
				}
			}
			i = d.end
		}
	}
}

// endOfOther steps over what a class declares beside its members.
func (u *Unit) endOfOther(i int) int {
	for ; u.at(i) != ";" && u.at(i) != "}" && u.at(i) != ""; i = u.after(i) {
		if u.at(i) == "{" && !strings.Contains(",;{", u.at(u.after(i))) && u.opensBody(i) {
			return u.after(i)
		}
	}
	if u.at(i) == ";" {
		i++
	}
	return i
}

// opensBody reports whether a brace follows the parameters of a function.
func (u *Unit) opensBody(i int) bool {
	for i--; isWord(u.at(i)) && !recordWords[u.at(i)] && u.at(i) != "enum" ||
		strings.Contains("&*<>-::", u.at(i)) && i > 0; {
		i--
	}
	return u.at(i) == ")" || u.at(i) == "}"
}

func (u *Unit) isStatic(d *declaration) bool {
	for i := d.from; i < d.declarators[0].from; i = u.after(i) {
		if u.at(i) == "static" || u.at(i) == "typedef" {
			return true
		}
	}
	return false
}

// raisedTo returns the alignments of a member that clang's limit would cut short.
func (u *Unit) raisedTo(r *record, m member) (values []string) {
	if r.limit != 0 && r.limit <= u.MaxAlign {
		return nil
	}
	for _, a := range m.ownAligns() {
		if a.raises {
			values = append(values, a.value)
		}
	}
	switch {
	case !m.t.raised || r.packs(m) || m.declarator().isBitField():
	case m.vector+m.declarator().vector != "":
		values = append(values, "("+cmp.Or(m.vector, m.declarator().vector)+")")
	case m.defines != nil:
		values = append(values, m.defines.raisedTo...)
	default:
		values = append(values, u.alignmentOf(m.t, u.spell(m.declaration)))
	}
	for i := 0; i < len(values) && r.limit != 0; i++ {
		values[i] = least(values[i], r.limit)
	}
	return values
}

// insertBefore puts a declaration ahead of a member, if need be by cutting its own in two.
func (u *Unit) insertBefore(m member, text string) {
	if m.index == 0 {
		u.edit(m.from).before += text + "; "
		return
	}
	again := u.spell(m.declaration)
	for _, a := range m.aligns {
		again += aligned(a.value)
	}
	if m.vector != "" {
		again += " __attribute__((__vector_size__(" + m.vector + ")))"
	}
	if m.packed {
		again += " __attribute__((__packed__))"
	}
	comma := u.edit(m.declarators[m.index-1].end)
	comma.before, comma.text = comma.before+"; "+text, "; "+again+" "
}

// An offset is a number of bits: an expression, which may be empty, and a number.
type offset struct {
	expression string
	bits       int
}

func (o offset) String() string { return fmt.Sprintf("(%s%d)", o.expression, o.bits) }

func (o offset) plus(value string) offset { return offset{o.expression + value + "+", o.bits} }

func (o offset) alignedTo(bytes string) offset {
	if n, err := strconv.Atoi(bytes); err == nil && o.expression == "" {
		return offset{bits: (o.bits + 8*n - 1) / (8 * n) * 8 * n}
	}
	return offset{}.plus(fmt.Sprintf("(%v+8*%s-1)/(8*%[2]s)*8*%[2]s", o, bytes))
}

// mendBitFields returns the alignments that a record has from its bit-fields.
// gcc gives a bit-field the alignment of an integer if it has the width of one,
// and happens to lie where one could.
func (u *Unit) mendBitFields(r *record) (aligns []string) {
	var at offset
	placed := 0
	// offsetOf is right in its low bits, which are all that matter.
	offsetOf := func(n int) offset {
		for ; placed < n && !r.union; placed++ {
			at = u.advance(r, r.members[placed], at)
		}
		return at
	}
	for n, m := range r.members {
		dcl := m.declarator()
		if !dcl.isBitField() {
			continue
		}
		width, known := u.literal(dcl.width)
		text := "(" + u.render(dcl.width) + ")"
		switch {
		case known && width == 0:
			u.insertBefore(m, "int : 0"+aligned(strconv.Itoa(emptyFieldAlign)))
			aligns = append(aligns, strconv.Itoa(emptyFieldAlign))
		case !known && dcl.name < 0:
			u.insertBefore(m, fmt.Sprintf("int : (%s?0:-%v&%d)", text, offsetOf(n), 8*emptyFieldAlign-1))
			aligns = append(aligns, fmt.Sprintf("(%s?1:%d)", text, emptyFieldAlign))
		}
		for bits := 16; bits <= u.WidestInteger; bits *= 2 {
			if r.full || r.packs(m) || known && width != bits {
				continue
			}
			bytes := min(bits/8, u.MaxAlign)
			granted := min(bytes, cmp.Or(r.limit, bytes))
			if at := offsetOf(n); !known || at.expression != "" {
				aligns = append(aligns, fmt.Sprintf("(%s==%d&&%v%%%d==0?%d:1)", text, bits, at, 8*bytes, granted))
			} else if at.bits%(8*bytes) == 0 {
				aligns = append(aligns, strconv.Itoa(granted))
			}
		}
	}
	return aligns
}

// advance returns the offset behind a member.
func (u *Unit) advance(r *record, m member, at offset) offset {
	dcl := m.declarator()
	for _, a := range m.ownAligns() {
		if r.limit != 1 {
			at = at.alignedTo(a.value)
		}
	}
	if !dcl.isBitField() {
		spelling, align := u.spellMember(m.declaration, dcl), "1"
		if !r.packs(m) {
			align = "__alignof__(" + spelling + ")"
		}
		return at.alignedTo(align).plus("8*sizeof(" + spelling + ")")
	}
	width, known := u.literal(dcl.width)
	text := "(" + u.render(dcl.width) + ")"
	switch {
	case known && width == 0:
		return at.alignedTo(strconv.Itoa(emptyFieldAlign))
	case known:
		return offset{at.expression, at.bits + width}
	case dcl.name < 0:
		step := fmt.Sprintf("(%s?1:%d)", text, 8*emptyFieldAlign)
		at = offset{}.plus(fmt.Sprintf("(%v+%s-1)/%[2]s*%[2]s", at, step))
	}
	return at.plus(text)
}
