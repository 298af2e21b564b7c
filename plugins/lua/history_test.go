package lua

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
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

// crowdTop and crowdTick look at paths and parameters, and now and then keep one.
const crowdTop = `local function text(t)
	local parts = {}
	for k, v in pairs(t) do parts[#parts + 1] = k .. "=" .. (type(v) == "table" and "{" .. text(v) .. "}" or tostring(v)) end
	return table.concat(parts, ",")
end`

const crowdTick = `local m, id = npc.memory, "p" .. math.random(600)
	local path, other = npc:path(id), math.random(9) == 1 and npc:path("p" .. math.random(600)) or {}
	local choice = math.random(30)
	if choice == 1 then m.id, m.path, m.point = id, path, nil end
	if choice == 2 then m.id, m.path, m.point = id, nil, { path[1] } end
	if choice == 3 then m.params, m.list = npc.params, npc.params.list end
	print(text(path), text(other), text(m), text(npc.params), npc.params.n, npc.params.none, m.params == npc.params)
	if m.id and choice > 25 then print(m.path == npc:path(m.id), m.point and m.point[1] == npc:path(m.id)[1]) end`

// NPCs of one instance share the table of parameters. Each must act as one does
// that gets a new instance for every call.
func TestACrowdActsAsEachOfItAlone(t *testing.T) {
	crowd, markers := start(t, Limits{}, script(crowdTop, crowdTick)), map[string]*abi.Marker{}
	for i := 1; i <= 600; i++ {
		marker := &abi.Marker{Kind: abi.Path, ID: fmt.Sprint("p", i)}
		for j := range 1 + i%3 {
			marker.Points = append(marker.Points, geom.Vec3{X: float64(i), Y: float64(i % 2), Z: float64(j) + 0.5})
		}
		markers[marker.ID] = marker
	}
	type member struct {
		params       *abi.Params
		brain        abi.Brain
		saved        []byte
		among, alone *fakeNPC
	}
	var members []*member
	for i, given := range []map[string]any{{}, {"n": 5}, {"none": "wall"}, {"n": 6, "none": "gate", "list": []int{7, 8}}} {
		params := must(crowd.plugin.Manifest().Bind(must(abi.ValueOf(given))))
		npc := fakeNPC{markers: markers, rand: geom.NewRand(uint64(i), "")}
		members = append(members, &member{params, must(crowd.instance.NewBrain(params, nil)), nil, new(npc), new(npc)})
	}
	for tick := range 400 {
		for _, m := range members {
			alone := must(must(crowd.plugin.NewInstance(abi.InstanceOptions{})).NewBrain(m.params, m.saved))
			got, want := must(m.brain.Handle(m.among, &abi.Event{Kind: abi.Tick})), must(alone.Handle(m.alone, &abi.Event{Kind: abi.Tick}))
			if got != want || !slices.Equal(m.among.logs, m.alone.logs) {
				t.Fatalf("tick %d:\n got %v %s\nwant %v %s", tick, got, m.among.logs, want, m.alone.logs)
			}
			m.saved, m.among.logs, m.alone.logs = must(alone.Memory(nil)), nil, nil
		}
		for _, m := range members {
			if got := must(m.brain.Memory(nil)); !bytes.Equal(got, m.saved) {
				t.Fatalf("tick %d:\n got %q\nwant %q", tick, got, m.saved)
			}
		}
	}
}
