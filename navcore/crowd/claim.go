package crowd

import "github.com/npchost/npchost/abi/geom"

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
	// hops counts the bodies between it and the one to whom they all give way.
	hops uint8
	lent float64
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
	if a.isReturn {
		return claim{isMade: true, stood: true, insists: a.patience.insisting > 0, rank: a.patience.boost - 2*rankStep, intent: wish, reach: reach}
	}
	goal, p := a.route.goal(), &a.patience
	distance := a.Position.Distance(goal)
	steps := float64(2*int(p.turnabouts)) + float64(2*int(p.waited/patientFor))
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
	most := other.distance
	if c.ahead.dot(theirs.ahead) > 0 { // those who set out the same way may fan out a little
		most += aheadLength / 2
	}
	return c.course.dot(theirs.course) > 0.4 && soon.length() < most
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
