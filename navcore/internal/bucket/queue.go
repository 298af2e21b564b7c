// Package bucket is a priority queue for searches whose keys never fall.
package bucket

import (
	"math"
	"math/bits"
)

const (
	digitBits = 12
	digitMask = 1<<digitBits - 1
)

// Queue gives out the item with the lowest key, in constant time. Items are filed
// by the highest digit in which their key differs from the last one given out, and
// filed again as that comes near. Call [Queue.Reset] before use.
type Queue struct {
	floor        int64
	links        []link
	spare        int32 // list of unused links
	far          int32 // list of items that differ above both digits
	fine, coarse level
}

// link is an element of a list. Index 0 ends a list.
type link struct {
	key        int64
	item, next int32
}

// level has a list for each value of a digit.
type level struct {
	words uint64 // which of used are not zero
	used  [64]uint64
	heads [digitMask + 1]int32
}

// add puts a link at the head of a list, and returns the head that it replaces.
func (s *level) add(digit int64, at int32) (next int32) {
	digit &= digitMask
	next, s.heads[digit] = s.heads[digit], at
	s.used[digit>>6] |= 1 << (digit & 63)
	s.words |= 1 << (digit >> 6)
	return next
}

// lowest returns the first digit in use, of a level that has one.
func (s *level) lowest() int {
	word := bits.TrailingZeros64(s.words) & 63
	return word<<6 | bits.TrailingZeros64(s.used[word])&63
}

// take empties a digit's list and returns its head.
func (s *level) take(digit int) (head int32) {
	digit &= digitMask
	head, s.heads[digit] = s.heads[digit], 0
	if s.used[digit>>6] &^= 1 << (digit & 63); s.used[digit>>6] == 0 {
		s.words &^= 1 << (digit >> 6)
	}
	return head
}

func (s *level) empty() {
	for s.words != 0 {
		s.take(s.lowest())
	}
}

// Reset empties the queue, for keys from floor up.
func (q *Queue) Reset(floor int64) {
	q.fine.empty()
	q.coarse.empty()
	q.floor, q.spare, q.far, q.links = floor, 0, 0, append(q.links[:0], link{})
}

// Floor returns the key of the item last given out. No other is below it.
func (q *Queue) Floor() int64 { return q.floor }

// Push adds an item. Its key must not be below [Queue.Floor].
func (q *Queue) Push(item int32, key int64) {
	at := q.spare
	if at == 0 {
		at = int32(len(q.links))
		q.links = append(q.links, link{})
	}
	l := &q.links[at]
	q.spare, l.key, l.item = l.next, key, item
	switch differs := key ^ q.floor; {
	case differs>>digitBits == 0:
		l.next = q.fine.add(key, at)
	case differs>>(2*digitBits) == 0:
		l.next = q.coarse.add(key>>digitBits, at)
	default:
		l.next, q.far = q.far, at
	}
}

// Pop removes an item with the lowest key, and returns false when there is none.
func (q *Queue) Pop() (int32, bool) {
	if q.fine.words == 0 && !q.refill() {
		return 0, false
	}
	digit := q.fine.lowest()
	at := q.fine.heads[digit]
	l := &q.links[at]
	if l.next == 0 {
		q.fine.take(digit)
	}
	q.fine.heads[digit], l.next, q.spare, q.floor = l.next, q.spare, at, l.key
	return l.item, true
}

// refill brings the next items to the empty fine level.
func (q *Queue) refill() bool {
	if q.coarse.words == 0 {
		if q.far == 0 {
			return false
		}
		q.refillCoarse()
	}
	for at := q.coarse.take(q.coarse.lowest()); at != 0; {
		l := &q.links[at]
		at, l.next = l.next, q.fine.add(l.key, at)
	}
	return true
}

// refillCoarse brings the nearest far items to the empty coarse level.
func (q *Queue) refillCoarse() {
	lowest := int64(math.MaxInt64)
	for at := q.far; at != 0; at = q.links[at].next {
		lowest = min(lowest, q.links[at].key)
	}
	at := q.far
	for q.far = 0; at != 0; {
		l := &q.links[at]
		next := l.next
		if (l.key^lowest)>>(2*digitBits) == 0 {
			l.next = q.coarse.add(l.key>>digitBits, at)
		} else {
			l.next, q.far = q.far, at
		}
		at = next
	}
}
