package bridge

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
)

func badMessages() []struct{ message, code, want string } {
	const terrain = `{"type":"start","terrain":{"columns":2,"rows":1,`
	return []struct{ message, code, want string }{
		{`{"type":"step"`, protocol.CodeBadMessage, "not JSON"},
		{`{"type":"step"} {"type":"step"}`, protocol.CodeBadMessage, "not JSON at byte 17"},
		{`{"type":"step","inputs":[{"place":{"name":"ada","at":[1,5,2,5]}}]}`, protocol.CodeBadMessage, "input 0, place: expected a point"},
		{strings.Repeat("[", 100_000), protocol.CodeBadMessage, "not JSON"},
		{`[]`, protocol.CodeBadMessage, `with a "type"`},
		{`null`, protocol.CodeBadMessage, `with a "type"`},
		{`{"type":7}`, protocol.CodeBadMessage, `with a "type"`},
		{`{"type":"step","id":{}}`, protocol.CodeBadMessage, `"id" must be`},
		{`{"type":"step","id":"` + strings.Repeat("x", 200) + `"}`, protocol.CodeBadMessage, `"id" must be`},
		{`{"type":"stepp"}`, protocol.CodeUnknownType, `did you mean "step"`},
		{`{"type":"hello","protocol":2}`, protocol.CodeProtocol, "protocol 1, not 2"},
		{`{"type":"hello","protocol":2,"new":true}`, protocol.CodeProtocol, "protocol 1, not 2"},
		{`{"type":"hello","protcol":1}`, protocol.CodeBadMessage, `unknown field "protcol"`},
		{`{"id":"` + "\xff" + `"}`, protocol.CodeBadMessage, `with a "type"`},
		{`{"type":"hash","inputs":[]}`, protocol.CodeBadMessage, `unknown field "inputs"`},
		{`{"type":"step","inputs":[{"place":{"name":"ada","at":[1,1]}}],}`, protocol.CodeBadMessage, "not JSON at byte 63"},
		{`{"type":"step","inputs":[{"place":{"name":"ada","facing":9}}]}`, protocol.CodeBadMessage, `input 0, place: "at" is missing`},
		{`{"type":"step","inputs":[{"place":3}]}`, protocol.CodeBadMessage, "input 0, place: expected an object, found number"},
		{`{"type":"start","scene":3}`, protocol.CodeBadMessage, `start: "scene": expected a string, found number`},
		{`{"type":"step","tick":2}`, protocol.CodeBadMessage, `unknown field "tick"`},
		{`{"type":"step","ticks":1.5}`, protocol.CodeBadMessage, `"ticks": expected a whole number`},
		{`{"type":"step","ticks":-1}`, protocol.CodeBadMessage, "from 0 to 3600"},
		{`{"type":"step","ticks":3601}`, protocol.CodeBadMessage, "from 0 to 3600"},
		{`{"type":"query"}`, protocol.CodeBadMessage, "it needs"},
		{`{"type":"query","path":{"to":[1,2]}}`, protocol.CodeBadMessage, "a path needs"},
		{`{"type":"step","inputs":[{"remove":{"name":"ada"}},{"plaec":{}}]}`, protocol.CodeBadMessage, "input 1 has the unknown type"},
		{`{"type":"step","inputs":[{"place":{"name":3}}]}`, protocol.CodeBadMessage, `step: input 0, place: "name": expected a string`},
		{`{"type":"step","places":[1,2,3]}`, protocol.CodeBadMessage, "each body takes four"},
		{`{"type":"step","places":[1,2,null,3]}`, protocol.CodeBadMessage, `"places": expected a number, found null`},
		{`{"type":"step","places":[[1,2,0,3]]}`, protocol.CodeBadMessage, `"places": expected a number, found [1,2,0,3]`},
		{`{"type":"step","places":[1,2,0,3],"facings":[1,2]}`, protocol.CodeBadMessage, "has 1 bodies"},
		{`{"type":"load"}`, protocol.CodeBadMessage, `"save" must be`},
		{`{"type":"load","save":"!"}`, protocol.CodeBadMessage, "base64"},
		{`{"type":"load","save":"AAAA"}`, protocol.CodeFailed, "save"},
		{`{"type":"start"}`, protocol.CodeBadMessage, "no scene is being served"},
		{`{"type":"start","scene":"\nsede = 1"}`, protocol.CodeFailed, "scene.toml"},
		{`{"type":"start","scene":"","files":{"../a.lua":""}}`, protocol.CodeBadMessage, "relative path"},
		{`{"type":"start","terrain":{"columns":8000,"rows":8000}}`, protocol.CodeBadMessage, "too large"},
		{terrain + `"heights":[1]}}`, protocol.CodeBadMessage, `"heights" has 1 cells`},
		{terrain + `"heights":[1,null]}}`, protocol.CodeBadMessage, `"heights": expected a number, found null`},
		{terrain + `"cover":[1,"2"]}}`, protocol.CodeBadMessage, `"cover": expected a number, found "2"`},
		{terrain + `"opaque":"0#"}}`, protocol.CodeBadMessage, `"opaque" has "#"`},
		{terrain + `"costs":[1,-1]}}`, protocol.CodeFailed, "cost"},
		{terrain + `"zones":[{"id":"z"}]}}`, protocol.CodeFailed, "terrain.zones:1"},
		{terrain + `"paths":[null]}}`, protocol.CodeFailed, "terrain.paths:1"},
		{`{"type":"reload","lua":"return {}"}`, protocol.CodeBadMessage, `a "behaviour" with`},
		{`{"type":"reload","behaviour":"nosuch","lua":""}`, protocol.CodeFailed, "no NPC has had"},
		{`{"type":"reload","behaviour":"guard","lua":"\nreturn +"}`, protocol.CodeFailed, "guard.lua:2"},
		{`{"type":"reload","behaviour":"guard","wasm":"AAAA"}`, protocol.CodeFailed, "guard.wasm"},
		{`{"type":"reload","scene":"["}`, protocol.CodeFailed, "scene.toml:1"},
	}
}

func TestABadMessageGetsAnErrorAndChangesNothing(t *testing.T) {
	c, untouched := inYard(t), inYard(t)
	for _, bad := range badMessages() {
		if r := c.raw(bad.message); r.Type != "error" || r.Code != bad.code || !strings.Contains(r.Message, bad.want) {
			t.Errorf("%.100s: got %s %s %q, want %s %q", bad.message, r.Type, r.Code, r.Message, bad.code, bad.want)
		}
		if got, want := c.run(), untouched.run(); !reflect.DeepEqual(got, want) || c.digest() != untouched.digest() {
			t.Fatalf("%.100s changed the world", bad.message)
		}
	}
	c.must("reload", nil) // the refused scene was not kept
}

func TestRequestsThatNeedAWorld(t *testing.T) {
	c := newClient(t, Options{})
	for _, message := range []string{`"step"`, `"hash"`, `"save"`, `"load","save":"AAAA"`, `"reload"`} {
		if r := c.raw(`{"id":"a b","type":` + message + `}`); r.Code != protocol.CodeNoWorld || string(r.ID) != `"a b"` {
			t.Errorf("%s: got %+v", message, r)
		}
	}
}

// Whatever comes in, each line gets one reply that is JSON, and an error changes nothing.
func FuzzRequests(f *testing.F) {
	for _, bad := range badMessages() {
		f.Add(bad.message[:min(len(bad.message), 300)])
	}
	f.Add(`{"type":"step","id":1,"ticks":2,"full":true,"inputs":[{"player":{"name":"p","at":[3,2]}},{"walk":{"name":"p","velocity":[1,0]}}]}`)
	f.Add(`{"type":"step","inputs":[{"npc":{"name":"n","behaviour":"roam","at":[3,0,1],"params":{"speed":1}}},{"door":{"id":"d","from":[1,1],"to":[2,3]}}]}`)
	f.Add(`{"type":"step","inputs":[{"signal":{"name":"s","data":{"a":[1,"b"]}}},{"noise":{"at":[1,1],"range":9}},{"shove":{"name":"ada","by":[1,1]}}]}`)
	f.Add(`{"type":"start","terrain":{"columns":2,"rows":1,"cell_size":2,"origin":[1,2,3],"heights":[0,1],"solid":"01","posts":[{"id":"p","at":[1,1]}]}}` + "\n" + `{"type":"step"}`)
	f.Add(`{"type":"reload","behaviour":"guard","lua":"return require('npchost.guard')"}` + "\r\n\n" + `{"type":"step"}`)
	f.Add(`{"type":"step","places":[1,3,0,2,0.5,1e300,0,0]}`)
	first := inYard(f)
	start := first.must("save", nil).Save
	load, _ := json.Marshal(object{"type": "load", "save": start})
	f.Add(string(load))
	loaded := first.world.Driver.Scene()
	f.Fuzz(func(t *testing.T, text string) {
		server := New(first.options)
		defer server.Close()
		if err := server.begin(first.source, loaded, nil, server.options.Session); err != nil {
			t.Fatal(err)
		}
		for message := range bytes.Lines([]byte(text)) {
			before := server.world.World.Hash()
			out := server.Server.Answer(t.Context(), nil, message)
			if !utf8.Valid(out) || bytes.ContainsAny(out, "\r\n") {
				t.Fatalf("the reply is not one line of text: %q", out)
			}
			if r := parse(t, out); r.Type == "error" && (r.Message == "" || server.world.World.Hash() != before) {
				t.Fatalf("%s came with a change", out)
			}
		}
	})
}
