package gcctypes

// To gcc, a local variable in a named register holds what the register does, also before it is assigned. To clang
// it is an ordinary variable, save as an operand of assembly. A global one is read as gcc reads it.

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Registers is a preprocessed source, read for its local variables that name a register and have no initialiser.
type Registers struct {
	*Unit
	locals []local
}

type local struct {
	register string
	// name is the variable's, and label the asm behind it.
	name, label int
	// statement is the declaration, scope what follows it in its block, and outer the start of the function.
	statement, scope span
	outer            int
}

var asmWords = set("asm __asm __asm__")

// ReadRegisters takes any text.
func ReadRegisters(text []byte, o Options) Registers {
	r := Registers{Unit: &Unit{Options: o, text: string(text), tokens: tokenize(string(text)), edits: map[int]*edit{}}}
	for i, outer := 0, 0; i < len(r.tokens); {
		next := r.after(i)
		switch word := r.at(i); {
		case word == "{" && r.opensNamespace(i):
			next, outer = i+1, i+1
		case word == "{":
			if r.readBlock(i, outer); r.at(i-1) == ")" || r.at(i-1) == ";" {
				outer = next
			}
		case word == "(":
			r.readBlock(i, outer) // it may hold a lambda
			if body := r.oldStyleBody(next); body > 0 {
				next = body
			}
		case word == ";", word == "}":
			outer = next
		}
		i = next
	}
	return r
}

func (u *Unit) opensNamespace(brace int) bool {
	i := brace - 1
	for isWord(u.at(i)) && u.at(i) != "namespace" || u.at(i) == "::" {
		i--
	}
	return u.at(brace-2) == "extern" || u.CPlusPlus && u.at(i) == "namespace"
}

// oldStyleBody returns the brace behind the declarations of parameters that start at i, or zero if none do.
func (u *Unit) oldStyleBody(i int) int {
	if u.CPlusPlus || !isWord(u.at(i)) || u.isAttribute(i) || asmWords[u.at(i)] {
		return 0
	}
	for i < len(u.tokens) && u.at(i) != "{" {
		i = u.after(i)
	}
	if u.at(i-1) != ";" {
		return 0
	}
	return i
}

func (r *Registers) readBlock(open, outer int) {
	block, start, isRegister := r.inside(open), open+1, false
	for i := block.from; i < block.to; i = r.after(i) {
		switch word := r.at(i); {
		case word == "{", word == "(":
			if r.readBlock(i, outer); word == "{" && !isRegister {
				start = r.after(i)
			}
		case word == ";", word == ":" && !isRegister:
			start, isRegister = i+1, false
		case word == "register":
			isRegister = true
		case isRegister && asmWords[word] && r.at(i+1) == "(":
			end := r.attributes(r.after(i+1), new(attributes))
			if r.at(end) != ";" && r.at(end) != "," {
				continue
			}
			dcl := r.lastDeclarator(start, i)
			register := strings.NewReplacer(`"`, "", " ", "").Replace(r.render(r.inside(i + 1)))
			r.locals = append(r.locals, local{register, dcl, i, span{start, end + 1}, span{end, block.to}, outer})
		}
	}
}

// lastDeclarator returns the name that is declared just ahead of a label: the last word outside parameters.
func (u *Unit) lastDeclarator(from, label int) (name int) {
	for i := from; i < label; {
		switch {
		case u.at(i) == "(" && u.at(i+1) == "*":
			i++
		case isWord(u.at(i)) && !u.isAttribute(i):
			name, i = i, i+1
		default:
			i = u.after(i)
		}
	}
	return name
}

// uses returns the tokens in a variable's scope that have its name, but for those of members and of operands.
func (r Registers) uses(v local) (uses []int) {
	for i := v.scope.from; i < v.scope.to; i++ {
		isMember := r.at(i-1) == "." || r.at(i-1) == "::" || r.at(i-2)+r.at(i-1) == "->" && r.at(i-3) != "-"
		namesOperand := r.at(i-1) == "[" && strings.HasPrefix(r.at(i+2), `"`)
		if r.at(i) == r.at(v.name) && !isMember && !namesOperand {
			uses = append(uses, i)
		}
	}
	return uses
}

// constraintOf returns that of an operand of assembly that is just one name, or else "".
func (u *Unit) constraintOf(name int) string {
	from, to := name-1, name+1
	for u.at(from) == "(" && u.at(to) == ")" {
		from, to = from-1, to+1
	}
	if to == name+1 || !strings.HasPrefix(u.at(from), `"`) {
		return ""
	}
	return u.at(from)
}

// MakeGlobal moves ahead of their functions the variables whose registers the compiler never allocates.
// For those, fixed returns the name that clang takes, and for others "". The text is empty if none has moved.
func (r *Registers) MakeGlobal(fixed func(register string) string) (string, error) {
	defer clear(r.edits)
	var others []local
	for _, v := range r.locals {
		register, uses := fixed(v.register), r.uses(v)
		if register == "" || uses == nil {
			others = append(others, v)
			continue
		}
		if r.hasComma(v.statement) {
			return "", fmt.Errorf("%v: %s reads the register %s only if it has a declaration to itself",
				r.placeOf(v.name), r.at(v.name), v.register)
		}
		name := fmt.Sprintf("%s_cmodel%d", r.at(v.name), v.name)
		for _, i := range append(uses, v.name) {
			r.edit(i).text = name
		}
		declaration := fmt.Sprintf(`%s __asm__("%s");`, r.render(span{v.statement.from, v.label}), register)
		r.edit(v.outer).before += r.placeOf(v.name).marker() + declaration + r.placeOf(v.outer).marker()
		for i := v.statement.from; i < v.statement.to-1; i++ {
			r.edit(i).text = ""
		}
	}
	if r.locals = others; !r.NeedsMending() {
		return "", nil
	}
	return r.Mended(), nil
}

func (u *Unit) hasComma(s span) bool {
	for i := s.from; i < s.to; i = u.after(i) {
		if u.at(i) == "," {
			return true
		}
	}
	return false
}

// Probe returns a text in which clang, under [ProbeFlags], objects to a read of a variable that was never assigned.
// It is empty if each plainly is. An input of assembly is no read: that is a way to keep a register from other use.
func (r Registers) Probe() string {
	defer clear(r.edits)
	const warn = "\n#pragma clang diagnostic error \"-Wuninitialized\""
	doubtful := false
	for _, v := range r.locals {
		for _, i := range r.uses(v) {
			constraint := r.constraintOf(i)
			if strings.ContainsAny(constraint, "=+") || strings.Contains(";{}", r.at(i-1)) && r.isAssignment(i+1) {
				break
			}
			if constraint != "" {
				r.edit(i).text = fmt.Sprintf("*(__typeof__(%s) *)0", r.at(i))
				continue
			}
			// clang looks only into functions that start with the warning on, and outside system headers.
			r.edit(v.outer).before = warn + place{file: probeFile}.marker()
			r.edit(i).before, doubtful = warn, true
			r.label(i)
		}
	}
	if !doubtful {
		return ""
	}
	return r.Mended()
}

func (u *Unit) isAssignment(i int) bool { return u.at(i) == "=" && u.at(i+1) != "=" }

var unassigned = regexp.MustCompile(`(?m)^` + probeFile + `:(\d+):.* variable '(.*)' is uninitialized when used here`)

// Check takes clang's messages about the probe. By the time of such a read, the register may hold anything.
func (r Registers) Check(messages string) error {
	for _, m := range unassigned.FindAllStringSubmatch(messages, -1) {
		at, _ := strconv.Atoi(m[1])
		for _, v := range r.locals {
			if name := r.at(v.name); name == m[2] && v.scope.from <= at && at < v.scope.to {
				return fmt.Errorf(`%v: %s is read before it is assigned, which does not read the register %s: `+
					`make it an output of assembly, as in asm volatile("" : "=r"(%[2]s))`, r.placeOf(at), name, v.register)
			}
		}
	}
	return nil
}
