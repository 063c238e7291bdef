package printf

// This file reads the conversions of a format.

import (
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// A conversion is what a format takes from one argument.
type conversion struct {
	t      ir.Type // Void for a long double, which is left as it is
	signed bool
	// isLong says that the one letter before letterAt makes it as wide as a pointer.
	isLong   bool
	letterAt int
}

func (c conversion) takesSame(other conversion) bool { return c.t == other.t }

// conversions reads a format as far as it is one of C's.
func conversions(format []byte, pointer ir.Type) (list []conversion) {
	i := 0
	span := func(set string) string {
		start := i
		for i < len(format) && strings.IndexByte(set, format[i]) >= 0 {
			i++
		}
		return string(format[start:i])
	}
	for ; i < len(format); i++ {
		if format[i] != '%' {
			continue
		}
		i++
		for range strings.Count(span("-+ #'0123456789.*"), "*") {
			list = append(list, conversion{t: ir.I32, signed: true})
		}
		length := span("hljztLq")
		if i == len(format) {
			break
		}
		c := conversion{letterAt: i}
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
		list = append(list, c)
	}
	return list
}
