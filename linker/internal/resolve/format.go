package resolve

// What kind of output the link makes.

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// Format is as --oformat spells it.
type Format string

const (
	ELF      Format = ""
	Binary   Format = "binary"
	IntelHex Format = "ihex"
	SRecord  Format = "srec"
	TOS      Format = "tos"
	Hunk     Format = "hunk"
	PSEXE    Format = "psexe"
	DOL      Format = "dol"
)

// consoles has the formats that one machine loads: its CPU, and where a program starts by default.
var consoles = map[Format]struct {
	cpu  string
	base uint64
}{TOS: {"m68k", 0}, Hunk: {"m68k", 0}, PSEXE: {"mipsel", 0x80010000}, DOL: {"powerpc", 0x80004000}}

// IsRebased reports whether a loader that knows only a list of pointers chooses the program's address.
func (pr *Program) IsRebased() bool { return pr.OutputFormat == TOS || pr.OutputFormat == Hunk }

// IsImage reports whether the output is a ROM image or a console's program, rather than ELF.
func (pr *Program) IsImage() bool { return pr.OutputFormat != ELF }

// formatName is that of --oformat or a script.
func (pr *Program) formatName() string {
	name := pr.Options.Format
	for _, s := range pr.Scripts {
		if name != "" || len(s.Formats) == 0 {
			continue
		}
		switch {
		case len(s.Formats) != 3 || pr.CPU == nil:
			name = s.Formats[0]
		case pr.BigEndian:
			name = s.Formats[1]
		default:
			name = s.Formats[2]
		}
	}
	return name
}

func (pr *Program) chooseFormat() (Format, error) {
	name := pr.formatName()
	switch format := Format(name); {
	case slices.Contains([]Format{ELF, Binary, IntelHex, SRecord}, format):
		return format, nil
	case consoles[format].cpu == pr.CPU.Name:
		pr.PIE = false // the format says where the program goes, or how to move it
		return format, nil
	case consoles[format].cpu != "":
		return "", obj.Errorf(nil, "the output format %s is for %s, not %s", name, consoles[format].cpu, pr.CPU.Name)
	case slices.Contains(pr.CPU.BFDNames, name):
		return ELF, nil
	}
	names := slices.Clone(pr.CPU.BFDNames)
	for _, format := range slices.Sorted(maps.Keys(consoles)) {
		if consoles[format].cpu == pr.CPU.Name {
			names = append(names, string(format))
		}
	}
	return "", obj.Errorf(nil, "the output format %s does not suit %s; the formats are %s, binary, ihex and srec",
		name, pr.CPU.Name, strings.Join(names, ", "))
}

func (pr *Program) chooseKind() error {
	c := &pr.Options
	start := pr.Lookup(obj.RelrSymbol)
	usesLibraries := slices.ContainsFunc(pr.Libraries, func(lib *obj.Library) bool { return lib.IsListed })
	pr.SelfRelocating = pr.PIE && !usesLibraries && (pr.IsImage() || start != nil && start.Has(obj.Mentioned))
	pr.IsDynamic = pr.PIC() && !pr.SelfRelocating || usesLibraries
	switch {
	case pr.IsDynamic && pr.IsImage():
		return obj.Errorf(nil, "a ROM image cannot be a shared object or use one; link with -static")
	case pr.Shared && pr.CPU.PLT == nil:
		return obj.Errorf(nil, "shared objects are not supported for %s", pr.CPU.Name)
	case pr.IsDynamic && !pr.Shared && !c.NoInterpreter:
		pr.Interpreter = cmp.Or(c.Interpreter, pr.CPU.Interpreter)
	}
	return nil
}

// IsStaticPIE reports whether the program's own code relocates its GOT, and so runs for a while without.
func (pr *Program) IsStaticPIE() bool { return pr.PIE && pr.Interpreter == "" }

// MayLackLoader reports whether the output may start with nothing but its bytes
// at their load addresses. An ELF file does if it goes through objcopy, so that
// holds of any whose layout the user chose, unless it leaves room for headers.
func (pr *Program) MayLackLoader() bool {
	_, placed := pr.Memory.SectionStarts[".text"]
	forLoader := false
	for _, s := range pr.Scripts {
		placed = placed || s.HasSections
		s.Walk(func(statement script.Statement) {
			for _, e := range script.ExpressionsOf(statement) {
				forLoader = forLoader || e != nil && e.Has("SIZEOF_HEADERS")
			}
		})
	}
	return pr.IsImage() || placed && !forLoader || pr.statesLoadAddress()
}

func (pr *Program) statesLoadAddress() (found bool) {
	for _, s := range pr.Scripts {
		found = found || slices.ContainsFunc(s.Segments, func(p *script.Segment) bool { return p.At != nil })
		s.Walk(func(statement script.Statement) {
			if section, ok := statement.(*script.Section); ok {
				found = found || section.At != nil || section.LoadRegion != ""
			}
		})
	}
	return found
}

func (pr *Program) ImageBase() uint64 {
	switch {
	case pr.Memory.ImageBase != nil:
		return *pr.Memory.ImageBase
	case pr.PIC():
		return 0
	case consoles[pr.OutputFormat].cpu != "":
		return consoles[pr.OutputFormat].base
	}
	return pr.CPU.ImageBase
}

// SeparatesCode reports whether code shares no page with data, which could then be run.
func (pr *Program) SeparatesCode() bool {
	policy := pr.Memory.SeparateCode
	return policy == ldflags.Allow || policy == ldflags.Default && pr.CPU.SeparateCode
}

// Paged reports whether a loader maps the output page by page.
func (pr *Program) Paged() bool { return !pr.Memory.Unpaged && !pr.IsImage() && pr.PageSize() > 1 }

func (pr *Program) PageSize() uint64 { return cmp.Or(pr.Memory.MaxPageSize, pr.CPU.PageSize, 1) }

func (pr *Program) CommonPageSize() uint64 {
	const usual = 4096
	return min(cmp.Or(pr.Memory.CommonPageSize, usual), pr.PageSize())
}
