package cmodel

// Assembler text as the input.

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/assembler"
	"github.com/cmodelgen/cmodel/linker"
)

// Assemble is [CompileText] for text in the syntax of GNU as, and writes an [Object] or an
// [Executable]. Of opts.Code, Assembler says how to read it, and CPU and Float what it is for.
func Assemble(ctx context.Context, out io.Writer, file string, text []byte, opts Options) error {
	if opts.Output == Object {
		return opts.assemble(ctx, out, file, text)
	} else if opts.Output != Executable {
		return errors.New(file + " is assembler text already")
	}
	var object bytes.Buffer
	if err := opts.assemble(ctx, &object, file, text); err != nil {
		return err
	}
	program, err := Link(ctx, nil, []linker.Input{{Name: file, Data: object.Bytes()}}, opts)
	if err == nil {
		_, err = out.Write(program.Output)
	}
	return err
}

func (o *Options) assemble(ctx context.Context, out io.Writer, file string, text []byte) error {
	// The options mean what they would for a module that says nothing.
	empty, err := codegen.Parse(file, nil, o.Target)
	if err != nil {
		return err
	}
	model, err := empty.Resolve(o.Code)
	if err != nil {
		return err
	}
	asked := o.Code.Assembler
	if asked.Warn == nil {
		asked.Warn = o.Warn
	}
	err = assembler.Assemble(ctx, out, file, string(text), assembler.Options{
		Target: empty.Target(), Model: model, Flags: asked.Flags, ReadFile: asked.ReadFile, Warn: asked.Warn,
	})
	if fault, ok := errors.AsType[*assembler.Error](err); ok {
		return &codegen.Error{File: fault.File, Line: fault.Line, Column: fault.Column, Message: fault.Message, Text: fault.Context()}
	}
	return err
}
