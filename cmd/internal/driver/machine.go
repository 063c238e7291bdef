package driver

// Which machine a job is for, and what a program for a bare one can tell of it.

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/models"
)

// crossName matches the name of a cross compiler, such as m68k-elf-gcc or mipsel-none-elf-g++-13.
var crossName = regexp.MustCompile(`^(\w+(?:-\w+)+)-(gcc|cc|g\+\+|c\+\+)(?:-[\d.]+)?(?:\.exe)?$`)

// tripleInName returns the target and the mode that the command's name gives, if it is a cross compiler's.
func tripleInName(command string, mode Mode) (string, Mode) {
	name := crossName.FindStringSubmatch(filepath.Base(command))
	switch {
	case name == nil, strings.HasSuffix(name[1], "-cmodel"):
		return "", mode
	case strings.HasSuffix(name[2], "++"):
		return name[1], CXX
	}
	return name[1], C
}

// variants are gcc's options that choose another target of the same family.
var variants = map[string]map[string]string{
	"mips":   byteOrders,
	"mipsel": byteOrders,
	"h8300":  h8Cores,
	"h8300h": h8Cores,
	"h8300s": h8Cores,
}

var (
	byteOrders = map[string]string{"-EB": "mips", "-meb": "mips", "-EL": "mipsel", "-mel": "mipsel"}
	h8Cores    = map[string]string{"-mh": "h8300h", "-ms": "h8300s"}
)

// chooseMachine settles the target, and then reads the options that depend on it.
func (j *job) chooseMachine() (err error) {
	host, _ := models.Host()
	j.triple = cmp.Or(j.triple, j.namedTriple, os.Getenv("CMODEL_TARGET"), host.Name)
	named, _, _ := strings.Cut(j.triple, "-")
	cpu := named
	for _, flag := range j.frontEnd {
		cpu = cmp.Or(variants[named][flag], cpu)
	}
	if named == "h8300" && len(j.sources) > 0 && (cpu == named || !j.has("-mint32")) {
		return cli.Usagef("%s needs -mh or -ms, and -mint32: there is no code for the plain H8/300, or for an int of 16 bits",
			j.triple)
	} else if cpu == "h8300" {
		cpu = "h8300h" // for a question or a link, which goes by its objects
	}
	j.triple = cpu + j.triple[len(named):]
	if j.target, err = models.Lookup(j.triple); err != nil {
		return cli.Usagef("%v", err)
	}
	j.embedded = j.embedded || j.toolchain().glibc == "" || j.isBare()
	if j.embedded && j.needsGlibc {
		return cli.Usagef("--libc=system needs glibc, and this program for %s gets the embedded runtime", j.triple)
	}
	j.code.EABI = j.isEABI()
	return j.speakGCC()
}

// isBare reports whether the triple is that of a console or a board. For the 64-bit CPUs, clang knows best.
func (j *job) isBare() bool {
	isBare := func(word string) bool { return word == "elf" || word == "eabi" || word == "none" }
	return gccOptions[j.target.Name] != nil && slices.ContainsFunc(strings.Split(j.triple, "-"), isBare) &&
		!strings.Contains(j.triple, "-linux")
}

func (j *job) isEABI() bool {
	return j.target.Name == "powerpc" && j.isBare() &&
		(strings.HasSuffix(j.triple, "-eabi") || strings.HasSuffix(j.triple, "-elf"))
}

// machineFlags go ahead of the user's. clang is always told of Linux or of SPARC, whose types are the runtime's.
func (j *job) machineFlags() (flags []string) {
	undefine := func(macros string) {
		for macro := range strings.FieldsSeq(macros) {
			flags = append(flags, "-U"+macro)
		}
	}
	if j.isBare() {
		undefine("linux __linux __linux__ __gnu_linux__ unix __unix __unix__")
	}
	if strings.HasPrefix(j.target.Name, "h8300") {
		undefine("sparc __sparc __sparc__ __sparcv8 __sparcv8__")
		flags = append(flags, "-D__"+strings.ToUpper(j.target.Name)+"__")
		flags = append(flags, redefine("__USER_LABEL_PREFIX__", j.target.SymbolPrefix)...)
	}
	if j.isEABI() {
		flags = append(flags, "-D__embedded__", "-msvr4-struct-return")
	}
	if j.isEABI() || j.has("-msvr4-struct-return") {
		flags = append(flags, "-D__CMODEL_STRUCTS_IN_REGISTERS")
	}
	if j.namedTriple != "" && j.isBare() {
		flags = append(flags, longInt32()...)
	}
	return flags
}

// longInt32 makes int32_t and int_least32_t long, as gcc does for newlib.
func longInt32() (flags []string) {
	for _, t := range []struct{ name, spelling, suffix, conversions string }{
		{"__INT", "long int", "L", "di"}, {"__UINT", "long unsigned int", "UL", "ouxX"},
	} {
		flags = slices.Concat(flags, redefine(t.name+"32_C_SUFFIX__", t.suffix),
			[]string{"-U" + t.name + "32_C", "-D" + t.name + "32_C(c)=c##" + t.suffix})
		for _, kind := range []string{"32", "_LEAST32", "_FAST32"} {
			flags = append(flags, redefine(t.name+kind+"_TYPE__", t.spelling)...)
			for _, c := range strings.Split(t.conversions, "") {
				flags = append(flags, redefine(t.name+kind+"_FMT"+c+"__", `"l`+c+`"`)...)
			}
		}
	}
	return flags
}
