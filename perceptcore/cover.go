package perceptcore

import "github.com/npchost/npchost/abi/geom"

// HasCover reports whether the cell under a point blocks any sight above its ground.
func (m *Map) HasCover(p geom.Vec3) bool {
	x, z := m.local(p.X, p.Z)
	isInside := x >= 0 && z >= 0 && x < float64(m.layout.Columns) && z < float64(m.layout.Rows)
	return isInside && m.traitsAt(int(x), int(z))&(lowCover|fullCover|blockerCover) != 0
}
