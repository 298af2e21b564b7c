package scene

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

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
	j := newJudge(s.expects, world)
	last := max(int(min(seconds*rate, math.MaxInt32)), j.lastTick)
	file := s.loaded.home.shown(s.loaded.file)
	meter := runMeter{allowance: s.loaded.allowance, world: world, listeners: len(j.trials)}
	if err := meter.begin(last, s.bodies(), len(s.config.Players)+j.aboutMany); err != nil {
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
		j.observe(events)
		if err := meter.tick(len(events), j.bytesRead); err != nil {
			return errors.Join(diag.In(file, 0, err), errors.Join(failures...))
		}
	}
	for i := range j.trials {
		failures = append(failures, j.trials[i].verdict())
	}
	return errors.Join(failures...)
}

func (s *Scene) bodies() int { return len(s.config.NPCs) + len(s.config.Players) + len(s.spawned) }

// judge follows a scene's expectations through a run. Those about the same bodies share
// their work, so that its cost is the sum of expectations and bodies, and not the product.
type judge struct {
	world    *host.World
	trials   []trial
	lastTick int
	// aboutMany counts the trials that do not name one body.
	aboutMany int
	// beginning and ending hold the trials by their first and last ticks.
	beginning, ending map[int][]*trial

	casts map[who]*cast
	// shared holds the casts that are not of one body, and busy those with conditions to look at.
	shared, busy []*cast
	// groupsOf holds each NPC's casts by tag and squad. It outlasts the NPC, whose last words count.
	groupsOf map[string][]*cast
	// eventsSeen numbers the events, and bytesRead is the memory that was read on this tick.
	eventsSeen, bytesRead int
}

// cast is the bodies that some expectations are about.
type cast struct {
	who        who
	members    []host.Body // on this tick
	hadMembers bool
	topics     map[topicKey]*topic
	// conditions holds the trials under way that look at the members.
	conditions []*trial
}

// trial follows one expectation through a run.
type trial struct {
	*expectation
	cast        *cast
	rate        float64
	first, last int
	// met says who met it and when, and broken how it first failed to hold.
	met, broken string
	// instead lists what was seen in its place.
	instead []string

	eventTrial
	conditionTrial
}

// mostNotes is how many things a failure lists.
const mostNotes = 12

func newJudge(expects []expectation, world *host.World) *judge {
	j := &judge{
		world: world, trials: make([]trial, len(expects)), beginning: map[int][]*trial{}, ending: map[int][]*trial{},
		casts: map[who]*cast{}, groupsOf: map[string][]*cast{},
	}
	rate := float64(world.TickRate())
	tickAt := func(seconds float64) int { return max(1, int(math.Round(seconds*rate))) }
	for i := range expects {
		e, t := &expects[i], &j.trials[i]
		*t = trial{expectation: e, cast: j.castOf(e.who.folded()), rate: rate, first: tickAt(e.after), last: tickAt(e.by)}
		t.subscribe()
		t.prepare()
		j.beginning[t.first] = append(j.beginning[t.first], t)
		j.ending[t.last] = append(j.ending[t.last], t)
		j.lastTick = max(j.lastTick, t.last)
		if e.who.key != "npc" {
			j.aboutMany++
		}
	}
	j.gather()
	return j
}

func (j *judge) castOf(w who) *cast {
	if j.casts[w] == nil {
		j.casts[w] = &cast{who: w, topics: map[topicKey]*topic{}}
		if w.key != "npc" {
			j.shared = append(j.shared, j.casts[w])
		}
	}
	return j.casts[w]
}

// gather finds who is in each shared cast now, since NPCs come, go and change their tags.
func (j *judge) gather() {
	hasGroups := false
	for _, c := range j.shared {
		c.members = c.members[:0]
		hasGroups = hasGroups || c.who.isGroup()
	}
	everyone := j.casts[who{}]
	if !hasGroups && (everyone == nil || len(everyone.conditions) == 0) {
		return
	}
	for body := range j.world.Bodies() {
		if body.Player {
			continue
		}
		if everyone != nil {
			everyone.members = append(everyone.members, body)
		}
		if hasGroups {
			j.joinGroups(body)
		}
	}
}

func (j *judge) joinGroups(body host.Body) {
	groups := j.groupsOf[body.Name][:0]
	join := func(key, name string) {
		if c := j.casts[who{key, name}]; c != nil {
			c.members, c.hadMembers = append(c.members, body), true
			groups = append(groups, c)
		}
	}
	squad, tags := j.world.Groups(body.Name)
	join("squad", squad)
	for tag := range tags {
		join("tag", tag)
	}
	j.groupsOf[body.Name] = groups
}

// observe follows one step.
func (j *judge) observe(events []host.Event) {
	tick := j.world.Tick()
	j.bytesRead = 0
	if tick > j.lastTick {
		return
	}
	for _, t := range j.beginning[tick] {
		t.listen()
		if t.isAboutEvents() {
			continue
		}
		if len(t.cast.conditions) == 0 {
			j.busy = append(j.busy, t.cast)
		}
		t.cast.conditions = append(t.cast.conditions, t)
	}
	j.gather()
	for i := range events {
		j.observeEvent(&events[i])
	}
	j.observeConditions()
	for _, t := range j.ending[tick] {
		t.stopCounting()
	}
}

func (t *trial) when(tick int) string { return fmt.Sprintf("at %.2f s", float64(tick)/t.rate) }

func (t *trial) verdict() error {
	seen := strings.Join(t.instead, ", ")
	switch {
	case t.who.isGroup() && !t.cast.hadMembers:
		return t.at.errorf("expected %s, but no NPC ever had that %s", t.expectation, t.who.key)
	case t.broken != "":
		return t.at.errorf("expected %s, but %s", t.expectation, t.broken)
	case t.count != nil && t.times == *t.count:
		return nil
	case t.count != nil && t.times > 0:
		return t.at.errorf("expected %s, but it happened %s: %s", t.expectation, timesOf(t.times), t.listOccasions())
	case t.always || t.never == (t.met == ""):
		return nil
	case t.never:
		return t.at.errorf("expected %s, but %s", t.expectation, t.met)
	case seen == "":
		return t.at.errorf("expected %s, but nothing of the kind happened", t.expectation)
	}
	return t.at.errorf("expected %s; instead: %s", t.expectation, seen)
}
