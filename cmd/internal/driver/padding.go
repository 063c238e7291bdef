package driver

// Small records with unnamed bit-fields, which clang passes otherwise than gcc on x86-64. Few sources
// have one, so each is compiled as it is while the question is asked, and again only if need be.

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
)

// emitIR returns the IR of a source in the form that args ask for.
func (j *job) emitIR(s source, product string, args ...string) ([]byte, error) {
	language := preprocessed[s.kind()]
	if !gccABIs[j.target.Name].countsPadding || language == "" {
		return j.translate(s, product, args...)
	}
	scratch, remove, err := cli.TemporaryFolder("cmodel-cc")
	if err != nil {
		return nil, err
	}
	defer remove()
	p := paddingJob{j, s, product, args, language, filepath.Join(scratch, "ir")}
	switch {
	case !s.canBeReadTwice():
		return p.fromPipe()
	case language == "cpp-output":
		return p.fromC()
	}
	return p.fromCPlusPlus()
}

func (s source) canBeReadTwice() bool {
	info, err := os.Stat(s.name)
	return err != nil || info.Mode().IsRegular()
}

type paddingJob struct {
	*job
	source   source
	product  string
	args     []string
	language string
	// file takes the IR while layouts go to the standard output.
	file string
}

func (p paddingJob) fromC() ([]byte, error) {
	dump, err := p.translateInto(p.file, p.source, p.product, slices.Concat(p.args, gcctypes.LayoutFlags)...)
	if err != nil {
		return nil, err
	}
	ir, err := os.ReadFile(p.file)
	if err != nil || !gcctypes.MayBePassedOtherwise(string(dump)) {
		return ir, err
	}
	text, err := p.preprocessQuietly()
	if err != nil {
		return nil, err
	}
	return p.mend(p.read(text), ir, string(dump))
}

// fromCPlusPlus asks the source, since clang prints every method along with the layout of a class.
func (p paddingJob) fromCPlusPlus() ([]byte, error) {
	var text []byte
	var padding gcctypes.Padding
	asked := make(chan error)
	go func() {
		var err error
		text, err = p.preprocessQuietly()
		padding = p.read(text)
		asked <- err
	}()
	ir, err := p.translate(p.source, p.product, p.args...)
	if errText := <-asked; err != nil || errText != nil || !padding.IsInSmallRecord() {
		return ir, cmp.Or(err, errText)
	}
	_, dump, err := p.compileText(string(text), io.Discard, "-w")
	if err != nil {
		return nil, err
	}
	return p.mend(padding, ir, dump)
}

func (p paddingJob) fromPipe() ([]byte, error) {
	text, err := p.preprocess(p.source, p.product)
	if err != nil {
		return nil, err
	}
	ir, dump, err := p.compileText(string(text), p.messages, macroWarnings...)
	if err != nil {
		return nil, err
	}
	return p.mend(p.read(text), ir, dump)
}

func (p paddingJob) read(text []byte) gcctypes.Padding {
	return gcctypes.ReadPadding(text, strings.HasPrefix(p.language, "c++"))
}

// preprocessQuietly leaves messages and side files to the run that compiles.
func (p paddingJob) preprocessQuietly() ([]byte, error) {
	quiet := *p.job
	quiet.messages = io.Discard
	return quiet.preprocess(p.source, p.product, "-w", "-MF", p.file+".d")
}

// mend returns ir, or the IR that must replace it.
func (p paddingJob) mend(padding gcctypes.Padding, ir []byte, dump string) ([]byte, error) {
	mend, err := padding.Mend(dump)
	if mend != nil {
		// Surplus initialisers are the sign that the union has taken a member's braces.
		strict := *p.job
		strict.frontEnd = slices.DeleteFunc(slices.Clone(p.frontEnd), func(flag string) bool {
			return flag == "-w" || strings.HasPrefix(flag, "-pedantic")
		})
		p.job = &strict
		ir, dump, err = p.compileText(mend.Text, io.Discard,
			"-Wno-everything", "-Wsystem-headers", "-Werror=excess-initializers")
		if err != nil {
			err = mend.Refusal
		} else {
			err = mend.Check(dump)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.source.name, err)
	}
	return ir, nil
}

// compileText returns the IR of a preprocessed source, and its layouts.
func (p paddingJob) compileText(text string, messages io.Writer, flags ...string) (ir []byte, dump string, err error) {
	names, err := p.sideFileFlags(p.source, p.product)
	if err != nil {
		return nil, "", err
	}
	reporting := *p.job
	reporting.messages = messages
	var out bytes.Buffer
	args := slices.Concat(names, p.args, flags, gcctypes.LayoutFlags, []string{"-o", p.file, "-x", p.language, "-"})
	if err := reporting.runFrontEnd(false, strings.NewReader(text), &out, args...); err != nil {
		return nil, "", err
	}
	ir, err = os.ReadFile(p.file)
	return ir, out.String(), err
}
