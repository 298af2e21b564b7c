package space

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/bake"
	"github.com/npchost/npchost/navcore/crowd"
	"github.com/npchost/npchost/navcore/mesh"
	"github.com/npchost/npchost/perceptcore"
)

// Meshes is a level of triangles as all its worlds share it.
type Meshes struct {
	Scenery *perceptcore.Scenery
	Bounds  geom.Rect
	// Usual is the mesh for a body of the default size, which says where the floors are.
	Usual *mesh.Mesh
	// For returns the mesh for a class that [MeshClass] gave, and may have to bake it.
	For func(class Walker) (*mesh.Mesh, error)
}

// MeshClass rounds a walker's size up to one that is baked.
func MeshClass(w Walker) Walker {
	return Walker{Radius: bake.BakedRadius(w.Radius), Headroom: math.Ceil(float64(w.Headroom*10)-1e-6) / 10, Drops: w.Drops}
}

// UsualClass returns the class of a body of the default size.
func UsualClass() Walker { return MeshClass(NewWalker(UsualRadius, UsualHeadroom)) }

// storeys is the [Terrain] of a level with any number of floors.
type storeys struct {
	screenChanges
	*Meshes
	*perceptcore.Scenery // with this world's screens
	// grounds has one for each class of walker, and all lists them in a fixed order.
	grounds map[Walker]*mesh.Ground
	all     []*mesh.Ground
	blocked map[geom.Rect]int
	finder  mesh.Finder
	acoustics
}

// NewStoreys returns a world's own terrain on a level of triangles.
func NewStoreys(level *Meshes) Terrain {
	return &storeys{
		Meshes: level, Scenery: level.Scenery.Clone(), grounds: map[Walker]*mesh.Ground{}, blocked: map[geom.Rect]int{},
		acoustics: acoustics{walls: level.Scenery.Clone(), ways: mesh.NewGround(level.Usual, UsualClass().Radius)},
	}
}

const (
	// wallStrip is how far from the usual mesh its floor is taken to go on, in metres.
	wallStrip = 0.75
	// underfoot is how far above or below a point a surface may be and still be what it stands on.
	underfoot = 0.6
)

// OnGround keeps a point on the floor that it is on, and otherwise takes the nearest in height.
func (m *Meshes) OnGround(p geom.Vec3) geom.Vec3 {
	if y, found := m.Usual.HeightNear(p, wallStrip); found {
		p.Y = y
		return p
	}
	// Inside furniture there is no mesh, and the floors above and below are not meant. But the
	// top of something solid is, if nothing lies between.
	surface, stands := m.Scenery.Below(p.Add(geom.Vec3{Y: underfoot}))
	isOnSurface := stands && surface >= p.Y-underfoot
	top, hasTop := m.Scenery.Above(p.Add(geom.Vec3{Y: underfoot}))
	best := math.Inf(1)
	for _, floor := range m.Usual.Floors(p, wallStrip) {
		if (!isOnSurface || hasTop && math.Abs(floor.Y-top) < 0.1) && math.Abs(floor.Y-p.Y) < math.Abs(best-p.Y) {
			best = floor.Y
		}
	}
	switch {
	case !math.IsInf(best, 1):
		p.Y = best
	case stands:
		p.Y = surface
	case hasTop:
		p.Y = top
	}
	return p
}

// NotUnderground takes a height near a floor's as there only to choose that floor.
func (m *Meshes) NotUnderground(p geom.Vec3) geom.Vec3 {
	ground := m.OnGround(p)
	if p.Y == 0 || math.Abs(p.Y-ground.Y) <= underfoot {
		return ground
	}
	if _, isOver := m.Scenery.Below(p); !isOver && p.Y < ground.Y {
		return ground
	}
	return p
}

// Floors returns the height of each floor over a point, lowest first. If one lies right under
// it, those that only end beside it count if they are a storey away.
func (m *Meshes) Floors(p geom.Vec3) (heights []float64) {
	for _, floor := range m.Usual.Floors(p, wallStrip) {
		heights = append(heights, floor.Y)
	}
	return heights
}

func (s *storeys) ClassOf(w Walker) Walker { return MeshClass(w) }

func (s *storeys) Check(class Walker) error {
	_, err := s.For(class)
	return err
}

func (s *storeys) Admit(w *Walker) {
	class := MeshClass(*w)
	if s.grounds[class] == nil {
		baked, _ := s.For(class) // it has passed Check
		ground := mesh.NewGround(baked, class.Radius)
		for area, count := range s.blocked { // a ground does not depend on the order
			for range count {
				ground.Block(area)
			}
		}
		s.grounds[class], s.all = ground, append(s.all, ground)
	}
	w.ground = s.grounds[class]
}

func (s *storeys) Dismiss(class Walker) {
	for i, ground := range s.all {
		if ground == s.grounds[class] {
			s.all = append(s.all[:i], s.all[i+1:]...)
			break
		}
	}
	delete(s.grounds, class)
}

func (s *storeys) Settle() {
	for _, ground := range s.all {
		ground.Settle()
	}
}

// settled is for the calls that may come between a change and [Terrain.Settle].
func (w *Walker) settled() *mesh.Ground {
	w.ground.Settle()
	return w.ground
}

func (s *storeys) IsOpen(p geom.Vec3, w *Walker) bool { return w.settled().IsOpen(p) }

// furthestFit is how far a body is moved to get it out of a wall or a crate, in metres.
const furthestFit = 8

func (s *storeys) NearestFit(p geom.Vec3, w *Walker) geom.Vec3 {
	if fit, _ := w.settled().NearestFit(p, furthestFit); !s.isWalledOff(p, fit, w.ground) {
		return fit
	}
	return p
}

// isWalledOff reports whether a body stands in a room too small for any mesh, or on closed ground,
// with a wall between it and the ground that is nearest. A body that is inside a wall has only one
// face to pass, and is let out.
func (s *storeys) isWalledOff(p, fit geom.Vec3, ground *mesh.Ground) bool {
	const beside, thinnestWall = 0.05, 0.01
	if p.Distance(fit) <= ground.Radius() {
		return false
	}
	isOnMesh := ground.Mesh().IsNear(p, beside)
	// One line alone could slip between two walls that meet at a corner.
	across := geom.XZ(p.Z-fit.Z, fit.X-p.X).Scale(beside / p.Distance(fit))
	for _, offset := range [...]geom.Vec3{across, across.Scale(-1)} {
		offset.Y = underfoot
		a, b := p.Add(offset), fit.Add(offset)
		in, out := s.Meshes.Scenery.Ray(a, b), s.Meshes.Scenery.Ray(b, a)
		if !in.Blocked || !out.Blocked || !isOnMesh && in.At.Distance(out.At) < thinnestWall {
			return false
		}
	}
	return true
}

func (s *storeys) find(f *mesh.Finder, ground *mesh.Ground, r navcore.Request) navcore.Path {
	path := f.Find(ground, r)
	if len(path.Points) > 0 && s.isWalledOff(r.From, path.Points[0], ground) {
		return navcore.Path{Status: navcore.Unreachable, Nodes: path.Nodes}
	}
	return path
}

func (s *storeys) CanWalkStraight(from, to geom.Vec3, w *Walker) bool {
	return w.settled().CanWalkStraight(from, to)
}

func (s *storeys) Slide(from, to geom.Vec3, w *Walker) geom.Vec3 {
	if fit, _ := w.settled().NearestFit(from, mesh.NearestReach); s.isWalledOff(from, fit, w.ground) {
		return from
	}
	return w.ground.Slide(from, to)
}

// meshGround lets an agent walk on a mesh, which has its radius baked in.
type meshGround struct{ *mesh.Ground }

func (g meshGround) Slide(from, to geom.Vec3, _ float64) geom.Vec3 { return g.Ground.Slide(from, to) }

func (g meshGround) CanWalkStraight(from, to geom.Vec3, _ float64) bool {
	return g.Ground.CanWalkStraight(from, to)
}

func (s *storeys) Floor(w *Walker) crowd.Ground { return meshGround{w.ground} }

func (s *storeys) Reachable(from, to geom.Vec3, w *Walker) bool {
	return s.finder.Reachable(w.settled(), from, to)
}

// HasDrops is false, since a mesh's drops are links.
func (s *storeys) HasDrops() bool { return false }

func (s *storeys) LeastWalk(from, to geom.Vec3) float64 { return from.Distance(to) }

func (s *storeys) FindPath(from, to geom.Vec3, w *Walker, maxNodes int) navcore.Path {
	return s.find(&s.finder, w.settled(), navcore.Request{From: from, To: to, MaxNodes: maxNodes})
}

func (s *storeys) Spread(r navcore.Spread, w *Walker, visit func(geom.Vec3) bool) int {
	return s.finder.Spread(w.settled(), r, visit)
}

func (s *storeys) IsBare(geom.Rect) bool { return false }

func (s *storeys) GoalKey(goal geom.Vec3) uint32 {
	return goalKey(int(math.Floor(goal.X)), int(math.Floor(goal.Z)))
}

func (s *storeys) Bounds() geom.Rect { return s.Meshes.Bounds }

func (s *storeys) Grain() float64 { return 1 }

func (s *storeys) SharesFloor(a, b geom.Vec3, w *Walker) bool {
	const lowestStorey = 1.5
	return math.Abs(a.Y-b.Y) < lowestStorey || s.CanWalkStraight(s.NearestFit(a, w), b, w)
}

func (s *storeys) HasFloorBetween(a, b geom.Vec3) bool {
	if math.Abs(a.Y-b.Y) <= underfoot {
		return false
	}
	knee := geom.Vec3{Y: 0.25}
	hit := s.Meshes.Scenery.Ray(a.Add(knee), b.Add(knee))
	return hit.By == perceptcore.ByGround || hit.By == perceptcore.ByCeiling
}
