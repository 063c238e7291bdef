package load

// Objects and shared libraries.

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

func (ld *Loader) parseObject(o *obj.Object) error {
	var err error
	if o.Table, err = o.File.Symbols(elf.SHT_SYMTAB); err != nil {
		return err
	}
	if err := ld.parseSections(o); err != nil {
		return err
	}
	if err := ld.parseSymbols(o); err != nil {
		return err
	}
	return ld.linkSections(o)
}

func isBookkeeping(t elf.SectionType) bool {
	switch t {
	case elf.SHT_NULL, elf.SHT_SYMTAB, elf.SHT_STRTAB, elf.SHT_RELA, elf.SHT_REL, elf.SHT_GROUP,
		elf.SHT_SYMTAB_SHNDX,
		elffile.SectionSignificance:
		return true
	}
	return false
}

func (ld *Loader) parseSections(o *obj.Object) error {
	headers, count, groups := o.File.Headers, 0, 0
	for i := range headers {
		if !isBookkeeping(headers[i].Type) {
			count++
		} else if headers[i].Type == elf.SHT_GROUP {
			groups++
		}
	}
	o.Groups = slices.Grow(o.Groups, groups)
	slab := ld.Slabs.Sections.Take(count)
	o.ByIndex, o.Sections = ld.Slabs.Indexes.Take(len(headers)), ld.Slabs.Indexes.Take(count)[:0]
	for i := range headers {
		h := &headers[i]
		if isBookkeeping(h.Type) {
			continue
		}
		s := &slab[len(o.Sections)]
		s.Object, s.Name, s.Type, s.Flags, s.Index = o, o.File.SectionName(h), h.Type, h.Flags, uint32(i)
		s.Data, s.Size, s.Align, s.EntrySize = o.File.Contents(h), h.Size, h.Align, uint32(h.EntrySize)
		s.Live = ld.isWanted(s)
		o.ByIndex[i] = s
		o.Add(s)
		if s.Size > obj.MaxSectionSize {
			return fmt.Errorf("section %s claims %s, which is past the limit of %s", s.Name, obj.ByteSize(s.Size),
				obj.ByteSize(obj.MaxSectionSize))
		}
		if s.Type == compactRelocs || s.Type >= elf.SHT_LOOS && s.Flags&elf.SHF_OS_NONCONFORMING != 0 {
			return fmt.Errorf("section %s has the type %#x, which is not supported", s.Name, uint32(s.Type))
		}
		if !s.Live {
			heed(o, s)
		}
		if s.Live && s.Flags&elf.SHF_COMPRESSED != 0 {
			var err error
			if s.Data, s.Align, err = o.File.Inflate(i); err != nil {
				return fmt.Errorf("cannot expand section %s: %w", s.Name, err)
			}
			s.Size = uint64(len(s.Data))
		}
	}
	return nil
}

// heed notes a section that speaks to the linker.
func heed(o *obj.Object, s *obj.Section) {
	switch {
	case s.Name == obj.StackNoteName:
		o.HasStackNote, o.WantsExecStack = true, o.WantsExecStack || s.Executable()
	case s.Name == sitetab.Section:
		o.HasSites = true
	case s.Name == sitetab.OptionsSection && o.Recorded == nil:
		record, _, _ := strings.Cut(string(s.Data), "\x00")
		_, options := sitetab.ParseOptions(record)
		o.Recorded = &options
	case s.Name == obj.PropertyNoteName:
		o.PropertyNotes = append(o.PropertyNotes, s)
	case elffile.InFamily(s.Name, obj.WarningPrefix):
		o.Warnings = append(o.Warnings, s)
	}
}

// compactRelocs is the type of clang's experimental CREL tables.
const compactRelocs = 0x40000014

// isWanted tells contents from what only speaks to the linker. Properties,
// attributes and SFrame tables hold for one object, so copying them would make false claims.
func (ld *Loader) isWanted(s *obj.Section) bool {
	switch {
	case s.Name == obj.PropertyNoteName, s.Name == obj.StackNoteName, elffile.InFamily(s.Name, obj.WarningPrefix):
		return false
	case s.Allocated():
		return s.Name != ".sframe" && (s.Name != obj.BuildIDName || ld.BuildID == "")
	case s.Flags&elffile.FlagExclude != 0, s.Type >= elf.SHT_LOOS && !obj.IsDebug(s.Name):
		return false
	case obj.IsDebug(s.Name):
		return !ld.StripAll && !ld.StripDebug
	}
	return !obj.HasAnyPrefix(s.Name, ".note.GNU-", ".gnu.glibc-stub.", ".gnu.lto_", obj.OwnPrefix)
}

func (ld *Loader) parseSymbols(o *obj.Object) error {
	t := &o.Table
	o.HasVersions = bytes.IndexByte(t.Names, '@') >= 0
	locals := ld.Slabs.Symbols.Take(max(t.FirstGlobal, 1))
	o.Symbols = ld.Slabs.Pointers.Take(max(t.Count, 1))
	locals[0].Kind, o.Symbols[0] = obj.Defined, &locals[0]
	for i := 1; i < t.FirstGlobal && i < t.Count; i++ {
		e, sym := t.At(i), &locals[i]
		sym.Name, sym.Object, sym.Kind = t.Names.At(e.Name), o, obj.Defined
		sym.Value, sym.Size, sym.Type, sym.Other = e.Value, e.Size, elf.ST_TYPE(e.Info), e.Other&^obj.VisibilityMask
		sym.Section, o.Symbols[i] = o.SectionOf(i, &e), sym
		if sym.Section == nil && e.Section != elf.SHN_ABS && sym.Type != elf.STT_SECTION {
			sym.Kind = obj.Undefined
		}
	}
	o.Globals = ld.Slabs.Names.Take(len(o.Symbols) - len(locals))
	for i := range o.Globals {
		e := t.At(len(locals) + i)
		name := t.Names.At(e.Name)
		if name == "__gnu_lto_slim" {
			return errors.New("it holds only gcc's LTO code; compile it with -ffat-lto-objects, or -fno-lto")
		}
		if o.HasVersions {
			name = unversioned(name)
		}
		o.Globals[i] = obj.Hash(name)
	}
	return nil
}

// linkSections follows the references of section headers to each other.
func (ld *Loader) linkSections(o *obj.Object) error {
	for i := range o.File.Headers {
		switch h, s := &o.File.Headers[i], o.ByIndex[i]; {
		case h.Type == elf.SHT_RELA, h.Type == elf.SHT_REL:
			if target := o.Section(h.Info); target != nil {
				if target.RelocsIn != 0 {
					return fmt.Errorf("section %s has two relocation tables, which is not supported", target.Name)
				}
				target.RelocsIn = uint32(i)
			}
		case h.Type == elf.SHT_GROUP:
			if err := ld.parseGroup(o, h); err != nil {
				return err
			}
		case s == nil:
		case h.Flags&elf.SHF_LINK_ORDER != 0 && o.Section(h.Link) != nil:
			last := &o.Section(h.Link).Dependents
			for *last != nil {
				last = &(*last).NextInLine
			}
			*last, o.HasLinkOrder = s, true
		case strings.HasPrefix(s.Name, ".gnu.linkonce."): // the forerunner of groups
			members := elffile.Writer{Format: o.File.Format}
			members.Long(uint32(i))
			o.Groups = append(o.Groups, obj.Group{Signature: obj.Hash(s.Name), Members: members.Bytes})
		}
	}
	return nil
}

func (ld *Loader) parseGroup(o *obj.Object, h *elffile.Section) error {
	words := o.File.Contents(h)
	if len(words) < 4 || len(words)%4 != 0 || uint64(h.Info) >= uint64(o.Table.Count) {
		return errors.New("the file is damaged: a section group is malformed")
	}
	if o.File.Uint32(words)&elffile.GroupComdat == 0 {
		return nil
	}
	if i := int(h.Info) - o.Table.FirstGlobal; i >= 0 && !o.HasVersions {
		o.Groups = append(o.Groups, obj.Group{Signature: o.Globals[i], Members: words[4:]})
		return nil
	}
	name := o.Table.Names.At(o.Table.At(int(h.Info)).Name)
	if sym := o.Symbols[h.Info]; name == "" && sym != nil && sym.Section != nil {
		name = sym.Section.Name
	}
	o.Groups = append(o.Groups, obj.Group{Signature: obj.Hash(name), Members: words[4:]})
	return nil
}

func (ld *Loader) parseLibrary(o *obj.Object) error {
	lib, err := o.File.Library()
	if err != nil {
		return err
	}
	o.Library, o.Table = &obj.Library{Library: lib, Object: o}, lib.Symbols
	o.Globals = make([]obj.Hashed, max(o.Table.Count-o.Table.FirstGlobal, 0))
	for i := range o.Globals {
		o.Globals[i] = obj.Hash(o.Table.Names.At(o.Global(i).Name))
	}
	return nil
}
