package assembler

// Symbols, labels, and the directives that describe them.

import (
	"debug/elf"
	"math/bits"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/syntax"
)

type symbolKind uint8

const (
	undefined symbolKind = iota
	label
	// equated is the symbol's value, and computed its value op right.
	equated
	computed
	// common has its alignment in value.
	common
)

type symbolFlags uint16

const (
	// named says that an expression names the symbol, and relocated that a relocation does.
	named symbolFlags = 1 << iota
	relocated
	// namedEarly says that it was named before it had a value.
	namedEarly
	redefinable
	declaredLocal
	// weaklyNamed says that a .weakref names it.
	weaklyNamed
	weakReference
	// unlisted symbols stay out of the object if they can.
	unlisted
	// mapping symbols tell a disassembler code from data.
	mapping
	large
	sized
	visiting
)

type symbol struct {
	name  string
	kind  symbolKind
	op    operator
	flags symbolFlags
	bind  elf.SymBind
	typ   elf.SymType
	other uint8
	spot  spot
	// at is where it was defined, or else first named.
	at                 position
	value, right, size value
	// reduced is its value as of an epoch.
	reduced value
	epoch   uint32
	number  uint32
}

func (s *symbol) title() string {
	if s.name == "" {
		return "this expression"
	}
	return s.name
}

type symbolTable struct {
	symbols []*symbol
	spare   []symbol
	byName  map[string]symbolID
	// numberedLabels has, for a label such as 1, its last definition and its next.
	numberedLabels map[string][2]symbolID
	// formulas are the texts of .eqv, and aliases the names of registers.
	formulas, aliases map[string]string
	// following are the formulas that name the location counter.
	following []symbolID
	versions  []version
	sizes     []sizeNote
	// epoch counts the changes that may give an expression another value.
	epoch  uint32
	depth  int
	suffix string
}

// sizeNote is where a symbol was given its size.
type sizeNote struct {
	symbol *symbol
	at     position
}

// version is a .symver.
type version struct {
	symbol       symbolID
	name, option string
	at           position
}

func (a *assembler) openSymbols() {
	const gasVersion = 24000
	a.byName, a.epoch = map[string]symbolID{}, 1
	a.addSymbol(symbol{})
	a.formulas = map[string]string{}
	for name, n := range map[string]int64{".gasversion.": gasVersion, ".cmodel.": 1} {
		a.byName[name] = a.addSymbol(symbol{name: name, kind: equated, flags: unlisted, value: value{N: n}})
	}
}

func (a *assembler) addSymbol(s symbol) symbolID {
	if len(a.spare) == 0 {
		a.spare = make([]symbol, min(8+len(a.symbols), 1024))
	}
	a.spare[0] = s
	a.symbols, a.spare = append(a.symbols, &a.spare[0]), a.spare[1:]
	return symbolID(len(a.symbols) - 1)
}

func (a *assembler) lookUp(name string) symbolID {
	id := a.byName[name]
	if id == 0 {
		id = a.addSymbol(symbol{name: name, at: a.position()})
		a.byName[name] = id
	}
	return id
}

// Defines implements [syntax.Host].
func (a *assembler) Defines(name string) bool {
	return a.symbols[a.byName[name]].kind != undefined || a.formulas[name] != ""
}

// valueOf returns what a name means in an expression.
func (a *assembler) valueOf(name string) value {
	if name == "." || name == "$" && a.conventions.DollarIsDot {
		return a.dot()
	}
	if text := a.formulas[name]; text != "" {
		return a.formula(text)
	}
	// The name of a section stands for its start. Without a dot it could be a label that is still to come.
	if strings.HasPrefix(name, ".") && a.byKey[sectionKey{name: name}] != nil && a.byName[name] == 0 {
		return value{Plus: a.labelAt(spot{frag: a.cursorAt(a.sectionNamed(name), 0).part.frags[0]})}
	}
	id := a.lookUp(name)
	sym := a.symbols[id]
	if sym.flags |= named; sym.kind == equated && sym.bind != elf.STB_WEAK {
		if v := a.reduceSymbol(id); v.IsConstant() {
			return v
		}
	}
	return value{Plus: id}
}

func (a *assembler) formula(text string) value {
	a.charge(len(text), 1)
	if a.depth++; a.depth > maxDepth {
		exceed("symbols of .eqv are defined by each other more than %d deep", maxDepth)
	}
	s := &scanner{Text: text}
	v := a.binary(s, 0)
	s.End()
	a.depth--
	return v
}

// dot returns the location counter, as a label of its own.
func (a *assembler) dot() value {
	if a.section.absolute {
		return value{N: a.runOffset(a.here())}
	}
	id := a.labelAt(a.here())
	a.freshLabels = append(a.freshLabels, id)
	return value{Plus: id}
}

func (a *assembler) labelAt(at spot) symbolID { return a.addSymbol(symbol{kind: label, spot: at}) }

func (a *assembler) label(name string, quoted bool) {
	if !quoted && syntax.IsDigit(name[0]) {
		if !isDecimal(name) {
			syntax.Fail("a label is a name or a number, and %s is neither", name)
		}
		id := a.numbered(name, true)
		a.numberedLabels[numberKey(name)] = [2]symbolID{id}
		a.bind(id)
		return
	}
	a.bind(a.undefinedSymbol(name, true))
}

// bind defines a symbol here.
func (a *assembler) bind(id symbolID) {
	sym := a.symbols[id]
	sym.at = a.position()
	a.epoch++
	if a.section.absolute {
		sym.kind, sym.value = equated, a.dot()
		return
	}
	sym.kind, sym.spot = label, a.here()
	a.freshLabels = append(a.freshLabels, id)
}

// undefinedSymbol returns the symbol that a new definition of a name is for.
func (a *assembler) undefinedSymbol(name string, mayRedefine bool) symbolID {
	id := a.lookUp(name)
	old := a.symbols[id]
	switch {
	case old.kind == undefined && a.formulas[name] == "":
		return id
	case old.flags&redefinable == 0 || !mayRedefine:
		syntax.Fail("%s is already defined, at %v", name, a.place(old.at))
	case old.value.IsConstant() && old.flags&namedEarly == 0 && old.bind != elf.STB_WEAK:
		old.flags &^= redefinable
		return id
	}
	// What has named the symbol so far keeps its old value.
	fresh := symbol{name: name, bind: old.bind, other: old.other, typ: old.typ}
	old.bind, old.flags = elf.STB_LOCAL, old.flags|unlisted
	a.byName[name] = a.addSymbol(fresh)
	return a.byName[name]
}

func numberKey(digits string) string { return strings.TrimLeft(digits, "0") }

// numbered returns the next or the last label with a number.
func (a *assembler) numbered(digits string, forward bool) symbolID {
	key := numberKey(digits)
	pair := a.numberedLabels[key]
	switch {
	case !forward && pair[0] == 0:
		syntax.Fail("no label %s comes before this", digits)
	case !forward:
		return pair[0]
	case pair[1] == 0:
		if a.numberedLabels == nil {
			a.numberedLabels = map[string][2]symbolID{}
		}
		pair[1] = a.addSymbol(symbol{name: ".L" + digits + "\x02", flags: unlisted, at: a.position()})
		a.numberedLabels[key] = pair
	}
	return pair[1]
}

func (a *assembler) checkNumberedLabels() {
	var first symbolID
	var digits string
	for key, pair := range a.numberedLabels {
		if pair[1] != 0 && (first == 0 || pair[1] < first) {
			first, digits = pair[1], key
		}
	}
	if first != 0 {
		a.at = a.symbols[first].at
		syntax.Fail("no label %01s comes after this", digits)
	}
}

// assignment reads what follows "name =".
func (a *assembler) assignment(name string, s *scanner) {
	if s.Ahead(0) == '=' {
		s.At++
		a.defineFormula(name, s)
		return
	}
	a.assign(name, s, true)
}

func (a *assembler) assign(name string, s *scanner, mayRedefine bool) {
	ahead := *s
	if text := a.Alias(ahead.Rest()); a.namesRegister(text) {
		a.SetAlias(name, text)
		*s = ahead
		return
	}
	delete(a.aliases, name)
	if v := a.Expr(s); name == "." {
		a.moveTo(v, 0)
	} else {
		a.define(name, v, mayRedefine)
	}
}

func (a *assembler) namesRegister(text string) bool {
	if text == "" || text[0] != '%' && text[0] != '$' && !a.conventions.BareRegisters {
		return false
	}
	_, ok := a.parser.Register(text)
	return ok
}

func (a *assembler) define(name string, v value, mayRedefine bool) {
	id := a.undefinedSymbol(name, mayRedefine)
	sym := a.symbols[id]
	if sym.kind == undefined && sym.flags&named != 0 {
		sym.flags |= namedEarly
	}
	sym.kind, sym.value, sym.at = equated, v, a.position()
	if a.epoch++; mayRedefine {
		sym.flags |= redefinable
	}
}

func (a *assembler) defineFormula(name string, s *scanner) {
	if a.Defines(name) {
		syntax.Fail("%s is already defined", name)
	}
	ahead, labels := *s, len(a.freshLabels)
	v := a.Expr(s)
	if len(a.freshLabels) > labels {
		a.following = append(a.following, a.lookUp(name))
	}
	a.define(name, v, false)
	a.formulas[name] = ahead.Rest()
}

// closeFormulas gives the symbols that follow the location counter their last values.
func (a *assembler) closeFormulas() {
	for _, id := range a.following {
		sym := a.symbols[id]
		sym.value = a.formula(a.formulas[sym.name])
		a.epoch++
	}
}

// Alias implements [syntax.Host].
func (a *assembler) Alias(name string) string {
	if register := a.aliases[name]; register != "" {
		return register
	}
	return name
}

// SetAlias implements [syntax.Host].
func (a *assembler) SetAlias(name, register string) {
	if a.aliases == nil {
		a.aliases = map[string]string{}
	}
	a.aliases[name] = register
}

// registerAlias reads "name .req register".
func (a *assembler) registerAlias(name string, s *scanner) bool {
	ahead := *s
	if name == "" || syntax.Lower(ahead.Word()) != ".req" {
		return false
	}
	*s = ahead
	register := a.Alias(ahead.Rest())
	if _, ok := a.parser.Register(register); !ok {
		s.Expected("a register")
	}
	a.SetAlias(name, register)
	*s = ahead
	return true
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

func (a *assembler) versionDirective(s *scanner) {
	v := version{symbol: a.lookUp(s.Name()), at: a.position()}
	s.Expect(',')
	if v.name = s.Name(); s.Peek() == '@' {
		start := s.At
		for s.Take('@') {
		}
		s.Word()
		v.name += s.Text[start:s.At]
	}
	if !strings.Contains(v.name, "@") {
		s.Expected("@ and a version")
	}
	if s.Take(',') {
		if v.option = s.Word(); v.option != "local" && v.option != "hidden" && v.option != "remove" {
			syntax.Fail("what follows the version must be local, hidden or remove")
		}
	}
	a.versions = append(a.versions, v)
}

// applyVersions renames a symbol that is undefined, and gives one that is defined another name.
func (a *assembler) applyVersions() {
	for _, v := range a.versions {
		a.at = v.at
		sym := a.symbols[v.symbol]
		name, renames := v.name, strings.Contains(v.name, "@@@") || v.option == "remove"
		switch {
		case sym.kind == common:
			syntax.Fail("the common symbol %s cannot have a version", sym.name)
		case sym.kind == undefined && strings.Contains(name, "@@") && !strings.Contains(name, "@@@"):
			syntax.Fail("%s is not defined, so it cannot be the default version", sym.name)
		case sym.kind == undefined:
			sym.name = strings.Replace(name, "@@@", "@", 1)
		case renames:
			sym.name = strings.Replace(name, "@@@", "@@", 1)
		case a.byName[name] == 0:
			a.byName[name] = a.addSymbol(symbol{
				name: name, kind: equated, bind: sym.bind, other: sym.other, value: value{Plus: v.symbol},
			})
		}
		switch v.option {
		case "local":
			sym.bind = elf.STB_LOCAL
		case "hidden":
			sym.other = uint8(elf.STV_HIDDEN)
		}
	}
}

func (a *assembler) symbolNamed(name string) *symbol {
	id := a.lookUp(name)
	return a.symbols[id]
}
