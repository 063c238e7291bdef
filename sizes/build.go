package sizes

// One compilation and link.

import (
	"bytes"
	"context"
	"slices"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/internal/survey"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker"
)

type build struct {
	*Row
	ctx   context.Context
	code  codegen.Options
	units []unit

	result *linker.Result
	layout *survey.Link
}

// unit is a compiled module.
type unit struct {
	linker.Input
	*survey.Compilation
}

func (r *Row) measure(ctx context.Context, workers int) {
	b := &build{Row: r, ctx: ctx, code: r.Code}
	b.code.Format, private.Of(&b.code).ForProgram, b.code.Workers = asmout.Object, true, workers
	if r.fault = b.compile(); r.fault == nil {
		if r.fault = b.link(); r.fault == nil {
			b.measureLinked()
			b.run()
		} else {
			b.measureUnlinked()
		}
		b.countReferences()
	}
	r.Total = r.Text + r.ROData + r.Data
	if r.OK = r.fault == nil; !r.OK {
		r.Error = r.fault.Error()
	}
}

func (b *build) compile() error {
	b.dataSizes = []uint64{0}
	for _, m := range b.program.modulesAt(b.code.Level) {
		u, err := b.compileModule(m, b.code)
		if err != nil {
			b.dataSizes = nil
			return err
		}
		b.units = append(b.units, u)
		for _, sym := range u.Model.Symbols {
			if sym.Kind == isa.Data {
				b.dataSizes = append(b.dataSizes, sym.Size)
			}
		}
	}
	return nil
}

func (b *build) compileModule(m *codegen.Module, code codegen.Options) (unit, error) {
	found := new(survey.Compilation)
	private.Of(&code).Survey = found
	var object bytes.Buffer
	_, err := m.Compile(b.ctx, &object, code)
	return unit{linker.Input{Name: m.Name(), Data: object.Bytes()}, found}, err
}

// link tries again with imports for as long as that finds new undefined symbols.
func (b *build) link() error {
	var inputs []linker.Input
	for _, u := range b.units {
		inputs = append(inputs, u.Input)
	}
	inputs = append(inputs, b.program.Others...)
	err := b.linkInputs(inputs)
	for err != nil && b.addImports(b.layout.Undefined) {
		var imports unit
		if imports, err = b.compileImports(); err != nil {
			return err
		}
		err = b.linkInputs(append(slices.Clip(inputs), imports.Input))
	}
	return err
}

func (b *build) linkInputs(inputs []linker.Input) (err error) {
	link := linker.Options{Args: b.program.LinkArgs}
	b.layout, b.Warnings = new(survey.Link), nil
	private.Of(&link).Survey = b.layout
	b.result, err = cmodel.Link(b.ctx, nil, inputs, cmodel.Options{
		Code: b.code, Link: link, Libc: b.program.Libc, Sysroot: b.program.Sysroot,
		Warn: func(message string) { b.Warnings = append(b.Warnings, message) },
	})
	return err
}

func (b *build) run() {
	if b.program.Run == nil {
		return
	}
	var err error
	if b.Execution, err = b.program.Run(b.ctx, Executable{b.result.Output, b.Imports}); err != nil {
		b.NotRun = err.Error()
	}
}
