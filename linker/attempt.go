package linker

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/linker/internal/load"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/resolve"
)

// Link links the inputs, followed by any that opts.Args name.
func Link(ctx context.Context, inputs []Input, opts Options) (*Result, error) {
	config, err := configure(inputs, opts)
	if err != nil {
		return nil, err
	}
	first := attempt(ctx, config, opts)
	// A script or a field in data may have needed the given order.
	if first.ordered && faultOfLayout(first.err) != nil {
		config.OrderForReach = ldflags.Forbid
		first = attempt(ctx, config, opts)
	}
	// Deleting bytes can lengthen a distance, or break what a script relies on.
	if cause := faultOfLayout(first.err); cause != nil && first.shrunk && config.Relax != ldflags.Forbid {
		config.Relax = ldflags.Forbid
		if second := attempt(ctx, config, opts); second.err == nil {
			reason, _, _ := strings.Cut(cause.Message, "\n")
			second.warnings = append(second.warnings, "linked without relaxation, because with it: "+reason)
			first = second
		}
	}
	for _, warning := range first.warnings {
		if opts.Warn != nil && !config.NoWarnings {
			opts.Warn(warning)
		}
	}
	if first.err == nil && config.FatalWarnings && !config.NoWarnings && len(first.warnings) > 0 {
		return nil, &Error{Message: "--fatal-warnings makes this warning an error: " + first.warnings[0]}
	}
	return first.result, first.err
}

// faultOfLayout returns the cause of a failure if another layout may cure it. No other is hidden by trying again.
func faultOfLayout(err error) *Error {
	if cause, ok := errors.AsType[*Error](err); ok && (cause.Kind == OutOfReach || cause.Kind == NoRoom) {
		return cause
	}
	return nil
}

func configure(inputs []Input, opts Options) (*ldflags.Config, error) {
	c := &ldflags.Config{
		General:   ldflags.General{PIE: opts.PIE, Workers: max(opts.Workers, 0)},
		Resolving: ldflags.Resolving{Inputs: inMemory(inputs), Emulation: opts.Emulation, Format: string(opts.Format)},
		Placing:   ldflags.Placing{GCSections: opts.GCSections},
	}
	if opts.NoRelax {
		c.Relax = ldflags.Forbid
	}
	command := ldflags.Command(c)
	command.Stdout, command.Stderr = io.Discard, io.Discard
	return c, command.Parse(opts.Args)
}

func inMemory(inputs []Input) []ldflags.Input {
	converted := make([]ldflags.Input, len(inputs))
	for i, in := range inputs {
		if converted[i] = (ldflags.Input{Name: in.Name, Data: in.Data}); in.Data == nil {
			converted[i].Data = []byte{}
		}
	}
	return converted
}

// outcome is a link's, and holds nothing that points into its input files.
type outcome struct {
	result   *Result
	err      error
	warnings []string
	shrunk   bool
	ordered  bool
}

func attempt(ctx context.Context, config *ldflags.Config, opts Options) outcome {
	job := obj.NewJob(ctx, config.General, config.CPUOptions)
	job.Warnings = slices.Clone(config.Warnings)
	loader := load.New(job, compiler(config, opts.Compile))
	defer loader.Close()
	found := private.Of(&opts).Survey
	k := link{config: config, missing: askFor(opts.Missing), surveyed: found != nil, room: private.Of(&opts).Room}
	k.mayOrder = opts.OrderForReach || config.Runtime != ldflags.NoRuntime
	err := obj.Protect(func() error { return k.run(loader) })
	shrunk := k.sites != nil && k.sites.Shrunk
	if err != nil {
		if found != nil && k.program != nil {
			found.Undefined = k.program.Undefined
		}
		return outcome{nil, exported(err), job.Warnings, shrunk, k.ordered}
	}
	result := &Result{Output: k.output, Report: job.Report.String(), Map: k.linkMap}
	seen := map[string]bool{}
	result.Files = slices.DeleteFunc(k.program.Files, func(path string) (again bool) {
		again, seen[path] = seen[path], true
		return again
	})
	for o := range k.routes.Occupied {
		result.Sections = append(result.Sections, Section{
			Name: o.Name, Addr: o.Addr, LoadAddr: o.LoadAddr, Size: o.Size,
			Writable: o.Writable(), Executable: o.Flags&elf.SHF_EXECINSTR != 0, Zeroed: o.Zeroed(),
		})
	}
	if found != nil && k.sites != nil {
		k.sites.Survey(found)
	}
	return outcome{result, nil, job.Warnings, shrunk, k.ordered}
}

// compiler adapts [Options.Compile], which may be nil.
func compiler(c *ldflags.Config, compile func(Bitcode) ([]byte, error)) load.Compiler {
	if compile == nil {
		return nil
	}
	return func(name string, bitcode []byte) ([]byte, error) {
		return compile(Bitcode{Input{name, bitcode}, c.Shared, c.PIE, c.PluginOptions})
	}
}

// askFor adapts [Options.Missing], which may be nil.
func askFor(missing func(Wanted) ([]Input, error)) resolve.Supplier {
	if missing == nil {
		return nil
	}
	return func(pr *resolve.Program, symbols []string) ([]ldflags.Input, error) {
		wanted := Wanted{
			Symbols: symbols, Target: pr.CPU.Name, PIC: pr.PIC(), Format: Format(pr.OutputFormat),
			MayLackLoader: pr.MayLackLoader(), Defined: pr.Defines, Libraries: pr.LeftToRuntime,
		}
		for _, o := range pr.Objects {
			if o.File.Data != nil {
				wanted.Objects = append(wanted.Objects, Input{o.Name, o.File.Data})
			}
		}
		found, err := missing(wanted)
		return inMemory(found), err
	}
}

// exported replaces the internal errors in err by Errors.
func exported(err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var causes []error
		for _, cause := range joined.Unwrap() {
			causes = append(causes, exported(cause))
		}
		if len(causes) == 1 {
			return causes[0]
		}
		return errors.Join(causes...)
	}
	if e, ok := errors.AsType[*obj.Error](err); ok {
		return &Error{ErrorKind(e.Kind), e.File, e.Line, e.Column, e.Symbol, fmt.Sprint(err)}
	}
	return err
}
