package asmout

// Inline assembly. Texts that are empty or hold only nops are understood, and
// so work in an object too. Any other has a size that only GNU as knows.

import (
	"errors"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/isa"
)

// These bound the size of one statement, for choosing the branches that span it.
const (
	maxInstSize  = 16
	maxSpaceSize = 1 << 24
)

// readAsm counts the nops in text and, if there is anything else, bounds its size.
func (w *Writer) readAsm(text string) (nops, otherBytes int) {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, w.target.Object.Comment)
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		for statement := range strings.SplitSeq(line, ";") {
			switch words := strings.Fields(strings.ReplaceAll(statement, ",", " ")); {
			case len(words) == 0:
			case len(words) == 1 && words[0] == "nop":
				nops++
			default:
				otherBytes += statementSize(words)
			}
		}
	}
	return nops, otherBytes
}

func statementSize(words []string) int {
	if name := words[0]; len(words) > 1 && (name == ".space" || name == ".skip" || name == ".zero") {
		if size, err := strconv.ParseUint(words[1], 0, 32); err == nil {
			return maxInstSize + int(min(size, maxSpaceSize))
		}
	}
	if strings.HasPrefix(words[0], ".") {
		return maxInstSize * len(words)
	}
	return maxInstSize
}

func (e *Encoder) inlineAsm(in *isa.Inst) {
	if uint64(in.Imm) >= uint64(len(e.f.Asm)) {
		e.fail(errors.New("inline assembly has no text"))
		return
	}
	nops, otherBytes := e.w.readAsm(e.f.Asm[in.Imm])
	switch {
	case otherBytes == 0:
		for range nops {
			e.emit(&e.w.target.Object.Nop)
		}
	case e.w.format == Object:
		e.fail(&AsmError{Index: int(in.Imm)})
	default:
		align := int(e.w.target.Object.CodeAlign)
		e.code = append(e.code, make([]byte, (otherBytes+nops*maxInstSize+align-1)/align*align)...)
		e.lines = append(e.lines, line{kind: asmLine, Inst: *in})
		e.opaque = true
	}
}
