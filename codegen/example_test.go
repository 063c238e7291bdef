package codegen_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/models"
)

// One module, compiled in two code models.
func Example() {
	module, err := codegen.Parse("count.ll", []byte(`
@count = global i32 0
define i32 @get() {
  %n = load i32, ptr @count
  ret i32 %n
}`), "aarch64")
	if err != nil {
		log.Fatal(err)
	}
	for _, model := range []models.Size{models.Small, models.Large} {
		var text strings.Builder
		if _, err := module.Compile(context.Background(), &text, codegen.Options{Model: model}); err != nil {
			log.Fatal(err)
		}
		fmt.Println(model, "uses adrp:", strings.Contains(text.String(), "\tadrp"))
	}
	// Output:
	// small uses adrp: true
	// large uses adrp: false
}
