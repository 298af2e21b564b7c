package host_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// Each is the body of a tick handler. The runtimes test their own limits; these are
// the ways to abuse the host, or to stay just inside a call's budget.
var misdeeds = map[string]string{
	"spin":             `while true do pcall(function() while true do end end) end`,
	"nearly spin":      `for _ = 1, 150000 do end`,
	"grow":             `local m = npc.memory for i = 1, 40 do m[#m + 1] = ("x"):rep(1000) .. i end`,
	"huge gsub":        `pcall(function() local s = ("x"):rep(100) for _ = 1, 9 do s = s:gsub(".", s) end end) error("gave up")`,
	"long paths":       `for _ = 1, 200 do npc:path_length({ x = npc:random() * 100, z = npc:random() * 60 }) end`,
	"new goals":        `npc:move_to({ x = npc:random() * 100, z = npc:random() * 60 })`,
	"solid flicker":    `npc.memory.on = not npc.memory.on npc:set_body({ solid = npc.memory.on })`,
	"messages":         `for _ = 1, 200 do npc:send({ tag = "all" }, "x", { 1, 2, 3 }) end`,
	"loud":             `for _ = 1, 200 do npc:noise(1000) end`,
	"chatter":          `for _ = 1, 250 do npc:say(("x"):rep(1000)) end`,
	"watch everyone":   `for i = 1, 8 do npc:watch(1000, { name = "w" .. i, tag = "all", needs_line = true }) end`,
	"ask for everyone": `for _ = 1, 20 do npc:nearby(1000) end`,
	"pile up":          `npc:move_to({ x = 20, z = 20 }, { speed = 9000 })`,
}

// yard has a pen for the bad plugin's NPCs, and beyond a wall a guard and a player.
func yard(t testing.TB, misdeed string, count int) *run {
	rows := slices.Repeat([]string{strings.Repeat(".", 100)}, 80)
	rows[60], rows[70] = strings.Repeat("#", 100), strings.Repeat("#", 90)+strings.Repeat(".", 10)
	for z := range rows {
		rows[z] = "#" + rows[z][1:99] + "#"
	}
	config := host.Config{
		Level: levelOf(t, strings.Join(rows, " ")), Library: host.Plugins{"guard": builtin("guard")},
		NPCs: []host.NPC{{Name: "healthy", Behaviour: "guard", At: geom.XZ(80, 65)}},
		Players: []host.Player{{Name: "hero", At: geom.XZ(88, 65), Script: []host.Action{
			{Wait: 0.4}, {MoveTo: new(geom.XZ(70, 75)), Speed: host.PlayerRunSpeed},
		}}},
	}
	if count > 0 {
		config.Library.(host.Plugins)["bad"] = script(t, "return { states = { a = { tick = function(npc) "+misdeed+" end } } }")
		for _, npc := range many(count, "bad") {
			npc.At.X++
			config.NPCs = append(config.NPCs, npc)
		}
	}
	return start(t, config)
}

func healthyTrace(r *run) (trace []string) {
	for range 45 {
		for _, event := range must(r.Step()) {
			if event.NPC == "healthy" {
				trace = append(trace, string(must(event.MarshalJSON())))
			}
		}
		trace = append(trace, fmt.Sprint(r.at("healthy")))
	}
	return trace
}

func TestHealthyGuardBesideABadPlugin(t *testing.T) {
	want, counts := healthyTrace(yard(t, "", 0)), []int{1, 1000}
	if testing.Short() {
		counts = []int{2}
	}
	for name, misdeed := range misdeeds {
		for _, count := range counts {
			t.Run(fmt.Sprint(name, "/", count), func(t *testing.T) {
				if got := healthyTrace(yard(t, misdeed, count)); !slices.Equal(got, want) {
					t.Errorf("got %q\nwant %q", got, want)
				}
			})
		}
	}
}

func BenchmarkJustInsideTheBudget(b *testing.B) {
	r := yard(b, `for _ = 1, 4000 do end`, 1000)
	for b.Loop() {
		must(r.Step())
	}
	if usage := r.Usage()[0]; usage.Faults > 0 || usage.Waits > 0 {
		b.Fatalf("it is not inside its budget: %+v", usage)
	}
}
