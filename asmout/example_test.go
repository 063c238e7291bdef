package asmout_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/aarch64"
	"github.com/cmodelgen/cmodel/models"
)

// This writes a function that returns the address of a variable.
func Example() {
	get, counter := isa.SymbolTarget.At(0), isa.SymbolTarget.At(1)
	symbols := []isa.Symbol{
		{Name: "get", Kind: isa.Code, Defined: true},
		{Name: "counter", Binding: isa.Local, Defined: true, Size: 4, Align: 4},
	}
	target := must(models.Lookup("aarch64"))
	options := target.Defaults(models.Small)
	options.NoRelax = true
	model := must(models.New(target, options, symbols))

	f := &isa.Func{Symbol: get}
	insts := must(model.Expand(nil, f, models.Address, isa.Inst{R: [4]isa.Reg{aarch64.X0}, Target: counter}))
	f.Blocks = []isa.Block{{Insts: append(insts, isa.Inst{Op: aarch64.RET})}}

	w := must(asmout.NewWriter(model, asmout.Text, asmout.Module{}))
	fragment := must(w.NewEncoder().Encode(f))
	var text strings.Builder
	if err := w.Write(&text, []*asmout.Fragment{fragment}); err != nil {
		log.Fatal(err)
	}
	_, code, _ := strings.Cut(text.String(), "get:\n")
	code, _, _ = strings.Cut(code, "\t.size")
	fmt.Print(code)
	// Output:
	// .LF0:
	// 	adrp	x0, counter	// address: adrp
	// 	add	x0, x0, #:lo12:counter
	// 	ret
	// .LF0_end:
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
