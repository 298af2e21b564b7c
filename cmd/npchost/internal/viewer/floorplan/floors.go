package floorplan

import (
	"maps"
	"math"
	"slices"
)

const (
	maxFloors = 24
	// rung is the step between the heights at which floors may part, in metres.
	rung = 0.25
	// A parting must uncover this many square metres, and this share of all the ground.
	leastUncovered, leastShare = 4, 0.003
	// lowestStorey is the least distance between two partings, in metres.
	lowestStorey = 2
	// beyond is past any height, and is a number that JSON has.
	beyond = 1e15
)

// Floor owns everything from one height up to another.
type Floor struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
	// Height is that of its largest level area.
	Height float64 `json:"height"`
}

func (f Floor) owns(y float64) bool { return y >= f.From && y < f.To }

func (f Floor) isAt(y float64) bool { return math.Abs(y-f.Height) < 0.05 }

func rungOf(y float64) int { return int(math.Round(y / rung)) }

// overlap is ground over ground. A parting just above any rung from first to last uncovers it.
type overlap struct{ first, last int }

// divide parts the level at the height that uncovers most ground, for as long as that is much.
// So ground with nothing over it is one floor, however hilly.
func (b *Building) divide() (floors []Floor) {
	areas, overlaps, total := map[int]float64{}, map[overlap]float64{}, 0.0
	for _, stack := range b.samples {
		for i, s := range stack {
			areas[rungOf(s.Y)] += b.squareArea()
			total += b.squareArea()
			if i > 0 && s.isInside && stack[i-1].isInside {
				overlaps[overlap{rungOf(stack[i-1].Y + 1), rungOf(s.Y) - 2}] += b.squareArea()
			}
		}
	}
	partings := []float64{-beyond, beyond}
	for len(partings) <= maxFloors {
		at, uncovered := bestParting(overlaps, areas, partings)
		if uncovered < max(leastUncovered, leastShare*total) {
			break
		}
		maps.DeleteFunc(overlaps, func(o overlap, _ float64) bool { return o.first <= at && at <= o.last })
		partings = append(partings, above(at))
	}
	slices.Sort(partings)
	for i, from := range partings[:len(partings)-1] {
		floors = append(floors, b.floorBetween(from, partings[i+1], areas))
	}
	return floors
}

func above(at int) float64 { return (float64(at) + 0.5) * rung }

// bestParting takes the highest of the best, so that what stands on a floor stays with it. It
// shuns a height with much ground at it, which would be split between two floors.
func bestParting(overlaps map[overlap]float64, areas map[int]float64, taken []float64) (best int, uncovered float64) {
	gains := map[int]float64{}
	for o := range overlaps {
		gains[o.last], gains[o.last-1], gains[o.last-2] = 0, 0, 0
	}
	bestScore := math.Inf(-1)
	for _, at := range slices.Sorted(maps.Keys(gains)) {
		if slices.ContainsFunc(taken, func(y float64) bool { return math.Abs(y-above(at)) < lowestStorey }) {
			continue
		}
		for o, area := range overlaps {
			if o.first <= at && at <= o.last {
				gains[at] += area
			}
		}
		if score := math.Round(gains[at] - min(areas[at]+areas[at+1], gains[at]/2)); score >= bestScore {
			best, uncovered, bestScore = at, gains[at], score
		}
	}
	return best, uncovered
}

func (b *Building) floorBetween(from, to float64, areas map[int]float64) Floor {
	floor, most := Floor{From: from, To: to}, 0.0
	var heights []float64
	for _, s := range b.all {
		if area := areas[rungOf(s.Y)]; floor.owns(s.Y) && area > most {
			most, heights = area, append(heights[:0], s.Y)
		} else if floor.owns(s.Y) && area == most && rungOf(s.Y) == rungOf(heights[0]) {
			heights = append(heights, s.Y)
		}
	}
	if slices.Sort(heights); len(heights) > 0 {
		floor.Height = heights[len(heights)/2]
	}
	return floor
}
