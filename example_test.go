package cmodel_test

import (
	"bytes"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"log"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/codegen"
)

func ExampleCompile() {
	module := ir.NewModule()
	module.NewFunc("main", types.I32).NewBlock("").NewRet(constant.NewInt(types.I32, 42))

	var program bytes.Buffer
	if err := cmodel.Compile(context.Background(), &program, module, cmodel.Options{Target: "aarch64"}); err != nil {
		log.Fatal(err)
	}
	file, _ := elf.NewFile(bytes.NewReader(program.Bytes()))
	fmt.Println(file.Type, file.Machine)
	// Output: ET_EXEC EM_AARCH64
}

func ExampleCompileText() {
	text := []byte("define i32 @main() {\n  ret i32 %answer\n}")
	err := cmodel.CompileText(context.Background(), io.Discard, "main.ll", text, cmodel.Options{Target: "aarch64"})
	if fault, ok := errors.AsType[*codegen.Error](err); ok {
		fmt.Println(fault.File, fault.Line, fault.Function)
	}
	// Output: main.ll 2 main
}

func ExampleLink() {
	var modules []*codegen.Module
	for _, text := range []string{
		"@answer = global i32 42",
		"@answer = external global i32\ndefine i32 @main() {\n  %n = load i32, ptr @answer\n  ret i32 %n\n}",
	} {
		module, err := codegen.Parse("part.ll", []byte(text), "aarch64")
		if err != nil {
			log.Fatal(err)
		}
		modules = append(modules, module)
	}
	program, err := cmodel.Link(context.Background(), modules, nil, cmodel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, section := range program.Sections {
		if section.Name == ".data" {
			fmt.Println(section.Name, section.Size)
		}
	}
	// Output: .data 4
}
