package runtime

// The part of the start-up code that is written for each link.

import (
	"fmt"

	"github.com/cmodelgen/cmodel/linker"
)

// A host is what runs a program, numbered as in src/atomic.c.
type host uint8

const (
	onLinux host = iota
	onEither
	onBareMachine
)

func (s *supplier) host(wanted *linker.Wanted) host {
	switch {
	case s.platform.bare || wanted.Defined(s.target.SymbolPrefix+"_mask_interrupts"):
		return onBareMachine
	case wanted.MayLackLoader:
		return onEither
	}
	return onLinux
}

// preparation returns the IR of the functions that take those steps of
// src/start.c which this program needs.
func (s *supplier) preparation(wanted *linker.Wanted, program *survey) string {
	step := func(instruction string, needed bool) string {
		if needed {
			return "  " + instruction + "\n"
		}
		return ""
	}
	text := "@__cmodel_image = external hidden constant [0 x i8]\n@__cmodel_zeros = external hidden constant [0 x i8]\n" +
		fmt.Sprintf("@__cmodel_host = hidden constant i8 %d\n", s.host(wanted))
	if wanted.MayLackLoader {
		text += `define hidden void @__cmodel_relocate(ptr %image) nounwind {
  call void @__cmodel_copy_data(ptr %image)
  call void @__cmodel_fix_pointers(ptr %image)
  ret void
}
`
	} else {
		text += "@__cmodel_relocate = hidden alias void (ptr), ptr @__cmodel_fix_pointers\n"
	}
	hasThreadPointer := s.routines.bodies["__cmodel_set_thread_pointer"] != ""
	guarded, guardInThread := s.guardUse(wanted)
	choosesGuard := guarded && s.host(wanted) == onLinux && !wanted.Defined(s.target.SymbolPrefix+guardVariable)
	return text + "define hidden void @__cmodel_prepare(ptr %stack) nounwind {\n" +
		step("call void @__cmodel_copy_data(ptr @__cmodel_image)", wanted.MayLackLoader && !wanted.PIC) +
		step("call void @__cmodel_clear_data(ptr @__cmodel_zeros)", wanted.MayLackLoader || s.platform.bare) +
		step("store ptr %stack, ptr @__cmodel_entry_stack", s.host(wanted) == onEither) +
		step("call void @__cmodel_choose_guard(ptr %stack)", choosesGuard) +
		step("call void @__cmodel_make_room_for_guard()", guardInThread) +
		step("call void @__cmodel_start_thread()", program.threadLocal && hasThreadPointer) +
		step("call void @__cmodel_share_guard()", guardInThread) +
		"  ret void\n}\n"
}
