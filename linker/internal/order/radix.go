package order

import "math"

type keyed struct {
	key  int64
	node int32
}

// A radixSorter takes linear time, which counts where every round sorts all nodes.
type radixSorter struct{ items, spare []keyed }

// appendSorted appends the nodes by their keys. Equal ones keep their order.
func (r *radixSorter) appendSorted(nodes []int32) []int32 {
	const digitBits = 8
	least, greatest := int64(math.MaxInt64), int64(math.MinInt64)
	for _, item := range r.items {
		least, greatest = min(least, item.key), max(greatest, item.key)
	}
	r.spare = append(r.spare[:0], r.items...)
	for shift := 0; uint64(greatest-least)>>shift != 0; shift += digitBits {
		var starts [1<<digitBits + 1]int
		for _, item := range r.items {
			starts[int(uint8((item.key-least)>>shift))+1]++
		}
		for i := range 1 << digitBits {
			starts[i+1] += starts[i]
		}
		for _, item := range r.items {
			at := &starts[uint8((item.key-least)>>shift)]
			r.spare[*at] = item
			*at++
		}
		r.items, r.spare = r.spare, r.items
	}
	for _, item := range r.items {
		nodes = append(nodes, item.node)
	}
	return nodes
}
