package powerpc

// The window around r13.

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"
	"sync"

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
	// paired are the places that the Gekko's paired singles reach from r13, and lock guards that list.
	paired []obj.Place
	lock   sync.Mutex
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

// notePair remembers the target of a reference that has only 12 bits for its offset.
func (p *link) notePair(s *obj.Section, r *obj.Reloc) {
	at, sym := int(r.Offset&^(instSize-1)), s.Target(r)
	isCode := s.Executable() && at+instSize <= len(s.Data)
	if isCode && movesPair(binary.BigEndian.Uint32(s.Data[at:])) && sym.Section != nil {
		p.lock.Lock()
		defer p.lock.Unlock()
		p.paired = append(p.paired, obj.Place{Section: sym.Section, Offset: sym.Value + uint64(r.Addend) + pairReach})
	}
}

// base puts r13 so that the window starts with the lowest small data. The C
// library's start-up code asks for it even if there is none. A paired single,
// as in libogc's product of matrices, draws it nearer.
func (p *link) base(l *layout.Addresses) obj.Place {
	if len(p.paired) > 0 {
		return slices.MinFunc(p.paired, func(a, b obj.Place) int { return cmp.Compare(a.Address(), b.Address()) })
	}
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
