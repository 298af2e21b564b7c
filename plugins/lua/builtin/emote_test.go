package builtin_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

func TestReactionsMatchTheirWeights(t *testing.T) {
	const seeds = 400
	for trigger, c := range map[string]struct {
		input host.Input
		want  map[string]float64
	}{
		"interact": {host.Interact{Player: "hero"}, map[string]float64{"amused": 0.6, "angry": 0.2, "idle": 0.2}},
		"bump":     {host.Place{Name: "hero", At: geom.XZ(4.5, 4)}, map[string]float64{"angry": 0.5, "scared": 0.25, "idle": 0.25}},
		"hit":      {host.Signal{Name: "hit"}, map[string]float64{"scared": 0.75, "angry": 0.25}},
		"joke":     {host.Signal{Name: "joke"}, map[string]float64{"amused": 0.9, "scared": 0.1}},
		"unknown":  {host.Signal{Name: "rain"}, map[string]float64{"idle": 1}},
	} {
		t.Run(trigger, func(t *testing.T) {
			t.Parallel()
			config := start(t, field(8)+npc("ada", "emote", 4, 4, "on_signal = { joke = { amused = 9, scared = 1 } }")+player("hero", 5, 4)).config
			counts := map[string]float64{}
			for config.Seed = range uint64(seeds) {
				p := startConfig(t, config)
				p.step()
				p.step(c.input)
				counts[p.ada().State]++
				p.Close()
			}
			for _, state := range []string{"idle", "amused", "angry", "scared"} {
				share := c.want[state]
				about(t, state, counts[state], seeds*share, 3.5*math.Sqrt(seeds*share*(1-share)))
			}
		})
	}
}

func TestReactions(t *testing.T) {
	for state, c := range map[string]struct{ seconds, speed, least, most float64 }{
		"scared": {3, 4.4, 13, 18}, "angry": {3, 2.2, 0.99, 1.01}, "amused": {2, 0, 3.9, 4.1},
	} {
		t.Run(state, func(t *testing.T) {
			p := start(t, alone("emote", "on_hit = { "+state+" = 1 }, "+state+"_lines = [\"Oh!\"]"))
			hero := fromHome(0, -4)
			p.place(hero)
			p.step(host.Signal{Name: "hit", From: "hero"})
			about(t, "speed", topSpeed(p.run(c.seconds-1.0/rate)), c.speed, 1e-6)
			p.wantState(state)
			between(t, "distance from the cause", p.ada().Position.Distance(hero), c.least, c.most)
			if state != "scared" {
				about(t, "facing", p.ada().Facing, 270, 1)
			}
			p.step()
			p.wantState("idle")
			p.wantTexts(host.EventSay, "Oh!")
		})
	}
}

func TestIdleLinesNeverComeInABurst(t *testing.T) {
	p := start(t, alone("emote", "chatter_time = 4, on_hit = { amused = 1 }, amused_time = 30, amused_lines = []"))
	for range 10 {
		p.run(20)
		p.step(host.Signal{Name: "hit"})
		p.run(30)
	}
	var gaps []float64
	last := 0
	for _, event := range p.trace {
		if event.Kind == host.EventSay {
			gaps = append(gaps, float64(event.Tick-last)/rate)
		}
		if event.Kind == host.EventSay || event.State == "idle" {
			last = event.Tick
		}
	}
	spans(t, "silence before a line", gaps, 2, 6)
}

func TestAMistakeInOnSignalIsAFault(t *testing.T) {
	for weights, want := range map[string]string{
		"amuzed = 1":       `on_signal.joke: "amuzed" is not one of nothing, scared, angry, amused`,
		"idle = 1":         `on_signal.joke: "idle" is not one of`,
		`amused = "often"`: "on_signal.joke.amused: expected a weight from 0 to 1000000",
		"amused = -1":      "on_signal.joke.amused: expected a weight",
	} {
		events := must(start(t, alone("emote", "on_signal = { joke = { "+weights+" } }")).Step())
		if !slices.ContainsFunc(events, func(e host.Event) bool { return e.Kind == host.EventFault && strings.Contains(e.Message, want) }) {
			t.Errorf("%s: got %v", weights, events)
		}
	}
}
