package scene

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
)

// topicKey is an expectation's key, and for "event" the kind if the expectation asks more than that.
type topicKey struct{ key, kind string }

// topic is one cast's events of one sort. An event is looked up among its tallies, and
// never compared with each.
type topic struct {
	tallies map[match][]*tally
	// shapes holds one pattern of each shape, and lengths those of the texts to find inside an event's.
	shapes  map[string]abi.Value
	lengths []int
	// latest holds the last few events, for a span that is yet to begin.
	latest []host.Event
	// noting holds the trials that still list what happens.
	noting []*trial
}

// match is what an event must have. An empty name, target, outcome or shape accepts any.
type match struct{ text, name, target, outcome, shape, data string }

// tally counts the events that some trials look for.
type tally struct {
	count, lastEvent int
	// waiting holds the trials that still list them.
	waiting []*trial
}

// eventTrial is the part of a trial that follows events.
type eventTrial struct {
	topic *topic
	tally *tally
	// before is the tally as the span began, and times what the span added.
	before, times int
	occasions     []string
}

func isAboutText(key string) bool { return key == "say" || key == "log" || key == "prompt" }

func (t *trial) subscribe() {
	if !t.isAboutEvents() && t.key != "state" {
		return
	}
	key := topicKey{key: t.key}
	if t.key == "event" && (t.name != "" || t.outcome != "" || !t.pattern.IsNil()) {
		key.kind = t.text
	}
	if t.cast.topics[key] == nil {
		t.cast.topics[key] = &topic{tallies: map[match][]*tally{}, shapes: map[string]abi.Value{}}
	}
	t.topic = t.cast.topics[key]
	if t.isAboutEvents() {
		t.tally = t.topic.tallyFor(t.expectation)
	}
}

func (p *topic) tallyFor(e *expectation) *tally {
	m := match{text: e.text, name: e.name, outcome: e.outcome, shape: shapeOf(e.pattern), data: project(e.pattern, e.pattern).String()}
	if known := p.tallies[m]; known != nil {
		return known[0]
	}
	made := &tally{}
	p.tallies[m], p.shapes[m.shape] = []*tally{made}, e.pattern
	if e.name != "" {
		m.name, m.target = "", diag.Fold(e.name)
		p.tallies[m] = append(p.tallies[m], made)
	}
	if isAboutText(e.key) && !slices.Contains(p.lengths, len(e.text)) {
		p.lengths = append(p.lengths, len(e.text))
	}
	return made
}

// listen begins the trial's span.
func (t *trial) listen() {
	if t.topic == nil {
		return
	}
	for i := range t.topic.latest {
		t.note(&t.topic.latest[i])
	}
	t.topic.noting = append(t.topic.noting, t)
	if t.tally != nil {
		t.before = t.tally.count
		t.tally.waiting = append(t.tally.waiting, t)
	}
}

func (t *trial) stopCounting() {
	if t.tally != nil {
		t.times = t.tally.count - t.before
	}
}

func (j *judge) observeEvent(event *host.Event) {
	if event.NPC == "" && event.Kind != host.EventDoor && event.Kind != host.EventLocked {
		return
	}
	j.eventsSeen++
	j.casts[who{}].observeEvent(event, j.eventsSeen)
	j.casts[who{"npc", diag.Fold(event.NPC)}].observeEvent(event, j.eventsSeen)
	for _, group := range j.groupsOf[event.NPC] {
		group.observeEvent(event, j.eventsSeen)
	}
}

func (c *cast) observeEvent(event *host.Event, number int) {
	if c == nil {
		return
	}
	kind := string(event.Kind)
	c.topics[topicKey{key: kind}].observe(event, event.State+event.Name+event.Text, number)
	if event.Kind != host.EventState {
		c.topics[topicKey{key: "event"}].observe(event, kind, number)
		c.topics[topicKey{"event", kind}].observe(event, kind, number)
	}
}

func (p *topic) observe(event *host.Event, text string, number int) {
	if p == nil {
		return
	}
	const mostBeforeSpan = 3
	if len(p.latest) == mostBeforeSpan {
		p.latest = slices.Delete(p.latest, 0, 1)
	}
	p.latest = append(p.latest, *event)
	for _, t := range p.noting {
		t.note(event)
	}
	p.noting = slices.DeleteFunc(p.noting, func(t *trial) bool { return len(t.instead) >= mostNotes })

	for shape, pattern := range p.shapes {
		m := match{text: text, shape: shape, data: project(event.Data, pattern).String()}
		p.count(m, event, number)
		for _, length := range p.lengths {
			isWithdrawal := length == 0 && event.Kind == host.EventPrompt // which only "" matches
			for from := 0; from+length <= len(text) && !isWithdrawal; from++ {
				m.text = text[from : from+length]
				p.count(m, event, number)
			}
		}
	}
}

// count adds an event to the tallies that ask for its text and data, and for none or one of its names.
func (p *topic) count(m match, event *host.Event, number int) {
	outcome := outcomeOf(event)
	for _, names := range [...][2]string{{}, {event.Name}, {event.Reason}, {outcome}, {"", diag.Fold(event.Target)}} {
		m.name, m.target = names[0], names[1]
		for _, m.outcome = range [...]string{"", outcome} {
			for _, found := range p.tallies[m] {
				found.add(event, number)
			}
		}
	}
}

func outcomeOf(event *host.Event) string { return cmp.Or(event.Outcome, event.State, event.Reason) }

func (y *tally) add(event *host.Event, number int) {
	if y.lastEvent == number {
		return
	}
	y.lastEvent = number
	y.count++
	y.waiting = slices.DeleteFunc(y.waiting, func(t *trial) bool { return event.Tick > t.last || len(t.occasions) >= mostNotes })
	who := cmp.Or(event.NPC, event.Name)
	for _, t := range y.waiting {
		t.met = cmp.Or(t.met, who+" did "+t.when(event.Tick))
		t.occasions = append(t.occasions, who+" "+t.when(event.Tick))
	}
}

func (t *trial) listOccasions() string {
	list := strings.Join(t.occasions, ", ")
	if more := t.times - len(t.occasions); more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return list
}

func (t *trial) note(event *host.Event) {
	happened := abi.String(event.State + event.Name + event.Text).String()
	if t.key == "event" {
		happened = fmt.Sprintf("%q", event.Kind)
	}
	if name := cmp.Or(event.Name, event.Target); t.name+t.outcome != "" && name != "" {
		happened += fmt.Sprintf(" of %q", name)
	}
	if outcome := outcomeOf(event); t.name+t.outcome != "" && outcome != "" {
		happened += " (" + outcome + ")"
	}
	switch {
	case t.pattern.IsNil():
	case event.Data.IsNil():
		happened += " with no data"
	default:
		happened += " with " + brief(event.Data)
	}
	if t.who.isGroup() {
		happened += " by " + event.NPC
	}
	t.instead = append(t.instead, happened+" "+t.when(event.Tick))
}
