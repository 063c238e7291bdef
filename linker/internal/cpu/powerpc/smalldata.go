package powerpc

// The window around r13.

import (
	"debug/elf"

	"github.com/cmodelgen/cmodel/isa"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
	"github.com/cmodelgen/cmodel/linker/internal/layout"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/tables"
	"github.com/cmodelgen/cmodel/linker/internal/window"
)

const baseSymbol = "_SDA_BASE_"

const smallDataScript = `
  .sdata2 : { *(.sdata2 .sdata2.* .gnu.linkonce.s2.*) *(.sbss2 .sbss2.* .gnu.linkonce.sb2.*) }
  .sdata : { *(.sdata .sdata.* .gnu.linkonce.s.*) }
  .sbss : { *(.sbss .sbss.* .gnu.linkonce.sb.*) *(.scommon) *(.dynsbss) }`

var baseWindow = window.Window{
	Name: "the window of r13", Size: 2 * shortReach, Relocs: []isa.Reloc{ppc.RelSmallData, ppc.RelAnyArea},
	Data: ".sdata", Zeros: ".sbss", Constants: ".sdata",
	Others: []string{".scommon", ".gnu.linkonce.s", ".gnu.linkonce.sb"},
}

type smallData struct {
	// copies has the variables of libraries that code reaches from r13.
	copies *obj.Section
	// residents are the sections of small data, once they are placed.
	residents []*obj.Section
}

func (p *link) windows(l *layout.Addresses) []window.Window {
	w := baseWindow
	w.Size -= min(w.Size, p.copies.Size+p.copies.Align-1)
	if w.Closed = l.PIC() && !l.BaseFollows || !l.LoadsBase(); l.HasRegions() {
		w.Constants = "" // They would take up RAM.
	}
	return []window.Window{w}
}

func (p *link) copySmallData(tb *tables.Tables) {
	p.copies = tb.AddSection(".dynsbss", elf.SHT_NOBITS, elf.SHF_ALLOC|elf.SHF_WRITE, 1, nil)
	if !tb.IsDynamic || tb.Shared {
		return
	}
	for _, o := range tb.Objects {
		for _, s := range o.Sections {
			for i := 0; i < len(s.Relocs) && s.Live; i++ {
				if r := &s.Relocs[i]; r.Type == ppc.RelSmallData || r.Type == ppc.RelAnyArea {
					tb.CopyTo(p.copies, s.Target(r))
				}
			}
		}
	}
}

// base puts r13 so that the window starts with the lowest small data. The C
// library's start-up code asks for it even if there is none.
func (p *link) base(l *layout.Addresses) obj.Place {
	if p.residents == nil {
		p.residents = []*obj.Section{p.copies}
		for _, o := range l.Objects {
			for _, s := range o.Sections {
				if s.Live && s.Size > 0 && baseWindow.Holds(s) {
					p.residents = append(p.residents, s)
				}
			}
		}
	}
	lowest := p.copies
	for _, s := range p.residents {
		if lowest.Size == 0 || s.Addr < lowest.Addr {
			lowest = s
		}
	}
	return obj.Place{Section: lowest, Offset: shortReach}
}
