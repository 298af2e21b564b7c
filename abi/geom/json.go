package geom

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
)

// MarshalJSON writes the point as [x, y, z].
func (v Vec3) MarshalJSON() ([]byte, error) { return json.Marshal([3]float64{v.X, v.Y, v.Z}) }

// UnmarshalJSON reads [x, z] or [x, y, z]. It refuses null, which is how JavaScript
// writes a coordinate that is NaN.
func (v *Vec3) UnmarshalJSON(data []byte) error {
	var memory [3]float64
	switch n := appendNumbers(memory[:0], data); len(n) {
	case 2:
		*v = XZ(n[0], n[1])
	case 3:
		*v = Vec3{n[0], n[1], n[2]}
	default:
		return errors.New("expected a point such as [x, z] or [x, y, z]")
	}
	return nil
}

// appendNumbers returns nil unless data is a list of numbers that fit in dst.
func appendNumbers(dst []float64, data []byte) []float64 {
	data, opens := bytes.CutPrefix(bytes.TrimSpace(data), []byte("["))
	data, closes := bytes.CutSuffix(data, []byte("]"))
	if !opens || !closes {
		return nil
	}
	for item := range bytes.SplitSeq(data, []byte(",")) {
		n, err := strconv.ParseFloat(string(bytes.TrimSpace(item)), 64)
		if err != nil || !Finite(n) || len(dst) == cap(dst) {
			return nil
		}
		dst = append(dst, n)
	}
	return dst
}
