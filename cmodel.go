// Package cmodel turns a module of LLVM IR into a program, an object or
// assembler text in one call. It needs no cgo and no installed tool.
//
// The output is for x86-64, AArch64, PowerPC, the 68000, MIPS or H8.
//
// [Compile] takes a module built with github.com/llir/llvm, and [CompileText]
// takes IR text or bitcode. [Link] makes one program of several modules and objects.
// A program gets the start-up code, arithmetic helpers and C functions that it
// calls and does not define, such as printf and malloc.
//
// A fault in a module is a [*codegen.Error], and one in a link a
// [*linker.Error]. All functions are safe for concurrent use.
//
// To bring an instruction selector of your own, start at package
// [github.com/cmodelgen/cmodel/asmout].
package cmodel

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/llir/llvm/ir"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/lto"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/internal/runtime"
	"github.com/cmodelgen/cmodel/linker"
)

// Output is the kind of file to write.
type Output uint8

const (
	// Executable is an ELF program that exits with the result of main.
	// Unless the options or the module choose a code model it is the large one,
	// which always links. With the embedded C library it is static, and
	// position-independent code gives one that relocates itself.
	Executable Output = iota
	// Object is a relocatable ELF file.
	Object
	// Assembly is text for GNU as.
	Assembly
)

// Options control a compilation. The zero value makes an optimised program for
// the module's own target triple, or if it has none for [models.Host].
type Options struct {
	// Target is one of [codegen.Targets], or a triple. It overrides the module's.
	Target string
	Output Output
	// Code chooses the code model and the optimisations. Output decides its Format.
	Code codegen.Options
	// Link is for an Executable. Its Missing, if set, replaces the runtime.
	Link linker.Options
	// Libc is the C library of an Executable. Sysroot is the folder under which
	// the system's libraries lie, if not "/".
	Libc    Libc
	Sysroot string
	// Warn, if set, receives each warning.
	Warn func(message string)
}

// Compile compiles a module, which it does not change. After a fault in the
// module or the link, nothing has been written to out.
func Compile(ctx context.Context, out io.Writer, module *ir.Module, opts Options) error {
	m, err := codegen.FromLLIR(module, opts.Target)
	if err != nil {
		return err
	}
	return write(ctx, out, m, &opts)
}

// CompileText is [Compile] for IR text or bitcode. The file's name is for messages.
func CompileText(ctx context.Context, out io.Writer, file string, text []byte, opts Options) error {
	m, err := codegen.Parse(file, text, opts.Target)
	if err != nil {
		return err
	}
	return write(ctx, out, m, &opts)
}

func write(ctx context.Context, out io.Writer, m *codegen.Module, opts *Options) error {
	switch opts.Output {
	case Executable:
		program, err := Link(ctx, []*codegen.Module{m}, nil, *opts)
		if err == nil {
			_, err = out.Write(program.Output)
		}
		return err
	case Object:
		opts.Code.Format = asmout.Object
	case Assembly:
		opts.Code.Format = asmout.Text
	default:
		return fmt.Errorf("output %d does not exist", opts.Output)
	}
	return opts.compile(ctx, out, m, opts.Code)
}

// compile passes on the warnings of reading m, and then those of compiling it.
func (o *Options) compile(ctx context.Context, out io.Writer, m *codegen.Module, code codegen.Options) error {
	report, err := m.Compile(ctx, out, code)
	if o.Warn != nil {
		for _, warning := range m.Warnings() {
			o.Warn(warning)
		}
		for _, warning := range report.Warnings {
			o.Warn(warning.String())
		}
	}
	return err
}

// Link compiles the modules, and makes an [Executable] of them, of the other
// inputs and of the runtime. The Target and Output of opts play no part.
func Link(ctx context.Context, modules []*codegen.Module, others []linker.Input, opts Options) (*linker.Result, error) {
	var inputs []linker.Input
	for i, m := range modules {
		object, err := opts.compileForProgram(ctx, m)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, linker.Input{Name: nameOf(m, i, len(modules)), Data: object})
	}
	inputs = append(inputs, others...)

	link := opts.Link
	var err error
	if link.Args, err = opts.linkArguments(inputs); err != nil {
		return nil, err
	}
	switch opts.Code.Position {
	case codegen.PIE, codegen.PIC:
		link.PIE = true
	case codegen.DefaultPosition:
		link.PIE = link.PIE || runtime.CanMove(inputs)
	}
	link.NoRelax, link.OrderForReach = link.NoRelax || opts.Code.NoRelax, true
	if link.Warn == nil {
		link.Warn = opts.Warn
	}
	if link.Workers == 0 {
		link.Workers = opts.Code.Workers
	}
	if link.Missing == nil {
		link.Missing = runtime.Missing(ctx, runtime.Config{
			Glibc: opts.Libc == SystemLibc, Sysroot: opts.Sysroot, Workers: opts.Code.Workers, Check: opts.Code.Check,
		})
	}
	if link.Compile == nil {
		code := opts.Code
		private.Of(&code).ForProgram = true
		link.Compile = lto.Compiler(ctx, code, link.Warn)
	}
	result, err := linker.Link(ctx, inputs, link)
	if err != nil && opts.Libc == EmbeddedLibc && opts.Link.Missing == nil {
		opts.pointToGlibc(err, inputs)
		runtime.Explain(err, inputs)
	}
	return result, err
}

// nameOf returns what the linker calls one of some modules.
func nameOf(m *codegen.Module, index, modules int) string {
	switch {
	case m.Name() != "":
		return m.Name()
	case modules == 1:
		return "<module>"
	}
	return fmt.Sprintf("<module %d>", index+1)
}

func (o *Options) compileForProgram(ctx context.Context, m *codegen.Module) ([]byte, error) {
	code := o.Code
	code.Format, private.Of(&code).ForProgram = asmout.Object, true
	var object bytes.Buffer
	err := o.compile(ctx, &object, m, code)
	return object.Bytes(), err
}
