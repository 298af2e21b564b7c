package lua

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
)

// mutantTop shows all that a script can tell of its memory, down to the order of keys
// and what closures and iterators have come to.
const mutantTop = `
	local shared, class = { 1, { 2 } }, { __index = { n = 1 } }
	local function byType(a, b) return type(a) < type(b) end
	local function reachable(root)
		local tables, seen, out = { root }, { [root] = true }, {}
		local function see(v)
			out[#out + 1] = tostring(v)
			if type(v) == "table" and not seen[v] and pcall(rawset, v, "none", nil) then seen[v], tables[#tables + 1] = true, v end
		end
		for _, t in ipairs(tables) do
			see(#t) see(getmetatable(t))
			for k, v in pairs(t) do see(k) see(v) end
			if rawget(t, "get") then see(t.get()) see(t.words()) end
		end
		return tables, table.concat(out, " ")
	end`

var (
	mutantKeys   = []string{`1`, `2`, `3`, `4`, `7`, `0.5`, `"a"`, `"b"`, `true`, `#t + 1`, `#t`, `u`, `u`, `shared`, `byType`, `npc:path("wall")[1]`}
	mutantValues = []string{
		`nil`, `nil`, `nil`, `npc:random()`, `"text"`, `false`, `{}`, `{ 3, 1, 2 }`, `{ 1, nil, 3 }`, `{ { a = u } }`, `u`, `u`,
		`shared[2]`, `npc.params.list`, `npc:path("wall")`, `npc:zone("yard")`, `npc:target()`, `byType`, `("x"):rep(300)`,
	}
	mutations = []string{
		`t[KEY] = VALUE`, `t[KEY] = VALUE`, `t[KEY] = VALUE`, `rawset(t, KEY, VALUE)`, `table.insert(t, VALUE)`, `table.insert(t, 1, VALUE)`,
		`table.remove(t)`, `table.remove(t, 1)`, `table.sort(t, byType)`, `setmetatable(t, class)`, `setmetatable(t, u)`, `setmetatable(t, nil)`,
		`setmetatable({}, { __newindex = t })[KEY] = VALUE`, `pcall(function() t[KEY] = VALUE error("caught") end)`,
		`npc.memory = { npc.memory, u }`, `npc.memory = t`, `t[next(t) or 1] = nil`, `for i = 1, 12 do t[i * 10] = i end`,
		`for k in pairs(t) do if npc:random() < 0.5 and type(k) ~= "string" then t[k] = nil end end`,
	}
	// A save leaves these out.
	closureMutations = []string{
		`local v t.get, t.set, t.words = function() return v end, function(to) v = to end, ("ab "):rep(99):gmatch("()a")`,
		`if rawget(t, "set") then t.set(VALUE) t.words() end`, `if rawget(t, "set") then t.set(VALUE) end`,
	}
)

const mutantSteps = 30

// mutant is a script whose signal handler runs one of some generated steps, and then
// ends as the signal's name says.
func mutant(random *rand.Rand, mutations []string) abi.Source {
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	var steps strings.Builder
	for range mutantSteps {
		steps.WriteString("function(npc, all)\n")
		for range 1 + random.IntN(6) {
			fmt.Fprintf(&steps, "do local t, u = all[%d %% #all + 1], all[%d %% #all + 1] %s end\n", random.IntN(99), random.IntN(99),
				strings.NewReplacer("KEY", pick(mutantKeys), "VALUE", pick(mutantValues)).Replace(pick(mutations)))
		}
		steps.WriteString("end,\n")
	}
	return files("a.lua", mutantTop+" local steps = { "+steps.String()+` }
		return { params = { list = { { 1 } } }, states = { only = { signal = function(npc, ending, step)
			local all, text = reachable(npc.memory)
			print(text)
			steps[step](npc, all)
			if ending == "error" then error("late") end
			if ending == "budget" then table.insert({}, -1e9, 1) end
			if ending == "memory" then npc.memory.big = ("x"):rep(60000) end
			if ending == "command" then npc:move_to({ x = 0 / 0, z = 0 }) end
			if ending == "stack" then local function f() f() end f() end
			if ending == "state" then return ending end
		end } } }`)
}

// step returns all that the host can tell of a call.
func (r *rig) step(step int, ending string) (outcome string, err error) {
	r.logs, r.err = nil, nil
	result, err := r.brain.Handle(r.fakeNPC, &abi.Event{Kind: abi.Signal, Name: ending, Data: abi.Number(float64(step + 1))})
	return fmt.Sprint(result, err, r.logs), err
}

func TestAFailedCallLeavesNoTrace(t *testing.T) {
	endings := []string{"error", "budget", "memory", "command", "stack", "state", "host"}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		source, limits := mutant(random, append(closureMutations, mutations...)), Limits{MemoryBytes: 30_000}
		sound, faulty := start(t, limits, source), start(t, limits, source)
		for tick := range 100 {
			ending := endings[random.IntN(len(endings))]
			if _, err := faulty.step(random.IntN(mutantSteps), ending); err == nil && ending != "host" {
				t.Fatalf("seed %d: %s is no fault", seed, ending)
			}
			if ending == "host" || tick%2 == 0 {
				faulty.brain.(abi.Undoer).Undo()
			}
			faulty.rand = sound.rand
			step := random.IntN(mutantSteps)
			got, _ := faulty.step(step, "")
			want, _ := sound.step(step, "")
			gotBytes, _ := faulty.brain.Memory(nil)
			wantBytes, _ := sound.brain.Memory(nil)
			if got != want || !bytes.Equal(gotBytes, wantBytes) || tick%9 == 0 && faulty.instance.Footprint() != sound.instance.Footprint() {
				t.Fatalf("seed %d, tick %d, after %s:\n got %s\nwant %s", seed, tick, ending, got, want)
			}
		}
	}
}

// The limit is low, so that the call which reaches it must be the same too.
func TestACallCostsTheSameAfterARestore(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 2))
		source, limits := mutant(random, mutations), Limits{MemoryBytes: 6000}
		if seed%2 == 0 {
			limits = Limits{PluginBytes: 5000, PluginBytesPerNPC: 1000}
		}
		unbroken, restored := start(t, limits, source), start(t, limits, source)
		for tick := range 120 {
			step := random.IntN(mutantSteps)
			got, _ := restored.step(step, "")
			want, _ := unbroken.step(step, "")
			saved := must(restored.brain.Memory(nil))
			if got != want || !bytes.Equal(saved, must(unbroken.brain.Memory(nil))) {
				t.Fatalf("seed %d, tick %d:\n got %s\nwant %s", seed, tick, got, want)
			}
			restored.restart(saved)
			if tick%11 == 0 && restored.instance.Footprint() != unbroken.instance.Footprint() {
				t.Fatalf("seed %d, tick %d: the footprints differ", seed, tick)
			}
		}
	}
}

func TestUndoAfterAnEventWithNoHandlerKeepsTheCallBefore(t *testing.T) {
	r := start(t, Limits{}, script("", `npc.memory.n = 1`))
	must(0, r.tick())
	must(r.brain.Handle(r.fakeNPC, &abi.Event{Kind: abi.Timer}))
	r.brain.(abi.Undoer).Undo()
	if got := r.brain.Inspect().String(); got != `{"n":1}` {
		t.Error(got)
	}
}

func TestAFaultKeepsItsInterpreter(t *testing.T) {
	r := start(t, Limits{}, script(`local function dive(n) if n > 0 then return (dive(n - 1)) end error("deep") end
		local function fits(n) return n == 0 or not not fits(n - 1) end`,
		`if npc:path("calm") then fits(190) else table.sort({ 1, 2 }, function() dive(20) end) end`))
	interpreter := r.instance.(*instance).m.L
	for range 100 {
		wantError(t, r.tick(), "a.lua:1: deep")
	}
	r.markers["calm"] = r.markers["wall"]
	if err := r.tick(); err != nil || r.instance.(*instance).m.L != interpreter {
		t.Errorf("frames were left, or the interpreter was replaced: %v", err)
	}
}
