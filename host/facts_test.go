package host_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

func valueOf(data any) abi.Value { return must(abi.ValueOf(data)) }

type fields = map[string]any

// observer does with a fact what a signal says, and logs each changed.
var observer = plugin(func(npc abi.NPC, event *abi.Event) string {
	key, value := event.Data.Index(0).Text(), event.Data.Index(1)
	if event.Kind == abi.Changed {
		npc.Log(fmt.Sprint(event.Name, "=", event.Data))
		if event.Name == "alarm" {
			npc.SetFact("alarm", abi.Value{}, abi.FactOptions{World: true})
		}
	}
	if event.Kind != abi.Signal {
		return ""
	}
	switch event.Name {
	case "watch", "watch own", "watch on":
		npc.WatchFact(key, abi.FactWatch{Own: event.Name == "watch own", Outlive: event.Name == "watch on"})
	case "watch round":
		npc.Watch(key, abi.Watch{Radius: 1})
	case "unwatch":
		npc.Unwatch(key)
	case "set", "share", "error":
		npc.SetFact(key, value, abi.FactOptions{World: event.Name == "share"})
	}
	return map[string]string{"b": "b", "error": "error"}[event.Name]
})

func tell(what string, data ...any) host.Signal { return host.Signal{Name: what, Data: valueOf(data)} }

func setFact(of, key string, value any) host.SetFact {
	return host.SetFact{Of: of, Key: key, Value: valueOf(value)}
}

func observers(names ...string) host.Config {
	config := host.Config{
		Level: field(8), TickRate: 10, Library: host.Plugins{"test": observer, "other": inert},
		Facts: valueOf(fields{"hour": 7}), SharedFacts: []string{"alarm"},
	}
	for i, name := range names {
		config.NPCs = append(config.NPCs, host.NPC{Name: name, Behaviour: "test", At: geom.XZ(1.5+float64(i), 1.5), Facts: valueOf(fields{"hp": 10})})
	}
	return config
}

func (r *run) wantLogs(want string) {
	r.t.Helper()
	var lines []string
	for _, e := range r.events {
		if e.Kind == host.EventLog && !strings.Contains(e.Text, "memory") {
			lines = append(lines, fmt.Sprint(e.Tick, " ", e.NPC, " ", e.Text))
		}
	}
	if got := strings.Join(lines, "; "); got != want {
		r.t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAWatcherIsToldOnlyOfRealChanges(t *testing.T) {
	watch, ada := tell("watch", "hour"), observers("ada").NPCs[0]
	hour := func(value any) host.SetFact { return setFact("", "hour", value) }
	for name, c := range map[string]struct {
		plot plot
		want string
	}{
		"a change":        {plot{1: {watch}, 3: {hour(8)}, 4: {hour(8)}, 5: {hour(nil)}, 6: {hour(nil)}}, "3 ada hour=8; 5 ada hour=null"},
		"an earlier one":  {plot{1: {hour(8), watch}}, ""},
		"there and back":  {plot{1: {watch}, 3: {hour(8), hour(7)}}, ""},
		"an equal table":  {plot{1: {watch}, 3: {hour(fields{"a": 1})}, 4: {hour(fields{"a": 1})}}, `3 ada hour={"a":1}`},
		"another's":       {plot{1: {watch}, 3: {setFact("ada", "hour", 8), setFact("", "day", 1)}}, ""},
		"its own":         {plot{1: {tell("watch own", "hp")}, 3: {setFact("ada", "hp", 9), setFact("", "hp", 1)}, 5: {tell("set", "hp", 8)}}, "3 ada hp=9; 6 ada hp=8"},
		"a failed call":   {plot{1: {tell("watch own", "hp")}, 2: {tell("error", "hp", 8)}}, ""},
		"after unwatch":   {plot{1: {watch}, 3: {hour(8), tell("unwatch", "hour")}}, ""},
		"a watch renewed": {plot{1: {watch}, 3: {hour(8), watch}}, "3 ada hour=8"},
		"one replaced":    {plot{1: {watch}, 2: {tell("watch round", "hour")}, 3: {hour(8)}}, ""},
		"in a new state":  {plot{1: {watch}, 3: {hour(8), tell("b")}}, ""},
		"one outliving":   {plot{1: {tell("watch on", "hour")}, 3: {hour(8), tell("b")}}, "3 ada hour=8"},
		"in a rest":       {plot{1: {watch}, 2: {tell("error", "x")}, 3: {hour(8)}, 4: {hour(9)}}, "22 ada hour=9"},
		"in a sleep":      {plot{1: {watch}, 2: {host.Remove{Name: "ada", Keep: true}}, 3: {hour(8)}, 9: {ada}}, "9 ada hour=8"},
		"in a suspension": {plot{1: {tell("watch", "alarm")}, 2: {host.Suspend{Name: "ada"}}, 3: {setFact("", "alarm", 1)}, 9: {host.Resume{Name: "ada"}}},
			"9 ada alarm=1; 10 ada alarm=null"},
		"after a reload":  {plot{1: {watch}, 3: {hour(8), host.Reload{Behaviour: "test", Plugin: observer}}}, "3 ada hour=8"},
		"one who is gone": {plot{1: {watch}, 3: {hour(8), host.Remove{Name: "ada"}, ada}}, ""},
	} {
		t.Run(name, func(t *testing.T) { playWithSaves(t, observers("ada"), c.plot, 24).wantLogs(c.want) })
	}
}

func TestEveryWatcherHearsOfAnAlarmThatTheFirstTurnsOff(t *testing.T) {
	raise := tell("share", "alarm", true)
	raise.To = "ada"
	r := playWithSaves(t, observers("ada", "bob"), plot{1: {tell("watch", "alarm")}, 3: {raise}}, 8)
	r.wantLogs("4 ada alarm=true; 4 bob alarm=true; 5 ada alarm=null; 5 bob alarm=null")
	r.want([]host.EventKind{host.EventFact}, "3 ada fact alarm world", "4 ada fact alarm world")
}

func TestWhoseFactsAnNPCMayRead(t *testing.T) {
	reader := plugin(func(npc abi.NPC, event *abi.Event) string {
		if event.Kind == abi.Signal || event.Kind == abi.Timer {
			var known []any
			for id := range abi.EntityID(6) {
				known = append(known, npc.Fact("hp", id))
			}
			npc.Log(valueOf(known).String())
			npc.SetTimer("", 5, abi.TimerOptions{})
		}
		return ""
	})
	hp := func(n int) abi.Value { return valueOf(fields{"hp": n}) }
	r := start(t, host.Config{
		Level: field(30), TickRate: 1, Library: host.Plugins{"test": reader, "other": inert}, Facts: hp(100),
		NPCs:    []host.NPC{{Name: "npc", Behaviour: "test", At: geom.XZ(5, 5), Facts: hp(1)}, {Name: "unnoticed", Behaviour: "other", At: geom.XZ(7, 5), Facts: hp(2)}},
		Players: []host.Player{{Name: "ahead", At: geom.XZ(9, 5), Facts: hp(3)}, {Name: "behind", At: geom.XZ(1, 5), Facts: hp(4)}},
	})
	r.step(host.Signal{Name: "hit", To: "npc", From: "behind"})
	r.until(6).wantLogs("1 npc [100,1,null,3,4,null]; 6 npc [100,1,null,3,null,null]")
}

func TestTheLimitsOnAPluginsFacts(t *testing.T) {
	text := abi.String(strings.Repeat("x", 3000))
	for want, do := range map[string]func(npc abi.NPC){
		`"alarn" is not among the scene's shared_facts; did you mean "alarm"`: func(npc abi.NPC) { npc.SetFact("alarn", text, abi.FactOptions{World: true}) },
		"key: the name is empty": func(npc abi.NPC) { npc.WatchFact("", abi.FactWatch{}) },
		"counts as 12865 bytes":  func(npc abi.NPC) { npc.SetFact("a", valueOf(make([]bool, 200)), abi.FactOptions{}) },
		"may hold 8192 bytes": func(npc abi.NPC) {
			for _, key := range []string{"a", "b", "c"} {
				npc.SetFact(key, text, abi.FactOptions{})
			}
		},
		"at most 8 watches": func(npc abi.NPC) {
			for i := range 9 {
				if i%2 == 0 {
					npc.WatchFact(fmt.Sprint(i), abi.FactWatch{})
				} else {
					npc.Watch(fmt.Sprint(i), abi.Watch{})
				}
			}
		},
		"": func(npc abi.NPC) {
			for i := range 10 {
				npc.SetFact(fmt.Sprint(i-1), abi.Value{}, abi.FactOptions{})
				npc.SetFact(fmt.Sprint(i), text, abi.FactOptions{})
			}
		},
	} {
		config := observers("ada")
		config.Library = host.Plugins{"test": onEnter(do)}
		r := start(t, config).until(1)
		if got := strings.Join(r.story(faults...), ""); !strings.Contains(got, want) || (want == "") != (got == "") || want != "" && r.Facts("ada").Len() != 1 {
			t.Errorf("got %q and the facts %.80s, want %q", got, r.Facts("ada"), want)
		}
	}
}

func TestFactsOutlastSleepsUpdatesAndPatches(t *testing.T) {
	config := observers("ada")
	r, update := start(t, config), host.Update{NPC: config.NPCs[0]}
	update.NPC.Facts = valueOf(fields{"rank": 2})
	r.step(setFact("ada", "hp", 3), setFact("", "hour", nil), host.Remove{Name: "ada", Keep: true}, config.NPCs[0], update)
	config = observers("ada")
	config.Facts, config.NPCs[0].Facts = valueOf(fields{"hour": 7, "day": 1}), valueOf(fields{"hp": 20, "mana": 5})
	patched := restore(t, config, must(r.Save()))
	patched.step(setFact("", "day", nil))
	if got := fmt.Sprint(r.Facts("ada"), patched.Facts("ada"), restore(t, config, must(r.Save())).Facts(""), restore(t, config, must(patched.Save())).Facts("")); got !=
		`{"hp":3,"rank":2} {"hp":3,"mana":5,"rank":2} {"day":1} null` {
		t.Error(got)
	}
}

// The watchers' handler takes all that a call may, so they could not pay for the news themselves.
func TestASharedFactCannotSpendAnotherPluginsShare(t *testing.T) {
	told, flips := map[abi.EntityID]int{}, 0
	watcher := plugin(func(npc abi.NPC, event *abi.Event) string {
		switch event.Kind {
		case abi.Enter:
			npc.WatchFact("alarm", abi.FactWatch{})
		case abi.Changed:
			told[npc.Self().ID]++
			for range 150 {
				npc.Stop()
			}
		}
		return ""
	})
	flipper := plugin(func(npc abi.NPC, _ *abi.Event) string {
		flips++
		npc.SetFact("alarm", abi.Number(float64(flips)), abi.FactOptions{World: true})
		return ""
	}, abi.Tick)
	config := crowdOfWatchers(60, watcher)
	config.Limits, config.NPCs[0].Behaviour, config.Library = abi.Limits{QueryWork: 8000, TickCalls: 8}, "flipper", host.Plugins{"test": watcher, "flipper": flipper}
	r := start(t, config).until(60)
	for id, times := range told {
		if times < 5 || times > 20 {
			t.Errorf("%d is told %d times", id, times)
		}
	}
	if usage := r.Usage()[1]; usage.Waits > 0 || len(told) != 59 {
		t.Errorf("%d are told: %+v", len(told), usage)
	}
}

func crowdOfWatchers(count int, p abi.Plugin) host.Config {
	config := host.Config{Level: field(100), Library: host.Plugins{"test": p}, SharedFacts: []string{"alarm"}}
	for i := range count {
		config.NPCs = append(config.NPCs, host.NPC{Name: fmt.Sprint("npc-", i), Behaviour: "test", At: geom.XZ(float64(i%100)+0.5, float64(i/100)+0.5)})
	}
	return config
}

// quietWatchers returns a step in which the game sets the fact that 10,000 watch to what it was, and changes another.
func quietWatchers(t testing.TB, watches bool) (r *run, step func()) {
	r = start(t, crowdOfWatchers(10_000, onEnter(func(npc abi.NPC) {
		if watches {
			npc.WatchFact("alarm", abi.FactWatch{})
		}
	})))
	alarm, hour := setFact("", "alarm", false), setFact("", "hour", 0)
	inputs := []host.Input{&alarm, &hour}
	step = func() {
		hour.Value = abi.Number(float64(r.Tick()))
		must(r.Step(inputs...))
	}
	for range 4 {
		step()
	}
	return r, step
}

func TestWatchersOfAnUnchangingFactCostNoCallAndNoAllocation(t *testing.T) {
	r, step := quietWatchers(t, true)
	calls := r.Usage()[0].Calls
	if allocations := testing.AllocsPerRun(20, step); allocations > 0 || r.Usage()[0].Calls != calls {
		t.Errorf("%v allocations in a tick, and %d calls", allocations, r.Usage()[0].Calls-calls)
	}
	if r.step(setFact("", "alarm", true)); r.Usage()[0].Calls != calls+10_000 {
		t.Errorf("a change gives %d calls", r.Usage()[0].Calls-calls)
	}
}

func BenchmarkUnchangingFact(b *testing.B) {
	for _, watches := range []bool{false, true} {
		b.Run(fmt.Sprint("watched=", watches), func(b *testing.B) {
			_, step := quietWatchers(b, watches)
			b.ReportAllocs()
			for b.Loop() {
				step()
			}
		})
	}
}
