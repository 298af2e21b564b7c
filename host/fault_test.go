package host_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/plugins/wasm"
)

// ticksOf lists when the events of a kind happened.
func (r *run) ticksOf(kind host.EventKind) (ticks []int) {
	for _, e := range r.events {
		if e.Kind == kind {
			ticks = append(ticks, e.Tick)
		}
	}
	return ticks
}

const bat = `return { states = { hang = {
	enter = function(npc) npc.memory.hits = 0 npc:set_timer(1, { repeating = true }) end,
	timer = function(npc) npc:say("Squeak") end,
	signal = function(npc, name, data) npc.memory.hits = npc.memory.hits + 1 print(name, data.hp, npc.memory.hits) end,
} } }`

func hit(to string, hp float64) host.Signal {
	return host.Signal{Name: "hit", To: to, Data: abi.Table(map[string]abi.Value{"hp": abi.Number(hp)})}
}

func TestAFaultCostsOneEventAndSignalsWaitThroughTheRest(t *testing.T) {
	r := alone(t, field(3), geom.XZ(1, 1), script(t, bat)).until(9)
	r.step(host.Signal{Name: "bare"}, hit("npc", 5))
	r.until(50).step(hit("npc", 4))
	if usage, mind := r.Usage()[0], must(r.Inspect("npc")); usage.Resting != 1 || !strings.HasPrefix(mind.Doing, "resting 1.3 s more: test.lua:4") {
		t.Errorf("%+v, and it is %s", usage, mind.Doing)
	}
	r.until(200).want([]host.EventKind{host.EventWake, host.EventDrop, host.EventLog, host.EventSay, host.EventState}, "1 npc state hang",
		"130 npc wake", "130 npc drop bare fault signal", "130 npc log hit 5 1", "130 npc log hit 4 2", "130 npc say Squeak", "190 npc say Squeak")
}

func TestRestsDoubleUpToAMinuteAtAnyRate(t *testing.T) {
	for _, rate := range []int{10, 144} {
		r := start(t, host.Config{Level: field(3), TickRate: rate, NPCs: many(1, "test"), Library: host.Plugins{
			"test": plugin(func(abi.NPC, *abi.Event) string { return "error" }),
		}}).until(183*rate + 1)
		var seconds []int
		for _, tick := range r.ticksOf(host.EventFault) {
			seconds = append(seconds, (tick-1)/rate)
		}
		if want := []int{0, 2, 6, 14, 30, 62, 122, 182}; !slices.Equal(seconds, want) {
			t.Errorf("at %d ticks a second it fails at %v s, want %v", rate, seconds, want)
		}
	}
}

func TestRareErrorsRestOnlyTheirOwnNPCAndOnlyBriefly(t *testing.T) {
	r := start(t, host.Config{Level: field(40), TickRate: 10, NPCs: many(3, "bat"), Library: host.Plugins{"bat": script(t, bat)}})
	for minute := range 20 {
		r.until(600*minute + 5).step(host.Signal{Name: "bare", To: fmt.Sprint("bat", minute%2)})
	}
	squeaks := 0
	for _, e := range r.until(12_001).events {
		if e.Kind == host.EventFault && (e.Seconds != 2 || e.NPC == "") {
			t.Errorf("%+v", e)
		}
		if e.Kind == host.EventSay && e.NPC == "bat2" {
			squeaks++
		}
	}
	if squeaks != 1200 {
		t.Errorf("the healthy one squeaked %d times in 1200 s", squeaks)
	}
}

func TestManyBadSignalsCostOneRest(t *testing.T) {
	r := alone(t, field(3), geom.XZ(1, 1), script(t, bat)).until(1)
	r.step(append(slices.Repeat([]host.Input{host.Signal{Name: "bare"}}, 10), hit("npc", 1))...)
	r.until(130).want(logs, "122 npc log hit 1 1")
	if body, _ := r.Body("npc"); body.Parked || r.count(host.EventDrop) != 10 {
		t.Errorf("%q", r.story())
	}
}

func TestAfterADroppedEventTheNPCGoesOn(t *testing.T) {
	const source = `local function once(npc, where) if where == "%s" and npc:time() < 1 then error("broken") end end
	return { initial = "a", states = {
		a = {
			enter = function(npc, from) once(npc, "enter") print("a from", from) npc:set_timer(0.1) end,
			timer = function(npc) once(npc, "timer") npc:move_to({ x = 1, z = 1.1 }) end,
			arrived = function(npc) once(npc, "arrived") return "b" end,
			exit = function(npc) once(npc, "exit") end,
		},
		b = { enter = function(npc) once(npc, "second enter") print("done") end },
	} }`
	for where, want := range map[string][]string{
		"enter":        {"a from nil", "done"},
		"timer":        {"a from nil", "a from a", "done"},
		"arrived":      {"a from nil", "a from a", "done"},
		"exit":         {"a from nil", "done"},
		"second enter": {"a from nil", "done"},
	} {
		var got []string
		r := alone(t, field(3), geom.XZ(1, 1), script(t, fmt.Sprintf(source, where))).until(300)
		for _, e := range r.events {
			if e.Kind == host.EventLog {
				got = append(got, strings.Join(strings.Fields(e.Text), " "))
			}
		}
		if !slices.Equal(got, want) || r.count(host.EventFault) != 1 {
			t.Errorf("a fault in %s: %q", where, r.story())
		}
	}
}

func TestAStateIsNotEnteredAnewWhileSomethingWouldWakeIt(t *testing.T) {
	for name, enter := range map[string]string{"a timer": `npc:set_timer(9, { name = "late" })`, "a walk": `npc:move_to({ x = 29, z = 1 })`} {
		r := alone(t, field(30), geom.XZ(1, 1), script(t, `return { states = { a = {
			enter = function(npc) npc:set_timer(0.1) `+enter+` end,
			timer = function(npc, name) assert(name == "late") print("on") end, arrived = function() print("on") end,
		} } }`)).until(1000)
		if r.count(host.EventState) != 1 || r.count(host.EventLog) != 1 {
			t.Errorf("with %s: %q", name, r.story())
		}
	}
}

func TestAFailedCallLeavesNoTraceButItsLog(t *testing.T) {
	const source = `return { states = { a = {
		enter = function(npc) npc.memory.gold = { 1 } end,
		signal = function(npc)
			npc.memory.gold[1], npc.memory.luck = npc.memory.gold[1] + 100, npc:random()
			print("paying")
			%s
		end,
	} } }`
	sound := alone(t, field(3), geom.XZ(1, 1), script(t, fmt.Sprintf(source, ""))).until(1)
	sound.step(host.Signal{Name: "pay"})
	for _, fault := range []string{`error("no")`, `while true do end`, `return "no" .. npc.name`, `npc:move_to({ x = 0 / 0, z = 0 })`} {
		r := alone(t, field(3), geom.XZ(1, 1), script(t, fmt.Sprintf(source, fault))).until(1)
		r.step(host.Signal{Name: "pay"})
		r.step(reloadWith(script(t, fmt.Sprintf(source, ""))))
		r.want(logs, "2 npc log paying", "3 npc log paying")
		if got, want := must(r.Inspect("npc")).Memory, must(sound.Inspect("npc")).Memory; !got.Equal(want) {
			t.Errorf("after %s the memory is %v, want %v", fault, got, want)
		}
	}
}

func TestMemoryIsNeverUsedBeforeItIsConverted(t *testing.T) {
	const source = `return { memory_version = %d, states = { a = { signal = function(npc) npc.memory.n = (npc.memory.n or 0) + 1 print(npc.memory.n) end } },
		on = { reloaded = function(npc, old) if old.memory_version == 1 then npc.memory.n = npc.memory.n * 100 %s end end } }`
	r := alone(t, field(3), geom.XZ(1, 1), script(t, fmt.Sprintf(source, 1, "")))
	r.step(host.Signal{Name: "visit"})
	r.step(reloadWith(script(t, fmt.Sprintf(source, 2, `error("half done")`))), host.Signal{Name: "visit"})
	r.until(500).step(reloadWith(script(t, fmt.Sprintf(source, 2, ""))))
	r.want(logs, "1 npc log 1", "501 npc log 101")
}

func TestABurstRestsTheWholePluginAndEnds(t *testing.T) {
	for _, count := range []int{20, 1000} {
		r := start(t, host.Config{Level: field(40), TickRate: 10, NPCs: many(count, "bat"), Library: host.Plugins{"bat": script(t, bat)}}).until(1)
		r.step(host.Signal{Name: "bare"})
		if usage := r.Usage()[0]; !usage.Off || usage.Resting != count || usage.Faults != 8+count/100 {
			t.Errorf("%d NPCs: %+v", count, usage)
		}
		r.step(host.NPC{Name: "late", Behaviour: "bat"})
		r.want([]host.EventKind{host.EventRest}, "3 late rest")
		r.until(200).step(hit("", 1))
		if usage := r.until(210).Usage()[0]; usage.Off || usage.Resting > 0 || usage.Faults != count || r.count(host.EventLog) != count+1 {
			t.Errorf("%d NPCs, later: %d took the next hit, and %+v", count, r.count(host.EventLog), usage)
		}
	}
}

func TestNPCsThatKeepFailingDoNotKeepTheOthersDown(t *testing.T) {
	r := start(t, host.Config{Level: field(40), TickRate: 10, NPCs: many(40, "test"), Library: host.Plugins{
		"test": plugin(func(npc abi.NPC, _ *abi.Event) string {
			if npc.Self().ID%2 == 0 {
				return "error"
			}
			return ""
		}, abi.Tick),
	}}).until(30)
	for r.Tick() < 3000 {
		if r.step(); r.Usage()[0].Resting > 20 {
			t.Fatalf("tick %d: %+v", r.Tick(), r.Usage()[0])
		}
	}
}

func TestSignalsComeBeforeALaterRemovalOrChange(t *testing.T) {
	mortal := script(t, `return { states = { alive = { signal = function(npc, name)
		assert(name ~= "bad") npc:say(name) npc:noise(5) npc:send({ name = "witness" }, "avenge " .. #npc:nearby(5))
	end } } }`)
	witness := script(t, `return { states = { a = { message = function(_, name) print(name) end, signal = function(_, name) print(name) end } } }`)
	for name, end := range map[string]host.Input{"removal": host.Remove{Name: "wolf"}, "change": host.Update{NPC: host.NPC{Name: "wolf", Behaviour: "witness"}}} {
		t.Run(name, func(t *testing.T) {
			r := start(t, host.Config{Level: field(9), Library: host.Plugins{"mortal": mortal, "witness": witness}, NPCs: []host.NPC{
				{Name: "wolf", Behaviour: "mortal"}, {Name: "witness", Behaviour: "witness", At: geom.XZ(2, 2)},
			}})
			r.step(host.Signal{Name: "bad", To: "wolf"}, host.Signal{Name: "ouch", To: "wolf"})
			r.step(host.Signal{Name: "bad", To: "wolf"}, host.Signal{Name: "argh", To: "wolf"}, end)
			r.until(5).want([]host.EventKind{host.EventSay, host.EventLog}, "2 wolf say ouch", "2 wolf say argh", "3 witness log avenge 1", "3 witness log avenge 1")
		})
	}
}

func TestAWholeArmyHasItsLastWords(t *testing.T) {
	npcs := many(1000, "test")
	r := start(t, host.Config{Level: field(40), NPCs: npcs, Library: host.Plugins{
		"test": script(t, `return { states = { a = { signal = function(npc) for _ = 1, 10000 do end npc:say("Argh") end } } }`),
	}}).until(1)
	inputs := []host.Input{host.Signal{Name: "died"}}
	for _, npc := range npcs {
		inputs = append(inputs, host.Remove{Name: npc.Name})
	}
	if r.step(inputs...); r.count(host.EventSay) != len(npcs) {
		t.Errorf("%d spoke", r.count(host.EventSay))
	}
}

func TestBrokenRepeatingTimersDoNotFreezeAWalker(t *testing.T) {
	for _, timers := range []string{`{ a = 1 }`, `{ a = 1, b = 1 }`, `{ a = 2, b = 0.7 }`} {
		r := alone(t, field(9), geom.XZ(1, 1), script(t, `return { states = { a = {
			enter = function(npc)
				for name, seconds in pairs(`+timers+`) do npc:set_timer(seconds, { name = name, repeating = true }) end
				npc:move_to({ x = 7, z = 1 })
			end,
			timer = function(npc) error("a typo in a bark") end,
		} } }`)).until(60 * 60)
		if r.count(host.EventArrived) != 1 {
			t.Errorf("with the timers %s it is at %v after a minute", timers, r.at("npc"))
		}
	}
}

func TestWhatRepeatsDoesNotMakeUpForADroppedEvent(t *testing.T) {
	const source = `local function once(npc, where) assert(where ~= "%s" or npc:time() > 1) end
	return { states = { a = {
		enter = function(npc) once(npc, "enter") npc:set_timer(10, { name = "bark", repeating = true }) npc:set_timer(0.1) end,
		timer = function(npc, name) if name ~= "bark" then once(npc, "timer") npc:move_to({ x = 1, z = 1.1 }) end end,
		arrived = function(npc) once(npc, "arrived") print("done") end,
		tick = %s,
	} } }`
	for _, where := range []string{"enter", "timer", "arrived"} {
		for _, tick := range []string{"nil", "function() end"} {
			r := alone(t, field(3), geom.XZ(1, 1), script(t, fmt.Sprintf(source, where, tick))).until(300)
			if r.count(host.EventFault) != 1 || r.count(host.EventLog) != 1 {
				t.Errorf("a fault in %s, with tick = %s: %q", where, tick, r.story())
			}
		}
	}
}

func TestATickRunsThoughEnterAlwaysFails(t *testing.T) {
	r := alone(t, field(3), geom.XZ(1, 1), script(t, `return { states = { a = { enter = error, tick = function() print("on") end } } }`)).until(600)
	if r.count(host.EventFault) != 2 || r.count(host.EventLog) < 240 {
		t.Errorf("%d faults and %d ticks", r.count(host.EventFault), r.count(host.EventLog))
	}
}

func sender(to, name string) *testPlugin {
	return onEnter(func(npc abi.NPC) { npc.Send(abi.Address{Kind: abi.ToName, Name: to}, name, abi.Value{}) })
}

func TestAMessageReachesAnNPCThatFailsAsItWakes(t *testing.T) {
	for _, broken := range []string{"enter", "tick"} {
		r := start(t, host.Config{Level: field(9), NPCs: slices.Concat(many(1, "reader"), many(1, "boss")), Library: host.Plugins{
			"reader": script(t, `return { initial = "a", states = {
				a = { `+broken+` = error, message = function() return "b" end }, b = { enter = function() print("free") end },
			} }`),
			"boss": sender("reader0", "go"),
		}})
		r.until(200).want(logs, "121 reader0 log free")
	}
}

func TestSignalsThatWaitedComeBeforeMessagesThatDid(t *testing.T) {
	r := start(t, host.Config{Level: field(9), NPCs: slices.Concat(many(1, "bat"), many(1, "boss")), Library: host.Plugins{
		"bat":  script(t, `local function note(_, name) assert(name ~= "bad") print(name) end return { states = { a = { signal = note, message = note } } }`),
		"boss": sender("bat0", "message"),
	}})
	r.step(host.Signal{Name: "bad", To: "bat0"})
	r.until(50).step(host.Signal{Name: "signal", To: "bat0"})
	r.until(200).want(logs, "121 bat0 log signal", "121 bat0 log message")
}

func TestMemoryMadeWhileTheFirstEnterKeepsFailingIsConvertedAndKept(t *testing.T) {
	with := func(version int, handlers string) host.Config {
		return host.Config{Level: field(3), NPCs: many(1, "test"), Library: host.Plugins{
			"test": script(t, fmt.Sprintf(`return { memory_version = %d, states = { a = { %s } } }`, version, handlers)),
		}}
	}
	r := start(t, with(1, `enter = error, signal = function(npc) npc.memory.gold = 500 end`)).until(5)
	r.step(host.Signal{Name: "pay"})
	saved := must(r.until(200).Save())
	rolledBack := must(restore(t, with(0, ""), saved).until(205).Save())
	for _, save := range [][]byte{saved, rolledBack} {
		r = restore(t, with(2, `reloaded = function(npc) npc.memory.coins = npc.memory.gold end`), save).until(210)
		if memory := must(r.Inspect("test0")).Memory; memory.Get("coins").Number() != 500 {
			t.Errorf("version 2 runs on %v", memory)
		}
	}
}

func TestAMemoryThatIsSetAsideIsStillConverted(t *testing.T) {
	const source = `return { memory_version = %d, states = { a = { enter = function(npc) npc.memory.n = 1 end, reloaded = function(npc, old) %s end } } }`
	r := start(t, host.Config{Level: field(3), NPCs: many(1, "test"), Library: host.Plugins{
		"test": script(t, fmt.Sprintf(source, 1, "")), "other": script(t, `return { states = { b = {} } }`),
	}}).until(1)
	become := func(behaviour string) host.Input {
		return host.Update{NPC: host.NPC{Name: "test0", Behaviour: behaviour}, Keep: true}
	}
	r.step(reloadWith(script(t, fmt.Sprintf(source, 2, `error("half done")`))))
	r.step(host.Signal{Name: "last"}, become("other"))
	r.step(reloadWith(script(t, fmt.Sprintf(source, 2, `print(old.memory_version)`))), become("test"))
	r.want(logs, "4 test0 log takes up the memory that was kept for this code", "4 test0 log 1")
}

func TestWhatAnNPCLeavesUnhandledIsInTheTrace(t *testing.T) {
	for name, end := range map[string]host.Input{"removal": host.Remove{Name: "deaf0"}, "change": host.Update{NPC: host.NPC{Name: "deaf0", Behaviour: "other"}}} {
		t.Run(name, func(t *testing.T) {
			r := start(t, host.Config{Level: field(9), NPCs: many(1, "deaf"), Library: host.Plugins{
				"deaf": script(t, `return { states = { a = { heard = error } } }`), "other": script(t, `return { states = { b = {} } }`),
			}}).until(1)
			r.step(host.Noise{Name: "one", At: geom.XZ(2, 2), Range: 5}, host.Noise{Name: "two", At: geom.XZ(2, 2), Range: 5})
			r.step(end)
			r.want([]host.EventKind{host.EventDrop}, "3 deaf0 drop one gone heard", "3 deaf0 drop two gone heard")
		})
	}
}

func TestMailHeldForARemovedReaderIsDroppedAsGone(t *testing.T) {
	r := start(t, host.Config{Level: field(9), NPCs: slices.Concat(many(1, "reader"), many(1, "boss")), Library: host.Plugins{
		"reader": script(t, `return { states = { a = { enter = error } } }`), "boss": sender("reader0", "go"),
	}}).until(9)
	r.step(host.Remove{Name: "reader0"})
	r.want([]host.EventKind{host.EventDrop}, "10 drop go boss0 gone message")
}

// BenchmarkFaults times NPCs that fail on every event beside sound guards in the same runtime,
// from the first tick on, for two minutes of game time.
func BenchmarkFaults(b *testing.B) {
	broken := script(b, `local function fail() error("broken") end
	return { params = { path = npchost.param.path() }, states = { a = { enter = fail, seen = fail, lost = fail, tick = fail } } }`)
	b.Run("lua", func(b *testing.B) { raceFaults(b, builtin("guard"), broken) })
	b.Run("wasm", func(b *testing.B) {
		runtime := wasm.New(wasm.Options{})
		b.Cleanup(func() { runtime.Close() })
		raceFaults(b, cGuard(b), must(runtime.Compile(abi.Source{FS: os.DirFS("testdata/wreck"), File: "wreck.wasm"})))
	})
}

func raceFaults(b *testing.B, sound, broken abi.Plugin) {
	l := aftershock(b, 1, 1)
	var times [2][]time.Duration
	for b.Loop() {
		worlds := []*run{start(b, garrison(l, sound, 10_000, 32, false)), start(b, garrison(l, broken, 10_000, 32, false))}
		for tick := range 2 * 7200 {
			i, begin := tick/100%2, time.Now()
			must(worlds[i].Step())
			times[i] = append(times[i], time.Since(begin))
		}
		b.ReportMetric(float64(worlds[1].Usage()[0].Faults), "faults")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(mean(times[0]), "sound-µs")
	b.ReportMetric(mean(times[1])/mean(times[0]), "failing/sound")
	b.ReportMetric(float64(slices.Max(times[1]))/float64(slices.Max(times[0])), "worst/worst")
}
