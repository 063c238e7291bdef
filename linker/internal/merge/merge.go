// Package merge keeps one copy of equal strings and constants. Each stays in the first
// section that has it, as with GNU ld, and the others lose their copies.
package merge

import (
	"bytes"
	"cmp"
	"debug/elf"
	"hash/maphash"
	"math"
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// piece is a string or constant of an input section.
type piece struct {
	start, size uint32
	hash        uint32
	kept        uint32 // an index into pool.kept
}

// keptPiece is the one copy of a piece.
type keptPiece struct {
	data          []byte
	section       *obj.Section
	offset, align uint32
	tailOf        int32 // one more than the index of a longer string that ends with it
}

type bucket struct{ hash, index uint32 } // index counts from one

// pool is a set of sections that may share their pieces.
type pool struct {
	members []*merged
	kept    []keptPiece
}

type poolKey struct {
	output    obj.OutputID
	strings   bool
	entrySize uint32
	align     uint64
}

// merged is the OffsetMap of a section in a pool.
type merged struct {
	*pool
	section    *obj.Section
	pieces     []piece
	starts     obj.Ranks // of the pieces, unless they are few
	first, end int       // its own part of pool.kept
	size       uint32    // in the input
}

const fewPieces = 4

// pieceAt returns the index of the last piece that starts at or ahead of an offset.
func (m *merged) pieceAt(offset uint64) (i int) {
	if len(m.pieces) > fewPieces {
		i = max(m.starts.UpTo(offset)-1, 0)
	}
	for i+1 < len(m.pieces) && uint64(m.pieces[i+1].start) <= offset {
		i++
	}
	return i
}

func (m *merged) Map(offset uint64) uint64 {
	i := m.pieceAt(offset)
	p := &m.pieces[i]
	within := offset - uint64(p.start)
	if offset < uint64(m.size) {
		within = min(within, uint64(p.size-1)) // padding stands for the zero before it
	}
	k := &m.kept[p.kept]
	return k.section.Addr - m.section.Addr + uint64(k.offset) + within
}

func isMergeable(s *obj.Section) bool {
	size := uint64(s.EntrySize)
	if s.Flags&(elf.SHF_MERGE|elf.SHF_WRITE) != elf.SHF_MERGE || s.RelocsIn != 0 || s.Relaxed || size == 0 ||
		len(s.Data) == 0 || s.Size%size != 0 || s.Size*s.Align > math.MaxUint32*size || s.Align > 1<<12 ||
		s.Size > math.MaxInt32 {
		return false
	}
	return s.Flags&elf.SHF_STRINGS == 0 || isZero(s.Data[s.Size-size:])
}

func isZero(b []byte) bool { return !slices.ContainsFunc(b, func(c byte) bool { return c != 0 }) }

// Constants takes sections that have their outputs, in order. sharesTails says whether
// the strings of a section may also be found at the ends of others, which is slower.
func Constants(j *obj.Job, sections []*obj.Section, sharesTails func(*obj.Section) bool) {
	var pools []*pool
	var members []*merged
	byKey := map[poolKey]*pool{}
	for _, s := range obj.Filter(j, sections, isMergeable) {
		key := poolKey{s.Output, s.Flags&elf.SHF_STRINGS != 0, s.EntrySize, s.Align}
		if byKey[key] == nil {
			byKey[key] = new(pool)
			pools = append(pools, byKey[key])
		}
		m := &merged{pool: byKey[key], section: s, size: uint32(s.Size)}
		m.members, members = append(m.members, m), append(members, m)
	}
	seed := maphash.MakeSeed()
	obj.All(j, members, func(m *merged) { m.split(j, seed) })
	obj.All(j, pools, func(p *pool) {
		p.share()
		if s := p.members[0].section; s.Flags&elf.SHF_STRINGS != 0 && sharesTails(s) {
			p.shareTails()
		}
	})
	obj.All(j, members, (*merged).compact)
	obj.All(j, pools, (*pool).placeTails)
}

func (m *merged) split(j *obj.Job, seed maphash.Seed) {
	s := m.section
	data, unit := s.Data, int(s.EntrySize)
	most := len(data) / unit
	if s.Flags&elf.SHF_STRINGS != 0 {
		most = min(most, bytes.Count(data, []byte{0}))
	}
	m.pieces = obj.Plain[piece](j, min(most, len(data)/int(s.Align)+1))[:0]
	for start := 0; start < len(data); {
		end := start + unit
		switch {
		case s.Flags&elf.SHF_STRINGS == 0:
		case unit > 1:
			for !isZero(data[end-unit : end]) {
				end += unit
			}
		case data[start] == 0 && uint64(start)%s.Align != 0: // padding
			start++
			continue
		default:
			end += bytes.IndexByte(data[start:], 0)
		}
		m.pieces = append(m.pieces,
			piece{start: uint32(start), size: uint32(end - start), hash: uint32(maphash.Bytes(seed, data[start:end]))})
		start = end
	}
	if len(m.pieces) > fewPieces {
		m.starts = obj.NewRanks(len(data), len(m.pieces), unit&-unit, obj.PlainRoom[obj.Stretch](j))
		for i := range m.pieces {
			m.starts.Add(m.pieces[i].start)
		}
		m.starts.Sum()
	}
}

func (p *pool) share() {
	count := 0
	for _, m := range p.members {
		count += len(m.pieces)
	}
	buckets := obj.Allocate[bucket](2 << bits.Len(uint(count)))
	mask := uint32(len(buckets) - 1)
	p.kept = obj.Allocate[keptPiece](count)[:0]
	for _, m := range p.members {
		s := m.section
		m.first = len(p.kept)
		for i := range m.pieces {
			pc := &m.pieces[i]
			data := s.Data[pc.start:][:pc.size]
			at := pc.hash & mask
			for b := buckets[at]; b.index != 0 &&
				(b.hash != pc.hash || !bytes.Equal(p.kept[b.index-1].data, data)); b = buckets[at] {
				at = (at + 1) & mask
			}
			if buckets[at].index == 0 {
				p.kept = append(p.kept, keptPiece{data: data, section: s})
				buckets[at] = bucket{pc.hash, uint32(len(p.kept))}
			}
			// A piece is as aligned as its offset shows it to be.
			pc.kept = buckets[at].index - 1
			k, aligned := &p.kept[pc.kept], pc.start|uint32(s.Align)
			k.align = max(k.align, aligned&-aligned)
		}
		m.end = len(p.kept)
	}
}

// shareTails sorts by reversed text, which puts each string before those that end with it.
func (p *pool) shareTails() {
	order := make([]int32, len(p.kept))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(i, j int32) int {
		a, b := p.kept[i].data, p.kept[j].data
		for n := 1; n <= min(len(a), len(b)); n++ {
			if x, y := a[len(a)-n], b[len(b)-n]; x != y {
				return cmp.Compare(x, y)
			}
		}
		return cmp.Compare(len(a), len(b))
	})
	host := order[len(order)-1]
	for _, i := range slices.Backward(order[:len(order)-1]) {
		long, short := &p.kept[host], &p.kept[i]
		if bytes.HasSuffix(long.data, short.data) && long.align >= short.align &&
			uint32(len(long.data)-len(short.data))%short.align == 0 {
			short.tailOf = host + 1
		} else {
			host = i
		}
	}
}

func (p *pool) placeTails() {
	for i := range p.kept {
		if k := &p.kept[i]; k.tailOf != 0 {
			host := &p.kept[k.tailOf-1]
			k.section, k.offset = host.section, host.offset+uint32(len(host.data)-len(k.data))
		}
	}
}

func (m *merged) compact() {
	s, own := m.section, m.kept[m.first:m.end]
	s.Size, s.Data, s.Moved = 0, nil, m
	for i := range own {
		if k := &own[i]; k.tailOf == 0 && k.section == s {
			k.offset = uint32(obj.AlignUp(s.Size, uint64(k.align)))
			s.Size = uint64(k.offset) + uint64(len(k.data))
		}
	}
	s.Fill = func(out []byte) {
		for i := range own {
			if k := &own[i]; k.tailOf == 0 && k.section == s {
				copy(out[k.offset:], k.data)
			}
		}
	}
}
