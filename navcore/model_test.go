package navcore_test

import (
	"container/heap"
	"math"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

// scaled returns n, or a fifth of it under the race detector, which is slow.
func scaled(n int) uint64 {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		n /= 5
	}
	return uint64(n)
}

// model states the default rules as plainly as possible, apart from the package.
type model struct {
	layout geom.Layout
	cells  []navcore.Cell
	blocks []int
	doors  []geom.Rect
	links  []navcore.Link
}

type cell struct{ x, z int }

var around = []cell{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}

func newModel(columns, rows int) *model {
	return &model{
		layout: geom.Layout{Columns: columns, Rows: rows, CellSize: 1},
		cells:  make([]navcore.Cell, columns*rows),
		blocks: make([]int, columns*rows),
	}
}

// drawn reads '#' as a wall, '~' as mud, and a digit as that many half metres up.
func drawn(rows ...string) *model {
	m := newModel(len(rows[0]), len(rows))
	for z, row := range rows {
		for x, letter := range row {
			c := m.at(cell{x, z})
			c.Solid = letter == '#'
			if letter == '~' {
				c.Cost = 10
			}
			if letter >= '0' && letter <= '9' {
				c.Height = float64(letter-'0') / 2
			}
		}
	}
	return m
}

// randomModel makes uniform ground for even seeds. Some are large enough for
// landmarks, and most span several tiles.
func randomModel(seed uint64) (*model, *geom.Rand) {
	r := geom.NewRand(seed, "terrain")
	m := newModel(2+r.IntN(100), 2+r.IntN(100))
	m.layout.CellSize = []float64{1, 0.3, 2.5}[r.IntN(3)]
	m.layout.Origin = []geom.Vec3{{}, geom.XZ(-17.3, 4.1), geom.XZ(3e5, -7e5)}[r.IntN(3)]
	walls, rough := r.Between(0, 0.3)*r.Float64(), r.Between(0, 1.2)*r.Float64()
	for range len(m.cells) / 60 {
		corner, w, d := m.randomCell(&r), r.IntN(14), r.IntN(14)
		patch := navcore.Cell{Solid: w < 2 || d < 2}
		if seed%2 == 1 {
			patch.Height = []float64{0, 0, 0, 0.3, 0.5, 1, 1.5, 3, -0.5, -0.9}[r.IntN(10)]
			patch.Cost = []float64{0, 1, 1.3, 2, 0.5, 7.77, 200}[r.IntN(7)]
		}
		for i := range (w + 1) * (d + 1) {
			if c := (cell{corner.x + i%(w+1), corner.z + i/(w+1)}); m.inside(c) {
				*m.at(c) = patch
			}
		}
	}
	for i := range m.cells {
		m.cells[i].Solid = m.cells[i].Solid || r.Float64() < walls
		if seed%4 == 3 {
			m.cells[i].Height += r.Between(0, rough)
		}
	}
	return m, &r
}

func (m *model) grid(t testing.TB) *navcore.Grid {
	t.Helper()
	g, err := navcore.NewGrid(m.layout, navcore.Rules{}, func(x, z int) navcore.Cell { return *m.at(cell{x, z}) }, m.links...)
	if err != nil {
		t.Fatal(err)
	}
	for i := range m.doors {
		g.Block(m.doors[len(m.doors)-1-i])
	}
	return g
}

func (m *model) index(c cell) int        { return c.z*m.layout.Columns + c.x }
func (m *model) at(c cell) *navcore.Cell { return &m.cells[m.index(c)] }
func (m *model) center(c cell) geom.Vec3 { return m.layout.Center(c.x, c.z) }

func (m *model) cellAt(p geom.Vec3) cell {
	x, z := m.layout.Local(p)
	return cell{int(math.Floor(x)), int(math.Floor(z))}
}

func (m *model) inside(c cell) bool {
	return c.x >= 0 && c.z >= 0 && c.x < m.layout.Columns && c.z < m.layout.Rows
}

func (m *model) open(c cell) bool {
	return m.inside(c) && !m.at(c).Solid && m.at(c).Height >= -0.6 && m.blocks[m.index(c)] == 0
}

func (m *model) canMove(a, b cell) bool {
	if !m.open(a) || !m.open(b) {
		return false
	}
	if rise := m.at(b).Height - m.at(a).Height; rise > 0.55 || rise < -2 {
		return false
	}
	p, q := cell{a.x, b.z}, cell{b.x, a.z}
	return a.x == b.x || a.z == b.z || m.canMove(a, p) && m.canMove(p, b) && m.canMove(a, q) && m.canMove(q, b)
}

func (m *model) cost(c cell) float64 {
	if cost := m.at(c).Cost; cost != 0 {
		return cost
	}
	return 1
}

func (m *model) moveCost(a, b cell) float64 {
	length := math.Hypot(float64(a.x-b.x), float64(a.z-b.z)) * m.layout.CellSize
	return length*(m.cost(a)+m.cost(b))/2 + 2*max(0, m.at(b).Height-m.at(a).Height)
}

func (m *model) randomCell(r *geom.Rand) cell {
	return cell{r.IntN(m.layout.Columns), r.IntN(m.layout.Rows)}
}

// randomPoint often lands on a border, a corner or a centre.
func (m *model) randomPoint(r *geom.Rand, c cell) geom.Vec3 {
	part := func() float64 { return []float64{-0.5, 0, r.Between(-0.5, 0.5), r.Between(-0.5, 0.5)}[r.IntN(4)] }
	return m.center(c).Add(geom.XZ(part(), part()).Scale(m.layout.CellSize))
}

func (m *model) count(door geom.Rect, change int) {
	s := m.layout.Footprint(door)
	for z := s.MinRow; z < s.MaxRow; z++ {
		for x := s.MinColumn; x < s.MaxColumn; x++ {
			m.blocks[m.index(cell{x, z})] += change
		}
	}
}

// toggleDoor opens a door or shuts a new one, in the model and the grids.
func (m *model) toggleDoor(r *geom.Rand, grids ...*navcore.Grid) {
	if i := r.IntN(8); i < len(m.doors) {
		door := m.doors[i]
		m.doors = append(m.doors[:i], m.doors[i+1:]...)
		m.count(door, -1)
		for _, g := range grids {
			g.Unblock(door)
		}
		return
	}
	from := m.center(m.randomCell(r))
	size := []geom.Vec3{{}, {X: 40}, {Z: -40}, {X: 3, Z: 2}}[r.IntN(4)]
	door := geom.Rect{From: from, To: from.Add(size.Scale(m.layout.CellSize))}
	m.doors = append(m.doors, door)
	m.count(door, 1)
	for _, g := range grids {
		g.Block(door)
	}
}

type reached struct {
	cell
	cost float64
}

type frontier []reached

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].cost < f[j].cost }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(x any)        { *f = append(*f, x.(reached)) }

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

// dijkstra returns the cost to each cell that can be reached.
func (m *model) dijkstra(from cell) map[cell]float64 {
	costs, leaps := map[cell]float64{}, m.leaps()
	for f := (frontier{{from, 0}}); len(f) > 0 && m.open(from); {
		a := heap.Pop(&f).(reached)
		if _, known := costs[a.cell]; known {
			continue
		}
		costs[a.cell] = a.cost
		for _, b := range leaps[a.cell] {
			heap.Push(&f, reached{b.cell, a.cost + b.cost})
		}
		for _, d := range around {
			b := cell{a.x + d.x, a.z + d.z}
			if _, known := costs[b]; !known && m.canMove(a.cell, b) {
				heap.Push(&f, reached{b, a.cost + m.moveCost(a.cell, b)})
			}
		}
	}
	return costs
}

// rawCost walks a raw path cell by cell, and fails the test at an illegal move.
func (m *model) rawCost(t testing.TB, points []geom.Vec3) (cost float64) {
	t.Helper()
	at := m.cellAt(points[0])
	for _, p := range points {
		for to := m.cellAt(p); at != to; {
			dx, dz := to.x-at.x, to.z-at.z
			next := cell{at.x + min(max(dx, -1), 1), at.z + min(max(dz, -1), 1)}
			if !m.canMove(at, next) || dx != 0 && dz != 0 && dx*dx != dz*dz {
				t.Fatalf("illegal move from %v toward %v", at, to)
			}
			cost, at = cost+m.moveCost(at, next), next
		}
	}
	return cost
}

// sameCost allows for the rounding of ground costs to 1 part in 13,860.
func sameCost(a, b float64) bool { return math.Abs(a-b) <= 1e-4*b+1e-3 }
