// Package bucket is a priority queue for searches whose keys never fall.
package bucket

import (
	"math"
	"math/bits"
)

const (
	widthBits = 9
	ringSize  = 2048
	ringMask  = ringSize - 1

	// Width is the range of keys that share a bucket.
	Width = 1 << widthBits
)

// Queue gives out items bucket by bucket, and within a bucket the newest first.
// Near buckets lie in a ring and the rest in a heap, so keys may leap by any
// amount. Call [Queue.Reset] before use.
type Queue struct {
	now   int64 // the bucket being emptied
	links []link
	spare int32
	far   []distant
	used  [ringSize / 64]uint64
	heads [ringSize]int32
}

// link is an element of a bucket's list. Index 0 ends a list.
type link struct{ item, next int32 }

type distant struct {
	bucket int64
	item   int32
}

// Reset empties the queue, for keys from lowest up.
func (q *Queue) Reset(lowest int64) {
	for w, word := range &q.used {
		for ; word != 0; word &= word - 1 {
			q.heads[w<<6+bits.TrailingZeros64(word)] = 0
		}
	}
	clear(q.used[:])
	q.now, q.spare = lowest>>widthBits, 0
	q.links, q.far = append(q.links[:0], link{}), q.far[:0]
}

// Floor returns a key that no item in the queue is below.
func (q *Queue) Floor() int64 { return q.now << widthBits }

// Push adds an item. Its key must not be below [Queue.Floor].
func (q *Queue) Push(item int32, key int64) {
	bucket := key >> widthBits
	if bucket-q.now >= ringSize {
		q.pushFar(distant{bucket, item})
		return
	}
	slot := bucket & ringMask
	at := q.spare
	if at == 0 {
		at = int32(len(q.links))
		q.links = append(q.links, link{})
	}
	l := &q.links[at]
	q.spare = l.next
	*l = link{item, q.heads[slot]}
	q.heads[slot] = at
	q.used[slot>>6] |= 1 << (slot & 63)
}

// Pop removes an item of the lowest bucket, and returns false when there is none.
func (q *Queue) Pop() (int32, bool) {
	if q.heads[q.now&ringMask] == 0 && !q.advance() {
		return 0, false
	}
	head := &q.heads[q.now&ringMask]
	at := *head
	l := &q.links[at]
	*head, l.next, q.spare = l.next, q.spare, at
	return l.item, true
}

// advance moves from an empty bucket to the next that holds something.
func (q *Queue) advance() bool {
	slot := q.now & ringMask
	q.used[slot>>6] &^= 1 << (slot & 63)
	next := int64(math.MaxInt64)
	for at := q.now; at < q.now+ringSize; at = at | 63 + 1 {
		if word := q.used[at&ringMask>>6] >> (at & 63); word != 0 {
			next = at + int64(bits.TrailingZeros64(word))
			break
		}
	}
	if len(q.far) > 0 {
		next = min(next, q.far[0].bucket)
	}
	if next == math.MaxInt64 {
		return false
	}
	q.now = next
	for len(q.far) > 0 && q.far[0].bucket == next {
		q.Push(q.popFar(), q.Floor())
	}
	return true
}

func (q *Queue) pushFar(d distant) {
	i := len(q.far)
	q.far = append(q.far, d)
	for ; i > 0 && q.far[(i-1)/2].bucket > d.bucket; i = (i - 1) / 2 {
		q.far[i] = q.far[(i-1)/2]
	}
	q.far[i] = d
}

func (q *Queue) popFar() int32 {
	size := len(q.far) - 1
	item, last := q.far[0].item, q.far[size]
	i := 0
	for child := 1; child < size; child = 2*i + 1 {
		if child+1 < size && q.far[child+1].bucket < q.far[child].bucket {
			child++
		}
		if q.far[child].bucket >= last.bucket {
			break
		}
		q.far[i], i = q.far[child], child
	}
	q.far[i] = last
	q.far = q.far[:size]
	return item
}
