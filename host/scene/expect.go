package scene

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// expectation is one [[expect]] table.
type expectation struct {
	at  node
	npc string // "" is any NPC
	// key is what is expected: state, at, say, emit, log or event.
	key       string
	text      string
	place     geom.Vec3
	within    float64
	after, by float64
	never     bool
}

const defaultExpectSeconds = 10

var expectedEvents = []string{"seen", "lost", "heard", "contact", "signal", "arrived", "blocked", "say", "prompt", "send", "emit", "log", "noise"}

func (l *loader) readExpect(t *table) {
	e := expectation{at: t.node, npc: l.refer(bodyKind, t.get("npc")), never: t.get("never").flag(), within: 0.5}
	e.after, e.by = t.get("after").between(0, 1e6), t.get("by").between(0, 1e6)
	if !t.get("by").present() {
		e.by = e.after + defaultExpectSeconds
	} else if by, isNumber := asNumber(t.get("by").value); isNumber && by < e.after {
		t.get("by").fail(`"by" is before "after"`)
	}
	if within := t.get("within"); within.present() {
		e.within = within.between(0, geom.MaxCoordinate)
	}
	given := 0
	for _, key := range []string{"state", "at", "say", "emit", "log", "event"} {
		switch n := t.get(key); {
		case !n.present():
			continue
		case key == "at":
			e.place = n.ground()
		default:
			e.text = n.text()
			l.checkExpected(e.npc, n)
		}
		e.key, given = key, given+1
	}
	if t.finish(); given != 1 && len(t.unknown()) == 0 {
		t.fail("an expect takes exactly one of state, at, say, emit, log and event")
	}
	l.expects = append(l.expects, e)
}

// checkExpected refuses a name that nothing has, since "never" would always pass.
func (l *loader) checkExpected(npc string, n node) {
	known := expectedEvents
	switch n.name {
	case "event":
	case "state":
		known = l.statesOf(npc)
	default:
		return
	}
	if name := n.text(); len(known) > 0 && !slices.Contains(known, name) {
		n.fail("unknown %s %.128q%s", n.name, name, diag.DidYouMean(name, known))
	}
}

// statesOf returns the states of one NPC's behaviour, or for "" of everyone's.
func (l *loader) statesOf(name string) []string {
	var states []string
	done := map[string]bool{}
	for _, npc := range l.config.NPCs {
		if done[npc.Behaviour] || name != "" && diag.Fold(npc.Name) != diag.Fold(name) {
			continue
		}
		done[npc.Behaviour] = true
		if plugin, err := l.Library.Plugin(npc.Behaviour); err == nil {
			for _, state := range plugin.Manifest().States {
				states = append(states, state.Name)
			}
		}
	}
	return states
}

func (e *expectation) String() string {
	who, verb := e.npc, " to "
	if who == "" {
		who = "some NPC"
	}
	if e.never {
		who, verb = strings.Replace(who, "some NPC", "every NPC", 1), " never to "
	}
	what := fmt.Sprintf("%s %q", e.key, e.text)
	switch e.key {
	case "state":
		what = "be in " + what
	case "event":
		what = "have the " + what
	case "at":
		what = fmt.Sprintf("be within %g m of (%g, %g)", e.within, e.place.X, e.place.Z)
	}
	if e.after > 0 {
		return fmt.Sprintf("%s%s%s between %g s and %g s", who, verb, what, e.after, e.by)
	}
	return fmt.Sprintf("%s%s%s by %g s", who, verb, what, e.by)
}

// Expectations returns how many [[expect]] tables the scene has.
func (s *Scene) Expectations() int { return len(s.expects) }

// Test runs the scene for as long as its expectations need. It returns an error for
// each that failed, saying what happened instead, and one for each plugin fault.
func (s *Scene) Test(ctx context.Context) error {
	world, err := s.NewWorld()
	if err != nil {
		return err
	}
	defer world.Close()
	rate, last := float64(world.TickRate()), 0
	trials := make([]trial, len(s.expects))
	for i := range trials {
		e := &s.expects[i]
		trials[i] = trial{expectation: e, rate: rate, first: int(math.Round(e.after * rate)), last: max(1, int(math.Round(e.by*rate))), nearest: math.Inf(1)}
		last = max(last, trials[i].last)
	}
	var failures []error
	for world.Tick() < last {
		if err := ctx.Err(); err != nil {
			return err
		}
		events, err := world.Step()
		failures = append(failures, diag.In(s.path, 0, err))
		for _, event := range events {
			if event.Kind == host.EventFault {
				failures = append(failures, fmt.Errorf("%s (at %.2f s)", event.Message, float64(event.Tick)/rate))
			}
		}
		for i := range trials {
			trials[i].observe(world, events)
		}
	}
	for i := range trials {
		failures = append(failures, trials[i].verdict())
	}
	return errors.Join(failures...)
}

// trial follows one expectation through a run.
type trial struct {
	*expectation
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

func (t *trial) concerns(name string) bool {
	return t.npc == "" && name != "" || diag.Fold(name) == diag.Fold(t.npc)
}

func (t *trial) observe(world *host.World, events []host.Event) {
	if t.met != "" {
		return
	}
	for i := range events {
		if event := &events[i]; event.NPC != "" && t.concerns(event.NPC) {
			t.observeEvent(event)
		}
	}
	if tick := world.Tick(); (t.key == "at" || t.key == "state") && tick >= t.first && tick <= t.last {
		for body := range world.Bodies() {
			if t.concerns(body.Name) && (t.npc != "" || !body.Player) {
				t.observeBody(body, tick)
			}
		}
	}
}

func (t *trial) observeEvent(event *host.Event) {
	var happened string
	switch kind := string(event.Kind); {
	case t.key == "event" && kind != "state":
		happened = kind
	case t.key == kind:
		happened = event.State + event.Name + event.Text
	default:
		return
	}
	if happened == t.text || (t.key == "say" || t.key == "log") && strings.Contains(happened, t.text) {
		t.meet(event.NPC, event.Tick)
	}
	const most = 12
	if len(t.instead) < most {
		t.instead = append(t.instead, abi.String(happened).String()+" "+t.when(event.Tick))
	}
}

func (t *trial) observeBody(body host.Body, tick int) {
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
