// Package trial runs a scenario, and finds where two runs part.
package trial

import (
	"cmp"
	"context"
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/host"
)

// Pose is a body at the end of a tick.
type Pose struct {
	At     geom.Vec3
	Facing float64
	State  string
}

// Track is one body's poses, from the tick First on.
type Track struct {
	Name            string
	Player, Subject bool
	First           int
	Poses           []Pose
}

// At returns the pose at the end of a tick, if the body was there.
func (t *Track) At(tick int) (Pose, bool) {
	if i := tick - t.First; i >= 0 && i < len(t.Poses) {
		return t.Poses[i], true
	}
	return Pose{}, false
}

// Recording is all that a run showed.
type Recording struct {
	Ticks int
	// Events leaves out reloads and what a plugin prints as it starts.
	Events []host.Event
	Tracks []Track // by id
	// Ran lists the ticks on which the plugin was called.
	Ran   []int
	Usage host.Usage
	// Load is the budgets of one call that it spent for each NPC and tick.
	Load float64
	// Overspent means that the run was cut short, since a crowd could not afford it.
	Overspent bool
	// Flooded means that the run was cut short, since its events would fill the memory.
	Flooded bool
	// Faults has the first of the plugin's in each place. FirstFault is nil if there was none.
	Faults     []Fault
	FirstFault *Difference
	// Wait, if not nil, is where the run was cut short, since the plugin had spent its
	// share of a tick. One that follows a fault does not count, as faults are charged.
	Wait *Difference
	Hash string
	// Minds holds the plugin's NPCs as they ended.
	Minds []host.Mind
}

// The most events that a run keeps: a burst, and then so many for each NPC and tick.
// One counts once more for each EventBytes of its text and data.
const (
	EventsInBurst = 10_000
	EventsInTick  = 4
	EventBytes    = 256
)

// IsCut reports whether the run ended early.
func (r *Recording) IsCut() bool { return r.Overspent || r.Flooded || r.Wait != nil }

// Plan says what is done to a world as it runs.
type Plan struct {
	Ticks int
	// Inputs, if not nil, gives those of a tick.
	Inputs func(tick int) []host.Input
	// Restores lists in order the ticks after which the world is saved, and a new
	// one carries on from the save.
	Restores []int
	// Observe, if not nil, is called after each tick.
	Observe func(*host.World, host.Usage)
}

// Error is something that a world refused to do.
type Error struct {
	Tick int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("tick %d: %v", e.Tick, e.Err) }

// Run records a cast world. The error is the context's or an [*Error].
func Run(ctx context.Context, config host.Config, plan Plan) (*Recording, error) {
	world, err := host.New(config)
	if err != nil {
		return nil, &Error{Err: err}
	}
	r := &runner{Recording: &Recording{}, config: config, plan: plan, world: world, extras: map[string]bool{}}
	defer func() { _ = r.world.Close() }() // the recording stands, whatever the plugin says
	for r.Ticks < plan.Ticks && !r.IsCut() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := r.step(); err != nil {
			return nil, &Error{r.Ticks, err}
		}
	}
	r.Hash = r.world.Hash()
	for _, track := range r.Tracks {
		if mind, err := r.world.Inspect(track.Name); track.Subject && err == nil && !r.extras[track.Name] {
			r.Minds = append(r.Minds, mind)
		}
	}
	return r.Recording, nil
}

type runner struct {
	*Recording
	config   host.Config
	plan     Plan
	world    *host.World
	npcTicks int
	kept     int // events, by their size
	// extras holds the names of a scene's other NPCs, of which nothing is kept.
	extras map[string]bool
}

func (r *runner) step() error {
	r.Ticks++
	var inputs []host.Input
	if r.plan.Inputs != nil {
		inputs = r.plan.Inputs(r.Ticks)
	}
	events, err := r.world.Step(inputs...)
	if err != nil {
		return err
	}
	r.notePoses()
	for _, event := range events {
		if event.Kind != host.EventReload && (event.Kind != host.EventLog || event.NPC != "") && !r.extras[event.NPC] {
			r.Events = append(r.Events, event)
			r.kept += 1 + (len(event.Text)+sizeOf(event.Data))/EventBytes
		}
	}
	r.noteUsage()
	r.noteFaultsOrWait(events)
	r.Flooded = r.kept > EventsInBurst+EventsInTick*r.npcTicks
	if r.plan.Observe != nil {
		r.plan.Observe(r.world, r.Usage)
	}
	if len(r.plan.Restores) > 0 && r.plan.Restores[0] == r.Ticks {
		r.plan.Restores = r.plan.Restores[1:]
		return r.restore()
	}
	return nil
}

// sizeOf is about the bytes that a value holds on to, which for a list of small
// items is far more than its encoding.
func sizeOf(value abi.Value) int {
	const itemBytes = 32
	size := value.EncodedSize()
	for pending := []abi.Value{value}; len(pending) > 0; pending = pending[1:] {
		for i := range pending[0].Len() {
			size, pending = size+itemBytes, append(pending, pending[0].Index(i))
		}
	}
	return size
}

func (r *runner) notePoses() {
	for body := range r.world.Bodies() {
		for len(r.Tracks) < int(body.ID) {
			r.Tracks = append(r.Tracks, Track{})
		}
		isExtra := !body.Player && body.Behaviour != scenario.Subject && body.Behaviour != scenario.Herald
		if isExtra || len(r.extras) > 0 {
			r.extras[body.Name] = isExtra
		}
		track := &r.Tracks[body.ID-1]
		switch {
		case isExtra:
			continue
		case track.First == 0:
			*track = Track{Name: body.Name, Player: body.Player, Subject: body.Behaviour == scenario.Subject, First: r.Ticks}
			if !body.Player {
				track.Poses = make([]Pose, 0, r.plan.Ticks-r.Ticks+1)
			}
		}
		track.Poses = append(track.Poses, Pose{body.Position, body.Facing, body.State})
	}
}

func (r *runner) noteUsage() {
	usage := UsageIn(r.world)
	if usage.Calls != r.Usage.Calls {
		r.Ran = append(r.Ran, r.Ticks)
	}
	r.Usage = usage
	r.npcTicks += usage.NPCs
	limits := r.world.Limits()
	spent := float64(usage.QueryWork) / float64(limits.QueryWork)
	if usage.Budget > 0 {
		spent += float64(usage.Spent) / float64(usage.Budget)
	}
	// A world's credit covers a burst, so only what is spent beyond a tick's part of it counts.
	const burstTicks = 6
	r.Load = spent / float64(max(r.npcTicks, 1))
	r.Overspent = spent > limits.BurstCalls/burstTicks+float64(limits.TickShare*float64(r.npcTicks))
}

func (r *runner) noteFaultsOrWait(events []host.Event) {
	for i := range events {
		if fault, isFault := FaultIn(&events[i]); isFault {
			r.Faults, r.FirstFault = AddFault(r.Faults, fault), cmp.Or(r.FirstFault, &fault.Difference)
		}
	}
	if r.FirstFault == nil && r.Usage.Waits > 0 {
		r.Wait = SpentShare(r.Ticks)
	}
}

func (r *runner) restore() error {
	save, err := r.world.Save()
	// A game goes on without what cannot be saved, but to a plugin that is a loss.
	if err := cmp.Or(err, r.world.Unsaved()); err != nil {
		return err
	}
	// It is closed first, since both worlds may have one instance and its limit on memory.
	if err := r.world.Close(); err != nil {
		return err
	}
	restored, err := host.Restore(r.config, save, host.RestoreOptions{})
	if err == nil {
		r.world = restored
	}
	return err
}
