package crowd

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// This file says who gives way to whom.
//
// Of two in one queue, the one in front has the way. Otherwise the higher rank has. A body
// that gives way is lent the rank that it gives way to, so those behind it back off too, and
// a queue hands its best rank forward, so a narrow passage takes one direction at a time.
// Rank follows from where the goal is, which tends to set those who go one way above all who
// go the other.

// claim is what an agent showed its neighbours on its last step.
type claim struct {
	// isMade is false if it had no company.
	isMade bool
	// yields means that it was giving way, and insists that even those who stand should.
	yields, insists bool
	// stood means that it would stand if it were let.
	stood bool
	// isLent means that it gives way to someone of another queue, whose rank is lent.
	isLent bool
	lent   float64
	// hops counts the bodies between it and the one to whom they all give way.
	hops uint8
	// rank is the best in its queue, which it has from someone who showed it age seconds ago.
	rank, age float64
	// intent is the step that it tried to take.
	intent flat
	// ahead is the way to a point along its route, course the direction of a further one,
	// and reach is how far its waypoint is.
	ahead, course flat
	reach         float64
	// quiet is the seconds since anyone in its crowd made progress.
	quiet float64
}

const (
	// rankStep is more than any two goals' ranks differ by.
	rankStep = 4 * geom.MaxCoordinate
	// waitingRank is that of one who waits for a link. It is below that of the one whose turn it is.
	waitingRank = -1.5 * rankStep
	// handedDown is what a rank loses with each body that it passes through.
	handedDown = 1e-3
	// mostHops ends a ring of bodies that give way to each other.
	mostHops = 60
	// patientFor is the seconds of waiting that raise a rank by a step, so that nobody starves.
	patientFor = 60
	// sharedFor is the seconds for which a rank stays with a queue that its owner has left.
	sharedFor = 3
	// How far along its route, in metres, an agent's ahead and course lead: into the door
	// that it queues for, and beyond it.
	aheadLength, courseLength = 1.5, 5
	// queueGap is the metres that it leaves to the one in front. A crowd that is packed tighter forms arches.
	queueGap = 0.15
)

// ownClaim is that of an agent that wishes to take a step.
func (a *Agent) ownClaim(wish flat, reach float64) claim {
	if a.route.isReturn {
		return claim{isMade: true, stood: true, insists: a.patience.insisting > 0, rank: a.patience.boost - 2*rankStep, intent: wish, reach: reach}
	}
	goal, p := a.route.goal(), &a.patience
	distance := a.Position.Distance(goal)
	steps := float64(2*p.turnabouts) + float64(2*int(p.waited/patientFor))
	if a.route.leapsNext() && reach < courseLength { // those who come off a link must get clear of it
		steps--
	}
	// Of those with one goal, the nearest goes first.
	rank := float64(steps*rankStep) + float64(0.8*goal.X) + float64(0.6*goal.Z) - float64(0.01*distance)
	return claim{isMade: true, insists: p.insisting > 0, rank: rank + p.boost, intent: wish, reach: reach, ahead: a.along(aheadLength), course: a.along(courseLength).unit()}
}

// along returns the way to the point that is some metres along the route.
func (a *Agent) along(metres float64) flat {
	r := &a.route
	point, left := r.waypoint, metres-a.Position.Distance(r.waypoint)
	if left < 0 {
		return between(a.Position, point).atMost(metres)
	}
	for i := len(r.later) - 1; i >= 0 && left > 0; i-- {
		leg := point.Distance(r.later[i])
		point, left = point.Lerp(r.later[i], min(left/max(leg, tolerance), 1)), left-leg
	}
	return between(a.Position, point)
}

// noClaim is that of a neighbour who made none. It never changes.
var noClaim claim

// contact is a neighbour as seen from an agent.
type contact struct {
	*Neighbour
	claim            *claim // never nil
	toward           flat
	distance, gap    float64
	inQueue, isAhead bool
}

// goesWith reports whether two are in one queue: they are bound the same way, and do not
// have to get past each other.
func (c *claim) goesWith(other *contact) bool {
	theirs := other.claim
	// Those who must get past each other will soon be further apart than they are now.
	soon := other.toward.times(other.distance).plus(theirs.ahead).minus(c.ahead)
	return c.course.dot(theirs.course) > 0.4 && soon.length() < other.distance+aheadLength/2
}

// isBehind reports whether a neighbour in the same queue is in front.
func (c *claim) isBehind(other *contact) bool {
	theirs := other.claim
	lead := other.toward.dot(c.ahead.plus(theirs.ahead))
	if c.rank == waitingRank || theirs.rank == waitingRank { // the nearest to a link goes first
		lead = c.reach - theirs.reach
	}
	return lead > 0 || lead == 0 && other.GoesFirst
}

func (c *claim) isOutrankedBy(other *contact) bool {
	theirs := other.claim.weight()
	return theirs > c.rank || theirs == c.rank && other.GoesFirst
}

// weight is the rank with which it pushes.
func (c *claim) weight() float64 {
	if c.isLent {
		return c.lent
	}
	return c.rank
}

// share gives a claim the best rank of those who queue behind it, or that it lately had from them.
func (c *claim) share(before *claim, contacts []contact, seconds float64) {
	take := func(other *claim) {
		if rank := other.rank - float64(0.1*seconds); other.isMade && rank > c.rank && other.age < sharedFor {
			c.rank, c.age = rank, other.age+seconds
		}
	}
	take(before)
	for i := range contacts {
		if other := &contacts[i]; other.inQueue && c.course.dot(other.claim.course) > 0.75 && !other.isAhead {
			take(other.claim)
		}
	}
}

// placeInQueue notes which neighbours are in one queue with a claim, and which are in front.
func (c *claim) placeInQueue(contacts []contact) {
	for i := range contacts {
		other := &contacts[i]
		other.inQueue = other.claim.isMade && c.goesWith(other)
		other.isAhead = other.inQueue && c.isBehind(other)
	}
}

// isMetBy reports whether a neighbour's intent leads into a body of some radius.
func (other *contact) isMetBy(radius float64) bool {
	intent, room := other.claim.intent, radius+other.Radius+elbowRoom
	miss := float64(intent.cross(other.toward) * other.distance)
	return intent.dot(other.toward) < 0 && (other.claim.yields || other.gap < other.claim.reach+elbowRoom) && float64(miss*miss) < float64(float64(room*room)*intent.dot(intent))
}

// easeSeconds is how long a body that gives way takes to open a gap that is too small.
const easeSeconds = 0.2

// giveWay appends a bound for each neighbour that the agent must wait for or back away from,
// and hands the best of their ranks down to its claim. One that stands minds only those who insist,
// until it has stepped aside.
func (a *Agent) giveWay(bounds []bound, own *claim, contacts []contact, seconds float64, stands bool) []bound {
	inPassage := isInPassage(contacts)
	first, unyielding, ease := len(bounds), *own, min(seconds/easeSeconds, 1)
	for i := range contacts {
		other := &contacts[i]
		theirs := other.claim
		if !theirs.isMade || theirs.hops > mostHops || stands && !theirs.insists && (!a.route.isReturn || theirs.stood) {
			continue
		}
		inQueue, follows := other.inQueue, other.isAhead
		// Two who meet in the open just step round each other.
		isTight := len(contacts) > 1 || a.HeldUp() || other.HeldUp || theirs.yields
		defers := stands || isTight && (!inQueue || theirs.isLent) && unyielding.isOutrankedBy(other)
		b := bound{other.toward, math.Inf(1)}
		if (defers || follows && (theirs.yields || other.isJammed)) && other.isMetBy(a.Radius) {
			// It takes at most half of the gap, so it needs twice its step.
			approach := -theirs.intent.dot(other.toward)
			spare := other.gap - float64(2*approach) - elbowRoom/2
			if defers && inPassage {
				spare -= bendGap
			}
			b.most = float64(spare*ease) - approach
		}
		if follows {
			leaving := float64(flatOf(other.Velocity).dot(other.toward) * seconds)
			b.most = min(b.most, max(float64((other.gap-queueGap)*ease)+leaving, 0))
		}
		if b.most >= unyielding.intent.length() {
			continue
		}
		bounds = append(bounds, b)
		if b.most >= 0 {
			continue
		}
		if lends := defers && (!own.isLent || theirs.weight()-handedDown > own.lent); lends || !own.yields {
			bounds[first], bounds[len(bounds)-1] = b, bounds[first]
			if own.yields, own.insists, own.hops = true, theirs.insists || stands, theirs.hops+1; lends {
				own.isLent, own.lent = true, theirs.weight()-handedDown
			}
		}
	}
	return bounds
}

// isInPassage reports whether a body has no more close neighbours than one in a bend of a passage.
func isInPassage(contacts []contact) bool {
	count := 0
	for i := range contacts {
		if contacts[i].gap < 3*queueGap {
			count++
		}
	}
	return count <= 3
}

// chooseOrEscape is [Agent.choose], but it finds the way on for one who gives way and has been
// driven into the corner of a bend. That way first leads past the one who drives it, who
// therefore keeps a gap.
func (a *Agent) chooseOrEscape(floor Ground, wish flat, stride, seconds float64, contacts []contact, bounds []bound, apart int, mayDrop bool) choice {
	const lasts, looks = 0.5, 1.5 // seconds and metres
	p := &a.patience
	p.escaping = max(p.escaping-seconds, 0)
	c := a.choose(floor, wish, stride, bounds, apart, mayDrop)
	if len(bounds) == apart || !a.claim.isLent || !isInPassage(contacts) {
		return c
	}
	if c.tried.dot(bounds[apart].toward) > float64(max(bounds[apart].most, -stride)/3) {
		p.escaping = lasts
	}
	if p.escaping == 0 {
		return c
	}
	driver := a.Position.Add(bounds[apart].toward.times(float64(2 * a.Radius)).vec())
	best, furthest := flat{}, float64(2*a.Radius)+looks/3
	for i := range 8 {
		end := a.slide(floor, flatOf(geom.Direction(float64(45*i))).times(looks), false)
		if distance := end.Distance(driver); distance > furthest {
			best, furthest = between(a.Position, end).unit().times(stride), distance
		}
	}
	if best != (flat{}) {
		c = a.choose(floor, best, stride, bounds[:apart], apart, false)
		c.tried = best
	}
	return c
}
