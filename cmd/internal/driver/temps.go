package driver

// -save-temps. No step of a compilation leaves a file, so the texts are made on the side.

import (
	"path/filepath"
	"strings"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/internal/cli"
)

type tempsPlace uint8

const (
	nowhere tempsPlace = iota
	inWorkingFolder
	besideProduct
)

var preprocessedExtensions = map[string]string{"c": ".i", "c++": ".ii", "assembler-with-cpp": ".s"}

// saveTexts leaves a fault in the source to the run that compiles it.
func (j *job) saveTexts(s source, product string) error {
	if j.temps == nowhere {
		return nil
	}
	if s.isInMemory() || !s.canBeReadTwice() {
		return cli.Usagef("-save-temps needs a source that is a file, and %s is not", s.name)
	}
	quiet := j.silent().withFlags("-w")
	if extension := preprocessedExtensions[s.kind()]; extension != "" {
		if text, err := quiet.preprocess(s, product); err != nil {
			return nil
		} else if err := j.saveTemp(s, product, extension, text); err != nil {
			return err
		}
	}
	if j.stage > compiled || strings.HasPrefix(s.kind(), "assembler") {
		return nil
	}
	text, err := quiet.generateFrom(s, asmout.Text, product)
	if err != nil {
		return nil
	}
	return j.saveTemp(s, product, ".s", text)
}

func (j *job) saveTemp(s source, product, extension string, content []byte) error {
	name := stem(filepath.Base(s.name)) + extension
	switch j.temps {
	case nowhere:
		return nil
	case besideProduct:
		name = filepath.Join(filepath.Dir(product), name)
	}
	if err := cli.CheckOutput(name, j.linking); err != nil {
		return err
	}
	return cli.WriteBytes(name, cli.DataFile, content)
}
