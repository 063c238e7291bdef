package runtime

import (
	"slices"

	"github.com/cmodelgen/cmodel/linker"
)

var powerpcPlatform = withSoftFloat(powerpcWithFPU)

// withSoftFloat adds a second library, since clang's va_arg knows where floating-point arguments are.
func withSoftFloat(p Platform) Platform {
	soft := p
	soft.Name, soft.ClangFlags, soft.glibc = p.Name+"-soft", append(slices.Clip(p.ClangFlags), "-msoft-float"), nil
	p.softFloat = &soft
	return p
}

var powerpcWithFPU = Platform{
	Name:          "powerpc",
	Header:        "powerpc.h",
	ClangFlags:    []string{"--target=powerpc-linux-gnu", "-msecure-plt"},
	entry:         "_start",
	glibc:         &glibcPort{"powerpc-linux-gnu", "ld.so.1", ppcGlibcStart},
	guardInThread: true,
	systems:       map[linker.Format]system{linker.DOL: gamecube},
	routines:      "powerpc.s",
}

const ppcGlibcStart = `
declare i32 @__libc_start_main(i32, ptr, ptr, ptr, ptr, ptr, ptr)
@__cmodel_program = hidden constant [4 x ptr] [ptr null, ptr @main, ptr @__cmodel_construct, ptr null]
define hidden void @__cmodel_start_glibc(i32 %count, ptr %arguments, ptr %environment, ptr %facts, ptr %finish,
    ptr %stack) nounwind {
  call i32 @__libc_start_main(i32 %count, ptr %arguments, ptr %environment, ptr %facts, ptr %finish,
      ptr @__cmodel_program, ptr %stack)
  unreachable
}`

var gamecube = system{
	services: map[string]string{"_write": "__cmodel_gamecube_write", "_exit": halt, "_sbrk": heapBelowStack},
	routines: "gamecube.s",
}
