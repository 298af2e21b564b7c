package lua

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// inRun makes a behaviour whose run starts on line 2.
func inRun(top, body string) abi.Source {
	return files("a.lua", top+" return { states = { only = { signal = function() error('hit') end, run = function(npc)\n"+body+"\nend } } }")
}

func (r *rig) handle(event abi.Event) error {
	_, err := r.brain.Handle(r.fakeNPC, &event)
	return err
}

func (r *rig) enter() error { return r.handle(abi.Event{Kind: abi.Enter}) }
func (r *rig) wake() error  { return r.handle(abi.Event{Kind: abi.Timer, Name: abi.SequenceTimer}) }

func TestWaitsThatAreRefusedAtLoad(t *testing.T) {
	for body, want := range map[string]string{
		"pcall(function()\nnpc:wait(1) end)":                                   "a.lua:3: npc:wait cannot wait under pcall",
		"xpcall(function() npc:walk(npc.home) end, print)":                     "a.lua:2: npc:walk cannot wait under xpcall",
		"pcall(npc.wait, npc, 1)":                                              "a.lua:2: npc:wait cannot wait under pcall",
		"table.sort({}, function() npc:perform('x') end)":                      "a.lua:2: npc:perform cannot wait under sort",
		"string.gsub('', '', function() npc:wait(1) end)":                      "a.lua:2: npc:wait cannot wait under gsub",
		"setmetatable({}, { __index = function() npc:wait_for('seen') end })":  "a.lua:2: npc:wait_for cannot wait under a metamethod",
		"npc:wait_for('singal')":                                               `a.lua:2: wait_for: unknown event "singal"; did you mean "signal"?`,
		"npc:wait_for('go')":                                                   `npc:wait_for("signal", "go")`,
		"npc:wait_for('tick')":                                                 "npc:wait(0) waits for one",
		"end, enter = function(me)\nme:walk(me.home)":                          "a.lua:3: npc:walk waits, so it works only in a state's run",
		"end }, other = { run = 3, enter = function()":                         "a.lua:2: run must be a function",
		"end } }, on = { run = print }, params = { a = { default = function()": "a.lua:2: run goes in a state",
	} {
		_, err := New(Options{}).Compile(inRun("", body))
		wantError(t, err, want)
	}
	for _, body := range []string{
		"pcall(print, npc:wait(1))",
		"local function pcall(f) f() end pcall(function() npc:wait(1) end)",
		"local _, later = pcall(function() return function() npc:wait(1) end end) later()",
		"pcall(function(door) door:wait() end, { wait = print }) npc:wait(1)",
		"setmetatable({}, { __call = function() npc:wait(1) end })()",
	} {
		r := start(t, Limits{}, inRun("", body))
		if err := r.enter(); err != nil || r.wake() != nil || len(r.calls) != 1 {
			t.Errorf("%s: got %v after %q", body, err, r.calls)
		}
	}
}

func TestWaitsThatFail(t *testing.T) {
	const top = "local function rest(me) me:wait(1) end"
	for body, want := range map[string]string{
		"pcall(rest, npc)": "a.lua:1: npc:wait cannot wait under pcall",
		"table.sort({ 1, 2 }, function() rest(npc) end)":                       "cannot wait under sort",
		"local _ = npc + setmetatable({}, { __add = rest })":                   "cannot wait under a metamethod",
		"npc:walk(setmetatable({}, { __index = function() rest(npc) end }))":   "cannot wait under a metamethod",
		"for _ in rest, npc do end":                                            "cannot wait under the iterator of a for loop",
		"npc:wait(-1)":                                                         "a.lua:2: wait: seconds must be from 0 to 1e+09, not -1",
		"npc:wait()":                                                           "wait: seconds must be a number, not nil",
		"npc:walk({ x = 0/0, z = 0 })":                                         "a.lua:2: the goal is not finite",
		"npc:wait_for('seen', 'hero')":                                         "seen has no name",
		"npc:wait_for('signal', 'go', 5)":                                      "the options must be a table such as { timeout = ... }",
		"npc:wait_for('signal', 5)":                                            "the options must be a table such as { timeout = ... }",
		"npc:wait_for('signal', { timout = 1 })":                               `did you mean "timeout"?`,
		"npc:wait_for('ex' .. 'it')":                                           "it cannot wait for exit",
		"rest(npc) return 'onyl' .. ''":                                        `unknown state "onyl"`,
		"rest(npc) while true do end":                                          "a.lua:2: the script used up its budget",
		"local function deep() rest(npc) deep() end deep()":                    "calls nest deeper than the limit of 200",
		"local t = {} while true do t[#t + 1] = ('x'):rep(9999) rest(npc) end": "npc.memory and the locals of run grew past the limit",
		"local function check() rest(npc) error('yours', 2) end\ncheck()":      "a.lua:3: yours",
	} {
		r := start(t, Limits{}, inRun(top, body))
		err := r.enter()
		for i := 0; err == nil && i < 300; i++ {
			err = r.wake()
		}
		wantError(t, err, want)
	}
	wantError(t, start(t, Limits{}, script(top, "rest(npc)")).tick(), "a.lua:1: npc:wait waits, so it works only in a state's run")
}

func TestATracebackShowsWhereASequenceWaits(t *testing.T) {
	r := start(t, Limits{}, inRun("", "local function inner()\nnpc:wait(1)\nerror('late') end\ninner()"))
	must(0, r.enter())
	traceback := func(err error) []string {
		problem, _ := errors.AsType[*diag.Error](err)
		return problem.Traceback
	}
	const waits = "a.lua:3: the sequence waits here, in function 'inner'"
	if got := traceback(r.wake()); !slices.Equal(got, []string{"a.lua:4: in function 'inner'", "a.lua:5: in function 'run'", waits}) {
		t.Errorf("its own fault shows %q", got)
	}
	if got := traceback(r.handle(abi.Event{Kind: abi.Signal})); !slices.Equal(got, []string{"a.lua:1: in function 'signal'", waits}) {
		t.Errorf("a handler's fault shows %q", got)
	}
}

func TestASequenceGivesBackItsMemory(t *testing.T) {
	r := start(t, Limits{}, inRun("", "do local big = ('x'):rep(50000) npc:wait(1) end npc:wait(1)"))
	use := func(err error) int { return must(r.brain, err).(abi.Gauge).MemoryUse().Bytes }
	empty, held, freed, left := use(nil), use(r.enter()), use(r.wake()), use(r.handle(abi.Event{Kind: abi.Exit}))
	if held < empty+50000 || freed <= empty || freed > empty+500 || left != empty {
		t.Errorf("it counts as %d bytes, then %d, %d and %d", empty, held, freed, left)
	}
}

func TestASequenceThatCannotBeSavedStartsAgain(t *testing.T) {
	r := start(t, Limits{MemoryBytes: 1 << 24, CallBytes: 1 << 24, Instructions: 1 << 24}, inRun("", "npc.memory.n = 1 local t for _ = 1, 10001 do t = { t } end npc:wait(1)"))
	must(0, r.enter())
	saved, err := r.brain.Memory(nil)
	wantError(t, err, "a local of run cannot be saved")
	if r.restart(saved); !r.brain.(abi.Sequencer).Sequence(0).Outdated || r.brain.Inspect().Get("n").Number() != 1 {
		t.Errorf("it has %v", r.brain.Inspect())
	}
}

func TestAnotherChainOfRunsStartsAgain(t *testing.T) {
	const base, more = "{ states = { a = { run = function(npc) npc:wait(1) end } } }", "{ states = { a = { run = function() end } } }"
	extended := func(base, extension string) string { return "npchost.extend(" + base + ", " + extension + ")" }
	r := start(t, Limits{}, files("a.lua", "return "+extended(base, more)))
	must(0, r.enter())
	for script, want := range map[string]bool{
		base: true, extended(extended(base, more), more): true, extended(extended(base, more), "{ on = { seen = print } }"): false,
	} {
		other := start(t, Limits{}, files("a.lua", "return "+script))
		if other.restart(must(r.brain.Memory(nil))); other.brain.(abi.Sequencer).Sequence(0).Outdated != want {
			t.Errorf("under %s it is outdated: %v", script, !want)
		}
	}
}

// everyForm waits with each kind of value and of half-made expression in its calls.
var everyForm = inRun(`local STOPS, late = { { x = 1, z = 1 } } late = { 5 }
local function pause(npc, ...) npc:wait(1) return ... end`, `local n, t = 0, { [npc] = npc.memory }
local function count() n = n + late[1] return n end
for word in ("a b"):gmatch("%a") do
  for i, stop in ipairs(STOPS) do
    for key in pairs(t) do
      for j = 1, 2 do
        npc.memory[word .. j] = { size = #{ [0] = count(), i, pause(npc, stop, nil, key) }, text = word .. pause(npc, j) }
        n = n - pause(npc, 1) % 2
      end
    end
  end
end
print(n, npc.memory.b2.size, npc.memory.b2.text, t[npc] == npc.memory)`)

// A save names calls by their places in the source, so it must outlast changes to the compiler. If this
// fails, the values that lie under a call have changed, and every saved sequence would start again.
func TestStoredSequencesGoOn(t *testing.T) {
	stored := bytes.Split(must(os.ReadFile("testdata/sequences.save")), []byte("\n--\n"))
	for waits, saved := range stored {
		r := start(t, Limits{}, everyForm)
		r.restart(saved)
		for range 12 - waits {
			must(0, r.wake())
		}
		if got := r.printed(); got != "16\t4\tb2\ttrue" || len(stored) != 3 {
			t.Errorf("from wait %d it printed %q", waits, got)
		}
	}
}

func FuzzSequence(f *testing.F) {
	r := start(f, Limits{}, everyForm)
	must(0, r.enter())
	for range 13 {
		f.Add(must(r.brain.Memory(nil)))
		must(0, r.wake())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		brain, err := r.instance.NewBrain(nil, data)
		if err == nil {
			defer brain.Release()
			brain.(abi.Sequencer).WaitingAt(0)
		}
		for waits := 0; err == nil && waits < 3; waits++ {
			if saved, err := brain.Memory(nil); err == nil {
				again := must(r.instance.NewBrain(nil, saved))
				defer again.Release()
				if !bytes.Equal(must(again.Memory(nil)), saved) {
					t.Fatal("a second save differs")
				}
			}
			event := ending(brain.(abi.Sequencer).Sequence(0).Awaits, 1)
			_, err = brain.Handle(newFake(), &event)
		}
		if err != nil && strings.Contains(err.Error(), "internal") {
			t.Fatal(err)
		}
	})
}
