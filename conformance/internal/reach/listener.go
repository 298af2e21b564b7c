package reach

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/spy"
)

// listener learns by rehearsal which signals, messages and noises a plugin tells apart, and with what data.
type listener struct {
	*rehearsal
	*vocabulary
	topics []*topic
	// studied holds the ways from which names have been sought, and sent those that have been given a move in a state.
	studied, sent map[mark]bool
	// namesTried is how many of the likeliest words are tried as names.
	namesTried int
}

// topic is a name that the plugin knows, or nonsense.
type topic struct {
	kind abi.EventKind
	name string
	// payloads each made it go another way, or were seen to be sent.
	payloads []abi.Value
	examples int
	// isHandled means that some state has a handler for its kind.
	isHandled bool
	// known holds the ways that it has gone, and grown the payloads and ways that others have been made from.
	known, grown map[mark]bool
}

const (
	mostTopics   = 96
	mostPayloads = 100
	mostExamples = 3
)

var mailKinds = []abi.EventKind{abi.Signal, abi.Message, abi.Heard}

func newListener(r *rehearsal, words *vocabulary) *listener {
	l := &listener{rehearsal: r, vocabulary: words, studied: map[mark]bool{}, sent: map[mark]bool{}, namesTried: firstNames}
	for _, kind := range mailKinds {
		l.know(kind, nonsense, abi.Value{})
	}
	return l
}

func (l *listener) find(kind abi.EventKind, name string) *topic {
	if i := slices.IndexFunc(l.topics, func(t *topic) bool { return t.kind == kind && t.name == name }); i >= 0 {
		return l.topics[i]
	}
	return nil
}

// know adds a topic, or an example of its data.
func (l *listener) know(kind abi.EventKind, name string, data abi.Value) {
	t := l.find(kind, name)
	if t == nil {
		if len(l.topics) == mostTopics || abi.CheckName(name) != nil {
			return
		}
		t = &topic{kind: kind, name: name, payloads: []abi.Value{{}}, known: map[mark]bool{}, grown: map[mark]bool{}}
		l.topics = append(l.topics, t)
	}
	if t.examples == mostExamples {
		return
	}
	shape := mark(0).withShape(data, shapeDepth)
	if !slices.ContainsFunc(t.payloads, func(old abi.Value) bool { return mark(0).withShape(old, shapeDepth) == shape }) {
		t.payloads = append(t.payloads, data)
		t.examples++
	}
}

// learn takes what the plugin sends for what it may also listen for.
func (l *listener) learn(act spy.Act) {
	if act.Verb == spy.Send {
		l.know(abi.Message, act.Name, act.Data)
	}
}

func (l *listener) names() (names []string) {
	for _, t := range l.topics {
		if t.name != nonsense && t.isHandled && !slices.Contains(names, t.name) {
			names = append(names, t.name)
		}
	}
	return names
}

// company is who sends a rehearsed event, and whether everyone has every tag.
type company struct{ isAbsent, isPlayer, hasTags bool }

func companiesOf(kind abi.EventKind) []company {
	if kind == abi.Signal {
		return []company{{isPlayer: true}, {hasTags: true}, {isAbsent: true}}
	}
	return []company{{}, {hasTags: true}}
}

func (l *listener) rehearse(kind abi.EventKind, name string, data abi.Value, c company, shape *mark) outcome {
	event := abi.Event{Kind: kind, Name: name, Data: data, At: l.npc.self.Position, Number: 2}
	switch {
	case c.isPlayer:
		event.Entity = l.npc.player
	case !c.isAbsent && kind != abi.Heard:
		event.Entity = l.npc.peer
	}
	l.npc.hasTags = c.hasTags
	o := l.play(event, shape)
	// Compiled code has no blocks to tell one state's handler from another's.
	if !l.search.isScript() {
		o.way = o.way.with(uint64(l.npc.state))
	}
	// Nor does a sequence run any to pass over what it does not wait for.
	if sequence := l.npc.sequence; sequence.Awaits != 0 {
		o.way = o.way.with(uint64(sequence.Awaits)).withText(sequence.Name)
	}
	return o
}

// movesFor returns the made-up moves that would make an NPC do something new.
func (l *listener) movesFor(m *mind) (moves []*move) {
	l.study(m, func(t *topic) { moves = append(moves, l.choose(t)...) })
	return moves
}

// newMovesFor studies everything again, and returns a move for each name or payload that only this mind shows.
func (l *listener) newMovesFor(m *mind) (moves []*move) {
	clear(l.studied)
	known := map[*topic]int{}
	for _, t := range l.topics {
		clear(t.grown)
		known[t] = len(t.payloads)
	}
	l.study(m, func(t *topic) {
		for _, data := range t.payloads[known[t]:] {
			moves = append(moves, madeUpMove(t.kind, t.name, data, sendersOf(t.kind)[0]))
		}
	})
	return moves
}

// study learns what it can of each topic that a mind's state handles, and then passes the topic on.
func (l *listener) study(m *mind, then func(*topic)) {
	state := l.search.manifest.States[m.state]
	handles := state.Handles&^state.Awaits | m.sequence.Awaits
	for _, kind := range mailKinds {
		if m.sequence.Awaits.Has(kind) {
			l.know(kind, m.sequence.Name, abi.Value{})
		}
	}
	l.with(m, func() {
		// Nonsense leads to the other topics.
		for _, t := range l.topics[:len(mailKinds)] {
			if handles.Has(t.kind) {
				l.ration(func() { l.studyTopic(t) })
			}
		}
		l.ration(func() {
			for _, t := range l.topics[len(mailKinds):] {
				if handles.Has(t.kind) {
					l.studyTopic(t)
				}
			}
		})
		for _, t := range l.topics {
			if handles.Has(t.kind) {
				t.isHandled = true
				then(t)
			}
		}
	})
}

func (l *listener) studyTopic(t *topic) {
	for _, c := range companiesOf(t.kind) {
		l.studyData(t, c)
		if t.name == nonsense {
			l.studyNames(t, c)
		}
	}
}

// studyNames tries each word with no data, and with the data that nonsense got furthest with.
func (l *listener) studyNames(t *topic, c company) {
	var furthest abi.Value
	var most int64
	for _, data := range t.payloads {
		if o := l.rehearse(t.kind, nonsense, data, c, nil); !o.faulted && o.work > most {
			furthest, most = data, o.work
		}
	}
	for _, data := range []abi.Value{{}, furthest} {
		unknown := l.rehearse(t.kind, nonsense, data, c, nil)
		if l.studied[unknown.way.with(uint64(t.kind))] {
			continue
		}
		for _, word := range l.words[:min(len(l.words), l.namesTried)] {
			if l.find(t.kind, word) != nil {
				continue
			}
			o := l.rehearse(t.kind, word, data, c, nil)
			if l.isSpent() {
				return
			}
			isOwnWay := o.way != unknown.way && (!o.faulted || !unknown.faulted)
			if isOwnWay && !l.studied[o.way] || o != unknown && o != l.rehearse(t.kind, twin(word), data, c, nil) {
				l.studied[o.way] = true
				l.know(t.kind, word, data)
			}
		}
		l.studied[unknown.way.with(uint64(t.kind))] = true
	}
}

// choose returns a move from each sender for each payload that goes a way which is new in this state.
func (l *listener) choose(t *topic) (moves []*move) {
	for _, data := range t.payloads {
		key := mark(0).withText(t.name).with(uint64(t.kind)).with(uint64(l.npc.state))
		var shape mark
		var usual outcome
		for i, c := range companiesOf(t.kind) {
			o := l.rehearse(t.kind, t.name, data, c, &shape)
			key = key.with(uint64(o.way))
			if i == 0 {
				usual = o
				key = key.with(uint64(l.detail(t, data, o, shape)))
			}
		}
		if l.sent[key] {
			continue
		}
		l.sent[key] = true
		for i, from := range sendersOf(t.kind) {
			m := madeUpMove(t.kind, t.name, data, from)
			m.repeats = i == 0 && !usual.faulted
			moves = append(moves, m)
		}
		// Small blows would not wear down a large health in time.
		if larger := enlarged(data); !usual.faulted && t.name != nonsense && !larger.Equal(data) && larger.Check() == nil {
			m := madeUpMove(t.kind, t.name, larger, sendersOf(t.kind)[0])
			m.repeats = true
			moves = append(moves, m)
		}
	}
	return moves
}

// enlarged returns some data with a large number in place of each that it has.
func enlarged(data abi.Value) abi.Value {
	for _, at := range slotsOf(data) {
		if at.in(data).Kind() == abi.NumberKind {
			data = at.set(data, abi.Number(largeNumber))
		}
	}
	return data
}

// detail tells apart payloads that go one way but may still have other effects.
func (l *listener) detail(t *topic, data abi.Value, o outcome, shape mark) mark {
	var plain mark
	l.rehearse(t.kind, nonsense, abi.Value{}, company{isAbsent: true}, &plain)
	switch {
	case l.isSpent() || !l.search.isScript() && t.name != nonsense:
		return mark(0).withText(data.String())
	case shape != plain && !o.faulted:
		return mark(0).withShape(data, shapeDepth)
	}
	return 0
}
