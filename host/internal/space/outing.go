package space

import (
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/navcore"
)

const (
	// outingTries is how many points are drawn. After wideTries the circle shrinks with each,
	// since among many walls little of it is a short walk away.
	outingTries, wideTries, shrink = 32, 20, 0.75
	// outingNodes bounds the searches of all tries together, and walkNodes each one.
	outingNodes, walkNodes = 1500, 500
	// drawNodes is what a try counts as, beside its search.
	drawNodes = 4
)

// outing is a search for somewhere to walk to and back from.
type outing struct {
	*Space
	walker *Walker
	from   geom.Vec3
	work   int
}

// RandomPoint returns a point in a circle that a walker can get to and back from, and the work
// done. The walk between it and the centre is no longer than the radius.
func (s *Space) RandomPoint(random *geom.Rand, from, center geom.Vec3, radius float64, w *Walker) (_ geom.Vec3, found bool, work int) {
	o := outing{Space: s, walker: w, from: from}
	hub, longest, hasHub := o.hub(center, radius)
	middle, reach := center, radius
	for try := range outingTries {
		if try >= wideTries && hasHub {
			middle, reach = hub, float64(reach*shrink)
		}
		o.work += drawNodes
		point := s.RandomNear(random, middle, reach)
		if !s.IsOpen(point, w) {
			continue
		}
		point = s.NearestFit(point, w)
		if point.Distance(center) <= radius+bodies.Slack && o.isRoundTrip(point) && s.SharesFloor(center, point, w) &&
			(!hasHub || o.isShortWalk(hub, point, longest)) {
			return point, true, o.work
		}
	}
	return geom.Vec3{}, false, o.work
}

// hub returns where walks are measured from, and how long they may be. If the walker cannot
// go to the centre, that is its own place, while it is in the circle.
func (o *outing) hub(center geom.Vec3, radius float64) (_ geom.Vec3, longest float64, found bool) {
	if fit := o.NearestFit(center, o.walker); fit.Distance(center) <= radius && o.isRoundTrip(fit) {
		return fit, radius + fit.Distance(center), true
	}
	return o.from, radius + o.from.Distance(center), o.from.Distance(center) <= radius
}

func (o *outing) isRoundTrip(to geom.Vec3) bool {
	return o.Reachable(o.from, to, o.walker) && o.Reachable(to, o.from, o.walker)
}

// isShortWalk reports whether the ways there and back are each within a length.
func (o *outing) isShortWalk(a, b geom.Vec3, longest float64) bool {
	if o.LeastWalk(a, b) > longest+bodies.Slack {
		return false
	}
	there, leaps := o.isWithin(a, b, longest)
	if !there || !leaps && !o.HasDrops() {
		return there
	}
	back, _ := o.isWithin(b, a, longest)
	return back
}

func (o *outing) isWithin(from, to geom.Vec3, longest float64) (isShort, leaps bool) {
	const grainsInANode = 8
	o.work += int(min(from.Distance(to)/o.Grain()/grainsInANode, walkNodes))
	if o.CanWalkStraight(from, to, o.walker) {
		return true, false
	}
	if o.work >= outingNodes {
		return false, false
	}
	path := o.FindPath(from, to, o.walker, walkNodes)
	o.work += path.Nodes
	return path.Status == navcore.Found && path.Length <= longest, len(path.Leaps) > 0
}
