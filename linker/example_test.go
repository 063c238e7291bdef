package linker_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

// This links a ROM image that holds a pointer to itself, all in memory.
func ExampleLink() {
	target, err := models.Lookup("aarch64")
	if err != nil {
		log.Fatal(err)
	}
	model, err := models.New(target, target.Defaults(models.Small), []isa.Symbol{{
		Name: "self", Defined: true, Size: 8, Align: 8,
		Refs: []isa.Ref{{Size: 8, Target: isa.SymbolTarget.At(0)}},
	}})
	if err != nil {
		log.Fatal(err)
	}
	writer, err := asmout.NewWriter(model, asmout.Object, asmout.Module{})
	if err != nil {
		log.Fatal(err)
	}
	var object bytes.Buffer
	if err := writer.Write(&object, nil); err != nil {
		log.Fatal(err)
	}

	inputs := []linker.Input{
		{Name: "self.o", Data: object.Bytes()},
		{Name: "rom.ld", Data: []byte("SECTIONS { .data 0x1234000 : { *(.data) } }")},
	}
	image, err := linker.Link(context.Background(), inputs, linker.Options{Format: linker.Binary})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("% x\n", image.Output)
	// Output: 00 40 23 01 00 00 00 00
}
