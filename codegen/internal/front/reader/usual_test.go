package reader

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

const usualBody = `  %3 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %4 = getelementptr inbounds i32, ptr %3, i64 %1
  %5 = load i32, ptr %4, align 4, !tbaa !1
  store ptr null, ptr %3, align 8
  %6 = icmp ult i32 %5, 10
  br i1 %6, label %7, label %9
7:
  %8 = icmp eq ptr %0, null
  store i16 70000, ptr %0, align 2
  br label %9
9:
  %10 = phi i32 [ 1, %2 ], [ %5, %7 ]
  %11 = phi i1 [ %8, %7 ], [ true, %2 ]
  ret i32 %10
`

// A tab for each space sends a statement through the general grammar, and keeps its columns.
func TestUsualSpellingsMeanWhatOthersDo(t *testing.T) {
	outcome := func(body string) string {
		_, code, err := load(t, "define i32 @f(ptr %0, i64 %1) {\n"+body+"}\n")
		if err == nil {
			return code
		}
		var fault *ir.Error
		require.ErrorAs(t, err, &fault)
		return fmt.Sprint(fault.Line, fault.Column, fault.Message)
	}
	require.Contains(t, outcome(usualBody), "phi")
	for at := range len(usualBody) {
		for _, other := range []string{"", "1", "x", ",", "\n", "\n,", "%", "99999999999999999999"} {
			for _, gone := range []int{0, 1} {
				body := usualBody[:at] + other + usualBody[at+gone:]
				require.Equal(t, outcome(strings.ReplaceAll(body, " ", "\t")), outcome(body), body)
			}
		}
	}
}
