package m68k

import (
	"strconv"

	"github.com/cmodelgen/cmodel/isa"
)

var condNames = [16]string{"t", "f", "hi", "ls", "cc", "cs", "ne", "eq", "vc", "vs", "pl", "mi", "ge", "lt", "gt", "le"}

// printInst also prints what the encoder refuses, for its message.
func printInst(dst []byte, in *isa.Inst, target []byte) []byte {
	if in.Op < isa.FirstOp || in.Op >= opCount {
		return strconv.AppendInt(append(dst, "opcode "...), int64(in.Op), 10)
	}
	first, second := Operands(in)
	e := choose(in, &first, &second)
	if e == nil {
		e = &table[in.Op].encodings[len(table[in.Op].encodings)-1]
	}
	dst = append(dst, e.name...)
	switch {
	case e.size == conditional:
		dst = append(dst, condNames[in.Cond&15]...)
	case e.size != unsized && e.size != onlyLong:
		dst = append(dst, '.', "bwl?"[min(in.Cond, 3)])
	}
	switch first.Mode {
	case None:
		return dst
	case Distance:
		if in.Reloc == RelGOT32 || in.Reloc == RelPLT32 { // Its own syntax says that it is a distance.
			first.Mode = Immediate
		}
	case Branch8:
		dst = append(dst, ".s"...)
	case Branch16:
		dst = append(dst, ".w"...)
	}
	dst = first.printAs(e.args[0], append(dst, '\t'), target)
	if second.Mode != None {
		dst = second.printAs(e.args[1], append(dst, ','), target)
	}
	return dst
}

func (o *Operand) printAs(a arg, dst, target []byte) []byte {
	if a.place == displaced && o.isPlainPointer() {
		dst = append(dst, '0')
	}
	return o.print(dst, target)
}

func (o *Operand) print(dst, target []byte) []byte {
	switch o.Mode {
	case Direct:
		return appendReg(dst, o.Reg)
	case Immediate:
		return o.appendValue(append(dst, '#'), target)
	case Distance: // To GNU as, the dot is the start of the instruction.
		return append(o.appendValue(append(dst, '#'), target), "-.-2"...)
	case PostInc:
		return append(appendReg(append(dst, '('), o.Reg), ")+"...)
	case PreDec:
		return append(appendReg(append(dst, "-("...), o.Reg), ')')
	case AbsW:
		return append(o.appendValue(append(dst, '('), target), ").w"...)
	case AbsL:
		return append(o.appendValue(append(dst, '('), target), ").l"...)
	case Branch8, Branch16:
		if o.Target != 0 {
			return appendTarget(dst, target)
		}
		return strconv.AppendInt(append(dst, ".+"...), int64(o.Value)+2, 10)
	case List:
		return appendList(dst, isa.RegSet(uint16(o.Value)))
	case Status:
		return append(dst, "%sr"...)
	case UserStack:
		return append(dst, "%usp"...)
	case Codes:
		return append(dst, "%ccr"...)
	}
	return o.printDisplaced(dst, target)
}

func (o *Operand) printDisplaced(dst, target []byte) []byte {
	dst = append(dst, '(')
	if !o.isPlainPointer() {
		dst = o.appendValue(dst, target)
		if o.Target != 0 {
			dst = append(dst, ":w"...)
		}
		dst = append(dst, ',')
	}
	if o.Mode >= PC {
		dst = append(dst, "%pc"...)
	} else {
		dst = appendReg(dst, o.Reg)
	}
	switch o.Mode {
	case IndexW, PCIndexW:
		dst = append(appendReg(append(dst, ','), o.Index), ".w"...)
	case IndexL, PCIndexL:
		dst = append(appendReg(append(dst, ','), o.Index), ".l"...)
	}
	return append(dst, ')')
}

func (o *Operand) appendValue(dst, target []byte) []byte {
	if o.Target != 0 {
		return appendTarget(dst, target)
	}
	return strconv.AppendInt(dst, int64(o.Value), 10)
}

// appendTarget keeps GNU as from taking the end of a name such as "main.b" for a size.
func appendTarget(dst, target []byte) []byte {
	if dst = append(dst, target...); len(target) > 2 && target[len(target)-2] == '.' && target[len(target)-1] > '9' {
		dst = append(dst, "+0"...)
	}
	return dst
}

func appendReg(dst []byte, r isa.Reg) []byte {
	if r < D0 || r > SP {
		return strconv.AppendInt(append(dst, "%r"...), int64(r), 10)
	}
	return append(dst, registers[r].Name...)
}

// appendList writes runs of registers, such as %d2-%d4/%a2.
func appendList(dst []byte, regs isa.RegSet) []byte {
	for regs != 0 {
		first := regs.First()
		last := first
		for last != D7 && regs.Has(last+1) {
			last++
		}
		dst = appendReg(dst, first)
		if last != first {
			dst = appendReg(append(dst, '-'), last)
		}
		if regs &^= isa.RegRange(first, last); regs != 0 {
			dst = append(dst, '/')
		}
	}
	return dst
}
