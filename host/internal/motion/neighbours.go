package motion

import (
	"slices"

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
	anchors []geom.Vec3 // where each was when the index was made
	spans   []span      // into its run's lists
	index   perceptcore.Index
	widest  float64
}

type pose struct {
	x, z, vx, vz, radius float64
	feet, head           float32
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
	n.stale = n.any
	if n.any {
		count := m.bodies.Len()
		n.poses = slices.Grow(n.poses[:0], count)[:count]
		n.anchors = slices.Grow(n.anchors[:0], count)[:count]
		n.spans = slices.Grow(n.spans[:0], count)[:count]
	}
}

func (n *neighbours) listRadius(radius float64) float64 {
	return radius + n.widest + crowd.Lookahead + listMargin
}

func (m *Motion) poseRun(_, index int) {
	n, strayed := &m.neighbours, false
	first, end := m.bodies.Run(index)
	for slot := first; slot < end; slot++ {
		agent, p := m.bodies.Agent(slot), &m.paces[slot]
		n.poses[slot] = pose{agent.Position.X, agent.Position.Z, agent.Velocity.X, agent.Velocity.Z, agent.Radius,
			float32(agent.Position.Y), float32(agent.Position.Y + m.space.Walker(slot).Headroom - 0.01), p.Gait.HasRoute() && agent.HeldUp()}
		if !p.Avoids || m.isAloft(slot) {
			n.poses[slot].radius = absent
		}
		const most = 0.499 * listMargin
		strayed = strayed || p.Avoids && agent.Position.DistanceSquared(n.anchors[slot]) > most*most
	}
	m.runs[index].strayed = strayed
}

func (m *Motion) listOf(slot bodies.Slot, own *scratch, r *run) []bodies.Slot {
	s := &m.neighbours.spans[slot]
	if s.count >= 0 {
		return r.lists[s.start : s.start+s.count]
	}
	list := m.listFor(slot, own)
	if len(list) <= longestList {
		*s = span{int32(len(r.lists)), int32(len(list))}
		r.lists = append(r.lists, list...)
	}
	return list
}

func (m *Motion) listFor(slot bodies.Slot, own *scratch) []bodies.Slot {
	n := &m.neighbours
	own.found = n.index.Within(own.found[:0], n.anchors[slot], n.listRadius(m.bodies.Agent(slot).Radius))
	list := own.found[:0]
	for _, other := range own.found {
		if other != slot && m.paces[other].Avoids {
			list = append(list, other)
		}
	}
	return list
}

// neighboursOf returns the bodies that one has to avoid, in order of slot.
func (m *Motion) neighboursOf(slot bodies.Slot, own *scratch, r *run) []crowd.Neighbour {
	n := &m.neighbours
	self, near := &n.poses[slot], own.near[:0]
	for _, other := range m.listOf(slot, own, r) {
		p := &n.poses[other]
		if reach := self.radius + p.radius + crowd.Lookahead; self.distanceSquared(p) <= float64(reach*reach) && p.radius != absent && p.feet < self.head && self.feet < p.head {
			near = append(near, other)
		}
	}
	own.near = near
	if len(near) == 0 {
		return nil
	}
	if len(near) > longestList {
		r.charges = append(r.charges, bodies.Charge{Slot: slot, Work: len(near)})
	}
	near = bodies.Nearest(near, mostNeighbours, func(other int32) float64 { return self.distanceSquared(&n.poses[other]) })
	slices.Sort(near)
	own.neighbours = own.neighbours[:0]
	for _, other := range near {
		p := &n.poses[other]
		own.neighbours = append(own.neighbours, crowd.Neighbour{
			Position: geom.XZ(p.x, p.z), Velocity: geom.XZ(p.vx, p.vz), Radius: p.radius,
			GoesFirst: other < slot, HeldUp: p.heldUp,
		})
	}
	return own.neighbours
}

func (p *pose) distanceSquared(q *pose) float64 {
	dx, dz := q.x-p.x, q.z-p.z
	return float64(dx*dx) + float64(dz*dz)
}
