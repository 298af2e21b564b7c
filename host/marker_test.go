package host_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/replay"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

const markedYard = `
path = [{ id = "round", points = [[1, 1], [7, 1], [7, 7]] }]
post = [{ id = "gate", at = [2, 8], capacity = 2 }]
npc = [
  { name = "guard", behaviour = "guard", at = [1, 1], params = { path = "round" } },
  { name = "sentry", behaviour = "stand", at = [2, 8], params = { post = "gate" } },
  { name = "clerk", count = 2, behaviour = "clerk.lua", at = [5, 5] },
]
`

// The clerk keeps markers in its memory.
const clerkScript = `return { params = { desk = npchost.param.post() }, states = { a = {
  enter = function(npc)
    npc.memory.post, npc.memory.corner = npc:post("gate"), npc:path("round")[2]
    npc:claim("gate")
    npc:set_timer(0.5, { repeating = true })
  end,
  timer = function(npc) npc:say(npc.memory.post.x .. " " .. npc.memory.corner.x .. " " .. tostring(npc.memory.post == npc:post("gate"))) end,
} } }`

func markedScene(t *testing.T) (*scene.Scene, scene.Options) {
	level := "level.rows = '''\n" + strings.Repeat("..........\n", 10) + "'''"
	if onMesh(t) {
		level = "level.file = 'level.obj'"
	}
	options := scene.Options{Runtimes: []abi.Runtime{lua.New(lua.Options{})}, FS: fstest.MapFS{
		"s.toml": {Data: []byte(level + markedYard)}, "clerk.lua": {Data: []byte(clerkScript)},
		"level.obj": {Data: []byte("v 0 0 0\nv 0 0 10\nv 10 0 10\nv 10 0 0\nf 1 2 3 4")},
		"needy.lua": {Data: []byte(`return { params = { desk = npchost.param.post({ required = true }) }, states = { a = {} } }`)},
	}}
	return must(scene.Load("s.toml", options)), options
}

func inputsOf(t *testing.T, text string) (inputs host.Inputs) {
	t.Helper()
	if err := json.Unmarshal([]byte("["+text+"]"), &inputs); err != nil {
		t.Fatal(err)
	}
	return inputs
}

func TestNPCsKeepUpWithMarkersThatChangeAndSoDoSavesAndRecordings(t *testing.T) {
	script := map[int]string{
		40:   `{"post":{"id":"Gate","at":[8,8],"facing":90}}, {"path":{"id":"round","points":[[1,3],[3,3]]}}, {"zone":{"id":"yard","center":[5,5]}}`,
		600:  `{"remove_marker":{"id":"gate"}}, {"remove_marker":{"id":"round","kind":"path"}}`,
		1000: `{"post":{"id":"gate","at":[8,2]}}`,
	}
	onBoth(t, func(t *testing.T) {
		s, options := markedScene(t)
		r, broken := start(t, s.Config()), start(t, s.Config())
		var recorder *replay.Recorder
		var seen []string
		for step := r.Step; r.Tick() < 1400; {
			if r.Tick() == 50 {
				recorder = must(replay.NewRecorder(s, r.World))
				step = recorder.Step
			}
			inputs := inputsOf(t, script[r.Tick()])
			r.events = append(r.events, must(step(inputs...))...)
			broken.step(inputs...)
			if r.Tick()%20 == 1 {
				events := broken.events
				broken = restore(t, s.Config(), must(broken.Save()))
				broken.events = events
			}
			if tick := r.Tick(); tick == 599 || tick == 999 || tick == 1399 {
				says := r.story(host.EventSay)
				seen = append(seen, fmt.Sprintf("%.0f %.0f,%.0f %s", r.at("guard").Z, r.at("sentry").X, r.at("sentry").Z, strings.SplitN(says[len(says)-1], " ", 4)[3]))
			}
		}
		if want := "[3 8,8 8 3 true 3 2,8 8 3 false 3 8,2 8 3 true]"; fmt.Sprint(seen) != want {
			t.Errorf("got %v, want %s", seen, want)
		}
		r.want([]host.EventKind{host.EventClaim, host.EventFault}, "1 clerk-1 claim gate taken", "1 clerk-2 claim gate taken", "41 clerk-2 claim gate released", "601 clerk-1 claim Gate released")
		if broken.want(nil, r.story()...); r.Hash() != broken.Hash() {
			t.Error("the restored world differs")
		}
		if difference, err := must(replay.Read(must(recorder.Bytes()))).Verify(t.Context(), options); difference != nil || err != nil {
			t.Error(difference, err)
		}
	})
}

func TestABadMarkerIsRefusedByItsCause(t *testing.T) {
	s, _ := markedScene(t)
	r := start(t, s.Config())
	r.step(host.Zone{ID: "round"}, host.NPC{Name: "needy", Behaviour: "needy.lua", At: geom.XZ(3, 3), Params: must(abi.ValueOf(map[string]string{"desk": "gate"}))})
	hash := r.Hash()
	for input, want := range map[string]string{
		`{"remove_marker":{"id":"gate"}}`:                  `needy cannot do without it, as its parameter "desk"`,
		`{"remove_marker":{"id":"round"}}`:                 "a path and a zone have this id",
		`{"remove_marker":{"id":"gate","kind":"zone"}}`:    `there is no zone "gate"`,
		`{"path":{"id":"round","points":[]}}`:              "the path is empty",
		`{"zone":{"id":"a","center":[1,1],"radius":-1}}`:   "radius",
		`{"post":{"id":"gate","at":[1,1],"data":[null]}}`:  "is null",
		`{"post":{"id":"gate","at":[1,1],"capacity":-1 }}`: "capacity",
	} {
		if _, err := r.Apply(inputsOf(t, input)...); err == nil || !strings.Contains(err.Error(), want) || r.Hash() != hash {
			t.Errorf("%s: got %v, want %s", input, err, want)
		}
	}
}
