package assembler

// The options of GNU as that all CPUs have.

import (
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
)

type settings struct {
	includeFolders []string
	// stackNote is the flags of .note.GNU-stack in quotes, if an option asks for one.
	stackNote                        string
	quiet, fatalWarnings, keepLocals bool
	// describesSource asks for a line table of the text itself.
	describesSource bool
	// unpadded leaves the ends of sections as they are.
	unpadded bool
}

// harmlessFlags ask for what is done anyway, or change nothing that a program can tell.
var harmlessFlags = strings.Fields(`--warn --nocompress-debug-sections --compress-debug-sections 
	--generate-missing-build-notes --size-check --hash-size --reduce-memory-overheads --elf-stt-common=no -v`)

func (a *assembler) takeFlags() {
	if cpu := a.opts.Model.CPU; cpu != "" {
		a.parser.Option("-march=" + cpu)
	}
	if a.opts.Model.SoftFloat {
		a.parser.Option("-msoft-float")
	}
	var definitions []string
	for flags := a.opts.Flags; len(flags) > 0; flags = flags[1:] {
		flag := flags[0]
		name, rest, joined := strings.Cut(flag, "=")
		if (flag == "-I" || flag == "--defsym" || flag == "-defsym" || flag == "-G") && len(flags) > 1 {
			flags = flags[1:]
			flag, rest, joined = flag+flags[0], flags[0], true
		}
		switch {
		case strings.HasPrefix(flag, "-I"):
			a.includeFolders = append(a.includeFolders, flag[len("-I"):])
		case (name == "--defsym" || name == "-defsym") && joined:
			definitions = append(definitions, rest)
		case !a.takeSwitch(flag) && !slices.Contains(harmlessFlags, name) && !a.parser.Option(flag):
			syntax.Lack("the assembler has no option %s for %s", flag, a.opts.Target.Name)
		}
	}
	for _, definition := range definitions {
		s := &scanner{Text: definition}
		name := s.Name()
		s.Expect('=')
		a.define(name, value{N: a.Constant(s)}, true)
		s.End()
	}
}

func (a *assembler) takeSwitch(flag string) bool {
	switch flag {
	case "--noexecstack":
		a.stackNote = `""`
	case "--execstack":
		a.stackNote = `"x"`
	case "-W", "--no-warn":
		a.quiet = true
	case "--fatal-warnings":
		a.fatalWarnings = true
	case "-L", "--keep-locals":
		a.keepLocals = true
	case "--strip-local-absolute": // it would only shorten the symbol table
	case "--no-pad-sections":
		a.unpadded = true
	case "--alternate":
		a.alternate = true
	case "--relax":
		a.relaxing = true
	case "-g", "--gen-debug", "--gdwarf2", "--gdwarf-2", "--gdwarf-3", "--gdwarf-4", "--gdwarf-5":
		a.describesSource = true
	default:
		return false
	}
	return true
}
