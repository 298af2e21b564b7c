package geom

import (
	"encoding/json"
	"errors"
)

// MarshalJSON writes the point as [x, y, z].
func (v Vec3) MarshalJSON() ([]byte, error) { return json.Marshal([3]float64{v.X, v.Y, v.Z}) }

// UnmarshalJSON reads [x, z] or [x, y, z].
func (v *Vec3) UnmarshalJSON(data []byte) error {
	var n []float64
	switch err := json.Unmarshal(data, &n); {
	case err == nil && len(n) == 2:
		*v = XZ(n[0], n[1])
	case err == nil && len(n) == 3:
		*v = Vec3{n[0], n[1], n[2]}
	default:
		return errors.New("expected a point such as [x, z] or [x, y, z]")
	}
	return nil
}
