package scene

import (
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/bake"
	"github.com/npchost/npchost/navcore/mesh"
)

// StartingGrid returns the caller's own grid of the level, with the obstacles and
// the doors that start closed. It is nil for a level of triangles.
func (s *Scene) StartingGrid() *navcore.Grid {
	grid := s.config.Level.Grid()
	if grid != nil {
		s.block(grid.Block, everyDoor)
	}
	return grid
}

// StartingGround is [Scene.StartingGrid] for a level of triangles, and a size of body.
func (s *Scene) StartingGround(size host.BodySize) (*mesh.Ground, error) {
	return s.groundWith(size, everyDoor)
}

func everyDoor(host.Door) bool { return true }

func (s *Scene) groundWith(size host.BodySize, counts func(host.Door) bool) (*mesh.Ground, error) {
	baked, err := s.config.Level.Mesh(size)
	if err != nil {
		return nil, err
	}
	ground := mesh.NewGround(baked, bake.BakedRadius(size.Radius))
	s.block(ground.Block, counts)
	ground.Settle()
	return ground, nil
}

func (s *Scene) block(block func(geom.Rect), counts func(host.Door) bool) {
	for _, door := range s.config.Doors {
		if !door.Open && !door.Passable && counts(door) {
			block(s.config.Level.Footing(door))
		}
	}
}

// ground is where a body can stand and go, on either kind of level.
type ground interface {
	IsOpen(p geom.Vec3) bool
	// Reachable is false unless both points are open.
	Reachable(from, to geom.Vec3) bool
	// reaches is true also for a blocked point with open ground near.
	reaches(from, to geom.Vec3) bool
	fit(p geom.Vec3, radius float64) geom.Vec3
}

// grounds makes the ground with some doors closed, once for each size of body that needs its own.
type grounds struct {
	scene  *Scene
	counts func(host.Door) bool
	made   map[*mesh.Mesh]ground
	// storeys holds the floor of each zone, by id.
	storeys map[string]storey
}

func (s *Scene) groundsWith(counts func(host.Door) bool) grounds {
	return grounds{s, counts, map[*mesh.Mesh]ground{}, map[string]storey{}}
}

// of takes a size that the scene has baked.
func (g grounds) of(size host.BodySize) ground {
	baked, _ := g.scene.config.Level.Mesh(size) // nil for a grid
	switch {
	case g.made[baked] != nil:
	case baked == nil:
		grid := g.scene.config.Level.Grid()
		g.scene.block(grid.Block, g.counts)
		g.made[baked] = gridGround{grid, navcore.NewFinder(grid)}
	default:
		made, _ := g.scene.groundWith(size, g.counts)
		g.made[baked] = &meshGround{Ground: made}
	}
	return g.made[baked]
}

type gridGround struct {
	*navcore.Grid
	finder *navcore.Finder
}

func (g gridGround) reaches(from, to geom.Vec3) bool {
	return g.finder.Find(navcore.Request{From: from, To: to, MaxNodes: 1}).Status != navcore.Unreachable
}

func (g gridGround) fit(p geom.Vec3, radius float64) geom.Vec3 {
	p, _ = g.NearestFit(p, radius)
	return p
}

type meshGround struct {
	*mesh.Ground
	finder mesh.Finder
}

func (g *meshGround) Reachable(from, to geom.Vec3) bool {
	return g.finder.Reachable(g.Ground, from, to)
}

func (g *meshGround) reaches(from, to geom.Vec3) bool {
	return g.finder.Find(g.Ground, navcore.Request{From: from, To: to, MaxNodes: 1}).Status != navcore.Unreachable
}

func (g *meshGround) fit(p geom.Vec3, _ float64) geom.Vec3 {
	p, _ = g.NearestFit(p, mesh.NearestReach)
	return p
}
