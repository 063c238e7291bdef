package relax

// Far calls to one function can share a stub nearby, which jumps to it. A stub is a section with
// one site, a tail call. So it is shortened, written and read back like any other code.

import (
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/internal/survey"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/models"
)

// FarCall is a call that would be Saves bytes shorter if it led to a stub within Reach.
type FarCall struct {
	From            *obj.Section
	At, Reach       uint64
	Saves, StubSize int
	Callee          Callee

	section *section
	site    *site
}

// Callee is what calls must agree on to share a stub. One that was emitted in a form owns what that form changes.
type Callee struct {
	section *obj.Section
	address uint64
	emitted uint8
	flags   sitetab.Flags
}

// caller is a call that leads to a stub, and the target that it had.
type caller struct {
	FarCall
	callee target
}

// callSites returns a call and a tail call, whose ladders have the same rungs on a CPU that shares stubs.
func (e *Engine) callSites() (call, jump isa.Site, ok bool) {
	var f isa.Func
	m, err := models.New(e.target, e.target.Defaults(models.Large), []isa.Symbol{{Name: "callee", Kind: isa.Code}})
	for _, kind := range []models.Kind{models.Call, models.TailCall} {
		if err == nil {
			_, err = m.Expand(nil, &f, kind, isa.Inst{Target: isa.SymbolTarget.At(0)})
		}
	}
	if err != nil {
		return call, jump, false
	}
	return f.Sites[0], f.Sites[1], true
}

// FarCalls returns those of the code that was compiled for size, in link order.
func (e *Engine) FarCalls() (calls []FarCall) {
	if !e.hooks.SharesStubs {
		return nil
	}
	call, jump, ok := e.callSites()
	var demands []Demand
	for _, s := range e.sections {
		for i := range s.sites {
			site := &s.sites[i]
			flags, sym := s.ranges[site.span].Flags, s.input.Object.Symbols[site.symbol]
			if l := site.ladder.Ladder; !ok || l != e.target.Ladders[call.Ladder] && l != e.target.Ladders[jump.Ladder] ||
				flags&sitetab.ForSize == 0 || sym.Preemptible || sym.IsIndirect() || !e.allows(s, site, site.form()) {
				continue
			}
			if demands = e.demandsOf(demands[:0], s, site); len(demands) == 0 {
				continue
			}
			if d := &demands[len(demands)-1]; d.Saves > 0 && !d.IsMet() {
				callee := Callee{sym.Section, d.To, site.emitted, flags & sitetab.PositionIndependent}
				calls = append(calls, FarCall{s.input, d.At, d.Reach, d.Saves, len(site.form().code), callee, s, site})
			}
		}
	}
	return calls
}

// AddStub makes one for calls to one callee, which is then to be placed in their output section.
// It returns nil if no tail call has their form.
func (e *Engine) AddStub(calls []FarCall) *obj.Section {
	first, o := &calls[0], &obj.Object{Name: survey.StubsObject}
	form, callee := &first.site.ladder.rungs[first.site.emitted], first.From.Object.Symbols[first.site.symbol]
	input := &obj.Section{
		Name: ".text.stubs", Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC | elf.SHF_EXECINSTR, Live: true, Object: o,
		Align: uint64(e.CPU.CodeAlign), Output: first.From.Output, Data: make([]byte, len(form.code)),
	}
	name := "__stub_to_" + obj.TargetName(callee, first.site.addend+first.site.offset)
	sym := &obj.Symbol{Name: name, Section: input, Size: uint64(len(form.code)), Kind: obj.Defined, Type: elf.STT_FUNC}
	o.Symbols, o.Sections = []*obj.Symbol{sym, callee}, []*obj.Section{input}

	_, jump, _ := e.callSites()
	r := e.readerFor(o)
	defer e.readers.Put(r)
	d := r.draft(input)
	if r.adopt(d, Discovery{Sites: []FoundSite{{
		Size: uint32(sym.Size), Ladder: jump.Ladder, Rung: first.site.emitted, Reference: jump.Reference,
		Symbol: 1, Addend: first.site.addend,
	}}}) != nil || r.finish(d) != nil {
		return nil
	}
	d.ranges[0].Flags, d.sites[0].offset = d.ranges[0].Flags|first.Callee.flags, first.site.offset
	e.AddScanned(input)
	input.Moved, input.Relaxed = d.section, true
	e.sections, e.Stubs = append(e.sections, d.section), append(e.Stubs, sym)
	for _, c := range calls {
		o := c.From.Object
		d.callers = append(d.callers, caller{c, c.site.target})
		c.site.target, o.Symbols = target{symbol: uint32(len(o.Symbols))}, append(o.Symbols, sym)
	}
	return input
}

// SkipFarStubs leads back to its callee each call that its stub has not made shorter.
func (e *Engine) SkipFarStubs() {
	e.skipStubs(func(c caller) bool { return len(c.site.form().code) >= c.StubSize })
}

// DropStubs undoes every [Engine.AddStub].
func (e *Engine) DropStubs() {
	e.skipStubs(func(caller) bool { return true })
	e.sections, e.Stubs = e.sections[:len(e.sections)-len(e.Stubs)], nil
}

func (e *Engine) skipStubs(skips func(caller) bool) {
	for _, stub := range e.sections[len(e.sections)-len(e.Stubs):] {
		for _, c := range stub.callers {
			if skips(c) {
				c.site.target = c.callee
			}
		}
		stub.callers = slices.DeleteFunc(stub.callers, skips)
	}
}

// verifyStub closes the chain. Reading back shows that each call lands on its target, and that the stub does.
func (s *section) verifyStub() error {
	for _, c := range s.callers {
		direct := *c.site
		direct.target = c.callee
		if c.section.address(c.site) != s.input.Addr || s.address(&s.sites[0]) != c.section.address(&direct) {
			return c.From.Errorf(c.section.newAt(c.site, c.site.form().fields[0].position),
				"internal error: the stub of a call does not lead to %s", c.From.Object.Symbols[c.callee.symbol])
		}
	}
	return nil
}
