// Package importorder holds the test that keeps the packages in layers.
package importorder

import (
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

const module = "github.com/cmodelgen/cmodel"

// layers lists the product's main folders. A package may depend on its own
// folder and on lower rows, also by way of the helpers in internal.
var layers = [][]string{
	{"cmd"},
	{"sizes"},
	{"."},
	{"codegen", "linker"},
	{"asmout"},
	{"internal/assembler"},
	{"sched"},
	{"models"},
	{"isa"},
}

// unlayered are the folders of what is no part of the product, and of its helpers.
var unlayered = []string{"conformance", "examples", "internal"}

var cpuFolders = []string{"aarch64", "h8300", "m68k", "mips", "powerpc", "x86"}

// stages lists, inside a part of the product, the folders that come one after
// another. None may depend on a later one.
var stages = [][]string{
	{
		"codegen/internal/debug/di", "codegen/internal/debug/dwarf", "codegen/internal/ssa", "codegen/internal/front",
		"codegen/internal/machine", "codegen/internal/debug/track", "codegen/internal/cpu",
	},
	{
		"linker/internal/archive", "linker/internal/script", "linker/internal/debuginfo", "linker/internal/rom",
		"linker/internal/console",
		"linker/internal/obj", "linker/internal/load", "linker/internal/resolve", "linker/internal/bind",
		"linker/internal/merge", "linker/internal/offsets", "linker/internal/place", "linker/internal/window",
		"linker/internal/fold", "linker/internal/tables", "linker/internal/layout", "linker/internal/reach",
		"linker/internal/refit", "linker/internal/relax", "linker/internal/order", "linker/internal/image",
		"linker/internal/output", "linker/internal/partial", "linker/internal/cpu",
	},
}

// registries are the files that list the CPUs. Any other file may import a CPU's
// packages only if its own path names that CPU.
var registries = []string{"codegen/cpus.go", "linker/targets.go", "internal/target/target.go"}

// reserved maps packages to the only product folders that may import them.
var reserved = map[string][]string{
	"internal/dev": nil,
	"os/exec":      {"cmd/internal/driver"},
	"runtime/cgo":  nil,
	"testing":      nil,
}

// A graph maps each package of the module to its imports. The module's own
// packages go by their folders.
type graph map[string][]string

func within(pkg, folder string) bool {
	return pkg == folder || strings.HasPrefix(pkg, folder+"/")
}

func indexOf(pkg string, folders []string) int {
	return slices.IndexFunc(folders, func(folder string) bool { return within(pkg, folder) })
}

// layerOf returns a package's main folder and row, or -1 if it is in no layer.
func layerOf(pkg string) (top string, row int) {
	for row, folders := range layers {
		if i := indexOf(pkg, folders); i >= 0 {
			return folders[i], row
		}
	}
	return "", -1
}

// isPlaced reports whether the tables here say where a package belongs.
func isPlaced(pkg string) bool {
	if within(pkg, "codegen/internal") || within(pkg, "linker/internal") {
		return indexOf(pkg, slices.Concat(stages...)) >= 0
	}
	_, row := layerOf(pkg)
	return row >= 0 || indexOf(pkg, unlayered) >= 0
}

func cpuOf(pkg string) string {
	for part := range strings.SplitSeq(pkg, "/") {
		if slices.Contains(cpuFolders, part) {
			return part
		}
	}
	return ""
}

// imports returns what pkg imports, itself or through helpers in no layer.
func (g graph) imports(pkg string) []string {
	var all []string
	for _, imported := range g[pkg] {
		all = append(all, imported)
		if _, row := layerOf(imported); row < 0 {
			all = append(all, g.imports(imported)...)
		}
	}
	return all
}

// allowed reports whether a product package may import another.
func allowed(pkg, imported string) bool {
	for name, folders := range reserved {
		if within(imported, name) {
			return indexOf(pkg, folders) >= 0
		}
	}
	if a, b := cpuOf(pkg), cpuOf(imported); a != "" && b != "" && a != b {
		return false
	}
	for _, order := range stages {
		if own := indexOf(pkg, order); own >= 0 && indexOf(imported, order) > own {
			return false
		}
	}
	top, row := layerOf(pkg)
	importedTop, importedRow := layerOf(imported)
	return importedRow < 0 || importedRow > row || importedTop == top
}

func (g graph) faults() []string {
	var faults []string
	for _, pkg := range slices.Sorted(maps.Keys(g)) {
		if _, row := layerOf(pkg); row < 0 || !g.shipped(pkg) {
			continue
		}
		for _, imported := range g.imports(pkg) {
			if !allowed(pkg, imported) {
				faults = append(faults, fmt.Sprintf("%s imports %s", pkg, imported))
			}
		}
	}
	return faults
}

// shipped reports whether users can reach pkg. An internal package that only
// tests import is a test helper.
func (g graph) shipped(pkg string) bool {
	if !slices.Contains(strings.Split(pkg, "/"), "internal") {
		return true
	}
	for importer, imports := range g {
		if slices.Contains(imports, pkg) && g.shipped(importer) {
			return true
		}
	}
	return false
}

// mayNameCPU reports whether a file may import a package.
func mayNameCPU(file, imported string) bool {
	cpu := cpuOf(imported)
	return cpu == "" || strings.Contains(file, cpu) || slices.Contains(registries, file)
}

func folderOf(pkg string) string {
	if pkg == module {
		return "."
	}
	return strings.TrimPrefix(pkg, module+"/")
}

func TestImportsPointDown(t *testing.T) {
	repo, err := judge.RepoPath()
	require.NoError(t, err)
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports, Dir: repo}, "./...")
	require.NoError(t, err)
	g := graph{}
	for _, pkg := range loaded {
		require.Empty(t, pkg.Errors)
		folder := folderOf(pkg.PkgPath)
		assert.True(t, isPlaced(folder) || len(pkg.GoFiles) == 0, "%s is in no layer or stage", folder)
		for imported := range pkg.Imports {
			g[folder] = append(g[folder], folderOf(imported))
		}
	}
	require.Contains(t, g["internal/dev/corpus"], "internal/dev/judge")
	assert.Empty(t, g.faults())

	for _, pkg := range loaded {
		folder := folderOf(pkg.PkgPath)
		if !g.shipped(folder) || within(folder, "examples") {
			continue
		}
		for _, file := range pkg.GoFiles {
			syntax, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
			require.NoError(t, err)
			file = path.Join(folder, filepath.Base(file))
			for _, spec := range syntax.Imports {
				imported := folderOf(strings.Trim(spec.Path.Value, `"`))
				assert.True(t, mayNameCPU(file, imported), "%s is shared code, and imports %s", file, imported)
			}
		}
	}
}

func TestSharedCodeIsKnown(t *testing.T) {
	assert.False(t, mayNameCPU("codegen/internal/machine/regalloc/spill.go", "isa/mips"))
	assert.False(t, mayNameCPU("models/m68k.go", "isa/mips"))
	assert.True(t, mayNameCPU("models/mips_ladders.go", "isa/mips"))
}

func TestFaultsAreFound(t *testing.T) {
	g := graph{
		".":                         {"codegen", "linker"},
		"cmd/internal/driver":       {".", "os/exec"},
		"codegen":                   {"codegen/internal/cpu/mips", "internal/helper"},
		"codegen/internal/cpu/mips": {"isa/mips", "isa/m68k"},
		"internal/helper":           {"linker"},
		"isa/internal/isatest":      {"testing"},
		"linker":                    {"os/exec", "internal/dev/shapes"},
		"models":                    {"isa", "sched"},
	}
	assert.Equal(t, []string{
		"codegen imports linker",
		"codegen/internal/cpu/mips imports isa/m68k",
		"linker imports os/exec",
		"linker imports internal/dev/shapes",
		"models imports sched",
	}, g.faults())
	assert.False(t, isPlaced("linker/internal/unheard"))
	assert.False(t, isPlaced("unheard"))
}
