package isa_test

import (
	"fmt"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/aarch64"
)

// One table tells how to decode an instruction, and what it does.
func Example() {
	cpu := aarch64.CPU
	in, size := cpu.Decode([]byte{0x20, 0x04, 0x40, 0xf9})
	behavior := cpu.Behavior(&in)
	fmt.Printf("%d bytes: %s\n", size, cpu.Print(nil, &in, nil))
	fmt.Println("loads:", behavior.Traits&isa.Loads != 0)
	for i, role := range behavior.Roles {
		if role&isa.Def != 0 {
			fmt.Println("writes:", cpu.Regs[in.R[i]].Name)
		}
	}
	// Output:
	// 4 bytes: ldr	x0, [x1, #8]
	// loads: true
	// writes: x0
}
