package isel

// This file prints the operands of inline assembly into its text.

import (
	"fmt"
	"strconv"
	"strings"
)

// expandTemplate puts the operands into the text of an inline assembly statement.
func (s *Selector) expandTemplate(template string) string {
	var out strings.Builder
	// Of the dialects in $(a$|b$), GNU as takes the first.
	skipping := false
	for {
		text, rest, found := strings.Cut(template, "$")
		if !skipping {
			out.WriteString(text)
		}
		if !found || rest == "" {
			return out.String()
		}
		var field string
		switch digits := len(rest) - len(strings.TrimLeft(rest, "0123456789")); {
		case digits > 0:
			field, template = rest[:digits], rest[digits:]
		case rest[0] == '{':
			field, template, _ = strings.Cut(rest[1:], "}")
		default:
			field, template = rest[:1], rest[1:]
		}
		switch {
		case field == "(", field == "|", field == ")":
			skipping = field == "|"
		case !skipping:
			out.WriteString(s.expandField(field))
		}
	}
}

func (s *Selector) expandField(field string) string {
	switch field {
	case "$":
		return "$"
	case ":uid":
		return fmt.Sprintf("%d%07d", s.F.Symbol.Index(), s.root)
	case ":comment":
		return s.asm.syntax.Comment
	case ":private":
		return ".L"
	}
	number, modifier, _ := strings.Cut(field, ":")
	if n, err := strconv.Atoi(number); err == nil && n >= 0 && n < len(s.asm.operands) && len(modifier) <= 1 {
		if text, ok := s.printOperand(s.asm.operands[n], (modifier + "\x00")[0]); ok {
			return text
		}
	}
	s.Fail("inline assembly: cannot print the operand ${%s}", field)
	return ""
}

func (s *Selector) printOperand(operand AsmOperand, modifier byte) (string, bool) {
	switch {
	case operand.Reg == 0 && modifier == 'c':
		return operand.Bare(), true
	case operand.Reg == 0 && modifier == 'n' && operand.Symbol == "":
		return strconv.FormatInt(-operand.Imm, 10), true
	case operand.Reg != 0 && modifier == 'a':
		operand.Memory, modifier = true, 0
	}
	return s.asm.syntax.Print(operand, modifier)
}

// Bare returns a constant operand with no punctuation.
func (o AsmOperand) Bare() string {
	switch {
	case o.Symbol == "":
		return strconv.FormatInt(o.Imm, 10)
	case o.Imm == 0:
		return o.Symbol
	}
	return fmt.Sprintf("%s%+d", o.Symbol, o.Imm)
}
