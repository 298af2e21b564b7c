package motion

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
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
	stale   bool
	changes int  // of the table, when the index was made
	any     bool // somebody avoids
	// poses holds everyone as they were before this tick's steps.
	poses   []pose
	shown   []crowd.Neighbour
	anchors []geom.Vec3 // where each was when the index was made
	spans   []span      // into its run's lists
	index   perceptcore.Index
	widest  float64
	// horizon is the gap that the lists cover. A faster body asks the index on each tick.
	horizon float64
}

// pose is the little of a body that says whose neighbour it is.
type pose struct {
	x, z, radius float64
	feet, head   float32
}

func (p *pose) position() geom.Vec3 { return geom.XZ(p.x, p.z) }

// absent is the radius of a pose that nobody avoids.
const absent = -1

type span struct{ start, count int32 }

const (
	listMargin = 2.0 // metres
	usualRun   = 5   // metres a second
	// longestList bounds the memory of a crush. A body with more around it asks the
	// index on each tick.
	longestList = 64
	unlisted    = -1
	// throng is how many neighbours make a body mind only those within closeGap, in metres,
	// or that it could touch in one step.
	throng, closeGap = 8, 0.35
)

func (m *Motion) prepareNeighbours() {
	n := &m.neighbours
	if n.stale || n.changes != m.bodies.Changes() {
		m.resizeNeighbours()
	}
	if !n.any {
		return
	}
	m.pool.Run(len(m.runs), m.poseJob)
	for i := range m.runs {
		n.stale = n.stale || m.runs[i].strayed
	}
	if !n.stale {
		return
	}
	for slot := range n.poses {
		n.anchors[slot] = geom.XZ(n.poses[slot].x, n.poses[slot].z)
		n.spans[slot] = span{count: unlisted}
	}
	for i := range m.runs {
		m.runs[i].lists = m.runs[i].lists[:0]
	}
	n.index.Build(n.anchors, n.listRadius(n.widest))
	n.stale = false
}

func (m *Motion) resizeNeighbours() {
	n := &m.neighbours
	n.any, n.widest, n.changes = false, 0, m.bodies.Changes()
	for slot := range bodies.Slot(len(m.paces)) {
		if m.paces[slot].Avoids {
			n.any, n.widest = true, max(n.widest, m.bodies.Agent(slot).Radius)
		}
	}
	n.stale, n.horizon = n.any, (&crowd.Agent{Speed: usualRun}).Horizon(m.clock.Seconds)
	if n.any {
		count := m.bodies.Len()
		n.poses = slices.Grow(n.poses[:0], count)[:count]
		n.shown = slices.Grow(n.shown[:0], count)[:count]
		n.anchors = slices.Grow(n.anchors[:0], count)[:count]
		n.spans = slices.Grow(n.spans[:0], count)[:count]
	}
}

func (n *neighbours) listRadius(radius float64) float64 {
	return radius + n.widest + n.horizon + listMargin
}

func (m *Motion) poseRun(_, index int) {
	n, strayed := &m.neighbours, false
	m.runs[index].links = m.runs[index].links[:0]
	first, end := m.bodies.Run(index)
	for slot := first; slot < end; slot++ {
		agent, p := m.bodies.Agent(slot), &m.paces[slot]
		at, pose := agent.Footing(), &n.poses[slot]
		pose.x, pose.z, pose.radius = at.X, at.Z, absent
		pose.feet, pose.head = float32(at.Y), float32(at.Y+m.space.Walker(slot).Headroom-0.01)
		if _, _, isAtLink := agent.NextLink(); p.Avoids && !p.paused && (isAtLink || agent.Leap != nil) {
			m.noteLinkUse(slot, &m.runs[index])
		}
		if p.Avoids && !m.bodies.Airborne(slot) {
			pose.radius = agent.Radius
			agent.Show(&n.shown[slot], p.Gait.HasRoute() && !p.paused)
		}
		const most = 0.499 * listMargin
		strayed = strayed || p.Avoids && at.DistanceSquared(n.anchors[slot]) > most*most
	}
	m.runs[index].strayed = strayed
}

func (m *Motion) listOf(slot bodies.Slot, own *scratch, r *run) []bodies.Slot {
	s := &m.neighbours.spans[slot]
	if s.count >= 0 {
		return r.lists[s.start : s.start+s.count]
	}
	list := m.listFor(slot, own, m.neighbours.horizon)
	if len(list) <= longestList {
		*s = span{int32(len(r.lists)), int32(len(list))}
		r.lists = append(r.lists, list...)
	}
	return list
}

func (m *Motion) listFor(slot bodies.Slot, own *scratch, horizon float64) []bodies.Slot {
	n := &m.neighbours
	own.found = n.index.Within(own.found[:0], n.anchors[slot], n.listRadius(m.bodies.Agent(slot).Radius)+horizon-n.horizon)
	list := own.found[:0]
	for _, other := range own.found {
		if other != slot && m.paces[other].Avoids {
			list = append(list, other)
		}
	}
	return list
}

// neighboursOf returns the bodies that one has to avoid, in order of slot. The scratch has their slots.
func (m *Motion) neighboursOf(slot bodies.Slot, own *scratch, r *run) []crowd.Neighbour {
	if !m.paces[slot].Avoids {
		return nil
	}
	n, agent := &m.neighbours, m.bodies.Agent(slot)
	horizon := agent.Horizon(m.clock.Seconds)
	var list []bodies.Slot
	switch {
	case horizon > n.horizon:
		list = m.listFor(slot, own, horizon)
	case n.spans[slot].count == 0:
		return nil
	default:
		list = m.listOf(slot, own, r)
	}
	near := n.within(own.near[:0], slot, list, horizon)
	if own.near = near; len(near) == 0 {
		return nil
	}
	if len(near) > longestList {
		r.charges = append(r.charges, bodies.Charge{Slot: slot, Work: len(near)})
	}
	if len(near) > throng {
		near = n.within(near[:0], slot, near, max(closeGap, float64(2*float64(max(agent.Speed, abi.DefaultSpeed)*m.clock.Seconds))))
		near = bodies.Nearest(near, longestList, func(other int32) float64 { return n.poses[slot].distanceSquared(&n.poses[other]) })
	}
	slices.Sort(near)
	own.near, own.neighbours = near, own.neighbours[:0]
	for i, other := range near {
		own.neighbours = append(own.neighbours, n.shown[other])
		own.neighbours[i].GoesFirst = other < slot
	}
	return own.neighbours
}

// within appends those of a list that are within a gap of a body, and not wholly above or below it.
func (n *neighbours) within(dst []bodies.Slot, slot bodies.Slot, list []bodies.Slot, gap float64) []bodies.Slot {
	self := &n.poses[slot]
	for _, other := range list {
		p := &n.poses[other]
		if reach := self.radius + p.radius + gap; self.distanceSquared(p) <= float64(reach*reach) && p.radius != absent && p.feet < self.head && self.feet < p.head {
			dst = append(dst, other)
		}
	}
	return dst
}

func (p *pose) distanceSquared(q *pose) float64 {
	dx, dz := q.x-p.x, q.z-p.z
	return float64(dx*dx) + float64(dz*dz)
}
