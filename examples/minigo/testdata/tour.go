package main

type point struct{ x, y float64 }

func (p point) plus(q point) point { return point{p.x + q.x, p.y + q.y} }
func (p *point) scale(by float64)  { p.x, p.y = p.x*by, p.y*by }

type node struct {
	key         int32
	left, right *node
}

func insert(n *node, key int32) *node {
	switch {
	case n == nil:
		return &node{key: key}
	case key < n.key:
		n.left = insert(n.left, key)
	default:
		n.right = insert(n.right, key)
	}
	return n
}

func (n *node) walk() {
	if n != nil {
		n.left.walk()
		print(n.key, " ")
		n.right.walk()
	}
}

func divide[T int8 | int | uint16](a, b T) (quotient, remainder T) { return a / b, a % b }

var (
	keys      = [...]int32{5, -3, 9, 0, 7, -8}
	composite [5000]bool
	name      string
)

func primes() (count int) {
	for n := 2; n < len(composite); n++ {
		for multiple := n * n; multiple < len(composite) && !composite[n]; multiple += n {
			composite[multiple] = true
		}
	}
	for _, marked := range composite {
		if !marked {
			count++
		}
	}
	return count - 2
}

func spoil(grid [3][3]uint8) uint8 {
	grid[1][1] += 200
	return grid[1][1]
}

func main() {
	var root *node
	for _, key := range keys {
		root = insert(root, key)
	}
	root.walk()
	println(primes(), "primes", name, root.key > 4 || root.left == nil)

	p := point{1, 0.1}.plus(point{2, 0.2})
	p.scale(-1.5)
	zero := p.x - p.x
	println(p.x, p.y, float32(p.y), int(p.x), p.x*1e5, p.x*1e6, p.y/1e4, -zero, 1/zero, zero/zero)

	println(divide[int8](-128, -1))
	println(divide(-1<<40, 7))
	println(divide[uint16](65535, 10))
	hash := uint64(14695981039346656037)
	for i := range 70 {
		hash = (hash ^ uint64(int16(-999)>>i) ^ uint64(uint32(1)<<i)) * 1099511628211
	}
	println(hash, hash&^0xffff, ^hash>>60, float64(hash), int8(hash))

	var grid [3][3]uint8
	grid[1][1] = 100
	println(spoil(grid), grid[1][1])
	println(keys[primes()])
}
