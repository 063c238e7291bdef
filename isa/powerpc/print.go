package powerpc

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/internal/word"
)

func printInst(dst []byte, in *isa.Inst, target []byte) []byte {
	row := &table[in.Op]
	if in.Target != 0 && !row.TakesTarget() {
		dst = append(append(dst, ".reloc\t.,"...), Relocs[in.Reloc].Name...)
		dst = append(append(dst, ','), target...)
		if in.Op == MARK {
			return dst
		}
		dst = append(dst, "\n\t"...)
	}
	if in.Op == RLWINM {
		if name, count := rotateAlias(int(in.Imm), uint32(in.Imm2)); name != "" {
			shown := *in
			shown.Imm = int64(count)
			return set.PrintAs(dst, &word.Row{Name: name, Args: table[SRAWI].Args}, &shown, nil)
		}
	}
	return set.Print(dst, in, target)
}

// rotateAlias returns the usual name for a rotate that is a plain shift or mask.
func rotateAlias(by int, m uint32) (name string, count int) {
	const ones = ^uint32(0)
	switch {
	case m == ones:
		return "rotlwi?", by
	case m == ones<<by:
		return "slwi?", by
	case m == ones>>(32-by):
		return "srwi?", 32 - by
	case by == 0 && m&(m+1) == 0:
		return "clrlwi?", bits.LeadingZeros32(m)
	}
	return "", 0
}
