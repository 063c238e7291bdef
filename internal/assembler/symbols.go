package assembler

// The table of symbols, and the labels and assignments that define them.

import (
	"debug/elf"
	"strings"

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
	// links counts the equated symbols that lead from it to what it was last reduced to.
	links uint16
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
	formulas       map[string]*formula
	// inFormula is the one whose text is being read.
	inFormula *formula
	// aliases are the names of registers.
	aliases map[string]string
	// following are the formulas that name the location counter.
	following []symbolID
	versions  []version
	sizes     []sizeNote
	// epoch counts the changes that may give an expression another value.
	epoch uint32
	// dots counts the readings of the location counter, which moves within an epoch.
	dots   int
	depth  int
	suffix string
}

// sizeNote is where a symbol was given its size.
type sizeNote struct {
	symbol *symbol
	at     position
}

func (a *assembler) openSymbols() {
	const gasVersion = 24000
	a.byName, a.epoch = map[string]symbolID{}, 1
	a.addSymbol(symbol{})
	a.formulas = map[string]*formula{}
	for name, n := range map[string]int64{".gasversion.": gasVersion, ".cmodel.": 1} {
		a.byName[name] = a.addSymbol(symbol{name: name, kind: equated, flags: unlisted, value: value{N: n}})
	}
}

func (a *assembler) addSymbol(s symbol) symbolID {
	a.count(1)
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
	return a.symbols[a.byName[name]].kind != undefined || a.formulas[name] != nil
}

// valueOf returns what a name means in an expression.
func (a *assembler) valueOf(name string) value {
	if name == "." || name == "$" && a.conventions.DollarIsDot {
		return a.dot()
	}
	if f := a.formulas[name]; f != nil {
		return a.evaluate(f)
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

// dot returns the location counter, as a label of its own.
func (a *assembler) dot() value {
	a.dots++
	if a.section.absolute {
		return value{N: a.runOffset(a.here())}
	}
	id := a.labelAt(a.here())
	a.freshLabels = append(a.freshLabels, id)
	return value{Plus: id}
}

// settleDots ends a statement. Its dots follow no later padding, but code may still jump
// to them: a label that nothing names takes their place, and keeps a branch behind it.
func (a *assembler) settleDots() {
	labels := a.freshLabels
	for len(labels) > 0 && a.symbols[labels[len(labels)-1]].name == "" {
		labels = labels[:len(labels)-1]
	}
	if len(labels) < len(a.freshLabels) {
		if a.forDots == 0 {
			a.forDots = a.labelAt(a.here())
		}
		a.freshLabels = append(labels, a.forDots)
	}
}

func (a *assembler) labelAt(at spot) symbolID { return a.addSymbol(symbol{kind: label, spot: at}) }

func (a *assembler) label(name string, quoted bool) {
	if !quoted && syntax.IsDigit(name[0]) {
		if !isDecimal(name) {
			syntax.Fail("a label is a name or a number, and %s is neither", name)
		}
		id := a.numbered(name, true)
		a.numberedLabels[numberKey(name)] = [2]symbolID{id}
		a.epoch++
		a.bind(id)
		return
	}
	a.bind(a.undefinedSymbol(name, true))
}

// changed starts an epoch, if any value can depend on a symbol that has just been defined.
func (a *assembler) changed(sym *symbol) {
	if sym.flags&(named|weaklyNamed) != 0 {
		a.epoch++
	}
}

// bind defines a symbol here.
func (a *assembler) bind(id symbolID) {
	sym := a.symbols[id]
	sym.at = a.position()
	a.changed(sym)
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
	case old.kind == undefined && a.formulas[name] == nil:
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
	a.epoch++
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

func (a *assembler) define(name string, v value, mayRedefine bool) {
	id := a.undefinedSymbol(name, mayRedefine)
	sym := a.symbols[id]
	// A counter, as in x = x+8, does not chain through its earlier values.
	if old := a.symbols[v.Plus]; old != sym && old.name == name && old.kind == equated && v.Minus == 0 &&
		old.flags&(sized|weakReference) == 0 {
		v = old.value.Add(v.N)
	}
	if sym.kind == undefined && sym.flags&named != 0 {
		sym.flags |= namedEarly
	}
	sym.kind, sym.value, sym.at = equated, v, a.position()
	if a.changed(sym); mayRedefine {
		sym.flags |= redefinable
	}
}
