package runtime

// What a program needs beside libc.so.6: all that gcc's crt files, libc_nonshared.a and libgcc would bring.

import (
	"regexp"
	"slices"
	"sync"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/linker"
)

// A glibcPort is what differs between the CPUs that can link with glibc.
type glibcPort struct {
	// triple names Debian's folders, and loader the file of the dynamic linker.
	triple, loader string
	// start defines __cmodel_start_glibc, which the entry point calls.
	start string
}

// usualGlibcStart takes the first stack pointer, and the loader's function for the exit.
const usualGlibcStart = `
declare i32 @__libc_start_main(ptr, i32, ptr, ptr, ptr, ptr, ptr)
define hidden void @__cmodel_start_glibc(ptr %stack, ptr %finish) nounwind {
  %count = load i32, ptr %stack
  %arguments = getelementptr ptr, ptr %stack, i32 1
  call i32 @__libc_start_main(ptr @main, i32 %count, ptr %arguments, ptr @__cmodel_construct, ptr null,
      ptr %finish, ptr %stack)
  unreachable
}`

// glibcSupport runs the constructors itself, as glibc does only since 2.34.
const glibcSupport = `
declare i32 @main(i32, ptr, ptr)
@__init_array_start = external hidden constant [0 x ptr]
@__init_array_end = external hidden constant [0 x ptr]
define hidden void @__cmodel_construct(i32 %count, ptr %arguments, ptr %environment) {
entry:
  load volatile i32, ptr @_IO_stdin_used
  br label %test
test:
  %next = phi ptr [ @__init_array_start, %entry ], [ %after, %run ]
  %left = ptrtoint ptr %next to i64
  %end = ptrtoint ptr @__init_array_end to i64
  %done = icmp eq i64 %left, %end
  br i1 %done, label %leave, label %run
run:
  %constructor = load ptr, ptr %next
  call void %constructor(i32 %count, ptr %arguments, ptr %environment)
  %after = getelementptr ptr, ptr %next, i32 1
  br label %test
leave:
  ret void
}

; glibc gives a program that lacks this the streams of its version 2.0.
@_IO_stdin_used = constant i32 131073
@__dso_handle = hidden constant ptr null

declare i32 @__cxa_atexit(ptr, ptr, ptr)
define hidden i32 @atexit(ptr %f) nounwind {
  %r = call i32 @__cxa_atexit(ptr %f, ptr null, ptr null)
  ret i32 %r
}
declare i32 @__cxa_at_quick_exit(ptr, ptr)
define hidden i32 @at_quick_exit(ptr %f) nounwind {
  %r = call i32 @__cxa_at_quick_exit(ptr %f, ptr null)
  ret i32 %r
}
declare i32 @__register_atfork(ptr, ptr, ptr, ptr)
define hidden i32 @pthread_atfork(ptr %prepare, ptr %parent, ptr %child) nounwind {
  %r = call i32 @__register_atfork(ptr %prepare, ptr %parent, ptr %child, ptr null)
  ret i32 %r
}
declare void @__stack_chk_fail()
define hidden void @__stack_chk_fail_local() nounwind {
  call void @__stack_chk_fail()
  unreachable
}
`

// helperName matches the functions of libgcc. The rest of the embedded library has state of its own,
// and must not mix with glibc.
var helperName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^__([a-z]+[hsdxt][ifc]\d?|gcc_q\w+|gnu_\w+_ieee|clear_cache|trampoline_setup)$`)
})

// besideGlibc returns the part of glibcSupport that defines some of the names, or nil, and the names of helpers.
func (s *supplier) besideGlibc(wanted *linker.Wanted, names []string) (*codegen.Module, []string, error) {
	support, err := codegen.Parse("runtime", []byte(glibcSupport+s.platform.glibc.start), wanted.Target)
	if err != nil {
		return nil, nil, err
	}
	part, err := private.Of(support).Subset(names, wanted.Defined)
	return part, slices.DeleteFunc(names, func(name string) bool { return !helperName().MatchString(name) }), err
}
