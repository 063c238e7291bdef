package m68k_test

import (
	"fmt"
	"log"

	"github.com/cmodelgen/cmodel/isa/m68k"
)

func Example() {
	add := m68k.New(m68k.ADD, m68k.L, m68k.Imm(8), m68k.Reg(m68k.D0))
	code, _, err := m68k.CPU.Encode(nil, &add)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x %s\n", code, m68k.CPU.Print(nil, &add, nil))
	// Output: 5080 addq.l	#8,%d0
}
