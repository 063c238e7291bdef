package partial

import (
	"debug/elf"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

func (f *file) passRelocs(out *section) (err error) {
	if out.output == nil || out.Type == elf.SHT_NOBITS {
		return nil
	}
	for s := range out.output.Sections {
		relocs := s.Relocs
		if !s.Allocated() {
			if relocs, err = f.AppendRelocs(nil, s); err != nil {
				return err
			}
		}
		for i := range relocs {
			if err := f.passReloc(out, s, &relocs[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *file) passReloc(out *section, s *obj.Section, r *obj.Reloc) error {
	sym, field := s.Target(r), &f.Rows[r.Type].Field
	passed := reloc{offset: f.offsetOf(s) + uint64(r.Offset), addend: r.Addend, symbol: f.standsFor[sym], kind: r.Type}
	target := sym.Section
	if twin := f.Twins[target]; twin != nil {
		target = twin
	}
	in := f.home(target)
	switch {
	case passed.symbol != nil:
		passed.symbol.optional = false
	case target == nil:
	case in == nil:
		return f.dropReloc(out, s, r)
	case in.name == ".eh_frame":
		// GNU ld moves the symbols of the records that it edits, but not the addends that point to them.
		passed.symbol, passed.addend = f.labelAt(in, target.Address(sym.Value+uint64(r.Addend))-in.Addr), 0
	case sym.Type != elf.STT_SECTION || f.rigid[target] || r.Addend < 0 && f.offsetOf(target) > 0:
		// A section's addend says which byte is meant, and this one may point into the input before.
		passed.symbol = f.labelAt(in, f.offsetOf(target)+sym.Value)
	default:
		passed.symbol, passed.addend = &in.self, int64(target.Address(sym.Value+uint64(r.Addend))-in.Addr)
	}
	if f.hooks.Adjust != nil {
		passed.addend += f.hooks.Adjust(f.Plan, s, r)
	}
	if f.hooks.AddendField != nil {
		field = f.hooks.AddendField(s, r)
	}
	if f.CPU.ImplicitAddends && field.Size != 0 && in != nil && sym.Bind == elf.STB_LOCAL {
		if !field.Fits(passed.addend + int64(r.Bias)) {
			passed.symbol, passed.addend = f.labelAt(in, passed.symbol.Value+uint64(passed.addend)), 0
		}
		field.Put(out.data[passed.offset:], f.Order(), passed.addend+int64(r.Bias))
	}
	passed.addend += int64(r.Bias)
	out.relocs = append(out.relocs, passed)
	return nil
}

// dropReloc serves a reference to a section that is not in the output.
func (f *file) dropReloc(out *section, s *obj.Section, r *obj.Reloc) error {
	// Only the code that went reads these tables' entries for it.
	if s.Allocated() && s.Name != ".got2" && !elffile.InFamily(s.Name, ".gcc_except_table") {
		return s.Errorf(r.Offset, "this refers to %s, which was discarded", s.Target(r).Section)
	}
	if field := &f.Rows[r.Type].Field; field.Size != 0 {
		field.Put(out.data[f.offsetOf(s)+uint64(r.Offset):], f.Order(), s.Tombstone())
	}
	return nil
}
