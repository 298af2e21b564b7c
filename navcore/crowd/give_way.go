package crowd

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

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
		if !theirs.isMade || theirs.hops > mostHops || stands && !theirs.insists && (!a.isReturn || theirs.stood) {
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
