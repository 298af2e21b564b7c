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

func TestANewBodyStandsOnTheNearestGroundOrIsRefused(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		config := host.Config{
			Level: levelOf(t, strings.Repeat("....#....~~~~~~~~~~ ", 3)), Library: host.Plugins{"test": inert},
			Doors: []host.Door{{ID: "door", From: geom.XZ(6, 0), To: geom.XZ(7, 3)}},
		}
		const refused = -1
		for x, want := range map[float64]float64{2: 2, 4.2: 3.65, 6.9: 7.35, 10: 8.65, -1: 0.35, 17: refused, -500: refused} {
			at := geom.XZ(x, 1.5)
			for _, input := range []host.Input{host.NPC{Name: "new", Behaviour: "test", At: at}, host.Player{Name: "new", At: at}} {
				r := start(t, config)
				_, err := r.Step(input)
				body, exists := r.Body("new")
				if want == refused && (exists || !strings.Contains(fmt.Sprint(err), "at: there is no open ground within 3 m")) ||
					want != refused && (err != nil || body.Position.Sub(geom.XZ(want, 1.5)).Length() > 0.25) {
					t.Errorf("%T at %g: it is at %v, with %v", input, x, body.Position, err)
				}
			}
		}

		far := xyz(-500, 1, 0)
		config.NPCs = []host.NPC{{Name: "lost", Behaviour: "test", At: far}, {Name: "walled", Behaviour: "test", At: geom.XZ(4.2, 1.5)}}
		r := start(t, config)
		r.step(host.NPC{Name: "bird", Behaviour: "test", At: far, Airborne: true}, host.Player{Name: "pilot", At: far, Airborne: true})
		if home := must(r.Inspect("walled")).NPC.At; r.at("bird") != far || r.at("pilot") != far || r.at("lost").X != far.X || home.X > 3.66 || r.at("walled") != home {
			t.Error(r.at("bird"), r.at("pilot"), r.at("lost"), r.at("walled"), home)
		}
	})
}

func TestAThinWallHoldsNoBodyAndLetsOnlyAKnockThrough(t *testing.T) {
	level := meshOf(host.Geometry{Triangles: append(blockout.Ramp(xyz(0, 0, 0), xyz(10, 0, 4)), blockout.Box(xyz(4.9, 0, 0), xyz(5.1, 3, 4))...)})
	if at := alone(t, level, geom.XZ(4.95, 2), inert).at("npc"); math.Abs(at.X-5) < 0.44 {
		t.Errorf("it stands at %v", at)
	}
	for x, want := range map[float64][2]bool{4.85: {true, false}, 4.95: {true, true}, 5.15: {false, true}} {
		from := geom.XZ(x, 2)
		if got := [2]bool{heardAfter(t, level, from, geom.XZ(2, 1)) > 0, heardAfter(t, level, from, geom.XZ(8, 1)) > 0}; got != want {
			t.Errorf("a noise at %g is heard on the left and the right: %v", x, got)
		}
	}
}

func TestASolidNPCIsNotInItsOwnWay(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		answers := func(solid bool) []string {
			asker := plugin(func(npc abi.NPC, event *abi.Event) string {
				if event.Kind == abi.Enter {
					npc.SetSolid(solid)
					return ""
				}
				for _, to := range []geom.Vec3{geom.XZ(0.5, 1.5), geom.XZ(8.5, 1.5), npc.Self().Position} {
					length, found := npc.PathLength(to)
					point, picked := npc.RandomPoint(to, 0.4)
					npc.Log(fmt.Sprint(length, found, point, picked, npc.LineOfSight(to)))
				}
				return event.Name
			})
			r := start(t, host.Config{
				Level: levelOf(t, "...###... ......... ...###..."), NPCs: []host.NPC{{Name: "npc", Behaviour: "asker", At: geom.XZ(4.5, 1.5)}},
				Library: host.Plugins{"asker": asker, "walker": walker(geom.XZ(8.5, 1.5), abi.Move{})},
			}).until(2)
			r.step(host.Signal{Name: "a"})
			r.step(host.Signal{Name: "error"})
			if r.step(host.NPC{Name: "other", Behaviour: "walker", At: geom.XZ(0.5, 1.5)}); solid {
				r.until(7).want(endings, "6 other blocked unreachable")
			}
			return r.story(logs...)
		}
		got, want := answers(true), answers(false)
		if !slices.Equal(got, want) || len(want) < 6 || strings.Contains(fmt.Sprint(want), "false") {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
