package host

import (
	"iter"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
)

// Pose is the part of a [Body] that changes on every tick, in the precision that engines draw with.
type Pose struct {
	ID                              abi.EntityID
	X, Y, Z, Facing                 float32
	VelocityX, VelocityY, VelocityZ float32
}

// posed is the latest result of [World.Poses], whose ids hold until the table of bodies changes.
type posed struct {
	poses        []Pose
	tableChanges int
}

// Poses returns every body's pose, in order of id, at a small part of the cost of
// [World.Bodies]. The list is only to be read, and is good until the next call.
func (w *World) Poses() []Pose {
	p, count := &w.posed, w.bodies.Len()
	if p.tableChanges != w.bodies.Changes() {
		p.poses, p.tableChanges = slices.Grow(p.poses[:0], count)[:count], w.bodies.Changes()
		for i := range p.poses {
			p.poses[i].ID = w.bodies.At(bodies.Slot(i)).ID
		}
	}
	for i := range p.poses {
		pose, agent := &p.poses[i], w.bodies.Agent(bodies.Slot(i))
		at, velocity := &agent.Position, &agent.Velocity
		pose.X, pose.Y, pose.Z, pose.Facing = float32(at.X), float32(at.Y), float32(at.Z), float32(agent.Facing)
		pose.VelocityX, pose.VelocityY, pose.VelocityZ = float32(velocity.X), float32(velocity.Y), float32(velocity.Z)
	}
	return p.poses
}

// changes is what may have happened to bodies since [World.Changed] was last asked.
type changes struct {
	// isKnown is false when anything may have.
	isKnown      bool
	tableChanges int
	marks        []changeMarks // by slot
	slots        []bodies.Slot // of the latest answer
}

type changeMarks struct{ minded, wasAirborne bool }

func (c *changes) noteMind(slot bodies.Slot) {
	if int(slot) < len(c.marks) {
		c.marks[slot].minded = true
	}
}

func (c *changes) noteInput(input Input) {
	switch input.(type) {
	case Place, *Place, Walk, Shove, Signal, Noise, Interact, SetDoor, SetFact, Finish:
	default:
		c.isKnown = false
	}
}

// Changed yields the bodies that may differ from its last call in more than their poses, in order of
// id. If all is true it yields every body, and some may have come or gone. Read it before the next Step.
func (w *World) Changed() (changed iter.Seq[Body], all bool) {
	c := &w.actors.changes
	all = !c.isKnown || c.tableChanges != w.bodies.Changes()
	c.isKnown, c.tableChanges = true, w.bodies.Changes()
	c.marks = slices.Grow(c.marks[:0], w.bodies.Len())[:w.bodies.Len()]
	c.slots = c.slots[:0]
	for i, was := range c.marks {
		slot := bodies.Slot(i)
		isAirborne := w.bodies.Airborne(slot) || w.bodies.Agent(slot).Leap != nil
		if all || was.minded || was.wasAirborne || isAirborne {
			c.slots = append(c.slots, slot)
		}
		c.marks[i] = changeMarks{wasAirborne: isAirborne}
	}
	return func(yield func(Body) bool) {
		for _, slot := range c.slots {
			if int(slot) >= w.bodies.Len() || !yield(w.bodyOf(w.bodies.At(slot))) {
				return
			}
		}
	}, all
}
