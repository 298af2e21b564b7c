package host_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// shifter gives its body the data of the signal "become", and logs what it perceives.
var shifter = plugin(func(npc abi.NPC, event *abi.Event) string {
	switch {
	case event.Name == "become":
		npc.SetBody(event.Data)
	case event.Name == "call" && event.Kind == abi.Signal:
		npc.Send(abi.Address{Name: "red"}, "call", abi.Value{})
	case event.Entity.ID != 0:
		npc.Log(fmt.Sprint(event.Kind, " ", event.Entity.Name, " ", event.Entity.Facing, " ", event.Entity.Radius))
	}
	return ""
})

func become(who string, changes fields) host.Signal {
	return host.Signal{Name: "become", To: who, Data: valueOf(changes)}
}

func shifters() host.Config {
	return host.Config{
		Level: field(30), Library: host.Plugins{"test": shifter, "other": inert},
		NPCs: []host.NPC{
			{Name: "ada", Behaviour: "test", At: geom.XZ(5, 5), Squad: "blue"},
			{Name: "bob", Behaviour: "test", At: geom.XZ(8, 5), Facing: 90, Radius: new(0.4), SightRange: new(0.0)},
		},
		Players: []host.Player{{Name: "hero", At: geom.XZ(25, 5), Facing: 45, Radius: new(0.3)}},
	}
}

func TestAPluginChangesItsSensesTagsAndSquad(t *testing.T) {
	playWithSaves(t, shifters(), plot{
		2:  {become("ada", fields{"sight_range": 25, "notices": []string{"Thief"}})},
		4:  {become("bob", fields{"tags": []string{"THIEF"}})},
		6:  {host.Place{Name: "hero", At: geom.XZ(5, 25), Facing: new(200.0)}, become("bob", fields{"tags": fields{}})},
		8:  {become("ada", fields{"fov": 360, "squad": "Red"})},
		10: {host.Signal{Name: "call", To: "bob"}},
		12: {become("ada", fields{"squad": false}), host.Signal{Name: "call", To: "bob"}},
	}, 14).wantLogs("3 ada seen hero 45 0.3; 5 ada seen bob 90 0.4; 6 ada lost hero 45 0.3; 7 ada lost bob 90 0.4; " +
		"9 ada seen hero 200 0.3; 11 ada message bob 90 0.4")
}

func TestSetBodyIsBounded(t *testing.T) {
	for want, changes := range map[string]fields{
		"sight_range: 101 is not between 0 and 100": {"sight_range": 101},
		"fov: expected a number, got a string":      {"fov": "wide"},
		"tags: 17 are more than the limit of 16":    {"tags": strings.Split("abcdefghijklmnopq", "")},
		"notices: expected a list of names":         {"notices": "thief"},
		"tags: the name is empty":                   {"tags": []string{""}},
		"squad: expected a name":                    {"squad": true},
		`unknown key "tag"; did you mean "tags"`:    {"tag": 1},
	} {
		r := start(t, shifters())
		if r.step(become("ada", changes)); !strings.Contains(strings.Join(r.story(faults...), ""), want) {
			t.Errorf("got %q, want %q", r.story(faults...), want)
		}
	}
	config := shifters()
	config.NPCs[0].SightRange = new(500.0)
	r := start(t, config)
	r.step(become("ada", fields{"sight_range": 0}), become("ada", fields{"sight_range": 500}))
	r.want(faults)
}

func TestAPluginsChangesToABodyGoWithItsMemory(t *testing.T) {
	config := shifters()
	r := start(t, config)
	want := func(want string, inputs ...host.Input) {
		t.Helper()
		r.step(inputs...)
		r = restore(t, config, must(r.Save()))
		npc := must(r.Inspect("ada")).NPC
		if got := fmt.Sprint(*npc.SightRange, " ", *npc.FOV, " ", npc.Squad); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	update := func(change func(*host.NPC)) host.Input {
		npc := must(r.Inspect("ada")).NPC
		change(&npc)
		return host.Update{NPC: npc, Keep: true}
	}
	want("0 60 red", become("ada", fields{"sight_range": 0, "squad": "red"}))
	want("0 60 red", host.Remove{Name: "ada", Keep: true}, config.NPCs[0])
	want("0 90 green", update(func(n *host.NPC) { n.FOV, n.Squad = new(90.0), "green" }))
	want("10 90 green", update(func(n *host.NPC) { n.Behaviour = "other" }))
	want("0 90 green", update(func(n *host.NPC) { n.Behaviour = "test" }))
}
