package host_test

import (
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

var uses = []host.EventKind{host.EventDoor, host.EventLocked, host.EventSignal}

func testAPlayerWorksDoorsOnlyWithAListOfKeys(t *testing.T) {
	r := start(t, host.Config{
		Level: levelOf(t, twoWays), Library: host.Plugins{"seller": onEnter(func(npc abi.NPC) { npc.SetPrompt("Buy") })},
		Doors: []host.Door{
			{ID: "north", From: geom.XZ(5, 1), To: geom.XZ(6, 2), Key: "Brass"},
			{ID: "south", From: geom.XZ(5, 5), To: geom.XZ(6, 6)},
			{ID: "crate", From: geom.XZ(3, 1), To: geom.XZ(4, 2), Obstacle: true},
		},
		NPCs:    []host.NPC{{Name: "seller", Behaviour: "seller", At: geom.XZ(2.5, 5.5)}},
		Players: []host.Player{{Name: "hero", At: geom.XZ(4.45, 1.5)}},
	})
	use, goTo := host.Interact{Player: "hero"}, func(x, z float64) host.Input { return host.Place{Name: "hero", At: geom.XZ(x, z)} }
	wantAtHand := func(want string, wantLocked bool) {
		t.Helper()
		if id, isLocked := r.DoorAtHand("hero"); id != want || isLocked != wantLocked {
			t.Errorf("on tick %d the door at hand is %q, locked %v", r.Tick(), id, isLocked)
		}
	}
	r.step(setFact("", "keys", 3), use)
	wantAtHand("", false)
	r.step(setFact("", "keys", []any{}), use)
	wantAtHand("north", true)
	r.step(setFact("", "keys", []any{"iron", "BRASS"}), use)
	wantAtHand("north", false)
	r.step(setFact("hero", "keys", fields{}), use)
	r.step(goTo(4.4, 5.5), use)
	r.step(use)
	r.step(goTo(3.9, 5.5), use)
	wantAtHand("", false)
	r.step(goTo(7.3, 5.5), use)
	r.want(uses, "2 locked north hero", "3 door north open", "4 locked north hero", "5 door south open", "6 door south closed", "7 seller signal interact hero")
}

func testAPlayerWorksNoDoorThroughAWall(t *testing.T) {
	r := start(t, host.Config{
		Level: levelOf(t, ".....\n#####\n.....\n....."), Facts: valueOf(fields{"keys": []any{}}),
		Doors:   []host.Door{{ID: "beyond", From: geom.XZ(2, 2), To: geom.XZ(3, 3)}},
		Players: []host.Player{{Name: "hero", At: geom.XZ(2.5, 0.85), Radius: new(0.1)}},
	})
	r.step(host.Interact{Player: "hero"})
	r.step(host.Place{Name: "hero", At: geom.XZ(0.85, 2.5)}, host.Interact{Player: "hero"})
	r.want(uses, "2 door beyond open")
}
