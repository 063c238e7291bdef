package runtime

// What differs between CPUs. Each has a file with its Platform.

import (
	"debug/elf"
	"embed"

	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

//go:generate go run ./generate

//go:embed ir
var libraries embed.FS

// A Platform is the runtime of one CPU and byte order.
type Platform struct {
	// Name is that of its generated IR, ir/NAME.ll.gz.
	Name string
	// Header is the file in src/cpu that describes it to the C sources.
	Header string
	// ClangFlags make clang write IR with the runtime's type sizes and calling
	// convention.
	ClangFlags []string

	// entry names the routine at which a program starts.
	entry string
	// routines is the file in asm with the functions that C cannot express.
	routines string
	// systems are the machines that have a format of their own.
	systems map[linker.Format]system
	// softFloat, if set, serves programs without floating-point registers, whose IR differs.
	softFloat *Platform
	// bare says that no operating system loads the program.
	bare bool
	// glibc is nil if the linker has no dynamic linking for the CPU.
	glibc *glibcPort
	// guardInThread says that Linux keeps the stack guard beside the thread pointer.
	guardInThread bool
	// newlibFlags says that open has the same flags as in newlib.
	newlibFlags bool
	// landingPad opens a routine that an indirect call may reach.
	landingPad string
	// suit, if set, makes options agree with an object from another compiler.
	suit func(o *models.Options, foreign *elf.File)
	// ownCaches, if set, reports whether the CPUs that can run some code differ in how their caches are flushed.
	ownCaches func(models.Options) bool
}

// Platforms maps the names that --target takes to their runtimes.
func Platforms() map[string]*Platform {
	return map[string]*Platform{
		"aarch64": &aarch64Platform,
		"powerpc": &powerpcPlatform,
		"m68k":    &m68kPlatform,
		"mips":    &mipsPlatform,
		"mipsel":  &mipselPlatform,
		"h8300h":  &h8300Platform,
		"h8300s":  &h8300Platform,
		"x86_64":  &x86Platform,
	}
}

// Variants returns each runtime that has IR of its own.
func Variants() (variants []*Platform) {
	for _, p := range Platforms() {
		if variants = append(variants, p); p.softFloat != nil {
			variants = append(variants, p.softFloat)
		}
	}
	return variants
}

// File returns the path of the generated IR, from this package's folder.
func (p *Platform) File() string { return "ir/" + p.Name + ".ll.gz" }
