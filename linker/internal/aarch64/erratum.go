package aarch64

// Erratum 843419 of the Cortex-A53: after an ADRP in the last two words of a
// 4 KiB page and a load or store, an access through the ADRP's register, at once
// or one instruction later, may use a wrong address. The ADRP becomes ADR if
// that reaches; otherwise the access moves away, between two branches.

import (
	"iter"
	"strings"

	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
	"github.com/cmodelgen/cmodel/linker/internal/ld"
)

const (
	pageSize  = 4096
	patchSize = 2 * instSize
)

func isAccess(inst uint32) bool { return inst&0x0a000000 == 0x08000000 }

// isBranch leaves out the system instructions, such as nop, of the same group.
func isBranch(inst uint32) bool { return inst&0x1c000000 == 0x14000000 && inst>>24 != 0xd5 }

func accessesThrough(inst, register uint32) bool {
	return inst&0x3b000000 == 0x39000000 && inst>>baseShift&regMask == register
}

// hazards yields the offsets of each ADRP and its access.
func hazards(s *ld.Section, code []byte) iter.Seq2[uint32, uint32] {
	return func(yield func(page, access uint32) bool) {
		size := int64(len(code))
		for end := int64(pageSize - s.Addr%pageSize); end-2*instSize < size && s.Addr%instSize == 0; end += pageSize {
			for at := max(end-2*instSize, 0); at < end && at+3*instSize <= size; at += instSize {
				if access, found := hazardAt(code, uint32(at)); found && isCode(s, uint64(at)) && !yield(uint32(at), access) {
					return
				}
			}
		}
	}
}

func hazardAt(code []byte, at uint32) (access uint32, found bool) {
	first := word(code, at)
	if first&adrpMask != adrp || !isAccess(word(code, at+instSize)) {
		return 0, false
	}
	access = at + 2*instSize
	if third := word(code, access); accessesThrough(third, first&regMask) {
		return access, true
	} else if isBranch(third) || int(access)+2*instSize > len(code) {
		return 0, false
	}
	return access + instSize, accessesThrough(word(code, access+instSize), first&regMask)
}

// isCode asks the mapping symbols, $x and $d.
func isCode(s *ld.Section, offset uint64) bool {
	code, latest := true, uint64(0)
	for _, sym := range s.Object.Symbols {
		if sym.Section != s || !strings.HasPrefix(sym.Name, "$") {
			continue
		}
		kind, _, _ := strings.Cut(sym.Name, ".")
		if at := sym.Address(0) - s.Addr; (kind == "$x" || kind == "$d") && latest <= at && at <= offset {
			code, latest = kind == "$x", at
		}
	}
	return code
}

// erratumRoom may look at the code before relocation, which only removes hazards.
func erratumRoom(l *ld.Link, s *ld.Section) (size uint64) {
	if l.Config.FixErratum {
		for range hazards(s, s.Data) {
			size += patchSize
		}
	}
	return size
}

func fixErratum(l *ld.Link, s *ld.Section, out []byte) error {
	patch, room := l.Room(s)
	for at, access := range hazards(s, out) {
		inst, place := word(out, at), s.Addr+uint64(at)
		pages := int64(int32(inst<<8)>>11)&^3 | int64(inst>>29&3)
		if page := place&^(pageSize-1) + uint64(pages*pageSize); reaches(a64.RelAdr, page, place) && !s.Relaxed() {
			put(out, at, adr|inst&regMask)
			aim(out[at:], a64.RelAdr, page, place)
			continue
		}
		from := s.Addr + uint64(access)
		if len(room) < patchSize || !reaches(a64.RelJump26, patch, from) || !reaches(a64.RelJump26, from, patch) {
			return s.Errorf(at, "no branch reaches a place for the patch that --fix-cortex-a53-843419 needs; compile with -ffunction-sections")
		}
		put(room, 0, word(out, access), branch)
		put(out, access, branch)
		aim(room[instSize:], a64.RelJump26, from+instSize, patch+instSize)
		aim(out[access:], a64.RelJump26, patch, from)
		patch, room = patch+patchSize, room[patchSize:]
	}
	return nil
}
