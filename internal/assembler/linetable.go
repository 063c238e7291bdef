package assembler

// This file writes the DWARF line table that .file and .loc describe, and a unit for it.

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/leb128"
)

// The parameters and the opcodes of a line program.
const (
	lineBase, lineRange, opcodeBase = -5, 14, 13

	opAdvancePC, opAdvanceLine, opSetFile, opSetColumn, opNegateStatement = 2, 3, 4, 5, 6
	opBasicBlock, opPrologueEnd, opEpilogueBegin, opSetISA                = 7, 10, 11, 12
	extendedEnd, extendedAddress, extendedDiscriminator                   = 1, 2, 4

	assemblerLanguage = 0x8001

	formAddress, formData4, formString, formUnsigned, formOffset = 0x01, 0x06, 0x08, 0x0f, 0x17
)

func (a *assembler) isEmpty(name string) bool {
	s := a.byKey[sectionKey{name: name}]
	return s == nil || s.Size == 0
}

func (a *assembler) writeLines() {
	described := slices.DeleteFunc(slices.Clone(a.sections), func(s *section) bool {
		return len(s.rows) == 0 || s.Flags&elf.SHF_EXECINSTR == 0
	})
	hasUnit := !a.isEmpty(".debug_info")
	if !a.isEmpty(".debug_line") || len(described) == 0 && (!hasUnit || a.files == nil) {
		return
	}
	table := a.sectionNamed(".debug_line")
	a.within(table, 0, func() {
		a.record(1, func() {
			a.lineHeader()
			for _, s := range described {
				a.lineSequence(s)
			}
		})
	})
	if !hasUnit {
		a.writeUnit(table, described)
	}
}

func (a *assembler) unsigned(numbers ...uint64) {
	for _, n := range numbers {
		a.part.data = binary.AppendUvarint(a.part.data, n)
	}
}

func (a *assembler) text(text string) { a.part.data = append(append(a.part.data, text...), 0) }

// lineHeader writes version 5 if there is a file 0, and else version 4.
func (a *assembler) lineHeader() {
	const contentPath, contentFolder = 1, 2
	first, modern := a.files[0]
	a.integer(value{N: 4 + truth(modern)}, 2)
	if modern {
		a.bytes(byte(a.cpu.PointerSize), 0)
	}
	folders, files := []string{first.folder}, make([]lineFile, slices.Max(slices.Collect(maps.Keys(a.files)))+1)
	numbers := map[string]uint64{"": 0, first.folder: 0}
	for i := range files {
		files[i] = cmp.Or(a.files[int64(i)], lineFile{name: "?"})
		if _, known := numbers[files[i].folder]; !known {
			numbers[files[i].folder], folders = uint64(len(folders)), append(folders, files[i].folder)
		}
	}
	a.record(1, func() {
		a.bytes(1, 1, 1, lineBase&0xff, lineRange, opcodeBase, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1)
		if modern {
			a.unsigned(1, contentPath, formString, uint64(len(folders)))
			for _, folder := range folders {
				a.text(folder)
			}
			a.unsigned(2, contentPath, formString, contentFolder, formUnsigned, uint64(len(files)))
			for _, file := range files {
				a.text(file.name)
				a.unsigned(numbers[file.folder])
			}
			return
		}
		for _, folder := range append(folders[1:], "") {
			a.text(folder)
		}
		for _, file := range files[1:] {
			a.text(file.name)
			a.unsigned(numbers[file.folder], 0, 0)
		}
		a.bytes(0)
	})
}

func (a *assembler) lineSequence(s *section) {
	last, address := lineRow{file: 1, line: 1}, int64(0)
	a.measure(s.rows[0].at, spot{a.startOf(s).frag, int64(s.Size)})
	for i, r := range s.rows {
		a.lineChanges(&last, &r)
		if i == 0 || r.flags&resetsView != 0 && a.address(r.at) == address {
			a.bytes(0, byte(1+a.cpu.PointerSize), extendedAddress)
			a.integer(value{Plus: a.labelAt(r.at)}, a.cpu.PointerSize)
			address = a.address(r.at)
		}
		lines, step := int64(r.line)-int64(last.line), a.address(r.at)-address
		if lines < lineBase || lines >= lineBase+lineRange {
			a.part.data, lines = leb128.AppendSigned(append(a.part.data, opAdvanceLine), lines), 0
		}
		special := lines - lineBase + opcodeBase
		if special+step*lineRange > 0xff {
			a.unsigned(opAdvancePC, uint64(step))
			step = 0
		}
		a.bytes(byte(special + step*lineRange))
		last, address = r, a.address(r.at)
	}
	a.unsigned(opAdvancePC, uint64(a.unpaddedSize(s)-address), 0, 1, extendedEnd)
}

// lineChanges sets all of a row but its line and its address.
func (a *assembler) lineChanges(last, r *lineRow) {
	for _, change := range [...][3]uint32{
		{opSetFile, last.file, r.file}, {opSetColumn, last.column, r.column}, {opSetISA, last.isa, r.isa},
	} {
		if change[1] != change[2] {
			a.unsigned(uint64(change[0]), uint64(change[2]))
		}
	}
	if r.discriminator != 0 {
		operand := binary.AppendUvarint([]byte{extendedDiscriminator}, uint64(r.discriminator))
		a.bytes(append([]byte{0, byte(len(operand))}, operand...)...)
	}
	set := r.flags ^ last.flags&notStatement
	for bit, op := range [...]byte{opNegateStatement, opBasicBlock, opPrologueEnd, opEpilogueBegin} {
		if set>>bit&1 != 0 {
			a.bytes(op)
		}
	}
}

// writeUnit adds the compilation unit by which a debugger finds the table.
func (a *assembler) writeUnit(table *section, described []*section) {
	const version = 4
	size := a.cpu.PointerSize
	var abbreviations, ranges symbolID
	a.within(a.sectionNamed(".debug_ranges"), 0, func() {
		ranges = a.labelAt(a.here())
		for _, s := range described {
			start := value{Plus: a.labelAt(a.startOf(s))}
			a.integer(start, size)
			a.integer(start.Add(int64(s.Size)), size)
		}
		a.repeat(2, uint8(size), 0)
	})
	a.within(a.sectionNamed(".debug_abbrev"), 0, func() {
		abbreviations = a.labelAt(a.here())
		a.unsigned(1, uint64(dwarf.TagCompileUnit), 0, uint64(dwarf.AttrStmtList), formOffset, uint64(dwarf.AttrLowpc),
			formAddress,
			uint64(dwarf.AttrRanges), formOffset, uint64(dwarf.AttrName), formString, uint64(dwarf.AttrLanguage),
			formData4, 0, 0, 0)
	})
	a.within(a.sectionNamed(".debug_info"), 0, func() {
		a.record(1, func() {
			a.integer(value{N: version}, 2)
			a.integer(value{Plus: abbreviations}, lengthSize)
			a.bytes(byte(size), 1)
			a.integer(value{Plus: a.labelAt(a.startOf(table))}, lengthSize)
			a.integer(value{}, size)
			a.integer(value{Plus: ranges}, lengthSize)
			a.text(a.files[int64(described[0].rows[0].file)].name)
			a.integer(value{N: assemblerLanguage}, 4)
		})
	})
}
