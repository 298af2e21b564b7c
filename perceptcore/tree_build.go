package perceptcore

import (
	"cmp"
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

const mostBins = 8

// item is a triangle while the tree is built.
type item struct {
	bounds
	index int32
}

// group is the items that will be under one branch.
type group struct {
	bounds
	items []item
}

func groupOf(items []item) group {
	g := group{noBounds, items}
	for i := range items {
		g.include(&items[i].bounds)
	}
	return g
}

type treeBuilder struct {
	tree
	triangles []geom.Triangle
}

func buildTree(triangles []geom.Triangle) tree {
	items := make([]item, 0, len(triangles))
	for i := range triangles {
		t := &triangles[i]
		if f := faceOf(t); usable(t[0]) && usable(t[1]) && usable(t[2]) && f.hasArea() {
			items = append(items, item{boundsOf(f.extent()), int32(i)})
		}
	}
	b := treeBuilder{tree{faces: make([]face, 0, len(items))}, triangles}
	if len(items) > 0 {
		b.addNode(groupOf(items), 0)
	}
	return b.tree
}

func (b *treeBuilder) addNode(all group, depth int) link {
	groups := append(make([]group, 0, branches), all)
	for len(groups) < branches {
		i := worthSplitting(groups, depth)
		if i < 0 {
			break
		}
		var second group
		if groups[i], second = b.split(groups[i], depth); len(second.items) > 0 {
			groups = append(groups, second)
		}
	}
	// The last branch is searched first, and a large one is likeliest to stop a ray.
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(a.area(), b.area()) })
	index := len(b.nodes)
	b.nodes = append(b.nodes, treeNode{})
	var node treeNode
	for i := range branches {
		box := noBounds
		if i < len(groups) {
			box, node.links[i] = groups[i].bounds, b.addBranch(groups[i], depth+1)
		}
		for side, plane := range box {
			node.planes[side][i] = plane
		}
	}
	b.nodes[index] = node
	return link(index)
}

func (b *treeBuilder) addBranch(g group, depth int) link {
	if len(g.items) > leafSize {
		return b.addNode(g, depth)
	}
	first := len(b.faces)
	for _, it := range g.items {
		b.faces = append(b.faces, faceOf(&b.triangles[it.index]))
	}
	return leafLink(first, len(g.items))
}

// worthSplitting returns the index of the largest group that is more than a quad, or -1.
func worthSplitting(groups []group, depth int) int {
	best, largest := -1, -1.0
	for i := range groups {
		size := groups[i].area()
		if depth >= deepestChoice {
			size = float64(len(groups[i].items))
		}
		if len(groups[i].items) > 2 && size > largest {
			best, largest = i, size
		}
	}
	return best
}

// split parts a group in two. The second is empty if the items were all one triangle.
func (b *treeBuilder) split(g group, depth int) (first, second group) {
	if depth < deepestChoice {
		if c, ok := cheapestCut(g.items); ok {
			return c.apply(g.items)
		}
	}
	// Doubled triangles end up here, as no cut parts them.
	order := func(x, y item) int {
		f, other := faceOf(&b.triangles[x.index]), faceOf(&b.triangles[y.index])
		return f.compare(&other)
	}
	slices.SortFunc(g.items, func(x, y item) int { return cmp.Or(order(x, y), cmp.Compare(x.index, y.index)) })
	items := slices.CompactFunc(g.items, func(x, y item) bool { return order(x, y) == 0 })
	half := (len(items) + 1) / 2
	return groupOf(items[:half]), groupOf(items[half:])
}

// binning sorts items into bins by their middles on an axis.
type binning struct {
	axis       int
	low, scale float64
}

func (b *binning) binOf(it *item) int { return int((float64(it.middle(b.axis)) - b.low) * b.scale) }

// cut parts the bins before one from the rest.
type cut struct {
	binning
	bin           int
	cost          float64
	before, after bounds
}

// cheapestCut chooses by the surface area heuristic.
func cheapestCut(items []item) (best cut, ok bool) {
	middles := noBounds
	for i := range items {
		x, y, z := items[i].middle(0), items[i].middle(1), items[i].middle(2)
		middles.include(&bounds{x, y, z, x, y, z})
	}
	best.cost = math.Inf(1)
	bins := min(len(items), mostBins)
	for axis := range 3 {
		if low, high := float64(middles[axis]), float64(middles[axis+3]); low < high {
			best.improve(items, binning{axis, low, (float64(bins) - 0.01) / (high - low)}, bins)
		}
	}
	return best, best.bin > 0
}

// improve tries each cut along one axis.
func (c *cut) improve(items []item, by binning, bins int) {
	var boxes, after [mostBins]bounds
	var counts [mostBins]int
	for bin := range bins {
		boxes[bin] = noBounds
	}
	for i := range items {
		bin := by.binOf(&items[i])
		boxes[bin].include(&items[i].bounds)
		counts[bin]++
	}
	after[bins-1] = boxes[bins-1]
	for bin := bins - 2; bin > 0; bin-- {
		after[bin] = after[bin+1]
		after[bin].include(&boxes[bin])
	}
	before, count := boxes[0], counts[0]
	for bin := 1; bin < bins; bin++ {
		if counts[bin] == 0 {
			continue
		}
		if cost := float64(before.area()*float64(count)) + float64(after[bin].area()*float64(len(items)-count)); cost < c.cost {
			*c = cut{by, bin, cost, before, after[bin]}
		}
		before.include(&boxes[bin])
		count += counts[bin]
	}
}

func (c *cut) apply(items []item) (before, after group) {
	count := 0
	for i := range items {
		if c.binOf(&items[i]) < c.bin {
			items[count], items[i] = items[i], items[count]
			count++
		}
	}
	return group{c.before, items[:count]}, group{c.after, items[count:]}
}
