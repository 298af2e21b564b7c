package lua

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
)

// shuffler changes its memory at random and prints all that it can see of it.
const shufflerTop = `
	local shared = { 1, inner = { 2 } }
	local class = { __index = { hello = function() return "hello" end } }
	local function dump(t, depth, out)
		out[#out + 1] = tostring(t) .. "#" .. #t .. tostring(getmetatable(t) and t.hello()) .. tostring(pcall(rawset, t, "none", nil))
		for k, v in pairs(t) do
			out[#out + 1] = tostring(k) .. "=" .. tostring(v)
			if type(v) == "table" and depth < 3 then dump(v, depth + 1, out) end
		end
		return out
	end`

const shufflerTick = `
	local m, keys = npc.memory, { 1, 2, 3, 4, 5, 9000, -0, 1.5, "a", "b", "zz", true, false, shared, dump, npc:path("wall")[1], npc.memory }
	local function pick(list) return list[math.random(#list)] end
	m.left, m.right = m.left or {}, m.right or { 1, nil, 3 }
	local leaf = { n = npc:random() }
	local values = { 1, -0, 0 / 0, 1 / 0, 2 ^ 40, "text", false, leaf, shared, shared.inner, npc.params, npc.params.list[1], math,
		npc:path("wall"), npc:path("wall")[2], npc:zone("yard"), npc:target(), setmetatable({}, class), { 1, nil, 3, nil, 5 },
		m, m.left, npc, dump, print }
	for _ = 1, 3 do
		local t = pick({ m, m.left, m.right })
		t[pick(keys)] = math.random(3) > 1 and pick(values) or nil
	end
	if math.random(9) == 1 then m.one, m.left.two, m.right = leaf, leaf, nil end
	for _, v in ipairs(values) do tostring(v) end
	print(table.concat(dump(m, 1, {}), " "))`

func TestRestoreOnEveryTick(t *testing.T) {
	source := script(shufflerTop, shufflerTick)
	unbroken, restored := start(t, Limits{}, source), start(t, Limits{}, source)
	for tick := range 400 {
		want := must(unbroken.brain.Handle(unbroken.fakeNPC, &abi.Event{Kind: abi.Tick}))
		got := must(restored.brain.Handle(restored.fakeNPC, &abi.Event{Kind: abi.Tick}))
		if got != want || restored.logs[tick] != unbroken.logs[tick] {
			t.Fatalf("tick %d:\n got %v %s\nwant %v %s", tick, got, restored.logs[tick], want, unbroken.logs[tick])
		}
		restored.restart(must(restored.brain.Memory(nil)))
		if tick%7 == 0 && restored.instance.Footprint() != unbroken.instance.Footprint() {
			t.Fatalf("tick %d: the footprints differ", tick)
		}
		if got, want := restored.brain.Inspect(), unbroken.brain.Inspect(); !got.Equal(want) {
			t.Fatalf("tick %d:\n got %s\nwant %s", tick, got, want)
		}
		if !bytes.Equal(must(restored.brain.Memory(nil)), must(unbroken.brain.Memory(nil))) {
			t.Fatalf("tick %d: the bytes differ", tick)
		}
	}
}

func saveAfter(t testing.TB, top, handler string) ([]byte, error) {
	t.Helper()
	r := start(t, Limits{}, script(top, "local m = npc.memory "+handler))
	must(0, r.tick())
	return r.brain.Memory(nil)
}

func TestEqualMemoriesGiveEqualBytes(t *testing.T) {
	a := must(saveAfter(t, "", `m.a, m.b, m[1], m[2], m[0] = 0 / 0, { 1, 2 }, 1, 2, 0`))
	b := must(saveAfter(t, "", `m[-0] = 0 m[2] = 2 m.gone = 1 m.b = { [2] = 2, 1 } m[1] = 1 m.a = -(0 / 0) m.gone = nil`))
	if !bytes.Equal(a, b) {
		t.Errorf("%q\n%q", a, b)
	}
}

// Saves in this form exist, so it must stay readable.
func TestVersionOneForm(t *testing.T) {
	const plain = "Lua\x01\x06" + "\x03\x01\x04\x00\x00\x00\x00\x00\x00\xe0\x3f" + "\x05\x01a\x06\x03\x01\x05\x01x\x00\x00\x00" +
		"\x05\x01b\x07\x02" + "\x05\x02on\x02"
	const named, end = "\x05\x01r\x08\x06script\x46\xae\x2c\xbe\xd2\xaa\xd7\xa3\x08\x06\x03\x01\x03\x07\x00\x00\x00", "\x00\x00\x00"
	if got := must(saveAfter(t, "", `m[1], m.on = 0.5, true m.a = { "x" } m.b = m.a`)); string(got) != plain+end {
		t.Errorf("got %q", got)
	}
	r := start(t, Limits{}, script("local route = { 7 }", `local m = npc.memory print(m[1], m.on, m.r == route, m.a == m.b, m.a[1])`))
	r.restart([]byte(plain + named + end))
	if err := r.tick(); err != nil || r.printed() != "0.5\ttrue\ttrue\ttrue\tx" {
		t.Error(r.printed(), err)
	}
}

// carry runs one handler, and then another after a save. It returns what was printed,
// and the save's error.
func carry(t *testing.T, limits Limits, top, before, after string) (string, error) {
	t.Helper()
	r := start(t, limits, script(top, "local m = npc.memory if not m.begun then m.begun = true "+before+" else "+after+" end"))
	must(0, r.tick())
	saved, err := r.brain.Memory(nil)
	r.restart(saved)
	if again := must(r.brain.Memory(nil)); !bytes.Equal(again, saved) {
		t.Errorf("%s: a second save differs", before)
	}
	must(0, r.tick())
	return r.printed(), err
}

func TestWhatIsSaved(t *testing.T) {
	const top = `local function greet() end local function make(n) return function() return n end end local made = { make(1), make(1) }`
	for before, holds := range map[string]string{
		`m.f, m.g, m.h = greet, print, made[2]`:                      `m.f == greet and m.g == print and m.h == made[2]`,
		`m.a = { up = m } m.a.self = m.a setmetatable(m.a, m.a)`:     `m.a.up == m and m.a.self == m.a and getmetatable(m.a) == m.a`,
		`m.me, m.say = npc, npc.say`:                                 `m.me == npc and m.say == npc.say`,
		`m.k = {} m.t = { [m.k] = 1, [greet] = 2, [m] = 3 }`:         `next(m.t) == m.k and m.t[greet] == 2 and m.t[m] == 3`,
		`m.t = { [npc:path("wall")[2]] = 1, [npc.params.list] = 2 }`: `m.t[npc:path("wall")[2]] == 1 and m.t[npc.params.list] == 2`,
		`m.t = setmetatable({}, { __call = made[1] })`:               `m.t() == 1`,
		`for i = 1, 900 do m.x = { m.x } end`:                        `(function() local x = m.x for i = 2, 900 do x = x[1] end return not next(x) end)()`,
		`m.g, m.s = _G, getmetatable("")`:                            `m.g == _G and m.s.__index == string`,
	} {
		if got, err := carry(t, Limits{}, top, before, "print("+holds+")"); got != "true" || err != nil {
			t.Errorf("%s: printed %q, and the save said %v", before, got, err)
		}
	}
}

func TestWhatCannotBeSavedIsAllThatIsLost(t *testing.T) {
	for _, c := range []struct{ before, holds, warning string }{
		{`m.route = { 1, { callback = f, n = 2 } }`, `m.route[2].n == 2`, "memory.route[2].callback cannot be saved: it is a function"},
		{`m["a b"] = { 1, f, 3, f }`, `#m["a b"] == 3 and m["a b"][3] == 3`, `memory["a b"][2] cannot be saved: it is a function that a handler made; define it at the top of the file (2 values are left out in all)`},
		{`local t = {} m.a, m.b = { [t] = f, [f] = t }, { t, t }`, `not next(m.a) and m.b[1] == m.b[2]`, "memory.a[a table] cannot"},
		{`setmetatable(m, { __call = f, __index = { n = 1 } })`, `m.n == 1`, "memory (its metatable).__call"},
		{`m.words, m.z = ("a"):gmatch("a"), 1`, `m.z == 1`, "memory.words cannot"},
		{`for i = 1, 10001 do m.x = { m.x } end m.z = 1`, `m.z == 1 and m.x[1][1] ~= nil`, "[1]... cannot be saved: tables nest deeper"},
	} {
		got, err := carry(t, Limits{MemoryBytes: 8 << 20, CallBytes: 8 << 20, Instructions: 1e6}, "", "local function f() end "+c.before, "print("+c.holds+")")
		if wantError(t, err, c.warning); got != "true" {
			t.Errorf("%s: printed %q", c.before, got)
		}
	}
}

func TestAFullMemoryLosesOnlyTheFailedCall(t *testing.T) {
	source := script("", `local m = npc.memory
		m.quest, m.diary = m.quest or "done", m.diary or {}
		if npc:path("tidy") then table.remove(m.diary) else table.insert(m.diary, ("x"):rep(20000)) end`)
	holds := func(r *rig, pages int) {
		t.Helper()
		if m := r.brain.Inspect(); m.Get("quest").Text() != "done" || m.Get("diary").Len() != pages {
			t.Errorf("the quest is %s, and the diary has %d pages, not %d", m.Get("quest"), m.Get("diary").Len(), pages)
		}
	}
	r := start(t, Limits{}, source)
	for range 13 {
		must(0, r.tick())
	}
	wantError(t, r.tick(), "npc.memory grew past")
	holds(r, 13)
	for _, limits := range []Limits{{MemoryBytes: 1000}, {PluginBytes: 1000}} {
		lowered := start(t, limits, source)
		lowered.restart(must(r.brain.Memory(nil)))
		wantError(t, lowered.tick(), "grew past")
		holds(lowered, 13)
		lowered.markers["tidy"] = lowered.markers["wall"]
		must(0, lowered.tick())
		holds(lowered, 12)
	}
}

func TestDamagedMemory(t *testing.T) {
	saved := must(saveAfter(t, shufflerTop, shufflerTick))
	r := start(t, Limits{MemoryBytes: 5000}, script("", ""))
	empty := r.instance.Footprint()
	refused := func(data []byte, want string) {
		_, err := r.instance.NewBrain(nil, data)
		wantError(t, err, want)
	}
	for n := 4; n < len(saved); n++ {
		refused(saved[:n], "damaged")
	}
	refused(append(slices.Clone(saved), 0), "damaged")
	refused([]byte("Lua\x01"+strings.Repeat("\x06\x02", 1<<16)), "damaged")
	refused([]byte{}, "not a Lua behaviour's")
	refused([]byte("Lua\x02\x06"), "version 2")
	if r.instance.Footprint() != empty {
		t.Error("a refused memory is still counted")
	}
}

func FuzzMemory(f *testing.F) {
	r := start(f, Limits{}, script(shufflerTop, shufflerTick))
	for range 12 {
		must(0, r.tick())
		f.Add(must(r.brain.Memory(nil)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		brain, err := r.instance.NewBrain(nil, data)
		if err == nil {
			defer brain.Release()
			brain.Inspect()
			if saved, err := brain.Memory(nil); err == nil {
				again := must(r.instance.NewBrain(nil, saved))
				defer again.Release()
				if !bytes.Equal(must(again.Memory(nil)), saved) {
					t.Fatal("a second save differs")
				}
			}
			_, err = brain.Handle(newFake(), &abi.Event{Kind: abi.Tick})
		}
		if err != nil && strings.Contains(err.Error(), "internal error") {
			t.Fatal(err)
		}
	})
}
