package served

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// PlaceSize is how many numbers place a body: its id, then x, y and z.
const PlaceSize = 4

// placed is what the steps have placed.
type placed struct {
	// known is room for all bodies, in order of id.
	known []identity
	// players names those in the places of the step in hand.
	players []string
	// velocities has the players that the last step placed on its tick, with nil for one not placed before.
	velocities map[abi.EntityID]*geom.Vec3
	tick       int
}

type identity struct {
	id       float64 // as the places of a step spell it
	name     string
	isPlayer bool
}

// placesOf returns the inputs for a step's numbers, and a refusal for each id that nobody has.
func (w *World) placesOf(numbers, facings []float64) (inputs []host.Input, refused []*host.InputError) {
	p := &w.placed
	p.players = p.players[:0]
	if len(numbers) == 0 {
		return nil, nil
	}
	p.known = p.known[:0]
	for body := range w.World.Bodies() {
		p.known = append(p.known, identity{float64(body.ID), body.Name, body.Player})
	}
	places, inputs := make([]host.Place, len(numbers)/PlaceSize), make([]host.Input, 0, len(numbers)/PlaceSize)
	next := 0 // most engines send them in order
	for i := range places {
		n := numbers[i*PlaceSize:]
		isKnown := next < len(p.known) && p.known[next].id == n[0]
		if !isKnown {
			next, isKnown = slices.BinarySearchFunc(p.known, n[0], func(body identity, id float64) int { return cmp.Compare(body.id, id) })
		}
		if !isKnown {
			refused = append(refused, &host.InputError{Index: -1, Err: fmt.Errorf("places: nobody has the id %v", n[0])})
			continue
		}
		body := p.known[next]
		next++
		places[i].Name, places[i].At = body.name, geom.Vec3{X: n[1], Y: n[2], Z: n[3]}
		if len(facings) > 0 {
			places[i].Facing = new(facings[i])
		}
		if body.isPlayer {
			p.players = append(p.players, body.name)
		}
		inputs = append(inputs, &places[i])
	}
	return inputs, refused
}

// notePlayers follows a step's first tick. A player that the last step placed too has taken
// all of that step's ticks to come here.
func (w *World) notePlayers(inputs []host.Input) {
	p := &w.placed
	for _, input := range inputs {
		if place, isPlace := input.(host.Place); isPlace {
			p.players = append(p.players, place.Name)
		}
	}
	if len(p.players) == 0 {
		p.velocities = nil
		return
	}
	now := map[abi.EntityID]*geom.Vec3{}
	for _, name := range p.players {
		body, _ := w.World.Body(name)
		if !body.Player {
			continue
		}
		now[body.ID] = nil
		if _, wasPlaced := p.velocities[body.ID]; wasPlaced {
			now[body.ID] = new(body.Velocity.Scale(1 / float64(w.World.Tick()-p.tick)))
		}
	}
	p.velocities, p.tick = now, w.World.Tick()
}

// Bodies is [host.World.Bodies], but a player that each step places has its velocity over the whole step.
func (w *World) Bodies() iter.Seq[host.Body] {
	return func(yield func(host.Body) bool) {
		for body := range w.World.Bodies() {
			if body.Player && w.placed.velocities[body.ID] != nil {
				body.Velocity = *w.placed.velocities[body.ID]
			}
			if !yield(body) {
				return
			}
		}
	}
}

// Poses is [host.World.Poses], with the velocities of [World.Bodies].
func (w *World) Poses() []host.Pose {
	poses := w.World.Poses()
	for id, velocity := range w.placed.velocities {
		i, found := slices.BinarySearchFunc(poses, id, func(pose host.Pose, id abi.EntityID) int { return cmp.Compare(pose.ID, id) })
		if found && velocity != nil {
			poses[i].VelocityX, poses[i].VelocityY, poses[i].VelocityZ = float32(velocity.X), float32(velocity.Y), float32(velocity.Z)
		}
	}
	return poses
}
