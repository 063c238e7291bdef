package x86

// This file makes the mnemonics from the table, with their conditions and sizes.

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/isa"
)

const noSize = Quad + 1

// spelling is a row, and what a mnemonic says beyond it.
type spelling struct {
	*row
	op   isa.Op
	size Size
	cond uint8
	// selector, less one, is the immediate that the mnemonic implies.
	selector uint8
	waits    bool
}

var mnemonics = sync.OnceValue(func() map[string][]spelling {
	names := map[string][]spelling{}
	for op := isa.FirstOp; op < opCount; op++ {
		if op != DATA16 && op != REX64 {
			spell(names, table[op].name, spelling{row: &table[op], op: op})
		}
	}
	rare := rareRows()
	for i := range rare {
		spell(names, rare[i].name, spelling{row: &rare[i]})
	}
	for pair := range slices.Chunk(strings.Fields(otherNames), 2) {
		for _, sp := range names[pair[1]] {
			if sp.name == "shl" {
				spell(names, pair[0], sp)
			} else if sp.name == pair[1] {
				names[pair[0]] = append(names[pair[0]], sp)
			}
		}
	}
	for name := range strings.FieldsSeq(waitingNames) {
		for _, sp := range names[name] {
			sp.waits = true
			spell(names, "f"+name[len("fn"):], sp)
		}
	}
	for i, test := range strings.Fields("eq lt le unord neq nlt nle ord") {
		for _, op := range []isa.Op{CMPSS, CMPSD, CMPPS, CMPPD} {
			spell(names, "cmp"+test+table[op].name[len("cmp"):],
				spelling{row: &table[op], op: op, selector: uint8(i + 1)})
		}
	}
	for halves, imm := range map[string]uint8{"lqlq": 0, "hqlq": 1, "lqhq": 0x10, "hqhq": 0x11} {
		spell(names, "pclmul"+halves+"dq", spelling{row: &table[PCLMULQDQ], op: PCLMULQDQ, selector: imm + 1})
	}
	for name := range bitManipulations {
		names[name], names[name+"l"], names[name+"q"] = nil, nil, nil
	}
	names["enter"], names["enterq"] = nil, nil
	return names
})

// spell adds a row under all its conditions and sizes.
func spell(names map[string][]spelling, name string, sp spelling) {
	var sizes sizing
	for _, e := range sp.encodings {
		// A conversion to an integer may be given the size of its register.
		if sizes |= e.sizes & conditional; e.sizes&suffixed != 0 || strings.HasSuffix(name, "2si") {
			sizes |= e.sizes
		}
	}
	conditions := map[string]uint8{"": 0}
	if sizes&conditional != 0 {
		conditions = maps.Clone(otherConditions)
		for cond, name := range condNames {
			conditions[name] = uint8(cond)
		}
	}
	if sp.op == SETCC {
		sizes = byteOnly
	}
	for suffix, cond := range conditions {
		for size := range noSize + 1 {
			if size == noSize || sizes>>size&1 != 0 {
				sp.cond, sp.size = cond, size
				full := name + suffix + [...]string{"b", "w", "l", "q", ""}[size]
				names[full] = append(names[full], sp)
			}
		}
	}
}

// Mnemonics implements [syntax.Parser].
func (p *parser) Mnemonics() iter.Seq[string] { return maps.Keys(p.mnemonics) }
