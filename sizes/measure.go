package sizes

// The sizes of a build's sections.

import (
	"bytes"
	"debug/elf"
	"strings"

	"github.com/cmodelgen/cmodel/internal/runtime"
	"github.com/cmodelgen/cmodel/linker"
)

func isText(section string) bool { return section == ".text" || strings.HasPrefix(section, ".text.") }

func (r *Row) addSection(s linker.Section, text bool) {
	switch {
	case text:
		r.Text += s.Size
	case s.Zeroed:
		r.BSS += s.Size
	case s.Writable:
		r.Data += s.Size
	default:
		r.ROData += s.Size
	}
}

func (b *build) measureLinked() {
	layout := b.layout
	// A script may give the section of code any name.
	holdsText := map[string]bool{}
	for _, piece := range layout.Pieces {
		if isText(piece.Output) || isText(piece.Name) && piece.Size > 0 {
			holdsText[piece.Output] = true
		}
	}
	for _, s := range b.result.Sections {
		b.addSection(s, holdsText[s.Name])
	}
	byObject := map[string]uint64{}
	for _, piece := range layout.Pieces {
		switch {
		case !holdsText[piece.Output]:
		case piece.IsGuest:
			b.Text, b.ROData = b.Text-piece.Size, b.ROData+piece.Size
		case piece.Object == importsFile:
			b.ImportText += piece.Size
		case runtime.Supplied(piece.Object):
			b.RuntimeText += piece.Size
		default:
			b.ProgramText, byObject[piece.Object] = b.ProgramText+piece.Size, byObject[piece.Object]+piece.Size
		}
	}
	for _, u := range b.units {
		b.ModuleText = append(b.ModuleText, byObject[u.Name])
	}
	b.GOT, b.PLT, b.Thunks, b.DynamicRelocs = layout.GOT, layout.PLT, layout.Thunks, layout.LoaderRelocs
	for _, w := range layout.Windows {
		b.Windows = append(b.Windows, Window(w))
	}
	if t := layout.Tightest; t != nil {
		b.Room = &Room{t.Room, strings.TrimPrefix(t.Symbol, b.program.target().SymbolPrefix)}
	}
	b.sections, b.base = b.result.Sections, layout.Base
}

func (b *build) measureUnlinked() {
	for _, u := range b.units {
		object, err := elf.NewFile(bytes.NewReader(u.Data))
		if err != nil {
			continue
		}
		for _, s := range object.Sections {
			if s.Flags&elf.SHF_ALLOC != 0 {
				b.addSection(linker.Section{Size: s.Size, Writable: s.Flags&elf.SHF_WRITE != 0, Zeroed: s.Type == elf.SHT_NOBITS}, isText(s.Name))
			}
		}
	}
	b.ProgramText = b.Text
}
