package viewer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"weak"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/driver"
	"github.com/npchost/npchost/host/replay"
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
	// sceneFile is the name of the file that describes its NPCs.
	sceneFile string
	// recording is what it came from, or nil. That ends on recordedEnd, and recordedCode has
	// its loads of the scene, with any mods that are being tried.
	recording    *replay.Recording
	recordedEnd  int
	recordedCode track[*scene.Scene]
	codeNames    map[weak.Pointer[scene.Scene]]string
	warnings     []error
	usage        map[string]host.Usage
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
	// hasWork means that the user has played, tuned or edited in it, so that starting again would not bring it back.
	hasWork bool
	// files is the latest load of the served scene that it has been offered. needs is what it cannot
	// show of that, and added holds the NPCs that edits have brought in, as they first were.
	files *scene.Scene
	needs *needs
	added map[string]host.NPC

	// queued holds the inputs of an abandoned future, for the ticks after the last.
	queued [][]host.Input
	// isQueueOnlyUpdates means that the keys have taken over from those.
	isQueueOnlyUpdates bool
	// ghost holds where everyone was in the future that was left on branchedAt, and branches counts such futures.
	ghost      []sample
	branchedAt int
	branches   int
}

func startRun(s *scene.Scene, options *Options) (*run, error) {
	r := &run{options: options, title: options.Title, origin: s, sceneFile: s.Bundle().Scene, warnings: s.Warnings, tunings: tunings{}}
	r.nameCode(s, "the scene's files")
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
	from := session.From{Origin: r.origin, Scene: c.scene, Save: c.save, Limits: r.limits, Exact: !c.isLoaded}
	// The user's save fitted the scene at first, so another level is an edit of theirs.
	from.Restore.AnyLevel = c.isLoaded && r.origin != r.options.Scene
	return from, nil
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
	if r == nil || r.world == nil {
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
	code := r.play.Driver.Scene()
	var faults []host.Event
	for i := range events {
		switch event := &events[i]; event.Kind {
		case host.EventLost:
			target, _ := r.world.Body(event.Target)
			event.At = target.Position
		case host.EventFault:
			faults = append(faults, *event)
			*event = code.Locate(*event)
		}
	}
	if faults != nil && r.options.OnFaults != nil {
		r.options.OnFaults(faults, code)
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
