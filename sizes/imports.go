package sizes

// Imports stand in for what a program leaves undefined. They are one more
// module, so the model places them as it would a library built alike.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/isa"
)

const importsFile = "<imports>"

// addImports takes the linker's names, and reports whether any is new.
func (b *build) addImports(symbols []string) bool {
	before := len(b.Imports)
	for _, symbol := range symbols {
		if name, fromC := strings.CutPrefix(symbol, b.program.target().SymbolPrefix); fromC {
			b.Imports = append(b.Imports, name)
		}
	}
	slices.Sort(b.Imports)
	b.Imports = slices.Compact(b.Imports)
	return len(b.Imports) > before
}

func (b *build) compileImports() (unit, error) {
	m, err := codegen.Parse(importsFile, b.importsText(), b.Target)
	if err != nil {
		return unit{}, err
	}
	// What the program's own module decides must be said here.
	code, o := b.code, b.units[0].Model.Options
	code.CPU, code.Model, code.Position = o.CPU, o.Size, either(b.PIC, codegen.PIE, codegen.NoPIC)
	code.Float = either(o.SoftFloat, codegen.SoftFloat, codegen.DefaultFloat)
	return b.compileModule(m, code)
}

// importsText takes a symbol that no module declares for a function.
func (b *build) importsText() (text []byte) {
	declared := map[string]*isa.Symbol{}
	for _, u := range b.units {
		for i := range u.Model.Symbols {
			if sym := &u.Model.Symbols[i]; !sym.Defined && (declared[sym.Name] == nil || declared[sym.Name].Size < sym.Size) {
				declared[sym.Name] = sym
			}
		}
	}
	for _, name := range b.Imports {
		sym := declared[name]
		if sym == nil || sym.Kind != isa.Data && sym.Kind != isa.ThreadData {
			text = fmt.Appendf(text, "define void @\"%s\"() nounwind {\n  ret void\n}\n", escapeIR(name))
			continue
		}
		text = fmt.Appendf(text, "@\"%s\" = %s [%d x i8] zeroinitializer, align %d\n",
			escapeIR(name), either(sym.Kind == isa.ThreadData, "thread_local global", "global"), sym.Size, sym.Align)
	}
	return text
}

func escapeIR(name string) string {
	var escaped strings.Builder
	for _, c := range []byte(name) {
		fmt.Fprintf(&escaped, `\%02X`, c)
	}
	return escaped.String()
}
