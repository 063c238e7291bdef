package asmout

import "errors"

// ErrSectionTooLarge is the error for code that counts on [models.Options.NearInSection] in
// vain. Nothing has been written: compile the module again without that option.
var ErrSectionTooLarge = errors.New("a section may be too large for the calls within it")

// checkReach follows plan. Inline assembly of unknown size may be of any size,
// and parts the functions into two sections.
func (f *file) checkReach() error {
	limit := f.model.SectionLimit()
	if limit == 0 {
		return nil
	}
	sizes := map[*section]uint64{}
	for _, fn := range f.functions {
		sizes[fn.section] += uint64(fn.size) + uint64(len(fn.prefix)) + 2*min(fn.align, limit)
		if f.hasAsm || fn.opaque || sizes[fn.section] > limit {
			return ErrSectionTooLarge
		}
	}
	return nil
}
