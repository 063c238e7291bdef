package x86

// The rows that only assembly text uses, and so need no opcode and no effect.

import (
	"slices"
	"strconv"
	"strings"
)

var (
	segmentArg = arg{segmentRegister, inReg, 8}
	controlArg = arg{controlRegister, inReg, 8}
	debugArg   = arg{debugRegister, inReg, 8}

	portArg        = arg{port, nowhere, 2}
	only32, only64 = arg{general, inRM, 4}, arg{general, inRM, 8}
)

// bareOpcodes are the instructions without operands.
const bareOpcodes = `
	clc f8 stc f9 cmc f5 sahf 9e lahf 9f int1 f1 xlat d7 xlatb d7 fwait 9b wait 9b emms 0f77 ud2a 0f0b endbr32 f30f1efb
	clts 0f06 invd 0f08 wbinvd 0f09 wrmsr 0f30 rdmsr 0f32 rdpmc 0f33 rsm 0faa getsec 0f37 sysenter 0f34 sysexit 0f35
	sysexitl 0f35 sysret 0f07 sysretl 0f07 iret cf iretl cf lret cb lretl cb vmcall 0f01c1 vmlaunch 0f01c2
	vmresume 0f01c3 vmxoff 0f01c4 monitor 0f01c8 mwait 0f01c9 clac 0f01ca stac 0f01cb xgetbv 0f01d0 xsetbv 0f01d1
	vmfunc 0f01d4 xend 0f01d5 xtest 0f01d6 vmrun 0f01d8 vmmcall 0f01d9 vmload 0f01da vmsave 0f01db stgi 0f01dc
	clgi 0f01dd invlpga 0f01df serialize 0f01e8 rdpkru 0f01ee wrpkru 0f01ef swapgs 0f01f8 rdtscp 0f01f9 monitorx 0f01fa
	mwaitx 0f01fb clzero 0f01fc setssbsy f30f01e8 saveprevssp f30f01ea fnop d9d0 ftst d9e4 fxam d9e5 fldl2t d9e9
	fldl2e d9ea fldpi d9eb fldlg2 d9ec fldln2 d9ed f2xm1 d9f0 fyl2x d9f1 fptan d9f2 fpatan d9f3 fxtract d9f4 fprem1 d9f5
	fdecstp d9f6 fincstp d9f7 fprem d9f8 fyl2xp1 d9f9 fsincos d9fb fscale d9fd fsin d9fe fcos d9ff fucompp dae9
	fnclex dbe2 fninit dbe3 fcompp ded9 fnstsw dfe0 fxch d9c9 fcom d8d1 fcomp d8d9 fucom dde1 fucomp dde9 fcomi dbf1
	fucomi dbe9 fcomip dff1 fucomip dfe9 faddp dec1 fmulp dec9 fsubp dee1 fsubrp dee9 fdivp def1 fdivrp def9
	wbnoinvd f30f09 pconfig 0f01c5 encls 0f01cf enclu 0f01d7 enclv 0f01c0 skinit 0f01de rdpru 0f01fd mcommit f30f01fa
	invlpgb 0f01fe tlbsync 0f01ff psmash f30f01ff pvalidate f20f01ff rmpupdate f20f01fe rmpadjust f30f01fe
	tdcall 660f01cc seamret 660f01cd seamops 660f01ce seamcall 660f01cf uiret f30f01ec testui f30f01ed clui f30f01ee
	stui f30f01ef xsusldtrk f20f01e8 xresldtrk f20f01e9`

// memoryOpcodes are the instructions with one operand in memory, as opcode/digit.
const memoryOpcodes = `
	sgdt 0f01/0 sidt 0f01/1 lgdt 0f01/2 lidt 0f01/3 sgdtq 0f01/0 sidtq 0f01/1 lgdtq 0f01/2 lidtq 0f01/3 invlpg 0f01/7
	cmpxchg8b 0fc7/1 vmptrld 0fc7/6 vmptrst 0fc7/7 vmclear 660fc7/6 vmxon f30fc7/6 rstorssp f30f01/5 clrssbsy f30fae/6
	clwb 660fae/6 clflushopt 660fae/7 cldemote 0f1c/0 prefetch 0f0d/0 prefetchw 0f0d/1 prefetchwt1 0f0d/2
	fsts d9/2 fstl dd/2 fists df/2 fistl db/2 fistps df/3 fisttps df/1 fisttpl db/1 fbld df/4 fbstp df/6
	fildq df/5 fistpq df/7 fisttpq dd/1 fldenv d9/4 fnstenv d9/6 frstor dd/4 fnsave dd/6 fnstsw dd/7`

// stateOpcodes also have a form that ends in 64.
const stateOpcodes = `fxsave 0fae/0 fxrstor 0fae/1 xsave 0fae/4 xrstor 0fae/5 xsaveopt 0fae/6 xrstors 0fc7/3
	xsavec 0fc7/4 xsaves 0fc7/5`

// stackOpcodes name a register of the x87, and stackPairOpcodes then its top too.
const (
	stackOpcodes = `fcom d8d0 fcomp d8d8 ffree ddc0 fst ddd0 fucom dde0 fucomp dde8 ffreep dfc0 fucomi dbe8 fcomi dbf0
		fucomip dfe8 fcomip dff0 faddp dec0 fmulp dec8 fsubp dee0 fsubrp dee8 fdivp def0 fdivrp def8`
	stackPairOpcodes = `fcmovb dac0 fcmove dac8 fcmovbe dad0 fcmovu dad8 fcmovnb dbc0 fcmovne dbc8 fcmovnbe dbd0
		fcmovnu dbd8 fucomi dbe8 fcomi dbf0 fcomip dff0`
)

// These work on vectors, and those of the second list take an immediate.
const (
	vectorOpcodes = `movddup f20f12 movsldup f30f12 movshdup f30f16 pmovsxbd 660f3821 pmovsxbq 660f3822
		pmovsxwq 660f3824 pmovzxbd 660f3831 pmovzxbq 660f3832 pmovzxwq 660f3834 sha1nexte 0f38c8 sha1msg1 0f38c9
		sha1msg2 0f38ca sha256rnds2 0f38cb sha256msg1 0f38cc sha256msg2 0f38cd`
	selectingOpcodes = `blendps 660f3a0c blendpd 660f3a0d pcmpestrm 660f3a60 pcmpistrm 660f3a62 sha1rnds4 0f3acc`
)

type rowList []row

func (l *rowList) add(name string, encodings ...encoding) {
	*l = append(*l, row{name: name, encodings: encodings})
}

// each reads a list of names and opcodes.
func each(list string, add func(name string, opcode uint32, digit byte)) {
	for pair := range slices.Chunk(strings.Fields(list), 2) {
		hex, digit, _ := strings.Cut(pair[1]+"/0", "/")
		opcode, _ := strconv.ParseUint(hex, 16, 32)
		add(pair[0], uint32(opcode), digit[0]-'0')
	}
}

func (l *rowList) addEach(list string, imm immediates, src, dst arg) {
	each(list, func(name string, opcode uint32, digit byte) { l.add(name, enc(opcode, digit, unsized, imm, src, dst)) })
}

func rareRows() []row {
	var l rowList
	l.addEach(bareOpcodes, noImm, none, none)
	l.addEach(memoryOpcodes+" "+stateOpcodes, noImm, m, none)
	each(stateOpcodes, func(name string, opcode uint32, digit byte) {
		l.add(name+"64", enc(opcode, digit, quadOnly, noImm, m, none))
	})
	l.general()
	l.system()
	l.floats()
	l.vectors()
	return l
}

func (l *rowList) general() {
	l.add("mov", enc(0xb8, 0, q, iq, none, o))
	l.add("movd", enc(0x660f6e, 0, quadOnly, noImm, rOnly, x), enc(0x660f7e, 0, quadOnly, noImm, x, rOnly))
	l.add("cbtw", enc(0x98, 0, wordOnly, noImm, none, none))
	const word = wordOnly | suffixed
	l.add("push", enc(0x50, 0, word, noImm, o, none), enc(0xff, 6, word, noImm, rm, none),
		enc(0x6a, 0, word, ib, none, none), enc(0x68, 0, word, iz, none, none))
	l.add("pop", enc(0x58, 0, word, noImm, none, o), enc(0x8f, 0, word, noImm, none, rm))
	l.add("pushf", enc(0x9c, 0, stack, noImm, none, none), enc(0x9c, 0, word, noImm, none, none))
	l.add("popf", enc(0x9d, 0, stack, noImm, none, none), enc(0x9d, 0, word, noImm, none, none))
	for digit, name := range []string{"rol", "ror", "rcl", "rcr", "shl", "shr", 7: "sar"} {
		if name != "" {
			l.add(name, both(0xd0, byte(digit), noImm, none, rm)...)
		}
	}
	for name, opcode := range map[string]uint32{"cmps": 0xa6, "lods": 0xac, "scas": 0xae} {
		l.add(name, both(opcode, 0, noImm, none, none)...)
	}
	for name, opcode := range map[string]uint32{
		"loopne": 0xe0, "loopnz": 0xe0, "loope": 0xe1, "loopz": 0xe1, "loop": 0xe2, "jrcxz": 0xe3,
	} {
		l.add(name, enc(opcode, 0, unsized, rel8, none, none))
	}
	l.add("jecxz", enc(0x67e3, 0, unsized, rel8, none, none))
	l.add("xbegin", enc(0xc7f8, 0, unsized, rel32, none, none))
	l.add("xabort", enc(0xc6f8, 0, unsized, ub, none, none))
	l.add("adcx", enc(0x660f38f6, 0, lq, noImm, rm, r))
	l.add("adox", enc(0xf30f38f6, 0, lq, noImm, rm, r))
	l.add("rdrand", enc(0x0fc7, 6, wlq&^suffixed, noImm, rOnly, none))
	l.add("rdseed", enc(0x0fc7, 7, wlq&^suffixed, noImm, rOnly, none))
	l.add("movdiri", enc(0x0f38f9, 0, lq&^suffixed, noImm, r, m))
	l.add("ud1", enc(0x0fb9, 0, wlq, noImm, rm, r))
	l.add("ud0", enc(0x0fff, 0, wlq, noImm, rm, r))
}

func (l *rowList) system() {
	const bwl, plainLQ = (wlq | byteOnly) &^ quadOnly, lq &^ suffixed
	ports := func(opcode uint32, imm immediates, src, dst arg) []encoding {
		return []encoding{enc(opcode+1, 0, bwl&^byteOnly, imm, src, dst), enc(opcode, 0, b, imm, src, dst)}
	}
	l.add("in", slices.Concat(ports(0xe4, ub, none, acc), ports(0xec, noImm, portArg, acc),
		ports(0xe4, ub, none, none), ports(0xec, noImm, portArg, none))...)
	l.add("out", slices.Concat(ports(0xe6, ub, acc, none), ports(0xee, noImm, acc, portArg),
		ports(0xe6, ub, none, none), ports(0xee, noImm, none, portArg))...)
	l.add("ins", ports(0x6c, noImm, none, none)...)
	l.add("outs", ports(0x6e, noImm, none, none)...)
	l.add("int", enc(0xcd, 0, unsized, ub, none, none))

	const selector, wide = wordOnly | suffixed | implied, q | implied
	l.add("mov",
		enc(0x8c, 0, wlq&^quadOnly, noImm, segmentArg, rOnly), enc(0x8c, 0, wide, noImm, segmentArg, rOnly),
		enc(0x8c, 0, selector, noImm, segmentArg, m), enc(0x8e, 0, selector, noImm, m, segmentArg),
		enc(0x8e, 0, wlq|implied, noImm, rOnly, segmentArg),
		enc(0x0f20, 0, wide, noImm, controlArg, only64), enc(0x0f22, 0, wide, noImm, only64, controlArg),
		enc(0x0f21, 0, wide, noImm, debugArg, only64), enc(0x0f23, 0, wide, noImm, only64, debugArg))
	each(`sldt 0f00/0 str 0f00/1 smsw 0f01/4`, func(name string, opcode uint32, digit byte) {
		l.add(name, enc(opcode, digit, wlq&^quadOnly, noImm, rOnly, none), enc(opcode, digit, selector, noImm, m, none))
	})
	each(`lldt 0f00/2 ltr 0f00/3 verr 0f00/4 verw 0f00/5 lmsw 0f01/6`, func(name string, opcode uint32, digit byte) {
		l.add(name, enc(opcode, digit, selector, noImm, rm, none))
	})
	l.add("lar", enc(0x0f02, 0, wlq&^quadOnly, noImm, rm, r), enc(0x0f02, 0, wlq&^quadOnly, noImm, rm16, r))
	l.add("lsl", enc(0x0f03, 0, wlq&^quadOnly, noImm, rm, r), enc(0x0f03, 0, wlq&^quadOnly, noImm, rm16, r))
	each(`lss 0fb2 lfs 0fb4 lgs 0fb5`, func(name string, opcode uint32, _ byte) {
		l.add(name, enc(opcode, 0, wlq&^quadOnly, noImm, m, r))
	})
	each(`rdfsbase f30fae/0 rdgsbase f30fae/1 wrfsbase f30fae/2 wrgsbase f30fae/3`,
		func(name string, opcode uint32, digit byte) {
			l.add(name, enc(opcode, digit, plainLQ, noImm, rOnly, none))
		})
	each(`rdssp f30f1e/1 incssp f30fae/5`, func(name string, opcode uint32, digit byte) {
		l.add(name+"d", enc(opcode, digit, longOnly, noImm, rOnly, none))
		l.add(name+"q", enc(opcode, digit, quadOnly, noImm, rOnly, none))
	})
	each(`wrss 0f38f6 wruss 660f38f5`, func(name string, opcode uint32, _ byte) {
		l.add(name+"d", enc(opcode, 0, longOnly, noImm, r, m))
		l.add(name+"q", enc(opcode, 0, quadOnly, noImm, r, m))
	})
	l.addEach(`rdpid f30fc7/7 umonitor f30fae/6 senduipi f30fc7/6`, noImm, only64, none)
	l.addEach(`tpause 660fae/6 umwait f20fae/6`, noImm, only32, none)
	l.addEach(`invept 660f3880 invvpid 660f3881 invpcid 660f3882`, noImm, m, arg{general, inReg, 8})
	l.add("vmread", enc(0x0f78, 0, wide, noImm, r, rm))
	l.add("vmwrite", enc(0x0f79, 0, wide, noImm, rm, r))
	each(`sysretq 0f07 sysexitq 0f35 lretq cb`, func(name string, opcode uint32, _ byte) {
		l.add(name, enc(opcode, 0, quadOnly, noImm, none, none))
	})
	l.add("iretw", enc(0xcf, 0, wordOnly, noImm, none, none))
	l.add("lretw", enc(0xcb, 0, wordOnly, noImm, none, none))
	l.add("lret", enc(0xca, 0, lq, uw, none, none))
	l.add("lcall", enc(0xff, 3, longOnly|suffixed, noImm, m, none))
	l.add("ljmp", enc(0xff, 5, longOnly|suffixed, noImm, m, none))
}

func (l *rowList) floats() {
	l.addEach(stackOpcodes, noImm, sti, none)
	l.addEach(stackPairOpcodes, noImm, sti, st0)
	l.add("fnstsw", enc(0xdfe0, 0, unsized, noImm, arg{accumulator, nowhere, 2}, none))
	for digit, name := range []string{"add", "mul", "com", "comp", "sub", "subr", "div", "divr"} {
		for suffixed, opcode := range map[string]uint32{"f?s": 0xd8, "f?l": 0xdc, "fi?l": 0xda, "fi?s": 0xde} {
			l.add(strings.Replace(suffixed, "?", name, 1), enc(opcode, byte(digit), unsized, noImm, m, none))
		}
		if low := 0xc0 + uint32(digit)<<3; !strings.HasPrefix(name, "com") {
			l.add("f"+name, enc(0xd800+low, 0, unsized, noImm, sti, none),
				enc(0xd800+low, 0, unsized, noImm, sti, st0), enc(0xdc00+low, 0, unsized, noImm, st0, sti))
		}
	}
}

func (l *rowList) vectors() {
	l.addEach(vectorOpcodes, noImm, xm, x)
	l.addEach(selectingOpcodes, ub, xm, x)
	l.addEach(`movntps 0f2b movntpd 660f2b movntdq 660fe7 movlpd 660f13 movhpd 660f17`, noImm, x, m)
	l.addEach(`movntdqa 660f382a movlpd 660f12 movhpd 660f16`, noImm, m, x)
	l.addEach(`maskmovdqu 660ff7`, noImm, xOnly, x)
	l.addEach(`extractps 660f3a17`, ub, x, rm32)
	l.addEach(`pextrw 660f3a15`, ub, x, m)
}

// otherNames are the second names of rows, in pairs.
const otherNames = `
	sal shl movzx movzb movzx movzw movsx movsb movsx movsw movsx movsl movsxd movsl movzxb movzb movzxw movzw
	movsxb movsb movsxw movsw movsxl movsl cbw cbtw cwde cwtl cdqe cltq cwd cwtd cdq cltd cqo cqto retq ret callq call
	jmpq jmp leaveq leave fcompi fcomip fucompi fucomip fcmovnae fcmovb fcmovna fcmovbe fcmovae fcmovnb fcmova fcmovnbe
	ud2b ud1 retf lret retfq lretq`

// waitingNames are the x87's instructions that have a form which waits first, and is spelled without the n.
const waitingNames = `fnclex fninit fnstsw fnstcw fnstenv fnsave`

var otherConditions = map[string]uint8{
	"c": B, "nae": B, "nb": AE, "nc": AE, "z": E, "nz": NE, "na": BE, "nbe": A,
	"pe": P, "po": NP, "nge": L, "nl": GE, "ng": LE, "nle": G,
}

// bitManipulation is an instruction of BMI, which has a VEX prefix.
type bitManipulation struct {
	// escape numbers the opcode map, and prefix stands for none, 66, f3 or f2.
	escape, prefix, opcode, digit byte
	// places says where each operand goes: m in the r/m field, r in reg, v in the prefix, and i in an immediate.
	places string
}

var bitManipulations = map[string]bitManipulation{
	"andn": {2, 0, 0xf2, 0, "mvr"}, "mulx": {2, 3, 0xf6, 0, "mvr"}, "pdep": {2, 3, 0xf5, 0, "mvr"},
	"pext":  {2, 2, 0xf5, 0, "mvr"},
	"bextr": {2, 0, 0xf7, 0, "vmr"}, "bzhi": {2, 0, 0xf5, 0, "vmr"},
	"shlx": {2, 1, 0xf7, 0, "vmr"}, "sarx": {2, 2, 0xf7, 0, "vmr"}, "shrx": {2, 3, 0xf7, 0, "vmr"},
	"blsr": {2, 0, 0xf3, 1, "mv"}, "blsmsk": {2, 0, 0xf3, 2, "mv"}, "blsi": {2, 0, 0xf3, 3, "mv"},
	"rorx": {3, 3, 0xf0, 0, "imr"},
}
