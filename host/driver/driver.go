// Package driver steps a world that follows a scene. It brings the world up to date when
// the scene is loaded again, and shows each tick to observers, such as a recording.
package driver

import (
	"errors"
	"slices"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// Driver is the one way to step its world. Use it from one goroutine.
type Driver struct {
	world *host.World
	scene *scene.Scene
	// next is the load that changes bring the world to, or nil.
	next            *scene.Scene
	changes, queued []host.Input
	observers       []func(Tick)
}

// Tick is what went into a step and what came out. Its lists are good until the next.
type Tick struct {
	// Reload is the load of the scene that took over before the inputs, or nil.
	Reload *scene.Scene
	// Inputs holds those that the world accepted.
	Inputs []host.Input
	Events []host.Event
	// NoTick means that the inputs were applied between two ticks.
	NoTick bool
}

// New drives a world that has a scene's code and NPCs. The caller still closes the world.
func New(s *scene.Scene, world *host.World) *Driver { return &Driver{world: world, scene: s} }

// World returns the world, to read.
func (d *Driver) World() *host.World { return d.world }

// Scene returns the latest load of the scene that has reached the world.
func (d *Driver) Scene() *scene.Scene { return d.scene }

// Observe has a function called after each later step, and each [Driver.Apply].
func (d *Driver) Observe(observer func(Tick)) { d.observers = append(d.observers, observer) }

// Reload has the next step bring the world up to date with a newer load of its scene, and wake
// the NPCs that rest after a fault. It replaces any reload or queued input that is waiting, and
// returns what [scene.Scene.Changes] says needs a restart.
func (d *Driver) Reload(next *scene.Scene) (needRestart []string, err error) {
	changes, needRestart, err := next.Changes(d.scene, d.world)
	if err != nil {
		return nil, err
	}
	d.next, d.changes, d.queued = next, slices.Concat(changes, d.wakeUps(next, changes)), nil
	return needRestart, nil
}

// wakeUps reloads each behaviour that has a resting NPC, though its code is as it was.
func (d *Driver) wakeUps(next *scene.Scene, changes []host.Input) (reloads []host.Input) {
	covered := map[string]bool{}
	for _, change := range changes {
		if reload, ok := change.(host.Reload); ok {
			covered[reload.Behaviour] = true
		}
	}
	for body := range d.world.Bodies() {
		if !body.Parked || covered[body.Behaviour] {
			continue
		}
		covered[body.Behaviour] = true
		if plugin, err := next.Config().Library.Plugin(body.Behaviour); err == nil {
			reloads = append(reloads, host.Reload{Behaviour: body.Behaviour, Plugin: plugin})
		}
	}
	return reloads
}

// Queue gives the next step inputs to apply after any reload and before its own.
func (d *Driver) Queue(inputs ...host.Input) { d.queued = append(d.queued, inputs...) }

// Step is [host.World.Step]. A refused reload or queued input has the index -1, as a cue does.
func (d *Driver) Step(inputs ...host.Input) ([]host.Event, error) {
	all, changes, earlier := inputs, len(d.changes), len(d.changes)+len(d.queued)
	if earlier > 0 {
		all = slices.Concat(d.changes, d.queued, inputs)
	}
	events, err := d.world.Step(all...)
	tick := Tick{Reload: d.next, Inputs: without(all[changes:], renumber(err, changes, earlier)), Events: events}
	if d.next != nil {
		d.scene = d.next
	}
	d.next, d.changes, d.queued = nil, nil, nil
	d.show(tick)
	return events, err
}

// Apply is [host.World.Apply]. A reload and queued inputs still wait for the next step.
func (d *Driver) Apply(inputs ...host.Input) ([]host.Event, error) {
	events, err := d.world.Apply(inputs...)
	d.show(Tick{Inputs: without(inputs, renumber(err, 0, 0)), Events: events, NoTick: true})
	return events, err
}

func (d *Driver) show(tick Tick) {
	for _, observe := range d.observers {
		observe(tick)
	}
}

// renumber makes refusals count from the caller's own inputs, and returns their places after the changes.
func renumber(err error, changes, earlier int) (refused map[int]bool) {
	refused = map[int]bool{}
	for _, problem := range diag.Split(err) {
		if wrong, ok := errors.AsType[*host.InputError](problem); ok {
			refused[wrong.Index-changes] = true
			wrong.Index = max(wrong.Index-earlier, -1)
		}
	}
	return refused
}

func without(inputs []host.Input, refused map[int]bool) []host.Input {
	if len(refused) == 0 {
		return inputs
	}
	var accepted []host.Input
	for i, input := range inputs {
		if !refused[i] {
			accepted = append(accepted, input)
		}
	}
	return accepted
}
