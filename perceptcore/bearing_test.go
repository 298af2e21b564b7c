package perceptcore

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

func TestTheQuickTestOfTheConeAgreesWithTheExactAngle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300_000 {
		eye := Eye{Facing: random.Float64()*400 - 20, FOV: random.Float64() * 360, Range: 10}
		excess := random.Float64()*8 - 4 // near the edge, where it could be wrong
		if eye.FOV/2+excess < 0 || eye.FOV/2+excess > 180 || math.Abs(excess) < 1e-6 {
			continue
		}
		sin, cos := math.Sincos((eye.Facing + math.Copysign(eye.FOV/2+excess, random.Float64()-0.5)) * math.Pi / 180)
		if verdict, _ := eye.judge(new(geom.XZ(7*cos, 7*sin))); (verdict == Visible) != (excess < 0) {
			t.Fatalf("%+v gives %v for a body %v° past its edge", eye, verdict, excess)
		}
	}
}
