package lua

import (
	"bytes"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
)

var sequences = flag.Int("sequences", 120, "how many generated sequences to compare with the coroutines of lua5.1")

// waiting adds waits to the grammar. N() is the npc, or where Lua could not yield, a stand-in that does not wait.
var waiting = map[string]string{
	"many": `N():walk(P) ¦ N():wait(1) ¦ N():perform("a", { seconds = 1 }) ¦ lib.pass(N(), <values>) ¦ lib.deep(N(), 2, <values>)
		¦ lib.object:method(N(), <values>) ¦ lib.object(N(), <values>) ¦ W(<values>) ¦ W(<values>)`,
	"n": `W(<int>) + 0 ¦ N():wait_for("signal", "go", { timeout = 2 }).data`,
	"s": `(W(<text>))`,
	"b": `(N():walk(P))`,
	"stmt": `N():wait(1); ¦ show(W(<values>)); ¦ for a, b in ("k=v, key=value, x=y"):gmatch("(%w+)=(%w+)") do W() show(a, b) <exit> end
		¦ for _, item in ipairs(lib.list) do show(item == lib.list[1], W(item)) end
		¦ do local u, sum = {4, 8, 16, a = 32, b = 64, [true] = 128, [{}] = 256, [id] = 512, [{}] = 1024, [t] = 2048}, 0
			for k, v in pairs(u) do if v % 3 ~= <int> then u[k] = nil end W() sum = sum + v end for _, v in next, u do sum = sum - v / 2 W() end show(sum) end
		¦ do local u, sum = {1, 2, [{}] = 3, [{}] = 4, [{}] = 5, c = 6}, 0
			for k, v in pairs(u) do W() for other, w in pairs(u) do if (v + w) % 2 == 0 then u[other] = nil end end W() sum = sum + 1 end show(sum, next(u)) end
		¦ do local shared = {} npc.memory.kept = shared W() shared.n = <int> W() show(npc.memory.kept == shared, npc.memory.kept) end`,
}

const sequenceLibrary = `local lib = { list = { { 1 }, { 2, name = "two" } }, object = setmetatable({ v = 7 }, {}) }
function lib.pass(npc, ...) npc:wait(1) return ... end
function lib.deep(npc, n, ...) if n == 0 then return npc:walk({ x = 1, z = 1 }) end return n, select("#", ...), lib.deep(npc, n - 1, n, ...) end
function lib.object:method(npc, a, ...) local ok = npc:perform("b") return self.v, ok, a, ... end
getmetatable(lib.object).__call = lib.object.method
return lib`

// sequenceSetUp makes the prelude's functions while the sequence runs, so that each is saved.
var sequenceSetUp = `local function set_up(npc) ` + strings.Replace(prelude, `out[#out + 1] = ";"`, `print(table.concat(out, " ")) out = {}`, 1) + `
  local protected = 0
  local calm = { wait = none, walk = none, perform = none, wait_for = function() return { data = 0 } end }
  local function N() return protected > 0 and calm or npc end
  local function leave(...) protected = protected - 1 return ... end
  local function guard(call) return function(...) protected = protected + 1 return leave(call(...)) end end
  return show, try, id, none, loud, tidy, box, N, function(...) N():wait(0) return ... end, guard(pcall), guard(xpcall)
end
local P = { x = 1, z = 2 }
`

const sequenceStart = `function(npc) local show, try, id, none, loud, tidy, box, N, W, pcall, xpcall = set_up(npc) local g1, g2
local function run(program) show(program(1, nil, "x")) end `

const coroutines = `
local waits
local function yield() coroutine.yield() waits = waits + 1 return waits % 3 ~= 0 end
local function play(run)
  local npc = { memory = {}, wait = function() yield() end, perform = yield,
    walk = function() if yield() then return true end return false, "stuck" end,
    wait_for = function() yield() return { data = waits } end }
  local thread, ok = coroutine.create(run), true
  waits = 0
  while ok and coroutine.status(thread) ~= "dead" do ok = coroutine.resume(thread, npc) if coroutine.status(thread) ~= "dead" then print("waits") end end
  print(ok and "ended" or "failed")
end
`

// ending returns the event that ends a sequence's wait, as the coroutines above end theirs.
func ending(awaits abi.EventSet, waits int) abi.Event {
	reason := abi.ReasonNone
	if waits%3 == 0 {
		reason = abi.ReasonStuck
	}
	switch {
	case awaits.Has(abi.Signal):
		return abi.Event{Kind: abi.Signal, Name: "go", Data: abi.Number(float64(waits))}
	case awaits.Has(abi.Acted):
		return abi.Event{Kind: abi.Acted, Reason: reason}
	case awaits.Has(abi.Arrived) && reason == abi.ReasonNone:
		return abi.Event{Kind: abi.Arrived}
	case awaits.Has(abi.Blocked):
		return abi.Event{Kind: abi.Blocked, Reason: reason}
	}
	return abi.Event{Kind: abi.Timer, Name: abi.SequenceTimer}
}

// playSaved plays a state's sequence in an NPC that moves to another instance at every wait. An
// unbroken one beside it, which tries each event and takes it back first, must agree in everything.
func playSaved(t *testing.T, instances [3]abi.Instance, state int) (lines []string, waits int) {
	t.Helper()
	npc, other := newFake(), newFake()
	saved, unbroken := must(instances[0].NewBrain(nil, nil)), must(instances[2].NewBrain(nil, nil))
	defer func() {
		saved.Release()
		unbroken.Release()
	}()
	for event := (abi.Event{Kind: abi.Enter}); ; event = ending(saved.(abi.Sequencer).Sequence(state).Awaits, waits) {
		event.State = state
		_, _ = unbroken.Handle(other, &event)
		unbroken.(abi.Undoer).Undo()
		want, _ := unbroken.Handle(other, &event)
		got, err := saved.Handle(npc, &event)
		switch {
		case got != want:
			t.Fatalf("after %d waits a call gave %v, and unbroken %v", waits, got, want)
		case err != nil && strings.Contains(err.Error(), "internal"):
			t.Fatal(err)
		case err != nil:
			return append(npc.logs, "failed"), waits
		case saved.(abi.Sequencer).Sequence(state).Awaits == 0:
			return append(npc.logs, "ended"), waits
		}
		npc.Log("waits")
		waits++
		memory := must(saved.Memory(nil))
		saved.Release()
		saved = must(instances[waits%2].NewBrain(nil, memory))
		if !bytes.Equal(memory, must(unbroken.Memory(nil))) || saved.(abi.Gauge).MemoryUse() != unbroken.(abi.Gauge).MemoryUse() {
			t.Fatalf("after %d waits the memory differs from an unbroken one", waits)
		}
	}
}

func TestGeneratedSequencesAgreeWithCoroutines(t *testing.T) {
	const batch = 40
	g, ended, allWaits := newGenerator(waiting), 0, 0
	for first := 0; first < *sequences; first += batch {
		theirs := "local lib = (function() " + sequenceLibrary + " end)()\n" + sequenceSetUp + coroutines
		ours := `local lib = require("lib") ` + sequenceSetUp + `return { initial = "s00", states = {`
		var runs []string
		for i := range batch {
			runs = append(runs, sequenceStart+g.program(first+i)+"end")
			theirs += "play(" + runs[i] + ") print('next')\n"
			ours += fmt.Sprintf("s%02d = { run = %s },\n", i, runs[i])
		}
		limits := Limits{SourceBytes: 1 << 22, Instructions: 1 << 24, CallBytes: 1 << 26, MemoryBytes: 1 << 24}
		plugin := must(New(Options{Limits: limits}).Compile(files("a.lua", ours+"} }", "lib.lua", sequenceLibrary)))
		var instances [3]abi.Instance
		for i := range instances {
			instances[i] = must(plugin.NewInstance(abi.InstanceOptions{}))
		}
		wanted := strings.Split(strings.Join(runReal(t, theirs), "\n")+"\n", "\nnext\n")
		for i := range batch {
			lines, waits := playSaved(t, instances, i)
			if got := strings.Join(lines, "\n"); got != wanted[i] {
				t.Fatalf("%s\n got: %q\nwant: %q", runs[i], got, wanted[i])
			}
			if allWaits += waits; lines[len(lines)-1] == "ended" {
				ended++
			}
		}
	}
	if t.Logf("%d of %d sequences ran to their end, with %d waits", ended, *sequences, allWaits); ended < *sequences*8/10 || allWaits < 3**sequences {
		t.Error("too many sequences stop early or never wait to test much")
	}
}
