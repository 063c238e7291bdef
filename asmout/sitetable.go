package asmout

// This file joins the records of all functions into the site table.

import (
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/models"
)

func (f *file) reserveSiteTable() {
	const usualHeader = 16
	var bytes, pointers int
	for _, fn := range f.functions {
		for _, r := range fn.records {
			if fn.section.group == "" {
				bytes, pointers = bytes+usualHeader+len(r.body), pointers+1+len(r.pointers)
			}
		}
	}
	if bytes > 0 {
		f.out.enter(f.get(sectionKey{name: sitetab.Section}, elffile.FlagExclude))
		f.out.reserve(bytes+pointers*f.target.CPU.PointerSize, pointers)
	}
}

func (f *file) siteTable() {
	if !slices.ContainsFunc(f.functions, func(fn *function) bool { return fn.hasSites }) {
		return
	}
	var flags sitetab.Flags
	if f.model.Options.Position != models.Fixed {
		flags |= sitetab.PositionIndependent
	}
	if f.model.Options.SmallData != 0 {
		flags |= sitetab.SmallData
	}
	size := f.target.CPU.PointerSize
	f.reserveSiteTable()
	var buffer, distances []byte
	for _, fn := range f.functions {
		for _, r := range fn.records {
			h := sitetab.Header{Flags: flags, Length: r.length, Pointers: uint32(len(r.pointers)) + 1}
			if !fn.opaque && !fn.section.rigid {
				h.Flags |= sitetab.Shrinkable
				h.AlignLog2, h.Padding = uint8(bits.TrailingZeros64(fn.align)), uint32(fn.padding)
			}
			if r.forSize {
				h.Flags |= sitetab.ForSize
			}
			var stored []storedDistances
			if h.Flags&sitetab.Shrinkable != 0 {
				stored = fn.distances
			}
			distances = distances[:0]
			for _, s := range stored {
				entry := sitetab.Entry{Kind: sitetab.Distance, Target: sitetab.Place{Pointer: h.Pointers}, Stored: s.fields}
				distances = entry.Append(distances)
				h.Pointers++
			}
			f.out.enter(f.get(sectionKey{name: sitetab.Section, group: fn.section.group}, elffile.FlagExclude))
			buffer = h.Append(buffer[:0], size, len(r.body)+len(distances))
			if r.start == 0 {
				f.out.bytes(buffer)
				f.out.length(fn)
			} else {
				w := elffile.Writer{Format: f.elf, Bytes: buffer}
				w.Long(r.length)
				f.out.bytes(w.Bytes)
			}
			f.out.pointer(uint8(size), fn, r.start, 0)
			for _, t := range r.pointers {
				f.out.pointer(uint8(size), fn, t, 0)
			}
			for _, s := range stored {
				f.out.anchorPointer(uint8(size), s.at)
			}
			f.out.bytes(r.body)
			f.out.bytes(distances)
		}
	}
}
