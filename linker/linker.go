// Package linker links ELF objects, archives and shared libraries into a
// program, a shared object or a ROM image. It shrinks each reference that the
// compiler marked to the shortest form that reaches.
//
// A link either gives a correct program or fails with the cause.
package linker

import (
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/internal/survey"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// Input is an object, an archive, a shared library or a linker script that is
// held in memory. A script with SECTIONS replaces the default one, as with -T.
// Data is only read.
type Input struct {
	Name string // for messages, and for the file patterns of scripts
	Data []byte
}

// Format is the kind of file that a link writes.
type Format string

// The formats.
const (
	ELF      Format = ""
	Binary   Format = "binary" // the loaded bytes, from the lowest load address on
	IntelHex Format = "ihex"
	SRecord  Format = "srec"
	TOS      Format = "tos"   // a program for the Atari ST
	Hunk     Format = "hunk"  // for the Amiga
	PSEXE    Format = "psexe" // for the PlayStation
	DOL      Format = "dol"   // for the GameCube and the Wii
)

// Options control a link. The zero value links a static ELF executable for the
// CPU of the first object.
type Options struct {
	// Args are further arguments as cmodelld takes them. They follow the
	// inputs, override the fields below, and may name files to read. Link
	// writes no file, whatever they say.
	Args []string
	// Emulation names the CPU as GNU ld's -m does.
	Emulation string
	// PIE asks for a position-independent executable. One that refers to
	// __relr_start relocates itself: it has no interpreter, and lists its
	// pointers in the RELR format from there to __relr_end.
	PIE        bool
	Format     Format
	NoRelax    bool // leave every reference as it was compiled
	GCSections bool // drop the sections that nothing uses
	Workers    int  // all cores if zero; the output does not depend on it
	// OrderForReach moves code and constants so that more references take short
	// forms, unless a script lays the program out.
	OrderForReach bool

	// Warn, if set, receives each warning.
	Warn func(message string)
	// Missing, if set, is asked for the symbols that the inputs leave undefined,
	// the entry point among them. It returns objects for those that it knows,
	// and is called again as long as these need symbols not yet asked for.
	Missing func(Wanted) ([]Input, error)
	// Compile, if set, makes an object of each input that is LLVM bitcode, and of
	// each such member of an archive that may be needed. Calls may overlap.
	Compile func(Bitcode) ([]byte, error)

	hiddenOptions //lint:ignore U1000 private.Of reaches it.
}

type hiddenOptions = private.Part[private.Link[survey.Link]]

// Bitcode is a request to [Options.Compile].
type Bitcode struct {
	// Input is valid during the call only.
	Input
	// Shared and PIE say what the link writes.
	Shared, PIE bool
	// Options are the values of -plugin-opt.
	Options []string
}

// Wanted is a request to [Options.Missing].
type Wanted struct {
	Symbols []string
	// Target is the CPU as cmodelgen's --target spells it.
	Target string
	// PIC says that the output is position-independent.
	PIC bool
	// Format is that of the output.
	Format Format
	// MayLackLoader says that the program may start with nothing but its bytes
	// at their load addresses: it is a ROM image, or is laid out like one.
	MayLackLoader bool
	// Objects are those linked so far. They are valid during the call only.
	Objects []Input
	// Libraries are the names after -l, such as "c", that the link leaves to Missing.
	Libraries []string
	// Defined reports whether the link has a definition of a symbol.
	Defined func(symbol string) bool
}

// Result is a finished link.
type Result struct {
	Output []byte
	// Sections are those that occupy memory.
	Sections []Section
	// Report is what options such as --print-relax and --print-memory-usage print.
	Report string
	// Map is the link map, if -Map or -M asks for it.
	Map string
	// Files are the paths of the files that were read.
	Files []string
}

// Section is a section of the output.
type Section struct {
	Name                 string
	Addr, LoadAddr, Size uint64
	Writable, Executable bool
	Zeroed               bool // it takes no room in the file, as .bss
}

// Error is one cause of a failed link. Several are joined by [errors.Join].
type Error struct {
	Kind         ErrorKind
	File         string // the object or script at fault, if there is one
	Line, Column int    // in a script
	Symbol       string // the symbol concerned, if there is one
	Message      string // complete, with the position
}

func (e *Error) Error() string { return e.Message }

// ErrorKind says what sort of fault an [Error] is.
type ErrorKind uint8

// The kinds of error.
const (
	BadInput   = ErrorKind(obj.BadInput)   // a file is damaged, unsuitable or missing
	Undefined  = ErrorKind(obj.Unresolved) // a symbol has no definition
	Duplicate  = ErrorKind(obj.Duplicate)  // a symbol has two
	OutOfReach = ErrorKind(obj.OutOfReach) // a reference cannot reach its target
	NoRoom     = ErrorKind(obj.NoRoom)     // a region is full, sections overlap or a script's assertion fails
)
