// Package codegen compiles LLVM IR to GNU assembler text or an ELF object.
//
// [Parse] reads IR text or bitcode, and [FromLLIR] a module of github.com/llir/llvm.
// The [Module] that they return can be compiled any number of times, also at once,
// under different [Options]. A fault in it is an [*Error]; one inside a
// function's body may show only when that is compiled.
package codegen

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	llir "github.com/llir/llvm/ir"

	"github.com/cmodelgen/cmodel/codegen/internal/front/bitcode"
	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/front/llirreader"
	"github.com/cmodelgen/cmodel/codegen/internal/front/meaning"
	"github.com/cmodelgen/cmodel/codegen/internal/front/reader"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/object/bcfile"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/internal/target"
	"github.com/cmodelgen/cmodel/models"
)

// Module is a translation unit, read for one target.
type Module struct {
	ir     *ir.Module
	file   string
	target *models.Target
	// funcs are the indexes into ir.Funcs of those to compile.
	funcs []int

	hiddenLibrary //lint:ignore U1000 private.Of reaches it.
}

type hiddenLibrary = private.Part[private.Library[*Module]]

// Parse reads IR text or bitcode, which must not change while the module is in
// use. The file's name is for messages. The target is a name from [Targets] or a
// triple; if it is empty, the module's own triple decides.
func Parse(file string, text []byte, target string) (*Module, error) {
	parse := reader.Read
	if bcfile.Is(text) {
		parse = bitcode.Read
	}
	return read(file, target, func(config build.Config) (*ir.Module, error) { return parse(file, text, config) })
}

// FromLLIR is [Parse] for a module in memory, which it never changes.
func FromLLIR(module *llir.Module, target string) (*Module, error) {
	if module == nil {
		return nil, &Error{Message: "the module is nil"}
	}
	return read(module.SourceFilename, target, func(config build.Config) (*ir.Module, error) { return llirreader.Read(module, config) })
}

func read(file, target string, load func(build.Config) (*ir.Module, error)) (_ *Module, err error) {
	m := &Module{file: file}
	private.Of(m).Subset = m.subset
	defer func() {
		if fault := recover(); fault != nil {
			err = m.errorf("internal error: %v\n%s", fault, debug.Stack())
		}
	}()
	var targetErr error
	var ownLayout bool
	choose := func(triple, layout string) (build.Target, error) {
		if targetErr = m.chooseTarget(cmp.Or(target, triple)); targetErr != nil {
			return build.Target{}, targetErr
		}
		ownLayout = layout != ""
		return m.describeTarget(triple, layout), nil
	}
	if m.ir, err = load(build.Config{Choose: choose}); err != nil {
		return nil, cmp.Or(targetErr, exported(err))
	}
	cpu := m.target.CPU
	if m.ir.BigEndian != cpu.BigEndian || m.ir.Pointer.Bytes() != cpu.PointerSize {
		return nil, m.errorf("the module is made for %s (%s), and does not suit %s (%s)",
			cmp.Or(m.ir.Triple, "another CPU"), describe(m.ir.BigEndian, m.ir.Pointer.Bytes()),
			m.target.Name, describe(cpu.BigEndian, cpu.PointerSize))
	}
	if err := m.checkSystem(target, ownLayout); err != nil {
		return nil, err
	}
	m.ir.VAListSize = cpus[m.target.Name].Convention.VAListSize
	m.funcs = make([]int, len(m.ir.Funcs))
	for i := range m.funcs {
		m.funcs[i] = i
	}
	return m, nil
}

func (m *Module) chooseTarget(name string) (err error) {
	if name == "" {
		m.target, _ = models.Host()
		return nil
	}
	if m.target, err = models.Lookup(name); err != nil || cpus[m.target.Name].New == nil {
		return m.errorf("unsupported target %q: choose a target from %s", name, strings.Join(Targets(), ", "))
	}
	return nil
}

func (m *Module) describeTarget(triple, layout string) build.Target {
	t := build.Target{Layout: cmp.Or(layout, cpus[m.target.Name].DataLayout), CPU: meaning.Family(m.target.Name)}
	t.Trampoline = cpus[m.target.Name].Trampoline
	t.Jumps = cpus[m.target.Name].Jumps
	if builtins := cpus[m.target.Name].Builtins; builtins != nil {
		t.Builtins = builtins()
	}
	t.NoUnwinder = target.Of(m.target).Unwind == nil
	if architecture, _, _ := strings.Cut(triple, "-"); architecture != "" {
		own, _ := models.Lookup(architecture)
		t.Foreign = own == nil || meaning.Family(own.Name) != t.CPU
	}
	return t
}

// checkSystem looks at a module that is made for another CPU or system. One with a data layout comes from
// a front end that has followed that system's conventions.
func (m *Module) checkSystem(chosen string, ownLayout bool) error {
	const onlyELF = "cmodel writes only ELF, for Linux and bare machines"
	name, triple := cmp.Or(m.file, "the module"), m.ir.Triple
	switch other := !target.Suits(triple); {
	case !target.Suits(chosen):
		return m.errorf("unsupported target %q: %s", chosen, onlyELF)
	case (other || m.isForeign()) && ownLayout && m.ir.UsesVAStart:
		return m.errorf("the module is made for %s and uses that system's va_list: make it for %s under Linux",
			triple, m.target.Name)
	case other && ownLayout && chosen == "":
		return m.errorf("the module is made for %s, and %s: make it for Linux, or insist with --target=%s",
			triple, onlyELF, m.target.Name)
	case other && (ownLayout || chosen == ""):
		m.ir.Warnings = append(m.ir.Warnings, fmt.Sprintf("%s is made for %s, but %s", name, triple, onlyELF))
	}
	if own := m.ownTarget(); own != nil && target.Suits(triple) {
		m.ir.ListsByAddress = cpus[own.Name].Convention.VAListSize > own.CPU.PointerSize
	}
	return nil
}

// ownTarget returns the CPU that the module's triple names, or nil.
func (m *Module) ownTarget() *models.Target {
	architecture, _, _ := strings.Cut(m.ir.Triple, "-")
	own, _ := models.Lookup(architecture)
	return own
}

// isForeign reports whether the module's triple names another CPU.
func (m *Module) isForeign() bool {
	architecture, _, _ := strings.Cut(m.ir.Triple, "-")
	return architecture != "" && m.ownTarget() != m.target && architecture != cpus[m.target.Name].StandIn
}

func describe(bigEndian bool, pointerSize int) string {
	order := "little"
	if bigEndian {
		order = "big"
	}
	return fmt.Sprintf("%s-endian, %d-bit pointers", order, 8*pointerSize)
}

// Name returns the name of the file that m came from.
func (m *Module) Name() string { return m.file }

// Target returns the target that m was read for.
func (m *Module) Target() *models.Target { return m.target }

// Warnings returns what the user should know of the module.
func (m *Module) Warnings() []string { return slices.Clone(m.ir.Warnings) }
