package reach

import (
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/spy"
	"github.com/npchost/npchost/host"
)

// A fact that is set shows only when something reads it. So wherever new code reads or watches one,
// the way there is played again with each value that the plugin may tell apart.

// holder is whose a fact is.
type holder uint8

const (
	theWorld holder = iota + 1
	itself
	thePlayers
	theOthers
)

type fact struct {
	key   string
	whose holder
}

// factSite is a way to code that reads or watches a fact.
type factSite struct {
	fact
	from *node
	// steps ends with the one in which the code ran, in a call of this NPC.
	steps     []step
	npc       int
	isWatched bool
}

type factSites struct {
	known   map[mark]bool
	pending []factSite
	watched []fact
}

const mostFactSites = 64

func factMove(f fact, value abi.Value) *move {
	whose := [...]string{theWorld: "the world", itself: theNPC, thePlayers: "each player", theOthers: "each NPC but " + theNPC}[f.whose]
	m := &move{about: fmt.Sprintf("The fact %q of %s becomes %.120s", f.key, whose, value), settle: rate, sets: f, value: value}
	if value.IsNil() {
		m.about = fmt.Sprintf("The fact %q of %s is taken away", f.key, whose)
	}
	m.make = func(st *stage, npc int) {
		var inputs []host.Input
		for _, name := range st.holders(f.whose, npc) {
			inputs = append(inputs, host.SetFact{Key: f.key, Value: value, Of: name})
		}
		st.tick(inputs...)
	}
	return m
}

func (st *stage) holders(whose holder, npc int) (names []string) {
	own := st.cast.npcs[npc].Name
	switch whose {
	case theWorld:
		return []string{""}
	case itself:
		return []string{own}
	}
	for body := range st.world.Bodies() {
		if body.Player == (whose == thePlayers) && body.Name != own {
			names = append(names, body.Name)
		}
	}
	return names
}

func (st *stage) holderOf(id abi.EntityID, call *spy.Call) holder {
	isPlayer := func(p host.Player) bool { return st.entity(p.Name, abi.Entity{}).ID == id }
	switch {
	case id == 0:
		return theWorld
	case id == call.Self.ID:
		return itself
	case slices.ContainsFunc(st.cast.players[:], isPlayer):
		return thePlayers
	}
	return theOthers
}

// noteFactSites takes in a call that has run something new.
func (st *stage) noteFactSites(call *spy.Call, npc int) {
	event := call.Event
	place := mark(0).with(uint64(event.State)).with(uint64(event.Kind)).withText(event.Name)
	for _, act := range call.Acts {
		if act.Verb == spy.AskFact || act.Verb == spy.WatchFact {
			st.noteFactSite(factSite{fact: fact{act.Name, st.holderOf(act.Of, call)}, npc: npc, isWatched: act.Verb == spy.WatchFact}, place)
		}
	}
	// A watch may outlive its state, and a handler may wait for a second change.
	if event.Kind != abi.Enter && event.Kind != abi.Changed || !st.manifest.States[event.State].Handles.Has(abi.Changed) {
		return
	}
	for _, watched := range st.facts.watched {
		st.noteFactSite(factSite{fact: watched, npc: npc, isWatched: true}, place)
	}
}

// noteFactSite counts a place anew when other facts have been set, since code may need several at once.
func (st *stage) noteFactSite(site factSite, place mark) {
	sites, others := &st.facts, mark(0)
	if site.isWatched && !slices.Contains(sites.watched, site.fact) {
		sites.watched = append(sites.watched, site.fact)
	}
	for _, s := range st.steps {
		if s.madeUp && s.sets != site.fact {
			others |= mark(0).withText(s.sets.key) * mark(s.sets.whose)
		}
	}
	place = place.withText(site.key).with(uint64(site.whose)).with(uint64(others))
	if site.isWatched {
		place = place.with(1)
	}
	if sites.known[place] || len(sites.known) == mostFactSites || abi.CheckName(site.key) != nil {
		return
	}
	site.from, site.steps = st.from, slices.Clone(st.steps[len(st.from.steps):])
	sites.known[place], sites.pending = true, append(sites.pending, site)
}

// varyNextFact plays the way to one site with each value, and reports whether there was a site.
func (s *search) varyNextFact() bool {
	if len(s.facts.pending) == 0 {
		return false
	}
	site := s.facts.pending[0]
	s.facts.pending = s.facts.pending[1:]
	for _, value := range append([]abi.Value{{}}, s.listener.values...) {
		s.tryFact(site, value)
	}
	const mostWords = 60
	if takesNoText := s.tryFact(site, abi.String(twin(nonsense))); !takesNoText {
		for _, word := range s.listener.words[:min(len(s.listener.words), mostWords)] {
			s.tryFact(site, abi.String(word))
		}
	}
	return true
}

func (s *search) tryFact(site factSite, value abi.Value) (hasFaulted bool) {
	m, nodes := factMove(site.fact, value), len(s.nodes)
	m.madeUp = true
	steps, last := slices.Clone(site.steps), len(site.steps)-1
	set := step{move: m, npc: site.npc}
	if site.isWatched {
		steps = append(steps, m.on(site.npc))
	} else {
		steps[last].ticks += rate
		steps = slices.Insert(steps, last, set)
	}
	hasFaulted = s.try(site.from, steps, false)
	if len(s.nodes) > nodes {
		s.madeUp = append(s.madeUp, m)
	}
	return hasFaulted
}
