package host_test

import (
	"math"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// offBy is how many degrees the NPC looks away from a point.
func (r *run) offBy(point geom.Vec3) float64 {
	body, _ := r.Body("npc")
	bearing := math.Atan2(point.Z-body.Position.Z, point.X-body.Position.X) * 180 / math.Pi
	return math.Abs(math.Remainder(bearing-body.Facing, 360))
}

func testAWalkerFacesAPointAndGoesTheSameWay(t *testing.T) {
	level, goal, point := levelOf(t, twoWays), geom.XZ(9.5, 3.5), geom.XZ(-3, -2)
	for _, rate := range []int{10, 60, 144} {
		for _, glide := range []bool{false, true} {
			run := func(move abi.Move) *run {
				return start(t, host.Config{
					Level: level, TickRate: rate, Library: host.Plugins{"test": walker(goal, move)},
					NPCs: []host.NPC{{Name: "npc", Behaviour: "test", At: geom.XZ(0.5, 3.5), TurnRate: new(180.0)}},
				})
			}
			plain, facing := run(abi.Move{Glide: glide}), run(abi.Move{Glide: glide, Face: point, Faces: true})
			for was := 0.0; facing.Tick() < 7*rate; {
				plain.step()
				facing.step()
				body, _ := facing.Body("npc")
				switch turned := math.Abs(math.Remainder(body.Facing-was, 360)); {
				case body.Position != plain.at("npc"):
					t.Fatalf("it is at %v, not %v", body.Position, plain.at("npc"))
				case turned > 180/float64(rate)+1e-9:
					t.Fatalf("it turned %g° on tick %d", turned, facing.Tick())
				case facing.Tick() > rate && facing.offBy(point) > 1e-6:
					t.Fatalf("it is %g° off on tick %d", facing.offBy(point), facing.Tick())
				}
				was = body.Facing
			}
			facing.wantEnding("arrived")
		}
	}
}

func testAFacingOutlastsAShortMoveAndEndsWithTheNext(t *testing.T) {
	behind := geom.XZ(-5, 1.5)
	r := alone(t, field(12), geom.XZ(1.5, 1.5), plugin(func(npc abi.NPC, event *abi.Event) string {
		switch event.Kind {
		case abi.Enter:
			npc.MoveTo(geom.XZ(1.6, 1.5), abi.Move{Face: behind, Faces: true})
		case abi.Signal:
			npc.MoveTo(geom.XZ(10.5, 1.5), abi.Move{Face: behind, Faces: event.Name == "back"})
		}
		return ""
	}))
	if off := r.until(40).offBy(behind); off > 1e-6 {
		t.Errorf("it stopped turning %g° short", off)
	}
	r.step(host.Signal{Name: "back"})
	r.until(80).step(host.Signal{Name: "forward"})
	if off := r.until(120).offBy(geom.XZ(10.5, 1.5)); off > 1e-6 {
		t.Errorf("it is %g° off its way", off)
	}
}

func testBackingAwayKeepsSomeoneInSightAcrossASave(t *testing.T) {
	for _, follows := range []bool{false, true} {
		config := host.Config{
			Level: field(20),
			NPCs:  []host.NPC{{Name: "npc", Behaviour: "test", At: geom.XZ(8.5, 8.5), SightRange: new(30.0)}},
			Players: []host.Player{
				{Name: "foe", At: geom.XZ(12.5, 8.5), Script: []host.Action{{MoveTo: new(geom.XZ(12.5, 18.5))}}},
				{Name: "friend", At: geom.XZ(1.5, 8.5), Tags: []string{"friend"}},
			},
			Library: host.Plugins{"test": plugin(func(npc abi.NPC, event *abi.Event) string {
				switch {
				case event.Kind == abi.Seen && !follows:
					npc.MoveTo(geom.XZ(1.5, 8.5), abi.Move{Speed: 1, FaceEntity: event.Entity.ID})
				case event.Kind == abi.Enter && follows:
					npc.Watch("", abi.Watch{Radius: 20, Tag: "friend"})
				case event.Kind == abi.Near:
					npc.Follow(event.Entity.ID, abi.Move{Speed: 1, FaceEntity: npc.Perceived()[0].ID})
				}
				return ""
			})},
		}
		unbroken := start(t, config).until(60)
		r := restore(t, config, must(unbroken.Save())).until(210)
		if r.want(sights); r.offBy(r.at("foe")) > 1e-6 || r.at("npc").X > 5.5 || unbroken.until(210).Hash() != r.Hash() {
			t.Errorf("it is at %v and %g° off, or the save changed its course", r.at("npc"), r.offBy(r.at("foe")))
		}
		// It must not learn where someone has gone whom it no longer perceives.
		last := r.at("foe")
		r.step(host.Place{Name: "foe", At: geom.XZ(5.5, 0.5)})
		if off := r.until(300).offBy(last); off > 1e-6 {
			t.Errorf("it is %g° off the last known place", off)
		}
	}
}

func testFacingSomeoneUnperceivedGivesNothingAway(t *testing.T) {
	goal := geom.XZ(10.5, 5.5)
	r := alone(t, field(12), geom.XZ(3.5, 5.5), walker(goal, abi.Move{FaceEntity: 2}), host.Player{Name: "hero", At: geom.XZ(0.5, 5.5)})
	if off := r.until(60).offBy(goal); off > 1e-6 {
		t.Errorf("it is %g° off its way", off)
	}
	r = alone(t, field(12), geom.XZ(3.5, 5.5), walker(goal, abi.Move{Face: geom.XZ(math.NaN(), 0), Faces: true}))
	if len(r.until(1).story(faults...)) != 1 {
		t.Error("NaN was taken as a point")
	}
}
