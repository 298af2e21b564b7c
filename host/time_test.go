package host_test

import (
	"math"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// beats returns behaviours that each log once in every period, by different means.
func beats(period float64) host.Plugins {
	repeating := func(do func(abi.NPC, *abi.Event)) abi.Plugin {
		return plugin(func(npc abi.NPC, event *abi.Event) string {
			if event.Kind != abi.Enter {
				npc.Log("beat")
			}
			do(npc, event)
			return ""
		})
	}
	glide := func(npc abi.NPC, move abi.Move) {
		move.Glide = true
		npc.MoveTo(geom.XZ(3-npc.Self().Position.X, 1), move)
	}
	return host.Plugins{
		"timer": repeating(func(npc abi.NPC, event *abi.Event) {
			if npc.Turn(10, period); event.Kind == abi.Enter {
				npc.SetTimer("", period, abi.TimerOptions{Repeat: true})
			}
		}),
		"chain":  repeating(func(npc abi.NPC, _ *abi.Event) { npc.SetTimer("", period, abi.TimerOptions{}) }),
		"glides": repeating(func(npc abi.NPC, _ *abi.Event) { glide(npc, abi.Move{Seconds: period}) }),
		"speed":  repeating(func(npc abi.NPC, _ *abi.Event) { glide(npc, abi.Move{Speed: 1 / period}) }),
		"states": plugin(func(npc abi.NPC, event *abi.Event) string {
			switch {
			case event.Kind == abi.Enter && event.State == 0:
				glide(npc, abi.Move{Seconds: period / 2})
			case event.Kind == abi.Enter:
				npc.SetTimer("", period/2, abi.TimerOptions{})
			case event.Kind == abi.Arrived:
				return "b"
			case event.Kind == abi.Timer:
				npc.Log("beat")
				return "a"
			}
			return ""
		}),
		"listener": plugin(func(npc abi.NPC, event *abi.Event) string {
			if event.Name == abi.SignalInteract || event.Name == "cue" {
				npc.Log("beat")
			}
			return ""
		}),
	}
}

func TestRoundingNeverAddsUp(t *testing.T) {
	const rounds = 40
	random := geom.NewRand(7, "")
	for _, rate := range []int{10, 24, 60, 144} {
		for _, period := range []float64{0.25, 1. / 3, random.Between(0.2, 0.4)} {
			config := host.Config{Level: field(12), TickRate: rate, Library: beats(period), Players: []host.Player{
				{Name: "hero", At: geom.XZ(10, 10), Loop: true, Script: []host.Action{{Wait: period / 2}, {Wait: period / 2}, {Interact: true}}},
			}, NPCs: []host.NPC{{Name: "script", Behaviour: "listener", At: geom.XZ(11, 10)}, {Name: "cues", Behaviour: "listener", At: geom.XZ(5, 10)}}}
			for _, name := range []string{"timer", "chain", "glides", "speed", "states"} {
				config.NPCs = append(config.NPCs, host.NPC{Name: name, Behaviour: name, At: geom.XZ(1, 1), SightRange: new(0.0), Avoid: new(false)})
			}
			for i := range rounds + 1 {
				config.Cues = append(config.Cues, host.Cue{Time: float64(i+1)*period + 1/float64(rate), Input: host.Signal{Name: "cue", To: "cues"}})
			}
			r, counts := start(t, config), map[string]int{}
			for last := 1 + int(math.Round(rounds*period*float64(rate))); r.Tick() < last; {
				if r.step(); r.Tick()%7 == 0 {
					r.World = restore(t, config, must(r.Save())).World
				}
			}
			for _, e := range r.events {
				if e.Kind != host.EventLog {
					continue
				}
				counts[e.NPC]++
				if exact := 1 + float64(counts[e.NPC])*period*float64(rate); math.Abs(float64(e.Tick)-exact) > 0.5+1e-6 {
					t.Fatalf("every %g s at %d: beat %d of %s is on tick %d, not %g", period, rate, counts[e.NPC], e.NPC, e.Tick, exact)
				}
			}
			for _, npc := range config.NPCs {
				if counts[npc.Name] != rounds {
					t.Errorf("every %g s at %d: %s has %d beats", period, rate, npc.Name, counts[npc.Name])
				}
			}
			// The last turn has had its first tick.
			if body, _ := r.Body("timer"); body.Facing <= math.Mod(10*rounds, 360) || body.Facing > math.Mod(10*rounds, 360)+5+1e-6 {
				t.Errorf("every %g s at %d: the turns end at %g", period, rate, body.Facing)
			}
		}
	}
}

func TestATimerFasterThanTheTicksFiresOnEach(t *testing.T) {
	r := start(t, host.Config{Level: field(3), TickRate: 10, Library: beats(0.03), NPCs: []host.NPC{
		{Name: "timer", Behaviour: "timer"}, {Name: "chain", Behaviour: "chain"},
	}}).until(51)
	if got := r.count(host.EventLog); got != 100 {
		t.Error(got)
	}
}

func TestAGlideOfNoTimeTakesOneTick(t *testing.T) {
	for move, want := range map[abi.Move]string{
		{Glide: true, Timed: true}: "2 npc arrived", {Glide: true, Speed: 4}: "61 npc arrived", {Glide: true, Seconds: 0.5}: "31 npc arrived",
	} {
		alone(t, field(6), geom.XZ(1, 1), walker(geom.XZ(5, 1), move)).until(70).want(endings, want)
	}
}

func TestAGliderGoesOnFromWhereTheGamePutsIt(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		goal, halfway, moved := xyz(9, 4, 1), xyz(5, 2, 1), xyz(5, 3, -2)
		for _, ease := range []bool{false, true} {
			for _, input := range []host.Input{host.Place{Name: "npc", At: moved}, host.Shove{Name: "npc", By: moved.Sub(halfway)}} {
				r := alone(t, field(10), geom.XZ(1, 1), walker(goal, abi.Move{Glide: true, Seconds: 1, Ease: ease})).until(30)
				r.step(input)
				share := map[bool]float64{false: 0.5, true: 0.6875}[ease] // of the second half, in half of its time
				if body, _ := r.until(45).Body("npc"); !body.Airborne || body.Position.Sub(moved.Lerp(goal, share)).Length() > 1e-6 {
					t.Errorf("%T, ease %v: %+v", input, ease, body)
				}
				r.until(70).want(endings, "61 npc arrived")
				if _, isShove := input.(host.Shove); r.at("npc") != goal || isShove != (r.count(host.EventSignal) == 1) {
					t.Errorf("%T: it ends at %v, after %v", input, r.at("npc"), r.story())
				}
			}
		}
	})
}
