package senses

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/prices"
)

// spareMetres and spareDegrees make the rough tests err toward a closer look.
const spareMetres, spareDegrees = 0.01, 0.1

// area is a circle in which an NPC may sense members of a group.
type area struct {
	group  *targetGroup
	center geom.Vec3
	radius float64
}

// cone is what an NPC may see, in a form that is several times cheaper to test than a look.
type cone struct {
	ahead geom.Vec3
	// edge is the cosine of half its width.
	edge float64
	// core is that of a slightly narrower cone, in which a look need not test the angle.
	core float64
	// allRound is how far it senses in any direction, by its close range or a watch.
	allRound float64
}

// playersInReach returns in order the players that it may sense. The scratch holds those near it.
func (l *look) playersInReach() []int32 {
	for i := range l.npc.Watches {
		if watch := &l.npc.Watches[i]; watch.Fixed {
			l.scratch.found = l.senses.targets.players.within(l.scratch.found, watch.At, watch.Release)
		}
	}
	if len(l.scratch.found) > 1 {
		slices.Sort(l.scratch.found)
	}
	return slices.Compact(l.scratch.found)
}

// aim readies the cone.
func (l *look) aim() {
	l.cone = cone{
		ahead:    geom.Direction(l.eye.Facing),
		edge:     geom.Direction(min(float64(l.eye.FOV/2)+spareDegrees, 180)).X,
		allRound: l.npc.Gaze.CloseRange,
	}
	// No cosine changes by more than its angle does.
	l.cone.core, l.findsOnlyNoticed = l.cone.edge+spareDegrees*math.Pi/45, true
	for i := range l.npc.Watches {
		watch := &l.npc.Watches[i]
		if !watch.Fixed {
			l.cone.allRound = max(l.cone.allRound, watch.Release)
		}
		l.findsOnlyNoticed = l.findsOnlyNoticed && watch.Tag == ""
	}
}

// areas returns where to search for the NPCs that it may sense within a limit.
func (l *look) areas(limit float64) []area {
	list := l.scratch.areas[:0]
	add := func(center geom.Vec3, radius float64, tags ...string) {
		for _, tag := range tags {
			if group := l.senses.targets.tagged[tag]; group != nil {
				list = append(list, area{group, center, radius + spareMetres})
			}
		}
	}
	center, radius := l.roundCone(min(l.eye.Range, limit), min(l.cone.allRound, limit))
	add(center, radius, l.npc.Notices...)
	for i := range l.npc.Watches {
		switch watch := &l.npc.Watches[i]; {
		case watch.Fixed && watch.Tag == "":
			add(watch.At, watch.Release, l.npc.Notices...)
		case watch.Fixed:
			add(watch.At, watch.Release, watch.Tag)
		case watch.Tag != "":
			add(l.eye.At, min(watch.Release, limit), watch.Tag)
		}
	}
	l.scratch.areas = list
	return list
}

// roundCone returns a small circle that holds the cone up to one distance, and all within another.
func (l *look) roundCone(far, near float64) (center geom.Vec3, radius float64) {
	if l.cone.edge > 0 && near < far {
		ahead := (float64(far*far) - float64(near*near)) / float64(2*(float64(far*l.cone.edge)+near))
		if ahead+near < far {
			return l.eye.At.Add(l.cone.ahead.Scale(ahead)), ahead + near
		}
	}
	return l.eye.At, max(far, near)
}

func (l *look) along(at geom.Vec3) float64 {
	return float64((at.X-l.eye.At.X)*l.cone.ahead.X) + float64((at.Z-l.eye.At.Z)*l.cone.ahead.Z)
}

// isWellInCone is false until it has aimed.
func (l *look) isWellInCone(at geom.Vec3) bool {
	along := l.along(at)
	return along > 0 && float64(along*along) > float64(float64(l.cone.core*math.Abs(l.cone.core))*l.eye.At.DistanceSquared(at))
}

// maySense is false for a place that is plainly outside the NPC's cone and its watches.
func (l *look) maySense(at geom.Vec3, distance float64) bool {
	if l.along(at)+spareMetres >= float64(l.cone.edge*distance) && distance <= l.eye.Range+spareMetres || distance <= l.cone.allRound+spareMetres {
		return true
	}
	for i := range l.npc.Watches {
		if watch := &l.npc.Watches[i]; watch.Fixed && watch.At.Distance(at) <= watch.Release+spareMetres {
			return true
		}
	}
	return false
}

// candidates returns the other NPCs within a limit that it may sense.
func (l *look) candidates(limit float64) []bodies.Ranked {
	areas, found := l.areas(limit), l.scratch.near[:0]
	for _, a := range areas {
		var examined int
		found, examined = a.group.search(found, a.center, a.radius)
		l.searching += prices.Sift(examined)
	}
	if len(areas) > 1 {
		slices.Sort(found)
		found = slices.Compact(found)
	}
	ranked, places := l.scratch.ranked[:0], l.senses.targets.places
	for _, index := range found {
		at := places[index]
		if distance := l.eye.At.Distance(at); distance <= limit && l.maySense(at, distance) && l.senses.targets.list[index].slot != l.slot {
			ranked = append(ranked, bodies.Ranked{Distance: distance, Index: index})
		}
	}
	l.scratch.near, l.scratch.ranked = found, ranked
	return ranked
}

// likelyLimit returns a distance that is likely to hold as many NPCs as one may sense, going
// by those that it sensed last.
func (l *look) likelyLimit() float64 {
	const margin = 0.5 // metres
	if len(l.npc.Percepts) < abi.MaxResults {
		return math.Inf(1)
	}
	furthest, count := 0.0, 0
	for i := range l.npc.Percepts {
		if p := &l.npc.Percepts[i]; !p.Player {
			furthest, count = max(furthest, l.eye.At.DistanceSquared(p.At)), count+1
		}
	}
	if count < abi.MaxResults {
		return math.Inf(1)
	}
	return math.Sqrt(furthest) + margin
}

// perceiveNPCs appends the percepts of the nearest NPCs that it senses. It searches as far as a
// limit, and further if that holds too few.
func (l *look) perceiveNPCs(now []Percept, limit float64) []Percept {
	first := len(now)
	now = l.perceiveNearest(now, l.candidates(limit))
	if len(now)-first < abi.MaxResults && !math.IsInf(limit, 1) {
		return l.perceiveNPCs(now[:first], math.Inf(1))
	}
	return now
}

// perceiveNearest looks at no more candidates than it must.
func (l *look) perceiveNearest(now []Percept, candidates []bodies.Ranked) []Percept {
	full := len(now) + abi.MaxResults
	nearest := bodies.SelectNearest(candidates, abi.MaxResults)
	indexes := l.scratch.near[:0]
	for _, c := range nearest {
		indexes = append(indexes, c.Index)
	}
	slices.Sort(indexes)
	now = l.perceiveAll(now, indexes)

	further := candidates[len(nearest):]
	if len(now) < full && len(now)+len(further) > full {
		bodies.SortRanked(further)
	}
	for ; len(further) > 0 && len(now) < full; further = further[1:] {
		now = l.perceiveAll(now, []int32{further[0].Index})
	}
	l.looking += (len(candidates) - len(further)) * (prices.Query + len(l.npc.Watches))
	return now
}
