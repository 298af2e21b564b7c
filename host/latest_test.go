package host_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// Each tick, NPCs send at random. One that takes only the latest must get just what is left
// of a thorough reader's mail, when each message that a like one follows is struck out.
func TestOnlyTheLatestOfLikeMessagesAndNoisesIsHandled(t *testing.T) {
	type read struct {
		topic  string
		number float64
	}
	shapes := []func(n float64) abi.Value{
		abi.Number,
		func(n float64) abi.Value { return abi.List(abi.String("a"), abi.Number(n)) },
		func(n float64) abi.Value { return abi.List(abi.String("b"), abi.Number(n)) },
		func(n float64) abi.Value { return abi.Table(map[string]abi.Value{"x": abi.Number(n)}) },
	}
	reads := func(latest abi.EventSet) map[string][]read {
		got, sent := map[string][]read{}, 0.0
		handle := func(npc abi.NPC, e *abi.Event) string {
			key := fmt.Sprint(npc.Self().Name, npc.Time())
			switch pick := func(n int) int { return int(npc.Random() * float64(n)) }; e.Kind {
			case abi.Message:
				number := e.Data.Number() + e.Data.Index(0).Number() + e.Data.Index(1).Number()
				got[key] = append(got[key], read{fmt.Sprint(e.Name, e.Data.Kind(), e.Data.Index(0).Text()), number})
			case abi.Heard:
				got[key] = append(got[key], read{"noise " + e.Name, e.At.X})
			case abi.Tick:
				for range pick(4) {
					sent++
					npc.Send(abi.Address{Kind: abi.ToTag, Name: "all"}, fmt.Sprint("m", pick(2)), shapes[pick(len(shapes))](sent))
				}
				npc.Noise(fmt.Sprint(pick(2)), geom.XZ(9*npc.Random(), 1), 30)
			}
			return ""
		}
		merging, thorough := only(plugin(handle), abi.Tick, abi.Message, abi.Heard), only(plugin(handle), abi.Message, abi.Heard)
		merging.manifest.Latest = latest
		npcs := append(many(5, "merging"), host.NPC{Name: "thorough", Behaviour: "thorough", Tags: []string{"all"}})
		r := start(t, host.Config{Level: field(10), NPCs: npcs, Library: host.Plugins{"merging": merging, "thorough": thorough}}).until(60)
		if heard := r.count(host.EventHeard); heard != 59*5*5 {
			t.Errorf("the trace has %d heard", heard)
		}
		return got
	}
	all, latest, struck := reads(0), reads(abi.Events(abi.Heard, abi.Message)), 0
	for key, mail := range all {
		var want []read
		for i, r := range mail {
			if key[0] == 't' || !slices.ContainsFunc(mail[i+1:], func(later read) bool { return later.topic == r.topic }) {
				want = append(want, r)
			}
		}
		if struck += len(mail) - len(want); !slices.Equal(latest[key], want) {
			t.Fatalf("%s: %v, want %v", key, latest[key], want)
		}
	}
	if struck < 500 {
		t.Errorf("only %d were replaced", struck)
	}
}

func TestAHandlerWithoutTheMarkGetsEveryEvent(t *testing.T) {
	for source, want := range map[string]abi.EventSet{
		`return require("npchost.guard")`: abi.Events(abi.Heard, abi.Message),
		`return npchost.extend(require("npchost.guard"), { states = { chase = { enter = function() end } } })`: abi.Events(abi.Heard, abi.Message),
		`return npchost.extend(require("npchost.guard"), { states = { chase = { heard = function() end } } })`: abi.Events(abi.Message),
		`return npchost.extend(require("npchost.guard"), { messages = { hello = function() end } })`:           abi.Events(abi.Heard),
		`return { states = { a = { heard = npchost.latest(function() end), run = function() end } } }`:         0,
		`return { states = { a = { heard = function() end } } }`:                                               0,
	} {
		if got := script(t, source).Manifest().Latest; got != want {
			t.Errorf("%s: %v, want %v", source, got, want)
		}
	}
}

func TestDearTimersTakeTurnsOneATick(t *testing.T) {
	r := start(t, host.Config{Level: field(4), NPCs: many(1, "busy"), Library: host.Plugins{"busy": script(t, `return { states = { a = {
		enter = function(npc) for i = 1, 7 do npc:set_timer(0, { name = "t" .. i, repeating = true }) end end,
		timer = function(npc, name) local _ = string.rep("x", 60000):find("y", 1, true) npc:log(name) end } } }`)},
		Limits: abi.Limits{TickCalls: 0.002, TickShare: 1e-9},
	}).until(300)
	fired, last := map[string]int{}, 0
	for _, e := range r.events {
		if e.Kind == host.EventLog && e.Tick > 10 {
			if fired[e.Text]++; e.Tick == last {
				t.Fatalf("two timers on tick %d", last)
			}
			last = e.Tick
		}
	}
	if len(fired) != 7 || fired["t7"] < fired["t1"]-1 {
		t.Errorf("%v", fired)
	}
}

func TestASnapshotIsTheSaveOfItsTickHoweverTheWorldGoesOn(t *testing.T) {
	r := start(t, garrison(field(60), builtin("guard"), 300, 4, true)).until(40)
	want, snapshot := must(r.Save()), r.Snapshot()
	encoded := make(chan []byte)
	r.until(50).Hash()
	go func() { encoded <- must(snapshot.Encode()) }()
	later := must(r.until(60).Save())
	if !slices.Equal(<-encoded, want) || !slices.Equal(must(snapshot.Encode()), want) || slices.Equal(later, want) {
		t.Error("the snapshot is not the save of its tick")
	}
}

func TestCountNearbyIsTheLengthOfNearby(t *testing.T) {
	r := start(t, host.Config{Level: field(30), NPCs: many(150, "test"), Library: host.Plugins{"test": script(t, `return { states = { a = {
		enter = function(npc) npc:set_timer(0.1 + npc:random(), { repeating = true }) end,
		timer = function(npc)
			local at, radius, most = { x = 30 * npc:random(), z = 30 * npc:random() }, 15 * npc:random(), math.random(0, 80)
			local all = #npc:nearby(radius, at)
			assert(npc:count_nearby(radius, at) == all and npc:count_nearby(radius, at, most) == math.min(all, most))
			if all > 0 then npc:emit("some") end
			npc:move_to(at)
		end } } }`)}}).until(90)
	if r.count(host.EventFault) > 0 || r.count(host.EventEmit) < 100 {
		t.Errorf("%d faults, and %d found some", r.count(host.EventFault), r.count(host.EventEmit))
	}
}

func TestInSightGivesOnlyThoseWhoAreSeen(t *testing.T) {
	npcs := many(150, "test")
	for i := range npcs {
		npcs[i].Tags, npcs[i].Notices = []string{"a"}, []string{"a"}
	}
	r := start(t, host.Config{Level: field(30), NPCs: npcs, Library: host.Plugins{"test": script(t, `return { states = { a = {
		enter = function(npc) npc:watch(3) npc:set_timer(0.1) end,
		timer = function(npc)
			assert(npc:in_sight(nil) == nil and npc:in_sight(npc.id) == nil and npc:in_sight(9999) == nil)
			for i, other in ipairs(npc:perceived()) do
				if i > 6 then break end
				local found = npc:in_sight(i % 2 == 0 and other or other.id)
				assert(other.seen and found.id == other.id and found.x == other.x or not other.seen and not found)
				npc:emit(other.seen and "seen" or "watched")
			end
		end } } }`)}}).until(30)
	emitted := map[string]int{}
	for _, e := range r.events {
		if e.Kind == host.EventEmit {
			emitted[e.Name]++
		}
	}
	if r.count(host.EventFault) > 0 || emitted["seen"] < 50 || emitted["watched"] < 50 {
		t.Errorf("%d faults, and %v", r.count(host.EventFault), emitted)
	}
}
