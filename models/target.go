// Package models decides where data goes and how code reaches it.
//
// A reference is code that names a symbol. On each CPU it has a [Ladder] of
// forms, shortest first. A [Model] is a policy: it gives each symbol a section,
// and each reference the rung that is sure to reach. The linker later takes
// the shortest rung that does, from the same ladder.
//
// A compiler makes one Model for a module. While it selects instructions it
// asks [Model.Cost] about a reference and keeps it in one piece; once registers
// are known, [Model.Expand] turns it into instructions.
package models

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/isa"
)

var targets = []*Target{
	aarch64Target,
	powerpcTarget,
	m68kTarget,
	mipsTarget, mipselTarget,
	h8300hTarget, h8300sTarget,
	x86Target,
}

// Target is a CPU with its code models. It must not be changed.
type Target struct {
	// Name is what --target calls it.
	Name string
	CPU  *isa.CPU
	// Ladders is indexed by the numbers that site tables use.
	Ladders []*Ladder
	// AddressBits is the width at which addresses wrap round.
	AddressBits uint8
	// SymbolPrefix goes before every name in an object.
	SymbolPrefix string
	// Scratch has the registers that far forms change but a compiler need not reserve.
	// See [Model.ExpandKeeping].
	Scratch isa.RegSet

	hiddenForms
	// jumpTables are the forms of one, narrowest first.
	jumpTables []private.TableForm
	// architectures are the first words of the triples that mean this target.
	architectures []string
	// cpus are the values of -mcpu, the default first.
	cpus        []string
	defaultSize Size
	// allSmall says that the small model makes all data small, whatever -G says.
	allSmall bool
	// windowMoves says that position-independent code has forms that use the small-data register.
	windowMoves bool
	// hasKernel says that there is a [Kernel] model.
	hasKernel bool
	// needsAliases says that the code of a shared library reaches its own symbols directly.
	needsAliases bool
	// directCalls, if not zero, is the ladder of calls. It says that the first form of every
	// call is a distance that spans most sections, and that the linker has thunks for it.
	directCalls uint8
	// sharesBases says that the large model's data is reached by [Model.SharedBase].
	sharesBases bool
	// fixedOnly says that there is no position-independent code.
	fixedOnly bool
	// defaults, if set, adjusts what Defaults returns.
	defaults func(*Options)
	// section may move data from its usual section: ".data", ".bss", ".rodata"
	// or ".data.rel.ro". With alone, the symbol gets a section to itself.
	section func(m *Model, sym *isa.Symbol, usual string) (name string, alone bool)
	// choose picks the form of a reference, if one can take it as it stands.
	choose func(m *Model, kind Kind, sym *isa.Symbol, ref isa.Inst) (site isa.Site, ok bool)
	// keeping returns the site whose forms are the same but keep Scratch, if there is one.
	keeping func(site isa.Site) (isa.Site, bool)
	// branch returns the site that a branch to a label is a form of, if any.
	branch func(m *Model, in isa.Inst) (site isa.Site, ok bool)
}

type hiddenForms = private.Part[private.Forms[Form]]

func init() {
	build := func(form *Form, dst []isa.Inst, ref isa.Inst) []isa.Inst { return form.build(dst, ref) }
	for _, t := range targets {
		t.hiddenForms = private.Hold(private.Forms[Form]{Build: build, Tables: t.jumpTables})
	}
}

// Targets returns all targets.
func Targets() []*Target { return slices.Clone(targets) }

// Host returns the target for input that names none: the CPU of this machine,
// or AArch64 if that is none of the targets. Native says that its programs run here.
func Host() (t *Target, native bool) {
	t, err := Lookup(strings.Replace(runtime.GOARCH, "mipsle", "mipsel", 1))
	if err != nil {
		return aarch64Target, false
	}
	return t, runtime.GOOS == "linux"
}

// Lookup returns the target with the given name or triple.
func Lookup(name string) (*Target, error) {
	architecture, _, _ := strings.Cut(name, "-")
	var names []string
	for _, t := range targets {
		if architecture == t.Name || slices.Contains(t.architectures, architecture) {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return nil, fmt.Errorf("unsupported target %q: the targets are %s", name, strings.Join(names, ", "))
}

// CPUs returns the values that [Options.CPU] may take, the default first.
func (t *Target) CPUs() []string { return slices.Clone(t.cpus) }
