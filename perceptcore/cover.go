package perceptcore

import "github.com/npchost/npchost/abi/geom"

// HasCoverBeside reports whether the cell under a point, or one beside it, blocks any sight.
func (m *Map) HasCoverBeside(p geom.Vec3) bool {
	x, z := m.local(p.X, p.Z)
	if !(x >= 0 && z >= 0 && x < float64(m.layout.Columns) && z < float64(m.layout.Rows)) {
		return false
	}
	column, row := int(x), int(z)
	found := m.traitsAt(column, row) |
		m.traitsAt(max(column-1, 0), row) | m.traitsAt(min(column+1, m.layout.Columns-1), row) |
		m.traitsAt(column, max(row-1, 0)) | m.traitsAt(column, min(row+1, m.layout.Rows-1))
	return found&(lowCover|fullCover|blockerCover) != 0
}
