// Package linkout writes the files and reports that a link's command line asks for.
package linkout

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/linker"
)

// Files are those of one link.
type Files struct {
	Config *ldflags.Config
	draft  *cli.Draft
}

func (f *Files) output() string { return cmp.Or(f.Config.Output, "a.out") }

// Offer lets a link write straight into the file.
func (f *Files) Offer(opts *linker.Options) {
	// A small file does not repay mapping, and a huge one is mostly zeros that should take no disk.
	const least, most = 1 << 20, 1 << 30
	private.Of(opts).Room = func(size int) []byte {
		if f.Close(); size < least || size > most {
			return nil
		}
		if f.draft = cli.NewDraft(f.output(), cli.ProgramFile, size); f.draft == nil {
			return nil
		}
		return f.draft.Bytes
	}
}

// Close removes what a link that failed has written.
func (f *Files) Close() {
	if f.draft != nil {
		f.draft.Discard()
		f.draft = nil
	}
}

// Write writes the output last, so that it exists only if all else went well.
func (f *Files) Write(result *linker.Result) error {
	config, output := f.Config, f.output()
	mapFile := config.MapFile
	if info, err := os.Stat(mapFile); err == nil && info.IsDir() {
		mapFile = filepath.Join(mapFile, filepath.Base(output)+".map")
	}
	var printed string
	texts := map[string]string{mapFile: result.Map}
	if config.DependencyFile != "" {
		texts[config.DependencyFile] = makeRule(output, result.Files)
	}
	if delete(texts, ""); config.PrintMap {
		printed = result.Map
	}
	if err := cli.CheckOutput(output, result.Files); err != nil {
		return err
	}
	for name, text := range texts {
		if err := cli.CheckOutput(name, result.Files); err != nil {
			return err
		}
		if err := cli.WriteBytes(name, cli.DataFile, []byte(text)); err != nil {
			return err
		}
	}
	if printed += result.Report; printed != "" {
		if err := cli.WriteBytes("-", cli.DataFile, []byte(printed)); err != nil {
			return err
		}
	}
	if f.draft != nil {
		return f.draft.Publish()
	}
	if config.Relocatable {
		return cli.WriteBytes(output, cli.DataFile, result.Output)
	}
	return cli.WriteBytes(output, cli.ProgramFile, result.Output)
}

// makeRule has an empty rule for each input too, so that make survives its removal.
func makeRule(output string, inputs []string) string {
	escape := strings.NewReplacer(" ", `\ `, "#", `\#`, "$", "$$").Replace
	var rule, empty strings.Builder
	for _, input := range inputs {
		rule.WriteString(" \\\n  " + escape(input))
		empty.WriteString("\n" + escape(input) + ":\n")
	}
	return escape(output) + ":" + rule.String() + "\n" + empty.String()
}
