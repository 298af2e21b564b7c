package perceptcore

import "github.com/npchost/npchost/abi/geom"

// HasCover reports whether the cell under a point blocks any sight above its ground.
func (m *Map) HasCover(p geom.Vec3) bool {
	x, z := m.local(p.X, p.Z)
	isInside := x >= 0 && z >= 0 && x < float64(m.layout.Columns) && z < float64(m.layout.Rows)
	return isInside && m.traitsAt(int(x), int(z))&(lowCover|fullCover|blockerCover) != 0
}

// IsBare reports whether an area is flat and has no cover, so that no ray above its ground is
// blocked in it. It says false of an area that is too large to look through quickly.
func (m *Map) IsBare(area geom.Rect) bool {
	const mostCells = 64 * 64
	cells := m.layout.Footprint(area)
	if (cells.MaxColumn-cells.MinColumn)*(cells.MaxRow-cells.MinRow) > mostCells {
		return false
	}
	for row := cells.MinRow; row < cells.MaxRow; row++ {
		for column := cells.MinColumn; column < cells.MaxColumn; column++ {
			if m.traitsAt(column, row)&(otherGround|lowCover|fullCover|blockerCover) != 0 {
				return false
			}
		}
	}
	return true
}
