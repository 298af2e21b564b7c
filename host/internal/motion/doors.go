package motion

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/space"
)

// Doors opens the doors that routes go through, which takes time.
type Doors interface {
	// Reached comes on each tick on which a body waits at a shut door.
	Reached(slot bodies.Slot, door *space.Door)
	// Opening returns the id of the door that a body is opening for its route, or "".
	Opening(slot bodies.Slot) string
	// TurnedAway says that its route no longer needs that door opened.
	TurnedAway(slot bodies.Slot)
	// Shut says that a door has closed behind those who passed.
	Shut(door *space.Door)
}

const (
	// doorGap is how far from a door a body stops, in metres, and doorLeeway how much further
	// off it may be pushed and still be passing.
	doorGap, doorLeeway = 0.15, 1
	// doorSeconds is how often the doors that are ajar are looked at.
	doorSeconds = 0.2
)

// lookAhead visits the straight walks that a body has ahead until visit returns false, if any
// door is near. It goes as far as the body would before it stopped at one, and some metres more.
func (m *Motion) lookAhead(slot bodies.Slot, more float64, visit func(from, to geom.Vec3) bool) {
	agent := m.bodies.Agent(slot)
	left := float64(agent.Radius/2) + doorGap + float64(agent.Speed*m.clock.Seconds) + more
	if !m.space.HasDoorNear(agent.Position, left+agent.Radius) {
		return
	}
	for from, to := range agent.Walks() {
		length := from.Distance(to)
		if length > left {
			to = from.Lerp(to, left/length)
		}
		left -= length
		if !visit(from, to) || left <= 0 {
			return
		}
	}
}

// doorAhead returns the shut door that a body which opens doors has come up to, or nil.
func (m *Motion) doorAhead(slot bodies.Slot, more float64) (door *space.Door) {
	m.lookAhead(slot, more, func(from, to geom.Vec3) bool {
		door = m.space.DoorToOpen(from, to, m.space.Walker(slot))
		return door == nil
	})
	return door
}

func (m *Motion) reachDoor(slot bodies.Slot) {
	if door := m.doorAhead(slot, 0); door != nil && m.doors.Opening(slot) == "" {
		m.doors.Reached(slot, door)
		m.NoteOpening(m.bodies.At(slot))
	}
}

// NoteOpening looks after a body from now on if it is opening a door, as one from a save may be.
func (m *Motion) NoteOpening(b *bodies.Body) {
	place, found := slices.BinarySearchFunc(m.openers, b.ID, func(other *bodies.Body, id abi.EntityID) int { return cmp.Compare(other.ID, id) })
	if !found && m.doors.Opening(b.Slot) != "" {
		m.openers = slices.Insert(m.openers, place, b)
	}
}

// FailDoor ends a walk whose door would not open. A follower tries again.
func (m *Motion) FailDoor(slot bodies.Slot) {
	if m.movers[slot].Move.Kind == Walk {
		m.endMove(slot, abi.Blocked, abi.ReasonStuck)
	}
}

// tendDoors stops those from opening a door who no longer need it, and shuts the doors that
// nobody is passing.
func (m *Motion) tendDoors() {
	m.openers = slices.DeleteFunc(m.openers, func(b *bodies.Body) bool {
		if !b.Removed && m.doors.Opening(b.Slot) != "" && !m.needsDoor(b.Slot) {
			m.doors.TurnedAway(b.Slot)
		}
		return b.Removed || m.doors.Opening(b.Slot) == ""
	})
	if m.space.AnyAjar() && m.clock.Tick%max(m.clock.Ticks(doorSeconds), 1) == 0 {
		m.shutBehind()
	}
}

// needsDoor gives one that waits for a new route the benefit of the doubt.
func (m *Motion) needsDoor(slot bodies.Slot) bool {
	if !m.passesDoors(slot) {
		return m.movers[slot].Move.Planner != 0
	}
	door := m.doorAhead(slot, doorLeeway)
	return door != nil && door.ID == m.doors.Opening(slot)
}

func (m *Motion) passesDoors(slot bodies.Slot) bool {
	gait := m.paces[slot].Gait
	return (gait == Walking || gait == Following) && m.space.Walker(slot).OpensDoors()
}

func (m *Motion) shutBehind() {
	for slot := range bodies.Slot(m.bodies.Len()) {
		walker := m.space.Walker(slot)
		m.space.HoldAround(m.bodies.Agent(slot).Position, walker)
		if m.passesDoors(slot) {
			m.lookAhead(slot, doorLeeway, func(from, to geom.Vec3) bool {
				m.space.HoldAlong(from, to, walker)
				return true
			})
		}
	}
	m.space.ShutUnheld(m.doors.Shut)
}
