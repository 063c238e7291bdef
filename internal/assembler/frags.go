package assembler

// Fragments, and the ways in which code is added to them.

import (
	"debug/elf"
	"math"
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/syntax"
)

// These bound what a text may ask for: bytes that are not zero, and those of a whole file.
const (
	maxStored   = 1 << 30
	maxFileSize = 16 << 30
)

type tail uint8

const (
	noTail tail = iota
	// alignTail pads, fillTail repeats a pattern value times, and orgTail repeats it up to the offset value.
	alignTail
	fillTail
	orgTail
	// nopsTail is value bytes of nops.
	nopsTail
	unsignedTail
	signedTail
	// choiceTail is one of several forms of an instruction that leads to value.
	choiceTail
)

// frag is fixed bytes of a part, and a tail.
type frag struct {
	cursor
	start, end int
	tail       tail
	// The forms are a range of the assembler's. reachesTarget says that the distance is known.
	firstForm         int32
	formCount, chosen uint8
	reachesTarget     bool
	// lengthened padding goes on to the second boundary.
	lengthened bool
	padding
	value value
	at    position

	// Within a run of fragments, all tails have known sizes. runOffset counts from its start.
	run       int32
	runOffset int64

	// The layout gives these. size is the tail's, and region counts the alignments before it.
	address, size int64
	order, region int32
	dataAt        int
}

type padding struct {
	log2 uint8
	// unit is the size of the pattern; with zero, code is padded with nops.
	unit    uint8
	pattern uint64
	// most, unless zero, is the longest padding that is worth it.
	most int64
}

// spot is an offset from the start of a fragment.
type spot struct {
	frag   int32
	offset int64
}

// placed is a spot, with the statement that made it.
type placed struct {
	spot
	at position
}

func (a *assembler) addFrag(in cursor, run int32, runOffset int64) {
	a.count(fragWeight)
	in.part.frags = append(in.part.frags, int32(len(a.frags)))
	a.frags = append(a.frags, frag{cursor: in, start: len(in.part.data), run: run, runOffset: runOffset})
}

func (a *assembler) frag() *frag { return &a.frags[a.part.frags[len(a.part.frags)-1]] }

func (a *assembler) here() spot {
	index := a.part.frags[len(a.part.frags)-1]
	return spot{index, int64(len(a.part.data) - a.frags[index].start)}
}

func (a *assembler) runOffset(at spot) int64    { return a.frags[at.frag].runOffset + at.offset }
func (a *assembler) address(at spot) int64      { return a.frags[at.frag].address + at.offset }
func (a *assembler) sectionOf(at spot) *section { return a.frags[at.frag].section }

// endFrag gives the fragment a tail, and starts the next. It returns the one that has ended.
func (a *assembler) endFrag(t tail, v value, p padding) *frag {
	here, f := a.here(), a.frag()
	f.end, f.tail, f.value, f.padding, f.at = len(a.part.data), t, v, p, a.position()
	switch {
	case t == fillTail && v.IsConstant():
		a.addFrag(a.cursor, f.run, a.runOffset(here)+v.N*int64(p.unit))
	case a.section.absolute:
		syntax.Fail("in a .struct, every size must be known")
	default:
		a.addFrag(a.cursor, int32(len(a.frags)), 0)
	}
	a.freshLabels = a.freshLabels[:0]
	return &a.frags[here.frag]
}

// distance returns plus - minus, if that is known.
func (a *assembler) distance(plus, minus symbolID) (int64, bool) {
	x, y := a.symbols[plus], a.symbols[minus]
	if plus == minus {
		return 0, true
	}
	if x.kind == equated || y.kind == equated {
		return a.distanceByDefinitions(plus, minus)
	}
	if x.kind != label || y.kind != label {
		return 0, false
	}
	// Only the linker knows the address of an indirect function: its label is the resolver's.
	if x.typ == elf.STT_GNU_IFUNC && !a.unmeasured {
		return 0, false
	}
	to, from := &a.frags[x.spot.frag], &a.frags[y.spot.frag]
	if to.run != from.run && (to.section != from.section || !to.section.settled) {
		return 0, false
	}
	if !a.unmeasured {
		a.measure(y.spot, x.spot)
	}
	if to.run == from.run {
		return a.runOffset(x.spot) - a.runOffset(y.spot), true
	}
	return a.address(x.spot) - a.address(y.spot), true
}

func (a *assembler) distanceByDefinitions(plus, minus symbolID) (int64, bool) {
	x, y := a.reduceSymbol(plus), a.reduceSymbol(minus)
	if x.Minus != 0 || y.Minus != 0 || x.Plus == 0 || y.Plus == 0 || a.symbols[x.Plus].kind == equated ||
		a.symbols[y.Plus].kind == equated {
		return 0, false
	}
	d, known := a.distance(x.Plus, y.Plus)
	return d + x.N - y.N, known
}

// startData comes before any data.
func (a *assembler) startData() {
	a.parser.Settle()
	if a.part.holds != someData {
		a.mark(someData, a.spec.DataMark)
	}
	a.freshLabels = a.freshLabels[:0]
}

// startCode comes before any instruction.
func (a *assembler) startCode() {
	if a.part.holds == someCode {
		return
	}
	align := int64(a.spec.CodeAlign)
	if a.part.holds == someData && a.spec.CodeMark != "" {
		a.alignLabels(padding{log2: alignmentLog2(align), unit: 1})
	}
	if a.section.absolute || a.section.Type == elf.SHT_NOBITS {
		syntax.Fail("this section cannot hold instructions")
	}
	if a.conventions.AlignsCode && (a.spec.CodeMark != "" || a.section.Flags&elf.SHF_EXECINSTR != 0) {
		a.section.Align = max(a.section.Align, uint64(align))
	}
	a.mark(someCode, a.spec.CodeMark)
	a.codeStarts = append(a.codeStarts, placed{a.here(), a.position()})
}

// mark tells a disassembler what follows, on a CPU that has symbols for that.
func (a *assembler) mark(holds content, name string) {
	if a.part.holds = holds; name != "" && a.section.Flags&elf.SHF_EXECINSTR != 0 {
		a.addSymbol(symbol{name: name, kind: label, spot: a.here(), flags: mapping})
	}
}

// Emit implements [syntax.Host].
func (a *assembler) Emit(code []byte) {
	a.startCode()
	if a.rowWaits || a.describesSource {
		a.addInstructionRow()
	}
	a.part.data = append(a.part.data, code...)
	a.freshLabels = a.freshLabels[:0]
}

// Fix implements [syntax.Host].
func (a *assembler) Fix(f syntax.Field, v value) {
	a.startCode()
	at := a.here()
	at.offset += int64(f.At)
	a.addFixup(at, fixup{value: v, Field: f})
}

// Choose implements [syntax.Host].
func (a *assembler) Choose(target value, forms []syntax.Form) {
	a.Emit(nil)
	f := a.endFrag(choiceTail, target, padding{})
	f.firstForm, f.formCount = int32(len(a.forms)), uint8(len(forms))
	a.forms = append(a.forms, forms...)
}

// patch is an instruction that waits for the values of its operands.
type patch struct {
	placed
	size  int
	build func() []byte
}

// Later implements [syntax.Host].
func (a *assembler) Later(size int, build func() []byte) {
	a.startCode()
	a.count(patchWeight)
	a.patches = append(a.patches, patch{placed{a.here(), a.position()}, size, build})
	a.Emit(make([]byte, size))
}

// Labelled implements [syntax.Host].
func (a *assembler) Labelled() bool { return len(a.freshLabels) > 0 }

// Pad implements [syntax.Host].
func (a *assembler) Pad(code []byte) {
	a.part.data = append(a.part.data, code...)
	a.moveLabels(a.freshLabels)
}

// Reserve implements [syntax.Host].
func (a *assembler) Reserve(size int) (cancel func()) {
	count := a.addSymbol(symbol{kind: equated, value: value{N: int64(size)}})
	labels := slices.Clone(a.freshLabels)
	a.endFrag(fillTail, value{Plus: count}, padding{unit: 1})
	a.moveLabels(labels)
	a.freshLabels = labels
	return func() { a.symbols[count].value.N = 0 }
}

// Align implements [syntax.Host].
func (a *assembler) Align(log2 int) {
	a.parser.Settle()
	a.alignLabels(padding{log2: uint8(log2)})
}

func (a *assembler) alignLabels(p padding) {
	labels := slices.Clone(a.freshLabels)
	a.align(p)
	a.moveLabels(labels)
	a.freshLabels = append(a.freshLabels[:0], labels...)
}

func (a *assembler) moveLabels(labels []symbolID) {
	for _, id := range labels {
		a.symbols[id].spot = a.here()
	}
	a.epoch++
}

// Swap implements [syntax.Host].
func (a *assembler) Swap(size int) {
	last := a.part.data[len(a.part.data)-2*size:]
	for i := range size {
		last[i], last[size+i] = last[size+i], last[i]
	}
	middle := a.here()
	middle.offset -= int64(size)
	move := func(at *spot) bool {
		switch d := at.offset - middle.offset; {
		case at.frag != middle.frag || d < -int64(size):
			return false
		case d < 0:
			at.offset += int64(size)
		default:
			at.offset -= int64(size)
		}
		return true
	}
	for i := len(a.fixups) - 1; i >= 0 && move(&a.fixups[i].spot); i-- {
	}
	for i := len(a.patches) - 1; i >= 0 && move(&a.patches[i].spot); i-- {
	}
	// The two share their first address, so that a debugger stops ahead of the branch for either line.
	for i := len(a.section.rows) - 1; i >= 0 && a.section.rows[i].at == middle; i-- {
		a.section.rows[i].at.offset -= int64(size)
	}
}

func alignmentLog2(n int64) uint8 {
	if n < 0 || n&(n-1) != 0 {
		syntax.Fail("an alignment must be a power of two, and %d is not", n)
	}
	return uint8(max(bits.Len64(uint64(n))-1, 0))
}

func (a *assembler) align(p padding) {
	const largest = 30
	if p.log2 > largest {
		exceed("an alignment can be at most %d bytes", 1<<largest)
	}
	a.section.Align = max(a.section.Align, 1<<p.log2)
	switch {
	case a.section.absolute:
		a.repeat(p.sizeAt(a.runOffset(a.here())), 1, 0)
	case p.log2 > 0:
		a.endFrag(alignTail, value{}, p)
	}
}

func (p *padding) sizeAt(address int64) int64 {
	size := -address & (1<<p.log2 - 1)
	if p.most != 0 && size > p.most {
		return 0
	}
	return size
}

func (a *assembler) maxSize() int64 {
	if a.format.Is64 {
		return 1 << 48
	}
	return math.MaxUint32
}

// store counts bytes that a directive asks for.
func (a *assembler) store(size int64) {
	if a.stored += size; a.stored > maxStored {
		exceed("the sections hold more than %d GiB of data", maxStored>>30)
	}
}

// repeat adds a pattern of unit bytes so many times.
func (a *assembler) repeat(times int64, unit uint8, pattern uint64) {
	switch {
	case times > a.maxSize()/int64(unit):
		exceed("%d times %d bytes do not fit in the address space", times, unit)
	case times*int64(unit) >= elffile.MinGap:
		a.endFrag(fillTail, value{N: times}, padding{unit: unit, pattern: pattern})
	default:
		a.store(times * int64(unit))
		a.part.data = a.appendPattern(a.part.data, times*int64(unit), unit, pattern)
	}
}

// appendPattern appends size bytes. Those that are left over come first, and are zero.
func (a *assembler) appendPattern(dst []byte, size int64, unit uint8, pattern uint64) []byte {
	start := len(dst)
	dst = append(dst, make([]byte, size)...)
	if pattern != 0 && size >= int64(unit) {
		filled := dst[start+int(size%int64(unit)):]
		a.putInteger(filled[:unit], int64(pattern))
		for done := int(unit); done < len(filled); done *= 2 {
			copy(filled[done:], filled[:done])
		}
	}
	return dst
}

func (a *assembler) putInteger(field []byte, n int64) {
	for i := range field {
		if a.format.BigEndian {
			i = len(field) - 1 - i
		}
		field[i], n = byte(n), n>>8
	}
}

// moveTo pads up to an offset in the section.
func (a *assembler) moveTo(to value, fill uint64) {
	a.startData()
	if a.section.absolute {
		a.repeat(syntax.InRange(a.Known(to)-a.runOffset(a.here()), 0, a.maxSize(), "the step"), 1, 0)
		return
	}
	a.endFrag(orgTail, to, padding{unit: 1, pattern: fill})
}
