package bake

import "github.com/npchost/npchost/abi/geom"

// neckMargin is how many cells from a floor the search for necks looks, beyond the erosion.
const neckMargin = 4

// openNecks returns floors that erosion would take, though a body fits on them. Cells make
// a wall up to a cell thicker on each side, which would shut a narrow doorway that lies
// aslant. So between two near edges it asks the triangles themselves.
func (o *oven) openNecks(t *tile) (fitting []int32) {
	list, least := o.floors.list, uint8(2*o.erosion)
	isMarginal := func(at int32) bool {
		return list[at].clearance < least && int(list[at].clearance)+5 >= int(least) && list[at].clearance > 0
	}
	asked := map[int32]bool{}
	for middle := range int32(len(list)) {
		if own := list[middle].clearance; own == 0 || own > least+1 || own+5 < least || !o.floors.isNeck(middle) {
			continue
		}
		for _, across := range [...]int32{middle, list[middle].beside[east], list[middle].beside[west]} {
			for _, at := range [...]int32{across, list[across].beside[south], list[across].beside[north]} {
				if isMarginal(at) && !asked[at] {
					if asked[at] = true; o.isClearOfBrinks(&list[at]) && o.isClearOfWalls(&list[at], t) {
						fitting = append(fitting, at)
					}
				}
			}
		}
	}
	return fitting
}

// isNeck reports whether the room falls away on two opposite sides of a floor.
func (f *floors) isNeck(middle int32) bool {
	list := f.list
	own := list[middle].clearance
	for _, way := range [...][2]int{{east, east}, {south, south}, {east, south}, {east, north}} {
		a := list[list[middle].beside[way[0]]].beside[way[1]]
		b := list[list[middle].beside[way[0]^2]].beside[way[1]^2]
		if list[a].clearance < own && list[b].clearance < own {
			return true
		}
	}
	return false
}

// isClearOfBrinks reports whether every edge near a floor is the foot of a wall.
func (o *oven) isClearOfBrinks(a *floor) bool {
	f, side := &o.floors, o.floors.frame.side()
	for z := max(int(a.z)-o.erosion, 0); z <= min(int(a.z)+o.erosion, side-1); z++ {
		first, last := max(int(a.x)-o.erosion, 0), min(int(a.x)+o.erosion, side-1)
		for at := f.first[z*side+first]; at < f.first[z*side+last+1]; at++ {
			if b := &f.list[at]; b.clearance == 0 && max(b.y-a.y, a.y-b.y) <= o.step && o.isBrink(b) {
				return false
			}
		}
	}
	return true
}

// isBrink reports whether a floor on an edge lacks a neighbour for another reason than a wall.
func (o *oven) isBrink(b *floor) bool {
	walls := 0
	for direction, outward := range [...]geom.Vec3{east: {X: 1}, south: {Z: 1}, west: {X: -1}, north: {Z: -1}} {
		if b.beside[direction] == 0 {
			if _, isClear := o.groundAt(probe{geom.XZ(float64(b.x)+0.5, float64(b.z)+0.5).Add(outward.Scale(0.5)), outward, b.y}, 0); isClear {
				return true
			}
			walls++
		}
	}
	return walls == 0
}

// isClearOfWalls reports whether no triangle comes within a body that stands in the middle of
// a cell, above the height of a step.
func (o *oven) isClearOfWalls(a *floor, t *tile) bool {
	middle := t.frame.point(float64(a.x)+0.5, float64(a.z)+0.5)
	knee, head := float64(a.y+o.step+1)/1000, float64(a.y+o.headroom-1)/1000
	var band shape
	for _, index := range t.triangles {
		c := &o.triangles[index]
		if isBeyond(c[0].X, c[1].X, c[2].X, middle.X-o.radius, middle.X+o.radius) || isBeyond(c[0].Z, c[1].Z, c[2].Z, middle.Z-o.radius, middle.Z+o.radius) {
			continue
		}
		// A shape is cut along z, so the height goes there.
		var upright geom.Triangle
		for i, p := range c {
			upright[i] = geom.Vec3{X: p.X - middle.X, Y: p.Z - middle.Z, Z: p.Y}
		}
		band.cut(&upright, knee, head)
		for i := range band.count {
			from, to := band.corners[i], band.corners[(i+1)%band.count]
			from, to = geom.XZ(from.X, from.Y), geom.XZ(to.X, to.Y)
			along := to.Sub(from)
			share := -(float64(from.X*along.X) + float64(from.Z*along.Z)) / max(from.DistanceSquared(to), 1e-18)
			if from.Lerp(to, min(max(share, 0), 1)).Length() < o.radius {
				return false
			}
		}
	}
	return true
}

func isBeyond(a, b, c, low, high float64) bool {
	return a < low && b < low && c < low || a > high && b > high && c > high
}
