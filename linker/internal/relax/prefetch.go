package relax

import "github.com/cmodelgen/cmodel/linker/internal/obj"

// batchSize is how many sections are looked at together. With one for each function, a site
// is five cache misses away from the address of its target, unless those of many sites overlap.
func (e *Engine) batchSize() int {
	const many, batch = 1 << 10, 16
	if len(e.sections) < many {
		return 1
	}
	return batch
}

// prefetch reads what leads to the targets of the first sites that may yet grow.
//
//go:noinline
func prefetch(sections []*section) (sum uint64) {
	var room [obj.PrefetchSize]*obj.Symbol
	targets := room[:0]
	for _, s := range sections {
		sum += uint64(len(s.sites)+len(s.input.Data)) + s.input.Addr
	}
	for _, s := range sections {
		for i := range s.sites[:min(len(s.sites), cap(targets)-len(targets))] {
			if site := &s.sites[i]; site.sure == 0 {
				targets = append(targets, s.input.Object.Symbols[site.symbol])
			}
		}
	}
	for _, sym := range targets {
		sum += sym.Final + uint64(sym.Type)
	}
	for _, sym := range targets {
		if in := sym.Section; in != nil {
			sum += in.Addr + uint64(in.Flags) + uint64(len(in.Data))
		}
	}
	for _, sym := range targets {
		if in := sym.Section; in != nil && in.Relaxed {
			sum += in.Moved.(*section).Map(sym.Value)
		}
	}
	return sum
}
