package ld

// Constructors come in two conventions. Start-up code runs .init_array forwards
// and .ctors backwards, and their priorities count in opposite directions.

import (
	"debug/elf"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type convention struct {
	array, list, start, what string
	kind                     elf.SectionType
}

var conventions = []convention{
	{".init_array", ".ctors", "__init_array_start", "constructors", elf.SHT_INIT_ARRAY},
	{".fini_array", ".dtors", "__fini_array_start", "destructors", elf.SHT_FINI_ARRAY},
}

const lastPriority = 65535

func isNamed(name, stem string) bool {
	rest, ok := strings.CutPrefix(name, stem)
	return ok && (rest == "" || rest[0] == '.')
}

// priority is the number in a section's name, as .init_array counts it.
func priority(name string) int {
	n, err := strconv.Atoi(name[strings.LastIndexByte(name, '.')+1:])
	switch {
	case err != nil:
		return lastPriority + 1
	case isNamed(name, ".ctors"), isNamed(name, ".dtors"):
		return lastPriority - n
	}
	return n
}

// adoptConstructors gives those that no rule names to the rule that start-up code relies on.
func (l *Link) adoptConstructors() {
	for _, c := range conventions {
		start := l.Lookup(c.start)
		runsArray := l.isDynamic || start != nil && start.has(mentioned)
		sections := l.liveSections(func(s *Section) bool { return s.Size > 0 && (isNamed(s.Name, c.array) || isNamed(s.Name, c.list)) })
		for _, s := range sections {
			if s.rule == 0 {
				l.adoptConstructor(s, c, runsArray)
			}
			p := l.patternOf(s)
			if p == nil || p.output == nil {
				continue
			}
			asList := isNamed(s.scriptName(), c.list) && p.output.Name != c.array
			if asList != isNamed(s.Name, c.list) {
				l.reverse(s)
			}
		}
	}
}

func (l *Link) adoptConstructor(s *Section, c convention, runsArray bool) {
	names := []string{c.list, c.array}
	if n := priority(s.Name); n <= lastPriority {
		names = []string{fmt.Sprintf("%s.%05d", c.list, lastPriority-n), c.list, fmt.Sprintf("%s.%05d", c.array, n), c.array}
	}
	if runsArray {
		names = names[len(names)/2:]
	}
	for _, name := range names {
		if rule := l.matcher.find(s, name); rule != 0 && l.patterns[rule-1].output != nil {
			s.rule, s.PlaceAs = rule, name
			return
		}
	}
	start := l.Lookup(c.start)
	if runsArray && (start == nil || !start.has(scripted)) && isNamed(s.Name, c.array) {
		return // it becomes an orphan, and the linker marks its bounds
	}
	l.Warnf("the %s in %s would not run: the script has no rule for %s or %s; add one, and have the start-up code call them", c.what, s, c.array, c.list)
}

// reverse turns round a section of pointers.
func (l *Link) reverse(s *Section) {
	word := int(l.WordSize())
	if len(s.Data)%word != 0 || slices.ContainsFunc(s.Relocs, func(r Reloc) bool { return int(r.Offset)%word != 0 || int(r.Offset) == len(s.Data) }) {
		return
	}
	words := slices.Collect(slices.Chunk(s.Data, word))
	slices.Reverse(words)
	s.Data = slices.Concat(words...)
	for i := range s.Relocs {
		s.Relocs[i].Offset = uint32(len(s.Data)-word) - s.Relocs[i].Offset
	}
}
