// Package workspace sizes and keeps the memory that the compiler's passes and the linker's workers reuse.
package workspace

import "slices"

// Zeroed returns a slice of n zero elements, in the memory of s if it has room.
func Zeroed[T any](s []T, n int) []T {
	if cap(s) < n {
		return Emptied(s, n)[:n]
	}
	clear(s[:n])
	return s[:n]
}

// Emptied returns an empty slice with room for n elements, in the memory of s if
// that is enough. Spare room costs nothing until it is touched, whereas growing
// by append touches five times the final size.
func Emptied[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, 0, 2*n)
	}
	return s[:0]
}

// Reserved is [Emptied], but keeps all that the memory of s holds.
func Reserved[T any](s []T, n int) []T {
	if cap(s) < n {
		return append(make([]T, 0, 2*n), s[:cap(s)]...)[:len(s)]
	}
	return s
}

// Push is append for a list that may grow very long. It doubles, where append adds a quarter.
func Push[T any](s []T, item T) []T { return append(Reserved(s, len(s)+1), item) }

// Extend returns a new last element, to be written in place: it holds what the memory did. append
// would first build it on the stack, and reading that back in wider pieces stalls the processor.
func Extend[T any](s *[]T) *T {
	n := len(*s)
	if n == cap(*s) {
		*s = slices.Grow(*s, 1)
	}
	*s = (*s)[:n+1]
	return &(*s)[n]
}
