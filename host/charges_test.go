package host_test

import (
	"fmt"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance"
	"github.com/npchost/npchost/host"
)

// only makes a plugin handle just some events, so that the others cost it nothing.
func only(p *testPlugin, kinds ...abi.EventKind) *testPlugin {
	p.manifest.States[0].Handles = abi.Events(kinds...)
	return p
}

func TestAWatchIsNotChargedForBodiesThatAnotherPluginWatches(t *testing.T) {
	for _, tag := range []string{"", "thief"} {
		r := start(t, host.Config{
			Level: field(40), Limits: abi.Limits{QueryWork: 200, TickCalls: 0.5},
			NPCs: append(many(1500, "crowd"), host.NPC{Name: "healthy", Behaviour: "healthy"}, host.NPC{Name: "bad", Behaviour: "bad", At: geom.XZ(39, 39)}),
			Library: host.Plugins{
				"crowd":   only(plugin(nil)),
				"healthy": onEnter(func(npc abi.NPC) { npc.Watch("", abi.Watch{Radius: 60, Tag: tag}) }),
				"bad":     onEnter(func(npc abi.NPC) { npc.Watch("", abi.Watch{Tag: "all"}) }),
			},
		}).until(30)
		if healthy := r.Usage()[2]; healthy.Behaviour != "healthy" || healthy.Waits > 0 {
			t.Errorf("watching for %q: %+v", tag, healthy)
		}
	}
}

func TestAPileOfNPCsThatNoticeEachOtherIsCharged(t *testing.T) {
	config := host.Config{Level: field(40), NPCs: many(300, "test"), Limits: abi.Limits{QueryWork: 5000}, Library: host.Plugins{
		"test": only(walker(geom.XZ(9, 9), abi.Move{Glide: true, Seconds: 0.1}), abi.Enter),
	}}
	for i := range config.NPCs {
		config.NPCs[i].Notices, config.NPCs[i].SightRange = []string{"all"}, new(1.0)
	}
	if usage := start(t, config).until(30).Usage()[0]; usage.Waiting == 0 || usage.Faults > 0 {
		t.Errorf("%+v", usage)
	}
}

func TestNearbyIsChargedForTheGoalsThatItPassesOver(t *testing.T) {
	r := start(t, host.Config{Level: field(100), NPCs: append(many(500, "crowd"), host.NPC{Name: "asker", Behaviour: "asker"}), Library: host.Plugins{
		"crowd": walker(geom.XZ(81, 81), abi.Move{}),
		"asker": onEnter(func(npc abi.NPC) { npc.Nearby(geom.XZ(85, 85), 0) }),
	}}).until(1)
	if work := r.Usage()[0].QueryWork; work < 500 {
		t.Errorf("it was charged %d", work)
	}
}

func TestASearchBesideAPileIsChargedForIt(t *testing.T) {
	beside := geom.XZ(3, 3)
	for name, ask := range map[string]func(abi.NPC){
		"nearby": func(npc abi.NPC) { npc.Nearby(beside, 0) },
		"noise":  func(npc abi.NPC) { npc.Noise("", beside, 0) },
	} {
		var work [2]int64
		for i, count := range []int{1, 256 + 32*50} {
			npcs := append(many(count, "pile"), host.NPC{Name: "asker", Behaviour: "asker", At: geom.XZ(9, 9)})
			for j := range count {
				npcs[j].At = geom.XZ(1, 1)
			}
			r := start(t, host.Config{Level: field(10), NPCs: npcs, Library: host.Plugins{"pile": only(plugin(nil)), "asker": onEnter(ask)}})
			work[i] = r.until(1).Usage()[0].QueryWork
		}
		if work[1]-work[0] != 50 {
			t.Errorf("%s costs %d beside one body and %d beside a pile", name, work[0], work[1])
		}
	}
}

func TestTwoPluginsGainOnlyOneAllowanceByMail(t *testing.T) {
	config := host.Config{Level: field(20), NPCs: append(many(20, "reader"), host.NPC{Name: "sender", Behaviour: "sender"}), Library: host.Plugins{
		"sender": script(t, `return { states = { a = { tick = function(npc) for _ = 1, 30 do npc:send({ tag = "all" }, "x") end end } } }`),
		"reader": only(plugin(func(npc abi.NPC, _ *abi.Event) string {
			for range 19 { // with the call, a tenth of a budget
				npc.Stop()
			}
			return ""
		}), abi.Message),
	}, Limits: abi.Limits{QueryWork: 10_000, TickCalls: 3, TickShare: 0.05}}
	const ticks, callsInAllowance = 50, 40
	r := start(t, config).until(ticks)
	if calls := r.Usage()[0].Calls; calls < ticks*callsInAllowance || calls > (ticks+6)*callsInAllowance {
		t.Errorf("%d calls in %d ticks", calls, ticks)
	}
	restored := must(host.Restore(config, must(r.Save()), host.RestoreOptions{}))
	defer restored.Close()
	if must(restored.Step()); restored.Usage()[0].Calls > callsInAllowance+1 {
		t.Errorf("%d calls just after a restore", restored.Usage()[0].Calls)
	}
}

// BenchmarkStillPile times a pile that does nothing, beside one NPC that keeps moving.
func BenchmarkStillPile(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		config := host.Config{Level: field(400), NPCs: append(many(count, "pile"), host.NPC{Name: "runner", Behaviour: "runner"}), Library: host.Plugins{
			"pile":   walker(geom.XZ(300, 300), abi.Move{Glide: true, Seconds: 0.01}),
			"runner": walker(geom.XZ(geom.MaxCoordinate, 0), abi.Move{Glide: true, Speed: 100}),
		}}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			r := start(b, config).until(3)
			for b.Loop() {
				must(r.Step())
			}
		})
	}
}

// BenchmarkNoticing times guards that look out for a few NPCs by their tag.
func BenchmarkNoticing(b *testing.B) {
	config := garrison(field(1000), conformance.Reference(), 10_000, 32, false)
	for i := range config.NPCs {
		if config.NPCs[i].Notices = []string{"thief"}; i < 32 {
			config.NPCs[i].Tags = []string{"thief"}
		}
	}
	world := warm(b, config)
	for b.Loop() {
		must(world.Step())
	}
}

// BenchmarkBattle times two armies that face each other, with far more in range than one NPC may sense.
func BenchmarkBattle(b *testing.B) {
	for _, gap := range []float64{0, 20} { // mixed, and in two blocks
		random := geom.NewRand(1, "")
		config := host.Config{Level: field(60), Library: host.Plugins{"test": inert}, NPCs: many(1000, "test")}
		sides := []string{"red", "blue"}
		for i := range config.NPCs {
			npc, side := &config.NPCs[i], i%2
			npc.At, npc.Facing = geom.XZ(random.Between(1, 21)+gap*float64(side), random.Between(1, 31)), 180*float64(side)
			npc.Tags, npc.Notices, npc.SightRange, npc.Avoid = sides[side:side+1], sides[1-side:2-side], new(15.0), new(false)
		}
		config.Limits.TickShare = 1e6
		b.Run(fmt.Sprint("gap=", gap), func(b *testing.B) {
			r := start(b, config).until(3)
			for b.Loop() {
				must(r.Step())
			}
		})
	}
}
