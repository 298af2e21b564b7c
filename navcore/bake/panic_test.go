package bake

import (
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	floor := []geom.Triangle{{geom.XZ(0, 0), geom.XZ(0, 20), geom.XZ(20, 0)}}
	rules := Rules{Radius: 0.35, Headroom: 1.8, MaxSlope: 45, MaxStep: 0.5}
	_, err := Bake(floor, rules, Options{Workers: 2, Progress: func(int, int) { panic("broken") }})
	t.Errorf("Bake returned %v", err)
}
