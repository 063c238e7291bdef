package workspace

import "sync"

// A Pool keeps idle workspaces for as long as its owner lives. The Go runtime would hold
// a [sync.Pool] through the next collection, and with it all that a finished job points to.
type Pool[T any] struct {
	mu   sync.Mutex
	idle []*T
}

// Get returns a workspace as it was put back, or else a zero one.
func (p *Pool[T]) Get() *T {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return new(T)
	}
	last := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return last
}

// Put makes a workspace idle.
func (p *Pool[T]) Put(w *T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, w)
}
