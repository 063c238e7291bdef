package sizes

// What package slices lacks.

import "slices"

func either[T comparable](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func unique[T comparable](values []T) (kept []T) {
	for _, value := range values {
		if !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}

func pointers(rows []Row) []*Row {
	list := make([]*Row, len(rows))
	for i := range rows {
		list[i] = &rows[i]
	}
	return list
}

func filter(rows []*Row, keep func(*Row) bool) []*Row {
	return slices.DeleteFunc(slices.Clone(rows), func(r *Row) bool { return !keep(r) })
}

// groupBy keeps the order in which keys first appear.
func groupBy[K comparable](rows []*Row, key func(*Row) K) (groups [][]*Row) {
	places := map[K]int{}
	for _, r := range rows {
		k := key(r)
		if _, known := places[k]; !known {
			places[k], groups = len(groups), append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], r)
	}
	return groups
}
