package viewer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/driver"
	"github.com/npchost/npchost/host/scene"
)

// run is a world with its history, and a place in that history.
type run struct {
	options *Options
	title   string
	// origin gives the level, markers and cues, which no reload changes.
	origin *scene.Scene
	limits abi.Limits
	past   *history
	tick   int
	// recorded means that it came from a recording.
	recorded bool
	warnings []error
	faults   []fault
	usage    map[string]host.Usage
	// early holds the events of the inputs that were applied before the coming tick.
	early []host.Event

	// world is that of play, and is at tick. Both are nil for a recording that can only be
	// played back, which has film in their place.
	world *host.World
	play  *session.Session
	film  *film

	// wanted and tunings are the user's edits. edited means that no tick has had them
	// yet, and editedAt is the first tick that did.
	wanted   *scene.Scene
	tunings  tunings
	edited   bool
	editedAt int

	// queued holds the inputs of an abandoned future, for the ticks after the last.
	queued [][]host.Input
	// ghost holds where everyone was in that future, and branches counts such futures.
	ghost    []sample
	branches int
}

func startRun(s *scene.Scene, options *Options) (*run, error) {
	r := &run{options: options, title: options.Title, origin: s, warnings: s.Warnings, tunings: tunings{}}
	first := checkpoint{scene: s, save: options.Save, isLoaded: true}
	if err := r.restore(first); err != nil {
		return nil, err
	}
	r.past = newHistory(r.tick, r.world.TickRate(), first, options.HistoryBytes)
	r.past.cast.introduce(r.world)
	return r, nil
}

// from says how to make the world of a checkpoint.
func (r *run) from(c checkpoint) (session.From, error) {
	if c.err != nil {
		return session.From{}, fmt.Errorf("there is no going back, because the world cannot be saved: %w", c.err)
	}
	return session.From{Origin: r.origin, Scene: c.scene, Save: c.save, Limits: r.limits, Exact: !c.isLoaded}, nil
}

// restore goes to a checkpoint. On an error the old world goes on.
func (r *run) restore(c checkpoint) error {
	from, err := r.from(c)
	if err != nil {
		return err
	}
	play, err := session.New(from, r.options.Session)
	if err != nil {
		return err
	}
	if r.world != nil {
		r.noteUsage()
	}
	_ = r.close() // the new world is sound however the old one ends
	r.play, r.world, r.tick = play, play.World, play.World.Tick()
	play.Driver.Observe(r.observe)
	return nil
}

func (r *run) close() error {
	if r.world == nil {
		return nil
	}
	return r.play.Close()
}

// seek shows a tick exactly as it was, with the code that it had.
func (r *run) seek(ctx context.Context, tick int) error {
	tick = min(max(tick, r.past.start), r.past.end())
	if r.world == nil {
		r.tick = tick
		return nil
	}
	if at, c := r.past.checkpointFor(tick); tick < r.tick || at > r.tick {
		if err := r.restore(c); err != nil {
			return err
		}
	}
	for r.tick < tick && ctx.Err() == nil {
		_ = r.simulate() // its refusals were shown the first time
	}
	return ctx.Err()
}

// advance runs on by a tick. In the past, it keeps to what happened for as long as
// nothing is new. The error lists the inputs that the world refused.
func (r *run) advance(inputs []host.Input) error {
	switch inPast := r.tick < r.past.end(); {
	case r.world == nil:
		r.tick = min(r.tick+1, r.past.end())
		return nil
	case inPast && len(inputs) == 0 && !r.edited && r.tick >= r.editedAt:
		_ = r.simulate() // as in seek
		return nil
	case inPast:
		r.branch()
	}
	if slices.ContainsFunc(inputs, takesControl) {
		r.queued = nil
	}
	var next moment
	if r.edited {
		next.inputs, r.edited, r.editedAt = r.updates(), false, r.tick+1
		next.tunings = len(next.inputs)
		if r.wanted != r.play.Driver.Scene() {
			next.reload = r.wanted
		}
	}
	if len(r.queued) > 0 {
		next.inputs, r.queued = append(next.inputs, slices.DeleteFunc(r.queued[0], r.tunings.override)...), r.queued[1:]
	}
	next.inputs = append(next.inputs, inputs...)
	r.past.add(next)
	err := r.simulate()
	r.bound()
	return err
}

// bound keeps the history within its budget, even for a world that cannot be saved.
func (r *run) bound() {
	if r.past.trim(); r.past.size() > r.past.budget {
		r.past.setCheckpoint(r.tick, r.checkpoint())
		r.past.trim()
	}
}

// checkpoint has an error for a save that leaves something out, since the past is shown exactly.
func (r *run) checkpoint() checkpoint {
	save, err := r.world.Save()
	return checkpoint{scene: r.play.Driver.Scene(), save: save, err: cmp.Or(err, r.world.Unsaved())}
}

func takesControl(input host.Input) bool {
	switch input.(type) {
	case host.Walk, host.Place:
		return true
	}
	return false
}

// branch gives up the future, and keeps its inputs to use again and its routes as ghosts.
func (r *run) branch() {
	var queued [][]host.Input
	r.ghost = nil
	for _, m := range r.past.cutAfter(r.tick) {
		queued = append(queued, append(slices.Concat(m.applied...), m.inputs[m.tunings:]...))
		if m.sample.places != nil {
			r.ghost = append(r.ghost, m.sample)
		}
	}
	r.queued, r.faults = append(queued, r.queued...), nil
	r.edited = r.edited || r.tick < r.editedAt
	r.branches++
}

// simulate gives the world the history's next moment.
func (r *run) simulate() error {
	m := r.past.at(r.tick + 1)
	for _, inputs := range m.applied {
		_, _ = r.play.Driver.Apply(inputs...) // a recording holds only what was accepted
	}
	var failed error
	if m.reload != nil {
		_, failed = r.play.Driver.Reload(m.reload)
	}
	_, refused := r.play.Driver.Step(m.inputs...)
	return errors.Join(failed, refused)
}

// observe fills in what the history lacks of the tick that has just run.
func (r *run) observe(tick driver.Tick) {
	if tick.NoTick {
		r.early = append(r.early, tick.Events...)
		return
	}
	if r.early != nil {
		tick.Events, r.early = append(r.early, tick.Events...), nil
	}
	r.tick++
	m := r.past.at(r.tick)
	if m.reload != tick.Reload {
		r.past.change(r.tick, func(m *moment) { m.reload = tick.Reload })
	}
	if !m.simulated {
		m.simulated = true
		r.note(r.play.WithLines(tick.Events))
		if m.sample.places == nil && r.past.wantsSample(r.tick) {
			r.past.setSample(r.tick, r.world.Bodies())
		}
	}
	if r.past.wantsCheckpoint(r.tick) {
		// A memory that cannot be saved only makes going back slower.
		if c := r.checkpoint(); c.err == nil {
			r.past.setCheckpoint(r.tick, c)
		}
	}
}

// note keeps a tick's events.
func (r *run) note(events []host.Event) {
	for i := range events {
		switch event := &events[i]; event.Kind {
		case host.EventLost:
			target, _ := r.world.Body(event.Target)
			event.At = target.Position
		case host.EventFault:
			r.noteFault(r.play.Driver.Scene().Locate(*event))
		}
	}
	r.past.setEvents(r.tick, events)
}

// picture returns the bodies and doors of the tick that is showing.
func (r *run) picture() (iter.Seq[host.Body], []host.Door) {
	if r.world == nil {
		return r.film.bodies(r.tick), r.film.doors.latest(r.tick).Value
	}
	return r.world.Bodies(), r.world.Doors()
}
