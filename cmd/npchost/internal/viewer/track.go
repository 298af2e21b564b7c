package viewer

import (
	"slices"
	"sort"
)

// track is values in order of their ticks.
type track[T any] []dated[T]

type dated[T any] struct {
	Tick  int `json:"tick"`
	Value T   `json:"value"`
}

// until returns the part that is not after a tick.
func (t track[T]) until(tick int) track[T] {
	return t[:sort.Search(len(t), func(i int) bool { return t[i].Tick > tick })]
}

// latest returns what held on a tick, or zero.
func (t track[T]) latest(tick int) (entry dated[T]) {
	if known := t.until(tick); len(known) > 0 {
		entry = known[len(known)-1]
	}
	return entry
}

// set makes a value the last word on its tick, and returns by how much the track grew.
func (t *track[T]) set(tick int, value T) int {
	i := len(t.until(tick))
	if i > 0 && (*t)[i-1].Tick == tick {
		(*t)[i-1].Value = value
		return 0
	}
	*t = slices.Insert(*t, i, dated[T]{tick, value})
	return 1
}

// span is the ticks from first to last.
type span struct{ first, last int }

// keep drops what did not hold in a span, and returns how much is left.
func (t *track[T]) keep(ticks span) int {
	if first := len(t.until(ticks.first)) - 1; first > 0 {
		*t = slices.Clone((*t)[first:])
	}
	*t = t.until(ticks.last)
	return len(*t)
}

// last returns at most so many, from the end.
func (t track[T]) last(count int) track[T] { return t[max(len(t)-count, 0):] }
