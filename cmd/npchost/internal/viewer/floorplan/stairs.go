package floorplan

import "math"

// In metres: how far stairs are followed out of a floor, how long a landing and a tread may be, and
// the least change of height that is more than a bump.
const longestFlight, longestLanding, longestTread, leastRise = 40, 6, 1, 0.2

// walk is a way from a floor's ground to a spot.
type walk struct {
	spot
	// before is the number of the walk that it continues.
	before int
	length float64
	// level is how far it has come since it last rose or fell, and mark is its height then.
	level, mark float64
}

// flights follows stairs, ramps and hillsides from a floor's ground toward the floor next to it.
// Past that floor's height it goes on only along an unbroken slope that hides nothing.
func (b *Building) flights(own []spot, floor, toward Floor) (stairs []spot) {
	var walks []walk
	isOwn, isTaken, side := make([]bool, b.coarse.len()), make([]bool, b.coarse.len()), b.coarse.CellSize
	for _, s := range own {
		walks, isOwn[s.square] = append(walks, walk{spot: s, mark: s.Y}), true
	}
	onward := math.Copysign(1, toward.Height-floor.Height)
	for i := 0; i < len(walks); i++ {
		from := walks[i]
		for square, s := range b.steps(from.square, from.sample) {
			next := walk{spot{square, s}, i, from.length + side, from.level + side, from.mark}
			if (s.Y-from.mark)*onward >= leastRise {
				next.level, next.mark = 0, s.Y
			}
			isBeyond := (s.Y-floor.Height)*onward > 0 && !floor.owns(s.Y)
			isBetween := (toward.Height-s.Y)*onward > 2*leastRise
			if !isTaken[square] && isBeyond && next.length <= longestFlight &&
				(isBetween && next.level <= longestLanding || !isOwn[square] && next.level <= longestTread) {
				isTaken[square], walks = true, append(walks, next)
			}
		}
	}
	// Level ground is a landing only if the stairs go on after it.
	leadsOn, landings := make([]bool, len(walks)), map[int]bool{}
	for i := len(walks) - 1; i >= len(own); i-- {
		if w := walks[i]; leadsOn[i] || w.level <= longestTread && !toward.isAt(w.Y) {
			leadsOn[i], leadsOn[w.before] = true, true
			landings[rungOf(w.Y)] = landings[rungOf(w.Y)] || w.level > longestTread
		}
	}
	for i := len(own); i < len(walks); i++ {
		if leadsOn[i] || landings[rungOf(walks[i].Y)] {
			stairs = append(stairs, walks[i].spot)
		}
	}
	return stairs
}
