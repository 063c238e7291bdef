package powerpc

// This file assembles an instruction. Every operand is a number, for which a register's name may stand.

import (
	"encoding/binary"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/internal/word"
)

func init() {
	syntax.Register(CPU, func(host syntax.Host) syntax.Parser { return &parser{host: host, forms: forms()} })
}

type parser struct {
	syntax.Plain
	host syntax.Host
	// core gives the forms. first is that of the options, and pushed what .machine push has kept.
	forms       formIndex
	core, first core
	pushed      []core
	operands    []written
	code        [word.Size]byte
}

// written is an operand as the text has it.
type written struct {
	value  syntax.Value
	suffix string
}

// Conventions implements [syntax.Parser].
func (p *parser) Conventions() syntax.Conventions {
	return syntax.Conventions{
		Comment: "#", Starts: "%", WordSize: 2, AlignsByLog2: true, AlignsCode: true, Suffixes: true,
		DollarIsDot: true, NumbersAreDistances: true,
	}
}

// Mnemonics implements [syntax.Parser].
func (p *parser) Mnemonics() iter.Seq[string] { return maps.Keys(coreForms[core40x]()) }

var harmlessOptions = strings.Fields(`-a32 -mbig -mbig-endian -mregnames -mno-regnames -memb -K -KPIC`)

// choose takes the name of a CPU, as -m or .machine gives it. GNU as gives those that are missing here other
// branch hints, padding or encodings.
func (p *parser) choose(name string) bool {
	switch name {
	case "any", "altivec": // These add to a CPU.
	case "com", "ppc", "ppc32", "ppc64", "601", "603", "604", "7400", "7410", "7450", "7455", "750cl", "gekko",
		"broadway", "821", "850", "860", "e300":
		p.use(classicCore)
	case "403", "405":
		p.use(core40x)
	case "440", "464", "booke":
		p.use(bookECore)
	default:
		return false
	}
	return true
}

func (p *parser) use(c core) { p.core, p.forms = c, coreForms[c]() }

func (p *parser) machine(name string) {
	switch last := len(p.pushed) - 1; {
	case name == "push":
		p.pushed = append(p.pushed, p.core)
	case name == "pop" && last < 0:
		syntax.Fail("this .machine pop has no .machine push")
	case name == "pop":
		p.use(p.pushed[last])
		p.pushed = p.pushed[:last]
	case !p.choose(name):
		syntax.Lack("the assembler cannot make code for .machine %s", name)
	}
}

// HasState implements [syntax.Parser].
func (p *parser) HasState() bool { return p.core != p.first || len(p.pushed) > 0 }

// Option implements [syntax.Parser]. All instructions are there, unless the CPU encodes them in another way.
func (p *parser) Option(flag string) bool {
	if name, ok := strings.CutPrefix(flag, "-m"); ok && name != "ppc64" && p.choose(name) {
		p.first = p.core
		return true
	}
	return slices.Contains(harmlessOptions, flag)
}

// Directive implements [syntax.Parser].
func (p *parser) Directive(name string, s *syntax.Scanner) bool {
	switch name {
	case ".machine":
		p.machine(syntax.Lower(strings.Trim(s.Rest(), `"`)))
	case ".rdata", ".rodata":
		p.host.Run(".section .rodata")
	case ".long":
		// @fixup only asks -mrelocatable not to warn.
		if !strings.Contains(s.Text, "@fixup") {
			return false
		}
		p.host.Run(".long " + strings.ReplaceAll(s.Rest(), "@fixup", ""))
	case ".llong":
		p.host.Run(".quad " + s.Rest())
	default:
		return false
	}
	return true
}

// Relocation implements [syntax.Parser].
func (p *parser) Relocation(r isa.Reloc, to syntax.Reached) isa.Reloc {
	if r == RelLocalBranch24 && to.InSection {
		return RelBranch24
	}
	return r
}

// Register implements [syntax.Parser].
func (p *parser) Register(name string) (isa.Reg, bool) {
	name = syntax.Lower(strings.TrimPrefix(name, "%"))
	switch name {
	case "sp":
		return SP, true
	case "rtoc":
		return R2, true
	case "lr":
		return LR, true
	}
	if n, ok := syntax.Numbered(name, "r", 32); ok {
		return R0 + isa.Reg(n), true
	}
	n, ok := syntax.Numbered(name, "f", 32)
	return F0 + isa.Reg(n), ok
}

// namedNumber returns what the name of a register, or of a part of the condition register, stands for.
func (p *parser) namedNumber(name string) (int, bool) {
	if name = syntax.Lower(strings.TrimPrefix(name, "%")); name == "lr" {
		return 8, true
	} else if r, ok := p.Register(name); ok {
		return int(r-R0) % 32, true
	} else if n, ok := syntax.Numbered(name, "cr", 8); ok {
		return n, true
	} else if n, ok := syntax.Numbered(name, "gqr", 8); ok {
		return n, true
	}
	n, ok := otherNames[name]
	return n, ok
}

var otherNames = map[string]int{"lt": 0, "gt": 1, "eq": 2, "so": 3, "un": 3, "xer": 1, "ctr": 9, "srr0": 26, "srr1": 27}

// withNumbers returns the rest of an operand with numbers for the names of registers, and where that ends.
func (p *parser) withNumbers(ahead syntax.Scanner) (text string, end int, changed bool) {
	var out []byte
	for depth := 0; !ahead.Done() && ahead.Peek() != ',' && (ahead.Peek() != ')' || depth > 0); {
		start, c := ahead.At, ahead.Peek()
		if c == '%' || !syntax.InName(c) {
			ahead.At++
		}
		if c == '%' || syntax.InName(c) {
			ahead.Word()
		}
		depth += strings.Count(ahead.Text[start:ahead.At], "(") - strings.Count(ahead.Text[start:ahead.At], ")")
		token := ahead.Text[start:ahead.At]
		if n, ok := p.namedNumber(p.host.Alias(token)); ok && !p.host.Defines(token) {
			token, changed = strconv.Itoa(n), true
		}
		out = append(out, token...)
	}
	return string(out), ahead.At, changed
}

func (p *parser) operand(s *syntax.Scanner, arg *word.Operand) (o written) {
	if c := s.Peek(); syntax.IsDigit(c) && endsOperand(s.Ahead(1)) {
		s.At++
		return written{value: syntax.Value{N: int64(c - '0')}}
	} else if syntax.IsDigit(c) && syntax.IsDigit(s.Ahead(1)) && endsOperand(s.Ahead(2)) {
		return written{value: p.host.Expr(s)}
	}
	if arg == nil || !arg.TakesTarget && arg != &negated && arg != &lowered && arg != &pairOffset {
		if text, end, changed := p.withNumbers(*s); changed && !strings.Contains(text, "@") {
			inner := syntax.Scanner{Text: strings.Repeat(" ", s.At) + text, At: s.At}
			o.value, s.At = p.host.Expr(&inner), end
			inner.End()
			return o
		}
	}
	o.value, o.suffix = p.host.Suffixed(s)
	return o
}

func endsOperand(c byte) bool { return c == ',' || c == ')' || c == 0 }

// countOperands counts those between commas.
func countOperands(s syntax.Scanner) (n int) {
	if s.Done() {
		return 0
	}
	for s.At < len(s.Text) {
		switch s.Text[s.At] {
		case '"':
			s.Quoted()
			continue
		case '\'':
			s.At++
			s.Character()
			s.Take('\'')
			continue
		case ',':
			n++
		}
		s.At++
	}
	return n + 1
}

func (f *form) operandCount() int {
	n := len(f.args)
	if slices.ContainsFunc(f.args, func(arg *word.Operand) bool { return arg.InParens }) {
		n--
	}
	if f.rotation != nil {
		n += len(f.rotation.limits)
	}
	return n
}

// Instruction implements [syntax.Parser].
func (p *parser) Instruction(name string, s *syntax.Scanner) bool {
	forms := p.forms[name]
	if forms == nil {
		if p.core == classicCore && coreForms[core40x]()[name] != nil {
			syntax.Lack("the 405 and the 440 encode %s differently: name one with .machine, or -m405 or -m440", name)
		}
		return false
	}
	var hint byte
	if c := s.Ahead(0); (c == '+' || c == '-') && forms[0].takesHint {
		hint = c
		s.At++
	}
	count := countOperands(*s)
	i := slices.IndexFunc(forms, func(f form) bool { return f.operandCount() == count })
	if i < 0 {
		syntax.Lack("%s cannot take %d operands", name, count)
	}
	f := forms[i]
	p.readOperands(s, &f)
	if hint == '+' {
		f.bits |= hintBit
	}
	waits := false
	for i := range p.operands {
		if o := &p.operands[i]; i < len(f.args) && (o.suffix != "" || f.args[i].TakesTarget) {
			f.bits ^= p.relocate(o, f.args[i], hint != 0)
		} else if o.suffix != "" {
			syntax.Fail("%s has no meaning here", o.suffix)
		}
		waits = waits || !p.operands[i].value.IsConstant()
	}
	if waits {
		// Only this copy of the form goes on the heap.
		kept, operands := f, slices.Clone(p.operands)
		p.host.Later(word.Size, func() []byte { return p.pack(name, &kept, operands, hint) })
	} else {
		p.host.Emit(p.pack(name, &f, p.operands, hint))
	}
	return true
}

func (p *parser) readOperands(s *syntax.Scanner, f *form) {
	p.operands = p.operands[:0]
	for i, arg := range f.args {
		if arg.InParens {
			s.Expect('(')
		} else if i > 0 {
			s.Expect(',')
		}
		if p.operands = append(p.operands, p.operand(s, arg)); arg.InParens {
			s.Expect(')')
		} else if arg == &far && s.Take('(') {
			p.threadCall(s, &p.operands[i])
		}
	}
	for f.rotation != nil && s.Take(',') {
		p.operands = append(p.operands, p.operand(s, nil))
	}
	s.End()
}

// threadCall reads the rest of bl __tls_get_addr+32768(x@tlsgd)@plt.
func (p *parser) threadCall(s *syntax.Scanner, callee *written) {
	v, suffix := p.host.Suffixed(s)
	marker := map[string]isa.Reloc{"@tlsgd": RelTLSIndexCall, "@tlsld": RelTLSModuleCall}[suffix]
	if s.Expect(')'); marker == 0 {
		syntax.Fail("the argument of a call must have @tlsgd or @tlsld")
	}
	p.host.Fix(syntax.Field{Reloc: marker}, v)
	offset, suffix := p.host.Suffixed(&syntax.Scanner{Text: "0" + s.Rest()})
	callee.value, callee.suffix = callee.value.Add(p.host.Known(offset)), suffix
}

var modifiers = sync.OnceValue(func() *syntax.Modifiers { return syntax.NewModifiers(Relocs) })

// relocate hands a symbolic operand to the assembler, and leaves a number in its place. It returns bits to flip.
func (p *parser) relocate(o *written, arg *word.Operand, hinted bool) (flips uint32) {
	const absolute24, absolute14 = 2, 7
	field := syntax.Field{At: 2, Reloc: RelAbs16, Signed: arg.Signed}
	switch {
	case o.suffix == "@tls" && arg == &rb:
		p.host.Fix(syntax.Field{Reloc: RelTLS}, o.value)
		*o = written{value: syntax.Value{N: int64(TP - R0)}}
		return 0
	case arg == &pairOffset && o.suffix == "@sdarel": // The linker keeps the flags that share the field.
	case !arg.TakesTarget && (o.suffix != "@l" || arg != &pairOffset || !o.value.IsConstant()):
		syntax.Fail("%s has no meaning here", o.suffix)
	case arg.Shift == 0:
	case arg.Bits == far.Bits:
		field = syntax.Field{Reloc: map[bool]isa.Reloc{true: RelBranch24, false: absolute24}[arg.Distance]}
	default:
		field = syntax.Field{Reloc: map[bool]isa.Reloc{true: RelBranch14, false: absolute14}[arg.Distance]}
	}
	if o.suffix != "" {
		natural := &Relocs[field.Reloc].Field
		field.Signed = false
		field.Reloc = modifiers().Need(o.suffix, func(r *isa.RelocInfo) bool {
			return r.Field.Bits == natural.Bits || r.Field.Bits > natural.Bits && r.Field.Shift == 0 &&
				natural.Size == 2
		})
		field.At = word.Size - Relocs[field.Reloc].Field.Size
	}
	info := &Relocs[field.Reloc]
	switch n := syntax.Wrap32(o.value.N); {
	case !o.value.IsConstant() || info.To != isa.ToSymbol && o.suffix != "" || info.From == isa.FromBase:
		if hinted {
			field.Backward = hintBit
		}
		p.host.Fix(field, o.value)
		o.value = syntax.Value{}
	case o.suffix != "":
		info.Field.Put(p.code[:], binary.BigEndian, n)
		if o.value.N = int64(binary.BigEndian.Uint16(p.code[:])); arg.Signed {
			o.value.N = int64(int16(o.value.N))
		}
	case arg.Distance:
		p.host.Counts(n)
		fallthrough
	default:
		if hinted && n < 0 {
			return hintBit
		}
	}
	return 0
}

func (p *parser) pack(name string, f *form, operands []written, hint byte) []byte {
	bits := f.bits
	var numbers [6]int64
	for i, o := range operands {
		if numbers[i] = o.value.N; !o.value.IsConstant() {
			numbers[i] = p.host.Known(o.value)
		}
	}
	for i, arg := range f.args {
		field, ok := arg.Pack(syntax.Wrap32(numbers[i]))
		if !ok || arg == &mask && syntax.Wrap32(numbers[i]) != int64(int32(numbers[i])) ||
			arg == &options && !isBranchOption(numbers[i], bits, hint) {
			syntax.Fail("operand %d of %s cannot be %d", i+1, name, numbers[i])
		}
		bits |= field
	}
	if r := f.rotation; r != nil {
		given := numbers[len(f.args):]
		for i, limit := range r.limits {
			syntax.InRange(given[i], 0, limit, "a number of bits")
		}
		shift, first, last := r.fields(given[0], given[1])
		bits |= uint32(shift&31<<posB | first&31<<posC | last&31<<1)
	}
	checkRegisters(name, f, bits)
	binary.BigEndian.PutUint32(p.code[:], bits)
	return p.code[:]
}

// isBranchOption reports whether a field BO has no bit set that the others make void.
func isBranchOption(n int64, bits uint32, hint byte) bool {
	const ignoresCondition, keepsCount, throughCount = 16, 4, 0x4c000420
	switch {
	case bits&0xfc0007fe == throughCount && n&keepsCount == 0, hint == '-' && n&1 != 0:
		return false
	case n&ignoresCondition != 0 && n&keepsCount != 0:
		return n == ignoresCondition|keepsCount && hint == 0
	case n&ignoresCondition != 0:
		return n&8 == 0
	}
	return n&keepsCount == 0 || n&2 == 0
}

// checkRegisters refuses the forms whose result the architecture leaves open.
func checkRegisters(name string, f *form, bits uint32) {
	t, a, b := bits>>posT&31, bits>>posA&31, bits>>posB&31
	updates := slices.Contains(f.args, &raUpdated) || slices.Contains(f.args, &baseUpdated)
	switch {
	case updates && (a == 0 || f.args[0] == &rtEarly && a == t):
		syntax.Fail("%s cannot update r%d", name, a)
	case name == "lmw" && a >= t, name == "lswx" && (a == t || b == t), name == "lswi" && (a-t)&31 < ((b-1)&31+4)/4:
		syntax.Fail("%s would load over the register of its address", name)
	}
}
