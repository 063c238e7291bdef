package asmout

// This file writes exception tables. They are read-only, so they reach types and
// personality routines, which may lie in another module, through pointers in
// writable data. As with gcc, all objects share the one called DW.ref.NAME.

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cmodelgen/cmodel/internal/object/cfi"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// addPointers gives the file a writer of its own, whose symbols end with those pointers.
func (f *file) addPointers(fragments []*Fragment) {
	var targets []isa.Target
	for _, fragment := range fragments {
		if t := fragment.exceptions; t != nil {
			targets = append(append(targets, t.personality), t.types...)
		}
	}
	if len(targets) == 0 {
		return
	}
	w := *f.Writer
	w.symbols, w.names, f.pointerTo = slices.Clip(w.symbols), slices.Clip(w.names), map[isa.Target]isa.Target{}
	for _, t := range targets {
		if t == 0 || f.pointerTo[t] != 0 {
			continue
		}
		index := len(w.symbols)
		f.pointerTo[t], w.symbols = isa.SymbolTarget.At(index), append(w.symbols, f.pointerSymbol(t))
		name := w.fileName(index)
		if w.format == Text {
			name = quoted(name)
		}
		w.names = append(w.names, name)
	}
	w.used, w.byName = make([]atomic.Bool, len(w.symbols)), sync.OnceValue(w.indexNames)
	for i := range f.used {
		w.used[i].Store(f.used[i].Load())
	}
	f.Writer = &w
}

func (w *Writer) pointerSymbol(t isa.Target) isa.Symbol {
	to, size := w.symbol(t), uint64(w.target.CPU.PointerSize)
	sym := isa.Symbol{
		Binding: isa.Private, Defined: true, Size: size, Align: size, Section: ".data.rel.ro", Group: to.Group,
		Refs: []isa.Ref{{Size: uint8(size), Target: t}},
	}
	if name := "DW.ref." + to.Name; to.Binding < isa.Local && w.byName()[name] == 0 {
		sym.Name, sym.Binding, sym.Visibility = name, isa.Weak, isa.Hidden
		sym.Section, sym.Group = sym.Section+"."+name, name
	}
	return sym
}

// distanceEncoding is that of the pointers of exception tables.
func (w *Writer) distanceEncoding() cfi.Encoding {
	if w.elf.Is64 && w.model.Options.Size == models.Large {
		return cfi.FromPlace | cfi.Signed64
	}
	return cfi.FromPlace | cfi.Signed32
}

// tableEncoding is that by which unwind records point to exception tables and, indirectly, to personalities.
func (w *Writer) tableEncoding() cfi.Encoding {
	if w.dialect.Unwind.Absolute {
		return cfi.Address
	}
	return w.distanceEncoding()
}

// exceptionTable writes that of a function, in a section that lives and dies with its code.
func (f *file) exceptionTable(fn *function) {
	t, code := fn.exceptions, fn.section
	name := ".gcc_except_table"
	if suffix := strings.TrimPrefix(strings.TrimPrefix(code.name, ".text"), "."); suffix != "" {
		name += "." + suffix
	}
	f.out.enter(f.get(sectionKey{name: name, group: code.group}, elffile.ReadOnly))
	fn.exceptionsAt = f.out.anchor()

	encoding := f.distanceEncoding() | cfi.Indirect
	size := encoding.Size(f.elf)
	if len(t.types)+len(t.filters) == 0 {
		encoding = cfi.Omitted
	}
	f.out.bytes([]byte{byte(cfi.Omitted), byte(encoding)})
	sites := f.out.callSites(fn, encoding != cfi.Omitted, uint64(len(t.actions))+size*uint64(len(t.types)))
	if len(t.sites) > 0 {
		fn.distances = append(fn.distances, storedDistances{sites, t.storedDistances()})
	}
	f.out.bytes(t.actions)
	for _, caught := range slices.Backward(t.types) {
		if caught == 0 {
			f.out.zeros(size)
		} else {
			f.out.distanceTo(uint8(size), f.pointerTo[caught])
		}
	}
	f.out.bytes(t.filters)
}

func (t *exceptionTable) siteEncoding() cfi.Encoding {
	if t.fieldSize == 0 {
		return cfi.Varying
	}
	return cfi.Unsigned32
}

func (o *objectFile) callSites(fn *function, hasTypes bool, behind uint64) anchor {
	t, sites := fn.exceptions, elffile.Writer{Format: o.elf}
	for _, s := range t.sites {
		for _, distance := range [...]uint32{s.start.at, s.end.at - s.start.at, s.pad.at} {
			if t.fieldSize == 0 {
				sites.Bytes = binary.AppendUvarint(sites.Bytes, uint64(distance))
			} else {
				sites.Long(distance)
			}
		}
		sites.Bytes = binary.AppendUvarint(sites.Bytes, uint64(s.action))
	}
	head := binary.AppendUvarint([]byte{byte(t.siteEncoding())}, uint64(len(sites.Bytes)))
	if hasTypes {
		o.bytes(binary.AppendUvarint(nil, uint64(len(head)+len(sites.Bytes))+behind))
	}
	o.bytes(head)
	start := o.anchor()
	o.bytes(sites.Bytes)
	return start
}

// callSites leaves the distances to the assembler, which alone knows the size of inline assembly.
func (t *textFile) callSites(fn *function, hasTypes bool, behind uint64) anchor {
	table := fn.exceptions
	head, start, end := t.anchors+1, t.anchors+2, t.anchors+3
	if hasTypes {
		fmt.Fprintf(t.w, "\t.uleb128\t%v-%v+%d\n", end, head, behind)
	}
	t.anchor()
	fmt.Fprintf(t.w, "\t.byte\t%d\n\t.uleb128\t%v-%v\n", table.siteEncoding(), end, start)
	t.anchor()
	directive := "\t.uleb128\t"
	if table.fieldSize != 0 {
		directive = integerDirectives[table.fieldSize]
	}
	for _, s := range table.sites {
		for _, pair := range [...][2]isa.Target{{s.start.label}, {s.end.label, s.start.label}, {s.pad.label}} {
			t.line(t.name(append(t.name(t.start(directive), fn, pair[0]), '-'), fn, pair[1]))
		}
		t.line(strconv.AppendUint(t.start("\t.uleb128\t"), uint64(s.action), 10))
	}
	t.anchor()
	return start
}

// announceTable follows .cfi_startproc.
func (t *textFile) announceTable(fn *function) {
	encoding, personality := t.tableEncoding(), t.name(nil, nil, t.pointerTo[fn.exceptions.personality])
	fmt.Fprintf(t.w, "\t.cfi_personality %#x, %s\n", encoding|cfi.Indirect, personality)
	fmt.Fprintf(t.w, "\t.cfi_lsda %#x, %v\n", encoding, fn.exceptionsAt)
}
