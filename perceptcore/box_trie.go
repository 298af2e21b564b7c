package perceptcore

import (
	"math"
	"math/bits"
)

// boxKey orders boxes by size, then along a Z-order curve, and then by their exact corners.
type boxKey [7]uint64

const keyBits = 64 * len(boxKey{})

func keyOf(s *solid) (key boxKey) {
	const stepsPerMetre, bitsPerAxis = 4, 20
	var cell [3]uint64
	longest := 0.0
	for axis := range 3 {
		cell[axis] = uint64(int64(math.Floor((s.low[axis] + s.high[axis]) * (stepsPerMetre / 2))))
		longest = max(longest, s.high[axis]-s.low[axis])
		key[1+axis], key[4+axis] = math.Float64bits(s.low[axis]), math.Float64bits(s.high[axis])
	}
	// Boxes under 8 m, under 64 m and so on are kept apart, or large ones would swell the bounds of small ones.
	key[0] = uint64(max(bits.Len64(uint64(longest))-1, 0) / 3)
	for bit := bitsPerAxis - 1; bit >= 0; bit-- {
		key[0] = key[0]<<3 | cell[0]>>bit&1<<2 | cell[2]>>bit&1<<1 | cell[1]>>bit&1
	}
	return key
}

// shared returns how many leading bits two keys have in common.
func (k *boxKey) shared(other *boxKey) int {
	for i := range k {
		if differ := k[i] ^ other[i]; differ != 0 {
			return 64*i + bits.LeadingZeros64(differ)
		}
	}
	return keyBits
}

func (k *boxKey) bit(index int) uint64 { return k[index/64] >> (63 - index%64) & 1 }

// stock is a number of equal boxes.
type stock struct {
	solid
	key    boxKey
	copies int
}

// boxNode is a node of a binary trie of boxes. A trie's shape depends only on what is
// in it, and so the work of a ray does too. Nodes never change, so clones share them.
type boxNode struct {
	bounds
	children [2]*boxNode
	// first is a leaf's boxes, or those of the first leaf under the node.
	first *stock
	// prefix is how many leading bits all keys under the node share: keyBits for a leaf.
	prefix int
}

func leafOf(s *stock) *boxNode {
	if s.copies <= 0 {
		return nil
	}
	return &boxNode{bounds: boundsOf(s.low, s.high), first: s, prefix: keyBits}
}

func joined(children [2]*boxNode, prefix int) *boxNode {
	switch {
	case children[0] == nil:
		return children[1]
	case children[1] == nil:
		return children[0]
	}
	n := &boxNode{children[0].bounds, children, children[0].first, prefix}
	n.include(&children[1].bounds)
	return n
}

// changed returns the trie with some copies of a box added, or taken away if they are negative.
func (n *boxNode) changed(by *stock) *boxNode {
	if n == nil {
		return leafOf(by)
	}
	if shared := by.key.shared(&n.first.key); shared < n.prefix {
		children := [2]*boxNode{n, n}
		children[by.key.bit(shared)] = leafOf(by)
		return joined(children, shared)
	}
	if n.prefix == keyBits {
		return leafOf(&stock{by.solid, by.key, n.first.copies + by.copies})
	}
	children, side := n.children, by.key.bit(n.prefix)
	children[side] = children[side].changed(by)
	return joined(children, n.prefix)
}

func (n *boxNode) cast(p *probe) {
	for p.work++; p.meets(&n.bounds); p.work++ {
		if n.prefix == keyBits {
			n.first.cast(p)
			return
		}
		if n.children[0].cast(p); p.done() {
			return
		}
		n = n.children[1]
	}
}
