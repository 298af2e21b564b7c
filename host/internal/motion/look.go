package motion

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
)

// Look is what a body faces during a move, in place of its way.
type Look struct {
	// Target, if any, moves At for as long as it is perceived.
	Target abi.EntityID
	At     geom.Vec3
	// IsPlaced is false while it has only a target that it has never perceived.
	IsPlaced bool
}

// setLook gives the current move the facing that some options ask for, or none.
func (m *Motion) setLook(slot bodies.Slot, options abi.Move) {
	move := &m.movers[slot].Move
	m.paces[slot].looks = options.Faces || options.FaceEntity != 0
	if !m.paces[slot].looks {
		move.Look = nil
		return
	}
	if move.Look == nil {
		move.Look = &Look{}
	}
	if options.Faces {
		*move.Look = Look{Target: options.FaceEntity, At: options.Face, IsPlaced: true}
	} else if move.Look.Target != options.FaceEntity {
		*move.Look = Look{Target: options.FaceEntity}
	}
}

// turnToLook replaces whatever turn a step has made from a facing.
func (m *Motion) turnToLook(slot bodies.Slot, from float64) {
	look, agent := m.movers[slot].Move.Look, m.bodies.Agent(slot)
	if at, perceived := m.tracker.Locate(slot, look.Target); perceived {
		look.At, look.IsPlaced = at, true
	}
	if !look.IsPlaced || m.movers[slot].frozen {
		return
	}
	agent.Facing = from
	if agent.Position.Distance(look.At) > bodies.Slack {
		agent.TurnToward(geom.Bearing(look.At.Sub(agent.Position)), m.clock.Seconds)
	}
}

// finishLook lets a move that ends too soon for its turn complete it on the spot.
func (m *Motion) finishLook(slot bodies.Slot) {
	o, from := &m.movers[slot], m.bodies.Agent(slot).Position
	if look := o.Move.Look; look.IsPlaced && o.Turn.Kind == NoTurn && from.Distance(look.At) > bodies.Slack {
		o.Turn = Turn{Kind: ToFacing, Degrees: geom.Bearing(look.At.Sub(from))}
	}
	m.paces[slot].looks = false
}
