package x86

import "github.com/cmodelgen/cmodel/isa"

// Kind is a kind of operand.
type Kind uint8

// The kinds of operand.
const (
	None      Kind = iota
	Register       // Reg
	Memory         // at Segment + Reg + Index<<Scale + Target + Value; Reg may be RIP
	Immediate      // Target + Value
	Branch8        // Target + Value, or without a Target the distance from the instruction's end, in 8 bits
	Branch32       // likewise in 32 bits
)

// Segment is a register that is added to an address.
type Segment uint8

// The segments that 64-bit code has.
const (
	FS Segment = iota + 1
	GS
)

// Prefix changes how an instruction runs.
type Prefix uint8

// The prefixes.
const (
	Lock Prefix = iota + 1
	Rep
	RepNE
)

// Operand is one operand of an instruction. Its Kind says which fields count.
type Operand struct {
	Kind       Kind
	Scale      uint8
	Segment    Segment
	Reg, Index isa.Reg
	Target     isa.Target
	Value      int64
}

// Reg returns the operand that is the register r.
func Reg(r isa.Reg) Operand { return Operand{Kind: Register, Reg: r} }

// Imm returns the operand that is the number value.
func Imm(value int64) Operand { return Operand{Kind: Immediate, Value: value} }

// At returns the operand in memory at base + offset.
func At(base isa.Reg, offset int64) Operand { return Operand{Kind: Memory, Reg: base, Value: offset} }

// Indexed returns the operand in memory at base + index<<scale + offset.
func Indexed(base, index isa.Reg, scale uint8, offset int64) Operand {
	return Operand{Kind: Memory, Reg: base, Index: index, Scale: scale, Value: offset}
}

// Where Inst.Mode keeps its fields, each of two bits.
const (
	// In Mode[0]. The kind of the immediate counts from Memory, so that zero is none.
	sizeShift, sourceShift, destinationShift, immediateShift = 0, 2, 4, 6
	// In Mode[1].
	scaleShift, segmentShift, prefixShift = 0, 2, 4
	// namedImmediate says that Target and Imm belong to the immediate, and Imm2
	// to the operand in memory. It is the other way round without.
	namedImmediate = 1 << 6
	// tooWide says that the value meant for Imm2 did not fit.
	tooWide = 1 << 7
)

// New returns an instruction with the given operands.
func New(op isa.Op, size Size, operands ...Operand) (in isa.Inst) {
	in.Op, in.Mode[0] = op, uint8(size)
	placeAll(&in, operands)
	return in
}

// placeAll gives operands to an instruction that has none.
func placeAll(in *isa.Inst, operands []Operand) {
	if len(operands) > 0 && operands[0].Kind >= Immediate {
		placeImmediate(in, &operands[0])
		operands = operands[1:]
	}
	switch {
	case len(operands) > 1:
		placeOperands(in, &operands[0], &operands[1])
	case len(operands) == 1 && table[in.Op].dst != 0:
		placeOperands(in, &Operand{}, &operands[0])
	case len(operands) == 1:
		placeOperands(in, &operands[0], &Operand{})
	}
}

// If is [New] for [JCC], [SETCC] and [CMOVCC].
func If(cond uint8, op isa.Op, size Size, operands ...Operand) (in isa.Inst) {
	in.Op, in.Cond, in.Mode[0] = op, cond, uint8(size)
	placeAll(&in, operands)
	return in
}

// SetOperands replaces the operands of in, and picks the plainest relocation for its Target.
func SetOperands(in *isa.Inst, imm, src, dst Operand) {
	in.Mode[0] &= 3
	in.Mode[1] &= 3 << prefixShift
	in.R = [4]isa.Reg{}
	in.Imm, in.Imm2, in.Target, in.Reloc = imm.Value, 0, imm.Target, RelNone
	if imm.Kind != None {
		placeImmediate(in, &imm)
	}
	placeOperands(in, &src, &dst)
}

func placeImmediate(in *isa.Inst, imm *Operand) {
	in.Imm, in.Target = imm.Value, imm.Target
	in.Mode[0] |= uint8(imm.Kind-Memory) << immediateShift
	if imm.Target != 0 {
		in.Reloc = immediateReloc(in, imm.Kind)
	}
}

func placeOperands(in *isa.Inst, src, dst *Operand) {
	in.Mode[0] |= uint8(src.Kind&3)<<sourceShift | uint8(dst.Kind&3)<<destinationShift
	if dst.Kind == Register {
		in.R[0] = dst.Reg
	}
	if src.Kind == Register {
		in.R[1] = src.Reg
	}
	switch Memory {
	case src.Kind:
		placeMemory(in, src)
	case dst.Kind:
		placeMemory(in, dst)
	}
}

func placeMemory(in *isa.Inst, m *Operand) {
	in.R[2], in.R[3] = m.Reg, m.Index
	in.Mode[1] |= m.Scale&3<<scaleShift | uint8(m.Segment)<<segmentShift
	second := m.Value
	if in.Target != 0 {
		in.Mode[1] |= namedImmediate
	} else {
		second = truncated(in.Imm, SizeOf(in))
		in.Imm, in.Target = m.Value, m.Target
	}
	in.Imm2 = int32(second)
	if int64(in.Imm2) != second || m.Target != 0 && in.Mode[1]&namedImmediate != 0 {
		in.Mode[1] |= tooWide
	}
	switch {
	case m.Target == 0:
	case m.Reg == RIP:
		in.Reloc = RelPC32
	default:
		in.Reloc = RelAbs32S
	}
}

// truncated reads a Long of 2^31 or more as the negative number that has its bits.
func truncated(value int64, size Size) int64 {
	if size == Long && value == int64(uint32(value)) {
		return int64(int32(value))
	}
	return value
}

func immediateReloc(in *isa.Inst, kind Kind) isa.Reloc {
	switch {
	case kind == Branch8:
		return RelPC8
	case kind == Branch32 && in.Target.Kind() == isa.LabelTarget:
		return RelPC32
	case kind == Branch32:
		return RelPLT32
	case in.Op == MOVABS:
		return RelAbs64
	}
	return [...]isa.Reloc{Byte: RelAbs8, Word: RelAbs16, Long: RelAbs32, Quad: RelAbs32S}[SizeOf(in)]
}

// Operands returns the operands of in. A missing one has the kind [None].
func Operands(in *isa.Inst) (imm, src, dst Operand) {
	return ImmediateOf(in), operandOf(in, SourceKind(in), in.R[1]), operandOf(in, DestinationKind(in), in.R[0])
}

func operandOf(in *isa.Inst, kind Kind, r isa.Reg) Operand {
	if kind == Memory {
		return MemoryOf(in)
	}
	return Operand{Kind: kind, Reg: r}
}

// SourceKind returns None, Register or Memory.
func SourceKind(in *isa.Inst) Kind { return Kind(in.Mode[0] >> sourceShift & 3) }

// DestinationKind returns None, Register or Memory.
func DestinationKind(in *isa.Inst) Kind { return Kind(in.Mode[0] >> destinationShift & 3) }

// HasMemory reports whether an operand of in lies in memory.
func HasMemory(in *isa.Inst) bool { return SourceKind(in) == Memory || DestinationKind(in) == Memory }

// ImmediateOf returns the immediate of in, or its branch's operand.
func ImmediateOf(in *isa.Inst) Operand {
	kind, target, value := immediateOf(in)
	return Operand{Kind: kind, Target: target, Value: value}
}

// immediateOf gives its results in registers, where an Operand would pass through memory.
func immediateOf(in *isa.Inst) (Kind, isa.Target, int64) {
	kind := Kind(in.Mode[0]>>immediateShift) + Memory
	switch {
	case kind == Memory:
		return None, 0, 0
	case HasMemory(in) && in.Mode[1]&namedImmediate == 0:
		return kind, 0, int64(in.Imm2)
	}
	return kind, in.Target, in.Imm
}

// MemoryOf returns the operand in memory, of an instruction that has one.
func MemoryOf(in *isa.Inst) Operand {
	target, value := displacementOf(in)
	return Operand{
		Kind: Memory, Reg: in.R[2], Index: in.R[3], Target: target, Value: value,
		Scale: in.Mode[1] >> scaleShift & 3, Segment: Segment(in.Mode[1] >> segmentShift & 3),
	}
}

func displacementOf(in *isa.Inst) (isa.Target, int64) {
	if in.Mode[1]&namedImmediate != 0 {
		return 0, int64(in.Imm2)
	}
	return in.Target, in.Imm
}

// WithMemory returns in with m in place of its operand in memory.
func WithMemory(in isa.Inst, m Operand) isa.Inst {
	imm, src, dst := Operands(&in)
	if src.Kind == Memory {
		src = m
	} else {
		dst = m
	}
	SetOperands(&in, imm, src, dst)
	return in
}

// SizeOf returns the size of the operands of in.
func SizeOf(in *isa.Inst) Size { return Size(in.Mode[0] >> sizeShift & 3) }

// SetSize changes the size of the operands of in.
func SetSize(in *isa.Inst, size Size) { in.Mode[0] = in.Mode[0]&^3 | uint8(size) }

// PrefixOf returns the prefix of in, or zero.
func PrefixOf(in *isa.Inst) Prefix { return Prefix(in.Mode[1] >> prefixShift & 3) }

// Prefixed returns in with the prefix p.
func Prefixed(p Prefix, in isa.Inst) isa.Inst {
	in.Mode[1] = in.Mode[1]&^(3<<prefixShift) | uint8(p)<<prefixShift
	return in
}
