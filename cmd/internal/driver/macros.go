package driver

// Macros that gcc defines and clang lacks, or gives other values. Start-up code and headers choose by them.

import (
	"cmp"
	"slices"
	"strings"
)

// gccMacros returns the flags that define them for a source in a language.
func (j *job) gccMacros(language string) []string {
	flags := []string{"-D__FLOAT_WORD_ORDER__=__BYTE_ORDER__"}
	switch j.target.Name {
	case "m68k":
		return append(flags, redefine("__REGISTER_PREFIX__", "%")...)
	case "powerpc":
		return append(flags, "-D_CALL_SYSV", "-D__PPC", "-D__powerpc")
	case "mips", "mipsel":
		return slices.Concat(flags, j.mipsMacros(), j.mipsLanguageMacros(language))
	}
	return flags
}

func (j *job) mipsMacros() []string {
	arch := cmp.Or(j.code.CPU, "mips1")
	for _, flag := range j.frontEnd {
		if name, ok := strings.CutPrefix(flag, "-march="); ok {
			arch = name
		} else if hasPrefixIn(flag, "-mips1 -mips2 -mips3 -mips4") {
			arch = flag[len("-"):]
		}
	}
	flags := append(mipsLevelMacros(arch), "-D_R3000", "-D__R3000", "-D__R3000__")
	if !j.has("-mfpxx") && !j.has("-mfp64") {
		flags = append(flags, redefine("__mips_fpr", "32")...)
	}
	return flags
}

// mipsLevelMacros describe MIPS I to IV, all of which clang calls MIPS32.
func mipsLevelMacros(arch string) []string {
	level := strings.TrimPrefix(arch, "mips")
	if len(level) != 1 {
		return nil
	}
	return slices.Concat(redefine("__mips", level), redefine("_MIPS_ISA", "_MIPS_ISA_MIPS"+level),
		redefine("_MIPS_ARCH", `"`+arch+`"`),
		[]string{"-U__mips_isa_rev", "-U_MIPS_ARCH_MIPS2", "-D_MIPS_ARCH_MIPS" + level})
}

// mipsLanguageMacros let one header serve C and assembly.
func (j *job) mipsLanguageMacros(language string) []string {
	name := "LANGUAGE_C"
	switch {
	case strings.HasPrefix(language, "assembler"):
		name = "LANGUAGE_ASSEMBLY"
	case strings.HasPrefix(language, "c++"):
		name = "LANGUAGE_C_PLUS_PLUS"
	}
	flags := []string{"-D_" + name, "-D__" + name, "-D__" + name + "__"}
	isStrict := slices.ContainsFunc(j.frontEnd, func(flag string) bool {
		return hasPrefixIn(flag, "-ansi -std=c -std=iso")
	})
	if !isStrict && name != "LANGUAGE_C_PLUS_PLUS" {
		flags = append(flags, "-D"+name)
	}
	return flags
}

// languageIn returns the language that the front end's arguments give their last source.
func languageIn(args []string) (language string) {
	for i := 1; i < len(args); i++ {
		if args[i-1] == "-x" {
			language = args[i]
		}
	}
	return language
}
