package isa

// Site is a reference that has been expanded into one form of its ladder. Its
// members are the instructions of that form, wherever they now stand.
type Site struct {
	// Reference is the instruction from which every form can be made.
	Reference Inst
	// Ladder and Rung name the form, as package models numbers them.
	Ladder, Rung uint8
}

// Member says to which site an instruction belongs, and to which part of it.
// A part is a run of instructions that stay together.
type Member uint32

// MaxParts is the most parts that a site can have.
const MaxParts = 8

// MemberOf returns the Member for a part of Func.Sites[site].
func MemberOf(site, part int) Member { return Member((site+1)*MaxParts + part) }

// Site returns the index in [Func.Sites].
func (m Member) Site() int { return int(m/MaxParts) - 1 }

// Part returns the part of the site.
func (m Member) Part() int { return int(m % MaxParts) }
