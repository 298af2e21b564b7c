package host

import (
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/crowd"
	"github.com/npchost/npchost/perceptcore"
)

// neighbours finds who each walker has to avoid.
//
// Each walker has a list of those that were within reach, plus a margin, when the
// index was made. The lists serve until some body has gone half the margin. They
// only narrow the search, so their age never changes a result. A body gets its list
// when it first steps, since a pile that stands still is charged nothing.
type neighbours struct {
	stale bool
	any   bool // somebody avoids
	// poses holds everyone as they were before this tick's steps.
	poses   []pose
	anchors []geom.Vec3 // where each was when the index was made
	spans   []span      // into its part's lists
	index   perceptcore.Index
	widest  float64
}

type pose struct {
	x, z, vx, vz, radius float64
	heldUp               bool
}

// absent is the radius of a pose that nobody avoids.
const absent = -1

type span struct{ start, count int32 }

const (
	listMargin = 2.0 // metres
	// longestList bounds the memory of a crush. A body with more around it asks the
	// index on each tick.
	longestList = 64
	unlisted    = -1
	// mostNeighbours is how many of the nearest a body avoids at once.
	mostNeighbours = 8
)

func (w *World) prepareNeighbours() {
	n := &w.neighbours
	if n.stale {
		w.resizeNeighbours()
	}
	if !n.any {
		return
	}
	parts := w.runParts(w.poseJob)
	for i := range parts {
		n.stale = n.stale || parts[i].strayed
	}
	if !n.stale {
		return
	}
	for slot := range n.poses {
		n.anchors[slot] = geom.XZ(n.poses[slot].x, n.poses[slot].z)
		n.spans[slot] = span{count: unlisted}
	}
	for i := range parts {
		parts[i].lists = parts[i].lists[:0]
	}
	n.index.Build(n.anchors, n.listRadius(n.widest))
	n.stale = false
}

func (w *World) resizeNeighbours() {
	n := &w.neighbours
	n.any, n.widest = false, 0
	for slot := range w.pulses {
		if w.pulses[slot].avoids {
			n.any, n.widest = true, max(n.widest, w.agents[slot].Radius)
		}
	}
	if n.stale = n.any; n.any {
		count := len(w.agents)
		n.poses = slices.Grow(n.poses[:0], count)[:count]
		n.anchors = slices.Grow(n.anchors[:0], count)[:count]
		n.spans = slices.Grow(n.spans[:0], count)[:count]
	}
}

func (n *neighbours) listRadius(radius float64) float64 {
	return radius + n.widest + crowd.Lookahead + listMargin
}

func (w *World) posePart(_, index int) {
	n, strayed := &w.neighbours, false
	first, end := w.slotsOf(index)
	for slot := first; slot < end; slot++ {
		agent, p := &w.agents[slot], &w.pulses[slot]
		n.poses[slot] = pose{agent.Position.X, agent.Position.Z, agent.Velocity.X, agent.Velocity.Z, agent.Radius, p.motion.hasRoute() && agent.HeldUp()}
		if !p.avoids || p.airborne {
			n.poses[slot].radius = absent
		}
		const most = 0.499 * listMargin
		strayed = strayed || p.avoids && agent.Position.DistanceSquared(n.anchors[slot]) > most*most
	}
	w.parts[index].strayed = strayed
}

func (w *World) listOf(slot int, h *hand, part *part) []int32 {
	s := &w.neighbours.spans[slot]
	if s.count >= 0 {
		return part.lists[s.start : s.start+s.count]
	}
	list := w.listFor(slot, h)
	if len(list) <= longestList {
		*s = span{int32(len(part.lists)), int32(len(list))}
		part.lists = append(part.lists, list...)
	}
	return list
}

func (w *World) listFor(slot int, h *hand) []int32 {
	n := &w.neighbours
	h.found = n.index.Within(h.found[:0], n.anchors[slot], n.listRadius(w.agents[slot].Radius))
	list := h.found[:0]
	for _, other := range h.found {
		if int(other) != slot && w.pulses[other].avoids {
			list = append(list, other)
		}
	}
	return list
}

// neighboursOf returns the bodies that one has to avoid, in order of slot.
func (w *World) neighboursOf(slot int, h *hand, part *part) []crowd.Neighbour {
	n := &w.neighbours
	if !w.pulses[slot].avoids || n.spans[slot].count == 0 {
		return nil
	}
	self, near := &n.poses[slot], h.near[:0]
	for _, other := range w.listOf(slot, h, part) {
		p := &n.poses[other]
		if reach := self.radius + p.radius + crowd.Lookahead; self.distanceSquared(p) <= float64(reach*reach) && p.radius != absent {
			near = append(near, other)
		}
	}
	if h.near = near; len(near) == 0 {
		return nil
	}
	if len(near) > longestList {
		part.charges = append(part.charges, charge{int32(slot), len(near)})
	}
	near = nearest(near, mostNeighbours, func(other int32) float64 { return self.distanceSquared(&n.poses[other]) })
	slices.Sort(near)
	h.neighbours = h.neighbours[:0]
	for _, other := range near {
		p := &n.poses[other]
		h.neighbours = append(h.neighbours, crowd.Neighbour{
			Position: geom.XZ(p.x, p.z), Velocity: geom.XZ(p.vx, p.vz), Radius: p.radius,
			GoesFirst: int(other) < slot, HeldUp: p.heldUp,
		})
	}
	return h.neighbours
}

func (p *pose) distanceSquared(q *pose) float64 {
	dx, dz := q.x-p.x, q.z-p.z
	return float64(dx*dx) + float64(dz*dz)
}
