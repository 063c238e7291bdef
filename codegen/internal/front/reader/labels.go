package reader

// This file gives symbols to the blocks whose addresses are taken.

import (
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/isa"
)

type labelKey struct {
	fn    *build.Global
	block name
}

type takenBlock struct {
	// at is the offset of a mention of the block.
	at     int
	symbol isa.Target
}

const labelWord = "blockaddress"

// findLabelWords returns the offsets at which text has that word.
func findLabelWords(text string) (offsets []int) {
	// The search is quickest from a rare letter.
	const head = len("bloc")
	for i := head; i < len(text); i++ {
		n := strings.Index(text[i:], labelWord[head:])
		if n < 0 {
			break
		}
		if i += n; strings.HasPrefix(text[i-head:], labelWord) {
			offsets = append(offsets, i-head)
		}
	}
	return offsets
}

// findLabels gives a symbol to each block whose address is taken. That may
// happen in any body, and the symbols must be settled before one is loaded.
func (p *parser) findLabels() {
	p.labels, p.taken = map[labelKey]isa.Target{}, map[*build.Global][]takenBlock{}
	line := 0
	for _, start := range p.labelMentions() {
		if start < line || !p.isCode(&line, start) || inWord[p.byteAt(start-1)] {
			continue
		}
		if p.begin(start); strings.IndexByte("%@!", p.byteAt(start-1)) >= 0 || !p.acceptWord(labelWord) || p.peek() != '(' {
			continue
		}
		if key, at := p.blockAddress(); p.labels[key] == 0 {
			p.labels[key] = p.m.NewLabel(key.fn)
			p.taken[key.fn] = append(p.taken[key.fn], takenBlock{at, p.labels[key]})
		}
	}
}

// isCode reports whether offset is in no string or comment. It reads on from
// *known, which is in neither, and moves it.
func (p *parser) isCode(known *int, offset int) bool {
	i := *known + strings.LastIndexByte(p.src[*known:offset], '\n') + 1
	for ; i < offset; i++ {
		switch p.src[i] {
		case '"':
			i = p.stringEnd(i) - 1
		case ';':
			i = lineEnd(p.src, i) - 1
		}
	}
	*known = i
	return i == offset
}

// blockAddress reads (@function, %block), and also returns the offset of the block's name.
func (p *parser) blockAddress() (key labelKey, at int) {
	p.expect('(')
	key.fn = p.global()
	p.expect(',')
	at = p.at
	key.block = p.name('%')
	p.expect(')')
	return key, at
}
