package host

import (
	"errors"
	"math"
	"reflect"
	"sort"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
)

// applyInputs runs the game's inputs, then the cues that are due, then scripts.
func (w *World) applyInputs(inputs []Input) error {
	w.letters, w.deliveries = trimmed(w.letters), w.deliveries[:0]
	w.notes, w.noises = w.notes[:0], w.noises[:0]
	w.settleDriven()

	var problems []error
	for i, input := range inputs {
		err := errNilInput
		if !isNil(input) {
			err = input.apply(w)
		}
		if err != nil {
			problems = append(problems, &InputError{Index: i, Err: err})
		}
	}
	next := sort.Search(len(w.cues), func(i int) bool { return w.ticksIn(w.cues[i].Time) >= w.tick })
	for ; next < len(w.cues) && w.ticksIn(w.cues[next].Time) == w.tick; next++ {
		if err := w.cues[next].Input.apply(w); err != nil {
			problems = append(problems, &InputError{Index: -1, Err: err})
		}
	}
	w.runScripts()
	w.dropRemoved()
	w.makeWay()
	return errors.Join(problems...)
}

var errNilInput = errors.New("the input is nil")

// isNil allows for a pointer to an input being an input too.
func isNil(input Input) bool {
	value := reflect.ValueOf(input)
	return input == nil || value.Kind() == reflect.Pointer && value.IsNil()
}

// settleDriven zeroes the velocity of the players that the game moved last tick.
func (w *World) settleDriven() {
	for _, e := range w.driven {
		if !e.removed && e.move.kind == noMove {
			w.agent(e).Velocity = geom.Vec3{}
		}
	}
	w.driven = w.driven[:0]
}

// drive moves a player as the game says, which ends its script.
func (w *World) drive(e *entity, to geom.Vec3) {
	if e.script != nil {
		e.script = nil
		w.stop(e)
	}
	agent := w.agent(e)
	agent.Velocity = to.Sub(agent.Position).Scale(float64(w.rate))
	agent.Position = to
	w.driven = append(w.driven, e)
}

func (p Place) apply(w *World) error {
	e, err := w.find(p.Name)
	if err = firstError(err, checkPoint("at", p.At), checkAngle("facing", orDefault(p.Facing, 0))); err != nil {
		return err
	}
	if !p.Airborne {
		p.At = w.onGround(p.At)
	}
	agent := w.agent(e)
	w.pulses[e.slot].airborne = p.Airborne || e.move.kind == glideMove
	switch {
	case e.isPlayer():
		w.drive(e, p.At)
	case agent.Position.Distance(p.At) > carriedFar:
		w.relocate(e, p.At)
	default:
		agent.Displace(p.At)
		w.fitFootprint(e)
	}
	agent.Facing = geom.WrapDegrees(orDefault(p.Facing, agent.Facing))
	return nil
}

// carriedFar is how far the game may move an NPC in a tick, in metres, before its
// route is planned again.
const carriedFar = 1

func (m Walk) apply(w *World) error {
	e, err := w.findPlayer(m.Name)
	if err = firstError(err, checkRange("velocity", m.Velocity.Length(), 0, maxSpeed)); err != nil {
		return err
	}
	agent := w.agent(e)
	if m.Velocity.X != 0 || m.Velocity.Z != 0 {
		agent.Facing = geom.Bearing(m.Velocity)
	}
	w.pulses[e.slot].airborne = false
	w.drive(e, w.slide(e, m.Velocity.Scale(w.seconds)))
	return nil
}

// slide returns where a body ends when it is pushed along the ground.
func (w *World) slide(e *entity, by geom.Vec3) geom.Vec3 {
	agent := w.agent(e)
	from, _ := w.grid.NearestFit(agent.Position, agent.Radius)
	return w.grid.Slide(from, from.Add(by), agent.Radius)
}

func (s Shove) apply(w *World) error {
	e, err := w.find(s.Name)
	if err = firstError(err, checkRange("by", s.By.Length(), 0, maxSpeed)); err != nil {
		return err
	}
	w.releaseFootprint(e)
	w.pulses[e.slot].airborne = false
	w.shove(e, w.slide(e, s.By))
	return nil
}

// shove moves a body against its will, and tells it so.
func (w *World) shove(e *entity, to geom.Vec3) {
	w.relocate(e, to)
	if !e.isPlayer() {
		w.signal(e, abi.SignalShoved, nil, abi.Value{})
	}
}

func (n Noise) apply(w *World) error {
	if err := firstError(checkOptionalName("name", n.Name), checkPoint("at", n.At), checkDistance("range", n.Range)); err != nil {
		return about("noise", n.Name, err)
	}
	n.At = w.onGround(n.At)
	w.noises = append(w.noises, n)
	w.recordNoise(nil, n)
	return nil
}

func (w *World) recordNoise(maker *entity, n Noise) {
	event := w.record(EventNoise, maker)
	event.Name, event.At, event.Range = n.Name, n.At, n.Range
}

func (s Signal) apply(w *World) error {
	if err := firstError(checkName("name", s.Name), inField("data", s.Data.Check())); err != nil {
		return about("signal", s.Name, err)
	}
	var from *entity
	var err error
	if s.From != "" {
		if from, err = w.find(s.From); err != nil {
			return err
		}
	}
	readers := w.entities
	switch {
	case len(s.To)+len(s.Tag)+len(s.Squad) != max(len(s.To), len(s.Tag), len(s.Squad)):
		return about("signal", s.Name, errors.New("it takes only one of to, tag and squad"))
	case s.To != "":
		to, err := w.findNPC(s.To)
		if err != nil {
			return err
		}
		readers = []*entity{to}
	case s.Tag != "":
		readers = w.groups[abi.Address{Kind: abi.ToTag, Name: diag.Fold(s.Tag)}]
	case s.Squad != "":
		readers = w.groups[abi.Address{Kind: abi.ToSquad, Name: diag.Fold(s.Squad)}]
	}
	for _, e := range readers {
		if !e.isPlayer() {
			w.signal(e, s.Name, from, s.Data)
		}
	}
	return nil
}

// signal queues a signal for this tick. Slots may still change, so it is kept by entity.
func (w *World) signal(to *entity, name string, from *entity, data abi.Value) {
	event := abi.Event{Kind: abi.Signal, Name: name, Data: data}
	if from != nil {
		event.Entity = w.describeOther(from, w.agent(to).Position)
	}
	w.notes = append(w.notes, note{to, event})
}

func (w *World) describeOther(other *entity, from geom.Vec3) abi.Entity {
	at := w.agent(other).Position
	return abi.Entity{ID: other.id, Name: other.name, Player: other.isPlayer(), Position: at, Distance: from.Distance(at)}
}

// reach is how far from an NPC's body a player can interact with it, in metres.
const reach = 1.2

// promptReach is added for an NPC that offers a prompt, which it withdraws a
// little further out than it began to.
const promptReach = 1

func (i Interact) apply(w *World) error {
	player, err := w.findPlayer(i.Player)
	if err == nil {
		w.interact(player)
	}
	return err
}

func (w *World) interact(player *entity) {
	var chosen *entity
	at, best := w.agent(player).Position, math.Inf(1)
	for slot := range w.agents {
		gap := w.agents[slot].Position.Distance(at) - w.agents[slot].Radius
		if gap > reach+promptReach {
			continue
		}
		e := w.entities[slot]
		if e.isPlayer() || e.removed || e.prompt == "" && gap > reach || w.ray(e, w.body(player)).Blocked {
			continue
		}
		if e.prompt == "" {
			gap += maxRadius + reach + promptReach // after every NPC with a prompt
		}
		if gap < best {
			chosen, best = e, gap
		}
	}
	if chosen != nil {
		w.signal(chosen, abi.SignalInteract, player, abi.Value{})
	}
}
