package layout

// The contents of the tables that tell start-up code which memory to copy, relocate and clear.

import (
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// probeValue is unlikely in RAM at power-up.
const probeValue = 0x6b1e93c5

// GrowStartupTables reports whether a table outgrew its section in this layout.
func (l *Addresses) GrowStartupTables() (grew bool) {
	fit := func(s *obj.Section, words func() []uint64) {
		if s == nil {
			return
		}
		if size := uint64(len(words())) * l.WordSize(); size > s.Size {
			s.Size, grew = size, true
		}
		s.Fill = func(out []byte) {
			clear(out)
			l.At(out).Words(words()...)
		}
	}
	fit(l.Startup.Image, l.imageWords)
	fit(l.Startup.Zeros, l.zeroWords)
	fit(l.Startup.Thread, l.threadWords)
	fit(l.Startup.Probe, func() []uint64 { return []uint64{probeValue} })
	return grew
}

// memoryRange is memory that start-up code sets. Only a copy has a source.
type memoryRange struct{ addr, size, source uint64 }

func (l *Addresses) imageWords() []uint64 {
	words := []uint64{l.Startup.Image.Addr, l.Packed.Addr, l.Packed.Addr + l.Packed.Size}
	if !l.Startup.Copies {
		return words
	}
	ranges, probe := l.copiedRanges()
	words = append(words, probe, probeValue)
	for _, r := range ranges {
		words = append(words, r.size, r.addr, r.source)
	}
	return append(words, 0)
}

func (l *Addresses) zeroWords() (words []uint64) {
	for o := range l.Occupied {
		for _, r := range l.clearedRanges(o) {
			words = append(words, r.size, r.addr-l.Startup.Zeros.Addr)
		}
	}
	return append(words, 0)
}

func (l *Addresses) threadWords() []uint64 {
	if l.TLS == nil {
		return []uint64{0, 0, 0, 1}
	}
	return []uint64{l.TLS.Addr - l.Startup.Thread.Addr, l.TLS.FileSize, l.TLS.MemSize, l.TLS.Align}
}

// copiedRanges also returns the address of the probe, if that is in their midst.
func (l *Addresses) copiedRanges() (ranges []memoryRange, probe uint64) {
	home := l.OutputOf(l.Startup.Image)
	if l.Entry != nil && l.Entry.Section != nil && l.Entry.Section.Output != 0 {
		home = l.OutputOf(l.Entry.Section)
	}
	if home == nil || l.IsDynamic {
		return nil, 0
	}
	// Whatever makes the entry point run away from its load address, be it a
	// boot loader or a mirror of the ROM, does so to the whole image.
	shift := home.Addr - home.LoadAddr
	for o := range l.Occupied {
		if o.Addr == o.LoadAddr || o.Addr == o.LoadAddr+shift || !l.isCopied(o) {
			continue
		}
		start := o.Addr
		copyUpTo := func(end uint64) {
			if end > start {
				ranges = append(ranges, memoryRange{start, end - start, o.LoadAddr + shift + start - o.Addr})
			}
		}
		for s := range o.Sections {
			if s == l.Startup.Probe {
				probe = s.Addr
			}
			if s == l.Startup.Probe || elffile.InFamily(s.Name, ".noinit") {
				copyUpTo(s.Addr)
				start = s.Addr + s.Size
			}
		}
		copyUpTo(o.Addr + o.Size)
	}
	return ranges, probe
}

// isCopied reports whether a section with a load address of its own is meant to
// be in place from the start. Overlays and banks of ROM are the program's to switch.
func (l *Addresses) isCopied(o *place.Output) bool {
	if o.Zeroed() || !o.Writable() && o.Region != nil && o.Region.Attributes != "" && !o.Region.Takes("w") {
		return false
	}
	for other := range l.Occupied {
		if other != o && other.Addr < o.Addr+o.Size && o.Addr < other.Addr+other.Size {
			return false
		}
	}
	return true
}

// clearedRanges returns the runs of zeroed variables in a section. Room that the
// script sets aside by itself, as for a stack, is in none of them.
func (l *Addresses) clearedRanges(o *place.Output) (ranges []memoryRange) {
	name := strings.ToLower(o.Name)
	spared := func(word string) bool { return strings.Contains(name, word) }
	if !o.Zeroed() || l.IsDynamic || slices.ContainsFunc([]string{"noinit", "no_init", "uninit"}, spared) {
		return nil
	}
	for s := range o.Sections {
		if s.Size == 0 || !l.startsAsZeros(s) {
			continue
		}
		if n := len(ranges) - 1; n >= 0 && obj.AlignUp(ranges[n].addr+ranges[n].size, s.Align) == s.Addr {
			ranges[n].size = s.Addr + s.Size - ranges[n].addr
		} else {
			ranges = append(ranges, memoryRange{addr: s.Addr, size: s.Size})
		}
	}
	return ranges
}

// zeroSections are where compilers put variables that have no initial value.
var zeroSections = []string{".bss", ".sbss", ".lbss", ".tinybss", obj.CommonName, obj.LargeCommonName, ".scommon"}

// startsAsZeros decides for an input section of an output that has no contents.
// Scripts write NOLOAD both on .bss and on what must survive a reset: the first
// is known by its name, or by a rule that takes any object's ordinary variables.
func (l *Addresses) startsAsZeros(s *obj.Section) bool {
	o := l.OutputOf(s)
	switch {
	case elffile.InFamily(s.Name, ".noinit", ".stack"):
		return false
	case o.Spec.Kind != script.NoLoad, strings.Contains(strings.ToLower(o.Name), "bss"):
		return true
	}
	p := l.PatternOf(s)
	return p != nil && p.Rule.Files.IsAny() && slices.ContainsFunc(zeroSections, func(name string) bool {
		return p.Name.Match(name) || p.Name.Match(name+".*")
	})
}
