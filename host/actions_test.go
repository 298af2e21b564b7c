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

// actor starts the action that a signal names, for as many seconds as its data says, and logs each acted.
var actor = plugin(func(npc abi.NPC, event *abi.Event) string {
	switch {
	case event.Kind == abi.Acted:
		npc.Log(fmt.Sprint("acted ", event.Name, " ", event.Reason == abi.ReasonNone))
	case event.Kind != abi.Signal:
	case event.Name == "b" || event.Name == "error":
		return event.Name
	case event.Name == "cross":
		npc.MoveTo(middleIsland, abi.Move{Speed: 6})
	case event.Name == "glide":
		npc.MoveTo(westIsland, abi.Move{Glide: true, Seconds: 0.5})
	default:
		npc.Act(event.Name, abi.ActOptions{Seconds: event.Data.Number(), Target: event.Entity.ID}, event.Data)
	}
	return ""
})

var theActor = host.NPC{Name: "npc", Behaviour: "test", At: westIsland}

func actorConfig(t *testing.T, performs ...string) host.Config {
	return host.Config{Level: islands(t), Library: host.Plugins{"test": actor, "other": inert}, NPCs: []host.NPC{theActor}, Performs: performs}
}

func doFor(name string, seconds float64) host.Signal {
	return host.Signal{Name: name, Data: abi.Number(seconds)}
}

// plot holds inputs by tick.
type plot map[int][]host.Input

// playWithSaves plays a plot beside a twin that is saved and restored on every tick.
func playWithSaves(t *testing.T, config host.Config, inputs plot, ticks int) *run {
	t.Helper()
	r, twin := start(t, config), start(t, config)
	for r.Tick() < ticks {
		tick, before := r.Tick()+1, len(r.events)
		twin = restore(t, config, must(twin.Save()))
		r.step(inputs[tick]...)
		twin.step(inputs[tick]...)
		if r.Hash() != twin.Hash() || len(twin.events) != len(r.events)-before {
			t.Fatalf("after a save, tick %d differs: %q, want %v", tick, twin.story(), r.events[before:])
		}
	}
	return r
}

func (r *run) wantActions(want string) {
	r.t.Helper()
	var lines []string
	for _, e := range r.events {
		switch e.Kind {
		case host.EventAction:
			lines = append(lines, fmt.Sprintf("%d %s#%d", e.Tick, e.Name, e.ID))
		case host.EventActionEnd:
			lines = append(lines, fmt.Sprintf("%d #%d %s", e.Tick, e.ID, e.Outcome))
		case host.EventLog, host.EventArrived, host.EventBlocked:
			if !strings.Contains(e.Text, "memory") {
				lines = append(lines, strings.TrimSpace(fmt.Sprint(e.Tick, " ", strings.TrimPrefix(string(e.Kind), "log"), e.Text, " ", e.Reason)))
			}
		}
	}
	if got := strings.Join(lines, "; "); got != want {
		r.t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestHowAnActionEnds(t *testing.T) {
	other := theActor
	other.Behaviour = "other"
	finish := func(id uint64) host.Finish { return host.Finish{Name: "npc", ID: id} }
	for name, c := range map[string]struct {
		plot plot
		want string
	}{
		"after its seconds":  {plot{1: {doFor("wave", 0.5)}}, "1 wave#1; 6 #1 done; 6 acted wave true"},
		"after one second":   {plot{1: {doFor("wave", 0)}}, "1 wave#1; 11 #1 done; 11 acted wave true"},
		"never, if unplayed": {plot{1: {doFor("swing", 0.5)}}, "1 swing#1"},
		"when the game says": {plot{1: {doFor("swing", 0.5)}, 20: {finish(1), finish(1)}, 21: {finish(1)}}, "1 swing#1; 20 #1 done; 20 acted swing true"},
		"with no id":         {plot{1: {doFor("swing", 0.5)}, 3: {finish(0)}}, "1 swing#1; 3 #1 done; 3 acted swing true"},
		"in failure":         {plot{1: {doFor("swing", 0.5)}, 3: {host.Finish{Name: "npc", ID: 1, Failed: true}}}, "1 swing#1; 3 #1 failed; 3 acted swing false"},
		"not by a late answer": {plot{1: {doFor("swing", 1)}, 3: {doFor("swing", 1)}, 4: {finish(1), finish(9)}, 8: {finish(2)}},
			"1 swing#1; 3 #1 cancelled; 3 swing#2; 8 #2 done; 8 acted swing true"},
		"not by an answer on the same tick": {plot{1: {doFor("swing", 1)}, 3: {finish(1), doFor("swing", 1)}}, "1 swing#1; 3 #1 done; 3 swing#2"},
		"with its state":                    {plot{1: {doFor("wave", 0.5)}, 6: {host.Signal{Name: "b"}}}, "1 wave#1; 6 #1 cancelled"},
		"with its NPC":                      {plot{1: {doFor("swing", 1)}, 3: {host.Remove{Name: "npc"}}, 4: {finish(1)}}, "1 swing#1; 3 #1 cancelled"},
		"with its behaviour":                {plot{1: {doFor("wave", 1)}, 3: {host.Update{NPC: other}}}, "1 wave#1; 3 #1 cancelled"},
		"on time in a rest":                 {plot{1: {doFor("wave", 0.5)}, 2: {host.Signal{Name: "error"}}}, "1 wave#1; 6 #1 done; 22 acted wave true"},
		"as if no reload came":              {plot{1: {doFor("wave", 0.5)}, 3: {host.Reload{Behaviour: "test", Plugin: actor}}}, "1 wave#1; 6 #1 done; 6 acted wave true"},
		"in a suspension": {plot{1: {doFor("swing", 1)}, 2: {host.Suspend{Name: "npc"}}, 3: {finish(1)}, 9: {host.Resume{Name: "npc"}}},
			"1 swing#1; 3 #1 done; 9 acted swing true"},
		"after a sleep": {plot{1: {doFor("wave", 1)}, 5: {host.Remove{Name: "npc", Keep: true}}, 15: {theActor}},
			"1 wave#1; 5 #1 cancelled; 15 wave#2; 21 #2 done; 21 acted wave true"},
	} {
		t.Run(name, func(t *testing.T) {
			config := actorConfig(t, "swing")
			config.TickRate = 10
			playWithSaves(t, config, c.plot, 25).wantActions(c.want)
		})
	}
}

func TestARouteRunsTheActionOfALink(t *testing.T) {
	cross, landing, takeOff := host.Signal{Name: "cross"}, geom.XZ(7.5, 1.5), geom.XZ(3.5, 1.5)
	for name, c := range map[string]struct {
		performs string
		plot     plot
		want     string
		ends     geom.Vec3
	}{
		"by itself":       {"none", plot{1: {cross}}, "4 rope#1; 14 #1 done; 17 arrived", middleIsland},
		"across a state":  {"none", plot{1: {cross}, 8: {host.Signal{Name: "b"}}}, "4 rope#1; 14 #1 done; 17 arrived", middleIsland},
		"until a glide":   {"none", plot{1: {cross}, 8: {host.Signal{Name: "glide"}}}, "4 rope#1; 8 #1 cancelled; 13 arrived", westIsland},
		"for ever":        {"rope", plot{1: {cross}}, "4 rope#1", landing},
		"played quickly":  {"rope", plot{1: {cross}, 6: {host.Finish{Name: "npc", ID: 1}}}, "4 rope#1; 6 #1 done; 9 arrived", middleIsland},
		"played slowly":   {"rope", plot{1: {cross}, 18: {host.Place{Name: "npc", At: geom.XZ(5, 1.5), Airborne: true}}, 20: {host.Finish{Name: "npc", ID: 1}}}, "4 rope#1; 20 #1 done; 23 arrived", middleIsland},
		"played and lost": {"rope", plot{1: {cross}, 8: {host.Finish{Name: "npc", ID: 1, Failed: true}}}, "4 rope#1; 8 #1 failed; 9 blocked stuck", takeOff},
		"before the script's": {"none", plot{1: {cross, doFor("wave", 5)}, 8: {doFor("bow", 0.5)}},
			"1 wave#1; 4 #1 cancelled; 4 rope#2; 5 acted wave false; 14 #2 done; 14 bow#3; 17 arrived; 19 #3 done; 19 acted bow true", middleIsland},
	} {
		t.Run(name, func(t *testing.T) {
			config := actorConfig(t, c.performs)
			config.TickRate = 10
			r := playWithSaves(t, config, c.plot, 25)
			if r.wantActions(c.want); !isNear(r.at("npc"), c.ends) {
				t.Errorf("it ends at %v", r.at("npc"))
			}
		})
	}
}

func TestAGameCanListTheActionsUnderWay(t *testing.T) {
	config := actorConfig(t, "swing")
	config.Players = []host.Player{{Name: "hero", At: eastIsland}}
	r := start(t, config)
	r.step(host.Signal{Name: "swing", From: "hero", Data: abi.Number(2)})
	want := []host.Act{{NPC: "npc", ID: 1, Name: "swing", Target: "hero", Data: abi.Number(2), Seconds: 2, Elapsed: 0.5, Performed: true}}
	saved := must(r.until(31).Save())
	if got := restore(t, config, saved).Acts(); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
	if _, err := r.Step(host.Finish{Name: "npd", ID: 1}); err == nil || !strings.Contains(err.Error(), `did you mean "npc"`) {
		t.Errorf("a wrong name gives %v", err)
	}
	paused := restore(t, config, saved)
	must(paused.Apply(host.Finish{Name: "npc", ID: 1}))
	restore(t, config, must(paused.Save())).until(33).wantActions("32 #1 done; 32 acted swing true")
	config.Performs = nil // as after a patch
	restore(t, config, saved).until(130).wantActions("121 #1 done; 121 acted swing true")
}

func TestActionsInARowKeepExactTime(t *testing.T) {
	drummer := plugin(func(npc abi.NPC, _ *abi.Event) string {
		npc.Act("beat", abi.ActOptions{Seconds: 0.25}, abi.Value{})
		return ""
	})
	r := start(t, host.Config{Level: field(4), TickRate: 10, Library: host.Plugins{"test": drummer}, NPCs: []host.NPC{theActor}}).until(101)
	if beats := r.count(host.EventActionEnd); beats != 40 {
		t.Errorf("%d beats in ten seconds", beats)
	}
	if allocations := testing.AllocsPerRun(20, func() { must(r.Step()) }); allocations > 0 {
		t.Errorf("a tick allocates %v times", allocations)
	}
}
