package asmout

// Names. Those that the file keeps to itself start with .L, and the character
// after that tells the kinds apart, so no two can clash.

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/isa"
)

// fileName returns the name of a symbol in the file.
func (w *Writer) fileName(index int) string {
	switch sym := &w.symbols[index]; {
	case sym.Name == "":
		return ".LU" + strconv.Itoa(index)
	case sym.Binding == isa.Private:
		return ".L_" + sym.Name
	default:
		return w.target.SymbolPrefix + sym.Name
	}
}

var localPrefixes = [...]string{isa.LabelTarget: ".L", isa.ConstantTarget: ".LC", isa.TableTarget: ".LT"}

// appendName appends a target of a function as text spells it. The zero target
// is the function's start, under a name that nothing can preempt.
func (w *Writer) appendName(dst []byte, f *Fragment, t isa.Target) []byte {
	switch t.Kind() {
	case isa.SymbolTarget:
		if used := &w.used[t.Index()]; !used.Load() {
			used.Store(true)
		}
		return append(dst, w.names[t.Index()]...)
	case isa.ExternTarget:
		return append(dst, quoted(w.target.SymbolPrefix+f.externs[t.Index()])...)
	case isa.NoTarget:
		return strconv.AppendInt(append(dst, ".LF"...), int64(f.symbol.Index()), 10)
	}
	dst = strconv.AppendInt(append(dst, localPrefixes[t.Kind()]...), int64(f.symbol.Index()), 10)
	return strconv.AppendInt(append(dst, '_'), int64(t.Index()), 10)
}

// quoted returns a name in quotes, unless it needs none.
func quoted(name string) string {
	for i, c := range []byte(name) {
		letter := c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c == '.'
		if !letter && (i == 0 || c < '0' || c > '9') {
			return `"` + name + `"`
		}
	}
	return name
}

// checkTextName refuses the names that GNU as cannot read, even in quotes.
func checkTextName(name string) error {
	if name == "." || strings.ContainsFunc(name, func(c rune) bool { return c < ' ' || c == '"' || c == '\\' }) {
		return errNotText(name)
	}
	return nil
}

// namesSection reports whether GNU as may take a symbol for one of its sections.
func namesSection(name string) bool {
	return name == ".text" || name == ".data" || name == ".bss" || name == ".rodata"
}

func errNotText(name string) error {
	return fmt.Errorf("the name %q cannot be written as assembler text: compile with -c", name)
}

// appendString appends text as a string in quotes.
func appendString(dst, text []byte) []byte {
	dst = append(dst, '"')
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c == '\n':
			dst = append(dst, `\n`...)
		case c >= ' ' && c <= '~':
			dst = append(dst, c)
		default:
			dst = append(dst, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		}
	}
	return append(dst, '"')
}
