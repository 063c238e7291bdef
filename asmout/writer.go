package asmout

// This file walks a module once for either format, so that the two cannot
// differ in what they hold or in its order.

import (
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cmodelgen/cmodel/internal/object/calltab"
	"github.com/cmodelgen/cmodel/internal/object/debugsec"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/internal/target"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// Writer writes one module.
type Writer struct {
	model   *models.Model
	target  *models.Target
	dialect *target.Spec
	symbols []isa.Symbol
	format  Format
	module  Module
	elf     elffile.Format
	// names are those of the symbols, as the format spells them.
	names  []string
	byName func() map[string]isa.Target
	// sectionNames is for Text only.
	sectionNames map[string]bool
	// assembles says that the text is for our own assembler, and snippets has what that has measured.
	hasAsm, hasMacros, assembles bool
	snippets                     *sync.Map
	// used says of each symbol whether the text names it. To declare an unused
	// one hidden would make the link need it.
	used            []atomic.Bool
	notes           []note
	executableStack *atomic.Bool

	hiddenFile //lint:ignore U1000 private.Of reaches it.
}

type note struct {
	section  string
	contents []byte
}

// AddNote adds a section that speaks to the linker, and stays out of the program.
func (w *Writer) AddNote(section string, contents []byte) {
	w.notes = append(w.notes, note{section, contents})
}

// MakeStackExecutable marks the file as one whose code runs on the stack. It is safe for concurrent use.
func (w *Writer) MakeStackExecutable() { w.executableStack.Store(true) }

// NewWriter prepares to write the symbols of a model.
func NewWriter(model *models.Model, format Format, module Module) (*Writer, error) {
	w := &Writer{
		model: model, target: model.Target, dialect: target.Of(model.Target), symbols: model.Symbols, format: format, module: module,
		elf: target.FormatOf(model.Target.CPU), names: make([]string, len(model.Symbols)),
	}
	w.used = make([]atomic.Bool, len(w.symbols))
	w.byName = sync.OnceValue(w.indexNames)
	w.executableStack, w.snippets = new(atomic.Bool), new(sync.Map)
	w.openAssembly()
	w.describeFrameStart()
	for i := range w.symbols {
		if err := w.checkSymbol(&w.symbols[i]); err != nil {
			return nil, err
		}
		if w.names[i] = w.fileName(i); w.format == Text {
			w.names[i] = quoted(w.names[i])
		}
	}
	if w.format == Text {
		if err := w.checkTextNames(); err != nil {
			return nil, err
		}
	}
	for _, s := range slices.Concat(module.Constructors, module.Destructors) {
		if w.symbol(s.Func) == nil {
			return nil, errors.New("a constructor or destructor is no symbol of the model")
		}
	}
	return w, nil
}

func (w *Writer) indexNames() map[string]isa.Target {
	byName := make(map[string]isa.Target, len(w.symbols))
	for i := range w.symbols {
		if sym := &w.symbols[i]; sym.Binding != isa.Private {
			byName[sym.Name] = isa.SymbolTarget.At(i)
		}
	}
	return byName
}

// symbol returns the symbol that t names, or nil.
func (w *Writer) symbol(t isa.Target) *isa.Symbol {
	if t.Kind() != isa.SymbolTarget || t.Index() >= len(w.symbols) {
		return nil
	}
	return &w.symbols[t.Index()]
}

func (w *Writer) checkSymbol(sym *isa.Symbol) error {
	for _, name := range [...]string{sym.Name, sym.Section, sym.Group} {
		if strings.IndexByte(name, 0) >= 0 {
			return fmt.Errorf("the name %q holds a zero byte", name)
		}
	}
	if sym.Section == sitetab.Section || sym.Section == sitetab.OptionsSection || sym.Section == calltab.Section {
		return fmt.Errorf("%s: the section %s is reserved", sym.Name, sym.Section)
	}
	if sym.Align&(sym.Align-1) != 0 {
		return fmt.Errorf("%s: alignment %d is no power of two", sym.Name, sym.Align)
	}
	if !w.elf.Is64 && sym.Size>>32 != 0 {
		return fmt.Errorf("%s: %d bytes do not fit in the address space", sym.Name, sym.Size)
	}
	steps := 0
	for alias := sym; alias.Alias != 0; steps++ {
		if alias = w.symbol(alias.Alias); alias == nil || !alias.Defined || steps > len(w.symbols) {
			return fmt.Errorf("%s: an alias must lead to a definition", sym.Name)
		}
	}
	return nil
}

// sink is a file in one of the formats. It writes at the end of the section
// that was entered last.
type sink interface {
	enter(s *section)
	align(n uint64)
	// reserve says how much more the section is about to get.
	reserve(bytes, relocs int)
	// define puts a symbol, or a constant or table of f, here.
	define(f *function, t isa.Target, size uint64)
	bytes(b []byte)
	zeros(n uint64)
	// pointer writes the address of a target, which f may be needed to name. For a
	// label, offset is its position in f.
	pointer(size uint8, f *function, t isa.Target, offset int64)
	// difference writes a Ref with a Minus. If relative, that lies in the current section.
	difference(ref *isa.Ref, relative bool)
	// distanceTo writes how far a symbol lies from the field itself.
	distanceTo(size uint8, t isa.Target)
	// anchor names this place, and anchorPointer writes the address of one.
	anchor() anchor
	anchorPointer(size uint8, a anchor)
	// callSites writes that part of f's exception table, and returns where its entries start. With
	// hasTypes, ahead of it goes the distance to the end of the types, so many bytes behind it.
	callSites(f *function, hasTypes bool, behind uint64) anchor
	code(f *function)
	// length writes the size of a function's code, as the assembler measures it.
	length(f *function)
	debugSection(s *debugsec.Section, d *debugFile)
	finish(functions []*function) error
}

// function is a fragment with its place in the file.
type function struct {
	*Fragment
	section *section
	// at is its offset in the section, and padding what aligns it.
	at, padding, align uint64
	// firstLocal is, in an object, the symbol of its first constant; tables follow.
	firstLocal uint32
	// exceptionsAt is the start of its exception table.
	exceptionsAt anchor
	distances    []storedDistances
}

// file is the state of one Write.
type file struct {
	*Writer
	sectionSet
	out sink
	// sectionOf is indexed as the symbols are.
	sectionOf []*section
	functions []*function
	// pointerTo has the variable that holds the address of each caught type and personality.
	pointerTo map[isa.Target]isa.Target
}

// Write writes the file, with the functions in the order given. Every function
// that the model defines needs a fragment.
func (w *Writer) Write(out io.Writer, fragments []*Fragment) error {
	if slices.ContainsFunc(fragments, func(f *Fragment) bool { return f == nil || f.writer != w }) {
		return errors.New("a fragment is missing, or comes from another writer")
	}
	if w.assembles {
		return w.assemble(out, func(text io.Writer) error { return w.write(text, fragments) })
	}
	return w.write(out, fragments)
}

func (w *Writer) write(out io.Writer, fragments []*Fragment) error {
	f := &file{Writer: w, sectionSet: sectionSet{map[sectionKey]*section{}}}
	f.addPointers(fragments)
	f.sectionOf = make([]*section, len(f.symbols))
	if err := f.plan(fragments); err != nil {
		return err
	}
	if w.format == Text {
		f.out = newTextFile(f, out)
	} else {
		f.out = newObjectFile(f, out)
	}
	for _, fn := range f.functions {
		f.function(fn)
	}
	// Code counts on this order: see [models.Model.SharedBase].
	for i := range f.symbols {
		if sym := &f.symbols[i]; f.sectionOf[i] != nil && sym.Kind != isa.Code && sym.Kind != isa.CodeLabel {
			f.data(i)
		}
	}
	f.structors(".init_array", w.module.Constructors)
	f.structors(".fini_array", w.module.Destructors)
	f.debugSections()
	f.siteTable()
	f.out.enter(f.get(sectionKey{name: sitetab.OptionsSection}, elffile.FlagExclude))
	f.out.bytes(append([]byte(sitetab.FormatOptions(w.model)), 0))
	for _, n := range w.notes {
		f.out.enter(f.get(sectionKey{name: n.section}, elffile.FlagExclude))
		f.out.bytes(n.contents)
	}
	f.properties()
	var access elf.SectionFlag
	if w.executableStack.Load() {
		access = elf.SHF_EXECINSTR
	}
	stack := f.get(sectionKey{name: ".note.GNU-stack"}, access)
	stack.kind = elf.SHT_PROGBITS
	f.out.enter(stack)
	return f.out.finish(f.functions)
}

func (f *file) sectionFor(sym *isa.Symbol, unique uniqueID) *section {
	return f.of(sym, f.model.Options.Position != models.Fixed, unique)
}

// splitsText leaves .text whole for other assemblers, and where data measures from a place in the code.
func (f *file) splitsText() bool {
	measuresFromCode := func(ref isa.Ref) bool {
		if f.symbol(ref.Minus) == nil {
			return false
		}
		from, _ := f.base(ref.Minus)
		return f.symbols[from].Kind == isa.Code || f.symbols[from].Kind == isa.CodeLabel
	}
	return f.module.SplitText && (f.format != Text || f.assembles) && f.model.HasShortCalls() &&
		!slices.ContainsFunc(f.symbols, func(sym isa.Symbol) bool { return slices.ContainsFunc(sym.Refs, measuresFromCode) })
}

// plan gives every definition its section, and checks that the file can be written.
func (f *file) plan(fragments []*Fragment) error {
	hasAsm := f.hasAsm
	for _, fragment := range fragments {
		hasAsm = hasAsm || fragment.opaque
	}
	functions, splits := make([]function, len(fragments)), f.splitsText()
	for i, fragment := range fragments {
		sym := f.symbol(fragment.symbol)
		if f.sectionOf[fragment.symbol.Index()] != nil {
			return fmt.Errorf("%s has two bodies", sym.Name)
		}
		var unique uniqueID
		switch {
		case fragment.opaque:
		case splits && sym.Section == ".text":
			unique = firstAlone + uniqueID(i)
		case hasAsm && !f.model.Options.NoRelax:
			unique = awayFromAsm
		}
		s := f.sectionFor(sym, unique)
		if s.kind == elf.SHT_NOBITS {
			return fmt.Errorf("%s: section %s cannot hold code", sym.Name, s.name)
		}
		functions[i] = function{Fragment: fragment, section: s, align: max(sym.Align, uint64(f.dialect.CodeAlign), 1<<fragment.alignLog2)}
		f.functions = append(f.functions, &functions[i])
		s.codeLeft, s.relocsLeft = s.codeLeft+len(fragment.contents), s.relocsLeft+len(fragment.relocs)
		f.sectionOf[fragment.symbol.Index()] = s
		for _, m := range fragment.marks {
			if m.symbol != 0 {
				f.sectionOf[m.symbol.Index()] = s
			}
		}
	}
	for i := range f.symbols {
		switch sym := &f.symbols[i]; {
		case !sym.Defined || sym.Alias != 0 || f.sectionOf[i] != nil || isCommon(sym):
		case sym.Kind == isa.Data || sym.Kind == isa.ThreadData:
			f.sectionOf[i] = f.sectionFor(sym, 0)
		case sym.Kind != isa.CodeLabel:
			return fmt.Errorf("%s has no body", sym.Name)
		}
	}
	for i := range f.symbols {
		if sym := &f.symbols[i]; sym.Alias != 0 && sym.AliasOffset != 0 {
			f.keepRigid(sym.Alias)
		}
		if err := f.checkData(i); err != nil {
			return fmt.Errorf("%s: %w", f.symbols[i].Name, err)
		}
	}
	f.keepNamedInAsm()
	return f.checkReach()
}

func isCommon(sym *isa.Symbol) bool {
	return sym.Defined && sym.Binding == isa.Common && sym.Section == ""
}

func (w *Writer) isLargeCommon(sym *isa.Symbol) bool {
	return w.dialect.LargeCommon != 0 && w.model.IsLargeCommon(sym)
}

// base follows aliases, and returns the index of the symbol that they lead to.
func (w *Writer) base(t isa.Target) (index int, offset int64) {
	for sym := w.symbol(t); sym.Alias != 0; sym = w.symbol(t) {
		t, offset = sym.Alias, offset+sym.AliasOffset
	}
	return t.Index(), offset
}

// prefix writes the data ahead of a function. A linker that shrank the section could put padding between them.
func (f *file) prefix(fn *function) {
	s := fn.section
	data := append(make([]byte, -uint64(len(fn.prefix))&(fn.align-1)), fn.prefix...)
	f.out.enter(s)
	f.out.align(fn.align)
	f.out.bytes(data)
	s.size, s.rigid = s.size+-s.size&(fn.align-1)+uint64(len(data)), true
}

func (f *file) function(fn *function) {
	s := fn.section
	if len(fn.prefix) > 0 {
		f.prefix(fn)
	}
	fn.padding = -s.size & (fn.align - 1)
	fn.at = s.size + fn.padding
	s.size = fn.at + uint64(fn.size)
	if fn.exceptions != nil {
		// The code's section comes first in the file, and in its group.
		f.out.enter(s)
		f.exceptionTable(fn)
	}
	f.out.enter(s)
	f.out.reserve(s.codeLeft, s.relocsLeft)
	s.codeLeft, s.relocsLeft = 0, 0
	f.out.code(fn)

	group := s.group
	for i, c := range fn.constants {
		sym := f.model.Constant(c)
		f.out.enter(f.sectionFor(&sym, 0))
		f.out.align(sym.Align)
		f.out.define(fn, isa.ConstantTarget.At(i), sym.Size)
		f.out.bytes(c.Bytes)
	}
	for i, table := range fn.tables {
		// A table points into its function, and so must live and die with it.
		sym, size := f.model.Table(), uint8(f.target.CPU.PointerSize)
		if sym.Group = group; s.name != ".text" {
			sym.Section += s.name
		}
		f.out.enter(f.sectionFor(&sym, 0))
		f.out.align(sym.Align)
		f.out.define(fn, isa.TableTarget.At(i), uint64(len(table))*uint64(size))
		for _, entry := range table {
			f.out.pointer(size, fn, entry.label, int64(entry.at))
		}
	}
}

func (f *file) structors(name string, list []Structor) {
	size := f.target.CPU.PointerSize
	for _, s := range list {
		key := sectionKey{name: name, group: s.Group}
		if s.Priority != DefaultPriority {
			key.name = fmt.Sprintf("%s.%05d", name, s.Priority)
		}
		f.out.enter(f.get(key, 0))
		f.out.align(uint64(size))
		f.out.pointer(uint8(size), nil, s.Func, 0)
	}
}
