package resolve

// Finding files, and choosing the CPU by them.

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/load"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/script"
	"github.com/cmodelgen/cmodel/models"
)

// ReadText reads a script, or a list of symbols.
func (pr *Program) ReadText(path string) (string, error) {
	data, err := pr.loader.Read(path)
	pr.Files = append(pr.Files, path)
	if err := load.CheckEncoding(data); err != nil {
		return "", obj.FileError(path, err)
	}
	return string(data), err
}

// Locate finds a file that a script or -T names: as it stands, or else in one of dirs.
func (pr *Program) Locate(name string, dirs ...string) string {
	if name = load.Rooted(pr.Options.Sysroot, name); pr.loader.IsFile(name) || filepath.IsAbs(name) {
		return name
	}
	for _, dir := range slices.Concat(dirs, pr.searchDirs) {
		if path := filepath.Join(load.Rooted(pr.Options.Sysroot, dir), name); pr.loader.IsFile(path) {
			return path
		}
	}
	return name
}

// findLibrary searches for -lNAME, passing over libraries for other CPUs.
func (pr *Program) findLibrary(name string, static bool) (*load.Source, error) {
	passed, names := "", load.LibraryNames(name, static)
	for path, file := range pr.loader.Search(pr.Options.Sysroot, pr.searchDirs, names) {
		src := pr.sourceAt(path)
		if pr.loader.Load(src); pr.suits(src) {
			if o := src.Object; o != nil && o.Library != nil {
				o.Member = file // the loader will search for it too
			}
			return src, nil
		}
		passed += fmt.Sprintf("\n  %s is for another CPU", path)
	}
	if len(pr.searchDirs) == 0 {
		return nil, obj.Errorf(nil, "cannot find -l%s: no folder to search was given with -L", name)
	}
	return nil, obj.Errorf(nil, "cannot find -l%s: looked for %s in %s%s", name, strings.Join(names, " and "),
		strings.Join(pr.searchDirs, ", "), passed)
}

func (pr *Program) suits(src *load.Source) bool {
	data := src.Data
	if src.Archive != nil {
		data = src.Archive.First()
	}
	if pr.CPU == nil || !elffile.IsELF(data) {
		return true
	}
	h, err := elffile.ReadHeader(data)
	return err != nil || h.Machine == pr.CPU.Machine && h.Format == pr.Format
}

func (pr *Program) sourceAt(path string) *load.Source {
	pr.namedFiles.Add(path)
	return pr.loader.SourceAt(path)
}

// chooseTarget acts on -m.
func (pr *Program) chooseTarget() error {
	name := pr.Options.Emulation
	if name == "" {
		return nil
	}
	var known []string
	for _, t := range pr.CPUs {
		if slices.Contains(t.Emulations, name) || t.Name == name {
			pr.SetCPU(t)
			return nil
		}
		known = append(known, t.Emulations...)
	}
	return cli.Usagef("-m %s is not supported; the emulations are %s", name, strings.Join(known, ", "))
}

// checkCPU lets the first object choose the target, and holds the others to it.
func (pr *Program) checkCPU(o *obj.Object) error {
	h := &o.File.Header
	cpu := func() string { return fmt.Sprintf("%s (%s)", strings.TrimPrefix(h.Machine.String(), "EM_"), h.Format) }
	if pr.CPU == nil {
		for _, t := range pr.CPUs {
			if t.Machine == h.Machine && t.Format == h.Format && (t.Accepts == nil || t.Accepts(h.Flags)) {
				pr.SetCPU(t)
				return nil
			}
		}
		return obj.Errorf(o, "it is for %s, which is not supported", cpu())
	}
	if h.Machine != pr.CPU.Machine || h.Format != pr.Format {
		return obj.Errorf(o, "it is for %s, but the link is for %s (%s); compile it for that target", cpu(),
			pr.CPU.Name, pr.Format)
	}
	return nil
}

// takeCPUFromArchives serves a link that has taken no object yet.
func (pr *Program) takeCPUFromArchives() error {
	for _, file := range pr.lazy {
		if ar := file.archive; pr.CPU == nil && ar != nil && len(ar.Index) > 0 {
			m := pr.loader.Fetch(ar, ar.Index[0].Member)
			if m.Err != nil {
				return m.Err
			}
			return pr.checkCPU(m.Object)
		}
	}
	return nil
}

// impliedCPU serves inputs that are for none: it is that of the output format, or else the host's.
func (pr *Program) impliedCPU() *obj.CPU {
	format := pr.formatName()
	i := slices.IndexFunc(pr.CPUs, func(t *obj.CPU) bool { return slices.Contains(t.BFDNames, format) })
	if host, _ := models.Host(); i < 0 {
		i = slices.IndexFunc(pr.CPUs, func(t *obj.CPU) bool { return t.Name == host.Name })
	}
	return pr.CPUs[i]
}

// FileNames returns those by which a script may mean a file of the link.
func (pr *Program) FileNames() script.FileNames {
	names := script.FileNames{}
	for _, o := range pr.Objects {
		names.Add(o.Archive)
		names.Add(o.Member)
	}
	for _, file := range pr.lazy {
		if file.library != nil {
			names.Add(file.library.Object.Name)
		} else {
			names.Add(file.archive.Name)
		}
	}
	return names
}
