package obj

// A large link spends more time on page faults and address translation than on
// arithmetic, so its many small records come from a few blocks of huge pages.

import (
	"sync"
	"unsafe"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
)

const hugePage = 2 << 20

// Slabs hold the records of which a link has most.
type Slabs struct {
	Files    Slab[byte]
	Headers  Slab[elffile.Section]
	Indexes  Slab[*Section]
	Sections Slab[Section]
	Symbols  Slab[Symbol]
	Pointers Slab[*Symbol]
	Names    Slab[Hashed]
	Relocs   Slab[Reloc]
	Ranks    Slab[Stretch]
}

// Slab hands out zeroed records that last as long as the link. Workers may share it.
type Slab[T any] struct {
	mu    sync.Mutex
	free  []T
	taken int
}

func (s *Slab[T]) Take(n int) []T {
	s.mu.Lock()
	defer s.mu.Unlock()
	size := int(unsafe.Sizeof(*new(T)))
	if s.taken += n; s.taken*size < hugePage/8 {
		return make([]T, n)
	}
	if n > len(s.free) {
		s.free = Allocate[T](max(n, min(s.taken, 8*hugePage/size), hugePage/size))
	}
	records := s.free[:n:n]
	s.free = s.free[n:]
	return records
}

// Allocate is make for what will soon be filled.
func Allocate[T any](n int) []T {
	size := int(unsafe.Sizeof(*new(T)))
	if n*size < hugePage/4 {
		return make([]T, n)
	}
	// The spare parts at both ends are never touched, and cost nothing.
	length := int(AlignUp(uint64(n*size), hugePage))
	block := make([]T, (length+hugePage)/size+2)
	skip := int(-uintptr(unsafe.Pointer(&block[0])) % hugePage)
	preferHugePages(unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(&block[0]), skip)), length))
	return block[(skip+size-1)/size:][:n:n]
}

// Clone returns a copy of records, with no room to spare.
func (s *Slab[T]) Clone(records []T) []T { return append(s.Take(len(records))[:0], records...) }
