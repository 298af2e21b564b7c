// Package facts holds what the game and the plugins say of the world and of each body, and
// works out who is to be told of a change.
package facts

import (
	"slices"

	"github.com/npchost/npchost/host/internal/bodies"
)

// World stands in place of a slot for the world's own facts.
const World bodies.Slot = -1

// Most is how many facts the game may give the world, or one body.
const Most = 4096

// All is the shared key that stands for every key.
const All = "*"

// sheet is all that this part knows of one body.
type sheet struct {
	holder
	watches []watch
	// isListed means that it is among those that the next Collect looks at.
	isListed bool
}

// Facts is the facts of a world and of its bodies.
type Facts struct {
	bodies *bodies.Table
	world  holder
	shared []string             // sorted
	sheets bodies.Sparse[sheet] // nil for one that has never had a fact or a watch

	// The rest only makes ticks fast, and may change no result.
	watchers map[string]*watchers // of the world's facts
	changed  []*watchers
	listed   []*bodies.Body
	due      []bodies.Slot
	encoded  []byte
}

// New returns the facts for a table that is still empty.
func New(table *bodies.Table) *Facts {
	f := &Facts{bodies: table, watchers: map[string]*watchers{}}
	table.Attach(&f.sheets)
	return f
}

// Share names the world's facts that plugins may set.
func (f *Facts) Share(keys []string) { f.shared = slices.Sorted(slices.Values(keys)) }

// Shared returns those keys. Do not change the list.
func (f *Facts) Shared() []string { return f.shared }

// IsShared reports whether plugins may set one of the world's facts.
func (f *Facts) IsShared(key string) bool {
	_, isNamed := slices.BinarySearch(f.shared, key)
	_, allAre := slices.BinarySearch(f.shared, All)
	return isNamed || allAre
}

func (f *Facts) holderOf(slot bodies.Slot) holder {
	switch {
	case slot == World:
		return f.world
	case f.sheets.At(slot) != nil:
		return f.sheets.At(slot).holder
	}
	return holder{}
}

// Of returns the facts of a body, or of the [World]. They are good until the next change.
func (f *Facts) Of(slot bodies.Slot) Set { return f.holderOf(slot).facts }

// Use returns the weight of the facts that plugins have set, and how many the game has.
func (f *Facts) Use(slot bodies.Slot) (weight, given int) {
	h := f.holderOf(slot)
	return h.weight, h.given
}

func (f *Facts) sheetOf(slot bodies.Slot) *sheet {
	if f.sheets.At(slot) == nil {
		f.sheets.Set(slot, &sheet{})
	}
	return f.sheets.At(slot)
}

// Put sets a fact of a body or of the [World], and reports whether that has changed it. A nil
// value takes it away.
func (f *Facts) Put(slot bodies.Slot, fact Fact) (changed bool) {
	if slot == World {
		changed = f.world.put(fact)
		if w := f.watchers[fact.Key]; changed && w != nil && !w.isListed {
			w.isListed, f.changed = true, append(f.changed, w)
		}
		return changed
	}
	s := f.sheetOf(slot)
	changed = s.put(fact)
	if i := s.watchIndex(fact.Key); changed && i >= 0 && s.watches[i].Own {
		f.list(slot)
	}
	return changed
}

// PutAll is [Facts.Put] for each fact of a set.
func (f *Facts) PutAll(slot bodies.Slot, set Set) {
	for _, fact := range set {
		f.Put(slot, fact)
	}
}

// Leave forgets a body that is being removed.
func (f *Facts) Leave(slot bodies.Slot) {
	f.SetWatches(slot, nil)
	f.sheets.Set(slot, nil)
}
