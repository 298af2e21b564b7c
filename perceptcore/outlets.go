package perceptcore

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// outlet is where a noise comes into the open part of a map, and how far it came to get there.
// Both are in cells.
type outlet struct {
	at  geom.Vec3
	way float64
}

// ontoMap returns the nearest point of the map to one given in cells.
func (m *Map) ontoMap(p geom.Vec3) geom.Vec3 {
	return geom.XZ(min(max(p.X, 0), float64(m.layout.Columns)), min(max(p.Z, 0), float64(m.layout.Rows)))
}

// touched returns the one, two or four cells that a point on the map lies in or on.
func (m *Map) touched(p geom.Vec3) geom.Span {
	_, left, right := settle(p.X)
	_, top, bottom := settle(p.Z)
	return overlap(geom.Span{MinColumn: left, MinRow: top, MaxColumn: right + 1, MaxRow: bottom + 1}, m.whole())
}

func (m *Map) whole() geom.Span { return geom.Span{MaxColumn: m.layout.Columns, MaxRow: m.layout.Rows} }

// eachOpenCell visits the cells of a span that let sound through.
func (m *Map) eachOpenCell(span geom.Span, visit func(column, row int)) {
	span = overlap(span, m.whole())
	for row := span.MinRow; row < span.MaxRow; row++ {
		for column := span.MinColumn; column < span.MaxColumn; column++ {
			if m.traitsAt(column, row)&stopsSound == 0 {
				visit(column, row)
			}
		}
	}
}

// groundAt returns the highest open ground that a point touches, or -Inf if it is shut in.
func (m *Map) groundAt(p geom.Vec3) float64 {
	height := math.Inf(-1)
	m.eachOpenCell(m.touched(m.ontoMap(p)), func(column, row int) {
		height = max(height, m.ground.at(row*m.layout.Columns+column))
	})
	return height
}

// appendOutlets appends the source itself if it is in the open, the nearest point of the edge
// if it is off the map, and else the nearest open point on each side of what it is in.
func (m *Map) appendOutlets(dst []outlet, source geom.Vec3) []outlet {
	at := m.ontoMap(source)
	switch {
	case !math.IsInf(m.groundAt(at), -1):
		return append(dst, outlet{at, at.Distance(source)})
	case at.Distance(source) > touching:
		return dst
	}
	solid := m.solidRound(m.touched(at))
	left, right, top, bottom := solid, solid, solid, solid
	left.MinColumn, left.MaxColumn = solid.MinColumn-1, solid.MinColumn
	right.MinColumn, right.MaxColumn = solid.MaxColumn, solid.MaxColumn+1
	top.MinRow, top.MaxRow = solid.MinRow-1, solid.MinRow
	bottom.MinRow, bottom.MaxRow = solid.MaxRow, solid.MaxRow+1
	for _, side := range [...]geom.Span{left, right, top, bottom} {
		first := len(dst)
		m.eachOpenCell(side, func(column, row int) {
			face := geom.XZ(min(max(at.X, float64(column)), float64(column+1)), min(max(at.Z, float64(row)), float64(row+1)))
			way := at.Distance(face)
			if len(dst) > first && way < dst[first].way-touching {
				dst = dst[:first]
			}
			if len(dst) == first || way <= dst[first].way+touching {
				dst = append(dst, outlet{face, way})
			}
		})
	}
	return dst
}

// solidRound grows a span to hold each blocker on it that stops sound, since a door is one thing.
func (m *Map) solidRound(span geom.Span) geom.Span {
	solid := span
	m.eachTile(span, func(index int, part geom.Span) {
		for _, f := range m.tiles[index].blockers {
			if f.traits&stopsSound != 0 && !overlap(f.Span, part).Empty() {
				solid.MinColumn, solid.MaxColumn = min(solid.MinColumn, f.MinColumn), max(solid.MaxColumn, f.MaxColumn)
				solid.MinRow, solid.MaxRow = min(solid.MinRow, f.MinRow), max(solid.MaxRow, f.MaxRow)
			}
		}
	})
	return solid
}
