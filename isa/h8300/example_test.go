package h8300_test

import (
	"fmt"
	"log"

	"github.com/cmodelgen/cmodel/isa/h8300"
)

func Example() {
	add := h8300.New(h8300.ADD, h8300.L, h8300.Reg(h8300.ER1), h8300.Reg(h8300.ER0))
	code, _, err := h8300.H8300H.Encode(nil, &add)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x %s\n", code, h8300.H8300H.Print(nil, &add, nil))
	// Output: 0a90 add.l	er1,er0
}
