// Package resolve goes through the command line as GNU ld does, takes the members
// and libraries that are needed, and decides which definition each name means.
package resolve

import (
	"debug/elf"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/linker/internal/load"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// Request is what a link starts from.
type Request struct {
	Options ldflags.Resolving
	Memory  ldflags.Memory
	CPUs    []*obj.CPU
	Missing Supplier // may be nil
	Runtime ldflags.RuntimePart
}

// Supplier returns objects for those of the undefined symbols that it knows.
type Supplier func(pr *Program, symbols []string) ([]ldflags.Input, error)

// Hooks are a CPU's part in this phase. Each is optional.
type Hooks struct {
	// DefaultScript gives one in the place of the usual one.
	DefaultScript func(*Program) string
	// MergeABIs checks that the objects suit each other, and sets [Program.Flags].
	// It may drop the notes that it merges, by clearing Live.
	MergeABIs func(*Program) error
	// StudyCode gathers what later hooks need to know of the code as it was compiled.
	StudyCode func(*Program)
}

// Program is the files of a link, with each name resolved.
type Program struct {
	*obj.Job
	Request
	Objects   []*obj.Object  // in link order
	Libraries []*obj.Library // those that the loader will bring in
	Scripts   []*script.Script
	Files     []string // the paths of all that was read
	Symbols   obj.SymbolTable
	// LeftToRuntime are the names after -l that Missing stands for.
	LeftToRuntime []string
	Versioned     []VersionedSymbol
	Entry         *obj.Symbol // nil if there is none
	// SectionCount is one more than the last ID of the objects' sections.
	SectionCount int
	// Twins gives, for debug information that went with its group, the copy that is kept.
	Twins   map[*obj.Section]*obj.Section
	Startup startupTables
	// Undefined are the names for whose lack the link has failed.
	Undefined []string

	Flags          uint32 // e_flags of the output
	OutputFormat   Format
	HasOwnScript   bool // a script with SECTIONS replaces the default one
	IsDynamic      bool // a loader reads the output
	SelfRelocating bool
	Interpreter    string

	progress
}

// progress is how far the command line has been gone through.
type progress struct {
	loader                         *load.Loader
	namedFiles                     script.FileNames // those that have been asked for, and not just read ahead
	searchDirs                     []string
	firstImplicit                  int // the index of the first script that posed as an input
	librariesNamed, librariesTaken int
	librariesOpened                int // how many have had their own dependencies opened
	lookingBack                    bool
	versionUses                    []*obj.Symbol // references to "name@VERSION"
	lazy                           []lazyFile    // each time that one is named
	openGroups                     []int         // indexes into lazy
	scriptNest, scriptsRun         int
	redirects                      map[*obj.Symbol]*obj.Symbol // of --wrap
	twins                          map[twinKey]*obj.Section
	duplicates                     []duplicate
	checked                        bool // the uses outside objects have been looked at
}

// Read resolves the inputs, and so learns the CPU.
func Read(loader *load.Loader, request Request) (*Program, error) {
	pr := &Program{Job: loader.Job, Request: request, Symbols: loader.NewSymbolTable(),
		Twins: map[*obj.Section]*obj.Section{}}
	pr.loader = loader
	if err := pr.readInputs(); err != nil {
		return nil, err
	}
	return pr, pr.completeInputs()
}

// Complete adds what depends on the CPU: relocations, the default script and the ABI.
func (pr *Program) Complete(hooks Hooks) error {
	if !pr.Relocatable {
		pr.makeStartupTables()
	} else if err := pr.preparePartial(); err != nil {
		return err
	}
	if err := pr.readRelocs(); err != nil {
		return err
	}
	if err := pr.addDefaultScript(hooks.DefaultScript); err != nil {
		return err
	}
	if err := pr.chooseKind(); err != nil {
		return err
	}
	if hooks.MergeABIs != nil {
		if err := hooks.MergeABIs(pr); err != nil {
			return err
		}
	}
	if hooks.StudyCode != nil {
		hooks.StudyCode(pr)
	}
	return nil
}

// readRelocs also numbers the sections.
func (pr *Program) readRelocs() error {
	firstID := make([]int, len(pr.Objects))
	pr.SectionCount = 1
	for i, o := range pr.Objects {
		firstID[i], pr.SectionCount = pr.SectionCount, pr.SectionCount+len(o.Sections)
	}
	return pr.Each(len(pr.Objects), func(i int) (err error) {
		o, count := pr.Objects[i], 0
		for n, s := range o.Sections {
			s.ID = obj.SectionID(firstID[i] + n)
			count += pr.loadedRelocs(s)
		}
		room := obj.Plain[obj.Reloc](pr.Job, count)
		for _, s := range o.Sections {
			if n := pr.loadedRelocs(s); n > 0 && err == nil {
				s.Relocs, err = pr.AppendRelocs(room[:0:n], s)
				room = room[n:]
			}
		}
		return err
	})
}

// loadedRelocs counts the relocations of a section that is live and loaded.
func (pr *Program) loadedRelocs(s *obj.Section) int {
	if s.RelocsIn == 0 || !s.Live || !s.Allocated() {
		return 0
	}
	h := &s.Object.File.Headers[s.RelocsIn]
	return int(h.Size / pr.RelocSize(h.Type == elf.SHT_RELA))
}

// Lookup returns the global symbol of a name, or nil.
func (pr *Program) Lookup(name string) *obj.Symbol { return pr.Symbols.Find(obj.Hash(name)) }

func (pr *Program) Intern(name string) *obj.Symbol { return pr.Symbols.Intern(obj.Hash(name)) }

// Defines reports whether an input or a script defines a name.
func (pr *Program) Defines(name string) bool {
	sym := pr.Lookup(name)
	return sym != nil && (sym.Kind != obj.Undefined || sym.Has(obj.Scripted|obj.Offered))
}

// LiveSections returns the objects' live sections that satisfy wanted, in link order.
func (pr *Program) LiveSections(wanted func(*obj.Section) bool) []*obj.Section {
	const mostBatches = 64
	return obj.Gather(pr.Job, pr.Objects, len(pr.Objects)/mostBatches+1,
		func(found []*obj.Section, objects []*obj.Object) []*obj.Section {
			for _, o := range objects {
				for _, s := range o.Sections {
					if s.Live && wanted(s) {
						found = workspace.Push(found, s)
					}
				}
			}
			return found
		})
}
