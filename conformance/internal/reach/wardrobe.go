package reach

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/spy"
	"github.com/npchost/npchost/host"
)

// cast is who is in a world, as a scene's author could have it.
type cast struct {
	config host.Config
	// npcs is the part of the config's that have the plugin.
	npcs    []host.NPC
	players [2]host.Player
	about   string
	// isMadeUp means that it has something which only a scene could give rightly.
	isMadeUp bool
	// origin, if not nil, is where another version was saved.
	origin *node
}

// change is one way in which a cast may differ from the plain one.
type change struct {
	about string
	apply func(*cast)
}

// part is which of the NPCs a change is for.
type part struct {
	about    string
	from, to int
}

// parts has a leader, its followers, and all alike.
var parts = []part{{"The first NPC has", 0, 1}, {"All NPCs but the first have", 1, scenario.ReachNPCs}, {"All NPCs have", 0, scenario.ReachNPCs}}

// wardrobe makes casts from what a plugin declares, and from what it is seen to ask for.
type wardrobe struct {
	*search
	*vocabulary
	plain   *cast
	changes []change
	// markers are in each new cast, and untried holds the changes that have yet to be toured.
	markers, untried []change
	learnt           map[spy.Verb][]string
}

func newWardrobe(s *search, words *vocabulary) *wardrobe {
	w := &wardrobe{search: s, vocabulary: words, learnt: map[spy.Verb][]string{}}
	w.plain = w.dress()
	return w
}

func (w *wardrobe) dress(changes ...change) *cast {
	c := &cast{config: w.World, players: [2]host.Player{{Name: "hero", Facts: w.Facts.Players}, {Name: "rogue", Facts: w.Facts.Players}}}
	c.config.NPCs, c.config.Markers = slices.Clone(c.config.NPCs), slices.Clone(c.config.Markers)
	c.npcs = c.config.NPCs[:scenario.ReachNPCs]
	var told []string
	for _, ch := range changes {
		if !slices.Contains(told, ch.about) {
			told = append(told, ch.about)
			ch.apply(c)
		}
	}
	c.about = strings.Join(told, " ")
	return c
}

// inherit returns the cast in which this version goes on from another's save.
func (w *wardrobe) inherit(origin *node) *cast {
	c := *origin.cast
	c.origin, c.config.Markers = origin, slices.Clone(c.config.Markers)
	for _, marker := range w.World.Markers {
		c.config.Markers = scenario.WithMarker(c.config.Markers, marker.Kind, marker.ID)
	}
	return &c
}

// next returns a cast that has not been tried, or nil.
func (w *wardrobe) next() *cast {
	if len(w.untried) == 0 || len(w.From) > 0 {
		return nil
	}
	ch := w.untried[0]
	w.untried = w.untried[1:]
	return w.dress(append(slices.Clone(w.markers), ch)...)
}

func (w *wardrobe) byChance() *cast {
	changes := slices.Clone(w.markers)
	for range 1 + w.random.IntN(3) {
		changes = append(changes, w.changes[w.random.IntN(len(w.changes))])
	}
	return w.dress(changes...)
}

func (w *wardrobe) offer(to *[]change, apply func(*cast), format string, args ...any) {
	const mostChanges = 150
	if len(*to) < mostChanges {
		ch := change{fmt.Sprintf(format, args...), apply}
		*to, w.untried = append(*to, ch), append(w.untried, ch)
	}
}

// study finds the changes that can be told from the manifest, and from sweeps of the handlers.
func (w *wardrobe) study() {
	const kin = "kin"
	w.offer(&w.changes, func(c *cast) { c.tag(kin, parts[2], true) }, "The NPCs notice each other.")
	for _, param := range w.manifest.Params {
		for _, value := range w.valuesFor(param) {
			for _, p := range parts {
				w.offer(&w.changes, func(c *cast) { c.give(param, value, p) }, "%s %s = %.60s.", p.about, param.Name, value)
			}
		}
	}
	for _, name := range w.knownWords(func(word string) sweeping { return w.sweep(word, "hero", w.plain.npcs[0].Params) }) {
		w.offerName(name)
	}
	for _, name := range w.knownWords(func(word string) sweeping { return w.sweep("ada", word, w.plain.npcs[0].Params) }) {
		w.offer(&w.changes, func(c *cast) { c.players[hero].Name = name }, "The player is called %q.", name)
		w.offerName(name)
	}
}

func (w *wardrobe) offerName(name string) {
	w.offer(&w.changes, func(c *cast) { c.npcs[0].Name = name }, "The first NPC is called %q.", name)
}

// valuesFor returns other values that a parameter takes, and that an author could mean.
func (w *wardrobe) valuesFor(param abi.Param) (values []abi.Value) {
	if !w.Given.Get(param.Name).IsNil() {
		return nil
	}
	usual := w.plain.npcs[0].Params
	// Both have the first NPC's name, which shows a parameter that names either.
	sweep := func(value abi.Value) sweeping { return w.sweep("ada", "ada", withField(usual, param.Name, value)) }
	candidates := scenario.Alternatives(param, w.numbers)
	switch {
	case param.Type == abi.StringParam && len(param.Choices) == 0 && !strings.Contains(param.Default.Text(), " "):
		for _, word := range w.knownWords(func(word string) sweeping { return sweep(abi.String(word)) }) {
			candidates = append(candidates, abi.String(word))
		}
		if slices.Contains(sweep(abi.String(nonsense)).addressees, nonsense) {
			candidates = append(candidates, abi.String(w.plain.npcs[0].Name))
		}
	case param.Type == abi.NumberParam || param.Type == abi.IntegerParam:
		candidates = w.openers(candidates, sweep)
	}
	current := usual.Get(param.Name)
	if current.IsNil() {
		current = param.Default
	}
	for _, value := range candidates {
		if scenario.Accepts(param, value) == nil && !value.Equal(current) && !slices.ContainsFunc(values, value.Equal) {
			values = append(values, value)
		}
	}
	return values
}

// openers returns the numbers that make more code run. One that only breaks what ran, as a
// least above a most does, is a scene's mistake and no role.
func (w *wardrobe) openers(numbers []abi.Value, sweep func(abi.Value) sweeping) (found []abi.Value) {
	const most = 3
	usual := sweep(abi.Value{})
	ways, ran := []mark{usual.way}, usual.ran
	for _, number := range numbers {
		if len(found) == most || w.rehearsal.effort > w.allowed(mostSweeping) {
			break
		}
		o := sweep(number)
		opens := !w.isScript() && !slices.Contains(ways, o.way)
		for block, hasRun := range o.ran {
			opens = opens || hasRun && !ran[block]
			ran[block] = ran[block] || hasRun
		}
		if opens {
			found, ways = append(found, number), append(ways, o.way)
		}
	}
	return found
}

// mostSweeping leaves most of the rehearsals' effort for names and data.
const mostSweeping = mostRehearsing / 4

func (w *wardrobe) sweep(self, other string, given abi.Value) sweeping {
	first := w.plain.npcs[0]
	m := newMind(host.Body{ID: 1, Name: self, Position: first.At}, w.plain.config.Markers, 1)
	m.facts = w.Facts
	var err error
	if m.params, err = w.manifest.Bind(given); err != nil {
		return sweeping{ran: make([]bool, len(w.Survey.Blocks))}
	}
	return w.rehearsal.sweep(m, other)
}

// knownWords returns those that send the plugin another way than nonsense does. Any other
// word would only show how it refuses a scene's mistake.
func (w *wardrobe) knownWords(sweep func(word string) sweeping) (known []string) {
	const mostKnown, mostTried = 6, 120
	unknown := sweep(nonsense).way
	for _, word := range append([]string{w.plain.npcs[0].Name}, w.words[:min(len(w.words), mostTried)]...) {
		if len(known) == mostKnown || w.rehearsal.effort > w.allowed(mostSweeping) {
			break
		}
		if way := sweep(word).way; way != unknown && way != sweep(twin(word)).way {
			known = append(known, word)
		}
	}
	return known
}

// learn adds casts that have the tag, marker, name or squad which a handler has asked for.
func (w *wardrobe) learn(act spy.Act, madeUp bool) {
	w.learnPlaces(act, madeUp)
	switch {
	case act.Verb == spy.AskMarker && !scenario.IsTaggedPost(act.Name) && w.isNews(spy.AskMarker, act.Name, madeUp):
		if len(scenario.WithMarker(w.plain.config.Markers, act.Marker, act.Name)) > len(w.plain.config.Markers) {
			add := func(c *cast) { c.config.Markers = scenario.WithMarker(c.config.Markers, act.Marker, act.Name) }
			w.offer(&w.markers, add, "The level has the %s %q.", act.Marker, act.Name)
		}
	case act.Verb == spy.AskTag || act.Verb == spy.Watch:
		w.learnTag(act.Name, madeUp)
	case act.Verb != spy.Send:
	case act.To.Kind == abi.ToTag:
		w.learnTag(act.To.Name, madeUp)
	case act.To.Kind == abi.ToName && !w.isInCast(act.To.Name) && w.isNews(spy.Send, act.To.Name, madeUp):
		w.offerName(act.To.Name)
	case act.To.Kind == abi.ToSquad && w.isNews(spy.Send, act.To.Name, madeUp):
		w.offer(&w.changes, func(c *cast) { c.enrol(act.To.Name) }, "The squad is called %q.", act.To.Name)
	}
}

func (w *wardrobe) isInCast(name string) bool {
	return slices.ContainsFunc(w.World.NPCs, func(n host.NPC) bool { return n.Name == name }) ||
		slices.ContainsFunc(w.plain.players[:], func(p host.Player) bool { return p.Name == name })
}

// isNews keeps room for real names, since a made-up one may be only the search's own word come back.
func (w *wardrobe) isNews(verb spy.Verb, name string, madeUp bool) bool {
	const most = 12
	known := w.learnt[verb]
	if slices.Contains(known, name) || name == nonsense || len(known) >= most || madeUp && len(known) >= most/2 || abi.CheckName(name) != nil {
		return false
	}
	w.learnt[verb] = append(known, name)
	return true
}

func (w *wardrobe) learnTag(tag string, madeUp bool) {
	if !w.isNews(spy.AskTag, tag, madeUp) {
		return
	}
	for _, p := range parts {
		w.offer(&w.changes, func(c *cast) { c.tag(tag, p, p.from > 0) }, "%s the tag %q.", p.about, tag)
	}
	w.offer(&w.changes, func(c *cast) { c.players[hero].Tags = append(c.players[hero].Tags, tag) }, "The player has the tag %q.", tag)
}

func (c *cast) tag(tag string, p part, isNoticed bool) {
	for i := range c.npcs {
		n := &c.npcs[i]
		if i >= p.from && i < p.to && !slices.Contains(n.Tags, tag) {
			n.Tags = append(slices.Clip(n.Tags), tag)
		}
		if isNoticed && !slices.Contains(n.Notices, tag) {
			n.Notices = append(slices.Clip(n.Notices), tag)
		}
	}
}

func (c *cast) give(param abi.Param, value abi.Value, p part) {
	for i := p.from; i < p.to; i++ {
		c.npcs[i].Params = withField(c.npcs[i].Params, param.Name, value)
	}
}

func (c *cast) enrol(squad string) {
	for i := range c.config.NPCs {
		c.config.NPCs[i].Squad = squad
	}
}

func withField(table abi.Value, key string, value abi.Value) abi.Value {
	fields := maps.Collect(table.Fields())
	fields[key] = value
	return abi.Table(fields)
}
