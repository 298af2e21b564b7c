package mesh

import (
	"iter"
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

// link is one direction of a way that is not walked. Its ends are on the mesh.
type link struct {
	navcore.Link
	start, end int32 // polygons
	cost       float64
}

// How far, in metres, the ends of a ledge and of a placed link may be from the mesh.
const (
	ledgeReach = 0.3
	LinkReach  = 1.5
)

func (m *Mesh) attach(ledges []Ledge, placed []navcore.Link) {
	for _, l := range placed {
		m.addLink(l, LinkReach)
		if l.BothWays {
			l.From, l.To = l.To, l.From
			m.addLink(l, LinkReach)
		}
	}
	for _, ledge := range ledges {
		// As long as a fall from that height takes, or a run over that gap.
		l := navcore.Link{Kind: navcore.Drop, From: ledge.From, To: ledge.To}
		l.Seconds = max(math.Sqrt(math.Abs(l.From.Y-l.To.Y)/4.9), float64(l.From.Distance(l.To)/4))
		if ledge.IsJump {
			l.Kind = navcore.Jump
		}
		m.addLink(l, ledgeReach)
	}
	for i := range m.links {
		start := &m.polygons[m.links[i].start]
		start.links = append(start.links, int32(i))
	}
	for i := range m.polygons {
		m.bare.addLinkGates(int32(i))
	}
}

func (m *Mesh) addLink(l navcore.Link, reach float64) {
	from, hasStart := m.bare.nearest(l.From, reach, nil)
	to, hasEnd := m.bare.nearest(l.To, reach, nil)
	if hasStart && hasEnd {
		l.From, l.To, l.BothWays = from.position(), to.position(), false
		m.links = append(m.links, link{Link: l, start: from.cell, end: to.cell, cost: l.Cost()})
	}
}

// addLinkGates gives a cell the links that start in it. A link's row is its index.
func (g *Ground) addLinkGates(id int32) {
	c := &g.cells[id]
	for _, index := range g.mesh.polygons[c.polygon].links {
		l := &g.mesh.links[index]
		if at := pointOf(l.From); g.cellOf(c.polygon, at) == id {
			c.gates = append(c.gates, gate{to: l.end, row: index, middle: at, left: at, right: at, link: l})
		}
	}
}

// beyond returns the cell that a gate leads to, or wall if a link's end is blocked.
func (g *Ground) beyond(through *gate) int32 {
	if through.link != nil {
		return g.cellOf(through.to, pointOf(through.link.To))
	}
	return through.to
}

// Links yields the drops, jumps and placed links, each in one direction.
func (m *Mesh) Links() iter.Seq[navcore.Link] {
	return func(yield func(navcore.Link) bool) {
		for i := range m.links {
			if !yield(m.links[i].Link) {
				return
			}
		}
	}
}

// IsNear reports whether there is ground within reach of a point, on its floor.
func (m *Mesh) IsNear(p geom.Vec3, reach float64) bool {
	_, found := m.bare.nearest(p, reach, nil)
	return found
}
