// Package h8300 links for the H8/300, and for the H8/300H and H8S in both modes.
//
// Short addresses reach the top page of memory with 8 bits, and 32 KiB at each end with 16.
// A call may go through a vector in the first 256 bytes. Programs are static, and
// the names of C have one more underscore.
//
// GNU as leaves a relocation on every branch, so under --relax its objects can
// be shortened without a site table. docs/h8300.md says what that assumes.
package h8300

import (
	"slices"

	"github.com/cmodelgen/cmodel/isa"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
	"github.com/cmodelgen/cmodel/linker/internal/cpu"
	"github.com/cmodelgen/cmodel/linker/internal/image"
	"github.com/cmodelgen/cmodel/linker/internal/layout"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/reach"
	"github.com/cmodelgen/cmodel/linker/internal/relax"
	"github.com/cmodelgen/cmodel/linker/internal/resolve"
	"github.com/cmodelgen/cmodel/linker/internal/tables"
	"github.com/cmodelgen/cmodel/models"
)

// mode is a CPU in one of its modes.
type mode struct {
	name string
	cpu  *isa.CPU
	// flags is the CPU's number, as e_flags has it.
	flags       uint32
	addressBits uint8
}

const cpuFlags = 0xff0000

var modes = []mode{
	{"h8300", h8.H8300, 0x800000, 16},
	{"h8300h", h8.H8300H, 0x810000, 24},
	{"h8300s", h8.H8S, 0x820000, 32},
	{"h8300hn", h8.H8300H, 0x830000, 16},
	{"h8300sn", h8.H8S, 0x840000, 16},
}

func (m *mode) isAdvanced() bool { return m.addressBits > 16 }

// wrap returns an address or a distance as the CPU sees it, with the upper half of memory negative.
func (m *mode) wrap(x int64) int64 { return x << (64 - m.addressBits) >> (64 - m.addressBits) }

// fromTop returns the usual spelling of the address that lies so far below the end of memory.
func (m *mode) fromTop(distance uint64) uint64 { return 1<<m.addressBits - distance }

// link is the state of one link.
type link struct {
	mode
	model   *models.Target
	vectors vectors
	traces  map[*obj.Section]*traces
}

// Targets returns a target for each CPU and mode.
func Targets() []*cpu.Target {
	var targets []*cpu.Target
	for _, m := range modes {
		targets = append(targets, m.target())
	}
	return targets
}

func (m mode) target() *cpu.Target {
	identity := obj.Identify("h8300h")
	model := *identity.Model
	model.Name, model.CPU, model.AddressBits = m.name, m.cpu, m.addressBits
	identity.Name, identity.Model, identity.Relocs = m.name, &model, relocs
	k := &link{mode: m, model: &model}
	return &cpu.Target{
		CPU: obj.CPU{
			Identity:   identity,
			Emulations: []string{m.name + "elf"},
			BFDNames:   []string{"elf32-h8300"},
			Accepts:    func(flags uint32) bool { return flags&cpuFlags == m.flags },
			PageSize:   1,
		},
		Resolve: resolve.Hooks{DefaultScript: m.script, MergeABIs: k.checkCPUs, StudyCode: k.gatherTraces},
		Tables:  tables.Hooks{AddSections: k.addVectors, RewriteRelocs: k.classify},
		Layout:  layout.Hooks{Landmarks: k.landmarks()},
		Reach:   reach.Hooks{CustomValue: k.value},
		Relax:   relax.Hooks{Discover: k.discover, Windows: k.windows, SharesStubs: true},
		Image:   image.Hooks{Advice: k.advice, Check: k.checkAddresses},
	}
}

func (k *link) checkCPUs(pr *resolve.Program) error {
	pr.Flags = k.flags
	if pr.PIC() {
		return obj.Errorf(nil, "%s has no position-independent programs or shared libraries", k.name)
	}
	for _, o := range pr.Objects {
		if err := k.checkCPU(o); err != nil {
			return err
		}
	}
	return nil
}

// checkCPU lets an H8S run code for the H8/300H, and refuses every other mixture.
// An object that names no CPU holds data.
func (k *link) checkCPU(o *obj.Object) error {
	flags := o.File.Flags & cpuFlags
	i := slices.IndexFunc(modes, func(m mode) bool { return m.flags == flags })
	switch {
	case flags == 0 || flags == k.flags || !slices.ContainsFunc(o.Sections, holdsCode):
		return nil
	case i < 0:
		return obj.Errorf(o, "it is for the H8SX or a later CPU, which is not supported")
	case k.cpu == h8.H8S && modes[i].cpu == h8.H8300H && modes[i].isAdvanced() == k.isAdvanced():
		return nil
	}
	return obj.Errorf(o, "it is for %s, but the link is for %s; link with -m %[1]self, or compile it again",
		modes[i].name, k.name)
}

func holdsCode(s *obj.Section) bool {
	return s.Allocated() && s.Size > 0 && (s.Executable() || len(s.Relocs) > 0)
}

// checkAddresses refuses sections that the CPU would see somewhere else.
func (k *link) checkAddresses(im *image.Image) error {
	for o := range im.Occupied {
		if last := o.Addr + o.Size - 1; o.Size > 0 && last>>k.addressBits != 0 &&
			k.wrap(int64(o.Addr)) != int64(int32(o.Addr)) {
			return obj.Errorf(nil, "section %s ends at %#x, but addresses on %s have %d bits", o.Name, last, k.name,
				k.addressBits)
		} else if o.Size > 0 && o.Addr>>k.addressBits != last>>k.addressBits {
			return obj.Errorf(nil, "section %s runs %d bytes past the end of memory", o.Name,
				(last+1)&(1<<k.addressBits-1))
		}
	}
	return nil
}
