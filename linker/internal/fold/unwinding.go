package fold

// Code is the same only if it unwinds in the same way: by the same rows, through the
// same personality routine, and with exception tables that say the same.

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
)

// exceptionTables is what a section holds of them. One ends where the next starts.
type exceptionTables struct {
	starts []uint64
	relocs []obj.Reloc // in order
	users  []*obj.Section
}

// tableOf returns the place that a relocation of code's FDE names, if its object has that.
func tableOf(code *obj.Section, r *obj.Reloc) (s *obj.Section, at uint64) {
	sym := code.Target(r)
	s, at = sym.Section, sym.Value+uint64(r.Addend)
	if s == nil || s.Object != code.Object || !elffile.InFamily(s.Name, ".gcc_except_table") || at >= uint64(len(s.Data)) {
		return nil, 0
	}
	return s, at
}

func (f *folder) findExceptionTables() {
	f.tables = map[*obj.Section]*exceptionTables{}
	for _, o := range f.Objects {
		for _, code := range o.Sections {
			for u := range f.Unwindings(code) {
				for i := range u.FDE.Relocs {
					f.noteTable(code, &u.FDE.Relocs[i])
				}
			}
		}
	}
	for s, t := range f.tables {
		slices.Sort(t.starts)
		t.relocs = obj.SortedRelocs(s.Relocs)
	}
}

func (f *folder) noteTable(code *obj.Section, r *obj.Reloc) {
	s, at := tableOf(code, r)
	if s == nil {
		return
	}
	if f.tables[s] == nil {
		f.tables[s] = new(exceptionTables)
	}
	t := f.tables[s]
	t.starts, t.users = append(t.starts, at), append(t.users, code)
}

func (f *folder) appendUnwinding(key []byte, c *candidate) []byte {
	for u := range f.Unwindings(c.Section) {
		key = f.appendExcerpt(appendNumbers(key, int64(u.Offset)), c, u.CIE, f.appendTarget)
		key = f.appendExcerpt(key, c, u.FDE, f.appendTable)
	}
	return key
}

// appendTable is appendTarget for an FDE, whose exception table counts by what it holds.
func (f *folder) appendTable(key []byte, c *candidate, r *obj.Reloc) []byte {
	// Any other first byte starts one of the tables of a split function, which share their ending.
	const padsFollowCode = 0xff
	s, start := tableOf(c.Section, r)
	if s == nil || s.Data[start] != padsFollowCode {
		return f.appendTarget(key, c, r)
	}
	t, end := f.tables[s], uint64(len(s.Data))
	if next, _ := slices.BinarySearch(t.starts, start+1); next < len(t.starts) {
		end = t.starts[next]
	}
	table := place.Excerpt{Start: uint32(start), Data: s.Data[start:end], Relocs: t.relocs[t.before(start):t.before(end)]}
	return f.appendExcerpt(appendNumbers(key, byTable), c, table, f.appendTarget)
}

// before counts the relocations ahead of an offset.
func (t *exceptionTables) before(offset uint64) int {
	n, _ := slices.BinarySearchFunc(t.relocs, offset, func(r obj.Reloc, offset uint64) int {
		return cmp.Compare(uint64(r.Offset), offset)
	})
	return n
}

// appendExcerpt leaves out what depends on where it lies: its padding, and the addends in its fields.
func (f *folder) appendExcerpt(
	key []byte, c *candidate, e place.Excerpt, appendTarget func([]byte, *candidate, *obj.Reloc) []byte,
) []byte {
	data := append(f.scratch[:0], e.Data...)
	for _, r := range e.Relocs {
		if field, at := &f.Rows[r.Type].Field, int(r.Offset-e.Start); field.Size != 0 && at+int(field.Size) <= len(data) {
			field.Put(data[at:], f.Order(), 0)
		}
	}
	f.scratch, data = data, bytes.TrimRight(data, "\x00")
	key = append(binary.AppendUvarint(key, uint64(len(data))), data...)
	key = appendNumbers(key, int64(len(e.Relocs)))
	for i := range e.Relocs {
		r := &e.Relocs[i]
		key = appendTarget(appendNumbers(key, int64(r.Offset-e.Start), int64(r.Type), int64(r.Bias)), c, r)
	}
	return key
}

// dropExceptionTables drops the sections that served only folded code.
func (f *folder) dropExceptionTables() {
	isFolded := func(code *obj.Section) bool { return f.byID[code.ID] != nil && !code.Live }
	isLive := func(code *obj.Section) bool { return code.Live }
	for s, t := range f.tables {
		if slices.ContainsFunc(t.users, isFolded) && !slices.ContainsFunc(t.users, isLive) && !f.IsKept(s) {
			s.Live = false
		}
	}
}
