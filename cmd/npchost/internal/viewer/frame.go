package viewer

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/cmd/npchost/internal/bridge"
	"github.com/npchost/npchost/host"
)

const (
	// maxStepTime ends a step early, so that a heavy world slows down and the page does not.
	maxStepTime = 250 * time.Millisecond
	// maxPlans and maxEvents are as many as the map can show at once.
	maxPlans, maxEvents = 120, 200
	// echoSeconds is how long before a seek's tick something may have begun that still shows.
	echoSeconds = 10
)

// lens is what the page is looking at.
type lens struct {
	// Area is [left, top, right, bottom] in metres. Without it, everything is sent.
	Area   *[4]float64 `json:"area"`
	Chosen string      `json:"chosen"`
}

func (l lens) shows(b *host.Body) bool {
	a, p, reach := l.Area, b.Position, b.SightRange+b.Radius
	return a == nil || b.Player || b.Name == l.Chosen ||
		p.X+reach >= a[0] && p.Z+reach >= a[1] && p.X-reach <= a[2] && p.Z-reach <= a[3]
}

// status is what the page shows until it is mended.
type status struct {
	// Errors says why the latest reload failed, and Reloads counts those that did not.
	Errors      []bridge.Problem `json:"errors,omitzero"`
	Reloads     int              `json:"reloads"`
	NeedRestart []string         `json:"need_restart,omitzero"`
	Faults      []fault          `json:"faults,omitzero"`
}

// sent is what the page has been told, of the things that are sent only when they change.
type sent struct {
	status status
	doors  []host.Door
}

// extra is what the viewer adds to the bridge's frame.
type extra struct {
	Run int `json:"run"`
	// Start and End span the history, and the inputs of an old future last until Queued.
	Start  int `json:"start"`
	End    int `json:"end"`
	Queued int `json:"queued"`
	// Branches changes when the ghosts do.
	Branches     int     `json:"branches"`
	DoorsChanged bool    `json:"doors_changed,omitzero"`
	Status       *status `json:"status,omitzero"`
	Plans        []plan  `json:"plans,omitzero"`
}

// plan is where an NPC means to go, and where it last knew of someone.
type plan struct {
	Name  string    `json:"name"`
	Route []float64 `json:"route,omitzero"` // x, z, x, z...
	Last  []float64 `json:"last,omitzero"`
}

func (v *Viewer) step(ctx context.Context, request bridge.Request) (any, error) {
	var message struct {
		bridge.Step
		lens
	}
	if err := request.DecodeStep(&message); err != nil {
		return nil, err
	}
	r, inputs := v.run, []host.Input(message.Inputs)
	if err := r.checkInputs(inputs); err != nil {
		return nil, err
	}
	v.takeReload()
	from, began := r.tick, time.Now()
	var refused []error
	for i := 0; i < message.Ticks && ctx.Err() == nil && (i == 0 || time.Since(began) < maxStepTime); i++ {
		for _, problem := range diag.Split(r.advance(inputs)) {
			if wrong, ok := errors.AsType[*host.InputError](problem); ok {
				problem = wrong.Err
			}
			refused = append(refused, problem)
		}
		inputs = bridge.Walks(inputs)
	}
	frame := v.frame(message.lens, from)
	frame.Problems = bridge.Problems(errors.Join(refused...))
	return frame, nil
}

func (r *run) checkInputs(inputs []host.Input) error {
	if len(inputs) > 0 && r.world == nil {
		return errPlaybackOnly
	}
	for _, input := range inputs {
		switch input.(type) {
		case host.Walk, host.Interact, host.Noise, host.SetDoor, host.Player:
		default:
			return errors.New("step: the viewer's inputs are walk, interact, noise, set_door and player")
		}
	}
	return nil
}

func (v *Viewer) seek(ctx context.Context, request bridge.Request) (any, error) {
	var message struct {
		bridge.Header
		lens
		Tick int `json:"tick"`
	}
	if err := request.Decode(&message); err != nil {
		return nil, err
	}
	if err := v.run.seek(ctx, message.Tick); err != nil {
		return nil, err
	}
	return v.frame(message.lens, v.run.tick-echoSeconds*v.run.past.rate), nil
}

// frame returns what the lens shows, with the events after a tick.
func (v *Viewer) frame(through lens, since int) *bridge.Frame {
	r := v.run
	var inView []host.Body
	bodies, doors := r.picture()
	for body := range bodies {
		if through.shows(&body) {
			if !body.Player && body.Name != through.Chosen && !r.isWatchful(body.Behaviour) {
				body.SightRange = 0 // a cone that changes nothing is clutter
			}
			body.Velocity = geom.Vec3{} // the page has no use for it, and it is half of a pose
			inView = append(inView, body)
		}
	}
	frame := v.server.FrameOf(r.tick, slices.Values(inView))
	frame.Events = r.eventsAfter(since, through)
	more := extra{
		Run: v.runs, Start: r.past.start, End: r.past.end(), Queued: r.past.end() + len(r.queued),
		Branches: r.branches, Plans: r.plans(inView, through.Chosen),
	}
	if frame.Full || !slices.Equal(doors, v.sent.doors) {
		frame.Doors, more.DoorsChanged = doors, true
	}
	now := v.status
	if now.Faults = slices.Clone(r.faults); frame.Full || !reflect.DeepEqual(now, v.sent.status) {
		more.Status = &now
	}
	v.sent, frame.Extra = sent{now, doors}, more
	return frame
}

// eventsAfter returns the newest of the events to draw, oldest first.
func (r *run) eventsAfter(since int, through lens) (events []host.Event) {
	for tick := r.tick; tick > max(since, r.past.start); tick-- {
		for _, event := range slices.Backward(r.past.at(tick).shown) {
			if r.world != nil && event.Kind != host.EventNoise {
				if body, _ := r.world.Body(event.NPC); !through.shows(&body) {
					continue
				}
			}
			if len(events) < maxEvents {
				events = append(events, event)
			}
		}
	}
	slices.Reverse(events)
	return events
}

// plans covers everyone in view, or in a crowd the chosen NPC and those who are roused.
func (r *run) plans(inView []host.Body, chosen string) (plans []plan) {
	if r.world == nil {
		return nil
	}
	var route []geom.Vec3
	for i := range inView {
		body := &inView[i]
		roused := !body.Player && body.State != r.world.Manifest(body.Behaviour).Initial
		if body.Name != chosen && (len(plans) >= maxPlans || len(inView) > maxPlans && !roused) {
			continue
		}
		p := plan{Name: body.Name}
		route = r.world.Route(route[:0], body.Name)
		if p.Route = flatten(route...); roused {
			p.Last = r.lastKnown(body)
		}
		if p.Route != nil || p.Last != nil {
			plans = append(plans, p)
		}
	}
	return plans
}

// lastKnown takes memory.last, as the built-ins have it. For other plugins it takes what
// the NPC has lost sight of or heard since it left its initial state. An NPC with someone
// in sight has none.
func (r *run) lastKnown(body *host.Body) []float64 {
	mind, _ := r.world.Inspect(body.Name) // it is an NPC of this world
	for _, other := range mind.Perceived {
		if other.Seen {
			return nil
		}
	}
	if last, ok := mind.Memory.Get("last").Point(); ok {
		return flatten(last)
	}
	if !r.isWatchful(body.Behaviour) {
		return nil
	}
	role, initial := r.past.cast.role(body.Name), r.world.Manifest(body.Behaviour).Initial
	clue := role.clues.latest(r.tick)
	for _, entered := range slices.Backward(role.changes.until(r.tick)) {
		if entered.Value.State == initial {
			break
		}
		if entered.Tick <= clue.Tick {
			return flatten(clue.Value)
		}
	}
	return nil
}

// isWatchful reports whether a behaviour may act on what it sees or hears.
func (r *run) isWatchful(behaviour string) bool {
	return r.world == nil || slices.ContainsFunc(r.world.Manifest(behaviour).States, func(s abi.State) bool {
		return s.Handles.Has(abi.Seen) || s.Handles.Has(abi.Lost) || s.Handles.Has(abi.Heard) || s.Handles.Has(abi.Tick)
	})
}

// flatten lists the x and z of points, to the centimetre.
func flatten(points ...geom.Vec3) (flat []float64) {
	for _, p := range points {
		flat = append(flat, math.Round(p.X*100)/100, math.Round(p.Z*100)/100)
	}
	return flat
}
