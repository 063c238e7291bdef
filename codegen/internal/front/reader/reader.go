// Package reader reads LLVM IR text.
//
// There is no syntax tree. [Read] finds the top-level entities, stepping over
// function bodies at the speed of a byte search, and parses the rest. A body is
// parsed when a worker loads it, straight into the builder.
package reader

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/cmodelgen/cmodel/codegen/internal/debug/di"
	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// file is a module's text and its tables. Loaders share it, and only read it.
type file struct {
	path, text string
	m          *build.Module
	types      map[name]*namedType
	globals    map[name]*build.Global
	groups     map[uint64]*build.FuncAttrs
	comdats    map[name]string
	// nodes has the offsets of the metadata that may matter.
	nodes  map[uint64]int
	labels map[labelKey]isa.Target
	// labelMentions waits for findLabelWords.
	labelMentions func() []int
	// taken lists the blocks of each function that have a symbol.
	taken  map[*build.Global][]takenBlock
	bodies []body
	debug  debugText
	// debugNodes are filled once debug information is wanted.
	debugNodes []di.Node
}

// Read reads the module in text, which must not change while the module is in use.
func Read(fileName string, text []byte, cfg build.Config) (*ir.Module, error) {
	f := &file{path: fileName, text: strings.TrimPrefix(unsafe.String(unsafe.SliceData(text), len(text)), "\ufeff")}
	if len(text) >= math.MaxInt32 {
		return nil, f.errorAt(-1, 0, "IR text must be under 2 GiB")
	}
	if mishap := recognize(f.text); mishap != "" {
		return nil, f.errorAt(-1, 0, mishap)
	}
	// The search runs ahead of the outline, and so also takes the page faults of a mapped file.
	f.labelMentions = sync.OnceValue(func() []int { return findLabelWords(f.text) })
	go f.labelMentions()
	defer f.labelMentions()

	p := f.newParser()
	var (
		module *ir.Module
		err    error
	)
	fault := build.Catch(func() {
		o := p.outline()
		if o.header.Target, err = cfg.Target(o.header.Triple, o.header.OwnLayout); err == nil {
			module = p.module(o)
		}
	})
	if fault != nil {
		return nil, p.report(-1, fault)
	}
	return module, err
}

// NewLoader implements [ir.Source].
func (f *file) NewLoader() ir.Loader {
	p := f.newParser()
	p.b = f.m.NewBuilder(p.spell)
	return p
}

// Errorf implements [ir.Source].
func (f *file) Errorf(fn int, pos ir.Pos, format string, args ...any) error {
	if pos == 0 && fn >= 0 {
		pos = f.bodies[fn].global.Pos
	}
	return f.errorAt(fn, pos, fmt.Sprintf(format, args...))
}

// A position is an offset in the text, plus one.
func posOf(offset int) ir.Pos { return ir.Pos(offset + 1) }

func (f *file) errorAt(fn int, pos ir.Pos, message string) *ir.Error {
	e := &ir.Error{File: f.path, Message: message}
	if fn >= 0 {
		e.Function = strings.Clone(f.bodies[fn].global.Name)
	}
	if pos == 0 {
		return e
	}
	offset := min(int(pos-1), len(strings.TrimRight(f.text, " \t\r\n")))
	start := strings.LastIndexByte(f.text[:offset], '\n') + 1
	before, after := f.text[start:offset], f.text[offset:lineEnd(f.text, offset)]
	e.Line, e.Column = strings.Count(f.text[:start], "\n")+1, utf8.RuneCountInString(before)+1
	// One line may hold an initialiser of megabytes.
	const context = 200
	if len(before) > context {
		before = "…" + before[len(before)-context:]
	}
	if len(after) > context {
		after = after[:context] + "…"
	}
	e.Text = strings.Clone(strings.Map(printable, strings.TrimRight(before+after, "\r")))
	return e
}

func printable(r rune) rune {
	if r < ' ' && r != '\t' || r == 0x7f {
		return utf8.RuneError
	}
	return r
}

// parser reads one part of a file at a time.
type parser struct {
	scanner
	*file
	b *build.Builder
	// start is where the instruction or entity in hand begins.
	start int
	depth int
	// spelled has the composite types that this parser has met, by their text.
	spelled map[string]*build.Type
	// functions has function types by their result and their parameters.
	functions map[[2]*build.Type]*build.Type
	// defining says that named types are still being worked out.
	defining bool
	// constant says that the value in hand must be a constant.
	constant bool

	// idleAttachment is the text of the last one that meant nothing, from its comma up to its node's number.
	idleAttachment string
	// keywords has those of parameters that have been met lately, by a hash.
	keywords [32]keyword

	locals localTable
	// These are stacks, or are reused from one instruction to the next.
	fields  []*build.Type
	values  []build.Value
	numbers []uint64
	cases   []build.Case
	pending build.Call
	bytes   []byte
	debugParser
}

func (f *file) newParser() *parser {
	return &parser{scanner: scanner{src: f.text}, file: f, spelled: map[string]*build.Type{}, functions: map[[2]*build.Type]*build.Type{}}
}

// begin moves to the instruction or entity at offset.
func (p *parser) begin(offset int) {
	p.seek(offset)
	p.start = p.at
}

func (p *parser) report(fn int, fault *build.Fault) error {
	if fault.Pos == 0 {
		fault.Pos = posOf(p.start)
	}
	return p.errorAt(fn, fault.Pos, fault.Message)
}

func (p *parser) descend() {
	p.depth++
	build.CheckNesting(p.depth)
}
