package host_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/blockout"
)

// commuters is a config in which each NPC makes one trip.
func commuters(level *host.Level, rate int, trips [][2]geom.Vec3) host.Config {
	config := host.Config{Level: level, TickRate: rate, Library: host.Plugins{"test": onEnter(func(npc abi.NPC) {
		npc.MoveTo(trips[npc.Self().ID-1][1], abi.Move{})
	})}}
	for i, trip := range trips {
		config.NPCs = append(config.NPCs, host.NPC{Name: fmt.Sprint("n", i), Behaviour: "test", At: trip[0]})
	}
	return config
}

// allArrive runs until every move has ended, and fails if one is blocked or two on the ground overlap.
func (r *run) allArrive(count, ticks int) {
	r.t.Helper()
	for ended := 0; ended < count; {
		if r.Tick() == ticks {
			for b := range r.Bodies() {
				if mind := must(r.Inspect(b.Name)); mind.Moving {
					r.t.Errorf("%s is at %.2f, %s, by %.2f", b.Name, b.Position, mind.Doing, r.Route(nil, b.Name))
				}
			}
			r.t.FailNow()
		}
		for _, e := range must(r.Step()) {
			if e.Kind == host.EventBlocked {
				r.t.Errorf("tick %d: %s is %s at %.1f", e.Tick, e.NPC, e.Reason, r.at(e.NPC))
			}
			if slices.Contains(endings, e.Kind) {
				ended++
			}
		}
		all := slices.DeleteFunc(slices.Collect(r.Bodies()), func(b host.Body) bool { return b.Airborne })
		for i, a := range all {
			for _, b := range all[:i] {
				if a.Position.Distance(b.Position) < a.Radius+b.Radius-1e-6 && math.Abs(a.Position.Y-b.Position.Y) < 1.5 {
					r.t.Fatalf("tick %d: %s and %s overlap at %.2f", r.Tick(), a.Name, b.Name, a.Position)
				}
			}
		}
	}
}

func TestCrowdsShareALadderAndALedge(t *testing.T) {
	floors := slices.Concat(blockout.Ramp(geom.XZ(0, 0), geom.XZ(24, 12)), blockout.Box(geom.XZ(12, 0), geom.Vec3{X: 24, Y: 3, Z: 12}))
	var trips [][2]geom.Vec3
	for i := range 12 {
		low, high := geom.XZ(2+float64(i/4)*2, 2+float64(i%4)*2.5), geom.Vec3{X: 17 + float64(i/4)*2, Y: 3, Z: 2 + float64(i%4)*2.5}
		trips = append(trips, [2]geom.Vec3{low, high}, [2]geom.Vec3{high.Add(geom.XZ(1, 1)), low.Add(geom.XZ(1, 1))})
	}
	for _, drop := range []float64{1, 4} {
		level := must(must(host.NewMeshLevel(host.Geometry{Triangles: floors, MaxDrop: drop}, host.BakeOptions{})).WithLinks([]host.Link{
			{ID: "ladder", From: geom.XZ(11.5, 6), To: geom.Vec3{X: 12.5, Y: 3, Z: 6}, BothWays: true, Seconds: 1},
		}))
		for _, rate := range []int{10, 30, 60, 120} {
			t.Run(fmt.Sprint(drop, " m at ", rate), func(t *testing.T) { start(t, commuters(level, rate, trips)).allArrive(len(trips), 60*rate) })
		}
	}
}

func TestALeapWaitsForRoomAndDoesNotStray(t *testing.T) {
	floors := slices.Concat(blockout.Ramp(geom.XZ(0, 0), geom.XZ(16, 8)), blockout.Box(geom.XZ(8, 0), geom.Vec3{X: 16, Y: 3, Z: 8}))
	foot, head := geom.XZ(7.5, 4), geom.Vec3{X: 8.5, Y: 3, Z: 4}
	level := must(must(host.NewMeshLevel(host.Geometry{Triangles: floors}, host.BakeOptions{})).WithLinks([]host.Link{{ID: "ladder", From: head, To: foot, Seconds: 1}}))
	trips := [][2]geom.Vec3{{head.Add(geom.XZ(3, 0)), geom.XZ(1, 1)}}
	for i := range 10 {
		at := foot.Add(geom.XZ(-0.8*float64(i/5), 0.8*float64(i%5-2)))
		trips = append(trips, [2]geom.Vec3{at, at})
	}
	r := start(t, commuters(level, 30, trips))
	for r.Tick() < 30*30 {
		if r.step(); r.at("n0").Y > 0 && r.at("n0").Y < 3 && r.at("n0").Distance(foot) > 1.01 {
			t.Fatalf("it comes down at %.2f", r.at("n0"))
		}
	}
	if r.at("n0") != trips[0][1] {
		t.Errorf("it ends at %.2f, after %v", r.at("n0"), r.story(host.EventBlocked))
	}
}

func TestOnlyARouteTakesADrop(t *testing.T) {
	ridge := must(host.NewLevel(host.Terrain{Layout: geom.Layout{Columns: 30, Rows: 9}, Cell: func(column, row int) host.Cell {
		if row == 4 || column < 6 || column >= 24 {
			return host.Cell{Height: 1}
		}
		return host.Cell{}
	}}))
	var trips [][2]geom.Vec3
	for i := range 4 {
		z := 1.5 + 2*float64(i)
		trips = append(trips, [2]geom.Vec3{geom.XZ(1.5, z), geom.XZ(28.5, z)}, [2]geom.Vec3{geom.XZ(26.5, z), geom.XZ(3.5, z)})
	}
	for _, rate := range []int{10, 30, 60} {
		start(t, commuters(ridge, rate, trips)).allArrive(len(trips), 90*rate)
	}
}

func TestCrowdsCrossRealLevels(t *testing.T) {
	for _, real := range realLevels {
		t.Run(real.file, func(t *testing.T) {
			geometry, all, _ := realLevel(t, real.file, real.scale)
			var trips [][2]geom.Vec3
			for _, trip := range all {
				if len(trips) < 60 && !slices.ContainsFunc(trips, func(other [2]geom.Vec3) bool {
					return other[0].Distance(trip[0]) < 0.8 || other[1].Distance(trip[1]) < 1.2
				}) {
					trips = append(trips, trip)
				}
			}
			start(t, commuters(must(host.NewMeshLevel(geometry, host.BakeOptions{})), 20, trips)).allArrive(len(trips), 240*20)
		})
	}
}

func TestACrowdInADoorwayIsTheSameOnAnyWorkersAndAcrossASave(t *testing.T) {
	grid, trips := passageCrowd(24, 1, 3, 2)
	trips = append(trips, [2]geom.Vec3{geom.XZ(23.5, 7.5), geom.XZ(23.5, 7.5)}) // it stands in the way
	for name, level := range map[string]*host.Level{"grid": grid, "mesh": must(host.NewMeshLevel(blockout.Extrude(grid), host.BakeOptions{}))} {
		config := commuters(level, 10, trips)
		unbroken, broken, madeRoom := start(t, config), start(t, config).World, false
		for config.Workers = 3; unbroken.Tick() < 600; {
			saved := must(broken.Save())
			broken.Close()
			broken = must(host.Restore(config, saved, host.RestoreOptions{}))
			must(broken.Step())
			if unbroken.step(); broken.Hash() != unbroken.Hash() {
				t.Fatalf("%s, tick %d:\n%s", name, broken.Tick(), difference(must(unbroken.Save()), must(broken.Save())))
			}
			madeRoom = madeRoom || strings.HasPrefix(must(unbroken.Inspect("n24")).Doing, "making room")
		}
		broken.Close()
		if unbroken.count(host.EventArrived) != len(trips) || !madeRoom {
			t.Errorf("%s: the one in the way made room: %v; %v", name, madeRoom, unbroken.story(endings...))
		}
	}
}
