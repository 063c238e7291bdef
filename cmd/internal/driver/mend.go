package driver

// What clang reads otherwise than gcc on the CPUs whose layouts agree: local variables in named registers, and on
// x86-64 some small records. Few sources have any, so each is compiled as it is while the question is asked,
// and again only if need be.

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/gcctypes"
	"github.com/cmodelgen/cmodel/internal/object/bcfile"
)

// A translation is a source in C or C++ on its way to IR.
type translation struct {
	*job
	source  source
	product string
	// args ask for the form of the IR.
	args []string
	// scratch is a folder.
	scratch string

	// text is the preprocessed source with its mends so far, ir its IR, dump what clang prints of
	// its layouts, and records what has been read of it. Each is empty until it is needed.
	text, ir []byte
	dump     string
	records  gcctypes.Records
}

// emitIR returns the IR of a source in the form that args ask for.
func (j *job) emitIR(s source, product string, args ...string) ([]byte, error) {
	if preprocessed[s.kind()] == "" {
		return j.translate(s, product, args...)
	}
	scratch, remove, err := cli.TemporaryFolder("cmodel-cc")
	if err != nil {
		return nil, err
	}
	defer remove()
	t := translation{job: j, source: s, product: product, args: args, scratch: scratch}
	steps := []func() error{t.compileFirst, t.mendRegisters}
	if gccABIs[j.target.Name].ownClasses {
		steps = append(steps, t.mendFlexibleArrays, t.mendPadding)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return t.ir, nil
}

// compileFirst gives the user's messages. It leaves the text unless that is sure to name no register.
func (t *translation) compileFirst() (err error) {
	ownClasses := gccABIs[t.target.Name].ownClasses
	if ownClasses && t.source.isCXX() {
		// clang prints every method along with the layout of a class, so the source is asked.
		asked := make(chan error)
		go func() { asked <- t.readRecords() }()
		t.ir, err = t.translate(t.source, t.product, t.args...)
		return cmp.Or(err, <-asked)
	}
	listing := headerListing(t.scratch)
	if ownClasses {
		err = t.compileWithLayouts(t.job, t.source, listing.flags()...)
	} else {
		t.ir, err = t.translate(t.source, t.product, slices.Concat(t.args, listing.flags())...)
	}
	if err != nil {
		return err
	}
	if own, _ := t.source.read(); mayNameRegister(own) || listing.any(t.job, mayNameRegister) {
		return t.readText()
	}
	return nil
}

// compileWithLayouts has the IR go to a file, since the layouts take the standard output.
func (t *translation) compileWithLayouts(j *job, s source, flags ...string) error {
	file := filepath.Join(t.scratch, "ir")
	dump, err := j.translateInto(file, s, t.product, slices.Concat(t.args, flags, gcctypes.LayoutFlags)...)
	if err == nil {
		t.dump = string(dump)
		t.ir, err = os.ReadFile(file)
	}
	return err
}

// recompile takes a text in the source's place.
func (t *translation) recompile(j *job, text string, flags ...string) (err error) {
	t.text, t.dump, t.records = []byte(text), "", gcctypes.Records{}
	if s := t.source.withText(t.text); gccABIs[t.target.Name].ownClasses {
		err = t.compileWithLayouts(j, s, flags...)
	} else {
		t.ir, err = j.translate(s, t.product, slices.Concat(t.args, flags)...)
	}
	return err
}

// recompileStrictly fails on surplus initialisers, which are the sign that a mend has changed what braces mean.
func (t *translation) recompileStrictly(text string) error {
	return t.recompile(t.silent(), text, "-Wno-everything", "-Wsystem-headers", "-Werror=excess-initializers")
}

// silent returns the job for a run whose messages are not the user's, who has no say in them.
func (j *job) silent() *job {
	silent := j.withoutReports()
	silent.messages = io.Discard
	silent.frontEnd = slices.DeleteFunc(silent.frontEnd, func(flag string) bool {
		return flag == "-w" || strings.HasPrefix(flag, "-pedantic")
	})
	return silent
}

// probe returns what clang objects to in a preprocessed text that is meant to fail.
func (j *job) probe(s source, text string) string {
	var messages strings.Builder
	asking := j.silent()
	asking.messages = &messages
	args := slices.Concat(gcctypes.ProbeFlags, []string{"-x", preprocessed[s.kind()], "-"})
	_ = asking.runFrontEnd(false, strings.NewReader(text), io.Discard, args...)
	return messages.String()
}

// readText leaves messages and side files to the run that compiles.
func (t *translation) readText() (err error) {
	if t.text == nil {
		t.text, err = t.silent().preprocess(t.source, t.product, "-w", "-MF", filepath.Join(t.scratch, "rule"))
	}
	return err
}

func (t *translation) readRecords() error {
	err := t.readText()
	if err == nil && t.records.Unit == nil {
		t.records = gcctypes.ReadRecords(t.text, t.layoutOptions(t.source))
	}
	return err
}

func (t *translation) readLayouts() error {
	if t.dump != "" {
		return nil
	}
	return t.compileWithLayouts(t.silent(), t.source.withText(t.text), "-w")
}

func (t *translation) mendRegisters() error {
	mended, err := t.honourLocalRegisters(t.source, t.text)
	if mended == nil {
		return err
	}
	return t.recompile(t.withoutReports(), string(mended), "-w")
}

func (t *translation) mendFlexibleArrays() error {
	if !t.source.isCXX() && !gcctypes.HasSmallFlexible(t.dump) {
		return nil
	}
	if err := t.readRecords(); err != nil || t.source.isCXX() && !t.records.NamesSmallFlexible() {
		return err
	}
	ir, err := t.irText()
	if err != nil {
		return err
	}
	mend := t.records.Flexible(ir)
	if !mend.IsNeeded() {
		return nil
	}
	if err := t.readLayouts(); err != nil {
		return err
	}
	if mend.DropLarge(t.dump); !mend.IsNeeded() {
		return nil
	}
	text, err := mend.Mend(t.probe(t.source, mend.Probe()))
	if err != nil || t.recompileStrictly(text) != nil {
		return fmt.Errorf("%s: %w", t.source.name, mend.Refusal())
	}
	return nil
}

// irText has clang spell out bitcode, for the names of its types.
func (t *translation) irText() (string, error) {
	if !bcfile.Is(t.ir) {
		return string(t.ir), nil
	}
	var text strings.Builder
	args := strings.Fields("-w -S -emit-llvm -Xclang -disable-llvm-passes -o - -x ir -")
	err := clang.run(bytes.NewReader(t.ir), &text, slices.Concat(t.targetFlags(false), args)...)
	return text.String(), err
}

func (t *translation) mendPadding() error {
	if !t.source.isCXX() && !gcctypes.MayBePassedOtherwise(t.dump) {
		return nil
	}
	if err := t.readRecords(); err != nil || t.source.isCXX() && !t.records.HasSmallPadded() {
		return err
	}
	if err := t.readLayouts(); err != nil {
		return err
	}
	mend, err := t.records.Padding(t.dump)
	switch {
	case mend == nil:
	case t.recompileStrictly(mend.Text) != nil:
		err = mend.Refusal
	default:
		err = mend.Check(t.dump)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", t.source.name, err)
	}
	return nil
}
