package scene

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
)

// expectation is one [[expect]] table.
type expectation struct {
	at  node
	who who
	// key is one of conditionKeys or eventKeys, and text its value if that is a text.
	key, text string
	// name narrows an event to one noise, signal, message or target.
	name string
	// outcome narrows it to one reason, outcome or state.
	outcome string
	// pattern is what the event's data, the memory or the facts must contain.
	pattern abi.Value
	place   geom.Vec3
	// within is nil for "near" if it depends on the bodies' sizes.
	within *float64
	// floor is that of place, on a level of triangles.
	floor         *storey
	after, by     float64
	never, always bool
	count         *int
}

// who is those whom an expectation is about. The zero value is all NPCs.
type who struct {
	key  string // "npc", "tag" or "squad"
	name string
}

func (w who) folded() who { return who{w.key, diag.Fold(w.name)} }

func (w who) isGroup() bool { return w.key == "tag" || w.key == "squad" }

const (
	defaultExpectSeconds = 10
	defaultWithin        = 0.5
)

// A condition holds or not on each tick, and an event happens.
var (
	conditionKeys = []string{"state", "at", "near", "memory", "fact"}
	eventKeys     = []string{"say", "prompt", "emit", "log", "event"}
)

var expectedEvents = []string{
	"seen", "lost", "heard", "contact", "signal", "arrived", "blocked", "say", "prompt", "send", "emit", "log", "noise",
	"rest", "wake", "drop", "spawn", "remove", "door", "locked", "action", "action_end", "claim", "fact",
}

func (l *loader) readExpect(t *table) {
	e := expectation{at: t.node, who: l.readWho(t), never: t.get("never").flag(), always: t.get("always").flag()}
	e.after, e.by = t.get("after").between(0, 1e6), t.get("by").between(0, 1e6)
	if !t.get("by").present() {
		e.by = e.after + defaultExpectSeconds
	} else if by, isNumber := asNumber(t.get("by").value); isNumber && by < e.after {
		t.get("by").fail(`"by" is before "after"`)
	}
	if within := t.get("within"); within.present() {
		e.within = new(within.between(0, geom.MaxCoordinate))
	}
	if count := t.get("count"); count.present() {
		e.count = new(count.whole(0, math.MaxInt32))
	}
	e.name, e.outcome, e.pattern = t.get("name").text(), t.get("outcome").text(), t.get("data").data()
	keys, given := slices.Concat(conditionKeys, eventKeys), 0
	for _, key := range keys {
		if n := t.get(key); n.present() {
			l.readExpected(&e, key, n)
			given++
		}
	}
	t.finish()
	switch {
	case given == 1:
		checkKeysFit(&e, t)
		l.checkCanFail(&e, t)
	case len(t.unknown()) == 0:
		t.fail("an expect takes exactly one of %s", strings.Join(keys, ", "))
	}
	l.expects = append(l.expects, e)
}

func (l *loader) readWho(t *table) (w who) {
	for _, key := range []string{"npc", "tag", "squad"} {
		switch n := t.get(key); {
		case !n.present():
		case w.key != "":
			n.fail("an expect takes only one of npc, tag and squad")
		case key != "npc":
			w = who{key, n.checkedID()}
		default:
			w = who{key, l.refer(bodyKind, n)}
		}
	}
	return w
}

func (l *loader) readExpected(e *expectation, key string, n node) {
	e.key = key
	switch key {
	case "at":
		if e.within == nil {
			e.within = new(defaultWithin)
		}
		e.place = l.expectedPlace(n)
		if l.isOnMesh() {
			e.floor = new(storeyAround(l.config.Level, e.place, *e.within))
		}
	case "near":
		e.text = l.refer(bodyKind, n)
	case "memory", "fact":
		if n.table().values != nil {
			e.pattern = n.data()
		}
	default:
		e.text = n.text()
	}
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

// checkKeysFit refuses a key that would be ignored.
func checkKeysFit(e *expectation, t *table) {
	isEvent := slices.Contains(eventKeys, e.key)
	for _, rule := range []struct {
		key     string
		fits    bool
		problem string
	}{
		{"name", e.key == "event", `"name" goes with "event"; "npc" says who`},
		{"outcome", e.key == "event", `"outcome" goes with "event"`},
		{"data", e.key == "event" || e.key == "emit", `"data" goes with "emit" or "event"`},
		{"count", isEvent || e.key == "state", `"count" goes with an event, or with "state" for how often it is entered`},
		{"count", !e.never && !e.always, `"count" cannot go with "never" or "always"`},
		{"always", !e.always || !isEvent, `"always" goes with one of ` + strings.Join(conditionKeys, ", ")},
		{"always", !e.always || !e.never, `an expect takes only one of "always" and "never"`},
	} {
		if n := t.get(rule.key); n.present() && !rule.fits {
			n.fail("%s", rule.problem)
		}
	}
}

// isAboutEvents is false for one that looks at the bodies on each tick.
func (e *expectation) isAboutEvents() bool {
	return e.count != nil || slices.Contains(eventKeys, e.key)
}

// isNegative reports whether it passes when nothing happens.
func (e *expectation) isNegative() bool { return e.never || e.count != nil && *e.count == 0 }

func (e *expectation) String() string {
	verb, times := "to", ""
	switch {
	case e.never:
		verb = "never to"
	case e.always:
		verb = "always to"
	case e.count != nil:
		times = " exactly " + timesOf(*e.count)
	}
	span := fmt.Sprintf("by %g s", e.by)
	if e.after > 0 || e.always {
		span = fmt.Sprintf("between %g s and %g s", e.after, e.by)
	}
	return fmt.Sprintf("%s %s %s%s %s", e.subject(), verb, e.predicate(), times, span)
}

func timesOf(count int) string {
	if count == 1 {
		return "once"
	}
	return fmt.Sprintf("%d times", count)
}

func (e *expectation) subject() string {
	subject := "some NPC"
	switch {
	case e.who.key == "npc":
		return e.who.name
	case e.never || e.always:
		subject = "every NPC"
	case e.count != nil:
		subject = "the NPCs"
	}
	if e.who.isGroup() {
		subject += fmt.Sprintf(" with the %s %q", e.who.key, e.who.name)
	}
	return subject
}

func (e *expectation) predicate() string {
	what := fmt.Sprintf("%s %q", e.key, e.text)
	switch e.key {
	case "state":
		if e.count != nil {
			return "enter the " + what
		}
		return "be in " + what
	case "at":
		what = fmt.Sprintf("be within %g m of (%g, %g)", *e.within, e.place.X, e.place.Z)
		if e.floor != nil {
			what += fmt.Sprintf(" on the floor at height %.1f", e.floor.height)
		}
		return what
	case "near":
		if e.within == nil {
			return "be beside " + e.text
		}
		return fmt.Sprintf("be within %g m of %s", *e.within, e.text)
	case "memory", "fact":
		return fmt.Sprintf("have the %s %s", e.key, brief(e.pattern))
	case "event":
		what = "have the " + what
	}
	if e.name != "" {
		what += fmt.Sprintf(" of %q", e.name)
	}
	if e.outcome != "" {
		what += " (" + e.outcome + ")"
	}
	if !e.pattern.IsNil() {
		what += " with " + brief(e.pattern)
	}
	return what
}
