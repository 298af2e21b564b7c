package space

import (
	"maps"
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/mesh"
	"github.com/npchost/npchost/perceptcore"
)

// doorHeight is how tall a door is, in metres, if no ceiling is lower and its corners do not say.
const doorHeight = 3

// Footing puts an area on its floor, lowest corner first. Corners more than a metre above each
// other are a box, which stays where it is.
func (m *Meshes) Footing(area geom.Rect) geom.Rect {
	a, b := area.From, area.To
	low, high := geom.Vec3{X: min(a.X, b.X), Y: min(a.Y, b.Y), Z: min(a.Z, b.Z)}, geom.Vec3{X: max(a.X, b.X), Y: max(a.Y, b.Y), Z: max(a.Z, b.Z)}
	if high.Y-low.Y <= 1 {
		low.Y = m.OnGround(low.Lerp(high, 0.5)).Y
		high.Y = low.Y
	}
	return geom.Rect{From: low, To: high}
}

func (s *storeys) Block(area geom.Rect) (geom.Rect, bool) {
	area = s.Footing(area)
	s.blocked[area]++
	widest := 0.0
	for _, ground := range s.all {
		ground.Block(area)
		widest = max(widest, ground.Radius())
	}
	margin := geom.XZ(widest, widest).Add(geom.XZ(0.01, 0.01))
	box := geom.Rect{From: area.From.Sub(margin), To: area.To.Add(margin)}
	box.From.Y, box.To.Y = mesh.BlockedHeights(area)
	return box, true
}

func (s *storeys) Unblock(area geom.Rect) {
	area = s.Footing(area)
	if s.blocked[area]--; s.blocked[area] <= 0 {
		delete(s.blocked, area)
	}
	for _, ground := range s.all {
		ground.Unblock(area)
	}
}

func (s *storeys) Covers(area geom.Rect, p geom.Vec3) bool {
	area = s.Footing(area)
	low, high := mesh.BlockedHeights(area)
	return p.X >= area.From.X && p.X <= area.To.X && p.Z >= area.From.Z && p.Z <= area.To.Z && p.Y >= low && p.Y <= high
}

func (s *storeys) Extent(area geom.Rect) geom.Rect {
	area = s.Footing(area)
	area.From.Y, area.To.Y = mesh.BlockedHeights(area)
	return area
}

func (s *storeys) Clearance(w *Walker) float64 { return w.ground.Radius() }

func (s *storeys) Fork() Terrain {
	return &storeys{Meshes: s.Meshes, Scenery: s.Scenery, grounds: map[Walker]*mesh.Ground{}, blocked: maps.Clone(s.blocked)}
}

// BlocksTheSame lets a solid body drift a little before its ground is cut again.
func (s *storeys) BlocksTheSame(a, b geom.Rect) bool {
	const drift = 0.05
	return a.From.Sub(b.From).Length() <= drift && a.To.Sub(b.To).Length() <= drift
}

// boxOf returns the room that something takes up to a height above its floor.
func (s *storeys) boxOf(area geom.Rect, height float64) perceptcore.Box {
	box := perceptcore.Box{Low: area.From, High: area.To}
	switch {
	case !math.IsInf(height, 1):
		box.High.Y = box.Low.Y + height
	case box.High.Y == box.Low.Y:
		box.High.Y += doorHeight
		if ceiling, found := s.Meshes.Scenery.Above(area.From.Lerp(area.To, 0.5).Add(geom.Vec3{Y: 1})); found {
			box.High.Y = min(box.High.Y, ceiling)
		}
	}
	return box
}

func (s *storeys) AddScreen(b perceptcore.Blocker) {
	s.screenChanges++
	s.changeScreen(b, (*perceptcore.Scenery).Add, (*mesh.Ground).Block)
}

func (s *storeys) RemoveScreen(b perceptcore.Blocker) {
	s.screenChanges++
	s.changeScreen(b, (*perceptcore.Scenery).Remove, (*mesh.Ground).Unblock)
}

func (s *storeys) changeScreen(b perceptcore.Blocker, box func(*perceptcore.Scenery, perceptcore.Box), block func(*mesh.Ground, geom.Rect)) {
	area := s.Footing(b.Area)
	if b.Cover > 0 {
		box(s.Scenery, s.boxOf(area, b.Cover))
	}
	if b.StopsSound {
		box(s.walls, s.boxOf(area, math.Inf(1)))
		block(s.ways, area)
	}
}
