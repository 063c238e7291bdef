package aarch64_test

import (
	"fmt"
	"log"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/aarch64"
)

func Example() {
	add := isa.Inst{Op: aarch64.ADDI, Mode: [2]uint8{aarch64.X}, R: [4]isa.Reg{aarch64.X0, aarch64.X1}, Imm: 8}
	code, _, err := aarch64.CPU.Encode(nil, &add)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x %s\n", code, aarch64.CPU.Print(nil, &add, nil))
	// Output: 20200091 add	x0, x1, #8
}
