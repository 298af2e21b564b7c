package lua

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

func TestCommandsAndQueries(t *testing.T) {
	for _, c := range [][2]string{
		{`npc:move_to({ x = 4, z = 5 })`, "move {4 0.5 5} {0 0 false 0 false false false {0 0 0} false 0}"},
		{`npc:move_to(npc.home, { glide = true, seconds = 0 })`, "move {3 0 3} {0 0 true 0 false true false {0 0 0} false 0}"},
		{`npc:move_to(npc.home, { speed = 3, arrive_radius = 1, glide = true, seconds = 2, ease = true })`, "move {3 0 3} {3 1 true 2 true true false {0 0 0} false 0}"},
		{`npc:follow(3, { face = 4 })`, "follow 3 {0 0 false 0 false false false {0 0 0} false 4}"},
		{`npc:follow(3, { face = { id = 4, x = 1, z = 2 } })`, "follow 3 {0 0 false 0 false false false {1 0.5 2} true 4}"},
		{`npc:move_to(npc.home, { face = { id = "gate", x = 1, z = 2 } })`, "move {3 0 3} {0 0 false 0 false false false {1 0.5 2} true 0}"},
		{`npc:follow(npc:target(), { speed = 6, returnable = true }) npc:follow(3)`, "follow 9 {6 0 false 0 false false true {0 0 0} false 0}|follow 3 {0 0 false 0 false false false {0 0 0} false 0}"},
		{`npc:stop() npc:face(90) npc:face({ x = 1, y = 2, z = 3 }) npc:turn(360, 2) npc:turn(5)`, "stop|face 90|toward {1 2 3}|turn 360 2|turn 5 0"},
		{`npc:watch(2, { name = "w", release = 3, at = npc.home, tag = "t", needs_sight = true, outlive = true }) npc:unwatch("w")`,
			"watch w {2 3 true {3 0 3} t true false true}|unwatch w"},
		{`npc:set_timer(1) npc:set_timer(2, "b") npc:set_timer(3, { name = "c", repeating = true }) npc:cancel_timer()`,
			"timer  1 {false false}|timer b 2 {false false}|timer c 3 {true false}|cancel"},
		{`npc:set_body({ solid = true, prompt = "Talk" }) npc:set_body({ prompt = false })`, "solid true|prompt Talk|prompt"},
		{`npc:say("Hi", { seconds = 4 }) npc:noise(8, { name = "bang" })`, "say Hi 4|noise bang {1 0.5 2} 8"},
		{`npc:send("squad", "a") npc:send({ tag = "t" }, "b", { 1, { k = true } }) npc:emit("c", { n = 1 })`,
			`send {squad } a null|send {tag t} b [1,{"k":true}]|emit c {"n":1}`},
		{`npc:log(npc.id, npc.name, npc.home_facing, npc.radius, npc.state, npc.params.n, npc.params.none)`, "1 ada 90 0.35 only 2 nil"},
		{`print(npc:position().y, npc:facing(), npc:time(), #npc:perceived(), npc:target().name, npc:has_tag(9, "thief"))`, "0.5 45 2.5 2 hero true"},
		{`print(npc:nearby(6)[1].goal.x)`, "nearby {1 0.5 2} 6|8"},
		{`print(#npc:path("Wall"), npc:zone("yard").radius, npc:post("gate").facing, npc:path(nil), npc:zone("wall"))`, "3 4 180 nil nil"},
		{`local p = { x = -1, z = 0 } print(npc:random_point(p, 1).x, npc:random_point(p, 0), npc:line_of_sight(p), npc:path_length(p))`, "-1 nil false nil"},
		{`local a, b = { x = 1, z = 1 }, { x = 1, z = 4 } local c = npchost.offset(a, 180, 2) print(npchost.distance(a, b), npchost.bearing(a, b), c.x, c.y)`, "3 90 -1 nil"},
		{`local seen = {} for i = 1, 99 do seen[math.random(2, 4)] = 1 end print(seen[1], seen[2], seen[4], seen[5])`, "nil 1 1 nil"},
		// The table of options is reused only where no script can tell.
		{`local o = { keep = function(_, t) return t end } local a, b = o:keep({ n = 1 }), o:keep({ n = 2 }) print(a.n, b.n)`, "1 2"},
		{`npc:move_to(setmetatable({ x = 1, y = 1 }, { __index = function() npc:say("", { seconds = 1 }) return 1 end }), { speed = 3 })`,
			"say  1|move {1 1 1} {3 0 false 0 false false false {0 0 0} false 0}"},
	} {
		r := start(t, Limits{}, script("", c[0]))
		err := r.tick()
		if got := strings.ReplaceAll(strings.Join(append(r.calls, r.logs...), "|"), "\t", " "); err != nil || got != c[1] {
			t.Errorf("%s\n got %s, %v\nwant %s", c[0], got, err, c[1])
		}
	}
}

func TestHandlerArguments(t *testing.T) {
	r := start(t, Limits{}, files("a.lua", `
		local on = {}
		for _, name in ipairs({ "`+strings.Join(abi.EventNames(), `", "`)+`" }) do
			on[name] = function(npc, ...) npc:emit(name, { a = ..., b = select(2, ...), c = select(3, ...) }) end
		end
		return { initial = "a", on = on, states = { a = {}, b = { enter = function() return "a" end } } }`))
	const entity = `{"distance":5,"facing":30,"id":9,"name":"hero","player":true,"radius":0.4,"seen":true,"x":4,"y":0,"z":6}`
	for want, event := range map[string]abi.Event{
		`enter {}`:                                                {Kind: abi.Enter},
		`exit {"a":"b"}`:                                          {Kind: abi.Exit, Name: "b"},
		`seen {"a":` + entity + `}`:                               {Kind: abi.Seen, Entity: hero},
		`lost {"a":` + entity + `,"b":"hidden"}`:                  {Kind: abi.Lost, Entity: hero, Reason: abi.ReasonHidden},
		`near {"a":` + entity + `,"b":"w"}`:                       {Kind: abi.Near, Entity: hero, Name: "w"},
		`signal {"a":"hit","b":[2]}`:                              {Kind: abi.Signal, Name: "hit", Data: abi.List(abi.Number(2))},
		`message {"a":"m","c":` + entity + `}`:                    {Kind: abi.Message, Name: "m", Entity: hero},
		`arrived {}`:                                              {Kind: abi.Arrived},
		`blocked {"a":"stuck"}`:                                   {Kind: abi.Blocked, Reason: abi.ReasonStuck},
		`timer {"a":""}`:                                          {Kind: abi.Timer, State: 1},
		`tick {"a":0.5}`:                                          {Kind: abi.Tick, Number: 0.5},
		`reloaded {"a":{"memory_version":2,"state":"old"}}`:       {Kind: abi.Reloaded, Name: "old", Number: 2},
		`heard {"a":{"distance":3,"name":"n","x":1,"y":0,"z":2}}`: {Kind: abi.Heard, Name: "n", At: geom.XZ(1, 2), Number: 3},
	} {
		must(r.brain.Handle(r.fakeNPC, &event))
		if got := r.calls[len(r.calls)-1]; got != "emit "+want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if result := must(r.brain.Handle(r.fakeNPC, &abi.Event{State: 1})); result.Next != "a" || result.Spent <= 0 || result.Budget != 200_000 {
		t.Errorf("a state's own handler gave %+v", result)
	}
}

func TestMistakesInHandlers(t *testing.T) {
	for _, c := range [][2]string{
		{`npc:mvoe_to(npc.home)`, `there is no npc.mvoe_to; did you mean "move_to"?`},
		{`npc.move_to(npc.home)`, "npc:move_to(...), not npc.move_to(...)"},
		{`npc.count = 1`, "keep your own values in npc.memory.count"},
		{`npc.state = "x"`, "returning its name"},
		{`npc.memory = npc.params`, "a table that a handler made"},
		{`print(npc.params.lsit)`, `npc.params.lsit is not declared in params; did you mean "list"?`},
		{`npc:move_to(npc.home, { sped = 1 })`, `move_to: unknown option "sped"; did you mean "speed"?`},
		{`npc:move_to(npc.home, { speed = "1" })`, "speed must be a number, not a string"},
		{`npc:move_to(npc.home, { 3 })`, "each option needs a name"},
		{`npc:move_to({ x = 1, y = 2 })`, "needs the numbers x and z"},
		{`npc:move_to(npc.memory.last)`, "the goal must be a point such as { x = 1, z = 2 }, not nil"},
		{`npc:follow(3, { face = "hero" })`, "face must be an entity, its id or a point, not a string"},
		{`npc:follow(0 / 0)`, "not an entity's id"},
		{`npc:send("all", "x")`, "the address must be"},
		{`npc:emit("x", { print })`, "a function is not plain data"},
		{`npc:emit("x", { 1, k = 2 })`, "keys are all strings"},
		{`local t = {} t[1] = t npc:emit("x", t)`, "holds itself"},
		{`pcall(npc.move_to, npc, { x = 0 / 0, z = 0 })`, "the goal is not finite"},
		{`math.flor(1)`, `field 'flor' (a nil value); did you mean "floor"?`},
		{`if npc.memory.n > 1 then end`, "field 'n' is nil"},
		{`npc.memory.n = npc.memory.n + 1`, "field 'n' (a nil value); npc.memory starts empty"},
		{`local n local function f() return n.x end f()`, "attempt to index local 'n' (a nil value)"},
		{`print(npc.position.x)`, "field 'position' (a function value); a call needs brackets"},
		{`npc:move_to(npc.position)`, "not a function; a call needs brackets"},
		{`npc:home()`, "method 'home' (a table value); it is a value"},
		{`for _, other in npc:perceived() do end`, "loop over a table with pairs or ipairs"},
		{`npc:sleep(1)`, "call npc:wait in a state"},
		{`npc:move_to(npc.home, 3)`, "the options must be a table such as { speed = ... }, not a number"},
		{`npchost.distance(npc, npc.home)`, "the first point is the npc; npc:position()"},
		{`local name = "onyl" return name`, `unknown state "onyl"; did you mean "only"?`},
		{`return true`, "returned a boolean"},
		{`error({})`, "raised a table"},
		{`error("\27[2J")`, `\x1b[2J`},
		{`require("x")`, "only while the plugin loads"},
	} {
		wantError(t, start(t, Limits{}, script("", c[0])).tick(), "a.lua:1: ", c[1])
	}
}

func TestTraceback(t *testing.T) {
	r := start(t, Limits{}, script("local function inner(t)\n return t.x\nend\nlocal function outer()\n inner()\nend\n", "outer()"))
	got, _ := errors.AsType[*diag.Error](r.tick())
	want := &diag.Error{File: "a.lua", Line: 2, Message: "attempt to index local 't' (a nil value)", Traceback: []string{
		"a.lua:2: in function 'inner'", "a.lua:5: in function 'outer'", "a.lua:7: in function 'tick'",
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnnotationsMatchTheAPI(t *testing.T) {
	matches := func(pattern, text string) (names []string) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			names = append(names, match[1])
		}
		return names
	}
	fields := func(class string) []string {
		return matches(`@field (\w+)`, matches(`---@class npchost\.`+class+`\b.*\n((?:---@field.*\n)*)`, Annotations())[0])
	}
	same := func(what string, annotated, actual []string) {
		if diff := cmp.Diff(slices.Sorted(slices.Values(actual)), slices.Sorted(slices.Values(annotated))); diff != "" {
			t.Errorf("%s (-real +annotated):\n%s", what, diff)
		}
	}
	in := start(t, Limits{}, script("", "")).instance.(*instance)
	helpers := vm.AsTable(in.m.Globals.Field("npchost"))
	same("methods", matches(`function NPC:(\w+)`, Annotations()), fieldNames(in.object))
	same("fields", fields("NPC"), objectFields())
	same("handlers", fields("Handlers"), abi.EventNames())
	same("behaviour", append(fields("Behaviour"), fields("Named")...), behaviourKeys())
	same("entity", append(fields("Entity"), fields("Point")...), fieldNames(vm.AsTable(newEntity(in.m, &friend))))
	same("helpers", append(matches(`function npchost\.(\w+)\(`, Annotations()), "param", "restart"), fieldNames(helpers))
	same("param", matches(`function npchost\.param\.(\w+)`, Annotations()), fieldNames(vm.AsTable(helpers.Field("param"))))
	same("param options", fields("Param"), paramKeys()[1:])
	for class, call := range map[string]string{
		"MoveOptions": "move_to(npc.home,", "FollowOptions": "follow(1,", "WatchOptions": "watch(1,", "TimerOptions": "set_timer(1,",
		"BodyOptions": "set_body(", "SayOptions": "say('',", "NoiseOptions": "noise(1,",
	} {
		err := start(t, Limits{}, script("", "npc:"+call+"{ qqqqqqqq = 1 })")).tick()
		_, listed, _ := strings.Cut(err.Error(), "the options are ")
		same(class, fields(class), strings.Split(listed, ", "))
	}
	for _, name := range objectFields() {
		if err := start(t, Limits{}, script("", "assert(npc."+name+")")).tick(); err != nil {
			t.Error(err)
		}
	}
}
