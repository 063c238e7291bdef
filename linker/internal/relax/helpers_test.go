package relax_test

import (
	"bytes"
	"debug/elf"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/internal/survey"
	"github.com/cmodelgen/cmodel/internal/target"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

// module is machine code that a test builds by hand.
type module struct {
	t       testing.TB
	target  *models.Target
	options models.Options
	symbols []isa.Symbol
	funcs   []*function
}

type function struct {
	isa.Func
	target *models.Target
}

func newModule(t testing.TB, name string) *module {
	target, err := models.Lookup(name)
	require.NoError(t, err)
	return &module{t: t, target: target, options: target.Defaults(models.Large)}
}

func (m *module) add(sym isa.Symbol) isa.Target {
	m.symbols = append(m.symbols, sym)
	return isa.SymbolTarget.At(len(m.symbols) - 1)
}

func (m *module) function(sym isa.Symbol) *function {
	sym.Kind, sym.Defined = isa.Code, true
	f := &function{isa.Func{Symbol: m.add(sym)}, m.target}
	f.block()
	m.funcs = append(m.funcs, f)
	return f
}

func (m *module) model() *models.Model {
	model, err := models.New(m.target, m.options, m.symbols)
	require.NoError(m.t, err)
	return model
}

func (m *module) write(format asmout.Format) []byte {
	w, err := asmout.NewWriter(m.model(), format, asmout.Module{})
	require.NoError(m.t, err)
	encoder, fragments := w.NewEncoder(), make([]*asmout.Fragment, len(m.funcs))
	for i, f := range m.funcs {
		fragments[i], err = encoder.Encode(&f.Func)
		require.NoError(m.t, err)
	}
	var out bytes.Buffer
	require.NoError(m.t, w.Write(&out, fragments))
	return out.Bytes()
}

func (f *function) block() { f.Blocks = append(f.Blocks, isa.Block{Label: label(len(f.Blocks))}) }

func label(n int) isa.Target { return isa.LabelTarget.At(n) }

func (f *function) emit(insts ...isa.Inst) {
	block := &f.Blocks[len(f.Blocks)-1]
	block.Insts = append(block.Insts, insts...)
}

func (f *function) nops(n int) {
	for range n {
		f.emit(target.Of(f.target).Nop)
	}
}

// site emits a form, with gap(part) nops behind each of its parts.
func (f *function) site(ladder, rung int, ref isa.Inst, gap func(part int) int) {
	insts := private.Of(f.target).Build(&f.target.Ladders[ladder].Forms[rung], nil, ref)
	for i, in := range insts {
		part := in.Member.Part()
		in.Member = isa.MemberOf(len(f.Sites), part)
		if f.emit(in); gap != nil && (i+1 == len(insts) || insts[i+1].Member.Part() != part) {
			f.nops(gap(part))
		}
	}
	f.Sites = append(f.Sites, isa.Site{Reference: ref, Ladder: uint8(ladder), Rung: uint8(rung)})
}

// refer emits the longest form of a ladder, for its example.
func (f *function) refer(name string, to isa.Target, gap func(part int) int) {
	for number, l := range f.target.Ladders {
		if l != nil && l.Name == name {
			ref := l.Example
			ref.Target = to
			f.site(number, len(l.Forms)-1, ref, gap)
			return
		}
	}
	panic("no ladder is called " + name)
}

type linked struct {
	*linker.Result
	Sites    []survey.Site
	warnings string
}

// link checks each site of the result, and takes a script if there is one.
func link(t testing.TB, script string, args []string, objects ...[]byte) (*linked, error) {
	var inputs []linker.Input
	for _, object := range objects {
		inputs = append(inputs, linker.Input{Name: "a.o", Data: object})
	}
	if args = append(args, "--verify"); script != "" {
		args = append(args, "-T", judge.WriteFile(t, "layout.ld", script))
	}
	opts, found := linker.Options{Args: args}, new(survey.Link)
	private.Of(&opts).Survey = found
	var warnings string
	opts.Warn = func(text string) { warnings += text + "\n" }
	result, err := linker.Link(t.Context(), inputs, opts)
	return &linked{result, found.Sites, warnings}, err
}

// mustLink wants the first attempt to succeed, since the second would hide a form that does not reach.
func mustLink(t testing.TB, script string, args []string, objects ...[]byte) *linked {
	result, err := link(t, script, args, objects...)
	require.NoError(t, err)
	require.NotContains(t, result.warnings, "linked without relaxation")
	return result
}

func open(t testing.TB, image []byte) *elf.File {
	file, err := elf.NewFile(bytes.NewReader(image))
	require.NoError(t, err)
	return file
}

func linkedAs(site survey.Site) string { return site.Ladder.Forms[site.Linked].Name }
