package perceptcore

import (
	"math"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

func TestTheRoughAngleKeepsWithinItsError(t *testing.T) {
	for step := range 36_000 {
		degrees := float64(step) / 100
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		for _, facing := range []float64{degrees, 0, 47, 180, 359.9, -100, 800} {
			if off := math.Abs(math.Abs(geom.TurnBetween(facing, degrees)) - roughAngle(facing, 7*cos, 7*sin)); !(off <= roughError/2) {
				t.Fatalf("from %v° to %v° it is out by %v", facing, degrees, off)
			}
		}
	}
}
