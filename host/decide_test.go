package host_test

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

func TestEventsComeInTheFixedOrder(t *testing.T) {
	listener := plugin(func(npc abi.NPC, event *abi.Event) string {
		switch {
		case event.Kind == abi.Enter:
			npc.Watch("w", abi.Watch{Radius: 5})
			npc.SetTimer("t", 2.0/60, abi.TimerOptions{})
		case npc.Time() > 2.5/60:
			echo(npc, event)
		case event.Kind == abi.Tick && npc.Time() > 1.5/60:
			npc.MoveTo(npc.Self().Position, abi.Move{})
		}
		return ""
	}, abi.Tick)
	sender := plugin(func(npc abi.NPC, event *abi.Event) string {
		if event.Kind == abi.Signal {
			npc.Send(abi.Address{Kind: abi.ToName, Name: "NPC"}, "m", abi.Value{})
		}
		return ""
	})
	in, out := geom.XZ(7, 5), geom.XZ(29, 29)
	r := start(t, host.Config{
		Level: field(30), Library: host.Plugins{"listener": listener, "sender": sender},
		NPCs:    []host.NPC{{Name: "npc", Behaviour: "listener", At: geom.XZ(5, 5)}, {Name: "other", Behaviour: "sender", At: geom.XZ(1, 20)}},
		Players: []host.Player{{Name: "comes", At: out}, {Name: "goes", At: in}},
	}).until(1)
	r.step(host.Signal{Name: "send", To: "other"})
	r.step(host.Signal{Name: "s", To: "npc"}, host.Noise{Name: "n", At: in, Range: 5}, host.Place{Name: "comes", At: in}, host.Place{Name: "goes", At: out})
	r.want(logs, "3 npc log lost goes", "3 npc log seen comes", "3 npc log far w goes", "3 npc log near w comes", "3 npc log heard n",
		"3 npc log signal s", "3 npc log message m other", "3 npc log arrived", "3 npc log timer t", "3 npc log tick")
}

func TestTimersCountWholeTicks(t *testing.T) {
	for _, c := range []struct {
		rate    int
		seconds float64
		tick    int
	}{{60, 0.5, 31}, {60, 0, 2}, {60, 0.024, 2}, {60, 0.026, 3}, {30, 3, 91}, {144, 0.1, 15}} {
		r := start(t, host.Config{
			Level: field(3), TickRate: c.rate, NPCs: []host.NPC{{Name: "npc", Behaviour: "test"}},
			Library: host.Plugins{"test": plugin(func(npc abi.NPC, event *abi.Event) string {
				if event.Kind == abi.Enter {
					npc.SetTimer("", c.seconds, abi.TimerOptions{})
				} else {
					echo(npc, event)
				}
				return ""
			})},
		})
		r.until(100).want(logs, fmt.Sprint(c.tick, " npc log timer"))
	}
}

func TestTimersEndWithTheirStateUnlessTheyOutliveIt(t *testing.T) {
	r := alone(t, field(3), geom.XZ(1, 1), plugin(func(npc abi.NPC, event *abi.Event) string {
		if echo(npc, event); event.Kind == abi.Enter && event.State == 0 {
			npc.SetTimer("leave", 0.1, abi.TimerOptions{})
			npc.SetTimer("dropped", 0.1, abi.TimerOptions{})
			npc.SetTimer("beat", 0.1, abi.TimerOptions{Outlive: true, Repeat: true})
		}
		if event.Name == "leave" || event.Name == "beat" {
			return "b"
		}
		return ""
	})).until(14)
	r.want(logs, "1 npc log enter", "7 npc log timer leave", "7 npc log exit b", "7 npc log enter a", "7 npc log timer beat", "13 npc log timer beat")
}

func TestEachKindOfFaultDropsTheCommandsAndRests(t *testing.T) {
	nan := math.NaN()
	for want, misdeed := range map[string]handler{
		"it broke":                  func(abi.NPC, *abi.Event) string { return "error" },
		`unknown state "bb"; did`:   func(abi.NPC, *abi.Event) string { return "bb" },
		"panicked: oops":            func(abi.NPC, *abi.Event) string { panic("oops") },
		"move_to: point: a coord":   func(n abi.NPC, _ *abi.Event) string { n.MoveTo(geom.XZ(nan, 0), abi.Move{}); return "" },
		"speed: -1 is not between":  func(n abi.NPC, _ *abi.Event) string { n.MoveTo(geom.Vec3{}, abi.Move{Speed: -1}); return "" },
		"set_timer: seconds: it is": func(n abi.NPC, _ *abi.Event) string { n.SetTimer("", nan, abi.TimerOptions{}); return "" },
		"emit: data: a number":      func(n abi.NPC, _ *abi.Event) string { n.Emit("x", abi.List(abi.Number(nan))); return "" },
		"cannot be printed":         func(n abi.NPC, _ *abi.Event) string { n.Emit("\x1b[2J", abi.Value{}); return "" },
		"say: text: 2000 bytes":     func(n abi.NPC, _ *abi.Event) string { n.Say(strings.Repeat("x", 2000), 0); return "" },
		"at most 256 commands":      untilFault(func(n abi.NPC, _ int) { n.Stop() }),
		"at most 16 timers":         untilFault(func(n abi.NPC, i int) { n.SetTimer(fmt.Sprint(i), 1, abi.TimerOptions{}) }),
		"at most 8 watches":         untilFault(func(n abi.NPC, i int) { n.Watch(fmt.Sprint(i), abi.Watch{}) }),
		"line_of_sight: this call":  untilFault(func(n abi.NPC, _ int) { n.LineOfSight(geom.XZ(8, 8)) }),
		"path_length: this call":    untilFault(func(n abi.NPC, _ int) { n.PathLength(geom.XZ(8, 8)) }),
	} {
		r := alone(t, field(9), geom.XZ(1, 1), plugin(func(npc abi.NPC, event *abi.Event) string {
			npc.Say("dropped", 0)
			npc.MoveTo(geom.XZ(5, 5), abi.Move{})
			return misdeed(npc, event)
		}, abi.Tick)).until(10)
		got := r.story()
		if body, _ := r.Body("npc"); len(got) != 2 || !regexp.MustCompile(`^1 npc fault [a-z]+ test.go: `).MatchString(got[1]) || !strings.Contains(got[1], want) ||
			!body.Parked || body.Position != geom.XZ(1, 1) {
			t.Errorf("want one fault with %q, got %q", want, got)
		}
	}
}

func untilFault(do func(npc abi.NPC, round int)) handler {
	return func(npc abi.NPC, _ *abi.Event) string {
		for round := 0; npc.Err() == nil; round++ {
			do(npc, round)
		}
		return ""
	}
}

func TestStatesThatSendToEachOtherAreAFault(t *testing.T) {
	r := alone(t, field(3), geom.XZ(1, 1), plugin(func(_ abi.NPC, event *abi.Event) string { return "ba"[event.State:][:1] })).until(3)
	if got := r.story(faults...); len(got) != 1 || !strings.Contains(got[0], "changed 16 times") {
		t.Errorf("%q", got)
	}
}

func many(count int, behaviour string) (npcs []host.NPC) {
	for i := range count {
		npcs = append(npcs, host.NPC{Name: fmt.Sprint(behaviour, i), Behaviour: behaviour, At: geom.XZ(float64(i%40)+0.5, float64(i/40)+0.5), Tags: []string{"all"}})
	}
	return npcs
}

func TestFloodOfMessagesLeavesRoomForOthers(t *testing.T) {
	shout := func(name string, times int) *testPlugin {
		return onEnter(func(npc abi.NPC) {
			for range times {
				npc.Send(abi.Address{Kind: abi.ToName, Name: "reader"}, name, abi.Value{})
			}
		})
	}
	got := map[string]int{}
	start(t, host.Config{
		Level: field(40), NPCs: slices.Concat(many(50, "flood"), many(1, "honest"), []host.NPC{{Name: "reader", Behaviour: "reader"}}),
		Library: host.Plugins{"flood": shout("spam", 20), "honest": shout("news", 1), "reader": plugin(func(_ abi.NPC, event *abi.Event) string {
			got[event.Name]++
			return ""
		})},
	}).until(5)
	if got["spam"] != 4*32 || got["news"] != 1 {
		t.Errorf("the reader got %v", got)
	}
}

func TestTraceCountsTheReadersOfAMessage(t *testing.T) {
	npcs := many(3, "test")
	r := start(t, host.Config{Level: field(9), NPCs: npcs, Library: host.Plugins{"test": onEnter(func(npc abi.NPC) {
		for _, to := range []abi.Address{{Kind: abi.ToTag, Name: "ALL"}, {Kind: abi.ToTag, Name: "lal"}, {Kind: abi.ToName, Name: "test1"}, {}} {
			npc.Send(to, "m", abi.Value{})
		}
	})}}).until(1)
	var got []string
	for _, e := range r.events {
		if e.Kind == host.EventSend && e.NPC == "test0" {
			got = append(got, fmt.Sprint(e.Target, ": ", e.Readers))
		}
	}
	if !slices.Equal(got, []string{"tag all: 2", "tag lal: 0", "test1: 1"}) {
		t.Errorf("%q", got)
	}
}

func TestTextFromAPluginCannotReachATerminalRaw(t *testing.T) {
	r := alone(t, field(3), geom.XZ(1, 1), onEnter(func(npc abi.NPC) {
		npc.Say("a\x1b[31m\u202e", 0)
		npc.Log("b\r\n\xff")
		npc.SetPrompt("c\u009b")
	})).until(1)
	r.want(nil, "1 npc state a", `1 npc log b\x0d\n\xff`, `1 npc say a\x1b[31m\u202e`, `1 npc prompt c\u009b`)
}

func TestRefusedInputsChangeNothingAndTheTickGoesOn(t *testing.T) {
	hero := host.Player{Name: "hero", At: geom.XZ(2, 2)}
	clean := alone(t, field(9), geom.XZ(1, 1), inert, hero).until(1)
	for want, input := range map[string]host.Input{
		`did you mean "hero"?`:     host.Place{Name: "herp"},
		"NaN":                      host.Place{Name: "hero", At: geom.XZ(math.NaN(), 0)},
		"is an NPC, not a player":  host.Walk{Name: "npc"},
		"name: it is taken":        host.Player{Name: "HERO"},
		`unknown behaviour "tset"`: host.NPC{Name: "x", Behaviour: "tset"},
		"has no such parameter":    host.NPC{Name: "x", Behaviour: "test", Params: abi.Table(map[string]abi.Value{"a": abi.Bool(true)})},
		"fov: 400 is not between":  host.NPC{Name: "x", Behaviour: "test", FOV: new(400.0)},
		`no door "gate"`:           host.SetDoor{ID: "gate"},
		"only one of to, tag":      host.Signal{Name: "s", To: "npc", Tag: "t"},
		"range: -1":                host.Noise{Range: -1},
		"has no plugin":            host.Reload{Behaviour: "test"},
		"the input is nil":         nil,
	} {
		r := alone(t, field(9), geom.XZ(1, 1), inert, hero)
		_, err := r.Step(host.Signal{Name: "fine", Tag: "nobody"}, input)
		refused, ok := errors.AsType[*host.InputError](err)
		if !ok || refused.Index != 1 || len(diag.Split(err)) != 1 || !strings.Contains(err.Error(), want) || r.Hash() != clean.Hash() {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestLevelPastTheLimitIsRefusedBeforeItIsRead(t *testing.T) {
	_, err := host.NewLevel(host.Terrain{
		Layout: geom.Layout{Columns: 8000, Rows: 8000, CellSize: 1},
		Cell:   func(int, int) host.Cell { t.Fatal("a cell was read"); return host.Cell{} },
	})
	if err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("got %v", err)
	}
}

func TestScriptedPlayerAndCues(t *testing.T) {
	r := start(t, host.Config{
		Level: field(20), Doors: []host.Door{{ID: "gate", From: geom.XZ(15, 15), To: geom.XZ(16, 16), Open: true}},
		Cues: []host.Cue{{Time: 0.5, Input: host.SetDoor{ID: "gate"}}},
		Players: []host.Player{{Name: "hero", At: geom.XZ(1, 1), Loop: true, Script: []host.Action{
			{Wait: 1}, {MoveTo: new(geom.XZ(7.5, 1)), Speed: 6.5}, {Teleport: new(geom.XZ(1, 1))},
		}}},
	})
	for _, step := range [][2]float64{{60, 1}, {90, 4.25}, {120, 7.5}, {121, 1}, {210, 4.25}} {
		if got := r.until(int(step[0])).at("hero").X; math.Abs(got-step[1]) > 1e-9 {
			t.Errorf("tick %v: x is %v, want %v", step[0], got, step[1])
		}
	}
	r.want(nil, "30 door gate closed")
}
