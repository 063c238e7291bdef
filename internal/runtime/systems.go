package runtime

// The systems whose programs have a format of their own. Each puts its services in the place of Linux's.

import (
	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

// A system is what one of them changes in its CPU's platform.
type system struct {
	// services has functions in C, by the names of those that they replace.
	services map[string]string
	// routines is a file in asm.
	routines string
	// delaySlot follows a jump.
	delaySlot string
	// check, if set, refuses code that the machine cannot run.
	check func(models.Options) error
}

const (
	heapBelowStack = "__cmodel_grow_towards_stack"
	halt           = "__cmodel_halt"
)

// suitFormat reads the routines for a program in some format.
func (s *supplier) suitFormat(format linker.Format) error {
	if !s.NoStart {
		// The first parser builds the tables of all, which can happen while the library is unpacked.
		go syntax.NewParser(s.target.CPU, nil)
	}
	if err := s.routines.read(s.platform.routines); err != nil {
		return err
	}
	system, found := s.platform.systems[format]
	if !found {
		return nil
	}
	if system.check != nil {
		if err := system.check(s.options); err != nil {
			return err
		}
	}
	suited := *s.platform
	suited.bare, s.platform = true, &suited
	s.routines.bodies["__cmodel_syscall"] = system.jumpTo("__cmodel_no_service")
	for name, function := range system.services {
		s.routines.bodies[name] = system.jumpTo(function)
	}
	return s.routines.read(system.routines)
}

func (s *system) jumpTo(function string) string {
	return ".cmodel_tailcall " + function + "\n" + s.delaySlot
}
