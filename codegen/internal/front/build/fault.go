package build

// This file has the limits on input, and the way in which reading is abandoned.

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// The limits on input. The manual states them.
const (
	// MaxNesting bounds the depth of types and of constants.
	MaxNesting = 256
	maxIntBits = 1 << 14
	maxLanes   = 1 << 12
	// maxParts bounds the scalars of an aggregate that is held as values.
	maxParts = 1 << 12
	// maxValueSize bounds the bytes of a vector, or of such an aggregate.
	maxValueSize  = 1 << 15
	maxObjectSize = 1 << 48
	// maxStoredSize bounds an object whose bytes are written to the file.
	maxStoredSize = 1 << 36
	maxAlign      = 1 << 30
	maxCodeAlign  = 1 << 21
)

// Fault is something wrong or unsupported in the input. It travels as a panic,
// which keeps error checks out of the innermost loops, and [Catch] stops it
// before it leaves a reader.
type Fault struct {
	// Pos is zero for a fault in whatever the reader is working on.
	Pos     ir.Pos
	Message string
}

// Fail abandons reading.
func Fail(format string, args ...any) { FailAt(0, format, args...) }

// FailAt abandons reading because of what stands at pos.
func FailAt(pos ir.Pos, format string, args ...any) {
	panic(&Fault{pos, fmt.Sprintf(format, args...)})
}

// Catch runs work, and returns the fault that ended it, if one did.
func Catch(work func()) (fault *Fault) {
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if fault, ok = r.(*Fault); !ok {
				panic(r)
			}
		}
	}()
	work()
	return nil
}

// CheckNesting refuses a depth beyond the limit.
func CheckNesting(depth int) {
	if depth > MaxNesting {
		Fail("types and constants may be nested at most %d deep", MaxNesting)
	}
}

// Alignment returns n, which must be a power of two within the limit.
func Alignment(n uint64) uint32 {
	if n == 0 || n&(n-1) != 0 || n > maxAlign {
		Fail("the alignment %d is not a power of two up to %d", n, maxAlign)
	}
	return uint32(n)
}

// KnownAlignment is [Alignment] for what is known of an address. A weaker promise loses nothing.
func KnownAlignment(n uint64) uint32 {
	if n&(n-1) == 0 {
		n = min(n, maxAlign)
	}
	return Alignment(n)
}

// RefuseInstruction explains why an instruction of LLVM's cannot be compiled.
// It returns if it does not know the name.
func RefuseInstruction(name string) {
	switch name {
	case "catchswitch", "catchpad", "catchret", "cleanuppad", "cleanupret":
		Fail("%s is not supported: it belongs to the exceptions of Windows and WebAssembly, so compile for Linux", name)
	case "callbr":
		Fail("callbr (asm goto) is supported only in IR text")
	case "addrspacecast":
		Fail("addrspacecast is not supported: there is one address space")
	}
}

// CheckAddressSpace refuses all but the ordinary address space.
func CheckAddressSpace(n uint64) {
	if n != 0 {
		Fail("addrspace(%d) is not supported: there is one address space", n)
	}
}

// SpellLocal returns the name of a value or a block as a message has it.
func SpellLocal(name string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-$._"
	if strings.Trim(name, plain) != "" {
		name = strconv.Quote(name)
	}
	return "%" + name
}
