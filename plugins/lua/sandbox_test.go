package lua

import (
	"fmt"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
)

const (
	overBudget = "used up its budget"
	tooLong    = "a string would be longer"
	tooMuch    = "allocated more than"
	tooDeep    = "stack overflow"
	long       = `local a, b = ("x"):rep(60000), ("x"):rep(60000) `
	wide       = `local t = {} for i = 1, 3000 do t[i] = i end `
)

// runaways pairs a script with what stops it.
var runaways = [][2]string{
	{`repeat until false`, overBudget},
	{`local function f() return f() end f()`, overBudget},
	{`while true do pcall(pcall, function() for _ in function() return 1 end do end end) end`, overBudget},
	{`local function f() while true do end end xpcall(error, f)`, overBudget},
	{`local function f(n) if n > 0 then return f(n - 1) end while true do pcall(function() return n < "" end) end end f(5000)`, overBudget},
	{`local function f(n) if n > 0 then f(n - 1) end while true do pcall(error, "x", 150) end end f(150)`, overBudget},
	{`while true do pcall(function() local function f() f() end f() end) end`, "the script"},
	{`local _ = ("a"):rep(30):match(("a-"):rep(30) .. "b")`, overBudget},
	{long + `while true do local _ = a <= b end`, overBudget},
	{long + `while true do local _ = a == b end`, overBudget},
	{long + `local t = { [a] = 1 } while true do local _ = t[b] end`, overBudget},
	{long + `while true do a:find(b:sub(30000) .. "y", 1, true) end`, overBudget},
	{long + `while true do tonumber(a) end`, overBudget},
	{`while true do tonumber("2.4703282292062327e-324") end`, overBudget},
	{`while true do local _ = ("%.99f"):format(1e308) end`, overBudget},
	{`while true do math.sin(1e300) end`, overBudget},
	{`while true do pcall(function() string:zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz() end) end`, overBudget},
	{`while true do math.fmod(1e308, 3e-308) end`, overBudget},
	{wide + `local function f(...) while true do select("#", ...) end end f(unpack(t))`, overBudget},
	{wide + `while true do table.insert(t, 1, table.remove(t, 1)) end`, overBudget},
	{wide + `while true do t[1] = nil t[1] = 1 end`, overBudget},
	{wide + `while true do table.sort(t, rawequal) end`, overBudget},
	{`local t = {} for i = 1e9, 1, -1 do t[i] = i end`, overBudget},
	{`table.insert({}, -2 ^ 40, 1)`, overBudget},
	{`local s = "ab" while true do s = s .. s end`, tooLong},
	{`pcall(string.rep, "ab", 1e300)`, tooLong},
	{long + `a:gsub("", b)`, tooLong},
	{long + `table.concat({ a, b })`, tooLong},
	{long + `string.format("%s%s", a, b)`, tooLong},
	{long + `print(a, b)`, tooLong},
	{long + `while true do local _, e = pcall(function() error(a) end) a = e end`, "the script"},
	{`local t while true do t = { t } end`, tooMuch},
	{`local f while true do local a, b, c, d, e = f f = function() return a, b, c, d, e end end`, "the script"},
	{`local function f() f() end f()`, tooDeep},
	{`local t = setmetatable({}, { __add = function(a) return -(a + 1) end }) local _ = t + 1`, tooDeep},
	{`local function f(...) f(1, 2, 3, 4, 5, 6, 7, 8, ...) end f(("x"):rep(7000):byte(1, -1))`, tooDeep},
	{`local t = {} setmetatable(t, { __index = t }) local _ = t.x`, "loop in gettable"},
	{`local _ = ("a"):rep(300):find(("a?"):rep(300))`, "pattern too complex"},
	{`unpack({}, -1e300, 1e300)`, "too many results"},
}

func TestRunawaysAreStopped(t *testing.T) {
	for _, c := range runaways {
		body := c[0]
		t.Run(body, func(t *testing.T) {
			_, err := New(Options{Limits: Limits{LoadInstructions: 200_000, LoadBytes: 2 << 20}}).Compile(script(body, ""))
			wantError(t, err, "a.lua:1: ", c[1])

			r := start(t, Limits{}, script("", "if npc:path('calm') then return end "+body))
			wantError(t, r.tick(), "a.lua:1: ", c[1])
			r.markers["calm"] = r.markers["wall"]
			if err := r.tick(); err != nil {
				t.Errorf("the next call failed: %v", err)
			}
		})
	}
}

// BenchmarkRunaways shows how long each hostile script takes to spend a budget.
func BenchmarkRunaways(b *testing.B) {
	for i, c := range runaways {
		b.Run(fmt.Sprint(i), func(b *testing.B) {
			r := start(b, Limits{}, script("", c[0]))
			for b.Loop() {
				_ = r.tick()
			}
		})
	}
}

func TestATailCallThatFindsTheRegistersFull(t *testing.T) {
	top := `local function f(...) return f(` + strings.Repeat("1, ", 200) + `...) end`
	for _, body := range []string{`f()`, `local ok, message = pcall(f) print(ok) error(message, 0)`} {
		r := start(t, Limits{Instructions: 1e8}, script(top, body))
		for range 2 {
			wantError(t, r.tick(), "a.lua:1: "+tooDeep)
		}
		if strings.Contains(body, "pcall") && r.printed() != "false\nfalse" {
			t.Errorf("pcall gave %q", r.printed())
		}
	}
}

func TestSparseKeysAreCheap(t *testing.T) {
	r := start(t, Limits{CallBytes: 2000}, script("", `local t = { [2 ^ 26 - 1] = 1 } t[9000] = 1 rawset(t, 2 ^ 40, 1) table.insert(t, 5e6, 1) print(#t)`))
	if err := r.tick(); err != nil || r.printed() != "0" {
		t.Error(r.printed(), err)
	}
}

func TestWhatLoadingMadeIsFrozen(t *testing.T) {
	const top = `count = 0 local n, list, words = 0, { 2, 1, inner = {} }, ("a b"):gmatch("%a")
		local proxy = setmetatable({}, { __newindex = list }) local function bump() n = n + 1 end`
	for body, want := range map[string]string{
		`count = 1`:                        "global 'count' in a handler",
		`fresh = 1`:                        "global 'fresh'",
		`bump()`:                           "local 'n' in a handler: all NPCs would share it and a save would lose it; keep it in npc.memory",
		`list[1] = 5`:                      "'list[...]'",
		`list.inner.x = 5`:                 "'list.inner.x'",
		`proxy.x = 5`:                      "'proxy.x'",
		`table.insert(list, 5)`:            "'list'",
		`table.remove(list)`:               "'list'",
		`table.sort(list)`:                 "'list'",
		`rawset(_G, "count", 5)`:           "'_G'",
		`setmetatable(list, {})`:           "'list'",
		`string.upper = nil`:               "'string.upper'",
		`getmetatable("").__index.len = 1`: "this table",
		`words()`:                          "an iterator made at load",
		`npc.params.n = 1`:                 "'npc.params.n': it is read-only",
		`npc.params.list[1][1] = 1`:        "read-only",
		`npc:path("wall")[1].x = 1`:        "read-only",
		`rawset(npc, "id", 1)`:             "'npc'",
	} {
		wantError(t, start(t, Limits{}, script(top, body)).tick(), "cannot change", want)
	}
}

func TestMemoryLimit(t *testing.T) {
	for _, grow := range []string{
		`m[#m + 1] = { 1, 2, 3 }`,
		`m.inner = m.inner or { {} } table.insert(m.inner[1], ("x"):rep(50))`,
		`m[tostring(npc:random())] = true`,
		`local old = m.f m.f = function() return old end`,
		`if not m.f then local held m.f = function() held = { held } end end m.f()`,
		`npc.memory = { m }`,
		`setmetatable(m, { getmetatable(m) })`,
		`m[{}] = 1`,
	} {
		r := start(t, Limits{MemoryBytes: 10_000}, script("", "local m = npc.memory "+grow))
		var before int
		var err error
		for i := 0; i < 1000 && err == nil; i++ {
			before = r.instance.Footprint()
			err = r.tick()
		}
		wantError(t, err, "a.lua:1: npc.memory grew past")
		if after := r.instance.Footprint(); after != before {
			t.Errorf("%s: the failed call took the memory from %d bytes to %d", grow, before, after)
		}
	}
}

func TestAChainOfClosuresCountsWhatItHolds(t *testing.T) {
	const garbage = ` for i = 1, 40 do local _ = i * 0.37 end ` // the interpreter makes numbers in blocks
	for _, held := range []string{
		`local x = npc:random() * 3`, `local x x = npc:random() * 3`, `local x = ("a"):gmatch("a")`, `local x = "a" .. #m`,
	} {
		r := start(t, Limits{MemoryBytes: 8 << 20}, script("", `local m = npc.memory local old = m.f `+held+garbage+`m.f = function() return old, x end`))
		taken, counted := heap(), r.instance.Footprint()
		for range 3000 {
			must(0, r.tick())
		}
		if taken, counted = heap()-taken, r.instance.Footprint()-counted; taken > counted*5/4 {
			t.Errorf("%s: %d bytes count as %d", held, taken, counted)
		}
		if allocations := testing.AllocsPerRun(10, func() { must(0, r.tick()) }); allocations > 50 {
			t.Errorf("%s: one more link takes %v allocations", held, allocations)
		}
	}
}

func TestChurnKeepsNothing(t *testing.T) {
	r := start(t, Limits{MemoryBytes: 100_000}, script("", `
		local m = npc.memory
		m.n = (m.n or 0) + 1
		for i = 1, 50 do m["k" .. m.n .. i] = { i } end
		for i = 1, 50 do m["k" .. m.n .. i] = nil end
		m[m.n] = ("x"):rep(30000):sub(1, 1)`))
	before := heap()
	for range 1000 {
		must(0, r.tick())
	}
	if grown := heap() - before; grown > 500_000 || r.brain.Inspect().Len() != 1001 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
}

// The interpreter leaves values in registers above a frame. Calls that end at
// ever lower depths would each leave one there for good.
func TestDeadRegistersKeepLittle(t *testing.T) {
	r := start(t, Limits{}, script(`
		local function leaf() end
		local function dive(n)
			if n > 0 then dive(n - 1) return end
			local big = {}
			for i = 1, 25 do big[i] = ("x"):rep(60000) end
			do local a, b, c, d, e, f, g, h = 1, 1, 1, 1, 1, 1, 1, big end
			leaf()
		end`, `local n = #npc.memory npc.memory[n + 1] = function() return n end dive(190 - 6 * n)`))
	before := heap()
	for range 30 {
		must(0, r.tick())
	}
	if grown := heap() - before; grown > 16<<20 || r.brain.Inspect().Len() != 30 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
}

func TestPluginLimit(t *testing.T) {
	r := start(t, Limits{PluginBytes: 50_000, PluginBytesPerNPC: 500}, script("", `npc.memory.s = ("x"):rep(9000)`))
	empty, fit := r.instance.Footprint(), 0
	var brains []abi.Brain
	for range 10 {
		r.brain = must(r.instance.NewBrain(nil, nil))
		brains = append(brains, r.brain)
		if err := r.tick(); err == nil {
			fit++
		} else {
			wantError(t, err, "the memories of this plugin's NPCs")
		}
	}
	for _, brain := range brains {
		brain.Release()
	}
	if fit != 5 || r.instance.Footprint() != empty {
		t.Errorf("%d memories fitted, and %d bytes are left over", fit, r.instance.Footprint()-empty)
	}
}
