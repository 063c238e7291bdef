package assembler

// The table of the directives that all CPUs have.

import (
	"sync"

	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/models"
)

// handler reads the operands of a directive.
type handler func(*assembler, *scanner)

func (a *assembler) directive(name string, s *scanner) bool {
	h := directives()[name]
	if h != nil {
		h(a, s)
	}
	return h != nil
}

var directiveTable struct {
	once   sync.Once
	byName map[string]handler
}

func directives() map[string]handler {
	directiveTable.once.Do(func() {
		directiveTable.byName = syntax.ByName(
			controlDirectives(), symbolDirectives(), sectionDirectives(), dataDirectives(), frameDirectives(),
			noteDirectives(),
		)
	})
	return directiveTable.byName
}

func controlDirectives() map[string]handler {
	return map[string]handler{
		".if .ifne":         comparing(unequal),
		".ifeq":             comparing(equal),
		".iflt":             comparing(less),
		".ifle":             comparing(lessOrEqual),
		".ifgt":             comparing(greater),
		".ifge":             comparing(greaterOrEqual),
		".ifdef":            conditional(namesDefinition, true),
		".ifndef .ifnotdef": conditional(namesDefinition, false),
		".ifb":              conditional(isBlank, true),
		".ifnb":             conditional(isBlank, false),
		".ifc":              conditional(sameTexts, true),
		".ifnc":             conditional(sameTexts, false),
		".ifeqs":            conditional(sameStrings, true),
		".ifnes":            conditional(sameStrings, false),
		".elseif":           (*assembler).elseIf,
		".else .elsec":      (*assembler).otherwise,
		".endif .endc":      (*assembler).endIf,

		".macro":       (*assembler).defineMacro,
		".exitm":       (*assembler).exitMacro,
		".purgem":      (*assembler).purgeMacros,
		".altmacro":    func(a *assembler, _ *scanner) { a.alternate = true },
		".noaltmacro":  func(a *assembler, _ *scanner) { a.alternate = false },
		".rept .rep":   (*assembler).repeatBody,
		".irp .irep":   repeatFor(".irp", false),
		".irpc .irepc": repeatFor(".irpc", true),
		".endm":        refusal("this .endm has no .macro"),
		".endr":        refusal("this .endr has no .rept, .irp or .irpc"),
		".include":     (*assembler).include,
		".end":         (*assembler).end,

		".err .abort": refusal("the text asks for an error here"),
		".error": func(_ *assembler, s *scanner) {
			syntax.Fail("%s", message(s, "the text asks for an error here"))
		},
		".warning": func(a *assembler, s *scanner) { a.Warn("%s", message(s, "the text asks for a warning here")) },
		".print":   func(a *assembler, s *scanner) { a.Warn("%s", s.Quoted()) },

		".relax":           func(a *assembler, _ *scanner) { a.relaxing = true },
		".norelax":         func(a *assembler, _ *scanner) { a.relaxing = false },
		".cmodel_call":     modelReference(models.Call),
		".cmodel_tailcall": modelReference(models.TailCall),
		".cmodel_address":  modelReference(models.Address),

		// These shape a listing, or say what is true anyway.
		".list .nolist .title .sbttl .psize .eject":          ignore,
		".extern .xref .addrsig .addrsig_sym .func .endfunc": ignore,
	}
}

func ignore(_ *assembler, s *scanner) { s.Rest() }

func refusal(message string) handler {
	return func(*assembler, *scanner) { syntax.Fail("%s", message) }
}

func message(s *scanner, usual string) string {
	if s.Done() {
		return usual
	}
	return s.Quoted()
}

func (a *assembler) end(s *scanner) {
	s.Rest()
	a.ended = true
}
