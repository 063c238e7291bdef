package powerpc

// The forms that the parser knows: the rows of the table under each of their names, the
// extended mnemonics, and the rows that only assembly text uses, which need no opcode.

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/internal/word"
)

type form struct {
	bits uint32
	args args
	// rotation, if set, makes the shift and the mask of the two numbers that follow args.
	rotation *rotation
	// takesHint says that + or - may follow the name.
	takesHint bool
}

type rotation struct {
	// limits has the greatest value of each number.
	limits []int64
	fields func(x, y int64) (shift, begin, end int64)
}

// The operands of those rows.
var (
	begin, end = word.Operand{Pos: posC, Bits: 5}, word.Operand{Pos: 1, Bits: 5}
	// options is a branch's field BO, and trapOn a trap's TO.
	options, trapOn = word.Operand{Pos: posT, Bits: 5}, word.Operand{Pos: posT, Bits: 5}
	count           = word.Operand{
		Codec: &word.Codec{Pack: func(n int64) (uint32, bool) { return uint32(n&31) << posB, n >= 0 && n <= 32 }},
	}
	always32    = word.Operand{Pos: posT, Bits: 1}
	segment     = word.Operand{Pos: posA, Bits: 4}
	floatFields = word.Operand{Pos: 17, Bits: 8}
	floatField  = word.Operand{Pos: 12, Bits: 4}
	bitTwice    = word.Operand{Pos: posA, Bits: 5, Again: posB}
	bitThrice   = word.Operand{
		Codec: &word.Codec{
			Pack: func(n int64) (uint32, bool) { return uint32(n) * (1<<posT | 1<<posA | 1<<posB), n>>5 == 0 },
		},
	}
	oneField = word.Operand{
		Codec: &word.Codec{
			Pack: func(n int64) (uint32, bool) { return uint32(n) << 12, n > 0 && n < 256 && n&(n-1) == 0 },
		},
	}
	special = word.Operand{
		Codec: &word.Codec{Pack: func(n int64) (uint32, bool) { return specialBits(n), n>>10 == 0 }},
	}
	timeBase = word.Operand{
		Codec: &word.Codec{Pack: func(n int64) (uint32, bool) { return specialBits(n), n>>1 == lowerTime>>1 }},
	}
	scratchNumber = word.Operand{Pos: posA, Bits: 2}
	batNumber     = word.Operand{Pos: posA + 1, Bits: 2}

	// either takes 16 bits, signed or not.
	either = word.Operand{
		TakesTarget: true, Codec: &word.Codec{
			Pack: func(n int64) (uint32, bool) { return uint32(uint16(n)), n >= -0x8000 && n <= 0xffff },
		},
	}
	negated = word.Operand{Codec: &word.Codec{Pack: func(n int64) (uint32, bool) { return si.Pack(-n) }}}
	lowered = word.Operand{Codec: &word.Codec{Pack: func(n int64) (uint32, bool) { return either.Pack(-n) }}}

	farAddress  = word.Operand{Pos: 2, Bits: 24, Shift: 2, Signed: true, TakesTarget: true}
	nearAddress = word.Operand{Pos: 2, Bits: 14, Shift: 2, Signed: true, TakesTarget: true}

	pairOffset             = word.Operand{Bits: 12, Signed: true}
	pairAlone, pairScale   = word.Operand{Pos: 15, Bits: 1}, word.Operand{Pos: 12, Bits: 3}
	pairAloneX, pairScaleX = word.Operand{Pos: 10, Bits: 1}, word.Operand{Pos: 7, Bits: 3}
)

const lowerTime = 268

// specialBits swaps the halves of a special register's number.
func specialBits(n int64) uint32 { return uint32(n&31)<<posA | uint32(n>>5)<<posB }

type formIndex map[string][]form

var forms = sync.OnceValue(func() formIndex {
	x := formIndex{}
	for op := isa.FirstOp; op < opCount; op++ {
		if r := &table[op]; r.Name != "" && r.Unit != table[B].Unit {
			for _, spelled := range r.Spelled() {
				x.addRow(op, spelled)
			}
		}
	}
	x.integers()
	x.rotations()
	x.branches()
	x.system()
	x.floats()
	x.pairedSingles()
	x.embedded()
	x.only40x()
	return x
})

var overflowing = []isa.Op{ADD, ADDC, ADDE, ADDME, ADDZE, DIVW, DIVWU, MULLW, NEG, SUBF, SUBFC, SUBFE, SUBFME, SUBFZE}

func (x formIndex) addRow(op isa.Op, r word.Row) {
	const overflowBit, lastPlain = 1 << 10, 58
	if op == LIS || op == ADDIS || op == CMPLWI {
		r.Args[len(r.Args)-1] = &either
	}
	x.add(r.Name, r.Bits, r.Args...)
	switch stem, records := strings.CutSuffix(r.Name, "."); {
	case slices.Contains(overflowing, op):
		x.add(stem+"o"+r.Name[len(stem):], r.Bits|overflowBit, r.Args...)
	case r.Bits>>26 > lastPlain && op != FCMPU && !records:
		x.add(r.Name+".", r.Bits|1, r.Args...)
	}
	switch last := len(r.Args) - 1; {
	case last >= 0 && r.Args[last] == &mask:
		x.add(r.Name, r.Bits, append(slices.Clone(r.Args[:last]), &begin, &end)...)
	case last >= 0 && r.Args[0] == &fieldOut && op != FCMPU:
		x.add(r.Name, r.Bits, r.Args[1:]...)
		general := strings.Replace(r.Name, "w", "", 1)
		x.add(general, r.Bits, r.Args...)
		x.add(general, r.Bits, slices.Insert(slices.Clone(r.Args), 1, &always32)...)
	}
}

func (x formIndex) add(name string, bits uint32, operands ...*word.Operand) {
	x[name] = append(x[name], form{bits: bits, args: operands})
}

// rows adds a list of names and bits. A name that ends in ? also has a form that records.
func (x formIndex) rows(list string, operands ...*word.Operand) {
	word.Each(list, func(name string, bits uint32) {
		name, records := strings.CutSuffix(name, "?")
		if x.add(name, bits, operands...); records {
			x.add(name+".", bits|1, operands...)
		}
	})
}

var trapConditions = map[string]uint32{
	"lgt": 1, "llt": 2, "eq": 4, "lge": 5, "lnl": 5, "lle": 6, "lng": 6, "gt": 8, "ge": 12, "nl": 12,
	"lt": 16, "le": 20, "ng": 20, "ne": 24, "u": 31,
}

func (x formIndex) integers() {
	x.rows(`sub? 7c000050 subo? 7c000450 subc? 7c000010 subco? 7c000410`, &rt, &rb, &ra)
	x.rows(`subi 38000000 subic 30000000 subic. 34000000`, &rt, &ra, &negated)
	x.rows(`subis 3c000000`, &rt, &ra, &lowered)
	x.rows(`la 38000000`, &rt, &si, &base)
	x.rows(`lswi 7c0004aa stswi 7c0005aa`, &rt, &raOr0, &count)
	x.rows(`lswx 7c00042a stswx 7c00052a eciwx 7c00026c ecowx 7c00036c`, &rt, &raOr0, &rb)
	x.rows(`tw 7c000008`, &trapOn, &ra, &rb)
	x.rows(`twi 0c000000`, &trapOn, &ra, &si)
	for name, on := range trapConditions {
		x.add("tw"+name, 0x7c000008|on<<posT, &ra, &rb)
		x.add("tw"+name+"i", 0x0c000000|on<<posT, &ra, &si)
	}
	x.rows(`crset 4c000242 crclr 4c000182`, &bitThrice)
	x.rows(`crmove 4c000382 crnot 4c000042`, &bitOut, &bitTwice)
	x.rows(`mcrf 4c000000 mcrfs fc000080`, &fieldOut, &fieldIn)
	x.rows(`mcrxr 7c000400`, &fieldOut)
	x.rows(`mtcr 7c0ff120`, &rs)
	x.rows(`mtocrf 7c100120`, &oneField, &rs)
	x.rows(`mfocrf 7c100026`, &rt, &oneField)
}

func (x formIndex) rotations() {
	one, two := []int64{31}, []int64{32, 31}
	for name, r := range map[string]rotation{
		"rotlwi":   {one, func(n, _ int64) (int64, int64, int64) { return n, 0, 31 }},
		"rotrwi":   {one, func(n, _ int64) (int64, int64, int64) { return -n, 0, 31 }},
		"slwi":     {one, func(n, _ int64) (int64, int64, int64) { return n, 0, 31 - n }},
		"srwi":     {one, func(n, _ int64) (int64, int64, int64) { return -n, n, 31 }},
		"clrlwi":   {one, func(n, _ int64) (int64, int64, int64) { return 0, n, 31 }},
		"clrrwi":   {one, func(n, _ int64) (int64, int64, int64) { return 0, 0, 31 - n }},
		"extlwi":   {two, func(n, b int64) (int64, int64, int64) { return b, 0, n - 1 }},
		"extrwi":   {[]int64{31, 31}, func(n, b int64) (int64, int64, int64) { return b + n, -n, 31 }},
		"inslwi":   {two, func(n, b int64) (int64, int64, int64) { return -b, b, b + n - 1 }},
		"insrwi":   {two, func(n, b int64) (int64, int64, int64) { return -b - n, b, b + n - 1 }},
		"clrlslwi": {[]int64{31, 31}, func(b, n int64) (int64, int64, int64) { return n, b - n, 31 - n }},
	} {
		bits := table[RLWINM].Bits
		if strings.HasPrefix(name, "ins") {
			bits = table[RLWIMI].Bits
		}
		x[name] = []form{{bits: bits, args: args{&raOut, &rs}, rotation: &r}}
		x[name+"."] = []form{{bits: bits | 1, args: args{&raOut, &rs}, rotation: &r}}
	}
	x.rows(`rotlw? 5c00003e`, &raOut, &rs, &rb)
}

// hintBit reverses the prediction of a branch.
const hintBit = 1 << posT

func (x formIndex) branches() {
	const absolute, always = 2, 20
	// all adds a name in its forms: to a label, to an address, and through a register.
	all := func(name string, bits uint32, counts bool, operands ...*word.Operand) {
		for link, l := range []string{"", "l"} {
			add := func(name string, opcode uint32, target ...*word.Operand) {
				f := form{
					bits: opcode | bits | uint32(link), args: slices.Concat(operands, target),
					takesHint: bits != always<<posT,
				}
				x[name] = append(x[name], f)
			}
			if add(name+"lr"+l, 0x4c000020); !counts {
				add(name+"ctr"+l, 0x4c000420)
			}
			if bits != always<<posT {
				add(name+l, 0x40000000, &near)
				add(name+l+"a", 0x40000000|absolute, &nearAddress)
			}
		}
	}
	x.rows(`b 48000000 bl 48000001`, &far)
	x.rows(`ba 48000002 bla 48000003`, &farAddress)
	all("b", always<<posT, false)
	all("bc", 0, false, &options, &bitA)
	all("bdnz", 16<<posT, true)
	all("bdz", 18<<posT, true)
	for name, on := range map[string]uint32{"bdnzf": 0, "bdzf": 2, "bf": 4, "bdnzt": 8, "bdzt": 10, "bt": 12} {
		all(name, on<<posT, on&4 == 0, &bitA)
	}
	conditions := map[string]uint8{"nl": GE, "ng": LE, "so": UN, "ns": NU}
	for cond, name := range condition.InName {
		conditions[name] = uint8(cond)
	}
	for name, cond := range conditions {
		bits, _ := packCondition(int64(cond))
		all("b"+name, 4<<posT|bits, false, &fieldIn)
		all("b"+name, 4<<posT|bits, false)
	}
}

// specialRegisters have mnemonics of their own. Those with < can only be read, and with > only written.
const specialRegisters = `xer 1 dsisr 18 dar 19 dec 22 sdr1 25 srr0 26 srr1 27 sprg0 272 sprg1 273 sprg2 274 sprg3 275
	ear 282 >tbl 284 >tbu 285 <pvr 287 <ummcr0 936 <upmc1 937 <upmc2 938 <usia 939 <ummcr1 940 <upmc3 941 <upmc4 942
	mmcr0 952 pmc1 953 pmc2 954 sia 955 mmcr1 956 pmc3 957 pmc4 958 hid0 1008 hid1 1009 iabr 1010 dabr 1013 l2cr 1017
	ictc 1019 thrm1 1020 thrm2 1021 thrm3 1022 hid2 920 wpar 921 dmau 922 dmal 923`

// These move from and to a special register.
const fromSpecial, toSpecial = 0x7c0002a6, 0x7c0003a6

func (x formIndex) specials(list string) {
	for pair := range slices.Chunk(strings.Fields(list), 2) {
		n, _ := strconv.ParseInt(pair[1], 10, 0)
		if name := strings.TrimPrefix(pair[0], "<"); name[0] != '>' {
			x.add("mf"+name, fromSpecial|specialBits(n), &rt)
		}
		if name := strings.TrimPrefix(pair[0], ">"); name[0] != '<' {
			x.add("mt"+name, toSpecial|specialBits(n), &rs)
		}
	}
}

func (x formIndex) system() {
	const fromTime = 0x7c0002e6
	x.specials(specialRegisters)
	numbered := func(name string, first int64, number *word.Operand) {
		x.add("mf"+name, fromSpecial|specialBits(first), &rt, number)
		x.add("mt"+name, toSpecial|specialBits(first), number, &rs)
	}
	numbered("sprg", 272, &scratchNumber)
	numbered("gqr", 912, &word.Operand{Pos: posA, Bits: 3})
	for name, first := range map[string]int64{"ibatu": 528, "ibatl": 529, "dbatu": 536, "dbatl": 537} {
		numbered(name, first, &batNumber)
	}
	numbered("spr", 0, &special)
	x.add("mftb", fromTime, &rt, &timeBase)
	x.add("mftb", fromTime|specialBits(lowerTime), &rt)
	x.add("mftbl", fromTime|specialBits(lowerTime), &rt)
	x.add("mftbu", fromTime|specialBits(lowerTime+1), &rt)

	x.rows(`rfi 4c000064 eieio 7c0006ac lwsync 7c2004ac tlbia 7c0002e4 tlbsync 7c00046c`)
	x.rows(`sync 7c0004ac`, &always32)
	x.rows(`sc 44000002`, &word.Operand{Pos: 5, Bits: 7})
	x.rows(`dcbf 7c0000ac dcbi 7c0003ac dcbz 7c0007ec dcba 7c0005ec dcbz_l 100007ec`, &raOr0, &rb)
	x.rows(`tlbie 7c000264 tlbld 7c0007a4 tlbli 7c0007e4`, &rb)
	x.rows(`mfsr 7c0004a6`, &rt, &segment)
	x.rows(`mtsr 7c0001a4`, &segment, &rs)
	x.rows(`mfsrin 7c000526 mtsrin 7c0001e4`, &rt, &rb)
	x.rows(`lwarx 7c000028`, &rt, &raOr0, &rb, &word.Operand{Bits: 1})
}

func (x formIndex) floats() {
	x.rows(`fsqrt? fc00002c fsqrts? ec00002c fres? ec000030 frsqrte? fc000034 fctiw? fc00001c`, &frt, &frb)
	x.rows(`fsel? fc00002e`, &frt, &fra, &frc, &frb)
	x.rows(`fcmpo fc000040`, &fieldOut, &fra, &frb)
	x.rows(`stfiwx 7c0007ae`, &frs, &raOr0, &rb)
	x.rows(`mtfsb0? fc00008c mtfsb1? fc00004c`, &trapOn)
	x.rows(`mtfsf? fc00058e`, &floatFields, &frb)
	x.rows(`mtfsfi? fc00010c`, &fieldOut, &floatField)
}

func (x formIndex) pairedSingles() {
	x.rows(`psq_l e0000000 psq_st f0000000`, &frt, &pairOffset, &base, &pairAlone, &pairScale)
	x.rows(`psq_lu e4000000 psq_stu f4000000`, &frt, &pairOffset, &base, &pairAlone, &pairScale)
	x.rows(`psq_lx 1000000c psq_stx 1000000e psq_lux 1000004c psq_stux 1000004e`, &frt, &ra, &rb, &pairAloneX,
		&pairScaleX)
	x.rows(`ps_div? 10000024 ps_sub? 10000028 ps_add? 1000002a ps_merge00? 10000420 ps_merge01? 10000460
		ps_merge10? 100004a0 ps_merge11? 100004e0`, &frt, &fra, &frb)
	x.rows(`ps_mul? 10000032 ps_muls0? 10000018 ps_muls1? 1000001a`, &frt, &fra, &frc)
	x.rows(`ps_sum0? 10000014 ps_sum1? 10000016 ps_madds0? 1000001c ps_madds1? 1000001e ps_sel? 1000002e
		ps_msub? 10000038 ps_madd? 1000003a ps_nmsub? 1000003c ps_nmadd? 1000003e`, &frt, &fra, &frc, &frb)
	x.rows(`ps_res? 10000030 ps_rsqrte? 10000034 ps_neg? 10000050 ps_mr? 10000090 ps_nabs? 10000110 ps_abs? 10000210`,
		&frt, &frb)
	x.rows(`ps_cmpu0 10000000 ps_cmpo0 10000040 ps_cmpu1 10000080 ps_cmpo1 100000c0`, &fieldOut, &fra, &frb)
}
