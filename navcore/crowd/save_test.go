package crowd_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/crowd"
)

func restored(t *testing.T, a *crowd.Agent) *crowd.Agent {
	t.Helper()
	fresh := &crowd.Agent{
		Position: a.Position, Velocity: a.Velocity, Facing: a.Facing, Radius: a.Radius,
		Speed: a.Speed, TurnRate: a.TurnRate, ArriveRadius: a.ArriveRadius, Patience: a.Patience,
	}
	if err := fresh.RestoreRoute(a.SaveRoute(nil)); err != nil {
		t.Fatal(err)
	}
	if err := fresh.RestoreManners(a.SaveManners(nil)); err != nil {
		t.Fatal(err)
	}
	return fresh
}

func TestACrowdRestoredAfterEveryStepWalksTheSame(t *testing.T) {
	for seed := range uint64(3) {
		plain, saved := randomGroup(seed), randomGroup(seed)
		for steps := 0; steps < 400 && plain.step(); steps++ {
			saved.step()
			for i, want := range plain.agents {
				got := restored(t, saved.agents[i])
				saved.agents[i] = got
				if got.Position != want.Position || got.Facing != want.Facing || saved.statuses[i] != plain.statuses[i] {
					t.Fatalf("seed %d, step %d: got %+v, want %+v", seed, steps, got, want)
				}
			}
		}
	}
}

func TestADamagedRouteIsRefusedAndChangesNothing(t *testing.T) {
	agent := walker(geom.XZ(5, 5), geom.XZ(8, 5), geom.XZ(8, 9))
	before, good := agent.SaveRoute(nil), walker(geom.XZ(1, 1), geom.XZ(2, 2), geom.XZ(3, 3)).SaveRoute(nil)
	damaged := [][]byte{nil, good[:25], good[:len(good)-1], append(slices.Clone(good), 0)}
	for at := 0; at+8 < len(good); at += 8 {
		for _, number := range []float64{math.NaN(), math.Inf(1), -1e13} {
			forged := slices.Clone(good)
			binary.LittleEndian.PutUint64(forged[at:], math.Float64bits(number))
			damaged = append(damaged, forged)
		}
	}
	for _, saved := range damaged {
		if err := agent.RestoreRoute(saved); err == nil || !bytes.Equal(agent.SaveRoute(nil), before) {
			t.Fatalf("%x: got %v and %+v", saved, err, agent)
		}
	}
}
