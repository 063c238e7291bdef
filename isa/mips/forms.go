package mips

// The forms that the parser knows: the rows of the table under each of their
// names, and the rows that only assembly text uses, which need no opcode.

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/internal/word"
)

// level is an architecture that has all the instructions of those before it.
type level uint8

const (
	mips1 level = iota
	mips2
	mips3
	mips4
	mips32
	mips32r2
)

var levelNames = [...]string{"mips1", "mips2", "mips3", "mips4", "mips32", "mips32r2"}

type form struct {
	word.Row
	since level
}

// The operands of those rows.
var (
	// These name registers of a coprocessor.
	movedRegister  = word.Operand{Pos: posD, Bits: 5}
	loadedRegister = word.Operand{Pos: posT, Bits: 5}
	// These name condition codes.
	codeTested, codeSet = word.Operand{Pos: 18, Bits: 3}, word.Operand{Pos: 8, Bits: 3}

	fr        = word.Operand{Pos: posS + 1, Bits: 4, First: F0, Role: isa.Use}
	selector  = word.Operand{Bits: 3}
	longCode  = word.Operand{Pos: 6, Bits: 20}
	function  = word.Operand{Bits: 25}
	operation = word.Operand{Pos: posT, Bits: 5}
	// fieldWidth is that of ext and ins, and is checked against the position.
	fieldWidth = word.Operand{Pos: posD, Bits: 6}
	zero       = word.Operand{
		Codec: &word.Codec{Pack: func(n int64) (uint32, bool) { return 0, n == 0 }}, First: Zero, Role: isa.Use,
	}
)

type formIndex map[string][]form

var laterLevels = map[isa.Op]level{MUL: mips32, CLZ: mips32, MOVZ: mips4, MOVN: mips4}

var forms = sync.OnceValue(func() formIndex {
	x := formIndex{}
	for op := isa.FirstOp; op < WORD; op++ {
		for _, r := range table[op].Spelled() {
			f := form{Row: r, since: laterLevels[op]}
			if op >= FirstMIPS32 {
				f.since = max(f.since, mips2)
			}
			x.addRow(op, f)
		}
	}
	x.branches()
	x.integers()
	x.coprocessors()
	x.floats()
	return x
})

func (x formIndex) addRow(op isa.Op, f form) {
	variant := func(since level, operands ...*word.Operand) {
		v := f
		v.since, v.Args = since, operands
		x[f.Name] = append(x[f.Name], v)
	}
	switch op {
	case DIV, DIVU:
		f.Args = args{&zero, &rs, &rt}
	case FCMP:
		variant(mips4, &codeSet, &fs, &ft)
	case BC1F, BC1T:
		variant(mips4, &codeTested, &near)
	case BREAK:
		variant(mips1)
		variant(mips1, &code, &trapCode)
	case SYSCALL:
		variant(mips1, &longCode)
	case SYNC:
		variant(mips32, &shift)
	case JALR:
		x[f.Name] = append(x[f.Name],
			form{Row: word.Row{Name: f.Name, Bits: 0x09, Args: args{&rd, &rs}, Traits: calls}})
	case TEQ, MFC0, MTC0, CFC1, CTC1:
		return
	}
	x[f.Name] = append(x[f.Name], f)
}

// like adds a list of names and bits, which behave as a row of the table does.
func (x formIndex) like(op isa.Op, since level, list string, operands ...*word.Operand) {
	word.Each(list, func(name string, bits uint32) {
		f := form{Row: table[op], since: since}
		f.Name, f.Bits, f.Args = name, bits, operands
		x[name] = append(x[name], f)
	})
}

func (x formIndex) branches() {
	x.like(BEQ, mips1, `beqz 10000000 bnez 14000000`, &rs, &near)
	x.like(BAL, mips1, `bltzal 04100000 bgezal 04110000`, &rs, &near)
	x.like(BEQ, mips2, `beql 50000000 bnel 54000000`, &rs, &rt, &near)
	x.like(BEQ, mips2, `beqzl 50000000 bnezl 54000000 blezl 58000000 bgtzl 5c000000 bltzl 04020000 bgezl 04030000`,
		&rs, &near)
	x.like(BAL, mips2, `bltzall 04120000 bgezall 04130000`, &rs, &near)
	x.like(JR, mips1, `j 08`, &rs)
	x.like(JR, mips32, `jr.hb 408`, &rs)
	x.like(JALR, mips1, `jal f809`, &rs)
	x.like(JALR, mips1, `jal 09`, &rd, &rs)
	x.like(JALR, mips32, `jalr.hb fc09`, &rs)
	x.like(JALR, mips32, `jalr.hb 409`, &rd, &rs)
	x.like(BC1F, mips2, `bc1fl 45020000 bc1tl 45030000`, &near)
	x.like(BC1F, mips4, `bc1fl 45020000 bc1tl 45030000`, &codeTested, &near)
}

func (x formIndex) integers() {
	const traps = `tge 30 tgeu 31 tlt 32 tltu 33 teq 34 tne 36`
	const immediateTraps = `tge? 04080000 tge?u 04090000 tlt? 040a0000 tlt?u 040b0000 teq? 040c0000 tne? 040e0000`
	x.like(TEQ, mips2, traps, &rs, &rt)
	x.like(TEQ, mips2, traps, &rs, &rt, &trapCode)
	x.like(TEQ, mips2, strings.ReplaceAll(immediateTraps, "?", "i")+" "+strings.ReplaceAll(immediateTraps, "?", ""),
		&rs, &signed)
	x.like(SLLV, mips1, `sll 04 srl 06 sra 07`, &rd, &rt, &rs)
	x.like(SUBU, mips1, `neg 22 negu 23`, &rd, &rt)
	x.like(NOR, mips1, `not 27`, &rd, &rs)
	x.like(NOP, mips1, `ssnop 40 ehb c0`)
	x.like(DIV, mips1, `rem 1a remu 1b`, &zero, &rs, &rt)
	x.like(MULT, mips32, `madd 70000000 maddu 70000001 msub 70000004 msubu 70000005`, &rs, &rt)
	x.like(CLZ, mips32, `clo 70000021`, &rdTwice, &rs)
	x.like(BC1F, mips4, `movf 01 movt 10001`, &rd, &rs, &codeTested)
	for _, name := range []string{"movf", "movt"} {
		x[name][0].Traits = 0
	}
	x.like(SW, mips3, `cache bc000000`, &operation, &signed, &base)
	x.like(SW, mips4, `pref cc000000`, &operation, &signed, &base)
	x.like(SW, mips32r2, `synci 041f0000`, &signed, &base)
	x.like(NOP, mips1, `tlbr 42000001 tlbwi 42000002 tlbwr 42000006 tlbp 42000008 rfe 42000010`)
	x.like(SYSCALL, mips3, `eret 42000018 wait 42000020`)
	x.like(SYSCALL, mips32, `deret 4200001f sdbbp 7000003f`)
	x.like(SYSCALL, mips32, `sdbbp 7000003f`, &longCode)

	x.like(SLL, mips32r2, `rotr 200002 ror 200002`, &rd, &rt, &shift)
	x.like(SLLV, mips32r2, `rotrv 46 rorv 46 rotr 46 ror 46`, &rd, &rt, &rs)
	x.like(MOVE, mips32r2, `seb 7c000420 seh 7c000620 wsbh 7c0000a0`, &rd, &rt)
	x.like(MOVE, mips32r2, `ext 7c000000`, &rtOut, &rs, &shift, &fieldWidth)
	x.like(MOVE, mips32r2, `ins 7c000004`, &rtKept, &rs, &shift, &fieldWidth)
	x.like(MOVE, mips32r2, `rdhwr 7c00003b`, &rtOut, &movedRegister)
	x.like(MOVE, mips32r2, `rdpgpr 41400000 wrpgpr 41c00000`, &rd, &rt)
	x.like(MOVE, mips32r2, `di 41606000 ei 41606020`, &rtOut)
	x.like(MOVE, mips32r2, `di 41606000 ei 41606020 pause 140`)
}

func (x formIndex) coprocessors() {
	for z := range uint32(4) {
		like := func(op isa.Op, since level, list string, operands ...*word.Operand) {
			word.Each(list, func(name string, bits uint32) {
				name = strings.Replace(name, "?", strconv.Itoa(int(z)), 1)
				x.like(op, since, name+" "+strconv.FormatUint(uint64(bits|z<<26), 16), operands...)
			})
		}
		like(MOVE, mips1, `mfc? 40000000 cfc? 40400000`, &rtOut, &movedRegister)
		like(MOVE, mips1, `mtc? 40800000 ctc? 40c00000`, &rt, &movedRegister)
		like(MOVE, mips1, `c? 42000000 cop? 42000000`, &function)
		like(SW, mips1, `lwc? c0000000 swc? e0000000`, &loadedRegister, &signed, &base)
		if z > 0 {
			like(SW, mips2, `ldc? d0000000 sdc? f0000000`, &loadedRegister, &signed, &base)
		}
		if z != 1 {
			like(MOVE, mips32, `mfc? 40000000`, &rtOut, &movedRegister, &selector)
			like(MOVE, mips32, `mtc? 40800000`, &rt, &movedRegister, &selector)
			like(BC1F, mips1, `bc?f 41000000 bc?t 41010000`, &near)
			like(BC1F, mips2, `bc?fl 41020000 bc?tl 41030000`, &near)
		}
	}
	x.like(MOVE, mips1, `cfc1 44400000`, &rtOut, &fs)
	x.like(MOVE, mips1, `ctc1 44c00000`, &rt, &fs)
	x["l.s"], x["s.s"] = slices.Clone(x["lwc1"][:1]), slices.Clone(x["swc1"][:1])
}

func (x formIndex) floats() {
	both := func(since level, list string, operands ...*word.Operand) {
		word.Each(list, func(name string, bits uint32) {
			r := word.Row{Name: name + ".?", Bits: bits, Args: append(slices.Clone(operands), &format)}
			for _, spelled := range r.Spelled() {
				x[spelled.Name] = append(x[spelled.Name], form{spelled, since})
			}
		})
	}
	both(mips2, `round.w 4600000c ceil.w 4600000e floor.w 4600000f`, &fd, &fs)
	both(mips4, `recip 46000015 rsqrt 46000016`, &fd, &fs)
	both(mips4, `movf 46000011 movt 46010011`, &fd, &fs, &codeTested)
	both(mips4, `movz 46000012 movn 46000013`, &fd, &fs, &rt)
	x.like(FADD, mips32r2, `madd.s 4c000020 madd.d 4c000021 msub.s 4c000028 msub.d 4c000029 nmadd.s 4c000030
		nmadd.d 4c000031 nmsub.s 4c000038 nmsub.d 4c000039`, &fd, &fr, &fs, &ft)
	x.like(MFC1, mips32r2, `mfhc1 44600000`, &rtOut, &fs)
	x.like(MTC1, mips32r2, `mthc1 44e00000`, &rt, &fsOut)
}
