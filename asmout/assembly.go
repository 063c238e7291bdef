package asmout

// Inline assembly. A statement that stands by itself is assembled at once, and is
// code like any other. For the rest, the module is written as text and assembled whole.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/cmodelgen/cmodel/internal/assembler"
	"github.com/cmodelgen/cmodel/isa"
)

// AssemblerOptions say how to read assembly.
type AssemblerOptions struct {
	// Flags are options of GNU as, such as -I and --register-prefix-optional.
	Flags []string
	// ReadFile serves .include and .incbin. Without it they are refused.
	ReadFile func(name string) ([]byte, error)
	// Warn, if set, receives each warning.
	Warn func(message string)
}

// ErrNeedsText is the error for inline assembly that an [Object] cannot take: write an [Assembled] one.
var ErrNeedsText = errors.New("the inline assembly must be read together with the rest of the module")

// AsmError is a fault in inline assembly.
type AsmError struct {
	// Index is the text's place in the [isa.Func.Asm] of Func, or -1 for [Module.Asm].
	Func  isa.Target
	Index int
	// Message shows the line at fault too.
	Message string
}

func (e *AsmError) Error() string { return e.Message }

// asmFile names a statement to the assembler.
const asmFile = "inline assembly %d.%d"

func (w *Writer) assemblerOptions() assembler.Options {
	o := w.module.Assembler
	return assembler.Options{
		Target: w.target, Model: w.model.Options, Flags: o.Flags, ReadFile: o.ReadFile, Warn: o.Warn,
	}
}

// openAssembly looks at the module's own assembly, and settles the format.
func (w *Writer) openAssembly() {
	if text := w.module.Asm; text != "" {
		// A module that is nothing but assembly need not be read twice.
		if w.hasAsm = w.format == Assembled && len(w.model.Symbols) == 0; !w.hasAsm {
			s := w.measure(text)
			w.hasAsm = s == nil || s.Spills || len(s.Code) > 0
		}
		w.hasMacros = strings.Contains(text, ".macro") || strings.Contains(text, ".include")
	}
	if w.assembles = w.format == Assembled || w.format == Object && w.hasAsm; w.assembles {
		w.format = Text
	}
}

func (w *Writer) measure(text string) *assembler.Snippet {
	if known, ok := w.snippets.Load(text); ok {
		return known.(*assembler.Snippet)
	}
	s := assembler.Measure(w.dialect.AsmStart+text+"\n"+w.dialect.AsmEnd, w.assemblerOptions())
	w.snippets.Store(text, s)
	return s
}

func (e *Encoder) inlineAsm(in *isa.Inst) {
	if uint64(in.Imm) >= uint64(len(e.f.Asm)) {
		e.fail(errors.New("inline assembly has no text"))
		return
	}
	text := e.f.Asm[in.Imm]
	if text == "" {
		return
	}
	switch s := e.w.measure(text); {
	case s != nil && e.w.canSplice(s):
		e.splice(s)
	case e.w.format == Object:
		e.fail(ErrNeedsText)
	default:
		align := int(e.w.dialect.CodeAlign)
		e.code = append(e.code, make([]byte, (e.w.estimate(text)+align-1)/align*align)...)
		e.opaque = true
	}
	if e.w.format == Text {
		e.lines = append(e.lines, line{kind: asmLine, Inst: *in})
	}
}

// canSplice reports whether a statement is sure to come out as it was measured.
func (w *Writer) canSplice(s *assembler.Snippet) bool {
	if s.AlignLog2 > maxBlockAlignLog2 || w.format == Object && s.Spills ||
		w.format == Text && (s.MayShrink || w.hasMacros) {
		return false
	}
	for _, r := range s.References {
		// In text, other assembly may give an unknown name a meaning.
		name, ok := strings.CutPrefix(r.Name, w.target.SymbolPrefix)
		if !ok || w.byName()[name] == 0 && (w.format == Text || r.IsTemporary) {
			return false
		}
	}
	return true
}

func (e *Encoder) splice(s *assembler.Snippet) {
	if s.AlignLog2 > 0 {
		e.align(&isa.Block{AlignLog2: s.AlignLog2, MaxPadding: s.MaxPadding})
	}
	start := e.here()
	e.code, e.member = append(e.code, s.Code...), 0
	for _, r := range s.References {
		name := r.Name[len(e.w.target.SymbolPrefix):]
		target := e.w.byName()[name]
		if target == 0 {
			target = e.f.Extern(name)
		} else {
			e.w.used[target.Index()].Store(true)
		}
		e.fixups = append(e.fixups, fixup{
			reloc:    reloc{at: start + r.At, target: target, offset: r.Offset, bias: int32(r.Bias), kind: r.Reloc},
			recorded: e.recorded, slack: e.slack, inAsm: true,
		})
	}
}

// keepNamedInAsm stops the local functions from shrinking that assembly names. An assembler leaves only an offset
// in the section, with all that the operand and the instruction add, and that would move with other bytes.
func (f *file) keepNamedInAsm() {
	if f.format != Text {
		return
	}
	named := map[string]bool{}
	endsWord := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' && c != '.' }
	note := func(texts ...string) {
		for _, text := range texts {
			for word := range strings.FieldsFuncSeq(text, endsWord) {
				named[word] = true
			}
		}
	}
	note(f.module.Asm)
	for _, fn := range f.functions {
		note(fn.asm...)
	}
	if len(named) == 0 {
		return
	}
	for i := range f.symbols {
		if f.symbols[i].IsLocal() && named[strings.Trim(f.names[i], `"`)] {
			f.keepRigid(isa.SymbolTarget.At(i))
		}
	}
}

// appendAsm appends a statement of a function, or with the index -1 the module's assembly.
func (w *Writer) appendAsm(dst []byte, function isa.Target, index int, text string) []byte {
	if w.assembles {
		return fmt.Appendf(dst, "%s# 1 \""+asmFile+"\"\n%s\n# 0 \"\"\n%s", w.dialect.AsmStart, function,
			index, text, w.dialect.AsmEnd)
	}
	return fmt.Appendf(dst, "%s\t%s\n%s", w.dialect.AsmStart, text, w.dialect.AsmEnd)
}

// assemble writes the object for the text that write makes.
func (w *Writer) assemble(out io.Writer, write func(io.Writer) error) error {
	var text bytes.Buffer
	if err := write(&text); err != nil {
		return err
	}
	err := assembler.Assemble(context.Background(), out, "the compiled text", text.String(), w.assemblerOptions())
	fault, ok := errors.AsType[*assembler.Error](err)
	if !ok {
		return err
	}
	place := fault.Place
	if n := len(fault.Callers); n > 0 {
		place = fault.Callers[n-1].Place
	}
	located := &AsmError{}
	if _, err := fmt.Sscanf(place.File, asmFile, &located.Func, &located.Index); err != nil {
		// Assembly has left a state that does not suit the code behind it.
		located.Index, located.Message = -1, fmt.Sprintf("%s, or behind it, %q: %s", assembler.InAssembly,
			strings.TrimSpace(fault.Text), fault.Message)
		return located
	}
	located.Message = fmt.Sprintf("%s, line %d, %q: %s", assembler.InAssembly, place.Line,
		strings.TrimSpace(fault.Text), fault.Message)
	return located
}
