// Package survey lets package sizes see inside a compilation or a link, without
// making what it sees part of their API. A survey is asked for in the private
// part of the options, and changes nothing in the output.
package survey

import (
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// Compilation is what the compiler made of a module.
type Compilation struct {
	Model *models.Model
	Funcs []Func
}

// Func has the references of a function, whether they are marked for the linker or not.
type Func struct {
	Symbol isa.Target
	Sites  []isa.Site
	// Externs are as in [isa.Func].
	Externs []string
}

// Link is where the linker put things. If it fails, only Undefined is set.
type Link struct {
	// Undefined are all the symbols for whose lack it failed.
	Undefined []string

	// Sites are in link order.
	Sites   []Site
	Pieces  []Piece
	Windows []Window
	// Base is the value of the small-data base register.
	Base uint64
	// Tightest is the reference with the least room, or nil if all reach anywhere.
	Tightest *Reference

	GOT, PLT, Thunks uint64
	LoaderRelocs     int
}

// Site is what became of a reference that the compiler marked. It marks none
// that it compiled in the shortest form.
type Site struct {
	// Object and Function hold the reference to Symbol. Data without a name goes
	// by that of its section.
	Object, Function, Symbol string
	Ladder                   *models.Ladder
	// Reference is what the ladder's forms are made from: see [models.Target.Describe].
	Reference isa.Inst
	// Compiled and Linked are rungs of the ladder.
	Compiled, Linked int
	// CompiledSize and Size are the bytes before and after.
	CompiledSize, Size int
	LoopDepth          int
	// Address is that of the function.
	Address, SymbolAddress uint64
}

// StubsObject is the name of the object that holds the stubs which far calls share.
const StubsObject = "<stubs>"

// Piece is a section of an object, within a section of the output.
type Piece struct {
	Object, Name, Output string
	Size                 uint64
	// IsGuest says that it is a constant which the linker has moved among the code.
	IsGuest bool
}

// Window is a range of addresses that short references reach.
type Window struct {
	Name       string
	Size, Used uint64
}

// Reference is one whose target could move Room bytes farther, and no more,
// before the form that the compiler chose would fail to reach it.
type Reference struct {
	Symbol string
	Room   uint64
}
