package tables

// The index of the unwind tables, .eh_frame_hdr: a header, and then the address
// of each function and of its FDE, sorted.

import (
	"cmp"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/cfi"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

func (tb *Tables) indexEncoding() cfi.Encoding {
	if tb.wideIndex {
		return cfi.Signed64
	}
	return cfi.Signed32
}

func (tb *Tables) sizeFrameIndex() {
	const encodingsSize, countSize = 4, 4
	if tb.FrameIndex != nil && tb.FDECount > 0 {
		tb.FrameIndex.Size = encodingsSize + countSize + (1+2*tb.FDECount)*tb.indexEncoding().Size(tb.Format)
	}
}

// WidenFrameIndex gives the index pointers of 64 bits if it needs them, and
// reports whether it did. libgcc has no binary search for those, and reads
// .eh_frame from its start instead, which must therefore have an end.
func (tb *Tables) WidenFrameIndex() bool {
	if tb.wideIndex || tb.FrameIndex == nil || tb.FrameIndex.Output == 0 || tb.FDECount == 0 {
		return false
	}
	const pointerAt = 4 // of the header's pointer to .eh_frame
	isFar := func(addr uint64) bool {
		distance := int64(addr - tb.FrameIndex.Addr)
		return distance != int64(int32(distance))
	}
	tb.wideIndex = isFar(tb.FrameTables[0].Addr - pointerAt)
	for code, record := range tb.FDEs {
		tb.wideIndex = tb.wideIndex || isFar(code) || isFar(record)
	}
	if tb.wideIndex {
		tb.sizeFrameIndex()
		tb.EndFrames()
	}
	return tb.wideIndex
}

func (tb *Tables) writeFrameIndex(out []byte) {
	type entry struct{ code, record uint64 }
	entries := obj.Plain[entry](tb.Job, int(tb.FDECount))[:0]
	for code, record := range tb.FDEs {
		entries = append(entries, entry{code, record})
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.code, b.code), cmp.Compare(a.record, b.record))
	})
	const version = 1
	w, pointer := tb.At(out), tb.indexEncoding()
	put := func(addr uint64) {
		if tb.wideIndex {
			w.Quad(addr - tb.FrameIndex.Addr)
		} else {
			w.Long(uint32(addr - tb.FrameIndex.Addr))
		}
	}
	w.Bytes = append(w.Bytes, version, byte(cfi.FromPlace|pointer), byte(cfi.Unsigned32), byte(cfi.FromIndex|pointer))
	put(tb.FrameTables[0].Addr - uint64(len(w.Bytes)))
	w.Long(uint32(len(entries)))
	for _, e := range entries {
		put(e.code)
		put(e.record)
	}
}
