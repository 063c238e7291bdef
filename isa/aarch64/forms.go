package aarch64

// The forms that the parser knows: each row of the table in each of its sizes,
// and the rows that only assembly text uses, which need no opcode and no roles.

import (
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/internal/word"
)

// The operands of those rows.
const (
	vnSourceLane operand = operandCount + iota
	generalD
	xdSP
	xmSP
	xnSP
	// pairM and pairT are an even register and the next.
	pairM
	pairT
	nineBitAddress
	uncachedPairAddress
	prefetchAddress
	prefetchName
	literal
	intZero
	imm7
	imm16Low
	fractionBits
	wideningShift
	laneWidthImm
	element2
	upperHalfD
	upperHalfN
	tableList

	parsedCount
)

var parsedOperands = func() (all [parsedCount]operandInfo) {
	copy(all[:], operands[:])
	all[generalD] = operandInfo{bank: withZR, pos: posD, width: sourceSize}
	all[xdSP] = operandInfo{bank: withSP, pos: posD, width: alwaysX}
	all[xmSP] = operandInfo{bank: withSP, pos: posM, width: alwaysX}
	all[xnSP] = operandInfo{bank: withSP, pos: posN, width: alwaysX}
	return all
}()

// Two arrangements that no compiled code has.
const (
	v1D = vector + D
	v1Q = 2 * vector
)

// form is a row in one size.
type form struct {
	bits uint32
	sizeChoice
	sizing sizing
	args   args
	// ofVector says which kind of register a load or store moves.
	ofVector bool
	reloc    isa.Reloc
}

type formIndex map[string][]form

var otherCondNames = map[string]uint8{"cs": HS, "cc": LO, "nv": AL + 1}

func condNamed(name string) (uint8, bool) {
	if i := slices.Index(condNames[:], name); i >= 0 && name != "" {
		return uint8(i), true
	}
	c, ok := otherCondNames[name]
	return c, ok
}

// halves are the sizes of half precision, which the compiler leaves alone.
var halves = map[sizing][]sizeChoice{
	sizeFloat:     {{size: H, bits: typeH}},
	sizeFloatInt:  {{H, X, typeH | sf}, {H, W, typeH}},
	sizeIntFloat:  {{X, H, typeH | sf}, {W, H, typeH}},
	sizeFloatBits: {{H, X, typeH | sf}, {H, W, typeH}},
	sizeBitsFloat: {{X, H, typeH | sf}, {W, H, typeH}},
}

var forms = sync.OnceValue(func() formIndex {
	x := formIndex{}
	for op := isa.FirstOp; op < opCount; op++ {
		switch r := &table[op]; {
		case op == BCOND:
			for _, name := range append(strings.Fields("cs cc nv"), condNames[:AL+1]...) {
				c, _ := condNamed(name)
				x["b."+name] = []form{{bits: r.bits | uint32(c), args: args{label}, reloc: r.reloc}}
				if c < AL {
					x["b"+name] = x["b."+name]
				}
			}
		case op != PRFM && op != MRSTP && op != MSRTP && r.args[1] != vnTable && !strings.Contains(r.name, " "):
			x.addRow(r)
		}
	}
	x.general()
	x.accesses()
	x.floats()
	x.vectors()
	x.changingWidths()
	x.scalars()
	return x
})

func (x formIndex) addRow(r *row) {
	choices := slices.Concat(sizings[r.size], halves[r.size])
	if choices == nil {
		choices = []sizeChoice{{size: X}}
	}
	for _, choice := range choices {
		f := form{bits: r.bits, sizeChoice: choice, sizing: r.size, args: r.args, reloc: r.reloc}
		name := r.name + sizeSuffix(&isa.Inst{Mode: [2]uint8{choice.size}}, r.size)
		either := parsedOperands[r.args[0]].bank == eitherBank
		if !either || choice.size != Q {
			x[name] = append(x[name], f)
		}
		if f.ofVector = true; either {
			x[r.name] = append(x[r.name], f)
		}
	}
}

// each reads a list of names and bits. A name with a ? has a signed and an unsigned form.
func each(list string, add func(name string, bits uint32)) {
	const unsignedBit = 1 << 29
	word.Each(list, func(name string, bits uint32) {
		if add(strings.Replace(name, "?", "s", 1), bits); strings.Contains(name, "?") {
			add(strings.Replace(name, "?", "u", 1), bits|unsignedBit)
		}
	})
}

func (x formIndex) rows(list string, size sizing, operands ...operand) {
	each(list, func(name string, bits uint32) {
		r := row{name: name, bits: bits, size: size}
		copy(r.args[:], operands)
		x.addRow(&r)
	})
}

func (x formIndex) sized(list string, choices []sizeChoice, operands ...operand) {
	each(list, func(name string, bits uint32) {
		for _, choice := range choices {
			f := form{bits: bits, sizeChoice: choice}
			copy(f.args[:], operands)
			x[name] = append(x[name], f)
		}
	})
}

func only(size, source uint8) []sizeChoice { return []sizeChoice{{size: size, source: source}} }

func (x formIndex) general() {
	x.rows(`yield d503203f wfe d503205f wfi d503207f sev d503209f sevl d50320bf dgh d50320df esb d503221f csdb d503229f
		bti d503241f pacia1716 d503211f pacib1716 d503215f autia1716 d503219f autib1716 d50321df paciaz d503231f
		pacibz d503235f autiaz d503239f autibz d50323df eret d69f03e0 drps d6bf03e0 retaa d65f0bff retab d65f0fff
		eretaa d69f0bff eretab d69f0fff cfinv d500401f xaflag d500403f axflag d500405f sb d50330ff ssbb d503309f
		pssbb d503349f dcps1 d4a00001 dcps2 d4a00002 dcps3 d4a00003`, unsized)
	x.rows(`hvc d4000002 smc d4000003 hlt d4400000 dcps1 d4a00001 dcps2 d4a00002 dcps3 d4a00003`, unsized, imm16)
	x.rows(`hint d503201f`, unsized, imm7)
	x.rows(`udf 0`, unsized, imm16Low)
	x.rows(`isb d50330df clrex d503305f`, unsized, barrier)
	x.rows(`ret d65f0000 braaz d61f081f brabz d61f0c1f blraaz d63f081f blrabz d63f0c1f`, unsized, xn)
	x.rows(`braa d71f0800 brab d71f0c00 blraa d73f0800 blrab d73f0c00`, unsized, xn, xdSP)
	x.rows(`pacia dac10000 pacib dac10400 pacda dac10800 pacdb dac10c00 autia dac11000 autib dac11400 autda dac11800
		autdb dac11c00`, unsized, xd, xnSP)
	x.rows(`paciza dac123e0 pacizb dac127e0 pacdza dac12be0 pacdzb dac12fe0 autiza dac133e0 autizb dac137e0
		autdza dac13be0 autdzb dac13fe0 xpaci dac143e0 xpacd dac147e0`, unsized, xd)
	x.rows(`pacga 9ac03000`, unsized, xd, xn, xmSP)
	x.rows(`rev32 dac00800 rev64 dac00c00`, unsized, xd, xn)
	x.rows(`lslv 1ac02000 lsrv 1ac02400 asrv 1ac02800 rorv 1ac02c00`, sizeSF, rd, rn, rm)
	x.rows(`crc32b 1ac04000 crc32h 1ac04400 crc32w 1ac04800 crc32cb 1ac05000 crc32ch 1ac05400 crc32cw 1ac05800`,
		unsized, wd, wn, wm)
	x.rows(`crc32x 9ac04c00 crc32cx 9ac05c00`, unsized, wd, wn, xm)
}

func (x formIndex) accesses() {
	x.rows(`ldur 38400000 stur 38000000`, sizeAccess, dataIn, nineBitAddress)
	x.rows(`ldtr 38400800 sttr 38000800 ldapur 19400000 stlur 19000000`, sizeAtomic, rt, nineBitAddress)
	x.rows(`ldurs 38c00000 ldtrs 38c00800 ldapurs 19c00000`, sizeSigned32, wd, nineBitAddress)
	x.rows(`ldurs 38800000 ldtrs 38800800 ldapurs 19800000`, sizeSigned64, xd, nineBitAddress)
	x.rows(`ldnp 28400000 stnp 28000000`, sizePair, dataIn, data2In, uncachedPairAddress)
	x.sized(`ldpsw 68400000`, only(W, 0), xd, xt2Out, pairAddress)
	x.rows(`prfm f8800000`, unsized, prefetchName, prefetchAddress)
	x.rows(`prfum f8800000`, unsized, prefetchName, nineBitAddress)
	x.rows(`prfm d8000000`, unsized, prefetchName, literal)
	x.rows(`ldrsw 98000000`, unsized, xd, literal)
	x.sized(`ldr 18000000`, []sizeChoice{{size: W}, {size: X, bits: 1 << 30}}, rt, literal)
	x.sized(`ldr 1c000000`, []sizeChoice{{size: S}, {size: D, bits: 1 << 30}, {size: Q, bits: 2 << 30}}, vd, literal)

	x.rows(`ldapr 38bfc000 ldlar 08df7c00 stllr 089f7c00`, sizeAtomic, rt, baseOnly)
	x.sized(`ldxp 887f0000 ldaxp 887f8000`, only(W, 0), rt, ra, baseOnly)
	x.sized(`stxp 88200000 stlxp 88208000`, only(W, 0), status, rt, ra, baseOnly)
	for i, order := range []string{"", "l", "a", "al"} {
		release, acquire := uint32(i&1), uint32(i>>1)
		x.addRow(&row{
			name: "cas" + order, bits: 0x08a07c00 | acquire<<22 | release<<15, size: sizeAtomic,
			args: args{rm, rt, baseOnly},
		})
		for _, choice := range []sizeChoice{{size: W}, {size: X, bits: 1 << 30}} {
			f := form{
				bits: 0x08207c00 | acquire<<22 | release<<15, sizeChoice: choice, args: args{pairM, pairT, baseOnly},
			}
			x["casp"+order] = append(x["casp"+order], f)
		}
		for op, name := range strings.Fields("ldadd ldclr ldeor ldset ldsmax ldsmin ldumax ldumin swp") {
			bits := 0x38200000 | uint32(i)<<22 | uint32(op)<<12
			x.addRow(&row{name: name + order, bits: bits, size: sizeAtomic, args: args{rm, rt, baseOnly}})
			if store, ok := strings.CutPrefix(name, "ld"); ok && acquire == 0 {
				x.addRow(&row{name: "st" + store + order, bits: bits | 31, size: sizeAtomic, args: args{rm, baseOnly}})
			}
		}
	}
}

func (x formIndex) floats() {
	x.rows(`fcvtnu 1e210000 fcvtau 1e250000`, sizeIntFloat, rd, vnSource)
	x.rows(`fcmpe 1e202010`, sizeFloat, vn, vm)
	x.rows(`fcmpe 1e202018`, sizeFloat, vn, floatZero)
	x.rows(`fccmpe 1e200410`, sizeFloat, vn, vm, nzcv, cond)
	x.rows(`scvtf 1e020000 ucvtf 1e030000`, sizeFloatInt, vd, rnSource, fractionBits)
	x.rows(`fcvtzs 1e180000 fcvtzu 1e190000`, sizeIntFloat, rd, vnSource, fractionBits)
	x.sized(`frint32z 1e284000 frint32x 1e28c000 frint64z 1e294000 frint64x 1e29c000`, sizings[sizeFloat], vd, vn)
	x.sized(`fjcvtzs 1e7e0000`, only(W, D), rd, vnSource)
	x.rows(`fmov 9eae0000`, unsized, xd, upperHalfN)
	x.rows(`fmov 9eaf0000`, unsized, upperHalfD, xn)
}

var (
	wordLanes  = []sizeChoice{laneSizes[2], laneSizes[3], laneSizes[4], laneSizes[5]}
	floatShift = []sizeChoice{{size: V2S}, {size: V4S, bits: qBit}, {size: V2D, bits: qBit}}
)

func (x formIndex) vectors() {
	x.rows(`?hadd 0e200400 ?rhadd 0e201400 ?hsub 0e202400 ?abd 0e207400 ?aba 0e207c00 mls 2e209400
		?maxp 0e20a400 ?minp 0e20ac00`, sizeVector32, vd, vn, vm)
	x.rows(`cmtst 0e208c00 ?qshl 0e204c00 ?rshl 0e205400 ?qrshl 0e205c00`, sizeVector, vd, vn, vm)
	x.sized(`sqdmulh 0e20b400 sqrdmulh 2e20b400`, wordLanes, vd, vn, vm)
	x.rows(`orn 0ee01c00 pmul 2e209c00`, sizeBytes, vd, vn, vm)
	x.rows(`not 2e205800 rbit 2e605800 rev16 0e201800`, sizeBytes, vd, vn)
	x.rows(`cls 0e204800 clz 2e204800`, sizeVector32, vd, vn)
	x.sized(`rev32 2e200800`, laneSizes[:4], vd, vn)
	x.rows(`sqabs 0e207800 sqneg 2e207800 suqadd 0e203800 usqadd 2e203800`, sizeVector, vd, vn)
	x.rows(`cmgt 0e208800 cmge 2e208800 cmeq 0e209800 cmle 2e209800 cmlt 0e20a800`, sizeVector, vd, vn, intZero)
	x.rows(`?sra 0f001400 ?rshr 0f002400 ?rsra 0f003400 sri 2f004400`, sizeShift, vd, vn, rightShift)
	x.rows(`sli 2f005400 ?qshl 0f007400 sqshlu 2f006400`, sizeShift, vd, vn, leftShift)
	x.sized(`mul 0f008000 mla 2f000000 mls 2f004000 sqdmulh 0f00c000 sqrdmulh 0f00d000`, wordLanes, vd, vn, element2)
	x.rows(`tbl 0e000000 tbx 0e001000`, sizeBytes, vd, tableList, vm)
	x.sized(`smov 0e002c00`, []sizeChoice{
		{B, W, 1 << 16}, {H, W, 2 << 16}, {B, X, qBit | 1<<16}, {H, X, qBit | 2<<16}, {S, X, qBit | 4<<16},
	},
		generalD, laneIn)

	x.rows(`fmax 0e20f400 fmin 0ea0f400 fabd 2ea0d400 faddp 2e20d400 fmaxp 2e20f400 fminp 2ea0f400 fmaxnmp 2e20c400
		fminnmp 2ea0c400 facge 2e20ec00 facgt 2ea0ec00 fmulx 0e20dc00 frecps 0e20fc00 frsqrts 0ea0fc00`,
		sizeFloats, vd, vn, vm)
	x.rows(`frintn 0e218800 frintm 0e219800 frintp 0ea18800 frintz 0ea19800 frinta 2e218800 frintx 2e219800
		frinti 2ea19800 fcvtn? 0e21a800 fcvtm? 0e21b800 fcvta? 0e21c800 fcvtp? 0ea1a800 frecpe 0ea1d800
		frsqrte 2ea1d800`,
		sizeFloats, vd, vn)
	x.rows(`fcmgt 0ea0c800 fcmge 2ea0c800 fcmeq 0ea0d800 fcmle 2ea0d800 fcmlt 0ea0e800`, sizeFloats, vd, vn, floatZero)
	x.rows(`fmla 0f801000 fmls 0f805000 fmul 0f809000 fmulx 2f809000`, sizeFloats, vd, vn, element2)
	x.sized(`?cvtf 0f00e400 fcvtz? 0f00fc00`, floatShift, vd, vn, rightShift)

	x.sized(`aese 4e284800 aesd 4e285800 aesmc 4e286800 aesimc 4e287800`, only(V16B, 0), vd, vn)
	x.sized(`sha1su1 5e281800 sha256su0 5e282800`, only(V4S, 0), vd, vn)
	x.sized(`sha1su0 5e003000 sha256su1 5e006000`, only(V4S, 0), vd, vn, vm)
	x.sized(`sha1h 5e280800`, only(S, 0), vd, vn)
	x.sized(`sha1c 5e000000 sha1p 5e001000 sha1m 5e002000`, only(Q, V4S), vd, vnSourceLane, vmSource)
	x.sized(`sha256h 5e004000 sha256h2 5e005000`, only(Q, V4S), vd, vn, vmSource)
}

// inHalves adds rows that read or write the lower half of a vector, and with a 2 the upper.
func (x formIndex) inHalves(list string, choices []sizeChoice, operands ...operand) {
	each(list, func(name string, bits uint32) {
		for _, lower := range choices {
			upper := lower
			if upper.bits |= qBit; lower.size&full == 0 && lower.size != v1Q {
				upper.size |= full
			} else {
				upper.source |= full
			}
			f := form{bits: bits, sizeChoice: lower}
			copy(f.args[:], operands)
			x[name] = append(x[name], f)
			f.sizeChoice = upper
			x[name+"2"] = append(x[name+"2"], f)
		}
	})
}

func (x formIndex) changingWidths() {
	long := sizings[sizeLong]
	narrow, bare := sizings[sizeNarrow], sizings[sizeNarrowShift]
	x.inHalves(`?abal 0e205000 ?abdl 0e207000 ?mlsl 0e20a000`, long, vd, vnSource, vmSource)
	x.inHalves(`?mlal 0f002000 ?mlsl 0f006000 ?mull 0f00a000`, long[1:], vd, vnSource, element2)
	x.inHalves(`pmull 0e20e000`, []sizeChoice{long[0], {v1Q, v1D, 3 << 22}}, vd, vnSource, vmSource)
	x.inHalves(`?shll 0f00a400`, sizings[sizeWiden], vd, vnSource, wideningShift)
	x.inHalves(`shll 2e213800`, long, vd, vnSource, laneWidthImm)
	x.inHalves(`addhn 0e204000 subhn 0e206000 raddhn 2e204000 rsubhn 2e206000`, narrow, vd, vnSource, vmSource)
	x.inHalves(`xtn 0e212800 ?qxtn 0e214800 sqxtun 2e212800`, narrow, vd, vnSource)
	x.inHalves(`shrn 0f008400 rshrn 0f008c00 ?qshrn 0f009400 ?qrshrn 0f009c00 sqshrun 2f008400 sqrshrun 2f008c00`,
		bare, vd, vnSource, rightShift)
	x.inHalves(`fcvtl 0e217800`, []sizeChoice{{V4S, V4H, 0}, {V2D, V2S, 1 << 22}}, vd, vnSource)
	x.inHalves(`fcvtn 0e216800`, []sizeChoice{{V4H, V4S, 0}, {V2S, V2D, 1 << 22}}, vd, vnSource)

	var pairs, sums []sizeChoice
	for _, c := range laneSizes[:6] {
		pairs = append(pairs, sizeChoice{c.size + 1, c.size, c.bits})
		sums = append(sums, sizeChoice{c.size&element + 1, c.size, c.bits})
	}
	x.sized(`?addlp 0e202800 ?adalp 0e206800`, pairs, vd, vnSource)
	x.sized(`?addlv 0e303800`, sums[:5], vd, vnSource)
	x.sized(`?dot 0e809400`, []sizeChoice{{V2S, V8B, 0}, {V4S, V16B, qBit}}, vd, vnSource, vmSource)
	x.sized(`fmaxv 6e30f800 fminv 6eb0f800 fmaxnmv 6e30c800 fminnmv 6eb0c800`, only(S, V4S), vd, vnSource)
	x.sized(`addp 5ef1b800`, only(D, V2D), vd, vnSource)
	x.sized(`faddp 7e30d800 fmaxp 7e30f800 fminp 7eb0f800 fmaxnmp 7e30c800 fminnmp 7eb0c800`,
		[]sizeChoice{{S, V2S, 0}, {D, V2D, 1 << 22}}, vd, vnSource)
}

// scalars adds the forms of vector instructions that work on one lane.
func (x formIndex) scalars() {
	const scalarBit = 1 << 28
	derive := func(names string, suits func(*form) bool) {
		for name := range strings.FieldsSeq(names) {
			for _, f := range x[name] {
				if f.size&(vector|full) == vector|full && f.args[1] == vn && suits(&f) {
					f.bits, f.size = f.bits|scalarBit, f.size&element
					x[name] = append(x[name], f)
				}
			}
		}
	}
	derive(`add sub cmeq cmgt cmge cmhi cmhs cmtst cmle cmlt sshl ushl srshl urshl abs neg shl sshr ushr ssra usra
		srshr urshr srsra ursra sli sri`, func(f *form) bool { return f.size == V2D })
	derive(`sqadd uqadd sqsub uqsub sqabs sqneg sqshl uqshl sqshlu sqrshl uqrshl suqadd usqadd sqdmulh sqrdmulh
		fabd fcmeq fcmge fcmgt fcmle fcmlt facge facgt fmulx frecps frsqrts frecpe frsqrte scvtf ucvtf
		fcvtns fcvtnu fcvtms fcvtmu fcvtas fcvtau fcvtps fcvtpu fcvtzs fcvtzu`, func(*form) bool { return true })
	derive(`fmul fmla fmls`, func(f *form) bool { return f.args[2] == element2 })
	x["dup"] = append(x["dup"],
		slices.DeleteFunc(slices.Clone(x["mov"]), func(f form) bool { return f.args[1] != laneIn })...)
	x["mov"] = slices.Concat(x["mov"], x["ins"],
		slices.DeleteFunc(slices.Clone(x["umov"]), func(f form) bool { return f.size < S }))
}
