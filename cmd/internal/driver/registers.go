package driver

// gcc keeps a register from all of a file's code if -ffixed- or a global variable names it.
// clang does so only for the option, and only on the 68000, so the IR is told here.

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/models"
)

// A registerUse says what must be done to set a register aside.
type registerUse uint8

const (
	// needed registers carry arguments, results or the frame.
	needed registerUse = iota
	neverAllocated
	reservable
)

// classifyRegister also returns the register's name in the IR's features.
func classifyRegister(t *models.Target, name string) (string, registerUse) {
	name = strings.TrimLeft(name, "%$")
	number, err := strconv.Atoi(name)
	var reservables, others string
	switch t.Name {
	case "m68k":
		reservables, others = `^(a[2-5]|d[2-7])$`, "sp a7"
	case "powerpc":
		if err == nil {
			name = "r" + name
		}
		reservables, others = `^r(1[4-9]|2\d)$`, "r1 r2 r13"
	case "mips", "mipsel":
		if names := strings.Fields(mipsRegisters); err == nil && number >= 0 && number < len(names) {
			name = names[number]
		}
		reservables, others = `^s[0-7]$`, "k0 k1 gp sp 29"
	default:
		return name, needed
	}
	if slices.Contains(strings.Fields(others), name) {
		return name, neverAllocated
	} else if regexp.MustCompile(reservables).MatchString(name) {
		return name, reservable
	}
	return name, needed
}

// reserve returns the job for code that leaves a register alone, if that can be done.
func (j *job) reserve(register string) (_ *job, ok bool) {
	name, use := classifyRegister(j.target, register)
	changed := *j
	switch {
	case use != reservable:
	case j.target.Name == "m68k":
		changed.frontEnd = append(slices.Clip(j.frontEnd), "-ffixed-"+name)
	default:
		changed.reserved += "+reserve-" + name + ","
	}
	return &changed, use != needed
}

const inRegisterPattern = `\bregister\b[^;{}=]*?asm_*\s*\(\s*"([^"]+)"`

var (
	inRegister       = regexp.MustCompile(inRegisterPattern)
	startsInRegister = regexp.MustCompile("^" + inRegisterPattern)
)

// reserveForVariables returns the job for a preprocessed source. A use of a register that is needed is refused later.
func (j *job) reserveForVariables(text []byte) *job {
	if !bytes.Contains(text, []byte("register")) || !inRegister.Match(text) {
		return j
	}
	for at := range atFileScope(text, "register") {
		if match := startsInRegister.FindSubmatch(text[at:]); match != nil {
			j, _ = j.reserve(string(match[1]))
		}
	}
	return j
}

// withReserved adds the features that clang could not.
func (j *job) withReserved(ir []byte) []byte {
	const features = ` "target-features"="`
	if j.reserved == "" {
		return ir
	}
	return bytes.ReplaceAll(ir, []byte(features), []byte(features+j.reserved))
}
