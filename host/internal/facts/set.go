package facts

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi"
)

// Fact is a key and its value, which is never nil.
type Fact struct {
	Key   string
	Value abi.Value
	// ByPlugin means that a plugin set it last, so that it counts toward the plugins' limit.
	ByPlugin bool
}

// Set is the facts of the world or of one body, sorted by key.
type Set []Fact

// SetOf returns the fields of a table as facts that the game has set.
func SetOf(table abi.Value) Set {
	var set Set
	for key, value := range table.Fields() {
		set = append(set, Fact{Key: key, Value: value})
	}
	return set
}

func (s Set) place(key string) (int, bool) {
	return slices.BinarySearchFunc(s, key, func(f Fact, key string) int { return cmp.Compare(f.Key, key) })
}

// Find returns the fact with a key. Its value is nil if there is none.
func (s Set) Find(key string) Fact {
	if place, found := s.place(key); found {
		return s[place]
	}
	return Fact{Key: key}
}

// Table returns the facts as plain data, or nil if there are none.
func (s Set) Table() abi.Value {
	if len(s) == 0 {
		return abi.Value{}
	}
	fields := make(map[string]abi.Value, len(s))
	for _, fact := range s {
		fields[fact.Key] = fact.Value
	}
	return abi.Table(fields)
}

// put sets a fact, or for a nil value takes it away.
func (s Set) put(fact Fact) Set {
	switch place, found := s.place(fact.Key); {
	case found && fact.Value.IsNil():
		return slices.Delete(s, place, place+1)
	case found:
		s[place] = fact
	case !fact.Value.IsNil():
		return slices.Insert(s, place, fact)
	}
	return s
}

// valueBytes is about what each value takes in memory, beside its text.
const valueBytes = 64

// Weight returns the bytes that a fact counts as toward the plugins' limit.
func (f Fact) Weight() int {
	if !f.ByPlugin || f.Value.IsNil() {
		return 0
	}
	return len(f.Key) + weightOf(f.Value)
}

func weightOf(value abi.Value) int {
	weight := valueBytes + len(value.Text())
	for key := range value.Fields() {
		weight += len(key)
	}
	for i := range value.Len() {
		weight += weightOf(value.Index(i))
	}
	return weight
}

// holder is a set with its totals.
type holder struct {
	facts Set
	// weight is that of the plugins' facts, and given counts the game's.
	weight, given int
}

func (h *holder) count(fact Fact, sign int) {
	h.weight += sign * fact.Weight()
	if !fact.ByPlugin && !fact.Value.IsNil() {
		h.given += sign
	}
}

// put reports whether the fact has changed.
func (h *holder) put(fact Fact) bool {
	old := h.facts.Find(fact.Key)
	if old.Value.Equal(fact.Value) {
		return false
	}
	h.count(old, -1)
	h.count(fact, 1)
	h.facts = h.facts.put(fact)
	return true
}
