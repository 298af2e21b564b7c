package perceptcore

import (
	"math"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

func TestTheRoughBearingKeepsWithinItsError(t *testing.T) {
	for step := range 36_000 {
		degrees := float64(step) / 100
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		if off := math.Abs(geom.TurnBetween(degrees, roughBearing(7*cos, 7*sin))); !(off <= roughError/2) {
			t.Fatalf("at %v° it is out by %v", degrees, off)
		}
	}
}
