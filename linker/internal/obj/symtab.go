package obj

import (
	"debug/elf"
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
)

// SymbolTable interns global names. Workers hash them, which leaves the serial
// part of reading one probe a name.
type SymbolTable struct {
	buckets    []symbolBucket
	All        []*Symbol // in order of first mention
	slab       *Slab[Symbol]
	spare      []Symbol
	prefetched uint32 // keeps the compiler from dropping the reads
}

type symbolBucket struct {
	symbol *Symbol
	hash   uint32
}

// Hashed is a name with its hash.
type Hashed struct {
	Name string
	hash uint32
}

// NewSymbolTable returns an empty table.
func (j *Job) NewSymbolTable() SymbolTable {
	t := SymbolTable{slab: &j.Slabs.Symbols}
	t.Reserve(1 << 7)
	return t
}

var seed = maphash.MakeSeed()

// Hash prepares a name for the table.
func Hash(name string) Hashed { return Hashed{name, uint32(maphash.String(seed, name))} }

func (t *SymbolTable) probe(h Hashed) *symbolBucket {
	mask := uint32(len(t.buckets) - 1)
	for i := h.hash; ; i++ {
		if b := &t.buckets[i&mask]; b.symbol == nil || b.hash == h.hash && b.symbol.Name == h.Name {
			return b
		}
	}
}

func (t *SymbolTable) Find(h Hashed) *Symbol { return t.probe(h).symbol }

func (t *SymbolTable) Intern(h Hashed) *Symbol {
	b := t.probe(h)
	if b.symbol != nil {
		return b.symbol
	}
	if len(t.spare) == 0 {
		t.spare = t.slab.Take(64)
	}
	sym := &t.spare[0]
	sym.Name, sym.Bind, sym.Version = h.Name, elf.STB_WEAK, elffile.VersionGlobal
	*b, t.spare, t.All = symbolBucket{sym, h.hash}, t.spare[1:], append(t.All, sym)
	t.Reserve(0)
	return sym
}

// Prefetch reads what interning the names will. In loops this plain the
// processor waits for many cache misses at once rather than for each in turn.
func (t *SymbolTable) Prefetch(names []Hashed) {
	mask, sum := uint32(len(t.buckets)-1), uint32(0)
	for _, h := range names {
		sum += t.buckets[h.hash&mask].hash + ends(h.Name)
	}
	for _, h := range names {
		if b := &t.buckets[h.hash&mask]; b.hash == h.hash && b.symbol != nil {
			sum += uint32(b.symbol.Flags) + uint32(len(b.symbol.Name)) + uint32(b.symbol.Version)
		}
	}
	for _, h := range names {
		if b := &t.buckets[h.hash&mask]; b.hash == h.hash && b.symbol != nil {
			sum += ends(b.symbol.Name)
		}
	}
	t.prefetched = sum
}

func ends(name string) uint32 {
	if name == "" {
		return 0
	}
	return uint32(name[0] + name[len(name)-1])
}

// InternAll is Intern for many names.
func (t *SymbolTable) InternAll(names []Hashed) []*Symbol {
	t.Reserve(len(names))
	symbols := make([]*Symbol, 0, len(names))
	for some := range slices.Chunk(names, PrefetchSize) {
		t.Prefetch(some)
		for _, name := range some {
			symbols = append(symbols, t.Intern(name))
		}
	}
	return symbols
}

// Reserve makes room for so many more symbols.
func (t *SymbolTable) Reserve(more int) {
	count := len(t.All) + more
	if 2*count <= len(t.buckets) {
		return
	}
	old, room := t.buckets, 1<<bits.Len(uint(count))
	t.buckets, t.All = Allocate[symbolBucket](2*room), slices.Grow(t.All, room-len(t.All))
	mask := uint32(len(t.buckets) - 1)
	for _, b := range old {
		if b.symbol == nil {
			continue
		}
		i := b.hash
		for t.buckets[i&mask].symbol != nil {
			i++
		}
		t.buckets[i&mask] = b
	}
}
