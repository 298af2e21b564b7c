package host

import (
	"errors"
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/senses"
	"github.com/npchost/npchost/host/internal/space"
)

func (p Place) apply(w *World) error {
	b, err := w.bodies.Find(p.Name)
	if err = firstError(err, checkPoint("at", p.At), checkAngle("facing", orDefault(p.Facing, 0))); err != nil {
		return err
	}
	glides := w.motion.IsGliding(b.Slot)
	if p.NoHeight && (glides || w.level.meshes != nil) {
		p.At.Y = w.bodies.Agent(b.Slot).Position.Y
	}
	p.Airborne = p.Airborne || glides
	if !p.Airborne {
		p.At = w.space.OnGround(p.At)
	}
	w.bodies.SetAirborne(b.Slot, p.Airborne)
	if !b.Player {
		if w.motion.Carry(b.Slot, p.At, p.Facing, p.Airborne && !glides) {
			w.mail.Signal(b, abi.SignalShoved, nil, abi.Value{})
		}
		return nil
	}
	w.players.Drive(b, p.At)
	agent := w.bodies.Agent(b.Slot)
	agent.Facing = geom.WrapDegrees(orDefault(p.Facing, agent.Facing))
	return nil
}

func (m Walk) apply(w *World) error {
	b, err := w.bodies.FindPlayer(m.Name)
	if err = firstError(err, checkRange("velocity", m.Velocity.Length(), 0, maxSpeed)); err != nil {
		return err
	}
	if m.Velocity.X != 0 || m.Velocity.Z != 0 {
		w.bodies.Agent(b.Slot).Facing = geom.Bearing(m.Velocity)
	}
	w.bodies.SetAirborne(b.Slot, false)
	w.players.Drive(b, w.space.Push(b.Slot, m.Velocity.Scale(w.clock.Seconds)))
	return nil
}

func (s Shove) apply(w *World) error {
	b, err := w.bodies.Find(s.Name)
	if err = firstError(err, checkRange("by", s.By.Length(), 0, maxSpeed)); err != nil {
		return err
	}
	to := w.bodies.Agent(b.Slot).Position.Add(s.By)
	if !w.motion.IsGliding(b.Slot) {
		w.space.Vacate(b.Slot)
		w.bodies.SetAirborne(b.Slot, false)
		to = w.space.Push(b.Slot, s.By)
	}
	w.motion.Relocate(b.Slot, to)
	if !b.Player {
		w.mail.Signal(b, abi.SignalShoved, nil, abi.Value{})
	}
	return nil
}

func (d Door) apply(w *World) error {
	err := d.Validate()
	if w.space.HasDoor(d.ID) {
		err = &FieldError{"id", "it is taken"}
	}
	if err == nil && d.NoHeight {
		d, err = w.level.DoorOnOnlyFloor(d)
	}
	if err == nil {
		err = w.space.AddDoor(space.Door{
			ID: d.ID, From: d.From, To: d.To, Open: d.Open, Transparent: d.Transparent, Passable: d.Passable, Cover: plainZero(d.Cover),
			Key: diag.Fold(d.Key), Obstacle: d.Obstacle,
		})
	}
	if err != nil {
		return about("door", d.ID, err)
	}
	w.trace.door(d.ID, d.Open)
	return nil
}

func doorOf(d space.Door) Door {
	return Door{
		ID: d.ID, From: d.From, To: d.To, Open: d.LooksOpen(), Transparent: d.Transparent, Passable: d.Passable, Cover: d.Cover,
		Key: d.Key, Obstacle: d.Obstacle,
	}
}

func (s SetDoor) apply(w *World) error {
	door, err := w.space.FindDoor(s.ID)
	if err == nil {
		w.setDoor(door, s.Open)
	}
	return err
}

func (r RemoveDoor) apply(w *World) error {
	door, err := w.space.RemoveDoor(r.ID)
	if err == nil {
		w.trace.door(door.ID, door.Open).State = "removed"
	}
	return err
}

func (n Noise) apply(w *World) error {
	if err := firstError(checkOptionalName("name", n.Name), checkPoint("at", n.At), checkDistance("range", n.Range)); err != nil {
		return about("noise", n.Name, err)
	}
	if err := w.level.withHeight("at", &n.At, n.NoHeight); err != nil {
		return about("noise", n.Name, err)
	}
	n.At = w.space.NotUnderground(n.At)
	w.mail.Noise(n.Name, n.At, n.Range)
	w.trace.noise(nil, n)
	return nil
}

func (s Signal) apply(w *World) error {
	if err := firstError(checkName("name", s.Name), checkSentData("data", s.Data)); err != nil {
		return about("signal", s.Name, err)
	}
	var from *bodies.Body
	var err error
	if s.From != "" {
		if from, err = w.bodies.Find(s.From); err != nil {
			return err
		}
	}
	readers := w.bodies.All()
	switch {
	case len(s.To)+len(s.Tag)+len(s.Squad) != max(len(s.To), len(s.Tag), len(s.Squad)):
		return about("signal", s.Name, errors.New("it takes only one of to, tag and squad"))
	case s.To != "":
		to, err := w.bodies.FindNPC(s.To)
		if err == nil {
			w.mail.Signal(to, s.Name, from, s.Data)
		}
		return err
	case s.Tag != "":
		readers = slices.Values(w.bodies.Group(abi.Address{Kind: abi.ToTag, Name: diag.Fold(s.Tag)}))
	case s.Squad != "":
		readers = slices.Values(w.bodies.Group(abi.Address{Kind: abi.ToSquad, Name: diag.Fold(s.Squad)}))
	}
	for b := range readers {
		if !b.Player {
			w.mail.Signal(b, s.Name, from, s.Data)
		}
	}
	return nil
}

func (i Interact) apply(w *World) error {
	player, err := w.bodies.FindPlayer(i.Player)
	if err == nil {
		stage{w}.Interact(player)
	}
	return err
}

// stage is what a player does to the rest of a world.
type stage struct{ world *World }

func (s stage) Blocked(player *bodies.Body, reason abi.Reason) {
	s.world.trace.add(EventBlocked, player).Reason = reason.String()
}

// reach is how far from an NPC's body a player can interact with it, in metres.
const reach = 1.2

// promptReach is added for an NPC that offers a prompt, which it withdraws a
// little further out than it began to.
const promptReach = 1

func (s stage) Interact(player *bodies.Body) {
	switch npc, door := s.atHand(player); {
	case npc != nil:
		s.world.mail.Signal(npc, abi.SignalInteract, player, abi.Value{})
	case door != nil:
		s.tryDoor(player, door)
	}
}

// atHand returns the NPC or the door that a player would use, or neither.
func (s stage) atHand(player *bodies.Body) (chosen *bodies.Body, _ *space.Door) {
	w := s.world
	at, best := w.bodies.Agent(player.Slot).Position, math.Inf(1)
	for slot := range bodies.Slot(w.bodies.Len()) {
		agent := w.bodies.Agent(slot)
		gap := agent.Position.Distance(at) - agent.Radius
		if gap > reach+promptReach || math.Abs(agent.Position.Y-at.Y) > senses.ContactHeight {
			continue
		}
		b := w.bodies.At(slot)
		if b.Player || b.Removed || w.minds.Of(slot).IsSuspended() {
			continue
		}
		hasPrompt := w.minds.Of(slot).Prompt != ""
		if !hasPrompt && gap > reach || w.senses.Ray(slot, w.senses.Shape(player)).Blocked {
			continue
		}
		if !hasPrompt {
			gap += maxRadius + reach + promptReach // after every NPC with a prompt
		}
		if gap < best {
			chosen, best = b, gap
		}
	}
	if door, gap := s.doorNear(player); gap < best {
		return nil, door
	}
	return chosen, nil
}
