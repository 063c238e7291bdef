package build

// asm goto. Its labels stay inside the statement, which gets one more result that
// says which of them it has reached. A switch on that does the rest.

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

var asmField = regexp.MustCompile(`\$(\$|\d+|\{\d+(:\w)?\})`)

// CallBranch ends the block with the assembly c, which goes on to normal or jumps to one of labels.
func (b *Builder) CallBranch(c *Call, normal Local, labels []Local) Value {
	if c.Asm == nil {
		Fail("callbr can call only inline assembly")
	}
	all := strings.FieldsFunc(c.Asm.Constraints, func(r rune) bool { return r == ',' })
	others := slices.DeleteFunc(slices.Clone(all), func(constraint string) bool { return constraint == "!i" })
	if len(all)-len(others) != len(labels) {
		Fail("callbr needs the constraint !i for each label, as LLVM has written it since version 15")
	}
	first := slices.Index(all, "!i")
	text := asmField.ReplaceAllStringFunc(c.Asm.Text, func(field string) string {
		digits, _, _ := strings.Cut(strings.Trim(field, "${}"), ":")
		if n, err := strconv.Atoi(digits); err == nil && first >= 0 && n >= first && n < first+len(labels) {
			return ir.AsmLabel(n - first + 1)
		}
		return field
	})
	statement := *c
	statement.Asm = &Asm{Text: text, Constraints: strings.Join(others, ","), AlignStack: c.Asm.AlignStack}
	result, reached := b.asmStatement(&statement, len(labels))
	cases := make([]Case, len(labels))
	for i, label := range labels {
		cases[i] = Case{Value: b.Int(b.m.I32, int64(i+1)), To: label}
	}
	b.Switch(Value{b.m.I32, reached}, normal, cases)
	return result
}
