package assembler

// Fields that name symbols: each is filled, or becomes a relocation.

import (
	"cmp"
	"debug/elf"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/isa"
)

type fixup struct {
	placed
	value value
	syntax.Field
	// size is that of plain data, which has no relocation yet.
	size uint8
	// bound says that the target counts as local, whatever its binding.
	bound bool
}

func (a *assembler) addFixup(at spot, f fixup) {
	a.count(1)
	f.placed = placed{at, a.position()}
	a.fixups = append(a.fixups, f)
}

// relocation is against a symbol, or else a section, or else nothing.
type relocation struct {
	offset, addend int64
	symbol         symbolID
	section        *section
	kind           isa.Reloc
}

// explicitReloc is a .reloc.
type explicitReloc struct {
	where, value value
	section      *section
	kind         isa.Reloc
	at           position
}

func (a *assembler) relocDirective(s *scanner) {
	r := explicitReloc{where: a.Expr(s), section: a.section, at: a.position()}
	s.Expect(',')
	name := strings.ToUpper(s.Word())
	generic := map[string]isa.Reloc{
		"BFD_RELOC_8": a.spec.Absolute[1], "BFD_RELOC_16": a.spec.Absolute[2],
		"BFD_RELOC_32": a.spec.Absolute[4], "BFD_RELOC_64": a.spec.Absolute[8],
	}
	i := slices.IndexFunc(a.cpu.Relocs, func(info isa.RelocInfo) bool { return info.Name == name && name != "" })
	if r.kind = generic[name]; i >= 0 {
		r.kind = isa.Reloc(i)
	} else if r.kind == 0 && name != "BFD_RELOC_NONE" {
		syntax.Lack("the relocation %q is unknown for %s", name, a.opts.Target.Name)
	}
	if s.Take(',') {
		r.value = a.Expr(s)
	}
	a.explicit = append(a.explicit, r)
}

// fill makes the contents of the sections, and their relocations.
func (a *assembler) fill() {
	total := uint64(0)
	for _, s := range a.sections {
		if a.at = (position{1, -1}); s.Type != elf.SHT_NOBITS {
			total += s.Size
		}
		if total > maxFileSize {
			exceed("the object would be larger than %d GiB", maxFileSize>>30)
		}
		a.gather(s)
	}
	for _, start := range a.codeStarts {
		if a.at = start.at; a.address(start.spot)%int64(a.spec.CodeAlign) != 0 {
			a.Warn("this instruction is not aligned to %d bytes", a.spec.CodeAlign)
		}
	}
	for _, p := range a.patches {
		a.at = p.at
		code := p.build()
		if len(code) != p.size {
			syntax.Fail("the size of this instruction depends on a symbol that is defined later")
		}
		copy(a.bytesAt(p.spot), code)
	}
	for i := range a.fixups {
		a.at = a.fixups[i].at
		a.resolve(&a.fixups[i])
	}
	for _, r := range a.explicit {
		a.at = r.at
		a.resolveExplicit(r)
	}
}

func (a *assembler) resolve(f *fixup) {
	s, v, kind := a.sectionOf(f.spot), a.reduce(f.value), f.Reloc
	switch {
	case s.absolute:
		return
	case s.Type == elf.SHT_NOBITS:
		syntax.Fail("the section %s can hold only zeros", s.name)
	case f.size != 0 && v.IsConstant():
		if !fitsBytes(v.N, int(f.size)) {
			syntax.Fail("%d does not fit in %d bits", v.N, 8*f.size)
		}
		a.putInteger(a.bytesAt(f.spot)[:f.size], v.N)
		return
	case f.size != 0:
		kind = a.spec.Absolute[f.size]
	}
	name, bias := a.visibleName(f.value, v), int64(f.Bias)
	if v.Minus != 0 {
		kind, bias, v.Minus = a.relative(f, kind, v), bias+a.address(f.spot)-a.address(a.symbols[v.Minus].spot), 0
	}
	if kind == 0 {
		syntax.Fail("%s has no relocation for an address in %d bits%s", a.opts.Target.Name, 8*f.size, a.blame(v))
	}
	sym, to := a.symbols[name], a.symbols[v.Plus]
	local := (sym.bind == elf.STB_LOCAL || f.bound) && sym.typ != elf.STT_GNU_IFUNC && to.kind == label
	inSection := local && a.sectionOf(to.spot) == s
	direct := local || v.Plus == 0 || f.value.Minus != 0 && to.kind != undefined
	kind = a.parser.Relocation(kind, syntax.Reached{
		Direct: direct, InSection: inSection, IsGOT: to.name == elffile.GOTSymbol,
	})
	info := &a.cpu.Relocs[kind]
	switch {
	case info.To == isa.ToSize && sym.name == "":
		syntax.Lack("only a symbol has a size, not a section or a place")
	case info.To == isa.ToSize && local:
		a.put(f, info, a.Known(sym.size)+v.N-a.reduceSymbol(name).N+bias, true)
	case v.Plus == 0 && info.From == isa.FromZero && info.To == isa.ToSymbol:
		a.put(f, info, v.N+bias, true)
	case v.Plus == 0 && isDistance(info) && a.conventions.NumbersAreDistances &&
		a.symbols[f.value.Plus].bind == elf.STB_LOCAL:
		a.put(f, info, v.N, false)
		a.measure(f.spot, spot{f.frag, f.offset + v.N})
	case inSection && isDistance(info) && !a.conventions.KeepsRelocations:
		a.put(f, info, info.Value(uint64(a.address(to.spot)+v.N+bias), uint64(a.address(f.spot))), false)
		a.noteDistance(f, kind, a.address(to.spot)+v.N, bias)
	default:
		a.relocate(s, a.address(f.spot), a.bytesAt(f.spot), kind, name, v, bias)
	}
}

// relative returns the relocation that makes a distance of kind, for a value that counts from this section.
func (a *assembler) relative(f *fixup, kind isa.Reloc, v value) isa.Reloc {
	from := a.symbols[v.Minus]
	if from.kind != label || a.sectionOf(from.spot) != a.sectionOf(f.spot) {
		syntax.Fail("no relocation can express this difference%s", a.blame(v))
	}
	a.measure(from.spot, f.spot)
	if f.size != 0 {
		if a.spec.Relative[f.size] == 0 {
			syntax.Fail("%s has no relocation for a distance in %d bits%s", a.opts.Target.Name, 8*f.size, a.blame(v))
		}
		return a.spec.Relative[f.size]
	}
	plain := &a.cpu.Relocs[kind]
	i := slices.IndexFunc(a.cpu.Relocs, func(r isa.RelocInfo) bool {
		x, y := &r.Field, &plain.Field
		return r.To == isa.ToSymbol && r.From == isa.FromPlace && x.Size == y.Size && x.Pos == y.Pos &&
			x.Bits == y.Bits && x.Shift == y.Shift && x.Round == y.Round &&
			(x.Check == isa.CheckNone) == (y.Check == isa.CheckNone)
	})
	if i < 0 || plain.To != isa.ToSymbol || plain.From != isa.FromZero {
		syntax.Fail("this operand cannot take a distance to another section%s", a.blame(v))
	}
	return isa.Reloc(i)
}

// put stores a value that is known.
func (a *assembler) put(f *fixup, info *isa.RelocInfo, n int64, absolute bool) {
	field := info.Field
	if f.Signed && field.Check == isa.CheckEither {
		field.Check = isa.CheckSigned
	}
	if f.NotZero && n == 0 {
		syntax.Fail("a short branch cannot lead to the next instruction")
	}
	if code := a.bytesAt(f.spot); f.Backward != 0 && n < 0 {
		a.format.Order().PutUint32(code, a.format.Uint32(code)^f.Backward)
	}
	if !a.format.Is64 {
		n = syntax.Wrap32(n)
	}
	whole := absolute && field.Bits == 8*field.Size && field.Shift == 0 && field.Check != isa.CheckSigned
	if lo, hi := field.Range(); !field.Fits(n) && !(whole && fitsBytes(n, int(field.Size))) {
		what := map[bool]string{true: "the value", false: "the distance"}[absolute]
		syntax.InRange(n, lo, hi, what)
		syntax.Fail("%s must be a multiple of %d, and is %d", what, field.Align(), n)
	}
	field.Put(a.bytesAt(f.spot), a.format.Order(), n)
}

// visibleName returns the symbol that a relocation for v must name, given what v reduces to.
// Another name for a label has a binding of its own.
func (a *assembler) visibleName(v, reduced value) symbolID {
	for id := v.Plus; id != 0 && a.symbols[id].kind == equated; id = a.symbols[id].value.Plus {
		sym := a.symbols[id]
		if r := a.reduceSymbol(id); r.Plus != reduced.Plus || r.Minus != 0 {
			break
		}
		if sym.flags&weakReference == 0 && a.symbols[reduced.Plus].kind == label {
			return id
		}
	}
	return reduced.Plus
}

// relocate adds a relocation for a field that starts with the given bytes.
func (a *assembler) relocate(s *section, offset int64, field []byte, kind isa.Reloc, name symbolID,
	v value, bias int64) {
	sym, to, info := a.symbols[name], a.symbols[v.Plus], &a.cpu.Relocs[kind]
	if to.kind == computed || to.kind == equated {
		syntax.Fail("no relocation can express this%s", a.blame(v))
	}
	r := relocation{offset: offset, kind: kind, symbol: name, addend: v.N - a.reduceSymbol(name).N + bias}
	if to.kind == label {
		a.measure(to.spot, spot{to.spot.frag, to.spot.offset + v.N})
		inSection := a.address(to.spot) + v.N + bias
		if home := a.sectionOf(to.spot); a.mayNameSection(sym, home, info, r.addend, inSection) &&
			(bias == 0 || len(home.sites) == 0) {
			r.symbol, r.section, r.addend, home.needsSymbol = 0, home, inSection, true
		}
	}
	if r.symbol != 0 {
		if sym.flags |= relocated; info.To >= isa.ToTPOffset {
			sym.typ = elf.STT_TLS
		}
	}
	if !a.format.Is64 {
		r.addend = syntax.InRange(syntax.Wrap32(r.addend), -1<<31, 1<<31-1, "the offset from a symbol")
	}
	if a.spec.ImplicitAddends && info.Field.Size > 0 {
		if !info.Field.Fits(r.addend) && info.From != isa.FromRegion {
			syntax.Fail("%s cannot hold the offset %d", info.Name, r.addend)
		}
		info.Field.Put(field, a.format.Order(), r.addend)
	}
	s.relocs = append(s.relocs, r)
}

// mayNameSection reports whether a relocation can do without a local symbol.
func (a *assembler) mayNameSection(sym *symbol, home *section, info *isa.RelocInfo, addend, inSection int64) bool {
	partial := a.spec.ImplicitAddends && info.Field.Bits < 32
	switch {
	case sym.bind != elf.STB_LOCAL, sym.typ == elf.STT_GNU_IFUNC, home.Flags&elf.SHF_TLS != 0:
		return false
	case home.Flags&elf.SHF_MERGE != 0 && (addend != 0 || partial), partial && !info.Field.Fits(inSection):
		return false
	}
	return info.To == isa.ToSymbol || info.To == isa.ToCallee && info.Syntax == ""
}

func (a *assembler) resolveExplicit(r explicitReloc) {
	where, s := a.reduce(r.where), r.section
	if at := a.symbols[where.Plus]; where.Minus == 0 && at.kind == label {
		s, where = a.sectionOf(at.spot), value{N: a.address(at.spot) + where.N}
	}
	size := int64(a.cpu.Relocs[r.kind].Field.Size)
	offset := syntax.InRange(a.Known(where), 0, int64(s.Size)-size, "the place of the relocation")
	if s.Type == elf.SHT_NOBITS || s.absolute || len(s.Gaps) > 0 && a.spec.ImplicitAddends {
		syntax.Fail("the section %s cannot take this relocation", s.name)
	}
	v := a.reduce(r.value)
	if v.Minus != 0 {
		syntax.Fail("a relocation cannot name a difference%s", a.blame(v))
	}
	var field []byte
	if a.spec.ImplicitAddends {
		field = s.Data[offset:]
		// What the field holds is part of the addend.
		if size > 0 {
			v.N += a.cpu.Relocs[r.kind].Field.Get(field, a.format.Order())
		}
	}
	a.relocate(s, offset, field, r.kind, a.visibleName(r.value, v), v, 0)
}

// sortRelocs puts relocations in order. An upper half with an implicit addend
// finds the rest of that in the next lower half, and so goes ahead of its own.
func (a *assembler) sortRelocs(relocs []relocation) []relocation {
	slices.SortStableFunc(relocs, func(x, y relocation) int { return cmp.Compare(x.offset, y.offset) })
	if !a.spec.ImplicitAddends {
		return relocs
	}
	keyOf := func(r relocation) relocation {
		return relocation{
			addend: r.addend, symbol: r.symbol, section: r.section, offset: int64(a.cpu.Relocs[r.kind].From),
		}
	}
	lows, ahead := map[relocation][]int{}, map[int][]relocation{}
	for i, r := range relocs {
		if f := &a.cpu.Relocs[r.kind].Field; f.Bits == 16 && f.Shift == 0 && f.Check == isa.CheckNone {
			lows[keyOf(r)] = append(lows[keyOf(r)], i)
		}
	}
	moved := make([]bool, len(relocs))
	for i, r := range relocs {
		if own := lows[keyOf(r)]; a.cpu.Relocs[r.kind].Field.Round && own != nil {
			next, _ := slices.BinarySearch(own, i)
			low := own[min(next, len(own)-1)]
			ahead[low], moved[i] = append(ahead[low], r), true
		}
	}
	sorted := make([]relocation, 0, len(relocs))
	for i, r := range relocs {
		if !moved[i] {
			sorted = append(append(sorted, ahead[i]...), r)
		}
	}
	return sorted
}
