package host_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

func reloadWith(p abi.Plugin) host.Reload { return host.Reload{Behaviour: "test", Plugin: p} }

func testTenReloadsDuringAChaseChangeNothing(t *testing.T) {
	for name, compile := range map[string]func() abi.Plugin{"lua": func() abi.Plugin { return builtin("guard") }, "wasm": func() abi.Plugin { return cGuard(t) }} {
		hero := host.Player{Name: "hero", At: geom.XZ(9, 5), Script: []host.Action{{Wait: 1}, {Teleport: new(geom.XZ(39, 39))}}}
		plain := alone(t, field(40), geom.XZ(1, 5), compile(), hero).until(500)
		reloaded := alone(t, field(40), geom.XZ(1, 5), compile(), hero)
		for i := range 10 {
			reloaded.until(40 + 20*i).step(reloadWith(compile()))
			if body, _ := reloaded.Body("npc"); body.State != "chase" {
				t.Fatalf("%s: reload %d left it in %s", name, i, body.State)
			}
		}
		reloaded.until(500)
		got := slices.DeleteFunc(reloaded.story(), func(line string) bool { return strings.HasSuffix(line, " reload") })
		if reloaded.count(host.EventReload) != 10 || !slices.Equal(got, plain.story()) || reloaded.Hash() != plain.Hash() {
			t.Errorf("%s:\n got %q\nwant %q", name, got, plain.story())
		}
	}
}

func testReloadWhenTheStateHasGone(t *testing.T) {
	r := alone(t, field(3), geom.XZ(1, 1), script(t, fmt.Sprintf(counter, 1, "", "count"))).until(9)
	r.step(reloadWith(script(t, fmt.Sprintf(counter, 2, "", "tally"))))
	r.until(16).want(nil, "1 npc state count", "7 npc log 1", "10 reload",
		`10 npc log goes to "tally", because the state "count" has gone`, "10 npc log from count 1", "10 npc state tally", "16 npc log 101")
}

func testMendedPluginRetriesWhatFailed(t *testing.T) {
	const source = `return { initial = "a", states = {
		a = { enter = function(npc) npc:move_to({ x = 1, z = 8 }) end, seen = function(npc) %s return "b" end, exit = function() %s end },
		b = { enter = function(npc) %s print(npc:target().name) end, lost = function() print("lost") end },
	} }`
	for place := range 3 {
		breaks := []any{"", "", ""}
		breaks[place] = `error("broken")`
		r := alone(t, field(30), geom.XZ(1, 1), script(t, fmt.Sprintf(source, breaks...)), host.Player{Name: "hero", At: geom.XZ(3, 1)}).until(5)
		r.step(host.Place{Name: "hero", At: geom.XZ(29, 29)})
		if got := r.story(faults...); len(got) != 1 || !strings.Contains(got[0], "test.lua:") || r.at("npc") != geom.XZ(1, 1) {
			t.Fatalf("place %d: %q", place, got)
		}
		r.step(reloadWith(script(t, fmt.Sprintf(source, "", "", ""))))
		r.until(250).want([]host.EventKind{host.EventLog, host.EventArrived}, "7 npc log hero", "8 npc log lost", "198 npc arrived")
	}
}

func testRefusedReloadLeavesTheOldCodeRunning(t *testing.T) {
	old := fmt.Sprintf(counter, 1, "", "count")
	plain := alone(t, field(3), geom.XZ(1, 1), script(t, old)).until(20)
	r := alone(t, field(3), geom.XZ(1, 1), script(t, old)).until(9)
	events, err := r.Step(reloadWith(script(t, "print('loading') "+fmt.Sprintf(counter, 2, `x = npchost.param.required("number")`, "count"))))
	if err == nil || !strings.Contains(err.Error(), `parameter "x"`) || len(events) > 0 || r.until(20).Hash() != plain.Hash() {
		t.Errorf("got %v and %v", err, events)
	}
}

func testReloadIntoAnotherRuntimeStartsAfresh(t *testing.T) {
	r := alone(t, field(20), geom.XZ(1, 5), builtin("guard"), host.Player{Name: "hero", At: geom.XZ(9, 5)}).until(40)
	r.step(reloadWith(cGuard(t)))
	r.until(45).want([]host.EventKind{host.EventState}, "1 npc state patrol", "1 npc state notice", "31 npc state chase", "41 npc state patrol", "41 npc state notice")
	if got := r.story(logs...); len(got) != 1 || !strings.Contains(got[0], "starts afresh") {
		t.Errorf("%q", got)
	}
}

func testUpdateChangesParametersAndSenses(t *testing.T) {
	r := alone(t, field(30), geom.XZ(1, 5), script(t, `return { params = { word = "a" }, states = { a = {
		enter = function(npc) npc.memory.kept = "kept" end,
		reloaded = function(npc) print(npc.params.word, npc.memory.kept) end,
	} } }`), host.Player{Name: "hero", At: geom.XZ(15, 5)}).until(2)
	if sighting := must(r.Explain("npc", "hero")); sighting.String() != "14 m away, limit 10 m" {
		t.Errorf("before: %s", sighting)
	}
	npc := must(r.Inspect("npc")).NPC
	npc.Params, npc.SightRange = must(abi.ValueOf(map[string]any{"word": "b"})), new(14.0)
	r.step(host.Update{NPC: npc})
	r.want([]host.EventKind{host.EventLog, host.EventSeen}, "3 npc log b kept", "3 npc seen hero")
}
