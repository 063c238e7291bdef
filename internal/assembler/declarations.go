package assembler

// The directives that describe symbols: binding, visibility, type and size, and commons.

import (
	"debug/elf"
	"math/bits"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/syntax"
)

func symbolDirectives() map[string]handler {
	named := func(define func(a *assembler, name string, s *scanner)) handler {
		return func(a *assembler, s *scanner) {
			name := s.Name()
			s.Expect(',')
			define(a, name, s)
		}
	}
	return map[string]handler{
		".globl .global .xdef": eachSymbol(makeGlobal),
		".local":               eachSymbol(makeLocal),
		".weak":                eachSymbol(func(sym *symbol) { sym.bind = elf.STB_WEAK }),
		".hidden":              visibility(elf.STV_HIDDEN),
		".protected":           visibility(elf.STV_PROTECTED),
		".internal":            visibility(elf.STV_INTERNAL),
		".type":                (*assembler).typeDirective,
		".size":                (*assembler).sizeDirective,
		".set .equ":            named(func(a *assembler, name string, s *scanner) { a.assign(name, s, true) }),
		".equiv":               named(func(a *assembler, name string, s *scanner) { a.assign(name, s, false) }),
		".eqv":                 named((*assembler).defineFormula),
		".unreq":               func(a *assembler, s *scanner) { delete(a.aliases, s.Name()) },
		".comm .common":        commonDirective(0),
		".lcomm":               commonDirective(declaredLocal),
		".largecomm":           commonDirective(large),
		".weakref":             (*assembler).weakReference,
		".symver":              (*assembler).versionDirective,
	}
}

// eachSymbol reads a list of names.
func eachSymbol(do func(*symbol)) handler {
	return func(a *assembler, s *scanner) {
		for more := true; more; more = s.Take(',') && !s.Done() {
			do(a.symbolNamed(s.Name()))
		}
	}
}

func makeGlobal(sym *symbol) {
	if sym.bind == elf.STB_LOCAL {
		sym.bind, sym.flags = elf.STB_GLOBAL, sym.flags&^declaredLocal
	}
}

func makeLocal(sym *symbol) { sym.bind, sym.flags = elf.STB_LOCAL, sym.flags|declaredLocal }

func visibility(v elf.SymVis) handler {
	return eachSymbol(func(sym *symbol) { sym.other = sym.other&^3 | uint8(v) })
}

var symbolTypes = map[string]elf.SymType{
	"function": elf.STT_FUNC, "stt_func": elf.STT_FUNC, "2": elf.STT_FUNC,
	"object": elf.STT_OBJECT, "stt_object": elf.STT_OBJECT, "1": elf.STT_OBJECT,
	"tls_object": elf.STT_TLS, "stt_tls": elf.STT_TLS, "6": elf.STT_TLS,
	"notype": elf.STT_NOTYPE, "stt_notype": elf.STT_NOTYPE, "0": elf.STT_NOTYPE,
	"gnu_indirect_function": elf.STT_GNU_IFUNC, "stt_gnu_ifunc": elf.STT_GNU_IFUNC, "10": elf.STT_GNU_IFUNC,
	"common": elf.STT_OBJECT, "stt_common": elf.STT_OBJECT, "gnu_unique_object": elf.STT_OBJECT,
}

// typeWord reads a word such as @function, in any of its spellings.
func typeWord(s *scanner) string {
	if s.Peek() == '"' {
		return s.Quoted()
	}
	_ = s.Take('@') || s.Take('%') || s.Take('#')
	return syntax.Lower(s.Word())
}

func (a *assembler) typeDirective(s *scanner) {
	sym := a.symbolNamed(s.Name())
	s.Take(',')
	start := s.At
	word := typeWord(s)
	typ, known := symbolTypes[word]
	if !known {
		s.FailAt(start, "a symbol cannot have the type %q", word)
	}
	isVaguer := typ == elf.STT_FUNC && sym.typ == elf.STT_GNU_IFUNC || typ == elf.STT_OBJECT && sym.typ == elf.STT_TLS
	if !isVaguer {
		sym.typ = typ
	}
	if word == "gnu_unique_object" {
		sym.bind = elffile.BindUnique
	}
}

func (a *assembler) sizeDirective(s *scanner) {
	sym := a.symbolNamed(s.Name())
	s.Expect(',')
	// The linker keeps a symbol's size true.
	a.unmeasured = true
	sym.size, sym.flags = a.Expr(s), sym.flags|sized
	a.unmeasured = false
	a.epoch++ // Any other use of these distances must measure them.
	a.sizes = append(a.sizes, sizeNote{sym, a.position()})
}

// commonDirective reads .comm and its kin.
func commonDirective(flags symbolFlags) handler {
	return func(a *assembler, s *scanner) {
		name := s.Name()
		s.Take(',')
		size, align := syntax.InRange(a.Constant(s), 0, a.maxSize(), "the size"), int64(0)
		if s.Take(',') {
			align = int64(1) << alignmentLog2(a.Constant(s))
		}
		natural := int64(1) << max(bits.Len64(uint64(size))-1, 0)
		sym := a.symbolNamed(name)
		if sym.kind == common {
			sym.size.N, sym.value.N = max(sym.size.N, size), max(sym.value.N, align)
			return
		}
		id := a.undefinedSymbol(name, true)
		sym = a.symbols[id]
		sym.size, sym.typ, sym.flags = value{N: size}, elf.STT_OBJECT, sym.flags|sized|flags
		switch {
		case flags&declaredLocal != 0 && align == 0:
			a.reserve(id, size, min(natural, 8))
		case sym.flags&declaredLocal != 0:
			a.reserve(id, size, max(align, 1))
		case align == 0:
			align = min(int64(1)<<bits.Len64(uint64(max(size, 1)-1)), 16)
			fallthrough
		default:
			sym.kind, sym.value, sym.at = common, value{N: align}, a.position()
			makeGlobal(sym)
		}
	}
}

// reserve puts a local common behind all else in its section.
func (a *assembler) reserve(id symbolID, size, align int64) {
	name := ".bss"
	if a.symbols[id].flags&large != 0 {
		name = ".lbss"
	}
	a.within(a.sectionNamed(name), 1, func() {
		a.align(padding{log2: alignmentLog2(align)})
		a.bind(id)
		a.repeat(size, 1, 0)
	})
}

func (a *assembler) weakReference(s *scanner) {
	name := s.Name()
	s.Expect(',')
	target := a.lookUp(s.Name())
	a.define(name, value{Plus: target}, true)
	a.symbols[target].flags |= weaklyNamed
	a.symbols[a.byName[name]].flags |= unlisted | weakReference
}

func (a *assembler) symbolNamed(name string) *symbol {
	id := a.lookUp(name) // This may move the table.
	return a.symbols[id]
}
