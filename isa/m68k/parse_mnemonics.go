package m68k

// This file makes the mnemonics from the table, with their conditions and sizes.

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/isa"
)

// spelling is an encoding, with the size or the condition that a mnemonic gives it.
type spelling struct {
	*encoding
	op   isa.Op
	cond uint8
	// explicit says that the mnemonic names this member of its family.
	explicit bool
	// grows says that a branch takes the size that it needs.
	grows bool
}

// naturalSizes are the letters that an instruction without a choice of sizes may be given.
var naturalSizes = map[isa.Op]string{
	LEA: "l", PEA: "l", SWAP: "w", SBCD: "b", NBCD: "b", TAS: "b", SCC: "b", DBCC: "w",
	BTST: "bl", BCHG: "bl", BCLR: "bl", BSET: "bl",
}

var testOfImmediate = encoding{"btst", 0x0100, onlyByte, [2]arg{dataReg9, {low, 1 << Immediate}}}

var mnemonics = sync.OnceValue(func() map[string][]spelling {
	names := map[string][]spelling{}
	add := func(sp spelling, stem string, letters string) {
		for _, letter := range strings.Split(letters, "") {
			names[stem+letter], names[stem+"."+letter] = append(names[stem+letter], sp), append(names[stem+letter], sp)
		}
	}
	// Without a letter, a word goes first.
	for _, size := range []uint8{W, B, L} {
		for op := isa.FirstOp; op < opCount; op++ {
			for i := range table[op].encodings {
				sp := spelling{encoding: &table[op].encodings[i], op: op, cond: size}
				if op == MERGE || sp.size.bits(size) == noSuchSize || sp.size <= conditional && size != W {
					continue
				}
				for stem, sp := range sp.stems() {
					letters := "bwl"[size:][:1]
					if sp.size <= conditional {
						letters = naturalSizes[op] + map[arg]string{branch8: "sb", branch16: "w"}[sp.args[0]]
					}
					if !sp.grows {
						add(sp, stem, letters)
					}
					if size == W && sp.args[0] != branch8 ||
						sp.size >= onlyByte && (sp.explicit || sp.args[0].place != lowByte) {
						names[stem] = append(names[stem], sp)
					}
				}
			}
		}
	}
	delete(names, "mov")
	delete(names, "movp")
	maps.DeleteFunc(names, func(name string, _ []spelling) bool {
		return strings.HasPrefix(name, "shs") || strings.HasPrefix(name, "slo")
	})
	bit := spelling{encoding: &testOfImmediate, op: BTST}
	names["btst"] = append(names["btst"], bit)
	add(bit, "btst", "b")
	for pair := range slices.Chunk(strings.Fields(otherNames), 2) {
		names[pair[0]] = names[pair[1]]
		if stem, size, sized := strings.Cut(pair[0], "."); sized {
			names[stem+size] = names[pair[1]]
		}
	}
	for name := range farReferences {
		names[name] = []spelling{}
	}
	return names
})

// otherNames has pairs of an old spelling and the usual one.
const otherNames = "br bra br.s bra.s br.b bra.b br.w bra.w jmp.s jmp jmp.l jmp jsr.s jsr jsr.l jsr"

var otherCondNames = map[uint8]string{CC: "hs", CS: "lo"}

// stems yields the names of an encoding, less the letter of a size.
func (sp spelling) stems() iter.Seq2[string, spelling] {
	return func(yield func(string, spelling) bool) {
		all := map[string]spelling{}
		family := CPU.Ops[sp.op].Name
		all[family] = sp
		if sp.name != family {
			sp.explicit = true
			all[sp.name] = sp
		}
		if sp.size == conditional {
			clear(all)
			for cond := range LE + 1 {
				if sp.cond = cond; sp.op != BCC || cond > Never {
					all[family+condNames[cond]], all[family+cmp.Or(otherCondNames[cond], condNames[cond])] = sp, sp
				}
			}
		}
		if sp.op == DBCC {
			all["dbra"] = all["dbf"]
		}
		for name, sp := range maps.Clone(all) {
			if rest, ok := strings.CutPrefix(name, "move"); ok && rest != "a" {
				all["mov"+rest] = sp
			}
			if sp.grows = true; sp.args[0] == branch16 && name != "bhs" && name != "blo" {
				all["j"+name], all["j"+name[1:]] = sp, sp
			}
		}
		if sp.op == BSR {
			delete(all, "jsr")
		}
		maps.All(all)(yield)
	}
}

// Mnemonics implements [syntax.Parser].
func (p *parser) Mnemonics() iter.Seq[string] { return maps.Keys(p.mnemonics) }
