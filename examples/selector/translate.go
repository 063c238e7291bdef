package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

const entryName = "calculate.entry"

// symbols returns the one function, and a word of memory for each variable.
func symbols(source string) []isa.Symbol {
	list := []isa.Symbol{{Name: entryName, Kind: isa.Code, Defined: true, Align: 4}}
	for word := range strings.FieldsSeq(source) {
		if name, stores := strings.CutPrefix(word, "="); stores && find(list, name) == 0 {
			list = append(list, isa.Symbol{Name: name, Binding: isa.Local, Defined: true, Size: 4, Align: 4})
		}
	}
	return list
}

// find returns zero if no variable has the name.
func find(list []isa.Symbol, name string) isa.Target {
	if i := slices.IndexFunc(list, func(s isa.Symbol) bool { return s.Name == name }); i > 0 {
		return isa.SymbolTarget.At(i)
	}
	return 0
}

// translate keeps the stack of values in registers.
func (m *machine) translate(source string, model *models.Model) (f *isa.Func, err error) {
	f = &isa.Func{Symbol: isa.SymbolTarget.At(0)}
	var code []isa.Inst
	depth := 0
	for word := range strings.FieldsSeq(source) {
		name, stores := strings.CutPrefix(word, "=")
		number, notNumber := strconv.ParseUint(word, 10, 15)
		variable := find(model.Symbols, name)
		if variable != 0 {
			// The model knows how to reach it, and marks the site for the linker.
			if code, err = model.Expand(code, f, models.Address, isa.Inst{R: [4]isa.Reg{m.pointer}, Target: variable}); err != nil {
				return nil, err
			}
		}
		switch operation, isOperator := m.operators[word]; {
		case isOperator && depth >= 2:
			depth--
			code = append(code, operation(m.stack[depth-1], m.stack[depth]))
		case stores && depth >= 1:
			depth--
			code = append(code, m.store(m.stack[depth]))
		case isOperator || stores:
			return nil, fmt.Errorf("%s: too few values", word)
		case depth == len(m.stack):
			return nil, fmt.Errorf("%s: more than %d values", word, depth)
		case variable != 0:
			code, depth = append(code, m.load(m.stack[depth])), depth+1
		case notNumber == nil:
			code, depth = append(code, m.constant(m.stack[depth], int64(number))), depth+1
		default:
			return nil, fmt.Errorf("%s is neither a variable nor a number below 32768", word)
		}
	}
	if depth != 1 {
		return nil, errors.New("the source must leave one value")
	}
	f.Blocks = []isa.Block{{Label: isa.LabelTarget.At(0), Insts: append(code, m.exit...)}}
	return f, nil
}
