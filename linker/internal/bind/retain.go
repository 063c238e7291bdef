package bind

import (
	"strings"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// ReadNames returns the words of a file that lists symbols. A # starts a comment.
func (bd *Bindings) ReadNames(path string) (names []string, err error) {
	text, err := bd.ReadText(path)
	for line := range strings.Lines(script.PlainText(text)) {
		line, _, _ = strings.Cut(line, "#")
		names = append(names, strings.Fields(line)...)
	}
	return names, err
}

func (bd *Bindings) readRetained() error {
	if bd.Options.RetainFile == "" {
		return nil
	}
	names, err := bd.ReadNames(bd.Options.RetainFile)
	bd.retained = make(map[string]bool, len(names))
	for _, name := range names {
		bd.retained[name] = true
	}
	return err
}

// Retains reports whether --retain-symbols-file lets a symbol into the symbol table.
func (bd *Bindings) Retains(sym *obj.Symbol) bool {
	return bd.retained == nil || bd.retained[sym.Name]
}
