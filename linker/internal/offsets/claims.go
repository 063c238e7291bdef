package offsets

import (
	"math"
	"slices"
)

// Claims finds out whether what may change in a section is clear of itself, and of what must stay whole.
type Claims struct {
	marks   []marks
	clashes uint64
}

// marks has bits for the bytes of a stretch: those that may change, and those of any piece but its first.
type marks struct{ claimed, inner uint64 }

// Reset prepares for the section of a table.
func (c *Claims) Reset(t *Table) {
	c.marks, c.clashes = append(c.marks[:0], make([]marks, len(t.stretches))...), 0
}

// Claim enters a piece that may change.
func (c *Claims) Claim(at, size uint32) { c.mark(at, size, math.MaxUint64) }

// Protect enters a piece that must stay whole. It follows the last claim.
func (c *Claims) Protect(at, size uint32) { c.mark(at, max(size, 1), 0) }

func (c *Claims) mark(at, size uint32, claim uint64) {
	for first := bitsOf(at, 1); ; first = 0 {
		m, own, rest := &c.marks[at/Stretch], bitsOf(at, size), Stretch-at%Stretch
		c.clashes |= m.claimed & own
		if m.claimed, m.inner = m.claimed|own&claim, m.inner|own&^first; size <= rest {
			return
		}
		at, size = at+rest, size-rest
	}
}

// Has reports whether a byte is claimed.
func (c *Claims) Has(at uint32) bool { return c.marks[at/Stretch].claimed&bitsOf(at, 1) != 0 }

// Allow reports whether no two pieces overlap, and no cut starts inside one.
func (c *Claims) Allow(cuts []Cut) bool {
	return c.clashes == 0 && !slices.ContainsFunc(cuts, func(cut Cut) bool {
		return c.marks[cut.At/Stretch].inner&bitsOf(cut.At, 1) != 0
	})
}

// Cluster is pieces that lie within a stretch from Start on, with a bit for each byte from there.
type Cluster struct {
	Start                uint32
	Claimed, Inner, Gone uint64
}

// Enter is [Claims.Claim] and [Table.Keep] for all pieces of a cluster at once.
func (t *Table) Enter(c *Claims, k Cluster) {
	up, down := k.Start%Stretch, Stretch-k.Start%Stretch
	m, st := c.marks[k.Start/Stretch:][:2], t.stretches[k.Start/Stretch:][:2]
	c.clashes |= m[0].claimed&(k.Claimed<<up) | m[1].claimed&(k.Claimed>>down)
	m[0].claimed, m[1].claimed = m[0].claimed|k.Claimed<<up, m[1].claimed|k.Claimed>>down
	m[0].inner, m[1].inner = m[0].inner|k.Inner<<up, m[1].inner|k.Inner>>down
	st[0].gone, st[1].gone = st[0].gone|k.Gone<<up, st[1].gone|k.Gone>>down
}

// Join adds the pieces that were entered elsewhere for the same section, but not their cuts.
func (t *Table) Join(c *Claims, other *Table, otherClaims *Claims) {
	c.clashes |= otherClaims.clashes
	for i, m := range otherClaims.marks {
		own := &c.marks[i]
		c.clashes |= own.claimed & m.claimed
		own.claimed, own.inner = own.claimed|m.claimed, own.inner|m.inner
		t.stretches[i].gone |= other.stretches[i].gone
	}
}
