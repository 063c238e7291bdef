package assembler

// The layout gives each fragment its address. Every branch starts in its shortest
// form and only grows, round by round, as it does in GNU as.

import (
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/isa"
)

const (
	// After exactRounds a distance must fit twice over, so that a chain of branches
	// that push each other out of reach does not take a round for each.
	exactRounds = 32
	// A LEB128 that still grows after calmRounds takes turns with padding behind it, which then gets longer instead.
	calmRounds = 16
	maxRounds  = 256
)

func (a *assembler) layOut() {
	a.settling, a.reading = true, false
	var pending []*section
	for _, s := range a.sections {
		if a.order(s) || slices.ContainsFunc(s.frags, func(i int32) bool { return a.frags[i].hasFormula() }) {
			pending = append(pending, s)
		}
	}
	// One section's sizes may depend on distances in another.
	for round, changed := 0, true; changed; round++ {
		changed = false
		for _, s := range pending {
			for inner := 0; a.settle(s, max(round, inner)); inner++ {
				changed = true
			}
		}
		pending = slices.DeleteFunc(pending, func(s *section) bool {
			return !slices.ContainsFunc(s.frags, func(i int32) bool { return a.frags[i].hasFormula() })
		})
	}
	a.settling = false
	a.epoch++
}

// hasFormula reports whether the size of a tail comes from an expression.
func (f *frag) hasFormula() bool {
	return f.tail != choiceTail && f.tail != alignTail && !f.value.IsConstant()
}

// order lines up the fragments of a section at their first addresses, and reports whether that was needed.
func (a *assembler) order(s *section) bool {
	count, grown := 0, false
	for _, p := range s.parts {
		last := &a.frags[p.frags[len(p.frags)-1]]
		count, grown, last.end = count+len(p.frags), grown || last.end != len(p.data), len(p.data)
	}
	if s.settled && count == len(s.frags) && !grown {
		return false
	}
	s.frags = s.frags[:0]
	address, region := int64(0), int32(0)
	for _, p := range s.parts {
		for _, i := range p.frags {
			f := &a.frags[i]
			f.address, f.order, f.region = address, int32(len(s.frags)), region
			address += int64(f.end - f.start)
			switch f.tail {
			case alignTail:
				f.size, region = f.sizeAt(address), region+1
			case choiceTail:
				a.startChoice(f)
			case fillTail:
				if f.value.IsConstant() {
					f.size = f.value.N * int64(f.unit)
				}
			case unsignedTail, signedTail:
				f.size = max(f.size, 1)
			}
			address, s.frags = address+f.size, append(s.frags, i)
		}
	}
	s.Size, s.settled = uint64(address), true
	return true
}

func (a *assembler) form(f *frag) *syntax.Form { return &a.forms[f.firstForm+int32(f.chosen)] }

func (a *assembler) startChoice(f *frag) {
	a.at = f.at
	v := a.reduce(f.value)
	sym := a.symbols[a.visibleName(f.value, v)]
	replaceable := a.forms[f.firstForm].Preemptible && elf.ST_VISIBILITY(sym.other) == elf.STV_DEFAULT
	bound := sym.bind == elf.STB_LOCAL || sym.bind == elf.STB_GLOBAL && a.conventions.BindsGlobals && !replaceable
	to := a.symbols[v.Plus]
	f.reachesTarget = v.Minus == 0 && to.kind == label && a.sectionOf(to.spot) == f.section && bound &&
		sym.typ != elf.STT_GNU_IFUNC
	if f.reachesTarget {
		f.value = v
	} else {
		f.chosen = f.formCount - 1
	}
	f.size = int64(a.form(f).Size)
}

// settle is one round over a section, and reports whether any size has changed.
func (a *assembler) settle(s *section, round int) (changed bool) {
	a.epoch++
	stretch, swings := int64(0), false
	for _, i := range s.frags {
		f := &a.frags[i]
		if f.address += stretch; f.tail == noTail {
			continue
		}
		a.at = f.at
		size := a.tailSize(f, stretch, round)
		switch {
		case round < calmRounds:
		case f.tail == unsignedTail || f.tail == signedTail:
			swings = swings || size > f.size
		case f.tail == alignTail && swings && size < f.size && !f.lengthened:
			f.lengthened, swings = true, false
			size = a.tailSize(f, stretch, round)
		}
		if size != f.size && round > maxRounds {
			exceed("the size of this does not settle: it depends on itself")
		}
		if f.address+size > a.maxSize() {
			exceed("the section %s does not fit in the address space", s.name)
		}
		changed, stretch, f.size = changed || size != f.size, stretch+size-f.size, size
	}
	s.Size += uint64(stretch)
	return changed
}

func (f *frag) tailAddress() int64 { return f.address + int64(f.end-f.start) }

func (a *assembler) tailSize(f *frag, stretch int64, round int) int64 {
	switch f.tail {
	case alignTail:
		return f.sizeAt(f.tailAddress()) + truth(f.lengthened)<<f.log2
	case choiceTail:
		for f.chosen+1 < f.formCount && !a.reaches(f, stretch, round) {
			f.chosen++
		}
		return int64(a.form(f).Size)
	case orgTail:
		return max(a.offsetFor(f)-f.tailAddress(), 0)
	case fillTail, nopsTail:
		return min(max(a.Known(f.value), 0), a.maxSize()+1) * int64(max(f.unit, 1))
	}
	var buffer [10]byte
	size := int64(len(appendVariable(buffer[:0], a.Known(f.value), f.tail)))
	if round >= exactRounds {
		return max(size, f.size)
	}
	return size
}

// offsetFor returns where an .org leads.
func (a *assembler) offsetFor(f *frag) int64 {
	v := a.reduce(f.value)
	if to := a.symbols[v.Plus]; v.Minus == 0 && to.kind == label && a.sectionOf(to.spot) == f.section {
		return a.address(to.spot) + v.N
	}
	return a.Known(v)
}

// reaches reports whether the chosen form will do. What lies ahead has yet to move by stretch.
func (a *assembler) reaches(f *frag, stretch int64, round int) bool {
	form, to := a.form(f), a.symbols[f.value.Plus].spot
	target, start := a.address(to)+f.value.N, f.tailAddress()
	if ahead := &a.frags[to.frag]; ahead.order > f.order && stretch != 0 {
		if stretch < 0 || ahead.region == f.region {
			target += stretch
		} else if target < start {
			// Padding may take up the stretch. The next round will tell.
			return true
		}
	}
	info := &a.cpu.Relocs[form.Reloc]
	distance := info.Value(uint64(target+int64(form.Bias)), uint64(start+int64(form.At)))
	if round >= exactRounds {
		distance *= 2
	}
	return info.Field.Fits(distance) && (!form.NotZero || distance != 0)
}

// gather joins the fragments of a section into its contents.
func (a *assembler) gather(s *section) {
	if len(s.frags) == 1 && s.Type != elf.SHT_NOBITS {
		s.Data = s.parts[0].data
		return
	}
	if s.Size <= maxStored && s.Type != elf.SHT_NOBITS {
		size := 0
		for _, p := range s.parts {
			size += len(p.data) + 4*len(p.frags)
		}
		s.Data = make([]byte, 0, size)
	}
	for _, i := range s.frags {
		f := &a.frags[i]
		f.dataAt, s.Data = len(s.Data), append(s.Data, f.part.data[f.start:f.end]...)
		if f.tail != noTail {
			a.at = f.at
			a.gatherTail(s, f, i)
		}
	}
	if s.Type == elf.SHT_NOBITS && slices.ContainsFunc(s.Data, func(b byte) bool { return b != 0 }) {
		a.at = position{1, -1}
		syntax.Fail("the section %s can hold only zeros", s.name)
	}
}

func (a *assembler) gatherTail(s *section, f *frag, index int32) {
	switch f.tail {
	case choiceTail:
		form := a.form(f)
		at := spot{index, int64(f.end-f.start) + int64(form.At)}
		a.fixups = append(a.fixups,
			fixup{placed: placed{at, f.at}, value: f.value, Field: form.Field, bound: f.reachesTarget})
		s.Data = append(s.Data, form.Code[:form.Size]...)
		return
	case unsignedTail, signedTail:
		s.Data = appendPadded(s.Data, a.Known(f.value), f)
		return
	case orgTail:
		if to := a.offsetFor(f); to < f.tailAddress() {
			syntax.Fail("cannot move back from offset %d to %d", f.tailAddress(), to)
		}
	case fillTail, nopsTail:
		if a.Known(f.value) < 0 {
			a.Warn("the count is negative, so nothing is added")
		}
	}
	isCode := s.Flags&elf.SHF_EXECINSTR != 0 && !a.conventions.FillsWithZeros
	switch {
	case f.size == 0:
	case f.tail == nopsTail, f.unit == 0 && isCode:
		a.store(f.size)
		s.Data = a.spec.AppendNops(s.Data, a.cpu, int(f.size))
	case f.size >= elffile.MinGap && f.pattern == 0,
		s.Type == elf.SHT_NOBITS && (f.pattern == 0 || f.tail == alignTail):
		s.Gaps = append(s.Gaps, elffile.Gap{At: len(s.Data), Size: uint64(f.size)})
	default:
		a.store(f.size)
		s.Data = a.appendPattern(s.Data, f.size, max(f.unit, 1), f.pattern)
	}
}

// appendPadded appends a LEB128 that has the size of a tail.
func appendPadded(dst []byte, n int64, f *frag) []byte {
	const more, low = 0x80, 0x7f
	for i := range f.size {
		b := byte(n) & low
		if i < f.size-1 {
			b |= more
		}
		if dst = append(dst, b); f.tail == signedTail {
			n >>= 7
		} else {
			n = int64(uint64(n) >> 7)
		}
	}
	return dst
}

// bytesAt returns the contents of a section from a spot on.
func (a *assembler) bytesAt(at spot) []byte {
	f := &a.frags[at.frag]
	return f.section.Data[f.dataAt+int(at.offset):]
}

// isDistance reports whether a relocation measures from its place to a symbol itself.
func isDistance(info *isa.RelocInfo) bool {
	return info.From == isa.FromPlace && (info.To == isa.ToSymbol || info.To == isa.ToCallee && info.Syntax == "")
}
