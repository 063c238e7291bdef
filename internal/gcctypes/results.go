package gcctypes

// What the IR does not show of a function's types, which matters on the 68000.

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	resultType = regexp.MustCompile(`sret\(%(?:struct|union)\.([\w$]+)\)`)
	answer     = regexp.MustCompile(`(?m)^@__cmodel_result_([\w$]+) = [^\n]* i32 (-?\d+)`)
	prototype  = regexp.MustCompile(`(?m)^(?:declare|define) [^@\n]*@([\w$]+)\(.*?( #\d+.*)$`)
)

// Questions returns C, to follow the source, that asks which of the records that
// its IR returns gcc would hold as one number. It is empty if the IR's types tell.
func (u *Unit) Questions(ir []byte) string {
	var out strings.Builder
	asked := map[string]bool{}
	for _, match := range resultType.FindAllSubmatch(ir, -1) {
		name := string(match[1])
		if asked[name] || u.CPlusPlus || len(u.named[name]) != 1 || u.named[name][0].spelling == "" {
			continue
		}
		asked[name] = true
		r := u.named[name][0]
		q := question{Unit: u, sizes: []string{r.spelling}}
		if q.visit(r, "(*("+r.spelling+" *)0)"); !q.hidden || len(q.sizes) > maxParts {
			continue
		}
		fmt.Fprintf(&out, "const int __cmodel_result_%s = sizeof(%s) <= 8 && sizeof(%[2]s) > 0", name, r.spelling)
		if q.flexible {
			out.WriteString(" && 0")
		}
		for _, part := range q.sizes {
			fmt.Fprintf(&out, " && !(sizeof(%s) & (sizeof(%[1]s) - 1))", part)
		}
		fmt.Fprintf(&out, " ? (int)sizeof(%s) : -(int)sizeof(%[1]s);\n", r.spelling)
	}
	return out.String()
}

// maxParts is more than a record of 8 bytes is likely to have.
const maxParts = 1000

// A question gathers the parts of a record, each of which needs the size of a number.
type question struct {
	*Unit
	sizes []string
	// hidden says that the IR's type differs from C's.
	hidden, flexible bool
}

func (q *question) visit(r *record, path string) {
	q.hidden = q.hidden || r.union || len(r.aligns) > 0
	for _, m := range r.members {
		dcl := m.declarator()
		q.hidden = q.hidden || dcl.isBitField() || len(m.ownAligns()) > 0 || m.t.raised || q.at(dcl.name+2) == "0"
		switch {
		case dcl.isBitField(), len(q.sizes) > maxParts:
		case dcl.flexible:
			q.flexible = true
		case dcl.name < 0:
			q.sizes = append(q.sizes, q.spell(m.declaration))
			q.visit(m.defines, path)
		default:
			part := path + "." + q.at(dcl.name)
			if q.sizes = append(q.sizes, part); m.t.record != nil {
				q.visit(m.t.record, part+strings.Repeat("[0]", m.t.dimensions))
			}
		}
	}
}

// Answer gives each result that was asked about a type that tells: an integer or
// an array. The answers are the IR of the source and its questions.
func Answer(ir, answers []byte) []byte {
	types := map[string]string{}
	for _, match := range answer.FindAllSubmatch(answers, -1) {
		size, _ := strconv.Atoi(string(match[2]))
		if types[string(match[1])] = fmt.Sprintf("sret([%d x i8])", -size); size > 0 {
			types[string(match[1])] = fmt.Sprintf("sret(i%d)", 8*size)
		}
	}
	return resultType.ReplaceAllFunc(ir, func(old []byte) []byte {
		if t, ok := types[string(resultType.FindSubmatch(old)[1])]; ok {
			return []byte(t)
		}
		return old
	})
}

// MarkLongDoubles gives an attribute to each function of the IR whose declaration has a long double.
func (u *Unit) MarkLongDoubles(ir []byte) []byte {
	marked := map[string]bool{}
	var names []string
	found := false
	for i := 0; i < len(u.tokens); {
		next := u.after(i)
		switch text := u.at(i); {
		case text == "{" && u.at(i-2) == "extern":
			next = i + 1
		case text == ";", text == "{" && u.at(i-1) == ")":
			for _, name := range names {
				marked[name] = marked[name] || found
			}
			names, found = names[:0], false
		case text == "=":
			next = u.endOfDeclarator(i, false)
		case isWord(text) && u.at(i+1) == "(":
			names = append(names, text)
		default:
			found = found || u.hasLongDouble(span{i, next})
		}
		i = next
	}
	return prototype.ReplaceAllFunc(ir, func(line []byte) []byte {
		at := prototype.FindSubmatchIndex(line)
		if !marked[string(line[at[2]:at[3]])] {
			return line
		}
		return slices.Concat(line[:at[4]], []byte(` "cmodel-long-double"`), line[at[4]:])
	})
}

func (u *Unit) hasLongDouble(s span) bool {
	for i := s.from; i < s.to; i++ {
		name := u.at(i)
		if recordWords[u.at(i-1)] {
			name = "tag " + name
		}
		if u.lookUp(name).longDouble || name == "double" && (u.at(i-1) == "long" || u.at(i+1) == "long") {
			return true
		}
	}
	return false
}
