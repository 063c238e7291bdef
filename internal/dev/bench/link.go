package main

// cmodelld beside lld and mold, on the command lines that gcc gives them.

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

const generatedObjects, luaCopies = 2000, 21

func (b *bench) link() {
	if !chosen(b.cpus, judge.AArch64.Name) {
		return
	}
	linkTable("Links for AArch64")
	for _, program := range []struct {
		name    string
		objects func() []string
	}{
		{"sqlite", sqliteObjects},
		{"sqlite-large", b.largeSQLite},
		{"lua-large", b.largeLuas},
		{"objects", func() []string { return b.generateObjects(generatedObjects) }},
	} {
		if !chosen(b.programs, program.name) {
			continue
		}
		objects := program.objects()
		for _, way := range []string{"-static", "-pie"} {
			isLarge := strings.HasSuffix(program.name, "-large") // mold lacks that model's relocations
			b.linkRow(program.name, way, b.linkers(b.linkerArgs(way, objects), !isLarge))
		}
	}
}

func sqliteObjects() (objects []string) {
	for _, unit := range must(corpus.SQLiteQueries(1)).Units {
		objects = append(objects, must(unit.GCCObject(corpus.Options{CPU: judge.AArch64, Flags: []string{"-fPIC"}})))
	}
	return objects
}

// largeModel compiles IR to an object that is full of sites for the linker to shrink.
func (b *bench) largeModel(ir, name string) string {
	object := b.path(name + ".o")
	check(judge.Do(b.tools.Gen(judge.AArch64, []string{"-c", "-mcmodel=large", "-o", object, ir})))
	return object
}

func (b *bench) largeSQLite() (objects []string) {
	for i, ir := range must(must(corpus.SQLiteQueries(1)).IR(corpus.Options{CPU: judge.AArch64})) {
		objects = append(objects, b.largeModel(ir, fmt.Sprint("sqlite", i)))
	}
	return objects
}

var (
	globalName = regexp.MustCompile(`@[\w.]+`)
	exported   = regexp.MustCompile(`(?m)^(?:define (?:dso_local|hidden) [^@]*(@\w+)|(@\w+) = (?:dso_local|hidden) )`)
)

// largeLuas returns copies of Lua, each with names of its own.
func (b *bench) largeLuas() (objects []string) {
	text := string(must(os.ReadFile(must(must(corpus.Lua()).IR(corpus.Options{CPU: judge.AArch64})))))
	defined := map[string]bool{}
	for _, match := range exported.FindAllStringSubmatch(text, -1) {
		defined[match[1]+match[2]] = true
	}
	for i := range luaCopies {
		renamed := globalName.ReplaceAllStringFunc(text, func(name string) string {
			if defined[name] && i > 0 {
				return fmt.Sprint(name, ".", i)
			}
			return name
		})
		check(os.WriteFile(b.path("lua.ll"), []byte(renamed), 0o666))
		objects = append(objects, b.largeModel(b.path("lua.ll"), fmt.Sprint("lua", i)))
	}
	return objects
}

func (b *bench) linkerArgs(way string, objects []string) string {
	gcc := judge.Cmd(judge.AArch64.GCC, []string{way, "-o", b.path("linked")}, objects, []string{"-lm"})
	return b.responseFile(fmt.Sprint("link", way, len(objects)), gcc)
}

func (b *bench) generateObjects(count int) (objects []string) {
	for i := range count {
		var text strings.Builder
		writeUnit(&text, i, count)
		objects = append(objects, must(corpus.Cached(fmt.Sprintf("link/%d/unit%d.o", count, i), []string{text.String()}, func(path string) error {
			as := judge.AArch64.As("-o", path)
			as.Stdin = text.String()
			return judge.Do(as)
		})))
	}
	return objects
}

// writeUnit writes what a compiler makes of a file of C under -ffunction-sections:
// functions with unwind rows, which call other files and use their data, and strings.
func writeUnit(out io.Writer, unit, count int) {
	const functions = 25
	if unit == 0 {
		io.WriteString(out, ".globl main\nmain: mov w0, 0\nret\n")
	}
	for f := range functions {
		fmt.Fprintf(out, `.section .text.function_%[1]d_%[2]d,"ax"
.globl function_%[1]d_%[2]d
.type function_%[1]d_%[2]d, %%function
function_%[1]d_%[2]d:
.cfi_startproc
stp x29, x30, [sp, -16]!
.cfi_def_cfa_offset 16
adrp x0, .Ltext%[2]d
add x0, x0, :lo12:.Ltext%[2]d
bl puts
adrp x0, :got:variable_%[3]d_0
ldr x0, [x0, :got_lo12:variable_%[3]d_0]
bl function_%[3]d_%[2]d
.rept 24
add x0, x0, 1
.endr
bl function_%[4]d_%[2]d
ldp x29, x30, [sp], 16
ret
.cfi_endproc
.size function_%[1]d_%[2]d, .-function_%[1]d_%[2]d
.section .rodata.str1.1,"aMS",@progbits,1
.Ltext%[2]d: .string "message %[2]d of group %[5]d"
.data
.globl variable_%[1]d_%[2]d
.balign 8
variable_%[1]d_%[2]d: .quad function_%[4]d_%[2]d
`, unit, f, (unit+f+1)%count, (unit*31+f*17)%count, unit/4)
	}
	io.WriteString(out, ".section .note.GNU-stack,\"\",@progbits\n")
}
