package scene

import (
	"fmt"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
)

// expectation is one [[expect]] table.
type expectation struct {
	at  node
	npc string // "" is any NPC
	// key is what is expected: state, at, say, prompt, emit, log or event.
	key, text string
	// name narrows an event to one noise, signal, message or target.
	name   string
	place  geom.Vec3
	within float64
	// floor is that of place, on a level of triangles.
	floor     *storey
	after, by float64
	never     bool
}

const defaultExpectSeconds = 10

var expectedEvents = []string{
	"seen", "lost", "heard", "contact", "signal", "arrived", "blocked", "say", "prompt", "send", "emit", "log", "noise",
	"rest", "wake", "drop",
}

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
	for _, key := range []string{"state", "at", "say", "prompt", "emit", "log", "event"} {
		switch n := t.get(key); {
		case !n.present():
			continue
		case key == "at":
			if e.place = l.expectedPlace(n); l.isOnMesh() {
				e.floor = new(storeyAround(l.config.Level, e.place, e.within))
			}
		default:
			e.text = n.text()
			l.checkExpected(e.npc, n)
		}
		e.key, given = key, given+1
	}
	if name := t.get("name"); name.present() {
		if e.name = name.text(); e.key != "event" {
			name.fail(`"name" goes with "event"; "npc" says who`)
		}
	}
	if t.finish(); given != 1 && len(t.unknown()) == 0 {
		t.fail("an expect takes exactly one of state, at, say, prompt, emit, log and event")
	}
	l.expects = append(l.expects, e)
}

// expectedPlace reads a point, or the id of a post.
func (l *loader) expectedPlace(n node) geom.Vec3 {
	if _, isText := n.value.(string); !isText {
		return l.place(n)
	}
	if post := l.markers.Find(abi.Post, l.refer(abi.Post.String(), n)); post != nil {
		return post.Points[0]
	}
	return geom.Vec3{}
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
	if l.states != nil {
		return l.states[diag.Fold(name)]
	}
	l.states = map[string][]string{}
	byBehaviour := map[string][]string{}
	for _, npc := range l.config.NPCs {
		if _, isDone := byBehaviour[npc.Behaviour]; !isDone {
			byBehaviour[npc.Behaviour] = l.statesIn(npc.Behaviour)
			l.states[""] = append(l.states[""], byBehaviour[npc.Behaviour]...)
		}
		if npc.Name != "" {
			l.states[diag.Fold(npc.Name)] = byBehaviour[npc.Behaviour]
		}
	}
	return l.states[diag.Fold(name)]
}

func (l *loader) statesIn(behaviour string) (states []string) {
	if plugin, err := l.loaded.Plugin(behaviour); err == nil {
		for _, state := range plugin.Manifest().States {
			states = append(states, state.Name)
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
		if what = "have the " + what; e.name != "" {
			what += fmt.Sprintf(" of %q", e.name)
		}
	case "at":
		if what = fmt.Sprintf("be within %g m of (%g, %g)", e.within, e.place.X, e.place.Z); e.floor != nil {
			what += fmt.Sprintf(" on the floor at height %.1f", e.floor.height)
		}
	}
	if e.after > 0 {
		return fmt.Sprintf("%s%s%s between %g s and %g s", who, verb, what, e.after, e.by)
	}
	return fmt.Sprintf("%s%s%s by %g s", who, verb, what, e.by)
}
