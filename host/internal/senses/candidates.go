package senses

import (
	"cmp"
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/prices"
)

// candidates returns in order the players in reach, and the NPCs that this one may see or
// have in a watch. The scratch holds the players near it.
func (l *look) candidates() (players, npcs []int32) {
	t, n := &l.senses.targets, l.npc
	for i := range n.Watches {
		if watch := &n.Watches[i]; watch.Fixed {
			l.scratch.found = t.players.within(l.scratch.found, watch.At, watch.Release)
		}
	}
	count := len(l.scratch.found)
	l.search(l.eye.At, l.senses.summaries[l.slot].reach, n.Notices...)
	for i := range n.Watches {
		switch watch := &n.Watches[i]; {
		case watch.Tag != "":
			l.search(l.centerOf(watch), watch.Release, watch.Tag)
		case watch.Fixed:
			l.search(watch.At, watch.Release, n.Notices...)
		}
	}
	players, npcs = l.scratch.found[:count], l.scratch.found[count:]
	if len(npcs) > 0 {
		l.work += len(npcs) * prices.Entity * len(n.Watches)
		npcs = l.withoutUnsensed(npcs)
	}
	return inOrder(players), inOrder(npcs)
}

func inOrder(indexes []int32) []int32 {
	if len(indexes) < 2 {
		return indexes
	}
	slices.Sort(indexes)
	return slices.Compact(indexes)
}

// search adds to the scratch the NPCs with some tags that are near a point.
func (l *look) search(center geom.Vec3, radius float64, tags ...string) {
	for _, tag := range tags {
		if group := l.senses.targets.tagged[tag]; group != nil {
			found, work := group.search(l.scratch.found, center, radius)
			l.scratch.found, l.work = found, l.work+work
		}
	}
}

// withoutUnsensed drops the NPC itself, and those that are plainly outside its cone and its
// watches. It errs toward keeping, and is several times cheaper than a look.
func (l *look) withoutUnsensed(indexes []int32) []int32 {
	const spareDegrees, spareMetres = 0.1, 0.01
	ahead, edge := geom.Direction(l.eye.Facing), geom.Direction(min(float64(l.eye.FOV/2)+spareDegrees, 180)).X
	allRound, kept := l.npc.Gaze.CloseRange+spareMetres, indexes[:0]
	for _, index := range indexes {
		other := &l.senses.targets.list[index]
		to := other.shape.At.Sub(l.eye.At)
		distance := math.Sqrt(float64(to.X*to.X) + float64(to.Z*to.Z))
		inCone := float64(to.X*ahead.X)+float64(to.Z*ahead.Z)+spareMetres >= float64(edge*distance)
		if (inCone || distance <= allRound || l.mayWatch(other.shape.At)) && other.body.Slot != l.slot {
			kept = append(kept, index)
		}
	}
	return kept
}

func (l *look) mayWatch(at geom.Vec3) bool {
	for i := range l.npc.Watches {
		if watch := &l.npc.Watches[i]; l.centerOf(watch).Distance(at) <= watch.Release+bodies.Slack {
			return true
		}
	}
	return false
}

// perceiveNearest appends the percepts of the nearest NPCs that it senses, up to the limit.
// Where all of the nearest are sensed, it looks at no others.
func (l *look) perceiveNearest(now []Percept, npcs []int32) []Percept {
	if len(npcs) <= abi.MaxResults {
		return l.perceiveAll(now, npcs)
	}
	distanceOf := func(index int32) float64 { return l.senses.targets.list[index].shape.At.DistanceSquared(l.eye.At) }
	nearerFirst := func(a, b int32) int { return cmp.Or(cmp.Compare(distanceOf(a), distanceOf(b)), cmp.Compare(a, b)) }
	l.scratch.near = append(l.scratch.near[:0], npcs...)
	last := bodies.Nearest(l.scratch.near, abi.MaxResults, distanceOf)[abi.MaxResults-1]
	nearest, further := l.scratch.near[:0], npcs[:0]
	for _, index := range npcs {
		if nearerFirst(index, last) <= 0 {
			nearest = append(nearest, index)
		} else {
			further = append(further, index)
		}
	}
	full := len(now) + abi.MaxResults
	now = l.perceiveAll(now, nearest)
	// Each look past the first ones is charged, since a wall may hide any number.
	if len(now)+len(further) > full && len(now) < full {
		slices.SortFunc(further, nearerFirst)
	}
	for ; len(further) > 0 && len(now) < full; further = further[1:] {
		now, l.work = l.perceiveAll(now, further[:1]), l.work+prices.Query
	}
	return now
}
