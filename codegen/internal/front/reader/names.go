package reader

import (
	"hash/maphash"
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/internal/workspace"
)

// nameTable finds the locals that have names. Front ends make those from a counter, and here
// neighbours share a line of the cache; a Go map misses it once for each name of a large function.
type nameTable struct {
	// heads start chains of entries, which count from 1. There are none until a name is met.
	heads    []uint32
	entries  []namedEntry
	expected int
}

type namedEntry struct {
	name       name
	hash, next uint32
	local      build.Local
}

var nameSeed = maphash.MakeSeed()

func (n name) hash() uint32 {
	stem := max(len(n)-2, 0)
	var end uint32
	for _, c := range []byte(n[stem:]) {
		end = 10*end + uint32(c)
	}
	return uint32(maphash.String(nameSeed, string(n[:stem]))) + end
}

func (t *nameTable) reset(expected int) {
	t.heads, t.entries, t.expected = t.heads[:0], t.entries[:0], expected
}

// find returns the place of a name's local, which is zero if the name is new. It lasts until the next call.
func (t *nameTable) find(n name) *build.Local {
	if 2*len(t.entries) >= len(t.heads) {
		t.grow()
	}
	hash := n.hash()
	head := &t.heads[hash&uint32(len(t.heads)-1)]
	for i := *head; i != 0; i = t.entries[i-1].next {
		if e := &t.entries[i-1]; e.hash == hash && e.name == n {
			return &e.local
		}
	}
	t.entries = append(t.entries, namedEntry{name: n, hash: hash, next: *head})
	*head = uint32(len(t.entries))
	return &t.entries[*head-1].local
}

func (t *nameTable) grow() {
	size := 4 << bits.Len(uint(max(len(t.entries), t.expected, 4)))
	t.heads, t.entries = workspace.Zeroed(t.heads, size), workspace.Reserved(t.entries, size/4)
	for i := range t.entries {
		e := &t.entries[i]
		head := &t.heads[e.hash&uint32(size-1)]
		e.next, *head = *head, uint32(i+1)
	}
}
