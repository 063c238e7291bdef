// Package load reads files in place, and parses objects, archives and shared
// libraries. It makes no choices, so files are loaded in parallel.
package load

import (
	"bytes"
	"debug/elf"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/object/bcfile"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/object/mapfile"
	"github.com/cmodelgen/cmodel/linker/internal/archive"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// Loader holds the files of a link.
type Loader struct {
	*obj.Job
	Compile Compiler // may be nil

	// sources and present are by path, and belong to the one goroutine that resolves.
	sources map[string]*Source
	present map[string]bool

	mu     sync.Mutex
	mapped [][]byte
}

// New returns a loader that holds no files.
func New(job *obj.Job, compile Compiler) *Loader {
	return &Loader{Job: job, Compile: compile, sources: map[string]*Source{}, present: map[string]bool{}}
}

// Compiler makes an object of LLVM bitcode.
type Compiler func(name string, bitcode []byte) ([]byte, error)

// Read returns the contents of a file, which last until Close.
func (ld *Loader) Read(path string) ([]byte, error) {
	data, mapped, err := mapfile.Read(path, obj.PlainRoom[byte](ld.Job))
	if err != nil {
		return nil, &obj.Error{File: path, Message: cli.FileError("read", path, err).Error()}
	}
	if mapped {
		ld.mu.Lock()
		defer ld.mu.Unlock()
		ld.mapped = append(ld.mapped, data)
	}
	return data, nil
}

// Close releases the input files. The names and contents of symbols and
// sections may not be used afterwards.
func (ld *Loader) Close() {
	ld.Abandon()
	const worthSharing = 64
	if len(ld.mapped) >= worthSharing { // Unmapping takes a lock, but giving up the pages does not.
		_ = obj.EachOf(ld.Job, ld.mapped, func(data []byte) error { mapfile.Release(data); return nil })
	}
	for _, data := range ld.mapped {
		mapfile.Unmap(data)
	}
	ld.mapped = nil
}

// Source is an input file, or a member of an archive.
type Source struct {
	Name   string
	Data   []byte
	OnDisk bool

	loading obj.Task
	Err     error
	Object  *obj.Object // one of these two, or neither for a script
	Archive *Archive
}

// Load reads and parses a file, as far as that can be done in parallel.
func (ld *Loader) Load(src *Source) { ld.Await(ld.loading(src)) }

// LoadAhead lets another worker do that.
func (ld *Loader) LoadAhead(src *Source) { ld.Expect(ld.loading(src)) }

func (ld *Loader) loading(src *Source) *obj.Task {
	if src.loading.Do == nil {
		src.loading.Do = func() { ld.load(src) }
	}
	return &src.loading
}

func (ld *Loader) load(src *Source) {
	if src.OnDisk {
		if src.Data, src.Err = ld.Read(src.Name); src.Err != nil {
			return
		}
	}
	var err error
	switch {
	case elffile.IsELF(src.Data):
		src.Object = &obj.Object{Name: src.Name, Member: src.Name}
		err = ld.parseELF(src.Object, src.Data)
	case bcfile.Is(src.Data):
		src.Object = &obj.Object{Name: src.Name, Member: src.Name}
		err = ld.parseBitcode(src.Object, src.Data)
	case archive.Is(src.Data):
		src.Archive, err = ld.openArchive(src.Name, src.Data)
	default:
		err = NotAScript(src.Name, src.Data)
	}
	if err != nil {
		src.Err = obj.FileError(src.Name, err)
	}
}

func (ld *Loader) parseELF(o *obj.Object, data []byte) (err error) {
	if o.File, err = elffile.ReadInto(data, obj.PlainRoom[elffile.Section](ld.Job)); err != nil {
		return err
	}
	switch o.File.Type {
	case elf.ET_REL:
		return ld.parseObject(o)
	case elf.ET_DYN:
		return ld.parseLibrary(o)
	}
	return errors.New("it is a finished program, not an object or a library")
}

func (ld *Loader) parseBitcode(o *obj.Object, bitcode []byte) error {
	if ld.Compile == nil {
		return errors.New("it is LLVM bitcode; compile it first, or set Options.Compile")
	}
	object, err := ld.Compile(o.Name, bitcode)
	if err != nil {
		return err
	}
	return ld.parseELF(o, object)
}

// NotAScript recognises what people pass by mistake.
func NotAScript(name string, data []byte) error {
	head := data[:min(len(data), 512)]
	switch ext, wrongEncoding := filepath.Ext(name), CheckEncoding(head); {
	case ext == ".ll":
		return errors.New("it is LLVM IR; compile it with cmodelgen -c first")
	case slices.Contains([]string{".c", ".cc", ".cpp", ".s", ".S", ".f90"}, ext):
		return errors.New("it is source code; compile it to an object first")
	case ext == ".o" && len(data) < len(elf.ELFMAG):
		return errors.New("the file is empty or truncated; build it again")
	case wrongEncoding != nil:
		return wrongEncoding
	case bytes.IndexByte(head, 0) >= 0:
		return errors.New("it is not an ELF object, an archive or a linker script; for raw data, " +
			"put -b binary before it")
	}
	return nil
}

// CheckEncoding refuses UTF-16, which PowerShell writes unasked.
func CheckEncoding(text []byte) error {
	if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) {
		return errors.New("it is UTF-16 text; save it as UTF-8")
	}
	return nil
}
