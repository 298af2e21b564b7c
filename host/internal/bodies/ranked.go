package bodies

import (
	"slices"

	"github.com/npchost/npchost/abi"
)

// Ranked is an index with a distance. Of two at one distance, the lower index is the nearer.
type Ranked struct {
	Distance float64
	Index    int32
}

func (r Ranked) isNearer(other Ranked) bool {
	return r.Distance < other.Distance || r.Distance == other.Distance && r.Index < other.Index
}

// SortRanked puts a list in order, nearest first.
func SortRanked(list []Ranked) {
	// Most lists are this short, and quicker to sort with no call for each comparison.
	if len(list) <= abi.MaxResults {
		for end, each := range list {
			for ; end > 0 && each.isNearer(list[end-1]); end-- {
				list[end] = list[end-1]
			}
			list[end] = each
		}
		return
	}
	slices.SortFunc(list, func(a, b Ranked) int {
		if a.isNearer(b) {
			return -1
		}
		return 1
	})
}

// SelectNearest moves the nearest of a list to its front, in no order, and returns those.
func SelectNearest(list []Ranked, count int) []Ranked {
	if len(list) <= count {
		return list
	}
	// After so many rounds the order is a hostile one, for which a sort has a bound.
	const mostRounds = 24
	low, high := 0, len(list)
	for round := 0; low < count && count < high; round++ {
		if round == mostRounds {
			SortRanked(list[low:high])
			break
		}
		if split := low + partition(list[low:high]); split < count {
			low = split + 1
		} else {
			high = split
		}
	}
	return list[:count]
}

// partition puts the middle one of a list in its place, after all who are nearer, and returns that place.
func partition(list []Ranked) int {
	last := len(list) - 1
	list[last/2], list[last] = list[last], list[last/2]
	pivot, place := list[last], 0
	for i := range list[:last] {
		each := list[i]
		list[i], list[place] = list[place], each
		if each.isNearer(pivot) {
			place++
		}
	}
	list[last], list[place] = list[place], pivot
	return place
}
