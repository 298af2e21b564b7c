package space

import (
	"math"
	"math/bits"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/crowd"
)

// doorways finds the doors near a place. It lists those that can bar a way and can be opened.
type doorways struct {
	isStale bool
	all     []doorway
	// buckets holds the doorways of each square, by its hash. One that covers many is in large.
	buckets [][]doorway
	large   []doorway
	// beside has a bit for each square, by its hash, that is within usualReach of one in a bucket.
	beside *[1 << 10]uint64
}

type doorway struct {
	box  geom.Rect
	door int32
}

// doorSquare is the side of a square, in metres, and mostSquares how many are looked at one by one.
const doorSquare, mostSquares = 4, 16

// usualReach is how far from itself a walker looks for doors at a usual speed, in metres.
const usualReach = 2

func squareOf(coordinate float64) int { return int(math.Floor(coordinate / doorSquare)) }

// squaresOf returns the squares that a box touches, and whether they are few.
func squaresOf(box geom.Rect) (squares geom.Span, few bool) {
	squares = geom.Span{MinColumn: squareOf(box.From.X), MinRow: squareOf(box.From.Z), MaxColumn: squareOf(box.To.X) + 1, MaxRow: squareOf(box.To.Z) + 1}
	return squares, int64(squares.MaxColumn-squares.MinColumn)*int64(squares.MaxRow-squares.MinRow) <= mostSquares
}

func (d *doorways) bucket(column, row int) *[]doorway {
	return &d.buckets[int(goalKey(column, row))&(len(d.buckets)-1)]
}

// isFarFromAll is a quick test, which most walkers pass on most ticks.
func (d *doorways) isFarFromAll(p geom.Vec3, reach float64) bool {
	if d.isStale || d.beside == nil || reach > usualReach || len(d.large) > 0 {
		return false
	}
	key := uint16(goalKey(squareOf(p.X), squareOf(p.Z)))
	return d.beside[key/64]>>(key%64)&1 == 0
}

func eachSquare(squares geom.Span, do func(column, row int)) {
	for row := squares.MinRow; row < squares.MaxRow; row++ {
		for column := squares.MinColumn; column < squares.MaxColumn; column++ {
			do(column, row)
		}
	}
}

func (d *doorways) file(way doorway) {
	squares, few := squaresOf(way.box)
	if !few {
		d.large = append(d.large, way)
		return
	}
	eachSquare(squares, func(column, row int) { *d.bucket(column, row) = append(*d.bucket(column, row), way) })
	squares, _ = squaresOf(grown(way.box, usualReach))
	eachSquare(squares, func(column, row int) {
		key := uint16(goalKey(column, row))
		d.beside[key/64] |= 1 << (key % 64)
	})
}

func (s *Space) indexDoors() {
	index := &s.doorways
	if !index.isStale {
		return
	}
	*index = doorways{beside: new([1 << 10]uint64)}
	for i := range s.doors {
		if d := &s.doors[i]; !d.Obstacle && !d.Passable {
			if box := s.Extent(d.area()); box.From.X <= box.To.X {
				index.all = append(index.all, doorway{box, int32(i)})
			}
		}
	}
	index.buckets = make([][]doorway, 1<<min(bits.Len(uint(8*len(index.all))), 16))
	for _, way := range index.all {
		index.file(way)
	}
}

// eachNear visits, perhaps more than once, each doorway that overlaps a box as seen from above.
func (s *Space) eachNear(box geom.Rect, visit func(*doorway)) {
	s.indexDoors() // which is fresh while workers run
	index := &s.doorways
	among := func(list []doorway) {
		for i := range list {
			if b := &list[i].box; b.From.X <= box.To.X && box.From.X <= b.To.X && b.From.Z <= box.To.Z && box.From.Z <= b.To.Z {
				visit(&list[i])
			}
		}
	}
	squares, few := squaresOf(box)
	if !few || len(index.all) <= 4 {
		among(index.all)
		return
	}
	among(index.large)
	eachSquare(squares, func(column, row int) { among(*index.bucket(column, row)) })
}

func grown(box geom.Rect, by float64) geom.Rect {
	return geom.Rect{From: box.From.Sub(geom.XZ(by, by)), To: box.To.Add(geom.XZ(by, by))}
}

func boxRound(a, b geom.Vec3) geom.Rect {
	return geom.Rect{From: geom.XZ(min(a.X, b.X), min(a.Z, b.Z)), To: geom.XZ(max(a.X, b.X), max(a.Z, b.Z))}
}

// entry returns the share of a line that lies before a box, as seen from above, if it meets the box.
func entry(box geom.Rect, from, to geom.Vec3) (share float64, meets bool) {
	leaves := 1.0
	for _, axis := range [...]struct{ from, to, low, high float64 }{{from.X, to.X, box.From.X, box.To.X}, {from.Z, to.Z, box.From.Z, box.To.Z}} {
		if span := axis.to - axis.from; span != 0 {
			a, b := (axis.low-axis.from)/span, (axis.high-axis.from)/span
			share, leaves = max(share, min(a, b)), min(leaves, max(a, b))
		} else if axis.from < axis.low || axis.from > axis.high {
			return 0, false
		}
	}
	return share, share <= leaves
}

func (d *doorway) isAtHeight(y float64) bool { return y >= d.box.From.Y && y <= d.box.To.Y }

func (d *doorway) distance(p geom.Vec3) float64 { return p.Distance(d.nearest(p)) }

func (d *doorway) nearest(p geom.Vec3) geom.Vec3 {
	return geom.XZ(min(max(p.X, d.box.From.X), d.box.To.X), min(max(p.Z, d.box.From.Z), d.box.To.Z))
}

// firstDoor returns the first door that counts and that a walk meets, or nil. Each is grown by its margin.
func (s *Space) firstDoor(from, to geom.Vec3, widest float64, floor crowd.Ground, margin func(*doorway) (metres float64, counts bool)) *Door {
	best, least := int32(-1), math.Inf(1)
	s.eachNear(grown(boxRound(from, to), widest), func(way *doorway) {
		metres, counts := margin(way)
		if !counts {
			return
		}
		share, meets := entry(grown(way.box, metres), from, to)
		if meets && (share < least || share == least && way.door < best) && way.isAtHeight(floor.HeightAfter(from, from.Lerp(to, share))) {
			best, least = way.door, share
		}
	})
	if best < 0 {
		return nil
	}
	return &s.doors[best]
}

// doorOn returns the first door of some kind that a walk comes within a margin of, or nil.
func (s *Space) doorOn(from, to geom.Vec3, margin float64, floor crowd.Ground, is func(*Door) bool) *Door {
	return s.firstDoor(from, to, margin, floor, func(way *doorway) (float64, bool) { return margin, is(&s.doors[way.door]) })
}

// doorInWay is doorOn for the doors that would stop a walker. One that starts too near may still walk away.
func (s *Space) doorInWay(from, to geom.Vec3, h *holder, is func(*Door) bool) *Door {
	return s.firstDoor(from, to, h.graze, h.floor, func(way *doorway) (float64, bool) {
		return min(h.graze, float64(0.7*way.distance(from))), is(&s.doors[way.door])
	})
}

// HasDoorNear is a quick test that no door within reach of a point fails. Workers may ask at once.
func (s *Space) HasDoorNear(p geom.Vec3, reach float64) (found bool) {
	if len(s.doors) > 0 && !s.doorways.isFarFromAll(p, reach) {
		s.eachNear(grown(boxRound(p, p), reach), func(*doorway) { found = true })
	}
	return found
}

// DoorToOpen returns the first shut door on a straight walk that the walker opens, or nil. Workers may ask at once.
func (s *Space) DoorToOpen(from, to geom.Vec3, w *Walker) *Door {
	return s.doorInWay(from, to, w.holder, func(d *Door) bool { return !d.LooksOpen() && w.holder.Opens(d) })
}

// CanWork reports whether a body that stands at a point can reach a door, and may open and close it.
func (s *Space) CanWork(d *Door, at geom.Vec3, w *Walker) bool {
	const reach = 1.5 // metres from its side
	way := doorway{box: s.Extent(d.area())}
	return w.Keyring().Opens(d) && way.box.From.X <= way.box.To.X && way.isAtHeight(at.Y) && way.distance(at) <= w.Radius+reach
}
