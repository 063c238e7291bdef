package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/genflags"
	"github.com/cmodelgen/cmodel/models"
	"github.com/cmodelgen/cmodel/sizes"
)

func newJob() *job {
	j := &job{opts: sizes.Options{Code: genflags.Defaults(), Alternatives: true}}
	j.standardInput = sync.OnceValues(func() ([]byte, error) { return cli.ReadInput("-") })
	j.Command = cli.Command{
		Name: "cmodelsize", Usage: "[options] FILE...",
		Summary: "Compile and link C, C++ or LLVM IR under every combination of some settings, and\n" +
			"show what each costs. A LIST has commas between its values. In the name of a file\n" +
			"or a script, " + placeholder + " stands for each target. cmodelgen's other options\n" +
			"for code, such as -mcpu and -ffunction-sections, apply to every combination.",
		Options: j.options(), File: cli.Append(&j.files), AnyDashes: true,
		Examples: []string{
			"cmodelsize program.ll",
			"cmodelsize --target=mips -mcmodel=medium -G0,8,64,auto -T rom.ld game.ll",
			"cmodelsize --target=m68k,h8300h 'zlib.{target}.ll' -o sizes.html",
			"cmodelsize --target=x86_64,aarch64 --libc=system --run -DNDEBUG main.cpp -- input.txt",
			"cmodelsize --explain=aarch64",
		},
	}
	return j
}

func eachOf(set cli.Setter) cli.Setter {
	return func(list string) error {
		for value := range strings.SplitSeq(list, ",") {
			if err := set(strings.TrimSpace(value)); err != nil {
				return err
			}
		}
		return nil
	}
}

func switches(list *[]bool) cli.Setter {
	return eachOf(func(word string) error {
		*list = append(*list, false)
		return cli.Choice(&(*list)[len(*list)-1], map[string]bool{"on": true, "off": false})(word)
	})
}

func firstName(o cli.Option) string { return strings.Fields(o.Names)[0] }

// swept turns an option of cmodelgen into one that takes a list, and calls add after each value.
func swept(name, help string, add func(*codegen.Options)) cli.Option {
	var code codegen.Options
	all := genflags.Options(new(string), &code)
	o := all[slices.IndexFunc(all, func(o cli.Option) bool { return firstName(o) == name })]
	set := o.Set
	o.Arg, o.Help, o.Set = "LIST", help, eachOf(func(value string) error {
		err := set(value)
		if err == nil {
			add(&code)
		}
		return err
	})
	return o
}

func (j *job) addTarget(name string) error {
	t, err := models.Lookup(name)
	if err == nil && !slices.Contains(j.targets, t) {
		j.targets = append(j.targets, t)
	}
	return err
}

func (j *job) setSearch(value string) error {
	j.search = new(map[string]int{"all": math.MaxInt}[value])
	if value != "all" && value != "off" && cli.Number(j.search, 0)(value) != nil {
		return fmt.Errorf("%q is not a number, all or off", value)
	}
	return nil
}

func (j *job) options() []cli.Option {
	o := &j.opts
	formatNames := map[string]string{}
	for name := range formats {
		formatNames[name] = name
	}
	passOn := func(name string) cli.Setter {
		return func(value string) error {
			j.linkArgs = append(j.linkArgs, name, value)
			return nil
		}
	}
	options := []cli.Option{
		{Names: "--target -target -mtriple", Arg: "LIST", Set: eachOf(j.addTarget),
			Help: strings.Join(codegen.Targets(), ", ") + " or triples (default: the module's)"},
		swept("-mcmodel", "small, medium, large (default: all three)", func(c *codegen.Options) { o.Models = append(o.Models, c.Model) }),
		{Names: "--relax", Arg: "LIST", Help: "on, off: let the linker shorten references (default: both)", Set: switches(&o.Relax)},
		{Names: "--pic", Arg: "LIST", Help: "on, off: position-independent code (default: as the module says)", Set: switches(&o.PIC)},
		swept("-mlarge-data-threshold", "sizes above which an object is large", func(c *codegen.Options) { o.Thresholds = append(o.Thresholds, *c.LargeDataThreshold) }),
		swept("-mlarge-data", "pcrel, got: how a 64-bit CPU reaches large data", func(c *codegen.Options) { o.LargeDataGOT = append(o.LargeDataGOT, c.LargeDataGOT) }),
		swept("-G", "sizes up to which an object is small data, or auto (default)", func(c *codegen.Options) { o.SmallData = append(o.SmallData, *c.SmallData) }),
		swept("-O", "levels, as in -O0,2,s", func(c *codegen.Options) { o.Levels = append(o.Levels, c.Level) }),
		{Names: "--search", Arg: "N", Set: j.setSearch,
			Help: fmt.Sprintf("try N of the objects' sizes, or all, as the threshold and as -G (default: %d; off for csv and json)", usualSearch)},
		{Names: "-T", Arg: "SCRIPT", Help: "lay the program out by a linker script", Set: passOn("-T")},
		{Names: "-Ttext", Arg: "ADDRESS", Set: passOn("-Ttext")},
		{Names: "-Tdata", Arg: "ADDRESS", Set: passOn("-Tdata")},
		{Names: "-Tbss", Arg: "ADDRESS", Set: passOn("-Tbss")},
		{Names: "--gc-sections", Help: "drop the sections that nothing uses", Set: cli.Do(func() { j.linkArgs = append(j.linkArgs, "--gc-sections") })},
		{Names: "-Wl,", Arg: "OPT", Style: cli.Prefix, Help: "pass options to the linker", Set: eachOf(cli.Append(&j.linkArgs))},
		{Names: "--libc", Arg: "KIND", Help: "embedded (default), or system: link dynamically with glibc",
			Set: cli.Choice(&j.libc, map[string]cmodel.Libc{"embedded": cmodel.EmbeddedLibc, "system": cmodel.SystemLibc})},
		{Names: "--sysroot", Arg: "DIR", Help: "the system's libraries lie under DIR", Set: cli.String(&j.sysroot)},
		{Names: "-L", Arg: "DIR", Style: cli.Joined, Help: "look for libraries in DIR", Set: passOn("-L")},
		{Names: "-l", Arg: "NAME", Style: cli.Joined, Help: "link a library", Set: func(name string) error {
			j.linkArgs = append(j.linkArgs, genflags.LibraryArguments(name)...)
			return nil
		}},
		{Names: "--run", Help: "count the instructions that each build executes under qemu, with the arguments after --",
			Set: cli.Store(&j.runs, true)},
		{Names: "--stdin", Arg: "FILE", Help: "--run: the program reads FILE (default: nothing)", Set: cli.String(&j.input)},
		{Names: "--format", Arg: "F", Help: "table, csv, json or html (default: by the output's name, else table)", Set: cli.Choice(&j.format, formatNames)},
		{Names: "-o --output", Arg: "FILE", Help: "write to FILE", Set: cli.String(&j.output)},
		{Names: "--details", Help: "table: show the references and the whole error of every combination", Set: cli.Store(&j.layout.Details, true)},
		{Names: "--width", Arg: "N", Help: "table: fit N columns (default: the terminal's, or 80)", Set: cli.Number(&j.layout.Width, 1)},
		{Names: "--explain", Arg: "LIST", Style: cli.Optional, Help: "print the forms that references take on the targets, and stop",
			Set: func(list string) error {
				if j.explain = true; list == "" {
					return nil
				}
				return eachOf(j.addTarget)(list)
			}},
		{Names: "-j", Arg: "N", Help: "use N workers (default: one for each core)", Set: cli.Number(&o.Code.Workers, 1)},
	}
	for _, shared := range genflags.Options(new(string), &o.Code) {
		name := firstName(shared)
		if slices.ContainsFunc(options, func(own cli.Option) bool { return firstName(own) == name }) {
			continue
		}
		if set := shared.Set; slices.Contains(alsoForSources, name) {
			shared.Set = func(value string) error {
				j.frontEnd = append(j.frontEnd, strings.TrimSuffix(name+"="+value, "="))
				return set(value)
			}
		}
		shared.Help = ""
		options = append(options, shared)
	}
	return append(options, j.sourceOptions()...)
}

// alsoForSources are the options for code that change what the front end makes.
var alsoForSources = []string{"-mcpu", "-msoft-float", "-mhard-float", "-fno-inline"}

func (j *job) sourceOptions() (options []cli.Option) {
	pass := func(names, arg string, style cli.Style, help string) {
		for name := range strings.FieldsSeq(names) {
			options = append(options, cli.Option{Names: name, Arg: arg, Style: style, Help: help, Set: func(value string) error {
				if style == cli.Usual && arg != "" {
					j.frontEnd = append(j.frontEnd, name, value)
				} else {
					j.frontEnd = append(j.frontEnd, name+value)
				}
				return nil
			}})
			help = ""
		}
	}
	pass("-D -U -I", "VALUE", cli.Joined, "for sources, as in cmodel-cc; so are -U, -I, -isystem, -include and -std=")
	pass("-isystem -include", "PATH", cli.Usual, "")
	pass("-std=", "NAME", cli.Prefix, "")
	pass("-w -fno-exceptions -fno-rtti -ffreestanding", "", cli.Usual, "")
	return append(options, cli.Option{Names: "-Xcc", Arg: "OPT", Help: "pass any other option to cmodel-cc", Set: cli.Append(&j.frontEnd)})
}
