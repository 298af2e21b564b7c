package host_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// islands are joined in a row by a rope that takes a second, and by a slide that goes one way.
func islands(t *testing.T) *host.Level {
	return must(levelOf(t, `
		....~~~...~~~...
		....~~~...~~~...
		....~~~...~~~...`).WithLinks([]host.Link{
		{ID: "rope", Kind: "rope", From: geom.XZ(3.5, 1.5), To: geom.XZ(7.5, 1.5), BothWays: true, Seconds: 1},
		{ID: "slide", Kind: "slide", From: geom.XZ(9.5, 1.5), To: geom.XZ(13.5, 1.5), Seconds: 3},
	}))
}

var westIsland, middleIsland, eastIsland = geom.XZ(1.5, 1.5), geom.XZ(8.5, 1.5), geom.XZ(15.5, 1.5)

func testAPathChainsLinksAndMindsTheirWay(t *testing.T) {
	r := alone(t, islands(t), westIsland, walker(eastIsland, abi.Move{Speed: 6}))
	if crossed := r.travel(); !slices.Equal(crossed, []string{"rope", "slide"}) || !isNear(r.at("npc"), eastIsland) {
		t.Errorf("it crosses %q and ends at %v", crossed, r.at("npc"))
	}
	r.want(endings, "301 npc arrived") // 6 m on foot, and 4 s on the links
	alone(t, islands(t), eastIsland, walker(westIsland, abi.Move{})).until(5).want(endings, "2 npc blocked unreachable")
	alone(t, islands(t), westIsland, onEnter(func(npc abi.NPC) {
		length, found := npc.PathLength(eastIsland)
		npc.Log(fmt.Sprint(math.Round(length), found))
	})).until(1).want(logs, "1 npc log 14 true")
}

func testALinkIsTakenOnlyIfItIsCheaper(t *testing.T) {
	from, to := geom.XZ(0.5, 1.5), geom.XZ(0.5, 4.5) // about 16 m apart on foot
	for seconds, want := range map[float64]int{5: 1, 9: 0} {
		level := must(levelOf(t, corner).WithLinks([]host.Link{{ID: "hatch", From: from, To: to, Seconds: seconds}}))
		if r := alone(t, level, from, walker(to, abi.Move{})); len(r.travel()) != want || !isNear(r.at("npc"), to) {
			t.Errorf("a link of %v s: %q at %v", seconds, r.story(endings...), r.at("npc"))
		}
	}
}

func testADoorOnEitherEndClosesALink(t *testing.T) {
	for _, x := range []float64{3, 7} {
		r := alone(t, islands(t), westIsland, walker(geom.XZ(9.5, 0.5), abi.Move{})).until(5)
		r.step(host.Door{ID: "crate", From: geom.XZ(x, 1), To: geom.XZ(x+1, 2)})
		r.until(200).want(endings, "7 npc blocked unreachable")
		r.step(host.SetDoor{ID: "crate", Open: true}, host.Remove{Name: "npc"}, host.NPC{Name: "npc", Behaviour: "test", At: westIsland})
		if crossed := r.travel(); len(crossed) != 1 {
			t.Errorf("with the door at %v open it crosses %q", x, crossed)
		}
	}
}

func testWhateverHappensInMidLeapEndsOnTheGround(t *testing.T) {
	landing := geom.XZ(7.5, 1.5)
	acrobat := plugin(func(npc abi.NPC, event *abi.Event) string {
		switch {
		case event.Kind == abi.Enter && npc.Time() < 0.1:
			npc.MoveTo(middleIsland, abi.Move{Speed: 6})
		case event.Name == "back":
			npc.MoveTo(westIsland, abi.Move{Speed: 6})
		case event.Name == "stop":
			npc.Stop()
		case event.Name == "glide":
			npc.MoveTo(eastIsland, abi.Move{Glide: true, Seconds: 1})
		case event.Name == "fail":
			return "error"
		}
		return ""
	})
	npc := host.NPC{Name: "npc", Behaviour: "test", At: westIsland}
	wider, other := npc, npc
	wider.Radius, other.Behaviour = new(0.45), "other"
	for name, c := range map[string]struct {
		inputs  []host.Input
		ends    geom.Vec3
		endings int
	}{
		"nothing":         {nil, middleIsland, 1},
		"a new move":      {[]host.Input{host.Signal{Name: "back"}}, westIsland, 1},
		"a stop":          {[]host.Input{host.Signal{Name: "stop"}}, landing, 0},
		"a glide":         {[]host.Input{host.Signal{Name: "glide"}}, eastIsland, 1},
		"a fault":         {[]host.Input{host.Signal{Name: "fail"}}, middleIsland, 1},
		"a shove":         {[]host.Input{host.Shove{Name: "npc", By: geom.XZ(0, 0.5)}}, middleIsland, 1},
		"a place":         {[]host.Input{host.Place{Name: "npc", At: geom.XZ(0.5, 0.5)}}, middleIsland, 1},
		"a new size":      {[]host.Input{host.Update{NPC: wider}}, middleIsland, 1},
		"a new behaviour": {[]host.Input{host.Update{NPC: other}}, landing, 0},
		"a kept life":     {[]host.Input{host.Update{NPC: other, Keep: true}}, landing, 0},
		"a removal":       {[]host.Input{host.Remove{Name: "npc"}, npc}, westIsland, 0},
		"a sleep":         {[]host.Input{host.Remove{Name: "npc", Keep: true}, npc}, middleIsland, 1},
		"a door behind":   {[]host.Input{host.Door{ID: "d", From: geom.XZ(3, 1), To: geom.XZ(4, 2)}}, middleIsland, 1},
		"a door ahead":    {[]host.Input{host.Door{ID: "d", From: geom.XZ(7, 0), To: geom.XZ(8, 3)}}, middleIsland, 1},
	} {
		t.Run(name, func(t *testing.T) {
			config := host.Config{Level: islands(t), NPCs: []host.NPC{npc}, Library: host.Plugins{"test": acrobat, "other": inert}}
			r := start(t, config).until(50)
			if body, _ := r.Body("npc"); body.Crossing != "rope" || !body.Airborne {
				t.Fatalf("it is not in mid-leap: %+v", body)
			}
			r.step(c.inputs...)
			restored := restore(t, config, must(r.Save())).until(600)
			body, _ := r.until(600).Body("npc")
			if !isNear(body.Position, c.ends) || body.Crossing != "" || len(r.story(endings...)) != c.endings || r.count(host.EventBlocked) > 0 {
				t.Errorf("it ends at %v, with %q", body.Position, r.story())
			}
			if !slices.Equal(must(restored.Save()), must(r.Save())) {
				t.Errorf("after a save it differs, and ends at %v", restored.at("npc"))
			}
		})
	}
}

func testACrowdCrossesALinkBothWays(t *testing.T) {
	var trips [][2]geom.Vec3
	for i := range 3 {
		z := 0.5 + float64(i)
		trips = append(trips, [2]geom.Vec3{geom.XZ(1.5, z), geom.XZ(9.5, z)}, [2]geom.Vec3{geom.XZ(8.5, z), geom.XZ(0.5, z)})
	}
	if r := crowdOf(t, islands(t), trips...).until(1200); r.count(host.EventArrived) != len(trips) {
		t.Errorf("%q", r.story(endings...))
	}
}

func testAFollowerCrossesALink(t *testing.T) {
	r := alone(t, islands(t), westIsland, plugin(func(npc abi.NPC, event *abi.Event) string {
		if event.Kind == abi.Seen {
			npc.Follow(event.Entity.ID, abi.Move{ArriveRadius: 0.5})
		}
		return ""
	}), host.Player{Name: "hero", At: geom.XZ(9.5, 1.5)}).until(300)
	if !isNear(r.at("npc"), geom.XZ(9, 1.5)) {
		t.Errorf("it ends at %v", r.at("npc"))
	}
}
