package navcore

import (
	"math"
	"math/bits"
	"sync"
)

type bitset []uint64

func newBitset(size int32) bitset { return make(bitset, size>>6+1) }

func (b bitset) has(i int32) bool { return b[i>>6]>>(i&63)&1 != 0 }

func (b bitset) set(i int32, on bool) {
	if on {
		b[i>>6] |= 1 << (i & 63)
	} else {
		b[i>>6] &^= 1 << (i & 63)
	}
}

func (b bitset) fill() {
	for i := range b {
		b[i] = math.MaxUint64
	}
}

// window returns up to 64 bits from a first one on, in its lowest. Those above the count mean nothing.
func (b bitset) window(first, count int32) uint64 {
	return b[first>>6]>>(first&63) | b[(first+count-1)>>6]<<1<<(63-first&63)
}

// gap returns the distance from i to the next set bit, which must exist.
func (b bitset) gap(i int32) int32 {
	w := (i + 1) >> 6
	word := b[w] & (math.MaxUint64 << ((i + 1) & 63))
	for word == 0 {
		w++
		word = b[w]
	}
	return w<<6 + int32(bits.TrailingZeros64(word)) - i
}

// ranking reorders indices so that the members of a set come first. Its zero
// value keeps their order.
type ranking struct {
	words   []rankedWord
	members int32
}

type rankedWord struct {
	bits   uint64
	before int32 // members in earlier words
}

func newRanking(set bitset) ranking {
	r := ranking{words: make([]rankedWord, len(set))}
	for i, word := range set {
		r.words[i] = rankedWord{word, r.members}
		r.members += int32(bits.OnesCount64(word))
	}
	return r
}

func (r *ranking) rank(i int32) int32 {
	if r.members == 0 {
		return i
	}
	w, bit := r.words[i>>6], uint64(1)<<(i&63)
	before := w.before + int32(bits.OnesCount64(w.bits&(bit-1)))
	if w.bits&bit != 0 {
		return before
	}
	return r.members + i - before
}

// pool lends scratch memory. Unlike sync.Pool it keeps it through collections,
// so that a warm search never allocates.
type pool[T any] struct {
	mutex sync.Mutex
	idle  []*T
}

func (p *pool[T]) take() *T {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	last := len(p.idle) - 1
	if last < 0 {
		return new(T)
	}
	item := p.idle[last]
	p.idle[last], p.idle = nil, p.idle[:last]
	return item
}

func (p *pool[T]) give(item *T) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, item)
}

// zeroed returns size zero values, in the memory of s if they fit.
func zeroed[T any](s []T, size int) []T {
	if cap(s) < size {
		return make([]T, size)
	}
	s = s[:size]
	clear(s)
	return s
}
