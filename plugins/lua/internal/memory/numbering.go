package memory

import (
	"slices"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// numbering counts values from 1 as they are met. Most memories have too few to need a map.
type numbering struct {
	count int
	first [4]vm.Value
	later map[vm.Value]int
}

// of returns 0 for a value that has not been met.
func (n *numbering) of(v vm.Value) int {
	if place := slices.Index(n.first[:min(n.count, len(n.first))], v); place >= 0 || n.later == nil {
		return place + 1
	}
	return n.later[v]
}

func (n *numbering) add(v vm.Value) {
	n.count++
	switch {
	case n.count <= len(n.first):
		n.first[n.count-1] = v
	case n.later == nil:
		n.later = map[vm.Value]int{v: n.count}
	default:
		n.later[v] = n.count
	}
}
