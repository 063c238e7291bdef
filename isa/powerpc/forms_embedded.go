package powerpc

// The instructions of IBM's embedded cores. The 440 and its kin, which follow Book E,
// give some of the 403's and the 405's names to other registers and encodings.

import (
	"maps"
	"sync"

	"github.com/cmodelgen/cmodel/isa/internal/word"
)

// core is a family of CPUs that agree on what the mnemonics mean.
type core uint8

const (
	classicCore core = iota
	core40x
	bookECore
)

var coreForms = [...]func() formIndex{classicCore: forms, core40x: forms40x, bookECore: bookEForms}

// forms40x adds the names to which Book E gives another meaning.
var forms40x = sync.OnceValue(func() formIndex {
	x := maps.Clone(forms())
	x.specials(`pid 945 iac3 948 iac4 949 dvc1 950 dvc2 951 dbcr1 957 esr 980 dear 981 tsr 984 tcr 986 dbsr 1008
		dbcr0 1010 iac1 1012 iac2 1013 dac1 1014 dac2 1015`)
	x.rows(`icbt 7c00020c`, &raOr0, &rb)
	x.rows(`dcread 7c0003cc`, &rt, &raOr0, &rb)
	return x
})

var bookEForms = sync.OnceValue(func() formIndex {
	x, older := maps.Clone(forms()), formIndex{}
	older.only40x()
	for name := range older {
		delete(x, name)
	}
	for _, name := range []string{"mftb", "mftbl", "mftbu"} {
		delete(x, name)
	}
	x.specials(`pid 48 decar 54 csrr0 58 csrr1 59 dear 61 esr 62 ivpr 63 dbsr 304 tsr 336 tcr 340
		<tb 268 <tbl 268 <tbu 269`)
	x.rows(`dcread 7c0003cc`, &rt, &raOr0, &rb)
	return x
})

// embedded adds what all of these cores share.
func (x formIndex) embedded() {
	x.rows(`mfdcr 7c000286`, &rt, &special)
	x.rows(`mtdcr 7c000386`, &special, &rs)
	x.rows(`wrtee 7c000106`, &rs)
	x.rows(`wrteei 7c000146`, &word.Operand{Pos: 15, Bits: 1})
	x.rows(`rfci 4c000066`)
	x.rows(`dccci 7c00038c iccci 7c00078c icread 7c0007cc`, &raOr0, &rb)
	x.rows(`tlbsx? 7c000724`, &rt, &raOr0, &rb)
	x.rows(`tlbre 7c000764 tlbwe 7c0007a4`, &rt, &ra, &word.Operand{Pos: posB, Bits: 5})
	x.rows(`dlmzb? 7c00009c`, &raOut, &rs, &rb)
	x.specials(`<sprg4 260 <sprg5 261 <sprg6 262 <sprg7 263 >sprg4 276 >sprg5 277 >sprg6 278 >sprg7 279`)

	// The products of half words, by the halves that they take.
	const opcode, overflowBit = 4 << 26, 1 << 10
	for halves, bits := range map[string]uint32{"hhw": 0, "chw": 0x100, "lhw": 0x300} {
		add := func(name string, more uint32) {
			x.add(name, opcode|bits|more, &rt, &ra, &rb)
			x.add(name+".", opcode|bits|more|1, &rt, &ra, &rb)
		}
		add("mul"+halves, 0x50)
		add("mul"+halves+"u", 0x10)
		for name, more := range map[string]uint32{
			"mac" + halves: 0x58, "mac" + halves + "s": 0xd8, "mac" + halves + "u": 0x18, "mac" + halves + "su": 0x98,
			"nmac" + halves: 0x5c, "nmac" + halves + "s": 0xdc,
		} {
			add(name, more)
			add(name+"o", more|overflowBit)
		}
	}
}

func (x formIndex) only40x() {
	x.specials(`zpr 944 ccr0 947 sgr 953 dcwr 954 sler 955 su0r 956 icdbdr 979 evpr 982 pit 987 srr2 990 srr3 991
		dccr 1018 iccr 1019`)
	x.rows(`tlbrehi 7c000764 tlbrelo 7c000f64 tlbwehi 7c0007a4 tlbwelo 7c000fa4`, &rt, &ra)
}
