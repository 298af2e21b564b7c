package lua

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

func straightPath(id string, points int) *abi.Marker {
	path := &abi.Marker{Kind: abi.Path, ID: id}
	for i := range points {
		path.Points = append(path.Points, geom.Vec3{X: float64(i), Y: 0.5, Z: 2})
	}
	return path
}

// Each use must print the same for a marker's table as for an ordinary one.
func TestAMarkerActsAsAnyTable(t *testing.T) {
	const top = `local function line(n) local t = {} for i = 1, n do t[i] = { x = i - 1, y = 0.5, z = 2 } end return t end
		local short, long, none = line(16), line(17), {}
		local yard, gate = { x = 7, y = 0, z = 8, radius = 4 }, { x = 9, y = 0, z = 1, facing = 180 }`
	for _, use := range []string{
		`type(t), #t, t.x, t.y, t.z, t.radius, t.facing, t.other, t[0], t[1.5], t[17], t[18], t[true], t[t], t[nil], t["1"]`,
		`t == get(), t ~= get(), rawequal(t, get()), t[1] == get()[1], t[1] == t[2], t == {}, {} == t, t == 1, not t`,
		`({ [t] = 1 })[get()], tostring(t), tostring(get()), tostring(t[1]), tostring(get()[1]), getmetatable(t)`,
		`(function() for k, v in pairs(t) do print(k, v) end for i, p in ipairs(t) do print(i, p.x) end end)()`,
		`next(t)`, `unpack(t)`, `rawget(t, 1), rawget(t, "x"), table.getn(t), table.maxn(t)`, `table.concat(t)`,
		`setmetatable({}, { __index = t }).x, getmetatable(setmetatable({}, t)) == t, setmetatable({}, t).x`,
		`t + 1`, `-t`, `t .. ""`, `t < t`, `t <= get()`, `t < {}`, `t < 1`, `t()`, `t:go()`, `error(t)`, `("x"):gsub(".", t)`,
		`t + setmetatable({}, { __add = function(a) return a == t end })`, `("%s"):format(t)`, `(function() for _ in t do end end)()`,
		`npc:move_to(t)`, `npc:face(t)`, `npc:emit("e", t)`, `npc:follow(t)`, `npc:move_to(npc.home, t)`, `npchost.distance(t, npc.home)`,
	} {
		for marker, ordinary := range map[string]string{
			`npc:path("short")`: `short`, `npc:path("long")`: `long`, `npc:path("none")`: `none`, `npc:zone("yard")`: `yard`,
			`npc:path("short")[2]`: `short[2]`, `npc:path("long")[17]`: `long[17]`, `npc:post("gate")`: `gate`,
		} {
			outcome := func(table string) string {
				r := start(t, Limits{}, script(top, `local function get() return `+table+` end local t = get() print(`+use+`)`))
				for id, points := range map[string]int{"short": 16, "long": 17, "none": 0} {
					r.markers[id] = straightPath(id, points)
				}
				err := r.tick()
				return fmt.Sprint(err, r.logs, r.calls)
			}
			if got, want := outcome(marker), outcome(ordinary); got != want {
				t.Errorf("%s with %s:\n got %s\nwant %s", use, marker, got, want)
			}
		}
	}
}

func TestAMarkerIsReadOnly(t *testing.T) {
	for _, table := range []string{`npc:path("wall")`, `npc:path("long")`, `npc:path("long")[1]`, `npc:zone("yard")`} {
		for _, change := range []string{`t.x = 1`, `rawset(t, 1, 1)`, `table.insert(t, 1)`, `table.sort(t)`, `setmetatable(t, {})`} {
			r := start(t, Limits{}, script("", "local t = "+table+" "+change))
			r.markers["long"] = straightPath("long", 40)
			wantError(t, r.tick(), "it is read-only")
		}
	}
}

func TestShortPathsKeepNoMemory(t *testing.T) {
	const count = 5000
	r := start(t, Limits{}, script("", `npc.memory.n = (npc.memory.n or 0) + 1 assert(npc:path("p" .. npc.memory.n)[4].x == 3)`))
	for i := range count {
		id := fmt.Sprint("p", i+1)
		r.markers[id] = straightPath(id, 4)
	}
	before := heap()
	for range count {
		must(0, r.tick())
	}
	if each := (heap() - before) / count; each > 16 {
		t.Errorf("a path keeps %d bytes", each)
	}
	runtime.KeepAlive(r)
}
