package runtime

// What the embedded runtime lacks. Above all that is an unwinder; the system's is in libgcc_s.

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/target"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

// throwers are what a program names if it can throw.
var throwers = []string{"__cxa_throw", "__cxa_allocate_exception", "_Unwind_RaiseException", "_Unwind_ForcedUnwind"}

// LinkErrors takes the error of a link apart.
func LinkErrors(err error) (parts []*linker.Error) {
	causes := []error{err}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		causes = joined.Unwrap()
	}
	for _, cause := range causes {
		if e, ok := errors.AsType[*linker.Error](cause); ok {
			parts = append(parts, e)
		}
	}
	return parts
}

// Explain adds advice to the error of a link with the embedded runtime, for what that lacks on purpose.
func Explain(err error, objects []linker.Input) {
	t, forNewlib := TargetOf(objects), UsesNewlib(objects)
	explainThrow(err, t)
	for _, e := range LinkErrors(err) {
		switch name, fromC := strings.CutPrefix(e.Symbol, t.SymbolPrefix); {
		case e.Kind != linker.Undefined || !fromC:
		case name == clearCache:
			e.Message += "\n  without Linux, the runtime cannot tell how this CPU flushes its caches: " +
				"define void __clear_cache(void *start, void *end)"
		case forNewlib && Platforms()[t.Name].differsFromNewlib(name):
			e.Message += "\n  the program was compiled with newlib's headers, which do not describe the runtime's " + name +
				": compile it with cmodel-cc, or with the headers from cmodelgen --write-headers"
		}
	}
}

func explainThrow(err error, t *models.Target) {
	cure := "link with the libraries of a toolchain for " + t.Name + ", through its g++"
	switch {
	case target.Of(t).Unwind == nil:
		cure = "report errors in another way, since " + t.Name + " has no unwind tables either"
	case Platforms()[t.Name].glibc != nil:
		cure = "use cmodelgen --libc=system -lstdc++, or cmodel-c++ without --runtime"
	}
	for _, e := range slices.Backward(LinkErrors(err)) {
		if e.Kind == linker.Undefined && slices.Contains(throwers, strings.TrimPrefix(e.Symbol, t.SymbolPrefix)) {
			e.Message += "\n  the embedded runtime has no unwinder, so nothing can throw: " + cure
			return
		}
	}
}

// unwinder returns libgcc_s if a link with glibc needs it. Other programs do without it.
func (s *supplier) unwinder(names []string) ([]linker.Input, error) {
	isUnwinding := func(name string) bool {
		return strings.HasPrefix(name, "_Unwind_") || name == "__gcc_personality_v0"
	}
	if !s.Glibc || !slices.ContainsFunc(names, isUnwinding) {
		return nil, nil
	}
	system, err := FindSystem(s.target, s.Sysroot)
	if err != nil {
		return nil, err
	}
	path := newest([]string{system.home}, "gcc_s")
	if path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	return []linker.Input{{Name: path, Data: data}}, err
}
