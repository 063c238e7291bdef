package mips

// The directives and the options that only MIPS has.

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/mipsabi"
	"github.com/cmodelgen/cmodel/internal/syntax"
)

// settings are what .set changes.
type settings struct {
	level level
	// at is the register that macros may use, or zero.
	at                                    uint8
	noReorder, noMacro, noMove, softFloat bool
	// wide says that .set has chosen a CPU with registers of 64 bits.
	wide bool
	// The R3900 waits for its loads, and the R4300 for its coprocessors, unlike others of their levels.
	waitsForLoads, waitsForCoprocessors bool
}

// module is what holds for the whole file.
type module struct {
	usual             settings
	pushed            []settings
	floatABI          mipsabi.FloatABI
	hasFloatABI       bool
	usesGOT, callsPIC bool
	everUnordered     bool
	// keepsOrder fills delay slots only with nops, and alwaysPads adds nops whatever follows.
	keepsOrder, alwaysPads bool
}

var architectures = map[string]level{
	"r2000": mips1, "r3000": mips1, "r3900": mips1, "r6000": mips2, "r4000": mips3, "r4300": mips3,
	"vr4300": mips3, "r4400": mips3,
	"mips5": mips4, "4kc": mips32, "mips32r3": mips32r2, "mips32r5": mips32r2, "24kc": mips32r2, "24kf": mips32r2,
	"mips64": mips32, "mips64r2": mips32r2,
}

var harmlessSettings = strings.Fields(
	`nomips16 nomicromips oddspreg nooddspreg fp=32 gp=32 doublefloat bopt nobopt nosym32
	sym32 nodsp nomsa nomt nomips3d noinsn32`)

// set takes one word of .set, .module or an option.
func (s *settings) set(word string) bool {
	name := strings.TrimPrefix(word, "arch=")
	if l, known := architectures[name]; known {
		s.level, s.waitsForLoads, s.waitsForCoprocessors = l, name == "r3900", strings.HasSuffix(name, "r4300")
		return true
	} else if i := slices.Index(levelNames[:], name); i >= 0 {
		s.level, s.waitsForLoads, s.waitsForCoprocessors = level(i), false, false
		return true
	}
	switch word {
	case "at":
		s.at = 1
	case "noat":
		s.at = 0
	case "macro", "nomacro":
		s.noMacro = word == "nomacro"
	case "move", "novolatile", "nomove", "volatile":
		s.noMove = word == "nomove" || word == "volatile"
	case "softfloat", "hardfloat":
		s.softFloat = word == "softfloat"
	default:
		return slices.Contains(harmlessSettings, word)
	}
	return true
}

var harmlessOptions = strings.Fields(
	`-32 -mabi=32 -mfp32 -mgp32 -G0 -non_shared -mno-shared -mno-pdr -no-mdebug
	-mnan=legacy -mno-fix-loongson3-llsc -mno-odd-spreg -modd-spreg -mdouble-float`)

// Option implements [syntax.Parser].
func (p *parser) Option(flag string) bool {
	defer func() { p.usual = p.settings }()
	switch {
	case flag == "-EB", flag == "-EL":
		return (flag == "-EB") == (p.order == binary.BigEndian)
	case flag == "-O0", flag == "-O", flag == "-O1", flag == "-O2":
		p.keepsOrder, p.alwaysPads = flag != "-O2", flag == "-O0"
		return true
	case flag == "-msoft-float", flag == "-mhard-float":
		return p.set(flag[len("-m"):][:len("soft")] + "float")
	case strings.HasPrefix(flag, "-march="), strings.HasPrefix(flag, "-mips"):
		return p.set("arch=" + strings.TrimPrefix(flag[1:], "march="))
	}
	// No macro uses $gp, which is right for any -G.
	return slices.Contains(harmlessOptions, flag) || strings.HasPrefix(flag, "-G") || strings.HasPrefix(flag, "-mtune=")
}

// HasState implements [syntax.Parser].
func (p *parser) HasState() bool {
	return len(p.pushed) > 0 || p.usesGOT || p.hasFloatABI || !p.alignsData
}

var dataAlignments = map[string]int{
	".half": 1, ".hword": 1, ".short": 1, ".word": 2, ".int": 2, ".long": 2, ".float": 2, ".single": 2, ".gpword": 2,
	".dword": 3, ".quad": 3, ".double": 3, ".octa": 4,
}

// Directive implements [syntax.Parser].
func (p *parser) Directive(name string, s *syntax.Scanner) bool {
	if log2 := dataAlignments[name]; log2 > 0 && p.alignsData {
		p.host.Align(log2)
	}
	switch name {
	case ".set":
		return !strings.Contains(s.Text[s.At:], ",") && p.setDirective(s)
	case ".module":
		p.need(p.set(s.Rest()), s)
		p.usual = p.settings
	case ".align":
		ahead := *s
		log2 := syntax.InRange(p.host.Constant(&ahead), 0, 28, "the logarithm of an alignment")
		if p.alignsData = log2 > 0; !ahead.Done() {
			return false
		}
		*s = ahead
		p.host.Align(int(log2))
	case ".text", ".data", ".bss", ".section":
		p.alignsData = true
		return false
	case ".rdata", ".sdata", ".sbss":
		// The section is aligned, but gets no padding here.
		section := strings.Replace(name, ".rdata", ".rodata", 1)
		p.host.Run(".pushsection " + section + "; .subsection -65536; .balign 16; .popsection; .section " + section)
	case ".half":
		p.host.Run(".2byte " + s.Rest())
	case ".asciiz":
		p.host.Run(".asciz " + s.Rest())
	case ".globl", ".global":
		return p.globalIn(s)
	case ".gpword":
		if !p.usesGOT {
			p.host.Run(".4byte " + s.Rest())
			break
		}
		p.Settle()
		p.host.Fix(syntax.Field{Reloc: RelSmallData32}, p.host.Expr(s))
		p.host.Emit(p.bytes(0))
	case ".ent", ".aent":
		p.host.Run(".type " + strconv.Quote(s.Name()) + ",@function")
		s.Rest()
	case ".end":
		if !s.Done() {
			quoted := strconv.Quote(s.Name())
			p.host.Run(".size " + quoted + ",.-" + quoted)
		}
	case ".gnu_attribute":
		const floatTag = 4
		if ahead := *s; p.host.Constant(&ahead) == floatTag && ahead.Take(',') {
			p.floatABI, p.hasFloatABI = mipsabi.FloatABI(p.host.Constant(&ahead)), true
		}
		return false
	default:
		return p.conventionDirective(name, s)
	}
	return true
}

// globalIn reads ".globl name .text", by which IRIX declares a function.
func (p *parser) globalIn(s *syntax.Scanner) bool {
	ahead := *s
	name := strconv.Quote(ahead.Name())
	if ahead.Done() || ahead.Peek() == ',' {
		return false
	}
	if p.host.Run(".globl " + name); ahead.Word() == ".text" {
		p.host.Run(".type " + name + ",@function")
	}
	*s = ahead
	return true
}

func (p *parser) conventionDirective(name string, s *syntax.Scanner) bool {
	switch name {
	case ".abicalls":
		p.usesGOT, p.callsPIC = true, true
	case ".option":
		word := s.Rest()
		p.usesGOT = word == "pic2"
		p.need(word == "pic0" || word == "pic2", s)
	case ".nan":
		p.need(s.Rest() == "legacy", s)
	case ".cpload", ".cprestore", ".cpadd":
		// These are code under .abicalls, and else nothing.
		p.refuseGOT()
		s.Rest()
	case ".frame", ".mask", ".fmask", ".insn", ".livereg":
		// These describe a frame for an old debugger.
		s.Rest()
	default:
		return false
	}
	return true
}

func (p *parser) need(known bool, s *syntax.Scanner) {
	if !known {
		syntax.Lack("%s is not supported", strings.Join(strings.Fields(s.Text), " "))
	}
}

func (p *parser) setDirective(s *syntax.Scanner) bool {
	word := strings.Join(strings.Fields(s.Rest()), "")
	register, named := strings.CutPrefix(word, "at=")
	switch last := len(p.pushed) - 1; {
	case word == "reorder", word == "noreorder":
		p.setReorder(word == "reorder")
		p.everUnordered = p.everUnordered || p.noReorder
	case word == "push":
		p.pushed = append(p.pushed, p.settings)
	case word == "pop" && last < 0:
		syntax.Fail("this .set pop has no .set push")
	case word == "pop":
		p.setReorder(!p.pushed[last].noReorder)
		p.settings, p.pushed = p.pushed[last], p.pushed[:last]
	case word == "mips0", word == "arch=default":
		p.level, p.wide = p.usual.level, false
		p.waitsForLoads, p.waitsForCoprocessors = p.usual.waitsForLoads, p.usual.waitsForCoprocessors
	case word == "gp=32":
		p.wide = false
	case named:
		o, ok := registerNamed(register)
		p.need(ok && o.kind == isGeneral, s)
		p.at = o.n
	default:
		p.need(p.set(word), s)
		name := strings.TrimPrefix(word, "arch=")
		if _, known := architectures[name]; known || slices.Contains(levelNames[:], name) {
			p.wide = p.level == mips3 || p.level == mips4 || strings.HasPrefix(name, "mips64")
		}
	}
	return true
}

// Finish implements [syntax.Parser].
func (p *parser) Finish() syntax.Header {
	l := p.usual.level
	flags := mipsabi.FlagO32 | [...]uint32{0, 1, 2, 3, 5, 7}[l]<<28
	abi := mipsabi.ABIFlags{Level: min(uint8(l)+1, 32), GeneralSize: 1, FloatSize: 1, FloatABI: mipsabi.HardFloat}
	if l >= mips32 {
		abi.Level, abi.Revision = 32, uint8(l-mips4)
	} else if l >= mips3 {
		flags |= 0x100 // The code runs in 32 bits on a CPU of 64.
	}
	if p.everUnordered {
		flags |= mipsabi.FlagNoReorder
	}
	if p.callsPIC {
		flags |= mipsabi.FlagCallsPIC
	}
	switch {
	case p.hasFloatABI:
		abi.FloatABI = p.floatABI
	case p.usual.softFloat:
		abi.FloatABI = mipsabi.SoftFloat
	}
	if abi.FloatABI == mipsabi.SoftFloat || abi.FloatABI == mipsabi.AnyFloat {
		abi.FloatSize = 0
	}
	p.host.Run(".gnu_attribute 4," + strconv.Itoa(int(abi.FloatABI)))
	registers := make([]byte, mipsabi.NoteSize)
	p.order.PutUint32(registers, uint32(p.used))
	p.order.PutUint32(registers[8:], uint32(p.used>>32))
	return syntax.Header{Flags: flags, Sections: abi.Sections(p.order, registers)}
}

func (p *parser) refuseGOT() {
	if p.usesGOT {
		syntax.Lack("code for .abicalls is not supported: compile with -mno-abicalls -fno-pic")
	}
}
