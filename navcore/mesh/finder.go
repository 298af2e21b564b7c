package mesh

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

// Finder finds one path at a time, on any ground. The zero value is ready. It is for one
// goroutine, and allocates nothing once warm.
type Finder struct {
	search    search
	funnel    funnel
	reach     reach
	spreading spreading
	points    []geom.Vec3
	leaps     []navcore.Leap
}

// Find returns a path that is pulled taut. A start or an end that is off the ground is
// moved as by [Ground.NearestFit]. Of the request it minds the ends and MaxNodes.
func (f *Finder) Find(g *Ground, r navcore.Request) navcore.Path {
	const lookingUp = 4 // nodes
	from, found := g.nearest(r.From, NearestReach, nil)
	if !found {
		return navcore.Path{Status: navcore.Unreachable, Nodes: lookingUp}
	}
	f.reach.begin(g.regions.of[from.cell])
	status := navcore.Found
	to, found := g.openPlace(r.To)
	if !found {
		status = navcore.Nearest
		to, found = g.nearest(r.To, NearestReach, func(cell int32) bool { return f.reach.includes(&g.regions, g.regions.of[cell]) })
	}
	if !found || !f.reach.includes(&g.regions, g.regions.of[to.cell]) {
		return navcore.Path{Status: navcore.Unreachable, Nodes: lookingUp}
	}
	limit := limits{nodes: math.MaxInt, length: math.Inf(1)}
	if r.MaxNodes > 0 {
		limit.nodes = r.MaxNodes - lookingUp
	}
	path := f.between(g, from, to, limit)
	if path.Nodes += lookingUp; path.Status == navcore.Found {
		path.Status = status
	}
	return path
}

// Reachable reports whether both points are open, with a way from one to the other.
func (f *Finder) Reachable(g *Ground, from, to geom.Vec3) bool {
	start, isOpen := g.openPlace(from)
	if !isOpen {
		return false
	}
	end, isOpen := g.openPlace(to)
	f.reach.begin(g.regions.of[start.cell])
	return isOpen && f.reach.includes(&g.regions, g.regions.of[end.cell])
}

// WayRound returns how far apart two points are over the ground, with its slopes and with
// no links, if that is at most a limit. Sound travels so.
func (f *Finder) WayRound(g *Ground, from, to geom.Vec3, most float64) (length float64, found bool) {
	start, hasStart := g.nearest(from, NearestReach, nil)
	end, hasEnd := g.nearest(to, NearestReach, nil)
	if !hasStart || !hasEnd || g.regions.of[start.cell] != g.regions.of[end.cell] {
		return 0, false
	}
	// The search overrates a path until that is pulled taut.
	path := f.between(g, start, end, limits{nodes: math.MaxInt, length: float64(1.5*most) + 4, walksOnly: true})
	if path.Status != navcore.Found {
		return 0, false
	}
	for _, point := range path.Points {
		length += point.Sub(from).Length()
		from = point
	}
	length += to.Sub(from).Length()
	return length, length <= most
}

func (f *Finder) between(g *Ground, from, to place, limit limits) navcore.Path {
	f.points, f.leaps, f.funnel.work = append(f.points[:0], from.position()), f.leaps[:0], 0
	var path navcore.Path
	straight := g.walk(from.cell, from.Point, to.Point)
	if straight.arrived && math.Abs(g.height(straight.cell, to.Point)-to.y) < 0.1 {
		f.add(to.position())
	} else {
		var found bool
		if path.Nodes, found = f.search.run(g, from, to, limit); !found {
			if path.Status = navcore.Unreachable; path.Nodes > limit.nodes {
				path.Status = navcore.TooFar
			}
			return path
		}
		f.follow(g, from, to)
	}
	path.Points, path.Leaps, path.Nodes = f.points, f.leaps, path.Nodes+(straight.cells+f.funnel.work)/4
	path.Measure()
	return path
}

// follow adds the points of the search's corridor, which links cut into stretches.
func (f *Finder) follow(g *Ground, from, to place) {
	corridor, first := f.search.corridor, 0
	for i, step := range corridor {
		if l := step.link; l != nil {
			f.addStretch(g, from, corridor[first:i], l.From)
			f.leaps = append(f.leaps, navcore.Leap{Point: len(f.points), Link: &l.Link})
			f.points = append(f.points, l.To)
			from, first = place{pointOf(l.To), l.To.Y, step.cell}, i+1
		}
	}
	f.addStretch(g, from, corridor[first:], to.position())
}

func (f *Finder) addStretch(g *Ground, from place, corridor []passed, to geom.Vec3) {
	corridor = f.funnel.tighten(g, from, corridor, pointOf(to))
	bends, before := f.funnel.bends, from.Point
	for i, b := range bends {
		after := pointOf(to)
		if i+1 < len(bends) {
			after = bends[i+1].Point
		}
		// A little to the outside of the turn, so that the legs do not graze the wall.
		ahead := b.minus(before).unit().plus(after.minus(b.Point).unit()).unit()
		outward := Point{-ahead.Z, ahead.X}
		if b.onLeft {
			outward = outward.times(-1)
		}
		f.add(b.plus(outward.times(inset)).at(g.height(corridor[b.gate].cell, b.Point)))
		before = b.Point
	}
	f.add(to)
}

func (f *Finder) add(p geom.Vec3) {
	if p != f.points[len(f.points)-1] {
		f.points = append(f.points, p)
	}
}
