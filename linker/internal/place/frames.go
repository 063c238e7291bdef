package place

// The unwind tables. Each .eh_frame stays where it is and loses the records of
// dead code (FDEs) and the common records (CIEs) that an earlier one has.

import (
	"cmp"
	"debug/elf"
	"iter"
	"sort"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// frameRecord is a CIE, an FDE or the zero word that ends the table.
type frameRecord struct {
	table     *obj.Section
	input     []byte
	output    []byte // nil if it is dropped
	relocs    []obj.Reloc
	start, at uint32 // its offset in the input and in the output

	code      *obj.Section // of an FDE, if it has any
	codeStart uint64
	cie       *frameRecord // of an FDE
	next      *frameRecord // the code's next FDE
	same      *frameRecord // the copy of a CIE that is kept
}

// frameTable is the OffsetMap of an .eh_frame.
type frameTable struct {
	records []frameRecord
	// needsEnd says that the zero word that ends all tables must be added to this one.
	needsEnd bool
}

const (
	frameLengthSize = 4
	frameCodeField  = 8 // after the length and the distance to the CIE
)

func isFrames(s *obj.Section) bool { return s.Name == ".eh_frame" && s.Allocated() && !s.Zeroed() }

// fdesOf yields those of a code section.
func (pl *Plan) fdesOf(s *obj.Section) iter.Seq[*frameRecord] {
	return func(yield func(*frameRecord) bool) {
		for r := pl.State(s).firstFDE; r != nil && yield(r); {
			r = r.next
		}
	}
}

func tableOf(s *obj.Section) *frameTable { return s.Moved.(*frameTable) }

func (t *frameTable) Map(offset uint64) uint64 {
	i := sort.Search(len(t.records), func(i int) bool { return uint64(t.records[i].start) > offset }) - 1
	if i < 0 {
		return 0
	}
	r := &t.records[i]
	return uint64(r.at) + min(offset-uint64(r.start), uint64(len(r.output)))
}

func (pl *Plan) splitFrames() error {
	return obj.EachOf(pl.Job, pl.Objects, func(o *obj.Object) error {
		for s := range o.Notable {
			if !s.Live || !isFrames(s) {
				continue
			}
			records, err := pl.splitTable(s)
			if err != nil {
				return err
			}
			// Padding between tables would read as their end.
			s.Moved, s.Align, s.Type = &frameTable{records: records}, frameLengthSize, elf.SHT_PROGBITS
		}
		return nil
	})
}

func (pl *Plan) splitTable(s *obj.Section) ([]frameRecord, error) {
	relocs := obj.SortedRelocs(s.Relocs)
	count := 0
	for at := uint64(0); at+frameLengthSize <= s.Size; at += frameLengthSize + uint64(pl.Uint32(s.Data[at:])) {
		count++
	}
	records := pl.frames.Take(count)[:0]
	for start := uint64(0); start+frameLengthSize <= s.Size; {
		end := start + frameLengthSize + uint64(pl.Uint32(s.Data[start:]))
		size := end - start
		if end > s.Size || end>>32 != 0 || size != frameLengthSize && size < frameCodeField {
			return nil, s.Errorf(uint32(start), "the unwind record is damaged, or in the 64-bit format")
		}
		n := 0
		for ; n < len(relocs) && uint64(relocs[n].Offset) < end; n++ {
			if r := &relocs[n]; uint64(r.Offset) < start+frameCodeField ||
				uint64(r.Offset)+uint64(pl.Rows[r.Type].Field.Size) > end {
				return nil, s.Errorf(r.Offset, "the unwind record is damaged: a relocation lies outside its fields")
			}
		}
		records = append(records,
			frameRecord{table: s, input: s.Data[start:end], relocs: relocs[:n], start: uint32(start)})
		r := &records[len(records)-1]
		if size > frameLengthSize && pl.Uint32(r.input[frameLengthSize:]) != 0 {
			at := r.start + frameLengthSize - pl.Uint32(r.input[frameLengthSize:])
			i, found := sort.Find(len(records)-1, func(i int) int { return cmp.Compare(at, records[i].start) })
			if !found || records[i].cie != nil || len(records[i].input) == frameLengthSize {
				return nil, s.Errorf(r.start, "the unwind record is damaged: it names no common record")
			}
			r.cie = &records[i]
			pl.attach(r)
		}
		relocs, start = relocs[n:], end
	}
	return records, nil
}

// attach ties an FDE to its code.
func (pl *Plan) attach(r *frameRecord) {
	if len(r.relocs) == 0 || r.relocs[0].Offset != r.start+frameCodeField {
		return
	}
	sym := r.table.Target(&r.relocs[0])
	if code := sym.Section; code != nil && code.Object == r.table.Object {
		r.code, r.codeStart = code, sym.Value+uint64(r.relocs[0].Addend)
		r.next, pl.State(code).firstFDE = pl.State(code).firstFDE, r
	}
}

type cieKey struct {
	bytes       string
	personality *obj.Symbol
	addend      int64
	output      obj.OutputID
}

func (pl *Plan) mergeFrames(placed []*obj.Section) {
	pl.FrameTables = obj.Filter(pl.Job, placed, func(s *obj.Section) bool {
		_, ok := s.Moved.(*frameTable)
		return ok
	})
	kept := map[cieKey]*frameRecord{}
	for n, s := range pl.FrameTables {
		t := tableOf(s)
		for i := range t.records {
			r := &t.records[i]
			if len(r.input) == frameLengthSize && n == len(pl.FrameTables)-1 && i == len(t.records)-1 {
				r.output = r.input
			}
			if r.code == nil || !r.code.Live {
				continue
			}
			r.output = r.input
			pl.FDECount++
			if r.cie.same == nil {
				r.cie.same = r.cie.keepOne(kept)
			}
		}
	}
	obj.All(pl.Job, pl.FrameTables, pl.rebuild)
}

func (cie *frameRecord) keepOne(kept map[cieKey]*frameRecord) *frameRecord {
	key := cieKey{bytes: string(cie.input), output: cie.table.Output}
	if len(cie.relocs) > 0 {
		key.personality, key.addend = cie.table.Target(&cie.relocs[0]), cie.relocs[0].Addend
	}
	if len(cie.relocs) > 1 || kept[key] == nil {
		kept[key], cie.output = cie, cie.input
	}
	return kept[key]
}

func (pl *Plan) rebuild(s *obj.Section) {
	t := tableOf(s)
	s.Data, s.Relocs = obj.Plain[byte](pl.Job, len(s.Data))[:0], obj.Plain[obj.Reloc](pl.Job, len(s.Relocs))[:0]
	for i := range t.records {
		r := &t.records[i]
		if r.at = uint32(len(s.Data)); r.output == nil {
			continue
		}
		s.Data = append(s.Data, r.output...)
		for _, reloc := range r.relocs {
			reloc.Offset += r.at - r.start
			s.Relocs = append(s.Relocs, reloc)
		}
	}
	if t.needsEnd {
		s.Data = append(s.Data, make([]byte, frameLengthSize)...)
	}
	s.Size = uint64(len(s.Data))
}

// RefitFrames re-encodes the FDEs of shortened code. refit takes whole records as in the
// input, and the offset at which the function started. It may run for several sections at once.
func (pl *Plan) RefitFrames(
	s *obj.Section, refit func(cie, fde []byte, code *obj.Section, start uint64) ([]byte, error),
) (err error) {
	for r := range pl.fdesOf(s) {
		if r.output != nil && err == nil {
			r.output, err = refit(r.cie.input, r.input, s, r.codeStart)
		}
	}
	return err
}

// RebuildFrames follows that, and returns the tables that changed.
func (pl *Plan) RebuildFrames(sections []*obj.Section) (changed []*obj.Section) {
	seen, last := map[*obj.Section]bool{}, (*obj.Section)(nil)
	for _, s := range sections {
		for r := range pl.fdesOf(s) {
			if r.output == nil || r.table == last {
				continue
			}
			if last = r.table; !seen[last] {
				seen[last], changed = true, append(changed, last)
			}
		}
	}
	obj.All(pl.Job, changed, pl.rebuild)
	return changed
}

// LinkFrames points each FDE at its CIE, in the written tables.
func (pl *Plan) LinkFrames(bytesOf func(*obj.Section) []byte) {
	for r := range pl.writtenFDEs {
		field := bytesOf(r.table)[r.at+frameLengthSize:]
		pl.At(field).Long(uint32(r.address() + frameLengthSize - r.cie.same.address()))
	}
}

// FDEs yields the address of each function that has one in the file, and that of the record.
func (pl *Plan) FDEs(yield func(code, record uint64) bool) {
	for r := range pl.writtenFDEs {
		if !yield(r.code.Address(r.codeStart), r.address()) {
			return
		}
	}
}

// EndFrames makes sure that a zero word ends the last table.
func (pl *Plan) EndFrames() {
	s := pl.FrameTables[len(pl.FrameTables)-1]
	if t := tableOf(s); len(t.records) == 0 || len(t.records[len(t.records)-1].output) != frameLengthSize {
		t.needsEnd = true
		s.Data, s.Size = append(s.Data, make([]byte, frameLengthSize)...), s.Size+frameLengthSize
	}
}

func (r *frameRecord) address() uint64 { return r.table.Addr + uint64(r.at) }

func (pl *Plan) writtenFDEs(yield func(*frameRecord) bool) {
	for _, s := range pl.FrameTables {
		if pl.OutputOf(s).Zeroed() {
			continue
		}
		for i, records := 0, tableOf(s).records; i < len(records); i++ {
			if r := &records[i]; r.output != nil && r.cie != nil && !yield(r) {
				return
			}
		}
	}
}
