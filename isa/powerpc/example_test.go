package powerpc_test

import (
	"fmt"
	"log"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/powerpc"
)

func Example() {
	add := isa.Inst{Op: powerpc.ADDI, R: [4]isa.Reg{powerpc.R3, powerpc.R4}, Imm: 8}
	code, _, err := powerpc.CPU.Encode(nil, &add)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x %s\n", code, powerpc.CPU.Print(nil, &add, nil))
	// Output: 38640008 addi	3,4,8
}
