package host_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// costly makes each call of a behaviour cost half a budget, under costlyLimits.
func costly(handle handler) *testPlugin {
	return plugin(func(npc abi.NPC, event *abi.Event) string {
		for range 99 {
			npc.Unwatch("none")
		}
		return handle(npc, event)
	})
}

// costlyLimits allow a plugin about two costly calls a tick.
var costlyLimits = abi.Limits{QueryWork: 10_000, TickCalls: 1, TickShare: 1e-9}

func TestNoSizeOfCrowdEndsAPlugin(t *testing.T) {
	shop := script(t, `return { states = { open = { enter = function(npc)
		local stock = 0
		for i = 1, 20000 do stock = stock + i * 2 end
		npc:say("Open")
	end } } }`)
	for _, count := range []int{250, 400} {
		r := start(t, host.Config{Level: field(40), NPCs: many(count, "shop"), Library: host.Plugins{"shop": shop}}).until(1)
		if usage := r.Usage()[0]; usage.Waiting != count-r.count(host.EventSay) || (usage.Waiting > 0) != (count > 250) {
			t.Errorf("%d shops: %+v", count, usage)
		}
		if usage := r.until(20).Usage()[0]; r.count(host.EventSay) != count || usage.Faults > 0 || usage.Waiting > 0 {
			t.Errorf("%d of %d shops opened: %+v", r.count(host.EventSay), count, usage)
		}
	}
}

func TestAVolleyOfTheGamesNoisesRestsNoGuard(t *testing.T) {
	const guards = 400
	r := start(t, host.Config{Level: field(40), NPCs: many(guards, "guard"), Library: host.Plugins{"guard": builtin("guard")}}).until(5)
	r.step(slices.Repeat([]host.Input{host.Noise{At: geom.XZ(20, 20), Range: 60}}, 400)...)
	if usage := r.until(30).Usage()[0]; usage.Waits > 0 || usage.Calls > 5*guards || usage.Faults > 0 || r.count(host.EventHeard) != 400*guards || r.count(host.EventDrop) > 0 {
		t.Errorf("%d noises were heard and %d dropped: %+v", r.count(host.EventHeard), r.count(host.EventDrop), usage)
	}
}

func TestWaitingStarvesNobodyAndTicksAddUp(t *testing.T) {
	const count, ticks = 30, 600
	calls, seconds, last := map[string]int{}, map[string]float64{}, map[string]float64{}
	r := start(t, host.Config{Level: field(40), NPCs: many(count, "test"), Limits: costlyLimits, Library: host.Plugins{
		"test": only(costly(func(npc abi.NPC, event *abi.Event) string {
			name := npc.Self().Name
			calls[name], seconds[name], last[name] = calls[name]+1, seconds[name]+event.Number, npc.Time()
			return ""
		}), abi.Tick),
	}}).until(ticks)
	if total := r.Usage()[0].Calls; total < 2*ticks || total > 2*(ticks+7) {
		t.Errorf("%d calls in %d ticks", total, ticks)
	}
	for _, npc := range many(count, "test") {
		if got := calls[npc.Name]; got < 2*ticks/count || got > 2*ticks/count+1 || math.Abs(seconds[npc.Name]-last[npc.Name]) > 1e-9 {
			t.Errorf("%s had %d calls, which add up to %v s at %v s", npc.Name, got, seconds[npc.Name], last[npc.Name])
		}
	}
}

func TestAFloodOfSignalsKeepsItsOrderAndStarvesNoTimer(t *testing.T) {
	var signals []string
	timers := map[string]int{}
	r := start(t, host.Config{Level: field(9), NPCs: many(1, "test"), Limits: costlyLimits, Library: host.Plugins{
		"test": costly(func(npc abi.NPC, event *abi.Event) string {
			switch event.Kind {
			case abi.Enter:
				npc.SetTimer("first", 0.1, abi.TimerOptions{Repeat: true})
				npc.SetTimer("second", 0.1, abi.TimerOptions{Repeat: true})
			case abi.Timer:
				timers[event.Name]++
			case abi.Signal:
				signals = append(signals, event.Name)
			}
			return ""
		}),
	}}).until(1)
	var flood []host.Input
	var want []string
	for i := range 5000 {
		flood, want = append(flood, host.Signal{Name: fmt.Sprint(i)}), append(want, fmt.Sprint(i))
	}
	r.step(flood...)
	if r.until(602); timers["first"] < 90 || timers["second"] != timers["first"] {
		t.Errorf("in 10 s the timers fired %v times", timers)
	}
	dropped := r.until(3000).count(host.EventDrop)
	if dropped == 0 || dropped > 1000 || !slices.Equal(signals, want[:len(want)-dropped]) {
		t.Errorf("%d were handled and %d dropped", len(signals), dropped)
	}
}

func TestAFullBacklogDropsNoisesBeforeSignals(t *testing.T) {
	r := start(t, host.Config{Level: field(9), NPCs: many(1, "test"), Limits: costlyLimits, Library: host.Plugins{
		"test": costly(func(abi.NPC, *abi.Event) string { return "" }),
	}}).until(1)
	r.step(slices.Repeat([]host.Input{host.Noise{At: geom.XZ(1, 1), Range: 5}}, 4200)...)
	r.events = nil
	r.step(slices.Repeat([]host.Input{host.Signal{Name: "quest"}}, 50)...)
	if got := slices.Compact(r.story(host.EventDrop)); !slices.Equal(got, []string{"3 test0 drop flood heard"}) {
		t.Errorf("%q", got)
	}
}

func TestAnEventThatWaitedStillFitsTheSenses(t *testing.T) {
	hero := host.Player{Name: "hero", At: geom.XZ(39, 39)}
	npcs := many(20, "test")
	for i := range npcs {
		npcs[i].At, npcs[i].FOV = geom.XZ(5+float64(i%5), 5+float64(i/5)), new(360.0)
	}
	r := start(t, host.Config{Level: field(40), NPCs: npcs, Players: []host.Player{hero}, Limits: costlyLimits, Library: host.Plugins{
		"test": only(costly(func(npc abi.NPC, event *abi.Event) string {
			npc.Log(fmt.Sprint(event.Kind, len(npc.Perceived())))
			return ""
		}), abi.Seen, abi.Lost),
	}}).until(1)
	r.step(host.Place{Name: "hero", At: geom.XZ(7, 10)})
	r.step(host.Place{Name: "hero", At: hero.At})
	got := map[string]int{}
	for _, e := range r.until(60).events {
		if e.Kind == host.EventLog {
			got[e.Text]++
		}
	}
	if r.Usage()[0].Waits == 0 || len(got) != 2 || got["seen 1"] != 20 || got["lost 0"] != 20 {
		t.Errorf("%v after %d waits", got, r.Usage()[0].Waits)
	}
}

func TestWorkOutsideHandlersWaitsToo(t *testing.T) {
	for name, greedy := range map[string]*testPlugin{
		"watches": onEnter(func(npc abi.NPC) { npc.Watch("", abi.Watch{Radius: 100, Tag: "all", NeedsLine: true}) }),
		"a pile":  walker(geom.XZ(30, 30), abi.Move{}),
	} {
		npcs := many(200, "greedy")
		for i := range npcs {
			npcs[i].At = geom.XZ(5+float64(i%15)/100, 5+float64(i/15)/100)
		}
		r := start(t, host.Config{
			Level: field(40), NPCs: npcs, Library: host.Plugins{"greedy": only(greedy, abi.Enter)},
			Limits: abi.Limits{QueryWork: 20_000, TickCalls: 0.2, TickShare: 0.0001},
		}).until(20)
		if usage := r.Usage()[0]; usage.Waiting < 100 || usage.Faults > 0 {
			t.Errorf("%s: %+v", name, usage)
		}
	}
}

func TestEveryReportArrives(t *testing.T) {
	muster := script(t, `return { states = { muster = {
		enter = function(npc) npc:send({ name = "soldier0" }, "here", npc.id) end,
		message = function(npc, _, id) assert(id == (npc.memory.last or 1) + 1, "out of order") npc.memory.last = id end,
	} } }`)
	for _, count := range []int{41, 1500} {
		r := start(t, host.Config{Level: field(40), NPCs: many(count, "soldier"), Library: host.Plugins{"soldier": muster}}).until(2 + count/32)
		if got := must(r.Inspect("soldier0")).Memory.Get("last").Number(); int(got) != count || r.count(host.EventDrop) > 0 {
			t.Errorf("%v of %d reported: %q", got, count, r.story(host.EventDrop, host.EventFault))
		}
	}
}

func TestWhatAFloodOfMailDropsIsInTheTrace(t *testing.T) {
	for name, send := range map[string]func(abi.NPC){
		"messages": func(npc abi.NPC) {
			npc.Send(abi.Address{Kind: abi.ToName, Name: "reader0"}, "x", abi.String(string(make([]byte, 8000))))
		},
		"noises": func(npc abi.NPC) { npc.Noise("x", geom.XZ(0.5, 0.5), 0.1) },
	} {
		const senders, each = 100, 8
		read := 0
		npcs := slices.Concat(many(1, "reader"), many(senders+1, "sender")[1:])
		r := start(t, host.Config{Level: field(40), NPCs: npcs, Library: host.Plugins{
			"reader": only(plugin(func(abi.NPC, *abi.Event) string { read++; return "" }), abi.Message, abi.Heard),
			"sender": onEnter(func(npc abi.NPC) {
				for range each {
					send(npc)
				}
			}),
		}}).until(60)
		dropped := 0
		for _, e := range r.events {
			if e.Kind == host.EventDrop {
				dropped += e.Readers
			}
		}
		if dropped == 0 || read+dropped != senders*each {
			t.Errorf("%s: %d read and %d dropped, of %d", name, read, dropped, senders*each)
		}
	}
}

func TestAnotherPluginsMailStarvesNoReader(t *testing.T) {
	// The first so many readers also keep their own plugin past its share.
	for _, busy := range []abi.EntityID{0, 10} {
		read := map[abi.EntityID]int{}
		r := start(t, host.Config{Level: field(40), NPCs: slices.Concat(many(20, "reader"), many(1, "crier")), Limits: costlyLimits, Library: host.Plugins{
			"reader": only(costly(func(npc abi.NPC, event *abi.Event) string {
				if id := npc.Self().ID; event.Kind == abi.Message {
					read[id]++
				} else if id <= busy {
					npc.SetTimer("", 0, abi.TimerOptions{})
				}
				return ""
			}), abi.Enter, abi.Timer, abi.Message),
			"crier": crier(),
		}}).until(100)
		clear(read)
		if r.until(400); len(read) < 20 {
			t.Errorf("with %d busy, only these read anything: %v", busy, read)
		}
	}
}

// crier writes to every NPC on every tick.
func crier() *testPlugin {
	return only(plugin(func(npc abi.NPC, _ *abi.Event) string {
		npc.Send(abi.Address{Kind: abi.ToTag, Name: "all"}, "news", abi.Value{})
		return ""
	}), abi.Tick)
}

func TestReadersThatRestCostAnotherPluginsReadersNoMail(t *testing.T) {
	letter := abi.String(string(make([]byte, 8000)))
	r := start(t, host.Config{Level: field(9), NPCs: slices.Concat(many(1, "mod"), many(1, "clerk"), many(1, "boss")), Library: host.Plugins{
		"mod":   script(t, `return { states = { a = { enter = error } } }`),
		"clerk": script(t, `return { states = { a = { signal = error, message = function(_, name) print(name) end } } }`),
		"boss": only(plugin(func(npc abi.NPC, event *abi.Event) string {
			if event.Kind == abi.Enter {
				npc.Send(abi.Address{Kind: abi.ToTag, Name: "all"}, "quest", abi.Value{})
			}
			for range 10 {
				npc.Send(abi.Address{Kind: abi.ToName, Name: "mod0"}, "news", letter)
			}
			return ""
		}), abi.Enter, abi.Tick),
	}})
	r.step(host.Signal{Name: "rest", To: "clerk0"})
	r.until(130).want(logs, "121 clerk0 log quest")
	if !slices.ContainsFunc(r.events, func(e host.Event) bool { return e.Kind == host.EventDrop && e.Name == "quest" && e.Readers == 1 }) {
		t.Error("the mod's own room never filled")
	}
}

// BenchmarkHeldMail times a tick in which a crier writes to 3,000 NPCs that are awake, or rest.
func BenchmarkHeldMail(b *testing.B) {
	for _, readers := range [][2]string{{"awake", ""}, {"resting", "error"}} {
		b.Run(readers[0], func(b *testing.B) {
			r := start(b, host.Config{Level: field(200), NPCs: slices.Concat(many(3000, "reader"), many(1, "crier")), Library: host.Plugins{
				"reader": only(plugin(func(abi.NPC, *abi.Event) string { return readers[1] }), abi.Enter), "crier": crier(),
			}})
			for b.Loop() {
				must(r.Step())
			}
		})
	}
}

func TestUpdatesDoNotStarveAWaitingNPC(t *testing.T) {
	ticks := map[string]int{}
	p := only(costly(func(npc abi.NPC, _ *abi.Event) string { ticks[npc.Self().Name]++; return "" }), abi.Tick)
	p.manifest.Params = []abi.Param{{Name: "p"}}
	npcs := many(30, "test")
	r := start(t, host.Config{Level: field(40), NPCs: npcs, Limits: costlyLimits, Library: host.Plugins{"test": p}}).until(30)
	clear(ticks)
	for i := range 60 {
		npcs[0].Params = abi.Table(map[string]abi.Value{"p": abi.Number(float64(i))})
		r.step(host.Update{NPC: npcs[0]})
		r.until(r.Tick() + 9)
	}
	if ticks["test0"] < ticks["test1"]-1 {
		t.Errorf("it had %d ticks, and its neighbour %d", ticks["test0"], ticks["test1"])
	}
}

// troubledTown is a town whose plugins keep passing their shares, and in which some fail.
func troubledTown(t testing.TB, seed uint64, side, npcs, ticks int) town {
	plugins := townPlugins(t)
	plugins["maths"] = script(t, `return { states = { a = {
		enter = function(npc) npc:watch(30, { tag = "tag1", needs_line = true }) npc:set_timer(0.1, { repeating = true }) end,
		timer = function(npc) for _ = 1, 3 do npc:send({ tag = "tag2" }, "chat", { 1 }) end npc:noise(4) end,
		tick = function(npc) npc.memory.n = (npc.memory.n or 0) + 1 assert(npc:random() > 0.02) end,
		message = function(npc) assert(npc:random() > 0.1) end,
	} } }`)
	town := newTown(plugins, seed, side, npcs, ticks, false)
	town.TickRate, town.Limits = 10, abi.Limits{TickCalls: 0.002, TickShare: 0.0004, Inbox: 2, Faults: 3}
	return town
}

type troubles struct{ resting, waiting, off bool }

func (seen *troubles) note(world *host.World) {
	for _, u := range world.Usage() {
		seen.resting, seen.waiting, seen.off = seen.resting || u.Resting > 0, seen.waiting || u.Waiting > 0, seen.off || u.Off
	}
}

func testRestsAndWaitsAreTheSameAcrossASaveAtAnyTick(t *testing.T) {
	const ticks = 120
	var seen troubles
	for seed := range uint64(2) {
		town := troubledTown(t, seed, 24, 60, ticks)
		town.Level = backEnd(t, town.Level)
		if seed == 1 {
			town.Limits.TickCalls, town.Limits.Faults = 0.5, 2
		}
		unbroken, broken := start(t, town.Config).World, must(host.New(town.Config))
		for unbroken.Tick() < ticks {
			save := must(broken.Save())
			broken.Close()
			broken = must(host.Restore(town.Config, save, host.RestoreOptions{}))
			if want, got := town.step(unbroken), town.step(broken); got != want || broken.Hash() != unbroken.Hash() {
				t.Fatalf("seed %d, tick %d:\n got %s\nwant %s\n%s", seed, unbroken.Tick(), got, want, difference(must(unbroken.Save()), must(broken.Save())))
			}
			seen.note(unbroken)
		}
		broken.Close()
	}
	if seen != (troubles{true, true, true}) {
		t.Errorf("the towns had only %+v", seen)
	}
}

func TestRestsAndWaitsAreTheSameForAnyNumberOfWorkers(t *testing.T) {
	const ticks = 60
	town := troubledTown(t, 3, 100, 1300, ticks)
	town.Limits.TickCalls = 0.3
	var worlds []*host.World
	for _, town.Workers = range []int{1, 2, 5} {
		worlds = append(worlds, start(t, town.Config).World)
	}
	var seen troubles
	for tick := 1; tick <= ticks; tick++ {
		want := town.step(worlds[0])
		for i, world := range worlds[1:] {
			if got := town.step(world); got != want || tick%20 == 0 && world.Hash() != worlds[0].Hash() {
				t.Fatalf("world %d differs on tick %d", i+1, tick)
			}
		}
		seen.note(worlds[0])
	}
	if !seen.resting || !seen.waiting {
		t.Errorf("the town had only %+v", seen)
	}
}
