package sched_test

import (
	"fmt"
	"log"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/aarch64"
	"github.com/cmodelgen/cmodel/models"
	"github.com/cmodelgen/cmodel/sched"
)

// This starts a second load while the first is still on its way.
func Example() {
	target, err := models.Lookup("aarch64")
	if err != nil {
		log.Fatal(err)
	}
	model, err := models.New(target, target.Defaults(models.Small), nil)
	if err != nil {
		log.Fatal(err)
	}
	var insts []isa.Inst
	for _, r := range []isa.Reg{aarch64.X0, aarch64.X1} {
		insts = append(insts,
			isa.Inst{Op: aarch64.LDR, Mode: [2]uint8{aarch64.X}, R: [4]isa.Reg{r, r}},
			isa.Inst{Op: aarch64.ADDI, Mode: [2]uint8{aarch64.X}, R: [4]isa.Reg{r, r}, Imm: 1})
	}
	f := &isa.Func{Blocks: []isa.Block{{Insts: insts}}}

	s := sched.New(model)
	before := s.Cycles(f, insts)
	s.Run(f)
	for i := range insts {
		fmt.Printf("%s\n", target.CPU.Print(nil, &insts[i], nil))
	}
	fmt.Println("cycles:", before, "before,", s.Cycles(f, insts), "after")
	// Output:
	// ldr	x0, [x0]
	// ldr	x1, [x1]
	// add	x0, x0, #1
	// add	x1, x1, #1
	// cycles: 7 before, 5 after
}
