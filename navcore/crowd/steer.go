package crowd

import (
	"cmp"
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// Lookahead is the gap between two bodies, in metres, at which they begin to matter to each
// other at a walk. [Agent.Horizon] also allows for speed.
const Lookahead = 0.8

// elbowRoom is the gap that a body aims to pass another with, in metres.
const elbowRoom = 0.05

// Neighbour is another body, as it was before the tick. [Agent.Show] fills one in.
type Neighbour struct {
	Position, Velocity geom.Vec3
	Radius             float64
	// GoesFirst settles ties. It must be true for just one of each pair.
	GoesFirst bool
	// HeldUp means that it has a route, and is making no progress.
	HeldUp bool

	walks, isJammed bool
	claim           *claim // nil if it made none
}

// Show fills in the agent as others see it, which is good until it is next called. Say whether
// the agent has a route.
func (a *Agent) Show(n *Neighbour, walks bool) {
	a.shedManners()
	if a.Leap != nil { // it keeps the place where it will land
		*n = Neighbour{Position: a.Leap.To, Radius: a.Radius, walks: true}
		return
	}
	// A literal would be built aside and copied, which takes several times as long.
	n.Position, n.Velocity, n.Radius, n.GoesFirst, n.walks, n.claim = a.Position, a.Velocity, a.Radius, false, walks, nil
	n.HeldUp, n.isJammed = walks && a.HeldUp(), walks && a.progress.stalled > jammedAfter
	if a.HasCompany() {
		a.shown, n.claim = a.claim, &a.shown
	}
}

// Stands reports whether the body is going nowhere.
func (n *Neighbour) Stands() bool { return !n.walks && !n.HeldUp && n.Velocity == geom.Vec3{} }

// Horizon returns the gap within which a step of some seconds needs to know its neighbours.
func (a *Agent) Horizon(seconds float64) float64 {
	return max(Lookahead, float64(2*float64(a.Speed*seconds))+elbowRoom)
}

// Steering only chooses a step. Nothing in this file changes an agent or reads its progress.

func (a *Agent) contactsWith(dst []contact, neighbours []Neighbour) []contact {
	for i := range neighbours {
		other := &neighbours[i]
		offset := between(a.Position, other.Position)
		distance := offset.length()
		// One that is on its way out of a pile goes through those that it is inside.
		if gap := distance - a.Radius - other.Radius; gap > -elbowRoom/5 || !a.isReturn {
			dst = append(dst, contact{Neighbour: other, claim: cmp.Or(other.claim, &noClaim), toward: offset.times(1 / max(distance, tolerance)), distance: distance, gap: gap})
		}
	}
	return dst
}

// passesBy reports whether an agent that is getting on can ignore a few neighbours, none of
// whom is close, in trouble, or on a course to meet it. Most meetings are like that.
func (a *Agent) passesBy(neighbours []Neighbour, seconds float64) bool {
	const few = 2
	if len(neighbours) > few || a.strayed || a.isEngaged && (a.claim.age > 0 || a.patience.shy > 0 || a.patience.insisting > 0) {
		return false
	}
	ahead, stride := between(a.Position, a.route.waypoint), float64(a.Speed*seconds)
	velocity := ahead.unit().times(a.Speed)
	for i := range neighbours {
		other := &neighbours[i]
		offset, closing := between(a.Position, other.Position), velocity.minus(flatOf(other.Velocity))
		room := a.Radius + other.Radius + elbowRoom
		berth, miss := room+queueGap+float64(2*stride), closing.cross(offset)
		meets := offset.dot(closing) > 0 && float64(miss*miss) < float64(float64(room*room)*closing.dot(closing))
		if meets || offset.dot(offset) < float64(berth*berth) || other.HeldUp || other.claim != nil && (other.claim.yields || other.claim.age > 0) {
			return false
		}
	}
	return true
}

// goalIsUnder reports whether another body leaves no room within ArriveRadius of the goal.
func (a *Agent) goalIsUnder(other *Neighbour) bool {
	return a.route.isOnLastLeg() && other.Position.Distance(a.route.waypoint)+a.ArriveRadius < a.Radius+other.Radius+elbowRoom
}

// sidestep turns a step to pass the nearest body that it would run into.
func (a *Agent) sidestep(step flat, remaining, seconds float64, contacts []contact) flat {
	var nearest *contact
	var closing flat
	for i := range contacts {
		other := &contacts[i]
		// One who backs away is passed as if it stood, or it would be driven on for ever.
		relative := step
		if !other.claim.isLent {
			relative = step.minus(flatOf(other.Velocity).times(seconds))
		}
		if nearest != nil && other.gap >= nearest.gap || other.toward.dot(step) <= 0 || other.toward.dot(relative) <= 0 {
			continue
		}
		room, miss := a.Radius+other.Radius+elbowRoom, float64(relative.cross(other.toward)*other.distance)
		collides := float64(miss*miss) < float64(float64(room*room)*relative.dot(relative))
		// There is no getting round one who waits, and no need to get round one who is behind.
		isQueueing := other.HeldUp && other.claim.intent.dot(step) > 0 || other.inQueue && !other.isAhead
		if collides && other.distance < remaining+room && !isQueueing && !a.goalIsUnder(other.Neighbour) {
			nearest, closing = other, relative
		}
	}
	if nearest == nil {
		return step
	}

	// Walk along the tangent to the other's circle. Both of a pair see the same
	// sign here, so they pick opposite sides.
	toward, sin := nearest.toward, min((a.Radius+nearest.Radius+elbowRoom)/nearest.distance, 1)
	cos := math.Sqrt(1 - float64(sin*sin))
	if closing.cross(toward) > 0 {
		sin = -sin
	}
	return toward.times(cos).plus(flat{-toward.z, toward.x}.times(sin)).times(step.length())
}

// bendGap is the metres that a body leaves to one whom it drives back through a passage,
// which that one needs to get round a bend.
const bendGap = 0.15

// keepApart appends the bounds by which a step takes at most half of the gap to each
// neighbour. The neighbour does the same, so the two never overlap.
func (a *Agent) keepApart(bounds []bound, contacts []contact, stride float64) []bound {
	inPassage := isInPassage(contacts)
	for i := range contacts {
		other := &contacts[i]
		gap := other.gap
		if inPassage && other.claim.isLent && other.claim.lent < a.claim.weight() {
			gap -= bendGap
		}
		if other.distance == 0 && other.GoesFirst && other.Velocity != (geom.Vec3{}) {
			// Of two on one spot, the second lets the first get clear.
			bounds = append(bounds, bound{toward: flatOf(other.Velocity).unit()})
		} else if gap < float64(2*stride) {
			bounds = append(bounds, bound{other.toward, float64(max(gap, 0) / 2)})
		}
	}
	return bounds
}

func allAllow(bounds []bound, step flat) bool {
	for i := range bounds {
		if !bounds[i].allows(step) {
			return false
		}
	}
	return true
}

// choice is a step that keeps apart from bodies and walls.
type choice struct {
	// tried is the least step that would give way, if the bodies that it may push were not there.
	tried flat
	end   geom.Vec3
}

// choose finds the step nearest to a wish. The first of the bounds keep bodies apart, and the
// rest give way. It learns of a wall by sliding into it, so it serves any kind of ground.
func (a *Agent) choose(floor Ground, wish flat, stride float64, bounds []bound, apart int, mayDrop bool) (c choice) {
	var known [2]bound
	var memory [usualNeighbours + len(known)]bound
	walls, yields := known[:0], len(bounds) > apart
	within := func(bounds []bound, wish flat) flat {
		return nearestWithin(append(append(memory[:0], walls...), bounds...), wish, stride)
	}
	// meetsWall notes the wall, if any, that turned a step into another.
	meetsWall := func(step flat, end geom.Vec3) bool {
		moved := between(a.Position, end)
		lost := step.minus(moved)
		if lost.dot(lost) <= 1e-10 || len(walls) == len(known) {
			return false
		}
		walls = walls[:len(walls)+1]
		walls[len(walls)-1] = bound{lost.unit(), max(moved.dot(lost.unit()), 0)}
		return true
	}
	for c.end = a.Position; ; {
		step := within(bounds, wish)
		// Boxed in, it still has to tell those behind it which way the walls leave.
		if yields && step.dot(step) < float64(0.01*float64(stride*stride)) {
			if probe := within(bounds[apart:], wish); meetsWall(probe, a.slide(floor, probe, mayDrop)) {
				continue
			}
		}
		if step.dot(step) < tolerance*tolerance {
			break
		}
		end := a.slide(floor, step, mayDrop)
		if meetsWall(step, end) {
			continue
		}
		if !allAllow(bounds[:apart], between(a.Position, end)) {
			end = a.slide(floor, step.times(0.5), mayDrop)
		}
		if allAllow(bounds[:apart], between(a.Position, end)) {
			c.end = end
		}
		break
	}
	if yields {
		c.tried = within(bounds[apart:], flat{})
	}
	return c
}

// slide is a step along any walls. It takes a drop only if the route does.
func (a *Agent) slide(floor Ground, step flat, mayDrop bool) geom.Vec3 {
	from := a.Position
	for _, part := range [...]flat{step, {x: step.x}, {z: step.z}} {
		to := floor.Slide(from, from.Add(part.vec()), a.Radius)
		if to.Y >= from.Y || floor.CanWalkStraight(to, from, 0) || !floor.CanWalkStraight(from, to, 0) && from.Y-to.Y < 0.1 {
			return to
		}
		waypoint := a.route.waypoint
		if mayDrop && floor.CanWalkStraight(from, waypoint, 0) && floor.CanWalkStraight(to, waypoint, 0) && !floor.CanWalkStraight(waypoint, from, 0) {
			return to
		}
	}
	return from
}
