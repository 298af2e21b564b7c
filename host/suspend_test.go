package host_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/navcore"
)

func TestASuspendedNPCIsStillAndThenGoesOn(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		p := plugin(func(npc abi.NPC, event *abi.Event) string {
			if echo(npc, event); event.Kind == abi.Enter {
				npc.MoveTo(geom.XZ(5.4, 1), abi.Move{})
				npc.SetTimer("bell", 1, abi.TimerOptions{})
				npc.Act("wave", abi.ActOptions{Seconds: 1.5}, abi.Value{})
			}
			return ""
		}, abi.Acted)
		r := alone(t, field(10), geom.XZ(1, 1), p).until(30)
		r.step(host.Suspend{Name: "npc"}, host.Suspend{Name: "npc"})
		at := r.at("npc")
		r.step(host.Player{Name: "hero", At: geom.XZ(3, 1)}, host.Signal{Name: "hit"}, host.Noise{At: at, Range: 5}, host.Interact{Player: "hero"})
		config := host.Config{Level: field(10), Library: host.Plugins{"test": p}}
		r = restore(t, config, must(r.until(200).Save())).until(330)
		body, _ := r.Body("npc")
		if wish := slices.Collect(r.Wishes())[0]; body.Position != at || !body.Suspended || wish.Velocity.Length() > 0 || len(r.events) > 0 {
			t.Errorf("%+v, %+v, %v", body, wish, r.story())
		}
		r.step(host.Resume{Name: "npc"}, host.Place{Name: "hero", At: geom.XZ(9, 1)})
		r.until(500).want(append(logs, host.EventResume), "331 npc resume", "331 npc log signal hit", "331 npc log seen hero", "361 npc log timer bell", "391 npc log acted wave", "421 npc log arrived")
	})
}

func TestAGuardOnTheFloorCatchesNobodyAndGoesBack(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		post := geom.XZ(2, 5)
		r := alone(t, field(12), post, builtin("guard"), host.Player{Name: "hero", At: geom.XZ(9, 5)})
		for !slices.ContainsFunc(r.events, func(e host.Event) bool { return e.State == "chase" }) {
			r.step()
		}
		r.step(host.Suspend{Name: "npc"})
		for range 600 {
			r.step(host.Place{Name: "npc", At: geom.XZ(8.8, 5)})
		}
		r.step(host.Remove{Name: "hero"}, host.Signal{Name: "hit"}, host.Resume{Name: "npc"})
		if r.until(3000); r.count(host.EventEmit) > 0 || r.shoves() != 1 || r.at("npc").Distance(post) > 0.6 {
			t.Errorf("at %v: %v", r.at("npc"), r.story())
		}
	})
}

func TestASuspendedNPCHasItsLastWords(t *testing.T) {
	r := alone(t, field(4), geom.XZ(1, 1), plugin(func(npc abi.NPC, event *abi.Event) string { echo(npc, event); return "" })).until(1)
	r.step(host.Suspend{Name: "npc"}, host.Signal{Name: "hit"})
	r.step(host.Signal{Name: "died"}, host.Remove{Name: "npc"})
	r.want(logs, "1 npc log enter", "3 npc log signal hit", "3 npc log signal died")
}

func TestInputsWithNoTickAreInTheSave(t *testing.T) {
	p := plugin(func(npc abi.NPC, event *abi.Event) string { echo(npc, event); return "" })
	r := alone(t, field(8), geom.XZ(1, 1), p).until(5)
	events := must(r.Apply(host.Door{ID: "gate", From: geom.XZ(6, 6), To: geom.XZ(7, 7)}, host.Signal{Name: "paid"}, host.Noise{Name: "coin", At: geom.XZ(2, 1), Range: 3}))
	if r.Tick() != 5 || len(events) != 2 || len(r.Doors()) != 1 {
		t.Errorf("tick %d: %v", r.Tick(), events)
	}
	restore(t, host.Config{Level: field(8), Library: host.Plugins{"test": p}}, must(r.Save())).until(9).want(logs, "6 npc log heard coin", "6 npc log signal paid")
}

func TestQueriesMindDoorsAndChangeNothing(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		r := alone(t, levelOf(t, bend), geom.XZ(1, 1), onEnter(func(npc abi.NPC) { npc.SetSolid(true) })).until(2)
		hash, query := r.Hash(), host.PathQuery{NPC: "npc", To: geom.XZ(1, 4)}
		if path := must(r.FindPath(query)); path.Status != navcore.Found || path.Length < 17.3 || path.Length > 19.5 || r.Hash() != hash {
			t.Errorf("%+v", path)
		}
		if hit := must(r.LineOfSight(geom.Vec3{X: 4, Y: 1, Z: 1}, geom.Vec3{X: 4, Y: 1, Z: 4})); !hit.Blocked || hit.At.Distance(geom.XZ(4, 2)) > 1e-6 {
			t.Errorf("%+v", hit)
		}
		must(r.Apply(host.Door{ID: "gate", From: geom.XZ(9, 2), To: geom.XZ(12, 3)}))
		if path := must(r.FindPath(host.PathQuery{From: new(geom.XZ(4, 1)), To: query.To})); path.Status != navcore.Unreachable {
			t.Errorf("%+v", path)
		}
	})
}

func TestWhatAnEngineSendsAmissIsRefusedByItsCause(t *testing.T) {
	r := alone(t, field(4), geom.XZ(1, 1), onEnter(func(abi.NPC) {}), host.Player{Name: "hero", At: geom.XZ(3, 3)})
	holed := abi.Table(map[string]abi.Value{"loot": abi.List(abi.Number(1), abi.Value{}, abi.Number(3))})
	for want, input := range map[string]host.Input{
		"needs the whole description":      host.Update{NPC: host.NPC{Name: "npc", Tags: []string{"down"}}},
		"data: item 2 of a list is null":   host.Signal{Name: "found", Data: holed},
		"params: item 2 of a list is null": host.NPC{Name: "other", Behaviour: "test", Params: holed},
		"value: item 2 of a list is null":  host.SetFact{Key: "bag", Value: holed},
		`"bag": value: item 2`:             host.Player{Name: "thief", Facts: abi.Table(map[string]abi.Value{"bag": holed})},
		`"chest": data: item 2`:            host.Post{ID: "chest", Data: holed},
		"is a player":                      host.Suspend{Name: "hero"},
	} {
		if _, err := r.Step(input); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestChangedFactsWaitForASuspendedNPC(t *testing.T) {
	p := plugin(func(npc abi.NPC, event *abi.Event) string {
		if echo(npc, event); event.Kind == abi.Enter {
			npc.WatchFact("alarm", abi.FactWatch{})
			npc.WatchFact("hour", abi.FactWatch{})
		}
		return ""
	}, abi.Changed)
	r := start(t, host.Config{Level: field(4), Library: host.Plugins{"test": p}, SharedFacts: []string{"alarm"}, NPCs: []host.NPC{{Name: "npc", Behaviour: "test"}}}).until(1)
	r.step(host.Suspend{Name: "npc"}, host.SetFact{Key: "alarm", Value: abi.Bool(true)}, host.SetFact{Key: "hour", Value: abi.Number(8)})
	r.until(20).step(host.Resume{Name: "npc"})
	r.want(logs, "1 npc log enter", "21 npc log changed hour", "21 npc log changed alarm")
}

func TestASuspensionOnALinkOrAtADoorOnlyDelaysAWalk(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		level := must(levelOf(t, "......#...").WithLinks([]host.Link{{ID: "ladder", From: geom.XZ(5.5, 0.5), To: geom.XZ(7.5, 0.5), Kind: "ladder", Seconds: 1}}))
		config := host.Config{
			Level: level, Library: host.Plugins{"test": walker(geom.XZ(9.5, 0.5), abi.Move{})}, TickRate: 20,
			Doors: []host.Door{{ID: "gate", From: geom.XZ(3, 0), To: geom.XZ(4, 1)}},
			NPCs:  []host.NPC{{Name: "npc", Behaviour: "test", At: geom.XZ(0.5, 0.5), OpensDoors: new(true)}},
		}
		for tick := 3; tick < 120; tick += 4 {
			r := start(t, config).until(tick)
			r.step(host.Suspend{Name: "npc"})
			at, told := r.at("npc"), len(r.events)
			if r.until(tick + 100); r.at("npc") != at || len(r.events) != told {
				t.Errorf("suspended on tick %d, it went on: %v", tick, r.story()[told:])
			}
			r.step(host.Resume{Name: "npc"})
			if r.until(400); r.count(host.EventArrived) != 1 || r.at("npc").X != 9.5 || r.Doors()[0].Open {
				t.Errorf("suspended on tick %d: %v", tick, r.story())
			}
		}
	})
}

func TestOneWhoRestsAndIsTakenOffALinkKeepsNoVelocity(t *testing.T) {
	level := must(levelOf(t, "...#...").WithLinks([]host.Link{{ID: "ladder", From: geom.XZ(2.5, 0.5), To: geom.XZ(4.5, 0.5), Kind: "ladder", Seconds: 2}}))
	p := plugin(func(npc abi.NPC, event *abi.Event) string {
		if event.Kind == abi.Signal {
			panic("broken")
		}
		npc.MoveTo(geom.XZ(6.5, 0.5), abi.Move{})
		return ""
	})
	for _, input := range []host.Input{host.Place{Name: "npc", At: geom.XZ(0.5, 0.5)}, host.Finish{Name: "npc", Failed: true}} {
		r := alone(t, level, geom.XZ(2.5, 0.5), p).until(5)
		r.step(host.Signal{Name: "hit"})
		before, _ := r.until(8).Body("npc")
		r.step(input)
		if after, _ := r.Body("npc"); !before.Parked || before.Velocity.X == 0 || after.Velocity.Length() > 0 {
			t.Errorf("%+v, and after %T %+v", before, input, after)
		}
	}
}
