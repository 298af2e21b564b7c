package navcore

import "slices"

// queue holds a planner's requests in the order of their arrival.
type queue struct {
	entries []entry
	places  map[uint32]int  // where each id is in entries
	goals   map[int32]int32 // how many requests each goal cell has
	sharing int             // how many entries are Shared

	// No entry before these places is waiting, untried and shared, respectively.
	head, untried, shared int
}

type entry struct {
	pending
	goal int32 // the cell under Request.To, or removed
}

const removed = -1

func (q *queue) find(id uint32) *entry {
	if i, ok := q.places[id]; ok {
		return &q.entries[i]
	}
	return nil
}

func (q *queue) push(e entry) {
	if q.places == nil {
		q.places, q.goals = map[uint32]int{}, map[int32]int32{}
	}
	if len(q.entries) >= 2*len(q.places)+16 {
		q.compact()
	}
	if len(q.entries) == cap(q.entries) { // append would copy a burst many times over
		q.entries = slices.Grow(q.entries, len(q.entries))
	}
	q.places[e.ID] = len(q.entries)
	q.entries = append(q.entries, e)
	q.tally(&e, 1)
}

func (q *queue) replace(e entry) {
	i := q.places[e.ID]
	q.tally(&q.entries[i], -1)
	q.tally(&e, 1)
	q.entries[i], q.untried = e, min(q.untried, i)
}

func (q *queue) remove(id uint32) {
	e := q.find(id)
	q.tally(e, -1)
	*e = entry{pending{Tried: true}, removed}
	delete(q.places, id)
	// What a burst has left huge, as when all NPCs start at once, is given back.
	const huge = 512
	if len(q.places) == 0 && cap(q.entries) > huge {
		*q = queue{}
	}
}

func (q *queue) tally(e *entry, change int) {
	if q.goals[e.goal] += int32(change); q.goals[e.goal] == 0 {
		delete(q.goals, e.goal)
	}
	if e.Shared {
		q.sharing += change
	}
}

func (q *queue) compact() {
	kept := q.entries[:0]
	for _, e := range q.entries[q.head:] {
		if e.goal != removed {
			q.places[e.ID] = len(kept)
			kept = append(kept, e)
		}
	}
	q.entries, q.head, q.untried, q.shared = kept, 0, 0, 0
}

// oldest returns the first entry of a queue that has one.
func (q *queue) oldest() *entry {
	for q.entries[q.head].goal == removed {
		q.head++
	}
	return &q.entries[q.head]
}

// nextUntried returns the first entry that has had no try, or nil.
func (q *queue) nextUntried() *entry {
	for ; q.untried < len(q.entries); q.untried++ {
		if e := &q.entries[q.untried]; !e.Tried {
			return e
		}
	}
	return nil
}

// nextSharing returns the first shared entry of a queue that has one.
func (q *queue) nextSharing() *entry {
	for !q.entries[q.shared].Shared {
		q.shared++
	}
	return &q.entries[q.shared]
}

// shareFlood makes the entries with a goal share a flood.
func (q *queue) shareFlood(goal int32) {
	q.shared = q.head
	for i := q.head; i < len(q.entries); i++ {
		if e := &q.entries[i]; e.goal == goal && !e.Alone {
			e.Shared = true
			q.sharing++
		}
	}
}

// leaveFlood takes an entry out of the flood for good.
func (q *queue) leaveFlood(e *entry) {
	e.Shared, e.Alone = false, true
	q.sharing--
}

func (q *queue) emptyFlood() {
	for q.sharing > 0 {
		q.leaveFlood(q.nextSharing())
	}
}
