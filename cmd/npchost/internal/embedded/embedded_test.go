package embedded

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/cmd/npchost/internal/bridge"
)

func open(t *testing.T, options string) *Host {
	t.Helper()
	h, refusal := Open([]byte(options))
	if h == nil {
		t.Fatalf("%s", refusal)
	}
	t.Cleanup(h.Close)
	return h
}

func want(t *testing.T, h *Host, request string, parts ...string) string {
	t.Helper()
	reply, _ := h.Answer([]byte(request))
	for _, part := range parts {
		if !strings.Contains(string(reply), part) {
			t.Errorf("%s\ngot  %s\nwant %s", request, reply, part)
		}
	}
	return string(reply)
}

const step = `{"type":"step","poses":false}`

// startWith starts a scene of some NPCs with one handler.
func startWith(npcs int, handler string) string {
	scene := fmt.Sprintf("[level]\nrows='''\n%s'''\n[[zone]]\nid='z'\ncenter=[4,4]\nradius=3\n[[npc]]\nbehaviour='b.lua'\nzone='z'\ncount=%d", strings.Repeat("........\n", 8), npcs)
	script := "return { initial = 'a', states = { a = { " + handler + " } } }"
	return fmt.Sprintf(`{"type":"start","scene":%s,"files":{"b.lua":%s}}`, strconv.Quote(scene), strconv.Quote(script))
}

func TestWrongOptionsAreRefused(t *testing.T) {
	for options, why := range map[string]string{
		`[]`:                                    "expected an object",
		`{"mods": "a"}`:                         "expected a list",
		`{} {}`:                                 "after the object",
		`{"llm_model": "m"}`:                    "need",
		`{"workers": -1}`:                       "must be from 1 to",
		`{"limits": {"querywork": 1}}`:          `did you mean \"query_work\"`,
		`{"limits": {"lua": {"files": 0.5}}}`:   "must be a whole number",
		`{"limits": {"wasm": {"fuel": -1}}}`:    "not below 0",
		`{"limits": {"tick_share": "a tenth"}}`: "must be a number",
	} {
		if h, refusal := Open([]byte(options)); h != nil || !strings.Contains(string(refusal), why) {
			t.Errorf("%s gives %s, want %s", options, refusal, why)
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(`{"mods":["a"],"limits":{"timers":2,"lua":{"plugin_bytes_per_npc":9},"wasm":null}}`)
	f.Fuzz(func(t *testing.T, options string) {
		if h, refusal := Open([]byte(options)); h == nil && !json.Valid(refusal) {
			t.Errorf("%s", refusal)
		}
	})
}

func TestLimitsHoldAfterALoadToo(t *testing.T) {
	h := open(t, `{"limits": {"commands": 2}}`)
	want(t, h, startWith(1, "enter = function(npc) for i = 1, 3 do npc:say('a') end end"))
	want(t, h, strings.Replace(strings.Replace(want(t, h, `{"type":"save"}`), "save", "load", 1), `"tick":0,`, "", 1), `"full":true`)
	want(t, h, step, `"event":"fault"`)

	h = open(t, `{"limits": {"lua": {"instructions": 500}}}`)
	want(t, h, startWith(1, "enter = function() for i = 1, 1000 do end end"))
	want(t, h, step, `"event":"fault"`, "500")
}

func TestTheGameChoosesALanguageModel(t *testing.T) {
	asked := make(chan string, 1)
	model := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		select {
		case asked <- r.Header.Get("Authorization") + " " + string(body):
		default:
		}
	}))
	defer model.Close()
	h := open(t, fmt.Sprintf(`{"llm_url": %q, "llm_model": "small", "llm_key": "secret"}`, model.URL))
	want(t, h, startWith(1, ""), `"full":true`)
	if got := <-asked; !strings.HasPrefix(got, "Bearer secret ") || !strings.Contains(got, `"model":"small"`) {
		t.Errorf("the model was sent %s", got)
	}
}

func TestAWarningComesInOneFrame(t *testing.T) {
	h := open(t, `{"limits": {"tick_calls": 0.01, "tick_share": 0.0001}}`)
	want(t, h, startWith(20, "tick = function() for i = 1, 500 do end end"))
	want(t, h, `{"type":"step","ticks":60}`, `"warnings":["b.lua has spent its share`)
	if reply := want(t, h, `{"type":"step","ticks":60}`); strings.Contains(reply, "warnings") {
		t.Error(reply)
	}
}

func TestPosesThatWereLeftOutComeWithTheNextFrame(t *testing.T) {
	h := open(t, "")
	want(t, h, startWith(2, "signal = function(npc) npc:set_body({ prompt = 'Talk' }) end"))
	want(t, h, `{"type":"step","poses":false,"places":[2,1,0,2]}`, `"poses":[]`)
	want(t, h, step, `{"type":"step","poses":[],"tick":2}`)
	want(t, h, `{"type":"step","poses":false,"inputs":[{"signal":{"name":"a"}}]}`, `"prompt":"Talk"`)
	if _, poses := h.Answer([]byte(step)); len(poses) != 2 || poses[1].X != 1 || poses[1].Z != 2 {
		t.Errorf("the poses are %v", poses)
	}
	want(t, h, `{"type":"step"}`, `[2,1,0,2,`)
}

type brokenRuntime struct{ abi.Runtime }

func TestAPanicCostsOnlyTheWorld(t *testing.T) {
	h := open(t, "")
	broken := h.options
	broken.Loading.Runtimes = []abi.Runtime{brokenRuntime{}}
	h.bridge = bridge.New(broken)
	want(t, h, startWith(1, ""), `"code":"internal"`, "nil pointer")
	want(t, h, step, `"code":"no_world"`)
	want(t, h, startWith(1, ""), `"full":true`)
}
