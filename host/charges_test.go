package host_test

import (
	"fmt"
	"strings"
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
		if healthy, _ := r.Body("healthy"); healthy.Parked {
			t.Errorf("watching for %q: %q", tag, r.story(faults...))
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
	if story := start(t, config).until(30).story(faults...); len(story) == 0 || !strings.Contains(story[0], "too many bodies") {
		t.Errorf("%q", story)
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
