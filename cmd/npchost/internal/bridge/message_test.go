package bridge

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/npchost/npchost/host"
)

func badMessages() []struct{ message, code, want string } {
	const terrain = `{"type":"start","terrain":{"columns":2,"rows":1,`
	return []struct{ message, code, want string }{
		{`{"type":"step"`, codeBadMessage, "not JSON"},
		{`{"type":"step"} {"type":"step"}`, codeBadMessage, "not JSON at byte 17"},
		{`{"type":"step","inputs":[{"place":{"name":"ada","at":[1,5,2,5]}}]}`, codeBadMessage, "input 0, place: expected a point"},
		{strings.Repeat("[", 100_000), codeBadMessage, "not JSON"},
		{`[]`, codeBadMessage, `with a "type"`},
		{`null`, codeBadMessage, `with a "type"`},
		{`{"type":7}`, codeBadMessage, `with a "type"`},
		{`{"type":"step","id":{}}`, codeBadMessage, `"id" must be`},
		{`{"type":"step","id":"` + strings.Repeat("x", 200) + `"}`, codeBadMessage, `"id" must be`},
		{`{"type":"stepp"}`, codeUnknownType, `did you mean "step"`},
		{`{"type":"hello","protocol":2}`, codeProtocol, "protocol 1, not 2"},
		{`{"type":"hello","protocol":2,"new":true}`, codeProtocol, "protocol 1, not 2"},
		{`{"type":"hello","protcol":1}`, codeBadMessage, `unknown field "protcol"`},
		{`{"id":"` + "\xff" + `"}`, codeBadMessage, `with a "type"`},
		{`{"type":"hash","inputs":[]}`, codeBadMessage, `unknown field "inputs"`},
		{`{"type":"step","inputs":[{"place":{"name":"ada","at":[1,1]}}],}`, codeBadMessage, "not JSON at byte 63"},
		{`{"type":"step","inputs":[{"place":{"name":"ada","facing":9}}]}`, codeBadMessage, `input 0, place: "at" is missing`},
		{`{"type":"step","inputs":[{"place":3}]}`, codeBadMessage, "input 0, place: expected an object, found number"},
		{`{"type":"start","scene":3}`, codeBadMessage, `start: "scene": expected a string, found number`},
		{`{"type":"step","tick":2}`, codeBadMessage, `unknown field "tick"`},
		{`{"type":"step","ticks":1.5}`, codeBadMessage, `"ticks": expected a whole number`},
		{`{"type":"step","ticks":-1}`, codeBadMessage, "from 0 to 3600"},
		{`{"type":"step","ticks":3601}`, codeBadMessage, "from 0 to 3600"},
		{`{"type":"step","ticks":0,"inputs":[{"remove":{"name":"ada"}}]}`, codeBadMessage, "need a tick"},
		{`{"type":"step","inputs":[{"remove":{"name":"ada"}},{"plaec":{}}]}`, codeBadMessage, "input 1 has the unknown type"},
		{`{"type":"step","inputs":[{"place":{"name":3}}]}`, codeBadMessage, `step: input 0, place: "name": expected a string`},
		{`{"type":"load"}`, codeBadMessage, `"save" must be`},
		{`{"type":"load","save":"!"}`, codeBadMessage, "base64"},
		{`{"type":"load","save":"AAAA"}`, codeFailed, "save"},
		{`{"type":"start"}`, codeBadMessage, "no scene is being served"},
		{`{"type":"start","scene":"\nsede = 1"}`, codeFailed, "scene.toml"},
		{`{"type":"start","scene":"","files":{"../a.lua":""}}`, codeBadMessage, "relative path"},
		{`{"type":"start","terrain":{"columns":8000,"rows":8000}}`, codeBadMessage, "too large"},
		{terrain + `"heights":[1]}}`, codeBadMessage, `"heights" has 1 cells`},
		{terrain + `"heights":[1,null]}}`, codeBadMessage, `"heights": expected a number, found null`},
		{terrain + `"cover":[1,"2"]}}`, codeBadMessage, `"cover": expected a number, found string`},
		{terrain + `"opaque":"0#"}}`, codeBadMessage, `"opaque" has "#"`},
		{terrain + `"costs":[1,-1]}}`, codeFailed, "cost"},
		{terrain + `"zones":[{"id":"z"}]}}`, codeFailed, "terrain.zones:1"},
		{terrain + `"paths":[null]}}`, codeFailed, "terrain.paths:1"},
		{`{"type":"reload","lua":"return {}"}`, codeBadMessage, `a "behaviour" with`},
		{`{"type":"reload","behaviour":"nosuch","lua":""}`, codeFailed, "no NPC has had"},
		{`{"type":"reload","behaviour":"guard","lua":"\nreturn +"}`, codeFailed, "guard.lua:2"},
		{`{"type":"reload","behaviour":"guard","wasm":"AAAA"}`, codeFailed, "guard.wasm"},
		{`{"type":"reload","scene":"["}`, codeFailed, "scene.toml:1"},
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
		if r := c.raw(`{"id":"a b","type":` + message + `}`); r.Code != codeNoWorld || string(r.ID) != `"a b"` {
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
	first := inYard(f)
	start := first.must("save", nil).Save
	load, _ := json.Marshal(object{"type": "load", "save": start})
	f.Add(string(load))
	loaded := first.behaviours.scene
	f.Fuzz(func(t *testing.T, text string) {
		server := New(first.options)
		defer server.Close()
		if err := server.begin(first.source, loaded, nil); err != nil {
			t.Fatal(err)
		}
		link := lines{in: bufio.NewReader(strings.NewReader(text))}
		for {
			message, err := link.receive(t.Context(), nil)
			if err != nil {
				return
			}
			before := server.play.World.Hash()
			out := server.answer(t.Context(), nil, message)
			if !utf8.Valid(out) || bytes.ContainsAny(out, "\r\n") {
				t.Fatalf("the reply is not one line of text: %q", out)
			}
			if r := parse(t, out); r.Type == "error" && (r.Message == "" || server.play.World.Hash() != before) {
				t.Fatalf("%s came with a change", out)
			}
		}
	})
}

func TestInputsAreLiftedWhereverTheyStand(t *testing.T) {
	const list = `[{"signal":{"name":"]\"[","data":[[1],{"inputs":[]}]}} , {"place":{"name":"a\\","at":[1,2]}}]`
	var want host.Inputs
	if err := json.Unmarshal([]byte(list), &want); err != nil {
		t.Fatal(err)
	}
	for _, form := range []string{`{"inputs":%s,"type":"step"}`, ` { "type" : "step" , "id" : "{[\"" , "inputs" : %s , "ticks" : 2 } `} {
		got, rest, ok := liftInputs(fmt.Appendf(nil, form, list))
		if !ok || !reflect.DeepEqual(got, want) || string(rest) != fmt.Sprintf(form, "null") {
			t.Errorf("%s: got %+v and %s", form, got, rest)
		}
	}
}

func FuzzLiftingInputsChangesNoStep(f *testing.F) {
	for _, bad := range badMessages() {
		f.Add(bad.message[:min(len(bad.message), 300)])
	}
	f.Add(`{"type":"step","id":"inputs","inputs":[{"remove":{"name":"]"}}],"ticks":2}`)
	f.Add(`{"type":"step","id":"inputs"[]}`)
	f.Add(`[{"inputs":[]}]`)
	f.Fuzz(func(t *testing.T, text string) {
		read := func(request Request, err error) string {
			var step Step
			if err == nil {
				err = request.DecodeStep(&step)
			}
			if err != nil {
				return err.Error()
			}
			out, _ := json.Marshal(step)
			return string(out)
		}
		text = strings.TrimLeft(text, "\ufeff")
		if got, want := read(readRequest([]byte(text))), read(readHeader([]byte(text))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}
