package perceptcore

import "math"

const (
	branches = 4
	leafBits = 2
	leafSize = 1 << leafBits
	// maxDepth holds for up to 2^29 faces, as the builder halves what is left below deepestChoice.
	deepestChoice = 24
	maxDepth      = deepestChoice + 16
	stackSize     = 128
	_             = uint(stackSize - (branches-1)*maxDepth - branches)
)

// tree is a bounding volume hierarchy over faces. It never changes.
type tree struct {
	nodes []treeNode // the root is first
	faces []face
}

type treeNode struct {
	// planes holds the branches' bounds: first by the number in a bounds, then by branch.
	planes [6][branches]float32
	links  [branches]link
}

// link is the index of a node or, if negative, a run of faces.
type link int32

func leafLink(first, count int) link { return ^link(first<<leafBits | (count - 1)) }

func (l link) run() (first, count int) { return int(^l >> leafBits), int(^l&(leafSize-1)) + 1 }

func (t *tree) cast(p *probe) {
	if len(t.nodes) == 0 {
		return
	}
	var stack [stackSize]link
	for top := 1; top > 0; {
		top--
		next := stack[top%stackSize]
		if next >= 0 {
			p.work++
			top = t.nodes[next].push(p, &stack, top)
			continue
		}
		first, count := next.run()
		p.work += count
		for i := first; i < first+count; i++ {
			if t.faces[i].cast(p); p.done() {
				return
			}
		}
	}
}

// push stacks the branches that the ray meets. It is [probe.meets] laid out for speed.
func (n *treeNode) push(p *probe, stack *[stackSize]link, top int) int {
	nearX, nearY, nearZ := &n.planes[p.near[0]], &n.planes[p.near[1]], &n.planes[p.near[2]]
	farX, farY, farZ := &n.planes[p.far[0]], &n.planes[p.far[1]], &n.planes[p.far[2]]
	x, y, z := p.from[0], p.from[1], p.from[2]
	perX, perY, perZ := p.inverse[0], p.inverse[1], p.inverse[2]
	for i := range branches {
		enter := max(0, placeOf(nearX[i], x, perX), placeOf(nearY[i], y, perY), placeOf(nearZ[i], z, perZ))
		leave := min(int64(math.Float64bits(p.reach)), placeOf(farX[i], x, perX), placeOf(farY[i], y, perY), placeOf(farZ[i], z, perZ))
		stack[uint(top)%stackSize] = n.links[i]
		met := 0
		if enter <= leave {
			met = 1
		}
		top += met
	}
	return top
}
