package ldflags

// The option table. An option that would change the output is either
// implemented or refused by name; only those with no effect on it are ignored.

import (
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/internal/cli"
)

// libtool builds no shared libraries unless it finds the second line.
const summary = `Link ELF objects, archives and shared libraries. The options are those of GNU ld.
cmodelld: supported targets: elf32 or elf64 for each CPU of cmodelgen, binary, ihex, srec`

// Command returns cmodelld's command line, which stores what it parses in c.
func Command(c *Config) *cli.Command {
	p := &parser{Config: c}
	return &cli.Command{
		Name:        "cmodelld",
		Usage:       "[options] FILE...",
		Summary:     summary,
		AnyDashes:   true,
		VersionNote: "compatible with GNU linkers",
		File:        p.input(File),
		Options: slices.Concat(p.inputOptions(), p.outputOptions(), p.symbolOptions(), p.dynamicOptions(),
			p.layoutOptions(), p.sizeOptions(), p.reportOptions(), p.warningOptions(), ignoredOptions(), refusedOptions()),
		Examples: []string{
			"cmodelld --runtime -o hello hello.o",
			"cmodelld -T board.ld --gc-sections --oformat=binary -o game.bin *.o",
			"clang --target=aarch64-linux-gnu --ld-path=$(which cmodelld) main.c",
		},
	}
}

type parser struct {
	*Config
	mode  Mode
	saved []Mode
}

func (p *parser) input(kind InputKind) cli.Setter {
	return func(name string) error {
		p.Inputs = append(p.Inputs, Input{Kind: kind, Name: name, Mode: p.mode})
		return nil
	}
}

func on(flag *bool) cli.Setter  { return cli.Store(flag, true) }
func off(flag *bool) cli.Setter { return cli.Store(flag, false) }

func (p *parser) inputOptions() []cli.Option {
	return []cli.Option{
		{Names: "-l --library", Arg: "NAME", Help: "link libNAME.so or libNAME.a; with :NAME, that very file", Set: p.input(Library)},
		{Names: "-L", Arg: "DIR", Style: cli.Joined, Help: "search DIR for libraries and scripts", Set: cli.Append(&p.SearchDirs)},
		{Names: "--library-path", Arg: "DIR", Set: cli.Append(&p.SearchDirs)},
		{Names: "--sysroot", Arg: "DIR", Help: "what a leading = in a path stands for", Set: cli.String(&p.Sysroot)},
		{Names: "-nostdlib", Set: on(&p.OnlyGivenDirs)},
		{Names: "-T --script", Arg: "FILE", Help: "read a linker script", Set: p.input(Script)},
		{Names: "-dT --default-script", Arg: "FILE", Set: p.input(DefaultScript)},
		{Names: "--just-symbols", Arg: "FILE", Help: "take the addresses of a program's symbols, but not its code", Set: p.input(JustSymbols)},
		{Names: "--runtime", Arg: "PART", Style: cli.Optional,
			Help: "add the embedded start-up code and runtime; or only its libc and helpers,\nonly the helpers, or only what -l has named",
			Set: cli.Choice(&p.Runtime, map[string]RuntimePart{
				"": StartUp, "libc": CLibrary, "helpers": Helpers, "named": NamedParts,
			})},
		{Names: "-plugin-opt", Arg: "OPTION", Help: "compile bitcode with OPTION, such as O1", Set: cli.Append(&p.PluginOptions)},
		{Names: "-( --start-group", Help: "search the archives up to --end-group repeatedly", Set: p.input(StartGroup)},
		{Names: "-) --end-group", Set: p.input(EndGroup)},
		{Names: "--whole-archive", Help: "take every member of the archives up to --no-whole-archive", Set: on(&p.mode.WholeArchive)},
		{Names: "--no-whole-archive", Set: off(&p.mode.WholeArchive)},
		{Names: "--as-needed", Help: "depend on the libraries that follow only if they are used", Set: on(&p.mode.AsNeeded)},
		{Names: "--copy-dt-needed-entries --add-needed", Help: "let the libraries that they need supply symbols too",
			Set: on(&p.mode.CopyNeeded)},
		{Names: "--no-copy-dt-needed-entries --no-add-needed", Set: off(&p.mode.CopyNeeded)},
		{Names: "--no-as-needed", Set: off(&p.mode.AsNeeded)},
		{Names: "-static -Bstatic -dn -non_shared", Help: "take only archives from here on", Set: on(&p.mode.Static)},
		{Names: "-Bdynamic -dy -call_shared", Set: off(&p.mode.Static)},
		{Names: "-b --format", Arg: "FORMAT", Help: "with binary, take the files that follow as raw data", Set: func(format string) error {
			p.mode.Raw = format == "binary"
			return nil
		}},
		{Names: "--push-state", Help: "save the five settings above, until --pop-state", Set: cli.Do(func() { p.saved = append(p.saved, p.mode) })},
		{Names: "--pop-state", Set: p.popState},
	}
}

func (p *parser) popState(string) error {
	last := len(p.saved) - 1
	if last < 0 {
		return errors.New("there is no --push-state before it")
	}
	p.mode, p.saved = p.saved[last], p.saved[:last]
	return nil
}

func (p *parser) outputOptions() []cli.Option {
	return []cli.Option{
		{Names: "-o --output", Arg: "FILE", Help: "write FILE (default a.out)", Set: cli.String(&p.Output)},
		{Names: "-m", Arg: "EMULATION", Help: "the CPU (default: that of the first object)", Set: cli.String(&p.Emulation)},
		{Names: "-EB", Set: cli.Store(&p.ByteOrder, "big")},
		{Names: "-EL", Set: cli.Store(&p.ByteOrder, "little")},
		{Names: "--oformat", Arg: "FORMAT", Set: cli.String(&p.Format),
			Help: "write a ROM image (binary, ihex, srec) or a console's program (tos, hunk, psexe, dol)"},
		{Names: "-shared -Bshareable", Help: "write a shared object", Set: cli.Do(func() { p.Shared, p.PIE = true, false })},
		{Names: "-pie --pic-executable", Help: "write a position-independent executable", Set: cli.Do(func() { p.Shared, p.PIE = false, true })},
		{Names: "-no-pie", Set: off(&p.PIE)},
		{Names: "-r --relocatable -i -Ur", Help: "write an object, for a later link", Set: on(&p.Relocatable)},
		{Names: "-d -dc -dp", Help: "with -r, give commons their room", Set: on(&p.DefineCommons)},
		{Names: "--force-group-allocation", Help: "with -r, dissolve section groups", Set: on(&p.DissolveGroups)},
		{Names: "-q --emit-relocs", Help: "keep the relocations in the output", Set: on(&p.EmitRelocs)},
		{Names: "--build-id", Arg: "STYLE", Style: cli.Optional, Help: "add an identifying note: fast (the default), sha1, md5, uuid, 0xHEX or none", Set: p.buildID},
		{Names: "--eh-frame-hdr", Help: "index the unwind tables", Set: on(&p.EhFrameHdr)},
		{Names: "--no-eh-frame-hdr", Set: off(&p.EhFrameHdr)},
		{Names: "--fix-cortex-a53-843419", Arg: "MODE", Style: cli.Optional, Help: "avoid that processor's fault after ADRP", Set: on(&p.FixPageErratum)},
		{Names: "--no-fix-cortex-a53-843419", Set: off(&p.FixPageErratum)},
		{Names: "--fix-cortex-a53-835769", Help: "and its fault in a multiply-add after a load or store", Set: on(&p.FixMultiplyErratum)},
		{Names: "--no-fix-cortex-a53-835769", Set: off(&p.FixMultiplyErratum)},
		{Names: "--package-metadata", Arg: "JSON", Style: cli.Optional, Set: cli.String(&p.PackageMetadata)},
		{Names: "-z", Arg: "KEYWORD", Help: keywordHelp, Set: p.keyword},
		{Names: "--threads", Arg: "N", Style: cli.Optional, Help: "use N workers (default: all cores)", Set: func(n string) error {
			if n == "" {
				return nil
			}
			return cli.Number(&p.Workers, 1)(n)
		}},
		{Names: "--thread-count", Arg: "N", Set: cli.Number(&p.Workers, 1)},
		{Names: "--no-threads", Set: cli.Store(&p.Workers, 1)},
	}
}

func (p *parser) buildID(style string) error {
	switch digits, isHex := strings.CutPrefix(style, "0x"); {
	case style == "none":
		p.BuildID = ""
	case style == "", style == "tree", style == "fast":
		p.BuildID = "fast"
	case style == "sha1", style == "md5", style == "uuid":
		p.BuildID = style
	case isHex && digits != "" && len(digits)%2 == 0 && strings.Trim(digits, "0123456789abcdefABCDEF") == "":
		p.BuildID = style
	default:
		return fmt.Errorf("%q is not fast, sha1, md5, uuid, none or 0x and pairs of hexadecimal digits", style)
	}
	return nil
}

func (p *parser) symbolOptions() []cli.Option {
	return []cli.Option{
		{Names: "-e --entry", Arg: "SYMBOL", Help: "start the program at SYMBOL", Set: cli.String(&p.Entry)},
		{Names: "-u --undefined", Arg: "SYMBOL", Help: "link SYMBOL even if nothing refers to it", Set: cli.Append(&p.Undefined)},
		{Names: "--require-defined", Arg: "SYMBOL", Set: cli.Append(&p.Required)},
		{Names: "--defsym", Arg: "SYMBOL=EXPR", Help: "define a symbol", Set: p.input(Defsym)},
		{Names: "--wrap", Arg: "SYMBOL", Help: "send references to __wrap_SYMBOL, and __real_SYMBOL to SYMBOL", Set: cli.Append(&p.Wrap)},
		{Names: "--no-undefined", Help: "refuse undefined symbols in a shared object too", Set: cli.Store(&p.Unresolved, Forbid)},
		{Names: "--unresolved-symbols", Arg: "HOW", Help: "report-all, ignore-all, ignore-in-object-files or ignore-in-shared-libs", Set: p.unresolved},
		{Names: "--warn-unresolved-symbols", Set: on(&p.WarnUnresolved)},
		{Names: "--error-unresolved-symbols", Set: off(&p.WarnUnresolved)},
		{Names: "--allow-shlib-undefined", Set: cli.Store(&p.UnresolvedShared, Allow)},
		{Names: "--no-allow-shlib-undefined", Set: cli.Store(&p.UnresolvedShared, Forbid)},
		{Names: "--allow-multiple-definition", Help: "take the first of two definitions", Set: on(&p.MultipleDefs)},
		{Names: "--warn-common", Set: on(&p.WarnCommon)},
	}
}

func (p *parser) unresolved(how string) error {
	var policies [2]Policy
	err := cli.Choice(&policies, map[string][2]Policy{
		"report-all":             {Forbid, Forbid},
		"ignore-all":             {Allow, Allow},
		"ignore-in-object-files": {Allow, Forbid},
		"ignore-in-shared-libs":  {Forbid, Allow},
	})(how)
	p.Unresolved, p.UnresolvedShared = policies[0], policies[1]
	return err
}

func (p *parser) dynamicOptions() []cli.Option {
	return []cli.Option{
		{Names: "-I --dynamic-linker", Arg: "FILE", Help: "the program interpreter", Set: cli.String(&p.Interpreter)},
		{Names: "--no-dynamic-linker", Help: "name none, as a static PIE must", Set: on(&p.NoInterpreter)},
		{Names: "-h -soname", Arg: "NAME", Help: "the name by which programs will ask for this library", Set: cli.String(&p.Soname)},
		{Names: "-rpath", Arg: "DIR", Help: "search DIR for libraries at run time", Set: cli.Append(&p.RunPaths)},
		{Names: "-rpath-link", Arg: "DIR", Help: "search DIR for the libraries that libraries need", Set: cli.Append(&p.LinkPaths)},
		{Names: "-R", Arg: "PATH", Set: func(path string) error {
			if info, err := os.Stat(path); err == nil && !info.IsDir() {
				return p.input(JustSymbols)(path)
			}
			return cli.Append(&p.RunPaths)(path)
		}},
		{Names: "--enable-new-dtags", Set: off(&p.OldRPath)},
		{Names: "--disable-new-dtags", Set: on(&p.OldRPath)},
		{Names: "-E --export-dynamic", Help: "let shared objects see all of an executable's symbols", Set: on(&p.ExportDynamic)},
		{Names: "--no-export-dynamic", Set: off(&p.ExportDynamic)},
		{Names: "--export-dynamic-symbol", Arg: "PATTERN", Set: cli.Append(&p.ExportSymbols)},
		{Names: "--export-dynamic-symbol-list", Arg: "FILE", Set: cli.Append(&p.ExportLists)},
		{Names: "--undefined-version", Set: off(&p.NoUndefinedVersion)},
		{Names: "--no-undefined-version", Set: on(&p.NoUndefinedVersion)},
		{Names: "--dynamic-list", Arg: "FILE", Help: "let them see the symbols that FILE lists", Set: cli.Append(&p.DynamicLists)},
		{Names: "--dynamic-list-data", Help: "or all variables", Set: on(&p.ListData)},
		{Names: "--dynamic-list-cpp-new", Set: on(&p.ListNew)},
		{Names: "--dynamic-list-cpp-typeinfo", Set: on(&p.ListTypeInfo)},
		{Names: "--default-symver", Help: "give symbols that have no version the soname as one", Set: on(&p.DefaultVersion)},
		{Names: "-F --filter", Arg: "NAME", Help: "have the loader take definitions from library NAME", Set: cli.Append(&p.Filters)},
		{Names: "-f --auxiliary", Arg: "NAME", Help: "the same, where that has them", Set: cli.Append(&p.Auxiliaries)},
		{Names: "--audit", Arg: "NAME", Help: "have the loader report to library NAME", Set: cli.Append(&p.Audits)},
		{Names: "-P --depaudit", Arg: "NAME", Set: cli.Append(&p.DependentAudits)},
		{Names: "--version-script", Arg: "FILE", Help: "choose exported symbols and their versions", Set: cli.Append(&p.VersionScripts)},
		{Names: "--exclude-libs", Arg: "LIST", Help: "export nothing from these archives, or from ALL", Set: func(list string) error {
			p.ExcludeLibs = append(p.ExcludeLibs, strings.FieldsFunc(list, func(c rune) bool { return c == ',' || c == ':' })...)
			return nil
		}},
		{Names: "-Bsymbolic", Help: "bind a library's references to its own definitions", Set: cli.Store(&p.Symbolic, BindAll)},
		{Names: "-Bsymbolic-functions", Set: cli.Store(&p.Symbolic, BindFunctions)},
		{Names: "-Bno-symbolic", Set: cli.Store(&p.Symbolic, BindNone)},
		{Names: "-init", Arg: "SYMBOL", Set: cli.String(&p.Init)},
		{Names: "-fini", Arg: "SYMBOL", Set: cli.String(&p.Fini)},
		{Names: "--hash-style", Arg: "STYLE", Help: "gnu, sysv or both", Set: cli.Choice(&p.HashStyle, map[string]HashStyle{"gnu": HashGNU, "sysv": HashSysV, "both": HashBoth})},
	}
}

func (p *parser) layoutOptions() []cli.Option {
	return []cli.Option{
		{Names: "-Ttext", Arg: "ADDRESS", Help: "place .text at a hexadecimal address; also -Tdata, -Tbss", Set: p.sectionStart(".text")},
		{Names: "-Tdata", Arg: "ADDRESS", Set: p.sectionStart(".data")},
		{Names: "-Tbss", Arg: "ADDRESS", Set: p.sectionStart(".bss")},
		{Names: "--section-start", Arg: "NAME=ADDRESS", Help: "place any section so", Set: func(value string) error {
			name, address, _ := strings.Cut(value, "=")
			return p.sectionStart(name)(address)
		}},
		{Names: "-Ttext-segment --image-base", Arg: "ADDRESS", Help: "the address of the first segment", Set: func(value string) error {
			address, err := parseAddress(value)
			p.ImageBase = &address
			return err
		}},
		{Names: "-n --nmagic", Help: "do not align segments to pages; implies -Bstatic", Set: cli.Do(func() {
			p.Unpaged, p.mode.Static = true, true
		})},
		{Names: "-N --omagic", Help: "the same, with writable text", Set: cli.Do(func() {
			p.Unpaged, p.WritableText, p.mode.Static = true, true, true
		})},
		{Names: "--no-omagic", Set: cli.Do(func() { p.Unpaged, p.WritableText = false, false })},
		{Names: "--sort-section", Arg: "KEY", Set: oneOf(&p.SortSections, "name", "alignment")},
		{Names: "--sort-common", Arg: "ORDER", Style: cli.Optional, Set: func(order string) error {
			if order == "" {
				order = "descending"
			}
			return oneOf(&p.SortCommon, "ascending", "descending")(order)
		}},
		{Names: "--symbol-ordering-file", Arg: "FILE", Help: "put the sections of FILE's symbols first, in its order",
			Set: cli.String(&p.OrderingFile)},
		{Names: "--warn-symbol-ordering", Set: off(&p.QuietOrdering)},
		{Names: "--no-warn-symbol-ordering", Set: on(&p.QuietOrdering)},
		{Names: "--orphan-handling", Arg: "HOW", Help: "place, warn, error or discard sections that no rule names", Set: oneOf(&p.Orphans, "place", "warn", "error", "discard")},
		{Names: "--check-sections", Set: off(&p.NoCheckOverlap)},
		{Names: "--no-check-sections", Set: on(&p.NoCheckOverlap)},
		{Names: "-G --gpsize", Arg: "N", Help: "commons of up to N bytes are small data", Set: func(value string) error {
			p.SmallData = new(uint64)
			return cli.Number(p.SmallData, 0)(value)
		}},
	}
}

func oneOf(target *string, words ...string) cli.Setter {
	choices := map[string]string{}
	for _, word := range words {
		choices[word] = word
	}
	return cli.Choice(target, choices)
}

func (p *parser) sectionStart(name string) cli.Setter {
	return func(value string) (err error) {
		if p.SectionStarts == nil {
			p.SectionStarts = map[string]uint64{}
		}
		p.SectionStarts[name], err = parseAddress(value)
		return err
	}
}

// parseAddress reads hexadecimal with or without 0x, as GNU ld does.
func parseAddress(text string) (uint64, error) {
	address, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(text), "0x"), 16, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a hexadecimal address", text)
	}
	return address, nil
}

func (p *parser) sizeOptions() []cli.Option {
	return []cli.Option{
		{Names: "--relax", Help: "also shrink GNU's H8 objects (marked sites shrink by default)", Set: cli.Store(&p.Relax, Allow)},
		{Names: "--no-relax", Help: "leave every reference as it was compiled", Set: cli.Store(&p.Relax, Forbid)},
		{Names: "--order-for-reach", Set: cli.Store(&p.OrderForReach, Allow),
			Help: "put code near its callers, and constants near their users (default with --runtime and no script)"},
		{Names: "--no-order-for-reach", Set: cli.Store(&p.OrderForReach, Forbid)},
		{Names: "--verify", Help: "decode the output and check that each site reaches its target", Set: on(&p.Verify)},
		{Names: "--gc-sections", Help: "drop sections that nothing uses", Set: on(&p.GCSections)},
		{Names: "--no-gc-sections", Set: off(&p.GCSections)},
		{Names: "--gc-keep-exported", Set: on(&p.KeepExported)},
		{Names: "--icf", Arg: "HOW", Help: "fold identical code: none, safe or all",
			Set: cli.Choice(&p.Fold, map[string]Folding{"none": FoldNone, "safe": FoldSafe, "all": FoldAll})},
		{Names: "--keep-unique", Arg: "SYMBOL", Help: "but not that of SYMBOL", Set: cli.Append(&p.KeepUnique)},
		{Names: "-O", Arg: "LEVEL", Help: "from 1, also share the tails of strings", Set: cli.Number(&p.Optimize, 0)},
		{Names: "-s --strip-all", Help: "omit symbols and debug information", Set: on(&p.StripAll)},
		{Names: "-S --strip-debug", Help: "omit debug information", Set: on(&p.StripDebug)},
		{Names: "--compress-debug-sections", Arg: "HOW", Help: "zlib, zstd or none",
			Set: cli.Choice(&p.CompressDebug, map[string]elf.CompressionType{
				"none": 0, "zlib": elf.COMPRESS_ZLIB, "zlib-gabi": elf.COMPRESS_ZLIB, "zstd": elf.COMPRESS_ZSTD,
			})},
		{Names: "--retain-symbols-file", Arg: "FILE", Help: "omit the symbols that FILE does not list", Set: cli.String(&p.RetainFile)},
		{Names: "-x --discard-all", Help: "omit local symbols", Set: on(&p.DiscardAll)},
		{Names: "-X --discard-locals", Set: off(&p.DiscardNone)},
		{Names: "--discard-none", Set: on(&p.DiscardNone)},
	}
}

func (p *parser) reportOptions() []cli.Option {
	return []cli.Option{
		{Names: "-Map", Arg: "FILE", Help: "write a link map", Set: cli.String(&p.MapFile)},
		{Names: "-M --print-map", Help: "print the link map", Set: on(&p.PrintMap)},
		{Names: "--cref", Help: "add a table of who defines and uses each symbol", Set: on(&p.CrossReference)},
		{Names: "--print-memory-usage", Help: "print how full each memory region is", Set: on(&p.PrintMemory)},
		{Names: "--print-relax", Help: "print sites and bytes saved, rung by rung", Set: on(&p.PrintRelax)},
		{Names: "--print-gc-sections", Help: "print the sections that were dropped", Set: on(&p.PrintGC)},
		{Names: "--no-print-gc-sections", Set: off(&p.PrintGC)},
		{Names: "--print-icf-sections", Help: "print the sections that were folded", Set: on(&p.PrintFolded)},
		{Names: "--no-print-icf-sections", Set: off(&p.PrintFolded)},
		{Names: "-t --trace", Help: "print each file that is linked", Set: on(&p.Trace)},
		{Names: "-y --trace-symbol", Arg: "SYMBOL", Help: "print the files that define or use SYMBOL", Set: cli.Append(&p.TraceSymbols)},
		{Names: "--dependency-file", Arg: "FILE", Help: "write a make rule that lists the inputs", Set: cli.String(&p.DependencyFile)},
		{Names: "--fatal-warnings", Help: "treat warnings as errors", Set: on(&p.FatalWarnings)},
		{Names: "--no-fatal-warnings", Set: off(&p.FatalWarnings)},
		{Names: "-w --no-warnings", Set: on(&p.NoWarnings)},
		{Names: "-v -V", Help: "print the version, then link", Set: on(&p.ShowVersion)},
		{Names: "--verbose", Help: "print the version and the default script, then link", Set: cli.Do(func() { p.ShowVersion, p.PrintScript = true, true })},
	}
}

func (p *parser) warningOptions() []cli.Option {
	stack, rwx := &p.WarnExecStack, &p.WarnRWX
	return []cli.Option{
		{Names: "--warn-execstack", Help: "warn of an executable stack, even if -z asks for it", Set: cli.Do(func() {
			stack.Warn, p.WarnExecStackObjects = Allow, false
		})},
		{Names: "--warn-execstack-objects", Set: cli.Do(func() { stack.Warn, p.WarnExecStackObjects = Allow, true })},
		{Names: "--no-warn-execstack", Set: cli.Store(&stack.Warn, Forbid)},
		{Names: "--error-execstack", Set: on(&stack.Fatal)},
		{Names: "--no-error-execstack", Set: off(&stack.Fatal)},
		{Names: "--warn-rwx-segments", Help: "warn of writable code", Set: cli.Store(&rwx.Warn, Allow)},
		{Names: "--no-warn-rwx-segments", Set: cli.Store(&rwx.Warn, Forbid)},
		{Names: "--error-rwx-segments", Set: on(&rwx.Fatal)},
		{Names: "--no-error-rwx-segments", Set: off(&rwx.Fatal)},
		{Names: "--warn-textrel --warn-shared-textrel", Set: on(&p.WarnTextRelocs)},
		{Names: "--warn-section-align", Set: on(&p.WarnSectionAlign)},
		{Names: "--no-warn-mismatch", Help: "accept objects for other CPU models or float ABIs", Set: on(&p.AllowMismatch)},
	}
}

// ignoredOptions ask for what cmodelld does anyway, or affect only messages
// and GNU ld's own use of memory.
func ignoredOptions() []cli.Option {
	return []cli.Option{
		{Names: "-plugin --hash-size --max-cache-size --error-limit", Arg: "VALUE"},
		{Names: "--demangle --color-diagnostics", Arg: "STYLE", Style: cli.Optional},
		{Names: "-flto -flto-partition -fuse-ld", Arg: "VALUE", Style: cli.Optional},
		{Names: "-g -Qy --secure-plt --pic-veneer --no-demangle --no-keep-memory --reduce-memory-overheads " +
			"--no-mmap-output-file --no-ld-generated-unwind-info " +
			"--apply-dynamic-relocs --no-rosegment --strip-discarded --print-map-discarded --stats"},
		{Names: "--warn-once --no-warn-search-mismatch --warn-alternate-em --warn-constructors --warn-multiple-gp"},
	}
}

func refusedOptions() []cli.Option {
	refuse := func(why string) cli.Setter {
		return func(string) error { return errors.New(why) }
	}
	return []cli.Option{
		{Names: "--bss-plt", Set: refuse("the executable PLT is not supported; compile with -msecure-plt")},
		{Names: "--noinhibit-exec --gdb-index " +
			"--embedded-relocs --unique --traditional-format", Set: refuse("this option is not supported")},
	}
}
