package scene

import (
	"iter"
	"math"
	"sync"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// place reads a point of the level. With no height it is on the one floor there.
func (l *loader) place(n node) geom.Vec3 {
	p, hasHeight := n.point()
	if hasHeight || !l.isOnMesh() || !n.isPoint() {
		return p
	}
	p, err := l.config.Level.OnOnlyFloor(p)
	if err != nil {
		n.fail("%s: %v", n.name, err)
	}
	return p
}

func (l *loader) optionalPlace(n node) *geom.Vec3 {
	if !n.present() {
		return nil
	}
	return new(l.place(n))
}

// corners reads those of a door. One with no height takes the other's, or that of the one
// floor under the door's middle, since its corners often lie in walls.
func (l *loader) corners(from, to node) (a, b geom.Vec3) {
	a, aHasHeight := from.point()
	b, bHasHeight := to.point()
	switch {
	case !l.isOnMesh() || !from.isPoint() || !to.isPoint() || aHasHeight && bHasHeight:
	case aHasHeight:
		b.Y = a.Y
	case bHasHeight:
		a.Y = b.Y
	default:
		door, err := l.config.Level.DoorOnOnlyFloor(host.Door{From: a, To: b})
		if err != nil {
			from.fail("the door's middle %v", err)
		}
		return door.From, door.To
	}
	return a, b
}

// hovers reports whether an NPC that was given a height starts in the air. On a mesh a height
// is mostly there to choose a floor, and so need not be exact.
func (l *loader) hovers(at geom.Vec3) bool {
	const slack = 0.5
	floor := l.config.Level.OnGround(at).Y
	if l.isOnMesh() {
		floor += slack
	}
	return at.Y > floor
}

// storey is the floor of a point, as far as a radius from it.
type storey struct {
	height float64
	// isAlone is true if no ground there lies over other ground. All is then one floor, however it slopes.
	isAlone func() bool
}

func storeyAround(level *host.Level, center geom.Vec3, radius float64) storey {
	return storey{height: level.OnGround(center).Y, isAlone: sync.OnceValue(func() bool {
		for p := range samplesIn(center, radius, 8) {
			if len(level.Floors(p)) > 1 {
				return false
			}
		}
		return true
	})}
}

func (s storey) has(height, slack float64) bool {
	return math.Abs(height-s.height) <= slack || s.isAlone()
}

// floorOf returns what puts a point of a zone on the zone's floor, if that goes so far.
func (g grounds) floorOf(zone *abi.Marker) func(geom.Vec3) (geom.Vec3, bool) {
	level := g.scene.config.Level
	if level.Geometry() == nil {
		return func(p geom.Vec3) (geom.Vec3, bool) { return p, true }
	}
	const slack = 0.3
	floor, isKnown := g.storeys[zone.ID]
	if !isKnown {
		floor = storeyAround(level, zone.Points[0], zone.Radius)
		g.storeys[zone.ID] = floor
	}
	return func(p geom.Vec3) (geom.Vec3, bool) {
		p.Y = floor.height
		p = level.OnGround(p)
		return p, floor.has(p.Y, slack)
	}
}

// samplesIn yields points all over a circle, half a metre apart or at most so many to its radius.
func samplesIn(center geom.Vec3, radius float64, most int) iter.Seq[geom.Vec3] {
	count := int(max(1, min(math.Ceil(2*radius), float64(most))))
	return func(yield func(geom.Vec3) bool) {
		for row := -count; row <= count; row++ {
			for column := -count; column <= count; column++ {
				p := center.Add(geom.XZ(float64(column), float64(row)).Scale(radius / float64(count)))
				if row*row+column*column <= count*count && !yield(p) {
					return
				}
			}
		}
	}
}
