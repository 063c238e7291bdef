package assembler

// References whose form is left to the linker, and the site table that lists them.
// The assembler sees every distance, so the text need promise nothing: a site
// that lies inside a distance which the linker could not keep true stays as it is.

import (
	"cmp"
	"debug/elf"
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

type siteState struct {
	// relaxing is the state of .relax.
	relaxing bool
	// unmeasured says that the distances now being taken stay true by other means.
	unmeasured bool
	models     map[models.Options]*models.Model
	hasSites   bool
}

// shrinking is what the site table needs to know of a section.
type shrinking struct {
	sites []site
	// measured are the stretches whose length something holds.
	measured [][2]spot
	// distances are the fields that the assembler has filled.
	distances []sitetab.Entry
	// rigid says that one of them may not reach once padding has grown.
	rigid bool
	// slacks has the end of each padding, and how much all up to there may grow.
	slacks [][2]int64
}

type site struct {
	// Entry counts positions from start, and has no target yet.
	sitetab.Entry
	start  spot
	size   int64
	target value
	flags  sitetab.Flags
}

// The symbols of a model, by which references say what they lead to.
var modelSymbols = []isa.Symbol{
	{Name: "code", Kind: isa.Code, Visibility: isa.Hidden}, {Name: "data", Visibility: isa.Hidden},
}

func (a *assembler) model(options models.Options) *models.Model {
	if a.models[options] == nil {
		m, err := models.New(a.opts.Target, options, modelSymbols)
		if err != nil {
			syntax.Fail("%v", err)
		}
		if a.models == nil {
			a.models = map[models.Options]*models.Model{}
		}
		a.models[options] = m
	}
	return a.models[options]
}

func (a *assembler) largeModel(position models.Position) *models.Model {
	return a.model(models.Options{Size: models.Large, Position: position, CPU: a.opts.Model.CPU})
}

// expandReference returns the instructions for a reference, and its site.
func expandReference(m *models.Model, kind models.Kind, ref isa.Inst) ([]isa.Inst, isa.Site, error) {
	if ref.Target = isa.SymbolTarget.At(1); kind == models.Call || kind == models.TailCall {
		ref.Target = isa.SymbolTarget.At(0)
	}
	var f isa.Func
	insts, err := m.Expand(nil, &f, kind, ref)
	if err != nil {
		return nil, isa.Site{}, err
	}
	return insts, f.Sites[0], nil
}

// modelReference reads a call, a jump or "target, register", in the form that the options' model gives it.
func modelReference(kind models.Kind) handler {
	return func(a *assembler, s *scanner) {
		target, ref := a.Expr(s), isa.Inst{}
		if kind == models.Address {
			s.Expect(',')
			start := s.At
			if ref.R[0], _ = a.parser.Register(a.Alias(s.Rest())); ref.R[0] == 0 {
				s.At = start
				s.Expected("a register")
			}
		}
		a.parser.Settle()
		a.reference(a.model(a.opts.Model), kind, ref, target)
	}
}

var useKinds = [...]models.Kind{
	syntax.Address: models.Address, syntax.Access: models.Access, syntax.Call: models.Call,
	syntax.Jump: models.TailCall,
}

// Far implements [syntax.Host].
func (a *assembler) Far(use syntax.Use, ref isa.Inst, v value) {
	a.reference(a.largeModel(models.PIE), useKinds[use], ref, v)
}

// Offer implements [syntax.Host].
func (a *assembler) Offer(use syntax.Use, ref isa.Inst, v value, size int) bool {
	if !a.relaxing || v.Plus == 0 || v.Minus != 0 {
		return false
	}
	m := a.largeModel(models.Fixed)
	insts, _, err := expandReference(m, useKinds[use], ref)
	if err != nil || len(insts) != 1 || len(a.encode(&insts[0])) != size {
		return false
	}
	a.reference(m, useKinds[use], ref, v)
	return true
}

func (a *assembler) encode(in *isa.Inst) []byte {
	code, _, err := a.cpu.Encode(nil, in)
	if err != nil {
		syntax.Fail("%v", err)
	}
	return code
}

func (a *assembler) reference(m *models.Model, kind models.Kind, ref isa.Inst, target value) {
	insts, chosen, err := expandReference(m, kind, ref)
	if err != nil || target.Minus != 0 {
		syntax.Fail("the %v has no form for this target", kind)
	}
	a.startCode()
	s := site{start: a.here(), target: target}
	s.Entry = sitetab.Entry{
		Kind: sitetab.Site, Ladder: chosen.Ladder, Rung: chosen.Rung, Reference: a.encode(&chosen.Reference),
	}
	if m.Options.Position != models.Fixed {
		s.flags = sitetab.PositionIndependent
	}
	listed := chosen.Rung > 0 && !m.Target.Form(&chosen).NoSite && !a.opts.Model.NoRelax
	var anchor int64
	for i := range max(slices.IndexFunc(insts, func(in isa.Inst) bool { return in.Flags&isa.Anchor != 0 }), 0) {
		anchor += int64(len(a.encode(&insts[i])))
	}
	for i := range insts {
		in := &insts[i]
		if part := in.Member.Part(); s.Parts>>part&1 == 0 {
			s.Parts, s.PartAt[part] = s.Parts|1<<part, uint32(s.size)
		}
		if in.Flags&(isa.Pinned|isa.InDelaySlot) != 0 {
			s.Pinned |= 1 << in.Member.Part()
		}
		s.size += a.member(in, target, s.size-anchor)
	}
	if listed {
		a.section.sites, a.hasSites = append(a.section.sites, s), true
	}
}

// member adds an instruction of a site, which lies so far behind the site's anchor, and returns its size.
func (a *assembler) member(in *isa.Inst, target value, behindAnchor int64) int64 {
	code, field, _ := a.cpu.Encode(nil, in)
	if in.Target != 0 {
		kind := a.cpu.RelocOf(in)
		info := &a.cpu.Relocs[kind]
		if info.To == isa.ToGOT {
			target = a.valueOf(elffile.GOTSymbol)
		}
		f := syntax.Field{At: uint8(field), Reloc: kind, Bias: int8(info.LeadAt(len(code) - field))}
		if in.Flags&isa.Anchored != 0 {
			f.Bias += int8(behindAnchor) + int8(field)
		}
		a.Fix(f, target.Add(in.Imm))
	}
	a.Emit(code)
	return int64(len(code))
}

// Counts implements [syntax.Host].
func (a *assembler) Counts(distance int64) {
	here := a.here()
	a.section.measured = append(a.section.measured, [2]spot{here, {here.frag, here.offset + distance}})
}

// measure notes that something holds the distance between two spots.
func (a *assembler) measure(from, to spot) {
	if s := a.sectionOf(from); from != to && len(s.sites) > 0 {
		s.measured = append(s.measured, [2]spot{from, to})
	}
}

// noteDistance notes a field that the assembler has filled with the distance to an offset in its section.
func (a *assembler) noteDistance(f *fixup, kind isa.Reloc, to, bias int64) {
	s := a.sectionOf(f.spot)
	if len(s.sites) == 0 {
		return
	}
	at, info := a.address(f.spot), &a.cpu.Relocs[kind]
	entry := sitetab.Entry{
		Kind: sitetab.Field, At: uint32(at), Reloc: kind, Bias: bias, Target: sitetab.Place{Offset: to},
	}
	s.distances = append(s.distances, entry)
	s.rigid = s.rigid || !info.Field.Fits(info.Value(uint64(to+bias), uint64(at))+a.slack(s, to)-a.slack(s, at))
}

// slack returns how much the padding ahead of an address may grow.
func (a *assembler) slack(s *section, address int64) (slack int64) {
	if s.slacks == nil {
		s.slacks = [][2]int64{{-1, 0}}
		for _, i := range s.frags {
			if f := &a.frags[i]; a.mayRepad(f) {
				slack += (1<<f.log2 - 1 - f.size) &^ int64(a.spec.CodeAlign-1)
				s.slacks = append(s.slacks, [2]int64{f.tailAddress() + f.size, slack})
			}
		}
	}
	i, _ := slices.BinarySearchFunc(s.slacks, address+1, func(pad [2]int64, x int64) int {
		return cmp.Compare(pad[0], x)
	})
	return s.slacks[max(i-1, 0)][1]
}

// mayRepad reports whether a tail is padding that deleting instructions can change.
func (a *assembler) mayRepad(f *frag) bool {
	return f.tail == alignTail && 1<<f.log2 > int(a.spec.CodeAlign)
}

// movable returns the sites that may shrink, and the padding behind them.
func (a *assembler) movable(s *section) (sites []site, pads []sitetab.Entry) {
	var stretches [][2]int64
	for _, m := range s.measured {
		from, to := a.address(m[0]), a.address(m[1])
		stretches = append(stretches, [2]int64{min(from, to), max(from, to)})
	}
	slices.SortFunc(stretches, func(x, y [2]int64) int { return cmp.Compare(x[0], y[0]) })
	for i := 1; i < len(stretches); i++ {
		stretches[i][1] = max(stretches[i][1], stretches[i-1][1])
	}
	isMeasured := func(from, to int64) bool {
		i, _ := slices.BinarySearchFunc(stretches, to, func(x [2]int64, at int64) int { return cmp.Compare(x[0], at) })
		return i > 0 && stretches[i-1][1] > from
	}
	// All must stay ahead of an .org, and of padding that the linker cannot make anew.
	fixedUpTo := int64(0)
	for _, i := range s.frags {
		f := &a.frags[i]
		at := f.tailAddress()
		switch {
		case f.tail == orgTail, a.mayRepad(f) && (f.most > 0xff || f.pattern != 0 || isMeasured(at-1, at+f.size+1)):
			fixedUpTo, pads = at, pads[:0]
		case a.mayRepad(f):
			pads = append(pads, sitetab.Entry{
				Kind: sitetab.Align, At: uint32(at), Size: uint32(f.size), AlignLog2: f.log2, MaxPadding: uint8(f.most),
			})
		}
	}
	for _, site := range s.sites {
		if at := a.address(site.start); at >= fixedUpTo && !isMeasured(at, at+site.size) && !s.rigid {
			sites = append(sites, site)
		}
	}
	return sites, pads
}

func (a *assembler) writeSites() {
	for _, s := range a.sections {
		if len(s.sites) == 0 {
			continue
		}
		sites, pads := a.movable(s)
		if len(sites) == 0 || s.Size > maxStored {
			// The linker can still rewrite each in place.
			for i, site := range s.sites {
				a.writeRecord(s, a.address(site.start), site.size, sitetab.Header{}, s.sites[i:i+1], nil)
			}
			continue
		}
		inSite := map[uint32]bool{}
		for _, site := range sites {
			for at := range site.size {
				inSite[uint32(a.address(site.start)+at)] = true
			}
		}
		for _, d := range s.distances {
			if !inSite[d.At] {
				pads = append(pads, d)
			}
		}
		h := sitetab.Header{Flags: sitetab.Shrinkable, AlignLog2: uint8(bits.TrailingZeros64(s.Align))}
		a.writeRecord(s, 0, int64(s.Size), h, sites, pads)
	}
}

// writeRecord describes a range of a section, whose contents are complete.
func (a *assembler) writeRecord(s *section, start, length int64, h sitetab.Header, sites []site,
	others []sitetab.Entry) {
	pointers, numbers := []value{{Plus: a.labelAt(spot{a.startOf(s).frag, start})}}, map[value]uint32{}
	var body []byte
	for _, site := range sites {
		entry, v := site.Entry, a.reduce(site.target)
		name := a.visibleName(site.target, v)
		if to := a.symbols[v.Plus]; h.Flags&sitetab.Shrinkable != 0 && to.kind == label && a.sectionOf(to.spot) == s &&
			a.symbols[name].bind == elf.STB_LOCAL {
			entry.Target = sitetab.Place{Offset: a.address(to.spot) + v.N}
		} else {
			pointer := value{Plus: name}
			if numbers[pointer] == 0 {
				numbers[pointer], pointers = uint32(len(pointers)), append(pointers, pointer)
			}
			entry.Target = sitetab.Place{Pointer: numbers[pointer], Offset: v.N - a.reduceSymbol(name).N}
		}
		for part := range entry.PartAt {
			entry.PartAt[part] += uint32(a.address(site.start) - start)
		}
		h.Flags, body = h.Flags|site.flags, entry.Append(body)
	}
	for i := range others {
		body = others[i].Append(body)
	}
	h.Length, h.Pointers = uint32(length), uint32(len(pointers))
	table := a.sectionFor(sectionKey{name: sitetab.Section, group: s.group},
		elffile.Section{Flags: elffile.FlagExclude | s.Flags&elf.SHF_GROUP})
	size := a.cpu.PointerSize
	w := elffile.Writer{Format: a.format, Bytes: h.Append(table.Data, size, len(body))}
	w.Long(h.Length)
	for _, pointer := range pointers {
		at := len(w.Bytes)
		if w.Words(0); pointer.Plus != 0 {
			a.relocate(table, int64(at), w.Bytes[at:], a.spec.Absolute[size], pointer.Plus, a.reduce(pointer), 0)
		}
	}
	table.Data = append(w.Bytes, body...)
	table.Size = uint64(len(table.Data))
}
