package bodies

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/prices"
	"github.com/npchost/npchost/perceptcore"
)

// UsualReach is the distance, in metres, that indexes of bodies are tuned for.
const UsualReach = 10

// GrainFor returns the radius to tune an index of some bodies for. Many may be a crowd, of
// which a search should look at few beyond those that it finds.
func GrainFor(count int) float64 {
	if count > prices.FreeScan {
		return 2
	}
	return UsualReach
}

// Slack makes a limit on distance inclusive despite rounding.
const Slack = 1e-9

type nearbyIndex struct {
	index  perceptcore.Index
	fresh  bool
	points []geom.Vec3
	found  []Slot
}

// Moved says that [Table.Within] must look again at where everyone is.
func (t *Table) Moved() { t.nearby.fresh = false }

// Within returns the slots that were near a point when it was first asked after
// [Table.Moved], and the price of passing over the others. The list is good until the next call.
func (t *Table) Within(center geom.Vec3, radius float64) (slots []Slot, work int) {
	n := &t.nearby
	if !n.fresh {
		n.points = n.points[:0]
		for i := range t.agents {
			n.points = append(n.points, t.agents[i].Position)
		}
		n.index.Build(n.points, GrainFor(len(n.points)))
		n.fresh = true
	}
	n.found, work = n.index.Search(n.found[:0], center, radius)
	return n.found, prices.Scan(work)
}

// Nearest cuts a list down to the indexes with the least distances, ties by index.
// It keeps no more than [abi.MaxResults].
func Nearest(indexes []int32, most int, distanceOf func(int32) float64) []int32 {
	if len(indexes) <= most {
		return indexes
	}
	// The kept ones stay sorted, so most of a crowd fails one comparison with the last.
	var distances [abi.MaxResults]float64
	kept := indexes[:0]
	for _, index := range indexes {
		distance, place := distanceOf(index), len(kept)
		for place > 0 && (distance < distances[place-1] || distance == distances[place-1] && index < kept[place-1]) {
			place--
		}
		if place < most {
			kept = kept[:min(len(kept)+1, most)]
			copy(kept[place+1:], kept[place:])
			copy(distances[place+1:len(kept)], distances[place:])
			kept[place], distances[place] = index, distance
		}
	}
	return kept
}
