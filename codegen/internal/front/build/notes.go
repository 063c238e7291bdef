package build

// This file acts on what a module says beside its code: flags, metadata, target features and annotations.

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/front/meaning"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// notes is the state that this file keeps in a Module.
type notes struct {
	target Target
	// flags are what the module's flags give every function.
	flags FuncAttrs
	// features has what each list of target features gives a function.
	features map[string]*FuncAttrs
	// floatWitness is the first function that states its features, and so its float ABI.
	floatWitness *Global
	// annotated lists the globals that llvm.global.annotations names, while that is read.
	annotated  []*Global
	annotating bool
	debugFlags debugFlags
	// allowsInlining says that some exported function lacks the marks that clang -O0 gives to all.
	allowsInlining bool
	// guardName is the stack guard's variable, if a flag names it.
	guardName string
}

// SetFlag notes one of the module's flags, whose value is as [meaning.ModuleFlag] takes it.
func (m *Module) SetFlag(name, value string) {
	row := meaning.ModuleFlag(name, value)
	m.out.Protection |= row.Marks
	// clang always writes this flag, and no other front end does.
	m.out.FromClang = m.out.FromClang || name == "wchar_size"
	if m.flags.apply(row, "module flag"); row.Field == meaning.NoField || m.setGuard(row.Field, value) {
		return
	}
	number, err := strconv.ParseUint(value, 10, 64)
	if err != nil {
		Fail("the module flag %s needs a number", row.Name)
	}
	switch row.Field {
	case meaning.DebugFormat:
		m.debugFlags.format = number
	case meaning.DWARFVersion:
		m.debugFlags.dwarf = number
	case meaning.PICLevel:
		m.out.PICLevel = int(number)
	case meaning.PIELevel:
		m.out.PIELevel = int(number)
	case meaning.LargeDataThreshold:
		m.out.LargeDataThreshold = &number
	case meaning.CodeModel:
		models := [...]string{"tiny", "small", "kernel", "medium", "large"}
		if number >= uint64(len(models)) {
			Fail("there is no code model %d", number)
		}
		m.out.CodeModel = models[number]
	}
}

// NamedMetadata takes the name of a list that is not empty, and says what the reader must read in it.
func NamedMetadata(name string) meaning.Field { return accepted(meaning.NamedMetadata(name)) }

// Attachment takes the kind of metadata on a global or an instruction, and says what the reader must read in it.
func Attachment(kind string) meaning.Field { return accepted(meaning.Attachment(kind)) }

func accepted(row *meaning.Row) meaning.Field {
	if row.Class == meaning.Refused {
		// Those with a cure come only from clang.
		Fail("%s%s", row.Refusal("metadata"), (&ir.Module{FromClang: true}).Advice(row.Cure))
	}
	return row.Field
}

// Associate makes a link keep g only as long as it keeps partner.
func (m *Module) Associate(g, partner *Global) {
	// Only a definition has a section, and a common one does not.
	if g.target != 0 && partner.target != 0 && m.symbol(partner.target).Defined && partner.binding != isa.Common {
		m.symbol(g.target).Partner = partner.target
	}
}

// AddBody makes the function g the next of ir.Module.Funcs.
func (m *Module) AddBody(g *Global, weight int) {
	a := &g.Attrs
	inherited := m.flags
	inherited.body &^= a.declined
	a.Merge(&inherited)
	if a.has(meaning.TargetFeatures) {
		a.Merge(m.readFeatures(a.text(meaning.TargetFeatures)))
		m.checkFloatABI(g)
	}
	m.out.Funcs = append(m.out.Funcs, ir.FuncDecl{Symbol: g.body, Weight: weight, CPU: a.text(meaning.TargetCPU)})
	m.out.Attrs |= a.body
	if g.binding == isa.Global && a.call&(ir.NoInline|ir.MustInline) == 0 && a.body&ir.OptimizeNone == 0 {
		m.allowsInlining = true
	}
	m.describeEntry(g)
}

func (m *Module) readFeatures(list string) *FuncAttrs {
	a := m.features[list]
	if a != nil {
		return a
	}
	a = new(FuncAttrs)
	if !m.target.Foreign {
		for _, row := range meaning.Features(m.target.CPU, list) {
			a.apply(row, "target feature")
		}
	}
	m.features[list] = a
	return a
}

// checkFloatABI refuses a mixture, since an object records one ABI and each call must follow it.
func (m *Module) checkFloatABI(g *Global) {
	m.floatWitness = cmp.Or(m.floatWitness, g)
	if (g.Attrs.body^m.floatWitness.Attrs.body)&ir.SoftFloat != 0 && m.target.CPU&(meaning.MIPS|meaning.PowerPC) != 0 {
		Fail("only one of @%s and @%s uses soft float: put them in separate modules", m.floatWitness.Name, g.Name)
	}
}

// noteCallee records what calls of the function g must heed.
func (m *Module) noteCallee(g *Global) {
	a := &g.Attrs
	callee := ir.Callee{Far: a.body&ir.CalledFromAfar != 0}
	switch {
	case a.has(meaning.CallError):
		callee.Verdict, callee.Reason = ir.Forbidden, a.text(meaning.CallError)
	case a.has(meaning.CallWarning):
		callee.Verdict, callee.Reason = ir.Discouraged, a.text(meaning.CallWarning)
	case !callee.Far:
		return
	}
	m.out.Callees[g.target] = callee
}

// describeBody gives f what the attributes of fn ask of its code.
func (m *Module) describeBody(fn *Global, f *ir.Func) {
	a := &fn.Attrs
	a.check(m)
	f.Attrs, f.Reserved, f.CPU = a.body, a.reserved, a.text(meaning.TargetCPU)
	if !m.out.Optimized && !m.allowsInlining {
		// clang -O0 has put optnone everywhere, so it is nobody's choice.
		f.Attrs &^= ir.OptimizeNone
	}
	f.Entry = fn.entry
	f.FrameLimit, f.ProbeInterval = a.bytes(meaning.FrameLimit, math.MaxInt64), probeInterval(a)
}

// chooseSection follows #pragma clang section, which names one for each kind of contents.
func (m *Module) chooseSection(g *Global, s *isa.Symbol) {
	if s.Section != "" || s.Kind != isa.Data || s.Binding == isa.Common {
		return
	}
	field := meaning.DataSection
	switch {
	case s.ReadOnly && m.out.PICLevel > 0 && slices.ContainsFunc(s.Refs, func(r isa.Ref) bool { return r.Minus == 0 }):
		field = meaning.RelocatedSection
	case s.ReadOnly:
		field = meaning.ConstantSection
	case len(s.Runs)+len(s.Refs) == 0:
		field = meaning.ZeroSection
	}
	s.Section = g.Attrs.text(field)
	s.ZeroFilled = s.Section != "" && field == meaning.ZeroSection
	if strings.Contains(s.Section, "\x00") {
		Fail("a name cannot hold a zero byte")
	}
}

// annotationPrefix starts an annotation that stands for a string attribute which clang cannot spell.
const annotationPrefix = "cmodel:"

// noteAnnotation keeps the text of g, a global that is only a note, if it names an attribute.
func noteAnnotation(g *Global, runs []isa.Run) {
	if len(runs) != 1 {
		return
	}
	if name, ok := bytes.CutPrefix(runs[0].Bytes, []byte(annotationPrefix)); ok {
		g.annotation = string(bytes.TrimRight(name, "\x00"))
	}
}

// applyAnnotations relies on each entry naming its text right after its subject.
func (m *Module) applyAnnotations() {
	for i := 1; i < len(m.annotated); i++ {
		if name := m.annotated[i].annotation; name != "" {
			m.annotated[i-1].Attrs.AddString(name, "")
		}
	}
}
