package lua

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// resume loads a memory under a script, and makes one call.
func resume(t *testing.T, source abi.Source, saved []byte) *rig {
	t.Helper()
	r := start(t, Limits{}, source)
	r.restart(saved)
	r.restart(must(r.brain.Memory(nil))) // a save before the first call must lose nothing
	if err := r.tick(); err != nil {
		t.Fatal(err)
	}
	return r
}

func wantLogs(t *testing.T, r *rig, note string) {
	t.Helper()
	want := []string{note, "true"}
	if note == "" {
		want = want[1:]
	}
	if !slices.EqualFunc(r.logs, want, strings.HasPrefix) {
		t.Errorf("printed %q, want %q", r.logs, want)
	}
}

// check follows a memory through the update, another save, and back to the first version.
func (u update) check(t *testing.T, saved []byte) {
	t.Helper()
	newer := script(u.after, `local v = npc.memory.v print(not not (`+u.holds+`))`)
	updated := resume(t, newer, saved)
	wantLogs(t, updated, u.logs)
	saved = must(updated.brain.Memory(nil))
	again := resume(t, newer, saved)
	wantLogs(t, again, "")
	if !bytes.Equal(must(again.brain.Memory(nil)), saved) || again.instance.Footprint() != updated.instance.Footprint() {
		t.Error("a save under the new version changed the memory")
	}
	wantLogs(t, resume(t, script(u.before, u.taker()), saved), "")
}

func TestAnUpdateLeavesAnNPCWhatItHeld(t *testing.T) {
	for _, u := range updates {
		t.Run(u.name, func(t *testing.T) {
			u.check(t, must(resume(t, script(u.before, u.taker()), nil).brain.Memory(nil)))
		})
	}
}

// The first release wrote the file, from the same updates. Never edit it.
func TestMemoriesOfTheFirstRelease(t *testing.T) {
	var memories map[string][]byte
	must(0, json.Unmarshal(must(os.ReadFile("testdata/memories-v1.json")), &memories))
	for _, u := range updates {
		if saved := memories[u.name]; saved != nil {
			t.Run(u.name, func(t *testing.T) {
				wantLogs(t, resume(t, script(u.before, u.taker()), saved), "")
				if !u.needsNew {
					u.check(t, saved)
				}
			})
		}
	}
	// It saved a class as nothing but its name.
	update{
		before: class("C", bump), held: `setmetatable({}, C)`, after: class("E", bump), holds: `getmetatable(v) == E`,
		logs: "memory.v (its metatable) was not found by its name",
	}.check(t, memories["methods changed"])
	update{
		before: class("C", bump), held: `setmetatable({}, C)`, holds: `v.bump == nil`,
		logs: "memory.v (its metatable) held a table of the script that has gone, and the save has no copy",
	}.check(t, memories["methods changed"])
}

func TestAClassThatMovesToAnotherFile(t *testing.T) {
	const handler = `npc.memory.c = npc.memory.c or setmetatable({ n = 0 }, lib.class()) npc.memory.c:bump() print(npc.memory.c.n == want)`
	module := class("C", bump) + `return { class = function() return C end }`
	version := func(top, file string) abi.Source {
		return files("a.lua", top+` return { states = { s = { tick = function(npc) `+handler+` end } } }`, file, module)
	}
	saved := must(resume(t, version(`local want, lib = 1, require("old")`, "old.lua"), nil).brain.Memory(nil))
	wantLogs(t, resume(t, version(`local want, lib = 2, require("lib.new")`, "lib/new.lua"), saved), "")
}

func TestACopyThatIsChangedIsTheNPCsOwn(t *testing.T) {
	first := script(`local A = { n = 1 }`, `npc.memory.v = npc.memory.v or A print(npc.memory.v == A, npc.memory.v.n)`)
	saved := must(resume(t, first, nil).brain.Memory(nil))
	for ending, want := range map[string]string{"": "false\t2", "error()": "true\t1"} {
		r := start(t, Limits{}, script("", `npc.memory.v.n = 2 `+ending))
		r.restart(saved)
		_ = r.tick() // one ending fails
		if got := resume(t, first, must(r.brain.Memory(nil))).printed(); got != want {
			t.Errorf("after %q it printed %q", ending, got)
		}
	}
}

func TestAMarkerThatChangesOrGoes(t *testing.T) {
	source := script("", `local m, wall = npc.memory, npc:path("wall")
		if m.path then print(m.path == wall, #m.path, m.point == m.path[2], m.point.x, m.zone == npc:zone("yard"), m.zone.radius)
		else m.path, m.point, m.zone = wall, wall[2], npc:zone("yard") end`)
	saved := must(resume(t, source, nil).brain.Memory(nil))
	a, b, c := geom.XZ(1.5, 2), geom.XZ(3, 4.5), geom.XZ(5, 6)
	for want, points := range map[string][]geom.Vec3{
		"true\t3\tfalse\t3\ttrue\t4": {b, a, c},
		"true\t3\ttrue\t9\ttrue\t4":  {a, geom.XZ(9, 9), c},
		"memory.point held a table of the path wall that has gone, and keeps a copy\ntrue\t1\tfalse\t3\ttrue\t4": {a},
		"memory.path held a table of the path wall that has gone, and keeps a copy\n" +
			"memory.point held a table of the path wall that has gone, and keeps a copy\n" +
			"memory.zone held a table of the zone yard that has gone, and keeps a copy\nfalse\t3\ttrue\t3\tfalse\t4": nil,
	} {
		r := start(t, Limits{}, source)
		r.markers["wall"].Points = points
		if points == nil {
			clear(r.markers)
		}
		r.restart(saved)
		if err := r.tick(); err != nil || r.printed() != want {
			t.Errorf("printed %q, with the error %v", r.printed(), err)
		}
		if back := resume(t, source, must(r.brain.Memory(nil))).printed(); back != "true\t3\ttrue\t3\ttrue\t4" {
			t.Errorf("with the markers back from %v, it printed %q", points, back)
		}
	}
}

func TestAParameterThatIsReordered(t *testing.T) {
	r := start(t, Limits{}, script("", `local m = npc.memory m.v = m.v or npc.params.list[1] print(m.v[1], m.v == npc.params.list[2])`))
	must(0, r.tick())
	params := must(r.plugin.Manifest().Bind(must(abi.ValueOf(map[string]any{"list": [][]int{{2}, {1}}}))))
	r.brain = must(r.instance.NewBrain(params, must(r.brain.Memory(nil))))
	if err := r.tick(); err != nil || r.printed() != "1\tfalse\n1\ttrue" {
		t.Error(r.printed(), err)
	}
}

func TestCopiesOfConstantsAreBounded(t *testing.T) {
	saved := must(saveAfter(t, `local T, s = {}, ("x"):rep(10000) for i = 1, 500 do T[i] = { s, i } end`, `for i = 1, 500 do m[i] = T[i] end m.all = T`))
	if len(saved) > 150_000 {
		t.Errorf("the memory takes %d bytes", len(saved))
	}
	r := resume(t, script("", `print(#npc.memory)`), saved)
	if len(r.logs) != 6 || r.logs[4] != "and likewise for 497 more in memory" || r.logs[5] != "12" {
		t.Errorf("printed %q", r.logs)
	}
}

// thing is one constant of a generated script. Its secret tells the test what an NPC holds.
type thing struct{ secret, tuning int }

// catalogueOf writes a list of items, a table of them by key, and a class for each.
func catalogueOf(things []thing, suffix string) abi.Source {
	var top, list, keyed, classes strings.Builder
	for _, it := range things {
		fmt.Fprintf(&list, `{ name = "item %d", kind = "tool", stats = { secret = %[1]d, hit = %d } },`, it.secret, it.tuning)
		fmt.Fprintf(&keyed, `k%d = { secret = %[1]d, tuning = %d, weight = 1 },`, it.secret, it.tuning)
		name := fmt.Sprint("Class", it.secret, suffix)
		top.WriteString(class(name, fmt.Sprintf(`function @:secret() return %d end function @:act() end`, it.secret)))
		classes.WriteString(name + ",")
	}
	fmt.Fprintf(&top, "local list%s, keyed%[1]s = { %s }, { %s }", suffix, &list, &keyed)
	return script(top.String(), strings.ReplaceAll(`local m, classes = npc.memory, { `+classes.String()+` }
		if not m[1] then
			for i, item in ipairs(list@) do m[i] = { item, item.stats, keyed@["k" .. item.stats.secret], setmetatable({}, classes[i]) } end
		end
		for _, held in ipairs(m) do
			print(held[1].stats.secret, held[2].secret, held[3].secret, held[2].hit, held[3].tuning, select(2, pcall(held[4].secret)) == held[2].secret)
		end`, "@", suffix))
}

func TestGeneratedUpdatesNeverSwapWhatIsHeld(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 3))
		var before, after []thing
		var want []string
		for i := range 2 + random.IntN(6) {
			old := thing{100 + i, random.IntN(3)}
			now, stays := thing{old.secret, old.tuning + random.IntN(2)}, random.IntN(4) > 0
			before = append(before, old)
			if stays {
				after = append(after, now)
			} else {
				now = old
			}
			want = append(want, fmt.Sprintf("%d\t%[1]d\t%[1]d\t%d\t%[2]d\t%v", old.secret, now.tuning, stays))
		}
		random.Shuffle(len(after), func(i, j int) { after[i], after[j] = after[j], after[i] })
		first := resume(t, catalogueOf(before, ""), nil)
		updated := resume(t, catalogueOf(after, []string{"", "_renamed"}[seed%2]), must(first.brain.Memory(nil)))
		if got := updated.logs[len(updated.logs)-len(want):]; !slices.Equal(got, want) {
			t.Errorf("seed %d, from %v to %v:\n got %q\nwant %q", seed, before, after, got, want)
		}
		if back := resume(t, catalogueOf(before, ""), must(updated.brain.Memory(nil))); back.printed() != first.printed() {
			t.Errorf("seed %d, back from %v to %v:\n got %q\nwant %q", seed, after, before, back.logs, first.logs)
		}
	}
}

func TestALongListThatIsRenamedAndReversed(t *testing.T) {
	saved := must(saveAfter(t, `local A = {} for i = 1, 2000 do A[i] = { n = i } end`, `for i = 1, 2000, 3 do m[i] = A[i] end`))
	wantLogs(t, resume(t, script(`local B = {} for i = 1, 2000 do B[i] = { n = 2001 - i } end`,
		`local all = true for i = 1, 2000, 3 do all = all and npc.memory[i] == B[2001 - i] end print(all)`), saved), "")
}
