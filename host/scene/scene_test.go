package scene_test

import (
	"encoding/binary"
	"errors"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"unicode/utf16"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

// room takes up lines 1 to 8.
const room = `[level]
rows = """
##########
#......#.#
#..~...#.#
#......#.#
##########
"""
`

func options(files map[string]string, mods ...string) scene.Options {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return scene.Options{FS: tree, Mods: mods, Runtimes: []abi.Runtime{lua.New(lua.Options{})}}
}

func load(text string) (*scene.Scene, error) {
	return scene.Load("s.toml", options(map[string]string{"s.toml": text}))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const everything = "seed = 9\ntick_rate = 30\n" + room + `legend = { "~" = { height = 0.5, cost = 2 } }

[[door]]
id = "Gate"
from = [5, 1]
to = [6, 4]
open = true

[[obstacle]]
from = [1, 3]
to = [2, 4]
opaque = false

[[path]]
id = "Стена"
points = [[1.5, 1.5], [4.5, 0, 3.5]]

[[zone]]
id = "yard"
centre = [3, 2]
radius = 2

[[template]]
id = "base"
sight_range = 7
params = { speed = 1, hostile = false }

[[template]]
id = "watchman"
template = "base"
behavior = "Guard"
fov = 0
tags = ["a", "b"]

[[npc]]
name = "ada"
template = "WATCHMAN"
at = [1.5, 1.5]
sight_range = 3
params = { path = "стена", speed = 4 }

[[npc]]
behaviour = "roam"
count = 3
zone = "yard"

[dialogue]
timeout = 0.5
lines = { notice = ["Who's there?"] }

[[player]]
name = "hero"
at = [6.5, 1.5]
script = [{ wait = 2 }, { move_to = [4.5, 3.5], speed = 6.5 }, { teleport = [6.5, 1.5] }, { interact = true }]

[[cue]]
time = 5
close = "gate"

[[cue]]
time = 1
noise = { at = [2, 2], range = 4 }

[[cue]]
time = 2
signal = "hit"
to = "ada"
data = { damage = 3 }
`

func TestEveryKindOfTable(t *testing.T) {
	s := must(load(everything))
	c := s.Config()
	ada, second := c.NPCs[0], c.NPCs[2]
	for what, pair := range map[string][2]any{
		"settings":   {[]any{c.Seed, c.TickRate, s.Dialogue.Timeout}, []any{uint64(9), 30, time.Second / 2}},
		"legend":     {c.Level.Cell(3, 2), host.Cell{Height: 0.5, Cost: 2}},
		"obstacle":   {c.Doors[1], host.Door{ID: "obstacle-2", From: geom.XZ(1, 3), To: geom.XZ(2, 4), Transparent: true, Obstacle: true}},
		"template":   {[]any{ada.Behaviour, *ada.SightRange, *ada.FOV, ada.Tags}, []any{"guard", 3.0, 0.0, []string{"a", "b"}}},
		"parameters": {ada.Params.String(), `{"hostile":false,"path":"стена","speed":4}`},
		"group":      {[]any{len(c.NPCs), second.Name, second.Params.String(), second.At.Distance(geom.XZ(3, 2)) <= 2.4}, []any{4, "roam-2", `{"zone":"yard"}`, true}},
		"script":     {c.Players[0].Script[1], host.Action{MoveTo: new(geom.XZ(4.5, 3.5)), Speed: 6.5}},
		"cues":       {c.Cues[:2], []host.Cue{{Time: 5, Input: host.SetDoor{ID: "gate"}}, {Time: 1, Input: host.Noise{At: geom.XZ(2, 2), Range: 4}}}},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("%s: got %+v, want %+v", what, pair[0], pair[1])
		}
	}
}

func hashOf(t *testing.T, s *scene.Scene) string {
	t.Helper()
	world := must(s.NewWorld())
	defer world.Close()
	for range 200 {
		if _, err := world.Step(); err != nil {
			t.Fatal(err)
		}
	}
	return world.Hash()
}

func TestSceneAsPeopleSaveIt(t *testing.T) {
	windows := strings.ReplaceAll(everything, "\n", "\r\n")
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(windows)) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	want := hashOf(t, must(load(everything)))
	for name, text := range map[string]string{
		"CRLF": windows, "byte order mark": "\ufeff" + everything, "UTF-16": string(wide),
		"indented": strings.ReplaceAll(everything, "\n", "\n\t  "), "trailing space": strings.ReplaceAll(everything, "#\n", "#  \n"),
	} {
		if s, err := load(text); err != nil || hashOf(t, s) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestIDsMatchHoweverTheirAccentsAreSaved(t *testing.T) {
	s, err := load(room + "[[post]]\nid = 'Caf\u00e9'\nat = [5, 2]\n[[npc]]\nbehaviour = 'stand'\nat = [5, 1.5]\nparams.post = 'CAFE\u0301'\n" +
		"[[expect]]\nat = [5, 2]\nwithin = 0")
	if err != nil || s.Test(t.Context()) != nil {
		t.Errorf("got %v", err)
	}
}

func TestBackslashesInPaths(t *testing.T) {
	for _, written := range []string{`"npcs\\tom.lua"`, `'npcs\tom.lua'`, `"./npcs/tom.lua"`} {
		s, err := scene.Load("s.toml", options(map[string]string{
			"s.toml": room + "[[npc]]\nat = [1.5, 1.5]\nbehaviour = " + written, "npcs/tom.lua": `return require("npchost.idle")`,
		}))
		if err != nil || s.Config().NPCs[0].Behaviour != "npcs/tom.lua" {
			t.Errorf("%s: %v", written, err)
		}
	}
}

func TestMistakesAreRefusedWithTheirLine(t *testing.T) {
	const npc = "[[npc]]\nname = \"ada\"\nbehaviour = \"guard\"\nat = [1.5, 1.5]\n" // lines 9 to 12
	for _, c := range [][2]string{
		{npc + "sight_rnage = 3", `s.toml:13: unknown key "sight_rnage"; did you mean "sight_range"?`},
		{npc + strings.Replace(npc, "ada", "bob", 1) + "fov = 400\n" + strings.Replace(npc, "ada", "cy", 1), `s.toml:17: fov: 400 is not between 0 and 360`},
		{npc + strings.Replace(npc, "ada", "ADA", 1), `s.toml:14: name "ADA" is taken by the npc at s.toml:9`},
		{npc + "speed = 3", `s.toml:13: "speed" is a parameter of guard; write params = { speed = ... }`},
		{npc + "[npc.params]\nhostile = true\nsped = 3", `s.toml:15: parameter "sped": guard has no such parameter; did you mean "speed"?`},
		{npc + `params = { speed = "fast" }`, `s.toml:13: parameter "speed": expected a number, got the string "fast"`},
		{npc + `params.speed = -1`, `s.toml:13: parameter "speed": -1 is below the minimum of 0.01`},
		{npc + `params = { path = "wall" }`, `s.toml:13: parameter "path": there is no path "wall"`},
		{npc + `template = "x"`, `s.toml:13: template: there is no template "x"`},
		{npc + "facing = nan", `s.toml:13: facing: expected a number, got NaN`},
		{npc + "count = 1e12", `s.toml:13: count: 1000000000000 is not between 0 and 1000000`},
		{npc + "seed = 2", `s.toml:13: unknown key "seed"; it belongs above the first table`},
		{npc + `behavior = "roam"`, `s.toml:13: "behaviour" and "behavior" are the same key; keep one`},
		{"[[npc]]\nbehaviour = \"gaurd\"\nat = [1, 1]", `s.toml:10: unknown behaviour "gaurd"; did you mean "guard"?`},
		{"[[npc]]\nbehaviour = \"no.lua\"\nat = [1, 1]", `s.toml:10: there is no file no.lua`},
		{"[[npc]]\nname = \"ada\"", `s.toml:9: this npc needs "at", or a "zone" to be put in`},
		{"[npc]\nat = [1, 1]", `s.toml:9: write [[npc]] with two pairs of brackets, as there can be several`},
		{"[[npcs]]\nat = [1, 1]", `s.toml:9: unknown key "npcs"; did you mean "npc"?`},
		{"[[path]]\nid = \"p\"\npoints = []", `s.toml:11: points: the path is empty`},
		{"[[path]]\nid = \"p\"\npoints = [\n  [1, 1], # ]\n  [1],\n]", `s.toml:13: points: expected a point such as [x, z] or [x, y, z], got a list of 1`},
		{"[[post]]\nid = \"p\"\nat = [1, 1]\n[[post]]\nid = \"P\"\nat = [1, 1]", `s.toml:13: id "P" is taken by the post at s.toml:9`},
		{"[[zone]]\nid = \"z\"\ncenter = [99, 99]\n[[npc]]\nzone = \"z\"", `s.toml:13: zone "z" has no open ground to put an NPC on`},
		{"[[player]]\nat = [1, 1]\nscript = [\n{ wait = 1 },\n{ wiat = 1 },\n]", `s.toml:13: unknown key "wiat"; did you mean "wait"?`},
		{"[[player]]\nat = [1, 1]\nscript = [{ wait = 1, interact = true }]", `s.toml:11: a step takes only one of wait, move_to, teleport and interact`},
		{"[[cue]]\ntime = 1\nclose = \"gate\"", `s.toml:11: close: there is no door "gate"`},
		{"[[cue]]\ntime = 1", `s.toml:9: this cue needs one of facts, close, open, noise, signal, shove, suspend, resume, remove, spawn and finish`},
		{npc + "[[expect]]\nstate = \"chasse\"\nnever = true", `s.toml:14: unknown state "chasse"; did you mean "chase"?`},
		{"[dialogue]\nurl = \"http://127.0.0.1\"", `s.toml:10: a scene cannot set "url"; use --llm-url, --llm-model and NPCHOST_LLM_KEY`},
		{"cell_size = 0", `s.toml:9: cell_size: 0 is not between 0.01 and 1000`},
		{`file = "a.map"`, `s.toml:9: a level takes "rows" or "file", not both`},
		{"\nx = " + strings.Repeat("[", 1e6), `s.toml:10: this is nested deeper than the limit of 32`},
		{"```", "s.toml:9: expected '.' or '=', but got '`' instead; take out the ``` lines, which came with the text when it was copied"},
		{npc + "mood = “cross”", `s.toml:13: expected value but found '“' instead; use straight quotes, not curly ones`},
	} {
		if _, err := load(room + c[0]); err == nil || err.Error() != c[1] {
			t.Errorf(" got %v\nwant %s", err, c[1])
		}
	}
}

func TestEveryProblemIsReportedInOrder(t *testing.T) {
	_, err := load("sede = 1\n" + strings.Replace(room, "~", "?", 1) + "[[npc]]\nat = 3\nfov = true")
	var lines []int
	for _, problem := range diag.Split(err) {
		placed, _ := errors.AsType[*diag.Error](problem)
		lines = append(lines, placed.Line)
	}
	if !reflect.DeepEqual(lines, []int{1, 6, 11, 12}) {
		t.Errorf("%v", err)
	}
}

func TestLintFindsSilentMistakes(t *testing.T) {
	const guard = "[[npc]]\nname = \"ada\"\nbehaviour = \"guard\"\nat = [1.5, 1.5]\n"
	for _, c := range [][2]string{
		{"[[npc]]\nname = \"ada\"\nat = [0.5, 0.5]", `s.toml:11: npc "ada" starts inside a wall`},
		{"[[npc]]\nbehaviour = \"shuttle\"\nat = [0.5, 0.5]", ""},
		{"[[post]]\nid = \"p\"\nat = [3.5, 2.5]", `s.toml:11: post "p" is in deep water`},
		{"[[path]]\nid = \"p\"\npoints = [\n[1.5, 1.5],\n[7.5, 1.5]]", `s.toml:13: point 2 of path "p", (7.5, 1.5), is inside a wall`},
		{guard + "params.path = \"p\"\n[[path]]\nid = \"p\"\npoints = [[8.5, 1.5]]", `s.toml:13: npc "ada" cannot reach (8.5, 1.5) of path "p"`},
		{guard + "params.path = \"p\"\n[[path]]\nid = \"p\"\npoints = [[6.5, 1.5]]\n[[door]]\nfrom = [5, 1]\nto = [6, 4]", ""},
		{guard + "opens_doors = true\nkeys = ['Brass', 'bras']\n[[door]]\nfrom = [5, 1]\nto = [6, 4]\nkey = 'brass'",
			`s.toml:14: npc "ada" has the key "bras", which no door has; did you mean "brass"?`},
		{guard + "keys = ['brass']\n[[door]]\nfrom = [5, 1]\nto = [6, 4]\nkey = 'brass'",
			`s.toml:13: npc "ada" has keys, but walks through no shut door; add opens_doors = true, or false if that is meant`},
		{guard + "params.chase_speed = 7", `s.toml:13: npc "ada" chases at 7 m/s, faster than the player, who runs at 6.5 and cannot escape`},
		{"[[zone]]\nid = \"z\"\ncenter = [2, 2]\nradius = 1\n[[npc]]\nbehaviour = \"roam\"\ncount = 2\nzone = \"z\"",
			`s.toml:13: npc "roam-1" has a zone of radius 1, which is too small for its min_radius of 3`},
		{"cell_size = 40\n[[path]]\nid = \"p\"\npoints = [[50, 50], [55, 50], [55, 55], [155, 55]]",
			`s.toml:12: points 3 and 4 of path "p" are 100 m apart, which is implausibly far`},
		{"[[player]]\nat = [1.5, 1.5]\nscript = [{ move_to = [8.5, 2] }]", `s.toml:11: player "player" cannot reach (8.5, 2)`},
	} {
		got := ""
		if err := errors.Join(must(load(room + c[0])).Lint()...); err != nil {
			got = err.Error()
		}
		if got != c[1] {
			t.Errorf(" got %s\nwant %s", got, c[1])
		}
	}
}

func TestFailedExpectationsSayWhatHappenedInstead(t *testing.T) {
	const cast = "[[npc]]\nname = \"ada\"\nbehaviour = \"guard\"\nat = [1.5, 1.5]\n[[player]]\nat = [6.5, 1.5]\n[[expect]]\n" // line 15
	for _, c := range [][2]string{
		{"state = \"chase\"\nby = 0.52", ""},
		{"state = \"chase\"\nafter = 5", ""},
		{"emit = \"caught\"", ""},
		{"state = \"give_up\"\nnever = true", ""},
		{"npc = \"ada\"\nat = [6, 1.5]", ""},
		{"npc = \"ada\"\nstate = \"chase\"\nby = 0.5", `s.toml:15: expected ada to be in state "chase" by 0.5 s; instead: "patrol" at 0.02 s, "notice" at 0.02 s`},
		{"event = \"seen\"\nnever = true", `s.toml:15: expected every NPC never to have the event "seen" by 10 s, but ada did at 0.02 s`},
		{"event = \"seen\"\nname = \"PLAYER\"", ""},
		{"event = \"seen\"\nname = \"ada\"\nby = 0.02", `s.toml:15: expected some NPC to have the event "seen" of "ada" by 0.02 s; instead: "seen" of "player" at 0.02 s`},
		{"npc = \"ada\"\nat = \"Stall\"\n[[post]]\nid = \"stall\"\nat = [6, 1.5]", ""},
		{"prompt = \"alk\"\n[[npc]]\nbehaviour = \"talk\"\nat = [6, 2.5]", ""},
		{"prompt = \"\"", `s.toml:15: expected some NPC to prompt "" by 10 s, but nothing of the kind happened`},
		{"say = \"Halt\"", `s.toml:15: expected some NPC to say "Halt" by 10 s, but nothing of the kind happened`},
		{"at = [1.5, 3.5]", `s.toml:15: expected some NPC to be within 0.5 m of (1.5, 3.5) by 10 s; instead: the nearest was 2.00 m, from (1.5, 1.5) at 0.02 s`},
	} {
		got := ""
		if err := must(load(room + cast + c[0])).Test(t.Context()); err != nil {
			got = err.Error()
		}
		if got != c[1] {
			t.Errorf(" got %s\nwant %s", got, c[1])
		}
	}
}

func TestChangesCarryARunningWorldToTheNewScene(t *testing.T) {
	const npcs = room + "[[npc]]\nname = \"ada\"\nbehaviour = \"a.lua\"\nat = [1.5, 1.5]\n"
	o := options(map[string]string{
		"s.toml":   npcs + "params.old = 1\n[[npc]]\nname = \"gone\"\nat = [2, 2]",
		"a.lua":    `return { params = { old = 0 }, states = { a = { enter = function(npc) npc.memory.n = 1 end } }, on = require("more") }`,
		"more.lua": `return {}`,
	})
	old := must(scene.Load("s.toml", o))
	world := must(old.NewWorld())
	defer world.Close()
	must(world.Step())

	tree := o.FS.(fstest.MapFS)
	tree["s.toml"].Data = []byte("seed = 2\n" + npcs + "params.new = 5\nfov = 10\n[[npc]]\nname = \"added\"\nat = [2, 2]")
	tree["a.lua"].Data = []byte(`return { params = { new = 0 }, states = { a = {} }, on = require("more") }`)
	tree["more.lua"].Data = []byte(`return { reloaded = function(npc) print(npc.params.new, npc.memory.n) end }`)
	inputs, needRestart, err := must(old.LoadAgain()).Changes(old, world)
	var got []string
	for _, event := range must(world.Step(inputs...)) {
		got = append(got, event.NPC+" "+string(event.Kind)+" "+event.Text)
	}
	body, _ := world.Body("ada")
	want := []string{"gone remove ", " reload ", "added spawn ", "ada log 5\t1", "added state "}
	if err != nil || !reflect.DeepEqual(got, want) || body.FOV != 10 || !reflect.DeepEqual(needRestart, []string{"the seed"}) {
		t.Errorf("got %q, %q, %v", got, needRestart, err)
	}
}

func TestAnEditReachesABehaviourBetweenItsWaves(t *testing.T) {
	o := options(map[string]string{"s.toml": room, "wave.lua": says("old")})
	old := must(scene.Load("s.toml", o))
	world := must(old.NewWorld())
	defer world.Close()
	wave := host.NPC{Name: "one", Behaviour: "wave.lua", At: geom.XZ(2, 2)}
	must(world.Step(wave))
	must(world.Step(host.Remove{Name: "one"}))

	file := o.FS.(fstest.MapFS)["wave.lua"]
	file.Data = []byte("broken")
	if inputs, _, err := must(old.LoadAgain()).Changes(old, world); len(inputs) != 1 || err != nil {
		t.Errorf("a broken file that nobody has gives %v, %v", inputs, err)
	}
	file.Data = []byte(says("new"))
	next := must(old.LoadAgain())
	file.Data = nil // so all compiling must be done by now, off the tick
	inputs, _, err := next.Changes(old, world)
	if events := must(world.Step(append(inputs, wave)...)); err != nil || events[len(events)-1].Text != "new" {
		t.Errorf("got %v, %v", events, err)
	}
}

func TestAnEditReachesABehaviourBeforeItsFirstWave(t *testing.T) {
	o := options(map[string]string{"s.toml": room, "wave.lua": "broken"})
	old := must(scene.Load("s.toml", o))
	world := must(old.NewWorld())
	defer world.Close()
	wave := host.NPC{Name: "one", Behaviour: "wave.lua", At: geom.XZ(2, 2)}
	if _, err := world.Step(wave); err == nil {
		t.Fatal("a broken behaviour was spawned")
	}
	o.FS.(fstest.MapFS)["wave.lua"].Data = []byte(`return { states = { mended = {} } }`)
	inputs, _, err := must(old.LoadAgain()).Changes(old, world)
	if events := must(world.Step(append(inputs, wave)...)); err != nil || events[len(events)-1].State != "mended" {
		t.Errorf("got %v, %v", events, err)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(everything)
	f.Add("level.rows = '.'\nnpc = [{ at = [0, 0], 'a.b' = \"\"\"x\"\"\"\"\" }]")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := load(text)
		for _, problem := range diag.Split(err) {
			if message := problem.Error(); !strings.Contains(message, ":") && !strings.HasSuffix(message, "more problems") {
				t.Fatalf("no place in %q", message)
			}
		}
		if err != nil || len(s.Config().NPCs) > 100 {
			return
		}
		// What loads must also start.
		world := must(s.NewWorld())
		defer world.Close()
		s.Lint()
	})
}
