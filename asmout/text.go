package asmout

// This file writes a module as text for GNU as; print.go has the bodies of functions.

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math/bits"
	"strconv"

	"github.com/cmodelgen/cmodel/isa"
)

// textFile is the sink for assembler text.
type textFile struct {
	*file
	w       *bufio.Writer
	current *section
	// anchors is the last that has been placed.
	anchors anchor
}

var integerDirectives = [9]string{1: "\t.byte\t", 2: "\t.2byte\t", 4: "\t.4byte\t", 8: "\t.8byte\t"}

var (
	bindingDirectives    = [...]string{isa.Global: ".globl", isa.Weak: ".weak", isa.Common: ".globl", isa.Local: "", isa.Private: ""}
	visibilityDirectives = [...]string{isa.Hidden: ".hidden", isa.Protected: ".protected"}
	typeNames            = [...]string{
		isa.Data: "@object", isa.Code: "@function", isa.ThreadData: "@object", isa.IndirectCode: "@gnu_indirect_function",
	}
)

const outputBufferSize = 1 << 16

func newTextFile(f *file, out io.Writer) *textFile {
	t := &textFile{file: f, w: bufio.NewWriterSize(out, outputBufferSize)}
	t.w.WriteString(f.dialect.Header(f.model).Directives)
	if f.module.Name != "" {
		t.line(appendString(t.start("\t.file\t"), []byte(f.module.Name)))
	}
	if f.hasAsm {
		t.w.Write(f.appendAsm(nil, 0, -1, f.module.Asm))
	}
	return t
}

// start begins a line in the output's own buffer.
func (t *textFile) start(text string) []byte { return append(t.w.AvailableBuffer(), text...) }

func (t *textFile) line(text []byte) { t.w.Write(append(text, '\n')) }

func (t *textFile) directive(name, symbol, rest string) {
	if name == "" {
		return
	}
	text := append(append(append(t.start("\t"), name...), '\t'), symbol...)
	if rest != "" {
		text = append(append(text, ", "...), rest...)
	}
	t.line(text)
}

func (t *textFile) enter(s *section) {
	if s != t.current {
		t.current = s
		t.w.Write(s.appendDirective(t.start("\n"), t.names))
	}
}

func (t *textFile) reserve(int, int) {}

func (t *textFile) align(n uint64) {
	if n > 1 {
		t.line(strconv.AppendInt(t.start("\t.p2align\t"), int64(bits.TrailingZeros64(n)), 10))
	}
}

// declare gives a defined symbol its attributes.
func (t *textFile) declare(index int) {
	if sym, name := &t.symbols[index], t.names[index]; sym.Binding != isa.Private || sym.Kind == isa.IndirectCode {
		t.directive(bindingDirectives[sym.Binding], name, "")
		t.directive(visibilityDirectives[sym.Visibility], name, "")
		if sym.Kind != isa.CodeLabel {
			t.directive(".type", name, typeNames[sym.Kind])
		}
	}
}

func (t *textFile) name(dst []byte, f *function, target isa.Target) []byte {
	if f == nil {
		return t.appendName(dst, nil, target)
	}
	return t.appendName(dst, f.Fragment, target)
}

func (t *textFile) define(f *function, target isa.Target, size uint64) {
	if sym := t.symbol(target); sym != nil && sym.Binding != isa.Private {
		t.declare(target.Index())
		t.directive(".size", t.names[target.Index()], strconv.FormatUint(size, 10))
	}
	t.line(append(t.name(t.start(""), f, target), ':'))
}

func (t *textFile) bytes(b []byte) {
	const perString, perList = 64, 24
	text := bytes.TrimSuffix(b, []byte{0})
	if !bytes.ContainsFunc(text, func(c rune) bool { return c < ' ' && c != '\n' && c != '\t' || c > '~' }) && len(text) > 0 {
		for ; len(b) > 0; b = b[min(len(b), perString):] {
			t.line(appendString(t.start("\t.ascii\t"), b[:min(len(b), perString)]))
		}
		return
	}
	for ; len(b) > 0; b = b[min(len(b), perList):] {
		list := t.start(integerDirectives[1])
		for _, c := range b[:min(len(b), perList)] {
			list = append(strconv.AppendUint(list, uint64(c), 10), ',')
		}
		t.line(list[:len(list)-1])
	}
}

func (t *textFile) zeros(n uint64) {
	if n > 0 {
		t.line(strconv.AppendUint(t.start("\t.zero\t"), n, 10))
	}
}

func (t *textFile) pointer(size uint8, f *function, target isa.Target, offset int64) {
	if target.Kind() == isa.LabelTarget {
		offset = 0
	}
	t.line(appendAddend(t.name(t.start(integerDirectives[size]), f, target), offset))
}

func (t *textFile) difference(ref *isa.Ref, _ bool) {
	text := append(t.name(t.start(integerDirectives[ref.Size]), nil, ref.Target), '-')
	t.line(appendAddend(t.name(text, nil, ref.Minus), ref.Addend))
}

func (t *textFile) code(f *function) {
	name := t.names[f.symbol.Index()]
	t.line(t.start(""))
	t.align(f.align)
	t.declare(f.symbol.Index())
	t.line(append(t.start(name), ':'))
	t.line(append(t.name(t.start(""), f, 0), ':'))
	if f.hasUnwind {
		t.line(t.start("\t.cfi_startproc"))
	}
	if f.hasUnwind && f.secondKey {
		t.line(t.start("\t.cfi_b_key_frame"))
	}
	if f.exceptions != nil {
		t.announceTable(f)
	}
	t.w.Write(f.contents)
	if f.hasUnwind {
		t.line(t.start("\t.cfi_endproc"))
	}
	t.line(append(t.name(t.start(""), f, 0), "_end:"...))
	t.directive(".size", name, string(t.name([]byte(".-"), f, 0)))
}

func (t *textFile) length(f *function) {
	t.line(t.name(append(t.name(t.start(integerDirectives[4]), f, 0), "_end-"...), f, 0))
}

func (t *textFile) finish([]*function) error {
	for i := range t.symbols {
		switch sym, name := &t.symbols[i], t.names[i]; {
		case sym.Alias != 0:
			t.declare(i)
			t.directive(".set", name, string(appendAddend([]byte(t.names[sym.Alias.Index()]), sym.AliasOffset)))
		case isCommon(sym):
			directive := ".comm"
			if t.isLargeCommon(sym) {
				directive = ".largecomm"
			}
			t.directive(directive, name, fmt.Sprintf("%d, %d", max(sym.Size, 1), sym.Align))
			t.directive(visibilityDirectives[sym.Visibility], name, "")
		case sym.Defined || !t.used[i].Load():
		case sym.Binding == isa.Weak:
			t.directive(".weak", name, "")
			fallthrough
		default:
			t.directive(visibilityDirectives[sym.Visibility], name, "")
		}
	}
	return t.w.Flush()
}
