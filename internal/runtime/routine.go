package runtime

// The routines that C cannot express. Each file in asm has macros, and then routines. One of
// those starts at its labels, which are names in C. A link assembles only what it lacks.

import (
	"bytes"
	"debug/elf"
	"embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/internal/target"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

//go:embed asm
var assemblyFiles embed.FS

// routines are those of a platform.
type routines struct {
	macros string
	bodies map[string]string
}

// read adds a file, whose routines replace their namesakes.
func (r *routines) read(file string) error {
	data, err := assemblyFiles.ReadFile("asm/" + file)
	if err != nil {
		return err
	}
	if r.bodies == nil {
		r.bodies = map[string]string{}
	}
	text := string(data)
	var names []string
	start, at := 0, 0
	end := func() {
		if names == nil {
			r.macros += text[start:at]
		}
		for _, name := range names {
			r.add(name, text[start:at])
		}
	}
	for line := range strings.Lines(text) {
		name, isLabel := strings.CutSuffix(strings.TrimSpace(line), ":")
		if isLabel && !syntax.IsDigit(line[0]) && isName(name) {
			if at > start {
				end()
				names = nil
			}
			names, start = append(names, name), at+len(line)
		}
		at += len(line)
	}
	end()
	return nil
}

// add takes a name with _N to stand for a routine for each register that a PowerPC preserves, whose number is .Ln.
func (r *routines) add(name, body string) {
	const first, last = 14, 31
	before, after, isFamily := strings.Cut(name, "_N")
	if !isFamily {
		r.bodies[name] = body
	}
	for n := first; isFamily && n <= last; n++ {
		number := strconv.Itoa(n)
		r.bodies[before+"_"+number+after] = ".Ln = " + number + "\n" + body
	}
}

func isName(text string) bool { return (&syntax.Scanner{Text: text}).Word() == text }

// conditions returns the symbols by which routines ask about the link.
func (s *supplier) conditions() (text string) {
	for _, c := range [...]struct {
		name  string
		holds bool
	}{
		{s.target.Name, true},
		{"mips32", s.options.CPU == models.MIPS32},
		{"moves", s.options.Position != models.Fixed},
		{"small_data", s.options.SmallData != 0},
		{"soft_float", s.options.SoftFloat},
		{"glibc", s.Glibc},
		{"constants_area", s.constantsArea},
		{"eabi_loads", s.eabiLoads},
	} {
		if c.holds {
			text += ".L" + c.name + " = 1\n"
		}
	}
	return text
}

// routineText returns the assembly that defines some routines.
func (s *supplier) routineText(names []string) string {
	prefix := s.target.SymbolPrefix
	// A routine calls only names that start with two underscores.
	spelled := func(text string) string { return strings.ReplaceAll(text, " __", " "+prefix+"__") }
	var text strings.Builder
	text.WriteString(s.conditions() + spelled(s.routines.macros))
	for _, name := range names {
		section, landingPad := ".text", ""
		if name == s.platform.entry {
			section = ".init" // first in an image
		}
		if s.protection&isa.LandingPads != 0 {
			landingPad = s.platform.landingPad
		}
		fmt.Fprintf(&text, ".section %s\n.balign %d\n", section, target.Of(s.target).CodeAlign)
		fmt.Fprintf(&text, ".globl %[1]s\n.type %[1]s,@function\n%[1]s: %s\n%s.size %[1]s,.-%[1]s\n",
			prefix+name, landingPad, spelled(s.routines.bodies[name]))
	}
	return text.String()
}

// assemble returns an object with some routines, and the names in C that it leaves undefined.
func (s *supplier) assemble(names []string) (object []byte, needs []string, err error) {
	model, err := models.New(s.target, s.options, nil)
	if err != nil {
		return nil, nil, err
	}
	module := asmout.Module{Asm: s.routineText(names), Protection: s.protection}
	writer, err := asmout.NewWriter(model, asmout.Assembled, module)
	if err != nil {
		return nil, nil, err
	}
	var out bytes.Buffer
	if err := writer.Write(&out, nil); err != nil {
		return nil, nil, fmt.Errorf("internal error: the runtime's routines: %w", err)
	}
	f, err := elf.NewFile(bytes.NewReader(out.Bytes()))
	if err != nil {
		return nil, nil, err
	}
	eachUndefined([]*elf.File{f}, func(name string) {
		needs = append(needs, strings.TrimPrefix(name, s.target.SymbolPrefix))
	})
	return out.Bytes(), needs, nil
}
