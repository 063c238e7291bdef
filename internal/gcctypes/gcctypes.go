// Package gcctypes makes clang lay out structures as gcc does on CPUs that align
// nothing beyond a word or two, such as the 68000 and H8.
//
// clang comes close with the flags of [Flags]. What they get wrong is mended in
// the preprocessed source: a member's own alignment, which -fpack-struct caps,
// and the bit-fields that gcc aligns. No size is worked out here. Each mend is a
// constant expression that clang evaluates, so only declarations are parsed.
//
// On x86-64 the layouts agree, and [Records] mends the choice of registers.
// [Registers] mends local variables in named registers, on every CPU.
package gcctypes

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Flags returns clang's flags for such a CPU.
func Flags(o Options) []string {
	limit := min(cmp.Or(o.Pack, o.MaxAlign), o.MaxAlign)
	return []string{
		"-fpack-struct=" + strconv.Itoa(limit), "-Xclang", "-fno-bitfield-type-align",
		"-U__BIGGEST_ALIGNMENT__", "-D__BIGGEST_ALIGNMENT__=" + strconv.Itoa(o.MaxAlign),
	}
}

// Options describe a source.
type Options struct {
	// MaxAlign is the most bytes to which gcc aligns a type by itself.
	MaxAlign int
	// WidestInteger is the most bits of a bit-field that gcc may take for an integer.
	WidestInteger int
	// Pack is the user's -fpack-struct, or zero.
	Pack      int
	CPlusPlus bool
	// File is the name of a source that has no line markers.
	File string
}

// A Unit is a preprocessed source.
type Unit struct {
	Options
	text   string
	tokens []token
	edits  map[int]*edit

	// names has typedefs, and tags behind their keyword.
	names map[string]cType
	// shadowed lists what to restore at the end of a function's block.
	shadowed []binding
	// packs is the stack of #pragma pack, whose top is in force. Zero is the default.
	packs []pack
	// named has the records by the name that clang's IR gives them.
	named   map[string][]*record
	records []*record
	depth   int
	// templates counts those that enclose the token in hand, and announced says that the header of one has just passed.
	templates int
	announced bool
	// raises says that something is aligned beyond MaxAlign, and inTemplates
	// that the parameters of templates are to be taken for such a thing.
	raises, inTemplates bool
}

type binding struct {
	name  string
	t     cType
	bound bool
}

type pack struct {
	label string
	limit int
}

// A cType is what matters of a type.
type cType struct {
	record *record
	// dimensions counts the arrays round it.
	dimensions int
	// raised says that an attribute may align it beyond MaxAlign, and full that it
	// is sure to be aligned to that much. A parameter is one of a template.
	raised, full, parameter bool
	longDouble              bool
	// scalar says that it, or its element, is sure to be no record, and flexible that it is an array of no stated length.
	scalar, flexible bool
	floating         bool
	// incomplete is the tag of a record that had no definition yet when it was named.
	incomplete string
}

// Read takes any text. What it cannot follow is left for clang to refuse.
func Read(text []byte, o Options) *Unit {
	u := &Unit{Options: o, text: string(text)}
	u.tokens = tokenize(u.text)
	if u.walk(); u.raises && o.CPlusPlus {
		u.inTemplates = true
		u.walk()
	}
	return u
}

func (u *Unit) walk() {
	u.edits, u.names, u.named, u.packs = map[int]*edit{}, map[string]cType{}, map[string][]*record{}, []pack{{}}
	u.records = nil
	u.scan(span{0, len(u.tokens)})
}

// NeedsMending reports whether clang would lay out the source otherwise than gcc.
func (u *Unit) NeedsMending() bool { return len(u.edits) > 0 }

// Mended returns the source that clang lays out as gcc would the original. It has the same lines.
func (u *Unit) Mended() string {
	var out strings.Builder
	done := 0
	for _, i := range slices.Sorted(maps.Keys(u.edits)) {
		t := u.tokens[i]
		out.WriteString(u.text[done:t.start])
		out.WriteString(u.edits[i].String())
		done = t.start + len(t.text)
	}
	return out.String() + u.text[done:]
}

// scan finds the types that are declared among other tokens.
func (u *Unit) scan(s span) {
	for i := s.from; i < s.to; {
		switch text := u.at(i); {
		case text == "typedef":
			i = u.typedef(i)
		case text == "using" && u.CPlusPlus && u.at(i+2) == "=":
			d := u.declaration(i + 3)
			u.bind(u.at(i+1), u.typeOf(&d, &d.declarators[0]))
			i = d.end
		case text == "template" && u.CPlusPlus && u.at(i+1) == "<":
			i = u.templateParameters(i + 1)
		case recordWords[text] && (text != "class" || u.CPlusPlus) && u.at(i-1) != "enum":
			i = u.tagged(i, new(specifiers))
		case text == "{" && u.at(i-1) == ")":
			u.block(u.inside(i))
			i = u.after(i)
		case text[0] == '#':
			u.pragma(i)
			i++
		default:
			u.announced = u.announced && text != ";"
			i++
		}
	}
}

func (u *Unit) block(s span) {
	outer := len(u.shadowed)
	u.depth++
	u.inTemplate(func() { u.scan(s) })
	u.depth--
	for _, b := range slices.Backward(u.shadowed[outer:]) {
		if delete(u.names, b.name); b.bound {
			u.names[b.name] = b.t
		}
	}
	u.shadowed = u.shadowed[:outer]
}

func (u *Unit) bind(name string, t cType) {
	if u.depth > 0 {
		old, bound := u.names[name]
		u.shadowed = append(u.shadowed, binding{name, old, bound})
	}
	u.names[name] = t
}

// lookUp returns the type of a name, whose record may have been defined since.
func (u *Unit) lookUp(name string) cType {
	t := u.names[name]
	if t.incomplete == "" {
		return t
	}
	complete := u.names["tag "+t.incomplete]
	if complete.record == nil {
		return t
	}
	complete.raised, complete.full = complete.raised || t.raised, false
	return complete
}

func (u *Unit) typedef(i int) int {
	d := u.declaration(i)
	for n := range d.declarators {
		dcl := &d.declarators[n]
		t := u.typeOf(&d, dcl)
		for _, a := range slices.Concat(d.aligns, dcl.aligns) {
			u.settle(a)
			t.raised, t.full = t.raised || a.raises, false
		}
		if r := d.defines; r != nil && r.spelling == "" && !dcl.pointer && dcl.dimensions == 0 {
			u.name(r, u.at(dcl.name), u.at(dcl.name))
		}
		u.bind(u.at(dcl.name), t)
	}
	return d.end
}

func (u *Unit) templateParameters(open int) int {
	end := u.afterAngles(open)
	u.announced = true
	for i := open; i < end; i++ {
		if (u.at(i) == "class" || u.at(i) == "typename") && isWord(u.at(i+1)) {
			u.bind(u.at(i+1), cType{raised: u.inTemplates, parameter: true})
		}
	}
	return end
}

var packPragma = regexp.MustCompile(`^#\s*pragma\s+pack\s*\((.*)\)`)

// pragma follows a #pragma pack. One that would raise clang's limit is lowered.
func (u *Unit) pragma(i int) {
	words := strings.Fields(strings.ReplaceAll(packPragma.FindStringSubmatch(u.at(i))[1], ",", " "))
	verb, next, stated := "", pack{limit: u.packLimit()}, len(words) == 0
	if stated {
		next.limit = 0
	}
	for n, word := range words {
		switch limit, err := strconv.ParseInt(word, 0, 16); {
		case err == nil:
			if next.limit, stated = int(limit), true; next.limit > u.MaxAlign {
				words[n] = strconv.Itoa(u.MaxAlign)
				u.edit(i).text = "#pragma pack(" + strings.Join(words, ", ") + ")\n"
			}
		case n == 0:
			verb = word
		default:
			next.label = word
		}
	}
	switch verb {
	case "push":
		u.packs = append(u.packs, next)
	case "pop":
		for top := len(u.packs) - 1; top > 0; top-- {
			if next.label == "" || u.packs[top].label == next.label {
				u.packs = u.packs[:top]
				break
			}
		}
	}
	if stated {
		u.packs[len(u.packs)-1].limit = next.limit
	}
}

func (u *Unit) packLimit() int { return cmp.Or(u.packs[len(u.packs)-1].limit, u.Pack) }
