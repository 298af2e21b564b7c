package space

import (
	"container/list"
	"encoding/json"
	"fmt"

	"github.com/npchost/npchost/abi/geom"
)

// queue holds requests that are answered whole and in turn. The zero value is empty.
type queue struct {
	order   list.List
	waiting map[uint32]*list.Element
}

type request struct {
	ID       uint32
	From, To geom.Vec3
	Class    Walker `json:",omitzero"`
}

func (q *queue) Len() int { return len(q.waiting) }

// add lets a request keep the place of an earlier one with its id.
func (q *queue) add(r request) {
	if old := q.waiting[r.ID]; old != nil {
		*old.Value.(*request) = r
		return
	}
	if q.waiting == nil {
		q.waiting = map[uint32]*list.Element{}
	}
	q.waiting[r.ID] = q.order.PushBack(new(r))
}

func (q *queue) take() request {
	r := *q.order.Front().Value.(*request)
	q.Cancel(r.ID)
	return r
}

func (q *queue) Cancel(id uint32) {
	if old := q.waiting[id]; old != nil {
		q.order.Remove(old)
		delete(q.waiting, id)
	}
}

func (q *queue) Save() ([]byte, error) {
	var requests []*request
	for e := q.order.Front(); e != nil; e = e.Next() {
		requests = append(requests, e.Value.(*request))
	}
	return json.Marshal(requests)
}

func (q *queue) Restore(saved []byte) error {
	var requests []request
	if err := json.Unmarshal(saved, &requests); err != nil {
		return fmt.Errorf("this is not a saved planner: %w", err)
	}
	for _, r := range requests {
		q.add(r)
	}
	return nil
}
