// Package assembler turns text in the syntax of GNU as into an ELF object.
//
// It reads the text once. Each section becomes a row of fragments: fixed bytes,
// and then a tail whose size waits for the layout, such as padding or a branch.
// The layout settles the tails, and the fields that name symbols are then filled
// or become relocations. A CPU's instructions are read by its [syntax.Parser].
package assembler

import (
	"context"
	"io"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/internal/target"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// Options say how to assemble.
type Options struct {
	Target *models.Target
	// Model gives the CPU and the float ABI, and the forms of references that are left to the model.
	Model models.Options
	// Flags are options of GNU as.
	Flags []string
	// ReadFile serves .include and .incbin. Without it they are refused.
	ReadFile func(name string) ([]byte, error)
	// Warn, if set, receives each warning with its position.
	Warn func(message string)
}

type (
	value    = syntax.Value
	symbolID = syntax.Symbol
	scanner  = syntax.Scanner
)

// assembler is the state of one file.
type assembler struct {
	ctx         context.Context
	opts        *Options
	cpu         *isa.CPU
	spec        *target.Spec
	format      elffile.Format
	parser      syntax.Parser
	conventions syntax.Conventions
	settings

	reader
	macroState
	conditions []condition
	symbolTable
	sectionState
	fixups    []fixup
	patches   []patch
	explicit  []explicitReloc
	modifiers *syntax.Modifiers
	frameState
	lineState
	siteState
	notes
}

// Assemble writes the object for a text. The file's name is for messages. A
// fault in the text is an [*Error], and then nothing has been written.
func Assemble(ctx context.Context, out io.Writer, file, text string, opts Options) error {
	a := &assembler{ctx: ctx, opts: &opts}
	var object *elffile.Relocatable
	err := a.guard(func() {
		a.open(file)
		a.read(file, text)
		a.finish()
		object = a.object()
	})
	if err != nil {
		return err
	}
	return object.Write(out)
}

func (a *assembler) open(file string) {
	a.cpu, a.spec = a.opts.Target.CPU, target.Of(a.opts.Target)
	a.format = target.FormatOf(a.cpu)
	a.sources = append(a.sources, source{}, source{file: file})
	a.at = position{source: 1, offset: -1}
	a.chosenTables = ehFrame
	a.openSymbols()
	if a.parser = syntax.NewParser(a.cpu, a); a.parser == nil {
		syntax.Lack("there is no assembler for %s", a.cpu.Name)
	}
	a.takeFlags()
	a.conventions = a.parser.Conventions()
	a.classifyCharacters()
	a.openSections()
}

// finish turns what has been read into the contents of sections.
func (a *assembler) finish() {
	a.at = position{source: 1, offset: -1}
	a.checkProcedureEnded()
	a.parser.Settle()
	a.closeFormulas()
	a.emitPools()
	a.checkNumberedLabels()
	a.closeSections()
	a.numberViews(false)
	a.layOut()
	if a.numberViews(true) {
		a.layOut()
	}
	a.writeFrames()
	a.writeLines()
	a.writeNotes()
	a.layOut()
	a.fill()
	a.writeSites()
}

// statement assembles what the scanner holds.
func (a *assembler) statement(s *scanner) {
	for !s.Done() {
		a.wordAt = s.At
		quoted := s.Peek() == '"'
		var word string
		if quoted {
			word = s.Name()
		} else {
			word = s.Word()
		}
		behind := s.At
		switch c := s.Peek(); {
		case word == "" && a.classes[c]&startsLineComment != 0:
			a.skipLine()
			return
		case word != "" && c == ':':
			s.At++
			a.label(word, quoted)
			continue
		case word != "" && c == '=':
			s.At++
			a.assignment(word, s)
		case quoted:
			s.Expected(`":"`)
		default:
			s.At = behind
			a.operation(word, s)
		}
		s.End()
		a.settleDots()
	}
}

// operation assembles a directive, a macro or an instruction.
func (a *assembler) operation(word string, s *scanner) {
	name := syntax.Lower(word)
	isDirective := strings.HasPrefix(name, ".")
	if isDirective && (a.parser.Directive(name, s) || a.directive(name, s)) {
		return
	}
	if m := a.macros[name]; m != nil {
		a.expand(m, s)
		return
	}
	if !isDirective && (a.parser.Instruction(name, s) || a.registerAlias(word, s)) {
		return
	}
	if !a.conventions.OptionalDot || !a.directive("."+name, s) {
		a.refuseWord(word, s)
	}
}
