package order

import (
	"debug/elf"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/reach"
)

// markConstants names each run of them among the code, so that a disassembler does not take it for the end of a function.
func markConstants(rt *reach.Routes, lines []*line) {
	for _, l := range lines {
		var run *obj.Symbol
		for _, s := range l.item.Sections {
			switch {
			case s.Executable() || !elffile.InFamily(s.Name, ".rodata"):
				run = nil
			case run == nil:
				run = &obj.Symbol{Name: "__constants", Section: s, Kind: obj.Defined, Type: elf.STT_OBJECT}
				if rt.Marks = append(rt.Marks, run); rt.CPU.DataMark != "" {
					rt.Marks = append(rt.Marks, &obj.Symbol{Name: rt.CPU.DataMark, Section: s, Kind: obj.Defined})
				}
				fallthrough
			default:
				run.Size = s.Addr + s.Size - run.Section.Addr
			}
		}
	}
}
