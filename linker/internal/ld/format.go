package ld

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/linker/internal/rom"
)

// outputFormat is as --oformat spells it.
type outputFormat string

const (
	elfFormat     outputFormat = ""
	binaryFormat  outputFormat = "binary"
	hexFormat     outputFormat = "ihex"
	srecordFormat outputFormat = "srec"
)

// FormatName returns the format of a ROM image as --oformat spells it, or "" for ELF.
func (l *Link) FormatName() string { return string(l.format) }

// IsImage reports whether the output is a ROM image rather than ELF.
func (l *Link) IsImage() bool { return l.format != elfFormat }

func (l *Link) chooseFormat() (outputFormat, error) {
	name := l.Config.Format
	for _, s := range l.scripts {
		if name != "" || len(s.Formats) == 0 {
			continue
		}
		if name = s.Formats[0]; len(s.Formats) == 3 && l.BigEndian {
			name = s.Formats[1]
		} else if len(s.Formats) == 3 {
			name = s.Formats[2]
		}
	}
	switch format := outputFormat(name); {
	case slices.Contains([]outputFormat{elfFormat, binaryFormat, hexFormat, srecordFormat}, format):
		return format, nil
	case slices.Contains(l.Target.BFDNames, name):
		return elfFormat, nil
	}
	return "", Errorf(nil, "the output format %s does not suit %s; the formats are %s, binary, ihex and srec", name, l.Target.Name, strings.Join(l.Target.BFDNames, ", "))
}

// convert turns the ELF file into a ROM image, if one is wanted.
func (l *Link) convert() (err error) {
	var chunks []rom.Chunk
	for _, o := range l.file.written {
		if o.allocated() && !o.zeroed() {
			chunks = append(chunks, rom.Chunk{Name: o.Name, Addr: o.LoadAddr, Data: l.Image[o.offset:][:o.Size]})
		}
	}
	slices.SortStableFunc(chunks, func(a, b rom.Chunk) int { return cmp.Compare(a.Addr, b.Addr) })
	switch l.format {
	case binaryFormat:
		l.Image, err = rom.Binary(chunks)
	case hexFormat:
		l.Image, err = rom.IntelHex(chunks, l.file.entry)
	case srecordFormat:
		l.Image, err = rom.SRecords(chunks, l.file.entry)
	}
	if err != nil {
		return Errorf(nil, "%v", err).as(NoRoom)
	}
	return nil
}
