package replay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/driver"
	"github.com/npchost/npchost/host/scene"
)

// Rerun is a live world that is given a recording's frames.
type Rerun struct {
	Scene *scene.Scene
	World *host.World

	driver  *driver.Driver
	later   []scene.Bundle
	options scene.Options
	// refused is why the last step turned down one of its frame's inputs.
	refused error
}

// Rerun makes the world as it was at the recording's start. The options give the
// runtimes, native behaviours, and any mods to try on top of the recorded ones. Close the world when done.
func (r *Recording) Rerun(options scene.Options) (*Rerun, error) {
	if err := r.header.Limits.check(); err != nil && !r.trusted {
		return nil, err
	}
	bundles := r.Scenes()
	s, err := bundles[0].Load(options)
	if err != nil {
		return nil, err
	}
	run := &Rerun{Scene: s, later: bundles[1:], options: options}
	config := s.Config()
	config.Limits = abi.Limits(r.header.Limits)
	if r.header.Save != nil {
		config.NPCs, config.Players, config.Doors, config.Facts = nil, nil, nil, abi.Value{} // the save has all that the world had
		run.World, err = host.Restore(config, r.header.Save, host.RestoreOptions{})
	} else {
		run.World, err = host.New(config)
	}
	run.driver = driver.New(s, run.World)
	return run, err
}

// Step runs a frame's reload and inputs. Give it every frame in order.
func (run *Rerun) Step(f Frame) ([]host.Event, error) {
	run.refused = nil
	earlier := run.apply(f.Applied)
	if f.Reload && len(run.later) > 0 {
		next, err := run.later[0].Load(run.options)
		if err == nil {
			_, err = run.driver.Reload(next)
		}
		if err != nil {
			return nil, err
		}
		run.Scene, run.later = next, run.later[1:]
	}
	// An input that changed behaviours make the world refuse shows as a difference.
	events, err := run.driver.Step(f.Inputs...)
	run.noteRefusal(err)
	if earlier != nil {
		events = append(earlier, events...)
	}
	return events, nil
}

func (run *Rerun) apply(applied [][]host.Input) (all []host.Event) {
	for _, inputs := range applied {
		events, err := run.driver.Apply(inputs...)
		run.noteRefusal(err)
		all = append(all, events...)
	}
	return all
}

func (run *Rerun) noteRefusal(err error) {
	for _, problem := range diag.Split(err) {
		if wrong, ok := errors.AsType[*host.InputError](problem); ok && wrong.Index >= 0 && run.refused == nil {
			run.refused = wrong
		}
	}
}

// Difference is the first place at which two runs part.
type Difference struct {
	Tick int
	// Recorded and Now say what happened in each.
	Recorded, Now string
}

func (d *Difference) String() string {
	return diag.Printable(fmt.Sprintf("tick %d: the recording has %s, and this run has %s", d.Tick, d.Recorded, d.Now))
}

// ErrOtherRevision is returned by [Recording.Verify] for a recording that another
// revision of the simulation made. It still plays back, and still compares.
var ErrOtherRevision = errors.New("the recording was made by another revision of the simulation")

// Verify runs the recording again, and returns nil if all its events and hashes come
// out the same. Of the options it takes only the runtimes, native behaviours and way to bake.
func (r *Recording) Verify(ctx context.Context, options scene.Options) (*Difference, error) {
	if r.header.Revision != host.Revision {
		return nil, ErrOtherRevision
	}
	run, err := r.Rerun(asRecorded(options))
	if err != nil {
		return nil, err
	}
	defer run.World.Close()
	for f := range r.Frames() {
		events, err := run.Step(f)
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		if run.refused != nil {
			return &Difference{Tick: f.Tick, Recorded: "an input", Now: "refused it: " + run.refused.Error()}, nil
		}
		now := actionsOf(events)
		if r.header.Save != nil && f.Tick == r.header.Start+1 {
			f.Events = afterRestoring(f.Events, len(now))
		}
		if d := differ(f.Tick, actionsOf(f.Events), now); d != nil {
			return d, nil
		}
		if d := hashDiffers(f.hash, run.World); d != nil {
			return d, nil
		}
	}
	run.apply(r.applied)
	return hashDiffers(r.hash, run.World), nil
}

func asRecorded(options scene.Options) scene.Options {
	return scene.Options{Runtimes: options.Runtimes, Native: options.Native, Bake: options.Bake}
}

// afterRestoring drops, down to a number of actions, the events with which a restored world
// told what it had lost and gained since its save. The recorded save was made after that.
func afterRestoring(events []host.Event, actions int) []host.Event {
	told := []host.EventKind{host.EventLog, host.EventPrompt, host.EventSpawn, host.EventDoor, host.EventRest, host.EventDrop,
		host.EventFact, host.EventAction, host.EventActionEnd}
	events = slices.DeleteFunc(events, isAboutFiles)
	for len(events) > actions && slices.Contains(told, events[0].Kind) {
		events = events[1:]
	}
	return events
}

func hashDiffers(recorded string, world *host.World) *Difference {
	if recorded == "" {
		return nil
	}
	return differ(world.Tick(), []string{"the hash " + recorded}, []string{"the hash " + world.Hash()})
}

// isAboutFiles is true for reloads, notices, and what plugins print as they load.
func isAboutFiles(event host.Event) bool {
	return event.Kind == host.EventReload || event.Kind == host.EventNotice || event.Kind == host.EventLog && event.NPC == ""
}

// actionsOf returns what anyone did, as it reads back from a recording.
func actionsOf(events []host.Event) []string {
	var lines []string
	for _, event := range events {
		if isAboutFiles(event) {
			continue
		}
		line, _ := json.Marshal(event) // a world's events always encode
		lines = append(lines, string(line))
	}
	return lines
}

func differ(tick int, recorded, now []string) *Difference {
	if slices.Equal(recorded, now) {
		return nil
	}
	for len(recorded) > 0 && len(now) > 0 && recorded[0] == now[0] {
		recorded, now = recorded[1:], now[1:]
	}
	first := func(lines []string) string {
		if len(lines) == 0 {
			return "nothing"
		}
		return lines[0]
	}
	return &Difference{Tick: tick, Recorded: first(recorded), Now: first(now)}
}

// Compare runs the recorded inputs with the recorded behaviours, and beside that with
// the options' mods on top. It returns the first event or step that differs, or nil.
func (r *Recording) Compare(ctx context.Context, options scene.Options) (*Difference, error) {
	before, err := r.Rerun(asRecorded(options))
	if err != nil {
		return nil, err
	}
	defer before.World.Close()
	after, err := r.Rerun(options)
	if err != nil {
		return nil, err
	}
	defer after.World.Close()
	for f := range r.Frames() {
		var actions [2][]string
		for i, run := range []*Rerun{before, after} {
			events, err := run.Step(f)
			if err != nil {
				return nil, err
			}
			actions[i] = actionsOf(events)
		}
		d := differ(f.Tick, actions[0], actions[1])
		if d == nil {
			d = posesDiffer(before.World, after.World)
		}
		if d != nil || ctx.Err() != nil {
			return d, ctx.Err()
		}
	}
	return nil, nil
}

func posesDiffer(before, after *host.World) *Difference {
	describe := func(b host.Body) string {
		return fmt.Sprintf("%s at (%.6g, %.6g) facing %.6g", b.Name, b.Position.X, b.Position.Z, b.Facing)
	}
	for a := range before.Bodies() {
		if b, _ := after.Body(a.Name); a.Position != b.Position || a.Facing != b.Facing {
			return &Difference{Tick: before.Tick(), Recorded: describe(a), Now: describe(b)}
		}
	}
	return nil
}
