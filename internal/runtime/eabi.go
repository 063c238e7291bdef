package runtime

// Under PowerPC's embedded ABI, main calls __eabi, which makes up for what simple start-up
// code has left undone: it points r13 and r2 at the small data, and has __init run the constructors.

import (
	"errors"
	"slices"

	"github.com/cmodelgen/cmodel/linker"
)

// eabi is what a link needs of that.
type eabi struct {
	// constantsArea says that r2 is to point at .sdata2.
	constantsArea bool
	// eabiLoads says that __eabi sets those registers. It does so only for a program that
	// cannot do without, since the linker then lets all code use them, also what runs before main.
	eabiLoads bool
}

// suitEABI returns the IR of __init, if the program needs that.
func (s *supplier) suitEABI(wanted *linker.Wanted, program *survey) (text string, err error) {
	if program.foreignConstants && program.threadLocal && !s.NoStart {
		return "", errors.New("r2 cannot point both at .sdata2 and at thread-local data: compile without -msdata=eabi")
	}
	s.constantsArea = program.constantsArea && !program.threadLocal
	isCalled := slices.Contains(wanted.Symbols, "__eabi") || slices.Contains(wanted.Symbols, "__init")
	if !isCalled || s.routines.bodies["__eabi"] == "" {
		return "", nil
	}
	starts := !s.NoStart && slices.Contains(wanted.Symbols, s.platform.entry)
	s.eabiLoads = !starts && !wanted.PIC && program.smallData
	constructs := starts || s.Glibc
	eachUndefined(program.files, func(name string) {
		constructs = constructs || name == "__init_array_start" || name == "__init_array_end"
	})
	if constructs {
		return "define void @__init() nounwind {\n  ret void\n}\n", nil
	}
	return "define void @__init() nounwind {\n  call void @__cmodel_construct_once()\n  ret void\n}\n", nil
}
