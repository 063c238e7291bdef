package mips_test

import (
	"fmt"
	"log"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/mips"
)

func Example() {
	add := isa.Inst{Op: mips.ADDIU, R: [4]isa.Reg{mips.V0, mips.A0}, Imm: 8}
	code, _, err := mips.CPU.Encode(nil, &add)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x %s\n", code, mips.CPU.Print(nil, &add, nil))
	// Output: 24820008 addiu	$v0,$a0,8
}
