package bake

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/mesh"
)

const (
	// ledgeSpacing is the most cells between two ways off one ledge.
	ledgeSpacing = 16
	// cliffFace is how many cells wide the face under a ledge may be.
	cliffFace = 4
)

// runUp is the most cells from the mesh's edge to the brink, or from a wall to a landing.
func (m *measures) runUp() int { return m.erosion + 2 }

// probeLength is the most cells that a ledge's far end is from its start.
func (m *measures) probeLength() int { return 2*m.runUp() + max(cliffFace, m.jump) + 1 }

// probe is a line of cells that leads away from a wall of the mesh. Its x and z are in cells.
type probe struct {
	start, outward geom.Vec3
	y              int32
}

// findLedges looks past each wall of the measured polygon for ground to drop or jump to.
func (o *oven) findLedges(dst []mesh.Ledge, polygon []corner) []mesh.Ledge {
	for side, a := range polygon {
		if !a.isWall {
			continue
		}
		b := polygon[(side+1)%len(polygon)]
		from, to := geom.XZ(float64(a.x), float64(a.z)), geom.XZ(float64(b.x), float64(b.z))
		length := from.Distance(to)
		along := to.Sub(from).Scale(1 / length)
		// A gap in a railing may be anywhere, so it looks often and keeps few.
		tries := int(length) + 1
		for _, isJump := range [2]bool{false, true} {
			for i := 0; i < tries && (!isJump || o.jump > 0); i++ {
				p := probe{start: from.Lerp(to, (float64(i)+0.5)/float64(tries)), outward: geom.XZ(along.Z, -along.X)}
				if ledge, found := o.ledgeFrom(p, isJump); found {
					dst = append(dst, ledge)
					i += ledgeSpacing - 1
				}
			}
		}
	}
	return dst
}

func (o *oven) ledgeFrom(p probe, isJump bool) (ledge mesh.Ledge, found bool) {
	if p.y = o.relief.at(spot{int32(p.start.X), int32(p.start.Z)}); p.y == nowhere {
		return ledge, false
	}
	cells, landing, found := o.cross(p, isJump)
	if !found {
		return ledge, false
	}
	// The whole body has to pass, and not just its middle.
	for _, side := range [2]float64{-1, 1} {
		shoulder := p
		shoulder.start = p.start.Add(geom.XZ(-p.outward.Z, p.outward.X).Scale(float64(side * (float64(o.erosion) - 0.5))))
		for i := range cells {
			if _, isClear := o.groundAt(shoulder, i); !isClear {
				return ledge, false
			}
		}
	}
	place := func(cells int, y int32) geom.Vec3 {
		at := p.start.Add(p.outward.Scale(float64(cells)))
		point := o.solids.frame.point(at.X, at.Z)
		return geom.Vec3{X: point.X, Y: float64(y) / 1000, Z: point.Z}
	}
	return mesh.Ledge{From: place(0, p.y), To: place(cells, landing), IsJump: isJump}, true
}

// cross follows a probe over the brink, and returns how far away and how high it lands.
func (o *oven) cross(p probe, isJump bool) (cells int, landing int32, found bool) {
	brink := 0
	for last := p.y; ; brink++ {
		ground, isClear := o.groundAt(p, brink)
		if !isClear || brink > o.runUp() {
			return 0, 0, false
		}
		if ground.top < last-o.step || ground.top < p.y-o.step && ground.tread < ground.top-o.step {
			break
		}
		last = ground.top
	}
	widest, firm, bottom := cliffFace, 0, p.y
	if isJump {
		widest = o.jump
	}
	for i := brink; i-firm <= brink+widest; i++ {
		ground, isClear := o.groundAt(p, i)
		if !isClear {
			break
		}
		// A jump ends on ground that stands above the gap, and a drop on ground below the brink.
		fits := ground.top < p.y-o.step
		if isJump {
			fits = ground.top > bottom+o.step
		}
		switch {
		case !fits || ground.tread < ground.top-o.step || ground.top < p.y-max(o.drop, o.step):
			firm, bottom = 0, min(bottom, ground.top)
		case firm > 0 && max(ground.top-landing, landing-ground.top) > o.step:
			firm = 1
		default:
			firm++
		}
		if landing = ground.top; firm == o.runUp() {
			return i + 1, landing, true
		}
	}
	return 0, 0, false
}

// groundAt returns the highest span that a body passes over at some cells along a probe, and
// whether it has room there.
func (o *oven) groundAt(p probe, cells int) (ground span, isClear bool) {
	at, side := p.start.Add(p.outward.Scale(float64(cells)+0.5)), o.solids.frame.side()
	x, z := int(math.Floor(at.X)), int(math.Floor(at.Z))
	ground = span{top: nowhere, tread: nowhere}
	if x < 0 || z < 0 || x >= side || z >= side {
		return ground, false
	}
	for i := o.solids.lowest[z*side+x]; i != 0; i = o.solids.spans[i].next {
		solid := &o.solids.spans[i]
		if solid.top > p.y+o.step {
			return ground, solid.bottom >= p.y+o.headroom
		}
		ground = *solid
	}
	return ground, true
}
