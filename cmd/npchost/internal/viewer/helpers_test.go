package viewer

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/cmd/npchost/internal/transport"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

// yard has a guard that walks toward a player, who can hide behind the wall in the middle.
const yard = `
level.rows = """
............
............
.....##.....
............
............
"""
door = [{ id = "gate", from = [10, 4], to = [11, 5], open = true }]
path = [{ id = "round", points = [[8.5, 0.5], [0.5, 0.5]] }]
player = [{ name = "hero", at = [11.5, 3.5] }]
[[npc]]
name = "ada"
behaviour = "ada.lua"
at = [0.5, 0.5]
params = { path = "round" }
`

const plainGuard = `return require("npchost.guard")`

type fields = map[string]any

// client talks to a viewer as the page does.
type client struct {
	*testing.T
	viewer  *Viewer
	dir     string
	out     io.Writer
	replies *bufio.Reader
}

func loading() scene.Options { return scene.Options{Runtimes: []abi.Runtime{lua.New(lua.Options{})}} }

func show(t *testing.T, sceneText, script string, options Options) *client {
	t.Helper()
	c := &client{T: t, dir: t.TempDir()}
	c.write("yard.toml", sceneText)
	c.write("ada.lua", script)
	c.write("loft.obj", loft)
	var err error
	if options.Scene, err = scene.Load(filepath.Join(c.dir, "yard.toml"), loading()); err != nil {
		t.Fatal(err)
	}
	options.Loading = loading()
	if c.viewer, err = New(options); err != nil {
		t.Fatal(err)
	}
	requests, out := io.Pipe()
	in, replies := io.Pipe()
	c.out, c.replies = out, bufio.NewReader(in)
	go func() { _ = transport.ServeLines(t.Context(), c.viewer.server, requests, replies) }()
	t.Cleanup(func() {
		out.Close()
		c.viewer.Close()
	})
	return c
}

func (c *client) write(name, text string) {
	c.Helper()
	// On a busy machine the watcher could otherwise find the file half written.
	whole := filepath.Join(c.TempDir(), "whole")
	if err := errors.Join(os.WriteFile(whole, []byte(text), 0o644), os.Rename(whole, filepath.Join(c.dir, name))); err != nil {
		c.Fatal(err)
	}
}

// edit saves a file, and returns the status once the viewer has loaded it.
func (c *client) edit(name, text string) *status {
	c.Helper()
	c.step(0)
	c.write(name, text)
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); time.Sleep(5 * time.Millisecond) {
		if s := c.step(0).Status; s != nil {
			return s
		}
	}
	c.Fatal("the edit was not seen")
	return nil
}

func (c *client) exchange(kind string, request fields) []byte {
	c.Helper()
	request["type"] = kind
	if err := json.NewEncoder(c.out).Encode(request); err != nil {
		c.Fatal(err)
	}
	line, err := c.replies.ReadBytes('\n')
	if err != nil {
		c.Fatal(err)
	}
	return line
}

func ask[Reply any](c *client, kind string, request fields) (reply Reply) {
	c.Helper()
	line := c.exchange(kind, request)
	if err := json.Unmarshal(line, &reply); err != nil || strings.HasPrefix(string(line), `{"type":"error"`) {
		c.Fatalf("%s: %v: %s", kind, err, line)
	}
	return reply
}

func (c *client) refuses(kind string, request fields, want string) {
	c.Helper()
	var reply struct{ Type, Message string }
	if err := json.Unmarshal(c.exchange(kind, request), &reply); err != nil || reply.Type != "error" || !strings.Contains(reply.Message, want) {
		c.Errorf("%s %v: got %+v, want an error with %q", kind, request, reply, want)
	}
}

type frameReply struct {
	extra
	Tick    int
	Poses   [][]float64
	Bodies  []struct{ Name, State, Crossing string }
	Removed []int
	Doors   []struct{ Open bool }
	Events  []struct{ Event, Text string }
}

// step runs all of its ticks, though a slow machine ends a request early.
func (c *client) step(ticks int, inputs ...fields) frameReply {
	c.Helper()
	goal := c.viewer.run.tick + ticks
	frame := ask[frameReply](c, "step", fields{"ticks": ticks, "inputs": inputs})
	if frame.Tick < goal && c.viewer.run.world != nil {
		if len(inputs) > 0 && inputs[0]["walk"] == nil {
			inputs = nil
		}
		return c.step(goal-frame.Tick, inputs...)
	}
	return frame
}

func (c *client) seek(tick int) frameReply { return ask[frameReply](c, "seek", fields{"tick": tick}) }

func (c *client) hash() string { return ask[struct{ Hash string }](c, "hash", fields{}).Hash }

func (c *client) inspect() inspection { return ask[inspection](c, "inspect", fields{"name": "ada"}) }

// values lists the senses and parameters that ada has.
func (c *client) values() (text string) {
	for _, s := range c.inspect().Mind.Settings {
		text += fmt.Sprintf("%s = %s\n", s.Name, s.Value)
	}
	return text
}

func (c *client) tune(request fields) {
	request["name"] = "ada"
	ask[fields](c, "tune", request)
}

func (c *client) record() []byte {
	return ask[struct{ Recording []byte }](c, "record", fields{}).Recording
}

func (c *client) place(name string) string {
	body, _ := c.viewer.run.world.Body(name)
	return fmt.Sprintf("%.3f, %.3f", body.Position.X, body.Position.Z)
}

func walk(x, z float64) fields {
	return fields{"walk": fields{"name": "hero", "velocity": []float64{x, z}}}
}
