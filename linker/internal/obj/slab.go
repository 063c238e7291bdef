package obj

// A large link spends more time on page faults and address translation than on
// arithmetic, so its many small records come from a few blocks of huge pages.

import (
	"sync"
	"unsafe"
)

const hugePage = 2 << 20

// Slabs hold the records of which a link has most.
type Slabs struct {
	Bytes    Slab[byte] // for [Plain]
	Indexes  Slab[*Section]
	Sections Slab[Section]
	Symbols  Slab[Symbol]
	Pointers Slab[*Symbol]
	Names    Slab[Hashed]
}

// Slab hands out zeroed records that last as long as the link. Workers may share it.
type Slab[T any] struct {
	mu    sync.Mutex
	free  []T
	taken int
}

func (s *Slab[T]) Take(n int) []T {
	records, soon := s.cut(n)
	if soon != nil {
		populate(soon)
	}
	return records
}

// cut also returns the start of a huge page that will soon be needed. Workers that
// met on an untouched one would each have the kernel clear it.
func (s *Slab[T]) cut(n int) (records []T, soon []byte) {
	const small, large, lead, smallPage = hugePage / 4, 16 * hugePage, hugePage / 2, 4 << 10
	s.mu.Lock()
	defer s.mu.Unlock()
	size := int(unsafe.Sizeof(*new(T)))
	if s.taken += n; s.taken*size < small {
		return make([]T, n), nil
	}
	if n > len(s.free) {
		s.free = Allocate[T](max(n, min(4*s.taken, large/size), large/4/size))
	}
	records, s.free = s.free[:n:n], s.free[n:]
	rest := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s.free))), len(s.free)*size)
	next := int(-uintptr(unsafe.Pointer(unsafe.SliceData(rest))) % hugePage)
	if s.taken*size > 2*hugePage && next < lead && next+n*size >= lead && next+smallPage <= len(rest) {
		soon = rest[next:][:smallPage]
	}
	return records, soon
}

// Plain returns zeroed records that last as long as the link. They must hold no pointers, and so can share pages.
func Plain[T any](j *Job, n int) []T {
	const align = 8
	if n == 0 {
		return nil
	}
	block := j.Slabs.Bytes.Take(int(AlignUp(uint64(n)*uint64(unsafe.Sizeof(*new(T))), align)))
	return unsafe.Slice((*T)(unsafe.Pointer(&block[0])), n)
}

// PlainRoom is Plain for what takes a function.
func PlainRoom[T any](j *Job) func(n int) []T { return func(n int) []T { return Plain[T](j, n) } }

// ClonePlain returns a copy of records that hold no pointers.
func ClonePlain[T any](j *Job, records []T) []T {
	return append(Plain[T](j, len(records))[:0], records...)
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
