package reach

import (
	"maps"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/trial"
)

// slot is a place in some data: a key for each table on the way, and "" for a list's first item.
type slot []string

func (s slot) in(data abi.Value) abi.Value {
	for _, key := range s {
		if key == "" {
			data = data.Index(0)
		} else {
			data = data.Get(key)
		}
	}
	return data
}

// set returns the data with another value in the slot. Nil leaves it out.
func (s slot) set(data, value abi.Value) abi.Value {
	switch {
	case len(s) == 0:
		return value
	case s[0] != "":
		fields := maps.Collect(data.Fields())
		fields[s[0]] = s[1:].set(data.Get(s[0]), value)
		return abi.Table(fields)
	}
	var items []abi.Value
	if first := s[1:].set(data.Index(0), value); !first.IsNil() {
		items = append(items, first)
	}
	for i := 1; i < data.Len(); i++ {
		items = append(items, data.Index(i))
	}
	return abi.List(items...)
}

func (s slot) child(key string) slot { return append(slices.Clip(s), key) }

func (s slot) mark() (m mark) {
	for _, key := range s {
		m = m.withText(key)
	}
	return m
}

// slotsOf lists the outermost slots of some data, itself first.
func slotsOf(data abi.Value) []slot {
	const deepest, most = 3, 16
	slots := []slot{nil}
	for i := 0; i < len(slots) && len(slots[i]) < deepest && len(slots) < most; i++ {
		value := slots[i].in(data)
		if value.Kind() == abi.ListKind && value.Len() > 0 {
			slots = append(slots, slots[i].child(""))
		}
		for key := range value.Fields() {
			if key != "" {
				slots = append(slots, slots[i].child(key))
			}
		}
	}
	return slots[:min(len(slots), most)]
}

// study is the search for one topic's data, in one company.
type study struct {
	*listener
	topic   *topic
	company company
}

// studyData grows each payload that goes a way which none has been grown from.
func (l *listener) studyData(t *topic, c company) {
	s := study{l, t, c}
	for i := 0; i < len(t.payloads) && !l.isSpent(); i++ {
		data := t.payloads[i]
		o := s.send(data)
		t.known[o.way] = true
		key := o.way.with(uint64(i))
		if t.grown[key] || t.kind == abi.Heard {
			continue
		}
		s.vary(data, o)
		t.grown[key] = !l.isSpent() // or else a later study takes it up
	}
}

func (s study) send(data abi.Value) outcome {
	return s.rehearse(s.topic.kind, s.topic.name, data, s.company, nil)
}

// keep adds a payload, unless what it shows is known.
func (s study) keep(data abi.Value, shows mark) {
	t := s.topic
	if t.known[shows] || len(t.payloads) == mostPayloads || s.isSpent() || data.Check() != nil {
		return
	}
	t.known[shows] = true
	if !slices.ContainsFunc(t.payloads, data.Equal) {
		t.payloads = append(t.payloads, data)
	}
}

// vary changes one thing at a time: a value's type, a string for one that the plugin may know, or one more key.
func (s study) vary(data abi.Value, usual outcome) {
	for _, at := range slotsOf(data) {
		// A point's height is for the host, and it is enough to check x and z.
		if len(at) > 0 && at[len(at)-1] == "y" && !slices.Contains(s.words, "y") {
			continue
		}
		old := at.in(data)
		for _, value := range append([]abi.Value{{}}, s.values...) {
			s.tryValue(data, at, value, usual)
		}
		// Seeking words is the dear part, and what comes of it depends on little but the way that the call goes.
		sought := usual.way.with(uint64(at.mark())).with(uint64(old.Kind()))
		if !s.search.isScript() {
			sought = sought.withShape(data, shapeDepth)
		}
		isOpened := old.Kind() == abi.TableKind && s.mayLookInto(data, at, usual)
		if isOpened {
			sought = sought.with(1)
		}
		if s.topic.grown[sought] {
			continue
		}
		switch old.Kind() {
		case abi.StringKind:
			s.seekValues(data, at)
		case abi.TableKind:
			if silent := s.seekKeys(data, at); isOpened {
				s.seekPairs(data, at, silent)
			}
		}
		s.topic.grown[sought] = !s.isSpent()
	}
}

// mayLookInto reports whether the plugin may read a table's keys. Compiled code does not show that, so it is a guess there.
func (s study) mayLookInto(data abi.Value, at slot, usual outcome) bool {
	if !s.search.isScript() {
		return s.topic.name != nonsense && len(at) == 0 && data.Len() == 0
	}
	return s.send(at.set(data, abi.Bool(true))).way != usual.way
}

func (s study) tryValue(data abi.Value, at slot, value abi.Value, usual outcome) {
	changed := at.set(data, value)
	o := s.send(changed)
	s.keep(changed, o.way)
	// The plugin may read on in a table or a string, or keep the value for later.
	isUsed := len(at) > 0 || o.way != usual.way || o.work != usual.work
	isOpen := value.Kind() == abi.TableKind && value.Len() == 0 || value.Text() == nonsense
	// Such guesses leave room for what does go another way.
	if len(s.topic.payloads) < mostPayloads/2 && (isOpen || isUsed && len(at) <= 1 && value.Kind() <= abi.NumberKind) {
		s.keep(changed, at.mark().with(uint64(value.Kind())))
	}
}

// differs reports whether the plugin knows a word, and if so returns the data that has it.
func (s study) differs(word string, build func(string) abi.Value) (abi.Value, outcome, bool) {
	data := build(word)
	o := s.send(data)
	isAlike := func(other string) bool { return o == s.send(build(other)) }
	// In compiled code a key's place among the others shows in the work too.
	isKnown := !isAlike(twin(word)) && (s.search.isScript() || !slices.ContainsFunc(neighbours(word), isAlike))
	return data, o, isKnown && !s.isSpent()
}

func (s study) seekValues(data abi.Value, at slot) {
	for _, word := range s.likeliest() {
		known, o, differs := s.differs(word, func(w string) abi.Value { return at.set(data, abi.String(w)) })
		if differs {
			s.keep(known, o.way.with(uint64(at.mark())).withText(word))
		}
	}
}

// seekKeys adds each key that the plugin reads, with a value of the first type that it takes any notice of.
// It returns the words that made no difference.
func (s study) seekKeys(data abi.Value, at slot) (silent []string) {
	const mostKeys = 12
	tries := []abi.Value{abi.Number(1), abi.String(nonsense), abi.Table(nil), abi.Bool(true)}
	if !s.search.isScript() {
		tries = tries[:2] // finding a key shows in its work, unless that happens to match the work of missing it
	}
	all := data
	for _, word := range s.likeliest() {
		if strings.Contains(word, " ") {
			continue
		}
		for _, value := range tries {
			if !at.in(data).Get(word).IsNil() || at.in(all).Len() >= mostKeys || s.isSpent() {
				break
			}
			known, o, differs := s.differs(word, func(w string) abi.Value { return at.child(w).set(data, value) })
			if differs {
				s.keep(known, o.way.with(uint64(at.child(word).mark())))
				all = at.child(word).set(all, value)
				break
			}
		}
		if at.in(all).Get(word).IsNil() {
			silent = append(silent, word)
		}
	}
	s.keep(all, s.send(all).way.withShape(all, shapeDepth))
	return silent
}

// seekPairs finds a key that shows only with the right value, as in data.kind == "wolf". It gives
// each value to all the keys at once, and halves them if that makes a difference.
func (s study) seekPairs(data abi.Value, at slot, keys []string) {
	const mostKeys, effortOfAKey = 64, 0.3
	keys = keys[:min(len(keys), mostKeys)]
	build := func(keys []string, value abi.Value) abi.Value {
		s.spend(trial.Effort(float64(effortOfAKey * float64(len(keys)))))
		fields := maps.Collect(at.in(data).Fields())
		for _, key := range keys {
			fields[key] = value
		}
		return at.set(data, abi.Table(fields))
	}
	usual := s.send(data).way
	shows := func(keys []string, value abi.Value) bool {
		o := s.send(build(keys, value))
		if s.search.isScript() {
			return o.way != usual
		}
		return o != s.send(build(keys, abi.String(twin(value.Text()))))
	}
	for _, value := range s.pairValues() {
		if len(keys) == 0 || s.isSpent() || !shows(keys, value) {
			continue
		}
		some := keys
		for len(some) > 1 {
			half := len(some) / 2
			if shows(some[:half], value) {
				some = some[:half]
			} else {
				some = some[half:]
			}
		}
		if found := build(some, value); shows(some, value) {
			s.keep(found, s.send(found).way.withText(some[0]))
		}
	}
}

// pairValues has only words for compiled code, where it takes a twin to see a difference.
func (s study) pairValues() (values []abi.Value) {
	mostValues := 40
	if s.search.isScript() {
		mostValues, values = 120, []abi.Value{abi.Bool(false)}
		for _, number := range s.numbers {
			values = append(values, abi.Number(number))
		}
	}
	for _, word := range s.words[:min(len(s.words), mostValues)] {
		values = append(values, abi.String(word))
	}
	return values
}
