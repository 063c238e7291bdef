// Package shapes writes modules that grow in one direction, as generated code
// does.
package shapes

import (
	"fmt"
	"io"
)

// A Shape writes a module with n of something.
type Shape struct {
	Name string
	// Count is an n at which starting the process is a small part of the time.
	Count int
	Write func(out io.Writer, n int)
}

// Suffix returns that of the shape's file.
func (s Shape) Suffix() string {
	if s.Name == Macros.Name {
		return ".s"
	}
	return ".ll"
}

// Crowds are those whose cost would be quadratic in a plain allocator or inliner.
// Each has a main that exits with 0 if it was compiled correctly.
var Crowds = []Shape{
	{"live values", 4000, func(out io.Writer, n int) { liveValues(out, n, false) }},
	{"live across blocks", 4000, func(out io.Writer, n int) { liveValues(out, n, true) }},
	{"phis", 4000, phis},
	{"constants in a loop", 4000, constants},
	{"nested loops", 4000, nestedLoops},
	{"inlined calls", 4000, inlinedCalls},
}

const start = "@one = global i32 1\n@sink = global i32 0\ndefine i32 @main() {\nentry:\n"

func finish(out io.Writer, value string, want int) {
	fmt.Fprintf(out, "%%wrong = icmp ne i32 %s, %d\n%%status = zext i1 %%wrong to i32\nret i32 %%status\n}\n", value, int32(want))
}

func liveValues(out io.Writer, n int, branches bool) {
	io.WriteString(out, start)
	for i := range n {
		fmt.Fprintf(out, "%%l%d = load volatile i32, ptr @one\n%%v%[1]d = add i32 %%l%[1]d, %[1]d\nstore volatile i32 %%v%[1]d, ptr @sink\n", i)
	}
	io.WriteString(out, "%s0 = load volatile i32, ptr @one\n")
	for i := range n {
		fmt.Fprintf(out, "%%s%d = add i32 %%s%d, %%v%[2]d\n", i+1, i)
		if branches {
			fmt.Fprintf(out, "%%c%d = icmp eq i32 %%v%[1]d, 7\nbr i1 %%c%[1]d, label %%t%[1]d, label %%j%[1]d\n", i)
			fmt.Fprintf(out, "t%d:\nstore volatile i32 0, ptr @sink\nbr label %%j%[1]d\nj%[1]d:\n", i)
		}
	}
	finish(out, fmt.Sprintf("%%s%d", n), 1+n*(n+1)/2)
}

// phis passes n values round a ring, three steps.
func phis(out io.Writer, n int) {
	io.WriteString(out, start+"br label %loop\nloop:\n")
	for i := range n {
		fmt.Fprintf(out, "%%v%d = phi i32 [ %[1]d, %%entry ], [ %%v%d, %%loop ]\n", i, (i+1)%n)
	}
	io.WriteString(out, "%more = icmp ne i32 %v0, 3\nbr i1 %more, label %loop, label %done\ndone:\n")
	finish(out, fmt.Sprintf("%%v%d", n/2), n/2+3)
}

func constants(out io.Writer, n int) {
	const spread = 40503
	io.WriteString(out, start+"br label %loop\nloop:\n")
	for i := range n {
		fmt.Fprintf(out, "store volatile i32 %d, ptr @sink\n", int32(i*spread))
	}
	io.WriteString(out, "%x = load volatile i32, ptr @one\n%more = icmp eq i32 %x, 0\nbr i1 %more, label %loop, label %done\n")
	io.WriteString(out, "done:\n%last = load volatile i32, ptr @sink\n")
	finish(out, "%last", (n-1)*spread)
}

func nestedLoops(out io.Writer, n int) {
	io.WriteString(out, start)
	for i := range n {
		fmt.Fprintf(out, "br label %%h%d\nh%[1]d:\nstore volatile i32 %[1]d, ptr @sink\n", i)
	}
	for i := n - 1; i >= 0; i-- {
		fmt.Fprintf(out, "%%l%d = load volatile i32, ptr @one\n%%c%[1]d = icmp eq i32 %%l%[1]d, 0\n", i)
		fmt.Fprintf(out, "br i1 %%c%d, label %%h%[1]d, label %%t%[1]d\nt%[1]d:\n", i)
	}
	io.WriteString(out, "%last = load volatile i32, ptr @sink\n")
	finish(out, "%last", n-1)
}

// inlinedCalls is a chain in which each function is the only caller of the last.
func inlinedCalls(out io.Writer, n int) {
	io.WriteString(out, "define internal i32 @f0(i32 %x) {\nret i32 %x\n}\n")
	for i := range n {
		fmt.Fprintf(out, "define internal i32 @f%d(i32 %%x) {\n%%l = load volatile i32, ptr @one\n", i+1)
		fmt.Fprintf(out, "%%y = call i32 @f%d(i32 %%x)\n%%z = add i32 %%y, %%l\nret i32 %%z\n}\n", i)
	}
	fmt.Fprintf(out, start+"%%sum = call i32 @f%d(i32 0)\n", n)
	finish(out, "%sum", n)
}
