// Package radix sorts numbers that pack a key and an index. Comparisons of such
// keys are as good as random, and a processor mispredicts half of them.
package radix

import "slices"

// A Sorter is a workspace. The zero value is ready.
type Sorter struct{ spare []uint64 }

// Sort orders numbers by their upper halves, and keeps the order of those that tie.
func (s *Sorter) Sort(numbers []uint64) {
	const few = 32
	if len(numbers) <= few {
		insertionSort(numbers)
		return
	}
	var varying uint64
	for _, n := range numbers {
		varying |= n ^ numbers[0]
	}
	s.spare = slices.Grow(s.spare[:0], len(numbers))
	from, to := numbers, s.spare[:len(numbers)]
	for shift := 32; varying>>shift != 0; {
		if varying>>shift&1 == 0 {
			shift++
			continue
		}
		distribute(to, from, shift)
		from, to, shift = to, from, shift+digitBits
	}
	copy(numbers, from)
}

const digitBits = 6

func distribute(to, from []uint64, shift int) {
	const mask = 1<<digitBits - 1
	var next [mask + 1]uint32
	for _, n := range from {
		next[n>>(shift&63)&mask]++
	}
	var sum uint32
	for digit, count := range &next {
		next[digit], sum = sum, sum+count
	}
	for _, n := range from {
		place := &next[n>>(shift&63)&mask]
		to[*place] = n
		*place++
	}
}

func insertionSort(numbers []uint64) {
	for i, n := range numbers {
		for ; i > 0 && numbers[i-1]>>32 > n>>32; i-- {
			numbers[i] = numbers[i-1]
		}
		numbers[i] = n
	}
}
