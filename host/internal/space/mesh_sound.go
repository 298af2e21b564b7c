package space

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/mesh"
	"github.com/npchost/npchost/perceptcore"
)

// acoustics carries a noise straight through the air, or else round walls over the ground.
type acoustics struct {
	// walls and ways have the doors that stop sound, which are not those that stop sight.
	walls   *perceptcore.Scenery
	ways    *mesh.Ground
	router  mesh.Finder
	source  geom.Vec3
	reach   float64
	outlets []outlet
}

// outlet is where a noise comes into the open.
type outlet struct {
	// at is as high as the noise, foot is the ground under it, and its rays start from mouth.
	at, foot, mouth geom.Vec3
	// way is how far it is from the noise.
	way float64
}

func (a *acoustics) SpreadSound(from geom.Vec3, distance float64) {
	a.source, a.reach = from, distance+1e-9
	a.ways.Settle()
	own := a.outletAt(from)
	if a.outlets = a.appendSides(a.outlets[:0], own); len(a.outlets) == 0 {
		a.outlets = append(a.outlets, own)
	}
}

func (a *acoustics) outletAt(p geom.Vec3) outlet {
	o := outlet{at: p, foot: p, way: p.Distance(a.source)}
	if y, found := a.walls.Below(p); found && y < p.Y-underfoot {
		o.foot.Y = y
	}
	o.mouth = a.raised(o.foot)
	o.mouth.Y = max(o.mouth.Y, p.Y)
	return o
}

// appendSides appends the open ground on each side of the wall, crate or door that a noise is
// in. It appends none for a noise in the open, which is one that has any ground in plain view.
func (a *acoustics) appendSides(dst []outlet, own outlet) []outlet {
	const (
		pace = 0.25
		// deepest is how far a surface may be from a noise that comes out of it, and furthest how far the ground.
		deepest, furthest = 2, 8
	)
	for _, direction := range [...]geom.Vec3{{X: 1}, {X: -1}, {Z: 1}, {Z: -1}} {
		for way := 0.0; way <= furthest; way += pace {
			step := direction.Scale(way)
			ground, found := a.ways.NearestFit(own.foot.Add(step), 0)
			if !found {
				continue
			}
			outside := own.mouth.Add(step)
			out, back := a.walls.Ray(own.mouth, outside), a.walls.Ray(outside, own.mouth)
			if !out.Blocked {
				return dst[:0]
			}
			// It may leave a door, or else pass one surface.
			if out.By == perceptcore.ByBlocker && back.By == out.By && out.At.Distance(own.mouth) < 1e-3 ||
				out.By != perceptcore.ByBlocker && out.At.Distance(back.At) < 1e-3 && out.At.Distance(own.mouth) <= deepest {
				ground.Y += own.at.Y - own.foot.Y
				dst = append(dst, a.outletAt(ground))
			}
			break
		}
	}
	return dst
}

func (a *acoustics) SoundDistance(to geom.Vec3) (float64, bool) {
	if to.Sub(a.source).Length() > a.reach {
		return 0, false
	}
	best, ear := math.Inf(1), a.outletAt(to)
	for _, o := range a.outlets {
		if way := o.way + to.Sub(o.at).Length(); way < best && a.carries(o.mouth, ear.mouth) {
			best = way
		}
	}
	for _, o := range a.outlets {
		if o.way+to.Sub(o.at).Length() >= best {
			continue
		}
		if way, found := a.router.WayRound(a.ways, o.foot, ear.foot, min(a.reach, best)-o.way); found {
			aloft := (o.at.Y - o.foot.Y) - (to.Y - ear.foot.Y)
			best = min(best, o.way+max(geom.XZ(way, aloft).Length(), to.Sub(o.at).Length()))
		}
	}
	if best > a.reach {
		return 0, false
	}
	return best, true
}

// carries reports whether sound goes straight between two points, or over a ledge between them.
func (a *acoustics) carries(from, to geom.Vec3) bool {
	if !a.walls.Ray(from, to).Blocked {
		return true
	}
	if from.Y < to.Y {
		from, to = to, from
	}
	above := geom.Vec3{X: to.X, Y: from.Y, Z: to.Z}
	return from.Y-to.Y > underfoot && !a.walls.Ray(from, above).Blocked && !a.walls.Ray(above, to).Blocked
}

// raised stays under a low ceiling, or a noise in a duct would be made on the floor above.
func (a *acoustics) raised(p geom.Vec3) geom.Vec3 {
	const offFloor = 0.2
	p.Y += offFloor
	ceiling, found := a.walls.Above(p)
	if p.Y += perceptcore.EarHeight - offFloor; found {
		p.Y = min(p.Y, ceiling-0.01)
	}
	return p
}

// SoundWork prices a noise by the square metres in its range, as a grid does by the cells.
func (s *storeys) SoundWork(distance float64) int {
	size, side := s.Meshes.Bounds.To.Sub(s.Meshes.Bounds.From), 2*distance+1
	return int(min(side, size.X+1) * min(side, size.Z+1))
}
