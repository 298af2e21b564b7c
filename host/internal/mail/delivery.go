package mail

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
)

// Delivery gives one of the tick's events to one NPC. Many may share an event.
type Delivery struct {
	// order holds the slot, the event's kind and the event's index, from the top
	// bit down, so that sorting by it gives the order of handling.
	order uint64
	// travelled is how far a noise came.
	travelled float64
}

const (
	replacedBit = 1 << 31
	kindShift   = 32
	slotShift   = 40
	noEvent     = 1<<slotShift - 1
)

func newDelivery(slot bodies.Slot, kind abi.EventKind, event uint32, travelled float64) Delivery {
	return Delivery{uint64(slot)<<slotShift | uint64(kind)<<kindShift | uint64(event), travelled}
}

func (d Delivery) slot() bodies.Slot   { return bodies.Slot(d.order >> slotShift) }
func (d Delivery) kind() abi.EventKind { return abi.EventKind(uint8(d.order >> kindShift)) }
func (d Delivery) event() int          { return int(d.order & (replacedBit - 1)) }

// IsReplaced reports whether the reader has asked not to handle a noise, since a later one follows.
func (d Delivery) IsReplaced() bool { return d.order&replacedBit != 0 }

func (d Delivery) compare(other Delivery) int { return cmp.Compare(d.order, other.order) }

// sortDeliveries counts them into their slots if they are many, which leaves each NPC's nearly in order.
func (m *Mail) sortDeliveries() {
	if len(m.deliveries) < len(m.boxes)/8+64 {
		slices.SortFunc(m.deliveries, Delivery.compare)
		return
	}
	m.ends = slices.Grow(m.ends[:0], len(m.boxes)+1)[:len(m.boxes)+1]
	clear(m.ends)
	for _, d := range m.deliveries {
		m.ends[d.slot()+1]++
	}
	for i := range m.boxes {
		m.ends[i+1] += m.ends[i]
	}
	sorted := slices.Grow(m.unsorted[:0], len(m.deliveries))[:len(m.deliveries)]
	for _, d := range m.deliveries {
		sorted[m.ends[d.slot()]] = d
		m.ends[d.slot()]++
	}
	start := int32(0)
	for _, end := range m.ends[:len(m.boxes)] {
		if end-start > 1 {
			slices.SortFunc(sorted[start:end], Delivery.compare)
		}
		start = end
	}
	m.deliveries, m.unsorted = sorted, m.deliveries
}
