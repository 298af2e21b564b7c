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
	local m, keys = npc.memory, { 1, 2, 3, 4, 5, 9000, -0, 1.5, "a", "b", "zz", true, false }
	local function pick(list) return list[math.random(#list)] end
	m.left, m.right = m.left or {}, m.right or { 1, nil, 3 }
	local leaf = { n = npc:random() }
	local values = { 1, -0, 0 / 0, 1 / 0, 2 ^ 40, "text", false, leaf, shared, shared.inner, npc.params, npc.params.list[1], math,
		npc:path("wall"), npc:path("wall")[2], npc:zone("yard"), npc:target(), setmetatable({}, class), { 1, nil, 3, nil, 5 } }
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
	for tick := range 1000 {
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
	const top, handler = "local route = { 7 }", `m[1], m.on, m.r = 0.5, true, route m.a = { "x" } m.b = m.a`
	const want = "Lua\x01\x06" + "\x03\x01\x04\x00\x00\x00\x00\x00\x00\xe0\x3f" + "\x05\x01a\x06\x03\x01\x05\x01x\x00\x00\x00" +
		"\x05\x01b\x07\x02" + "\x05\x02on\x02" +
		"\x05\x01r\x08\x06script\x46\xae\x2c\xbe\xd2\xaa\xd7\xa3\x08\x06\x03\x01\x03\x07\x00\x00\x00" + "\x00\x00\x00"
	if got := must(saveAfter(t, top, handler)); string(got) != want {
		t.Errorf("got %q", got)
	}
}

func TestWhatCannotBeSaved(t *testing.T) {
	for handler, want := range map[string]string{
		`m.route = { 1, { callback = print } }`: "memory.route[2].callback cannot be saved: it is a function",
		`m["odd key"] = { up = m }`:             `memory["odd key"].up cannot be saved: it leads back`,
		`m.me = npc`:                            "memory.me cannot be saved: it is the npc object",
		`m.seen = { [npc:target()] = true }`:    "memory.seen cannot be saved: one of its keys",
		`setmetatable(m, { __call = print })`:   "memory (its metatable).__call",
		`for i = 1, 200 do m.x = { m.x } end`:   "nest deeper",
	} {
		saved, err := saveAfter(t, "", "m.kept = 1 "+handler)
		wantError(t, err, want)
		r := start(t, Limits{}, script("", ""))
		if r.restart(saved); r.brain.Inspect().Get("kept").Number() != 1 {
			t.Errorf("%s: the rest was lost", handler)
		}
	}
}

func TestSharedTablesUnderANewerScript(t *testing.T) {
	saved := must(saveAfter(t, "local kept, gone, code = { 1 }, { 2 }, { print }", `m.kept, m.gone, m.code, m.point = kept, gone, code, npc:path("wall")[3]`))
	r := start(t, Limits{}, script("local added, kept = {}, { 10 }", `local m = npc.memory print(#added, m.kept == kept, m.kept[1], m.gone[1], m.code, m.point.x)`))
	clear(r.markers)
	r.restart(saved)
	if err := r.tick(); err != nil || r.printed() != "0\ttrue\t10\t2\tnil\t5" {
		t.Error(r.printed(), err)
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
	refused([]byte("Lua\x01"+strings.Repeat("\x06\x02", 1<<20)), "damaged")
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
