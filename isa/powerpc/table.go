package powerpc

import (
	"slices"

	"github.com/cmodelgen/cmodel/internal/unit"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/internal/word"
)

type args = word.Args

// table has a row for each instruction. Calls and jumps read field 1, whose
// bit 6 tells a variadic callee whether floats were passed in registers.
var table = [opCount]word.Row{
	ADD:  {Name: "add?", Bits: 0x7c000214, Args: args{&rt, &ra, &rb, &record}, Traits: isa.Modal},
	SUBF: {Name: "subf?", Bits: 0x7c000050, Args: args{&rt, &ra, &rb, &record}, Traits: isa.Modal},
	MULLW: {
		Name: "mullw?", Bits: 0x7c0001d6, Args: args{&rt, &ra, &rb, &record}, Unit: unit.Multiply, Traits: isa.Modal,
	},
	MULHW: {
		Name: "mulhw?", Bits: 0x7c000096, Args: args{&rt, &ra, &rb, &record}, Unit: unit.Multiply, Traits: isa.Modal,
	},
	MULHWU: {
		Name: "mulhwu?", Bits: 0x7c000016, Args: args{&rt, &ra, &rb, &record}, Unit: unit.Multiply, Traits: isa.Modal,
	},
	DIVW: {Name: "divw?", Bits: 0x7c0003d6, Args: args{&rt, &ra, &rb, &record}, Unit: unit.Divide, Traits: isa.Modal},
	DIVWU: {
		Name: "divwu?", Bits: 0x7c000396, Args: args{&rt, &ra, &rb, &record}, Unit: unit.Divide, Traits: isa.Modal,
	},
	AND:  {Name: "and?", Bits: 0x7c000038, Args: args{&raOut, &rs, &rb, &record}, Traits: isa.Modal},
	ANDC: {Name: "andc?", Bits: 0x7c000078, Args: args{&raOut, &rs, &rb, &record}, Traits: isa.Modal},
	OR:   {Name: "or?", Bits: 0x7c000378, Args: args{&raOut, &rs, &rb, &record}, Traits: isa.Modal},
	ORC:  {Name: "orc?", Bits: 0x7c000338, Args: args{&raOut, &rs, &rb, &record}, Traits: isa.Modal},
	XOR:  {Name: "xor?", Bits: 0x7c000278, Args: args{&raOut, &rs, &rb, &record}, Traits: isa.Modal},
	NAND: {Name: "nand?", Bits: 0x7c0003b8, Args: args{&raOut, &rs, &rb, &record}, Traits: isa.Modal},
	NOR:  {Name: "nor?", Bits: 0x7c0000f8, Args: args{&raOut, &rs, &rb, &record}, Traits: isa.Modal},
	EQV:  {Name: "eqv?", Bits: 0x7c000238, Args: args{&raOut, &rs, &rb, &record}, Traits: isa.Modal},
	SLW:  {Name: "slw?", Bits: 0x7c000030, Args: args{&raOut, &rs, &rb, &record}, Traits: isa.Modal},
	SRW:  {Name: "srw?", Bits: 0x7c000430, Args: args{&raOut, &rs, &rb, &record}, Traits: isa.Modal},
	SRAW: {Name: "sraw?", Bits: 0x7c000630, Args: args{&raOut, &rs, &rb, &record}, Traits: isa.Modal, Writes: Carry},

	ADDC:  {Name: "addc?", Bits: 0x7c000014, Args: args{&rt, &ra, &rb, &record}, Traits: isa.Modal, Writes: Carry},
	SUBFC: {Name: "subfc?", Bits: 0x7c000010, Args: args{&rt, &ra, &rb, &record}, Traits: isa.Modal, Writes: Carry},
	ADDE: {
		Name: "adde?", Bits: 0x7c000114, Args: args{&rt, &ra, &rb, &record}, Traits: isa.Modal, Reads: Carry,
		Writes: Carry,
	},
	SUBFE: {
		Name: "subfe?", Bits: 0x7c000110, Args: args{&rt, &ra, &rb, &record}, Traits: isa.Modal, Reads: Carry,
		Writes: Carry,
	},
	ADDZE: {
		Name: "addze?", Bits: 0x7c000194, Args: args{&rt, &ra, &record}, Traits: isa.Modal, Reads: Carry, Writes: Carry,
	},
	ADDME: {
		Name: "addme?", Bits: 0x7c0001d4, Args: args{&rt, &ra, &record}, Traits: isa.Modal, Reads: Carry, Writes: Carry,
	},
	SUBFZE: {
		Name: "subfze?", Bits: 0x7c000190, Args: args{&rt, &ra, &record}, Traits: isa.Modal, Reads: Carry,
		Writes: Carry,
	},
	SUBFME: {
		Name: "subfme?", Bits: 0x7c0001d0, Args: args{&rt, &ra, &record}, Traits: isa.Modal, Reads: Carry,
		Writes: Carry,
	},

	NEG:    {Name: "neg?", Bits: 0x7c0000d0, Args: args{&rt, &ra, &record}, Traits: isa.Modal},
	MR:     {Name: "mr?", Bits: 0x7c000378, Args: args{&raOut, &rsTwice, &record}, Traits: isa.Modal},
	NOT:    {Name: "not?", Bits: 0x7c0000f8, Args: args{&raOut, &rsTwice, &record}, Traits: isa.Modal},
	EXTSB:  {Name: "extsb?", Bits: 0x7c000774, Args: args{&raOut, &rs, &record}, Traits: isa.Modal},
	EXTSH:  {Name: "extsh?", Bits: 0x7c000734, Args: args{&raOut, &rs, &record}, Traits: isa.Modal},
	CNTLZW: {Name: "cntlzw?", Bits: 0x7c000034, Args: args{&raOut, &rs, &record}, Traits: isa.Modal},

	ADDI:   {Name: "addi", Bits: 0x38000000, Args: args{&rt, &raNot0, &si}},
	ADDIS:  {Name: "addis", Bits: 0x3c000000, Args: args{&rt, &raNot0, &si}},
	LI:     {Name: "li", Bits: 0x38000000, Args: args{&rt, &si}},
	LIS:    {Name: "lis", Bits: 0x3c000000, Args: args{&rt, &si}},
	ADDIC:  {Name: "addic", Bits: 0x30000000, Args: args{&rt, &ra, &si}, Writes: Carry},
	ADDICR: {Name: "addic.", Bits: 0x34000000, Args: args{&rt, &ra, &si}, Writes: Carry | field0},
	SUBFIC: {Name: "subfic", Bits: 0x20000000, Args: args{&rt, &ra, &si}, Writes: Carry},
	MULLI:  {Name: "mulli", Bits: 0x1c000000, Args: args{&rt, &ra, &si}, Unit: unit.Multiply},

	ANDI:  {Name: "andi.", Bits: 0x70000000, Args: args{&raOut, &rs, &ui}, Writes: field0},
	ANDIS: {Name: "andis.", Bits: 0x74000000, Args: args{&raOut, &rs, &ui}, Writes: field0},
	ORI:   {Name: "ori", Bits: 0x60000000, Args: args{&raOut, &rs, &ui}},
	ORIS:  {Name: "oris", Bits: 0x64000000, Args: args{&raOut, &rs, &ui}},
	XORI:  {Name: "xori", Bits: 0x68000000, Args: args{&raOut, &rs, &ui}},
	XORIS: {Name: "xoris", Bits: 0x6c000000, Args: args{&raOut, &rs, &ui}},

	RLWINM: {Name: "rlwinm?", Bits: 0x54000000, Args: args{&raOut, &rs, &shift, &mask, &record}, Traits: isa.Modal},
	RLWIMI: {Name: "rlwimi?", Bits: 0x50000000, Args: args{&raKept, &rs, &shift, &mask, &record}, Traits: isa.Modal},
	RLWNM:  {Name: "rlwnm?", Bits: 0x5c000000, Args: args{&raOut, &rs, &rb, &mask, &record}, Traits: isa.Modal},
	SRAWI: {
		Name: "srawi?", Bits: 0x7c000670, Args: args{&raOut, &rs, &shift, &record}, Traits: isa.Modal, Writes: Carry,
	},

	CMPW:   {Name: "cmpw", Bits: 0x7c000000, Args: args{&fieldOut, &ra, &rb}, Unit: unit.Compare, Traits: isa.Modal},
	CMPLW:  {Name: "cmplw", Bits: 0x7c000040, Args: args{&fieldOut, &ra, &rb}, Unit: unit.Compare, Traits: isa.Modal},
	CMPWI:  {Name: "cmpwi", Bits: 0x2c000000, Args: args{&fieldOut, &ra, &si}, Unit: unit.Compare, Traits: isa.Modal},
	CMPLWI: {Name: "cmplwi", Bits: 0x28000000, Args: args{&fieldOut, &ra, &ui}, Unit: unit.Compare, Traits: isa.Modal},
	FCMPU:  {Name: "fcmpu", Bits: 0xfc000000, Args: args{&fieldOut, &fra, &frb}, Unit: unit.Compare, Traits: isa.Modal},

	LBZ:  {Name: "lbz", Bits: 0x88000000, Args: args{&rt, &si, &base}, Unit: unit.Load, Traits: isa.Loads},
	LHZ:  {Name: "lhz", Bits: 0xa0000000, Args: args{&rt, &si, &base}, Unit: unit.Load, Traits: isa.Loads},
	LHA:  {Name: "lha", Bits: 0xa8000000, Args: args{&rt, &si, &base}, Unit: unit.Load, Traits: isa.Loads},
	LWZ:  {Name: "lwz", Bits: 0x80000000, Args: args{&rt, &si, &base}, Unit: unit.Load, Traits: isa.Loads},
	LFS:  {Name: "lfs", Bits: 0xc0000000, Args: args{&frt, &si, &base}, Unit: unit.Load, Traits: isa.Loads},
	LFD:  {Name: "lfd", Bits: 0xc8000000, Args: args{&frt, &si, &base}, Unit: unit.Load, Traits: isa.Loads},
	STB:  {Name: "stb", Bits: 0x98000000, Args: args{&rs, &si, &base}, Unit: unit.Store, Traits: isa.Stores},
	STH:  {Name: "sth", Bits: 0xb0000000, Args: args{&rs, &si, &base}, Unit: unit.Store, Traits: isa.Stores},
	STW:  {Name: "stw", Bits: 0x90000000, Args: args{&rs, &si, &base}, Unit: unit.Store, Traits: isa.Stores},
	STFS: {Name: "stfs", Bits: 0xd0000000, Args: args{&frs, &si, &base}, Unit: unit.Store, Traits: isa.Stores},
	STFD: {Name: "stfd", Bits: 0xd8000000, Args: args{&frs, &si, &base}, Unit: unit.Store, Traits: isa.Stores},

	LBZU: {
		Name: "lbzu", Bits: 0x8c000000, Args: args{&rtEarly, &si, &baseUpdated}, Unit: unit.Load, Traits: isa.Loads,
	},
	LHZU: {
		Name: "lhzu", Bits: 0xa4000000, Args: args{&rtEarly, &si, &baseUpdated}, Unit: unit.Load, Traits: isa.Loads,
	},
	LHAU: {
		Name: "lhau", Bits: 0xac000000, Args: args{&rtEarly, &si, &baseUpdated}, Unit: unit.Load, Traits: isa.Loads,
	},
	LWZU: {
		Name: "lwzu", Bits: 0x84000000, Args: args{&rtEarly, &si, &baseUpdated}, Unit: unit.Load, Traits: isa.Loads,
	},
	LFSU:  {Name: "lfsu", Bits: 0xc4000000, Args: args{&frt, &si, &baseUpdated}, Unit: unit.Load, Traits: isa.Loads},
	LFDU:  {Name: "lfdu", Bits: 0xcc000000, Args: args{&frt, &si, &baseUpdated}, Unit: unit.Load, Traits: isa.Loads},
	STBU:  {Name: "stbu", Bits: 0x9c000000, Args: args{&rs, &si, &baseUpdated}, Unit: unit.Store, Traits: isa.Stores},
	STHU:  {Name: "sthu", Bits: 0xb4000000, Args: args{&rs, &si, &baseUpdated}, Unit: unit.Store, Traits: isa.Stores},
	STWU:  {Name: "stwu", Bits: 0x94000000, Args: args{&rs, &si, &baseUpdated}, Unit: unit.Store, Traits: isa.Stores},
	STFSU: {Name: "stfsu", Bits: 0xd4000000, Args: args{&frs, &si, &baseUpdated}, Unit: unit.Store, Traits: isa.Stores},
	STFDU: {Name: "stfdu", Bits: 0xdc000000, Args: args{&frs, &si, &baseUpdated}, Unit: unit.Store, Traits: isa.Stores},

	LBZX:  {Name: "lbzx", Bits: 0x7c0000ae, Args: args{&rt, &raOr0, &rb}, Unit: unit.Load, Traits: isa.Loads},
	LHZX:  {Name: "lhzx", Bits: 0x7c00022e, Args: args{&rt, &raOr0, &rb}, Unit: unit.Load, Traits: isa.Loads},
	LHAX:  {Name: "lhax", Bits: 0x7c0002ae, Args: args{&rt, &raOr0, &rb}, Unit: unit.Load, Traits: isa.Loads},
	LWZX:  {Name: "lwzx", Bits: 0x7c00002e, Args: args{&rt, &raOr0, &rb}, Unit: unit.Load, Traits: isa.Loads},
	LFSX:  {Name: "lfsx", Bits: 0x7c00042e, Args: args{&frt, &raOr0, &rb}, Unit: unit.Load, Traits: isa.Loads},
	LFDX:  {Name: "lfdx", Bits: 0x7c0004ae, Args: args{&frt, &raOr0, &rb}, Unit: unit.Load, Traits: isa.Loads},
	STBX:  {Name: "stbx", Bits: 0x7c0001ae, Args: args{&rs, &raOr0, &rb}, Unit: unit.Store, Traits: isa.Stores},
	STHX:  {Name: "sthx", Bits: 0x7c00032e, Args: args{&rs, &raOr0, &rb}, Unit: unit.Store, Traits: isa.Stores},
	STWX:  {Name: "stwx", Bits: 0x7c00012e, Args: args{&rs, &raOr0, &rb}, Unit: unit.Store, Traits: isa.Stores},
	STFSX: {Name: "stfsx", Bits: 0x7c00052e, Args: args{&frs, &raOr0, &rb}, Unit: unit.Store, Traits: isa.Stores},
	STFDX: {Name: "stfdx", Bits: 0x7c0005ae, Args: args{&frs, &raOr0, &rb}, Unit: unit.Store, Traits: isa.Stores},

	LBZUX: {
		Name: "lbzux", Bits: 0x7c0000ee, Args: args{&rtEarly, &raUpdated, &rb}, Unit: unit.Load, Traits: isa.Loads,
	},
	LHZUX: {
		Name: "lhzux", Bits: 0x7c00026e, Args: args{&rtEarly, &raUpdated, &rb}, Unit: unit.Load, Traits: isa.Loads,
	},
	LHAUX: {
		Name: "lhaux", Bits: 0x7c0002ee, Args: args{&rtEarly, &raUpdated, &rb}, Unit: unit.Load, Traits: isa.Loads,
	},
	LWZUX: {
		Name: "lwzux", Bits: 0x7c00006e, Args: args{&rtEarly, &raUpdated, &rb}, Unit: unit.Load, Traits: isa.Loads,
	},
	LFSUX:  {Name: "lfsux", Bits: 0x7c00046e, Args: args{&frt, &raUpdated, &rb}, Unit: unit.Load, Traits: isa.Loads},
	LFDUX:  {Name: "lfdux", Bits: 0x7c0004ee, Args: args{&frt, &raUpdated, &rb}, Unit: unit.Load, Traits: isa.Loads},
	STBUX:  {Name: "stbux", Bits: 0x7c0001ee, Args: args{&rs, &raUpdated, &rb}, Unit: unit.Store, Traits: isa.Stores},
	STHUX:  {Name: "sthux", Bits: 0x7c00036e, Args: args{&rs, &raUpdated, &rb}, Unit: unit.Store, Traits: isa.Stores},
	STWUX:  {Name: "stwux", Bits: 0x7c00016e, Args: args{&rs, &raUpdated, &rb}, Unit: unit.Store, Traits: isa.Stores},
	STFSUX: {Name: "stfsux", Bits: 0x7c00056e, Args: args{&frs, &raUpdated, &rb}, Unit: unit.Store, Traits: isa.Stores},
	STFDUX: {Name: "stfdux", Bits: 0x7c0005ee, Args: args{&frs, &raUpdated, &rb}, Unit: unit.Store, Traits: isa.Stores},

	LHBRX:  {Name: "lhbrx", Bits: 0x7c00062c, Args: args{&rt, &raOr0, &rb}, Unit: unit.Load, Traits: isa.Loads},
	LWBRX:  {Name: "lwbrx", Bits: 0x7c00042c, Args: args{&rt, &raOr0, &rb}, Unit: unit.Load, Traits: isa.Loads},
	STHBRX: {Name: "sthbrx", Bits: 0x7c00072c, Args: args{&rs, &raOr0, &rb}, Unit: unit.Store, Traits: isa.Stores},
	STWBRX: {Name: "stwbrx", Bits: 0x7c00052c, Args: args{&rs, &raOr0, &rb}, Unit: unit.Store, Traits: isa.Stores},
	LWARX: {
		Name: "lwarx", Bits: 0x7c000028, Args: args{&rt, &raOr0, &rb}, Unit: unit.Load,
		Traits: isa.Ordered | isa.Loads | isa.Stores,
	},
	STWCX: {
		Name: "stwcx.", Bits: 0x7c00012d, Args: args{&rs, &raOr0, &rb}, Unit: unit.Store,
		Traits: isa.Ordered | isa.Loads | isa.Stores, Writes: field0,
	},

	LMW:  {Name: "lmw", Bits: 0xb8000000, Args: args{&rt, &si, &base}, Unit: unit.Load, Traits: isa.Loads},
	STMW: {Name: "stmw", Bits: 0xbc000000, Args: args{&rs, &si, &base}, Unit: unit.Store, Traits: isa.Stores},

	DCBT:   {Name: "dcbt", Bits: 0x7c00022c, Args: args{&raOr0, &rb}, Unit: unit.Load, Traits: isa.Loads},
	DCBTST: {Name: "dcbtst", Bits: 0x7c0001ec, Args: args{&raOr0, &rb}, Unit: unit.Load, Traits: isa.Loads},

	FADD:    {Name: "fadd", Bits: 0xfc00002a, Args: args{&frt, &fra, &frb}, Unit: unit.Float},
	FADDS:   {Name: "fadds", Bits: 0xec00002a, Args: args{&frt, &fra, &frb}, Unit: unit.Float},
	FSUB:    {Name: "fsub", Bits: 0xfc000028, Args: args{&frt, &fra, &frb}, Unit: unit.Float},
	FSUBS:   {Name: "fsubs", Bits: 0xec000028, Args: args{&frt, &fra, &frb}, Unit: unit.Float},
	FMUL:    {Name: "fmul", Bits: 0xfc000032, Args: args{&frt, &fra, &frc}, Unit: unit.Float},
	FMULS:   {Name: "fmuls", Bits: 0xec000032, Args: args{&frt, &fra, &frc}, Unit: unit.Float},
	FDIV:    {Name: "fdiv", Bits: 0xfc000024, Args: args{&frt, &fra, &frb}, Unit: unit.FloatDivide},
	FDIVS:   {Name: "fdivs", Bits: 0xec000024, Args: args{&frt, &fra, &frb}, Unit: unit.FloatDivide},
	FMADD:   {Name: "fmadd", Bits: 0xfc00003a, Args: args{&frt, &fra, &frc, &frb}, Unit: unit.Float},
	FMADDS:  {Name: "fmadds", Bits: 0xec00003a, Args: args{&frt, &fra, &frc, &frb}, Unit: unit.Float},
	FMSUB:   {Name: "fmsub", Bits: 0xfc000038, Args: args{&frt, &fra, &frc, &frb}, Unit: unit.Float},
	FMSUBS:  {Name: "fmsubs", Bits: 0xec000038, Args: args{&frt, &fra, &frc, &frb}, Unit: unit.Float},
	FNMADD:  {Name: "fnmadd", Bits: 0xfc00003e, Args: args{&frt, &fra, &frc, &frb}, Unit: unit.Float},
	FNMADDS: {Name: "fnmadds", Bits: 0xec00003e, Args: args{&frt, &fra, &frc, &frb}, Unit: unit.Float},
	FNMSUB:  {Name: "fnmsub", Bits: 0xfc00003c, Args: args{&frt, &fra, &frc, &frb}, Unit: unit.Float},
	FNMSUBS: {Name: "fnmsubs", Bits: 0xec00003c, Args: args{&frt, &fra, &frc, &frb}, Unit: unit.Float},

	FMR:    {Name: "fmr", Bits: 0xfc000090, Args: args{&frt, &frb}, Unit: unit.Float},
	FNEG:   {Name: "fneg", Bits: 0xfc000050, Args: args{&frt, &frb}, Unit: unit.Float},
	FABS:   {Name: "fabs", Bits: 0xfc000210, Args: args{&frt, &frb}, Unit: unit.Float},
	FNABS:  {Name: "fnabs", Bits: 0xfc000110, Args: args{&frt, &frb}, Unit: unit.Float},
	FRSP:   {Name: "frsp", Bits: 0xfc000018, Args: args{&frt, &frb}, Unit: unit.Float},
	FCTIWZ: {Name: "fctiwz", Bits: 0xfc00001e, Args: args{&frt, &frb}, Unit: unit.Float},

	CRAND: {Name: "crand", Bits: 0x4c000202, Args: args{&bitOut, &bitA, &bitB}, Unit: unit.Control, Traits: isa.Modal},
	CROR:  {Name: "cror", Bits: 0x4c000382, Args: args{&bitOut, &bitA, &bitB}, Unit: unit.Control, Traits: isa.Modal},
	CRXOR: {Name: "crxor", Bits: 0x4c000182, Args: args{&bitOut, &bitA, &bitB}, Unit: unit.Control, Traits: isa.Modal},
	CRNAND: {
		Name: "crnand", Bits: 0x4c0001c2, Args: args{&bitOut, &bitA, &bitB}, Unit: unit.Control, Traits: isa.Modal,
	},
	CRNOR: {Name: "crnor", Bits: 0x4c000042, Args: args{&bitOut, &bitA, &bitB}, Unit: unit.Control, Traits: isa.Modal},
	CREQV: {Name: "creqv", Bits: 0x4c000242, Args: args{&bitOut, &bitA, &bitB}, Unit: unit.Control, Traits: isa.Modal},
	CRANDC: {
		Name: "crandc", Bits: 0x4c000102, Args: args{&bitOut, &bitA, &bitB}, Unit: unit.Control, Traits: isa.Modal,
	},
	CRORC: {Name: "crorc", Bits: 0x4c000342, Args: args{&bitOut, &bitA, &bitB}, Unit: unit.Control, Traits: isa.Modal},

	MFLR:  {Name: "mflr", Bits: 0x7c0802a6, Args: args{&rt}, Unit: unit.Control, Reads: Link},
	MTLR:  {Name: "mtlr", Bits: 0x7c0803a6, Args: args{&rs}, Unit: unit.Control, Writes: Link},
	MFCTR: {Name: "mfctr", Bits: 0x7c0902a6, Args: args{&rt}, Unit: unit.Control, Reads: Count},
	MTCTR: {Name: "mtctr", Bits: 0x7c0903a6, Args: args{&rs}, Unit: unit.Control, Writes: Count},
	MFFS:  {Name: "mffs", Bits: 0xfc00048e, Args: args{&frt}, Unit: unit.Control, Traits: isa.Ordered},
	MFMSR: {Name: "mfmsr", Bits: 0x7c0000a6, Args: args{&rt}, Unit: unit.Control, Traits: isa.Ordered},
	MTMSR: {Name: "mtmsr", Bits: 0x7c000124, Args: args{&rs}, Unit: unit.Control, Traits: isa.Ordered},
	MFCR:  {Name: "mfcr", Bits: 0x7c000026, Args: args{&rt}, Unit: unit.Control, Reads: allFields},
	MTCRF: {
		Name: "mtcrf", Bits: 0x7c000120, Args: args{&fieldMask, &rs}, Unit: unit.Control, Reads: allFields,
		Writes: allFields,
	},

	MTFSF:  {Name: "mtfsf", Bits: 0xfc00058e, Args: args{&statusMask, &frb}, Unit: unit.Control, Traits: isa.Ordered},
	MFXER:  {Name: "mfxer", Bits: 0x7c0102a6, Args: args{&rt}, Unit: unit.Control, Reads: Carry},
	MTXER:  {Name: "mtxer", Bits: 0x7c0103a6, Args: args{&rs}, Unit: unit.Control, Writes: Carry},
	MFSRR0: {Name: "mfsrr0", Bits: 0x7c1a02a6, Args: args{&rt}, Unit: unit.Control, Traits: isa.Ordered},
	MTSRR0: {Name: "mtsrr0", Bits: 0x7c1a03a6, Args: args{&rs}, Unit: unit.Control, Traits: isa.Ordered},
	MFSRR1: {Name: "mfsrr1", Bits: 0x7c1b02a6, Args: args{&rt}, Unit: unit.Control, Traits: isa.Ordered},
	MTSRR1: {Name: "mtsrr1", Bits: 0x7c1b03a6, Args: args{&rs}, Unit: unit.Control, Traits: isa.Ordered},
	RFI: {
		Name: "rfi", Bits: 0x4c000064, Unit: unit.Branch, Traits: isa.Branches | isa.Leaves | isa.Ordered,
		Reads: ^isa.State(0),
	},

	B: {
		Name: "b", Bits: 0x48000000, Args: args{&far}, Unit: unit.Branch, Traits: isa.Branches | isa.Leaves,
		Reads: field1, Reloc: RelBranch24,
	},
	BL: {
		Name: "bl", Bits: 0x48000001, Args: args{&far}, Unit: unit.Branch, Traits: isa.Calls | isa.Loads | isa.Stores,
		Reads: field1, Writes: ^isa.State(0), Reloc: RelBranch24,
	},
	BC: {
		Name: "b?", Bits: 0x40800000, Args: args{&condition, &fieldIn, &near}, Unit: unit.Branch,
		Traits: isa.Branches | isa.Modal, Reloc: RelBranch14,
	},
	BDNZ: {
		Name: "bdnz", Bits: 0x42000000, Args: args{&near}, Unit: unit.Branch, Traits: isa.Branches,
		Reads: Count, Writes: Count, Reloc: RelBranch14,
	},
	BLR: {Name: "blr", Bits: 0x4e800020, Unit: unit.Branch, Traits: isa.Branches | isa.Leaves, Reads: Link},
	BCLR: {
		Name: "b?lr", Bits: 0x4c800020, Args: args{&condition, &fieldIn}, Unit: unit.Branch,
		Traits: isa.Branches | isa.Modal, Reads: Link,
	},
	BCTR: {
		Name: "bctr", Bits: 0x4e800420, Unit: unit.Branch, Traits: isa.Branches | isa.Leaves, Reads: Count | field1,
	},
	BCTRL: {
		Name: "bctrl", Bits: 0x4e800421, Unit: unit.Branch, Traits: isa.Calls | isa.Loads | isa.Stores,
		Reads: Count | field1, Writes: ^isa.State(0),
	},

	GETPC: {Name: "bcl\t20,31,.+4", Bits: 0x429f0005, Unit: unit.Branch, Writes: Link},

	NOP:   {Name: "nop", Bits: 0x60000000},
	SYNC:  {Name: "sync", Bits: 0x7c0004ac, Traits: isa.Ordered | isa.Loads | isa.Stores},
	DCBST: {Name: "dcbst", Bits: 0x7c00006c, Args: args{&raOr0, &rb}, Traits: isa.Ordered | isa.Loads | isa.Stores},
	ICBI:  {Name: "icbi", Bits: 0x7c0007ac, Args: args{&raOr0, &rb}, Traits: isa.Ordered | isa.Loads | isa.Stores},
	ISYNC: {Name: "isync", Bits: 0x4c00012c, Traits: isa.Ordered | isa.Loads | isa.Stores},
	TRAP:  {Name: "trap", Bits: 0x7fe00008, Traits: isa.Ordered | isa.Loads | isa.Stores},
	SC:    {Name: "sc", Bits: 0x44000002, Traits: isa.Ordered | isa.Loads | isa.Stores, Writes: ^isa.State(0)},
}

// HasRecordForm reports whether op can also compare its result with zero.
func HasRecordForm(op isa.Op) bool {
	return op < opCount && slices.Contains(table[op].Args[:], &record)
}
