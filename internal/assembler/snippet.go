package assembler

// Inline assembly, one statement at a time.

import (
	"context"
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/isa"
)

// Snippet is the code of a statement of inline assembly.
type Snippet struct {
	// AlignLog2 and MaxPadding ask for nops ahead of the code.
	AlignLog2, MaxPadding uint8
	Code                  []byte
	References            []Reference
	// Spills says that it does more than add this code: it defines a symbol, say, or fills another section.
	Spills bool
	// MayShrink says that it has a branch which could be shorter if its target were defined nearby.
	MayShrink bool
}

// Reference is a field that names a symbol which the statement does not define.
type Reference struct {
	At           uint32
	Reloc        isa.Reloc
	Name         string
	Offset, Bias int64
	// IsTemporary says that only this file can define the name.
	IsTemporary bool
}

// Measure assembles a statement by itself. It returns nil for one that depends on other text, or has a fault.
func Measure(text string, opts Options) *Snippet {
	const longest = 1 << 16
	warned := false
	opts.ReadFile, opts.Warn = nil, func(string) { warned = true }
	a := &assembler{ctx: context.Background(), opts: &opts}
	var snippet *Snippet
	err := a.guard(func() {
		a.open("")
		a.conventions.KeepsRelocations = false
		code := a.cursor
		a.read("", text)
		a.parser.Settle()
		if a.cursor != code || len(a.stack) > 0 || len(code.section.parts) > 1 || len(code.part.pool) > 0 ||
			a.hasSites || a.ended {
			return
		}
		a.checkNumberedLabels()
		if a.layOut(); code.section.Size > longest {
			return
		}
		a.fill()
		snippet = a.snippet(code.section)
	})
	if err != nil || snippet == nil || len(a.procedures) > 0 || a.files != nil || a.parser.HasState() {
		return nil
	}
	snippet.Spills = snippet.Spills || warned
	return snippet
}

func (a *assembler) snippet(code *section) *Snippet {
	s := &Snippet{Code: code.Data, Spills: a.spills()}
	for _, i := range code.frags {
		switch f := &a.frags[i]; {
		case f.tail == choiceTail && !f.reachesTarget:
			s.MayShrink = true
		case f.tail == orgTail, len(code.Gaps) > 0:
			return nil
		case f.tail != alignTail || 1<<f.log2 <= int(a.spec.CodeAlign):
		case f.order > 0 || f.end > f.start || f.unit != 0 || f.most > 0xff || a.hasLabelIn(i) ||
			a.conventions.FillsWithZeros:
			return nil
		default:
			s.AlignLog2, s.MaxPadding = f.log2, uint8(f.most)
		}
	}
	if len(s.Code)%int(a.spec.CodeAlign) != 0 {
		return nil
	}
	biases := map[int64]int64{}
	for _, f := range a.fixups {
		if a.sectionOf(f.spot) == code {
			biases[a.address(f.spot)] = int64(f.Bias)
		}
	}
	for _, r := range a.sortRelocs(code.relocs) {
		sym := a.symbols[r.symbol]
		if r.symbol == 0 || sym.kind != undefined {
			s.Spills = true
			continue
		}
		bias := biases[r.offset]
		s.References = append(s.References,
			Reference{uint32(r.offset), r.kind, sym.name, r.addend - bias, bias, a.isTemporary(sym.name)})
	}
	return s
}

func (a *assembler) hasLabelIn(frag int32) bool {
	return slices.ContainsFunc(a.symbols, func(sym *symbol) bool { return sym.kind == label && sym.spot.frag == frag })
}

// spills reports whether other text, or the object, could tell that the statement was there.
func (a *assembler) spills() bool {
	if len(a.sections) > usualSectionCount || a.sections[1].Size+a.sections[2].Size > 0 ||
		len(a.macros)+len(a.aliases)+len(a.versions)+len(a.attributes) > 0 || a.alternate || a.relaxing {
		return true
	}
	return slices.ContainsFunc(a.symbols[1:], func(sym *symbol) bool {
		switch {
		case sym.bind != elf.STB_LOCAL, sym.other != 0, sym.flags&(sized|weaklyNamed) != 0:
			return true
		case sym.kind == undefined:
			return sym.typ != elf.STT_NOTYPE || sym.flags&relocated == 0
		}
		return sym.name != "" && sym.flags&(unlisted|mapping) == 0 && !a.isTemporary(sym.name)
	})
}
