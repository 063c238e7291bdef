package models_test

import (
	"fmt"
	"log"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/aarch64"
	"github.com/cmodelgen/cmodel/models"
)

// This asks where each model puts an array of 8 GiB, and what its address costs.
func Example() {
	target, err := models.Lookup("aarch64")
	if err != nil {
		log.Fatal(err)
	}
	symbols := []isa.Symbol{{Name: "grid", Defined: true, Size: 8 << 30, Align: 8}}
	address := isa.Inst{R: [4]isa.Reg{aarch64.X0}, Target: isa.SymbolTarget.At(0)}
	for _, size := range []models.Size{models.Small, models.Medium} {
		model, err := models.New(target, target.Defaults(size), symbols)
		if err != nil {
			log.Fatal(err)
		}
		cost, _ := model.Cost(&isa.Func{}, models.Address, address)
		fmt.Printf("%s: in %s, %d bytes, reach %#x, clobbers %d\n", size, model.Symbols[0].Section, cost.Bytes, cost.Max, cost.Clobbers.Len())
	}
	// Output:
	// small: in .bss, 8 bytes, reach 0xffffffff, clobbers 0
	// medium: in .lbss, 24 bytes, reach 0x7fffffffffffffff, clobbers 1
}

// This lists the forms that a call can take.
func ExampleTarget_Describe() {
	target, err := models.Lookup("aarch64")
	if err != nil {
		log.Fatal(err)
	}
	for _, ladder := range target.Ladders {
		if ladder == nil || ladder.Name != "call" {
			continue
		}
		ref := ladder.Example
		ref.Target = isa.SymbolTarget.At(0)
		for i := range ladder.Forms {
			_, cost := target.Describe(&ladder.Forms[i], ref)
			fmt.Println(cost.Form.Name, cost.Bytes)
		}
	}
	// Output:
	// direct 4
	// adrp 12
	// far 28
}
