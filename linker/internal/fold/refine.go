package fold

// Splitting classes until their members refer to the same classes. Only references to a candidate
// that has changed its class are looked at again, and the largest part of a class keeps its
// number. So a candidate changes at most log n times, however long the chains of calls are.

import (
	"cmp"
	"slices"
)

type class struct {
	number  int64
	members []*candidate
	parts   []*class // split off in this round
}

// reference is an index into the refersTo of a candidate.
type reference struct {
	from  *candidate
	index int
}

func (k *class) add(c *candidate) {
	c.class, c.place, k.members = k, len(k.members), append(k.members, c)
}

func (k *class) remove(c *candidate) {
	last := k.members[len(k.members)-1]
	k.members[c.place], last.place = last, c.place
	k.members = k.members[:len(k.members)-1]
}

type refiner struct{ classes int64 }

// classOf returns the class for a key, which may be a new one.
func (r *refiner) classOf(byKey map[string]*class, key []byte) *class {
	k := byKey[string(key)]
	if k == nil {
		r.classes++
		k = &class{number: r.classes}
		byKey[string(key)] = k
	}
	return k
}

// classify gives each candidate its leader, and returns those that are not alone.
func classify(all []*candidate, appendContents func([]byte, *candidate) []byte) []*candidate {
	var r refiner
	var key []byte
	byKey := make(map[string]*class, len(all))
	for _, c := range all {
		key = appendContents(key[:0], c)
		r.classOf(byKey, key).add(c)
	}
	for _, c := range all {
		for i := 0; i < len(c.refersTo) && len(c.class.members) > 1; i++ {
			c.refersTo[i].users = append(c.refersTo[i].users, reference{c, i})
		}
	}
	for moved := all; len(moved) > 0; {
		moved = r.split(usersOf(moved))
	}
	for _, c := range all {
		first := c.class.members[0]
		first.leader = cmp.Or(first.leader, c)
		c.leader = first.leader
	}
	return slices.DeleteFunc(all, func(c *candidate) bool { return len(c.class.members) == 1 })
}

// usersOf tells each candidate which of its references lead to one that has moved.
func usersOf(moved []*candidate) (users []*candidate) {
	for _, target := range moved {
		for _, ref := range target.users {
			c := ref.from
			if len(c.class.members) == 1 {
				continue
			}
			if c.changed = append(c.changed, ref.index); len(c.changed) == 1 {
				users = append(users, c)
			}
		}
	}
	return users
}

// split parts the users from their classes, and returns the candidates that have a new number.
func (r *refiner) split(users []*candidate) (moved []*candidate) {
	var key []byte
	var divided []*class
	byKey, parts := map[string]*class{}, make([]*class, len(users))
	for i, c := range users {
		slices.Sort(c.changed)
		key = appendNumbers(key[:0], c.class.number)
		for _, index := range c.changed {
			key = appendNumbers(key, int64(index), c.refersTo[index].class.number)
		}
		parts[i], c.changed = r.classOf(byKey, key), c.changed[:0]
	}
	for i, c := range users {
		whole := c.class
		if whole.parts == nil {
			whole.parts, divided = []*class{whole}, append(divided, whole)
		}
		if parts[i].members == nil {
			whole.parts = append(whole.parts, parts[i])
		}
		whole.remove(c)
		parts[i].add(c)
	}
	for _, whole := range divided {
		largest := slices.MaxFunc(whole.parts, func(a, b *class) int { return len(a.members) - len(b.members) })
		whole.number, largest.number = largest.number, whole.number
		for _, part := range whole.parts {
			if part != largest {
				moved = append(moved, part.members...)
			}
		}
		whole.parts = nil
	}
	return moved
}
