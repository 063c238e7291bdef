package relax

import (
	"github.com/cmodelgen/cmodel/internal/object/cfi"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// refitFrame returns an unwind record for its code as it is now.
func (e *Engine) refitFrame(cie, fde []byte, code *obj.Section, start uint64) ([]byte, error) {
	s := code.Moved.(*section)
	newStart := s.Map(start)
	moved, err := cfi.Move(e.Format, cie, fde, func(offset uint64) uint64 {
		if offset == 0 {
			return 0
		}
		return s.End(start+offset) - newStart
	})
	if err != nil {
		return nil, code.Errorf(uint32(newStart), "%v; link with --no-relax", err)
	}
	return moved, nil
}
