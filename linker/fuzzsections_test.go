package linker_test

// The tables that the linker reads and rewrites, each fuzzed inside an object that is otherwise sound.

import (
	"bytes"
	"debug/elf"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

// compiledSeeds returns a small object for each CPU, with sites that shrink, unwind tables and debug information.
func compiledSeeds(t testing.TB) (objects [][]byte) {
	for _, target := range codegen.Targets() {
		module, err := codegen.Parse("seed.ll", read(t, "testdata/fuzzseed.ll"), target)
		require.NoError(t, err)
		var object bytes.Buffer
		_, err = module.Compile(t.Context(), &object, codegen.Options{Format: asmout.Object, Model: models.Large})
		require.NoError(t, err)
		objects = append(objects, object.Bytes())
	}
	return objects
}

// A table is a section of a sound object.
type table struct {
	object []byte
	file   *elffile.File
	index  int
}

// replaced returns the object with other contents in the section.
func (s table) replaced(contents []byte) []byte {
	header := s.file.Headers[s.index]
	header.Offset, header.Size = uint64(len(s.object)), uint64(len(contents))
	object := slices.Concat(s.object, contents)
	s.file.At(object[s.file.SectionsAt+uint64(s.index)*s.file.SectionSize():]).Section(header)
	return object
}

var tableModes = [][]string{{"--eh-frame-hdr", "--verify"}, {"--gc-sections", "--icf=all"}, {"-r"}, {"--emit-relocs"}}

func fuzzTables(f *testing.F, prefixes ...string) {
	var tables []table
	for _, object := range compiledSeeds(f) {
		file, err := elffile.Read(object)
		require.NoError(f, err)
		for i := range file.Headers {
			name := file.SectionName(&file.Headers[i])
			hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
			if file.Headers[i].Type == elf.SHT_NOBITS || !slices.ContainsFunc(prefixes, hasPrefix) {
				continue
			}
			s, contents := table{object, file, i}, file.Contents(&file.Headers[i])
			for _, mode := range tableModes {
				require.True(f, survive(f, mode, linker.Input{Name: name, Data: s.replaced(contents)}), name)
			}
			f.Add(contents, uint8(len(tables)), uint8(0))
			tables = append(tables, s)
		}
	}
	require.NotEmpty(f, tables)
	f.Fuzz(func(t *testing.T, contents []byte, which, mode uint8) {
		object := tables[int(which)%len(tables)].replaced(contents)
		survive(t, tableModes[int(mode)%len(tableModes)], linker.Input{Name: "fuzzed.o", Data: object})
	})
}

func FuzzSiteTable(f *testing.F) { fuzzTables(f, sitetab.Section, sitetab.OptionsSection) }

func FuzzUnwindTables(f *testing.F) { fuzzTables(f, ".eh_frame", ".debug_frame", ".gcc_except_table") }

func FuzzLineTables(f *testing.F) {
	fuzzTables(f, ".debug_line", ".debug_info", ".debug_abbrev", ".debug_loc", ".debug_r", ".debug_addr")
}
