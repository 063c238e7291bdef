package driver

// gcc's command line, sorted into what is ours, the front end's and the link's.

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/genflags"
)

func newJob(mode Mode) *job {
	j := &job{mode: mode, code: genflags.Defaults()}
	j.code.Level = codegen.O0
	j.Command = cli.Command{
		Name: "cmodel-cc", Usage: "[options] FILE...",
		Summary: "Compile C or Fortran through clang or flang and cmodel, and link with cmodelld.\n" + defaults,
		Options: slices.Concat(j.ownOptions(), j.questions(), j.codeOptions(), j.passedOptions()),
		File:    j.file, Unknown: j.unknown,
		Examples: []string{
			"cmodel-cc --target=m68k -Os -o hello hello.c",
			`make CC=cmodel-cc CFLAGS="-O2 -mcmodel=medium -fPIC"`,
		},
	}
	if mode == CXX {
		j.Name, j.Summary = "cmodel-c++", "Compile C++ through clang and cmodel, and link with cmodelld and the C++ library.\n"+defaults
		j.Examples = []string{"cmodel-c++ -O2 -o hello hello.cpp", `make CXX=cmodel-c++ CXXFLAGS="-O2 -mcmodel=large"`}
	}
	return j
}

const defaults = "Options not listed here go to the front end, or to the link. As in gcc, the default level\n" +
	"is -O0. The default target is CMODEL_TARGET from the environment, or the host's CPU."

func (j *job) stopAt(s stage) cli.Setter { return cli.Do(func() { j.stage = max(j.stage, s) }) }

func (j *job) ownOptions() []cli.Option {
	return []cli.Option{
		{Names: "-c", Help: "write an object for each source", Set: j.stopAt(compiled)},
		{Names: "-S", Help: "write assembler text for each source", Set: j.stopAt(assemblerText)},
		{Names: "-emit-llvm", Help: "write IR text for each source", Set: j.stopAt(irText)},
		{Names: "-o", Arg: "FILE", Style: cli.Joined, Help: "write to FILE", Set: cli.String(&j.output)},
		{Names: "--compile", Set: j.stopAt(compiled)},
		{Names: "--assemble", Set: j.stopAt(assemblerText)},
		{Names: "--output", Arg: "FILE", Set: cli.String(&j.output)},
		{Names: "-save-temps --save-temps", Arg: "WHERE", Style: cli.Optional,
			Help: "keep each source's .i, .s and .o, in the cwd or beside the obj",
			Set:  cli.Choice(&j.temps, map[string]tempsPlace{"": inWorkingFolder, "cwd": inWorkingFolder, "obj": besideProduct})},
		{Names: "-x --language", Arg: "LANGUAGE", Set: func(language string) error {
			j.language = strings.TrimPrefix(language, "none")
			return nil
		}},
		{Names: "--runtime", Help: "use cmodel's runtime and headers, also where there is a glibc", Set: cli.Store(&j.embedded, true)},
		{Names: "--libc", Arg: "KIND", Help: "embedded, which is --runtime, or system, as cmodelsize advises them",
			Set: func(kind string) error {
				j.needsGlibc = kind == "system"
				return cli.Choice(&j.embedded, map[string]bool{"embedded": true, "system": false})(kind)
			}},
	}
}

// codeOptions are cmodelgen's. The front end hears of those that change its IR,
// and would refuse many of the others.
func (j *job) codeOptions() []cli.Option {
	options := genflags.Options(&j.triple, &j.code)
	var expanded []cli.Option
	for _, o := range options {
		o.Help, _, _ = strings.Cut(strings.Replace(o.Help, "2 (default)", "2", 1), " (default: ")
		list := &j.frontEnd
		switch first, _, _ := strings.Cut(o.Names, " "); first {
		case "-fPIC", "-fPIE", "-fno-pic":
			list = &j.pic
		case "-O", "-g", "-g0", "-fno-inline", "-msoft-float", "-mhard-float":
		default:
			expanded = append(expanded, o)
			continue
		}
		for name := range strings.FieldsSeq(o.Names) {
			set := func(value string) error {
				*list = append(*list, name+value)
				return o.Set(value)
			}
			expanded = append(expanded, cli.Option{Names: name, Arg: o.Arg, Style: o.Style, Help: o.Help, Set: set})
			o.Help = ""
		}
	}
	return expanded
}

// passedOptions are those of gcc that take a value or concern the link.
func (j *job) passedOptions() (options []cli.Option) {
	pass := func(names, arg string, style cli.Style, spell func(name, value string) []string, lists ...*[]string) {
		for name := range strings.FieldsSeq(names) {
			options = append(options, cli.Option{Names: name, Arg: arg, Style: style, Set: func(value string) error {
				for _, list := range lists {
					*list = append(*list, spell(name, value)...)
				}
				return nil
			}})
		}
	}
	joined := func(name, value string) []string { return []string{name + value} }
	apart := func(name, value string) []string { return []string{name, value} }
	forLinker := func(name, value string) []string { return []string{"-Xlinker", name, "-Xlinker", value} }
	front, link := &j.frontEnd, &j.linking
	pass("-D -U -I -J", "VALUE", cli.Joined, joined, front)
	pass("-MF -MT -MQ -isystem -iquote -idirafter -isysroot -imacros", "VALUE", cli.Joined, apart, front)
	pass("-iprefix -iwithprefix -iwithprefixbefore -iwithsysroot -isystem-after -cxx-isystem -stdlib++-isystem "+
		"-ivfsoverlay -MJ -A", "VALUE", cli.Joined, apart, front)
	pass("--include --imacros --include-directory --include-directory-after --define-macro --undefine-macro "+
		"-dumpdir -mthread-model -serialize-diagnostics --serialize-diagnostics", "VALUE", cli.Usual, apart, front)
	pass("-resource-dir", "VALUE", cli.Usual, apart, front, link)
	pass("-include -module-dir -Xclang -Xflang -Xpreprocessor -Xassembler -mllvm --param", "VALUE", cli.Usual, apart, front)
	pass("-l -L -T -u", "VALUE", cli.Joined, joined, link)
	pass("-Wl,", "VALUE", cli.Prefix, joined, link)
	pass("-Xlinker", "VALUE", cli.Usual, apart, link)
	pass("-z -e -rpath -Ttext -Tdata -Tbss", "VALUE", cli.Usual, forLinker, link)
	pass("-shared -static -static-pie -pie -no-pie -rdynamic -s -r -n -N", "", cli.Usual, joined, link)
	pass("-nostdlib -nostartfiles -nodefaultlibs -static-libgcc", "", cli.Usual, joined, link)
	pass("--order-for-reach --no-order-for-reach", "", cli.Usual,
		func(name, _ string) []string { return []string{"-Wl," + name} }, link)
	pass("-export-dynamic", "", cli.Usual, func(_, _ string) []string { return []string{"-rdynamic"} }, link)
	pass("--static --shared", "", cli.Usual, func(name, _ string) []string { return []string{name[1:]} }, link)
	pass("-fsanitize -fno-sanitize -fprofile-generate -fprofile-instr-generate", "VALUE", cli.Prefix, joined, front,
		link)
	pass("-pthread -fopenmp -pg --coverage -fprofile-arcs", "", cli.Usual, joined, front, link)
	pass("--sysroot -B", "VALUE", cli.Usual, apart, front, link)
	pass("-static-libstdc++ -nostdlib++ -shared-libgcc", "", cli.Usual, joined, link)
	pass("-stdlib=", "VALUE", cli.Prefix, joined, front, link)
	pass("-include-pch", "VALUE", cli.Usual, apart, front)
	pass("--std", "VALUE", cli.Usual, func(_, value string) []string { return []string{"-std=" + value} }, front)
	pass("--library-directory", "VALUE", cli.Usual, func(_, value string) []string { return []string{"-L" + value} }, link)
	pass("-undef", "", cli.Usual, joined, front)
	return options
}

// shortNames are those of gcc's long options that the driver must recognise on their way to the front end.
var shortNames = map[string]string{
	"--preprocess": "-E", "--dependencies": "-M", "--user-dependencies": "-MM", "--write-dependencies": "-MD",
	"--write-user-dependencies": "-MMD", "--trace-includes": "-H", "--no-warnings": "-w", "--verbose": "-v",
}

func (j *job) unknown(arg string) error {
	arg = cmp.Or(shortNames[arg], arg)
	switch {
	case hasPrefixIn(arg, "-flto -fuse-ld="):
		// Objects always hold machine code, and there is one linker.
		return nil
	case strings.HasPrefix(arg, "-g"):
		// The front end knows which of these undo -g0.
		j.code.NoDebugInfo = false
	case arg == "-E", arg == "-M", arg == "-MM", hasPrefixIn(arg, "-fsyntax-only -### -dump -print- --print-"):
		j.stage = frontEndOnly
	}
	j.frontEnd = append(j.frontEnd, arg)
	return nil
}

// withFlags returns a copy of the job in which more flags follow the user's.
func (j *job) withFlags(flags ...string) *job {
	changed := *j
	changed.frontEnd = slices.Concat(j.frontEnd, flags)
	return &changed
}

// withoutReports returns the job for a further run on a source, which must not repeat or overwrite a report.
func (j *job) withoutReports() *job {
	changed := *j
	changed.frontEnd = without(j.frontEnd, "-H", "-MJ *", "-serialize-diagnostics *", "--serialize-diagnostics *")
	return &changed
}

// without returns a copy of flags that lacks each run of them which a pattern spells. A * stands for any one.
func without(flags []string, patterns ...string) (rest []string) {
	matches := func(word, flag string) bool { return word == "*" || word == flag }
next:
	for len(flags) > 0 {
		for _, pattern := range patterns {
			words := strings.Fields(pattern)
			if len(words) <= len(flags) && slices.EqualFunc(words, flags[:len(words)], matches) {
				flags = flags[len(words):]
				continue next
			}
		}
		rest, flags = append(rest, flags[0]), flags[1:]
	}
	return rest
}

func (j *job) has(flag string) bool { return slices.Contains(j.frontEnd, flag) }

// valuesOf returns what follows each use of some flags of the front end.
func (j *job) valuesOf(flags ...string) (values []string) {
	for i := 1; i < len(j.frontEnd); i++ {
		if slices.Contains(flags, j.frontEnd[i-1]) {
			values = append(values, j.frontEnd[i])
		}
	}
	return values
}

func (j *job) file(name string) error {
	language := j.language
	if language == "" && j.mode == CXX {
		language = asCXX[languages[filepath.Ext(name)]]
	}
	if language != "" || name == "-" || languages[filepath.Ext(name)] != "" {
		j.sources = append(j.sources, source{name: name, language: language, place: len(j.linking)})
	} else {
		j.hasObjects = true
	}
	j.linking = append(j.linking, name)
	return nil
}
