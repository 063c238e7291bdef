package runtime

// What a program's objects ask of the runtime.

import (
	"bytes"
	"cmp"
	"debug/elf"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

// A survey is what some objects say of themselves.
type survey struct {
	// recorded are the options of those that cmodel compiled.
	recorded []models.Options
	// foreign are the others.
	foreign     []*elf.File
	first       *elf.File
	threadLocal bool
	// smallData says that one has a section for it. constantsArea says so of the small constants
	// of PowerPC's embedded ABI, and foreignConstants that another compiler's code may count on r2 for them.
	smallData, constantsArea, foreignConstants bool
	files                                      []*elf.File
	// unknown says that some input is no object.
	unknown bool
}

func surveyOf(objects []linker.Input) (s survey) {
	for _, object := range objects {
		f, err := elf.NewFile(bytes.NewReader(object.Data))
		if err != nil {
			s.unknown = true
			continue
		}
		s.first, s.files = cmp.Or(s.first, f), append(s.files, f)
		var records []byte
		hasConstants := false
		for _, section := range f.Sections {
			s.threadLocal = s.threadLocal || section.Flags&elf.SHF_TLS != 0
			if section.Size > 0 && (strings.HasPrefix(section.Name, ".sdata") || strings.HasPrefix(section.Name, ".sbss")) {
				s.smallData, hasConstants = true, hasConstants || strings.HasPrefix(section.Name, ".sdata2")
			}
			if section.Name == sitetab.OptionsSection {
				records, _ = section.Data()
			}
		}
		s.constantsArea = s.constantsArea || hasConstants
		if len(records) == 0 {
			s.foreign, s.foreignConstants = append(s.foreign, f), s.foreignConstants || hasConstants
		}
		for record := range strings.FieldsFuncSeq(string(records), func(c rune) bool { return c == 0 }) {
			_, options := sitetab.ParseOptions(record)
			s.recorded = append(s.recorded, options)
		}
	}
	return s
}

// CanMove reports whether cmodel compiled all of the objects, and as
// position-independent code.
func CanMove(objects []linker.Input) bool {
	s := surveyOf(objects)
	isFixed := func(o models.Options) bool { return o.Position == models.Fixed }
	return len(s.recorded) > 0 && len(s.foreign) == 0 && !s.unknown && !slices.ContainsFunc(s.recorded, isFixed)
}

// options returns those under which code suits every object: the largest model
// and the oldest CPU. Where the objects differ on small data, the linker chooses.
func (s *survey) options(t *models.Target, p *Platform) models.Options {
	o := t.Defaults(models.Large)
	o.SmallData = 0
	cpus := t.CPUs()
	for i, other := range s.recorded {
		other.Size, other.CPU = cmp.Or(other.Size, models.Large), cpus[max(slices.Index(cpus, other.CPU), 0)]
		if i == 0 {
			o.Size, o.CPU, o.SmallData = other.Size, other.CPU, other.SmallData
		}
		if other.SmallData != o.SmallData || other.Size != o.Size {
			o.SmallData = models.AutoSmallData
		}
		o.Size, o.SoftFloat = max(o.Size, other.Size), o.SoftFloat || other.SoftFloat
		o.EABI, o.LeadingUnderscore = o.EABI || other.EABI, o.LeadingUnderscore || other.LeadingUnderscore
		o.CPU = cpus[min(slices.Index(cpus, o.CPU), slices.Index(cpus, other.CPU))]
	}
	if p.suit != nil {
		for _, f := range s.foreign {
			p.suit(&o, f)
		}
	}
	return o
}
