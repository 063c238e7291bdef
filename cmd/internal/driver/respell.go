package driver

// What gcc takes for consoles and boards, and clang ignores or refuses: attributes, an operator new that never throws,
// and names of MIPS registers. No macro can stand in for them, so they are respelled in the preprocessed source.

import (
	"bytes"
	"fmt"
	"iter"
	"regexp"
	"strings"

	"github.com/cmodelgen/cmodel/internal/gcctypes"
	"github.com/cmodelgen/cmodel/models"
)

// annotated is an attribute that reaches cmodel as the IR attribute called name.
func annotated(name string) string { return `__annotate__("cmodel:` + name + `")` }

var (
	m68kAttributes = map[string]string{
		"interrupt":         annotated("interrupt"),
		"interrupt_handler": annotated("interrupt"),
		"interrupt_thread":  annotated("interrupt_thread"),
	}
	h8Attributes = map[string]string{
		"interrupt":         annotated("interrupt"),
		"interrupt_handler": annotated("interrupt"),
		"monitor":           annotated("monitor"),
		"saveall":           annotated("saveall"),
		"eightbit_data":     `__section__(".eight")`,
		"tiny_data":         `__section__(".tiny")`,
	}
	mipsAttributes = map[string]string{
		"aligned":                    "__aligned__(8)", // clang would take 16
		"keep_interrupts_masked":     "__used__",       // every handler does
		"use_shadow_register_set":    annotated("use_shadow_register_set"),
		"use_debug_exception_return": annotated("use_debug_exception_return"),
	}
	powerpcAttributes = map[string]string{"interrupt": annotated("interrupt"), "interrupt_handler": annotated("interrupt")}

	gccAttributes = map[string]map[string]string{
		"m68k": m68kAttributes, "h8300h": h8Attributes, "h8300s": h8Attributes,
		"mips": mipsAttributes, "mipsel": mipsAttributes, "powerpc": powerpcAttributes,
	}
)

// tokens returns those of text and where they start, behind an empty one.
func tokens(text []byte) (words []string, starts []int) {
	words, starts = []string{""}, []int{0}
	for start, word := range gcctypes.Lex(string(text)) {
		if word[0] != '#' {
			words, starts = append(words, word), append(starts, start)
		}
	}
	return words, starts
}

var withoutArguments = regexp.MustCompile(`^\w+\s*[^\w\s(]`)

// respell replaces the attributes in text that have a spelling and no arguments. It returns nil if there are none.
func respell(text []byte, spellings map[string]string) (out []byte) {
	mentioned := false
	for name := range spellings {
		mentioned = mentioned || hasMatch(text, name, withoutArguments)
	}
	if !mentioned {
		return nil
	}
	words, starts := tokens(text)
	// depth counts the brackets that are open in a list of attributes, whose names stand inside two.
	depth, copied := 0, 0
	for i := 1; i+1 < len(words); i++ {
		switch word := words[i]; {
		case depth == 0 && (word == "(" && strings.Trim(words[i-1], "_") == "attribute" && words[i-1][0] == '_' ||
			word == "[" && words[i+1] == "["):
			depth = 1
		case depth == 0:
		case word == "(" || word == "[":
			depth++
		case word == ")" || word == "]":
			depth--
		case depth == 2 && words[i+1] != "(" && spellings[strings.Trim(word, "_")] != "":
			spelling, start := spellings[strings.Trim(word, "_")], starts[i]
			if words[i-1] == "::" && strings.HasPrefix(spelling, "__annotate__") {
				spelling, start = "_Clang::"+spelling, starts[i-2]
			}
			out = append(append(out, text[copied:start]...), spelling...)
			copied = starts[i] + len(word)
		}
	}
	if out == nil {
		return nil
	}
	return append(out, text[copied:]...)
}

// neverThrows matches a declaration of the plain operator new that says so.
var neverThrows = regexp.MustCompile(`^operator\s+new\s*(?:\[\s*\]\s*)?\([^(),]*\)\s*` +
	`(noexcept\b(?:\s*\(\s*true\s*\))?|throw\s*\(\s*\))`)

// allowThrow blanks the noexcept of the global operator new, which gcc takes and clang refuses.
// It returns nil if there is none.
func allowThrow(text []byte) (out []byte) {
	if !bytes.Contains(text, []byte("operator new")) {
		return nil
	}
	for at := range atFileScope(text, "operator") {
		if match := neverThrows.FindSubmatchIndex(text[at:]); match != nil {
			if out == nil {
				out = bytes.Clone(text)
			}
			copy(out[at+match[2]:], bytes.Repeat([]byte(" "), match[3]-match[2]))
		}
	}
	return out
}

// atFileScope yields the places of a word that stands behind no ::, and in no braces but those of a linkage.
func atFileScope(text []byte, wanted string) iter.Seq[int] {
	return func(yield func(int) bool) {
		words, starts := tokens(text)
		depth := 0
		for i, word := range words {
			switch {
			case word == "{" && (depth > 0 || !strings.HasPrefix(words[i-1], `"C`)):
				depth++
			case word == "}":
				depth = max(depth-1, 0)
			case word == wanted && depth == 0 && words[i-1] != "::" && !yield(starts[i]):
				return
			}
		}
	}
}

// respellRegisters turns names such as "$t0", among the operands and clobbers of MIPS assembly, into
// those that clang takes. It returns nil if there are none.
func respellRegisters(text []byte, t *models.Target) (out []byte) {
	if !strings.HasPrefix(t.Name, "mips") || !bytes.Contains(text, []byte(`"$`)) {
		return nil
	}
	spellings := map[string]string{`"$hi"`: `"hi"`, `"$lo"`: `"lo"`, `"$s8"`: `"$30"`}
	for number, name := range strings.Fields(mipsRegisters) {
		spellings[`"$`+name+`"`] = fmt.Sprintf(`"$%d"`, number)
	}
	words, starts := tokens(text)
	inAsm, depth, copied := false, 0, 0
	for i, word := range words {
		switch {
		case word == "asm" || word == "__asm" || word == "__asm__":
			inAsm, depth = true, 0
		case !inAsm:
		case word == "(":
			depth++
		case word == ")":
			depth--
			inAsm = depth > 0
		case depth == 1 && spellings[word] != "":
			out, copied = append(append(out, text[copied:starts[i]]...), spellings[word]...), starts[i]+len(word)
		}
	}
	if out == nil {
		return nil
	}
	return append(out, text[copied:]...)
}

// mipsRegisters are in the order of their numbers. clang knows $sp and $fp.
const mipsRegisters = "zero at v0 v1 a0 a1 a2 a3 t0 t1 t2 t3 t4 t5 t6 t7 s0 s1 s2 s3 s4 s5 s6 s7 t8 t9 k0 k1 gp 29 30 ra"
