package ir

import "github.com/cmodelgen/cmodel/internal/workspace"

// A Cursor knows what each piece is bound to in one state, and moves to any other.
type Cursor struct {
	// At is the current state.
	At StateID

	d       *Debug
	bound   []BindingID
	path    []StateID
	changes []Change
	// first has, during a Meet, one more than the binding of each piece in the first state.
	first   []BindingID
	touched []PieceID
	clashes []PieceID
}

// Change is a piece that a move has touched, and the binding that it had.
type Change struct {
	Piece PieceID
	Was   BindingID
}

// Start puts c at state zero of d, to which no piece may be added while c is in use.
func (c *Cursor) Start(d *Debug) {
	c.d, c.At = d, 0
	c.bound, c.first = workspace.Zeroed(c.bound, len(d.Pieces)), workspace.Zeroed(c.first, len(d.Pieces))
}

// Bound returns the binding of a piece, homes aside.
func (c *Cursor) Bound(p PieceID) BindingID { return c.bound[p] }

// MoveTo undoes and makes the bindings on the way to another state. The result lasts until the next move.
func (c *Cursor) MoveTo(to StateID) []Change {
	states, down := c.d.States, to
	c.path, c.changes = c.path[:0], c.changes[:0]
	for c.At != down {
		if s := &states[c.At]; s.Depth >= states[down].Depth {
			c.bound[s.Piece], c.At = s.Before, s.Parent
			c.changes = append(c.changes, Change{s.Piece, s.Binding})
		} else {
			c.path, down = append(c.path, down), states[down].Parent
		}
	}
	for i := len(c.path) - 1; i >= 0; i-- {
		s := &states[c.path[i]]
		c.bound[s.Piece] = s.Binding
		c.changes = append(c.changes, Change{s.Piece, s.Before})
	}
	c.At = to
	return c.changes
}

// Bind moves to a state in which p has the binding b, and all else is as before.
func (c *Cursor) Bind(p PieceID, b BindingID) {
	d := c.d
	if d.Same(c.bound[p], b) {
		return
	}
	d.States = append(d.States, State{c.At, d.States[c.At].Depth + 1, p, b, c.bound[p]})
	c.At, c.bound[p] = StateID(len(d.States)-1), b
}

// Meet moves to a state with just the bindings on which c's own and all the others agree.
func (c *Cursor) Meet(others ...StateID) {
	c.touched, c.clashes = c.touched[:0], c.clashes[:0]
	for _, other := range others {
		for _, change := range c.MoveTo(other) {
			p := change.Piece
			if c.first[p] == 0 {
				c.first[p], c.touched = change.Was+1, append(c.touched, p)
			}
			if !c.d.Same(c.first[p]-1, c.bound[p]) {
				c.clashes = append(c.clashes, p)
			}
		}
	}
	for _, p := range c.clashes {
		c.Bind(p, 0)
	}
	for _, p := range c.touched {
		c.first[p] = 0
	}
}
