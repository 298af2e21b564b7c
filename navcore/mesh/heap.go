package mesh

import "math"

// heap gives out ids, those with the least cost first. Of equal costs the order depends only
// on the order of the calls, never on the ids, which differ with a ground's history.
type heap []queued

type queued struct {
	// cost has the bits of a float32 from 0 up, which sort as the number does.
	cost uint32
	id   int32
}

func queue(id int32, cost float64) queued { return queued{math.Float32bits(float32(cost)), id} }

func (h *heap) push(q queued) {
	list := append(*h, q)
	i := len(list) - 1
	for i > 0 && list[(i-1)/2].cost > q.cost {
		list[i] = list[(i-1)/2]
		i = (i - 1) / 2
	}
	list[i], *h = q, list
}

func (h *heap) pop() int32 {
	list := *h
	first, last := list[0].id, list[len(list)-1]
	if *h = list[:len(list)-1]; len(*h) > 0 {
		h.replaceFirst(last)
	}
	return first
}

// swap is a push and then a pop, which is free if q comes first.
func (h heap) swap(q queued) int32 {
	if len(h) == 0 || q.cost <= h[0].cost {
		return q.id
	}
	first := h[0].id
	h.replaceFirst(q)
	return first
}

func (h heap) replaceFirst(q queued) {
	i := 0
	for child := 1; child < len(h); child = 2*i + 1 {
		if child+1 < len(h) && h[child+1].cost < h[child].cost {
			child++
		}
		if h[child].cost >= q.cost {
			break
		}
		h[i], i = h[child], child
	}
	h[i] = q
}
