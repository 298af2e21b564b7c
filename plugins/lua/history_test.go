package lua

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
)

// Each pair is a first call and what later calls do.
func TestHistoryLeavesNoTrace(t *testing.T) {
	for name, c := range map[string][2]string{
		"a removed metatable": {`setmetatable(m, { ("x"):rep(6000) })`, `if getmetatable(m) then setmetatable(m, nil) else m.s = ("x"):rep(6000) end`},
		"a removed table key": {`local k = { ("x"):rep(6000) } m[k] = 1 m[k] = nil`, `for _ in pairs(m) do end m.s = ("x"):rep(6000)`},
		"the same, nested":    {`m.t = { [print] = 1 } m.t[print] = nil`, `for _ in pairs(m.t) do end`},
		"a caught error":      {`m.e = select(2, pcall(function() error("boom") end))`, `error(m.e, 0)`},
		"a full stack":        {`for _ = 1, 3 do room() end`, `print(room())`},
	} {
		t.Run(name, func(t *testing.T) {
			source := script(roomLeft, "local m = npc.memory if not m.begun then m.begun = true "+c[0]+" else "+c[1]+" end")
			limits := Limits{MemoryBytes: 10_000, Instructions: 5_000_000}
			unbroken, restored := start(t, limits, source), start(t, limits, source)
			for tick := range 3 {
				var outcomes []string
				for _, r := range []*rig{unbroken, restored} {
					result, err := r.brain.Handle(r.fakeNPC, &abi.Event{Kind: abi.Tick})
					outcomes = append(outcomes, fmt.Sprint(result, err, r.logs, r.instance.Footprint()))
				}
				if outcomes[0] != outcomes[1] {
					t.Errorf("tick %d:\nunbroken %s\nrestored %s", tick, outcomes[0], outcomes[1])
				}
				restored.restart(must(restored.brain.Memory(nil)))
			}
		})
	}
}

// roomLeft defines room, which counts the values that fit on a nearly full stack.
const roomLeft = `
	local function fits(n) unpack({}, 1, n) end
	local function hold(depth, ...)
		if depth > 0 then return (hold(depth - 1, unpack({}, 1, 8000))) end
		local n = 0
		for bit = 12, 0, -1 do if pcall(fits, n + 2 ^ bit) then n = n + 2 ^ bit end end
		return n
	end
	local function room() return hold(4) end`

func TestMemoryIsSoundWhereverTheBudgetEnds(t *testing.T) {
	source := script("", `local m = npc.memory for i = 2, 6 do m[i] = i end m[1] = 1 m[3] = nil m[3] = 3`)
	for budget := 1; budget < 150; budget++ {
		r := start(t, Limits{Instructions: budget}, source)
		_ = r.tick() // most budgets end it early
		saved := must(r.brain.Memory(nil))
		if r.restart(saved); !bytes.Equal(must(r.brain.Memory(nil)), saved) {
			t.Errorf("with a budget of %d, a second save differs from %q", budget, saved)
		}
	}
}

func TestOverflowInPcallShowsNoFolder(t *testing.T) {
	source := script(`local function f() local ok, e = pcall(f) if not ok then error(e, 0) end end
		local function pad(n) if n > 0 then pad(n - 1) else f() end end`,
		`for n = 0, 2 do print(pcall(pad, n)) end`)
	source.Dir = "folder"
	r := start(t, Limits{}, source)
	must(0, r.tick())
	if got := r.printed(); strings.Contains(got, "folder") || strings.Count(got, "calls nest deeper") != 3 {
		t.Error(got)
	}
}

func TestScanningAFormatIsCharged(t *testing.T) {
	for _, filler := range []string{"0", "1"} {
		r := start(t, Limits{}, script(`local bad = "%" .. ("`+filler+`"):rep(60000)`, `pcall(string.format, bad, 1)`))
		if spent := must(r.brain.Handle(r.fakeNPC, &abi.Event{Kind: abi.Tick})).Spent; spent < 60000/32 {
			t.Errorf("reading 60,000 of %q cost %d", filler, spent)
		}
	}
}

func TestTheLastMarkerIsNotMistakenForAnother(t *testing.T) {
	r := start(t, Limits{}, script("", `print(#npc:path("wall"), #npc:path("wall"), npc:zone("wall"), npc:zone("yard").radius)`))
	for range 2 {
		npc := newFake()
		must(r.brain.Handle(npc, &abi.Event{Kind: abi.Tick}))
		if npc.logs[0] != "3\t3\tnil\t4" {
			t.Error(npc.logs)
		}
	}
}
