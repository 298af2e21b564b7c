package host_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/blockout"
	"github.com/npchost/npchost/navcore/bake"
)

// manor adds to the house some walls, a ledge to drop from, a gap to jump and a spiral.
func manor() host.Geometry {
	g := storeys(3)
	g.MaxJump = 2
	g.Triangles = slices.Concat(g.Triangles, blockout.Box(xyz(5, 0, 3), xyz(5.3, 2.95, 9)), blockout.Box(xyz(2, 3, 6), xyz(9, 5.5, 6.3)),
		blockout.Ramp(xyz(0, -1.5, 12), xyz(20, 0, 16)), blockout.Ramp(xyz(21.5, 0, 0), xyz(25, 0, 12)))
	for _, face := range spiral() {
		by := xyz(29, 0, 3)
		g.Triangles = append(g.Triangles, geom.Triangle{face[0].Add(by), face[1].Add(by), face[2].Add(by)})
	}
	return g
}

// The hash changes only when the bake does. Then raise bake.Revision with it.
func TestGoldenBake(t *testing.T) {
	golden := map[int]string{1: "00fff6c16a90b134"}[bake.Revision]
	rules := bake.Rules{Radius: 0.375, Headroom: 1.8, MaxSlope: 45, MaxStep: 0.55, MaxDrop: 2, MaxJump: 2}
	for _, workers := range []int{1, 2, 5} {
		plan := must(bake.Bake(manor().Triangles, rules, bake.Options{Workers: workers}))
		if got := fmt.Sprintf("%.8x", sha256.Sum256(plan.Append(nil))); got != golden {
			t.Errorf("%d workers: the hash is %s, want %s", workers, got, golden)
		}
	}
}

const manorTicks = 500

func manorTown(t *testing.T) town {
	random, level := geom.NewRand(1, "manor"), meshOf(manor(), ladder)
	return populate(townPlugins(t), level, 1, 24, manorTicks, &random, func(count int) (spots []geom.Vec3) {
		for range count {
			spots = append(spots, level.OnGround(xyz(random.Between(0.5, 24.5), float64(3*random.IntN(2)), random.Between(0.5, 15.5))))
		}
		return spots
	})
}

// The hash changes only when the simulation or the bake does.
func TestGoldenHashOnTwoFloors(t *testing.T) {
	golden := map[int]string{2: "62d37751a49a07ba"}[host.Revision]
	town := manorTown(t)
	for _, town.Workers = range []int{1, 2, 5} {
		world, crossed := start(t, town.Config).World, map[string]bool{}
		for world.Tick() < manorTicks {
			town.step(world)
			for body := range world.Bodies() {
				crossed[body.Crossing] = true
			}
		}
		if got := world.Hash(); got != golden || !crossed["ladder"] || !crossed["drop"] || !crossed["jump"] {
			t.Errorf("%d workers: the hash is %s, want %s, after %v", town.Workers, got, golden, crossed)
		}
	}
}

func TestRestoringOnTwoFloorsIsAnUnbrokenRun(t *testing.T) {
	restoreOnEveryTick(t, manorTown(t), manorTicks)
}
