package printf

// This file reads the conversions of a format.

import (
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// A conversion is what a format takes from one argument.
type conversion struct {
	arg    int     // counted from the first behind the format
	t      ir.Type // Void for a long double, which is left as it is
	signed bool
	// isLong says that the one letter before letterAt makes it as wide as a pointer.
	isLong   bool
	letterAt int
}

func (c conversion) takesSame(other conversion) bool { return c.arg == other.arg && c.t == other.t }

// conversions reads a format as far as it is one of C's.
func conversions(format []byte, pointer ir.Type) (list []conversion) {
	const digits = "0123456789"
	const flags = "-+ #'." + digits
	i := 0
	span := func(set string) string {
		start := i
		for i < len(format) && strings.IndexByte(set, format[i]) >= 0 {
			i++
		}
		return string(format[start:i])
	}
	// number reads the 2$ that names an argument, and gives -1 if there is none.
	number := func() int {
		start := i
		if n, err := strconv.Atoi(span(digits)); err == nil && span("$") != "" {
			return n - 1
		}
		i = start
		return -1
	}
	take := func(c conversion) {
		if c.arg < 0 {
			c.arg = len(list)
		}
		list = append(list, c)
	}
	for ; i < len(format); i++ {
		if format[i] != '%' {
			continue
		}
		i++
		arg := number()
		for span(flags); i < len(format) && format[i] == '*'; span(flags) {
			i++
			take(conversion{arg: number(), t: ir.I32, signed: true})
		}
		length := span("hljztLq")
		if i == len(format) {
			break
		}
		c := conversion{arg: arg, letterAt: i}
		switch letter := format[i]; letter {
		case '%', 'm':
			continue
		case 'd', 'i', 'u', 'o', 'x', 'X', 'b', 'B':
			c.t, c.signed = ir.I32, letter == 'd' || letter == 'i'
			switch length {
			case "l", "z", "t":
				c.t, c.isLong = pointer, true
			case "ll", "j", "L", "q":
				c.t = ir.I64
			}
		case 'c':
			c.t = ir.I32
		case 's', 'p', 'n':
			c.t = pointer
		case 'a', 'A', 'e', 'E', 'f', 'F', 'g', 'G':
			if length != "L" {
				c.t = ir.F64
			}
		default:
			return list
		}
		take(c)
	}
	return list
}
