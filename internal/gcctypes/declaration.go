package gcctypes

// Declarations, as far as they bear on layout.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// An alignment is what an attribute asks for.
type alignment struct {
	// value is a constant expression with gcc's value.
	value string
	// raises says that it may exceed MaxAlign.
	raises bool
	// misread has the tokens that clang would take for more, and cure what replaces them.
	misread span
	cure    string
}

type attributes struct {
	aligns []alignment
	packed bool
	// resized says that the type's words do not tell its size.
	resized bool
	// vector is the size of a vector, to which gcc aligns it.
	vector string
}

// specifiers are what the declarators of a declaration share.
type specifiers struct {
	attributes
	cType
	// words are the parts that spell the type.
	words []span
	// defines is the record that they define. body has the braces of that or of an
	// enumeration, with its attributes, and tag the name, which may be missing.
	defines      *record
	keyword, tag int
	body         span
}

type declarator struct {
	span // without attributes, width and initialiser
	attributes
	// name is -1 if there is none.
	name                        int
	pointer, function, flexible bool
	dimensions                  int
	width                       span
	// end is the comma or semicolon behind it.
	end int
}

func (d *declarator) isBitField() bool { return d.width.to > 0 }

type declaration struct {
	specifiers
	from, end int
	// declarators has at least one, which may be empty.
	declarators []declarator
}

func (u *Unit) declaration(i int) declaration {
	d := declaration{from: i}
	for i = u.specifiers(i, &d.specifiers); ; i++ {
		dcl := u.declarator(i)
		d.declarators, i = append(d.declarators, dcl), dcl.end
		if u.at(i) != "," {
			break
		}
	}
	if d.end = i; u.at(i) == ";" {
		d.end++
	}
	d.end = max(d.end, d.from+1)
	return d
}

func (u *Unit) typeOf(d *declaration, dcl *declarator) cType {
	t := d.cType
	if dcl.pointer {
		t = cType{full: true, scalar: true, longDouble: t.longDouble}
	}
	t.raised = t.raised || !dcl.pointer && d.vector+dcl.vector != ""
	t.dimensions += dcl.dimensions
	t.flexible = t.flexible || dcl.flexible
	t.full = t.full && !d.resized && !dcl.resized
	return t
}

func (u *Unit) specifiers(i int, s *specifiers) int {
	var words []string
	for typed := false; ; {
		from, text := i, u.at(i)
		switch {
		case u.isAttribute(i):
			i = u.attributes(i, &s.attributes)
			continue
		case storageWords[text]:
			i++
			continue
		case typeOperators[text] && u.at(i+1) == "(":
			if u.isType(i + 2) {
				inner := u.declaration(i + 2)
				s.cType = u.typeOf(&inner, &inner.declarators[0])
			}
			i, typed = u.after(i+1), true
		case qualifiers[text], u.CPlusPlus && text == "typename":
			i++
		case u.isTypeWord(text):
			i, typed, words = i+1, true, append(words, text)
		case !typed && (text == "enum" || recordWords[text] && (text != "class" || u.CPlusPlus)):
			i, typed = u.tagged(i, s), true
		case !typed && (isWord(text) && (text != "operator" || !u.CPlusPlus) || text == "::"):
			i, typed = u.typeName(i, &s.cType), true
			if u.templates > 0 && (u.at(from-1) == "typename" || u.at(i-1) == ">") { // it depends on the arguments
				s.cType = cType{raised: u.inTemplates, parameter: true}
			}
		default:
			if has := func(word string) bool { return slices.Contains(words, word) }; len(words) > 0 {
				s.scalar, s.longDouble = true, has("long") && has("double")
				s.floating = has("float") || has("double") || has("_Float16")
				s.full = has("long") || has("float") || has("double") || has("int") && !has("short")
			}
			return i
		}
		s.words = append(s.words, span{from, i})
	}
}

// isTypeWord allows for the words that C leaves to typedefs.
func (u *Unit) isTypeWord(text string) bool {
	_, defined := u.names[text]
	return typeWords[text] && !defined && (u.CPlusPlus || !strings.HasSuffix(text, "_t"))
}

func (u *Unit) isType(i int) bool {
	text := u.at(i)
	_, defined := u.names[text]
	return defined || typeWords[text] || qualifiers[text] || typeOperators[text] || recordWords[text] ||
		text == "enum" ||
		u.at(i+1) == "::" && u.isType(i+2)
}

// typeName reads a name, which in C++ may have scopes and arguments.
func (u *Unit) typeName(i int, t *cType) int {
	for {
		if isWord(u.at(i)) {
			*t = u.lookUp(u.at(i))
			i++
		}
		if u.CPlusPlus && u.at(i) == "<" {
			i = u.afterAngles(i)
		}
		if u.at(i) != "::" {
			return i
		}
		i++
	}
}

func (u *Unit) afterAngles(i int) int {
	for depth := 0; ; i = u.after(i) {
		switch u.at(i) {
		case "<":
			depth++
		case ">":
			if depth--; depth == 0 {
				return i + 1
			}
		case ";", "{", "}", ")", "":
			return i
		}
	}
}

// tagged reads from the keyword of a record or an enumeration.
func (u *Unit) tagged(keyword int, s *specifiers) int {
	var head attributes
	i, kind := keyword+1, u.at(keyword)
	if kind == "enum" && recordWords[u.at(i)] {
		i++
	}
	i = u.attributes(i, &head)
	s.keyword, s.tag = keyword, i
	tag, afterTag := "", u.typeName(i, new(cType))
	if afterTag > i {
		tag = u.at(i)
	}
	if i = afterTag; u.CPlusPlus && u.at(i) == "final" {
		i++
	}
	derived := u.at(i) == ":" && (u.CPlusPlus || kind == "enum")
	bases := i + 1
	for derived && !strings.Contains("{;)}", u.at(i)) {
		i = u.after(i)
	}
	if u.at(i) != "{" {
		if s.cType = u.names["tag "+tag]; kind == "enum" {
			s.scalar = true
		} else if s.record == nil {
			s.incomplete = tag
			if _, known := u.names[tag]; u.CPlusPlus && !known && tag != "" {
				u.bind(tag, s.cType)
			}
		}
		return afterTag
	}
	end := u.attributes(u.after(i), &head)
	if s.body = (span{i, end}); kind == "enum" {
		s.scalar = true
		return end
	}
	u.inTemplate(func() { s.defines = u.record(keyword, span{bases, i}, head) })
	s.cType, s.defines.head, s.defines.body = s.defines.cType(), span{keyword, s.tag}, s.body
	if tag != "" {
		u.name(s.defines, tag, kind+" "+tag)
		if u.bind("tag "+tag, s.cType); u.CPlusPlus {
			u.bind(tag, s.cType)
		}
	}
	return end
}

func (u *Unit) declarator(i int) declarator {
	d := declarator{name: -1}
	i = u.attributes(i, &d.attributes)
	d.from = i
	for depth := 0; d.to == 0; {
		switch text := u.at(i); {
		case u.isAttribute(i) && d.name < 0:
			i = u.attributes(i, &d.attributes)
		case text == "(" && d.name < 0 &&
			(!u.CPlusPlus || u.at(i+1) == "*" || u.at(i+1) == "&" || u.at(i+2)+u.at(i+3) == "::*"):
			i, depth = i+1, depth+1
		case text == ")" && depth > 0:
			i, depth = i+1, depth-1
		case text == "operator" && u.CPlusPlus, text == "~":
			d.function, d.to = true, i
		case text == "(":
			d.function = d.function || !d.pointer || depth == 0 && i == d.name+1
			u.scan(u.inside(i))
			i = u.after(i)
		case text == "[" && !u.isAttribute(i):
			if !d.pointer {
				d.dimensions++
			}
			d.flexible = d.flexible || u.at(i+1) == "]" && i == d.name+1
			u.scan(u.inside(i))
			i = u.after(i)
		case text == "*" || text == "&":
			i, d.pointer = i+1, d.pointer || d.name < 0
		case d.name < 0 && (isWord(text) || text == "::"):
			if isWord(text) && !qualifiers[text] && u.at(i+1) != "::" && !strings.HasPrefix(text, "_N") {
				d.name = i
			}
			i++
		default:
			d.to = max(i, 1)
		}
	}
	if i = u.attributes(i, &d.attributes); u.at(i) == ":" && !d.function {
		d.width.from = i + 1
		for i++; !strings.Contains(",;={}", u.at(i)) && !u.isAttribute(i) || u.isComparison(i); {
			i = u.after(i)
		}
		d.width.to = i
		i = u.attributes(i, &d.attributes)
	}
	d.end = u.endOfDeclarator(i, d.function)
	return d
}

// isComparison reports whether the = at i is part of an operator.
func (u *Unit) isComparison(i int) bool {
	return u.at(i) == "=" && (u.at(i+1) == "=" || strings.Contains("=!<>", u.at(i-1)))
}

// endOfDeclarator steps over an initialiser, or all that follows a member function's parameters.
func (u *Unit) endOfDeclarator(i int, function bool) int {
	for initialises := false; ; i = u.after(i) {
		switch text := u.at(i); {
		case text == ";", text == "}", text == ")", text == "", text == "," && !(function && u.CPlusPlus):
			return i
		case text == ":":
			initialises = true
		case text == "{" && function && (!initialises || u.at(i-1) == ")" || u.at(i-1) == "}"):
			u.block(u.inside(i))
			return u.after(i)
		}
	}
}

func (u *Unit) isAttribute(i int) bool {
	switch u.at(i) {
	case "__attribute__", "__attribute", "_Alignas", "alignas":
		return u.at(i+1) == "("
	}
	return u.at(i) == "[" && u.at(i+1) == "["
}

// attributes reads any that stand at i.
func (u *Unit) attributes(i int, a *attributes) int {
	for u.isAttribute(i) {
		switch text := u.at(i); {
		case text == "[":
			u.attributeList(u.inside(i+1), a)
			i = u.after(i)
			continue
		case strings.HasSuffix(text, "lignas"):
			a.aligns = append(a.aligns, u.alignment(u.inside(i+1)))
		default:
			u.attributeList(u.inside(i+2), a)
		}
		i = u.after(i + 1)
	}
	return i
}

func (u *Unit) attributeList(list span, a *attributes) {
	for i := list.from; i < list.to; i = u.after(i) {
		switch name := strings.Trim(u.at(i), "_"); {
		case name == "packed":
			a.packed = true
		case name == "mode":
			a.resized = true
		case name == "vector_size":
			a.resized, a.vector, u.raises = true, u.render(u.inside(i+1)), true
		case name == "aligned" && u.at(i+1) == "(" && u.at(i+2) != ")":
			a.aligns = append(a.aligns, u.alignment(u.inside(i+1)))
		case name == "aligned":
			most := strconv.Itoa(u.MaxAlign)
			bare := alignment{value: most, misread: span{i, i + 1}, cure: "__aligned__(" + most + ")"}
			if u.at(i+1) == "(" {
				bare.misread.to = u.after(i + 1)
			}
			a.aligns = append(a.aligns, bare)
		}
	}
}

// alignment reads a number of bytes, or a type.
func (u *Unit) alignment(operand span) alignment {
	if n, ok := u.literal(operand); ok {
		u.raises = u.raises || n > u.MaxAlign
		return alignment{value: strconv.Itoa(max(n, 1)), raises: n > u.MaxAlign}
	}
	name := operand
	if alignofWords[u.at(name.from)] && u.after(name.from+1) == name.to {
		name = u.inside(name.from + 1)
	}
	if !u.isType(name.from) || u.at(name.from+1) == "::" && !u.isType(name.to-1) {
		u.raises = true
		return alignment{value: fmt.Sprintf("((%s)+!(%[1]s))", u.render(operand)), raises: true}
	}
	d := u.declaration(name.from)
	t := u.typeOf(&d, &d.declarators[0])
	value := u.alignmentOf(t, u.render(name))
	return alignment{value: value, raises: t.raised, misread: operand, cure: value}
}

// largestNumber is the most to which clang aligns a number.
const largestNumber = 8

// alignmentOf returns an expression for the alignment that gcc gives a type.
func (u *Unit) alignmentOf(t cType, spelling string) string {
	own := "__alignof__(" + spelling + ")"
	switch {
	case t.parameter:
		return fmt.Sprintf("(__is_class(%s)||__is_union(%[1]s)||%s>%d?%[2]s:%[4]s)", spelling, own, largestNumber,
			least(own, u.MaxAlign))
	case t.raised || t.record != nil:
		return own
	}
	return least(own, u.MaxAlign)
}

func least(value string, limit int) string { return fmt.Sprintf("(%s<%d?%[1]s:%[2]d)", value, limit) }

// settle gives an attribute gcc's value where no limit will do so: on a type.
func (u *Unit) settle(a alignment) {
	for i := a.misread.from; i < a.misread.to; i++ {
		u.edit(i).text, a.cure = a.cure, ""
	}
}

// literal returns the value of a number, in any parentheses.
func (u *Unit) literal(s span) (n int, ok bool) {
	for u.at(s.from) == "(" && u.after(s.from) == s.to {
		s = u.inside(s.from)
	}
	value, err := strconv.ParseInt(strings.TrimRight(u.at(s.from), "uUlL"), 0, 32)
	return int(value), err == nil && s.to == s.from+1
}

// spell returns the type of the specifiers, so that it can be named a second time.
func (u *Unit) spell(d *declaration) string {
	var words []string
	for _, s := range d.words {
		switch anonymous := len(d.declarators) == 1 && d.declarators[0].name < 0; {
		case s.to != d.body.to, anonymous && d.defines != nil:
			words = append(words, u.render(s))
		case isWord(u.at(d.tag)):
			words = append(words, u.at(d.keyword), u.at(d.tag))
		default:
			tag := fmt.Sprint("__cmodel_tag", d.tag)
			u.edit(d.tag).before = " " + tag + " "
			words = append(words, u.at(d.keyword), tag)
		}
	}
	return strings.Join(words, " ")
}

// spellMember returns the type of a declarator.
func (u *Unit) spellMember(d *declaration, dcl *declarator) string {
	if dcl.name < 0 {
		return u.spell(d)
	}
	before, after := span{dcl.from, dcl.name}, span{dcl.name + 1, dcl.to}
	for u.at(before.to-1) == "(" && u.at(after.from) == ")" && before.to > before.from {
		before.to, after.from = before.to-1, after.from+1
	}
	return u.spell(d) + " " + u.render(before) + u.render(after)
}
