package assembler

// Comparing our objects with those of GNU as.

import (
	"bytes"
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

func optionsFor(t testing.TB, cpu *judge.CPU, flags ...string) Options {
	target, err := models.Lookup(cpu.Name)
	require.NoError(t, err)
	return Options{Target: target, Flags: slices.Concat(cpu.AsFlags, flags), ReadFile: os.ReadFile}
}

func assemble(t testing.TB, text string, opts Options) ([]byte, error) {
	var out bytes.Buffer
	err := Assemble(t.Context(), &out, "text.s", text, opts)
	return out.Bytes(), err
}

// view is what an object means to a linker.
type view struct {
	// contents have zeros in the fields of relocations, and linked has the addends there.
	contents, linked map[string][]byte
	// relocs are by section and offset, and facts have all the rest.
	relocs  map[string]map[uint64]string
	facts   []string
	symbols map[string]uint64
}

// unseen are the starts of the sections whose bytes may differ.
var unseen = strings.Fields(".rel .symtab .strtab .shstrtab .group .pdr .reginfo .MIPS.abiflags .cmodel.sites")

func viewOf(t testing.TB, object []byte, cpu *isa.CPU) *view {
	f, err := elf.NewFile(bytes.NewReader(object))
	require.NoError(t, err)
	symbols, _ := f.Symbols()
	v := &view{
		contents: map[string][]byte{}, linked: map[string][]byte{},
		relocs: map[string]map[uint64]string{}, symbols: map[string]uint64{},
	}
	names := make([]string, len(f.Sections))
	for i, s := range f.Sections {
		for names[i] = s.Name; slices.Contains(names[:i], names[i]); {
			names[i] += "'"
		}
		if strings.HasPrefix(s.Name, ".debug") {
			s.Type = elf.SHT_PROGBITS // MIPS has a type of its own, which linkers do not need.
		}
		if s.Flags&elf.SHF_EXECINSTR != 0 && f.Machine == elf.EM_PPC {
			s.Addralign = max(s.Addralign, 4) // GNU as leaves that to the text.
		}
		if i > 0 && !slices.ContainsFunc(unseen, func(start string) bool { return strings.HasPrefix(s.Name, start) }) {
			v.note("section %s %v %v size %d align %d entries %d", names[i], s.Type, s.Flags, s.Size,
				s.Addralign, s.Entsize)
			v.contents[names[i]], _ = s.Data()
			v.linked[names[i]] = slices.Clone(v.contents[names[i]])
		}
	}
	home := func(sym *elf.Symbol) string {
		if int(sym.Section) < len(names) {
			return names[sym.Section]
		}
		return sym.Section.String()
	}
	for _, sym := range symbols {
		kind, local := elf.ST_TYPE(sym.Info), elf.ST_BIND(sym.Info) == elf.STB_LOCAL
		v.symbols[sym.Name] = sym.Value
		temporary := local && strings.IndexAny(sym.Name, ".$") == 0
		if kind != elf.STT_SECTION && kind != elf.STT_FILE && sym.Name != elffile.GOTSymbol && !temporary {
			v.note("symbol %s %v %v %d in %s at %#x size %d",
				sym.Name, elf.ST_BIND(sym.Info), kind, sym.Other, home(&sym), sym.Value, sym.Size)
		}
	}
	for _, s := range f.Sections {
		if (s.Type == elf.SHT_REL || s.Type == elf.SHT_RELA) && v.contents[names[s.Info]] != nil {
			v.readRelocs(f, s, names[s.Info], cpu, func(index uint64) (string, int64) {
				if index == 0 {
					return "", 0
				}
				if sym := &symbols[index-1]; elf.ST_BIND(sym.Info) == elf.STB_LOCAL {
					return strings.TrimPrefix(home(sym), elf.SHN_ABS.String()), int64(sym.Value)
				}
				return symbols[index-1].Name, 0
			})
		}
	}
	v.readLines()
	slices.Sort(v.facts)
	return v
}

func (v *view) note(format string, args ...any) {
	v.facts = append(v.facts, fmt.Sprintf(format, args...))
}

// readLines puts the rows of a line table in the place of its bytes, which hold the assembler's own choice of
// opcodes. A unit that the assembler has made goes too, since it has that program's name.
func (v *view) readLines() {
	made := func(name string) bool { return strings.HasPrefix(name, ".debug_line") }
	if unit, rows := v.lineRows(); unit != nil {
		if unit.Val(dwarf.AttrLanguage) == int64(assemblerLanguage) {
			made = func(name string) bool { return strings.HasPrefix(name, ".debug_") && name != ".debug_frame" }
		}
		v.facts = append(v.facts, rows...)
	}
	maps.DeleteFunc(v.contents, func(name string, _ []byte) bool { return made(name) })
	v.facts = slices.DeleteFunc(v.facts, func(fact string) bool { return made(strings.Fields(fact)[1]) })
}

// lineRows returns the first unit and its rows, or nil if there is no sound one.
func (v *view) lineRows() (unit *dwarf.Entry, rows []string) {
	linked := func(name string) []byte { return v.linked[".debug_"+name] }
	data, err := dwarf.New(linked("abbrev"), nil, nil, linked("info"), linked("line"), nil, nil, linked("str"))
	if err != nil || data.AddSection(".debug_line_str", linked("line_str")) != nil {
		return nil, nil
	}
	if unit, _ = data.Reader().Next(); unit == nil {
		return nil, nil
	}
	lines, _ := data.LineReader(unit)
	for row, index := new(dwarf.LineEntry), 0; lines != nil && lines.Next(row) == nil; index++ {
		name := ""
		if row.File != nil {
			name = filepath.Base(row.File.Name)
		}
		if row.File = nil; row.EndSequence {
			*row, name = dwarf.LineEntry{Address: row.Address, EndSequence: true}, ""
		}
		rows = append(rows, fmt.Sprintf("row %d %s %v", index, name, *row))
		if row.EndSequence {
			index = -1 // Sequences may come in any order.
		}
	}
	return unit, rows
}

// readRelocs gives each relocation its section and offset in place of a local symbol.
func (v *view) readRelocs(f *elf.File, s *elf.Section, of string, cpu *isa.CPU, symbol func(uint64) (string, int64)) {
	format := elffile.Format{Is64: f.Class == elf.ELFCLASS64, BigEndian: f.Data == elf.ELFDATA2MSB}
	data, _ := s.Data()
	v.relocs[of] = map[uint64]string{}
	for entry := range slices.Chunk(data, int(s.Entsize)) {
		size, shift := format.WordSize(), 8+24*truth(format.Is64)
		at, info := format.Word(entry), format.Word(entry[size:])
		kind := isa.Reloc(info & (1<<shift - 1))
		name, addend := symbol(info >> shift)
		if s.Type == elf.SHT_RELA {
			addend += int64(format.Word(entry[2*size:]))
		}
		if row := cpu.Relocs.Lookup(kind); row != nil && row.Field.Size > 0 {
			field := v.contents[of][at:]
			if s.Type == elf.SHT_REL {
				addend += row.Field.Get(field, format.Order())
				addend = map[bool]int64{true: int64(int16(addend)), false: addend}[row.Field.Bits == 16 &&
					row.Field.Shift == 0]
				addend = map[bool]int64{true: (addend + 0x8000) &^ 0xffff, false: addend}[row.Field.Round]
			}
			if name == "" && row.To == isa.ToSymbol && row.From == isa.FromZero {
				// On the H8, GNU as leaves even constants to the linker.
				row.Field.Put(field, format.Order(), addend)
				continue
			}
			row.Field.Put(field, format.Order(), 0)
			row.Field.Put(v.linked[of][at:], format.Order(), addend)
		}
		v.relocs[of][at] += fmt.Sprintf("[type %d %s%+d]", kind, name, int32(addend))
	}
}

// stretch describes bytes of a section, with their relocations.
func (v *view) stretch(section string, from, to uint64) string {
	text := fmt.Sprintf("%x", v.contents[section][from:to])
	for at := from; at < to; at++ {
		if r := v.relocs[section][at]; r != "" {
			text += fmt.Sprintf(" %d:%s", at-from, r)
		}
	}
	return text
}

// difference describes the first way in which two objects differ, or is empty.
func difference(want, got *view) string {
	for _, name := range slices.Sorted(maps.Keys(want.contents)) {
		x, y := want.contents[name], got.contents[name]
		for at := range uint64(min(len(x), len(y))) {
			if x[at] != y[at] || want.relocs[name][at] != got.relocs[name][at] {
				from, to := at-min(at, 4), min(at+8, uint64(len(x)), uint64(len(y)))
				return fmt.Sprintf("%s at %#x: GNU as has %s, and we %s", name, from, want.stretch(name, from, to),
					got.stretch(name, from, to))
			}
		}
	}
	only := func(in, other *view) []string {
		facts := slices.DeleteFunc(slices.Clone(in.facts), func(fact string) bool {
			_, found := slices.BinarySearch(other.facts, fact)
			return found
		})
		return facts[:min(len(facts), 3)]
	}
	if theirs, ours := only(want, got), only(got, want); len(theirs)+len(ours) > 0 {
		return fmt.Sprintf("GNU as has %q, and we %q", theirs, ours)
	}
	return ""
}

// gnu returns the object of GNU as, or nil with its messages.
func gnu(t testing.TB, cpu *judge.CPU, text string, flags ...string) ([]byte, string) {
	path := filepath.Join(t.TempDir(), "gnu.o")
	if strings.HasPrefix(cpu.Name, "mips") {
		flags = append(flags, "-G0")
	}
	as := cpu.As(append([]string{"-o", path}, flags...)...)
	as.Stdin = strings.Replace(cpu.Directive, "\n", "\n# 1 \"{standard input}\"\n", 1) + text + "\n"
	result, err := as.Run()
	judge.Check(t, err)
	if result.Status != 0 {
		return nil, result.Stderr
	}
	object, _ := os.ReadFile(path)
	return object, result.Stderr
}

// differenceFromGNU assembles a text that both must take.
func differenceFromGNU(t testing.TB, cpu *judge.CPU, text string, flags ...string) string {
	opts := optionsFor(t, cpu, flags...)
	want, messages := gnu(t, cpu, text, flags...)
	require.NotNil(t, want, messages)
	got, err := assemble(t, text, opts)
	if err != nil {
		return err.Error()
	}
	return difference(viewOf(t, want, opts.Target.CPU), viewOf(t, got, opts.Target.CPU))
}
