package lua

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// fakeNPC answers queries from fixed data and writes down each command.
type fakeNPC struct {
	abi.NPC     // for the operations that no test uses
	calls, logs []string
	rand        geom.Rand
	markers     map[string]*abi.Marker
	err         error
	quiet       bool
}

func newFake() *fakeNPC {
	return &fakeNPC{markers: map[string]*abi.Marker{
		"wall": {Kind: abi.Path, ID: "wall", Points: []geom.Vec3{geom.XZ(1.5, 2), geom.XZ(3, 4.5), geom.XZ(5, 6)}},
		"yard": {Kind: abi.Zone, ID: "yard", Points: []geom.Vec3{geom.XZ(7, 8)}, Radius: 4},
		"gate": {Kind: abi.Post, ID: "gate", Points: []geom.Vec3{geom.XZ(9, 1)}, Facing: 180},
	}}
}

var (
	hero   = abi.Entity{ID: 9, Name: "hero", Position: geom.XZ(4, 6), Distance: 5, Facing: 30, Radius: 0.4, Player: true, Seen: true}
	friend = abi.Entity{ID: 3, Name: "bo", Position: geom.XZ(1, 3), Distance: 1, Goal: geom.XZ(8, 8), HasGoal: true}
)

func (f *fakeNPC) note(args ...any) {
	f.calls = append(f.calls, strings.TrimSpace(fmt.Sprintln(args...)))
}

func (f *fakeNPC) Self() abi.Self {
	return abi.Self{ID: 1, Name: "ada", Position: geom.Vec3{X: 1, Y: 0.5, Z: 2}, Facing: 45, Home: geom.XZ(3, 3), HomeFacing: 90, Radius: 0.35}
}

func (f *fakeNPC) Marker(kind abi.MarkerKind, id string) *abi.Marker {
	if marker := f.markers[strings.ToLower(id)]; marker != nil && marker.Kind == kind {
		return marker
	}
	return nil
}

func (f *fakeNPC) Nearby(center geom.Vec3, radius float64) []abi.Entity {
	f.note("nearby", center, radius)
	return []abi.Entity{friend}
}

func (f *fakeNPC) MoveTo(to geom.Vec3, move abi.Move) {
	if !to.Finite() {
		f.err = errors.New("the goal is not finite")
	}
	if !f.quiet {
		f.note("move", to, move)
	}
}

func (f *fakeNPC) RandomPoint(c geom.Vec3, r float64) (geom.Vec3, bool) { return c, r > 0 }
func (f *fakeNPC) Time() float64                                        { return 2.5 }
func (f *fakeNPC) Perceived() []abi.Entity                              { return []abi.Entity{friend, hero} }
func (f *fakeNPC) HasTag(id abi.EntityID, tag string) bool              { return id == 9 && tag == "thief" }
func (f *fakeNPC) Random() float64                                      { return f.rand.Float64() }
func (f *fakeNPC) LineOfSight(to geom.Vec3) bool                        { return to.X > 0 }
func (f *fakeNPC) PathLength(to geom.Vec3) (float64, bool)              { return to.X, to.X > 0 }
func (f *fakeNPC) Follow(id abi.EntityID, move abi.Move)                { f.note("follow", id, move) }
func (f *fakeNPC) Stop()                                                { f.note("stop") }
func (f *fakeNPC) Face(degrees float64)                                 { f.note("face", degrees) }
func (f *fakeNPC) FaceToward(point geom.Vec3)                           { f.note("toward", point) }
func (f *fakeNPC) Turn(degrees, seconds float64)                        { f.note("turn", degrees, seconds) }
func (f *fakeNPC) Watch(name string, watch abi.Watch)                   { f.note("watch", name, watch) }
func (f *fakeNPC) Unwatch(name string)                                  { f.note("unwatch", name) }
func (f *fakeNPC) SetTimer(name string, s float64, o abi.TimerOptions)  { f.note("timer", name, s, o) }
func (f *fakeNPC) CancelTimer(name string)                              { f.note("cancel", name) }
func (f *fakeNPC) SetSolid(solid bool)                                  { f.note("solid", solid) }
func (f *fakeNPC) SetPrompt(text string)                                { f.note("prompt", text) }
func (f *fakeNPC) Say(text string, seconds float64)                     { f.note("say", text, seconds) }
func (f *fakeNPC) Noise(name string, at geom.Vec3, distance float64) {
	f.note("noise", name, at, distance)
}
func (f *fakeNPC) Send(to abi.Address, name string, data abi.Value) { f.note("send", to, name, data) }
func (f *fakeNPC) Emit(name string, data abi.Value)                 { f.note("emit", name, data) }
func (f *fakeNPC) Log(text string)                                  { f.logs = append(f.logs, text) }
func (f *fakeNPC) Err() error                                       { return f.err }

// files makes a source from names and texts. The first file is the entry.
func files(pairs ...string) abi.Source {
	fsys := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		fsys[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return abi.Source{FS: fsys, File: pairs[0]}
}

// script makes a behaviour with some top-level code and a tick handler, both on line 1.
func script(top, handler string) abi.Source {
	return files("a.lua", top+" return { params = { n = 2, list = { { 1 } }, none = npchost.param.path() },"+
		" states = { only = { tick = function(npc) "+handler+"\nend } } }")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rig is one NPC in an instance of its own.
type rig struct {
	*fakeNPC
	plugin   abi.Plugin
	instance abi.Instance
	brain    abi.Brain
}

func start(t testing.TB, limits Limits, source abi.Source) *rig {
	t.Helper()
	plugin, err := New(Options{Limits: limits}).Compile(source)
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{fakeNPC: newFake(), plugin: plugin}
	r.restart(nil)
	return r
}

func (r *rig) restart(memory []byte) {
	r.instance = must(r.plugin.NewInstance(abi.InstanceOptions{Log: r.Log}))
	r.brain = must(r.instance.NewBrain(must(r.plugin.Manifest().Bind(abi.Value{})), memory))
}

func (r *rig) tick() error {
	_, err := r.brain.Handle(r.fakeNPC, &abi.Event{Kind: abi.Tick, Number: 0.25})
	return err
}

func (r *rig) printed() string { return strings.Join(r.logs, "\n") }

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func (f *fakeNPC) Act(name string, options abi.ActOptions, data abi.Value) {
	f.note("act", name, options, data)
}
