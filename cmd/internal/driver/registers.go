package driver

// Variables in named registers. gcc keeps a register from all of a file's code if -ffixed- or a global variable
// names it. clang does so only for the option, and only on the 68000, so the IR is told here.

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/internal/gcctypes"
	"github.com/cmodelgen/cmodel/internal/target"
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

// neverAllocatedRegisters have the stack pointer, and those that the ABI sets aside.
var neverAllocatedRegisters = map[string]string{
	"x86_64": "rsp esp sp", "aarch64": "sp", "powerpc": "sp r1 r2 r13", "m68k": "sp a7",
	"mips": "k0 k1 gp sp 29", "mipsel": "k0 k1 gp sp 29", "h8300h": "sp", "h8300s": "sp",
}

// classifyRegister also returns the register's name in the IR's features.
func classifyRegister(t *models.Target, name string) (string, registerUse) {
	name = strings.TrimLeft(name, "%$")
	switch number, err := strconv.ParseUint(name, 10, 5); {
	case err != nil:
	case t.Name == "powerpc":
		name = "r" + name
	case strings.HasPrefix(t.Name, "mips"):
		name = strings.Fields(mipsRegisters)[number]
	}
	switch {
	case slices.Contains(strings.Fields(neverAllocatedRegisters[t.Name]), name):
		return name, neverAllocated
	case slices.Contains(target.Reservable(t.Name), name):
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

// honourLocalRegisters returns a preprocessed source in which local variables read their registers, or nil if it
// needs no change. It refuses a read of a register that the compiler may have used.
func (j *job) honourLocalRegisters(s source, text []byte) ([]byte, error) {
	if !mayNameRegister(text) {
		return nil, nil
	}
	variables := gcctypes.ReadRegisters(text, j.layoutOptions(s))
	mended, err := variables.MakeGlobal(j.spellForGlobal)
	if probe := variables.Probe(); probe != "" && err == nil {
		err = variables.Check(j.probe(s, probe))
	}
	if mended == "" || err != nil {
		return nil, err
	}
	return []byte(mended), nil
}

// spellForGlobal returns a register that is never allocated as clang takes it for a global variable, or else "".
func (j *job) spellForGlobal(register string) string {
	switch name, use := classifyRegister(j.target, register); {
	case use != neverAllocated:
		return ""
	case j.target.Name == "x86_64" && name == "sp":
		return "rsp"
	case j.target.Name == "powerpc" && name == "sp":
		return "r1"
	case j.target.Name == "x86_64":
		return name
	}
	return register
}

// Macros may hide either half of a declaration, so a text is searched for both.
var (
	labelledRegister = regexp.MustCompile(`^register\s[\w\s*#\\]*(?:\(\s*"|(?i:asm)|\([\w\s*,]*\)[\w\s*(),#\\]*(?i:asm))`)
	registerLabel    = regexp.MustCompile(`^asm_*\s*\(\s*(?:"[%$]?(?:[a-z]*\d+[a-z]?|[er]?[a-z]{2})"|#?\s*\w+)\s*\)`)
)

// mayNameRegister reports whether a text, preprocessed or not, has what may declare a variable in a register.
func mayNameRegister(text []byte) bool {
	return hasMatch(text, "register", labelledRegister) || hasMatch(text, "asm", registerLabel)
}

// hasMatch tries a pattern only where its first word stands, which is many times as fast as a search.
func hasMatch(text []byte, word string, pattern *regexp.Regexp) bool {
	const longest = 256
	for at := bytes.Index(text, []byte(word)); at >= 0; at = bytes.Index(text, []byte(word)) {
		if pattern.Match(text[at:min(at+longest, len(text))]) {
			return true
		}
		text = text[at+len(word):]
	}
	return false
}
