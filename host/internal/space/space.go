package space

import (
	"slices"
	"sync"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/navcore"
)

// Space is a terrain with one world's doors, walkers and solid bodies.
type Space struct {
	Terrain
	bodies *bodies.Table

	doors     []Door
	doorIndex map[string]int
	doorways  doorways
	ajar      int            // how many doors are
	held      map[int32]bool // by index

	views              []*view
	doorless, unlocked *view
	keyed              []*view
	keyedWalker        Walker
	// keyedTurn lets one planner at a time use the keyed views.
	keyedTurn  sync.Mutex
	lastHolder *holder

	// Bodies that are alike share a walker, if it is among the recent ones.
	walkers       bodies.Column[*Walker]
	recentWalkers bodies.Shared[Walker]
	classes       map[Walker]int // how many walkers each has
	// footprints holds the area that each solid body blocks while it stands still.
	footprints bodies.Sparse[geom.Rect]
	closures   Closures
	closed     map[geom.Rect]int // how many doors and footprints have each area
	openings   []geom.Rect
}

// New returns a space with no doors, for a table that is still empty.
func New(terrain Terrain, table *bodies.Table) *Space {
	s := &Space{Terrain: terrain, bodies: table, doorIndex: map[string]int{}, held: map[int32]bool{}, classes: map[Walker]int{}, closed: map[geom.Rect]int{}}
	table.Attach(&s.walkers, &s.footprints)
	return s
}

// Footprint returns the area that a body blocks, or nil.
func (s *Space) Footprint(slot bodies.Slot) *geom.Rect { return s.footprints.At(slot) }

// Occupy makes a body block an area in place of the one that it blocked before.
func (s *Space) Occupy(slot bodies.Slot, area geom.Rect) {
	if before := s.footprints.At(slot); before == nil || !s.BlocksTheSame(*before, area) {
		s.Vacate(slot)
		s.footprints.Set(slot, new(area))
		s.close(area, nil)
	}
}

// Vacate frees the ground that a body blocks, if it blocks any.
func (s *Space) Vacate(slot bodies.Slot) {
	if area := s.footprints.At(slot); area != nil {
		s.open(*area, nil)
		s.footprints.Set(slot, nil)
	}
}

// StepAside frees the ground that a body blocks until [Space.StepBack], so that it can ask its way.
func (s *Space) StepAside(slot bodies.Slot) { s.unblock(*s.footprints.At(slot), nil) }

// StepBack blocks it again. Nobody has moved meanwhile, so nobody has to make way.
func (s *Space) StepBack(slot bodies.Slot) { s.block(*s.footprints.At(slot), nil) }

// Push returns where a body would end if it were pushed along the ground.
func (s *Space) Push(slot bodies.Slot, by geom.Vec3) geom.Vec3 {
	w := s.Walker(slot)
	if s.ajar > 0 && (w.OpensDoors() || s.bodies.At(slot).Player) {
		return s.pushPastDoors(s.bodies.Agent(slot).Footing(), by, *w)
	}
	from := s.Standing(slot)
	return s.Slide(from, from.Add(by), w)
}

// Standing returns the nearest point to a body where it fits.
func (s *Space) Standing(slot bodies.Slot) geom.Vec3 {
	return s.NearestFit(s.bodies.Agent(slot).Footing(), s.Walker(slot))
}

// FindPathRound is FindPath with some areas closed, but for any that has an end of the path.
func (s *Space) FindPathRound(areas []geom.Rect, from, to geom.Vec3, w *Walker, maxNodes int) navcore.Path {
	areas = slices.DeleteFunc(areas, func(area geom.Rect) bool { return s.Covers(area, from) || s.Covers(area, to) })
	ground, _ := s.routing(w)
	for _, area := range areas {
		ground.Block(area)
	}
	path := s.FindPath(from, to, w, maxNodes)
	for _, area := range areas {
		ground.Unblock(area)
	}
	return path
}

// RandomNear draws from the square round a circle, cut to the level, so that a
// radius far larger than the level still finds places in it.
func (s *Space) RandomNear(random *geom.Rand, center geom.Vec3, radius float64) geom.Vec3 {
	bounds := s.Bounds()
	x := random.Between(max(center.X-radius, bounds.From.X), min(center.X+radius, bounds.To.X))
	z := random.Between(max(center.Z-radius, bounds.From.Z), min(center.Z+radius, bounds.To.Z))
	return s.OnGround(geom.Vec3{X: x, Y: center.Y, Z: z})
}
