package obj

// The symbols of a large link lie far apart in memory. A loop that only reads them has
// the processor wait for many at once, where the loop that uses them would wait for each in turn.
// The sums keep the compiler from dropping the reads.

// PrefetchSize is how many records are worth reading at a time.
const PrefetchSize = 128

// PrefetchTargets reads the symbols of some of the section's relocations.
//
//go:noinline
func (s *Section) PrefetchTargets(relocs []Reloc) (sum uint64) {
	if len(relocs) < 2 {
		return 0
	}
	symbols := s.Object.Symbols
	for i := range relocs {
		sym := symbols[relocs[i].Symbol]
		sum += sym.Final + uint64(sym.Type)
	}
	return sum
}

// Prefetch reads symbols, their sections and the starts of their names.
//
//go:noinline
func Prefetch(symbols []*Symbol) (sum uint64) {
	for _, sym := range symbols {
		sum += sym.Final + sym.Size + uint64(sym.Visibility)
	}
	for _, sym := range symbols {
		if sym.Section != nil {
			sum += uint64(sym.Section.Output)
		}
		if sym.Name != "" {
			sum += uint64(sym.Name[0])
		}
	}
	return sum
}

// PrefetchSections reads sections, and the starts of their contents and relocations.
//
//go:noinline
func PrefetchSections(sections []*Section) (sum uint64) {
	for _, s := range sections {
		sum += s.Addr + uint64(len(s.Data)+len(s.Relocs))
	}
	for _, s := range sections {
		if len(s.Data) > 0 {
			sum += uint64(s.Data[0])
		}
		if len(s.Relocs) > 0 {
			sum += uint64(s.Relocs[0].Offset)
		}
	}
	return sum
}
