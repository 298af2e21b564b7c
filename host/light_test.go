package host_test

import (
	"math"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

func testLightComesFromTheWorldAndFromWhatGlows(t *testing.T) {
	var read abi.Value
	meter := plugin(func(npc abi.NPC, _ *abi.Event) string {
		read = npc.Fact("light", npc.Self().ID)
		return ""
	})
	r := start(t, host.Config{
		Level: levelOf(t, twoWays), Library: host.Plugins{"meter": meter, "lamp": inert},
		Doors: []host.Door{{ID: "north", From: geom.XZ(5, 1), To: geom.XZ(6, 2), Open: true}},
		NPCs: []host.NPC{
			{Name: "meter", Behaviour: "meter", At: geom.XZ(7.5, 1.5)},
			{Name: "lamp", Behaviour: "lamp", At: geom.XZ(1.5, 1.5), Facts: valueOf(fields{"glow": 8})},
		},
		Players: []host.Player{{Name: "hero", At: geom.XZ(9.5, 1.5)}},
	})
	for i, c := range []struct {
		change host.Input
		want   any
	}{
		{setFact("", "hour", 1), nil},
		{setFact("", "light", 0.1), 0.5},
		{host.SetDoor{ID: "north"}, 0.1},
		{setFact("hero", "glow", 2.5), 0.4},
		{host.SetDoor{ID: "north", Open: true}, 0.5},
		{setFact("lamp", "glow", 1e9), 1},
		{host.Place{Name: "meter", At: geom.XZ(6.5, 3.5)}, 0.1},
		{host.Place{Name: "meter", At: geom.XZ(7.5, 1.5)}, 1},
		{host.Remove{Name: "lamp"}, 0.4},
		{setFact("hero", "glow", "bright"), 0.1},
		{setFact("", "light", 0.7), 0.7},
		{setFact("meter", "light", 0.2), 0.2},
	} {
		r.step(c.change, host.Signal{Name: "read", To: "meter"})
		want := valueOf(c.want)
		if read.Kind() != want.Kind() || math.Abs(read.Number()-want.Number()) > 1e-3 || !r.Light("meter").Equal(read) {
			t.Errorf("after change %d a script reads %v and the game %v, want %v", i, read, r.Light("meter"), want)
		}
	}
}
