package x86

// The prefixes that a text spells out.

import (
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
)

// prefixes are those that the text spells out, in the order of their bytes.
type prefixes struct {
	segment, address, data, repeat, lock, rex byte
	// long asks for a displacement of 32 bits.
	long bool
}

func (p *parser) takePrefix(name string, s *syntax.Scanner) bool {
	set := func(slot *byte, b byte) {
		if *slot != 0 {
			syntax.Fail("the instruction already has a prefix such as %s", name)
		}
		*slot = b
	}
	switch name {
	case "":
		if !strings.HasPrefix(s.Text[s.At:], "{disp32}") {
			return false
		}
		s.At, p.long = s.At+len("{disp32}"), true
	case "lock":
		set(&p.lock, lockPrefix)
	case "rep", "repe", "repz", "xrelease":
		set(&p.repeat, repPrefix)
	case "repne", "repnz", "xacquire", "bnd":
		set(&p.repeat, repNEPrefix)
	case "data16":
		set(&p.data, sizePrefix)
	case "addr32":
		set(&p.prefixes.address, addressPrefix)
	case "notrack":
		set(&p.segment, dataSegment)
	case "rex64", "rex.w":
		set(&p.rex, rexPrefix|rexW)
	case "rex":
		set(&p.rex, rexPrefix)
	case "cs", "ds", "fs", "gs":
		set(&p.segment, segmentOverrides[p.registers[name].reg-RAX])
	default:
		return false
	}
	return true
}

// appendPrefixes appends an encoded instruction, with the prefixes of the text among its own.
func (p *parser) appendPrefixes(dst, code []byte) []byte {
	all := p.prefixes
	for ; len(code) > 0; code = code[1:] {
		if c := code[0]; c == sizePrefix {
			all.data = c
		} else if c&0xf0 == rexPrefix {
			all.rex |= c
		} else if (c == repPrefix || c == repNEPrefix) && all.repeat == 0 {
			all.repeat = c
		} else {
			break
		}
	}
	for _, b := range [...]byte{all.segment, all.address, all.data, all.repeat, all.lock, all.rex} {
		if b != 0 {
			dst = append(dst, b)
		}
	}
	return append(dst, code...)
}

var lockable = strings.Fields(
	"add adc and or xor sub sbb inc dec neg not btc btr bts xchg xadd cmpxchg cmpxchg8b cmpxchg16b")

func (p *parser) allowsPrefixes(m *match) bool {
	switch {
	case p.lock == 0:
		return p.repeat == 0 || m.prefix != repPrefix && m.prefix != repNEPrefix
	case m.op == XCHG || m.name == "cmpxchg8b":
		return m.memory() != nil
	}
	return m.to != nil && m.to.kinds == memory && slices.Contains(lockable, m.name)
}
