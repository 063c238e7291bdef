package gcctypes

// On x86-64, gcc passes a small record with a flexible array as if it had none, and clang puts it in memory.
// Where a source passes one, the array gets a length of zero, and three things keep what it meant:
//
//   - Behind it stands an empty array of structures with a flexible one, through which every access goes.
//     So neither _FORTIFY_SOURCE nor a check of bounds ever sees the zero.
//   - A variable with an initialiser takes the type of a twin of the record, whose array is still flexible.
//   - Each use of that variable is cast back.
//
// Only clang can tell which names are such accesses and uses, so it is asked first.

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// These start the names that the mend adds.
const (
	restName = "__cmodel_rest"
	twinName = "__cmodel_twin"
)

// HasSmallFlexible reports whether the layouts that clang has printed have a record that would need the mend.
// One that is only measured has none for the IR.
func HasSmallFlexible(dump string) bool {
	isInIR := func(text string) bool { return strings.HasPrefix(text, "IRgen") && strings.Contains(text, "[]") }
	if !slices.ContainsFunc(strings.Split(dump, "*** Dumping "), isInIR) {
		return false
	}
	return slices.ContainsFunc(parseLayouts(dump), func(l *layout) bool {
		return l.size <= registerBytes && slices.ContainsFunc(l.fields, field.mayBeFlexible)
	})
}

func (f field) mayBeFlexible() bool { return strings.Contains(f.spelling, "[]") }

func (r *record) hasFlexible() bool { return len(r.members) > 0 && r.last().t.flexible }

func (r *record) last() member { return r.members[len(r.members)-1] }

// NamesSmallFlexible is [HasSmallFlexible] without layouts. It passes over a record that
// only system headers name, and that only for its size and its pointers.
func (u Records) NamesSmallFlexible() bool {
	tags := map[string]bool{}
	for _, r := range u.records {
		if r.hasFlexible() && u.mayBeSmall(r) {
			if tags[r.name] = true; r.name == "" {
				return true
			}
		}
	}
	for i := 0; i < len(u.tokens) && len(tags) > 0; i++ {
		if tags[u.at(i)] {
			isIdle := strings.Contains("*{;", u.at(i+1)) || u.at(i-3) == "sizeof"
			if !isIdle || !u.placeOf(i).isSystem {
				return true
			}
		}
	}
	return false
}

// A Flexible is the mend of the records with flexible arrays that a source passes by value.
type Flexible struct {
	Records
	passed []*record
}

var (
	passedType  = regexp.MustCompile(`\b(?:byval|sret)\((%"[^"]*"|%[\w$.]+)\)`)
	definedType = regexp.MustCompile(`^(%"[^"]*"|%[\w$.]+) = type (.*)`)
	namedType   = regexp.MustCompile(`%"[^"]*"|%[\w$.]+`)
)

// Flexible finds those records by the source's IR text, and by its uses of va_arg, of which that shows nothing.
func (u Records) Flexible(ir string) *Flexible {
	f, seen := &Flexible{Records: u}, map[*record]bool{}
	var pass func(records ...*record)
	pass = func(records ...*record) {
		for _, r := range records {
			if r == nil || seen[r] {
				continue
			}
			if seen[r] = true; r.hasFlexible() {
				f.passed = append(f.passed, r)
			}
			for _, m := range r.members {
				pass(m.t.record)
			}
		}
	}
	for _, name := range typesInMemory(ir) {
		if pass(u.named[name]...); name == "anon" {
			pass(slices.DeleteFunc(slices.Clone(u.records), func(r *record) bool { return r.name != "" })...)
		}
	}
	for i := range u.tokens {
		if u.at(i) != "__builtin_va_arg" {
			continue
		}
		switch t := u.fetchedType(i + 1); {
		case t.record != nil:
			pass(t.record)
		case !t.scalar: // it may be any
			pass(u.records...)
		}
	}
	return f
}

// typesInMemory returns the names in the source of the types that IR text passes in memory, and of their parts.
func typesInMemory(ir string) (names []string) {
	bodies, seen := map[string]string{}, map[string]bool{}
	var types []string
	for line := range strings.Lines(ir) {
		if strings.Contains(line, "byval(") || strings.Contains(line, "sret(") {
			for _, m := range passedType.FindAllStringSubmatch(line, -1) {
				types = append(types, m[1])
			}
		} else if m := definedType.FindStringSubmatch(line); m != nil {
			bodies[m[1]] = m[2]
		}
	}
	for i, wholes := 0, len(types); i < len(types); i++ {
		if seen[types[i]] {
			continue
		}
		seen[types[i]] = true
		types = append(types, namedType.FindAllString(bodies[types[i]], -1)...)
		// The name follows the keyword, and may have a number behind it. A part without one is found by its owner.
		_, name, _ := strings.Cut(strings.Trim(types[i], `"`), ".")
		if name, _, _ = strings.Cut(name, "."); plainName(name) != "anon" || i < wholes {
			names = append(names, plainName(name))
		}
	}
	return names
}

// fetchedType reads the second operand of a va_arg.
func (u *Unit) fetchedType(open int) cType {
	i := open + 1
	for i < u.after(open) && u.at(i) != "," {
		i = u.after(i)
	}
	d := u.declaration(i + 1)
	return u.typeOf(&d, &d.declarators[0])
}

// IsNeeded reports whether any record is to be mended.
func (f *Flexible) IsNeeded() bool { return len(f.passed) > 0 }

// DropLarge leaves alone the records that go in memory for gcc too, by the layouts that clang has printed.
func (f *Flexible) DropLarge(dump string) {
	layouts := parseLayouts(dump)
	f.passed = slices.DeleteFunc(f.passed, func(r *record) bool {
		own := slices.DeleteFunc(slices.Clone(layouts), func(l *layout) bool { return !f.describes(l, r) })
		return len(own) > 0 && !slices.ContainsFunc(own, func(l *layout) bool { return l.size <= registerBytes })
	})
}

// Refusal stands for whatever clang finds wrong with the mended text.
func (f *Flexible) Refusal() error {
	var names []string
	for _, r := range f.passed {
		names = append(names, f.at(r.head.from)+" "+cmp.Or(r.name, "at "+f.placeOf(r.head.from).String()))
	}
	return fmt.Errorf("cannot pass %s as gcc does, which overlooks the flexible array: pass its address",
		strings.Join(names, " or "))
}

// A variable is a declaration of one of the records that is to have its twin's type.
type variable struct {
	// spelling is the type's name, and qualified that with the words round it.
	spelling, qualified span
	name                int
}

// variables returns all the declarations of the names that have a static initialiser. C++ gets no twins.
func (f *Flexible) variables(r *record) (variables []variable) {
	initialised := map[string]bool{}
	isSpecifier := func(i int) bool { return qualifiers[f.at(i)] || storageWords[f.at(i)] && f.at(i) != "typedef" }
	for i, localUpTo := 0, 0; i < len(f.tokens) && !f.CPlusPlus; i++ {
		v := variable{spelling: span{i, i + 1}}
		switch t := f.lookUp(f.at(i)); {
		case f.at(i) == "{" && i >= localUpTo:
			localUpTo = f.after(i)
			continue
		case recordWords[f.at(i)] && f.names["tag "+f.at(i+1)].record == r:
			v.spelling.to++
		case t.record != r || t.dimensions > 0 || recordWords[f.at(i-1)]:
			continue
		}
		isStatic := i >= localUpTo
		for v.qualified = v.spelling; isSpecifier(v.qualified.from - 1); v.qualified.from-- {
			isStatic = isStatic || f.at(v.qualified.from-1) == "static" || f.at(v.qualified.from-1) == "extern"
		}
		for qualifiers[f.at(v.qualified.to)] {
			v.qualified.to++
		}
		v.name = f.attributes(v.qualified.to, new(attributes))
		next := f.attributes(v.name+1, new(attributes))
		if f.at(next)+f.at(next+1) == "={" {
			initialised[f.at(v.name)], next = initialised[f.at(v.name)] || isStatic, f.after(next+1)
		}
		if isStatic && isWord(f.at(v.name)) && f.at(next) == ";" && f.at(v.qualified.from-1) != "typedef" {
			variables = append(variables, v)
		}
	}
	return slices.DeleteFunc(variables, func(v variable) bool { return !initialised[f.at(v.name)] })
}

// Probe returns a text in which clang, under [ProbeFlags], objects to each access and use.
func (f *Flexible) Probe() string {
	defer clear(f.edits)
	names := map[string]bool{}
	for _, r := range f.passed {
		dcl := r.last().declarator()
		names[f.at(dcl.name)] = true
		f.edit(dcl.end).before += unavailable(dcl.name)
		for _, v := range f.variables(r) {
			names[f.at(v.name)] = true
			f.edit(v.qualified.to).before += unavailable(v.name)
		}
	}
	for i := range f.tokens {
		if names[f.at(i)] {
			f.label(i)
		}
	}
	return f.Mended()
}

// unavailable makes clang name the token that has declared what is used.
func unavailable(declared int) string {
	return fmt.Sprintf(` __attribute__((__unavailable__("%d"))) `, declared)
}

var use = regexp.MustCompile(`(?m)^` + probeFile + `:(\d+):.* is unavailable: (\d+)$`)

// Mend takes clang's messages about the probe, and returns the text that clang passes as gcc does, if it takes that.
func (f *Flexible) Mend(messages string) (string, error) {
	uses := map[int][]int{}
	for _, m := range use.FindAllStringSubmatch(messages, -1) {
		at, _ := strconv.Atoi(m[1])
		declared, _ := strconv.Atoi(m[2])
		uses[declared] = append(uses[declared], at)
	}
	for _, r := range f.passed {
		name := r.last().declarator().name
		for _, at := range uses[name] {
			if isDesignator := f.at(at-1) == "." && strings.Contains("{,", f.at(at-2)); !isDesignator {
				f.edit(at).text = restName + "->" + f.at(at)
			}
		}
		if !f.shorten(r, f.twin(r, uses)) {
			return "", f.Refusal()
		}
	}
	return f.Mended(), nil
}

// twin moves the record's variables to its twin, and returns the definition of that, if it has any.
func (f *Flexible) twin(r *record, uses map[int][]int) (definition string) {
	tag := fmt.Sprint(twinName, r.head.from)
	for _, v := range f.variables(r) {
		var words []string
		for i := v.qualified.from; i < v.qualified.to; i++ {
			if !storageWords[f.at(i)] {
				words = append(words, f.at(i))
			}
		}
		for _, at := range uses[v.name] {
			f.edit(at).text = fmt.Sprintf("(*(%s *)&%s)", strings.Join(words, " "), f.at(at))
		}
		// The operand of sizeof fails if the name means another type in this scope.
		twin := fmt.Sprintf("__typeof__(*(%s %s *)sizeof(((%s *)0)->%s))",
			f.at(r.head.from), tag, strings.Join(words, " "), restName)
		for i := v.spelling.from; i < v.spelling.to; i++ {
			f.edit(i).text, twin = twin, ""
		}
		definition = fmt.Sprintf(` _Static_assert(sizeof(%s __attribute__((__may_alias__)) %s %s) + 1, "");`,
			f.render(r.head), tag, f.render(r.body))
	}
	return definition
}

// shorten gives the array its length of zero, and puts the rest and a twin's definition behind it.
func (f *Flexible) shorten(r *record, twin string) (ok bool) {
	m := r.last()
	dcl, array, packed := m.declarator(), f.spellMember(m.declaration, m.declarator()), ""
	name, length, end := f.at(dcl.name), f.edit(dcl.name+1), f.edit(dcl.end)
	switch tight := r.packs(m) || r.limit != 0; {
	case !dcl.flexible, f.at(dcl.end) != ";", tight && (m.index > 0 || len(m.ownAligns()) > 0):
		return false
	case tight:
		// A misaligned element would send the record to memory, though there is none.
		packed, length.after = "__attribute__((__packed__))", "1"
		f.edit(m.from).before += " struct " + packed + " { "
		if end.after = " } " + name + "[0]"; !r.packs(m) {
			end.after += aligned("__alignof__(" + array + ")")
		}
		end.after += ";"
	case m.t.scalar && m.t.dimensions == 1:
		length.after = "0][1" // clang would silently take "" for an array of no characters
	default:
		length.after = "0"
	}
	end.after += fmt.Sprintf(" __extension__ struct %s { char __cmodel_none[0]; __typeof__(%s) %s; } %s[0];",
		packed, array, name, restName)
	// clang divides by the size of the last member's element.
	end.after += " char " + restName + "_end[0];" + twin
	return true
}
