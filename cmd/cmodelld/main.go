// Cmodelld links ELF objects, archives and shared libraries. It takes GNU ld's
// command line, and can stand in for it under gcc and clang.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/cmodelgen/cmodel/cmd/internal/linkout"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/lto"
	"github.com/cmodelgen/cmodel/internal/runtime"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	cli.DeferCollectionUntil(1 << 30) // a link keeps nearly all that it allocates
	var config ldflags.Config
	command := ldflags.Command(&config)
	return command.Main(args, func() error {
		if config.ShowVersion {
			if fmt.Println(command.VersionLine()); len(config.Inputs) == 0 {
				return printScript(&config, args)
			}
		}
		ctx := context.Background()
		opts := linker.Options{Args: args, Warn: command.Warn}
		opts.Compile = lto.Compiler(ctx, codegen.Options{Workers: config.Workers}, command.Warn)
		var objects []linker.Input
		if config.Runtime > ldflags.NamedParts && config.Relocatable {
			return cli.Usagef("-r cannot go with --runtime; leave that for the final link")
		}
		if config.Runtime != ldflags.NoRuntime && !config.Relocatable {
			// As from cmodelgen --exe, the program relocates itself if it can. An explicit -no-pie overrides that.
			objects = readObjects(config.Inputs)
			opts.PIE = config.Runtime == ldflags.StartUp && !config.Shared && runtime.CanMove(objects)
			opts.Missing = supplyRuntime(ctx, &config)
		}
		files := linkout.Files{Config: &config}
		defer files.Close()
		files.Offer(&opts)
		result, err := linker.Link(ctx, nil, opts)
		if err != nil {
			if config.Runtime != ldflags.NoRuntime {
				runtime.Explain(err, objects)
			}
			return err
		}
		return files.Write(result)
	})
}

// supplyRuntime waits for the first request, by when the link has read the scripts that may name libraries.
func supplyRuntime(ctx context.Context, config *ldflags.Config) func(linker.Wanted) ([]linker.Input, error) {
	var supply func(linker.Wanted) ([]linker.Input, error)
	return func(wanted linker.Wanted) ([]linker.Input, error) {
		if supply == nil {
			part := config.Runtime
			for _, name := range wanted.Libraries {
				part = max(part, ldflags.RuntimeLibraries[name].Part)
			}
			supply = runtime.Missing(ctx, runtime.Config{
				NoStart: part < ldflags.StartUp, NoLibc: part < ldflags.CLibrary, Workers: config.Workers,
			})
		}
		return supply(wanted)
	}
}

// printScript answers a lone --verbose with the script that a link would use.
func printScript(config *ldflags.Config, args []string) error {
	if !config.PrintScript {
		return nil
	}
	host, _ := models.Host()
	result, err := linker.Link(context.Background(), nil, linker.Options{Args: args, Emulation: host.Name})
	if err == nil {
		_, err = fmt.Print(result.Report)
	}
	return err
}

func readObjects(inputs []ldflags.Input) (objects []linker.Input) {
	for _, in := range inputs {
		if in.Kind == ldflags.File || in.Kind == ldflags.Library {
			object := linker.Input{Name: in.Name}
			if info, err := os.Stat(in.Name); err == nil && info.Mode().IsRegular() {
				object.Data, _ = cli.ReadInput(in.Name) // the link reports a failure
			}
			objects = append(objects, object)
		}
	}
	return objects
}
