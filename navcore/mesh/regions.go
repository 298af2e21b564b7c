package mesh

import "slices"

// regions says which cells can be walked between, and which links lead from one such
// region to another.
type regions struct {
	of []int32 // by cell
	// lastExit is the number, from 1, of each region's last exit.
	lastExit []int32
	exits    []exit
	stack    []int32
}

type exit struct{ to, previous int32 }

const unlabelled = -1

func (g *Ground) label() {
	r := &g.regions
	r.of = slices.Grow(r.of[:0], len(g.cells))[:len(g.cells)]
	for i := range r.of {
		r.of[i] = unlabelled
	}
	r.lastExit, r.exits = r.lastExit[:0], r.exits[:0]
	for seed := range r.of {
		if r.of[seed] == unlabelled {
			g.flood(int32(seed), int32(len(r.lastExit)))
			r.lastExit = append(r.lastExit, 0)
		}
	}
	for i := range g.mesh.links {
		l := &g.mesh.links[i]
		from, to := g.cellOf(l.start, pointOf(l.From)), g.cellOf(l.end, pointOf(l.To))
		if from != wall && to != wall && r.of[from] != r.of[to] {
			r.exits = append(r.exits, exit{r.of[to], r.lastExit[r.of[from]]})
			r.lastExit[r.of[from]] = int32(len(r.exits))
		}
	}
}

func (g *Ground) flood(seed, region int32) {
	of, stack := g.regions.of, append(g.regions.stack[:0], seed)
	of[seed] = region
	for len(stack) > 0 {
		edges := g.cells[stack[len(stack)-1]].edges
		stack = stack[:len(stack)-1]
		for i := range edges {
			if to := edges[i].to; to != wall && of[to] == unlabelled {
				of[to] = region
				stack = append(stack, to)
			}
		}
	}
	g.regions.stack = stack
}

// reach is the regions that can be reached from one.
type reach struct {
	from    int32
	isKnown bool
	found   []int32
	has     []bool
}

func (r *reach) begin(from int32) { r.from, r.isKnown = from, false }

// includes follows the links only when it is first asked of another region.
func (r *reach) includes(all *regions, region int32) bool {
	if region == r.from || all.lastExit[r.from] == 0 {
		return region == r.from
	}
	if !r.isKnown {
		r.spread(all)
	}
	return r.has[region]
}

func (r *reach) spread(all *regions) {
	for _, region := range r.found {
		r.has[region] = false
	}
	if missing := len(all.lastExit) - len(r.has); missing > 0 {
		r.has = append(r.has, make([]bool, missing)...)
	}
	r.found, r.has[r.from], r.isKnown = append(r.found[:0], r.from), true, true
	for i := 0; i < len(r.found); i++ {
		for number := all.lastExit[r.found[i]]; number > 0; number = all.exits[number-1].previous {
			if to := all.exits[number-1].to; !r.has[to] {
				r.found, r.has[to] = append(r.found, to), true
			}
		}
	}
}

// labelIslands numbers the islands in the order of their first polygons.
func (m *Mesh) labelIslands() {
	of := m.bare.regions.of
	leader := make([]int32, len(m.bare.regions.lastExit))
	for i := range leader {
		leader[i] = int32(i)
	}
	find := func(region int32) int32 {
		for leader[region] != region {
			leader[region] = leader[leader[region]]
			region = leader[region]
		}
		return region
	}
	for i := range m.links {
		leader[find(of[m.links[i].start])] = find(of[m.links[i].end])
	}
	numbers := map[int32]int32{}
	m.islands = make([]int32, len(of))
	for i, region := range of {
		if _, known := numbers[find(region)]; !known {
			numbers[find(region)] = int32(len(numbers))
		}
		m.islands[i] = numbers[find(region)]
	}
}
