package driver

// Bitcode is quicker than text for the front end to write.

import (
	"bytes"
	"errors"
	"os"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/codegen"
)

// compileSource takes a source through bitcode if it can, and else through IR text.
func (j *job) compileSource(s source, format asmout.Format, product string) ([]byte, error) {
	name := s.name + " (as IR)"
	if bitcode, ok := j.translateToBitcode(s, product); ok {
		code, err := j.generate(name, bitcode, format)
		if _, refused := errors.AsType[*codegen.Error](err); !refused {
			return code, err
		}
		// Only text has a line to show. The warnings have been given.
		j = j.withoutReports().withFlags("-w")
	}
	text, err := j.translateToIR(s, product)
	if err != nil {
		return nil, err
	}
	code, err := j.generate(name, text, format)
	if isFaultInAssembly(err) {
		err = j.locateInSource(err, s, product)
	}
	return code, err
}

// translateToBitcode says nothing if the front end finds an error. To write bitcode, that also
// parses the file's top-level assembly, of which it knows less than cmodel and GNU as do.
func (j *job) translateToBitcode(s source, product string) (bitcode []byte, ok bool) {
	if j.mendsSource() || j.reserved != "" || !s.canBeReadTwice() {
		return nil, false
	}
	var messages bytes.Buffer
	held, args := *j, []string{"-c", "-emit-llvm"}
	held.messages = &messages
	if !s.isFortran() {
		args = append(args, "-Xclang", "-no-emit-llvm-uselists")
	}
	if showsColour(os.Stderr) {
		held.frontEnd = append([]string{"-fcolor-diagnostics"}, j.frontEnd...)
	}
	bitcode, err := held.emitIR(s, product, args...)
	if err != nil || bytes.Contains(messages.Bytes(), []byte("error: ")) {
		return nil, false
	}
	j.messages.Write(messages.Bytes())
	return bitcode, true
}

func showsColour(f *os.File) bool {
	info, err := f.Stat()
	terminal := os.Getenv("TERM")
	wanted := terminal != "" && terminal != "dumb" && os.Getenv("NO_COLOR") == ""
	return wanted && err == nil && info.Mode()&os.ModeCharDevice != 0
}
