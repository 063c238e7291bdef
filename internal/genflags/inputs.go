package genflags

// The files of a command line.

import (
	"bytes"
	"debug/elf"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/linker"
)

// Load reads files with read, which is like cli.ReadInput. It parses those
// that are IR for a target, and leaves objects and archives for the linker.
func Load(files []string, target string, read func(file string) ([]byte, error)) (modules []*codegen.Module, objects []linker.Input, err error) {
	for _, file := range files {
		data, err := read(file)
		if err != nil {
			return nil, nil, err
		}
		if file == "-" {
			file = "<stdin>"
		}
		if isForLinker(data) {
			objects = append(objects, linker.Input{Name: file, Data: data})
			continue
		}
		module, err := codegen.Parse(file, data, target)
		if err != nil {
			return nil, nil, err
		}
		modules = append(modules, module)
	}
	return modules, objects, nil
}

func isForLinker(data []byte) bool {
	return bytes.HasPrefix(data, []byte(elf.ELFMAG)) || bytes.HasPrefix(data, []byte("!<arch>\n")) || bytes.HasPrefix(data, []byte("!<thin>\n"))
}

// LibraryArguments returns the linker's arguments for -l. There are none for what either C library brings.
func LibraryArguments(name string) []string {
	if library, ok := ldflags.RuntimeLibraries[name]; ok && !library.IsCXX {
		return nil
	}
	return []string{"-l", name}
}
