package driver

// Assembly. cmodel's own assembler comes first, and GNU as, if it is there, takes what that refuses.

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/assembler"
	"github.com/cmodelgen/cmodel/internal/cli"
)

type assemblerChoice uint8

const (
	eitherAssembler assemblerChoice = iota
	ownAssembler
	gnuAssembler
)

func (j *job) chosenAssembler() (choice assemblerChoice) {
	for _, flag := range j.frontEnd {
		switch flag {
		case "-fintegrated-as", "-integrated-as":
			choice = ownAssembler
		case "-fno-integrated-as", "-no-integrated-as":
			choice = gnuAssembler
		}
	}
	return choice
}

// assemblerFlags are the options of GNU as that the command line gives or implies.
func (j *job) assemblerFlags() (flags []string) {
	isMIPS := strings.HasPrefix(j.target.Name, "mips")
	for i, flag := range j.frontEnd {
		list, forAssembler := strings.CutPrefix(flag, "-Wa,")
		switch {
		case forAssembler:
			flags = append(flags, strings.Split(list, ",")...)
		case strings.HasPrefix(flag, "-I"), i > 0 && j.frontEnd[i-1] == "-Xassembler":
			flags = append(flags, flag)
		case isMIPS && (flag == "-msoft-float" || hasPrefixIn(flag, "-march= -mips1 -mips2 -mips3")):
			flags = append(flags, flag)
		}
	}
	return flags
}

func (j *job) assemblerOptions() asmout.AssemblerOptions {
	o := asmout.AssemblerOptions{Flags: j.assemblerFlags(), ReadFile: os.ReadFile}
	if j.isLaterM68k {
		// A later CPU runs all that our assembler takes. Only GNU as needs to hear of it.
		o.Flags = slices.DeleteFunc(o.Flags, func(flag string) bool { return hasPrefixIn(flag, "-m68 -mcpu32") })
	}
	if !j.has("-w") {
		o.Warn = j.Warn
	}
	return o
}

// assemble makes the object of a source in assembly.
func (j *job) assemble(name string, text []byte) ([]byte, error) {
	if j.chosenAssembler() == gnuAssembler {
		return j.insteadOf(nil, text)
	}
	opts := cmodel.Options{Target: j.target.Name, Output: cmodel.Object, Code: j.code}
	if opts.Code.Assembler = j.assemblerOptions(); !slices.Contains(j.target.CPUs(), opts.Code.CPU) {
		opts.Code.CPU = ""
	}
	if j.describesSource() {
		opts.Code.Assembler.Flags = append(opts.Code.Assembler.Flags, "-g")
	}
	var object bytes.Buffer
	err := cmodel.Assemble(context.Background(), &object, name, text, opts)
	if err != nil && j.mayFallBack(err) {
		return j.insteadOf(err, text)
	}
	return object.Bytes(), err
}

var debugLevel = regexp.MustCompile(`^-g(gdb|dwarf(-\d)?|line-tables-only)?\d?$`)

func (j *job) describesSource() (describes bool) {
	for _, flag := range j.frontEnd {
		if debugLevel.MatchString(flag) {
			describes = !strings.HasSuffix(flag, "0")
		}
	}
	return describes
}

func isFaultInAssembly(err error) bool {
	fault, ok := errors.AsType[*codegen.Error](err)
	return ok && strings.HasPrefix(fault.Message, assembler.InAssembly)
}

func (j *job) mayFallBack(refusal error) bool {
	return j.chosenAssembler() == eitherAssembler && !strings.Contains(refusal.Error(), assembler.PastLimit)
}

// insteadOf has GNU as assemble a text. If it cannot either, a refusal of our own stands.
func (j *job) insteadOf(refusal error, text []byte) ([]byte, error) {
	scratch, remove, err := cli.TemporaryFolder("cmodel-as")
	if err != nil {
		return nil, err
	}
	defer remove()
	chain, object := j.toolchain(), filepath.Join(scratch, "text.o")
	if j.isLaterM68k {
		text = bytes.Replace(text, []byte("\t.cpu\t68000\n"), []byte("\n"), 1)
	}
	var messages bytes.Buffer
	args := slices.Concat(chain.asFlags, j.assemblerFlags(), []string{"-o", object})
	err = chain.assembler().runReporting(bytes.NewReader(text), os.Stdout, &messages, args...)
	if err != nil && refusal != nil {
		return nil, refusal
	}
	if j.messages.Write(messages.Bytes()); err != nil {
		return nil, err
	}
	return os.ReadFile(object)
}

// locateInSource moves a fault in inline assembly to its line in the source, which only debug information tells.
func (j *job) locateInSource(err error, s source, product string) error {
	quiet := j.silent().withFlags("-w", "-gline-tables-only", "-fintegrated-as")
	text, _ := quiet.translateToIR(s, product)
	_, again := quiet.generate(s.name, text, asmout.Object)
	fault, ok := errors.AsType[*codegen.Error](again)
	lines := bytes.Split(text, []byte("\n"))
	if !ok || !isFaultInAssembly(again) || fault.Line <= 0 || fault.Line > len(lines) {
		return err
	}
	// field returns a field of a line, and node the line that defines the node in a field.
	field := func(line []byte, pattern string) string {
		if match := regexp.MustCompile(pattern).FindSubmatch(line); match != nil {
			return string(match[1])
		}
		return ""
	}
	node := func(line []byte, name string) []byte {
		return []byte(field(text, `(?m)^(!`+field(line, name+` !(\d+)`)+` = .*)`))
	}
	location := node(lines[fault.Line-1], "!dbg")
	file := field(node(node(location, "scope:"), "file:"), `filename: "([^"]*)"`)
	located := codegen.Error{File: cmp.Or(file, s.name), Message: fault.Message}
	located.Line, _ = strconv.Atoi(field(location, `line: (\d+)`))
	located.Column, _ = strconv.Atoi(field(location, `column: (\d+)`))
	return &located
}
