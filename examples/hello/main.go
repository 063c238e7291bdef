// Hello writes a program that prints a greeting, for the CPU that it is given.
package main

import (
	"context"
	"log"
	"os"

	"github.com/cmodelgen/cmodel"
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
)

func main() {
	m := ir.NewModule()
	text := m.NewGlobalDef("text", constant.NewCharArrayFromString("Hello, world\x00"))
	puts := m.NewFunc("puts", types.I32, ir.NewParam("", text.Type()))
	body := m.NewFunc("main", types.I32).NewBlock("")
	body.NewCall(puts, text)
	body.NewRet(constant.NewInt(types.I32, 0))
	if err := cmodel.Compile(context.Background(), os.Stdout, m, cmodel.Options{Target: os.Args[1]}); err != nil {
		log.Fatal(err)
	}
}
