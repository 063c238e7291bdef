// Package survey lets package sizes see inside a compilation or a link, without
// making what it sees part of their API. A survey travels in a context, as
// net/http/httptrace does, and changes nothing in the output.
package survey

import (
	"context"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// Kind is what can be surveyed.
type Kind interface{ Compilation | Link }

type key[T Kind] struct{}

// Start returns a context for one compilation or link, and the survey that this will fill.
func Start[T Kind](ctx context.Context) (context.Context, *T) {
	s := new(T)
	return context.WithValue(ctx, key[T]{}, s), s
}

// From returns the survey that a context asks for, or nil.
func From[T Kind](ctx context.Context) *T {
	s, _ := ctx.Value(key[T]{}).(*T)
	return s
}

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

	Pieces  []Piece
	Windows []Window
	// Base is the value of the small-data base register.
	Base uint64
	// Tightest is the reference with the least room, or nil if all reach anywhere.
	Tightest *Reference

	GOT, PLT, Thunks uint64
	LoaderRelocs     int
}

// Piece is a section of an object, within a section of the output.
type Piece struct {
	Object, Name, Output string
	Size                 uint64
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
