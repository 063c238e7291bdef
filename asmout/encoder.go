package asmout

// This file turns a function into bytes. Text goes through it too, since the
// reach of branches, the addends of anchored members and the site table all
// depend on where each instruction lands.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// Encoder makes fragments, on one goroutine at a time.
type Encoder struct {
	w   *Writer
	cpu *isa.CPU
	f   *isa.Func
	err error

	// rungs holds, for each branch and dispatch in turn, how far it has climbed.
	rungs []uint8
	draft
	// runs say where in firstCode, the code of the first round, later rounds find the function's own instructions.
	runs      []run
	firstCode []byte
	// shortest says, of each instruction that names a label, that it is the first form of a branch.
	shortest []bool
	recent   recentEncodings

	built, waiting []isa.Inst
	waitingChoice  int32
	relocs         []reloc
	pointers       []isa.Target
	pointerOf      map[isa.Target]uint32
	text, scratch  []byte
	actions        map[action]uint32

	hiddenEncoding //lint:ignore U1000 private.Of reaches it.
	// named is nil without debug information.
	named []bool
}

// run is a row of instructions that are the same in every round. Only the last needs to be noted.
type run struct {
	insts, start, end uint32
	// These are the length of the last, and the offset of its field.
	length, field uint8
}

// draft is one attempt at laying out a function.
type draft struct {
	code    []byte
	labels  []label
	fixups  []fixup
	sites   []site
	tables  []inlineTable
	pads    []sitetab.Entry
	marks   []mark
	lines   []line // for Text only
	unwind  unwinder
	calls   callTracker
	offsets []uint32 // for debug information only
	choices int
	// These count the entries of runs and shortest that have been passed.
	runsDone, branchesDone int
	// inSlot says that the last instruction was a delayed branch to a label.
	inSlot bool
	// choice is the branch or dispatch being built, plus one.
	choice int32
	// recorded counts the members so far of the sites that the linker will see.
	recorded uint32
	// shrinks says that there will be some. slack is how much the padding so far may then grow.
	shrinks   bool
	slack     uint32
	alignLog2 uint8
	member    isa.Member
	loopDepth uint8
	// opaque says that inline assembly has made the positions mere estimates.
	opaque bool
}

type label struct {
	at, recorded, slack uint32
	placed, used        bool
}

// fixup is a field that names a target.
type fixup struct {
	reloc
	// start and end bound the instruction.
	start, end uint32
	// label, if not zero, must be printed ahead of it.
	label           isa.Target
	member          isa.Member
	choice          int32
	recorded, slack uint32
	anchored, inAsm bool
	// resolved says that the field is filled, and needs no relocation.
	resolved bool
}

// reloc is a relocation that still has to be given a symbol of the file. For a
// label, offset counts from the start of the function.
type reloc struct {
	at     uint32
	target isa.Target
	offset int64
	// bias is the part of the addend that says nothing about the target.
	bias int32
	kind isa.Reloc
}

// mark is a symbol inside a function; with no symbol, the start or the end of a table.
type mark struct {
	symbol isa.Target
	at     uint32
}

// Fragment is a finished function.
type Fragment struct {
	symbol isa.Target
	// contents are code or text, and size that of the code.
	contents  []byte
	size      uint32
	alignLog2 uint8
	relocs    []reloc
	marks     []mark
	externs   []string
	constants []isa.Constant
	// tables has the entries of each jump table that needs pointers.
	tables [][]tableEntry
	// unwind holds the call frame instructions, if hasUnwind.
	unwind                      []byte
	records                     []record
	exceptions                  *exceptionTable
	hasUnwind, hasSites, opaque bool
	prefix                      []byte
	secondKey                   bool
	asm                         []string // its inline assembly, for Text only
	writer                      *Writer
}

type tableEntry struct {
	label isa.Target
	at    uint32
}

// NewEncoder returns an encoder for w. It is safe for concurrent use.
func (w *Writer) NewEncoder() *Encoder {
	return &Encoder{w: w, cpu: w.target.CPU, pointerOf: map[isa.Target]uint32{}, actions: map[action]uint32{}}
}

// Encode turns f into a fragment, which shares no memory with it. It lengthens
// the branches that do not reach their labels.
func (e *Encoder) Encode(f *isa.Func) (*Fragment, error) {
	sym := e.w.symbol(f.Symbol)
	if sym == nil || sym.Kind != isa.Code || !sym.Defined || sym.Alias != 0 {
		return nil, errors.New("a function's symbol must be code that the model defines")
	}
	e.f, e.err, e.rungs, e.named = f, nil, e.rungs[:0], private.Of(e).Named
	e.runs, e.shortest = e.runs[:0], e.shortest[:0]
	e.reserve()
	for round := 0; ; round++ {
		if e.layOut(); e.err != nil || !e.resolve(round) {
			break
		}
		if round == 0 {
			e.code, e.firstCode = e.firstCode, e.code
		}
	}
	var fragment *Fragment
	if e.err == nil {
		fragment = e.finish()
	}
	if e.err != nil {
		return nil, fmt.Errorf("in %s: %w", sym.Name, e.err)
	}
	return fragment, nil
}

// reserve sizes the longest lists at once, since growing by append touches five times their memory.
func (e *Encoder) reserve() {
	if n := 2 * len(e.f.Blocks); cap(e.fixups) < n {
		e.fixups, e.runs, e.labels = make([]fixup, 0, 2*n), make([]run, 0, 2*n), make([]label, 0, n)
	}
}

func (e *Encoder) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *Encoder) here() uint32 { return uint32(len(e.code)) }

func (e *Encoder) layOut() {
	e.draft = draft{
		code: e.code[:0], labels: e.labels[:0], fixups: e.fixups[:0], sites: e.sites[:0],
		tables: e.tables[:0], pads: e.pads[:0], marks: e.marks[:0], lines: e.lines[:0], unwind: e.unwind,
		calls: callTracker{returns: e.calls.returns[:0]}, offsets: e.offsets[:0],
	}
	e.waiting = e.waiting[:0]
	e.unwind.reset(e.w.dialect.Unwind)
	for i := range e.f.Sites {
		e.addSite(&e.f.Sites[i], false)
	}
	for i := range e.f.Blocks {
		for len(e.labels) <= e.f.Blocks[i].Label.Index() {
			e.labels = append(e.labels, label{})
		}
	}
	for i := range e.f.Blocks {
		block := &e.f.Blocks[i]
		e.loopDepth = block.LoopDepth
		if block.AlignLog2 > 0 {
			e.align(block)
		}
		e.place(block.Label, block.Symbol)
		for k := 0; k < len(block.Insts) && e.err == nil; {
			if e.named != nil {
				e.track()
			}
			if in := &block.Insts[k]; isConstant(in) && !e.inSlot {
				k += e.emitRun(block.Insts[k:])
			} else {
				e.assemble(in)
				k++
			}
		}
	}
	if e.named != nil {
		e.track()
	}
}

func (e *Encoder) place(l, symbol isa.Target) {
	if l != 0 {
		e.labels[l.Index()] = label{at: e.here(), recorded: e.recorded, slack: e.slack, placed: true}
	}
	if symbol != 0 {
		e.checkTarget(symbol)
		e.marks = append(e.marks, mark{symbol, e.here()})
	}
	if e.w.format == Text {
		e.lines = append(e.lines, line{kind: labelLine, Inst: isa.Inst{Target: l}, symbol: symbol})
	}
}

func (e *Encoder) assemble(in *isa.Inst) {
	switch {
	case in.Op >= isa.FirstOp:
		waited := len(e.waiting) > 0
		if in.Member != 0 || in.Target.Kind() != isa.LabelTarget || !e.branch(in) {
			e.emit(in)
		}
		e.inSlot = in.Target.Kind() == isa.LabelTarget && e.cpu.Ops[in.Op].Traits&isa.Delayed != 0
		if waited {
			e.emitWaiting()
		}
		if e.f.Exceptions.Personality != 0 {
			e.followCall(in)
		}
	case in.Op == isa.Asm:
		e.inlineAsm(in)
	case in.Op == isa.Dispatch:
		e.dispatch(in)
	case in.Op.IsUnwind():
		e.unwindRow(in)
	case in.Op != isa.Deleted:
		e.fail(errors.New("a copy has not been replaced by an instruction"))
	}
}

// isConstant reports whether in has the same bytes wherever it lands.
func isConstant(in *isa.Inst) bool {
	return in.Op >= isa.FirstOp && in.Target.Kind() != isa.LabelTarget
}

// emitRun emits the run that insts start with, and returns its length.
func (e *Encoder) emitRun(insts []isa.Inst) int {
	if e.runsDone == len(e.runs) {
		e.encodeRun(insts)
	} else {
		r := &e.runs[e.runsDone]
		e.code = append(e.code, e.firstCode[r.start:r.end]...)
	}
	if e.err != nil {
		return len(insts)
	}
	r := &e.runs[e.runsDone]
	last := &insts[r.insts-1]
	if e.runsDone++; r.insts > 1 {
		e.member = 0
	}
	e.note(last, e.here()-uint32(r.length), int(r.field))
	if e.f.Exceptions.Personality != 0 {
		e.followCall(last)
	}
	return int(r.insts)
}

func (e *Encoder) encodeRun(insts []isa.Inst) {
	if e.named != nil || e.w.format == Text || e.calls.delayed {
		insts = insts[:1]
	}
	code, start := e.code, e.here()
	for n := 1; ; n++ {
		in, before := &insts[n-1], len(code)
		var field int
		var err error
		if code, field, err = e.recent.encode(e.cpu, code, in); err != nil {
			e.fail(err)
			return
		}
		if uint32(in.Target)|uint32(in.Member)|in.Effects != 0 || n == len(insts) || !isConstant(&insts[n]) {
			e.code = code
			e.runs = append(e.runs, run{uint32(n), start, e.here(), uint8(len(code) - before), uint8(field)})
			return
		}
	}
}

func (e *Encoder) emit(in *isa.Inst) {
	start := e.here()
	code, field, err := e.recent.encode(e.cpu, e.code, in)
	if err != nil {
		e.fail(err)
		return
	}
	e.code = code
	e.note(in, start, field)
}

// note records what the instruction just emitted belongs to, and what it names.
func (e *Encoder) note(in *isa.Inst, start uint32, field int) {
	if in.Member != 0 {
		e.addMember(in, start)
	}
	e.member = in.Member
	if e.w.format == Text {
		e.lines = append(e.lines, line{Inst: *in, fixup: int32(len(e.fixups))})
	}
	if in.Target == 0 {
		return
	}
	kind := e.cpu.RelocOf(in)
	info := e.cpu.Relocs.Lookup(kind)
	if kind == 0 || info == nil || int(start)+field+int(info.Field.Size) > len(e.code) {
		e.fail(fmt.Errorf("%s has a target, but no relocation that suits it", e.cpu.Ops[in.Op].Name))
		return
	}
	e.checkTarget(in.Target)
	at, target := start+uint32(field), in.Target
	if info.To == isa.ToGOT {
		target = e.f.Extern(elffile.GOTSymbol)
	}
	e.fixups = append(e.fixups, fixup{
		reloc: reloc{at: at, target: target, offset: in.Imm, bias: info.LeadAt(int(e.here() - at)), kind: kind},
		start: start, end: e.here(), member: in.Member, choice: e.choice, recorded: e.recorded, slack: e.slack,
		anchored: in.Flags&isa.Anchored != 0 && in.Member != 0,
	})
}

func (e *Encoder) checkTarget(t isa.Target) {
	counts := [...]int{
		isa.SymbolTarget: len(e.w.symbols), isa.ExternTarget: len(e.f.Externs), isa.LabelTarget: len(e.labels),
		isa.ConstantTarget: len(e.f.Constants), isa.TableTarget: len(e.f.Tables), 7: 0,
	}
	if t.Index() >= counts[t.Kind()] {
		e.fail(fmt.Errorf("target %d of kind %d does not exist", t.Index(), t.Kind()))
	}
}

// labelAt returns the position of a label.
func (e *Encoder) labelAt(t isa.Target) label {
	if t.Kind() != isa.LabelTarget || t.Index() >= len(e.labels) || !e.labels[t.Index()].placed {
		e.fail(fmt.Errorf("no block has label %d", t.Index()))
		return label{}
	}
	return e.labels[t.Index()]
}

func (e *Encoder) finish() *Fragment {
	f := e.f
	fragment := &Fragment{
		writer: e.w, symbol: f.Symbol, size: e.here(), alignLog2: e.alignLog2, opaque: e.opaque,
		marks: cloned(e.marks), externs: cloned(f.Externs), constants: cloned(f.Constants),
		hasUnwind: f.Unwind && e.w.dialect.Unwind != nil, secondKey: f.SecondKey,
		prefix: cloned(f.Prefix),
	}
	if e.w.format == Text {
		fragment.asm = cloned(f.Asm)
	}
	for i := range fragment.constants {
		fragment.constants[i].Bytes = slices.Clone(f.Constants[i].Bytes)
	}
	for i := range e.fixups {
		if t := e.fixups[i].target; t.Kind() == isa.TableTarget {
			e.addPointerTable(fragment, t.Index())
		}
	}
	if e.named != nil {
		e.describeCode(fragment.hasUnwind)
	}
	fragment.exceptions = e.exceptionTable(fragment.hasUnwind)
	if !e.w.model.Options.NoRelax {
		e.describe(fragment)
	}
	if e.w.format == Text {
		fragment.contents = cloned(e.print(fragment))
		return fragment
	}
	fragment.contents, fragment.unwind, fragment.relocs = cloned(e.code), cloned(e.unwind.program), cloned(e.relocations())
	return fragment
}

func (e *Encoder) relocations() []reloc {
	if e.w.dialect.ImplicitAddends {
		// An upper half finds the rest of its addend in the relocation that follows it.
		// That goes by the parts of a site, since a delay slot may hold the first part behind the others.
		slices.SortStableFunc(e.fixups, func(a, b fixup) int { return int(a.member) - int(b.member) })
	}
	e.relocs = e.relocs[:0]
	for i := range e.fixups {
		if !e.fixups[i].resolved {
			e.relocs = append(e.relocs, e.fixups[i].reloc)
		}
	}
	return e.relocs
}

// cloned is slices.Clone, but keeps no hold on the memory of an empty slice.
func cloned[T any](s []T) []T { return append([]T(nil), s...) }

// formOf returns the form of a member's site.
func (e *Encoder) formOf(m isa.Member) *models.Form { return e.w.target.Form(&e.sites[m.Site()].Site) }
