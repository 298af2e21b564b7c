package space

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/crowd"
	"github.com/npchost/npchost/perceptcore"
)

// grid is the [Terrain] of one floor of square cells. Of a [Walker] it minds the radius:
// it has no ceilings, and its rules say who may drop.
type grid struct {
	*perceptcore.Map
	cells  *navcore.Grid
	layout geom.Layout
	finder *navcore.Finder
	wide   []*wideClass // by rising radius
	sound  perceptcore.Sound
	screenChanges
}

// NewGrid returns a terrain on its own copies of a level's two maps.
func NewGrid(cells *navcore.Grid, sight *perceptcore.Map) Terrain {
	g := &grid{Map: sight.Clone(), cells: cells.Clone(), layout: cells.Layout()}
	g.finder = navcore.NewFinder(g.cells)
	return g
}

func (g *grid) OnGround(p geom.Vec3) geom.Vec3 {
	p.Y = g.cells.Ground(p)
	return p
}

func (g *grid) NotUnderground(p geom.Vec3) geom.Vec3 {
	if ground := g.OnGround(p); p.Y == 0 || p.Y < ground.Y {
		return ground
	}
	return p
}

func (g *grid) IsOpen(p geom.Vec3, _ *Walker) bool { return g.cells.IsOpen(p) }

func (g *grid) SharesFloor(_, _ geom.Vec3, _ *Walker) bool { return true }

func (g *grid) HasFloorBetween(_, _ geom.Vec3) bool { return false }

func (g *grid) NearestFit(p geom.Vec3, w *Walker) geom.Vec3 {
	p, _ = w.cells.NearestFit(p, w.Radius)
	return p
}

func (g *grid) CanWalkStraight(from, to geom.Vec3, w *Walker) bool {
	return w.cells.CanWalkStraight(from, to, w.Radius)
}

func (g *grid) Slide(from, to geom.Vec3, w *Walker) geom.Vec3 {
	return w.cells.Slide(from, to, w.Radius)
}

func (g *grid) Floor(w *Walker) crowd.Ground { return w.cells }

func (g *grid) Reachable(from, to geom.Vec3, w *Walker) bool { return w.cells.Reachable(from, to) }

func (g *grid) HasDrops() bool { return g.cells.HasDrops() }

func (g *grid) LeastWalk(from, to geom.Vec3) float64 { return g.cells.LeastWalk(from, to) }

func (g *grid) FindPath(from, to geom.Vec3, w *Walker, maxNodes int) navcore.Path {
	finder := g.finder
	if class := g.wideClassOf(w); class != nil {
		finder = class.finder
	}
	return finder.Find(navcore.Request{From: from, To: to, Radius: w.Radius, MaxNodes: maxNodes})
}

func (g *grid) Spread(r navcore.Spread, w *Walker, visit func(geom.Vec3) bool) int {
	if r.OpenSpacing > r.Spacing {
		r.IsNotable = g.HasCover
	}
	return w.cells.Spread(r, visit)
}

func (g *grid) GoalKey(goal geom.Vec3) uint32 {
	column, row, _ := g.layout.CellAt(goal)
	return goalKey(column, row)
}

func goalKey(column, row int) uint32 {
	return (uint32(column)*0x9e3779b1 + uint32(row)) * 0x85ebca6b >> 16
}

func (g *grid) Settle() {}

func (g *grid) Bounds() geom.Rect {
	size := geom.XZ(float64(g.layout.Columns), float64(g.layout.Rows)).Scale(g.layout.CellSize)
	return geom.Rect{From: g.layout.Origin, To: g.layout.Origin.Add(size)}
}

func (g *grid) Grain() float64 { return g.layout.CellSize }

func (g *grid) SpreadSound(from geom.Vec3, distance float64) { g.sound.Spread(g.Map, from, distance) }

func (g *grid) SoundDistance(to geom.Vec3) (float64, bool) { return g.sound.Reaches(to) }

func (g *grid) SoundWork(distance float64) int {
	side := 2*distance/g.layout.CellSize + 1
	return int(min(side, float64(g.layout.Columns)) * min(side, float64(g.layout.Rows)))
}

func (g *grid) Block(area geom.Rect) (geom.Rect, bool) {
	g.cells.Block(area)
	reach := g.layout.CellSize
	for _, class := range g.wide {
		class.cells.Block(area)
		reach = g.layout.CellSize + class.radius
	}
	span := g.layout.Footprint(area)
	// From cell centres, a whole cell reaches past the half that usual bodies keep clear.
	margin := geom.Vec3{X: reach, Y: math.Inf(1), Z: reach}
	return geom.Rect{
		From: g.layout.Center(span.MinColumn, span.MinRow).Sub(margin),
		To:   g.layout.Center(span.MaxColumn-1, span.MaxRow-1).Add(margin),
	}, !span.Empty()
}

func (g *grid) Unblock(area geom.Rect) {
	g.cells.Unblock(area)
	for _, class := range g.wide {
		class.cells.Unblock(area)
	}
}

func (g *grid) Covers(area geom.Rect, p geom.Vec3) bool {
	column, row, inside := g.layout.CellAt(p)
	span := g.layout.Footprint(area)
	return inside && column >= span.MinColumn && column < span.MaxColumn && row >= span.MinRow && row < span.MaxRow
}

func (g *grid) Extent(area geom.Rect) geom.Rect {
	span := g.layout.Footprint(area)
	if span.Empty() {
		return geom.Rect{From: geom.XZ(1, 1)}
	}
	half := geom.XZ(g.layout.CellSize, g.layout.CellSize).Scale(0.5)
	box := geom.Rect{From: g.layout.Center(span.MinColumn, span.MinRow).Sub(half), To: g.layout.Center(span.MaxColumn-1, span.MaxRow-1).Add(half)}
	box.From.Y, box.To.Y = math.Inf(-1), math.Inf(1)
	return box
}

func (g *grid) Clearance(w *Walker) float64 {
	if w.cells != g.cells {
		return w.Radius
	}
	return min(w.Radius, g.layout.CellSize/2)
}

func (g *grid) Fork() Terrain {
	fork := &grid{Map: g.Map, cells: g.cells.Clone(), layout: g.layout}
	fork.finder = navcore.NewFinder(fork.cells)
	return fork
}

func (g *grid) BlocksTheSame(a, b geom.Rect) bool {
	return g.layout.Footprint(a) == g.layout.Footprint(b)
}

func (g *grid) AddScreen(b perceptcore.Blocker) {
	g.screenChanges++
	g.Add(b)
}

func (g *grid) RemoveScreen(b perceptcore.Blocker) {
	g.screenChanges++
	g.Remove(b)
}
