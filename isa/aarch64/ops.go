package aarch64

import "github.com/cmodelgen/cmodel/isa"

// The opcodes.
const (
	// R0 = R1 op (R2 shifted by Imm). The forms that end in S set the flags.

	ADD isa.Op = isa.FirstOp + iota
	ADDS
	SUB
	SUBS
	AND
	BIC
	ORR
	ORN
	EOR
	EON
	ANDS
	BICS

	// R0 = R1 op (R2 extended, then shifted by Imm). R1 may be SP, as may R0
	// unless flags are set.

	ADDX
	ADDSX
	SUBX
	SUBSX

	// R0 = R1 op Imm: see [IsAddImmediate] and [IsLogicalImmediate]. Sums may use
	// SP as the X forms do.

	ADDI
	ADDSI
	SUBI
	SUBSI
	ANDI
	ORRI
	EORI
	ANDSI

	// R0 = R1 op R2.

	ADC
	ADCS
	SBC
	SBCS
	UDIV
	SDIV
	LSLV
	LSRV
	ASRV
	RORV
	SMULH
	UMULH

	// R0 = R3 ± R1*R2. The forms that end in L multiply 32 bits into 64.

	MADD
	MSUB
	SMADDL
	SMSUBL
	UMADDL
	UMSUBL

	// Bit fields, with immr in Imm and imms in Imm2.

	SBFM
	BFM
	UBFM
	EXTR // R0 = R1:R2 >> Imm

	// R0 = op R1.

	MOV // not for SP: use ADDI
	RBIT
	REV16
	REV
	CLZ
	CLS

	// The 16 bits in Imm, shifted left by Imm2, or the part of Target that Reloc
	// picks.

	MOVN
	MOVZ
	MOVK

	// R0 = R1 if Cond holds, else op R2.

	CSEL
	CSINC
	CSINV
	CSNEG

	// If Cond holds, compare R0 with R1 or with Imm (0 to 31); else set NZCV to
	// Imm2.

	CCMN
	CCMP
	CCMNI
	CCMPI

	// Branches and addresses. A call names LR and its other clobbers in its
	// Effects.

	JUMP  // b
	BCOND // b.cond
	CBZ
	CBNZ
	TBZ // tests bit Imm2 of R0
	TBNZ
	BL
	BLR // with RelTLSDescCall and a Target, the call of a TLS descriptor
	BR
	RET // to LR
	ADR
	ADRP

	// Loads and stores of R0 at base R1, or for pairs of R0 and R1 at base R2. The
	// data may be in either kind of register.

	LDR // zero-extends
	STR
	LDRS32 // sign-extends B or H to 32 bits
	LDRS64 // sign-extends B, H or W to 64 bits
	LDP
	STP
	PRFM // prefetches at R0; Imm is the 5-bit operation

	// Acquiring, releasing and exclusive accesses, with the base alone. An
	// exclusive store has its status in R0.

	LDAR
	STLR
	LDXR
	LDAXR
	STXR
	STLXR
	LDXP
	LDAXP
	STXP
	STLXP

	// System instructions, with their operand in Imm.

	CLREX
	DMB
	DSB
	ISB
	// CleanData and InvalidateCode act on the cache line at R[0], as far as the point of unification.
	CleanData
	InvalidateCode
	BRK
	SVC
	NOP
	MRSTP // R0 = tpidr_el0
	MSRTP // tpidr_el0 = R0
	MRS   // R0 = the system register Imm, such as [FPCR]
	MSR   // that register = R0

	// Protection of branches. A CPU that lacks it takes these for NOP.

	BTIC    // a call may land here
	BTIJ    // a jump may
	PACIASP // signs LR with key A, and serves as BTIC
	PACIBSP
	AUTIASP // authenticates LR
	AUTIBSP
	XPACLRI // strips LR of its signature

	// Floating point: R0 = R1 op R2.

	FMUL
	FDIV
	FADD
	FSUB
	FMAX
	FMIN
	FMAXNM
	FMINNM
	FNMUL

	// Floating point: R0 = ±R3 ± R1*R2, rounded once.

	FMADD
	FMSUB
	FNMADD
	FNMSUB

	// Floating point: R0 = op R1.

	FMOV
	FABS
	FNEG
	FSQRT
	FRINTN
	FRINTP
	FRINTM
	FRINTZ
	FRINTA
	FRINTX
	FRINTI

	// Floating point: constants, comparisons and choices.

	FMOVI // Imm holds the bits of the value as a float64: see [IsFloatImmediate]
	FCMP
	FCMPZ // compares R0 with zero
	FCCMP // as CCMP
	FCSEL

	// Conversions of R1, of size Mode[1], into R0, of size Mode[0].

	FCVT
	SCVTF
	UCVTF
	FMOVIN  // the bits of a general register: S from W, or D from X
	FMOVOUT // the reverse
	FCVTZS
	FCVTZU
	FCVTNS
	FCVTAS
	FCVTPS
	FCVTPU
	FCVTMS
	FCVTMU

	// Vectors. Imm is the lane that is read or written.

	VMOV    // V8B or V16B
	MOVI    // each byte of a V8B or V16B is Imm
	MOVI64  // each half of R0 is Imm, whose bytes are 0 or 0xff
	DUP     // each lane is the general register R1
	DUPLANE // each lane is one of R1
	INS     // a lane of size Mode[0] is the general register R1
	INSLANE // a lane of size Mode[0] is lane Imm2 of R1
	UMOV    // the general register R0 is a lane of size Mode[0]
	MOVLANE // the scalar R0, of size Mode[0], is a lane of R1
	CNT     // V8B or V16B
	ADDV    // the scalar R0 is the sum of the lanes of R1
	VAND    // V8B or V16B, as are the rest
	VBIC
	VORR
	VEOR
	VBSL
	VBIT
	VBIF

	// Lane by lane: R0 = R1 op R2. A comparison gives all ones or zero.

	VADD
	VSUB
	VMUL
	SMIN
	SMAX
	UMIN
	UMAX
	SQADD
	UQADD
	SQSUB
	UQSUB
	SSHL
	USHL
	CMEQ
	CMGT
	CMGE
	CMHI
	CMHS
	ADDP
	UZP1
	UZP2
	ZIP1
	ZIP2
	TRN1
	TRN2
	VFADD
	VFSUB
	VFMUL
	VFDIV
	VFMINNM
	VFMAXNM
	FCMEQ
	FCMGE
	FCMGT

	// Lane by lane: R0 = op R1.

	VABS
	VNEG
	VNOT
	REV64
	VFABS
	VFNEG
	VFSQRT
	VSCVTF
	VUCVTF
	VFCVTZS
	VFCVTZU

	// R1, of size Mode[1], in wider or narrower lanes. The forms that end in 2
	// read its upper half.

	SXTL
	UXTL
	SXTL2
	UXTL2
	XTN
	FCVTL
	FCVTN

	// The scalar R0 is the least or greatest lane of R1.

	SMINV
	SMAXV
	UMINV
	UMAXV

	// Other vector instructions.

	FMLA // R0 += R1*R2
	VSHL // each lane of R1 is shifted by Imm
	SSHR
	USHR
	EXT  // the bytes of R2:R1 from Imm on
	TBL  // the bytes of R1 that those of R2 name, or zero
	TBX  // likewise, but R0 keeps a byte that names none
	SHRN // the lanes of R1, of size Mode[1], shifted right by Imm and narrowed
	FMLS // R0 -= R1*R2
	MLA  // R0 += R1*R2

	// R0 = R1 op R2, where R2, of size Mode[1], is widened first. So is R1, but in the
	// forms with a W. MLAL adds the product to R0. The forms that end in 2 read upper halves.

	SMULL
	UMULL
	SMULL2
	UMULL2
	SMLAL
	UMLAL
	SMLAL2
	UMLAL2
	SADDL
	UADDL
	SADDL2
	UADDL2
	SSUBL
	USUBL
	SSUBL2
	USUBL2
	SADDW
	UADDW
	SADDW2
	UADDW2
	SSUBW
	USUBW
	SSUBW2
	USUBW2

	opCount
)

// IsAccess reports whether op loads or stores one register.
func IsAccess(op isa.Op) bool { return op == LDR || op == STR || op == LDRS32 || op == LDRS64 }

// IsConditionalBranch reports whether op goes to a label or runs on.
func IsConditionalBranch(op isa.Op) bool {
	switch op {
	case BCOND, CBZ, CBNZ, TBZ, TBNZ:
		return true
	}
	return false
}
