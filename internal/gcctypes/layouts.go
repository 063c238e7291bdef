package gcctypes

// clang's own account of its layouts, read for what bears on x86-64's registers.

import (
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// LayoutFlags make clang print the layout of each record that it uses.
var LayoutFlags = []string{"-Xclang", "-fdump-record-layouts", "-Xclang", "-fdump-record-layouts-canonical"}

// registerBytes is the size of the largest record that goes in general registers.
const registerBytes = 16

// A byteSet has a bit for each of the first bytes of a record.
type byteSet uint16

func bytesOf(offset, size int) byteSet { return (1<<size - 1) << offset }

// A layout is that of one record.
type layout struct {
	// name is as clang spells it.
	name   string
	fields []field
	// sizes has the size and the alignment, in clang's words.
	sizes         string
	size          int
	isPolymorphic bool
	// padding is what gcc alone takes for integers, and integers what both compilers do.
	padding, integers byteSet
	// anchors are a union's bit-fields, which gcc takes for whole integers, and copies those that the mend has added.
	anchors, copies []anchor
}

// An anchor sends its record to memory unless it is aligned.
type anchor struct{ offset, align int }

func anyMisaligned(anchors []anchor) bool {
	return slices.ContainsFunc(anchors, func(a anchor) bool { return a.offset%a.align != 0 })
}

func moved(anchors []anchor, by int) (out []anchor) {
	for _, a := range anchors {
		out = append(out, anchor{a.offset + by, a.align})
	}
	return out
}

// A field is a member, a base, or a part of either.
type field struct {
	place, spelling, name string
	offset, depth         int
}

func (f field) isBase() bool { return strings.HasSuffix(f.name, "base)") }

// parseLayouts takes what clang prints under [LayoutFlags].
func parseLayouts(dump string) (layouts []*layout) {
	for _, text := range strings.Split(dump, "*** Dumping AST Record Layout\n")[1:] {
		text, _, _ = strings.Cut(text, "\n\n")
		layouts = append(layouts, parseLayout(text))
	}
	return layouts
}

// readLayouts also classifies them. clang does not say whether a typedef's name is a union's.
func readLayouts(dump string, namesUnion func(typedef string) bool) []*layout {
	c, layouts := classifier{map[string]*layout{}, namesUnion}, parseLayouts(dump)
	for _, l := range layouts {
		if l.size <= registerBytes && !l.isPolymorphic {
			c.classify(l)
		}
		c.byName[key(l.name)] = l
	}
	return layouts
}

// key knows a record without a name by its place alone, since the names of its scopes may come later.
func key(spelling string) string {
	if at := strings.LastIndex(spelling, " at "); at >= 0 && strings.HasSuffix(spelling, ")") {
		return spelling[at:]
	}
	return spelling
}

func parseLayout(text string) *layout {
	l := &layout{isPolymorphic: strings.Contains(text, " vtable pointer)")}
	for line := range strings.SplitSeq(text, "\n") {
		place, indented, _ := strings.Cut(strings.TrimSuffix(line, " (empty)"), " | ")
		place, words := strings.TrimSpace(place), strings.TrimLeft(indented, " ")
		switch last := strings.LastIndexByte(words, ' '); {
		case place == "":
			l.sizes += words
		case l.name == "":
			l.name = words
		case last >= 0:
			f := field{place: place, spelling: words[:last], name: words[last+1:], offset: leadingNumber(place)}
			f.depth = (len(indented) - len(words)) / 2
			l.fields = append(l.fields, f)
		}
	}
	l.size = leadingNumber(strings.TrimPrefix(l.sizes, "[sizeof="))
	return l
}

func leadingNumber(text string) int {
	n, _ := strconv.Atoi(text[:len(text)-len(strings.TrimLeft(text, "0123456789"))])
	return n
}

var (
	dimension    = regexp.MustCompile(`\[(\d*)\]$`)
	notAnInteger = regexp.MustCompile(`\b(float|double|_Float16|__fp16|__bf16|__float128|struct|union|class)\b`)
	integerSizes = map[string]int{"short": 2, "int": 4, "long": 8, "__int128": 16}
	qualifier    = strings.NewReplacer("const ", "", "volatile ", "")
)

type classifier struct {
	byName     map[string]*layout
	namesUnion func(typedef string) bool
}

func (c classifier) classify(l *layout) {
	parents := []string{l.name}
	for i, f := range l.fields {
		parents = append(parents[:f.depth], qualifier.Replace(f.spelling))
		_, bitRange, isBitField := strings.Cut(f.place, ":")
		_, lastBit, _ := strings.Cut(bitRange, "-")
		size, inUnion := leadingNumber(lastBit)/8+1, isBitField && c.isUnion(parents[f.depth-1])
		if inUnion && size > 1 {
			l.anchors = append(l.anchors, anchor{f.offset, 1 << bits.Len(uint(size-1))})
		}
		switch touched := bytesOf(f.offset, size); {
		case strings.HasPrefix(f.name, overlayAnchor):
			l.copies = append(l.copies, anchor{f.offset, leadingNumber(f.name[len(overlayAnchor):])})
		case isBitField && f.name != "":
			l.integers |= touched
		case isBitField && l.leadsToOverlay(i):
		case isBitField && (lastBit != "" || inUnion):
			l.padding |= touched // in a union even one without width counts
		case !isBitField && !f.isBase() && (i+1 == len(l.fields) || l.fields[i+1].depth <= f.depth):
			if c.classifyLeaf(l, parents[f.depth], f.offset); !l.isShortened(i) {
				c.classifyEmptyArray(l, parents[f.depth], f.offset)
			}
		}
	}
}

func (c classifier) isUnion(spelling string) bool {
	if keyword, _, _ := strings.Cut(spelling, " "); recordWords[keyword] {
		return keyword == "union"
	}
	return c.namesUnion(plainName(spelling))
}

// plainName returns a record's tag or typedef without scopes and arguments, or "" if it has none.
func plainName(spelling string) string {
	end := len(spelling)
	for depth := 0; end > 0 && (depth > 0 || spelling[end-1] == '>'); end-- {
		switch spelling[end-1] {
		case '>':
			depth++
		case '<':
			depth--
		}
	}
	start := end
	for start > 0 && isWordByte(spelling[start-1]) {
		start--
	}
	return spelling[start:end]
}

// classifyLeaf may take an integer for shorter than it is, which costs a needless mend at most.
func (c classifier) classifyLeaf(l *layout, spelling string, offset int) {
	count := 1
	for m := dimension.FindStringSubmatch(spelling); m != nil; m = dimension.FindStringSubmatch(spelling) {
		spelling, count = strings.TrimSuffix(spelling, m[0]), count*leadingNumber(m[1])
	}
	switch element := c.byName[key(spelling)]; {
	case element != nil && count > 0:
		l.anchors = append(l.anchors, moved(element.anchors, offset)...)
		l.copies = append(l.copies, moved(element.copies, offset)...)
		for i := range min(count, registerBytes) {
			l.padding |= element.padding << (offset + i*element.size)
			l.integers |= element.integers << (offset + i*element.size)
		}
	case strings.HasSuffix(spelling, "*"):
		l.integers |= bytesOf(offset, 8*count)
	case strings.Contains(spelling, "vector_"): // in xmm registers, save the smallest
	case strings.ContainsAny(spelling, "*&"):
		l.integers |= bytesOf(offset, min(count, 1))
	case !notAnInteger.MatchString(spelling):
		size := integerSizes[spelling[strings.LastIndexByte(spelling, ' ')+1:]]
		l.integers |= bytesOf(offset, count*max(size, 1))
	}
}

// classifyEmptyArray follows gcc, for which an array of length zero within eight bytes has the class of an element.
func (c classifier) classifyEmptyArray(l *layout, spelling string, offset int) {
	if offset%8 == 0 || !strings.Contains(spelling, "[0]") {
		return
	}
	var element layout
	c.classifyLeaf(&element, strings.ReplaceAll(spelling, "[0]", "[1]"), offset)
	if (element.integers|element.padding)&bytesOf(offset, 8-offset%8) != 0 {
		l.padding |= bytesOf(offset-1, 1)
	}
}

// isShortened reports whether a field is one of those that stand for a flexible array.
func (l *layout) isShortened(i int) bool {
	return strings.HasPrefix(l.fields[i].name, restName) || i+1 < len(l.fields) && l.fields[i+1].name == restName
}

// isPassedOtherwise reports whether gcc takes memory, or a general register for some eight bytes, and clang does not.
func (l *layout) isPassedOtherwise() bool {
	differs := func(eightbyte byteSet) bool { return l.padding&eightbyte != 0 && l.integers&eightbyte == 0 }
	if anyMisaligned(l.copies) || !anyMisaligned(l.anchors) && !differs(bytesOf(0, 8)) && !differs(bytesOf(8, 8)) {
		return false
	}
	return !anonymousName.MatchString(l.name) // which is passed only as a part of its owner
}

var anonymousName = regexp.MustCompile(`\(anonymous (\w+ )?at [^<>]*\)$`)
