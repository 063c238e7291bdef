package assembler

// The .cfi directives.

import (
	"encoding/binary"

	"github.com/cmodelgen/cmodel/internal/object/cfi"
	"github.com/cmodelgen/cmodel/internal/object/leb128"
	"github.com/cmodelgen/cmodel/internal/syntax"
)

// The instructions that only hand-written text uses.
const (
	cfiUndefined          cfi.Op = 0x07
	cfiSameValue          cfi.Op = 0x08
	cfiRegister           cfi.Op = 0x09
	cfiDefCFASigned       cfi.Op = 0x12
	cfiDefCFAOffsetSigned cfi.Op = 0x13
	cfiValOffset          cfi.Op = 0x14
	cfiValOffsetSigned    cfi.Op = 0x15
	cfiWindowSave         cfi.Op = 0x2d

	omitted  = 0xff
	indirect = 0x80
)

type frameState struct {
	procedures []*procedure
	procedure  *procedure
	// chosenTables is what .cfi_sections has last said, and tables what it said for any procedure.
	chosenTables, tables frameTables
}

type frameTables uint8

const (
	ehFrame frameTables = 1 << iota
	debugFrame
)

// traits are what the procedures of one common record share.
type traits struct {
	personality                       value
	personalityEncoding, lsdaEncoding byte
	returnColumn                      uint64
	signal, keyB                      bool
}

type procedure struct {
	traits
	placed
	end  spot
	lsda value
	rows []frameRow
	code []byte
	// offset is that of the call frame, and remembered its earlier values.
	offset     int64
	remembered []int64
}

// frameRow is an instruction, which ends at an offset in the procedure's code.
type frameRow struct {
	at  spot
	end int
	// own keeps it out of the common record.
	own bool
}

func frameDirectives() map[string]handler {
	inside := func(h func(*assembler, *procedure, *scanner)) handler {
		return func(a *assembler, s *scanner) {
			if a.procedure == nil || a.sectionOf(a.procedure.spot) != a.section {
				syntax.Fail("no .cfi_startproc in this section comes before this")
			}
			h(a, a.procedure, s)
		}
	}
	eachRegister := func(op cfi.Op) handler {
		return inside(func(a *assembler, _ *procedure, s *scanner) {
			for more := true; more; more = s.Take(',') {
				if r := a.frameRegister(s); op != cfi.RestoreExtended || r > cfi.MaxShortOperand {
					a.frameRow(op, r)
				} else {
					a.frameRow(cfi.Restore | cfi.Op(r))
				}
			}
		})
	}
	saving := func(op, signed cfi.Op, relative int64) handler {
		return inside(func(a *assembler, p *procedure, s *scanner) {
			r := a.frameRegister(s)
			s.Expect(',')
			a.savedAt(op, signed, r, a.Constant(s)-relative*p.offset)
		})
	}
	return map[string]handler{
		".cfi_sections":  (*assembler).frameSections,
		".cfi_startproc": (*assembler).startProcedure,
		".cfi_endproc":   inside(func(a *assembler, p *procedure, _ *scanner) { p.end, a.procedure = a.here(), nil }),
		".cfi_personality": inside(func(a *assembler, p *procedure, s *scanner) {
			p.personalityEncoding, p.personality = a.encodedPointer(s)
		}),
		".cfi_lsda": inside(func(a *assembler, p *procedure, s *scanner) {
			p.lsdaEncoding, p.lsda = a.encodedPointer(s)
		}),
		".cfi_signal_frame": inside(func(a *assembler, p *procedure, _ *scanner) {
			p.signal = true
			a.emptyRow()
		}),
		".cfi_b_key_frame": inside(func(_ *assembler, p *procedure, _ *scanner) { p.keyB = true }),
		".cfi_return_column": inside(func(a *assembler, p *procedure, s *scanner) {
			p.returnColumn = a.frameRegister(s)
			a.emptyRow()
		}),

		".cfi_def_cfa": inside(func(a *assembler, _ *procedure, s *scanner) {
			r := a.frameRegister(s)
			s.Expect(',')
			a.frameAt(a.Constant(s), cfi.DefCFA, cfiDefCFASigned, r)
		}),
		".cfi_def_cfa_register": eachRegister(cfi.DefCFARegister),
		".cfi_def_cfa_offset": inside(func(a *assembler, _ *procedure, s *scanner) {
			a.frameAt(a.Constant(s), cfi.DefCFAOffset, cfiDefCFAOffsetSigned)
		}),
		".cfi_adjust_cfa_offset": inside(func(a *assembler, p *procedure, s *scanner) {
			a.frameAt(p.offset+a.Constant(s), cfi.DefCFAOffset, cfiDefCFAOffsetSigned)
		}),
		".cfi_offset":     saving(cfi.OffsetExtended, cfi.OffsetExtendedSigned, 0),
		".cfi_rel_offset": saving(cfi.OffsetExtended, cfi.OffsetExtendedSigned, 1),
		".cfi_val_offset": saving(cfiValOffset, cfiValOffsetSigned, 0),
		".cfi_restore":    eachRegister(cfi.RestoreExtended),
		".cfi_undefined":  eachRegister(cfiUndefined),
		".cfi_same_value": eachRegister(cfiSameValue),
		".cfi_register": inside(func(a *assembler, _ *procedure, s *scanner) {
			r := a.frameRegister(s)
			s.Expect(',')
			a.frameRow(cfiRegister, r, a.frameRegister(s))
		}),
		".cfi_window_save .cfi_negate_ra_state": inside(func(a *assembler, _ *procedure, _ *scanner) {
			a.frameRow(cfiWindowSave)
		}),
		".cfi_remember_state": inside(func(a *assembler, p *procedure, _ *scanner) {
			p.remembered = append(p.remembered, p.offset)
			a.frameRow(cfi.RememberState).own = true
		}),
		".cfi_restore_state": inside((*assembler).restoreState),
		".cfi_escape": inside(func(a *assembler, p *procedure, s *scanner) {
			for more := true; more; more = s.Take(',') {
				a.frameRow(cfi.Op(a.Constant(s))).own = true
			}
		}),
	}
}

func (a *assembler) frameSections(s *scanner) {
	a.chosenTables = 0
	for more := !s.Done(); more; more = s.Take(',') {
		switch name := s.Name(); name {
		case ".eh_frame":
			a.chosenTables |= ehFrame
		case ".debug_frame":
			a.chosenTables |= debugFrame
		default:
			syntax.Lack("unwind tables cannot go in %s", name)
		}
	}
}

func (a *assembler) startProcedure(s *scanner) {
	entry := a.spec.Unwind
	switch {
	case entry == nil:
		syntax.Fail("%s has no unwind tables", a.opts.Target.Name)
	case a.section.absolute:
		syntax.Fail("a procedure cannot start in a .struct")
	}
	a.checkProcedureEnded()
	a.procedure = &procedure{
		traits: traits{personalityEncoding: omitted, lsdaEncoding: omitted, returnColumn: uint64(entry.ReturnColumn)},
		placed: placed{a.here(), a.position()},
	}
	a.procedures = append(a.procedures, a.procedure)
	a.tables |= a.chosenTables
	if s.TakeWord("simple") {
		return
	}
	if entry.Absolute {
		a.frameRow(cfi.DefCFARegister, uint64(entry.StackPointer))
		return
	}
	if a.frameAt(int64(entry.Pushed), cfi.DefCFA, cfiDefCFASigned, uint64(entry.StackPointer)); entry.Pushed != 0 {
		a.savedAt(cfi.OffsetExtended, cfi.OffsetExtendedSigned, uint64(entry.ReturnColumn), -int64(entry.Pushed))
	}
}

func (a *assembler) checkProcedureEnded() {
	if a.procedure != nil {
		a.at, a.reading = a.procedure.at, false
		syntax.Fail("this .cfi_startproc has no .cfi_endproc")
	}
}

func (a *assembler) restoreState(p *procedure, _ *scanner) {
	last := len(p.remembered) - 1
	if last < 0 {
		syntax.Fail("no .cfi_remember_state comes before this")
	}
	p.offset, p.remembered = p.remembered[last], p.remembered[:last]
	a.frameRow(cfi.RestoreState)
}

func (a *assembler) frameRegister(s *scanner) uint64 {
	ahead := *s
	ahead.Peek()
	start := ahead.At
	ahead.Take('%')
	if word := ahead.Word(); word != "" && !syntax.IsDigit(word[0]) {
		if r, ok := a.parser.Register(a.Alias(s.Text[start:ahead.At])); ok && r != 0 {
			*s = ahead
			return uint64(a.cpu.Regs[r].DWARF)
		}
	}
	return uint64(syntax.InRange(a.Constant(s), 0, 1<<31, "a register's number"))
}

func (a *assembler) encodedPointer(s *scanner) (encoding byte, v value) {
	encoding = byte(syntax.InRange(a.Constant(s), 0, omitted, "an encoding"))
	if encoding == omitted {
		return omitted, value{}
	}
	if from := cfi.Encoding(encoding&^indirect) &^ 0x0f; from != 0 && from != cfi.FromPlace ||
		cfi.Encoding(encoding).Size(a.format) == 0 {
		syntax.Lack("a pointer cannot have the encoding %#x", encoding)
	}
	s.Expect(',')
	return encoding, a.Expr(s)
}

func (a *assembler) frameRow(op cfi.Op, operands ...uint64) *frameRow {
	a.count(1)
	p := a.procedure
	p.code = append(p.code, byte(op))
	for _, n := range operands {
		p.code = binary.AppendUvarint(p.code, n)
	}
	p.rows = append(p.rows, frameRow{at: a.here(), end: len(p.code)})
	return &p.rows[len(p.rows)-1]
}

// emptyRow only moves on to this place.
func (a *assembler) emptyRow() {
	a.procedure.rows = append(a.procedure.rows, frameRow{at: a.here(), end: len(a.procedure.code)})
}

// signedRow adds a row whose last operand is a factored offset.
func (a *assembler) signedRow(op cfi.Op, offset int64, operands ...uint64) {
	row, p := a.frameRow(op, operands...), a.procedure
	p.code = leb128.AppendSigned(p.code, a.factored(offset))
	row.end = len(p.code)
}

func (a *assembler) factored(offset int64) int64 {
	factor := int64(a.spec.Unwind.DataFactor)
	if offset%factor != 0 {
		syntax.Fail("the offset must be a multiple of %d, and is %d", -factor, offset)
	}
	return offset / factor
}

func (a *assembler) frameAt(offset int64, op, signed cfi.Op, register ...uint64) {
	if a.procedure.offset = offset; offset < 0 {
		a.signedRow(signed, offset, register...)
	} else {
		a.frameRow(op, append(register, uint64(offset))...)
	}
}

func (a *assembler) savedAt(op, signed cfi.Op, r uint64, offset int64) {
	switch n := a.factored(offset); {
	case n < 0:
		a.signedRow(signed, offset, r)
	case op == cfi.OffsetExtended && r <= cfi.MaxShortOperand:
		a.frameRow(cfi.Offset|cfi.Op(r), uint64(n))
	default:
		a.frameRow(op, r, uint64(n))
	}
}
