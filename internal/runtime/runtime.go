// Package runtime supplies start-up code, arithmetic helpers and a small C
// library to a link, so that making a program needs nothing installed.
//
// Nearly all of it is C, in src, which is embedded as one IR module for each
// [Platform]. A link compiles just the functions that it lacks, under options
// that suit its objects, so there is no archive for each model.
package runtime

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

// Config says what a link wants of the runtime.
type Config struct {
	// NoStart leaves the entry point to the program.
	NoStart bool
	// NoLibc supplies only what compiled code calls of its own accord.
	NoLibc bool
	// Glibc says that the program links with it, and needs only start-up code and helpers.
	Glibc bool
	// Sysroot is where glibc was found, if not on this machine.
	Sysroot string
	// Workers and Check are as in [codegen.Options].
	Workers int
	Check   bool
}

// A supplier serves one link.
type supplier struct {
	Config
	platform   *Platform
	target     *models.Target
	options    models.Options
	library    *library
	routines   routines
	protection isa.Protection
	// forNewlib says that the program has asked for one of [newlibNames].
	forNewlib bool
	eabi
}

// Missing returns the [linker.Options.Missing] for one link.
func Missing(ctx context.Context, config Config) func(linker.Wanted) ([]linker.Input, error) {
	s := &supplier{Config: config}
	return func(wanted linker.Wanted) ([]linker.Input, error) {
		if s.library == nil {
			if err := s.open(&wanted); err != nil {
				return nil, err
			}
		}
		return s.supply(ctx, &wanted)
	}
}

func (s *supplier) open(wanted *linker.Wanted) (err error) {
	if s.target, err = models.Lookup(wanted.Target); err != nil {
		return err
	}
	if s.platform = Platforms()[s.target.Name]; s.platform == nil {
		return fmt.Errorf("there is no runtime for %s", s.target.Name)
	}
	if s.Glibc && s.platform.glibc == nil {
		return fmt.Errorf("there is no start-up code for glibc on %s", s.target.Name)
	}
	s.protection = sharedProtection(s.target, wanted.Objects)
	program := surveyOf(wanted.Objects)
	if s.options = program.options(s.target, s.platform); wanted.PIC {
		s.options.Position = models.PIE
		if s.options.SmallData != models.AutoSmallData {
			s.options.SmallData = 0
		}
	}
	if s.options.LeadingUnderscore && !s.NoStart {
		return errors.New("the runtime has no start-up code for -fleading-underscore: link with -nostdlib -lgcc")
	}
	s.target = s.target.Spelled(s.options)
	if s.options.SoftFloat && s.platform.softFloat != nil {
		if s.Glibc {
			return fmt.Errorf("glibc for %s needs hard float: use the embedded library", s.target.Name)
		}
		s.platform = s.platform.softFloat
	}
	if err = s.suitFormat(wanted.Format); err != nil {
		return err
	}
	forEABI, err := s.suitEABI(wanted, &program)
	if err != nil {
		return err
	}
	s.library, err = openLibrary(s.platform, wanted, s.preparation(wanted, &program)+forEABI)
	return err
}

func (s *supplier) supply(ctx context.Context, wanted *linker.Wanted) (objects []linker.Input, err error) {
	if objects, err = s.unwinder(wanted.Symbols); err != nil {
		return nil, err
	}
	prefix := s.target.SymbolPrefix
	for _, symbol := range wanted.Symbols {
		s.forNewlib = s.forNewlib || isNewlibs(symbol, s.target)
	}
	var names, routines []string
	for _, symbol := range wanted.Symbols {
		switch name, fromC := strings.CutPrefix(symbol, prefix); {
		case !fromC, name == s.platform.entry && s.NoStart, s.NoLibc && !isHelper(name):
		case s.routines.bodies[name] != "":
			routines = append(routines, name)
		case name == clearCache && !s.canClearCache(wanted), s.forNewlib && s.platform.differsFromNewlib(name):
		default:
			names = append(names, name)
		}
	}
	if routines != nil {
		object, needs, err := s.assemble(routines)
		if err != nil {
			return nil, err
		}
		objects = append(objects, linker.Input{Name: "runtime(" + s.platform.Name + ".o)", Data: object})
		names = append(names, needs...)
	}
	parts, err := s.parts(wanted, names)
	for _, part := range parts {
		var object bytes.Buffer
		if _, err := part.Compile(ctx, &object, s.codeOptions()); err != nil {
			return nil, err
		}
		objects = append(objects, linker.Input{Name: "runtime(library.o)", Data: object.Bytes()})
	}
	return objects, err
}

const clearCache = "__clear_cache"

// canClearCache reports whether the library knows how. If not, the link asks the program for the function.
func (s *supplier) canClearCache(wanted *linker.Wanted) bool {
	return s.host(wanted) == onLinux || s.platform.ownCaches == nil || !s.platform.ownCaches(s.options)
}

// isHelper reports whether code can need a function that its source does not name.
func isHelper(name string) bool {
	const others = "memcpy memmove memset memcmp bcmp _mask_interrupts _restore_interrupts"
	movesRegisters := strings.HasPrefix(name, "_save") || strings.HasPrefix(name, "_rest") // as _restgpr_30_x does
	return strings.HasPrefix(name, "__") || movesRegisters || slices.Contains(strings.Fields(others), name)
}

// parts returns the modules that define those of the names that the runtime has in IR.
func (s *supplier) parts(wanted *linker.Wanted, names []string) (parts []*codegen.Module, err error) {
	if s.Glibc {
		var support *codegen.Module
		if support, names, err = s.besideGlibc(wanted, names); err != nil {
			return nil, err
		} else if support != nil {
			parts = append(parts, support)
		}
	}
	more, err := s.library.subsets(wanted, names, func(name string) bool {
		return wanted.Defined(s.target.SymbolPrefix+name) || s.routines.bodies[name] != ""
	})
	return append(parts, more...), err
}

func (s *supplier) codeOptions() codegen.Options {
	o := codegen.Options{
		Format: asmout.Object, CPU: s.options.CPU, Model: s.options.Size, SmallData: &s.options.SmallData,
		Position: codegen.NoPIC, Float: codegen.HardFloat, Workers: s.Workers, Check: s.Check,
		Hardening: codegen.Hardening{Protection: s.protection}, ABI: s.options.ABI,
	}
	private.Of(&o).SplitText = true
	if s.options.Position != models.Fixed {
		o.Position = codegen.PIE
	}
	if s.options.SoftFloat {
		o.Float = codegen.SoftFloat
	}
	return o
}

// Supplied reports whether an object of a link has the name of one of the runtime's.
func Supplied(object string) bool { return strings.HasPrefix(object, "runtime(") }
