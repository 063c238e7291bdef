package aarch64

// What can be rewritten before addresses are known. An executable needs no call
// to find a thread-local variable: its offset is a constant, or is in the GOT.

import (
	"debug/elf"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/reach"
	"github.com/cmodelgen/cmodel/linker/internal/tables"
)

const (
	relIndexPage    = isa.Reloc(elf.R_AARCH64_TLSGD_ADR_PAGE21)
	relIndexAdd     = isa.Reloc(elf.R_AARCH64_TLSGD_ADD_LO12_NC)
	relModulePage   = isa.Reloc(elf.R_AARCH64_TLSLD_ADR_PAGE21)
	relModuleAdd    = relModulePage + 1
	relDescLiteral  = isa.Reloc(elf.R_AARCH64_TLSDESC_LD_PREL19)
	relDescAdr      = isa.Reloc(elf.R_AARCH64_TLSDESC_ADR_PREL21)
	relTPSlotNearby = isa.Reloc(elf.R_AARCH64_TLSIE_LD_GOTTPREL_PREL19)
)

var (
	high, low = rewrite{movzHigh, a64.RelTPG1}, rewrite{movk, a64.RelTPG0NC}
	nothing   = rewrite{nop, a64.RelNone}
)

// offsetInX0 gives what becomes of a member of a sequence that leaves its result in
// x0: first for the executable's own variable, then for a library's.
func offsetInX0(kind isa.Reloc) (choices [2]rewrite, ok bool) {
	switch kind {
	case a64.RelTLSDescPage, relIndexPage:
		return [2]rewrite{high, {adrp, a64.RelTPSlotPage}}, true
	case a64.RelTLSDescLoad, relIndexAdd:
		return [2]rewrite{low, {load, a64.RelTPSlotLo12}}, true
	case relDescLiteral:
		return [2]rewrite{high, {loadPC, relTPSlotNearby}}, true
	case relDescAdr:
		return [2]rewrite{low, nothing}, true
	case a64.RelTLSDescAdd, a64.RelTLSDescCall:
		return [2]rewrite{nothing, nothing}, true
	}
	return choices, false
}

func (p *rewriter) rewriteRelocs(tb *tables.Tables, s *obj.Section) error {
	for i := range s.Relocs {
		r := &s.Relocs[i]
		switch {
		case r.Type == a64.RelCall26 || r.Type == a64.RelJump26:
			if sym := s.Target(r); sym.IsUndefinedWeak() && !sym.Preemptible {
				apply(s, r, nothing)
			}
		case (r.Type == a64.RelPage || r.Type == a64.RelAdr) && tb.LosesNull(s.Target(r)):
			keepNull(s, r)
		case r.Type < relIndexPage || tb.Shared:
		case int(r.Offset)+instSize > len(s.Data):
			return s.Errorf(r.Offset, "the file is damaged: a relocation lies outside the section")
		default:
			relaxTLS(s, i, p.strays[s.Object])
		}
	}
	return nil
}

// keepNull makes an immediate of the address or its page.
func keepNull(s *obj.Section, r *obj.Reloc) {
	if r.Type == a64.RelPage {
		r.Addend &^= pageSize - 1
	}
	apply(s, r, rewrite{movz | word(s.Data, r.Offset)&regMask, a64.RelAbsG0})
}

func apply(s *obj.Section, r *obj.Reloc, to rewrite) {
	put(s.Edit(), r.Offset, to.inst)
	r.Type = to.kind
}

func relaxTLS(s *obj.Section, i int, strays map[uint32]bool) {
	r := &s.Relocs[i]
	switch r.Type {
	case a64.RelTPSlotPage, a64.RelTPSlotLo12:
		if !s.Target(r).Preemptible && !strays[r.Symbol] && isLonePair(s, i, a64.RelTPSlotPage, a64.RelTPSlotLo12) {
			register := word(s.Data, r.Offset) & regMask
			apply(s, r, rewrite{high.inst | register, high.kind})
			apply(s, &s.Relocs[i+1], rewrite{low.inst | register, low.kind})
		}
		return
	case relIndexPage:
		if !isIndexCall(s, i, relIndexPage, relIndexAdd) {
			return
		}
		addThreadPointer(s, &s.Relocs[i+2])
		convert(s, &s.Relocs[i+1])
	case relModulePage:
		if isIndexCall(s, i, relModulePage, relModuleAdd) {
			apply(s, r, high)
			apply(s, &s.Relocs[i+1], low)
			addThreadPointer(s, &s.Relocs[i+2])
			r.Custom, s.Relocs[i+1].Custom = true, true
		}
		return
	case relIndexAdd:
		return
	}
	convert(s, r)
}

// addThreadPointer replaces a call and the nop behind it.
func addThreadPointer(s *obj.Section, call *obj.Reloc) {
	apply(s, call, rewrite{readThread | 1, a64.RelNone})
	put(s.Data, call.Offset+instSize, addReg|1<<baseShift)
}

// blockOffset is the value of a local-dynamic sequence that needs no call: the
// offset of the executable's block from the thread pointer.
func blockOffset(rt *reach.Routes, s *obj.Section, r *obj.Reloc) int64 {
	inBlock := *r
	inBlock.Type = isa.Reloc(elf.R_AARCH64_TLS_DTPREL64)
	return int64(rt.Destination(s, r) - rt.Destination(s, &inBlock))
}

func convert(s *obj.Section, r *obj.Reloc) {
	if choices, ok := offsetInX0(r.Type); ok && s.Target(r).Preemptible {
		apply(s, r, choices[1])
	} else if ok {
		apply(s, r, choices[0])
	}
}

// isIndexCall recognises adrp, add, bl __tls_get_addr and nop, one after another.
func isIndexCall(s *obj.Section, i int, page, offset isa.Reloc) bool {
	if !isLonePair(s, i, page, offset) || i+2 >= len(s.Relocs) {
		return false
	}
	start, call := s.Relocs[i].Offset, &s.Relocs[i+2]
	return call.Type == a64.RelCall26 && call.Offset == start+2*instSize && int(start)+4*instSize <= len(s.Data) &&
		word(s.Data, start+3*instSize) == nop && s.Target(call).Name == elffile.ThreadLocalHelper
}
