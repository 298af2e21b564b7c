package navcore

import (
	"fmt"
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// crossing is one direction of a link on a grid: a move between cells that need not touch.
type crossing struct {
	Link
	start, end int32
	// units is its cost from the middle of one cell to that of the other, counted as for a move.
	units int64
}

// linkTable holds a grid's links. A grid without any has none, and pays nothing for them.
type linkTable struct {
	all               []crossing
	leaving, arriving map[int32][]int32 // indexes into all, by cell
	ends              bitset            // the cells in either map
	// pace is the least that any link costs for each unit of [destination.octile], out of fullPace.
	pace int64
	// beatsLines says that some link is cheaper than a straight walk over the cheapest ground.
	beatsLines bool
}

const (
	fullPace = 1 << 16
	// leastUnits is the least that any move costs. Floods round their keys down to it.
	leastUnits = 1 << 13
	// mostUnits keeps the sum of all links' costs far from overflowing.
	mostUnits = 1 << 40
	// maxLinks is how many links a grid may have.
	maxLinks = 1 << 14
)

func (t *terrain) addLinks(links []Link) error {
	if len(links) > maxLinks {
		return fmt.Errorf("a grid may have %d links, but there are %d", maxLinks, len(links))
	}
	for _, l := range links {
		if t.solid.has(t.locate(l.From).cell) || t.solid.has(t.locate(l.To).cell) {
			return fmt.Errorf("link %q has an end that is not on walkable ground", l.ID)
		}
		if !(l.Seconds >= 0 && l.Seconds <= geom.MaxCoordinate) {
			return fmt.Errorf("link %q takes %g seconds, which is out of range", l.ID, l.Seconds)
		}
		t.addCrossing(l)
		if l.BothWays {
			l.From, l.To = l.To, l.From
			t.addCrossing(l)
		}
	}
	return nil
}

func (t *terrain) addCrossing(l Link) {
	c := crossing{Link: l, start: t.locate(l.From).cell, end: t.locate(l.To).cell}
	if c.start == c.end {
		return
	}
	c.From.Y, c.To.Y, c.BothWays = t.height(c.start), t.height(c.end), false
	units := t.unitsOf(&c) + t.costToCenter(c.From, c.start) + t.costToCenter(c.To, c.end)
	c.units = int64(min(max(math.Round(units), leastUnits), mostUnits))
	t.dearestPath += c.units

	if t.links == nil {
		t.links = &linkTable{leaving: map[int32][]int32{}, arriving: map[int32][]int32{}, ends: newBitset(t.size), pace: fullPace}
	}
	k, index := t.links, int32(len(t.links.all))
	k.all = append(k.all, c)
	k.leaving[c.start] = append(k.leaving[c.start], index)
	k.arriving[c.end] = append(k.arriving[c.end], index)
	k.ends.set(c.start, true)
	k.ends.set(c.end, true)

	end := t.destinationAt(c.end)
	k.pace = min(k.pace, c.units*fullPace/end.octile(t.place(c.start)))
	line := float64(t.center(c.start).Distance(t.center(c.end)) / t.layout.CellSize * straightUnits)
	k.beatsLines = k.beatsLines || float64(c.units-int64(abs(t.cellCost(c.start).level-end.level))) < line
}

// unitsOf returns [Link.Cost] in search units, less the rise that [Finder.path] adds back.
func (t *terrain) unitsOf(c *crossing) float64 {
	return c.Cost()/t.unitCost - float64(t.cellCost(c.end).level-t.cellCost(c.start).level)
}

func (k *linkTable) endsAt(cell int32) bool { return k != nil && k.ends.has(cell) }

// bound returns a cost that no path is below, given the least that a walk costs for its
// distance and for its climb.
func (k *linkTable) bound(octile, climb int64) int64 {
	if k == nil {
		return octile + climb
	}
	return octile * k.pace / fullPace
}

func (g *Grid) isUsable(c *crossing) bool { return !g.closed.has(c.start) && !g.closed.has(c.end) }

// hasLinkEnd reports whether any link starts or ends in a span.
func (t *terrain) hasLinkEnd(cells geom.Span) bool {
	for row := cells.MinRow; t.links != nil && row < cells.MaxRow; row++ {
		for column := cells.MinColumn; column < cells.MaxColumn; column++ {
			if t.links.ends.has(t.index(column, row)) {
				return true
			}
		}
	}
	return false
}

// joinAreasByLinks adds each open link to a network whose areas are numbered.
func (g *Grid) joinAreasByLinks() {
	for i := 0; g.links != nil && i < len(g.links.all); i++ {
		if c := &g.links.all[i]; g.isUsable(c) {
			g.network.drops = append(g.network.drops, drop{g.area(c.start), g.area(c.end)})
		}
	}
}
