package main

// How a link's time and memory grow with its input.

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// A growingLink is a shape of link, made at one size.
type growingLink struct {
	*bench
	cpu *judge.CPU
	n   int
}

var linkShapes = []struct {
	name   string
	cpu    *judge.CPU
	status int // of the link
	args   func(g growingLink) []string
}{
	{"small data", judge.H8300H, 0, func(g growingLink) []string {
		object := g.compile(g.functions("")+"define i32 @main() {\nret i32 0\n}\n", "-mcmodel=large", "-G", "auto")
		return []string{object, "--runtime", "--verify"}
	}},
	{"garbage", judge.M68k, 0, func(g growingLink) []string {
		object := g.compile(g.functions(""), "-mcmodel=large", "-fdata-sections")
		return []string{object, "-ef0", "--gc-sections", "-Map", g.path("map")}
	}},
	{"rules", judge.M68k, 0, func(g growingLink) []string { return g.withRules("*(.text.f%[1]d)\n") }},
	{"globs", judge.M68k, 0, func(g growingLink) []string { return g.withRules("*(.text.f%[1]d .text.f%[1]d.*)\n") }},
	{"suffixes", judge.M68k, 0, func(g growingLink) []string { return g.withRules("*(*.f%[1]d)\n") }},
	{"orphans", judge.M68k, 0, func(g growingLink) []string {
		return []string{g.compile(g.functions(`section "s%[1]d"`)), "-ef0"}
	}},
	{"assignments", judge.M68k, 0, func(g growingLink) []string {
		script := g.repeat("s%[1]d = s%[2]d + 4;\n") + fmt.Sprintf("s%d = 0x100;\n", g.n) + onlyText
		return []string{g.compile(emptyEntry), "-ef0", "-T", g.file("ld", script)}
	}},
	{"provisions", judge.M68k, 0, func(g growingLink) []string {
		object := g.compile(g.repeat("@s%[1]d = external global i8\n@p%[1]d = global ptr @s%[1]d\n") + emptyEntry)
		return []string{object, "-ef0", "-T", g.file("ld", g.repeat("PROVIDE(s%[1]d = %[1]d);\n")+onlyText)}
	}},
	{"undefined", judge.M68k, 1, func(g growingLink) []string {
		const use = "@missing_name_%[1]d = external global i8\n@present_name_%[1]d = global ptr @missing_name_%[1]d\n"
		return []string{g.compile(g.functions("") + g.repeat(use)), "-ef0"}
	}},
	{"versions", judge.AArch64, 0, func(g growingLink) []string {
		script := g.file("map", "V1 { global:\n"+g.repeat("f%[1]d; v%[1]dx*;\n")+"local: *; };")
		return []string{g.compile(g.functions(""), "-fPIC"), "-shared", "--version-script", script}
	}},
	{"overflows", judge.M68k, 1, func(g growingLink) []string {
		return []string{g.compile(g.functions(""), "-mcmodel=small", "-fPIC"), "-ef0"}
	}},
	{"objects", judge.M68k, 0, func(g growingLink) []string { return append(g.objects(), "-ef000000") }},
	{"members", judge.M68k, 0, func(g growingLink) []string {
		objects, archive := g.objects(), g.path(fmt.Sprint(g.n, ".a"))
		slices.Reverse(objects)
		check(judge.Do(judge.Cmd([]string{"llvm-ar-22", "rcs", archive, "@" + g.file("list", lines(objects))})))
		return []string{archive, "-ef000000", "-m", g.cpu.Name}
	}},
	{"file rules", judge.M68k, 0, func(g growingLink) []string {
		return append(g.objects(), "-ef000000", "-T", g.textScript("*-%[1]d.o(.text .text.*)\n"))
	}},
	{"ordering", judge.M68k, 0, func(g growingLink) []string {
		order := g.file("list", g.repeat("f%[3]d\n"))
		return []string{g.compile(g.functions("")), "-ef0", "--symbol-ordering-file", order}
	}},
	{"ordering for reach", judge.M68k, 0, func(g growingLink) []string {
		return []string{g.compile(g.functions(""), "-mcmodel=large", "-fdata-sections"), "-ef0", "--order-for-reach"}
	}},
	{"folding", judge.M68k, 0, func(g growingLink) []string {
		chain := g.repeat("define void @f%[1]d() noinline {\ncall void @f%[2]d()\ncall void @f%[2]d()\nret void\n}\n") +
			fmt.Sprintf("define void @f%d() noinline {\nstore volatile i32 1, ptr null\nret void\n}\n", g.n)
		return []string{g.compile(chain + strings.ReplaceAll(chain, "@f", "@g")), "-ef0", "--icf=all"}
	}},
}

const (
	emptyEntry = "define void @f0() {\nret void\n}\n"
	onlyText   = "SECTIONS { .text : { *(.text*) } }"
)

func (b *bench) linkGrowth() {
	const count = 2000
	table("Ten times a link's input, in milliseconds and MiB:",
		"CPU", "More of", "Count", "Time", "Tenfold", "Ratio", "Memory", "Tenfold", "Ratio")
	for _, shape := range linkShapes {
		if !chosen(b.cpus, shape.cpu.Name) || !chosen(b.programs, shape.name) {
			continue
		}
		link := func(n int) judge.Command {
			g := growingLink{b, shape.cpu, n}
			return b.tools.Ld("@"+g.file("args", lines(shape.args(g))), "-o", b.path("linked"))
		}
		s := b.measureEnding(shape.status, link(count), link(10*count))
		growth(shape.cpu, shape.name, count, s[0], s[1])
	}
}

func lines(words []string) string { return strings.Join(words, "\n") }

// repeat formats an index, the next one, and one far off.
func (g growingLink) repeat(format string) string {
	var text strings.Builder
	for i := range g.n {
		fmt.Fprintf(&text, format, i, i+1, (i*7919+1)%g.n)
	}
	return text.String()
}

func (g growingLink) file(kind, text string) string {
	return g.write(fmt.Sprint(g.n, ".", kind), func(out io.Writer, _ int) { io.WriteString(out, text) }, g.n)
}

func (g growingLink) functions(attribute string) string {
	return g.repeat("@v%[1]d = global i32 %[1]d\ndefine i32 @f%[1]d(i32 %%x) " + attribute + ` {
  %%a = load i32, ptr @v%[1]d
  %%b = call i32 @f%[3]d(i32 %%a)
  %%c = add i32 %%b, %%x
  ret i32 %%c
}
`)
}

func (g growingLink) compile(ir string, flags ...string) string {
	object := fmt.Sprint(g.n, ".o")
	check(judge.Do(g.gen(g.cpu, g.file("ll", ir), object, append(flags, "-ffunction-sections")...)))
	return g.path(object)
}

func (g growingLink) textScript(rule string) string {
	return g.file("ld", "SECTIONS { .text : {\n"+g.repeat(rule)+"} }")
}

func (g growingLink) withRules(rule string) []string {
	return []string{g.compile(g.functions("")), "-ef0", "-T", g.textScript(rule)}
}

// objects returns a ring of them, in which each calls the next.
func (g growingLink) objects() (paths []string) {
	pattern := must(os.ReadFile(g.compile(
		"declare void @fBBBBBB()\ndefine void @fAAAAAA() {\ncall void @fBBBBBB()\ncall void @fBBBBBB()\nret void\n}\n")))
	for i := range g.n {
		object := bytes.ReplaceAll(pattern, []byte("AAAAAA"), fmt.Appendf(nil, "%06d", i))
		object = bytes.ReplaceAll(object, []byte("BBBBBB"), fmt.Appendf(nil, "%06d", (i+1)%g.n))
		paths = append(paths, g.path(fmt.Sprintf("%d-%d.o", g.n, i)))
		check(os.WriteFile(paths[i], object, 0o666))
	}
	return paths
}
