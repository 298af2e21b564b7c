package bridge

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
	"github.com/npchost/npchost/plugins/wasm"
)

const yard = `
[level]
rows = """
............
............
.....#......
............
"""
[[path]]
id = "round"
points = [[10.5, 2.5], [1.5, 2.5]]
[[npc]]
name = "ada"
behaviour = "guard"
at = [1.5, 2.5]
params = { path = "round" }
`

const talkerScene = "[level]\nrows = '...'\n[[npc]]\nname = 'bo'\nbehaviour = 'talker.lua'\nat = [1, 0.5]\nparams = { n = 1 }"

// talker says its word on every tick.
func talker(word string) string {
	return fmt.Sprintf(`return { params = { n = 0 }, initial = "a", states = { a = { tick = function(npc) npc:say(%q) end } } }`, word)
}

type object = map[string]any

type reply struct {
	protocol.Frame
	protocol.Header
	Poses, Wishes [][]float64
	Code, Message string
	Hash          string
	Save, NPC     []byte
	NeedRestart   []string `json:"need_restart"`
}

func (r reply) said() (words string) {
	for _, event := range r.Events {
		if event.Kind == host.EventSay {
			words += event.Text
		}
	}
	return words
}

// client calls a server with no transport between them.
type client struct {
	*Bridge
	t testing.TB
}

func newClient(t testing.TB, options Options) client {
	modules := wasm.New(wasm.Options{})
	options.Loading.Runtimes = []abi.Runtime{lua.New(lua.Options{}), modules}
	server := New(options)
	t.Cleanup(func() { server.Close(); modules.Close() })
	return client{server, t}
}

func inYard(t testing.TB) client {
	c := newClient(t, Options{})
	c.must("start", object{"scene": yard})
	return c
}

// serving starts a server on a scene on disk.
func serving(t *testing.T, options Options) client {
	c := newClient(t, options)
	s, err := scene.Load(options.Scene, c.options.Loading)
	if err == nil {
		err = c.Start(s, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func writeFile(t *testing.T, dir, name, text string) string {
	t.Helper()
	name = filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func parse(t testing.TB, text []byte) (r reply) {
	t.Helper()
	if err := json.Unmarshal(text, &r); err != nil {
		t.Fatalf("%v in %.300s", err, text)
	}
	return r
}

func (c client) raw(message string) reply {
	c.t.Helper()
	return parse(c.t, c.Server.Answer(c.t.Context(), nil, []byte(message)))
}

func (c client) ask(kind string, fields object) reply {
	c.t.Helper()
	if fields == nil {
		fields = object{}
	}
	fields["type"] = kind
	message, err := json.Marshal(fields)
	if err != nil {
		c.t.Fatal(err)
	}
	return c.raw(string(message))
}

func (c client) must(kind string, fields object) reply {
	c.t.Helper()
	r := c.ask(kind, fields)
	if r.Type != kind || len(r.Problems) > 0 {
		c.t.Fatalf("%s: %s %+v", kind, r.Message, r.Problems)
	}
	return r
}

func (c client) refuses(kind string, fields object, want string) {
	c.t.Helper()
	r := c.ask(kind, fields)
	if r.Type != "error" || !strings.Contains(r.Message, want) {
		c.t.Errorf("%s: got %s %q, want an error with %q", kind, r.Type, r.Message, want)
	}
}

func (c client) run(inputs ...host.Input) reply {
	c.t.Helper()
	return c.must("step", object{"inputs": host.Inputs(inputs)})
}

func (c client) digest() string { return c.must("hash", nil).Hash }
