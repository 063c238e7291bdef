package driver

// gcc's options that clang lacks, or reads in another way. Each is honoured, accepted or refused.

import (
	"path"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/models"
)

// A gccOption is a row of the table. One with neither field set is accepted: it only tunes gcc, or asks for
// what cmodel does anyway.
type gccOption struct {
	// patterns have spaces between them, and are as for [path.Match].
	patterns string
	// honour returns what the front end and the assembler get in the option's place.
	honour func(j *job, option string) []string
	// refusal says why the option cannot be honoured.
	refusal string
}

func keep(_ *job, option string) []string { return []string{option} }

// gccPasses serves every CPU.
var gccPasses = []gccOption{
	{patterns: "-ftree-vectorize -fno-tree-vectorize -ftree-slp-vectorize -fno-tree-slp-vectorize", honour: keep},
	{patterns: eitherWay(`tree-* ipa-* ira-* lra-* gcse* sched-* sched2-* schedule-insns2 schedule-fusion web
		selective-scheduling* modulo-sched* reorder-blocks* reorder-functions cse-* rerun-* peephole* if-conversion*
		crossjumping thread-jumps caller-saves defer-pop expensive-optimizations strength-reduce force-addr
		force-mem regmove rename-registers cprop-registers forward-propagate move-loop-* ivopts dce dse
		branch-count-reg guess-branch-probability delayed-branch function-cse auto-inc-dec code-hoisting
		combine-stack-adjustments compare-elim conserve-stack early-inlining partial-inlining indirect-inlining
		inline-functions-called-once inline-small-functions hoist-adjacent-loads isolate-erroneous-paths-*
		optimize-strlen peel-loops predictive-commoning prefetch-loop-arrays split-loops split-paths
		split-wide-types split-ivs-in-unroller store-merging shrink-wrap* ssa-* tracer unswitch-loops
		unroll-all-loops version-loops-for-strides vect-cost-model* graphite* loop-* section-anchors
		aggressive-loop-optimizations allow-store-data-races devirtualize* align-jumps* align-labels*
		unit-at-a-time var-tracking* use-linker-plugin fat-lto-objects whole-program strict-volatile-bitfields`)},
	{patterns: "-Os", honour: func(j *job, option string) []string {
		if j.isBare() {
			return []string{"-Oz"} // clang's -Os still trades size for speed, as gcc's does not
		}
		return []string{option}
	}},
	{patterns: "-fno-leading-underscore -finline-limit=* -pass-exit-codes"},
	{patterns: "-fleading-underscore", refusal: "only the 68000 has the choice"},
	{patterns: "-specs=* --specs=*", refusal: "give the options and files that the specs stand for"},
	{patterns: "-fcall-used-*", refusal: "calls follow the usual convention"},
	{patterns: "-fno-toplevel-reorder", refusal: "order functions and data by their sections, in the linker script"},
}

// eitherWay returns -fNAME and -fno-NAME for each name.
func eitherWay(names string) (patterns string) {
	for name := range strings.FieldsSeq(names) {
		patterns += " -f" + name + " -fno-" + name
	}
	return patterns
}

var m68kOptions = []gccOption{
	{patterns: "-m68000 -mc68000 -m68008 -m68302 -mcpu=6800[08] -mcpu=68ec000 -mcpu=68302 -march=68000"},
	{patterns: `-m680[12346]0 -mc68020 -m68020-[46]0 -m68332 -mcpu32 -mcpu=680[12346]0 -mcpu=68332 -mcpu=cpu32
		-march=680[12346]0 -march=cpu32`, honour: laterM68k},
	{patterns: "-m5[2-5]* -mcfv4e -mcpu=5* -march=isa*", refusal: "ColdFire lacks much of the 68000"},
	{patterns: "-mcpu=* -march=*", refusal: "the CPUs are 68000, 68010, 68020, 68030, 68040, 68060 and cpu32"},
	{patterns: "-m68881 -mhard-float", refusal: "floating point is in software, and results come in d0 and d1"},
	{patterns: "-mshort", refusal: "int has 32 bits, since clang has no other for the 68000"},
	{patterns: "-mregparm* -mfastcall -mrtd", refusal: "arguments go on the stack, and the caller removes them"},
	{patterns: "-malign-int", refusal: "nothing is aligned to more than 2 bytes unless it asks"},
	{patterns: "-fbaserel* -msep-data -mid-shared-library", refusal: "no register points at the data; use -fPIC"},
	{patterns: "-mpcrel", honour: func(j *job, _ string) []string {
		j.code.Position = codegen.PIE
		return nil
	}},
	{patterns: "-fleading-underscore", honour: func(j *job, _ string) []string {
		j.code.LeadingUnderscore = true
		return redefine("__USER_LABEL_PREFIX__", "_")
	}},
	{patterns: "-fno-leading-underscore", honour: func(j *job, _ string) []string {
		j.code.LeadingUnderscore = false
		return redefine("__USER_LABEL_PREFIX__", "")
	}},
	{patterns: `-mtune=* -mnoshort -mno-short -mno-rtd -mnortd -mbitfield -mnobitfield -mno-bitfield -mno-align-int
		-mstrict-align -mno-strict-align -mxgot -mno-xgot -mlong-jump-table-offsets -mno-sep-data
		-mno-id-shared-library`},
}

// laterM68k serves a CPU that runs the 68000's code. The program's own assembly may use more.
func laterM68k(j *job, option string) []string {
	_, cpu, found := strings.Cut(option, "=")
	if !found {
		cpu, _, _ = strings.Cut(strings.Replace(option[len("-m"):], "c68", "68", 1), "-")
	}
	j.isLaterM68k = true
	macro := "-D__mc" + strings.NewReplacer("cpu32", "pu32", "68332", "pu32").Replace(cpu)
	return []string{macro, macro + "__", "-Wa,-m" + cpu}
}

var mipsOptions = []gccOption{
	{patterns: "-mips1 -march=mips1 -march=r[23][09]00 -march=[23]000 -march=r[23]k", honour: func(j *job, _ string) []string {
		j.code.CPU = "mips1"
		return mipsLevelMacros("mips1")
	}},
	// These run the code of MIPS I.
	{patterns: "-march=r4[0-7][05]0 -march=vr4[13]* -march=4300 -march=r5000 -march=vr5000",
		honour: func(j *job, option string) []string {
			j.code.CPU = "mips1"
			return []string{"-march=mips3", "-Wa," + option}
		}},
	{patterns: "-march=4k[cmp]", honour: func(*job, string) []string { return []string{"-march=mips32"} }},
	{patterns: "-march=4ke[cmp] -march=m4k -march=m14k* -march=[237]4k*", honour: func(*job, string) []string {
		return []string{"-march=mips32r2"}
	}},
	{patterns: "-mno-llsc", honour: func(j *job, _ string) []string {
		j.code.CPU = "mips1" // which has neither instruction
		return nil
	}},
	{patterns: "-mgp64 -mlong64", refusal: "registers and long have 32 bits"},
	{patterns: "-mfix-r4* -mfix-vr* -mfix-24k", refusal: "that CPU's faults are not worked round"},
	{patterns: `-EB -EL -meb -mel -mtune=* -mllsc -mshared -mno-shared -mplt -mno-plt -mdivide-breaks -mdivide-traps
		-mgp32 -mlong32 -msym32 -mno-sym32 -mexplicit-relocs -mno-explicit-relocs -msplit-addresses
		-mno-split-addresses -mmemcpy -mno-memcpy -mbranch-likely -mno-branch-likely -mbranch-cost=* -mno-fix-*
		-mno-flush-func -mno-mad -mno-imadd -mno-fused-madd -mno-interlink-* -mno-mips3d -mno-mdmx`},
}

var powerpcOptions = []gccOption{
	{patterns: "-mgekko -mbroadway -mcpu=gekko -mcpu=broadway", honour: func(*job, string) []string {
		return []string{"-mcpu=750", "-Wa,-mgekko"}
	}},
	{patterns: "-mcpu=40[135] -mcpu=440 -mcpu=464 -mcpu=8[026][013]", honour: func(j *job, option string) []string {
		// These have no floating-point unit. clang knows few of them, and writes the same IR for all.
		flags := []string{"-mcpu=ppc"}
		if cpu := option[len("-mcpu="):]; cpu[0] == '4' {
			flags = append(flags, "-D__PPC"+cpu+"__", "-Wa,-m"+embeddedCores[cpu])
		}
		if j.code.Float == codegen.DefaultFloat {
			j.code.Float, flags = codegen.SoftFloat, append(flags, "-msoft-float")
		}
		return flags
	}},
	{patterns: "-meabi", honour: func(j *job, _ string) []string {
		j.code.EABI = true
		return nil
	}},
	{patterns: "-mno-eabi", honour: func(j *job, _ string) []string {
		j.code.EABI = false
		return nil
	}},
	{patterns: "-msdata -msdata=default -msdata=eabi -msdata=sysv -msdata=data", honour: useSmallData},
	{patterns: "-mno-sdata -msdata=none", honour: func(j *job, _ string) []string {
		j.code.SmallData = new(int64(0))
		return nil
	}},
	{patterns: "-mrelocatable*", refusal: "a program that is linked from -fPIE objects relocates itself"},
	{patterns: "-mlittle -mlittle-endian", refusal: "PowerPC code is big-endian"},
	{patterns: "-mstrict-align", refusal: "packed data is read with whole loads"},
	{patterns: `-mcall-sysv -mcall-eabi -mcall-linux -memb -mbig -mmultiple -mno-multiple -mstring -mno-string
		-mupdate -mno-strict-align -mprototype -mno-prototype -mno-toc -mno-relocatable* -mbit-align -mmulhw
		-mno-mulhw -mdlmzb -mno-dlmzb -mfused-madd -mreadonly-in-sdata -mtune=*`},
}

// embeddedCores has the name by which the assembler knows each.
var embeddedCores = map[string]string{"401": "403", "403": "403", "405": "405", "440": "440", "464": "464"}

// useSmallData puts small variables where gcc's code looks for them. A reference to another file's stays long
// until the link, since gcc may have put that in either area.
func useSmallData(j *job, option string) []string {
	const usualSize = 8
	if j.code.SmallData == nil {
		j.code.SmallData = new(int64(usualSize))
	}
	j.code.NoExternSmallData, j.code.NoSmallDataAccess = true, option == "-msdata=data"
	return nil
}

var h8Options = []gccOption{
	{patterns: "-mn", refusal: "code is for the advanced mode, with pointers of 32 bits"},
	{patterns: "-msx", refusal: "the H8SX runs the code of -ms"},
	{patterns: "-mno-int32", refusal: "int has 32 bits"},
	{patterns: "-malign-300", refusal: "long and float are aligned to 4 bytes"},
	{patterns: "-mno-quickcall", refusal: "the first arguments go in registers"},
	{patterns: "-mh -ms -ms2600 -mint32 -mquickcall -mslowbyte -maddresses -mexr -mno-exr -fleading-underscore"},
	{patterns: "-fno-leading-underscore", refusal: "every name of C gets one"},
}

var gccOptions = map[string][]gccOption{
	"m68k": m68kOptions, "mips": mipsOptions, "mipsel": mipsOptions, "powerpc": powerpcOptions,
	"h8300h": h8Options, "h8300s": h8Options,
}

// findGCCOption returns the first row for an option, or nil.
func findGCCOption(t *models.Target, option string) *gccOption {
	for _, rows := range [][]gccOption{gccOptions[t.Name], gccPasses} {
		for i := range rows {
			for pattern := range strings.FieldsSeq(rows[i].patterns) {
				if matches, _ := path.Match(pattern, strings.ReplaceAll(option, "/", "_")); matches {
					return &rows[i]
				}
			}
		}
	}
	return nil
}

// speakGCC acts on the options that the table has, and leaves the front end the rest.
func (j *job) speakGCC() error {
	given := j.frontEnd
	if option := "-mcpu=" + j.code.CPU; j.code.CPU != "" && findGCCOption(j.target, option) != nil {
		given, j.code.CPU = slices.Insert(given, 0, option), ""
	}
	j.frontEnd = nil
	for i, option := range given {
		register, isFixed := strings.CutPrefix(option, "-ffixed-")
		switch row := findGCCOption(j.target, option); {
		case isFixed && gccOptions[j.target.Name] != nil && !hasPrefixIn(register, "form line-length point"):
			reserving, ok := j.reserve(register)
			if !ok {
				return cli.Usagef("%s is not supported for %s: the register cannot be spared", option, j.target.Name)
			}
			*j = *reserving
		case row == nil, i > 0 && hasPrefixIn(given[i-1], "-X -mllvm"):
			j.frontEnd = append(j.frontEnd, option)
		case row.refusal != "":
			return cli.Usagef("%s is not supported for %s: %s", option, j.target.Name, row.refusal)
		case row.honour != nil:
			j.frontEnd = append(j.frontEnd, row.honour(j, option)...)
		}
	}
	return nil
}

func redefine(macro, value string) []string {
	return []string{"-U" + macro, "-D" + macro + "=" + value}
}
