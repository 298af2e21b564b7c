package crowd

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// flat is a step or a direction on the ground.
type flat struct{ x, z float64 }

func between(from, to geom.Vec3) flat { return flat{to.X - from.X, to.Z - from.Z} }

func flatOf(v geom.Vec3) flat { return flat{v.X, v.Z} }

func (v flat) vec() geom.Vec3 { return geom.XZ(v.x, v.z) }

func (v flat) plus(w flat) flat { return flat{v.x + w.x, v.z + w.z} }

func (v flat) minus(w flat) flat { return flat{v.x - w.x, v.z - w.z} }

func (v flat) times(k float64) flat { return flat{float64(v.x * k), float64(v.z * k)} }

func (v flat) dot(w flat) float64 { return float64(v.x*w.x) + float64(v.z*w.z) }

func (v flat) cross(w flat) float64 { return float64(v.x*w.z) - float64(v.z*w.x) }

func (v flat) length() float64 { return math.Sqrt(v.dot(v)) }

// unit returns the direction of v, or nothing if it has none.
func (v flat) unit() flat {
	if length := v.length(); length > tolerance {
		return v.times(1 / length)
	}
	return flat{}
}

func (v flat) atMost(length float64) flat {
	if v.dot(v) > float64(length*length) {
		return v.times(length / v.length())
	}
	return v
}
