package scene

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
)

// Expectations returns how many [[expect]] tables the scene has.
func (s *Scene) Expectations() int { return len(s.expects) }

// Test runs the scene for as long as its expectations need. It returns an error for
// each that failed, saying what happened instead, and one for each plugin fault.
func (s *Scene) Test(ctx context.Context) error { return s.Play(ctx, 0) }

// Play is [Scene.Test], but runs for at least so many seconds, to find faults.
func (s *Scene) Play(ctx context.Context, seconds float64) error {
	world, err := s.NewWorld()
	if err != nil {
		return err
	}
	defer world.Close()
	rate := float64(world.TickRate())
	last := int(min(seconds*rate, math.MaxInt32))
	trials := make([]trial, len(s.expects))
	for i := range trials {
		e := &s.expects[i]
		trials[i] = trial{expectation: e, level: s.config.Level, rate: rate, first: int(math.Round(e.after * rate)), last: max(1, int(math.Round(e.by*rate))), nearest: math.Inf(1)}
		last = max(last, trials[i].last)
	}
	byNPC := map[string][]*trial{}
	for i := range trials {
		name := diag.Fold(trials[i].npc)
		byNPC[name] = append(byNPC[name], &trials[i])
	}
	file := s.loaded.home.shown(s.loaded.file)
	meter := runMeter{allowance: s.loaded.allowance, world: world, listeners: len(trials)}
	if err := meter.begin(last, s.bodies(), len(s.config.Players)+len(byNPC[""])); err != nil {
		return diag.In(file, 0, err)
	}
	var failures []error
	for world.Tick() < last {
		if err := ctx.Err(); err != nil {
			return err
		}
		events, err := world.Step()
		if err != nil {
			failures = append(failures, diag.In(file, 0, err))
		}
		for _, event := range events {
			if event.Kind == host.EventFault {
				failures = append(failures, fmt.Errorf("%s (at %.2f s)", s.Locate(event).Message, float64(event.Tick)/rate))
			}
		}
		if err := meter.tick(len(events)); err != nil {
			return errors.Join(diag.In(file, 0, err), errors.Join(failures...))
		}
		observeEvents(byNPC, events)
		observeBodies(byNPC, world)
	}
	for i := range trials {
		failures = append(failures, trials[i].verdict())
	}
	return errors.Join(failures...)
}

func (s *Scene) bodies() int { return len(s.config.NPCs) + len(s.config.Players) }

// trial follows one expectation through a run.
type trial struct {
	*expectation
	level       *host.Level
	rate        float64
	first, last int
	// met says who met it and when, once someone has.
	met string
	// instead lists the things of the same kind that happened.
	instead []string
	nearest float64
}

func (t *trial) when(tick int) string { return fmt.Sprintf("at %.2f s", float64(tick)/t.rate) }

func (t *trial) meet(who string, tick int) {
	if t.met == "" && tick >= t.first && tick <= t.last {
		t.met = who + " did " + t.when(tick)
	}
}

// observeEvents shows each event to the trials of its NPC, and to those of any NPC, under "".
func observeEvents(byNPC map[string][]*trial, events []host.Event) {
	for i := range events {
		if event := &events[i]; event.NPC != "" {
			for _, name := range []string{diag.Fold(event.NPC), ""} {
				for _, t := range byNPC[name] {
					t.observeEvent(event)
				}
			}
		}
	}
}

func observeBodies(byNPC map[string][]*trial, world *host.World) {
	tick := world.Tick()
	isIdle := func(t *trial) bool {
		return t.met != "" || t.key != "at" && t.key != "state" || tick < t.first || tick > t.last
	}
	anyNPC := slices.DeleteFunc(slices.Clone(byNPC[""]), isIdle)
	for body := range world.Bodies() {
		for _, t := range byNPC[diag.Fold(body.Name)] {
			if !isIdle(t) {
				t.observeBody(body, tick)
			}
		}
		for _, t := range anyNPC {
			if !body.Player {
				t.observeBody(body, tick)
			}
		}
	}
}

func (t *trial) observeEvent(event *host.Event) {
	var happened string
	switch kind := string(event.Kind); {
	case t.met != "":
		return
	case t.key == "event" && kind != "state":
		happened = kind
		if t.name != "" && kind == t.text {
			t.observeNamed(event)
			return
		}
	case t.key == kind:
		happened = event.State + event.Name + event.Text
	default:
		return
	}
	if happened == t.text || (t.key == "say" || t.key == "prompt" || t.key == "log") && (t.text != "" || t.key != "prompt") && strings.Contains(happened, t.text) {
		t.meet(event.NPC, event.Tick)
	}
	t.note(abi.String(happened).String(), event.Tick)
}

func (t *trial) observeNamed(event *host.Event) {
	if event.Name == t.name || diag.Fold(event.Target) == diag.Fold(t.name) || event.Reason == t.name {
		t.meet(event.NPC, event.Tick)
	}
	t.note(fmt.Sprintf("%q of %q", event.Kind, cmp.Or(event.Name, event.Target, event.Reason)), event.Tick)
}

func (t *trial) note(happened string, tick int) {
	const most = 12
	if len(t.instead) < most {
		t.instead = append(t.instead, happened+" "+t.when(tick))
	}
}

func (t *trial) observeBody(body host.Body, tick int) {
	if t.floor != nil && !t.isOnFloor(body) {
		if len(t.instead) == 0 {
			t.instead = append(t.instead, body.Name+" kept to other floors")
		}
		return
	}
	distance := body.Position.Distance(t.place)
	if t.key == "state" && body.State == t.text || t.key == "at" && distance <= t.within+1e-9 {
		t.meet(body.Name, tick)
	}
	if t.key == "at" && distance < t.nearest {
		t.nearest = distance
		t.instead = append(t.instead[:0], fmt.Sprintf("the nearest was %.2f m, from (%.1f, %.1f) %s",
			distance, body.Position.X, body.Position.Z, t.when(tick)))
	}
}

func (t *trial) isOnFloor(body host.Body) bool {
	const slack = 1 // a few steps of a stair
	if body.Airborne {
		body.Position = t.level.OnGround(body.Position)
	}
	return t.floor.has(body.Position.Y, slack)
}

func (t *trial) verdict() error {
	switch {
	case t.never == (t.met == ""):
		return nil
	case t.never:
		return t.at.errorf("expected %s, but %s", t.expectation, t.met)
	case len(t.instead) == 0:
		return t.at.errorf("expected %s, but nothing of the kind happened", t.expectation)
	}
	return t.at.errorf("expected %s; instead: %s", t.expectation, strings.Join(t.instead, ", "))
}
