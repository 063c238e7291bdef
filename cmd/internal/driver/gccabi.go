package driver

// Making clang's IR agree with gcc's code on what the back end cannot see.

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/gcctypes"
	"github.com/cmodelgen/cmodel/internal/runtime"
)

// A gccABI says what clang must be told to agree with a target's gcc.
type gccABI struct {
	// ownVAArg replaces clang's va_arg.
	ownVAArg bool
	// layout is zero where clang's is gcc's.
	layout gcctypes.Options
	// hiddenTypes says that calls depend on more of C's types than the IR shows.
	hiddenTypes bool
	// ownClasses says that gcc picks other registers than clang for some small records.
	ownClasses bool
}

var h8Layout = gcctypes.Options{MaxAlign: 4, WidestInteger: 32}

var gccABIs = map[string]gccABI{
	"powerpc": {ownVAArg: true},
	"m68k":    {ownVAArg: true, layout: gcctypes.Options{MaxAlign: 2, WidestInteger: 64}, hiddenTypes: true},
	"h8300h":  {ownVAArg: true, layout: h8Layout},
	"h8300s":  {ownVAArg: true, layout: h8Layout},
	"x86_64":  {ownClasses: true},
}

// abiFlags follow the user's flags. The function that it returns removes what they name.
func (j *job) abiFlags() (flags []string, remove func(), err error) {
	abi, remove := gccABIs[j.target.Name], func() {}
	if abi.layout.MaxAlign != 0 {
		flags = gcctypes.Flags(j.layoutOptions(source{}))
	}
	if !abi.ownVAArg {
		return flags, remove, nil
	}
	headers, err := runtime.CachedHeaders()
	if err != nil { // packages are built without a home folder
		if headers, remove, err = cli.TemporaryFolder("cmodel-cc"); err == nil {
			err = runtime.WriteHeaders(headers)
		}
	}
	flags = append(flags, "-idirafter", filepath.Join(headers, "abi", j.target.Name))
	return append(flags, "-idirafter", filepath.Join(headers, "abi"), "-imacros", "cmodel_va_arg.h"), remove, err
}

func (j *job) layoutOptions(s source) gcctypes.Options {
	o := gccABIs[j.target.Name].layout
	o.CPlusPlus, o.File = s.isCXX(), s.name
	for _, flag := range j.frontEnd {
		switch name, value, _ := strings.Cut(flag, "="); name {
		case "-fpack-struct":
			o.Pack, _ = strconv.Atoi(cmp.Or(value, "1"))
		case "-fno-pack-struct":
			o.Pack = 0
		}
	}
	return o
}

// macroWarnings are those that clang withholds from code that it knows to come from a macro.
var macroWarnings = strings.Fields(`-Wno-parentheses -Wno-parentheses-equality -Wno-unused-value -Wno-self-assign
	-Wno-tautological-compare -Wno-constant-logical-operand -Wno-string-compare -Wno-empty-body
	-Wno-misleading-indentation -Wno-extra-semi-stmt -Wno-unreachable-code -Wno-gnu-line-marker -Wno-padded -Wno-unknown-warning-option`)

// mendsSource reports whether C and C++ must be looked at before clang may compile them.
func (j *job) mendsSource() bool { return j.embedded && gccAttributes[j.target.Name] != nil }

// translateToIR returns the IR of a source, with gcc's types and attributes.
func (j *job) translateToIR(s source, product string) (ir []byte, err error) {
	abi, language := gccABIs[j.target.Name], preprocessed[s.kind()]
	if language != "" && !s.canBeReadTwice() {
		text, err := j.preprocess(s, product)
		if err != nil {
			return nil, err
		}
		j, s = j.withFlags(macroWarnings...), s.withText(text)
	}
	if !j.mendsSource() || language == "" {
		ir, err = j.emitIR(s, product, "-S", "-emit-llvm")
		return j.withReserved(ir), err
	}
	text, err := j.withoutReports().preprocess(s, product, "-w")
	if err != nil {
		return nil, err
	}
	j, manglesMain := j.suitMain(text, language)
	if manglesMain {
		defer func() { ir = unmangleMain(ir) }()
	}
	j = j.reserveForVariables(text)
	changed := false
	adopt := func(mended []byte) bool {
		if mended != nil {
			text, changed = mended, true
		}
		return mended != nil
	}
	adopt(respell(text, gccAttributes[j.target.Name]))
	adopt(respellRegisters(text, j.target))
	if adopt(allowThrow(text)) {
		// The file's own calls must still expect a null pointer.
		checking := *j
		checking.frontEnd = append([]string{"-fcheck-new", "-Wno-new-returns-null"}, j.frontEnd...)
		j = &checking
	}
	withGlobals, err := j.honourLocalRegisters(s, text)
	if adopt(withGlobals); err != nil {
		return nil, err
	}
	var unit *gcctypes.Unit
	whole := func() string { return string(text) }
	if abi.layout.MaxAlign != 0 {
		unit = gcctypes.Read(text, j.layoutOptions(s))
		whole, changed = unit.Mended, changed || unit.NeedsMending()
	}
	mended := func(more string, flags ...string) ([]byte, error) {
		var out bytes.Buffer
		args := slices.Concat(flags, []string{"-S", "-emit-llvm", "-o", "-"}, s.withText(text).args())
		err := j.runFrontEnd(false, strings.NewReader(whole()+more), &out, args...)
		return out.Bytes(), err
	}
	if !changed {
		ir, err = j.translate(s, product, "-S", "-emit-llvm")
	} else if _, err = j.preprocess(s, product); err == nil { // this time for its warnings
		ir, err = mended("", macroWarnings...)
	}
	if err != nil || !abi.hiddenTypes {
		return j.withReserved(ir), err
	}
	if questions := unit.Questions(ir); questions != "" {
		j = j.withoutReports()
		answers, err := mended("\n"+questions, "-w", "-O0")
		if err != nil {
			return nil, err
		}
		ir = gcctypes.Answer(ir, answers)
	}
	return unit.MarkLongDoubles(ir), nil
}

func (j *job) preprocess(s source, product string, flags ...string) ([]byte, error) {
	switch {
	case preprocessed[s.kind()] != s.kind():
		return j.translate(s, product, append(flags, "-E")...)
	case s.isInMemory():
		return s.read()
	}
	return cli.ReadInput(s.name)
}
