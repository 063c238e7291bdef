package driver

// From a source file to assembler text or an object.

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/internal/runtime"
	"github.com/cmodelgen/cmodel/models"
)

// targetFlags tell clang or flang which CPU it serves.
func (j *job) targetFlags(fortran bool) []string {
	flags := slices.Clone(j.platform().ClangFlags)
	if !j.embedded && strings.Contains(j.triple, "-") {
		flags[0] = "--target=" + j.triple
	}
	if fortran {
		return flags[:1]
	}
	if j.mode == CXX {
		flags = append(flags, "--driver-mode=g++")
	}
	return slices.Concat(flags, j.toolchain().clangFlags, []string{"-Qunused-arguments"})
}

// runFrontEnd runs clang or flang with the user's flags.
func (j *job) runFrontEnd(fortran bool, in io.Reader, out io.Writer, args ...string) error {
	t, flags := clang, j.targetFlags(fortran)
	switch {
	case fortran:
		// By this macro autoconf and libtool learn that a compiler takes gcc's options.
		t, flags = flang, append(append(flags, "-D__GNUC__=4"), j.pic...)
	case j.embedded:
		headers, err := runtime.CachedHeaders()
		if err != nil {
			return err
		}
		flags = append(append(flags, "-fno-pic", "-nostdlibinc"), j.machineFlags()...)
		flags = append(flags, j.gccMacros(languageIn(args))...)
		flags = append(flags, "-idirafter", filepath.Join(headers, "c++"), "-idirafter", headers)
	default:
		flags = append(flags, j.pic...)
	}
	if cpu := j.code.CPU; cpu != "" && !slices.Contains(j.target.CPUs(), cpu) {
		flags = append(flags, "-mcpu="+cpu)
	}
	language, users := languageIn(args), j.userFlags(fortran)
	if strings.HasSuffix(language, "cpp-output") {
		// The text has its headers. clang leaves out -include by itself, but not as CMake spells it.
		users = without(users, "-H", "-Xclang -include -Xclang *", "-Xclang -include-pch -Xclang *")
	}
	var abi []string
	if !fortran {
		flags = append(flags, j.leniency(language)...)
		var remove func()
		var err error
		if abi, remove, err = j.abiFlags(); err != nil {
			return err
		}
		defer remove()
	}
	args = j.withoutSVE(slices.Concat(flags, users, abi, args))
	return j.explainFailure(t.runReporting(in, out, j.messages, args...))
}

// makesHeaders reports whether the job is only to precompile headers, which hold no code yet.
func (j *job) makesHeaders() bool {
	isOther := func(s source) bool { return !s.isHeader() }
	return len(j.sources) > 0 && !slices.ContainsFunc(j.sources, isOther) && (j.stage != linked || !j.hasObjects)
}

// setHeadersAside serves those that a rule such as cc -o $@ $^ names among other files. As gcc does, it
// precompiles them, unless the result would go to the output that the link is about to replace.
func (j *job) setHeadersAside() error {
	headers, all := *j, j.sources
	headers.sources, j.sources = nil, nil
	for _, s := range all {
		s.place -= len(headers.sources)
		if s.isHeader() {
			headers.sources = append(headers.sources, s)
			j.linking = slices.Delete(j.linking, s.place, s.place+1)
		} else {
			j.sources = append(j.sources, s)
		}
	}
	if headers.sources == nil || j.output != "" {
		return nil
	}
	return headers.askFrontEnd()
}

func (j *job) askFrontEnd() error {
	var args []string
	for _, s := range j.sources {
		args = append(args, s.args()...)
	}
	if j.output != "" {
		args = append(args, "-o", j.output)
	}
	return j.runFrontEnd(slices.ContainsFunc(j.sources, source.isFortran), os.Stdin, os.Stdout, args...)
}

// translate returns what the front end makes of a source, on the way to product.
func (j *job) translate(s source, product string, args ...string) ([]byte, error) {
	return j.translateInto("-", s, product, args...)
}

// translateInto names the front end's output, and returns what it prints.
func (j *job) translateInto(output string, s source, product string, args ...string) ([]byte, error) {
	names, err := j.sideFileFlags(s, product)
	if err != nil {
		return nil, err
	}
	var in io.Reader = os.Stdin
	if s.isInMemory() {
		source, err := s.read()
		if err != nil {
			return nil, err
		}
		in = bytes.NewReader(source)
	}
	var text bytes.Buffer
	err = j.runFrontEnd(s.isFortran(), in, &text, slices.Concat(names, args, []string{"-o", output}, s.args())...)
	return text.Bytes(), err
}

func (j *job) compile(s source, format asmout.Format, output, product string) (err error) {
	if err := cmp.Or(j.checkBackEndOptions(s), j.chooseHardening(s)); err != nil {
		return err
	}
	if err := j.saveTexts(s, product); err != nil {
		return err
	}
	var text []byte
	switch kind := s.kind(); {
	case kind == "assembler":
		text, err = cli.ReadInput(s.name)
	case kind == "assembler-with-cpp":
		text, err = j.translate(s, product, "-E")
	case j.stage != irText:
		text, err = j.generateFrom(s, format, product)
	case kind == "ir" && filepath.Ext(s.name) != ".bc":
		text, err = cli.ReadInput(s.name)
	default:
		text, err = j.translateToIR(s, product)
	}
	if err == nil && format == asmout.Object && strings.HasPrefix(s.kind(), "assembler") {
		text, err = j.assemble(s.name, text)
	}
	if err == nil && j.stage == linked {
		err = j.saveTemp(s, product, ".o", text)
	}
	if err != nil {
		return err
	}
	return cli.WriteBytes(output, cli.DataFile, text)
}

// generateFrom compiles a source in any language but assembly.
func (j *job) generateFrom(s source, format asmout.Format, product string) ([]byte, error) {
	if s.kind() != "ir" {
		return j.compileSource(s, format, product)
	}
	text, err := cli.ReadInput(s.name)
	if err != nil {
		return nil, err
	}
	return j.generate(s.name, text, format)
}

// generate compiles IR.
func (j *job) generate(name string, text []byte, format asmout.Format) ([]byte, error) {
	module, err := codegen.Parse(name, text, j.target.Name)
	if err != nil {
		return nil, err
	}
	for _, warning := range module.Warnings() {
		j.Warn(warning)
	}
	code := j.code
	code.Format, private.Of(&code).ForProgram = format, j.embedded
	private.Of(&code).Hosted = !j.embedded
	if !slices.Contains(j.target.CPUs(), code.CPU) {
		code.CPU = "" // the front end has taken it
	}
	// The link makes a PIE, so a module that does not say, as LDC's do not, must suit one.
	if chosen, err := module.Resolve(code); err == nil && !j.embedded && code.Position == codegen.DefaultPosition &&
		chosen.Position == models.Fixed && chosen.Size != models.Kernel {
		code.Position = codegen.PIE
	}
	var out bytes.Buffer
	code.Assembler = j.assemblerOptions()
	var report codegen.Report
	forGNU := format == asmout.Object && j.chosenAssembler() == gnuAssembler
	if !forGNU {
		report, err = module.Compile(context.Background(), &out, code)
	}
	if forGNU || isFaultInAssembly(err) && j.mayFallBack(err) {
		code.Format = asmout.Text
		report, textErr := module.Compile(context.Background(), &out, code)
		if textErr != nil {
			return nil, cmp.Or(err, textErr)
		}
		object, err := j.insteadOf(err, out.Bytes())
		return object, cmp.Or(err, j.report(name, report.Warnings))
	}
	return out.Bytes(), cmp.Or(err, j.report(name, report.Warnings))
}
