// Package script parses GNU ld's command language: linker scripts, version
// scripts and dynamic lists. It gives them no meaning.
package script

import (
	"debug/elf"
	"fmt"
)

// The limits of the language.
const (
	MaxNesting    = 1000 // of an expression
	MaxInclusion  = 10   // of one script in another
	MaxInclusions = 1000 // in all
)

// Pos is a position in a script.
type Pos struct {
	File         string
	Line, Column int
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Error is a fault in a script.
type Error struct {
	Pos
	Message string
}

func (e *Error) Error() string { return e.Pos.String() + ": " + e.Message }

// Script is a parsed script.
type Script struct {
	// These act on a partial link.
	DefinesCommons, DissolvesGroups bool

	Entry, Startup, Output string
	Externs, SearchDirs    []string
	Formats                []string // OUTPUT_FORMAT: the default, then for -EB and -EL
	Inputs                 []Group
	Regions                []*Region
	Aliases                []Alias
	Segments               []*Segment
	Versions               []*Version
	Barriers               []Barrier
	// Body holds assignments, assertions and output sections in order, from
	// inside SECTIONS and outside it.
	Body []Statement
	// HasSections says that Body replaces the default script.
	HasSections bool
	Inserts     []Insert
	// SaneExpressions is LD_FEATURE("SANE_EXPR").
	SaneExpressions bool
	SegmentStarts   []string // the names that SEGMENT_START is given
}

// Group is an INPUT or GROUP command.
type Group struct {
	Files  []File
	Repeat bool
}

// File is one name in a Group; "-lNAME" stands for a library.
type File struct {
	Name     string
	AsNeeded bool
}

// Region is an entry of MEMORY.
type Region struct {
	Pos
	Name, Attributes string
	Origin, Length   *Expr
}

// Alias is a REGION_ALIAS.
type Alias struct {
	Pos
	Name, Region string
}

// Barrier is a NOCROSSREFS: none of the output sections may refer to another.
type Barrier struct {
	Pos
	Sections []string
	ToFirst  bool // only references to the first are meant
}

// Segment is an entry of PHDRS.
type Segment struct {
	Pos
	Name      string
	Type      elf.ProgType
	Headers   bool // FILEHDR or PHDRS
	At, Flags *Expr
}

// Insert is a part of a script that goes beside a section of the default one.
type Insert struct {
	Pos
	Body    []Statement
	Section string
	After   bool
}

// Statement is an *Assignment, *Assertion or *Section, or within a Section
// also a *Rule, *Data, *Fill or *ObjectSymbols.
type Statement interface{ Position() Pos }

// Position returns p.
func (p Pos) Position() Pos { return p }

// Assignment sets a symbol, or the location counter if Symbol is ".".
type Assignment struct {
	Pos
	Symbol          string
	Value           *Expr
	Provide, Hidden bool
}

// Assertion is an ASSERT that stands by itself.
type Assertion struct{ *Expr }

// Discard is the name of the section whose inputs are thrown out.
const Discard = "/DISCARD/"

// Section describes an output section.
type Section struct {
	Pos
	Name                            string
	Addr, At, Align, SubAlign, Fill *Expr
	Kind                            SectionKind
	Type                            elf.SectionType // of TYPE=, or SHT_NULL
	Constraint                      Constraint
	AlignWithInput                  bool
	Overlaid                        bool // on the section before it
	Region, LoadRegion              string
	Segments                        []string
	Body                            []Statement
}

// SectionKind is the type in parentheses after a section's address.
type SectionKind uint8

// The kinds of output section.
const (
	Usual   SectionKind = iota
	NoLoad              // takes memory but no room in the file
	NoAlloc             // COPY, INFO, DSECT or OVERLAY
	ReadOnly
)

// Constraint makes an output section depend on what its inputs are.
type Constraint uint8

// The constraints.
const (
	Always Constraint = iota
	OnlyIfReadOnly
	OnlyIfWritable
)

// Rule selects input sections.
type Rule struct {
	Pos
	Files             FilePattern
	Exclude           []FilePattern
	SortFiles, Keep   bool
	Sections          []SectionPattern
	With, WithoutFlag elf.SectionFlag // INPUT_SECTION_FLAGS
}

// SectionPattern is one entry in the parentheses of a Rule.
type SectionPattern struct {
	Name    Glob
	Exclude []FilePattern
	Sort    [2]SortKey
}

// SortKey says by what sections are sorted.
type SortKey uint8

// The sort keys.
const (
	Unsorted SortKey = iota
	NeverSorted
	ByName
	ByAlignment
	ByPriority
)

// Data is BYTE, SHORT, LONG or QUAD.
type Data struct {
	Pos
	Size  uint64
	Value *Expr
}

// ObjectSymbols is CREATE_OBJECT_SYMBOLS. The symbols are for a.out: in ELF it only keeps its section.
type ObjectSymbols struct{ Pos }

// Fill is a FILL.
type Fill struct {
	Pos
	Value *Expr
}

// Version is a node of a version script, or a dynamic list.
type Version struct {
	Pos
	Name          string // empty for an anonymous one
	Parents       []string
	Global, Local []SymbolPattern
}

// SymbolPattern selects symbols by name.
type SymbolPattern struct {
	Glob
	Demangled bool // inside extern "C++"
}
