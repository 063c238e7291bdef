package asmout

// Inline assembly. Texts that are empty or hold only nops are understood, and
// so work in an object too. Any other has a size that only GNU as knows.

import (
	"errors"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/isa"
)

// These bound the size of assembly, for choosing the branches that span it.
const (
	maxInstSize = 16
	// unknownSize is beyond every short branch.
	unknownSize = 1 << 21
)

// readAsm counts the nops in text and, if there is anything else, bounds its size.
func (w *Writer) readAsm(text string) (nops, otherBytes int) {
	repeats := 1
	for line := range strings.Lines(text) {
		if !strings.Contains(line, `"`) {
			line, _, _ = strings.Cut(line, w.dialect.Comment)
		}
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		for statement := range strings.SplitSeq(line, ";") {
			switch words := strings.Fields(strings.ReplaceAll(statement, ",", " ")); {
			case len(words) == 0:
			case len(words) == 1 && words[0] == "nop":
				nops++
			default:
				size, times := measureStatement(words)
				otherBytes += max(size, len(statement))
				repeats = min(repeats*max(times, 1), unknownSize)
			}
		}
	}
	if otherBytes == 0 {
		return nops, 0
	}
	return 0, min((otherBytes+nops*maxInstSize)*repeats, 8*unknownSize)
}

// measureStatement bounds the size of a statement, and how often it repeats others.
func measureStatement(words []string) (size, times int) {
	for len(words) > 1 && strings.HasSuffix(words[0], ":") {
		words = words[1:]
	}
	number := unknownSize
	if len(words) > 1 {
		if n, err := strconv.ParseUint(words[1], 0, 24); err == nil {
			number = int(n)
		}
	}
	switch words[0] {
	case ".space", ".skip", ".zero", ".balign", ".nops":
		return maxInstSize + number, 1
	case ".fill":
		return maxInstSize + 8*number, 1
	case ".align", ".p2align":
		return max(number, 1<<min(number, 21)), 1
	case ".incbin", ".include", ".org", ".macro":
		return unknownSize, 1
	case ".rept":
		return 1, number
	case ".irp", ".irpc":
		return 1, len(strings.Join(words, ""))
	}
	if strings.HasPrefix(words[0], ".") {
		return maxInstSize * len(words), 1
	}
	return maxInstSize, 1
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
			e.emit(&e.w.dialect.Nop)
		}
	case e.w.format == Object:
		e.fail(&AsmError{Index: int(in.Imm)})
	default:
		align := int(e.w.dialect.CodeAlign)
		e.code = append(e.code, make([]byte, (otherBytes+align-1)/align*align)...)
		e.lines = append(e.lines, line{kind: asmLine, Inst: *in})
		e.opaque = true
	}
}
