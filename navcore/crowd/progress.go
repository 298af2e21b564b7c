package crowd

import "github.com/npchost/npchost/abi/geom"

const (
	// trafficPatience is how many times longer a body waits when it has company that walks.
	trafficPatience = 5
	// lostAfter is the seconds of no progress before it checks its line, and lostEvery those
	// between later checks.
	lostAfter, lostEvery = 0.1, 0.5
	// jammedAfter is the seconds of no progress after which those behind it in a queue back off.
	jammedAfter = 0.1
	// regained is how many of the metres that it was pushed back it must win again to make progress.
	regained = 0.5
	// obstructedAfter is the seconds for which it tries to step round someone who stands.
	obstructedAfter = 0.4
	// corneredAfter is the seconds for which it tries to give way before it turns about.
	corneredAfter = 2.5
	// A move ends after so many turnabouts, or so many seconds of waiting in all.
	mostTurnabouts = 2
	longestWait    = 240
	// shortWait is how many times more a second counts in which it waits for no walker.
	shortWait = 10
	// insistFor is how long it goes on insisting after it last met someone who stands.
	insistFor = 1
)

// progress is how an agent is getting on with its current leg.
type progress struct {
	// nearest is its least distance from the waypoint, and stalled the seconds since.
	nearest, stalled float64
}

// patience is how an agent has fared among others, over all the routes of one move.
type patience struct {
	waited, cornered, escaping, hindered, lingering, insisting float64 // seconds
	// lastStep was taken stillFor seconds ago, and may not be undone before pause seconds.
	lastStep        [2]float32 // only its direction matters
	stillFor, pause float64
	// shy is the share of its speed that it holds back, after it has had to back off.
	shy float64
	// turnabouts counts how often it has had no room to give way, and boost is the rank that
	// it took then.
	boost                   float64
	turnabouts              uint8
	isObstructed, inTraffic bool
}

// HeldUp reports whether a walking agent is making no progress.
func (a *Agent) HeldUp() bool { return a.progress.stalled > 0 }

// IsObstructed reports whether someone who stands has kept the agent from going on. Give it
// a route round them, or let it [Agent.Insist].
func (a *Agent) IsObstructed() bool { return a.isEngaged && a.patience.isObstructed }

// TookAnotherWay tells an obstructed agent that its new route goes round those who stand.
func (a *Agent) TookAnotherWay() {
	a.needManners()
	a.patience.hindered, a.patience.isObstructed = 0, false
}

// Insist makes the agent ask those who stand in its way for room. They give it by
// [Agent.StepAside] or [Agent.MakeRoom].
func (a *Agent) Insist() {
	a.TookAnotherWay()

	a.patience.insisting, a.progress.stalled = insistFor, 0
}

// Insists reports whether the agent asked for room on its last step, for itself or another.
func (a *Agent) Insists() bool { return a.isEngaged && a.claim.insists }

// HasCompany reports whether the agent had neighbours on its last step.
func (a *Agent) HasCompany() bool { return a.isEngaged && a.claim.isMade }

// Halt brings the agent to rest for now, so that nobody gives way to it.
func (a *Agent) Halt() {
	if a.Velocity = (geom.Vec3{}); a.isEngaged {
		a.claim = claim{}
	}
}

// Forget ends the agent's claim to the way, and renews its patience. Call it when a move is
// given up or replaced, but not when its route is planned again.
func (a *Agent) Forget() {
	if a.isReturn = false; a.manners != nil {
		p := &a.patience
		a.claim, *p = claim{}, patience{lastStep: p.lastStep, stillFor: p.stillFor, pause: p.pause}
		a.isEngaged, a.isBlank = *p != patience{}, *p == patience{}
	}
}

// judge decides whether a steered step ends the route.
func (a *Agent) judge(floor Ground, stride, seconds float64, contacts []contact) Status {
	p := &a.progress
	distance := a.Position.Distance(a.route.waypoint)
	if a.route.isOnLastLeg() {
		if a.remaining(distance) <= tolerance {
			return Arrived
		}
		if a.goalIsTaken(contacts) {
			return Crowded
		}
	}
	if distance < p.nearest-float64(0.1*stride) {
		p.nearest, p.stalled, a.claim.quiet = distance, 0, 0
		return Walking
	}
	if a.claim.yields {
		p.nearest = max(p.nearest, distance-regained)
	}
	before := p.stalled
	p.stalled += seconds
	isStuck := a.waitAmong(contacts, seconds)
	isDue := p.stalled >= lostAfter && (before < lostAfter || int(before/lostEvery) != int(p.stalled/lostEvery))
	switch {
	case isStuck && a.patience.waited >= longestWait:
		return Stuck
	case (isStuck || isDue) && !a.isReturn && !floor.CanWalkStraight(a.Position, a.route.waypoint, a.Radius):
		return OffRoute
	case isStuck:
		return Stuck
	}
	return Walking
}

// waitAmong counts a step with no progress, and reports whether it is time to give up.
// Waiting in a crowd is not being stuck for as long as anyone in that crowd gets on.
func (a *Agent) waitAmong(contacts []contact, seconds float64) (isStuck bool) {
	p, stalled := &a.patience, a.progress.stalled
	quiet, inTraffic, inQueue, meetsStander := stalled, false, false, false
	for i := range contacts {
		other := &contacts[i]
		if other.Stands() {
			meetsStander = meetsStander || other.toward.dot(between(a.Position, a.route.waypoint)) > 0
		} else {
			quiet, inTraffic = min(quiet, other.claim.quiet+seconds), true
			inQueue = inQueue || !other.claim.stood
		}
	}
	a.claim.quiet = quiet
	if wasInTraffic := p.inTraffic; wasInTraffic && !inTraffic {
		stalled, a.progress = 0, progress{nearest: a.Position.Distance(a.route.waypoint)}
	}
	p.inTraffic = inTraffic
	if p.waited += seconds; !inQueue {
		p.waited += float64(shortWait * seconds)
	}
	if meetsStander && p.insisting == 0 && !a.claim.yields {
		p.hindered += seconds
	}
	p.isObstructed = meetsStander && p.hindered >= obstructedAfter
	if p.waited >= longestWait || p.turnabouts > mostTurnabouts {
		return true
	}
	if inTraffic {
		return quiet >= float64(trafficPatience*a.Patience)
	}
	return stalled >= a.Patience
}

// boldness returns the share of its speed at which an agent goes on. It starts again slowly
// after it has backed off or changed its mind, or a crowd would shake.
func (a *Agent) boldness(turnsBack bool, seconds float64) float64 {
	const recovery, afterYielding = 0.3, 0.2
	p := &a.patience
	switch p.shy = max(p.shy-seconds/recovery, 0); {
	case turnsBack:
		p.shy = 1
	case a.claim.yields:
		p.shy = max(p.shy, afterYielding)
	}
	return 1 - p.shy
}

// dithers reports whether a step would undo the last too soon. The more often an agent has
// lately turned back, the longer it stands before it does so again. In a crowd it never
// keeps others waiting for that.
func (a *Agent) dithers(step flat, inCrowd bool, seconds float64) bool {
	const shortest, longest, forgetting = 0.15, 1, 0.2
	p := &a.patience
	p.pause = max(p.pause-float64(forgetting*seconds), 0)
	turnsBack := step.dot(flat{float64(p.lastStep[0]), float64(p.lastStep[1])}) < 0
	if step == (flat{}) || turnsBack && !(a.claim.yields && inCrowd) && p.stillFor < p.pause {
		p.stillFor += seconds
		return true
	}
	if turnsBack {
		p.pause = min(float64(2*p.pause)+shortest, longest)
	}
	p.lastStep, p.stillFor = [2]float32{float32(step.x), float32(step.z)}, 0
	return false
}

// noteYielding turns about an agent that has long had no room to give way, as in a dead
// end: it then outranks the one that it could not give way to.
func (a *Agent) noteYielding(tried flat, stride, seconds float64) {
	p := &a.patience
	if !a.claim.isLent || tried.dot(tried) > float64(0.04*float64(stride*stride)) {
		p.cornered = max(p.cornered-seconds, 0)
		return
	}
	if p.cornered += seconds; p.cornered >= corneredAfter {
		p.cornered, p.turnabouts = 0, min(p.turnabouts, mostTurnabouts)+1
		p.boost += max(a.claim.lent-a.ownClaim(flat{}, 0).rank, 0)
	}
}

// noteInsisting lets insistence lapse once nobody who stands, or stood, is in the way.
func (a *Agent) noteInsisting(contacts []contact, seconds float64) {
	p := &a.patience
	if p.insisting == 0 {
		return
	}
	p.insisting = max(p.insisting-seconds, 0)
	for i := range contacts {
		if other := &contacts[i]; other.claim.yields && other.toward.dot(a.claim.intent) > 0 && other.claim.stood {
			p.insisting = insistFor
		}
	}
}

// goalIsTaken reports whether it has come up to a body that stands on its goal.
func (a *Agent) goalIsTaken(contacts []contact) bool {
	for i := range contacts {
		other := &contacts[i]
		if other.Stands() && a.goalIsUnder(other.Neighbour) && a.Position.Distance(other.Position) <= a.Radius+other.Radius+2*elbowRoom {
			return true
		}
	}
	return false
}
