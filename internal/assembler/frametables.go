package assembler

// This file writes the unwind tables that the .cfi directives describe.

import (
	"bytes"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/cfi"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/object/leb128"
	"github.com/cmodelgen/cmodel/internal/syntax"
)

// commonRecord is a CIE that has been written.
type commonRecord struct {
	traits
	code []byte
	at   spot
}

// frameWriter writes .eh_frame, or with debug .debug_frame.
type frameWriter struct {
	*assembler
	debug   bool
	commons []commonRecord
}

func (a *assembler) writeFrames() {
	if a.tables&ehFrame != 0 {
		table := a.sectionFor(sectionKey{name: ".eh_frame"}, elffile.Section{Flags: elffile.ReadOnly})
		a.within(table, 0, (&frameWriter{assembler: a}).write)
	}
	if a.tables&debugFrame != 0 {
		a.within(a.sectionNamed(".debug_frame"), 0, (&frameWriter{assembler: a, debug: true}).write)
	}
}

const lengthSize = 4

func (w *frameWriter) write() {
	w.align(padding{log2: alignmentLog2(int64(w.cpu.PointerSize))})
	for i, p := range w.procedures {
		w.at = p.at
		align := int64(lengthSize)
		if w.debug || i == len(w.procedures)-1 {
			align = int64(w.cpu.PointerSize)
		}
		common := w.commonFor(p)
		w.record(align, func() { w.describeProcedure(p, common) })
	}
}

// record writes a length, and what it measures.
func (a *assembler) record(align int64, body func()) {
	start := len(a.part.data)
	a.integer(value{}, lengthSize)
	body()
	a.repeat(-a.here().offset&(align-1), 1, 0)
	a.putInteger(a.part.data[start:][:lengthSize], int64(len(a.part.data)-start-lengthSize))
}

// commonFor returns a record whose instructions start those of p. A new one takes all that it can.
func (w *frameWriter) commonFor(p *procedure) commonRecord {
	const searched = 256
	shared, t := 0, p.traits
	for _, row := range p.rows {
		if row.own || w.address(row.at) != w.address(p.spot) {
			break
		}
		shared = row.end
	}
	if w.debug {
		t.personality, t.personalityEncoding, t.lsdaEncoding = value{}, omitted, omitted
	}
	for _, c := range slices.Backward(w.commons[max(len(w.commons)-searched, 0):]) {
		if c.traits == t && bytes.HasPrefix(p.code[:shared], c.code) {
			return c
		}
	}
	c, align := commonRecord{t, p.code[:shared], w.here()}, int64(lengthSize)
	if w.debug {
		align = int64(w.cpu.PointerSize)
	}
	w.record(align, func() { w.describeCommon(&c) })
	w.commons = append(w.commons, c)
	return c
}

func (w *frameWriter) codeEncoding() byte {
	if w.spec.Unwind.Absolute {
		return byte(cfi.Signed32)
	}
	return byte(cfi.Signed32 | cfi.FromPlace)
}

func (w *frameWriter) describeCommon(c *commonRecord) {
	const version = 1
	entry, letters, dataSize := w.spec.Unwind, "", 1
	add := func(holds bool, letter string, size int) {
		if holds {
			letters, dataSize = letters+letter, dataSize+size
		}
	}
	add(!w.debug, "z", 0)
	add(c.personalityEncoding != omitted, "P", 1+int(cfi.Encoding(c.personalityEncoding).Size(w.format)))
	add(c.lsdaEncoding != omitted, "L", 1)
	add(!w.debug, "R", 0)
	add(c.keyB && !w.debug, "B", 0)
	add(c.signal, "S", 0)
	w.integer(value{N: -truth(w.debug)}, lengthSize)
	w.bytes(version)
	w.bytes(append([]byte(letters), 0, entry.CodeFactor)...)
	w.bytes(append(leb128.AppendSigned(nil, int64(entry.DataFactor)), byte(c.returnColumn))...)
	if !w.debug {
		w.bytes(byte(dataSize))
		if c.personalityEncoding != omitted {
			w.bytes(c.personalityEncoding)
			w.pointer(c.personalityEncoding, c.personality)
		}
		if c.lsdaEncoding != omitted {
			w.bytes(c.lsdaEncoding)
		}
		w.bytes(w.codeEncoding())
	}
	w.bytes(c.code...)
}

func (a *assembler) bytes(b ...byte) { a.part.data = append(a.part.data, b...) }

func (w *frameWriter) pointer(encoding byte, v value) {
	if cfi.Encoding(encoding)&cfi.FromPlace != 0 {
		v = w.apply(subtract, v, value{Plus: w.labelAt(w.here())})
	}
	w.integer(v, int(cfi.Encoding(encoding).Size(w.format)))
}

func (w *frameWriter) describeProcedure(p *procedure, common commonRecord) {
	start, at := value{Plus: w.labelAt(p.spot)}, w.address(p.spot)
	length := value{N: w.address(p.end) - at}
	if w.debug {
		w.measure(p.spot, p.end)
		w.integer(value{Plus: w.labelAt(common.at)}, lengthSize)
		w.integer(start, w.cpu.PointerSize)
		w.integer(length, w.cpu.PointerSize)
	} else {
		w.integer(value{N: w.here().offset - common.at.offset}, lengthSize)
		w.pointer(w.codeEncoding(), start)
		w.integer(length, lengthSize)
		if w.bytes(byte(cfi.Encoding(p.lsdaEncoding).Size(w.format))); p.lsdaEncoding != omitted {
			w.pointer(p.lsdaEncoding, p.lsda)
		}
	}
	done, factor := len(common.code), int64(w.spec.Unwind.CodeFactor)
	for _, row := range p.rows {
		if row.end < done {
			continue
		}
		if units := (w.address(row.at) - at) / factor; units > 0 {
			w.part.data, at = cfi.AppendAdvance(w.part.data, w.format, uint32(units)), at+units*factor
		} else if units < 0 {
			syntax.Fail("the rows of this procedure go backwards, from one subsection to an earlier one")
		}
		w.bytes(p.code[done:row.end]...)
		done = row.end
	}
}
