package facts

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
)

// Watch is an NPC's watch on a fact.
type Watch struct {
	// Key is its name, which is the fact's key but for the label of an extension that owns it.
	Key string
	abi.FactWatch
	// Known is the digest of the value that the NPC knows. With the value itself, a save would
	// hold a large fact once for each watcher.
	Known uint64
}

func (w *Watch) fact() string {
	_, key := abi.SplitOwned(w.Key)
	return key
}

func (w *watch) follows(worldsFact string) bool { return !w.Own && w.fact() == worldsFact }

type watch struct {
	Watch
	// now is the fact as the last Collect found it, which is news unless its digest is Known.
	now reading
}

type reading struct {
	value  abi.Value
	digest uint64
}

func (w *watch) isDue() bool { return w.now.digest != w.Known }

// watchers is those who watch one of the world's facts.
type watchers struct {
	key    string
	bodies map[*bodies.Body]bool
	// isListed means that the fact has changed since the last Collect.
	isListed bool
}

func (f *Facts) read(slot bodies.Slot, key string) reading {
	value := f.Of(slot).Find(key).Value
	if value.Kind() == abi.NumberKind {
		value = abi.Number(value.Number() + 0) // -0 is no change from 0
	}
	f.encoded = value.Append(f.encoded[:0])
	sum := sha256.Sum256(f.encoded)
	return reading{value, binary.LittleEndian.Uint64(sum[:])}
}

func (f *Facts) readFor(slot bodies.Slot, w *Watch) reading {
	if w.Own {
		return f.read(slot, w.fact())
	}
	return f.read(World, w.fact())
}

func (s *sheet) watchIndex(key string) int {
	for i := range s.watches {
		if s.watches[i].Key == key {
			return i
		}
	}
	return -1
}

// Watch starts a watch. One that replaces a watch on the same fact keeps any news of it.
func (f *Facts) Watch(slot bodies.Slot, key string, options abi.FactWatch) {
	s := f.sheetOf(slot)
	if i := s.watchIndex(key); i >= 0 && s.watches[i].Own == options.Own {
		s.watches[i].FactWatch = options
		return
	}
	f.Unwatch(slot, key)
	w := Watch{Key: key, FactWatch: options}
	w.Known = f.readFor(slot, &w).digest
	f.add(slot, w)
}

func (f *Facts) add(slot bodies.Slot, w Watch) {
	s := f.sheetOf(slot)
	s.watches = append(s.watches, watch{w, reading{digest: w.Known}})
	if w.Own {
		return
	}
	key := w.fact()
	if f.watchers[key] == nil {
		f.watchers[key] = &watchers{key: key, bodies: map[*bodies.Body]bool{}}
	}
	f.watchers[key].bodies[f.bodies.At(slot)] = true
}

// Unwatch ends a watch, with no event.
func (f *Facts) Unwatch(slot bodies.Slot, key string) {
	f.dropWatches(slot, func(w *watch) bool { return w.Key == key })
}

// LeaveState ends the watches that do not outlive a state.
func (f *Facts) LeaveState(slot bodies.Slot) {
	f.dropWatches(slot, func(w *watch) bool { return !w.Outlive })
}

func (f *Facts) dropWatches(slot bodies.Slot, ends func(*watch) bool) {
	s := f.sheets.At(slot)
	if s == nil {
		return
	}
	for i := len(s.watches) - 1; i >= 0; i-- {
		w := &s.watches[i]
		if !ends(w) {
			continue
		}
		key, isOwn := w.fact(), w.Own
		s.watches = slices.Delete(s.watches, i, i+1)
		if !isOwn && !slices.ContainsFunc(s.watches, func(other watch) bool { return other.follows(key) }) {
			f.unsubscribe(slot, key)
		}
	}
}

func (f *Facts) unsubscribe(slot bodies.Slot, key string) {
	all := f.watchers[key].bodies
	delete(all, f.bodies.At(slot))
	if len(all) == 0 {
		delete(f.watchers, key)
	}
}

// Watches returns a copy of an NPC's watches, in the order set.
func (f *Facts) Watches(slot bodies.Slot) (watches []Watch) {
	for i := range f.WatchCount(slot) {
		watches = append(watches, f.sheets.At(slot).watches[i].Watch)
	}
	return watches
}

// WatchCount returns how many watches an NPC has.
func (f *Facts) WatchCount(slot bodies.Slot) int {
	if s := f.sheets.At(slot); s != nil {
		return len(s.watches)
	}
	return 0
}

// SetWatches gives an NPC watches that it had at another time. It will be told what has changed since.
func (f *Facts) SetWatches(slot bodies.Slot, watches []Watch) {
	f.dropWatches(slot, func(*watch) bool { return true })
	for _, w := range watches {
		f.Unwatch(slot, w.Key) // only a damaged save has a key twice
		f.add(slot, w)
		f.list(slot)
	}
}

// WatcherCount returns how many NPCs watch one of the world's facts.
func (f *Facts) WatcherCount(key string) int {
	if w := f.watchers[key]; w != nil {
		return len(w.bodies)
	}
	return 0
}

func (f *Facts) list(slot bodies.Slot) {
	if s := f.sheets.At(slot); !s.isListed {
		s.isListed, f.listed = true, append(f.listed, f.bodies.At(slot))
	}
}

// Collect brings the watches up to date, and returns the NPCs that have news, in no order. A
// fact that has changed and changed back since an NPC was last told is no news.
func (f *Facts) Collect() []bodies.Slot {
	f.due = f.due[:0]
	for _, all := range f.changed {
		all.isListed = false
		now := f.read(World, all.key)
		for b := range all.bodies {
			s := f.sheets.At(b.Slot)
			for i := range s.watches {
				if s.watches[i].follows(all.key) {
					f.show(b.Slot, &s.watches[i], now)
				}
			}
		}
	}
	for _, b := range f.listed {
		if b.Removed {
			continue
		}
		s := f.sheets.At(b.Slot)
		s.isListed = false
		for i := range s.watches {
			f.show(b.Slot, &s.watches[i], f.readFor(b.Slot, &s.watches[i].Watch))
		}
	}
	f.changed, f.listed = f.changed[:0], f.listed[:0]
	return f.due
}

func (f *Facts) show(slot bodies.Slot, w *watch, now reading) {
	w.now = now
	if w.isDue() {
		f.due = append(f.due, slot)
	}
}

// News returns the first of an NPC's watches that has news, among those on shared facts or
// among the rest. [Facts.TakeNews] returns that news once.
func (f *Facts) News(slot bodies.Slot, ofShared bool) (key string, found bool) {
	for i := range f.WatchCount(slot) {
		if w := &f.sheets.At(slot).watches[i]; w.isDue() && ofShared == (!w.Own && f.IsShared(w.fact())) {
			return w.Key, true
		}
	}
	return "", false
}

// HasNews reports whether any of an NPC's watches has news.
func (f *Facts) HasNews(slot bodies.Slot) bool {
	for i := range f.WatchCount(slot) {
		if f.sheets.At(slot).watches[i].isDue() {
			return true
		}
	}
	return false
}

// TakeNews returns the changed of a watch.
func (f *Facts) TakeNews(slot bodies.Slot, key string) abi.Event {
	s := f.sheets.At(slot)
	w := &s.watches[s.watchIndex(key)]
	w.Known = w.now.digest
	return abi.Event{Kind: abi.Changed, Name: key, Data: w.now.value}
}
