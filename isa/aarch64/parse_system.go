package aarch64

// The names of system registers and operations, and the instructions that take them.

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/internal/syntax"
)

// Each of these lists has a name, and then op1, CRn, CRm and op2 as hexadecimal digits.
// A ? stands for the exception levels 1, 2 and 3, which differ in op1.
const (
	systemRegisterList = `
	midr_el1 0000 mpidr_el1 0005 revidr_el1 0006 vpidr_el2 4000 vmpidr_el2 4005 ccsidr_el1 1000 clidr_el1 1001
	aidr_el1 1007 csselr_el1 2000 ctr_el0 3001 dczid_el0 3007 id_pfr0_el1 0010 id_pfr1_el1 0011 id_dfr0_el1 0012
	id_afr0_el1 0013 id_mmfr0_el1 0014 id_mmfr1_el1 0015 id_mmfr2_el1 0016 id_mmfr3_el1 0017 id_isar0_el1 0020
	id_isar1_el1 0021 id_isar2_el1 0022 id_isar3_el1 0023 id_isar4_el1 0024 id_isar5_el1 0025 mvfr0_el1 0030
	mvfr1_el1 0031 mvfr2_el1 0032 id_aa64pfr0_el1 0040 id_aa64pfr1_el1 0041 id_aa64zfr0_el1 0044 id_aa64dfr0_el1 0050
	id_aa64dfr1_el1 0051 id_aa64afr0_el1 0054 id_aa64afr1_el1 0055 id_aa64isar0_el1 0060 id_aa64isar1_el1 0061
	id_aa64isar2_el1 0062 id_aa64mmfr0_el1 0070 id_aa64mmfr1_el1 0071 id_aa64mmfr2_el1 0072 sctlr_el? 0100
	actlr_el? 0101 cpacr_el1 0102 hcr_el2 4110 mdcr_el2 4111 cptr_el2 4112 hstr_el2 4113 hacr_el2 4117 scr_el3 6110
	sder32_el3 6111 cptr_el3 6112 mdcr_el3 6131 zcr_el? 0120 ttbr0_el? 0200 ttbr1_el1 0201 ttbr1_el2 4201 tcr_el? 0202
	vttbr_el2 4210 vtcr_el2 4212 dacr32_el2 4300 apiakeylo_el1 0210 apiakeyhi_el1 0211 apibkeylo_el1 0212
	apibkeyhi_el1 0213 apdakeylo_el1 0220 apdakeyhi_el1 0221 apdbkeylo_el1 0222 apdbkeyhi_el1 0223 apgakeylo_el1 0230
	apgakeyhi_el1 0231 rndr 3240 rndrrs 3241 spsr_el? 0400 elr_el? 0401 sp_el1 4410 sp_el2 6410 spsel 0420
	currentel 0422 pan 0423 uao 0424 nzcv 3420 dit 3425 ssbs 3426 tco 3427 spsr_irq 4430 spsr_abt 4431 spsr_und 4432
	spsr_fiq 4433 fpsr 3441 dspsr_el0 3450 dlr_el0 3451 ifsr32_el2 4501 afsr0_el? 0510 afsr1_el? 0511 esr_el? 0520
	fpexc32_el2 4530 far_el? 0600 hpfar_el2 4604 par_el1 0740 pmcr_el0 39c0 pmcntenset_el0 39c1 pmcntenclr_el0 39c2
	pmovsclr_el0 39c3 pmswinc_el0 39c4 pmselr_el0 39c5 pmceid0_el0 39c6 pmceid1_el0 39c7 pmccntr_el0 39d0
	pmxevtyper_el0 39d1 pmxevcntr_el0 39d2 pmuserenr_el0 39e0 pmintenset_el1 09e1 pmintenclr_el1 09e2 pmovsset_el0 39e3
	pmccfiltr_el0 3ef7 mair_el? 0a20 amair_el? 0a30 vbar_el? 0c00 rvbar_el? 0c01 rmr_el? 0c02 isr_el1 0c10
	contextidr_el1 0d01 contextidr_el2 4d01 tpidr2_el0 3d05 icc_pmr_el1 0460 icc_iar0_el1 0c80 icc_eoir0_el1 0c81
	icc_hppir0_el1 0c82 icc_bpr0_el1 0c83 icc_dir_el1 0cb1 icc_rpr_el1 0cb3 icc_sgi1r_el1 0cb5 icc_asgi1r_el1 0cb6
	icc_sgi0r_el1 0cb7 icc_iar1_el1 0cc0 icc_eoir1_el1 0cc1 icc_hppir1_el1 0cc2 icc_bpr1_el1 0cc3 icc_ctlr_el1 0cc4
	icc_sre_el1 0cc5 icc_igrpen0_el1 0cc6 icc_igrpen1_el1 0cc7 icc_sre_el2 4c95 icc_ctlr_el3 6cc4 icc_sre_el3 6cc5
	icc_igrpen1_el3 6cc7 ich_hcr_el2 4cb0 ich_vtr_el2 4cb1 ich_vmcr_el2 4cb7 cntfrq_el0 3e00 cntpct_el0 3e01
	cntvct_el0 3e02 cntpctss_el0 3e05 cntvctss_el0 3e06 cntvoff_el2 4e03 cntkctl_el1 0e10 cnthctl_el2 4e10
	cntp_tval_el0 3e20 cntp_ctl_el0 3e21 cntp_cval_el0 3e22 cntv_tval_el0 3e30 cntv_ctl_el0 3e31 cntv_cval_el0 3e32
	cnthp_tval_el2 4e20 cnthp_ctl_el2 4e21 cnthp_cval_el2 4e22 cnthv_tval_el2 4e30 cnthv_ctl_el2 4e31
	cnthv_cval_el2 4e32 cntps_tval_el1 7e20 cntps_ctl_el1 7e21 cntps_cval_el1 7e22`

	debugRegisterList = `mdccint_el1 0020 mdscr_el1 0022 mdrar_el1 0100 oslar_el1 0104 oslsr_el1 0114 osdlr_el1 0134
	dbgprcr_el1 0144 mdccsr_el0 3010 dbgdtr_el0 3040 dbgdtrrx_el0 3050 dbgdtrtx_el0 3050 dbgvcr32_el2 4070
	dbgclaimset_el1 0786 dbgclaimclr_el1 0796 dbgauthstatus_el1 07e6`
)

// operationLists has the operations of each mnemonic. Those with all in their name take no register.
var operationLists = map[string]string{
	"ic": `ialluis 0710 iallu 0750 ivau 3751`,
	"dc": `ivac 0761 isw 0762 csw 07a2 cisw 07e2 zva 3741 gva 3743 gzva 3744 cvac 37a1 cvau 37b1 cvap 37c1 cvadp 37d1
		civac 37e1`,
	"at": `s1e?r 0780 s1e?w 0781 s1e0r 0782 s1e0w 0783 s1e1rp 0790 s1e1wp 0791 s12e1r 4784 s12e1w 4785 s12e0r 4786
		s12e0w 4787`,
	"tlbi": `vmalle1is 0830 vae?is 0831 aside1is 0832 vaae1is 0833 vale?is 0835 vaale1is 0837 vmalle1 0870 vae? 0871
		aside1 0872 vaae1 0873 vale? 0875 vaale1 0877 ipas2e1is 4801 ipas2le1is 4805 ipas2e1 4841 ipas2le1 4845
		alle2is 4830 alle1is 4834 vmalls12e1is 4836 alle2 4870 alle1 4874 vmalls12e1 4876 alle3is 6830 alle3 6870`,
}

func fieldsOf(op1, n, m, op2 uint32) uint32 { return op1<<11 | n<<7 | m<<3 | op2 }

// systemNumbers has the registers by name, and the operations behind their mnemonics.
var systemNumbers = sync.OnceValue(func() map[string]uint32 {
	const notDebug = 1 << 14
	numbers := map[string]uint32{}
	add := func(prefix, list string, extra uint32) {
		for pair := range slices.Chunk(strings.Fields(list), 2) {
			x, _ := strconv.ParseUint(pair[1], 16, 16)
			n := extra | fieldsOf(uint32(x>>12), uint32(x>>8&15), uint32(x>>4&15), uint32(x&15))
			for level, op1 := range [...]uint32{6, 4, 0} {
				numbers[prefix+strings.Replace(pair[0], "?", strconv.Itoa(3-level), 1)] = n | op1<<11
			}
		}
	}
	add("", systemRegisterList, notDebug)
	add("", debugRegisterList, 0)
	for mnemonic, list := range operationLists {
		add(mnemonic+" ", list, 0)
	}
	for i := range uint32(31) {
		n := strconv.Itoa(int(i))
		numbers["pmevcntr"+n+"_el0"] = notDebug | fieldsOf(3, 14, 8, 0) | i
		numbers["pmevtyper"+n+"_el0"] = notDebug | fieldsOf(3, 14, 12, 0) | i
		for op2, name := range []string{"dbgbvr", "dbgbcr", "dbgwvr", "dbgwcr"} {
			if i < 16 {
				numbers[name+n+"_el1"] = fieldsOf(0, 0, i, 4+uint32(op2))
			}
		}
	}
	for n, name := range systemNames {
		numbers[name] = uint32(n)
	}
	return numbers
})

// systemRegisterNamed also takes the spelling s3_0_c1_c0_0.
func systemRegisterNamed(name string) (n uint32, ok bool) {
	parts := strings.Split(name, "_")
	if n, ok = systemNumbers()[name]; ok || len(parts) != 5 {
		return n, ok
	}
	for i, field := range [...]struct {
		prefix string
		bits   int
	}{{"s", 2}, {"", 3}, {"c", 4}, {"c", 4}, {"", 3}} {
		x, fits := syntax.Numbered(parts[i], field.prefix, 1<<field.bits)
		if !fits || i == 0 && x < 2 {
			return 0, false
		}
		n = n<<field.bits | uint32(x)
	}
	return n &^ (1 << 15), true
}

var allBarrierNames = [16]string{
	1: "oshld", "oshst", "osh", 5: "nshld", "nshst", "nsh", 9: "ishld", "ishst", "ish", 13: "ld", "st", "sy",
}

func prefetchNamed(name string) (uint32, bool) {
	if len(name) != len("pldl1keep") {
		return 0, false
	}
	kind := slices.Index([]string{"pldl", "plil", "pstl"}, name[:4])
	level, policy := name[4]-'1', slices.Index([]string{"keep", "strm"}, name[5:])
	return uint32(kind<<3 | int(level)<<1 | policy), kind >= 0 && level < 3 && policy >= 0
}

// stateFields are the parts of PSTATE that take an immediate: op1, op2, and the limit of that.
var stateFields = map[string][3]uint32{
	"uao": {0, 3, 2}, "pan": {0, 4, 2}, "spsel": {0, 5, 2}, "ssbs": {3, 1, 2}, "dit": {3, 2, 2}, "tco": {3, 4, 2},
	"daifset": {3, 6, 16}, "daifclr": {3, 7, 16},
}

func (p *parser) setState(_ string, o []written) (uint32, bool) {
	if len(o) != 2 || o[1].kind == isRegister {
		return 0, false
	}
	field, known := stateFields[syntax.Lower(o[0].text)]
	n, ok := p.below(&o[1], int64(field[2]))
	return 0xd500001f | fieldsOf(field[0], 4, n, field[1])<<5, known && ok
}

const systemBits = 0xd5080000

func (p *parser) systemWith(bits uint32, register []written) (uint32, bool) {
	if len(register) == 0 {
		return bits | 31, true
	}
	m := match{parser: p, word: bits}
	ok := len(register) == 1 && m.plainRegister(&register[0], withZR, X, posD)
	return m.word, ok
}

func (p *parser) system(name string, o []written) (uint32, bool) {
	const reads = 1 << 21
	if len(o) < 4 || name == "sysl" && len(o) != 5 {
		return 0, false
	}
	bits, register := uint32(systemBits), o[4:]
	if name == "sysl" {
		bits, register, o = bits|reads, o[:1], o[1:]
	}
	n, isN := syntax.Numbered(syntax.Lower(o[1].text), "c", 16)
	m, isM := syntax.Numbered(syntax.Lower(o[2].text), "c", 16)
	op1, isFirst := p.below(&o[0], 8)
	op2, isSecond := p.below(&o[3], 8)
	word, ok := p.systemWith(bits|fieldsOf(op1, uint32(n), uint32(m), op2)<<5, register)
	return word, ok && isN && isM && isFirst && isSecond
}

func (p *parser) maintain(name string, o []written) (uint32, bool) {
	if len(o) == 0 {
		return 0, false
	}
	operation := syntax.Lower(o[0].text)
	n, known := systemNumbers()[name+" "+operation]
	word, ok := p.systemWith(systemBits|n<<5, o[1:])
	return word, known && ok && strings.Contains(operation, "all") == (len(o) == 1)
}

var hintNumbers = map[string]uint32{"psb csync": 17, "tsb csync": 18, "bti c": 34, "bti j": 36, "bti jc": 38}

func (p *parser) hint(name string, o []written) (uint32, bool) {
	if len(o) != 1 {
		return 0, false
	}
	n, ok := hintNumbers[name+" "+syntax.Lower(o[0].text)]
	return table[NOP].bits | n<<5, ok
}
